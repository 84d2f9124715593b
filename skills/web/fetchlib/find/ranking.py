"""Score passages against a question: BM25, helped by headings, sections, neighbours, word order and exact matches."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence

from fetchlib.find.terms import VAGUE_TERMS, query_terms, terms

_SATURATION, _LENGTH_PENALTY = 1.0, 0.5
_HEADING, _NEIGHBOUR, _RELATED_FORM, _CLOSENESS, _SECTION, _VAGUE = 0.5, 0.3, 0.5, 0.4, 0.4, 0.4
_IDENTIFIER = (
    r"(?<![\w-])(?:--?[A-Za-z][\w-]*|\w+(?:(?:[_./]|::)\w+)+|_\w+|[a-z]+[A-Z]\w*|[A-Za-z]+[+#]+)"
)


def _exact_patterns(query: str) -> list[re.Pattern[str]]:
    """Identifiers, quoted phrases and the whole query, each as it was written."""
    identifiers = re.findall(_IDENTIFIER, query, re.ASCII)
    patterns = [
        re.compile(
            rf"(?<![\w-]){re.escape(name)}(?![\w-])",
            re.ASCII | (re.IGNORECASE if len(name) > 2 else 0),
        )
        for name in identifiers
    ]
    for phrase in [*re.findall(r'["“`]([^"”`]+)["”`]', query), query]:
        words = re.findall(r"\w+", phrase)
        if len(words) > 1 or (words and not words[0].isascii()):
            edge = r"\b" if phrase.isascii() else ""
            patterns.append(re.compile(edge + r"\W{1,9}".join(words) + edge, re.IGNORECASE))
        elif phrase.strip() and not words:
            patterns.append(re.compile(re.escape(phrase.strip())))
    return patterns


class Index:
    def __init__(self, texts: list[str], headings: list[str]) -> None:
        self._texts = texts
        self._headings = headings
        self._terms = [terms(text) for text in texts]
        self._heading_terms = {heading: set(terms(heading)) for heading in set(headings)}
        self._spread = Counter(term for passage in self._terms for term in set(passage))
        self._mean_length = sum(map(len, self._terms)) / max(len(texts), 1) + 1

    def _forms(self, wanted: list[str]) -> dict[str, tuple[str, float]]:
        """Each term of the page that stands for a wanted one, and how well: `config` is half a `configur`."""
        forms = {term: (term, 1.0) for term in wanted}
        for term in wanted:
            root = re.sub("^(?:un|re|de|dis|non|pre|sub)", "", term)
            for other in self._spread if len(term) > 3 and term.isalpha() else ():
                is_inside = (
                    other.startswith(term)
                    or term.startswith(other)
                    or (len(term) > 4 and other.endswith(term))
                )
                if len(other) > 3 and (is_inside or other == root):
                    forms.setdefault(other, (term, _RELATED_FORM))
        return forms

    def scores(self, query: str) -> list[float]:
        wanted = list(dict.fromkeys(query_terms(query)))[:60]
        forms = self._forms(wanted)
        matches = [
            [(place, *forms[term]) for place, term in enumerate(passage) if term in forms]
            for passage in self._terms
        ]
        spread = Counter(term for found in matches for term in {term for _, term, _ in found})
        weight = {
            term: math.log(1 + (len(matches) - spread[term] + 0.5) / (spread[term] + 0.5))
            for term in wanted
        }
        weight.update({term: weight[term] * _VAGUE for term in VAGUE_TERMS.intersection(wanted)})
        strengths = [
            self._strengths(found, len(passage)) for found, passage in zip(matches, self._terms)
        ]
        of_section = self._section_scores(strengths, weight)
        scores = []
        for index, (own, heading) in enumerate(zip(strengths, self._headings)):
            near = [
                strengths[i]
                for i in (index - 1, index + 1)
                if 0 <= i < len(strengths) and self._headings[i] == heading
            ]
            in_heading = self._heading_terms[heading]
            score = 0.0
            if own or not in_heading.isdisjoint(wanted):
                for term in wanted:
                    around = max(
                        _HEADING * (term in in_heading),
                        _NEIGHBOUR * max([other.get(term, 0) for other in near], default=0),
                    )
                    score += weight[term] * (
                        own.get(term, 0) + around * (0.5 if term in own else 1)
                    )
                score += (
                    _CLOSENESS * self._closeness(matches[index], weight)
                    + _SECTION * of_section[heading]
                )
            scores.append(score)
        top = max(scores, default=0) or 1
        for pattern in _exact_patterns(query):
            scores = [
                score + top * bool(pattern.search(text)) for score, text in zip(scores, self._texts)
            ]
        return scores

    def lacking(self, queries: Sequence[str]) -> list[str]:
        """The identifiers that no passage has."""
        names = [name for query in queries for name in re.findall(_IDENTIFIER, query, re.ASCII)]
        text = "\n".join(self._texts).casefold()
        return [name for name in dict.fromkeys(names) if name.casefold() not in text]

    def coverage(self, query: str, passages: list[int]) -> float:
        """The largest share of the question's words that one passage has, with its headings. Unlike scores, it compares pages."""
        wanted = set(query_terms(query))
        wanted = wanted - VAGUE_TERMS or wanted
        found = (
            wanted.intersection([*self._terms[i], *self._heading_terms[self._headings[i]]])
            for i in passages
        )
        return max(map(len, found), default=0) / max(len(wanted), 1)

    def _section_scores(
        self, strengths: list[dict[str, float]], weight: dict[str, float]
    ) -> dict[str, float]:
        """How much each section as a whole is about the question. An answer often shares few words with it; its section more."""
        lengths = Counter(self._headings)
        sums: dict[str, dict[str, float]] = {heading: {} for heading in lengths}
        for own, heading in zip(strengths, self._headings):
            for term, strength in own.items():
                sums[heading][term] = sums[heading].get(term, 0) + strength
        return {
            heading: sum(
                weight[term]
                * min(
                    total / (total + 0.5 + 0.15 * length)
                    + _HEADING * (term in self._heading_terms[heading]),
                    1,
                )
                for term, total in sums[heading].items()
            )
            for heading, length in lengths.items()
        }

    def _strengths(self, found: list[tuple[int, str, float]], length: int) -> dict[str, float]:
        counts: dict[str, float] = {}
        for _, term, worth in found:
            counts[term] = counts.get(term, 0) + worth
        damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * length / self._mean_length)
        return {
            term: count * (_SATURATION + 1) / (count + damping) for term, count in counts.items()
        }

    @staticmethod
    def _closeness(found: list[tuple[int, str, float]], weight: dict[str, float]) -> float:
        """A reward for each pair of different wanted terms that stand near each other."""
        best: dict[frozenset[str], float] = {}
        for (place, term, _), (next_place, next_term, _) in zip(found, found[1:]):
            if term != next_term and next_place - place <= 5:
                pair = frozenset((term, next_term))
                best[pair] = max(
                    best.get(pair, 0),
                    min(weight[term], weight[next_term]) / math.sqrt(next_place - place),
                )
        return sum(best.values())

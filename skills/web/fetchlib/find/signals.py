"""What speaks for a piece as the answer to a question. The ranking weighs these signals.

Most are a share of the question, from 0 to 1, so that one weight suits long and short questions.
"""

from __future__ import annotations

import heapq
import math
import re
from collections import Counter, defaultdict
from itertools import islice

from fetchlib.find import chunks
from fetchlib.find.index import Matches, Worths, best_of
from fetchlib.find.pieces import Section, Span
from fetchlib.find.terms import words
from fetchlib.find.vocabulary import LEANS_BACK, VAGUE

Signals = dict[str, float]
_CANDIDATES, _WITH_NEIGHBOURS = 150, 40
_NEIGHBOURS = (-2, -1, 1, 2, 3)
_REFERRERS = 30  # the best pieces, whose mention of an entry speaks for it
_RARE = 0.3  # a term in about ten pieces or fewer
_NEAR, _EARLY = 5, 4  # words
_NEAR_PIECES, _FAR_PIECES = 3, 8
_USUAL_PARAGRAPH, _USUAL_SECTION, _USUAL_PAGE = 400, 600, 7500  # characters
_LENGTH_PENALTY = 0.6
_NUMBER = re.compile(r"(?<![\w\[.-])\d+(?![\d,]*\])|\b(?:one|two|three|four|five|ten|zero)\b")


def _scale(count: float) -> float:
    """About 1 for a large count."""
    return math.log(1 + count) / 4


class Evidence:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._index = matches.index
        self._question = matches.question
        self._in_paragraph: dict[tuple[Section, Span], Worths] = defaultdict(dict)
        self._in_section: dict[Section, Worths] = defaultdict(dict)
        self._in_page: dict[int, Worths] = defaultdict(dict)
        self._count_terms()
        self._rough = self._rough_scores()
        self._best = heapq.nlargest(_CANDIDATES, self._rough, key=self._rough.__getitem__)
        self._referred = self._referrals()
        self._phrases = self._phrase_counts()

    def _count_terms(self) -> None:
        for place, own in self._matches.own.items():
            section, chunk, *_ = self._index.pieces[place]
            paragraph = self._in_paragraph[section, chunk.paragraph]
            for counts in (paragraph, self._in_section[section], self._in_page[section.document]):
                for term, worth in own.items():
                    counts[term] = counts.get(term, 0) + worth

    def _own(self, place: int | None) -> Worths:
        return {} if place is None else self._matches.own.get(place, {})

    def _density(self, counts: Worths, size: int, usual: int) -> float:
        """BM25, on a scale from 0 to 1."""
        damping = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * size / usual
        return self._matches.cover({term: n / (n + damping) for term, n in counts.items()})

    def _section_density(self, section: Section) -> float:
        size = self._index.section_sizes[section]
        return self._density(self._in_section[section], size, _USUAL_SECTION)

    def _rough_scores(self) -> dict[int, float]:
        """They pick the pieces that are worth a closer look. The best is 1."""
        matches, cover = self._matches, self._matches.cover
        density = {s: self._section_density(s) for s in (*self._in_section, *matches.titled)}
        scores = {}
        for place in sorted({*matches.own, *matches.openings()}):
            section, own = self._index.pieces[place].section, self._own(place)
            scores[place] = cover(own) + cover(matches.with_titles(place)) + density.get(section, 0)
        top = max(scores.values(), default=0) or 1
        return {place: score / top for place, score in scores.items()}

    def _referrals(self) -> dict[Section, float]:
        """An example that fits the question names the option that answers it."""
        referred: dict[Section, float] = defaultdict(float)
        for place in self._best[:_REFERRERS]:
            entries = self._index.mentioned_in(place)
            for entry in entries:
                referred[entry] += self._rough[place] ** 2 / len(entries)
        return referred

    def _phrase_counts(self) -> Counter[int]:
        return Counter(
            place
            for pattern in self._question.phrases.values()
            for place, piece in enumerate(self._index.pieces)
            if pattern.search(piece.words)
        )

    def _share_of_title(self, section: Section) -> float:
        """How much of the title, or of one of an entry's names, the question has."""
        if section not in self._matches.titled:
            return 0
        shares = []
        for name in section.names or [section.title]:
            parts = [word for word in words(name) if len(word) > 1 and not word.isdigit()]
            hits = filter(None, map(self._question.hits.__getitem__, parts))
            shares.append(sum(max(hit.worth for hit in some) for some in hits) / max(len(parts), 1))
        return max(shares)

    def _names_in(self, text: str) -> float:
        patterns = self._question.names.values()
        return sum(bool(pattern.search(text)) for pattern in patterns) / max(len(patterns), 1)

    def _of_section(self, section: Section) -> Signals:
        matches, index = self._matches, self._index
        title = matches.cover(matches.titled.get(section, {}))
        share_of_title = self._share_of_title(section)
        page_size = index.document_sizes[section.document]
        name_sizes = [len(words(name)) for name in section.names if len(name) > 2]
        return {
            "title": title,
            "share_of_title": share_of_title,
            "title_named": title * share_of_title,
            "name_in_title": self._names_in(section.title),
            "above": matches.cover(matches.above(section)),
            "section_density": self._section_density(section),
            "section_size": _scale(len(section.pieces)),
            "page_title": matches.cover(matches.in_title(index.titles[section.document])),
            "page_density": self._density(self._in_page[section.document], page_size, _USUAL_PAGE),
            "is_option": section.is_entry and section.title.startswith("-"),
            # What is used most has a letter of its own, a short name and many mentions.
            "has_letter": any(len(name) == 2 and name[0] == "-" for name in section.names),
            "name_size": 2 * _scale(min(name_sizes, default=0)),
            "mentions": _scale(index.mentions[section]),
            "referred": math.sqrt(min(self._referred.get(section, 0), 2)),
        }

    def _of_order(self, place: int) -> Signals:
        """Pairs of terms that stand near each other, and pairs that follow as in the question."""
        hits, weights = self._matches.hits.get(place, []), self._matches.weights
        near: dict[frozenset[int], float] = {}
        in_order: dict[int, float] = {}
        for (at, first), (next_at, second) in zip(hits, hits[1:]):
            distance = max(next_at - at, 1)
            if first.term == second.term or distance > _NEAR:
                continue
            pair = frozenset((first.term, second.term))
            weight = (weights[first.term] + weights[second.term]) / 2 * first.worth * second.worth
            near[pair] = max(near.get(pair, 0), weight / math.sqrt(distance))
            if second.term == first.term + 1 and distance <= 2:
                in_order[first.term] = weight
        return {
            "near": sum(near.values()),
            "in_order": sum(in_order.values()),
            "early": self._matches.cover({hit.term: hit.worth for at, hit in hits if at < _EARLY}),
        }

    def _around(self, place: int, reach: int) -> Worths:
        """The terms of the pieces on both sides, which fade with distance."""
        section, best = self._index.pieces[place].section, dict(self._own(place))
        for other in range(place - reach, place + reach + 1):
            own = self._matches.own.get(other)
            if own and self._index.pieces[other].section is section:
                fading = 1 - abs(other - place) / (reach + 2)
                for term, worth in own.items():
                    best[term] = max(best.get(term, 0), worth * fading)
        return best

    def _alone(self, own: Worths) -> float:
        """1 for the only piece with some term, whatever else the question has."""
        terms, spread = self._question.terms, self._matches.spread
        exact = [term for term, worth in own.items() if worth == 1 and terms[term] not in VAGUE]
        return max((1 / math.sqrt(spread[term]) for term in exact), default=0)

    def _of_words(self, place: int) -> Signals:
        matches, index, cover = self._matches, self._index, self._matches.cover
        section, chunk, _, text, _ = index.pieces[place]
        own, whole = self._own(place), self._question.whole
        titled = matches.with_titles(place)
        page_title = matches.in_title(index.titles[section.document])
        placed = best_of(titled, matches.above(section), page_title)
        rarest = max((matches.weights[term] * worth for term, worth in titled.items()), default=0)
        before = self._own(index.beside(place, -1))
        start, end = chunk.paragraph
        in_paragraph = self._in_paragraph[section, chunk.paragraph]
        return {
            "rough": self._rough.get(place, 0),
            "own": cover(own),
            "own_count": sum(own.values()) / max(len(self._question.terms), 1),
            "rarest": rarest / (max(matches.weights, default=0) or 1),
            "alone": self._alone(own),
            "leans_back": cover(before) if LEANS_BACK.match(text) else 0,
            "first_term": titled.get(0, 0),
            "with_path": cover(placed),
            "before": cover(before),
            "after": cover(self._own(index.beside(place, 1))),
            "around": cover(best_of(placed, self._around(place, _NEAR_PIECES))),
            "far_around": cover(self._around(place, _FAR_PIECES)),
            "paragraph": self._density(in_paragraph, end - start, _USUAL_PARAGRAPH),
            "name": self._names_in(text),
            "phrases": self._phrases[place],
            "whole_question": bool(whole and own and whole.search(text)),
        }

    def _of_form(self, place: int) -> Signals:
        section, chunk, _, text, link_share = self._index.pieces[place]
        return {
            "size": _scale(min(len(text), chunks.LONGEST) + 20),
            "opens_entry": section.is_entry and place == section.pieces[0],
            "is_code": chunk.kind == chunks.CODE,
            "is_row": chunk.kind == chunks.ROW,
            "is_sentence": chunks.is_sentence(text),
            "links": link_share,
            "number": self._question.asks_number and bool(_NUMBER.search(text)),
            "depth_in_page": chunk.start / len(section.structure.text),
        }

    def _is_idle(self, place: int) -> bool:
        """Whether a piece has no term, and would add nothing to its neighbours that have."""
        section, chunk, text, *_ = self._index.pieces[place]
        if place in self._matches.own:
            return False
        if chunk.kind == chunks.ROW:  # if other rows match, this one is about something else
            return bool(self._in_paragraph[section, chunk.paragraph])
        if len(text) >= chunks.SHORTEST or place == section.pieces[0]:
            return False
        return text.endswith(":") or place - 1 not in self._matches.own

    def candidates(self) -> dict[int, Signals]:
        """The best pieces, their neighbours and their sections' openings, by their places."""
        index = self._index
        rare = (place for place, own in self._matches.own.items() if self._alone(own) > _RARE)
        matching = self._matches.own if self._question.names else ()
        naming = (place for place in matching if self._names_in(index.pieces[place].words))
        places = set(self._best)
        for more in (rare, naming, self._phrases):
            places.update(islice(more, _CANDIDATES))
        for place in self._best[:_WITH_NEIGHBOURS]:
            beside = (index.beside(place, step) for step in _NEIGHBOURS)
            places.update(other for other in beside if other is not None)
        sections = {*self._referred, *(index.pieces[place].section for place in places)}
        places.update(section.pieces[0] for section in sections)
        of_section = {section: self._of_section(section) for section in sections}
        return {
            place: {
                **self._of_words(place),
                **self._of_order(place),
                **self._of_form(place),
                **of_section[index.pieces[place].section],
            }
            for place in sorted(places)
            if not self._is_idle(place)
        }

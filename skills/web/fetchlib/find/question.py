"""A question, as the terms, names and phrases that are looked for."""

from __future__ import annotations

import re
from typing import NamedTuple

from fetchlib.find import vocabulary
from fetchlib.find.terms import is_paired, terms, terms_of_word, without_stop_words, words

_MOST_TERMS, _MOST_NAMES, _LONGEST = 60, 12, 2000
_NAME = (
    r"(?<![\w-])(?:--?[A-Za-z][\w-]*|\w+(?:(?:[_./]|::)\w+)+|_\w+|[A-Z]?[a-z]+[A-Z]\w*"
    r"|[A-Za-z]+[+#]+|\w+(?=\(\)))"
)
_NO_NAME = r"e\.g|i\.e|[\d.]+|[A-Za-z]+/[A-Za-z]+"
_MARKS = r"[\\*`]{0,4}"
_QUOTED = r'["“]([^"”]+)["”]'
_ASKS_NUMBER = (
    r"(?i)\b(?:how (?:many|much|long|large|big|old|often|far|fast)|when (?:was|did|were)|year|date"
    r"|percent\w*|rate|number|proportion|size|limit|max\w*|min|minimum|default|cost|price)\b"
    r"|얼마|몇|언제|多少|いくら|いつ"
)
RELATED, ALIKE = 0.6, 0.4  # what `config` is worth for `configure`, and `remove` for `delete`
_PREFIX = re.compile("^(?:un|re|de|dis|non|pre|sub)")
_ABBREVIATED = (3, 4, 5)  # words
_SHORTEST_ROOT, _SHARED_START = 4, 6


class Hit(NamedTuple):
    term: int  # its place among the question's terms
    worth: float


def _are_related(term: str, other: str) -> bool:
    shorter, longer = (term, other) if len(term) < len(other) else (other, term)
    if len(shorter) < _SHORTEST_ROOT:
        return False
    if longer.startswith(shorter) or (len(term) > _SHORTEST_ROOT and other.endswith(term)):
        return True
    # Endings that our stemmer does not know, as in most languages.
    shared = len(shorter) - 2
    least = _SHARED_START if shorter.isascii() else _SHORTEST_ROOT
    return longer.startswith(shorter[: max(shared, least)])


class _Hits(dict[str, tuple[Hit, ...]]):
    """For each word of a page, the question's terms that it stands for."""

    def __init__(self, wanted: list[str], abbreviations: dict[str, list[str]]) -> None:
        self._exact = {term: Hit(index, 1) for index, term in enumerate(wanted)}
        for initials, spelt_out in abbreviations.items():
            hits = (self._exact.get(term) for term in (*spelt_out, initials.lower()))
            self[initials] = self[initials + "s"] = tuple(filter(None, hits))
        self._loose: dict[str, Hit] = {}
        self._roots = [(i, term) for i, term in enumerate(wanted) if not term[-1].isdigit()]
        for index, term in self._roots:
            self._loose.update(dict.fromkeys(vocabulary.alike(term), Hit(index, ALIKE)))
            root = _PREFIX.sub("", term)
            if len(root) >= _SHORTEST_ROOT:
                self._loose[root] = Hit(index, RELATED)

    def _hit(self, term: str) -> Hit | None:
        if term in self._exact:
            return self._exact[term]
        start = term[:_SHORTEST_ROOT]
        for index, root in self._roots if len(start) == _SHORTEST_ROOT else ():
            if (root.startswith(start) or root in term) and _are_related(root, term):
                return Hit(index, RELATED)
        return self._loose.get(term)

    def __missing__(self, word: str) -> tuple[Hit, ...]:
        hits = self[word] = tuple(filter(None, map(self._hit, terms_of_word(word))))
        return hits


def _abbreviations(every: list[str]) -> dict[str, list[str]]:
    """A page may write WAL for a question's "write ahead log"."""
    found = {}
    for size in _ABBREVIATED:
        for start in range(min(len(every), _MOST_TERMS) - size + 1):
            run = every[start : start + size]
            telling = without_stop_words(run)
            if run[0].isascii() and {run[0], run[-1]} <= set(telling):
                found["".join(word[0] for word in run).upper()] = terms(" ".join(telling))
    return found


def _name_pattern(name: str) -> re.Pattern[str]:
    """-r is not -R, but work_mem is WORK_MEM. Markdown's marks may stand between its parts."""
    flags = re.ASCII | re.IGNORECASE if len(name) > 2 else re.ASCII
    first, *others = map(re.escape, re.findall(r"[A-Za-z0-9]+|.", name))
    edge = "[A-Za-z0-9-]" if name.startswith("-") else "[A-Za-z0-9]"
    # A pattern that starts with plain text is searched for much faster.
    start = f"{first}(?<!{edge}{first})(?<![A-Za-z0-9\\\\]_{first})"
    return re.compile(_MARKS.join([start, *others]) + rf"(?!{edge}|\\?_[A-Za-z0-9])", flags)


def _phrase_pattern(phrase: str) -> re.Pattern[str]:
    parts = re.findall(r"\w+", phrase)
    if not parts:
        return re.compile(re.escape(phrase.strip() or phrase))
    edge = r"\b" if phrase.isascii() else ""
    return re.compile(edge + r"\W{1,9}".join(parts) + edge, re.IGNORECASE)


class Question:
    def __init__(self, text: str) -> None:
        self.text = text
        text = text[:_LONGEST]
        every = words(text)
        names = [n for n in re.findall(_NAME, text, re.ASCII) if not re.fullmatch(_NO_NAME, n)]
        self.names = {name: _name_pattern(name) for name in names[:_MOST_NAMES]}
        of_names = words(" ".join(names))  # the `a` of -a is no stop word
        self.words = list(dict.fromkeys(without_stop_words(every) + of_names or every))
        self.terms = list(dict.fromkeys(terms(" ".join(self.words))))[:_MOST_TERMS]
        self.hits = _Hits(self.terms, _abbreviations(every))
        self._bounds = vocabulary.bounds(self.words)
        self.asks_number = bool(re.search(_ASKS_NUMBER, text))
        quoted = re.findall(_QUOTED, text)[:_MOST_NAMES] if every else [text]
        self.phrases = {phrase: _phrase_pattern(phrase) for phrase in quoted}
        is_phrase = len(every) > 1 or any(map(is_paired, every))
        self.whole = _phrase_pattern(text) if is_phrase else None

    def telling_words(self) -> list[str]:
        """Those outside its names that say what it is about."""
        text = self.text[:_LONGEST]
        for pattern in self.names.values():
            text = pattern.sub(" ", text)
        wanted = set(self.terms) - vocabulary.VAGUE - vocabulary.ABOUT_A_NAME
        outside = dict.fromkeys(without_stop_words(words(text)))
        return [word for word in outside if terms_of_word(word)[0] in wanted]

    def hits_in(self, text: str) -> list[tuple[int, Hit]]:
        """Each with the place of its word in the text."""
        for wording, word in self._bounds:
            text = wording.sub(word, text)
        found = enumerate(map(self.hits.__getitem__, words(text)))
        return [(place, hit) for place, hits in found if hits for hit in hits]

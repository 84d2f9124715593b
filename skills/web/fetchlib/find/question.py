"""A question, as the terms, names and phrases that are looked for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fetchlib.find import vocabulary
from fetchlib.find.terms import IRREGULAR, terms, terms_of_word, without_stop_words, words
from fetchlib.text.files.json_tree import readable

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
SAME, RELATED, ALIKE = 0.85, 0.6, 0.4  # `db` for `database`, `ignore` in `gitignore`, a synonym
_PREFIX = re.compile("^(?:un|re|de|dis|non|pre|sub)")
_ABBREVIATED = (3, 4, 5)  # words
_SHORTEST_ROOT, _SHARED_START = 4, 6
_SIGN = 3  # letters that all forms of a word share
# Splitting bytes is several times as fast as a pattern for words. Other scripts pass through.
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
LINK_TARGET = re.compile(r"\]\([^)\s]{0,2000}\)")
_BROKEN_WORD = re.compile(r"-\n *(?=[a-z])|\n(?<=[\uac00-\ud7a3]\n) *(?=[\uac00-\ud7a3])")


class TermHit(NamedTuple):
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


class _Hits(dict[bytes, tuple[TermHit, ...]]):
    """For each word of a page, the question's terms that it stands for."""

    def __init__(self, wanted: list[str], compounds: dict[str, list[str]]) -> None:
        self._exact = {term: TermHit(index, 1) for index, term in enumerate(wanted)}
        self._joined = {
            joined: tuple(self._exact[term] for term in parts if term in self._exact)
            for joined, parts in compounds.items()
        }
        self._loose: dict[str, list[TermHit]] = defaultdict(list)
        self._roots = [(i, term) for i, term in enumerate(wanted) if not term[-1].isdigit()]
        for index, term in enumerate(wanted):
            worths = dict.fromkeys(vocabulary.alike(term), ALIKE)
            root = _PREFIX.sub("", term)
            if len(root) >= _SHORTEST_ROOT:
                worths[root] = RELATED
            worths.update(dict.fromkeys(vocabulary.same(term), SAME))
            for other, worth in worths.items():
                self._loose[other].append(TermHit(index, worth))
        # Most words stand for no term, and this says so without stemming them.
        forms = (*wanted, *self._loose, *map(str.lower, compounds))
        self._sign = re.compile("|".join({re.escape(form[:_SIGN]) for form in forms}))

    def _hits(self, term: str) -> Sequence[TermHit]:
        if term in self._exact:
            return [self._exact[term]]
        if term in self._joined:
            return self._joined[term]
        loose, start = self._loose.get(term, []), term[:_SHORTEST_ROOT]
        for index, root in self._roots if len(start) == _SHORTEST_ROOT else ():
            if (root.startswith(start) or root in term) and _are_related(root, term):
                return [max([TermHit(index, RELATED), *loose], key=lambda hit: hit.worth)]
        return loose

    def __missing__(self, token: bytes) -> tuple[TermHit, ...]:
        word = token.decode()
        lower = word.lower()
        may_match = self._sign.search(lower) or lower in IRREGULAR or not word.isascii()
        found = (hit for term in terms(word) for hit in self._hits(term)) if may_match else ()
        hits = self[token] = self._joined.get(word.removesuffix("s")) or tuple(found)
        return hits


def _compounds(every: list[str]) -> dict[str, list[str]]:
    """A page may write `rollback` for a question's "roll back", and WAL for "write ahead log"."""
    every = [word for word in every[:_MOST_TERMS] if word.isascii()]
    pairs = zip(every, every[1:])
    found = {terms("".join(pair))[0]: terms(" ".join(pair)) for pair in pairs}
    for size in _ABBREVIATED:
        for start in range(len(every) - size + 1):
            run = every[start : start + size]
            telling = without_stop_words(run)
            if {run[0], run[-1]} <= set(telling):
                initials = "".join(word[0] for word in run)
                found[initials.upper()] = terms(" ".join([*telling, initials]))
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
    parts = re.findall(r"[^\W_]+", phrase)
    if not parts:
        return re.compile(re.escape(phrase.strip() or phrase))
    edge = r"\b" if phrase.isascii() else ""
    return re.compile(edge + r"[\W_]{1,9}".join(parts) + edge, re.IGNORECASE)


def searchable(text: str) -> str:
    """Without link targets, and with the words whole that a PDF or JSON text has broken."""
    if "](" in text:
        text = LINK_TARGET.sub("]", text)
    if "\\" in text:
        text = re.sub(r"\\[nrt]", " ", readable(text) if "\\u" in text else text)
    if "-\n" in text or not text.isascii():
        text = _BROKEN_WORD.sub("", text)
    return text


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
        self._hits = _Hits(self.terms, _compounds(every))
        self._bounds = vocabulary.bounds(self.words)
        self.asks_number = bool(re.search(_ASKS_NUMBER, text))
        quoted = re.findall(_QUOTED, text)[:_MOST_NAMES] if every else [text]
        self.phrases = {phrase: _phrase_pattern(phrase) for phrase in quoted}
        if text.strip() in self.names:  # --no-cache is not "no cache"
            self.phrases = self.names
        lower = [word.lower() for word in every]
        self.triples = set(zip(lower, lower[1:], lower[2:]))  # a pasted message has many in common

    def telling_words(self) -> list[str]:
        """Those outside its names that say what it is about."""
        text = self.text[:_LONGEST]
        for pattern in self.names.values():
            text = pattern.sub(" ", text)
        wanted = set(self.terms) - vocabulary.VAGUE - vocabulary.ABOUT_A_NAME
        outside = dict.fromkeys(without_stop_words(words(text)))
        return [word for word in outside if terms_of_word(word)[0] in wanted]

    def hits_in(self, text: str) -> Iterator[tuple[TermHit, ...]]:
        """For each word of a searchable text, the terms that it stands for."""
        for wording, word in self._bounds:
            text = wording.sub(word, text)
        return map(self._hits.__getitem__, text.encode(errors="ignore").translate(_SPACED).split())

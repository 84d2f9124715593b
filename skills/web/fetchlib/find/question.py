"""A question, as the terms, names and phrases that are looked for.

For `how do I set "idle timeout" with --keep-alive`, the *terms* are the stems of set, idle,
timeout, keep and alive; `--keep-alive` is a *name*, which must be spelt so to count; and
"idle timeout" is a *phrase*. The caller's guesses at the answer's words (--expect) add terms and
names that count for less. A word of the page is a *hit* if it stands for one of the terms: in
full if it has the same stem, and in part if it is a short form, a relative or a synonym.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fetchlib.base.typed import NamedTuple
from fetchlib.find import vocabulary
from fetchlib.markdown import write
from fetchlib.markdown.inline import without_targets
from fetchlib.text.words import HANGUL, IRREGULAR, terms, terms_of_word, without_stop_words, words

# What a hit is worth, where the term itself is worth 1.
SAME = 0.85  # `db` for `database`
RELATED = 0.6  # `gitignore` for `ignore`
ALIKE = 0.4  # a synonym
GUESS = 0.8  # what a guessed term weighs, against one that was asked

_LONGEST = 2000  # characters that are read of a question, and of its guesses
_MOST_TERMS = 60  # of each
_MOST_NAMES = 12  # of each
_NAME = r"""(?x) (?<![\w-]) (?:
      --?[A-Za-z][\w-]*           # -r, --no-cache
    | \w+ (?:(?:[_./]|::)\w+)+    # work_mem, os.path, std::move
    | _\w+                        # _exit
    | [A-Z]?[a-z]+[A-Z]\w*        # maxRetries
    | [A-Za-z]+[+\#]+\w*          # C++, C#, N+1
    | \w+(?=\(\))                 # get, in get()
)"""
_NO_NAME = r"e\.g|i\.e|v?[\d.]+x?|[A-Za-z]+/[A-Za-z]+"  # such as v1.5 and and/or
_MARKDOWN_MARKS = r"[\\*`]{0,4}"
_QUOTED = r'["“]([^"”]+)["”]'
_ASKS_NUMBER = r"""(?xi)
      \b how \s (?:many|much|long|large|big|old|often|far|fast) \b
    | \b when \s (?:was|did|were) \b
    | \b (?:year|date|percent\w*|rate|number|proportion|size|limit) \b
    | \b (?:max\w*|min|minimum|default|cost|price) \b
    | 얼마 | 몇 | 언제 | 多少 | いくら | いつ
"""
_PREFIX = re.compile("^(?:un|re|de|dis|non|pre|sub)")
_ACRONYM_SIZES = (3, 4, 5)  # words
_SHORTEST_ROOT = 4  # letters
_SHARED_START = 6  # letters that make two English words relatives
_FIRST_LETTERS = 3  # that all forms of a word share
# Splitting bytes is several times as fast as a pattern for words. Other scripts pass through.
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
# The end of a line inside a word: after a hyphen, or between two Korean syllables.
_AFTER_HYPHEN = r"-\n *(?=[a-z])"
_INSIDE_KOREAN = rf"\n(?<=[{HANGUL}]\n) *(?=[{HANGUL}])"


class TermHit(NamedTuple):
    term: int  # its place among the question's terms
    worth: float


def _are_related(term: str, other: str) -> bool:
    shorter, longer = (term, other) if len(term) < len(other) else (other, term)
    if len(shorter) < _SHORTEST_ROOT:
        return False
    if longer.startswith(shorter) or (len(term) > _SHORTEST_ROOT and other.endswith(term)):
        return True
    # They may differ in an ending of two letters that our stemmer does not know.
    least = _SHARED_START if shorter.isascii() else _SHORTEST_ROOT
    return longer.startswith(shorter[: max(len(shorter) - 2, least)])


def _other_words_for(term: str) -> dict[str, float]:
    """Return the terms that a page may have in this one's place, with what each is worth."""
    worths = dict.fromkeys(vocabulary.alike(term), ALIKE)
    root = _PREFIX.sub("", term)
    if len(root) >= _SHORTEST_ROOT:
        worths[root] = RELATED
    return worths | dict.fromkeys(vocabulary.same(term), SAME)


class _HitsByWord(dict[bytes, tuple[TermHit, ...]]):
    """For each word of a page, the terms that it stands for. A word is judged when first seen."""

    def __init__(self, asked: list[str], guessed: list[str], compounds: dict[str, list[str]]):
        wanted = asked + guessed
        self._exact = {term: TermHit(place, 1) for place, term in enumerate(wanted)}
        self._joined = {
            joined: tuple(self._exact[term] for term in parts if term in self._exact)
            for joined, parts in compounds.items()
        }
        self._roots = {term: place for place, term in enumerate(wanted) if not term[-1].isdigit()}
        self._loose: dict[str, list[TermHit]] = defaultdict(list)
        for place, term in enumerate(asked):
            for other, worth in _other_words_for(term).items():
                self._loose[other].append(TermHit(place, worth))
        # Most words stand for no term, and this says so without stemming them.
        forms = (*wanted, *self._loose, *map(str.lower, compounds))
        self.starts = re.compile("|".join({re.escape(form[:_FIRST_LETTERS]) for form in forms}))

    def _hits(self, term: str) -> Sequence[TermHit]:
        loose = self._loose.get(term, [])
        if term in self._exact:
            return [self._exact[term]]
        if term in self._joined:
            return self._joined[term]
        if len(term) < _SHORTEST_ROOT:
            return loose
        start = term[:_SHORTEST_ROOT]
        for root, place in self._roots.items():
            if (root.startswith(start) or root in term) and _are_related(root, term):
                return [max([TermHit(place, RELATED), *loose], key=lambda hit: hit.worth)]
        return loose

    def __missing__(self, token: bytes) -> tuple[TermHit, ...]:
        word = token.decode()
        lower = word.lower()
        hits = self._joined.get(word.removesuffix("s"), ())
        if not hits and (self.starts.search(lower) or lower in IRREGULAR or not word.isascii()):
            hits = tuple(hit for term in terms(word) for hit in self._hits(term))
        self[token] = hits
        return hits


def _compounds(every: list[str]) -> dict[str, list[str]]:
    """A page may write `rollback` for a question's "roll back", and WAL for "write ahead log"."""
    every = [word for word in every[:_MOST_TERMS] if word.isascii()]
    pairs = zip(every, every[1:])
    found = {terms("".join(pair))[0]: terms(" ".join(pair)) for pair in pairs}
    for size in _ACRONYM_SIZES:
        for start in range(len(every) - size + 1):
            run = every[start : start + size]
            meaningful = without_stop_words(run)
            if {run[0], run[-1]} <= set(meaningful):
                initials = "".join(word[0] for word in run)
                found[initials.upper()] = terms(" ".join([*meaningful, initials]))
    return found


def _name_pattern(name: str) -> re.Pattern[str]:
    """-r is not -R, but work_mem is WORK_MEM. Markdown's marks may stand between its parts."""
    flags = re.ASCII | re.IGNORECASE if len(name) > 2 else re.ASCII
    first, *others = map(re.escape, re.findall(r"[A-Za-z0-9]+|.", name))
    others = [r" ?\+ ?" if part == r"\+" and name[-1] != "+" else part for part in others]  # N + 1
    letter = "[A-Za-z0-9-]" if name.startswith("-") else "[A-Za-z0-9]"
    # Neither a letter nor the `x_` of a longer name may come before it. That is tested after the
    # first part, since a pattern that starts with plain text is searched for much faster.
    start = rf"{first}(?<!{letter}{first})(?<![A-Za-z0-9\\]_{first})"
    end = rf"(?!{letter}|\\?_[A-Za-z0-9])"
    return re.compile(_MARKDOWN_MARKS.join([start, *others]) + end, flags)


def _names_in(text: str) -> dict[str, re.Pattern[str]]:
    names = [name for name in re.findall(_NAME, text, re.ASCII) if not re.fullmatch(_NO_NAME, name)]
    return {name: _name_pattern(name) for name in names[:_MOST_NAMES]}


def _phrase_pattern(phrase: str) -> re.Pattern[str]:
    parts = re.findall(r"[^\W_]+", phrase)
    if not parts:
        return re.compile(re.escape(phrase.strip() or phrase))
    edge = r"\b" if phrase.isascii() else ""
    return re.compile(edge + r"[\W_]{1,9}".join(parts) + edge, re.IGNORECASE)


def _words_to_find(text: str, names: Sequence[str]) -> list[str]:
    """Leave out stop words, unless they are all there is or belong to a name, as in `-a`."""
    every = words(text)
    return list(dict.fromkeys(without_stop_words(every) + words(" ".join(names)) or every))


def _distinct_terms(some_words: list[str]) -> list[str]:
    return list(dict.fromkeys(terms(" ".join(some_words))))[:_MOST_TERMS]


def searchable(text: str) -> str:
    """Remove link targets and our own marks, and mend the words that a PDF or JSON has broken."""
    text = without_targets(text)
    if write.may_hold_own_line(text):
        text = re.sub(write.OWN_LINE, lambda mark: mark["label"] or "", text)
    if "\\u" in text:
        from fetchlib.text.files.json_tree import readable

        text = readable(text)
    if "\\" in text:
        text = re.sub(r"\\[nrt]", " ", text)
    if "-\n" in text:
        text = re.sub(_AFTER_HYPHEN, "", text)
    if not text.isascii() and max(text) >= HANGUL[0]:
        text = re.sub(_INSIDE_KOREAN, "", text)
    return text


class Question:
    """`expect` holds the caller's guesses at the words of the answer."""

    def __init__(self, text: str, expect: str = "") -> None:
        self.text = text
        text, expect = text[:_LONGEST], expect[:_LONGEST]
        every = words(text)
        self.names = _names_in(text)
        self.guessed_names = _names_in(expect)
        self.words = _words_to_find(text, list(self.names))
        self.asked = _distinct_terms(self.words)
        expected = _distinct_terms(_words_to_find(expect, list(self.guessed_names)))
        self.guessed = [term for term in expected if term not in self.asked]
        self.terms = self.asked + self.guessed
        self.trust = [1.0] * len(self.asked) + [GUESS] * len(self.guessed)  # for each term
        self.asks_number = bool(re.search(_ASKS_NUMBER, text))
        quoted = re.findall(_QUOTED, text)[:_MOST_NAMES] if every else [text]
        self.phrases = {phrase: _phrase_pattern(phrase) for phrase in quoted}
        if text.strip() in self.names:  # --no-cache is not "no cache"
            self.phrases = self.names
        lower = [word.lower() for word in every]
        self.triples = set(zip(lower, lower[1:], lower[2:]))  # a pasted message has many in common
        self._hits = _HitsByWord(self.asked, self.guessed, _compounds(every))

    def topic_words(self) -> list[str]:
        """Return the words outside its names that say what it is about."""
        text = self.text[:_LONGEST]
        for pattern in self.names.values():
            text = pattern.sub(" ", text)
        wanted = set(self.asked) - vocabulary.VAGUE - vocabulary.ABOUT_A_NAME
        outside = dict.fromkeys(without_stop_words(words(text)))
        return [word for word in outside if terms_of_word(word)[0] in wanted]

    def may_be_in(self, text: str) -> bool:
        """A quick test, which most short texts fail."""
        return not text.isascii() or bool(self._hits.starts.search(text.lower()))

    def hits_in(self, text: str) -> Iterator[tuple[TermHit, ...]]:
        """For each word of a searchable text, give the terms that it stands for."""
        return map(self._hits.__getitem__, text.encode(errors="ignore").translate(_SPACED).split())


def questions_of(texts: Sequence[str], expect: Sequence[str] = ()) -> list[Question]:
    """Pair each text with its guesses, if it has any. A text that is repeated is asked once."""
    guesses: dict[str, str] = dict.fromkeys(texts, "")
    for text, guess in zip(texts, expect):
        guesses[text] += f" {guess}"
    return [Question(text, guess) for text, guess in guesses.items()]

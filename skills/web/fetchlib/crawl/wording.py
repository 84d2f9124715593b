"""Which words of the questions a text has, as the bits of one number."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from fetchlib.find.terms import query_terms, terms
from fetchlib.find.vocabulary import VAGUE

_WORD = r"\w+(?:[.-]\w+)*"
_PART_WEIGHT, _VAGUE_WEIGHT = 0.4, 0.3
_MOST_TERMS = 60
_LEAST_ROOT = 5  # letters from which a word inside another is related to it
_SHORT_FORM = 0.6  # of a word's letters
_SAME_START = 4  # letters that all forms of a word share
_REMEMBERED_WORDS = 50_000


def _is_name(word: str) -> bool:
    return re.search("[_.-]", word) is not None


def _weights(question: str) -> dict[str, float]:
    """A name such as `work_mem`, `os.path` or `macOS` says more whole than in its parts."""
    weights = {term: _VAGUE_WEIGHT if term in VAGUE else 1 for term in query_terms(question)}
    for word in re.findall(_WORD, question):
        parts = terms(word)
        if _is_name(word):
            weights.update({part: _PART_WEIGHT for part in parts if part in weights})
            weights[word.casefold()] = 1
        elif word.isascii():
            weights.update({part: _PART_WEIGHT for part in parts[1:] if part in weights})
    for called in re.findall(r"(\w+)\(\)", question):  # which may be a stop word, as in get()
        weights.update(dict.fromkeys(terms(called)[:1], 1))
    return dict(list(weights.items())[:_MOST_TERMS])


def _is_related(wanted: str, term: str) -> bool:
    """`gitignore` has `ignor`, and `config` is short for `configur`."""
    if len(wanted) >= _LEAST_ROOT and wanted in term:
        return True
    return len(term) >= max(_SAME_START, _SHORT_FORM * len(wanted)) and wanted.startswith(term)


class Wording:
    def __init__(self, questions: Sequence[str]) -> None:
        asked = list(map(_weights, questions))
        every = dict.fromkeys(term for question in asked for term in question)
        self._bits = {term: 1 << place for place, term in enumerate(every)}
        self._names = list(filter(_is_name, every))
        self.questions = [{self._bits[term]: each[term] for term in each} for each in asked]
        # Most texts have none of the words, and this says so quickly.
        self._sign = re.compile("|".join(re.escape(term[:_SAME_START]) for term in every))
        self._of_word = lru_cache(_REMEMBERED_WORDS)(self._compare)

    def _may_match(self, text: str) -> bool:
        return bool(self._bits) and (not text.isascii() or bool(self._sign.search(text.lower())))

    def _compare(self, word: str) -> int:
        found = 0
        for term in terms(word) if self._may_match(word) else ():
            for wanted, bit in self._bits.items():
                if wanted == term or (wanted.isalpha() and _is_related(wanted, term)):
                    found |= bit
        return found

    def of_stem(self, stem: str) -> int:
        """For a word as another program has stemmed it: `retri` is `retry` and `retries`."""
        if not self._may_match(stem):
            return 0
        found = self._bits.get(stem.casefold(), 0)
        if stem.isalpha():
            return found | self._of_word(stem) | self._of_word(stem.removesuffix("i"))
        for name in self._names:  # in which the last part has lost its ending
            if name.startswith(stem.casefold()) and len(stem) >= len(name) - _SAME_START:
                found |= self._bits[name]
        return found

    def of_text(self, text: str) -> int:
        if not self._may_match(text):
            return 0
        found = 0
        for word in set(text.split()):
            found |= self._of_word(word)
        for name in self._names:
            if name in text.casefold():
                found |= self._bits[name]
        return found

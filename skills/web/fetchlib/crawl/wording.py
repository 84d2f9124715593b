"""Which words of the questions a text has, as the bits of one number."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from fetchlib.find.terms import query_terms, terms

_NAME = r"\w+(?:[.-]\w+)*"
_LEAST_ROOT = 5  # letters from which a word inside another is related to it
_LEAST_SHORT_FORM = 4
_SAME_START = 3
_REMEMBERED_WORDS = 100_000


def _names_in(question: str) -> list[str]:
    """Such as `work_mem` or `os.path`, which say more whole than in parts."""
    names = re.findall(_NAME, question.casefold())
    return [name for name in names if re.search("[_.-]", name)]


def _is_related(wanted: str, term: str) -> bool:
    """`gitignore` has `ignor`, and `config` is short for `configur`."""
    if len(wanted) >= _LEAST_ROOT and wanted in term:
        return True
    return len(term) >= _LEAST_SHORT_FORM and wanted.startswith(term)


class Wording:
    def __init__(self, questions: Sequence[str]) -> None:
        asked = [[*query_terms(question), *_names_in(question)] for question in questions]
        every = dict.fromkeys(term for question in asked for term in question)
        self._bits = {term: 1 << place for place, term in enumerate(every)}
        self._names = [name for question in questions for name in _names_in(question)]
        self.questions = [sorted({self._bits[term] for term in question}) for question in asked]
        self._starts = {term[:_SAME_START] for term in every}
        self.of_word = lru_cache(_REMEMBERED_WORDS)(self._of_word)

    def _of_word(self, word: str) -> int:
        found = 0
        for term in terms(word):
            for wanted, bit in self._bits.items():
                if wanted == term or (wanted.isalpha() and _is_related(wanted, term)):
                    found |= bit
        return found | self._bits.get(word.casefold(), 0)

    def of_stem(self, stem: str) -> int:
        """For a word as another program has stemmed it: `retri` is `retry` and `retries`."""
        stem = stem.casefold()
        if stem[:_SAME_START] not in self._starts or not stem.isalpha():
            return self._bits.get(stem, 0)
        return self.of_word(stem) | self.of_word(stem.removesuffix("i"))

    def of_text(self, text: str) -> int:
        if not (text and self._bits):
            return 0
        found = 0
        for word in set(text.split()):
            found |= self.of_word(word)
        if found:
            folded = text.casefold()
            for name in self._names:
                if name in folded:
                    found |= self._bits[name]
        return found

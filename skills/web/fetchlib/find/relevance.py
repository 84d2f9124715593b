"""How well short texts fit a question: links, a crawl's candidates, the operations of a spec.

Words are matched as for passages, by `Question`, and a rare word counts most:

    scores([Candidate("Retry a job"), Candidate("Jobs", "how to retry")], "retry")  # [1.0, 0.45]

A crawl learns of its candidates bit by bit, so `Relevance` offers the two steps apart. `of_text`
says which of the questions' words a text has, as the bits of one number, and `share_function`
says how much of a question such bits make up.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from fetchlib.base.typed import NamedTuple
from fetchlib.find.question import GUESS, RELATED, Question, questions_of
from fetchlib.find.vocabulary import VAGUE
from fetchlib.text.words import terms

# In the address of a page that repeats others, or that lists a manual's source code.
COPY = r"/(?:_sources|_modules|src|src-html|class-use)/|/print\.html|[-_](?:source|members)\.html"
_VAGUE_WEIGHT = 0.4  # of a word such as "make", against any other
_PART_WEIGHT = 0.4  # of a part of a name, which says more when it is whole
_IN_CONTEXT = 0.45  # what a word in a candidate's context counts, against one in its label
_SHORT_CONTEXT = 300  # characters; a word in a longer text says less
_DILUTION = 0.15  # for each doubling of that length
_LONGEST_ENDING = 4  # letters that another program's stemmer may have cut off
_RANGE = r"(?=.*\d)\S*\.\.\S*"  # 3.2.10..3.2.13, which a text has if it names a version in it


class Candidate(NamedTuple):
    label: str  # such as a link's text and URL, or an operation's path and summary
    context: str = ""  # the words around it or under it


def term_weights(question: Question) -> list[float]:
    """Return what each of the question's terms weighs before its rarity is known."""
    pairs = zip(question.terms, question.trust)
    return [trust * _VAGUE_WEIGHT if term in VAGUE else trust for term, trust in pairs]


def rarity(holders: float, among: float) -> float:
    """Return the inverse document frequency of a term that `holders` of `among` texts have."""
    return math.log((among + 1) / (holders + 0.5))


def dilution(context_size: int) -> float:
    """Return 1 for a short context, and less for a longer one."""
    doublings = math.log2(max(context_size / _SHORT_CONTEXT, 1))
    return 1 / (1 + _DILUTION * round(doublings))


class Relevance:
    """Each term and each name of each question has a bit. `expect` is parallel to `questions`."""

    def __init__(self, questions: Sequence[str], expect: Sequence[str] = ()) -> None:
        every = questions_of(questions, expect)
        self._ranges = [one.text for one in every if re.fullmatch(_RANGE, one.text)]
        self._asked = [one for one in every if one.text not in self._ranges]
        self._bits: dict[str, int] = {}  # by term or name
        self.questions = list(map(self._weights_by_bit, self._asked))
        self.questions += [{self._bit(name): 1} for name in self._ranges]
        self._names = {
            name.casefold(): self._bit(name)
            for question in self._asked
            for name in (*question.names, *question.guessed_names)
        }

    def _bit(self, term_or_name: str) -> int:
        return self._bits.setdefault(term_or_name.casefold(), 1 << len(self._bits))

    def _weights_by_bit(self, question: Question) -> dict[int, float]:
        names = dict.fromkeys(question.guessed_names, GUESS) | dict.fromkeys(question.names, 1.0)
        parts = set(terms(" ".join(names)))
        weights = {
            self._bit(term): weight * _PART_WEIGHT if term in parts else weight
            for term, weight in zip(question.terms, term_weights(question))
        }
        return weights | {self._bit(name): weight for name, weight in names.items()}

    def of_text(self, text: str) -> int:
        """Return the bits of the terms and names that the text has. Synonyms do not count."""
        found = 0
        for question in self._asked:
            if question.may_be_in(text):
                hits = (hit for some in set(question.hits_in(text)) for hit in some)
                had = {question.terms[hit.term] for hit in hits if hit.worth >= RELATED}
                found |= sum(self._bits[term] for term in had)
        if found and self._names:
            folded = text.casefold()
            found |= sum(bit for name, bit in self._names.items() if name in folded)
        if self._ranges:
            from fetchlib.text.release_ranges import version_within

            found |= sum(self._bit(name) for name in self._ranges if version_within(name, text))
        return found

    def of_stem(self, stem: str) -> int:
        """The same for a word as another program has stemmed it: `retri` for retry and retries."""
        found = self._bits.get(stem.casefold(), 0)
        if stem.isalpha():
            return found | self.of_text(f"{stem} {stem.removesuffix('i')}")
        for name, bit in self._names.items():
            if name.startswith(stem.casefold()) and len(name) - len(stem) <= _LONGEST_ENDING:
                found |= bit
        return found

    def share_function(self, number: int, found: Iterable[int]) -> Callable[[int], float]:
        """Return a function from some bits to the share of question `number` that they make up.

        `found` has the bits of every candidate, which tell how rare each word is.
        """
        counts = Counter(found)
        weights = {}
        for bit, weight in self.questions[number].items():
            holders = sum(count for bits, count in counts.items() if bits & bit)
            weights[bit] = weight * rarity(holders, sum(counts.values()))
        total = sum(weights.values()) or 1
        return cache(lambda bits: sum(weights[bit] for bit in weights if bits & bit) / total)


def scores(candidates: Sequence[Candidate], question: str, expect: str = "") -> list[float]:
    """Return for each candidate the share of the question that it has, from 0 to 1."""
    relevance = Relevance([question], [expect])
    in_labels = [relevance.of_text(one.label) for one in candidates]
    in_contexts = [relevance.of_text(one.context) for one in candidates]
    share = relevance.share_function(0, map(int.__or__, in_labels, in_contexts))
    return [
        share(in_label) + _IN_CONTEXT * dilution(len(one.context)) * share(in_context & ~in_label)
        for one, in_label, in_context in zip(candidates, in_labels, in_contexts)
    ]

"""Where a question's terms are in the sections of all documents, and what each term weighs."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from fetchlib.find.question import Question, searchable
from fetchlib.find.relevance import rarity, term_weights
from fetchlib.find.sections import Section

Worths = dict[int, float]  # by a term's place in the question
_USUAL_BLOCK = 500  # characters
_LENGTH_PENALTY = 0.6


class Tally(NamedTuple):
    best: Worths  # 1 for the term itself, and less for a related word
    total: Worths
    size: int


def best_of(*several: Worths) -> Worths:
    best: Worths = {}
    for worths in several:
        for term, worth in worths.items():
            if worth > best.get(term, 0):
                best[term] = worth
    return best


class Matches:
    """One quick pass over all text. Only the sections that it favours are split and ranked."""

    def __init__(self, question: Question, sections: list[Section], titles: Sequence[str]) -> None:
        self.question = question
        self.sections = sections
        self.page_titles = titles
        self.in_title = cache(self.tally)
        self.in_page_title = [self.in_title(title).best for title in titles]
        self.in_section = {section: self.tally(section.text) for section in sections}
        self.titled = [one for one in sections if self.in_title(one.titles[0]).best]
        above = (self.in_title(title).best for one in sections for title in one.titles[1:])
        own = (tally.best for tally in self.in_section.values())
        titled = (self.in_title(section.titles[0]).best for section in self.titled)
        self.found = best_of(*self.in_page_title, *filter(None, [*above, *own, *titled]))
        self.weights = self._weights()

    def tally(self, text: str) -> Tally:
        text = searchable(text)
        best: Worths = {}
        total: Worths = {}
        for hits, count in Counter(filter(None, self.question.hits_in(text))).items():
            for term, worth in hits:
                best[term] = max(best.get(term, 0), worth)
                total[term] = total.get(term, 0) + worth * count
        return Tally(best, total, len(text))

    def _weights(self) -> list[float]:
        """They grow with a term's rarity among blocks, and add up to 1."""
        spread: Worths = defaultdict(float)
        count = 1.0
        for tally in (
            *self.in_section.values(),
            *(self.in_title(s.titles[0]) for s in self.titled),
        ):
            blocks = max(tally.size / _USUAL_BLOCK, 1)
            count += blocks
            for term, total in tally.total.items():
                spread[term] += tally.best[term] * blocks * (1 - math.exp(-total / blocks))
        weights = [
            weight * rarity(spread[term], count) if term in self.found else 0
            for term, weight in enumerate(term_weights(self.question))
        ]
        total = sum(weights) or 1
        return [weight / total for weight in weights]

    def cover(self, worths: Worths) -> float:
        """The share of the question that these terms make up."""
        return sum([self.weights[term] * worth for term, worth in worths.items()])

    def density(self, tally: Tally, usual_size: int) -> float:
        """BM25, on a scale from 0 to 1."""
        damping = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * tally.size / usual_size
        return self.cover({term: n / (n + damping) for term, n in tally.total.items()})

    def in_path(self, section: Section) -> Worths:
        """The terms of its title, of those above it, and of the page's."""
        titles = (self.in_title(title).best for title in section.titles)
        return best_of(self.in_page_title[section.document], *titles)

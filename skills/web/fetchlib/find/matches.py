"""Where a question's terms are in the regions of all documents, and what each term weighs."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from fetchlib.find.question import Question, searchable
from fetchlib.find.regions import Region
from fetchlib.find.relevance import rarity, term_weights

Worths = dict[int, float]  # by a term's place in the question
_USUAL_BLOCK = 500  # characters
_LENGTH_PENALTY = 0.6


class TermCounts(NamedTuple):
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
    """One quick pass over all text. Only the regions that it favours are split and ranked."""

    def __init__(self, question: Question, regions: list[Region], titles: Sequence[str]) -> None:
        self.question = question
        self.regions = regions
        self.page_titles = titles
        self.in_title = cache(self.count)
        self.in_page_title = [self.in_title(title).best for title in titles]
        self.in_region = {region: self.count(region.text) for region in regions}
        self.titled = [one for one in regions if self.in_title(one.titles[0]).best]
        above = (self.in_title(title).best for one in regions for title in one.titles[1:])
        own = (counts.best for counts in self.in_region.values())
        titled = (self.in_title(region.titles[0]).best for region in self.titled)
        self.found = best_of(*self.in_page_title, *filter(None, [*above, *own, *titled]))
        self.weights = self._weights()

    def count(self, text: str) -> TermCounts:
        text = searchable(text)
        best: Worths = {}
        total: Worths = {}
        for hits, count in Counter(filter(None, self.question.hits_in(text))).items():
            for term, worth in hits:
                best[term] = max(best.get(term, 0), worth)
                total[term] = total.get(term, 0) + worth * count
        return TermCounts(best, total, len(text))

    def _weights(self) -> list[float]:
        """They grow with a term's rarity among blocks, and add up to 1."""
        spread: Worths = defaultdict(float)
        count = 1.0
        for counts in (
            *self.in_region.values(),
            *(self.in_title(s.titles[0]) for s in self.titled),
        ):
            blocks = max(counts.size / _USUAL_BLOCK, 1)
            count += blocks
            for term, total in counts.total.items():
                spread[term] += counts.best[term] * blocks * (1 - math.exp(-total / blocks))
        weights = [
            weight * rarity(spread[term], count) if term in self.found else 0
            for term, weight in enumerate(term_weights(self.question))
        ]
        total = sum(weights) or 1
        return [weight / total for weight in weights]

    def cover(self, worths: Worths) -> float:
        """The share of the question that these terms make up."""
        return sum([self.weights[term] * worth for term, worth in worths.items()])

    def density(self, counts: TermCounts, usual_size: int) -> float:
        """BM25, on a scale from 0 to 1."""
        damping = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * counts.size / usual_size
        return self.cover({term: n / (n + damping) for term, n in counts.total.items()})

    def in_trail(self, region: Region) -> Worths:
        """The terms of its title, of those above it, and of the page's."""
        titles = (self.in_title(title).best for title in region.titles)
        return best_of(self.in_page_title[region.document], *titles)

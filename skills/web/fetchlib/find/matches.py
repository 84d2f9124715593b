"""Where a question's terms are in the regions of all documents, and what each term weighs.

A term is known by its place in the question. For "retry limit", the text "Retries: see the cap"
has the worths {0: 1, 1: 0.4}, since "cap" is only a synonym. `cover` turns worths into a share of
the question, in which a rare term counts most.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from functools import cache, cached_property

from fetchlib.base.typed import NamedTuple
from fetchlib.find.blocks import Unit
from fetchlib.find.question import Question, searchable
from fetchlib.find.regions import Region
from fetchlib.find.relevance import rarity, term_weights
from fetchlib.find.units import units_of
from fetchlib.find.vocabulary import ABOUT_A_RELEASE, VAGUE
from fetchlib.text.structure import Structure
from fetchlib.text.words import terms, without_stop_words, words

Worths = dict[int, float]  # by a term's place in the question
_USUAL_BLOCK = 500  # characters
_FITTING_TITLE = 0.75  # the share of a page's title that the question must have
_LENGTH_PENALTY = 0.6  # BM25's b


class TermCounts(NamedTuple):
    best: Worths  # 1 for the term itself, and less for a related word
    total: Worths  # the sum over all its occurrences
    size: int  # characters of the text


def best_of(*several: Worths) -> Worths:
    best: Worths = {}
    for worths in several:
        for term, worth in worths.items():
            if worth > best.get(term, 0):
                best[term] = worth
    return best


class Matches:
    """One quick pass over all text. Only the regions that it favours are split and ranked."""

    def __init__(
        self, question: Question, regions: list[Region], titles: list[str], addresses: list[str]
    ) -> None:
        self.question = question
        self.regions = regions
        self.page_titles = titles
        self.addresses = addresses
        self.in_title = cache(self.count)
        self.in_units = cache(self._in_units)
        self.in_page_title = [self.in_title(title).best for title in titles]
        self.in_region = {region: self.count(region.text) for region in regions}
        self.found = best_of(
            *self.in_page_title,
            *(counts.best for counts in self.in_region.values()),
            *(self.in_title(title).best for title in self.all_titles),
        )
        self.weights = self._weights()

    @cached_property
    def all_titles(self) -> set[str]:
        return {title for region in self.regions for title in region.titles}

    @cached_property
    def releases(self) -> list[Region]:
        """The regions that open the releases whose versions the question names."""
        if not any(map(str.isdigit, self.question.text)):
            return []
        from fetchlib.text.release_ranges import releases_named

        named = set()
        for document, structure in {(one.document, one.structure) for one in self.regions}:
            releases = releases_named(structure, self.question.text)
            if releases and not self._is_others_version(structure, document, releases[0].title):
                named.update(releases)
        return [one for one in self.regions if one.section in named and one.opens_section]

    def _is_others_version(self, structure: Structure, document: int, release: str) -> bool:
        """Whether the changelog has the question's version as that of another thing: "TLS 1.3"."""
        own = terms(f"{ABOUT_A_RELEASE} {self.page_titles[document]} {release}")
        for thing, version in re.findall(r"(\w+) v?(\d[\d.]*\d)", self.question.text[:200]):
            is_other = without_stop_words([thing]) and terms(thing)[0] not in own
            if is_other and re.search(rf"(?i)\b{thing}\W{{0,4}}v?{version}", structure.text):
                return True
        return False

    @cached_property
    def title_fits(self) -> list[float]:
        """For each page, the share of the words that set its title apart which the question has.

        Among the pages of uv's manual, "docker" is all of "Using uv in Docker | uv".
        """
        titles = [set(without_stop_words(words(title.lower()))) for title in self.page_titles]
        holders = Counter(word for title in titles for word in title)
        fits = []
        for title in titles:
            own = [word for word in title if holders[word] <= len(titles) / 2 and len(word) > 1]
            own = [word for word in own if not (word.isdigit() or VAGUE.issuperset(terms(word)))]
            worths = [max(self.in_title(word).best.values(), default=0) for word in own]
            fits.append(sum(worths) / max(len(worths), 1))
        return fits

    def has_fitting_title(self, document: int) -> bool:
        return self.title_fits[document] >= _FITTING_TITLE

    def _in_units(self, region: Region, whole_size: int) -> dict[Unit, TermCounts]:
        return {unit: self.count(unit.text) for unit in units_of(region, whole_size)}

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
        """Return each term's weight. They grow with its rarity among blocks, and add up to 1."""
        spread: Worths = defaultdict(float)  # the blocks that have it, as estimated from its count
        count = 1.0
        in_titles = (self.in_title(region.titles[0]) for region in self.regions)
        for counts in (*self.in_region.values(), *(one for one in in_titles if one.best)):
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
        """Return the share of the question that these terms make up."""
        return sum([self.weights[term] * worth for term, worth in worths.items()])

    def own_cover(self, worths: Worths) -> float:
        """Return the share of the question that these terms make up, the guesses aside."""
        own = self.weights[: len(self.question.asked)]
        return sum(weight * worths.get(at, 0) for at, weight in enumerate(own)) / (sum(own) or 1)

    def density(self, counts: TermCounts, usual_size: int) -> float:
        """Return BM25, on a scale from 0 to 1."""
        damping = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * counts.size / usual_size
        return self.cover({term: n / (n + damping) for term, n in counts.total.items()})

    def in_trail(self, region: Region) -> Worths:
        """Return the terms of its title, of those above it, and of the page's."""
        titles = (self.in_title(title).best for title in region.titles)
        return best_of(self.in_page_title[region.document], *titles)

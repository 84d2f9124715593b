"""Give each likely unit its chance of being the answer, and put the units in the order of picking.

A unit's score is the weighted sum of its signals, and a softmax turns the scores into chances that
add up to 1. The order then favours value for size. Once a unit is taken, its neighbours gain a
share of its value, so passages grow longer before new ones start.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Mapping
from itertools import count, islice

from fetchlib.base.typed import NamedTuple
from fetchlib.find import weights
from fetchlib.find.blocks import Unit, UnitKind, visible_size
from fetchlib.find.matches import Matches
from fetchlib.find.named import named_regions, subject_of
from fetchlib.find.regions import Region
from fetchlib.find.signals import Evidence, Signals

# These weights are set rather than fitted, since the benchmarks have too few such cases.
SET_WEIGHTS = {
    "phrases": 8,
    "quoted": 5,
    "name": 1,
    "page_title": 0.7,
    "page_density": 3.5,
    "is_copy": -2,
    "is_left_out": -2,
    "is_menu": -2,
}
# How often a reader who needs a unit also needs another.
_NEXT = 0.3
_PREVIOUS = 0.1
_FIRST_OF_REGION = 0.1
_MENTIONED_OPTIONS = 0.1
# A unit's value is its chance to this power. On new pages the model is too sure of its best.
_FLATTENING = 0.55
# The least chance that is worth printing, as a share of the best, for a unit of the usual size.
_LEAST_SHARE = 0.007
_BESIDE_NAMED = 0.2  # the same, when the question names a section
_USUAL_SIZE = 500  # characters
_UNIT_COST = 50  # characters that any unit is taken to cost besides its text
_NEW_PASSAGE_COST = 120  # more, for a label and a change of subject
_SIZE_POWER = 0.6  # under 1, since a long unit is more often a whole answer
_BEST_OF_NAMED = 3  # units of a long named section that come before its start


class Offer(NamedTuple):
    unit: Unit
    anchor: Unit | None = None  # if set, the unit is of use only together with that one


def score(signals: Signals, model: Mapping[str, float]) -> float:
    return sum([weight * signals.get(name, 0) for name, weight in model.items()])


def _chances(candidates: dict[Unit, Signals]) -> dict[Unit, float]:
    """Return the likeliest first."""
    every = {**SET_WEIGHTS, **weights.WEIGHTS}
    scores = {unit: score(signals, every) for unit, signals in candidates.items()}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    odds = {unit: math.exp(scores[unit] - scores[ranked[0]]) for unit in ranked}
    total = sum(odds.values())
    return {unit: odd / total for unit, odd in odds.items()}


def _without_other_releases(matches: Matches) -> list[Region]:
    """Leave out what a changelog says of other releases than those that the question names."""
    if not matches.releases:
        return matches.regions
    releases = {one.section for one in matches.releases}
    changelogs = {one.document for one in matches.releases}
    return [
        one
        for one in matches.regions
        if one.document not in changelogs or not releases.isdisjoint(one.trail)
    ]


class Ranking:
    """One question's units. `whole_size` is the size up to which a block is not cut."""

    def __init__(self, matches: Matches, whole_size: int) -> None:
        self._matches = matches
        self.question = matches.question
        self.whole_size = whole_size
        regions = _without_other_releases(matches)
        self.has_left_out_releases = len(regions) < len(matches.regions)
        self._evidence = Evidence(matches, regions, whole_size)
        self.chances = _chances(self._evidence.candidates())
        # Among many pages, a release comes first only if no other page answers better.
        best = next(iter(self.chances), None)
        self.releases = matches.releases
        if best and not any(one.section in best.region.trail for one in matches.releases):
            self.releases = []
        self.named = named_regions(matches, self.chances, regions, self.releases)
        self.subject = subject_of(matches, self.named)

    def _neighbours(self, unit: Unit) -> Iterator[tuple[Unit, float]]:
        """Yield the units that a reader of this one may need too, each with how often."""
        evidence = self._evidence
        is_row = unit.kind == UnitKind.TABLE and unit.needs  # other rows are about something else
        if is_row or not unit.region.structure.is_prose:
            return
        options = evidence.mentioned.get(unit, ())
        for option in options:
            for first in evidence.units[option][:1]:
                yield first, _MENTIONED_OPTIONS / len(options)
        if unit in evidence.after:
            yield evidence.after[unit], _NEXT
        if unit in evidence.before:
            yield evidence.before[unit], _PREVIOUS
            first = evidence.units[unit.region][0]
            if unit.region.trail and not first.text.startswith("**"):  # it would pass for a label
                yield first, _FIRST_OF_REGION

    def _of_named(self, region: Region) -> Iterator[Offer]:
        """Yield the units that have the question's other words, and then all from the start."""
        counted = self._matches.in_units(region, self.whole_size)
        units, in_title = list(counted), self._matches.in_title(region.titles[0]).best.keys()
        best = [unit for unit in units if counted[unit].best.keys() - in_title]
        best.sort(key=lambda unit: -self.chances.get(unit, 0))
        yield from map(Offer, [*best[:_BEST_OF_NAMED], *units[:1]])
        yield from map(Offer, units[1:], units)

    def in_order(self, only_subject: bool = False) -> Iterator[Offer]:
        """Yield the units of the named sections, and then the likely ones."""
        if only_subject and self.subject:
            section, searched = self.subject.trail[0], self.subject.searched
            inside = {
                unit: chance
                for unit, chance in self.chances.items()
                if unit.region.searched is searched and section in unit.region.trail
            }
            yield from self._by_merit(inside, _LEAST_SHARE)
            return
        for region in self.named:
            yield from self._of_named(region)
        offers = self._by_merit(self.chances, _BESIDE_NAMED if self.named else _LEAST_SHARE)
        yield from islice(offers, 1)
        yield from self._however_unlikely()
        yield from offers
        yield from self._of_guesses()

    def _of_guesses(self) -> Iterator[Offer]:
        """Yield the likeliest unit for each guess, which a sure best passage may well lack."""
        question, counts = self.question, self._evidence.counts
        for name in question.guessed_names.values():
            yield from islice((Offer(one) for one in self.chances if name.search(one.text)), 1)
        for term in range(len(question.asked), len(question.terms)):
            yield from islice((Offer(one) for one in self.chances if term in counts[one].best), 1)

    def _however_unlikely(self) -> list[Offer]:
        """Return the best unit of the pages whose titles fit, and the best in the asker's words."""
        fits = self._matches.has_fitting_title
        units = (unit for unit in self.chances if fits(unit.region.document))
        return list(map(Offer, [*islice(units, 1), *self._evidence.literal]))

    def _by_merit(self, chances: Mapping[Unit, float], least_share: float) -> Iterator[Offer]:
        """Yield the best unit, and then what adds most for its size, until the rest is unlikely."""
        values = {unit: chance**_FLATTENING for unit, chance in chances.items()}
        least = least_share * max(chances.values(), default=0)
        queue: list[tuple[float, int, Offer]] = []
        turns = count()  # of equal offers, the earlier comes first

        def enqueue(offer: Offer) -> None:
            size = visible_size(offer.unit.text) + _UNIT_COST
            if not offer.anchor:
                size += _NEW_PASSAGE_COST
            if values[offer.unit] >= (least * size / _USUAL_SIZE) ** _FLATTENING:
                merit = values[offer.unit] / size**_SIZE_POWER
                heapq.heappush(queue, (-merit, next(turns), offer))

        for unit in chances:
            if queue:
                enqueue(Offer(unit))
            else:  # the best comes first, whatever its size
                queue.append((-math.inf, next(turns), Offer(unit)))
        taken = set()
        while queue:
            _, _, offer = heapq.heappop(queue)
            yield offer
            if offer.unit in taken:
                continue
            taken.add(offer.unit)
            for other, share in self._neighbours(offer.unit):
                if other not in taken:
                    values[other] = values.get(other, 0) + share * values[offer.unit]
                    enqueue(Offer(other, anchor=offer.unit))

"""Give units their chance of being the answer, and put them in the order of printing."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Mapping
from itertools import count

from fetchlib.find import weights
from fetchlib.find.matches import Matches
from fetchlib.find.named import named_sections
from fetchlib.find.sections import Section
from fetchlib.find.signals import Evidence, Signals
from fetchlib.find.units import TABLE, Unit, units_of, visible_size

# These weights are set rather than fitted, since the benchmarks have too few such cases.
SET_WEIGHTS = {"phrases": 8, "quoted": 5, "name": 1, "page_title": 1, "page_density": 4}
SET_WEIGHTS |= {"is_left_out": -2, "is_menu": -2}
# How often a reader who needs a unit also needs the next, the one before, or its section's first.
_NEXT, _PREVIOUS, _OPENING = 0.15, 0.1, 0.1
_MENTIONED = 0.1  # or the options that it mentions
_NEW_PASSAGE = 120  # characters that a label and a change of subject are taken to cost
_BESIDE_NAMED = 0.25  # the same, after a section that the question names
_TELLING = 3  # units
_SIZE_POWER = 0.6
_UNLIKELY, _USUAL_SIZE = 0.01, 500  # of the best chance, for a unit of so many characters


def score(signals: Signals, model: Mapping[str, float]) -> float:
    return sum([weight * signals.get(name, 0) for name, weight in model.items()])


def _chances(candidates: dict[Unit, Signals]) -> dict[Unit, float]:
    """A softmax over weighted signals, the likeliest first."""
    every = {**SET_WEIGHTS, **weights.WEIGHTS}
    scores = {unit: score(signals, every) for unit, signals in candidates.items()}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    odds = {unit: math.exp(scores[unit] - scores[ranked[0]]) for unit in ranked}
    total = sum(odds.values())
    return {unit: odd / total for unit, odd in odds.items()}


class Ranking:
    """One question's units. `whole` is the size up to which a block is not cut."""

    def __init__(self, matches: Matches, whole: int) -> None:
        self._matches, self._whole = matches, whole
        self._evidence = Evidence(matches, whole)
        candidates = self._evidence.candidates()
        self.chances = _chances(candidates)
        self.named = named_sections(matches, self.chances)
        # Unlike chances, this compares one page with another.
        self.coverage = max((signals["count"] for signals in candidates.values()), default=0)

    def _context(self, unit: Unit) -> Iterator[tuple[Unit, float]]:
        evidence = self._evidence
        is_row = unit.kind == TABLE and unit.leads  # other rows are about something else
        if is_row or not unit.section.structure.is_prose:
            return
        options = evidence.mentioned.get(unit, ())
        for option in options:
            yield from ((first, _MENTIONED / len(options)) for first in evidence.units[option][:1])
        if unit in evidence.after:
            yield evidence.after[unit], _NEXT
        if unit in evidence.before:
            yield evidence.before[unit], _PREVIOUS
            if unit.section.path:
                yield evidence.units[unit.section][0], _OPENING

    def _of_named(self, section: Section) -> Iterator[tuple[Unit, Unit | None]]:
        """What has the question's other words, and then as much as fits from its start."""
        matches, units = self._matches, units_of(section, self._whole)
        in_title = matches.in_title(section.titles[0]).best.keys()
        telling = [unit for unit in units if matches.tally(unit.text).best.keys() - in_title]
        telling.sort(key=lambda unit: -self.chances.get(unit, 0))
        yield from ((unit, None) for unit in (*telling[:_TELLING], *units[:1]))
        yield from zip(units[1:], units)

    def in_order(self) -> Iterator[tuple[Unit, Unit | None]]:
        """The best unit, and then what adds most for its size, until the rest is unlikely.

        A unit that comes only as the context of another is given with that one.
        """
        for section in self.named:
            yield from self._of_named(section)
        values = dict(self.chances)
        least = (_BESIDE_NAMED if self.named else _UNLIKELY) * max(values.values(), default=0)
        queue: list[tuple[float, int, Unit, Unit | None]] = []
        turns = count()

        def offer(unit: Unit, anchor: Unit | None) -> None:
            size = visible_size(unit.text) + (0 if anchor else _NEW_PASSAGE) + 50
            merit = values[unit] / size**_SIZE_POWER if queue or anchor else math.inf
            if merit == math.inf or values[unit] >= least * size / _USUAL_SIZE:
                heapq.heappush(queue, (-merit, next(turns), unit, anchor))

        for unit in self.chances:
            offer(unit, None)
        taken = set()
        while queue:
            *_, unit, anchor = heapq.heappop(queue)
            yield unit, anchor
            if unit in taken:
                continue
            taken.add(unit)
            for other, share in self._context(unit):
                if other not in taken:
                    values[other] = values.get(other, 0) + share * values[unit]
                    offer(other, unit)

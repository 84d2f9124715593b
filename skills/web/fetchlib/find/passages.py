"""Whole passages for each question within a budget, and a map of what else is likely.

    Finder([document], ["how long are jobs kept?"]).passages(3000)

The map is the list under `[Also likely:]`, of the sections that there was no room for.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, zip_longest

from fetchlib.base.sections import Section
from fetchlib.base.typed import TypeVar
from fetchlib.find import printing
from fetchlib.find.absence import absence
from fetchlib.find.blocks import Unit
from fetchlib.find.matches import Matches
from fetchlib.find.picking import SEPARATOR, Passage, Picker
from fetchlib.find.printing import Origin
from fetchlib.find.question import questions_of
from fetchlib.find.ranking import Ranking
from fetchlib.find.regions import page_title, regions_of
from fetchlib.find.units import WHOLE_SIZE, whole_section
from fetchlib.text.document import Document

__all__ = ["MAP_TITLE", "SEPARATOR", "Finder", "Origin"]

MAP_TITLE = "[Also likely:]"
_WHOLE_SHARE = 0.45  # of a question's budget: the most that a block may take without being cut
_LEAST_WHOLE_SIZE = 60  # characters
_MAP_SHARE = 0.04  # of the budget, kept free for the map
_MAP_SIZE = 400  # characters that are kept free at most
_MAP_LINES = 7
_LEAST_FOR_MAP = 450  # characters of the smallest budget that has a map
_LEAST_MAPPED_CHANCE = 0.002
_MAPPED_STRETCH = 3000  # characters that share a line of the map where there is no heading
_T = TypeVar("_T")


def _in_turns(several: Sequence[Iterator[_T]]) -> Iterator[_T]:
    return (one for turn in zip_longest(*several) for one in turn if one)


def _unprinted(ranking: Ranking, picker: Picker) -> Iterator[Unit]:
    """Yield a unit of each section, by the chance that the answer is in what was not printed."""
    best: dict[object, Unit] = {}
    chances: dict[Unit, float] = defaultdict(float)
    for unit, chance in ranking.chances.items():
        region = unit.region
        stretch = region.document, unit.start // _MAPPED_STRETCH
        place = region.section if region.titles[0] else stretch
        if not picker.has(unit) and not region.searched.is_left_out:
            chances[best.setdefault(place, unit)] += chance + (region in ranking.named)
    likely = [unit for unit in chances if chances[unit] >= _LEAST_MAPPED_CHANCE]
    return iter(sorted(likely, key=chances.__getitem__, reverse=True))


class Finder:
    """The questions' matches in all the documents, and the passages for any budget.

    `within` narrows the search of one document. `expect` is parallel to `questions`.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        questions: Sequence[str],
        within: Sequence[Section] = (),
        origins: Sequence[Origin] = (),
        expect: Sequence[str] = (),
    ) -> None:
        regions = [
            r for number, one in enumerate(documents) for r in regions_of(one, number, within)
        ]
        titles = list(map(page_title, documents))
        self._origins = origins or [Origin()] * len(documents)
        addresses = [origin.address for origin in self._origins]
        asked = questions_of(questions, expect)
        self.matches = [Matches(one, regions, titles, addresses) for one in asked]
        self._ranked = cache(lambda size: [Ranking(one, size) for one in self.matches])
        self._picked = cache(self._pick)
        self.absences = list(map(absence, self.matches))

    def rankings(self, max_chars: int) -> list[Ranking]:
        """Return one for each question. A small budget calls for smaller units."""
        size = int(max_chars / len(self.matches) * _WHOLE_SHARE)
        return self._ranked(min(max(size, _LEAST_WHOLE_SIZE), WHOLE_SIZE))

    def _map(self, rankings: list[Ranking], picker: Picker) -> str:
        lines = [MAP_TITLE]
        printed = {line for one in picker.passages() for line in one.text.split("\n")}
        for unit in islice(_in_turns([_unprinted(one, picker) for one in rankings]), _MAP_LINES):
            line = printing.map_line(unit, self._origins[unit.region.document])
            fits = len("\n".join([*lines, line])) <= picker.left - len(SEPARATOR)
            if fits and line not in lines and line not in printed:
                lines.append(line)
        return "\n".join(lines) if lines[1:] else ""

    def left_out(self, max_chars: int) -> list[Passage]:
        """Return the likely passages outside the main text, to follow a page that is whole."""
        picker = Picker(max_chars, self._origins)
        for offer in _in_turns([one.in_order() for one in self.rankings(max_chars)]):
            if offer.unit.region.searched.is_left_out:
                picker.add(offer.unit, picker.left)
        return picker.passages()

    def _pick(self, max_chars: int) -> Picker:
        picker = Picker(max_chars, self._origins)
        spare = min(int(max_chars * _MAP_SHARE), _MAP_SIZE) if max_chars >= _LEAST_FOR_MAP else 0
        picker.fill(self.rankings(max_chars), spare)
        return picker

    def named_but_cut(self, max_chars: int) -> int:
        """Count the sections that the questions name, and that are not printed whole."""
        named = {region for ranking in self.rankings(max_chars) for region in ranking.named}
        wholes = [whole for whole in map(whole_section, named) if whole.text]
        return sum(not self._picked(max_chars).has(whole) for whole in wholes)

    def passages(self, max_chars: int) -> list[Passage]:
        """Return the best first, and the map last. Joined by SEPARATOR, they fit in `max_chars`."""
        picker = self._picked(max_chars)
        passages = picker.passages()
        has_map = passages and max_chars >= _LEAST_FOR_MAP
        others = self._map(self.rankings(max_chars), picker) if has_map else ""
        if not others:
            return passages
        last_page = list(dict.fromkeys(passage.document for passage in passages))[-1]
        return [*passages, Passage(last_page, others)]

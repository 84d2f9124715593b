"""Take units in the order of their rankings, until the budget is spent.

Each question first gets its best: the section that it names, or else its likeliest unit. Then the
question that has had the fewest characters takes its next unit, again and again. Units that stand
near each other share a passage. A code block that the budget could hold comes whole or not at all.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fetchlib.base.typed import NamedTuple
from fetchlib.find import printing
from fetchlib.find.blocks import Unit, visible_size
from fetchlib.find.printing import Origin
from fetchlib.find.question import searchable
from fetchlib.find.ranking import Ranking
from fetchlib.find.regions import Region
from fetchlib.find.units import start_of_section, whole_section
from fetchlib.text import paging
from fetchlib.text.structure import Span, structure_of
from fetchlib.text.words import words

SEPARATOR = "\n\n"
CHILDREN_TITLE = "[Its sections:]"
_CHILDREN_SHARE = 0.7  # of a named section's characters, at most, for the list of its subsections
_LABEL_SIZE = 150  # characters that are set aside for a passage's label and marks
_CUT_MARKS = 12  # characters for closing a code block, and for the mark of the cut
_ADJACENT = 40  # characters between units that share a label where there is no heading
_PAGE_HEADER = 200  # characters of a page's frame and header
_COMPARED = 2000  # characters of a unit that tell whether it is a copy
_MOST_SHRINKAGE = 10  # times that a unit's text may be longer than its printed form, as JSON is
# A line that may be a label: it opens in bold, or is one name in code.
_LABEL_LINE = r"\n *(?:\[?\*\*|`[^`\n]{1,80}`(?![^\n]))"


class Passage(NamedTuple):
    document: int  # its place among the documents given
    text: str  # with its label


def _merged(spans: list[Span], text: str) -> list[Span]:
    """Sort the spans, and join those that overlap or have only white space between them."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        last_start, last_end = merged[-1] if merged else (0, 0)
        if merged and not text[last_end:start].strip():
            merged[-1] = last_start, max(end, last_end)
        else:
            merged.append((start, end))
    return merged


def _array_of(unit: Unit) -> object:
    """Return the outermost JSON array that holds a unit, or else the unit itself."""
    section = unit.region.section
    array = re.match(r"(.*?)/\d+(?:/|$)", section.pointer or "") if section else None
    return (unit.region.document, array[1]) if array else unit


def _share_a_label(unit: Unit, other: Unit) -> bool:
    region, structure = unit.region, unit.region.structure
    if not structure.marks_gaps:  # the keys of one object
        return region.section is other.region.section
    is_on_one_page = structure.page_at(unit.start) == structure.page_at(other.start)
    if region is not other.region or not is_on_one_page:
        return False
    gap = structure.text[min(unit.end, other.end) : max(unit.start, other.start)]
    if re.search(_LABEL_LINE, gap):  # what follows it would seem to be under an earlier one
        return False
    return bool(region.trail or set(unit.needs) & set(other.needs)) or len(gap) <= _ADJACENT


def _with_whole_code(unit: Unit) -> Unit:
    """Extend a unit that starts or ends inside a code block over all of that block."""
    region = unit.region
    first = region.structure.fence_around(unit.start)
    last = region.structure.fence_around(unit.end)
    if first and first.start >= region.start:  # else the region is an option of a manual page
        unit = unit._replace(start=first.start)
    if last and last.start >= region.start:
        unit = unit._replace(end=last.end)
    return unit


def _shortened(text: str, max_chars: int) -> str:
    structure = structure_of(text)
    end = paging.cut(structure, 0, len(text), max(max_chars - _CUT_MARKS, 1))
    return f"{paging.balanced(structure, 0, end).rstrip()}\n{printing.GAP}"[:max_chars]


def _children_list(region: Region, origin: Origin, max_chars: int) -> str:
    """Name the subsections of the region's section: as flags, or else as tightly as need be."""
    section = region.trail[0]
    inside = region.structure.sections_between(section.body, section.end)
    children = [one for one in inside if one.parent is section]
    if not children:
        return ""
    titles = [child.short_title for child in children]
    if len("".join(titles)) <= max_chars:
        lines = [printing.way_to(region, child, child.start, origin) for child in children]
        if len(as_flags := "\n".join([CHILDREN_TITLE, *lines])) <= max_chars:
            return as_flags
    listed = f"{CHILDREN_TITLE} {' | '.join(titles)}"
    if len(listed) <= max_chars:
        return listed
    ending = f" | {printing.GAP} ({len(titles):,} in all; --outline lists them)"
    fitting = listed[: max(max_chars - len(ending), 0)].rpartition(" | ")[0]
    return fitting + ending if fitting else ""


class Picker:
    """The passages so far, and the characters that are left."""

    def __init__(self, max_chars: int, origins: Sequence[Origin]) -> None:
        self.left = max_chars + len(SEPARATOR)
        self._max_chars = max_chars
        self._origins = origins
        self._units: list[Unit] = []  # in the order of picking
        self._wordings: list[list[str]] = []  # of each
        self._texts: dict[tuple[Unit, ...], str] = {}  # by the units of a passage
        self._endings: dict[Unit, str] = {}  # what follows a unit's passage
        self._overviews: set[Ranking] = set()  # whose subject was too long to be printed whole

    def has(self, unit: Unit) -> bool:
        return any(one.start <= unit.start and unit.end <= one.end for one in self._beside(unit))

    def _overlaps(self, unit: Unit) -> bool:
        return any(one.start < unit.end and unit.start < one.end for one in self._beside(unit))

    def _beside(self, unit: Unit) -> Iterator[Unit]:
        return (one for one in self._units if one.region.searched is unit.region.searched)

    def _text_of(self, units: Sequence[Unit]) -> str:
        region = units[0].region
        spans = [span for unit in units for span in (*unit.needs, (unit.start, unit.end))]
        origin = self._origins[region.document]
        return printing.passage(region, _merged(spans, region.structure.text), origin)

    def _header_size(self, unit: Unit) -> int:
        """Every output has one header, and each further page pays for its own."""
        documents = {one.region.document for one in self._units}
        return _PAGE_HEADER if documents and unit.region.document not in documents else 0

    def _could_fit(self, unit: Unit) -> bool:
        is_short = unit.end - unit.start <= 2 * self._max_chars  # spares writing out a huge one
        return is_short and len(self._text_of([unit])) <= self._max_chars

    def add(self, unit: Unit, allowance: int) -> bool:
        """Add a unit if that takes at most `allowance` characters. Tell whether it is there now."""
        widened = _with_whole_code(unit)
        if widened != unit and self._could_fit(widened):
            unit = widened
        if self._overlaps(unit):
            return True
        if unit.end - unit.start > _MOST_SHRINKAGE * allowance:
            return False
        # Pages of one site may repeat a text. Under another parent, it is another fact.
        wording = words(searchable(" ".join([*unit.region.titles[:2], unit.text[:_COMPARED]])))
        if wording in self._wordings:
            return True
        near = next((run for run in self._texts if any(_share_a_label(unit, u) for u in run)), ())
        text = self._text_of((*near, unit))
        cost = len(text) - len(self._texts[near]) if near else len(text) + len(SEPARATOR)
        cost += self._header_size(unit)
        if cost > allowance:
            return False
        self.left -= cost
        self._units.append(unit)
        self._wordings.append(wording)
        self._texts.pop(near, None)
        self._texts[(*near, unit)] = text
        return True

    def _add_shortened(self, unit: Unit, allowance: int) -> None:
        header_size = self._header_size(unit)
        max_chars = allowance - header_size - len(SEPARATOR)
        if max_chars >= (_LABEL_SIZE if self._units else 1):
            text = _shortened(self._text_of([unit]), max_chars)
            self.left -= len(text) + header_size + len(SEPARATOR)
            # In a region of its own, so that no other unit joins the passage and restores it.
            apart = next(unit.region.searched.regions_between(unit.start, unit.end), unit.region)
            self._units.append(unit._replace(region=apart))
            self._texts[(self._units[-1],)] = text

    def _add_overview(self, region: Region, ranking: Ranking, allowance: int) -> bool:
        """Add a long section's start and the names of its subsections, if it has any."""
        floor = self.left - allowance
        origin = self._origins[region.document]
        children = _children_list(region, origin, int(allowance * _CHILDREN_SHARE))
        if not children:
            return False
        ending = SEPARATOR + children
        floor += len(ending)
        size = self.left - floor - _LABEL_SIZE - self._header_size(whole_section(region))
        if ranking.question.guessed:
            size //= 2  # the other half is for the units that have the guessed words
        start = start_of_section(region, size, ranking.whole_size)
        count = len(self._units)
        if not self.add(start, self.left - floor) or len(self._units) == count:
            return False
        self._endings[self._units[-1]] = ending
        self.left -= len(ending)
        self._overviews.add(ranking)
        return True

    def _add_best(self, ranking: Ranking, allowance: int, is_last_try: bool) -> bool:
        """Add the sections that a question names, or its best unit. Tell whether it has any now."""
        floor = self.left - allowance
        size = sum(visible_size(whole_section(one).text) + _LABEL_SIZE for one in ranking.releases)
        regions = ranking.releases if 0 < size < allowance else ranking.named
        wholes = [whole for whole in map(whole_section, regions) if whole.text]
        added = [whole for whole in wholes if self.add(whole, self.left - floor)]
        if added:
            return True
        if ranking.subject and self._add_overview(ranking.subject, ranking, allowance):
            return True
        best = next(ranking.in_order(), None)
        if not best or self.add(best.unit, allowance):
            return True
        if is_last_try:  # the best is cut rather than passed over
            self._add_shortened(best.unit, allowance)
        return False

    def fill(self, rankings: Sequence[Ranking], spare: int) -> None:
        """Pick for all questions. Their best may use the `spare` characters, and the rest not."""
        spent = dict.fromkeys(rankings, 0)
        share = self.left // len(rankings)
        waiting = []  # their best is larger than their share
        for ranking in rankings:
            before = self.left
            if not self._add_best(ranking, share, is_last_try=False):
                waiting.append(ranking)
            spent[ranking] += before - self.left
        for turn, ranking in enumerate(waiting):
            before = self.left
            self._add_best(ranking, self.left // (len(waiting) - turn), is_last_try=True)
            spent[ranking] += before - self.left
        offers = {one: one.in_order(only_subject=one in self._overviews) for one in rankings}
        while offers:
            ranking = min(offers, key=spent.__getitem__)
            offer = next(offers[ranking], None)
            if not offer:
                del offers[ranking]
            elif not offer.anchor or self.has(offer.anchor):
                before = self.left
                self.add(offer.unit, self.left - spare)
                spent[ranking] += before - self.left

    def passages(self) -> list[Passage]:
        """Return the best first, but the items of a JSON array in its order."""
        turns: dict[object, int] = {}
        for turn, unit in enumerate(self._units):
            turns.setdefault(_array_of(unit), turn)
        runs = sorted(self._texts, key=lambda run: (turns[_array_of(run[0])], run[0].start))
        return [
            Passage(run[0].region.document, self._texts[run] + self._endings.get(run[0], ""))
            for run in runs
        ]

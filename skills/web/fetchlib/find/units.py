"""Split a region into units: the shortest runs of blocks that a reader could act on.

Units are what is ranked and printed. They are made in three steps:

1. `blocks.py` gives the region's blocks, and `cuts.py` cuts the long ones into pieces.
2. A block is joined to the unit before it if it `_belongs_to` it, as code does to its sentence.
3. Each unit notes what else it `needs`: its entry's first sentence, its tab's label, its value.

    Stop it with:       one unit: a lead-in,
    ```quill stop```    its code,
    and wait.           and the words that finish the sentence
    Jobs are kept.      the next unit

`whole_size`, throughout, is the number of characters up to which a block is not cut.
"""

from __future__ import annotations

import re

from fetchlib.find import cuts
from fetchlib.find.blocks import Unit, UnitKind, as_one_block, blocks_of, trimmed, visible_size
from fetchlib.find.regions import Region
from fetchlib.text.structure import Span
from fetchlib.text.words import ends_sentence

WHOLE_SIZE = 900  # characters; a small budget calls for less
_SHORT = 45  # characters of a line that says nothing alone
_BOLD_LINE = re.compile(r" *(?:\w+\. |\[tab\] )?\*\*[^\n*]{1,100}\*\*")  # 3. **Limits**
_CAPTION = re.compile(r"[\w ]{1,20}")  # Warning
_AFTER_CODE = re.compile(r"[a-z]|1\. |\[tabs not")  # a sentence's rest, callouts, or missing tabs


def _last_line(unit: Unit) -> str:
    return unit.text.rpartition("\n")[2]


def _announces_next(block: Unit) -> bool:
    """Whether it ends with a colon or with a line in bold, and so leads to the block below."""
    line = _last_line(block)
    is_lead_in = line.rstrip("*_").endswith((":", "：")) or bool(_BOLD_LINE.fullmatch(line))
    return is_lead_in and block.kind != UnitKind.CODE


def _belongs_to(before: Unit, block: Unit, size_so_far: int, whole_size: int) -> bool:
    """Whether a block goes into the unit that ends with `before` and has `size_so_far`."""
    structure, tab_at = block.region.structure, block.region.searched.tab_at
    longest = whole_size * cuts.CODE_FACTOR
    if not structure.is_prose:
        return size_so_far < _SHORT
    if _announces_next(before):
        return size_so_far < cuts.LONGEST_RUN
    if structure.page_at(before.start) != structure.page_at(block.start):
        return False
    if before.kind != UnitKind.CODE and tab_at(before.start) != tab_at(block.start):
        return before.kind == UnitKind.PROSE and not tab_at(before.start)  # it introduces the tabs
    if size_so_far < _SHORT:
        return True
    if before.kind == UnitKind.PROSE and _CAPTION.fullmatch(before.text):
        return size_so_far < whole_size  # a sheet of facts is one caption after another
    if before.kind in (UnitKind.PROSE, UnitKind.LIST):
        return block.kind == UnitKind.CODE and size_so_far < longest
    if before.kind != UnitKind.CODE or size_so_far + visible_size(block.text) > longest:
        return False
    # After code come its output, the rest of its sentence, or a word such as "Or:".
    is_short_remark = len(block.text) < _SHORT and block.text.endswith((".", ":"))
    return block.kind == UnitKind.CODE or is_short_remark or bool(_AFTER_CODE.match(block.text))


def _opening(before: Unit | None, block: Unit, is_joined: bool) -> tuple[Span, ...]:
    """Return what every piece of a block needs: the paragraph that introduces it, and its head."""
    is_introduced = block.kind == UnitKind.LIST or (is_joined and block.kind != UnitKind.PROSE)
    if before and before.kind == UnitKind.PROSE and is_introduced:
        return ((before.start, cuts.end_of_head(block)),)
    if block.kind == UnitKind.TABLE:
        return ((block.start, cuts.end_of_head(block)),)
    return ()


def _joined(blocks: list[Unit], whole_size: int) -> list[Unit]:
    units: list[Unit] = []
    before: Unit | None = None  # the last block, or its last piece
    for block in blocks:
        pieces = cuts.pieces_of(block, whole_size)
        is_joined = False
        if before:
            is_joined = _belongs_to(before, pieces[0], visible_size(units[-1].text), whole_size)
        opening = _opening(before, block, is_joined)
        if block.kind == UnitKind.TABLE:  # the header is no unit: it goes with the first row
            header_end = cuts.end_of_head(block)
            pieces = [piece for piece in pieces if piece.end > header_end] or pieces[-1:]
        first, *others = cuts.with_parents(pieces, opening)
        if is_joined:
            units[-1] = units[-1]._replace(end=first.end, kind=first.kind)
        else:
            units.append(first._replace(start=block.start, needs=opening if others else ()))
        units += others
        before = pieces[-1]
    return units


def _with_announced_entries(last: Unit, whole_size: int) -> Unit:
    """Extend a region's last unit, which ends in a colon, over the subsections that it announces.

    It takes all of them if they are short, and else the first unit of the first.
    """
    region, structure = last.region, last.region.structure
    first_child = structure.owner(region.end)
    if not (region.section and first_child and first_child.parent is region.section):
        return last
    if visible_size(structure.text[last.start : region.section.end]) <= whole_size:
        return trimmed(region, last.start, region.section.end, last.kind)
    inner = next(region.searched.regions_between(first_child.start, first_child.end))
    inner_units = units_of(inner, whole_size)
    return last._replace(end=inner_units[0].end) if inner_units else last


def _first_sentence_of_entry(first: Unit) -> list[Span]:
    """Return the sentence that says what an entry is about, if the entry opens with prose.

    `first` is the region's first block, since a unit has only the kind of its last.
    """
    if not (first.region.is_entry and first.kind == UnitKind.PROSE):
        return []
    sentence = cuts.FIRST_SENTENCE.match(first.text)
    return [(first.start, first.start + sentence.end())] if sentence else []


def _tab_label(unit: Unit) -> list[Span]:
    tab = unit.region.searched.tab_at(unit.start)
    return [(tab.start, tab.body)] if tab and tab.body <= unit.start else []


def _value(unit: Unit, following: Unit) -> list[Span]:
    """Return the next line, if the unit ends with a label such as "Weight" and that is "523 g"."""
    label, value = _last_line(unit), following.text.partition("\n")[0]
    if max(visible_size(label), visible_size(value)) >= _SHORT or ends_sentence(label):
        return []
    if value.endswith(":") or unit.region.structure.fence_around(following.start + 1):
        return []
    has_figure = re.search(r"\d", value) and not re.search(r"\d", label)
    is_prose = unit.kind == following.kind == UnitKind.PROSE
    if is_prose or (has_figure and unit.kind == UnitKind.LIST):
        return [(following.start, following.start + len(value))]
    return []


def _with_needs(units: list[Unit], first_sentence: list[Span]) -> list[Unit]:
    completed = []
    for place, unit in enumerate(units):
        needs = [*unit.needs, *_tab_label(unit)]
        if place > 0:
            needs += first_sentence
        if place + 1 < len(units):
            needs += _value(unit, units[place + 1])
        completed.append(unit._replace(needs=tuple(needs)))
    return completed


def _of_record(region: Region, start: int, end: int, whole_size: int) -> list[Unit]:
    """A row of CSV is a unit that needs the header. A value of JSON is one unless it is long."""
    structure = region.structure
    if structure.header:
        needs = (structure.header,) if start > structure.header[0] else ()
        return [Unit(region, start, end, UnitKind.TABLE, needs)]
    value = Unit(region, start, end, UnitKind.CODE)
    is_short = len(structure.readable(start, end)) <= whole_size
    return [value] if is_short else cuts.pieces_of(value, whole_size)


def units_of(region: Region, whole_size: int) -> list[Unit]:
    """Return the region's units, in the order of the text."""
    records = region.structure.records(region.start, region.end)
    if records:
        return [unit for span in records for unit in _of_record(region, *span, whole_size)]
    blocks = blocks_of(region)
    units = _joined(blocks, whole_size)
    section = region.section
    if not units and section and section.body >= region.start and section.end == region.end:
        return [trimmed(region, section.start, section.body, UnitKind.PROSE)]  # a title alone
    if not (units and region.structure.is_prose):
        return units
    if units[-1].text.endswith(":"):
        units[-1] = _with_announced_entries(units[-1], whole_size)
    return _with_needs(units, _first_sentence_of_entry(blocks[0]))


def whole_section(region: Region) -> Unit:
    """Return all that stands under the region's title, with the subsections."""
    unit = as_one_block(region, region.start, region.trail[0].end)
    return unit._replace(needs=tuple(_tab_label(unit)))


def start_of_section(region: Region, max_chars: int, whole_size: int) -> Unit:
    """Return as much of `whole_section` as fits, up to the end of a unit. It may be empty."""
    whole, structure = whole_section(region), region.structure
    end = whole.start
    for inner in region.searched.regions_between(region.start, whole.end):
        for unit in units_of(inner, whole_size):
            if visible_size(structure.text[whole.start : unit.end]) > max_chars:
                return whole._replace(end=end)
            if not structure.fence_around(unit.end):
                end = max(end, unit.end)
    return whole

"""Find the tables that run across a page's gutters, so that their rows are not cut in two.

    03/03  Cedar Lane Footbridge   25 |  Repair not yet scheduled
    04/03  Damson Lane Footbridge  32 |  Passed without any remark

Long cells can look like columns of prose, and so give a gutter. Two things tell a table. Rules
cross the gutter every few rows. Or its rows are *records*: their cells stand level on both sides,
and none carries on a sentence from the line above, as most lines of prose do.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby, repeat

from fetchlib.formats.pdf.gutters import is_prose, nearly_largest, width
from fetchlib.formats.pdf.words import (
    APART,
    Box,
    Cell,
    Row,
    Word,
    gap_above,
    letters_of,
    middle,
    typical,
)

# Shares of the type's height.
_LEVEL = 0.25  # between the feet of the cells of one record
_EXACTLY = 0.02  # the same, where one looks like prose, which may only stand beside the table
_LINE_PITCH = 2.2  # at most, from one line of a paragraph to the next
_SPACE = 0.3
_FLUSH = 0.25  # by which a justified line may differ from the others

_COLUMN_SHARE = 0.6  # of a column's room, which a line of running prose fills at least
_LEAST_FLUSH = 4  # lines of a justified column
_STOPS = (".", "!", "?", "。")
_LINES_PER_STOP = 8  # at most, in prose
_LEAST_STOPS = 2
_EARLY_BREAKS = 0.4  # for each line that carries on, at most
_LEAST_RUNNING = 5  # lines, in a column without sentences
_RULE_REACH = 20  # points on each side of a gutter
_RULED_ROWS = 12  # at most, between two rules of a table
_LEAST_RULED_BANDS = 2
_WRAPPED_ROWS = 6  # at most, between two records
_ODD_RECORDS = 0.25  # the share that may differ in shape from the others
_RECORDS_PER_MIXED = 5  # at least, in a table
_WIDE_RECORD = 3  # cells
_LEAST_WIDE_RECORDS = 3
_LEAST_RECORDS = 6  # where they have only two cells


def _ruled(rows: list[Row], gutters: list[float], rules: list[Box]) -> Iterator[int]:
    """Yield the numbers of the rows that lie between rules, in bands of a few rows."""
    heights = [
        rule.top
        for rule in rules
        if any(rule.left + _RULE_REACH < at < rule.right - _RULE_REACH for at in gutters)
    ]
    heights.sort()
    bands = [bisect(heights, row[0][0].top + row[0][0].height / 2) for row in rows]
    sizes = Counter(band for band in bands if 0 < band < len(heights))
    for is_low, group in groupby(range(len(rows)), lambda n: 0 < sizes[bands[n]] <= _RULED_ROWS):
        numbers = list(group)
        if is_low and len({bands[number] for number in numbers}) >= _LEAST_RULED_BANDS:
            yield from numbers


def _is_justified(lines: list[Cell]) -> bool:
    usual_end = middle([line[-1].right for line in lines])
    flush = [line for line in lines if abs(usual_end - line[-1].right) < _FLUSH * line[0].height]
    is_varied = len(set(map(letters_of, flush))) >= _LEAST_FLUSH  # not one phrase over and over
    return is_varied and len(flush) >= len(lines) / 2


def _running_lines(lines: list[Cell], least_width: float) -> list[Cell]:
    """Return those of a column's lines that carry on from a full line above.

    Phrases of one length fill their lines too. So a ragged column must also have sentences that end
    inside its lines, as prose does, or else have no line at all that breaks off early.
    """
    inner_stops = sum(word.text.endswith(_STOPS) for line in lines for word in line[:-1])
    has_sentences = inner_stops >= max(len(lines) / _LINES_PER_STOP, _LEAST_STOPS)
    ends = [line[-1].right for line in lines]
    is_justified = _is_justified(lines)
    margin = nearly_largest(ends) if has_sentences or is_justified else max(ends)
    running, early_breaks = [], 0
    for above, line in zip(lines, lines[1:]):
        word = line[0]
        is_next = 0 < word.top - above[0].top < _LINE_PITCH * word.height
        is_small = word.text[0].isalpha() and not word.text[0].isupper()  # or has no case
        is_mid_sentence = is_small and not above[-1].text.endswith(_STOPS)
        if not (is_next and (is_justified or is_mid_sentence)):
            continue
        would_not_fit = margin - above[-1].right < word.right - word.left + _SPACE * word.height
        if would_not_fit and width(above) > least_width:
            running.append(line)
        else:
            early_breaks += 1
    if has_sentences:
        is_running = early_breaks <= _EARLY_BREAKS * len(running)
    else:
        is_running = not early_breaks and len(running) >= _LEAST_RUNNING
    return running if is_justified or is_running else []


class _Kind(Enum):
    RECORD = auto()  # cells start level on both sides
    MIXED = auto()  # one side carries on, while the other starts afresh
    PROSE = auto()  # all sides carry on
    WRAPPED = auto()  # it has only one side, which carries on
    OTHER = auto()


def _is_level(left: Row, right: Row, tolerance: float) -> bool:
    word = typical(left[-1])
    return abs(word.bottom - typical(right[0]).bottom) < tolerance * word.height


def _kind(sides: list[Row], running: set[Word]) -> _Kind:
    fresh = [side for side in sides if not any(cell[0] in running for cell in side)]
    has_prose = len(fresh) < len(sides)
    if len(sides) == 1:
        return _Kind.WRAPPED if has_prose else _Kind.OTHER
    is_level = any(map(_is_level, sides, sides[1:], repeat(_EXACTLY if has_prose else _LEVEL)))
    if is_level and (not has_prose or any(len(side) >= _WIDE_RECORD for side in fresh)):
        return _Kind.RECORD
    if not has_prose:
        return _Kind.OTHER
    return _Kind.PROSE if all(side[0][0].text[0].islower() for side in fresh) else _Kind.MIXED


def _kinds(rows: list[Row], sides: list[list[Row]], gutters: list[float]) -> list[_Kind]:
    def column(cell: Cell) -> int:
        return bisect(gutters, cell[0].left)

    cells = [cell for row in rows for cell in row]
    room = (max(cell[-1].right for cell in cells) - min(cells)[0].left) / (len(gutters) + 1)
    inside = [c for c in cells if is_prose(c) and column(c) == bisect(gutters, c[-1].right)]
    running = {
        line[0]
        for _, lines in groupby(sorted(inside, key=column), column)
        for line in _running_lines(list(lines), _COLUMN_SHARE * room)
    }
    return [_kind(each, running) for each in sides]


def _runs_of_records(kinds: list[_Kind]) -> list[list[int]]:
    runs: list[list[int]] = []
    for number in (number for number, kind in enumerate(kinds) if kind is _Kind.RECORD):
        if not runs or number - runs[-1][-1] > _WRAPPED_ROWS:
            runs.append([])
        runs[-1].append(number)
    return runs


def _shape(sides: list[Row]) -> tuple[int, ...]:
    """Return how many cells each side has, or where they start if each has only one."""
    if sum(map(len, sides)) < _WIDE_RECORD:
        return tuple(round(side[0][0].left) for side in sides)
    return tuple(map(len, sides))


def _is_regular(records: list[list[Row]]) -> bool:
    """Two lists side by side, as of references, have labels and indents at different heights."""
    few_cells = [sides for sides in records if max(map(len, sides)) < _WIDE_RECORD]
    odd = len(few_cells) - max(Counter(map(_shape, few_cells)).values(), default=0)
    return odd <= _ODD_RECORDS * len(records)


def _table_of(
    records: list[int], rows: list[Row], sides: list[list[Row]], kinds: list[_Kind]
) -> range:
    """Return the rows of the table that a run of records makes, with its header and last lines."""
    wide = [number for number in records if len(rows[number]) >= _WIDE_RECORD]
    if len(wide) >= _LEAST_WIDE_RECORDS and 2 * len(wide) > len(records):
        records = wide
    elif len(records) < _LEAST_RECORDS:
        return range(0)
    if not _is_regular([sides[number] for number in records]):
        return range(0)
    start, end = records[0], records[-1] + 1
    counts = Counter(kinds[start:end])
    if counts[_Kind.PROSE] + _RECORDS_PER_MIXED * counts[_Kind.MIXED] > len(records):
        return range(0)
    for _ in range(_WRAPPED_ROWS):
        if start and kinds[start - 1] in (_Kind.RECORD, _Kind.OTHER):
            start -= gap_above(rows[start], rows[start - 1]) < APART
        if end < len(rows) and kinds[end] not in (_Kind.PROSE, _Kind.MIXED):
            end += gap_above(rows[end], rows[end - 1]) < APART
    return range(start, end)


def rows_across(rows: list[Row], gutters: list[float], rules: list[Box]) -> set[int]:
    """Return the numbers of the rows that belong to a table across the gutters."""
    sides = [
        [list(side) for _, side in groupby(sorted(row), lambda cell: bisect(gutters, cell[0].left))]
        for row in rows
    ]
    kinds = _kinds(rows, sides, gutters)
    if set(kinds) <= {_Kind.RECORD, _Kind.OTHER} and _Kind.RECORD in kinds:
        return set(range(len(rows)))  # nothing on this page reads like prose
    unruled = (_table_of(records, rows, sides, kinds) for records in _runs_of_records(kinds))
    return set(_ruled(rows, gutters, rules)).union(*unruled)

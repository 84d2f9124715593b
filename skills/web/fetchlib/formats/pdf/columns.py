"""Put a PDF page's words into reading order.

Columns of prose, which gutters part, are read one after the other. A table has no gutters, whatever
its cells hold, so they stay on their line, as does anything else that shares one.
"""

from __future__ import annotations

from bisect import bisect, bisect_left
from collections import Counter
from itertools import accumulate, count, groupby
from typing import NamedTuple

from fetchlib.formats.pdf.words import (
    Cell,
    Row,
    Word,
    cells_of,
    gap_above,
    middle,
    rows_of,
    typical,
    upright_and_turned,
)

# Shares of the type's height.
_ROW_GAP = 0.2  # more than usual, between the rows of a table
_LOOSEST_LEADING = 0.7
_LEVEL = 1.5  # between the tops of lines that stand side by side
# Points.
_EDGE = 2  # by which the lines of one column may differ
_NARROWEST_COLUMN = 60
_SURELY_A_GUTTER = 10

_ALIKE_WIDTH = 0.75
_PROSE_BYTES, _PROSE_WORDS = 21, 3  # of a cell that looks like a line of prose
_LEAST_PROSE_LINES = 3
_MOST_GUTTERS, _STRAY_CELLS = 4, 3
_MOST = 0.75
_LEAST_SHARED_BREAKS, _LINES_IN_A_CELL, _SHORT_TABLE = 2, 8, 12

_APART = 1.0  # times the type's height, between things that do not belong together
_BAND_GAP, _BETWEEN_BANDS = 0.6, 3.0  # above what parts two bands of columns, and from band to band
_TABLE_CELLS, _TABLE_ROWS = 3, 3
_UNEVEN_ROWS = 3  # by which the columns of a band may differ in length


def _is_prose(cell: Cell) -> bool:
    size = len(" ".join([word.text for word in cell]).encode())
    return size >= _PROSE_BYTES and (len(cell) >= _PROSE_WORDS or not typical(cell).text.isascii())


def _crosses(cell: Cell, gutter: float) -> bool:
    return cell[0].left < gutter < cell[-1].right


def _width(cell: Cell) -> float:
    return cell[-1].right - cell[0].left


def _nearly_largest(values: list[float]) -> float:
    """One overfull line does not count."""
    return sorted(values)[len(values) * 7 // 8]


def _full_width(cells: list[Cell]) -> float:
    return _nearly_largest(list(map(_width, cells)))


def _breaks(cells: list[Cell]) -> list[tuple[float, float]]:
    """The top and bottom of each space between paragraphs: a gap, or what follows a short line."""
    rows = rows_of(cells)
    gaps = list(map(gap_above, rows[1:], rows))
    if not gaps:
        return []
    usual = min(sorted(gaps)[len(gaps) // 4], _LOOSEST_LEADING)
    margin = _nearly_largest([max(row)[-1].right for row in rows])
    margin -= (1 - _ALIKE_WIDTH) * _full_width(cells)
    return [
        (typical(above[0]).bottom - _EDGE, typical(row[0]).top + _EDGE)
        for above, row, gap in zip(rows, rows[1:], gaps)
        if gap - usual > _ROW_GAP or max(above)[-1].right < margin
    ]


def _is_table(cells: list[Cell], gutter: float) -> bool:
    """A table's cells may be prose too, but then both sides start afresh together."""
    rows = rows_of(cells)
    beside = [cell for row in rows if any(map(_is_prose, row)) for cell in row]
    left = _breaks([cell for cell in beside if cell[0].left < gutter])
    right = _breaks([cell for cell in beside if cell[0].left >= gutter])
    ends = [bottom for _, bottom in right]
    opposite = ((bisect_left(ends, top), bottom) for top, bottom in left)
    together = len({at for at, bottom in opposite if at < len(right) and right[at][0] < bottom})
    least = max(_LEAST_SHARED_BREAKS, len(rows) / _LINES_IN_A_CELL)
    if together >= max(least, _MOST * len(left), _MOST * len(right)):
        return True
    if len(rows) > _SHORT_TABLE:
        return False
    afresh = sum(not cell[0].text[0].islower() and cell[0].text.isascii() for cell in cells)
    short_cells = len(cells) - sum(map(_is_prose, cells))
    return afresh > _MOST * len(cells) or short_cells >= len(rows)


class _Gap(NamedTuple):
    """The space between two lines of prose that stand side by side."""

    left: float
    right: float
    top: float


class _Stretch(NamedTuple):
    score: int
    width: float
    middle: float


def _gaps(prose: list[Cell]) -> list[_Gap]:
    gaps = []
    downward = sorted(prose, key=lambda cell: (cell[0].top, cell[0].left))
    for pair in zip(downward, downward[1:]):
        left, right = sorted(pair)
        is_level = abs(left[0].top - right[0].top) < _LEVEL * left[0].height
        if is_level and left[-1].right < right[0].left:
            gaps.append(_Gap(left[-1].right, right[0].left, left[0].top))
    return gaps


def _clearest(gaps: list[_Gap], cells: list[Cell]) -> float:
    """The place that lies in most gaps and that fewest cells cross."""
    steps = [(gap.left, 1) for gap in gaps] + [(gap.right, -1) for gap in gaps]
    steps += [(cell[0].left, -1) for cell in cells] + [(cell[-1].right, 1) for cell in cells]
    steps.sort()
    start = sorted(gap.left for gap in gaps)[len(gaps) * 3 // 4]
    end = middle([gap.right for gap in gaps])
    scores = accumulate(step for _, step in steps)
    stretches = [
        _Stretch(score, right - left, (left + right) / 2)
        for score, (left, _), (right, _) in zip(scores, steps, steps[1:])
        if start <= left < right <= end
    ]
    if not stretches:
        return start
    # The space after a list's labels is as clear as the gutter before them, but narrower. The
    # space before a table's last cells may be wider than the gutter after them.
    least = max(stretches).score - _STRAY_CELLS
    groups = groupby(stretches, lambda stretch: stretch.score >= least)
    clearings = [list(group) for is_clear, group in groups if is_clear]
    widths = [min(sum(part.width for part in parts), _SURELY_A_GUTTER) for parts in clearings]
    return max(max(zip(widths, count(), clearings))[2]).middle


def _is_alike(size: float, other: float) -> bool:
    return min(size, other) > _ALIKE_WIDTH * max(size, other)


def _parts_columns(gutter: float, gaps: list[_Gap], cells: list[Cell]) -> bool:
    """Whether the lines on both sides of these gaps are prose of about one width."""
    top, bottom = min(gap.top for gap in gaps), max(gap.top for gap in gaps)
    beside = [cell for cell in cells if top - _EDGE <= cell[0].top <= bottom + _EDGE]
    prose = list(filter(_is_prose, beside))
    left = [cell for cell in prose if cell[-1].right <= gutter]
    right = [cell for cell in prose if cell[0].left >= gutter]
    crossing = len(prose) - len(left) - len(right)
    if min(len(left), len(right)) < max(_LEAST_PROSE_LINES, crossing):
        return False
    # Short lines, such as a list of contents, still have the room of a column.
    room = middle([gap.right for gap in gaps]) - min(cell[0].left for cell in left)
    is_alike = any(_is_alike(size, _full_width(right)) for size in (_full_width(left), room))
    return is_alike and not _is_table(beside, gutter)


def _gutters_of(cells: list[Cell], earlier: list[float]) -> list[float]:
    """A page with little in one column goes by the page before."""
    prose = list(filter(_is_prose, cells))
    gaps = _gaps(prose)
    found: list[float] = []
    for _ in range(_MOST_GUTTERS):
        if len(gaps) < _LEAST_PROSE_LINES:
            break
        edge = Counter(round(gap.right / _EDGE) for gap in gaps).most_common(1)[0][0] * _EDGE
        own = [gap for gap in gaps if abs(gap.right - edge) < _NARROWEST_COLUMN]
        gaps = [gap for gap in gaps if abs(gap.right - edge) >= _NARROWEST_COLUMN]
        gutter = _clearest(own, cells)
        is_new = all(abs(gutter - other) > _NARROWEST_COLUMN for other in found)
        if is_new and _parts_columns(gutter, own, cells):
            found.append(gutter)
    clear = [at for at in earlier if 2 * sum(_crosses(cell, at) for cell in prose) < len(prose)]
    return sorted(found or clear)


class _Grid:
    """The columns of one page."""

    def __init__(self, cells: list[Cell], gutters: list[float]) -> None:
        self._gutters = gutters
        inside = [cell for cell in cells if _is_prose(cell) and not self.is_across(cell)]
        self._width = _full_width(inside) if inside else 0

    def column(self, cell: Cell) -> int:
        return bisect(self._gutters, cell[0].left)

    def is_across(self, cell: Cell) -> bool:
        return any(_crosses(cell, gutter) for gutter in self._gutters)

    def has_prose(self, row: Row) -> bool:
        """Whether one column holds a full line of its own here."""
        if any(map(self.is_across, row)):
            return False
        return any(_is_prose(cell) and _width(cell) > _ALIKE_WIDTH * self._width for cell in row)

    def is_narrow(self, rows: list[Row]) -> bool:
        """Whether they start in the first column, and would fit into it."""
        cells = [cell for row in rows for cell in row]
        extent = max(cell[-1].right for cell in cells) - min(cells)[0].left
        return self.column(min(cells)) == 0 and extent < self._width

    def is_shared(self, rows: list[Row]) -> bool:
        return len({self.column(cell) for row in rows for cell in row}) > 1

    def is_table_row(self, row: Row) -> bool:
        return len(row) >= _TABLE_CELLS and self.is_shared([row])


def _wide_table(rows: list[Row], grid: _Grid) -> range:
    """Of rows without prose, those that are one table across the columns."""
    found = [index for index, row in enumerate(rows) if grid.is_table_row(row)]
    if len(found) < _TABLE_ROWS:
        return range(0)
    start, end = found[0], found[-1] + 1
    while start and gap_above(rows[start], rows[start - 1]) < _APART:
        start -= 1
    while end < len(rows) and gap_above(rows[end], rows[end - 1]) < _APART:
        end += 1
    return range(start, end)


def _between_bands(rows: list[Row], run: range, grid: _Grid) -> range:
    """Of rows without prose, a table or heading above which all columns end, to start again."""
    starts = (n for n in run if n and gap_above(rows[n], rows[n - 1]) > _BAND_GAP)
    start = next(starts, run.start)
    above, below = rows[max(start - _UNEVEN_ROWS, 0) : start], rows[run.stop : run.stop + 1]
    is_between = grid.is_shared(above) and grid.is_shared(below)
    if not (is_between and grid.is_narrow(rows[start : run.stop])):
        return range(0)
    is_high = gap_above(below[0], above[-1]) > _BETWEEN_BANDS
    return range(start, run.stop) if is_high else range(0)


def _spanning(rows: list[Row], grid: _Grid) -> list[bool]:
    """For each row, whether it runs across the columns."""
    spans: list[bool] = []
    for has_prose, group in groupby(rows, grid.has_prose):
        run = list(group)
        places = range(len(spans), len(spans) + len(run))
        table = range(0) if has_prose else _wide_table(run, grid)
        parting = range(0) if has_prose else _between_bands(rows, places, grid)
        for index, (place, row) in enumerate(zip(places, run)):
            spans.append(index in table or place in parting or any(map(grid.is_across, row)))
    if len(rows) > 1:  # the page's running head and foot
        spans[0] |= gap_above(rows[1], rows[0]) > _APART
        spans[-1] |= gap_above(rows[-1], rows[-2]) > _APART
    return spans


def _in_columns(cells: list[Cell], gutters: list[float]) -> list[list[Cell]]:
    if not gutters:
        return [cells]
    grid, rows = _Grid(cells, gutters), rows_of(cells)
    parts: list[list[Cell]] = []
    whole: list[Cell] = []  # rows that are not split, and so share one margin
    for spans, group in groupby(zip(_spanning(rows, grid), rows), lambda pair: pair[0]):
        band = [row for _, row in group]
        if spans or not any(map(grid.has_prose, band)):
            whole += [cell for row in band for cell in row]
            continue
        columns: list[list[Cell]] = [[] for _ in range(len(gutters) + 1)]
        for cell in (cell for row in band for cell in row):
            columns[grid.column(cell)].append(cell)
        parts += [whole, *columns]
        whole = []
    return [*parts, whole]


def regions(words: list[Word], earlier: list[float]) -> tuple[list[list[Row]], list[float]]:
    """The parts of a page in reading order, each as rows; and the gutters between its columns."""
    upright, turned = upright_and_turned(words)
    cells = cells_of(upright)
    gutters = _gutters_of(cells, earlier)
    parts = [*_in_columns(cells, gutters), cells_of(turned)]
    return [rows_of(part) for part in parts if part], gutters

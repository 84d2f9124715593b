"""Put a PDF page's words into reading order.

Columns of prose are read one after the other. Anything else that shares a line, such as the cells
of a table, stays on that line.
"""

from __future__ import annotations

from bisect import bisect
from itertools import groupby

from fetchlib.formats.pdf.gutters import (
    ALIKE_WIDTH,
    crosses,
    full_width,
    gutters_of,
    is_prose,
    width,
)
from fetchlib.formats.pdf.words import (
    Cell,
    Row,
    Word,
    cells_of,
    gap_above,
    rows_of,
    upright_and_turned,
)

_APART = 1.0  # times the type's height, between things that do not belong together
_BAND_GAP, _BETWEEN_BANDS = 0.6, 3.0  # above what parts two bands of columns, and from band to band
_TABLE_CELLS, _TABLE_ROWS = 3, 3
_UNEVEN_ROWS = 3  # by which the columns of a band may differ in length


class _Grid:
    """The columns of one page."""

    def __init__(self, cells: list[Cell], gutters: list[float]) -> None:
        self._gutters = gutters
        inside = [cell for cell in cells if is_prose(cell) and not self.is_across(cell)]
        self._width = full_width(inside) if inside else 0

    def column(self, cell: Cell) -> int:
        return bisect(self._gutters, cell[0].left)

    def is_across(self, cell: Cell) -> bool:
        return any(crosses(cell, gutter) for gutter in self._gutters)

    def has_prose(self, row: Row) -> bool:
        """Whether one column holds a full line of its own here."""
        if any(map(self.is_across, row)):
            return False
        return any(is_prose(cell) and width(cell) > ALIKE_WIDTH * self._width for cell in row)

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
    if not (
        grid.is_shared(above) and grid.is_shared(below) and grid.is_narrow(rows[start : run.stop])
    ):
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
    gutters = gutters_of(cells, earlier)
    parts = [*_in_columns(cells, gutters), cells_of(turned)]
    return [rows_of(part) for part in parts if part], gutters

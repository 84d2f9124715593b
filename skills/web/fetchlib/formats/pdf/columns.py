"""Put a PDF page's words into reading order.

Where gutters part the page (gutters.py), its columns are read one after the other. A title, a table
(tables.py) or a running head that spans the columns cuts the page into *bands*, read from the top:

    1 1 1 1 1 1 1     a title
    2 2 2   3 3 3     a band of two columns
    4  4  4  4  4     a table
    5 5 5   6 6 6     another band
"""

from __future__ import annotations

from bisect import bisect
from itertools import groupby

from fetchlib.formats.pdf import tables
from fetchlib.formats.pdf.gutters import ALIKE_WIDTH, crosses, full_width, is_prose, width
from fetchlib.formats.pdf.words import APART, Box, Cell, Row, gap_above, level_lines, rows_of

# Times the type's height.
_BAND_GAP = 0.6  # above a heading or table that parts two bands
_BETWEEN_BANDS = 3.0  # from the end of one band to the start of the next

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


def _between_bands(rows: list[Row], run: range, grid: _Grid) -> range:
    """Return those of a run of rows without prose that part two bands, as a heading may."""
    starts = (n for n in run if n and gap_above(rows[n], rows[n - 1]) > _BAND_GAP)
    start = next(starts, run.start)
    above, below = rows[max(start - _UNEVEN_ROWS, 0) : start], rows[run.stop : run.stop + 1]
    is_between = grid.is_shared(above) and grid.is_shared(below)
    if not (is_between and grid.is_narrow(rows[start : run.stop])):
        return range(0)
    is_high = gap_above(below[0], above[-1]) > _BETWEEN_BANDS
    return range(start, run.stop) if is_high else range(0)


def _spanning(rows: list[Row], grid: _Grid, in_tables: set[int]) -> list[bool]:
    """For each row, whether it runs across the columns."""
    spans: list[bool] = []
    for has_prose, group in groupby(rows, grid.has_prose):
        run = list(group)
        places = range(len(spans), len(spans) + len(run))
        parting = range(0) if has_prose else _between_bands(rows, places, grid)
        for place, row in zip(places, run):
            spans.append(place in in_tables or place in parting or any(map(grid.is_across, row)))
    if len(rows) > 1:  # the page's running head and foot
        spans[0] |= gap_above(rows[1], rows[0]) > APART
        spans[-1] |= gap_above(rows[-1], rows[-2]) > APART
    return spans


def regions(cells: list[Cell], gutters: list[float], lines: list[Box]) -> list[list[Row]]:
    """Return the parts of a page in reading order, each as rows. `lines` are those drawn on it."""
    rows = rows_of(cells)
    if not gutters:
        return [rows]
    grid = _Grid(cells, gutters)
    spanning = _spanning(rows, grid, tables.rows_across(rows, gutters, level_lines(lines)))
    parts: list[list[Cell]] = []
    whole: list[Cell] = []  # rows that are not split, and so share one margin
    for spans, group in groupby(zip(spanning, rows), lambda pair: pair[0]):
        band = [row for _, row in group]
        if spans or not any(map(grid.has_prose, band)):
            whole += [cell for row in band for cell in row]
            continue
        columns: list[list[Cell]] = [[] for _ in range(len(gutters) + 1)]
        for cell in (cell for row in band for cell in row):
            columns[grid.column(cell)].append(cell)
        parts += [whole, *columns]
        whole = []
    return [rows_of(part) for part in [*parts, whole] if part]

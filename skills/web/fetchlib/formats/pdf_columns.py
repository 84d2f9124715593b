"""Put a PDF page's words into rows, and the rows into reading order.

Columns of prose are read one after the other. Anything else that shares a line, such as the cells
of a table, stays on that line.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from itertools import groupby
from typing import NamedTuple

_CELL_GAP = 0.9  # of the type's height; a wider gap is more than a space
_PROSE_CHARACTERS = 22  # of a cell that looks like a line of prose
_LEAST_PROSE_LINES = 3
_ALIKE_WIDTH = 0.75
_EDGE = 2  # points by which the lines of one column may differ
_TABLE_CELLS, _TABLE_ROWS = 3, 3


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 1)


Row = list[Word]  # from left to right
Cell = list[Word]


def _is_beside(word: Word, other: Word) -> bool:
    shared = min(word.bottom, other.bottom) - max(word.top, other.top)
    return shared > 0.45 * min(word.height, other.height)


def _runs(words: list[Word]) -> list[Cell]:
    """pdftotext gives the words of one line of one block in turn."""
    runs: list[Cell] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        if last and _is_beside(word, last):
            height = max(word.height, last.height)
            if -height < word.left - last.right < _CELL_GAP * height:
                runs[-1].append(word)
                continue
        runs.append([word])
    return runs


def _typical(cell: Cell) -> Word:
    return max(cell, key=lambda word: len(word.text))


def _rows(cells: list[Cell]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for cell in sorted(cells, key=lambda cell: _typical(cell).top + _typical(cell).bottom):
        if rows and _is_beside(_typical(cell), _typical(rows[-1][0])):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return rows


def _is_prose(cell: Cell) -> bool:
    size = sum(len(word.text.encode()) + 1 for word in cell)
    return size >= _PROSE_CHARACTERS and (len(cell) > 3 or not cell[0].text.isascii())


def _crosses(cell: Cell, gutter: float) -> bool:
    return cell[0].left < gutter < cell[-1].right


def _width(cells: list[Cell]) -> float:
    return sorted(cell[-1].right - cell[0].left for cell in cells)[len(cells) // 2]


def _parts_columns(gutter: float, prose: list[Cell]) -> bool:
    """Whether lines of prose start here, beside others of about their width."""
    right = [cell for cell in prose if 0 < cell[0].left - gutter <= 2 * _EDGE]
    top, bottom = min(cell[0].top for cell in right), max(cell[0].bottom for cell in right)
    beside = [cell for cell in prose if top - _EDGE <= cell[0].top < bottom]
    left = [cell for cell in beside if cell[-1].right <= gutter]
    crossing = [cell for cell in beside if _crosses(cell, gutter)]
    if len(left) < max(_LEAST_PROSE_LINES, len(crossing)):
        return False
    narrow, wide = sorted([_width(left), _width(right)])
    return narrow > _ALIKE_WIDTH * wide


def _gutters(cells: list[Cell], earlier: list[float]) -> list[float]:
    """A page with little in one column goes by the page before."""
    prose = list(filter(_is_prose, cells))
    starts = Counter(round(cell[0].left) for cell in prose)
    found: list[float] = []
    for start, count in starts.most_common(8):
        gutter = start - _EDGE
        is_new = all(abs(gutter - other) > 60 for other in found)
        if count >= _LEAST_PROSE_LINES and is_new and _parts_columns(gutter, prose):
            found.append(gutter)
    still_clear = [
        gutter
        for gutter in earlier
        if sum(_crosses(cell, gutter) for cell in prose) * 2 < len(prose)
    ]
    return sorted(found or still_clear)


def _is_wide_table_row(row: list[Cell], gutters: list[float]) -> bool:
    columns = {bisect(gutters, cell[0].left) for cell in row}
    return len(row) >= _TABLE_CELLS and len(columns) > 1 and sum(map(_is_prose, row)) == 0


def _spanning(rows: list[list[Cell]], gutters: list[float]) -> list[bool]:
    """For each row, whether it runs across the columns."""
    in_table: list[bool] = []
    for is_table, run in groupby(rows, lambda row: _is_wide_table_row(row, gutters)):
        count = len(list(run))
        in_table += [is_table and count >= _TABLE_ROWS] * count
    return [
        is_table or any(_crosses(cell, gutter) for cell in row for gutter in gutters)
        for row, is_table in zip(rows, in_table)
    ]


def _is_turned(word: Word) -> bool:
    return len(word.text) > 3 and word.bottom - word.top > 1.5 * (word.right - word.left)


def _upright(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The words that run across the page, and those that run up or down it, laid flat."""
    lanes = {(word.left, word.right) for word in words if _is_turned(word)}
    turned = [word for word in words if (word.left, word.right) in lanes]
    upward = sum(a.left == b.left and a.top > b.top for a, b in zip(turned, turned[1:]))
    if upward * 3 > len(turned):
        flat = [Word(-w.bottom, w.left, -w.top, w.right, w.text) for w in turned]
    else:
        flat = [Word(w.top, -w.right, w.bottom, -w.left, w.text) for w in turned]
    return [word for word in words if (word.left, word.right) not in lanes], flat


def regions(words: list[Word], earlier: list[float]) -> tuple[list[list[Row]], list[float]]:
    """The parts of a page in reading order, each as rows; and the gutters between its columns."""
    upright, turned = _upright(words)
    cells = _runs(upright)
    gutters = _gutters(cells, earlier)
    rows = _rows(cells)
    parts: list[list[Cell]] = []
    for spans, band in groupby(zip(_spanning(rows, gutters), rows), lambda pair: pair[0]):
        columns: list[list[Cell]] = [[] for _ in range(len(gutters) + 1)]
        for cell in (cell for _, row in band for cell in row):
            columns[0 if spans else bisect(gutters, cell[0].left)].append(cell)
        parts += columns
    parts.append(_runs(turned))
    return [[_joined(row) for row in _rows(part)] for part in parts if part], gutters


def _joined(row: list[Cell]) -> Row:
    return [word for cell in sorted(row) for word in cell]

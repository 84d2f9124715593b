"""Put a PDF page's words into rows, and the rows into reading order.

Columns of prose are read one after the other. Anything else that shares a line, such as the cells
of a table, stays on that line.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from itertools import accumulate, groupby
from typing import NamedTuple

# Shares of the type's height.
_CELL_GAP = 0.9  # a wider gap is more than a space
_SHARED_HEIGHT = 0.45  # of two words on one line
_ROW_GAP = 0.2  # more than usual, between the rows of a table
_LOOSEST_LEADING = 0.7
_NEXT_LINE = 2.5
_APART = 1.0  # between things that do not belong together
_LEVEL = 1.5  # between the tops of lines that stand side by side
# Points.
_EDGE = 2  # by which the lines of one column may differ
_NARROWEST_COLUMN = 60

_PROSE_BYTES, _PROSE_WORDS = 22, 3  # of a cell that looks like a line of prose
_LEAST_PROSE_LINES = 3
_MOST_GUTTERS, _STRAY_CELLS = 4, 3
_ALIKE_WIDTH = 0.75
_TELLING_LETTERS, _TURNED = 4, 1.8  # height over width
_MOST = 0.75
_TABLE_CELLS, _TABLE_ROWS, _LINES_IN_A_CELL, _SHORT_TABLE = 3, 3, 8, 12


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


def middle(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]


def _is_beside(word: Word, other: Word) -> bool:
    shared = min(word.bottom, other.bottom) - max(word.top, other.top)
    return shared > _SHARED_HEIGHT * min(word.height, other.height)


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
    return size >= _PROSE_BYTES and (len(cell) >= _PROSE_WORDS or not _typical(cell).text.isascii())


def _crosses(cell: Cell, gutter: float) -> bool:
    return cell[0].left < gutter < cell[-1].right


def _width(cell: Cell) -> float:
    return cell[-1].right - cell[0].left


def _gap_above(row: list[Cell], above: list[Cell]) -> float:
    """As a share of the type's height."""
    word = _typical(row[0])
    return (word.top - max(_typical(cell).bottom for cell in above)) / word.height


def _breaks(cells: list[Cell]) -> list[tuple[float, float]]:
    """The top and bottom of each space between paragraphs: a gap, or what follows a short line."""
    rows = _rows(cells)
    gaps = list(map(_gap_above, rows[1:], rows))
    if not gaps:
        return []
    usual = min(sorted(gaps)[len(gaps) // 4], _LOOSEST_LEADING)
    margin = max(cell[-1].right for cell in cells) - (1 - _ALIKE_WIDTH) * _full_width(cells)
    return [
        (_typical(above[0]).bottom - _EDGE, _typical(row[0]).top + _EDGE)
        for above, row, gap in zip(rows, rows[1:], gaps)
        if gap - usual > _ROW_GAP or max(above)[-1].right < margin
    ]


def _is_table(cells: list[Cell], gutter: float) -> bool:
    """A table's cells may be prose too, but then both sides start afresh together."""
    rows = _rows(cells)
    left = _breaks([cell for cell in cells if cell[0].left < gutter])
    right = _breaks([cell for cell in cells if cell[0].left >= gutter])
    spaces = sorted(left + right)
    together = sum(below[0] < above[1] for above, below in zip(spaces, spaces[1:]))
    least = max(_TABLE_ROWS - 1, len(rows) / _LINES_IN_A_CELL, _MOST * max(len(left), len(right)))
    if together >= least:
        return True
    if len(rows) > _SHORT_TABLE:
        return False
    afresh = sum(not cell[0].text[0].islower() and cell[0].text.isascii() for cell in cells)
    short_cells = len(cells) - sum(map(_is_prose, cells))
    return afresh > _MOST * len(cells) or short_cells >= len(rows)


def _full_width(cells: list[Cell]) -> float:
    return sorted(map(_width, cells))[len(cells) * 7 // 8]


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
    # The space after a list's labels is as clear as the gutter before them, but narrower.
    least = max(stretches).score - _STRAY_CELLS
    groups = groupby(stretches, lambda stretch: stretch.score >= least)
    clearings = [list(group) for is_clear, group in groups if is_clear]
    return max(max(clearings, key=lambda parts: sum(part.width for part in parts))).middle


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
    narrow, wide = sorted([_full_width(left), _full_width(right)])
    return narrow > _ALIKE_WIDTH * wide and not _is_table(beside, gutter)


def _gutters(cells: list[Cell], earlier: list[float]) -> list[float]:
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
        if _parts_columns(gutter, own, cells):
            found.append(gutter)
    still_clear = [
        gutter
        for gutter in earlier
        if sum(_crosses(cell, gutter) for cell in prose) * 2 < len(prose)
    ]
    return sorted(found or still_clear)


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

    def has_prose(self, row: list[Cell]) -> bool:
        """Whether one column holds a full line of its own here."""
        if any(map(self.is_across, row)):
            return False
        return any(_is_prose(cell) and _width(cell) > _ALIKE_WIDTH * self._width for cell in row)

    def is_table_row(self, row: list[Cell]) -> bool:
        return len(row) >= _TABLE_CELLS and len(set(map(self.column, row))) > 1


def _wide_table(rows: list[list[Cell]], grid: _Grid) -> range:
    """Of rows without prose, those that are one table across the columns."""
    found = [index for index, row in enumerate(rows) if grid.is_table_row(row)]
    if len(found) < _TABLE_ROWS:
        return range(0)
    start, end = found[0], found[-1] + 1
    while start and _gap_above(rows[start], rows[start - 1]) < _APART:
        start -= 1
    while end < len(rows) and _gap_above(rows[end], rows[end - 1]) < _APART:
        end += 1
    return range(start, end)


def _spanning(rows: list[list[Cell]], grid: _Grid) -> list[bool]:
    """For each row, whether it runs across the columns."""
    spans: list[bool] = []
    for has_prose, group in groupby(rows, grid.has_prose):
        run = list(group)
        table = range(0) if has_prose else _wide_table(run, grid)
        spans += [index in table or any(map(grid.is_across, row)) for index, row in enumerate(run)]
    if len(rows) > 1:  # the page's running head and foot
        spans[0] |= _gap_above(rows[1], rows[0]) > _APART
        spans[-1] |= _gap_above(rows[-1], rows[-2]) > _APART
    return spans


def _in_columns(cells: list[Cell], gutters: list[float]) -> list[list[Cell]]:
    if not gutters:
        return [cells]
    grid, rows = _Grid(cells, gutters), _rows(cells)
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


def _is_turned(word: Word) -> bool:
    return len(word.text) >= _TELLING_LETTERS and word.height > _TURNED * (word.right - word.left)


def _goes_downward(word: Word, after: Word) -> int:
    """A vote. In text that runs down the page, the next line is to the left."""
    if word.left == after.left:
        return 1 if after.top > word.top else -1
    if abs(after.left - word.left) < _NEXT_LINE * (word.right - word.left):
        return 1 if after.left < word.left else -1
    return 0


def _upright(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The words that run across the page, and those that run up or down it, laid flat.

    A short word's shape does not tell, so it goes with the long ones on its line or of its type.
    """
    telling = list(filter(_is_turned, words))
    if not telling:
        return words, []
    is_whole_page = 2 * len(telling) > sum(len(word.text) >= _TELLING_LETTERS for word in words)

    def kind(word: Word) -> tuple[float, float]:
        return 0 if is_whole_page else word.left, round(word.right - word.left, 1)

    kinds = set(map(kind, telling))
    turned = [word for word in words if kind(word) in kinds]
    if sum(map(_goes_downward, turned, turned[1:])) > 0:
        flat = [Word(w.top, -w.right, w.bottom, -w.left, w.text) for w in turned]
    else:
        flat = [Word(-w.bottom, w.left, -w.top, w.right, w.text) for w in turned]
    return [word for word in words if kind(word) not in kinds], flat


def regions(words: list[Word], earlier: list[float]) -> tuple[list[list[Row]], list[float]]:
    """The parts of a page in reading order, each as rows; and the gutters between its columns."""
    upright, turned = _upright(words)
    cells = _runs(upright)
    gutters = _gutters(cells, earlier)
    parts = [*_in_columns(cells, gutters), _runs(turned)]
    return [[_joined(row) for row in _rows(part)] for part in parts if part], gutters


def _joined(row: list[Cell]) -> Row:
    return [word for cell in sorted(row) for word in cell]

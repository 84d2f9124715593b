"""Find the gutters of a page: the empty strips between its columns of prose.

    the harbour workshop keeps these |  when in doubt you should stop the
    notes for anyone who has to look |  pump, close both valves and write

Each pair of prose lines that stand side by side has a gap between them. A gutter is the place that
most such gaps share, if the lines on both sides are about equally wide. It is given as a distance
from the page's left edge.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from itertools import accumulate, groupby

from fetchlib.base.typed import NamedTuple
from fetchlib.formats.pdf.words import Cell, gap_above, middle, rows_of, typical

# Shares of the type's height.
_ROW_GAP = 0.2  # more than usual, between the rows of a table
_LEVEL = 1.5  # between the tops of lines that stand side by side
# Points.
_EDGE = 2  # by which the lines of one column may differ
_NARROWEST_COLUMN = 60
_SURELY_A_GUTTER = 10

ALIKE_WIDTH = 0.75  # the narrower over the wider
_PROSE_BYTES = 21  # in UTF-8, of a cell that looks like a line of prose
_PROSE_WORDS = 3
_LEAST_PROSE_LINES = 3  # on each side
_MOST_GUTTERS = 4
_STRAY_CELLS = 3  # that may cross a gutter
_MOST = 0.75  # a share
_LEAST_SHARED_BREAKS = 2
_LINES_IN_A_CELL = 8
_SHORT_TABLE = 12  # rows


def is_prose(cell: Cell) -> bool:
    text = " ".join([word.text for word in cell])
    if len(text.encode()) < _PROSE_BYTES:
        return False
    return len(cell) >= _PROSE_WORDS or not typical(cell).text.isascii()


def crosses(cell: Cell, gutter: float) -> bool:
    return cell[0].left < gutter < cell[-1].right


def width(cell: Cell) -> float:
    return cell[-1].right - cell[0].left


def nearly_largest(values: list[float]) -> float:
    """Return a high value but not the highest, so that one overfull line does not count."""
    return sorted(values)[len(values) * 7 // 8]


def full_width(cells: list[Cell]) -> float:
    return nearly_largest(list(map(width, cells)))


class _Break(NamedTuple):
    """The space between two paragraphs."""

    top: float
    bottom: float


def _breaks(cells: list[Cell]) -> list[_Break]:
    """A paragraph ends at a gap, or with a short line."""
    rows = rows_of(cells)
    gaps = list(map(gap_above, rows[1:], rows))
    if not gaps:
        return []
    usual = sorted(gaps)[len(gaps) // 4]
    margin = nearly_largest([max(row)[-1].right for row in rows])
    margin -= (1 - ALIKE_WIDTH) * full_width(cells)
    return [
        _Break(typical(above[0]).bottom - _EDGE, typical(row[0]).top + _EDGE)
        for above, row, gap in zip(rows, rows[1:], gaps)
        if gap - usual > _ROW_GAP or max(above)[-1].right < margin
    ]


def _is_table(cells: list[Cell], gutter: float) -> bool:
    """A table's cells may be prose too, but then both sides start afresh together."""
    rows = rows_of(cells)
    beside = [cell for row in rows if any(map(is_prose, row)) for cell in row]
    left = _breaks([cell for cell in beside if cell[0].left < gutter])
    right = _breaks([cell for cell in beside if cell[0].left >= gutter])
    ends = [each.bottom for each in right]
    opposite = ((bisect_left(ends, each.top), each) for each in left)
    together = len({at for at, each in opposite if at < len(right) and right[at].top < each.bottom})
    least = max(_LEAST_SHARED_BREAKS, len(rows) / _LINES_IN_A_CELL)
    if together >= max(least, _MOST * len(left), _MOST * len(right)):
        return True
    if len(rows) > _SHORT_TABLE:
        return False
    afresh = sum(not cell[0].text[0].islower() and cell[0].text.isascii() for cell in cells)
    short_cells = len(cells) - sum(map(is_prose, cells))
    return afresh > _MOST * len(cells) or short_cells >= len(rows)


class _Gap(NamedTuple):
    """The space between two lines of prose that stand side by side."""

    left: float
    right: float
    top: float


class _Stretch(NamedTuple):
    """A strip of the page in which no gap or cell starts or ends."""

    score: int  # the gaps that it lies in, less the cells that cross it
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
    """Return the place that lies in most gaps and that fewest cells cross."""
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
    widest = max(
        reversed(clearings),
        key=lambda parts: min(sum(part.width for part in parts), _SURELY_A_GUTTER),
    )
    return max(widest).middle


def _parts_columns(gutter: float, gaps: list[_Gap], cells: list[Cell]) -> bool:
    """Whether the lines on both sides of these gaps are prose of about one width."""
    top, bottom = min(gap.top for gap in gaps), max(gap.top for gap in gaps)
    beside = [cell for cell in cells if top - _EDGE <= cell[0].top <= bottom + _EDGE]
    prose = list(filter(is_prose, beside))
    left = [cell for cell in prose if cell[-1].right <= gutter]
    right = [cell for cell in prose if cell[0].left >= gutter]
    crossing = len(prose) - len(left) - len(right)
    if min(len(left), len(right)) < max(_LEAST_PROSE_LINES, crossing):
        return False
    # Short lines, such as a list of contents, still have the room of a column.
    room = middle([gap.right for gap in gaps]) - min(cell[0].left for cell in left)
    ratios = (size / max(full_width(right), 1) for size in (full_width(left), room))
    is_alike = any(ALIKE_WIDTH < ratio < 1 / ALIKE_WIDTH for ratio in ratios)
    return is_alike and not _is_table(beside, gutter)


def gutters_of(cells: list[Cell], earlier: list[float]) -> list[float]:
    """A page with too little prose to tell keeps the `earlier` gutters, if they are still clear."""
    prose = list(filter(is_prose, cells))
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
    clear = [at for at in earlier if 2 * sum(crosses(cell, at) for cell in prose) < len(prose)]
    return sorted(found or clear)

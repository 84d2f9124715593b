"""Lay the cells of a data table out on a grid, and write that as Markdown."""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress

from fetchlib.errors import over_limit
from fetchlib.markdown import write
from fetchlib.markup.blocks.block import BOLD, Cell, Run

MAX_CELLS = 500_000
_MAX_COLSPAN = 100
_MOST_HEADER_ROWS = 3
# Characters of a cell that spans rows. Repeating it lets each row be read alone.
_REPEATED_UP_TO = 120

Line = list["Cell | None"]


def _span(cell: Cell, name: str) -> int:
    attrs = cell.element.attrs
    text = (attrs.get(name) or attrs.get("aria-" + name, "")).strip() if attrs else ""
    return int(text[:9]) if text.isdecimal() else 1


def _spread(rows: list[list[Cell]]) -> list[Line]:
    """A rectangle with each cell in every place that it spans."""
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    starts: set[int] = set()
    places = 0
    for top, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[top]:
                column += 1
            starts.add(column)
            width = min(max(_span(cell, "colspan"), 1), _MAX_COLSPAN)
            lines = grid[top : top + (_span(cell, "rowspan") or len(rows))]
            places += width * len(lines)
            if max(places, len(starts) * len(rows)) > MAX_CELLS:
                raise over_limit(f"{MAX_CELLS:,} cells in a table")
            for line in lines:
                line.update(dict.fromkeys(range(column, column + width), cell))
            column += width
    columns = sorted(starts)
    return [[line.get(column) for column in columns] for line in grid]


def _has_rival(header: list[Cell], below: list[list[Cell]]) -> bool:
    """Whether other titles follow, as in a list of messages. Then these hold only for a part."""
    if len(header) < 2 or any(outer.tag == "thead" for outer in header[0].element.ancestors(2)):
        return False
    titles = [[run.text for run in cell.runs] for cell in header]
    return any(
        [[run.text for run in cell.runs] for cell in row] != titles
        for row in below[:-1]
        if len(row) == len(header) and all(cell.is_header for cell in row) and row[1].runs
    )


def _header_rows(rows: list[list[Cell]]) -> int:
    count = 0
    for row in rows[: min(len(rows) - 1, _MOST_HEADER_ROWS)]:
        if not all(cell.is_header or not cell.runs for cell in row):
            break
        count += 1
    while count > 1 and len(rows[count - 1]) == 1:  # the title of the first group of rows
        count -= 1
    if count and _has_rival(rows[count - 1], rows[count:]):
        return 0
    if count or any(cell.is_header for cell in rows[0]):
        return count
    runs = [run for cell in rows[0] for run in cell.runs]
    in_bold = all(style & BOLD or text.isspace() for text, style, _ in runs)
    return 1 if in_bold or len(rows[0]) > 2 else 0


def _head(lines: list[Line], width: int, texts: dict[Cell, str]) -> list[str]:
    """One title for each column, from all the header cells above it."""
    titles = []
    for column in range(width):
        above = [cell for cell in dict.fromkeys(line[column] for line in lines) if cell]
        if len(lines) == 1:
            is_continued = column > 0 and lines[0][column - 1] is lines[0][column]
            titles.append(texts[above[0]] if above and not is_continued else "")
        else:
            titles.append(" ".join(texts[cell][:_REPEATED_UP_TO] for cell in above if texts[cell]))
    return titles


def _body(lines: list[Line], texts: dict[Cell, str]) -> list[list[str]]:
    body = []
    printed: set[Cell] = set()
    for line in lines:
        values = []
        for left, cell in zip([None, *line], line):
            is_long_repeat = cell in printed and len(texts[cell]) > _REPEATED_UP_TO
            if cell is None or cell is left or is_long_repeat:
                values.append("")
            else:
                values.append(texts[cell])
                printed.add(cell)
        if any(values):
            body.append(values)
    return body


def render(rows: list[list[Cell]], inline: Callable[[list[Run]], str]) -> str:
    texts = {cell: write.cell(inline(cell.runs).replace("\n", " ")) for row in rows for cell in row}
    grid = _spread(rows)
    height = _header_rows(rows)
    head, body = _head(grid[:height], len(grid[0]), texts), _body(grid[height:], texts)
    filled = [any(column) for column in zip(head, *body)]  # a spacer column only costs tokens
    return write.table_of_cells([list(compress(line, filled)) for line in (head, *body)])

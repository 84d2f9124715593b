"""Tell data tables from layout tables, and lay data out on a grid."""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress

from fetchlib.errors import over_limit
from fetchlib.markup import code_blocks as code
from fetchlib.markup.blocks import BOLD, CODE, HEADING, IMAGE, TABLE, Block, Cell, Run
from fetchlib.markup.tree import Element

MAX_CELLS = 500_000
_MAX_COLSPAN = 100
_REPEATED_UP_TO = (
    120  # characters of a cell that spans rows; repeating it lets each row be read alone
)


def number(text: str, default: int) -> int:
    text = text.strip()
    return int(text[:9]) if text.isdecimal() else default


class Collector:
    """Notes a table's cells while their content is read as ordinary blocks."""

    def __init__(self, boxes_before: int) -> None:
        self.boxes_before = boxes_before
        self.holds_table = False
        self._rows: list[list[Cell]] = [[]]

    def start_row(self) -> None:
        self._rows.append([])

    def add_cell(self, element: Element, is_header: bool) -> None:
        in_head = element.parent and element.parent.parent and element.parent.parent.tag == "thead"
        self._rows[-1].append(Cell(element, is_header or bool(in_head), []))

    def finish(self, table: Element, blocks: list[Block]) -> list[Block]:
        """The blocks that replace those read inside the table; none for a layout table, whose blocks are its prose."""
        rows = [row for row in self._rows if row]
        has_header = len(rows) > 1 and len(rows[0]) > 1 and all(cell.is_header for cell in rows[0])
        if not rows or (self.holds_table and not has_header):
            return []
        inside = blocks[table.start :]
        if (
            len(inside) == 2
            and inside[1].kind == CODE
            and len(rows) == 1
            and code.counts_lines(inside[0].text)
        ):
            return inside[1:]
        if table.get("role") in ("presentation", "none") or not _holds_data(
            rows, blocks, has_header
        ):
            return []
        in_cells: set[Block] = set()
        for row in rows:
            for cell in row:
                content = blocks[cell.element.start : cell.element.end]
                in_cells.update(content)
                cell.runs = _cell_runs(content)
        runs = [run for row in rows for cell in row for run in cell.runs]
        text = " ".join(b.text for b in inside if b in in_cells and b.kind != IMAGE)
        if not text:
            return []  # only pictures, which stay pictures
        merged = Block(TABLE, table, text, runs)
        merged.rows = rows
        merged.anchors = [anchor for block in inside for anchor in block.anchors]
        captions = [block for block in inside if block not in in_cells]
        return [*captions, merged]


def _holds_data(rows: list[list[Cell]], blocks: list[Block], has_header: bool) -> bool:
    filled = [sum(cell.element.end > cell.element.start for cell in row) for row in rows]
    if sum(count > 1 for count in filled) < (1 if has_header else 2):
        return False
    labelled = has_header or all(row[0].is_header for row in rows if len(row) > 1)
    for row in rows:
        for cell in row:
            content = blocks[cell.element.start : cell.element.end]
            size = sum(len(block.text) for block in content)
            if any(
                block.kind == TABLE or (block.kind == CODE and "\n" in block.text)
                for block in content
            ):
                return False
            has_heading = len(content) > 1 and any(block.kind == HEADING for block in content)
            if size > 3000 or (
                not labelled and (has_heading or size > 700 or (len(content) > 3 and size > 250))
            ):
                return False
    return True


def _cell_runs(content: list[Block]) -> list[Run]:
    runs: list[Run] = []
    for block in content:
        if block.kind != IMAGE:
            runs += [*block.runs, (" ", 0, None)]
    return runs or [
        (block.text, 0, None) for block in content[:1]
    ]  # a tick mark is often a picture


def _spread(rows: list[list[Cell]]) -> list[list[Cell | None]]:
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
            width = min(max(number(cell.element.get("colspan"), 1), 1), _MAX_COLSPAN)
            lines = grid[top : top + (number(cell.element.get("rowspan"), 1) or len(rows))]
            places += width * len(lines)
            if max(places, len(starts) * len(rows)) > MAX_CELLS:
                raise over_limit(f"{MAX_CELLS:,} cells in a table")
            for line in lines:
                line.update(dict.fromkeys(range(column, column + width), cell))
            column += width
    columns = sorted(starts)
    return [[line.get(column) for column in columns] for line in grid]


def _header_rows(rows: list[list[Cell]]) -> int:
    count = 0
    while count < min(len(rows) - 1, 3) and all(
        cell.is_header or not cell.runs for cell in rows[count]
    ):
        count += 1
    while count > 1 and len(rows[count - 1]) == 1:  # the title of the first group of rows
        count -= 1
    if count or any(cell.is_header for cell in rows[0]):
        return count
    in_bold = all(
        style & BOLD or text.isspace() for cell in rows[0] for text, style, _ in cell.runs
    )
    return int(in_bold or len(rows[0]) > 2)


def render(rows: list[list[Cell]], inline: Callable[[list[Run]], str]) -> str:
    texts = {
        cell: inline(cell.runs).replace("\n", " ").replace("|", "\\|")
        for row in rows
        for cell in row
    }
    grid = _spread(rows)
    height = _header_rows(rows)
    head: list[str] = []
    for column, above in enumerate(zip(*grid)):
        is_continued = height == 1 and column > 0 and grid[0][column - 1] is above[0]
        cells = (
            []
            if is_continued
            else [cell for cell in dict.fromkeys(above[:height]) if cell and texts[cell]]
        )
        head.append(
            " ".join(texts[cell][: _REPEATED_UP_TO if height > 1 else None] for cell in cells)
        )
    lines = [head, ["---"] * len(head)]
    printed: set[Cell] = set()
    for line in grid[height:]:
        values = []
        for left, cell in zip([None, *line], line):
            if (
                cell is None
                or cell is left
                or (cell in printed and len(texts[cell]) > _REPEATED_UP_TO)
            ):
                values.append("")
            else:
                values.append(texts[cell])
                printed.add(cell)
        if any(values):
            lines.append(values)
    filled = [
        any(column[:1] + column[2:]) for column in zip(*lines)
    ]  # a spacer column only costs tokens
    return "\n".join(
        "| " + " | ".join(compress(line, filled) if any(filled) else line) + " |" for line in lines
    )

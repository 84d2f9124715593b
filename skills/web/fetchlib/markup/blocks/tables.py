"""Tell data tables from layout tables, and make one block of each data table.

A table is layout if a cell holds too much for one line: a table with columns, a listing,
several paragraphs. Its cells then stay the ordinary blocks that they were read as.
"""

from __future__ import annotations

from fetchlib.base.sanitize import clean
from fetchlib.markup.blocks.block import (
    CODE,
    HEADING,
    IMAGE,
    LINE_BREAK,
    MONOSPACE,
    PARAGRAPH,
    SPACE,
    TABLE,
    Block,
    Cell,
    Run,
)
from fetchlib.markup.parse.tree import Element, Hides

# Characters in one cell, beyond which a table is taken for the layout of a page.
_LARGEST_CELL = 3000
_LARGEST_UNLABELLED_CELL = 700  # in a table with no header
_LARGEST_CELL_OF_BLOCKS = 250  # there, if the cell has more than a few blocks
_FEW_BLOCKS = 3
_MOST_BLOCKS_IN_CELL = 50  # on average, in a table with a header that holds other tables
_LONGEST_SIGNATURE_PART = 300
_JOINING_WORDS = frozenset("a and at by for from in of on or per the to with".split())
_SEMICOLON = Run("; ")

Rows = list[list[Cell]]


class Collector:
    """Notes a table's cells while their content is read as ordinary blocks."""

    def __init__(self, boxes_before: int, hides: Hides) -> None:
        self.boxes_before = boxes_before
        self._holds_table = False
        self._hides = hides
        self._rows: Rows = [[]]

    def start_row(self) -> None:
        self._rows.append([])

    def add_cell(self, element: Element, is_header: bool) -> None:
        self._rows[-1].append(Cell(element, is_header or _group_tag(element) == "thead", []))

    def add_table(self, inner: Element, blocks: list[Block]) -> None:
        """A table with no text, such as the bar of a chart, is only a drawing in its cell."""
        first = blocks[inner.start : inner.start + _FEW_BLOCKS + 1]
        if len(first) > _FEW_BLOCKS or any(block.kind != IMAGE for block in first):
            self._holds_table = True

    def finish(self, table: Element, blocks: list[Block]) -> list[Block]:
        """The blocks that replace those read inside the table; none if it is only layout."""
        rows = sorted(filter(None, self._rows), key=_is_footer)  # a <tfoot> may be written first
        has_header = len(rows) > 1 and len(rows[0]) > 1 and all(cell.is_header for cell in rows[0])
        most_blocks = _MOST_BLOCKS_IN_CELL * sum(map(len, rows)) if has_header else -1
        if not rows or (self._holds_table and len(blocks) - table.start > most_blocks):
            return []
        inside = blocks[table.start :]
        if len(rows) == 1 and _is_numbered_code(inside):
            return inside[1:]
        content = {
            cell: blocks[cell.element.start : cell.element.end] for row in rows for cell in row
        }
        in_cells = {block for held in content.values() for block in held}
        text = " ".join(block.text for block in inside if block in in_cells and block.kind != IMAGE)
        if not text:
            return []  # only pictures, which stay pictures
        if not has_header and _is_signature(rows, content):
            merged = _signature(table, rows, content)
        elif self._fill_with_data(table, rows, content, has_header):
            merged = Block(TABLE, table, text, [run for cell in content for run in cell.runs])
            merged.rows = rows
        else:
            return []
        merged.anchors = [anchor for block in inside for anchor in block.anchors]
        captions = [block for block in inside if block not in in_cells]
        return [*captions, merged]

    def _fill_with_data(
        self, table: Element, rows: Rows, content: dict[Cell, list[Block]], has_header: bool
    ) -> bool:
        """Give each cell its runs. False if the table turns out to be layout."""
        if table.get("role") in ("presentation", "none"):
            return False
        is_labelled = has_header or all(row[0].is_header for row in rows if len(row) > 1)
        if not all(_fits_in_cell(held, is_labelled) for held in content.values()):
            return False
        first_row = set(rows[0])
        for cell, held in content.items():
            is_title = cell.is_header or (cell in first_row and len(rows) > 2)
            cell.runs = _on_one_line(held, is_title) or self._label(cell.element)
        full_rows = sum(sum(bool(cell.runs) for cell in row) > 1 for row in rows)
        return full_rows >= (1 if has_header else 2)

    def _label(self, cell: Element) -> list[Run]:
        if not cell.attrs and not cell.child_elements():
            return []
        from fetchlib.markup.blocks.icons import of_cell

        label = clean(of_cell(cell, self._hides)).strip()
        link = cell.find("a")
        if link and "href" not in link.attrs:
            link = None
        return [Run(label, 0, link)] if label else []


def _group_tag(cell: Element) -> str:
    """Return thead, tbody or tfoot, if its row is in one."""
    return cell.parent.parent.tag if cell.parent and cell.parent.parent else ""


def _is_footer(row: list[Cell]) -> bool:
    return _group_tag(row[0].element) == "tfoot"


def _is_numbered_code(inside: list[Block]) -> bool:
    if len(inside) != 2 or inside[1].kind != CODE:
        return False
    from fetchlib.markup.blocks.code_blocks import counts_lines

    return counts_lines(inside[0].text)


def _is_signature(rows: Rows, content: dict[Cell, list[Block]]) -> bool:
    """A function's head, whose brackets open in one cell and close in another."""
    first = [block.text for cell in rows[0] for block in content[cell]]
    if not any(text.endswith("(") for text in first):
        return False
    parts = [block for held in content.values() for block in held]
    if any(part.kind != PARAGRAPH or len(part.text) > _LONGEST_SIGNATURE_PART for part in parts):
        return False
    return any(")" in part.text for part in parts[-3:])


def _signature(table: Element, rows: Rows, content: dict[Cell, list[Block]]) -> Block:
    lines = [" ".join(block.text for cell in row for block in content[cell]) for row in rows]
    text = "\n    ".join(filter(None, lines))
    text = text.replace(" ( ", "(").replace("\n    )", ")").replace(" )", ")")
    return Block(CODE, table, text, [Run(text, MONOSPACE)])


def _needs_lines(block: Block) -> bool:
    """Whether it cannot be put on one line. A table can, if each row is a label and its value."""
    if block.kind == TABLE:
        headers = ([cell.is_header for cell in row] for row in block.rows)
        return any(not first or any(others) for first, *others in headers)
    return block.kind == CODE and "\n" in block.text


def _fits_in_cell(content: list[Block], is_labelled: bool) -> bool:
    if any(map(_needs_lines, content)):
        return False
    size = sum([len(block.text) for block in content])
    if is_labelled:
        return size <= _LARGEST_CELL
    if len(content) > 1 and any(block.kind == HEADING for block in content):
        return False
    is_many = len(content) > _FEW_BLOCKS
    return size <= (_LARGEST_CELL_OF_BLOCKS if is_many else _LARGEST_UNLABELLED_CELL)


def _separator(before: str, after: str, is_item: bool, is_header: bool) -> Run:
    """A space where a line only wraps, and a semicolon between two values."""
    if before[-1].isdigit() and after[0].isdigit():
        return _SEMICOLON
    if is_header or before[-1] in ".,;:!?/&(。、":
        return SPACE
    if is_item or (after[0].isdigit() and any(map(str.isdigit, before))):
        return _SEMICOLON
    is_mid_sentence = after[0].islower() or before.rpartition(" ")[2] in _JOINING_WORDS
    return SPACE if is_mid_sentence or after[0] in "([" else _SEMICOLON


def _lines(block: Block) -> list[list[Run]]:
    if block.kind == TABLE:
        return [[run for cell in row for run in (*cell.runs, SPACE)] for row in block.rows]
    lines: list[list[Run]] = [[]]
    for run in block.runs:
        if run is LINE_BREAK:
            lines.append([])
        else:
            lines[-1].append(run)
    return lines


def _on_one_line(content: list[Block], is_header: bool) -> list[Run]:
    if len(content) == 1 and content[0].kind != TABLE and LINE_BREAK not in content[0].runs:
        return content[0].runs
    runs: list[Run] = []
    before = ""
    for block in content:
        for line in _lines(block):
            text = "".join([run.text for run in line]).strip()
            if not text:
                continue
            if before:
                while not runs[-1].text.strip():
                    runs.pop()
                runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
                is_item = block.element.tag in ("li", "table")
                runs.append(_separator(before, text, is_item, is_header))
            runs += line
            before = text
    return runs

"""Turn a diff that is drawn with boxes or a table into a listing.

As paragraphs or cells its lines would lose their indentation, and a table tells a removed line
from an added one only by colour or by a missing number:

    <tr><td>7<td> <td>  x = 1       ->   7   -  x = 1
    <tr><td> <td>7<td>  x = 2              7 +  x = 2
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import zip_longest

from fetchlib.base.typed import NamedTuple
from fetchlib.markup.parse.tree import Element, Hides, Tree

_DEEPEST = 8  # levels of elements in a diff
_NUMBERED_AND_INDENTED = r" *\d+  +\S"  # "  42     return x"
_MOST_COLUMNS = 8
_LONGEST_NUMBER = 7  # digits

_Row = list[str]  # the texts of its cells


class _Line(NamedTuple):
    old: str  # its number before the change, if it was there
    new: str
    code: str


def text_of(box: Element, hides: Hides) -> str:
    """Return the visible text with its spaces. Only a <br> ends a line."""
    lines: list[list[str]] = [[]]
    for node in box.walk(lambda inner: hides(inner) or inner.tag == "svg"):
        if isinstance(node, str):
            lines[-1].append(node.replace("\xa0", " "))
        elif node.tag == "br":
            lines.append([])
        elif node.tag == "div":
            lines[-1].append("\n")
    texts = (" ".join(filter(None, "".join(line).split("\n"))) for line in lines)
    return "\n".join(texts).rstrip("\n")


def set_listing(tree: Tree, box: Element, lines: list[str]) -> None:
    """Replace what the box holds."""
    box.children = []
    tree.add("pre", box).children.append("\n".join(line.rstrip() for line in lines))


def is_nested(box: Element) -> bool:
    """Whether it holds more than lines of highlighted text."""
    level = [box]
    for _ in range(_DEEPEST):
        level = [child for element in level for child in element.child_elements()]
        if any(child.tag in ("table", "p", "ul", "ol") for child in level):
            return True
    return bool(level)


def read_boxes(tree: Tree, box: Element, hides: Hides) -> None:
    """`box` has a <div> for each line, and these bear their own signs."""
    lines = [line for line in box.child_elements() if not hides(line)]
    if box.has_own_text() or is_nested(box):
        return
    if any(line.tag != "div" or line.find("div", "pre") for line in lines):
        return
    texts = [text_of(line, hides) for line in lines]
    if any(text.startswith("@@ -") for text in texts):
        set_listing(tree, box, texts)


def _rows_in(row: Element, hides: Hides) -> list[_Row]:
    """A row is one line, or a whole hunk with a <pre> in each cell."""
    cells = row.child_elements()
    if not row.find("pre") or len(cells) > _MOST_COLUMNS:
        return [[text_of(cell, hides) for cell in cells]]
    columns = [cell.text().removeprefix("\n").split("\n") for cell in cells]
    return [list(texts) for texts in zip_longest(*columns, fillvalue="")]


def _rows_of(table: Element, hides: Hides) -> list[_Row]:
    """Return none if it holds more than lines."""
    if is_nested(table) or table.find("caption"):
        return []
    elements = [node for node in table.walk(hides) if not isinstance(node, str)]
    return [row for one in elements if one.tag == "tr" for row in _rows_in(one, hides)]


def _is_number(text: str) -> bool:
    return text.strip().isdecimal() and len(text.strip()) <= _LONGEST_NUMBER


def _number_columns(rows: list[_Row]) -> list[int]:
    """Return where the old and new numbers are. A file that was added or deleted has one blank."""
    columns = [{text.strip() for text in column} - {""} for column in zip(*rows)][:-1]
    numbered = [at for at, texts in enumerate(columns) if texts and all(map(_is_number, texts))]
    blank = [at for at in (0, len(columns) - 1) if not columns[at]]
    return sorted(numbered + blank[:1]) if len(numbered) == 1 else numbered


def _old_code_column(row: _Row, old_column: int, new_column: int) -> int:
    """Side by side, the two halves are laid out alike. Inline, one cell serves both."""
    last = len(row) - 1
    return last if new_column == old_column + 1 else old_column + last - new_column


def _says_more(row: _Row, old_column: int, new_column: int) -> bool:
    """Whether a cell that a listing would drop holds more than a sign."""
    used = (old_column, new_column, _old_code_column(row, old_column, new_column))
    return any(len(text.strip()) > 1 for at, text in enumerate(row[:-1]) if at not in used)


def _lines_in(row: _Row, old_column: int, new_column: int) -> list[_Line]:
    """Return two lines if the versions stand side by side and differ, or else one."""
    old, new = row[old_column].strip(), row[new_column].strip()
    before, after = row[_old_code_column(row, old_column, new_column)], row[-1]
    if before == after:
        return [_Line(old, new, after)]
    both = (_Line(old, "", before), _Line("", new, after))
    return [line for line in both if line.old or line.new or line.code.strip()]


def _sign(line: _Line) -> str:
    if bool(line.old) == bool(line.new):
        return " "
    return "-" if line.old else "+"


def _written(lines: list[_Line]) -> list[str]:
    width = max(len(number) for line in lines for number in (line.old, line.new))
    signs = [_sign(line) for line in lines]
    numbered = [(line, sign) for line, sign in zip(lines, signs) if line.old or line.new]
    if all(line.code[:1].strip() == sign.strip() for line, sign in numbered):
        signs = [""] * len(lines)  # the page wrote them
    return [
        f"{line.old:>{width}} {line.new:>{width}} {sign}{line.code}"
        for line, sign in zip(lines, signs)
    ]


def read_table(tree: Tree, table: Element, hides: Hides) -> None:
    """A diff's table has two columns of line numbers. Any other is left as it is."""
    rows = _rows_of(table, hides)
    numbered = [row for row in rows if any(map(_is_number, row[:-1]))]
    if not numbered:
        return
    width = Counter(map(len, numbered)).most_common(1)[0][0]
    columns = _number_columns([row for row in numbered if len(row) == width])
    if len(columns) != 2:
        return
    lines: list[_Line] = []
    for row in rows:
        if len(row) == width and any(_is_number(row[column]) for column in columns):
            if _says_more(row, *columns):
                return
            lines += _lines_in(row, *columns)
        else:  # the names of the files, the head of a hunk, or a gap
            words = "  ".join(text.strip() for text in row if text.strip())
            lines += [_Line("", "", text) for text in words.splitlines()]
    table.tag = "div"
    set_listing(tree, table, _written(lines))


def read_source_table(tree: Tree, table: Element, hides: Hides) -> None:
    """A blame or a comparison has a line of code in a cell. Keep the spaces, if it is indented."""
    rows = _rows_of(table, hides)
    if any(re.match(_NUMBERED_AND_INDENTED, row[-1]) for row in rows if row):
        table.tag = "div"
        set_listing(tree, table, [" | ".join(row) for row in rows])

"""Keep what a coverage report says of each line: its number, and whether it ran.

Elsewhere line numbers are dropped and colours mean nothing, but here they are what is asked for.
"""

from __future__ import annotations

from itertools import zip_longest

from fetchlib.markup.blocks.code_blocks import counts_lines
from fetchlib.markup.parse.tree import Element, Hides, Tree
from fetchlib.markup.repair.diff_views import is_nested, set_listing, text_of

# The classes by which coverage.py and Istanbul colour a line
_STATES = {"mis": "missed", "par": "partial", "exc": "excluded", "run": "run", "cline-no": "0x"}
_FEWEST_LINES = 3
_MARGIN = 7  # characters in a column before the code


def _state(element: Element) -> str:
    names = element.get("class").split()
    return next((word for name, word in _STATES.items() if name in names), "")


def _side_by_side(rows: list[list[str]]) -> list[str]:
    """Each row ends in a line of code. What stands before that is set in columns."""
    widths = [max(len(text.strip()[:_MARGIN]) for text in column) for column in zip(*rows)]
    margins = (" ".join(map(str.rjust, map(str.strip, row[:-1]), widths)) for row in rows)
    return [f"{margin} | {row[-1]}" for margin, row in zip(margins, rows)]


def _read_paragraphs(tree: Tree, box: Element, hides: Hides) -> None:
    """A line is `<p class=mis><span>52</span><span>code</span><span>remarks</span></p>`."""
    lines = box.child_elements()
    if len(lines) < _FEWEST_LINES or box.has_own_text() or not any(map(_state, lines)):
        return
    if any(one.has_own_text() or len(one.child_elements()) < 2 or is_nested(one) for one in lines):
        return
    if not counts_lines(" ".join(line.child_elements()[0].short_text() for line in lines)):
        return
    rows = []
    for line in lines:
        number, code, *rest = line.child_elements()
        remarks = [text_of(one, hides) for part in rest for one in part.child_elements() or [part]]
        remark = f" [{': '.join(remarks)}]" if any(remarks) else ""
        rows.append([number.short_text(), _state(line), text_of(code, hides) + remark])
    set_listing(tree, box, _side_by_side(rows))


def _read_columns(tree: Tree, row: Element) -> None:
    """One row of a table holds all the numbers, all the counts and all the code, a cell each."""
    cells = row.child_elements()
    if len(cells) != 3 or not cells[-1].find("pre") or is_nested(row):
        return
    if not counts_lines(cells[0].text()):
        return
    for count in cells[1].child_elements():
        count.children = [_state(count) or count.text()]
    columns = [cell.text().split("\n") for cell in cells]
    rows = [list(texts) for texts in zip_longest(*columns, fillvalue="")]
    row.children = []
    set_listing(tree, tree.add("td", row), _side_by_side(rows))


def read_report(tree: Tree, hides: Hides) -> None:
    for box in {line.parent: None for line in tree.by_tag["p"]}:
        if box:
            _read_paragraphs(tree, box, hides)
    for row in tree.by_tag["tr"]:
        _read_columns(tree, row)
    classes = [span.attrs.get("class") for span in tree.by_tag["span"]]
    if "lineCov" in classes or "lineNoCov" in classes:  # LCOV, whose counts are text already
        for span, names in zip(tree.by_tag["span"], classes):
            if names == "lineNum":
                span.attrs = {}

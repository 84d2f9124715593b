"""The unit that is kept or dropped: a paragraph, heading, code block, table or image."""

from __future__ import annotations

from fetchlib.base.typed import NamedTuple
from fetchlib.markdown import write
from fetchlib.markdown.write import BULLET as BULLET
from fetchlib.markdown.write import DEFINITION as DEFINITION
from fetchlib.markdown.write import QUOTATION as QUOTATION
from fetchlib.markup.parse.tree import Element

# The kinds of block. They are plain integers, since every rule compares them for every block.
PARAGRAPH = 0
HEADING = 1
CODE = 2
TABLE = 3
IMAGE = 4  # also an embedded frame: something to look at, known by its label

# The bits of a run's style.
BOLD = 1
ITALIC = 2
STRUCK = 4
MONOSPACE = 8
VERBATIM = 16  # never escaped, as a formula is


class Run(NamedTuple):
    """A stretch of a block's text in one style."""

    text: str
    style: int = 0
    link: Element | None = None  # the <a> around it


SPACE = Run(" ")
LINE_BREAK = Run("\n")


class Container:
    """A list item, definition or quotation, which puts a marker before its blocks."""

    __slots__ = ("element", "marker")

    def __init__(self, marker: str, element: Element) -> None:
        self.marker = marker
        self.element = element

    @property
    def is_numbered(self) -> bool:
        return self.marker not in (BULLET, DEFINITION, QUOTATION)


class Cell:
    __slots__ = ("element", "is_header", "runs")

    def __init__(self, element: Element, is_header: bool, runs: list[Run]) -> None:
        self.element = element
        self.is_header = is_header
        self.runs = runs


class Block:
    __slots__ = (
        "anchors",
        "containers",
        "element",
        "inline",
        "is_mark",
        "kind",
        "level",
        "rows",
        "runs",
        "text",
    )

    def __init__(self, kind: int, element: Element, text: str, runs: list[Run]) -> None:
        self.kind = kind
        self.element = element
        self.text = text
        self.runs = runs
        self.level = 0  # of a heading
        self.is_mark = False  # we wrote it, and the page did not
        self.containers: tuple[Container, ...] = ()
        self.inline: list[Element] = []  # the links, spans and such inside
        self.anchors: list[str] = []
        self.rows: list[list[Cell]] = []

    @property
    def tab_panel(self) -> Element | None:
        """The panel that this block labels, or after which it names the missing tabs."""
        box = self.element
        if box.attrs.get("role") != "tab" or self.is_mark:
            return None
        return box.parent if box.parent and box.parent.get("role") == "tabpanel" else None

    @property
    def is_term(self) -> bool:
        """Part of a term, signature or option that a definition follows."""
        box = self.element
        is_in_term = box.tag == "dt" or (box.parent or box).tag == "dt"
        return is_in_term and self.kind == PARAGRAPH and not self.is_mark


def mark(line: str, place: Block, level: int = 0) -> Block:
    """A block for a line that `markdown.write` made, which is printed as it is.

    It stands in the tab and the list of the block `place`. With a level, it is a post's heading.
    """
    block = Block(HEADING if level else PARAGRAPH, place.element, line, [Run(line)])
    block.is_mark = True
    block.level = level
    if not level:
        block.containers = place.containers
    return block


def left_out(what: str, place: Block) -> Block:
    """The line `[left out: 6 links]`, where `place` is the first of the dropped blocks."""
    return mark(write.left_out(what), place)

"""The unit that is kept or dropped: a paragraph, heading, code block, table or image."""

from __future__ import annotations

from fetchlib.markup.parse.tree import Element

# An embedded frame counts as an IMAGE: it is something to look at, known by its label.
PARAGRAPH, HEADING, CODE, TABLE, IMAGE = range(5)
# Bits of a run's style. A VERBATIM run, such as a formula, is never escaped.
BOLD, ITALIC, STRUCK, MONOSPACE, VERBATIM = 1, 2, 4, 8, 16

Run = tuple[str, int, "Element | None"]  # text, style, the link around it
SPACE: Run = (" ", 0, None)
LINE_BREAK: Run = ("\n", 0, None)
BULLET, DEFINITION, QUOTATION = "- ", ": ", "> "  # any other marker numbers a list item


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
        self.level = 0
        self.containers: tuple[Container, ...] = ()
        self.inline: list[Element] = []  # the links, spans and such inside
        self.anchors: list[str] = []
        self.rows: list[list[Cell]] = []

    @property
    def tab_panel(self) -> Element | None:
        """The panel that this block labels, or after which it names the missing tabs."""
        box = self.element
        if box.attrs.get("role") == "tab" and box.parent and box.parent.get("role") == "tabpanel":
            return box.parent
        return None

    @property
    def is_term(self) -> bool:
        """Part of a term, signature or option that a definition follows."""
        box = self.element
        return self.kind == PARAGRAPH and "dt" in (box.tag, (box.parent or box).tag)

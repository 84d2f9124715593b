"""Flatten the visible part of a tree into blocks.

The tree is walked once, with a stack, since pages nest deeper than Python may recurse. Text goes
into a draft, and the edge of any block-level element ends the draft as a block:

    <li>Use <b>oil</b><p>Not fat</p></li>   ->   "- Use **oil**" and "  Not fat"

A table's cells are first read as ordinary blocks. At its end, `tables` may replace them with one.
"""

from __future__ import annotations

from collections.abc import Iterator

from fetchlib.base.sanitize import clean
from fetchlib.base.typed import TYPE_CHECKING, NamedTuple
from fetchlib.errors import over_limit
from fetchlib.markup.blocks.block import (
    BOLD,
    CODE,
    HEADING,
    IMAGE,
    ITALIC,
    MONOSPACE,
    PARAGRAPH,
    STRUCK,
    Block,
    Container,
    Run,
)
from fetchlib.markup.blocks.draft import Draft
from fetchlib.markup.blocks.elements import NOTABLE_ATTRIBUTES, NOTABLE_TAGS, Action, SpecialReader
from fetchlib.markup.blocks.lists import Markers
from fetchlib.markup.parse.tree import BLOCK_TAGS, HEADINGS, Element, Tree
from fetchlib.markup.repair import steps
from fetchlib.markup.repair.visibility import Visibility

if TYPE_CHECKING:
    from fetchlib.markup.blocks.tables import Collector

MAX_BLOCKS = 150_000
_MAX_INDENT = 12  # levels
_new_tuple = tuple.__new__  # makes a named tuple in half the time, which counts in the inner loop
_LONGEST_HEADING = 100  # characters of a paragraph inside it
_STYLES = {
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em"), ITALIC),
    **dict.fromkeys(("s", "del", "strike"), STRUCK),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), MONOSPACE),
}
_ROLES = {
    **dict.fromkeys(("table", "grid", "treegrid"), "table"),
    **dict.fromkeys(("cell", "gridcell"), "td"),
    **dict.fromkeys(("columnheader", "rowheader"), "th"),
    "row": "tr",
    "deletion": "del",
}
_STRUCTURES = frozenset("li dd blockquote ul ol table tr".split())
# What lies between the last text and the next. These are plain integers, for the innermost loop.
_ADJOINING = 0  # nothing, or start tags
_AFTER_END = 1  # an end tag
_IN_NEIGHBOUR = 2  # an end tag, and then a start tag


class _Open(NamedTuple):
    """An element that is being read, and the state to restore at its end."""

    element: Element
    tag: str  # the one that it acts as
    unread: Iterator[Element | str]  # its children
    style: int
    link: Element | None
    box: Element
    level: int
    containers: tuple[Container, ...]


class _Flattener:
    def __init__(self, tree: Tree, visibility: Visibility) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Element] = []  # elements that hold blocks, children before parents
        self._hides = visibility.hides
        self._draft = Draft(visibility.hides)
        self._special = SpecialReader(tree, visibility, self._draft)
        self._markers = Markers()
        self._tables: list[Collector] = []
        root = tree.root
        self._stack = [_Open(root, "body", iter(root.children), 0, None, root, 0, ())]
        # What the open elements mean for the next block.
        self._box = root
        self._level = 0
        self._containers: tuple[Container, ...] = ()

    def read(self) -> None:
        stack, draft, runs = self._stack, self._draft, self._draft.runs
        plain_classes = self._special.plain_classes
        between, holder = _ADJOINING, self._box  # the element around the last text
        while stack:
            for node in stack[-1].unread:
                if isinstance(node, str):
                    if runs or not node.isspace():
                        if between == _IN_NEIGHBOUR and runs:
                            draft.part_from_neighbour(node, holder, stack[-1].element, self._box)
                        fields = (node.replace("\n", " "), draft.style, draft.link)
                        runs.append(_new_tuple(Run, fields))
                        holder = stack[-1].element
                    between = _ADJOINING
                    continue
                # Most elements are plainly ordinary, and a closer look at each would be slow.
                attrs = node.attrs
                is_plain = (
                    node.tag not in NOTABLE_TAGS
                    and NOTABLE_ATTRIBUTES.isdisjoint(attrs)
                    and attrs.get("class", "") in plain_classes
                    and (node.tag != "a" or "#" not in attrs.get("href", ""))
                )
                if is_plain:
                    self._open(node)
                elif not self._open_special(node):
                    continue
                between = _IN_NEIGHBOUR if between else _ADJOINING
                break
            else:
                self._close()
                between = between or _AFTER_END

    def _open_special(self, element: Element) -> bool:
        """Return whether it was opened. If not, it has been dealt with as a whole."""
        action = self._special.read(element)
        if action is Action.ENTER:
            self._open(element)
            return True
        if action is Action.ENTER_STRUCK:
            self._open(element)
            self._draft.style |= STRUCK
            return True
        if action is Action.END_BLOCK:
            self._end_block()
        elif action is Action.READ_CODE:
            self._add_code(element)
        return False

    def _open(self, element: Element) -> None:
        draft, tag = self._draft, element.tag
        if "role" in element.attrs:
            tag = _ROLES.get(element.attrs["role"], tag)
        unread, link = iter(element.children), draft.link
        fields = (element, tag, unread, draft.style, link, self._box, self._level, self._containers)
        self._stack.append(_new_tuple(_Open, fields))
        if tag in BLOCK_TAGS or (tag == "button" and self._is_between_blocks()):
            if draft.runs or draft.pending or draft.pictures:
                self._end_block()
            self._box = element
            self._level = HEADINGS.get(tag, self._level)
            if self._level and tag == "p":
                self._leave_unclosed_heading()
            elif tag in _STRUCTURES:
                self._open_structure(element, tag)
        else:
            draft.inline.append(element)
            if not element.children:
                draft.note_empty(element)
            if tag == "a" and "href" in element.attrs:
                draft.link = element
            elif tag in _STYLES:
                draft.style |= _STYLES[tag]
        element.start = len(self.blocks)

    def _is_between_blocks(self) -> bool:
        return not self._draft.runs and self._box.tag not in ("p", "li", "td")

    def _leave_unclosed_heading(self) -> None:
        """A paragraph in a heading is its text if it comes first, and otherwise what follows it."""
        around = (outer for outer in self._box.ancestors() if outer.tag in HEADINGS)
        heading = next(around, None)
        is_first = heading is not None and len(self.blocks) == heading.start
        if not is_first or len(self._box.short_text().strip()) > _LONGEST_HEADING:
            self._level = 0

    def _open_structure(self, element: Element, tag: str) -> None:
        if tag == "table":
            from fetchlib.markup.blocks.tables import Collector

            self._tables.append(Collector(len(self.boxes), self._hides))
        elif tag == "tr":
            if self._tables:
                self._tables[-1].start_row()
        elif len(self._containers) < _MAX_INDENT:
            if tag not in ("ul", "ol"):
                self._containers += (self._markers.container(element),)
            elif element.parent in self._markers.last_items:
                # A list directly in a list belongs to the item before it.
                self._containers += (self._markers.last_items[element.parent],)

    def _close(self) -> None:
        draft = self._draft
        element, tag, _, draft.style, draft.link, box, level, containers = self._stack.pop()
        if element is self._box:
            if draft.runs or draft.pending or draft.pictures:
                self._end_block()
            elif draft.inline:
                draft.inline = []
            if self._tables:
                self._close_table_part(element, tag)
            self._box, self._level, self._containers = box, level, containers
        element.end = len(self.blocks)
        if element.end > element.start:
            self.boxes.append(element)

    def _close_table_part(self, element: Element, tag: str) -> None:
        collector = self._tables[-1]
        if tag in ("td", "th"):
            element.end = len(self.blocks)
            collector.add_cell(element, tag == "th")
        elif tag == "table":
            self._tables.pop()
            if self._tables:
                self._tables[-1].add_table(element, self.blocks)
            replacement = collector.finish(element, self.blocks)
            if replacement:
                self.blocks[element.start :] = replacement
                del self.boxes[collector.boxes_before :]
                replacement[-1].containers = self._containers
                _shrink_ranges(element, len(self.blocks) - 1)

    def _add_code(self, element: Element) -> None:
        from fetchlib.markup.blocks import code_blocks

        text = code_blocks.read(element, self._hides)
        if text or element.tag != "textarea":
            self._end_block()
        if text:
            element.start = len(self.blocks)
            self._add(Block(CODE, element, text, [Run(text, MONOSPACE)]))
            element.end = len(self.blocks)
            self.boxes.append(element)

    def _end_block(self) -> None:
        draft = self._draft
        if draft.pending:
            draft.settle()
        text = draft.text() if draft.runs else ""
        if text:
            block = Block(HEADING if self._level else PARAGRAPH, self._box, text, draft.runs[:])
            block.level = self._level
            block.inline = draft.inline
            self._add(block)
        draft.inline = []
        draft.runs.clear()
        if draft.pictures:
            for picture, label in draft.pictures:
                self._add(Block(IMAGE, picture, " ".join(clean(label).split()), []))
            draft.pictures.clear()

    def _add(self, block: Block) -> None:
        if not block.text:
            return  # later steps divide by a block's size
        block.containers = self._containers
        if self._special.anchors:
            block.anchors, self._special.anchors = self._special.anchors, []
        self.blocks.append(block)
        if len(self.blocks) > MAX_BLOCKS:
            raise over_limit(f"{MAX_BLOCKS:,} paragraphs and table cells")


def _shrink_ranges(table: Element, last: int) -> None:
    """The blocks of its cells have become the one at `last`, so no range may reach beyond that."""
    pending = table.child_elements()
    while pending:
        element = pending.pop()
        has_blocks = element.end > element.start
        element.start = min(element.start, last)
        element.end = min(element.end, last + 1) if has_blocks else element.start
        pending += element.child_elements()


def flatten(tree: Tree, visibility: Visibility) -> tuple[list[Block], list[Element]]:
    """The blocks in reading order, and the elements that hold them, children before parents."""
    steps.complete(tree, visibility)
    flattener = _Flattener(tree, visibility)
    flattener.read()
    return flattener.blocks, flattener.boxes

"""--outline, --section and the searches for JSON, which has pointers in place of headings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from fetchlib.base.sanitize import one_line
from fetchlib.output import outlines, ranges
from fetchlib.output.parts import Selection, View, listed
from fetchlib.text.document import Document
from fetchlib.text.files import json_tree
from fetchlib.text.files.json_tree import Node

_COUNT_ROW = 70  # characters for the row that counts what is not shown
_DEEPEST = 4
_SAMPLE_ITEMS = 3  # the items of an array are mostly alike


def _size(text: str, nodes: list[Node]) -> int:
    return sum(len(json_tree.describe(text, node)) + 1 for node in nodes)


def _below(text: str, node: Node) -> Iterator[Node]:
    is_array = text[node.start] == "["
    for count, child in enumerate(json_tree.children(text, node)):
        if is_array and count == _SAMPLE_ITEMS:
            return
        yield child


def _opened(text: str, level: list[Node], left: int) -> list[Node]:
    """The members of as many of these values as fit, the values with few members first."""
    members: list[Node] = []
    for node in sorted(level, key=lambda node: node.members or 0):
        is_array = text[node.start] == "["
        if node.members and (is_array or node.members * len(node.pointer) < left):
            below = list(_below(text, node))
            size = _size(text, below)
            if size <= left:
                members += below
                left -= size
    return members


def _rows(text: str, top: Node, max_chars: int, offset: int) -> str:
    """The value's members from `offset` on, and deeper levels while they fit."""
    if not top.members:
        return json_tree.describe(text, top)[:max_chars]
    shown: list[Node] = []
    left = max_chars - _COUNT_ROW
    for count, child in enumerate(json_tree.children(text, top)):
        if child.end <= offset:
            continue
        left -= _size(text, [child])
        if left < 0:
            rest = f"(+{top.members - count:,} more; to list them add --offset {child.key_start})"
            return "\n".join([*(json_tree.describe(text, one) for one in shown), rest])[:max_chars]
        shown.append(child)
    level = shown[:_SAMPLE_ITEMS] if text[top.start] == "[" else shown
    for _ in range(_DEEPEST - 1):
        level = _opened(text, level, left)
        left -= _size(text, level)
        shown = shown + level
    shown.sort(key=lambda node: node.start)
    return "\n".join(json_tree.describe(text, node) for node in shown)


def _outline(text: str, top: Node, offset: int | None, hint: str) -> View:
    return listed(lambda max_chars: _rows(text, top, max_chars, offset or 0), hint)


def of_json(document: Document, selection: Selection) -> View | None:
    """None unless the document is one JSON object or array."""
    text = document.text
    root = json_tree.root_of(text)
    if not root:
        return None
    nodes = []
    for pointer in selection.sections:
        node, is_there = json_tree.descend(root, pointer, partial(json_tree.children, text))
        if not is_there:
            return _outline(text, node, None, outlines.ASTRAY.format(one_line(pointer, 200)))
        nodes.append(node)
    node = nodes[0] if nodes else root
    if selection.grep:
        from fetchlib.output.grep import lines_with

        return lines_with(document, selection, [(one.key_start, one.end) for one in nodes])
    if selection.find:
        from fetchlib.output.found import found_in

        keys = _outline(text, node, None, "these are the keys. Try other words")
        return found_in(document, selection, nodes, keys)
    if selection.outline:
        size = f"outline of {node.end - node.start:,} characters of JSON"
        hint = f"{size}; read a value with --section POINTER, or add --outline for its keys"
        return _outline(text, node, selection.offset, hint)
    return ranges.from_offset(document, selection.offset, (node.start, node.end))

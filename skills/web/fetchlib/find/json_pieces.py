"""JSON as pieces: small values whole, and of a large one its small members, by pointer."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fetchlib.find import chunks
from fetchlib.find.chunks import Chunk
from fetchlib.find.pieces import Piece, Section, Span
from fetchlib.text import json_tree
from fetchlib.text.json_tree import Node
from fetchlib.text.scan import Structure

_WHOLE = 700  # characters of a value that is shown whole, not counting indentation
_DEEPEST = 30  # each level is parsed again, so deeper values are cut as text
_ESCAPE = re.compile(r"\\[nrt]")


def _section(number: int, structure: Structure, node: Node) -> Section:
    section = Section(number, structure)
    section.pointer = node.pointer
    *section.above, section.title = json_tree.keys_of(node.pointer) or [""]
    return section


def _piece(section: Section, span: Span, whole: Span) -> Piece:
    text = json_tree.readable(section.structure.text[slice(*span)])
    return Piece(section, Chunk(*span, whole), text, _ESCAPE.sub(" ", text))


def _is_small(text: str, node: Node) -> bool:
    if node.end - node.start > 10 * _WHOLE:
        return False
    return len(json_tree.readable(text[node.start : node.end])) <= _WHOLE


def _pieces(number: int, structure: Structure, node: Node, depth: int) -> Iterator[Piece]:
    text, whole = structure.text, (node.start, node.end)
    section = _section(number, structure, node)
    if _is_small(text, node):
        yield _piece(section, whole, whole)
        return
    if not node.members or depth > _DEEPEST:
        for span in chunks.at_most(text, *whole, chunks.LONGEST):
            yield _piece(section, span, whole)
        return
    is_object = text[node.start] == "{"
    for child in json_tree.children(text, node):
        if is_object and child.members is None and _is_small(text, child):
            # Keys and their plain values tell of the object, such as an operation's summary.
            yield _piece(section, (child.key_start, child.end), whole)
        else:
            yield from _pieces(number, structure, child, depth + 1)


def json_pieces(number: int, structure: Structure, node: Node) -> list[Piece]:
    return list(_pieces(number, structure, node, 0))

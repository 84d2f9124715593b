"""A document as sections: the stretches of text between its headings, or its JSON values."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Union

from fetchlib.markdown.headings import Heading
from fetchlib.text.document import Document
from fetchlib.text.files import json_tree
from fetchlib.text.files.json_tree import Node
from fetchlib.text.structure import Structure

Span = tuple[int, int]
Within = Sequence[Union[Heading, Node]]  # the parts to search, if not all
_NEARLY_ALL = 0.9
_SMALL_VALUE = 700  # characters of JSON that are shown whole, not counting indentation
_DEEPEST_VALUE = 30  # each level is parsed again, so deeper values are cut as text
_FIELD = re.compile(r"[A-Z][a-z]+(?: [a-z]+)?:?")


class Section:
    def __init__(self, document: int, structure: Structure, span: Span) -> None:
        self.document = document  # its place among the documents that are searched
        self.structure = structure
        self.start, self.end = span
        self.heading: Heading | None = None
        self.pointer: str | None = None  # in JSON
        self.is_left_out = False  # of the main content

    @property
    def text(self) -> str:
        return self.structure.text[self.start : self.end]

    @cached_property
    def path(self) -> list[Heading]:
        """Its heading and those above it, without one that stands over the whole page."""
        lineage = self.heading.lineage() if self.heading else []
        nearly_all = _NEARLY_ALL * len(self.structure.text) if self.structure.is_prose else math.inf
        return [one for one in lineage[::-1] if one.level > 1 or one.end - one.start < nearly_all]

    @cached_property
    def titles(self) -> list[str]:
        """Its own first."""
        if self.pointer is not None:
            return json_tree.keys_of(self.pointer)[::-1] or [""]
        return [" ".join(one.terms) if one.is_operation else one.source for one in self.path] or [
            ""
        ]

    @property
    def is_entry(self) -> bool:
        return bool(self.heading and self.heading.is_entry)


def _is_field(heading: Heading) -> bool:
    """Such as `Parameters` or `Return type`, which say nothing apart from their function."""
    return bool(heading.parent and heading.parent.is_entry and _FIELD.fullmatch(heading.source))


def owner(structure: Structure, offset: int) -> Heading | None:
    """The heading of the section that holds an offset."""
    heading = structure.heading_over(offset)
    while heading and _is_field(heading):
        heading = heading.parent
    return heading


def sections_between(number: int, structure: Structure, start: int, end: int) -> Iterator[Section]:
    headings = [one for one in structure.headings_between(start, end) if not _is_field(one)]
    ends = (min(heading.end, end) for heading in headings)
    edges = sorted({start, end, *(heading.start for heading in headings), *ends})
    for first, last in zip(edges, edges[1:]):
        heading = owner(structure, first)
        is_labelled = heading and heading.start == first and structure.is_prose
        body = min(heading.body, last) if heading and is_labelled else first
        section = Section(number, structure, (body, last))
        section.heading = heading
        yield section


def _is_small(text: str, node: Node) -> bool:
    if node.end - node.start > 10 * _SMALL_VALUE:
        return False
    return len(json_tree.readable(text[node.start : node.end])) <= _SMALL_VALUE


def _values(text: str, node: Node, depth: int = 0) -> Iterator[tuple[str, Span]]:
    """Small values whole, and of a large one its members, each with its pointer."""
    if _is_small(text, node) or not node.members or depth > _DEEPEST_VALUE:
        yield node.pointer, (node.start, node.end)
        return
    is_object = text[node.start] == "{"
    for child in json_tree.children(text, node):
        if is_object and child.members is None and _is_small(text, child):
            # Keys and their plain values tell of the object, such as an operation's summary.
            yield node.pointer, (child.key_start, child.end)
        else:
            yield from _values(text, child, depth + 1)


def page_title(document: Document) -> str:
    """With the top heading, which may have other words."""
    top = [heading.source for heading in document.structure.headings if heading.level == 1]
    return f"{document.title} {top[0]}" if len(top) == 1 else document.title


def spans_of(document: Document, within: Within) -> list[Span]:
    return sorted({(part.start, part.end) for part in within}) or [(0, len(document.text))]


def sections_of(document: Document, number: int, within: Within = ()) -> Iterator[Section]:
    structure, text = document.structure, document.text
    root = None if structure.is_prose or within else json_tree.root_of(text)
    nodes = [part for part in (root, *within) if isinstance(part, Node)]
    for pointer, span in (value for node in nodes for value in _values(text, node)):
        section = Section(number, structure, span)
        section.pointer = pointer
        yield section
    for span in () if nodes else spans_of(document, within):
        yield from sections_between(number, structure, *span)
    if document.left_out and not within:
        full = Structure(document.full_text, marked_only=True)
        for section in (
            one for span in document.left_out for one in sections_between(number, full, *span)
        ):
            section.is_left_out = True
            yield section

"""A document as the pieces that are ranked, each in its section."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Union

from fetchlib.find import chunks
from fetchlib.find.chunks import Chunk
from fetchlib.text import paging
from fetchlib.text.document import Document
from fetchlib.text.headings import Heading
from fetchlib.text.json_tree import Node, root_of
from fetchlib.text.links import link_share, without_links
from fetchlib.text.scan import Structure

Span = tuple[int, int]
Scope = Union[Heading, Node, None]  # the part of a document to search, if not all
MOSTLY_LINKS, _NEARLY_ALL = 0.5, 0.9
_COLON = re.compile(r"[ \n]*: ")  # it starts a definition
_WRAPPED = re.compile(r"\n\s+(?![-*+\s]|\d+\. )")  # the indentation of a list means something
_INDENTED = re.compile(r"\n\s+")  # in a PDF, a line that starts with - or * may be no item


class Section:
    """What stands directly under one heading or entry, or in one JSON value."""

    def __init__(self, document: int, structure: Structure, heading: Heading | None = None) -> None:
        self.document = document
        self.structure = structure
        self.heading = heading
        self.is_entry = bool(heading and heading.is_entry)
        self.names = heading.names if heading and heading.is_entry else []
        self.is_left_out = False  # of the main content
        self.pointer: str | None = None  # in JSON
        self.title = ""  # its own words
        self.above: Sequence[str] = ()  # the titles over it, without that of the page
        self.pieces: list[int] = []  # their places among those of all documents


class Piece(NamedTuple):
    section: Section
    chunk: Chunk
    text: str  # as it is printed
    words: str  # as it is searched
    link_share: float = 0


def _piece(section: Section, chunk: Chunk, shares: dict[Span, float]) -> Piece:
    """Link targets would take much of the budget, so they stay only where links are the point."""
    structure = section.structure
    if chunk.kind == chunks.CODE:
        code = paging.balanced(structure, chunk.start, chunk.end)
        return Piece(section, chunk, code, code)
    text = structure.text[chunk.start : chunk.end]
    if "\n" in text:
        text = (_INDENTED if structure.page_starts else _WRAPPED).sub("\n", text)
    if "](" not in text:
        return Piece(section, chunk, text, text.replace("-\n", ""))
    span = chunk.paragraph
    if chunk.item == chunk.start:
        span = chunk.start, chunk.end
    if span not in shares:
        shares[span] = link_share(structure.text[slice(*span)])
    words = without_links(text)
    shown = text if shares[span] > MOSTLY_LINKS else words
    return Piece(section, chunk, shown, words, shares[span])


def _ranges(structure: Structure, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The text between headings. A heading with nothing under it is its own text."""
    headings = structure.headings_between(start, end)
    edges = {start, end, *(h.start for h in headings), *(min(h.end, end) for h in headings)}
    starting = {heading.start: heading for heading in headings}
    ordered = sorted(edges)
    for first, last in zip(ordered, ordered[1:]):
        heading = starting.get(first)
        if heading:
            colon = heading.is_entry and _COLON.match(structure.text, heading.body, last)
            body = colon.end() if colon else heading.body
            if heading.end > last or structure.text[body:last].strip():
                first = body
        yield first, last


def _is_page_title(heading: Heading, structure: Structure, title: str) -> bool:
    """It stands over nearly everything, so it tells no passage from another."""
    is_over_all = heading.end - heading.start > _NEARLY_ALL * len(structure.text)
    return is_over_all and not heading.is_entry and (heading.level == 1 or heading.title == title)


def _section(number: int, structure: Structure, heading: Heading | None, title: str) -> Section:
    section = Section(number, structure, heading)
    if heading and not _is_page_title(heading, structure, title):
        section.title = " ".join(heading.terms)
        over = [one for one in heading.lineage()[:-1] if not _is_page_title(one, structure, title)]
        section.above = [one.title for one in over]
    return section


def _of_text(
    number: int, structure: Structure, title: str, spans: Sequence[Span], longest: int
) -> list[Piece]:
    sections: dict[Heading | None, Section] = {}
    shares: dict[Span, float] = {}
    pieces = []
    for span in spans:
        for start, end in _ranges(structure, *span):
            heading = structure.heading_over(start) if start < end else None
            if heading not in sections:
                sections[heading] = _section(number, structure, heading, title)
            found = chunks.split(structure, start, end, longest)
            pieces += [_piece(sections[heading], chunk, shares) for chunk in found]
    return pieces


def pieces_of(document: Document, number: int, within: Scope, longest: int) -> list[Piece]:
    """`longest` is the size up to which a code block stays whole."""
    if not document.structure.is_prose:
        root = within if isinstance(within, Node) else root_of(document.text)
        if root:
            from fetchlib.find.json_pieces import json_pieces

            return json_pieces(number, document.structure, root)
    span = (within.start, within.end) if within else (0, len(document.text))
    pieces = _of_text(number, document.structure, document.title, [span], longest)
    if document.left_out and not within:
        full = Structure(document.full_text, marked_only=True)
        for piece in _of_text(number, full, document.title, document.left_out, longest):
            piece.section.is_left_out = True
            pieces.append(piece)
    return pieces

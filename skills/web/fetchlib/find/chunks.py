"""Split Markdown or plain text into the pieces that --find can return."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from fetchlib.text.scan import Structure

TARGET = 250  # characters, not counting link targets
_SMALL = 120
_TABLE_RULE = re.compile(r"\|?[ :]*-[-| :]*")
# The end of a sentence or of a list item, else the end of a line or word. Link targets are passed over and not counted.
_BREAK = re.compile(
    r"(\]\([^)\s]{0,2000}\))|((?<!e\.g)(?<!i\.e)[.!?][\"')*”]{0,3}\s+(?![a-z])|[。！？]|\n(?= *(?:[-*+]|\d+\.) ))|\n"
)


class Chunk(NamedTuple):
    start: int
    end: int
    table_head: str = ""


def _sentences(text: str, start: int, end: int) -> Iterator[Chunk]:
    unseen = 0
    for match in _BREAK.finditer(text, start, end):
        size = match.end() - start - unseen
        if match[1]:
            unseen += len(match[1])
        elif size > (TARGET * 0.7 if match[2] else TARGET * 1.5) and end - match.end() > _SMALL / 2:
            yield from _at_most(text, start, match.end(), 3 * TARGET + unseen)
            start, unseen = match.end(), 0
    yield from _at_most(text, start, end, 3 * TARGET + unseen)


def _at_most(text: str, start: int, end: int, size: int, separator: str = " ") -> Iterator[Chunk]:
    while end - start > size:
        stop = text.rfind(separator, start + size // 4, start + size // 2) + 1 or start + size // 2
        yield Chunk(start, stop)
        start = stop
    yield Chunk(start, end)


def _paragraph(text: str, start: int, end: int) -> Iterator[Chunk]:
    lines = text[start:end].split("\n")
    rule = next(
        (i for i, line in enumerate(lines[1:3], 1) if "|" in line and _TABLE_RULE.fullmatch(line)),
        0,
    )
    if not rule or len(lines) == rule + 1:
        yield from _sentences(text, start, end)
        return
    head = "\n".join(lines[rule - 1 : rule + 1]) + "\n"
    position = start + sum(len(line) + 1 for line in lines[: rule + 1])
    for line in lines[rule + 1 :]:
        yield Chunk(position, position + len(line), head)
        position += len(line) + 1


def _prose(structure: Structure, start: int, end: int) -> Iterator[Chunk]:
    """A short paragraph, such as a heading, a term or an author's name, goes with the next one."""
    text = structure.text
    held: Chunk | None = None
    position = start
    while position < end:
        stop = text.find("\n\n", position, end)
        stop = end if stop < 0 else stop
        first = stop - len(text[position:stop].lstrip("\n"))
        for chunk in _paragraph(text, first, stop) if text[first:stop].strip() else ():
            is_new_section = structure.headings_between(chunk.start, chunk.start + 1)
            if (
                held
                and held.end - held.start < _SMALL
                and not (held.table_head or chunk.table_head or is_new_section)
            ):
                chunk = Chunk(held.start, chunk.end)
            elif held:
                yield held
            held = chunk
        position = stop + 2
    if held:
        yield held


def split(structure: Structure, start: int, end: int, longest_listing: int) -> Iterator[Chunk]:
    text = structure.text
    for fence in structure.fences_between(start, end):
        yield from _prose(structure, start, fence.start)
        size = longest_listing if fence.end - fence.start <= longest_listing else 3 * TARGET
        yield from _at_most(text, fence.start, fence.end, size, "\n")
        start = fence.end
    yield from _prose(structure, start, end)

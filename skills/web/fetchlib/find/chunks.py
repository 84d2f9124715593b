"""Split Markdown or plain text into sentences, list items, table rows and code blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from fetchlib.text.scan import PAGE_MARK, Structure

PROSE, CODE, ROW = "prose", "code", "row"
LONGEST = 600  # characters of a chunk that has no better place to end
SHORTEST = 40  # anything shorter says nothing alone, and goes with what follows
_LONGEST_ROW = 1500
_LONG_LINE = 350  # a line break ends a chunk only after so many characters
_BLANK_LINES = re.compile(r"\n\s*\n")
# Scanned text may have a blank line after every line, even in the middle of a sentence.
_RUNS_ON = re.compile(r"(?<=[^\n]{35}[a-z,;—-])\n\n(?!\d+[.)] )[\w(]")
_TABLE_HEAD = re.compile(r"((?:.*\n)??)((?=.*\|).*\n(?=.*\|)(?=.*-)[-| :]+\n)")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) ")
_BREAK = re.compile(
    r"(?P<target>\]\([^)\s]{0,2000}\))"
    r"|(?P<item>\n *(?=(?:[-*+•]|\d{1,3}[.)]) ))"
    r"|(?P<sentence>[.!?](?<!e\.g\.)(?<!i\.e\.)(?<! al\.)(?<!Fig\.)(?<! vs\.)(?<!\s[A-Z]\.)"
    r"[\"')*”]{0,3} +(?![a-z\s])|[.!?](?=\n+ *[A-Z])|[。！？।][」”]?)"
    r"|\n"
)


class Chunk(NamedTuple):
    start: int
    end: int
    paragraph: tuple[int, int]  # the paragraph, table or code block that it is part of
    kind: str = PROSE
    table_head: str = ""
    item: int = -1  # where the list item or row starts that it is part of


def is_sentence(text: str) -> bool:
    return text.rstrip(")\"'*”").endswith((".", ":", "!", "。", "।"))


def at_most(text: str, start: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """Parts that end with a line, else with a word."""
    while end - start > size:
        earliest, latest = start + size // 4, start + size // 2
        gaps = (text.rfind(gap, earliest, latest) + 1 for gap in "\n ,")
        stop = next(filter(None, gaps), latest)
        yield start, stop
        start = stop
    yield start, end


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Link targets are neither counted nor cut."""
    unseen = 0
    for match in _BREAK.finditer(text, start, end):
        if match["target"]:
            unseen += len(match[0])
            continue
        least = SHORTEST if match.lastgroup else _LONG_LINE
        is_long_item = match["item"] and unseen  # a link in a list stands alone
        if match.end() - start - unseen > least or is_long_item:
            yield from at_most(text, start, match.end(), LONGEST + unseen)
            start, unseen = match.end(), 0
    yield from at_most(text, start, end, LONGEST + unseen)


def _prose(text: str, paragraph: tuple[int, int], end: int) -> Iterator[Chunk]:
    item = -1
    for span in _sentences(text, paragraph[0], end):
        start, stop = _trimmed(text, *span)
        if _ITEM.match(text, start):
            item = start
        if start < stop:
            yield Chunk(start, stop, paragraph, item=item)


def _paragraph(text: str, start: int, end: int) -> Iterator[Chunk]:
    opening = text[start : min(start + 8 * LONGEST, end)]
    head = _TABLE_HEAD.match(opening) if "|" in opening else None
    if not head:
        yield from _prose(text, (start, end), end)
        return
    yield from _prose(text, (start, end), start + head.end(1))
    position, table_head = start + head.end(), head[2]
    for row in text[position:end].split("\n"):
        span = _trimmed(text, position, position + len(row))
        for part in _sentences(text, *span) if len(row) > _LONGEST_ROW else [span]:
            first, last = _trimmed(text, *part)
            if first < last:
                yield Chunk(first, last, (start, end), ROW, table_head, span[0])
        position += len(row) + 1


def _between_blank_lines(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for blank in _BLANK_LINES.finditer(text, start, end):
        if not _RUNS_ON.match(text, blank.start(), end):
            yield start, blank.start()
            start = blank.end()
    yield start, end


def _paragraphs(structure: Structure, start: int, end: int) -> Iterator[Chunk]:
    text = structure.text
    for first, last in _between_blank_lines(text, start, max(start, end)):
        mark = structure.page_starts and re.compile(PAGE_MARK).match(text, first, last)
        first, last = _trimmed(text, mark.end() if mark else first, last)
        if first < last:
            yield from _paragraph(text, first, last)


def _lines(text: str, span: tuple[int, int], longest: int) -> Iterator[Chunk]:
    size = longest if span[1] - span[0] <= longest else LONGEST
    for start, end in at_most(text, *span, size):
        if text[start:end].strip():
            yield Chunk(start, end, span, CODE)


def split(structure: Structure, start: int, end: int, longest_code: int) -> Iterator[Chunk]:
    """The chunks of a range that holds no heading. A code block up to `longest_code` is one."""
    if not structure.is_prose:
        for span in _between_blank_lines(structure.text, start, end):
            yield from _lines(structure.text, span, LONGEST)
        return
    around = structure.fence_around(start)
    for fence in [*filter(None, [around]), *structure.fences_between(start, end)]:
        yield from _paragraphs(structure, start, fence.start)
        span = max(fence.start, start), min(fence.end, end)
        if fence is around:  # the description of an option, in a manual page that is all code
            yield from _paragraphs(structure, span[0], min(fence.code_end, end))
        else:
            yield from _lines(structure.text, span, longest_code)
        start = span[1]
    yield from _paragraphs(structure, start, end)

"""Paragraphs, notes and tables of Office and Hangul files, as Markdown."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, product
from typing import NamedTuple

from fetchlib.formats.package import Conversion
from fetchlib.markdown.write import DEEPEST_LEVEL, code_block
from fetchlib.markdown.write import table as markdown_table
from fetchlib.markup.blocks import raised
from fetchlib.markup.blocks.block import BOLD, ITALIC, MONOSPACE, STRUCK, VERBATIM
from fetchlib.markup.parse.tree import Element
from fetchlib.markup.render.inline import styled, wrapped
from fetchlib.markup.render.targets import Targets

__all__ = ["BOLD", "ITALIC", "MONOSPACE", "STRUCK", "VERBATIM"]
RAISED, LOWERED = 1 << 16, 1 << 17  # clear of the bits of the other styles
SCRIPTS = {"superscript": RAISED, "subscript": LOWERED}
PROSE, ITEM, CODE_LINE = "prose", "item", "code"
JOINED_LEFT, JOINED_UP = "←", "↑"
_MERGED = f"{JOINED_LEFT} or {JOINED_UP} stands in a cell that is merged with the one it points to"
TRACKED = "the file has tracked changes, and is shown as if all were accepted"
_LONGEST_LABEL = 60
_FIGURE = r"(?<![^\W\d])\d"  # the one digit of a name such as Q1 is none
_MISREAD_AT_LINE_START = r"(?m)^(?=#{1,6} |```|~~~|[-=]{3,}$|\[page \d+\]$)"

Place = tuple[int, int]  # a row and a column
Label = tuple[str, int]  # of a list item, with its depth


class Span(NamedTuple):
    text: str
    style: int = 0
    url: str = ""


class Paragraph(NamedTuple):
    text: str
    kind: str = PROSE


def _with_scripts_written(spans: Iterable[Span]) -> list[Span]:
    """10 with a raised 6 is not 106. A line that is all raised has no base to be raised from."""
    groups = groupby((span for span in spans if span.text), lambda span: (span.style, span.url))
    done = [Span("".join(span.text for span in same), *look) for look, same in groups]
    if all(span.style & (RAISED | LOWERED) for span in done):
        return done
    texts = ["", *(span.text for span in done), ""]
    for index, span in enumerate(done):
        if span.style & (RAISED | LOWERED):
            script = Element("span", {}, None)
            script.children.append(span.text)
            before, after = texts[index][-_LONGEST_LABEL:], texts[index + 2]
            text = raised.written(script, bool(span.style & RAISED), before, after, lambda _: False)
            done[index] = span._replace(text=text)
    return done


def linked(text: str, url: str) -> str:
    target = Targets("").resolve(url) if ":" in url else ""
    if not target or target.rstrip("/") == text.strip().rstrip("/"):
        return text
    return wrapped(text, "[", f"]({target})")


def inline(spans: Iterable[Span], without: int = 0) -> str:
    allowed, parts = ~(without | RAISED | LOWERED), []
    for url, group in groupby(_with_scripts_written(spans), lambda span: span.url):
        text = styled([(span.text, span.style, None) for span in group], allowed)
        parts.append(linked(text, url))
    return "\n".join(filter(None, map(str.strip, "".join(parts).split("\n"))))


def escaped(text: str) -> str:
    """A line of a document that starts with # is no heading."""
    return re.sub(_MISREAD_AT_LINE_START, r"\\", text)


def heading(level: int, text: str) -> str:
    return f"{'#' * min(level, DEEPEST_LEVEL)} {' '.join(text.split())}"


def item(label: str, level: int, text: str) -> Paragraph:
    """`label` is "-" for a bullet, and empty for a further paragraph of an item."""
    if label not in ("", "-") and not re.fullmatch(r"\d+[.)]", label):
        label = f"- {label}"
    indent = "   " * level
    text = escaped(text).replace("\n", f"\n{indent}  ")
    return Paragraph(f"{indent}{label or ' '} {text}", ITEM)


def paragraph(spans: Iterable[Span], label: Label | None, heading_level: int = 0) -> Paragraph:
    text = inline(spans, BOLD | ITALIC if heading_level else 0)
    number = label[0] if label and label[0] != "-" else ""
    if not text:
        return Paragraph(number)
    if heading_level:
        return Paragraph(heading(heading_level, f"{number} {text}"))
    return item(*label, text) if label else Paragraph(escaped(text))


def from_above(text: str) -> str:
    """For a cell merged with the one above. A label is repeated; a figure would count twice."""
    is_label = len(text) <= _LONGEST_LABEL and not re.search(_FIGURE, text)
    return text if is_label else JOINED_UP


def between(numbers: list[int], first: int, last: int) -> list[int]:
    return numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]


def merged(
    text: str, first: Place, last: Place, rows: list[int], columns: list[int]
) -> dict[Place, str]:
    """What stands in the other places of a merged cell, among these rows and columns."""
    (top, left), (bottom, right) = first, last
    across = product(between(rows, top, bottom), between(columns, left + 1, right))
    below = product(between(rows, top + 1, bottom), [left])
    return dict.fromkeys(across, JOINED_LEFT) | dict.fromkeys(below, from_above(text))


def table(conversion: Conversion, rows: list[list[str]], is_nested: bool = False) -> str:
    if not any(map(any, rows)):
        return ""
    conversion.count_cells(len(rows) * max(map(len, rows)))
    if any(JOINED_LEFT in row or JOINED_UP in row for row in rows):
        conversion.note(_MERGED)
    return "\n".join(map("; ".join, rows)) if is_nested else markdown_table(rows)


def joined(paragraphs: Iterable[Paragraph]) -> Iterator[str]:
    for kind, group in groupby(paragraphs, lambda each: each.kind):
        texts = [each.text for each in group]
        if kind == PROSE:
            yield from filter(None, texts)
        elif kind == ITEM:
            yield "\n".join(texts)
        elif any(texts):
            yield code_block("\n".join(texts).strip("\n"))


def margins(kind: str, texts: Iterable[str]) -> list[str]:
    """Page headers or footers. They may say "Draft"; a bare page number says nothing."""
    lines = dict.fromkeys(" ".join(text.split()) for text in texts)
    return [f"Page {kind}: {line}" for line in lines if any(map(str.isalpha, line))]


class Footnotes:
    """A note or comment follows the block that cites it."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._waiting: list[tuple[str, Callable[[], str]]] = []

    def cite(self, series: str, write: Callable[[], str]) -> str:
        self._counts[series] += 1
        self._waiting.append((f"[^{series}{self._counts[series]}]", write))
        return self._waiting[-1][0]

    def _take(self) -> Iterator[Paragraph]:
        for mark, write in self._waiting:  # which grows if a note has notes of its own
            yield Paragraph(f"{mark}: " + write().replace("\n", "\n    "))
        self._waiting = []

    def among(self, paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
        for each in paragraphs:
            yield each
            if each.kind == PROSE:  # a list is not broken for a note
                yield from self._take()
        yield from self._take()

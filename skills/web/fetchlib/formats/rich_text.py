"""Paragraphs, notes and tables of Office and Hangul files, as Markdown.

Each reader turns a paragraph of its format into `Span`s of styled text. `paragraph` writes those as
one `Paragraph`, and `joined` gathers paragraphs into blocks, such as the items of one list:

    paragraph([Span("Pay "), Span("now", BOLD)], Label("2.", 0)).text == "2. Pay **now**"
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from itertools import groupby, product

from fetchlib.base.typed import NamedTuple
from fetchlib.formats.numbering import Label
from fetchlib.formats.package import Conversion
from fetchlib.markdown import write
from fetchlib.markup.blocks import raised
from fetchlib.markup.blocks.block import BOLD, ITALIC, MONOSPACE, STRUCK, VERBATIM, Run
from fetchlib.markup.parse.tree import Element
from fetchlib.markup.render.inline import styled
from fetchlib.markup.render.targets import Targets

__all__ = ["BOLD", "ITALIC", "MONOSPACE", "STRUCK", "VERBATIM"]
RAISED = 1 << 16  # clear of the bits of the other styles
LOWERED = 1 << 17
SCRIPTS = {"superscript": RAISED, "subscript": LOWERED}
JOINED_LEFT = "←"
JOINED_UP = "↑"
_MERGED = f"{JOINED_LEFT} or {JOINED_UP} stands in a cell that is merged with the one it points to"
TRACKED = "the file has tracked changes, and is shown as if all were accepted"
_LONGEST_LABEL = 60  # characters
_FIGURE = r"(?<![^\W\d])\d"  # the one digit of a name such as Q1 is none


class Kind(Enum):
    PROSE = auto()
    ITEM = auto()
    CODE_LINE = auto()
    # These two get their # marks from titles.with_levels.
    HEADING = auto()
    BOXED_TITLE = auto()


class Place(NamedTuple):
    row: int
    column: int


class Span(NamedTuple):
    text: str
    style: int = 0
    url: str = ""


class Paragraph(NamedTuple):
    text: str
    kind: Kind = Kind.PROSE
    level: int = 0  # of a heading
    style: str = ""  # of a boxed title's number


def _with_scripts_written(spans: Iterable[Span]) -> list[Span]:
    """Write 10 with a raised 6 as 10^6. A line that is all raised has no base, and stays plain."""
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
    return write.link(text, target)


def inline(spans: Iterable[Span], without: int = 0) -> str:
    """`without` has the bits of the styles that are not to show."""
    allowed = ~(without | RAISED | LOWERED)
    parts: list[str] = []
    for url, group in groupby(_with_scripts_written(spans), lambda span: span.url):
        text = linked(styled([Run(span.text, span.style) for span in group], allowed), url)
        if url and parts:
            parts[-1] = write.before_link(parts[-1])
        parts.append(text)
    return "\n".join(filter(None, map(str.strip, "".join(parts).split("\n"))))


def heading(level: int, text: str) -> str:
    return write.heading(min(level, write.DEEPEST_LEVEL), " ".join(text.split()))


def item(label: str, level: int, text: str) -> Paragraph:
    """`label` is "-" for a bullet, and empty for a further paragraph of an item."""
    if label not in ("", "-") and not re.fullmatch(r"\d+[.)]", label):
        label = f"- {label}"
    indent = "   " * level
    text = write.paragraph(text).replace("\n", f"\n{indent}  ")
    return Paragraph(f"{indent}{label or ' '} {text}", Kind.ITEM)


def paragraph(spans: Iterable[Span], label: Label | None, heading_level: int = 0) -> Paragraph:
    text = inline(spans, BOLD | ITALIC if heading_level else 0)
    number = label.text if label and label.text != "-" else ""
    if not text:
        return Paragraph(number)
    if heading_level:
        return Paragraph(f"{number} {text}", Kind.HEADING, heading_level)
    return item(label.text, label.depth, text) if label else Paragraph(write.paragraph(text))


def from_above(text: str) -> str:
    """Fill a cell that is merged with the one above: repeat a label, but never a figure."""
    is_label = len(text) <= _LONGEST_LABEL and not re.search(_FIGURE, text)
    return text if is_label else JOINED_UP


def between(numbers: list[int], first: int, last: int) -> list[int]:
    return numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]


def merged(
    text: str, first: Place, last: Place, rows: list[int], columns: list[int]
) -> dict[tuple[int, int], str]:
    """Return the text for each other place of a merged cell, among these rows and columns."""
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
    return "\n".join(map("; ".join, rows)) if is_nested else write.table(rows)


def joined(paragraphs: Iterable[Paragraph]) -> Iterator[str]:
    for kind, group in groupby(paragraphs, lambda each: each.kind):
        texts = [each.text for each in group]
        if kind is Kind.ITEM:
            yield "\n".join(texts)
        elif kind is not Kind.CODE_LINE:
            yield from filter(None, texts)
        elif any(texts):
            yield write.code_block("\n".join(texts).strip("\n"))


def margins(kind: str, texts: Iterable[str]) -> list[str]:
    """Write page headers or footers, which may say "Draft". Bare page numbers are left out."""
    lines = dict.fromkeys(" ".join(text.split()) for text in texts)
    return [f"Page {kind}: {line}" for line in lines if any(map(str.isalpha, line))]


class Footnotes:
    """A note or comment follows the block that cites it."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._waiting: list[tuple[str, Callable[[], str]]] = []

    def cite(self, series: str, text_of: Callable[[], str]) -> str:
        self._counts[series] += 1
        self._waiting.append((f"[^{series}{self._counts[series]}]", text_of))
        return self._waiting[-1][0]

    def _take(self) -> Iterator[Paragraph]:
        for mark, text_of in self._waiting:  # which grows if a note has notes of its own
            yield Paragraph(f"{mark}: " + text_of().replace("\n", "\n    "))
        self._waiting = []

    def among(self, paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
        for each in paragraphs:
            yield each
            if each.kind is Kind.PROSE:  # a list is not broken for a note
                yield from self._take()
        yield from self._take()

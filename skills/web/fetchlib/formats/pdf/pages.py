"""From the output of `pdftotext -bbox` to the text of each page."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import normalize

from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.sanitize import clean, one_line
from fetchlib.errors import over_limit
from fetchlib.formats.pdf import breaks, columns, direction
from fetchlib.formats.pdf.lines import MINUS, PrintedLine, lines_of, texts_of
from fetchlib.formats.pdf.words import Word, fitted, without_leaders, without_slanted, word_at
from fetchlib.text.structure import page_mark

_PLACE = r'"(-?[0-9]{1,7}\.[0-9]+)"'
_WORD = re.compile(f"<word xMin={_PLACE} yMin={_PLACE} xMax={_PLACE} yMax={_PLACE}>([^<]*)")
# Ligatures, Arabic letters in their joined shapes, and radicals that stand for Chinese characters.
_SHAPES = re.compile("[\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]+")
_NO_LETTER = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")
_TEX_LIGATURES = dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x1B))  # in its bitmap fonts
_GARBLED = 0.15  # the share of such characters; formulas and bullets use a few
_LEAST_GARBLED = 20


class PrintedPage(NamedTuple):
    text: str
    is_garbled: bool
    slanted: str

    def with_slanted(self) -> str:
        return f"{self.text}\n\nSlanted text: {self.slanted}" if self.slanted else self.text


def _legible(text: str) -> str:
    """A sign without a name may be an operator, so it leaves a trace."""
    if text.endswith("\xad"):
        text = text[:-1] + "-"
    if re.search("[a-z]{2}", text):
        text = text.translate(_TEX_LIGATURES)
    return " ".join(clean(_CONTROL.sub("\ufffd", text)).split())


def _cleaned(words: list[Word]) -> Iterator[Word]:
    """What is unseen goes first, so that it cannot hide a mark from the later steps."""
    for word in words:
        if not (word.text.isascii() and word.text.isprintable()):
            word = word._replace(text=_legible(word.text))
        if word.text.strip():
            yield word


def _is_garbled(text: str) -> bool:
    return len(_NO_LETTER.findall(text)) > max(_GARBLED * len(text), _LEAST_GARBLED)


def _lines(words: list[Word], gutters: list[float]) -> tuple[list[PrintedLine], list[float]]:
    """A page that runs from right to left is read in a mirror."""
    letters = "".join([word.text for word in words])
    has_leftward = direction.has_leftward(letters)
    is_mirrored = has_leftward and direction.is_mostly_leftward(letters)
    if is_mirrored:
        words = [word_at(-w.right, w.top, -w.left, w.bottom, w.text[::-1]) for w in reversed(words)]
    regions, gutters = columns.regions(words, gutters)
    lines = [line for rows in regions for line in lines_of(rows)]
    if has_leftward:
        texts = direction.in_reading_order([line.text for line in lines], is_mirrored)
        lines = [line._replace(text=text) for line, text in zip(lines, texts)]
    return lines, gutters


def _plain(line: PrintedLine) -> PrintedLine:
    if line.text.isascii():
        return line
    return line._replace(text=_SHAPES.sub(lambda shapes: normalize("NFKC", shapes[0]), line.text))


def _pages(output: Iterable[str]) -> Iterator[list[str]]:
    rows, size = [], 0
    for row in output:
        rows.append(row)
        size += max(len(row) - row.find(">") - len("</word>"), 0)
        if size > MAX_PAGE:
            raise over_limit("20 MB of text")
        if "</page>" in row:
            yield rows
            rows = []


def _words(rows: Iterable[str]) -> Iterator[Word]:
    for match in filter(None, map(_WORD.search, rows)):
        left, top, right, bottom, text = match.groups()
        text = html.unescape(text) if "&" in text else text
        yield word_at(float(left), float(top), float(right), float(bottom), text)


def read(output: Iterable[str], straight: Iterable[str] = ()) -> tuple[str, list[PrintedPage]]:
    """The title and the pages. `straight` is the same output without slanted text."""
    title = ""
    pages: list[list[PrintedLine]] = []
    garbled: list[bool] = []
    asides: list[str] = []
    gutters: list[float] = []
    shrinkage: dict[float, int] = {}
    straight_pages = _pages(straight)
    for rows in _pages(output):
        title = title or "".join(row for row in rows if row.startswith("<title>"))
        kept = next(straight_pages, rows)
        words, aside = without_slanted(list(_words(kept)), sorted(_words(set(rows) - set(kept))))
        asides.append(_legible(aside))
        garbled.append(_is_garbled("".join([word.text for word in words])))
        words = fitted(without_leaders(list(_cleaned(words))), shrinkage)
        lines, gutters = _lines(words, gutters)
        pages.append(list(map(_plain, lines)))
    texts = texts_of(breaks.mended(pages))
    # Manuals print the hyphens of options as minus signs, which no shell accepts.
    texts = [text.replace(MINUS, "-") for text in texts]
    title = one_line(html.unescape(title.removeprefix("<title>").partition("<")[0]))
    return title, list(map(PrintedPage, texts, garbled, asides))


def joined(texts: list[str]) -> str:
    marked = (f"{page_mark(number)}\n\n{text}" for number, text in enumerate(texts, 1))
    return "\n\n".join(map(str.rstrip, marked))

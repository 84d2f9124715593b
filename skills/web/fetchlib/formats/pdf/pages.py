"""From the output of `pdftotext -bbox` to the text of each page.

That output has a line for each word, such as `<word xMin="72.0" ... yMax="84.0">Tern</word>`.
A page's words are turned upright (turns.py), marked where struck (strikes.py), put in reading
order (columns.py) and set as lines (lines.py). Broken words (breaks.py) and headings are judged
last, by the whole file.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import sub
from unicodedata import is_normalized, normalize

from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.sanitize import clean, is_clean, one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import over_limit
from fetchlib.formats.pdf import breaks, columns, direction, links, strikes, turns
from fetchlib.formats.pdf.drawings import Drawing
from fetchlib.formats.pdf.gutters import gutters_of
from fetchlib.formats.pdf.lines import MINUS, PrintedLine, lines_of, texts_of
from fetchlib.formats.pdf.words import (
    Box,
    Word,
    cells_of,
    fitted,
    letters_of,
    without_leaders,
    without_overprints,
    word_at,
)
from fetchlib.text.structure import page_mark

_PLACE = r'"(-?[0-9]{1,7}\.[0-9]+)"'
_WORD = re.compile(f"<word xMin={_PLACE} yMin={_PLACE} xMax={_PLACE} yMax={_PLACE}>([^<]+)")
# Ligatures, Arabic letters in their joined shapes, and radicals that stand for Chinese characters.
_SHAPES = "[\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]+"
_NO_LETTER = "[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]"
_CONTROL = "[\0-\x08\x0b-\x1f\x7f-\x9f]"
_TEX_LIGATURES = dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x1B))  # in its bitmap fonts
_GARBLED = 0.15  # the share of such characters; formulas and bullets use a few
_LEAST_GARBLED = 20  # characters
_LARGEST_PAGE = 10 * MAX_PAGE  # bytes of pdftotext's output


class PrintedPage(NamedTuple):
    text: str
    is_garbled: bool
    slanted: str
    links: dict[str, str]  # the words of each URL

    def with_slanted(self) -> str:
        return f"{self.text}\n\nSlanted text: {self.slanted}" if self.slanted else self.text


def _legible(text: str) -> str:
    """Remove what is invisible. A sign that has no name may be an operator, so it becomes �."""
    if text.endswith("\xad"):
        text = text[:-1] + "-"
    if re.search("[a-z]{2}", text):
        text = text.translate(_TEX_LIGATURES)
    return " ".join(clean(re.sub(_CONTROL, "\ufffd", text)).split())


def _cleaned(words: list[Word]) -> list[Word]:
    """Remove invisible characters early, so that they cannot hide a mark from the later steps."""
    if not is_clean(letters_of(words)):
        words = [w if is_clean(w.text) else w._replace(text=_legible(w.text)) for w in words]
    return [word for word in words if word.text.strip()]


def _is_garbled(text: str) -> bool:
    if text.isprintable() and "\ufffd" not in text:
        return False
    return len(re.findall(_NO_LETTER, text)) > max(_GARBLED * len(text), _LEAST_GARBLED)


def _lines(group: turns.Upright, earlier: list[float]) -> tuple[list[PrintedLine], list[float]]:
    """Return the lines and the gutters. Text that runs from right to left is read in a mirror."""
    words, drawn = strikes.marked(group.words, group.lines), group.lines
    letters = letters_of(words)
    has_leftward = direction.has_leftward(letters)
    is_mirrored = has_leftward and direction.is_mostly_leftward(letters)
    if is_mirrored:
        words = [word_at(-w.right, w.top, -w.left, w.bottom, w.text[::-1]) for w in reversed(words)]
        drawn = [Box(-line.right, line.top, -line.left, line.bottom) for line in drawn]
    cells = cells_of(words)
    gutters = gutters_of(cells, earlier)
    lines = [line for rows in columns.regions(cells, gutters, drawn) for line in lines_of(rows)]
    if has_leftward:
        texts = direction.in_reading_order([line.text for line in lines], is_mirrored)
        lines = [line._replace(text=text) for line, text in zip(lines, texts)]
    return lines, gutters


def _plain(line: PrintedLine) -> PrintedLine:
    if is_normalized("NFKC", line.text):
        return line
    return line._replace(text=re.sub(_SHAPES, lambda run: normalize("NFKC", run[0]), line.text))


def split(output: Iterable[bytes]) -> Iterator[str]:
    """Cut pdftotext's output, which comes in runs of whole lines, into pages."""
    waiting = bytearray()
    for run in output:
        *ends, rest = run.split(b"</page>")
        for end in ends:
            yield (waiting + end).decode(errors="replace")
            waiting.clear()
        waiting += rest
        if len(waiting) > _LARGEST_PAGE:
            raise over_limit("20 MB of text")


def _words(page: str) -> list[Word]:
    """Built a field at a time, which is twice as fast as a word at a time."""
    found = _WORD.findall(page)
    if not found:
        return []
    *places, texts = zip(*found)
    left, top, right, bottom = (list(map(float, column)) for column in places)
    heights = [height if height > 1 else 1 for height in map(sub, bottom, top)]
    plain = [html.unescape(text) if "&" in text else text for text in texts]
    return list(map(tuple.__new__, repeat(Word), zip(left, top, right, bottom, heights, plain)))


class Reader:
    """Takes the pages one by one, and gives their texts at the end."""

    def __init__(self) -> None:
        self.title = ""
        self._size = 0  # characters
        self._pages: list[PrintedPage] = []  # as yet without their text
        self._lines: list[list[PrintedLine]] = []
        self._gutters: list[float] = []
        self._shrinkage: dict[float, int] = {}

    def add(self, page: str, drawing: Drawing, level_page: str = "") -> None:
        """`level_page` is the same page from -nodiag, if it may have slanted text."""
        if not self._pages:
            title = page.partition("<title>")[2].partition("<")[0]
            self.title = one_line(html.unescape(title))
        words, slanted = _words(page), ""
        if level_page:
            words, slanted = turns.without_slanted(words, _words(level_page))
        letters = letters_of(words)
        self._size += len(letters) + len(words)
        if self._size > MAX_PAGE:
            raise over_limit("20 MB of text")
        words = fitted(without_leaders(_cleaned(without_overprints(words))), self._shrinkage)
        lines: list[PrintedLine] = []
        groups = turns.upright_groups(words, drawing)
        for group in groups:
            is_main = 2 * len(group.words) > len(words)
            found, gutters = _lines(group, self._gutters if is_main else [])
            self._gutters = gutters if is_main else self._gutters
            lines += map(_plain, found)
        self._lines.append(lines)
        labels = links.labelled(drawing.links, words)
        self._pages.append(PrintedPage("", _is_garbled(letters), _legible(slanted), labels))

    def pages(self) -> list[PrintedPage]:
        texts = texts_of(breaks.mended(self._lines))
        # Manuals print the hyphens of options as minus signs, which no shell accepts.
        texts = [text.replace(MINUS, "-") for text in texts]
        return [page._replace(text=text) for page, text in zip(self._pages, texts)]


def joined(texts: list[str]) -> str:
    marked = (f"{page_mark(number)}\n\n{text}" for number, text in enumerate(texts, 1))
    return "\n\n".join(map(str.rstrip, marked))

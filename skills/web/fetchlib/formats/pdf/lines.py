"""Write a PDF's rows as text, with cells kept apart and headings marked.

A cell is set at the column of text that matches its place on the page, so the cells of a table line
up as in `pdftotext -layout`. A short paragraph in larger type than the body becomes a heading.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from itertools import accumulate, compress

from fetchlib.base.typed import NamedTuple
from fetchlib.formats.pdf.words import Row, Word, middle, typical

# Shares of the type's height.
_TOUCHING = 0.1  # a narrower gap is no space
_WIDE_GAP = 1.0  # between cells
_PARAGRAPH_GAP = 0.45  # more than between lines
_SCRIPT_SHIFT = 0.2  # of a raised figure
_RAGGED = 2.5  # by which a full line may fall short of the margin
# One type's height over another's.
_SMALLER = 0.85
_HEADING = 1.15
_MAIN_HEADING = 1.5
# Characters.
_LONGEST_HEADING = 150
_LONGEST_NUMBER = 12  # of a section
_WIDEST_LINE = 200

_ALIGNED_ROWS = 3  # whose cells start at one place, to make it the edge of a column
_MORE_THAN_A_SPACE = 1.2  # times the gap before
_BODY_SHARE = 0.7  # of all text, which is no larger than the body's type
_NOT_A_TITLE = (".", ",", ";", "-", "。")
MINUS = "\u2212"
_ORDINALS = ("st", "nd", "rd", "th")
_SECTION_NUMBER = r"[\dA-Z]{1,3}(?:\.\d{1,3}){1,5}"  # such as 4.2 or A.1.3
_ENDS_IN_WORD = r"(?<!\S)(?![IVX]+\b)[^\W\d]{2,}:?$"  # as "Factory name" does, but not "Part II"


class PrintedLine(NamedTuple):
    text: str
    height: float
    after_gap: bool
    cells: int
    last_cell: int  # the column of text at which it starts
    is_full: bool  # it reaches the margin


def _joint(before: Word, word: Word) -> str:
    """Return what goes between two words that nearly touch, such as ^ before a raised figure."""
    if word.left - before.right >= _TOUCHING * before.height:
        return " "
    last = before.text[-1]
    takes_script = last.isalnum() or last == ")"
    if takes_script and word.text[0] == MINUS:  # its font's box is too tall to tell its size by
        return "^" if word.top - before.top < _SCRIPT_SHIFT * before.height else ""
    if (takes_script or word.text[0].isdigit()) and word.height < _SMALLER * before.height:
        is_raised = before.bottom - word.bottom > _SCRIPT_SHIFT * before.height
        if is_raised and word.text not in _ORDINALS:
            return "^"
        if not is_raised and last.isdigit():
            return "_"
    return " " if last.isdigit() and word.text[0].isdigit() else ""


def _wide_gaps(row: list[Word]) -> list[bool]:
    """For each word but the first, whether it starts a cell."""
    return [b.left - a.right > _WIDE_GAP * a.height for a, b in zip(row, row[1:])]


def _is_crowded_cell(words: list[Word], index: int) -> bool:
    """Whether more than a space stands before a word that starts where cells of other rows do."""
    if index < 2:
        return False
    earlier, before, word = words[index - 2 : index + 1]
    space = max(before.left - earlier.right, _TOUCHING * word.height)
    return word.left - before.right > _MORE_THAN_A_SPACE * space


class _Setter:
    """Sets each cell at its place on the page, so that an empty one shifts no other."""

    def __init__(self, rows: list[list[Word]]) -> None:
        widths = [(word.right - word.left) / len(word.text) for row in rows for word in row]
        self._letter = max(middle(widths), 1)
        self._margin = min(row[0].left for row in rows)
        self._apart = [_wide_gaps(row) for row in rows]
        starts = (compress(row[1:], apart) for row, apart in zip(rows, self._apart))
        edges = Counter(round(word.left) for words in starts for word in words)
        self._edges = {edge for edge, count in edges.items() if count >= _ALIGNED_ROWS}

    def _column(self, word: Word) -> int:
        return min(round((word.left - self._margin) / self._letter), _WIDEST_LINE)

    def text(self, number: int, row: list[Word]) -> tuple[str, list[int]]:
        """Return the row's text, and the columns at which its cells start."""
        starts = [self._column(row[0])]
        text = " " * starts[0] + row[0].text
        for index, is_apart in enumerate(self._apart[number], 1):
            word = row[index]
            is_aligned = self._edges and round(word.left) in self._edges
            if is_apart or (is_aligned and _is_crowded_cell(row, index)):
                starts.append(max(self._column(word), len(text) + 2))
                text += " " * (starts[-1] - len(text)) + word.text
            elif word.left - row[index - 1].right >= _TOUCHING * word.height:
                text += " " + word.text
            else:
                text += _joint(row[index - 1], word) + word.text
        return text, starts


def lines_of(region: list[Row]) -> list[PrintedLine]:
    rows = [[word for cell in sorted(row) for word in cell] for row in region]
    setter = _Setter(rows)
    far_margin = sorted(row[-1].right for row in rows)[len(rows) * 9 // 10]
    samples = list(map(typical, rows))
    gaps = [word.top - above.bottom for above, word in zip(samples, samples[1:])]
    usual_gap = max(sorted(gaps)[len(gaps) // 4], 0) if gaps else 0
    lines = []
    for number, (row, word, gap) in enumerate(zip(rows, samples, [float("inf"), *gaps])):
        after_gap = gap - usual_gap > _PARAGRAPH_GAP * word.height
        height = min(word.height, middle([word.height for word in row]))
        text, starts = setter.text(number, row)
        is_full = far_margin - row[-1].right < _RAGGED * height
        lines.append(PrintedLine(text, height, after_gap, len(starts), starts[-1], is_full))
    return lines


def _heading(lines: list[PrintedLine], body_height: float) -> str:
    """Return large lines as a Markdown heading, or "" if they do not read like one."""
    words = " ".join(word for line in lines for word in line.text.split())
    if len(words) > _LONGEST_HEADING or words.endswith(_NOT_A_TITLE):
        return ""
    number = re.match(_SECTION_NUMBER, words)
    name = words[number.end() :] if number else words
    if sum(map(str.isalpha, name)) * 2 < len(name) + 2 or words.startswith("\\"):
        return ""
    level = 1 if lines[0].height >= _MAIN_HEADING * body_height else 2
    if number:
        level = min(number[0].count(".") + 2, 6)
    return f"{'#' * level} {words}"


def _is_large(line: PrintedLine, body_height: float) -> bool:
    """Two cells may be a section's number and title, but not a label and its value or page."""
    if line.height < _HEADING * body_height or line.cells > 2:
        return False
    first, last = line.text[: line.last_cell].strip(), line.text[line.last_cell :]
    is_number = len(first) <= _LONGEST_NUMBER and not re.search(_ENDS_IN_WORD, first)
    return not first or (is_number and not last.isdigit())


def _paragraphs(lines: list[PrintedLine], body_height: float) -> list[list[PrintedLine]]:
    paragraphs: list[list[PrintedLine]] = []
    for line in lines:
        if line.after_gap or not paragraphs:
            paragraphs.append([line])
            continue
        first = paragraphs[-1][0]
        is_like_first = _SMALLER < line.height / first.height < 1 / _SMALLER
        is_numbered = line.text.lstrip()[:1].isdigit()
        goes_on = is_like_first and _is_large(line, body_height) and not is_numbered
        if _is_large(first, body_height) and not goes_on:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _unmarked(text: str) -> str:
    """A line of the page must not pass for a heading or the start of another page."""
    return " " + text if text.startswith(("#", "[page ")) else text


def _page_text(lines: list[PrintedLine], body_height: float) -> str:
    parts = []
    for paragraph in _paragraphs(lines, body_height):
        heading = _heading(paragraph, body_height) if _is_large(paragraph[0], body_height) else ""
        parts.append(heading or "\n".join([_unmarked(line.text) for line in paragraph]))
    return "\n\n".join(parts)


def _body_height(pages: list[list[PrintedLine]]) -> float:
    """Return the height of the body's type. The commonest may be that of code or references."""
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[round(line.height, 1)] += len(line.text.strip())
    heights = sorted(sizes)
    totals = list(accumulate(sizes[height] for height in heights))
    return heights[bisect_left(totals, _BODY_SHARE * totals[-1])] if heights else 1


def texts_of(pages: list[list[PrintedLine]]) -> list[str]:
    body_height = _body_height(pages)
    return [_page_text(page, body_height) for page in pages]

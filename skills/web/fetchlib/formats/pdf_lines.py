"""Write a PDF's rows as text: cells kept apart, headings marked, and broken words mended."""

from __future__ import annotations

import re
from collections import Counter
from statistics import median
from typing import NamedTuple

from fetchlib.formats.pdf_columns import Row, Word

# Each is a share of the type's height.
_TOUCHING, _WIDE_GAP, _PARAGRAPH_GAP, _SCRIPT_SHIFT = 0.1, 1.0, 0.45, 0.2
_SMALLER, _HEADING, _MAIN_HEADING = 0.85, 1.15, 1.5
_LONGEST_HEADING, _WIDEST_LINE = 100, 200
_BROKEN_WORD = re.compile(
    r"(?<!\S)(\S{1,60})([-\u2010\xad])\n {0,8}([^\s#]\S{0,60})(?: +|(?=\n)|\Z)"
)
_LETTERS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Parts that make a compound where the document itself gives no hint.
_FIRST_PARTS = frozenset("well self non high low long short read built cross real third".split())
_LAST_PARTS = frozenset("based like only free specific known level time term wide".split())


class Line(NamedTuple):
    text: str
    height: float
    after_gap: bool


def _joint(before: Word, word: Word) -> str:
    """What stands between two words that are no cells of a table."""
    if word.left - before.right >= _TOUCHING * min(word.height, before.height):
        return " "
    if word.height < _SMALLER * before.height and before.text[-1:].isalnum():
        is_raised = before.bottom - word.bottom > _SCRIPT_SHIFT * before.height
        if is_raised and word.text not in ("st", "nd", "rd", "th"):
            return "^"
        if not is_raised and before.text[-1].isdigit():
            return "_"
    return " " if before.text[-1:].isdigit() and word.text[:1].isdigit() else ""


def _row_text(row: Row, margin: float, letter: float) -> str:
    """A cell is set at its place on the page, so that an empty one shifts no other."""

    def column(word: Word) -> int:
        return min(round((word.left - margin) / letter), _WIDEST_LINE)

    parts = [" " * column(row[0]) + row[0].text]
    size = len(parts[0])
    for before, word in zip(row, row[1:]):
        if word.left - before.right > _WIDE_GAP * before.height:
            parts.append(" " * max(column(word) - size, 2) + word.text)
        else:
            parts.append(_joint(before, word) + word.text)
        size += len(parts[-1])
    return "".join(parts)


def lines_of(rows: list[Row]) -> list[Line]:
    words = [word for row in rows for word in row]
    letter = max(median((word.right - word.left) / max(len(word.text), 1) for word in words), 1)
    margin = min(row[0].left for row in rows)
    typical = [max(row, key=lambda word: len(word.text)) for row in rows]
    gaps = [word.top - above.bottom for above, word in zip(typical, typical[1:])]
    usual_gap = sorted(gaps)[len(gaps) // 4] if gaps else 0
    lines = []
    for row, word, gap in zip(rows, typical, [float("inf"), *gaps]):
        after_gap = gap - usual_gap > _PARAGRAPH_GAP * word.height
        height = min(word.height, median(word.height for word in row))
        lines.append(Line(_row_text(row, margin, letter), height, after_gap))
    return lines


def _heading_level(line: Line, body_height: float) -> int:
    words = line.text.strip()
    is_title = len(words) < _LONGEST_HEADING and not words.endswith((".", ",", ";", "-"))
    if not is_title or sum(map(str.isalpha, words)) * 2 < len(words) + 2:
        return 0
    if line.height >= _MAIN_HEADING * body_height:
        return 1
    if line.height < _HEADING * body_height:
        return 0
    number = re.match(r"[\dA-Z]+(\.\d+)+", words)
    return min(number[0].count(".") + 2, 6) if number else 2


def _page_text(lines: list[Line], body_height: float) -> str:
    parts: list[str] = []
    open_heading = 0
    for line in lines:
        level = _heading_level(line, body_height)
        words = " ".join(line.text.split())
        if level and level == open_heading and not line.after_gap and not words[0].isdigit():
            parts.append(" " + words)
        elif level and (line.after_gap or open_heading):
            parts.append(f"\n\n{'#' * level} {words}")
        else:
            level = 0
            indent = " " if line.text.startswith(("#", "[page ")) else ""  # so it is no mark
            parts.append(("\n\n" if line.after_gap or open_heading else "\n") + indent + line.text)
        open_heading = level
    return "".join(parts).lstrip("\n")


def _is_one_word(head: str, tail: str, vocabulary: set[str]) -> bool:
    """Whether the hyphen between them only breaks the line."""
    start = head.lstrip("([\"'“‘")
    ending = _LETTERS.match(tail)
    if not (start.isalpha() and ending and tail[0].islower()):
        return False
    first, last = start.lower(), ending[0].lower()
    if f"{first}-{last}" in vocabulary:
        return False
    if first + last in vocabulary:
        return True
    if first in _FIRST_PARTS or last in _LAST_PARTS or start.isupper() or "-" in last:
        return False
    return not (min(len(first), len(last)) > 2 and {first, last} <= vocabulary)


def _mended(text: str, vocabulary: set[str]) -> str:
    def mend(match: re.Match[str]) -> str:
        head, hyphen, tail = match.groups()
        if not head[-1].isalnum() or match[0].endswith("  ") or tail in ("and", "or"):
            return match[0]  # a dash, a table's next row, or "pre- and post-war"
        if hyphen == "\xad" or _is_one_word(head, tail, vocabulary):
            hyphen = ""
        return head + hyphen + tail + ("\n" if match[0].endswith(" ") else "")

    return _BROKEN_WORD.sub(mend, text)


def texts_of(pages: list[list[Line]]) -> list[str]:
    heights: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        heights[round(line.height, 1)] += len(line.text.strip())
    body_height = heights.most_common(1)[0][0] if heights else 1
    texts = [_page_text(page, body_height) for page in pages]
    unbroken = (_BROKEN_WORD.sub(" ", text).lower() for text in texts)
    vocabulary = {word for text in unbroken for word in _LETTERS.findall(text)}
    return [_mended(text, vocabulary) for text in texts]

"""The text as a reader takes it in, with a map back to the text as it is written.

Marks and escapes are taken out. A line break that only wraps a sentence becomes `WRAP`, so that a
search can pass over it, while one between two lines of a log stays a line feed.

    "> the **dead**\\n> letter queue"   becomes   "> the ··dead··↵letter queue"

Here ↵ stands for WRAP, and · for the stand-in for a star (see markdown/inline.py).

That is slow for a large text, so only the parts that hold a *clue* are rewritten: a sign that
a wanted text may be hiding there. For "dead letter", that is `letter`, or a start of it that a mark
cuts short, as in `let**ter`.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

from fetchlib.base.mapped import Edit, Mapped
from fetchlib.markdown import inline
from fetchlib.markdown.headings import Fence

WRAP = "\r"  # clean text has none of its own

# A line break, with the margin of the next line, unless that line starts a block of its own.
_BREAK = r"""(?x) \n [ \t>]{0,80} (?![ \t>])
    (?! \n | [-*+:]\  | \#{1,6}\  | \| | ``` | \Z )
"""
_BLOCK_EDGES = ("\n\n", "\n|")  # no mark or sentence reaches into the next paragraph or row
_PAGE_BREAK = r"\n\s{0,80}(?:\[page \d+\]\s{1,80})?"
_LOG_LINE = r"\[?(?:\d\d[-/:]?\d\d[-/:]\d\d|\w{3} [ \d]\d \d\d:|(?:DEBUG|INFO|WARN|ERROR|FATAL)\b)"
_SURELY_MARKDOWN = r"\*\*\w|\]\(|\]\[|\n> "
_NARROWEST_WRAP = 45  # bytes of a line and the next word; a Korean letter is wider, and takes 3
_WIDEST_WRAP = 130  # characters
_ESCAPE = r"""(?x)
    \\u001[bB] \[ [0-9;]{0,40} [A-Za-z]        # a terminal's code, inside a string of JSON
  | (?: \\u[0-9a-fA-F]{4} ){1,40} (?<![dD][89abAB]..)      # never half of a surrogate pair
  | \\["'\\/nrt]
  | &\#?\w{1,30};                              # XML's
"""
_SIMPLE_ESCAPES = {"n": WRAP, "r": WRAP, "t": " "}
_INTERRUPTION = r"(?:[-\\`!\[\]*_~<&\n]|[\u2010-\u2013\u2212]| `)"  # starts a mark or a wrap
_ESCAPED_LETTER = r"&(?!amp;|lt;|gt;|quot;)[#\w]|\\u(?:00[3-7]|fb0)"  # one of ASCII, or a ligature
_CLUE_LETTERS = 8
_LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ"
_JOINERS = "\u200c\u200d\ufe0e\ufe0f"


def _is_wrapped(line_break: re.Match[str]) -> bool:
    """Tell whether a line of plain text ends only because the next word had no space on it."""
    text = line_break.string
    start, end = line_break.span()
    line = text[max(start - _WIDEST_WRAP, 0) : start].rpartition("\n")[2]
    following = text[end : end + _NARROWEST_WRAP]
    if len(line) >= _WIDEST_WRAP or re.match(_LOG_LINE, following):
        return False
    is_hanging = end - start - 1 > len(line) - len(line.lstrip()) and following[:1].islower()
    word = following.partition("\n")[0].partition(" ")[0]
    return is_hanging or len(f"{line} {word}".encode()) >= _NARROWEST_WRAP


def _clue_to(wanted: str) -> str:
    word = max(re.findall(r"[^\W_]+", wanted), key=len, default="")[:_CLUE_LETTERS]
    if not word:
        return "."
    start = ""
    for letter in reversed(word[1:-1]):
        start = f"(?:{letter}{start})?"
    clues = [word[0] + start + _INTERRUPTION, _ESCAPED_LETTER if word.isascii() else r"&|\\u"]
    if word != wanted:  # else the text as it is written has it already
        clues.append(word)
    return "|".join(clues)


def _clue(text: str, wanted: Sequence[str]) -> str:
    """Return the pattern for a clue. With letters that are not as typed, anything may be one."""
    return "(?i)" + "|".join(map(_clue_to, wanted)) if _is_as_typed(text) else "."


def _parts_with(
    clue: str, text: str, start: int, end: int, edges: Sequence[str] = _BLOCK_EDGES
) -> Iterator[tuple[int, int]]:
    """Yield each part that holds a clue. A part ends with the first character of an edge."""
    any_clue, any_edge = re.compile(clue), re.compile("|".join(map(re.escape, edges)))
    while found := any_clue.search(text, start, end):
        first = max(start, *(text.rfind(edge, start, found.start()) + 1 for edge in edges))
        next_edge = any_edge.search(text, found.start(), end)
        start = next_edge.start() + 1 if next_edge else end
        yield first, start


def _wraps(text: str, start: int, end: int, is_markdown: bool) -> Iterator[Edit]:
    for line_break in re.compile(_BREAK).finditer(text, start, end):
        follows_text = text[line_break.start() - 1 : line_break.start()] != "\n"
        if follows_text and (is_markdown or _is_wrapped(line_break)):
            yield Edit(*line_break.span(), WRAP)


def of_markdown(
    text: str, fences: Sequence[Fence], is_markdown: bool, is_ours: bool, wanted: Sequence[str]
) -> Mapped:
    """Code keeps its marks. It may be wrapped like plain text, as an RFC or a manual page is."""
    is_markdown = is_markdown or re.search(_SURELY_MARKDOWN, text) is not None
    labels, clue = inline.definitions(text), _clue(text, wanted)
    edits: list[Edit] = []
    starts = [0, *(fence.end for fence in fences)]
    for start, end in zip(starts, [*(fence.start for fence in fences), len(text)]):
        for part in _parts_with(clue, text, start, end):
            edits += inline.marks(text, *part, labels)
            edits += _wraps(text, *part, is_markdown)
    for fence in fences:
        for part in _parts_with(clue, text, fence.code_start, fence.code_end):
            edits += _wraps(text, *part, is_markdown=False)
    if is_ours:  # we write no entities, so &lt; is what the page shows
        edits = [edit for edit in edits if text[edit.start] != "&"]
    return Mapped(text).edited(sorted(edits))


def of_pages(text: str) -> Mapped:
    """In a PDF a sentence may go on after any line, and on the next page."""
    wraps = [Edit(*line_break.span(), WRAP) for line_break in re.finditer(_PAGE_BREAK, text)]
    return Mapped(text).edited(sorted([*wraps, *inline.marks(text, 0, len(text))]))


def _unescaped(escape: str) -> str:
    if escape.startswith("&"):
        from html import unescape

        return unescape(escape)
    if "[" in escape:
        return ""
    if escape[1] != "u":
        return _SIMPLE_ESCAPES.get(escape[1], escape[1])
    return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")


def of_data(text: str, wanted: Sequence[str]) -> Mapped:
    """Logs and source code quote JSON and XML too, so the escapes of both are read everywhere."""
    if "\\" not in text and "&" not in text:
        return Mapped(text)
    edges = ["\n"] if "{" in "".join(wanted) else ["\n", "{"]  # JSON may have just one line
    escapes = re.compile(_ESCAPE)
    return Mapped(text).edited(
        Edit(*escape.span(), _unescaped(escape[0]))
        for part in _parts_with(_clue(text, wanted), text, 0, len(text), edges)
        for escape in escapes.finditer(text, *part)
    )


def of_table(text: str, rows: Sequence[tuple[int, int]]) -> Mapped:
    """In a quoted cell, a quotation mark is doubled, and a line break does not end the row."""
    row_ends = {end for _, end in rows}
    edits = (
        Edit(*mark.span(), WRAP if mark[0] == "\n" else '"')
        for mark in re.finditer(r'""|(?<!\n)\n', text)
        if rows and mark.start() not in row_ends
    )
    return Mapped(text).edited(edits)


def _composed(word: str) -> str:
    word = re.sub(f"[{_LIGATURES}]", lambda sign: unicodedata.normalize("NFKC", sign[0]), word)
    return unicodedata.normalize("NFC", re.sub(f"[{_JOINERS}]", "", word))


def _is_as_typed(text: str) -> bool:
    if text.isascii():
        return True
    has_odd_sign = any(sign in text for sign in _LIGATURES + _JOINERS)
    return not has_odd_sign and unicodedata.is_normalized("NFC", text)


def as_typed(mapped: Mapped) -> Mapped:
    """Spell letters as a keyboard does. macOS writes é as e and an accent, and print has ﬁ."""
    text = mapped.text
    if _is_as_typed(text):
        return mapped
    words = re.finditer(r"[A-Za-z]?[^\0-\x7f]+", text)
    edits = (Edit(*word.span(), _composed(word[0])) for word in words)
    return mapped.edited(edit for edit in edits if edit.replacement != text[edit.start : edit.end])

"""Find the entries of a reference in its text.

There are two forms: a definition list as we write it, and an option as a manual page sets it.

    work_mem (integer)                 -a, --all
    : Sets the memory for ...                 Do not ignore ...
"""

from __future__ import annotations

import re
from collections.abc import Callable

from fetchlib.text.headings import ENTRY_LEVEL, Heading

_MOST_TERMS, _DEEPEST = 12, 24
_LONGEST_TERM = 6000
_LEAST_OPTIONS = 3
_DEFINITION = re.compile(r"\n( *):(?= |\n)")
_PARAGRAPH_START = re.compile(r"\n\n( *)(?=[^\s|])(?!```|~~~|:[ \n])")
_MARKERS = re.compile(r"(?: |[-:] |\w{1,9}\. )*")
_OPTION_LINE = re.compile(r"\n( {0,12})([`*\\]{0,3}-\\?-?\w[^\n]{0,200})(?=\n+( *)\S)")

InCode = Callable[[int], object]


def _terms_above(text: str, end: int, indent: int) -> tuple[int, list[str]]:
    """Where the lines start that a definition belongs to, and their words."""
    terms: list[str] = []
    start = end
    if text[end - 1 : end] == "\n":
        end -= 1  # some writers leave a blank line above the colon
    while end > 0 and len(terms) < _MOST_TERMS:
        line_start = text.rfind("\n", max(end - _LONGEST_TERM, 0), end) + 1
        if end - line_start > _LONGEST_TERM:
            break
        markers, words = text[line_start : line_start + indent], text[line_start + indent : end]
        if line_start + indent >= end or words.startswith((" ", ": ", "```", "#", "|")):
            break
        if not _MARKERS.fullmatch(markers):
            break
        terms.append(words)
        start, end = line_start, line_start - 1
    return start, terms[::-1]


def _definitions(text: str, in_code: InCode) -> list[Heading]:
    entries = []
    for match in _DEFINITION.finditer(text):
        indent = len(match[1])
        if indent <= _DEEPEST and not in_code(match.end()):
            start, terms = _terms_above(text, match.start(), indent)
            if terms:
                body = match.start() + 1
                entries.append(Heading(ENTRY_LEVEL + indent, "\n".join(terms), start, body))
    _end_by_indentation(text, entries, in_code)
    return entries


def _end_by_indentation(text: str, entries: list[Heading], in_code: InCode) -> None:
    """Code and tables stand at the margin even inside an entry, so they end none."""
    waiting, unfinished = entries[::-1], []
    for match in _PARAGRAPH_START.finditer(text) if entries else ():
        start = match.start(1)
        while waiting and waiting[-1].body <= start:
            unfinished.append(waiting.pop())
        if not in_code(start):
            while unfinished and unfinished[-1].level - ENTRY_LEVEL >= len(match[1]):
                unfinished.pop().end = start


def _option(match: re.Match[str], in_code: InCode) -> Heading | None:
    indent, line, next_indent = match.groups()
    term, gap, _ = line.partition("  ")
    if line.endswith("\\") or (not gap and line.endswith((".", ",", ":"))):
        return None
    follows_blank = match.string[match.start() - 1 : match.start()] == "\n"
    is_paragraph = follows_blank and match.string.startswith("\n\n", match.end())
    stands_alone = is_paragraph and not indent and len(line) < 80 and not in_code(match.end())
    if not (gap or len(next_indent) > len(indent) or stands_alone):
        return None
    start = match.start() + 1
    return Heading(ENTRY_LEVEL + len(indent), term, start, match.start(2) + len(term))


def find_entries(text: str, in_code: InCode) -> list[Heading]:
    entries = _definitions(text, in_code) if "\n:" in text or "  : " in text else []
    if len(entries) >= _LEAST_OPTIONS or "-" not in text:
        return entries
    taken = {entry.start for entry in entries}
    found = (_option(match, in_code) for match in _OPTION_LINE.finditer(text))
    options = [option for option in found if option and option.start not in taken]
    return entries + options if len(options) >= _LEAST_OPTIONS else entries

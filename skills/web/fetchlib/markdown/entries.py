"""Find the entries of a reference in its text.

There are three forms: a definition list as we write it, an option as a manual page sets it, and
what other converters leave of a definition list, which is a name on a line of its own.

    work_mem (integer)         -a, --all                   `work_mem` (`integer`)
    : Sets the memory ...             Do not ignore ...
                                                           Sets the memory ...
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Optional

from fetchlib.markdown.headings import ENTRY_LEVEL, Fence, Heading, unmarked

_MOST_TERMS, _DEEPEST = 12, 24
_LONGEST_TERM, _LONGEST_BARE_TERM = 6000, 1500
_LEAST_ENTRIES = 3
_DEFINITION = re.compile(r"\n( *):(?= |\n)")
_PARAGRAPH_START = re.compile(r"\n\n( *)(?=[^\s|])(?!```|~~~|###|:[ \n])")
_MARKERS = re.compile(r"(?: |[-:] |\w{1,9}\. )*")
_OPTION_LINE = re.compile(r"\n( {0,12})([`*\\]{0,3}-\\?-?\w[^\n]{0,200})(?=\n+( *)\S)")
_NO_TERM = r"[•·∙◦▪–—]|\(?\d{1,3}[.)]|\[\d{1,3}\]"  # a list that was set as definitions
_TERM_LINES = r"\n\n((?:[\w`*$\\\[]|--?\w)[^\n]{0,2000}(?:\n[^\n]{1,200}){0,5})"
_DESCRIPTION = re.compile(r"\n+ *(?![#|])\S")
_PERMALINK = r'\[[¶#§]?\]\([^()\s]*#[^()\s]+(?: "[^"]*")?\)\s*$'
_BARE_TERM = (
    r"(?:(?:class|exception|def|async|static|coroutine) )?"
    r"(?:[A-Za-z_$][\w$:.]*\(.*\)(?: ?(?:→|->).*)?"  # a signature
    r"|[A-Za-z$]*[_.][A-Za-z][\w.<>*]*(?: \(.{1,30}\))?"  # a setting, with its type
    r"|--?\w\S*(?: \S+){0,5})"  # an option
)
_BOLD_LINES = r"\n\n((?:\*\*[^\n]{1,150}(?<=[*;)])(?<![.:]\*\*)\n){1,6})"
_IDENTIFIER = r"[A-Za-z][_.][A-Za-z]{2}|\w\("
_IN_CODE_MARKS = r"`[^`]{1,60}`(?: \(.{1,30}\))?"

InCode = Callable[[int], Optional[Fence]]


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
        is_sentence = ":" in markers and " " in words and words.endswith((".", ":"))
        if is_sentence or not _MARKERS.fullmatch(markers):
            break
        is_class = words.startswith(("class ", "exception "))
        if terms and is_class and words.partition("(")[0] != terms[-1].partition("(")[0]:
            break  # one without a description, which does not share that of the next
        terms.append(words)
        start, end = line_start, line_start - 1
    return start, terms[::-1]


def _definitions(text: str, in_code: InCode) -> list[Heading]:
    entries = []
    for match in _DEFINITION.finditer(text):
        indent = len(match[1])
        if indent <= _DEEPEST and not in_code(match.end()):
            start, terms = _terms_above(text, match.start(), indent)
            if terms and not re.fullmatch(_NO_TERM, terms[0]):
                body = match.start() + 1
                entries.append(Heading(ENTRY_LEVEL + indent, "\n".join(terms), start, body))
    _end_by_indentation(text, entries, in_code)
    return entries


def _end_by_indentation(text: str, entries: list[Heading], in_code: InCode) -> None:
    """Code, tables and the titles of notes stand at the margin even inside an entry."""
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
    start, body = match.start() + 1, match.start(2) + len(term)
    fence = in_code(start)  # what follows a program's --help is not about its last option
    return Heading(ENTRY_LEVEL + len(indent), term, start, body, fence.end if fence else 0)


def _is_bare_term(line: str) -> bool:
    if line.endswith((".", ":", ",", ";")) or len(line) > _LONGEST_BARE_TERM:
        return False
    if re.search(_PERMALINK, line[-300:]) or re.fullmatch(_IN_CODE_MARKS, line.strip()):
        return True
    return bool(re.fullmatch(_BARE_TERM, unmarked(line)))


def _bare_terms(text: str, in_code: InCode) -> Iterator[Heading]:
    """Nothing says where such an entry ends, so it runs to the next."""
    for match in re.finditer(_TERM_LINES, text):
        terms = list(takewhile(_is_bare_term, match[1].split("\n")))
        start = match.start(1)
        body = start + len("\n".join(terms))
        if terms and not in_code(start) and _DESCRIPTION.match(text, body):
            yield Heading(ENTRY_LEVEL, "\n".join(terms), start, body)


def _bold_terms(text: str, in_code: InCode) -> list[Heading]:
    """All lines in bold, or none: one that was passed over would seem part of the entry before."""
    found = [
        Heading(ENTRY_LEVEL, match[1].rstrip(), match.start(1), match.end(1) - 1)
        for match in re.finditer(_BOLD_LINES, text)
        if not in_code(match.start(1)) and not text.startswith(":", match.end())
    ]
    names = sum(bool(re.search(_IDENTIFIER, entry.title)) for entry in found)
    return found if 2 * names > len(found) else []


def _options(text: str, in_code: InCode) -> Iterator[Heading]:
    return filter(None, (_option(match, in_code) for match in _OPTION_LINE.finditer(text)))


def _distinct(guesses: list[Heading], known: list[Heading]) -> list[Heading]:
    starts = {entry.start for entry in known}
    found: list[Heading] = []
    for guess in sorted(guesses, key=lambda guess: guess.start):
        if guess.start not in starts and (not found or guess.start >= found[-1].body):
            found.append(guess)
    return found if len(found) >= _LEAST_ENTRIES else []


def find_entries(text: str, in_code: InCode, is_ours: bool, is_markdown: bool) -> list[Heading]:
    """`is_ours` says that we converted the text, so that its definition lists are marked.

    Only in Markdown does a colon at the start of a line mark a definition.
    """
    may_define = is_markdown and ("\n:" in text or "  : " in text)
    defined = _definitions(text, in_code) if may_define else []
    for entry in defined:
        entry.level += 1  # a definition list may stand inside an entry of another form
    guesses = _bold_terms(text, in_code) if "\n\n**" in text else []
    if len(defined) < _LEAST_ENTRIES:
        if not is_ours:
            guesses += _bare_terms(text, in_code)
        guesses += _options(text, in_code)
    return defined + _distinct(guesses, defined)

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

from fetchlib.base.sections import ENTRY_LEVEL
from fetchlib.markdown.headings import Fence, Heading, unmarked
from fetchlib.markdown.write import LINE_PREFIX, is_table_row

_MOST_TERMS = 12  # above one definition
_DEEPEST = 24  # characters of indentation
_LONGEST_TERM = 6000  # characters
_LONGEST_BARE_TERM = 1500  # characters
_LONGEST_LONE_OPTION = 80  # characters
_LEAST_ENTRIES = 3  # of a form that is only guessed at

# Definition lists
_DEFINITION = re.compile(r"\n([ >]*):(?= |\n)")
# Code and tables stand at the margin even inside an entry, so they do not count as paragraphs.
_PARAGRAPH_START = r"\n[ >]*\n(?P<indent>[ >]*)(?=[^\s>])(?!```|~~~|\| |:[ \n])"
_NOT_A_TERM_LINE = re.compile(r" |: |```[^`]*$|#{1,6} ")
_LIST_MARK = r"[•·∙◦▪–—]|\(?\d{1,3}[.)]|\[\d{1,3}\]"  # "•", "(1)": a list set as definitions

# Options, as in "  -a, --all   Do not ignore"
_OPTION_LINE = re.compile(
    r"""\n (?P<indent>[ ]{0,12})
    (?P<line>[`*\\]{0,3} -\\?-?\w [^\n]{0,200})
    (?=\n+ (?P<next_indent>[ ]*) \S)""",
    re.VERBOSE,
)

# Names on lines of their own
_TERM_LINES = r"\n\n((?:[\w`*$\\\[]|--?\w)[^\n]{0,2000}(?:\n[^\n]{1,200}){0,5})"
_DESCRIPTION = re.compile(r"\n+ *(?![#|])\S")
_PERMALINK = r'\[[¶#§]?\]\([^()\s]*#[^()\s]+(?: "[^"]*")?\)\s*$'  # [¶](page#run "Permalink")
_IN_CODE_MARKS = r"`[^`]{1,60}`(?: \(.{1,30}\))?"  # `work_mem` (integer)
_BARE_TERM = (
    r"(?:(?:class|exception|def|async|static|coroutine) )?"
    r"(?:[A-Za-z_$][\w$:.]*\(.*\)(?: ?(?:→|->).*)?"  # run(args) -> int
    r"|[A-Za-z$]*[_.][A-Za-z][\w.<>*]*(?: \(.{1,30}\))?"  # work_mem (integer)
    r"|--?\w\S*(?: \S+){0,5})"  # --out FILE
)
# Up to six lines in bold that end in no full stop or colon: "**int open(char \*path);**"
_BOLD_LINES = r"\n\n((?:\*\*[^\n]{1,150}(?<=[*;)])(?<![.:]\*\*)\n){1,6})"
_IDENTIFIER = r"[A-Za-z][_.][A-Za-z]{2}|\w\("  # part of "os.path" or "open("

InCode = Callable[[int], "Fence | None"]


def _terms_above(text: str, end: int, indent: int) -> tuple[int, list[str]]:
    """Return the offset of the first term above the definition at `end`, and the terms."""
    terms: list[str] = []
    start = end
    if text[end - 1 : end] == "\n":
        end -= 1  # some writers leave a blank line above the colon
    while end > 0 and len(terms) < _MOST_TERMS:
        line_start = text.rfind("\n", max(end - _LONGEST_TERM, 0), end) + 1
        if end - line_start > _LONGEST_TERM:
            break
        markers, words = text[line_start : line_start + indent], text[line_start + indent : end]
        if line_start + indent >= end or _NOT_A_TERM_LINE.match(words) or is_table_row(words):
            break
        is_sentence = ":" in markers and " " in words and words.endswith((".", ":"))
        if is_sentence or not re.fullmatch(LINE_PREFIX, markers):
            break
        is_class = words.startswith(("class ", "exception "))
        if terms and is_class and words.partition("(")[0] != terms[-1].partition("(")[0]:
            break  # one without a description, which does not share that of the next
        terms.append(words)
        start, end = line_start, line_start - 1
    return start, terms[::-1]


def _definitions(text: str, in_code: InCode) -> list[Heading]:
    indents: dict[Heading, str] = {}  # what stands before each one's colon
    for match in _DEFINITION.finditer(text):
        indent = match[1]
        if len(indent) <= _DEEPEST and not in_code(match.end()):
            start, terms = _terms_above(text, match.start(), len(indent))
            if terms and not re.fullmatch(_LIST_MARK, terms[0]):
                level, body = ENTRY_LEVEL + len(indent), match.start() + 1
                indents[Heading(level, "\n".join(terms), start, body)] = indent
    if indents:
        _end_by_indentation(text, indents, in_code)
    return list(indents)


def _end_by_indentation(text: str, indents: dict[Heading, str], in_code: InCode) -> None:
    """End each entry at the first paragraph that is not indented further than its colon."""
    waiting = list(reversed(indents))
    unfinished: list[Heading] = []
    for paragraph in re.finditer(_PARAGRAPH_START, text):
        start = paragraph.start("indent")
        while waiting and waiting[-1].body <= start:
            unfinished.append(waiting.pop())
        if in_code(start):
            continue
        while unfinished and not paragraph["indent"].startswith(indents[unfinished[-1]] + " "):
            unfinished.pop().end = start


def _option(match: re.Match[str], in_code: InCode) -> Heading | None:
    indent, line, next_indent = match.groups()
    term, gap, _ = line.partition("  ")
    if line.endswith("\\") or (not gap and line.endswith((".", ",", ":"))):
        return None
    follows_blank = match.string[match.start() - 1 : match.start()] == "\n"
    is_paragraph = follows_blank and match.string.startswith("\n\n", match.end())
    stands_alone = (
        is_paragraph
        and not indent
        and len(line) < _LONGEST_LONE_OPTION
        and not in_code(match.end())
    )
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
    """Yield the names on lines of their own. Nothing ends such an entry but the next."""
    for match in re.finditer(_TERM_LINES, text):
        terms = list(takewhile(_is_bare_term, match[1].split("\n")))
        start = match.start(1)
        body = start + len("\n".join(terms))
        if terms and not in_code(start) and _DESCRIPTION.match(text, body):
            yield Heading(ENTRY_LEVEL, "\n".join(terms), start, body)


def _bold_terms(text: str, in_code: InCode) -> list[Heading]:
    """Take all bold lines as terms, or none. One left out would seem part of the entry before."""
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
    may_define = is_markdown and ("\n:" in text or "  : " in text or "> : " in text)
    defined = _definitions(text, in_code) if may_define else []
    for entry in defined:
        entry.level += 1  # a definition list may stand inside an entry of another form
    guesses = _bold_terms(text, in_code) if "\n\n**" in text else []
    if len(defined) < _LEAST_ENTRIES:
        if not is_ours:
            guesses += _bare_terms(text, in_code)
        guesses += _options(text, in_code)
    return defined + _distinct(guesses, defined)

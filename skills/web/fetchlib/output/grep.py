"""--grep: every line that holds a text, in order, and how many there are."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fetchlib.base.records import Form
from fetchlib.base.sanitize import clean, one_line
from fetchlib.markdown.headings import unmarked
from fetchlib.output.parts import Part, Selection, View
from fetchlib.output.ranges import start_at
from fetchlib.text.document import Document
from fetchlib.text.files import json_tree
from fetchlib.text.structure import Span, Structure, structure_of

_LONGEST_LINE, _REACH = 1000, 150  # a longer line is shown only this far around each match
_CONTEXT, _LONGEST_CONTEXT = (2, 1), 300  # lines on either side, the first number that fits
_MARKED_LINE = re.compile(r"(?m)^(?=.*[*_`\\\]]).+")
_TABLE_HEADER = re.compile(r"(?m)^\|.*(?=\n\|[ :]*--)")
_BREAK = r"[ \t]{0,9}\n[ \t]{0,80}"
_PDF_BREAK = r"[ \t]{0,9}\n\s{0,80}(?:\[page \d+\]\s{1,80})?"
_FIRST_CJK = "\u2e80"
_OUTSIDE = "outside the main text"


class _Hit(NamedTuple):
    text: _Text
    start: int
    end: int


def _breakable(word: str, line_break: str) -> str:
    """A line may end inside a word: with a hyphen, or in Korean, Chinese and Japanese without."""
    pattern = ""
    for letter in word[:-1]:
        hyphen = "" if letter == "-" or letter >= _FIRST_CJK else "-"
        pattern += f"{re.escape(letter)}(?:{hyphen}{line_break})?"
    return pattern + re.escape(word[-1:])


def _spellings(wanted: str, document: Document) -> str:
    """A pattern for the text, also where a line break or JSON's escapes disguise it."""
    structure = document.structure
    if structure.is_prose:
        line_break = _PDF_BREAK if structure.page_starts else _BREAK
        words = (_breakable(word, line_break) for word in re.split(r"\s+", wanted))
        pattern = rf"(?:{line_break}|[^\S\n]{{1,40}})".join(words)
        pattern = pattern.replace("'", "['‘’]").replace('"', '["“”]')
    else:
        pattern = re.escape(wanted)
    if document.form == Form.DATA and "\\" in document.text:
        escaped = re.escape(json.dumps(wanted)[1:-1]).replace("/", r"\\?/")
        pattern += "|" + re.sub(r"\\\\u\w{4}", lambda escape: f"(?i:{escape[0]})", escaped)
    return f"(?:{pattern})" if any(map(str.isupper, wanted)) else f"(?i:{pattern})"


class _Text:
    """A text to search. Those after the first have offsets from `base` on."""

    def __init__(self, structure: Structure, is_numbered: bool = False, base: int = 0) -> None:
        self.structure, self.text = structure, structure.text
        self.is_numbered, self.base = is_numbered, base
        self.lines = structure.rows or [line.span() for line in re.finditer("(?m)^.*", self.text)]
        self._starts = [start for start, _ in self.lines]
        self._is_json = isinstance(structure, json_tree.JsonStructure)
        self._headers = [match.span() for match in _TABLE_HEADER.finditer(self.text)]

    def index(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def _matches(self, pattern: re.Pattern[str], span: Span) -> list[Span]:
        matches = [match.span() for match in pattern.finditer(self.text, *span)]
        if self.structure.is_prose:  # a link or emphasis may stand inside the words
            known = {self.index(start) for start, _ in matches}
            for line in _MARKED_LINE.finditer(self.text, *span):
                if self.index(line.start()) not in known and pattern.search(unmarked(line[0])):
                    matches.append(line.span())
        return sorted(matches)

    def hits(self, pattern: re.Pattern[str], spans: Sequence[Span]) -> list[_Hit]:
        hits: list[_Hit] = []
        for start, end in sorted({one for span in spans for one in self._matches(pattern, span)}):
            first, last = self.lines[self.index(start)][0], self.lines[self.index(end - 1)][1]
            if hits and end <= hits[-1].end:
                continue
            if last - first > _LONGEST_LINE:
                first, last = max(first, start - _REACH), min(last, end + _REACH)
            hits.append(_Hit(self, first, last))
        return hits

    def place(self, offset: int) -> str:
        """The headings over it, or in JSON the pointer of the value that holds it."""
        heading = None if self.base else self.structure.owner(offset)
        if heading and self._is_json:
            return one_line(heading.label)
        return " > ".join(one.short_title for one in heading.lineage()[-3:]) if heading else ""

    def header(self, offset: int) -> Span | None:
        if not (self.structure.is_prose and self.text.startswith("|", offset)):
            return self.structure.header
        index = bisect_right(self._headers, (offset, len(self.text))) - 1
        if index < 0 or self.text.find("\n\n", self._headers[index][0], offset) >= 0:
            return None
        return self._headers[index]

    def shown(self, start: int, end: int, mark: str) -> str:
        first, last = self.lines[self.index(start)][0], self.lines[self.index(end)][1]
        line = f"{'…' * (start > first)}{self.text[start:end]}{'…' * (end < last)}"
        if self._is_json and "\\u" in line:
            line = json_tree.readable(line)
        return f"{self.structure.line_at(start) if self.is_numbered else ''}{mark} {line}"


def _beside(hit: _Hit, context: int, after: int, before: int) -> list[Span]:
    """The lines around it that lie between two offsets, and under the same heading."""
    text = hit.text
    first, last = text.index(hit.start), text.index(hit.end)
    if not context or text.base or text.header(hit.start):
        return []  # other rows tell nothing about this one
    near = text.lines[max(first - context, 0) : first] + text.lines[last + 1 : last + 1 + context]
    return [
        (start, min(end, start + _LONGEST_CONTEXT))
        for start, end in near
        if after < start < end < before and text.place(start) == text.place(hit.start)
    ]


def _blocks(hits: Sequence[_Hit], context: int) -> Iterator[str]:
    """For each hit, the lines that it adds: a label, its table's header, its context, itself."""
    last_place, last_header, reached = "", None, -1
    for hit, following in zip(hits, [*hits[1:], None]):
        text, place, header = hit.text, hit.text.place(hit.start), hit.text.header(hit.start)
        is_last = not following or following.text is not text
        before = following.start if following and not is_last else len(text.text) + 1
        marks = dict.fromkeys(_beside(hit, context, reached, before), "-")
        if header and header != last_header and header[0] < hit.start:
            marks[header] = "-"
        marks[hit.start, hit.end] = ":"
        lines = [text.shown(*span, mark) for span, mark in sorted(marks.items())]
        goes_on = reached >= 0 and not text.text[reached : min(marks)[0]].strip()
        goes_on = goes_on or bool(header and header == last_header)
        where = _OUTSIDE if text.base else text.structure.place(hit.start)
        if text.is_numbered and (hit.start, hit.end) == text.lines[text.index(hit.start)]:
            where = ""  # its number says it
        if place != last_place or (where and not goes_on):
            lines.insert(0, f"[{' | '.join(filter(None, [place, where])) or 'top level'}]")
        elif context and reached >= 0 and not goes_on:
            lines.insert(0, "--")
        last_place, last_header, reached = place, header, max(marks)[1]
        if is_last:
            last_header, reached = None, -1
        yield "\n".join(lines)


def _that_fit(blocks: Iterator[str], max_chars: int) -> list[str]:
    fitting: list[str] = []
    for block in blocks:
        max_chars -= len(block) + 1
        if max_chars < -1:
            return fitting or [block[: max(max_chars + len(block), 0)] + "…"]
        fitting.append(block)
    return fitting


def _count(hits: list[_Hit], document: Document, selection: Selection) -> tuple[int, str]:
    lines = {(hit.text, hit.text.index(hit.start)) for hit in hits}
    wanted = " or ".join(one_line(f'"{text}"', 80) for text in selection.grep)
    subject = {0: "no line", 1: "1 line"}.get(len(lines), f"{len(lines):,} lines")
    scope = " of this section" if selection.sections else ""
    count = f"{subject}{scope} {'hold' if len(lines) > 1 else 'holds'} {wanted}"
    if len(hits) > len(lines):
        count += f", in {len(hits):,} places"
    if outside := sum(bool(text.base) for text, _ in lines):
        count += f", {outside:,} of them {_OUTSIDE}"
    if not hits and any(map(str.isupper, "".join(selection.grep))):
        count += "; a capital makes case matter, so try lower case"
    if not hits and re.search(r"\||\.\*|\\", "".join(selection.grep)):
        count += "; the text is literal, so give each alternative its own --grep"
    if document.next_page:
        count += "; the next page was not searched"
    return len(lines), count


def lines_with(document: Document, selection: Selection, sections: Sequence[Span]) -> View:
    size = len(document.text)
    pattern = re.compile("|".join(_spellings(clean(text), document) for text in selection.grep))
    hits = _Text(document.structure, document.is_file).hits(pattern, sections or [(0, size)])
    if document.left_out and not sections:
        rest = _Text(structure_of(document.full_text, Form.HTML), base=size)
        hits += rest.hits(pattern, document.left_out)
    lines, count = _count(hits, document, selection)
    start = start_at(document.text, selection.offset, (0, size))
    wanted = [hit for hit in hits if hit.text.base + hit.start >= start]
    if len(wanted) < len(hits):
        count += f"; {len(hits) - len(wanted):,} before the offset"

    def part(max_chars: int) -> Part:
        for context in (*_CONTEXT, 0):
            blocks = _that_fit(_blocks(wanted, context), max_chars)
            content = "\n".join(blocks)[:max_chars]
            if len(blocks) == len(wanted) and (len(content) < max_chars or not context):
                return Part(content, content, start, hint=count)
        end = wanted[len(blocks)].text.base + wanted[len(blocks)].start
        hint = f"{count}; {len(blocks):,} shown"
        return Part(content, content, start, end, hint, f"the same --grep and --offset {end}")

    return View(part, beside_the_point="" if hits else count, matches=lines)

"""--grep: every line that holds a text, in order, and how many there are.

A label says where the lines stand. `»` marks a match, and the lines around it are indented:

    [Queues > Retries | offset 812]
      A job is tried five times.
    » Then it goes to the **dead** letter queue.

The lines of a file have their numbers, as `grep -n` gives them: `12:` a match, `13-` its context.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from fetchlib.base.records import Form
from fetchlib.base.sanitize import one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.output.parts import Part, Selection, View
from fetchlib.output.ranges import start_at
from fetchlib.text.document import Document
from fetchlib.text.mentions import mentions
from fetchlib.text.structure import Span, Structure, structure_of

_LONGEST_LINE = 1000  # characters; a longer line is shown only around each match
_REACH = 150  # characters on either side of a match in such a line
_CONTEXTS = (2, 1)  # lines on either side of a match; the first number that fits is taken
_LONGEST_CONTEXT = 300  # characters of one such line
_OUTSIDE = "outside the main text"


class _Hit(NamedTuple):
    """The lines of a match, or of a long line the part around it."""

    lines: _Lines
    start: int
    end: int


def _joined(spans: Sequence[Span]) -> list[Span]:
    """Return the spans in order, with those that overlap as one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            start, earlier_end = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end))
    return joined


class _Lines:
    """A text to search. Text outside the main content counts its offsets from `base` on."""

    def __init__(self, structure: Structure, is_numbered: bool = False, base: int = 0) -> None:
        self.structure = structure
        self.text = structure.text
        self.is_numbered = is_numbered
        self.base = base

    # A row of CSV counts as one line, though a cell of it may have several.
    @cached_property
    def _starts(self) -> list[int]:
        starts = [start for start, _ in self.structure.rows]
        return starts or [0, *(end + 1 for end in self.structure.line_ends)]

    @cached_property
    def _ends(self) -> list[int]:
        ends = [end for _, end in self.structure.rows]
        return ends or [*self.structure.line_ends, len(self.text)]

    def index(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def between(self, first: int, last: int) -> list[Span]:
        """Return the lines from one index up to another."""
        first = max(first, 0)
        return list(zip(self._starts[first:last], self._ends[first:last]))

    def around(self, start: int, end: int) -> Span:
        """Return the whole lines of a part."""
        return self._starts[self.index(start)], self._ends[self.index(max(end - 1, start))]

    def hits(self, texts: Sequence[str], within: Sequence[Span]) -> list[_Hit]:
        hits: list[_Hit] = []
        spans = _joined(within)[::-1]
        for start, end in mentions(self.structure, texts):
            while spans and spans[-1][1] < end:
                spans.pop()
            if not spans or start < spans[-1][0] or (hits and end <= hits[-1].end):
                continue
            first, last = self.around(start, end)
            if last - first > _LONGEST_LINE:
                first, last = max(first, start - _REACH), min(last, end + _REACH)
            elif hits:
                first = max(first, hits[-1].end + 1)  # a match may start on the last one's line
            hits.append(_Hit(self, first, last))
        return hits

    def title(self, offset: int) -> str:
        if self.base:
            return ""
        caption = self.structure.caption(self.structure.owner(offset))
        tab = self.structure.tab_over(offset).replace("**", "")
        return " > ".join(filter(None, [caption, tab]))

    def shown(self, start: int, end: int, is_match: bool) -> str:
        first, last = self.around(start, end)
        line = self.structure.legible(self.text[start:end])
        line = ("…" if start > first else "") + line + ("…" if end < last else "")
        if self.is_numbered:
            return f"{self.structure.line_at(start)}{':' if is_match else '-'} {line}"
        return f"{'»' if is_match else ' '} {line}"


def _beside(hit: _Hit, context: int, after: int, before: int) -> list[Span]:
    """Return the lines around a hit that lie between two offsets, and under the same heading."""
    lines = hit.lines
    if not context or lines.base or lines.structure.header_over(hit.start):
        return []  # other rows tell nothing about this one
    first, last = lines.index(hit.start), lines.index(hit.end)
    near = lines.between(first - context, first) + lines.between(last + 1, last + 1 + context)
    owner = lines.structure.owner
    return [
        (start, min(end, start + _LONGEST_CONTEXT))
        for start, end in near
        if after < start < end < before and owner(start) is owner(hit.start)
    ]


def _place(hit: _Hit) -> str:
    lines = hit.lines
    if lines.base:
        return _OUTSIDE
    if lines.is_numbered and (hit.start, hit.end) == lines.around(hit.start, hit.end):
        return ""  # its number says it
    return lines.structure.place(hit.start)


def _blocks(hits: Sequence[_Hit], context: int) -> Iterator[str]:
    """Yield for each hit the lines that it adds: a label, its table's header, context, itself."""
    last_title = ""
    last_header = None
    reached = -1  # the end of what was shown of this text
    for hit, following in zip(hits, [*hits[1:], None]):
        lines = hit.lines
        title, header = lines.title(hit.start), lines.structure.header_over(hit.start)
        next_start = following.start if following and following.lines is lines else None
        spans = _beside(hit, context, reached, next_start or len(lines.text) + 1)
        if header and header != last_header and header[0] < hit.start:
            spans.append(header)
        own = (hit.start, hit.end)
        spans = sorted([*spans, own])
        block = [lines.shown(*span, is_match=span == own) for span in spans]
        is_adjacent = reached >= 0 and not lines.text[reached : spans[0][0]].strip()
        goes_on = is_adjacent or bool(header and header == last_header)
        if title != last_title or (_place(hit) and not goes_on):
            block.insert(0, f"[{' | '.join(filter(None, [title, _place(hit)])) or 'top level'}]")
        elif context and reached >= 0 and not goes_on:
            block.insert(0, "--")
        last_title, last_header, reached = title, header, spans[-1][1]
        if next_start is None:
            last_header, reached = None, -1
        yield "\n".join(block)


def _that_fit(blocks: Iterator[str], max_chars: int) -> list[str]:
    """If not even the first block fits, return its start."""
    fitting: list[str] = []
    left = max_chars
    for block in blocks:
        if len(block) > left:
            return fitting or [block[: max(max_chars - 1, 0)] + "…"]
        fitting.append(block)
        left -= len(block) + 1
    return fitting


def _with_context(hits: Sequence[_Hit], max_chars: int) -> str:
    """Return all hits with as much context as fits, or "" if none does."""
    for context in _CONTEXTS:
        blocks = _that_fit(_blocks(hits, context), max_chars)
        content = "\n".join(blocks)
        if len(blocks) == len(hits) and len(content) < max_chars:
            return content
    return ""


def _count(hits: list[_Hit], document: Document, selection: Selection) -> tuple[int, str]:
    """Return the number of lines with a hit, and the sentence that gives it."""
    found = {(hit.lines, hit.lines.index(hit.start)) for hit in hits}
    wanted = " or ".join(one_line(f'"{text}"', 80) for text in selection.grep)
    subject = {0: "no line", 1: "1 line"}.get(len(found), f"{len(found):,} lines")
    scope = " of this section" if selection.sections else ""
    count = f"{subject}{scope} {'hold' if len(found) > 1 else 'holds'} {wanted}"
    if len(hits) > len(found):
        count += f", in {len(hits):,} places"
    outside = sum(bool(lines.base) for lines, _ in found)
    if outside:
        count += f", {outside:,} of them {_OUTSIDE}"
    if not hits and any(map(str.isupper, "".join(selection.grep))):
        count += "; a capital makes case matter, so try lower case"
    if not hits and re.search(r"\||\.\*|\\", "".join(selection.grep)):
        count += "; the text is literal, so give each alternative its own --grep"
    if document.next_page:
        count += "; the next page was not searched"
    return len(found), count


def lines_with(document: Document, selection: Selection, sections: Sequence[Span]) -> View:
    size = len(document.text)
    main = _Lines(document.structure, document.is_file)
    hits = main.hits(selection.grep, sections or [(0, size)])
    if document.left_out and not sections:
        rest = _Lines(structure_of(document.full_text, Form.HTML), base=size)
        hits += rest.hits(selection.grep, document.left_out)
    matches, count = _count(hits, document, selection)
    start = start_at(document.text, selection.offset, (0, size))
    wanted = [hit for hit in hits if hit.lines.base + hit.start >= start]
    if len(wanted) < len(hits):
        count += f"; {len(hits) - len(wanted):,} before the offset"

    def part(max_chars: int) -> Part:
        blocks = _that_fit(_blocks(wanted, 0), max_chars)
        content = "\n".join(blocks)[:max_chars]
        if len(blocks) == len(wanted):
            content = _with_context(wanted, max_chars) or content
            return Part(content, content, start, hint=count)
        unshown = wanted[len(blocks)]
        end = unshown.lines.base + unshown.start
        hint = f"{count}; {len(blocks):,} shown"
        return Part(content, content, start, end, hint, f"the same --grep and --offset {end}")

    return View(part, beside_the_point="" if hits else count, matches=matches)

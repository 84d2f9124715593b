"""Find the headings, code blocks and pages of Markdown or plain text, wherever it came from."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from fetchlib.base.records import API, CODE, DIFF, TABLE, YAML
from fetchlib.markdown.headings import Fence, Heading, nest
from fetchlib.markdown.read import scan

# In text from a PDF or an RFC: "3.1 Scope" or "REFERENCES" on a short line after a blank one.
_PLAIN_HEADING = (
    r"(?m)(?:\A|(?<=\n\n))"
    r"(?:(\d{1,2}(?:\.\d{1,2}){0,4})\.?[ \t]{1,4}[^\W\da-z_][^\n]{1,70}|[A-Z][A-Z ]{3,50})"
    r"(?<![.,;:\d])$(?!\n\d+\.)"
)
PAGE_MARK = r"(?m)^\[page \d+\]$"


def page_mark(number: int) -> str:
    """The line that starts each page of a PDF's text."""
    return f"[page {number}]"


def _plain_headings(text: str, top_level: int) -> list[Heading]:
    found = re.finditer(_PLAIN_HEADING, text)
    return [Heading((m[1] or "").count(".") + top_level, m[0], *m.span()) for m in found]


def _unmarked_headings(text: str, marked: list[Heading]) -> list[Heading]:
    """Where a PDF sets sections 1 and 2 in large type, a plain line numbered 3 is an item."""

    def depth(heading: Heading) -> int:
        number = re.match(r"\d+(?:\.\d+)*(?=\.? )", heading.title)
        return number[0].count(".") + 1 if number else 0

    depths = sorted(filter(None, map(depth, marked)))
    taken = {first for first, second in zip(depths, depths[1:]) if first == second}
    return [heading for heading in _plain_headings(text, 2) if depth(heading) not in taken]


def _headings_of_file(text: str, form: str) -> list[Heading]:
    if form == CODE:
        from fetchlib.text.files.source_code import definitions

        return definitions(text)
    if form == YAML:
        from fetchlib.text.files.yaml_keys import keys_under, root

        return list(keys_under(text, root(text)))
    if form == DIFF:
        from fetchlib.text.files.diffs import changed_files

        return changed_files(text)
    return []


class Structure:
    """Nothing is scanned until it is asked for.

    With `marked_only`, a numbered or capitalised line is no heading unless it is marked as one.
    """

    def __init__(
        self, text: str, is_prose: bool = True, marked_only: bool = False, form: str = ""
    ) -> None:
        self.text = text
        self.is_prose = is_prose
        self.has_offsets = form != API  # the plain read of a spec is its JSON, with other offsets
        self._marked_only = marked_only
        self._form = form

    @cached_property
    def header(self) -> tuple[int, int] | None:
        """The header row of CSV and its like."""
        if self._form != TABLE:
            return None
        from fetchlib.text.files import delimited

        return delimited.header(self.text)

    @cached_property
    def rows(self) -> list[tuple[int, int]]:
        """Empty unless there is a header."""
        if not self.header:
            return []
        from fetchlib.text.files import delimited

        return delimited.rows(self.text)

    @cached_property
    def page_starts(self) -> list[int]:
        """Empty unless this is a PDF's text."""
        if not self.text.startswith(page_mark(1) + "\n"):
            return []
        return [match.start() for match in re.finditer(PAGE_MARK, self.text)]

    @cached_property
    def _marked(self) -> tuple[list[Fence], list[Heading]]:
        if not self.is_prose:
            return [], []
        if self.page_starts:  # a PDF has no fences or rules, only lines that look like them
            found = re.finditer(r"(?m)^(#{1,6}) (.+)", self.text)
            return [], [Heading(len(match[1]), match[2], *match.span()) for match in found]
        return scan(self.text)

    @property
    def fences(self) -> list[Fence]:
        return self._marked[0]

    def _is_markdown(self) -> bool:
        """Plain text may underline its headings too, so only # and fences tell."""
        if self.page_starts:
            return False
        fences, headings = self._marked
        has_hashes = any(self.text.startswith("#", heading.start) for heading in headings)
        return self._marked_only or has_hashes or bool(fences)

    @cached_property
    def headings(self) -> list[Heading]:
        """Entries too, in the order of the text."""
        if not self.is_prose:
            headings = _headings_of_file(self.text, self._form)
            nest(headings, len(self.text))
            return headings
        from fetchlib.markdown.entries import find_entries

        fences, headings = self._marked
        if self.page_starts:
            headings = headings + _unmarked_headings(self.text, headings)
        elif not (headings or fences or self._marked_only):
            headings = _plain_headings(self.text, 1)
        is_ours = self._marked_only or bool(self.page_starts)
        entries = find_entries(self.text, self.fence_around, is_ours, self._is_markdown())
        headings = headings + entries
        headings.sort(key=lambda heading: heading.start)
        nest(headings, len(self.text))
        return headings

    @cached_property
    def _fence_starts(self) -> list[int]:
        return [fence.start for fence in self.fences]

    @cached_property
    def _heading_starts(self) -> list[int]:
        return [heading.start for heading in self.headings]

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    def lines_before(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset)

    def line_at(self, offset: int) -> int:
        return self.lines_before(offset) + 1

    def place(self, offset: int) -> str:
        """How a label tells where this is."""
        if self.page_starts:
            return f"page {self.page_at(offset)}, offset {offset}"
        if not self.is_prose and len(self._line_ends) > 1:
            return f"line {self.line_at(offset)}, offset {offset}"
        return f"offset {offset}" if self.has_offsets else ""

    def page_at(self, offset: int) -> int:
        """0 in a text without pages."""
        return bisect_right(self.page_starts, offset)

    def fence_around(self, offset: int) -> Fence | None:
        """The code block that a cut at this offset would split."""
        index = bisect_left(self._fence_starts, offset) - 1
        return self.fences[index] if index >= 0 and offset < self.fences[index].end else None

    def heading_over(self, offset: int) -> Heading | None:
        """The innermost heading or entry that this offset belongs to."""
        index = bisect_right(self._heading_starts, offset) - 1
        heading = self.headings[index] if index >= 0 else None
        while heading and heading.end <= offset:
            heading = heading.parent
        return heading

    def headings_between(self, start: int, end: int) -> list[Heading]:
        starts = self._heading_starts
        return self.headings[bisect_left(starts, start) : bisect_left(starts, end)]

    def fences_between(self, start: int, end: int) -> list[Fence]:
        starts = self._fence_starts
        return self.fences[bisect_left(starts, start) : bisect_left(starts, end)]

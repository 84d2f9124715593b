"""The structure of prose: Markdown, plain text, the text of a PDF, and a spec that we wrote out."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from os.path import commonprefix

from fetchlib.base.mapped import Mapped
from fetchlib.base.sections import Section, nest
from fetchlib.base.typed import TYPE_CHECKING
from fetchlib.markdown.headings import Fence, Heading
from fetchlib.markdown.inline import link_share, without_links
from fetchlib.markdown.read import TabPanel, post_facts, scan, tabs
from fetchlib.text import names, paging
from fetchlib.text.structure import PAGE_MARK, SectionSet, Span, Structure

if TYPE_CHECKING:
    from fetchlib.text.releases import Release

# In text from a PDF or an RFC: "3.1 Scope" or "REFERENCES".
_PLAIN_HEADING = r"""(?mx)
    (?: \A | (?<=\n\n) )                                  # after a blank line
    (?: (?P<number> \d{1,2} (?:\.\d{1,2}){0,4} ) \.? [ \t]{1,4} [^\W\da-z_] [^\n]{1,70}
      | [A-Z] [A-Z ]{3,50} )
    (?<![.,;:\d]) $                                       # no sentence, and no line of contents
    (?!\n\d+\.)                                           # no item of a list
"""
_TABLE = r"(?m)^(\|.*)\n\|[ :]*--.*(?:\n.+)*"  # its header, the rule below that, and its rows
_NEARLY_ALL = 0.9  # of the text, under a heading that is the page's title
_MOSTLY_LINKS = 0.6  # of a line's visible text
_WIDEST_MARGIN = 80  # characters
_PAGE_OPENING = 400  # characters of a page, whose first words stand for its title


def _plain_headings(text: str, top_level: int) -> list[Heading]:
    return [
        Heading((line["number"] or "").count(".") + top_level, line[0], *line.span())
        for line in re.finditer(_PLAIN_HEADING, text)
    ]


def _depth(heading: Heading) -> int:
    """Return 2 for "3.1 Scope", and 0 for a title without a number."""
    number = re.match(r"\d+(?:\.\d+)*(?=\.? )", heading.title)
    return number[0].count(".") + 1 if number else 0


def _dedented(lines: list[str]) -> list[str]:
    """As textwrap.dedent, which is slow to load."""
    written = [line for line in lines if line.strip(" \t")]
    margin = commonprefix([line[: len(line) - len(line.lstrip(" \t"))] for line in written])
    return [line[len(margin) :] if line.strip(" \t") else "" for line in lines]


class MarkdownStructure(Structure):
    """Someone else's Markdown, or plain text."""

    is_prose = True
    _is_ours = False  # we wrote the text, so its headings and definitions are marked

    @cached_property
    def _marked(self) -> tuple[list[Fence], list[Heading]]:
        return scan(self.text)

    @cached_property
    def fences(self) -> list[Fence]:
        return self._marked[0]

    @cached_property
    def _is_markdown(self) -> bool:
        """Plain text may underline its headings too, so only # and fences tell."""
        fences, headings = self._marked
        has_hashes = any(self.text.startswith("#", heading.start) for heading in headings)
        return self._is_ours or has_hashes or bool(fences)

    def _headings(self) -> list[Heading]:
        fences, headings = self._marked
        if headings or fences or self._is_ours:
            return headings
        return _plain_headings(self.text, 1)

    @cached_property
    def _outlined(self) -> tuple[list[Section], list[Release]]:
        from fetchlib.text import releases

        headings: list[Section] = list(self._headings())
        return headings, releases.find(self.text, headings, self._is_ours)

    @cached_property
    def releases(self) -> list[Release]:
        return self._outlined[1] if self.sections else []  # which gives each its end

    @cached_property
    def sections(self) -> list[Section]:
        from fetchlib.markdown.entries import find_entries

        entries = find_entries(self.text, self.fence_around, self._is_ours, self._is_markdown)
        headings, found = self._outlined
        titles = {release.section.start for release in found}
        sections = [*headings, *(entry for entry in entries if entry.start not in titles)]
        sections.sort(key=lambda section: section.start)
        nest(sections, len(self.text))
        return sections

    def named(self, name: str) -> list[Section]:
        """A post's fact, such as "accepted", means no heading that a poster typed."""
        posts = {one: post_facts(one.level, one.source) for one in self.sections}
        found = [post for post, facts in posts.items() if name in facts[1:]]
        if found or (name.casefold() == "accepted" and any(posts.values())):
            return found
        return names.named(self.sections, name, in_part=True)

    def group(self, name: str) -> SectionSet | None:
        if ".." not in name:
            return None
        from fetchlib.text.release_ranges import group

        return group(self.releases, name)

    @cached_property
    def _tabs(self) -> list[TabPanel]:
        return tabs(self.text, self.fences) if "[tab]" in self.text else []

    @cached_property
    def _tab_starts(self) -> list[int]:
        return [panel.body for panel in self._tabs]

    def tab_over(self, offset: int) -> str:
        index = bisect_right(self._tab_starts, offset) - 1
        if index < 0 or offset >= self._tabs[index].end:
            return ""
        return self.text[self._tabs[index].start : self._tabs[index].body].strip()

    @cached_property
    def _tables(self) -> list[re.Match[str]]:
        return list(re.finditer(_TABLE, self.text))

    @cached_property
    def _table_starts(self) -> list[int]:
        return [table.start() for table in self._tables]

    def header_over(self, offset: int) -> Span | None:
        index = bisect_right(self._table_starts, offset) - 1
        if index < 0 or offset > self._tables[index].end():
            return None
        return self._tables[index].span(1)

    def plain(self, wanted: Sequence[str]) -> Mapped:
        from fetchlib.text.plain_text import of_markdown

        return of_markdown(self.text, self.fences, self._is_markdown, self._is_ours, wanted)

    def trail(self, section: Section | None) -> list[Section]:
        """A heading over the whole page tells nothing."""
        most = _NEARLY_ALL * len(self.text)
        lineage = super().trail(section)
        return [one for one in lineage if one.level > 1 or one.end - one.start < most]

    def place(self, offset: int) -> str:
        return f"offset {offset}"

    def _readable_prose(self, start: int, end: int) -> str:
        """Link targets would take much of the budget. They stay only where links are the point."""
        line_start = self.text.rfind("\n", max(start - _WIDEST_MARGIN, 0), start) + 1
        margin = self.text[line_start or max(start - _WIDEST_MARGIN, 0) : start]
        indent = "" if margin.strip(": ") else " " * len(margin)
        lines = _dedented((indent + self.text[start:end]).split("\n"))
        for number, line in enumerate(lines):
            links = line.count("](")
            if links and (links > 2 or "#" in line or link_share(line) < _MOSTLY_LINKS):
                lines[number] = without_links(line)
        return "\n".join(lines)

    def readable(self, start: int, end: int) -> str:
        fences = self.fences_between(start, end)
        around = self.fence_around(start)
        if around:
            owner = self.owner(start)
            if owner and around.start < owner.start:  # an option of a manual page that is all code
                return self._readable_prose(start, min(end, around.code_end)).strip("\n")
            fences = [around, *fences]
        parts = []
        for fence in fences:
            code_start = max(fence.start, start)
            parts.append(self._readable_prose(start, code_start))
            start = min(fence.end, end)
            parts.append(paging.balanced(self, code_start, start))
        parts.append(self._readable_prose(start, end))
        return "".join(parts).strip("\n").rstrip()


class ExtractedStructure(MarkdownStructure):
    """The Markdown that we made of a web page."""

    _is_ours = True


class PagedStructure(MarkdownStructure):
    """The text of a PDF. It has no fences or rules, only lines that look like them."""

    _is_ours = True
    _is_markdown = False

    @cached_property
    def page_starts(self) -> list[int]:
        return [match.start() for match in re.finditer(PAGE_MARK, self.text)]

    @cached_property
    def _marked(self) -> tuple[list[Fence], list[Heading]]:
        lines = re.finditer(r"(?m)^(#{1,6}) (.+)", self.text)
        return [], [Heading(len(line[1]), line[2], *line.span()) for line in lines]

    def _headings(self) -> list[Heading]:
        """Where a PDF sets sections 1 and 2 in large type, a plain line numbered 3 is an item."""
        _, marked = self._marked
        depths = sorted(filter(None, map(_depth, marked)))
        taken = {first for first, second in zip(depths, depths[1:]) if first == second}
        plain = [one for one in _plain_headings(self.text, 2) if _depth(one) not in taken]
        return sorted(marked + plain, key=lambda heading: heading.start)

    def plain(self, wanted: Sequence[str]) -> Mapped:
        from fetchlib.text.plain_text import of_pages

        return of_pages(self.text)

    def listed(self, within: Section | None) -> list[Section]:
        """A PDF without headings is outlined by its pages."""
        return super().listed(within) or self._pages()

    def _pages(self) -> list[Section]:
        pages: list[Section] = []
        for start, end in zip(self.page_starts, [*self.page_starts[1:], len(self.text)]):
            words = self.text[start : min(start + _PAGE_OPENING, end)].split()[2:10]
            pages.append(Heading(1, " ".join(words) or "(no text)", start, start, end))
        return pages

    def place(self, offset: int) -> str:
        return f"page {self.page_at(offset)}, offset {offset}"

    def extent(self, start: int, end: int) -> str:
        size = super().extent(start, end)
        if start in self.page_starts:
            return size
        return f"{size}, starting on page {self.page_at(start)}"


class ApiStructure(MarkdownStructure):
    """The operations of a spec. Only those that were asked for are written out."""

    has_offsets = False  # the plain read of a spec is its JSON, which has other offsets
    how_to_read = "read on with --section HEADING"

    def named(self, name: str) -> list[Section]:
        return names.named(self.sections, name, in_part=False)

    def operation_named(self, questions: Sequence[str]) -> Section | None:
        return names.only_operation(self.named(questions[0]) if len(questions) == 1 else [])

    def name_for(self, section: Section) -> str:
        return section.title

    def _readable_prose(self, start: int, end: int) -> str:
        """Link targets are gone already, so what looks like one is a pattern: `[a-z](-[a-z])*`."""
        return self.text[start:end]

    def place(self, offset: int) -> str:
        return ""

    def extent(self, start: int, end: int) -> str:
        return f"{end - start:,} characters, with $refs resolved"

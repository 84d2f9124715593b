"""How a text divides: one tree of sections, whatever its form.

`structure_of(text, form)` picks a subclass of `Structure`, and from then on the rest of the program
asks that object and need not know the form. Nothing is scanned until it is asked for.

    structure = structure_of("# Lamp\\n\\n## Oil\\n\\nWhale oil.")
    (oil,) = structure.named("oil")
    structure.text[oil.start : oil.end]  # "## Oil\\n\\nWhale oil."
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module

from fetchlib.base.mapped import Mapped
from fetchlib.base.records import Form
from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import LONGEST_TITLE, Section
from fetchlib.base.typed import TYPE_CHECKING, NamedTuple
from fetchlib.markdown.headings import Fence
from fetchlib.text import names, outline

if TYPE_CHECKING:
    from fetchlib.text.releases import Release

Span = tuple[int, int]  # the start and the end of a part of a text

PAGE_MARK = r"(?m)^\[page \d+\]$"
_FIELD = r"[A-Z][a-z]+(?: [a-z]+)?:?"  # "Parameters", "Return type:"
_LONGEST_PARENT = 40  # characters of a parent's title in a caption
_LONGEST_CAPTION = 60  # characters up to which a caption names a grandparent too

# For each form, the module under fetchlib.text and what makes its structure there.
_MAKERS = {
    Form.HTML: ("prose", "ExtractedStructure"),
    Form.TEXT: ("prose", "MarkdownStructure"),
    Form.PAGED: ("prose", "PagedStructure"),
    Form.API: ("prose", "ApiStructure"),
    Form.DATA: ("files.json_tree", "structure_of_data"),
    Form.YAML: ("files.yaml_keys", "YamlStructure"),
    Form.CODE: ("files.source_code", "CodeStructure"),
    Form.DIFF: ("files.diffs", "DiffStructure"),
    Form.TABLE: ("files.delimited", "TableStructure"),
}


def structure_of(text: str, form: Form = Form.TEXT) -> Structure:
    module, maker = _MAKERS[form]
    structure: Structure = getattr(import_module(f"fetchlib.text.{module}"), maker)(text)
    return structure


def page_mark(number: int) -> str:
    """Return the line that starts a page of a PDF's text."""
    return f"[page {number}]"


class Stretch(NamedTuple):
    """Text that belongs to one section, and to none below it."""

    section: Section | None
    start: int
    end: int


class SectionSet(NamedTuple):
    """Sections that one name asks for together."""

    sections: list[Section]  # in the order of the text, and apart
    summary: str  # in our words, such as "3 releases"
    notes: tuple[str, ...] = ()  # what was asked for and is not there


def _is_field(section: Section) -> bool:
    """Tell whether it is such as `Parameters`, which says nothing apart from its function."""
    parent = section.parent
    return bool(parent and parent.is_entry and re.fullmatch(_FIELD, section.source))


class Structure:
    """What every form answers. The defaults are those of a text that has only lines."""

    is_prose = False  # it has sentences, and Markdown's marks
    has_offsets = True  # --offset counts in this text
    marks_gaps = True  # a passage shows where it leaves something out
    how_to_read = "read on with --section HEADING or --offset N"

    def __init__(self, text: str) -> None:
        self.text = text

    # The parts of the text

    @cached_property
    def sections(self) -> list[Section]:
        """In the order of the text, each with its parent and its end."""
        return []

    @cached_property
    def releases(self) -> list[Release]:
        """Empty unless the text is a changelog."""
        return []

    @cached_property
    def fences(self) -> list[Fence]:
        return []

    @cached_property
    def page_starts(self) -> list[int]:
        return []

    @cached_property
    def header(self) -> Span | None:
        """The header row, if the whole text is a table."""
        return None

    @cached_property
    def rows(self) -> list[Span]:
        """Empty unless there is a header."""
        return []

    def header_over(self, offset: int) -> Span | None:
        """Return the header of the table that holds an offset."""
        return self.header

    def records(self, start: int, end: int) -> list[Span]:
        """Return the parts between two offsets that are read one by one, if the form has such."""
        return [row for row in self.rows if start <= row[0] < end]

    def stretches(self, within: Sequence[Section] = ()) -> Iterator[Stretch]:
        """Cut these sections, or else the whole text, wherever a section starts or ends."""
        spans = sorted({(section.start, section.end) for section in within})
        for start, end in spans or [(0, len(self.text))]:
            yield from self.stretches_between(start, end)

    def stretches_between(self, start: int, end: int) -> Iterator[Stretch]:
        sections = [one for one in self.sections_between(start, end) if not _is_field(one)]
        edges = {start, end}
        for section in sections:
            edges |= {section.start, min(section.end, end)}
        cuts = sorted(edges)
        for first, last in zip(cuts, cuts[1:]):
            owner = self.owner(first)
            if owner and owner.start == first and self.is_prose:
                first = min(owner.body, last)  # the caption gives the title
            yield Stretch(owner, first, last)

    # From an offset to what stands there

    @cached_property
    def _fence_starts(self) -> list[int]:
        return [fence.start for fence in self.fences]

    @cached_property
    def _section_starts(self) -> list[int]:
        return [section.start for section in self.sections]

    @cached_property
    def line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    def lines_before(self, offset: int) -> int:
        return bisect_left(self.line_ends, offset)

    def line_at(self, offset: int) -> int:
        return self.lines_before(offset) + 1

    def tab_over(self, offset: int) -> str:
        """Return the line that labels the tab which an offset is inside, or ""."""
        return ""

    def page_at(self, offset: int) -> int:
        """Return 0 in a text without pages."""
        return bisect_right(self.page_starts, offset)

    def fence_around(self, offset: int) -> Fence | None:
        """Return the code block that a cut at this offset would split."""
        index = bisect_left(self._fence_starts, offset) - 1
        return self.fences[index] if index >= 0 and offset < self.fences[index].end else None

    def fences_between(self, start: int, end: int) -> list[Fence]:
        starts = self._fence_starts
        return self.fences[bisect_left(starts, start) : bisect_left(starts, end)]

    def section_at(self, offset: int) -> Section | None:
        """Return the innermost section that holds an offset."""
        index = bisect_right(self._section_starts, offset) - 1
        section = self.sections[index] if index >= 0 else None
        while section and section.end <= offset:
            section = section.parent
        return section

    def owner(self, offset: int) -> Section | None:
        """As `section_at`, but a function's `Parameters` and the like count as the function."""
        section = self.section_at(offset)
        while section and _is_field(section):
            section = section.parent
        return section

    def sections_between(self, start: int, end: int) -> list[Section]:
        starts = self._section_starts
        return self.sections[bisect_left(starts, start) : bisect_left(starts, end)]

    # From a name to its sections, and back

    def named(self, name: str) -> list[Section]:
        """Return the sections that a --section means. More than one is an ambiguity."""
        return names.named(self.sections, name, in_part=False)

    def group(self, name: str) -> SectionSet | None:
        """Return what a name for several sections means, such as `1.2..2.0` or `/items/*/id`."""
        return None

    def operation_named(self, questions: Sequence[str]) -> Section | None:
        """Return an API's operation, if the only question is the name of just that one."""
        return None

    def nearest_value(self, name: str) -> Section | None:
        """Return the last value on the way of a pointer that leads nowhere."""
        return None

    def used_by(self, section: Section) -> list[Section]:
        """Return the sections elsewhere in the text that one cannot be understood without."""
        return []

    def name_for(self, section: Section) -> str:
        """Return the shortest --section that means just this section, or "" if there is none."""
        name = max(section.names, key=len, default="")
        if not (name and (section.is_entry or section.title.startswith(f"{name}("))):
            name = section.title
        spellings = [name, *(f"{parent.title} > {name}" for parent in self.trail(section)[1:2])]
        for spelling in spellings:
            if len(spelling) <= LONGEST_TITLE and self.named(spelling) == [section]:
                return spelling
        return ""

    # How a part is shown

    def readable(self, start: int, end: int) -> str:
        """Return a part as a passage shows it."""
        return self.legible(self.text[start:end])

    def legible(self, part: str) -> str:
        """Return a part of the text with what only a machine needs taken out."""
        return part

    def plain(self, wanted: Sequence[str]) -> Mapped:
        """Return the text without marks, escapes or wrapped lines, where those may hide a text."""
        from fetchlib.text.plain_text import of_data

        return of_data(self.text, wanted)

    def place(self, offset: int) -> str:
        """Say where an offset is, for a label."""
        if len(self.line_ends) > 1:
            return f"line {self.line_at(offset)}, offset {offset}"
        return f"offset {offset}"

    def extent(self, start: int, end: int) -> str:
        """Say how much of the text a part is."""
        size = f"{end - start:,} of {len(self.text):,} characters"
        if self.is_prose or end <= start or self.text.count("\n") <= 1:
            return size
        first = self.text.count("\n", 0, start) + 1  # far quicker than `line_at`, for one use
        last = first + self.text.count("\n", start, end - 1)
        return f"{size}, lines {first}-{last}"

    def opening(self, section: Section) -> str:
        """Return what must stand before a section's text, to tell it from others of its group."""
        return ""

    def trail(self, section: Section | None) -> list[Section]:
        """Return a section and those above it that tell where it is, the nearest first."""
        return section.lineage()[::-1] if section else []

    def titles(self, section: Section | None) -> list[str]:
        """Return the words of its trail, for a search."""
        trail = self.trail(section)
        return [" ".join(one.terms) if one.is_operation else one.source for one in trail] or [""]

    def caption(self, section: Section | None) -> str:
        """Return its title and its parent's; the grandparent's too if short, or an entry."""
        trail = self.trail(section)
        if not trail:
            return ""
        caption = one_line(trail[0].short_title, LONGEST_TITLE)
        for distance, parent in enumerate(trail[1:3]):
            title = parent.short_title
            if len(title) > _LONGEST_PARENT:  # the end of a dotted name tells it from others
                title = f"{title[: _LONGEST_PARENT // 3]}…{title[-2 * _LONGEST_PARENT // 3 :]}"
            longer = f"{title} > {caption}"
            if distance and len(longer) > _LONGEST_CAPTION and not parent.is_entry:
                break
            caption = longer
        release = next((one.short_title for one in trail if one.is_release), "")
        return caption if release[: _LONGEST_PARENT // 3] in caption else f"{release} > {caption}"

    # Outlines

    def listed(self, within: Section | None) -> list[Section]:
        """Return what the outline of a section, or of the whole text, lists."""
        return self.sections_between(within.start, within.end) if within else self.sections

    def row(self, section: Section, with_path: bool = False) -> str:
        """Return a section's line in an outline, such as `## Oil (offset 8, 18 chars)`."""
        lineage = section.lineage()
        titles = [one.short_title for one in (lineage[-3:] if with_path else [section])]
        mark = "#" * section.level
        if section.is_entry:
            mark = "  " * sum(above.is_entry for above in lineage[:-1]) + "-"
        row = f"{mark} {section.label or ' > '.join(titles)}"
        if not self.has_offsets:
            return row
        return f"{row} ({self.place(section.start)}, {section.end - section.start:,} chars)"

    def has_outline(self, within: Section | None, start: int = 0) -> bool:
        return any(section.start >= start for section in self.listed(within))

    def outline(self, within: Section | None, max_chars: int, start: int = 0) -> str:
        later = [section for section in self.listed(within) if section.start >= start]
        return outline.rows(later, self.row, max_chars)

"""The structure of source code, diffs and tables. Each loads its reader when it is first asked."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from fetchlib.base.mapped import Mapped
from fetchlib.base.sections import Section, nest
from fetchlib.text.structure import Span, Structure


class CodeStructure(Structure):
    @cached_property
    def sections(self) -> list[Section]:
        from fetchlib.text.files.source_code import definitions

        sections = definitions(self.text)
        nest(sections, len(self.text))
        return sections

    def named(self, name: str) -> list[Section]:
        """Overloads, or a getter and its setter, stand together and count as one section."""
        found = super().named(name)
        if len(found) < 2:
            return found
        first, last = found[0], found[-1]
        between = self.sections_between(first.start, last.end)
        if found != [section for section in between if section.parent is first.parent]:
            return found
        return [Section(first.level, first.source, first.start, first.body, last.end)]


class DiffStructure(Structure):
    @cached_property
    def sections(self) -> list[Section]:
        from fetchlib.text.files.diffs import changed_files

        sections = changed_files(self.text)
        nest(sections, len(self.text))
        return sections


class TableStructure(Structure):
    @cached_property
    def header(self) -> Span | None:
        from fetchlib.text.files import delimited

        return delimited.header(self.text)

    @cached_property
    def rows(self) -> list[Span]:
        from fetchlib.text.files import delimited

        return delimited.rows(self.text) if self.header else []

    def plain(self, wanted: Sequence[str]) -> Mapped:
        from fetchlib.text.plain_text import of_table

        return of_table(self.text, self.rows)

r"""The text that is searched, as regions: each is what one section holds outside its subsections.

`# A\n\nOne.\n\n## B\n\nTwo.` has the regions "One." and "Two.". In JSON, a region is a small value.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from fetchlib.base.records import Form
from fetchlib.base.sections import Section
from fetchlib.markdown import read
from fetchlib.text.document import Document
from fetchlib.text.structure import Stretch, Structure, structure_of


class SearchedText:
    """A document's main text, or else all its text, of which the rest is searched."""

    def __init__(self, document: int, structure: Structure, is_left_out: bool = False) -> None:
        self.document = document  # its place among the documents that are searched
        self.structure = structure
        self.is_left_out = is_left_out  # of the main text

    @cached_property
    def _tabs(self) -> list[read.TabPanel]:
        structure = self.structure
        return read.tabs(structure.text, structure.fences) if structure.is_prose else []

    def tab_at(self, offset: int) -> read.TabPanel | None:
        return next((tab for tab in self._tabs if tab.start <= offset < tab.end), None)

    def regions_between(self, start: int, end: int) -> Iterator[Region]:
        return (Region(self, stretch) for stretch in self.structure.stretches_between(start, end))


class Region:
    def __init__(self, searched: SearchedText, stretch: Stretch) -> None:
        self.searched = searched
        self.document = searched.document
        self.structure = searched.structure
        self.section, self.start, self.end = stretch

    @property
    def text(self) -> str:
        return self.structure.text[self.start : self.end]

    @cached_property
    def trail(self) -> list[Section]:
        """Its section and those above it. Empty where no title says where the region is."""
        return self.structure.trail(self.section)

    @cached_property
    def titles(self) -> list[str]:
        """Its own first. There is always one, though it may be empty."""
        return self.structure.titles(self.section)

    @property
    def is_entry(self) -> bool:
        """Whether its title is a defined term, such as an option or a function, and no heading."""
        return bool(self.section and self.section.is_entry)

    @property
    def opens_section(self) -> bool:
        """Whether it comes right under its title in the main text, and not after a subsection."""
        is_first = bool(self.trail) and self.trail[0].body >= self.start
        return is_first and not self.searched.is_left_out


def page_title(document: Document) -> str:
    """Return the title together with the top heading, which may have other words."""
    top = [section.source for section in document.structure.sections if section.level == 1]
    return f"{document.title} {top[0]}" if len(top) == 1 else document.title


def regions_of(document: Document, number: int, within: Sequence[Section] = ()) -> Iterator[Region]:
    """Yield the regions of these sections, or else of all that the page shows."""
    main = SearchedText(number, document.structure)
    yield from (Region(main, stretch) for stretch in document.structure.stretches(within))
    if document.left_out and not within:
        rest = SearchedText(number, structure_of(document.full_text, Form.HTML), is_left_out=True)
        for start, end in document.left_out:
            yield from rest.regions_between(start, end)

"""The parts that a document of any form divides into."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from fetchlib.base.sanitize import one_line

ENTRY_LEVEL = 7  # below every heading
LONGEST_TITLE = 100  # characters
METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
_LONGEST_SIGNATURE = 50  # characters of an entry's title that keep their parameters


class Section:
    """A title and all that stands under it.

    That is a heading, an entry of a reference (a term, a signature or an option), a definition in
    source code, a file of a diff, a value of JSON or YAML, or an operation of an API.
    """

    label = ""  # what an outline shows, if not the title
    pointer: str | None = None  # of a value in JSON or YAML
    is_operation = False
    is_release = False

    def __init__(self, level: int, source: str, start: int, body: int, end: int = 0) -> None:
        self.level = level
        self.source = source  # the title as written; an entry may have several terms, one a line
        self.start = start
        self.body = body  # where the text under the title starts
        self.end = end  # where its last subsection ends
        self.parent: Section | None = None

    @property
    def is_entry(self) -> bool:
        return self.level >= ENTRY_LEVEL

    @cached_property
    def terms(self) -> list[str]:
        """The lines of its title, as a reader sees them."""
        return [self.source]

    @cached_property
    def title(self) -> str:
        return self.source

    @cached_property
    def names(self) -> list[str]:
        """What it defines: `run` for `def run(args)`, and `-o` and `--out` for `-o, --out=FILE`."""
        return []

    @property
    def short_title(self) -> str:
        """The title, with `(…)` for the parameters of a long signature."""
        title = self.title
        if not self.is_entry or len(title) <= _LONGEST_SIGNATURE:
            return title
        name_start = title.find(self.names[-1]) if len(self.terms) == 1 and self.names else 0
        opening = title.find("(", max(name_start, 1))  # in Go, a receiver's brackets come first
        return title if opening < 0 else f"{title[:opening]}(…)"

    def name_operation(self, method: str, path: str, summary: str, identifier: str) -> None:
        """Make it an operation of an API, which answers to `POST /path`, its summary and its id."""
        self.is_operation = True
        self.title = one_line(f"{method.upper()} {path}")
        self.terms = list(filter(None, [self.title, summary, identifier]))
        self.names = [identifier] if identifier else []
        self.label = ": ".join(filter(None, [self.title, one_line(summary, LONGEST_TITLE)]))

    def lineage(self) -> list[Section]:
        """Return the sections from the outermost down to this one."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def path(self) -> list[str]:
        return [section.title for section in self.lineage()]


def named_section(level: int, title: str, names: list[str], start: int, body: int) -> Section:
    section = Section(level, title, start, body)
    section.names = names
    return section


def nest(sections: Sequence[Section], size: int) -> None:
    """Give each section its parent and its end. An entry may know already that it ends sooner."""
    unfinished: list[Section] = []
    for section in sections:
        while unfinished:
            last = unfinished[-1]
            if last.level < section.level and last.end > section.start:
                break
            last.end = min(last.end, section.start)
            unfinished.pop()
        section.parent = unfinished[-1] if unfinished else None
        section.end = section.end or size
        unfinished.append(section)

"""What a text is divided by: headings, and the entries of a reference."""

from __future__ import annotations

import re
from functools import cached_property

from fetchlib.base.sanitize import one_line
from fetchlib.text.links import without_links

ENTRY_LEVEL = 7  # below every heading
_LONGEST_TITLE = 100
_OPTION = r"(?<![\w-])--?\w[\w-]*"


def _unmarked(line: str) -> str:
    """A line without Markdown's marks, but with the stars of `*args`."""
    line = without_links(line)
    if "*" in line:
        line = re.sub(
            r"(?<![\\*])(\*{1,3})(?=[^\s*,)])((?:\\\*|[^*]){1,300}?)(?<=[^\s\\(])\1", r"\2", line
        )
    return line.replace("\\", "").replace("`", "").strip(" #¶")


class Heading:
    """A heading, or an entry: a defined term, a signature or an option, with its description."""

    def __init__(self, level: int, source: str, start: int, body: int, end: int = 0) -> None:
        self.level = level
        self.source = source  # an entry may have several terms, one a line
        self.start = start
        self.body = body  # where the text under it starts
        self.end = end  # where its last subsection ends
        self.parent: Heading | None = None

    @property
    def is_entry(self) -> bool:
        return self.level >= ENTRY_LEVEL

    @cached_property
    def terms(self) -> list[str]:
        return [_unmarked(line) for line in self.source[:6000].split("\n")]

    @cached_property
    def title(self) -> str:
        return one_line(", ".join(self.terms), _LONGEST_TITLE)

    @cached_property
    def names(self) -> list[str]:
        """What it defines: `run` for `def run(args)`, and `-o` and `--out` for `-o, --out=FILE`."""
        names = []
        for term in self.terms:
            if term.startswith("-"):
                names += re.findall(_OPTION, term.replace("[no-]", ""))
                continue
            words = re.split(r"[(=<\[]|: ", term)[0].split()
            if words and (len(words) == 1 or "(" in term or not words[-1].isalpha()):
                names.append(words[-1].strip("*&:"))
        return list(filter(None, names))

    def lineage(self) -> list[Heading]:
        """From the outermost heading down to this one."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def path(self) -> list[str]:
        return [heading.title for heading in self.lineage()]


def nest(headings: list[Heading], size: int) -> None:
    """Give each its parent and its end. An entry may know already that it ends sooner."""
    unfinished: list[Heading] = []
    for heading in headings:
        while unfinished:
            last = unfinished[-1]
            if last.level < heading.level and last.end > heading.start:
                break
            last.end = min(last.end, heading.start)
            unfinished.pop()
        heading.parent = unfinished[-1] if unfinished else None
        heading.end = heading.end or size
        unfinished.append(heading)

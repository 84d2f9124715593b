"""What a text is divided by: headings, the entries of a reference, and code blocks."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from fetchlib.base.sanitize import one_line
from fetchlib.markdown.inline import without_links

ENTRY_LEVEL = 7  # below every heading
METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
_LONGEST_TITLE = 100
_STARRED = r"(?<!\\)(\*{1,3})(?=[^\s*,)])((?:\\\*|[^*]){1,300}?)(?<=[^\s\\(])(\1|\*{1,2})"
_UNDERSCORED = r"(?<![\w\\`])_(?![_\s])((?:\\_|[^_`]){1,300})(?<=[^\s\\])_(?!\w)"
_TRAILER = r"(?:\[source\]|(?<!\b[A-Z])#{1,6})$"  # Sphinx's link, or an anchor, but not the # of C#
_DECLARERS = ("class", "exception", "struct", "enum", "type", "property", "const", "PRAGMA")
_OPTION = r"(?<![\w-])--?\w[\w-]*"


def _without_emphasis(match: re.Match[str]) -> str:
    opening, words, closing = match.groups()
    return opening[len(closing) :] + words


def unmarked(line: str) -> str:
    """A line without Markdown's marks, but with the stars of `*args`."""
    line = without_links(line)
    if "*" in line:
        line = re.sub(_STARRED, _without_emphasis, line)
    if line.startswith("**") and line.count("*") > 2:
        line = line.replace("*", "")  # marks that ran into each other
    if "_" in line:
        line = re.sub(_UNDERSCORED, r"\1", line)
    line = line.replace("\\", "").replace("`", "")
    return re.sub(_TRAILER, "", line.strip(" ¶§")).strip()


def _names_in(term: str) -> list[str]:
    if term.startswith("-"):
        spellings = dict.fromkeys(term.replace("[no-]", prefix) for prefix in ("", "no-"))
        return re.findall(_OPTION, " ".join(spellings))
    head = re.split(r"[(=<\[]|: | → ", term)[0]
    words = head.replace(",", " ").split()
    if len(words) == head.count(",") + 1:
        return [word.strip("*&:;") or word for word in words]  # one name, or a list of them
    if words and ("(" in term or words[0] in _DECLARERS or not words[-1].isalpha()):
        return [words[-1].strip("*&:;")]
    return []


class Fence(NamedTuple):
    start: int
    code_start: int
    code_end: int
    end: int
    mark: str


class Heading:
    """A heading, or an entry: a defined term, a signature or an option, with its description."""

    label = ""  # what an outline shows, if not the title
    is_operation = False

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
        return [unmarked(line).removesuffix(";") for line in self.source[:6000].split("\n")]

    @cached_property
    def title(self) -> str:
        return one_line(", ".join(self.terms), _LONGEST_TITLE)

    @cached_property
    def names(self) -> list[str]:
        """What it defines: `run` for `def run(args)`, and `-o` and `--out` for `-o, --out=FILE`."""
        return [name for term in self.terms for name in _names_in(term) if name]

    def name_operation(self, method: str, path: str, summary: str, identifier: str) -> None:
        """An operation of an API answers to `POST /path`, to its summary and to its id."""
        self.is_operation = True
        self.title = one_line(f"{method.upper()} {path}")
        self.terms = list(filter(None, [self.title, summary, identifier]))
        self.names = [identifier] if identifier else []
        self.label = ": ".join(filter(None, [self.title, one_line(summary, _LONGEST_TITLE)]))

    def lineage(self) -> list[Heading]:
        """From the outermost heading down to this one."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def path(self) -> list[str]:
        return [heading.title for heading in self.lineage()]


def named_heading(level: int, title: str, names: list[str], start: int, body: int) -> Heading:
    """One whose title is no Markdown."""
    heading = Heading(level, title, start, body)
    heading.title, heading.terms, heading.names = title, [title], names
    return heading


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

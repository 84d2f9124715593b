"""The headings and code blocks of Markdown, and what a heading's line says without its marks."""

from __future__ import annotations

import re
from functools import cached_property

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import LONGEST_TITLE, Section
from fetchlib.base.typed import NamedTuple
from fetchlib.markdown.inline import without_links

_LONGEST_SOURCE = 6000  # characters
_STARRED = r"""(?x)
    (?<!\\) (\*{1,3}) (?=[^\s*,)])        # not the stars of f(*, a) or f(*)
    ( (?: \\\* | [^*] ){1,300}? )
    (?<=[^\s\\(]) ( \1 | \*{1,2} )        # fewer may close, as in ***kwargs*
"""
_UNDERSCORED = r"""(?x)
    (?<![\w\\`]) _ (?![_\s])              # _word_, but not max_age or __init__
    ( (?: \\_ | [^_`] ){1,300} )
    (?<=[^\s\\]) _ (?!\w)
"""
_TRAILER = r"(?:\[source\]|(?<!\b[A-Z])#{1,6})$"  # Sphinx's link, or an anchor, but not the # of C#
_DECLARERS = ("class", "exception", "struct", "enum", "type", "property", "const", "PRAGMA")
_OPTION = r"(?<![\w-])--?\w[\w-]*"
_AFTER_NAME = r"[(=<\[]|: | → "  # parameters, a default or a type


def _without_emphasis(match: re.Match[str]) -> str:
    opening, words, closing = match.groups()
    return opening[len(closing) :] + words


def unmarked(line: str) -> str:
    """Return a title without Markdown's marks, but with the stars of `*args`."""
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
    """Return what a term defines: options, a list of names, or the name in a signature."""
    if term.startswith("-"):
        spellings = dict.fromkeys(term.replace("[no-]", prefix) for prefix in ("", "no-"))
        return re.findall(_OPTION, " ".join(spellings))
    head = re.split(_AFTER_NAME, term)[0]
    words = head.replace(",", " ").split()
    if len(words) == head.count(",") + 1:
        return [word.strip("*&:;") or word for word in words]  # one name, or a list of them
    if words and ("(" in term or words[0] in _DECLARERS or not words[-1].isalpha()):
        return [words[-1].strip("*&:;")]
    return []


class Fence(NamedTuple):
    """A code block: where it starts and ends with its marks, and without them."""

    start: int
    code_start: int
    code_end: int
    end: int
    mark: str


class Heading(Section):
    """A heading or an entry of Markdown. Its marks are taken off only when its title is needed."""

    @cached_property
    def terms(self) -> list[str]:
        lines = self.source[:_LONGEST_SOURCE].split("\n")
        return [unmarked(line).removesuffix(";") for line in lines]

    @cached_property
    def title(self) -> str:
        return one_line(", ".join(self.terms), LONGEST_TITLE)

    @cached_property
    def names(self) -> list[str]:
        return [name for term in self.terms for name in _names_in(term) if name]

"""Find the headings and code fences of Markdown or plain text, wherever it came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import NamedTuple

from fetchlib.base.sanitize import one_line

_MARKED_LINE = re.compile(r"^(?:[ \t]{0,16}(`{3,}|~{3,})([^\n]*)|(#{1,6})[ \t]+([^\n]+)|(={3,}|-{3,})[ \t]*)$", re.MULTILINE)
# In text from a PDF or an RFC: "3.1 Scope" or "REFERENCES" on a short line after a blank one.
_PLAIN_HEADING = (
    r"(?m)(?:\A|(?<=\n\n))"
    r"(?:(\d{1,2}(?:\.\d{1,2}){0,4})\.?[ \t]{1,4}[^\W\da-z_][^\n]{1,70}|[A-Z][A-Z ]{3,50})(?<![.,;:\d])$(?!\n\d+\.)"
)
LINK = r"!?\[((?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){0,600})\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,2100}\)"


def without_links(markdown: str) -> str:
    """Each link's text in place of the link. Twice, for an image inside a link."""
    for _ in range(2):
        if "](" in markdown:
            markdown = re.sub(rf"(`[^`\n]{{1,200}}`(?!\]))|{LINK}", lambda match: match[1] or match[2], markdown)
    return markdown


class Fence(NamedTuple):
    start: int
    code_start: int
    code_end: int
    end: int
    mark: str


class Heading:
    __slots__ = ("end", "level", "parent", "source", "start")

    def __init__(self, level: int, source: str, start: int) -> None:
        self.level = level
        self.source = source
        self.start = self.end = start  # `end` is where its last subsection ends
        self.parent: Heading | None = None

    @property
    def title(self) -> str:
        return one_line(without_links(self.source[:3000]).replace("**", "").replace("\\", "").strip(" #¶"), 100)

    def path(self) -> list[str]:
        return [*(self.parent.path() if self.parent else []), self.title]


class Structure:
    def __init__(self, text: str, is_prose: bool = True, marked_only: bool = False) -> None:
        self.text = text
        self.is_prose = is_prose
        self.fences: list[Fence] = []
        self.headings: list[Heading] = []
        if is_prose:
            self._scan()
            if not self.headings and not self.fences and not marked_only:
                found = re.finditer(_PLAIN_HEADING, text)
                self.headings = [Heading((match[1] or "").count(".") + 1, match[0], match.start()) for match in found]
        self._nest()
        self._fence_starts = [fence.start for fence in self.fences]
        self._heading_starts = [heading.start for heading in self.headings]

    def _scan(self) -> None:
        text = self.text
        opening: re.Match[str] | None = None
        for match in _MARKED_LINE.finditer(text):
            mark, info, hashes, title, underline = match.groups()
            if opening:
                if mark and mark.startswith(opening[1]) and not info.strip():
                    self.fences.append(Fence(opening.start(), opening.end() + 1, match.start(), match.end(), opening[1]))
                    opening = None
            elif hashes:
                self.headings.append(Heading(len(hashes), title, match.start()))
            elif underline or (mark[0] == "~" and not info and self._underlined(match)):
                above = self._underlined(match)
                if above and not above.startswith(("#", "|", "- ", "```", "---")):
                    self.headings.append(Heading("=-~".index(match[0].strip()[0]) + 1, above, match.start() - len(above) - 1))
            elif "`" not in info:
                opening = match
        if opening:
            self.fences.append(Fence(opening.start(), min(opening.end() + 1, len(text)), len(text), len(text), opening[1]))

    def _underlined(self, rule: re.Match[str]) -> str:
        """The line above a rule, if it stands alone as a heading would."""
        lines = ["", *self.text[max(rule.start() - 400, 0) : rule.start()].split("\n")][-3:-1]
        fits = rule[0].strip()[0] != "~" or (len(lines) == 2 and len(lines[1]) == len(rule[0]))
        return lines[1] if len(lines) == 2 and not lines[0].strip("= ") and len(lines[1]) < 390 and fits else ""

    def _nest(self) -> None:
        unfinished: list[Heading] = []
        for heading in self.headings:
            while unfinished and unfinished[-1].level >= heading.level:
                unfinished.pop().end = heading.start
            heading.parent = unfinished[-1] if unfinished else None
            heading.end = len(self.text)
            unfinished.append(heading)

    def fence_around(self, offset: int) -> Fence | None:
        """The listing that a cut at this offset would split."""
        index = bisect_right(self._fence_starts, offset - 1) - 1
        return self.fences[index] if index >= 0 and offset < self.fences[index].end else None

    def heading_over(self, offset: int) -> Heading | None:
        index = bisect_right(self._heading_starts, offset) - 1
        return self.headings[index] if index >= 0 else None

    def headings_between(self, start: int, end: int) -> list[Heading]:
        return self.headings[bisect_right(self._heading_starts, start - 1) : bisect_right(self._heading_starts, end - 1)]

    def fences_between(self, start: int, end: int) -> list[Fence]:
        return self.fences[bisect_right(self._fence_starts, start - 1) : bisect_right(self._fence_starts, end - 1)]

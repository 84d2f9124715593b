"""Find again the marks that `write.py` makes: headings, code blocks, tabs, posts and omissions.

`scan` also reads Markdown that others wrote, so it knows underlined headings and `~~~` too. The
other readers take the fences that it found, since a line of code is never a mark:

    fences, headings = scan(text)
    tabs(text, fences)  # [TabPanel(label="Linux", start=0, body=15, end=40), ...]
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from fetchlib.base.typed import NamedTuple
from fetchlib.markdown import write
from fetchlib.markdown.headings import Fence, Heading

_MARKED_LINE = r"""(?mx)
    ^(?: [ \t]{0,16} (?P<fence>`{3,}|~{3,}) (?P<info>[^\n]*)    # ```python
       | (?P<hashes>\#{1,6}) [ \t]+ (?P<title>[^\n]+)           # ## Title
       | (?P<rule>={3,}|-{3,}) [ \t]*                           # =====
    )$"""
_LONGEST_UNDERLINED = 400  # characters


class TabPanel(NamedTuple):
    """A tab's label and the text that it stands over, which may hold headings."""

    label: str  # as written; that of a nested tab is its whole path, "Linux › apt"
    start: int  # of the label's line
    body: int  # the end of that line
    end: int  # where the next label or the end of the tabs starts


class LeftOut(NamedTuple):
    what: str  # "6 links"
    start: int  # of the line
    end: int


def _underlined(rule: re.Match[str]) -> Heading | None:
    """The line above a rule, if it stands alone as a heading would."""
    above = rule.string[max(rule.start() - _LONGEST_UNDERLINED, 0) : rule.start()]
    *_, before, title, _ = ["", "", *above.split("\n")]
    sign = rule[0].strip()[0]
    if before.strip("= ") or not 0 < len(title) < _LONGEST_UNDERLINED - 10:
        return None
    if title.startswith(("#", "|", "- ", "```", "---")):
        return None
    if sign == "~" and len(title) != len(rule[0]):
        return None  # a code fence
    return Heading("=-~".index(sign) + 1, title, rule.start() - len(title) - 1, rule.end())


def _is_comment(line: re.Match[str]) -> bool:
    """Plain text has runs of lines that start with one #. Markdown seldom has two titles so."""
    if line["hashes"] != "#":
        return False
    above = line.string[max(line.start() - _LONGEST_UNDERLINED, 0) : line.start()].split("\n")[-2:]
    below = line.string[line.end() + 1 : line.end() + 3]
    return above[0].startswith("# ") or below == "# "


def scan(text: str) -> tuple[list[Fence], list[Heading]]:
    """Return the code blocks, and the headings outside them. The last block may be unclosed."""
    fences: list[Fence] = []
    headings: list[Heading] = []
    opening: re.Match[str] | None = None
    for match in re.finditer(_MARKED_LINE, text):
        fence, info, hashes, title, rule = match.groups()
        if opening:
            if fence and fence.startswith(opening["fence"]) and not info.strip():
                code_start = opening.end() + 1
                fences.append(Fence(opening.start(), code_start, *match.span(), opening["fence"]))
                opening = None
        elif hashes:
            if not _is_comment(match):
                headings.append(Heading(len(hashes), title, *match.span()))
        elif (rule or (fence[0] == "~" and not info)) and (heading := _underlined(match)):
            headings.append(heading)
        elif fence and "`" not in info:
            opening = match
    if opening:
        size = len(text)
        code_start = min(opening.end() + 1, size)
        fences.append(Fence(opening.start(), code_start, size, size, opening["fence"]))
    return fences, headings


def _own_lines(text: str, fences: Sequence[Fence]) -> Iterator[re.Match[str]]:
    if not write.may_hold_own_line(text):
        return
    starts = [fence.start for fence in fences]
    for line in re.finditer(write.OWN_LINE, text):
        above = bisect_right(starts, line.start())
        if not above or fences[above - 1].end <= line.start():
            yield line


def tabs(text: str, fences: Sequence[Fence]) -> list[TabPanel]:
    """In order, and without overlap: after a nested set, the outer label is written again."""
    lines = _own_lines(text, fences)
    edges = [line for line in lines if line["label"] or line["mark"] == write.END_OF_TABS]
    ends = [*(edge.start() for edge in edges[1:]), len(text)]
    return [
        TabPanel(edge["label"], edge.start(), edge.end(), end)
        for edge, end in zip(edges, ends)
        if edge["label"]
    ]


def left_out(text: str, fences: Sequence[Fence]) -> list[LeftOut]:
    lines = _own_lines(text, fences)
    return [LeftOut(line["left_out"], *line.span()) for line in lines if line["left_out"]]


def post_facts(level: int, source: str) -> list[str]:
    """Return the author and the other facts of a post's heading, or [] for any other heading.

    `source` is the heading's text as written, with its backslashes.
    """
    is_post = level >= write.POST_LEVEL and write.FACT_SEPARATOR in source
    return source.split(write.FACT_SEPARATOR) if is_post else []

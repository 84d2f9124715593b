"""Find the headings and code blocks of Markdown."""

from __future__ import annotations

import re

from fetchlib.markdown.headings import Fence, Heading

_MARKED_LINE = (
    r"(?m)^(?:[ \t]{0,16}(`{3,}|~{3,})([^\n]*)|(#{1,6})[ \t]+([^\n]+)|(={3,}|-{3,})[ \t]*)$"
)
_LONGEST_UNDERLINED = 400
# DocBook heads its boxes so. As headings they would end the section that they stand in.
_ASIDES, _ASIDE_LEVEL = ("Note", "Tip", "Important", "Caution", "Warning"), 3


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
    above = line.string[max(line.start() - _LONGEST_UNDERLINED, 0) : line.start()].split("\n")[-2:]
    below = line.string[line.end() + 1 : line.end() + 3]
    return line[3] == "#" and (above[0].startswith("# ") or below == "# ")


def scan(text: str) -> tuple[list[Fence], list[Heading]]:
    fences: list[Fence] = []
    headings: list[Heading] = []
    opening: re.Match[str] | None = None
    for match in re.finditer(_MARKED_LINE, text):
        mark, info, hashes, title, underline = match.groups()
        if opening:
            if mark and mark.startswith(opening[1]) and not info.strip():
                fences.append(Fence(opening.start(), opening.end() + 1, *match.span(), opening[1]))
                opening = None
        elif hashes:
            is_aside = len(hashes) >= _ASIDE_LEVEL and title in _ASIDES
            if not (is_aside or _is_comment(match)):
                headings.append(Heading(len(hashes), title, *match.span()))
        elif (underline or (mark[0] == "~" and not info)) and (heading := _underlined(match)):
            headings.append(heading)
        elif mark and "`" not in info:
            opening = match
    if opening:
        size = len(text)
        fences.append(Fence(opening.start(), min(opening.end() + 1, size), size, size, opening[1]))
    return fences, headings

"""Put Markdown that someone else wrote under a heading of ours, from which it cannot break out."""

from __future__ import annotations

import re

from fetchlib.base.sanitize import clean
from fetchlib.markdown import write
from fetchlib.markdown.read import scan

# In a quotation or in code too, since readers of Markdown disagree on where a code block ends.
_ANY_HEADING = r"(?m)^(?P<prefix>[ \t>]*)(?P<hashes>#{1,6})(?P<title>[ \t][^\n]*)"
_HEADING = r"(?m)^ {0,3}(#{1,6})(?:[ \t]([^\n]*)|$)"
_UNDERLINED = r"(?m)^(?!    |\t)([^\n]+)\n {0,3}(={2,}|-{2,})[ \t]*$"
_NO_TITLE = ("#", "|", ">", "<", "- ", "* ", "+ ", "--", "==")
_EMBEDDED_DATA = r"data:[\w/+.-]{1,60};base64,[A-Za-z0-9+/=]{100,}"


def without_embedded_data(markdown: str) -> str:
    """A picture written out as a data: URL is pages of noise."""
    return re.sub(_EMBEDDED_DATA, "data:…", markdown)


def _with_hashes(underlined: re.Match[str]) -> str:
    title, rule = underlined.groups()
    if not title.strip() or title.lstrip().startswith(_NO_TITLE):
        return f"{title}\n\n{rule}"
    return f"{'#' if rule[0] == '=' else '##'} {title.strip()}"


def _sunk(prose: str, level: int) -> str:
    def lowered(heading: re.Match[str]) -> str:
        new_level = min(len(heading[1]) + level, write.DEEPEST_LEVEL)
        return write.heading(new_level, heading[2] or "").rstrip()

    prose = _without_posts(re.sub(_UNDERLINED, _with_hashes, prose))
    return re.sub(_HEADING, lowered, prose)


def _without_posts(text: str) -> str:
    """Turn each heading that imitates a post's into plain text."""

    def escaped(heading: re.Match[str]) -> str:
        if not write.imitates_post(heading["title"]):
            return heading[0]
        return f"{heading['prefix']}\\{heading['hashes']}{heading['title']}"

    return re.sub(_ANY_HEADING, escaped, text) if "·" in text else text


def _stays_below(text: str, level: int) -> bool:
    followed = f"\n\n{text}\n\n# next"
    _, headings = scan(followed)
    starts = [heading.start for heading in headings if heading.level <= max(level, 1)]
    is_closed = followed.rindex("#") in starts
    return is_closed and (not level or len(starts) == 1)


def nested(markdown: str, level: int, is_ours: bool = False) -> str:
    """Its headings sink below `level`, its last code block is closed, and no line starts a post.

    `is_ours` says that we converted it from HTML, so that the labels of its tabs are real.
    """
    text = clean(markdown).rstrip().lstrip("\n")
    if not is_ours:
        text = write.without_own_lines(text)
    if not re.search("[#`~]|--|==", text):
        return text
    text = "\n\n" + text
    parts, position = [], 0
    fences, _ = scan(text)
    for fence in fences:
        code = _without_posts(text[fence.start : fence.end])
        if fence.code_end == fence.end:
            indent = code[: code.index(fence.mark)]
            code += f"\n{indent}{fence.mark}"
        parts += [_sunk(text[position : fence.start], level), code]
        position = fence.end
    result = ("".join(parts) + _sunk(text[position:], level)).strip("\n")
    return (
        result
        if _stays_below(result, level)
        else write.code_block(_without_posts(text).strip("\n"))
    )

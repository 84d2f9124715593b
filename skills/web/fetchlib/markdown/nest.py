"""Put Markdown that someone else wrote under a heading of ours, from which it cannot break out."""

from __future__ import annotations

import re

from fetchlib.base.sanitize import clean
from fetchlib.markdown.read import scan
from fetchlib.markdown.write import DEEPEST_LEVEL, code_block

# In code too, since readers of Markdown disagree on where a code block ends.
_LIKE_POST_LINE = r"(?m)^([ \t>]*)(?=#{2,6}\s[^\n]*·\W{0,3}(?:\d{4}-\d\d-\d\d|score|accepted))"
_HEADING = r"(?m)^ {0,3}(#{1,6})(?=[ \t]|$)"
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
    prose = re.sub(_UNDERLINED, _with_hashes, prose)
    return re.sub(_HEADING, lambda match: "#" * min(len(match[1]) + level, DEEPEST_LEVEL), prose)


def _stays_below(text: str, level: int) -> bool:
    followed = f"\n\n{text}\n\n# next"
    _, headings = scan(followed)
    starts = [heading.start for heading in headings if heading.level <= max(level, 1)]
    is_closed = followed.rindex("#") in starts
    return is_closed and (not level or len(starts) == 1)


def nested(markdown: str, level: int) -> str:
    """Its headings sink below `level`, its last code block is closed, and no line starts a post."""
    text = clean(markdown).rstrip().lstrip("\n")
    if not re.search("[#`~]|--|==", text):
        return text
    text = "\n\n" + re.sub(_LIKE_POST_LINE, r"\1\\", text)
    parts, position = [], 0
    fences, _ = scan(text)
    for fence in fences:
        code = text[fence.start : fence.end]
        if fence.code_end == fence.end:
            indent = code[: code.index(fence.mark)]
            code += f"\n{indent}{fence.mark}"
        parts += [_sunk(text[position : fence.start], level), code]
        position = fence.end
    result = ("".join(parts) + _sunk(text[position:], level)).strip("\n")
    return result if _stays_below(result, level) else code_block(text.strip("\n"))

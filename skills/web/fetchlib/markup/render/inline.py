"""Write runs of styled text as Markdown, escaping only what would be misread."""

from __future__ import annotations

import re
from itertools import groupby

from fetchlib.base.sanitize import clean, is_clean
from fetchlib.markdown.write import fence_for
from fetchlib.markup.blocks.block import BOLD, ITALIC, MONOSPACE, STRUCK, VERBATIM, Run

_HAS_SYNTAX = re.compile(r"[*_`<~]|\]\(")
_HTML_TAGS = (
    "a|b|i|p|br|hr|em|h[1-6]|div|span|img|script|style|iframe|table|pre|code|ul|ol|li|strong"
    "|form|input|html|body"
)
_TEX_OR_URL = r"\$[^$\n]{1,300}\$|\\\(.{1,300}?\\\)|\\\[.{1,300}?\\\]|https?://\S+"
_MISREAD = "|".join(
    [
        f"({_TEX_OR_URL})",  # these stay as they are
        r"\*(?=[^\s*][^*\n]{0,200}(?<=\S)\*)",
        r"\*(?=\*[^\s*][^*\n]{0,200}\*\*)",
        r"(?<!\w)_(?=[^\s_][^\n]{0,200}?(?<=\S)_(?!\w))",
        r"`(?=[^\n]{0,200}`)",
        r"~(?=~[^\s~][^~]{0,200}~~)",
        r"\](?=\()",
        rf"<(?=/?(?:{_HTML_TAGS})[\s/>]|!--)",
    ]
)


def escaped(text: str) -> str:
    if not _HAS_SYNTAX.search(text):
        return text
    return re.sub(_MISREAD, lambda match: match[1] or "\\" + match[0], text)


def wrapped(text: str, opening: str, closing: str) -> str:
    """Marks must touch their text, so white space moves outside them."""
    core = text.strip()
    if not core:
        return text
    lead = len(text) - len(text.lstrip())
    return f"{text[:lead]}{opening}{core}{closing}{text[lead + len(core) :]}"


def _emphasised(text: str, style: int, before: str, after: str) -> str:
    joins_before = before[-1:].isalnum() and text[:1].isalnum()
    joins_after = after[:1].isalnum() and text[-1:].isalnum()
    text = escaped(text)
    if not style & (BOLD | ITALIC) or joins_before or joins_after:
        return text
    if "\n" in text or not any(map(str.isalnum, text)):
        return text
    mark = "**" if style & BOLD else "*"
    return wrapped(text, mark, mark)


def _plainest(style: int) -> int:
    """Bold italics count as bold, which spares a row of five stars where the two meet."""
    if style & MONOSPACE:
        return MONOSPACE
    return BOLD if style & BOLD and not style & VERBATIM else style & ~STRUCK


def _unstruck(runs: list[Run], allowed: int) -> str:
    groups = groupby(runs, lambda run: _plainest(run[1] & allowed))
    pieces = [(style, "".join([run[0] for run in group])) for style, group in groups]
    texts = ["", *[text for _, text in pieces], ""]
    parts: list[str] = []
    for index, (style, text) in enumerate(pieces):
        if not is_clean(text):
            text = "\n".join(clean(line).replace("\n", " ") for line in text.split("\n"))
        if style & MONOSPACE:
            fence, gap = fence_for(text, 1), " " if "`" in text else ""
            text = wrapped(text.replace("\n", " "), fence + gap, gap + fence)
        elif not style & VERBATIM:
            text = _emphasised(text, style, texts[index], texts[index + 2])
        parts.append(text)
    return "".join(parts)


def styled(runs: list[Run], allowed: int) -> str:
    """`allowed` has the bits of the styles that are to show."""
    if len(runs) == 1 and not runs[0][1] and is_clean(runs[0][0]):
        return escaped(runs[0][0])
    parts = []
    for is_struck, group in groupby(runs, lambda run: run[1] & STRUCK):
        text = _unstruck(list(group), allowed)
        parts.append(wrapped(text, "~~", "~~") if is_struck else text)
    return "".join(parts)

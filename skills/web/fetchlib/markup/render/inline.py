"""Write runs of styled text as Markdown, escaping only what would be misread."""

from __future__ import annotations

import re
from itertools import groupby

from fetchlib.base.sanitize import clean, is_clean
from fetchlib.markdown.write import code_span, escaped, wrapped
from fetchlib.markup.blocks.block import BOLD, ITALIC, MONOSPACE, STRUCK, VERBATIM, Run


def _emphasised(text: str, style: int, before: str, after: str) -> str:
    joins_before = before[-1:].isalnum() and text[:1].isalnum()
    joins_after = after[:1].isalnum() and text[-1:].isalnum()
    text = escaped(text)
    if not style & (BOLD | ITALIC) or joins_before or joins_after:
        return text
    if "\n" in text or not any(map(str.isalnum, text)):
        return text
    if "*" in text:
        text = re.sub(r"(?<!\\)\*", r"\\*", text)  # or it would end the emphasis
    mark = "**" if style & BOLD else "*"
    return wrapped(text, mark, mark)


def _plainest(style: int) -> int:
    """Bold italics count as bold, which spares a row of five stars where the two meet."""
    if style & MONOSPACE:
        return MONOSPACE
    return BOLD if style & BOLD and not style & VERBATIM else style & ~STRUCK


def _unstruck(runs: list[Run], allowed: int) -> str:
    groups = groupby(runs, lambda run: _plainest(run.style & allowed))
    pieces = [(style, "".join([run.text for run in group])) for style, group in groups]
    texts = ["", *[text for _, text in pieces], ""]
    parts: list[str] = []
    for index, (style, text) in enumerate(pieces):
        if not is_clean(text):
            text = "\n".join(clean(line).replace("\n", " ") for line in text.split("\n"))
        if style & MONOSPACE:
            text = code_span(text)
        elif not style & VERBATIM:
            text = _emphasised(text, style, texts[index], texts[index + 2])
        parts.append(text)
    return "".join(parts)


def styled(runs: list[Run], allowed: int) -> str:
    """`allowed` has the bits of the styles that are to show."""
    if len(runs) == 1 and runs[0].style in (0, MONOSPACE) and is_clean(runs[0].text):
        return code_span(runs[0].text) if runs[0].style & allowed else escaped(runs[0].text)
    parts = []
    for is_struck, group in groupby(runs, lambda run: run.style & STRUCK):
        text = _unstruck(list(group), allowed)
        parts.append(wrapped(text, "~~", "~~") if is_struck else text)
    return "".join(parts)

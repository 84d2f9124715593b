"""A piece of HTML that is all content, such as a post or a chapter, as Markdown."""

from __future__ import annotations

from fetchlib.markup.blocks.flatten import flatten
from fetchlib.markup.parse import tree
from fetchlib.markup.render import to_markdown
from fetchlib.markup.repair.visibility import Visibility

_DEEPEST_HEADING = 6


def markdown_of(html: str, base: str, below_level: int = 0) -> str:
    """Its headings sink by `below_level`, so that they nest under the caller's own."""
    parsed = tree.parse(html)
    blocks, _ = flatten(parsed, Visibility(parsed))
    for block in blocks:
        if block.level:
            block.level = min(block.level + below_level, _DEEPEST_HEADING)
    text, _ = to_markdown.render(blocks, base, True)
    parsed.release()
    return text

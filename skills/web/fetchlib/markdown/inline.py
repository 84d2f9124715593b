"""The links of Markdown text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_LINK = (
    r"!?\[((?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){0,600})\]"
    r"\(((?:[^()\n]|\([^()\n]{0,200}\)){0,2100})\)"
)
_CODE_OR_LINK = rf"(`[^`\n]{{1,200}}`(?!\]))|{_LINK}"
_BARE_URL = r"(?<![(\w])https?://[^\s<>\"'`)\]]{1,2000}"


class Link(NamedTuple):
    url: str
    text: str
    context: str = ""  # the words around it


def without_links(markdown: str) -> str:
    """Each link's text in place of the link. Twice, for an image inside a link."""
    for _ in range(2):
        if "](" in markdown:
            markdown = re.sub(_CODE_OR_LINK, lambda match: match[1] or match[2], markdown)
    return markdown


def links_in(markdown: str) -> Iterator[Link]:
    """Their targets are as written, and may be relative."""
    for line in markdown.split("\n"):
        if "](" not in line and "://" not in line:
            continue
        words = without_links(line)
        for code, text, target in re.findall(_CODE_OR_LINK, line):
            if not code and target.strip():
                yield Link(target.split()[0].strip("<>"), without_links(text), words[:300])
        for url in re.findall(_BARE_URL, words):
            yield Link(url.rstrip(".,;:"), "", words[:300])


def link_share(markdown: str) -> float:
    """How much of what a reader sees is the text of links. Pictures count for nothing."""
    linked = sum(
        len("".join(without_links(match[2]).split()))
        for match in re.finditer(_CODE_OR_LINK, markdown)
        if match[2] and not match[0].startswith("!")
    )
    return linked / max(len("".join(without_links(markdown).split())), 1)

"""What stands inside a line of Markdown: its links, and the words that a reader sees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

# [text](target) or ![text](target). Either part may hold one level of its own brackets.
_TEXT = r"(?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){0,600}"
_TARGET = r"(?:[^()\n]|\([^()\n]{0,200}\)){0,2100}"
LINK = rf"(?:(?<!\\)!)?\[(?P<text>{_TEXT})\]\((?P<target>{_TARGET})\)"
_CODE_OR_LINK = rf"(?P<code>`[^`\n]{{1,200}}`(?!\]))|{LINK}"
_BARE_URL = r"(?<![(\w])https?://[^\s<>\"'`)\]]{1,2000}"
# [text][label], [text][] or [text], which a line `[label]: target` gives its target.
_REFERENCE = r"\[(?P<text>[^\[\]\n]{1,600})\](?:\[(?P<label>[^\[\]\n]{0,200})\]|(?![(:]))"
_DEFINITION = r"(?m)^ {0,3}\[(?!\^)([^\[\]\n]{1,200})\]:[ \t]*<?([^\s<>]+)"
_ANCHOR_TAG = r"""(?i)<a\s[^<>]{0,400}?href=["']([^"'<>]+)["'][^<>]{0,400}>([^<]{0,600})"""
_LONGEST_CONTEXT = 300  # characters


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


def without_targets(markdown: str) -> str:
    """Return the text with `[text]` for each `[text](target)`."""
    if "](" not in markdown:
        return markdown
    return re.sub(rf"\]\({_TARGET}\)", "]", markdown)


def _targets_in(line: str, defined: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the target and the text of each link."""
    for code, text, target in re.findall(_CODE_OR_LINK, line):
        if not code and target.strip():
            yield target.split()[0].strip("<>"), without_links(text)
    if defined:
        for text, label in re.findall(_REFERENCE, line):
            target = defined.get((label or text).casefold())
            if target:
                yield target, text
    for target, text in re.findall(_ANCHOR_TAG, line):
        yield target.replace("&amp;", "&"), text


def links_in(markdown: str) -> Iterator[Link]:
    """Yield every link. Its target is as written, and may be relative."""
    definitions = re.findall(_DEFINITION, markdown)
    defined = {label.casefold(): target for label, target in reversed(definitions)}
    for line in markdown.split("\n"):
        if not ("]" in line or "://" in line or "<" in line):
            continue
        words = without_links(line)
        for target, text in _targets_in(line, defined):
            yield Link(target, text, words[:_LONGEST_CONTEXT])
        for url in re.findall(_BARE_URL, words):
            yield Link(url.rstrip(".,;:"), "", words[:_LONGEST_CONTEXT])


def link_share(markdown: str) -> float:
    """How much of what a reader sees is the text of links. Pictures count for nothing."""
    linked = sum(
        len("".join(without_links(match[2]).split()))
        for match in re.finditer(_CODE_OR_LINK, markdown)
        if match[2] and not match[0].startswith("!")
    )
    return linked / max(len("".join(without_links(markdown).split())), 1)

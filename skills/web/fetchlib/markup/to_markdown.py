"""Write blocks as Markdown."""

from __future__ import annotations

import re
from itertools import groupby
from urllib.parse import urljoin

from fetchlib.base.sanitize import clean
from fetchlib.markup import code_blocks as code
from fetchlib.markup import tables
from fetchlib.markup.blocks import (
    BOLD,
    CODE,
    HEADING,
    IMAGE,
    ITALIC,
    MONOSPACE,
    STRUCK,
    TABLE,
    VERBATIM,
    Block,
    Container,
    Run,
)
from fetchlib.markup.tree import Element

_MARKS = ((STRUCK, "~~"), (BOLD, "**"), (ITALIC, "*"))
_HAS_SYNTAX = re.compile(r"[*_`<\]~]")
_HTML_TAGS = "a|b|i|p|br|hr|em|h[1-6]|div|span|img|script|style|iframe|table|pre|code|ul|ol|li|strong|form|input|html|body"
_MISREAD_INLINE = (
    r"(\$[^$\n]{1,300}\$|\\\(.{1,300}?\\\)|\\\[.{1,300}?\\\]|https?://\S+)"  # TeX and URLs stay as they are
    r"|\*(?=[^\s*][^*\n]{0,200}(?<=\S)\*)|\*(?=\*[^\s*][^*\n]{0,200}\*\*)|(?<!\w)_(?=[^\s_][^\n]{0,200}?(?<=\S)_(?!\w))"
    rf"|`(?=[^\n]{{0,200}}`)|~(?=~[^\s~][^~]{{0,200}}~~)|\](?=\()|<(?=/?(?:{_HTML_TAGS})[\s/>]|!--)"
)
_MISREAD_AT_LINE_START = re.compile(
    r"^(?:#{1,6}(?= |$)|>|```|~~~|[-=_*]{3,}$|[-=]$)|^(\d{3,9})(?=[.)] )", re.MULTILINE
)
_UNSAFE_IN_TARGET = re.compile(r"[\s()<>`\\]")
_MAX_TARGET = 2000


def fence_for(text: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", text))) if "`" in text else 0
    return "`" * max(least, longest + 1)


def _escape(text: str) -> str:
    if not _HAS_SYNTAX.search(text):
        return text
    return re.sub(_MISREAD_INLINE, lambda match: match[1] or "\\" + match[0], text)


def _wrap(text: str, opening: str, closing: str) -> str:
    """Marks must touch their text, so white space moves outside them."""
    core = text.strip()
    if not core:
        return text
    lead = len(text) - len(text.lstrip())
    return f"{text[:lead]}{opening}{core}{closing}{text[lead + len(core) :]}"


def _styled(runs: list[Run], allowed: int) -> str:
    pieces = [
        (style, "".join([run[0] for run in group]))
        for style, group in groupby(runs, lambda run: run[1] & allowed)
    ]
    parts: list[str] = []
    for index, (style, text) in enumerate(pieces):
        if not text.isprintable():
            text = "\n".join(clean(line).replace("\n", " ") for line in text.split("\n"))
        if style & MONOSPACE:
            fence, gap = fence_for(text, 1), " " * ("`" in text)
            text = _wrap(text.replace("\n", " "), fence + gap, gap + fence)
        elif not style & VERBATIM:
            before = pieces[index - 1][1][-1:] if index else ""
            after = pieces[index + 1][1][:1] if index + 1 < len(pieces) else ""
            splits_word = (before.isalnum() and text[:1].isalnum()) or (
                after.isalnum() and text[-1:].isalnum()
            )
            text = _escape(text)
            if style and "\n" not in text and any(map(str.isalnum, text)):
                marks = "".join(
                    mark
                    for bit, mark in _MARKS
                    if style & bit and (bit == STRUCK or not splits_word)
                )
                text = _wrap(text, marks, marks[::-1])
        parts.append(text)
    return "".join(parts)


class _Writer:
    def __init__(self, base: str, links: bool) -> None:
        self._base = base
        self._origin = "".join(re.findall(r"\Ahttps?://[^/?#]+", base))
        self._links = links
        self._linked: set[Element] = set()  # a link around a whole card is given once
        self._indents: dict[Container, str] = {}

    def _target(self, reference: str) -> str:
        reference = re.sub(r"[\t\n]", "", clean(reference)).strip()
        if not self._links or not reference or reference[0] == "#" or len(reference) > _MAX_TARGET:
            return ""
        if reference[0] == "/" and reference[1:2] != "/" and "/." not in reference:
            reference = self._origin + reference  # the usual link, without the cost of urljoin
        try:
            url = (
                reference
                if reference.startswith(("https://", "http://"))
                else urljoin(self._base, reference)
            )
        except ValueError:
            return ""
        if not url.lower().startswith(("http://", "https://", "mailto:", "ftp://")):
            return ""
        return _UNSAFE_IN_TARGET.sub(
            lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), url
        )

    def inline(self, runs: list[Run], allowed: int = ~0) -> str:
        if len(runs) == 1 and not (runs[0][1] or runs[0][2]) and runs[0][0].isprintable():
            return _escape(" ".join(runs[0][0].split()))  # most blocks are one run of plain text
        parts = []
        for link, group in groupby(runs, lambda run: run[2]):
            text = _styled(list(group), allowed)
            if link and text.strip() and link not in self._linked:
                self._linked.add(link)
                target = self._target(link.get("href"))
                if target and target.rstrip("/") != text.strip().rstrip("/"):
                    if text.count("[") != text.count("]"):
                        text = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", text)
                    text = _wrap(text, "[", f"]({target})")
            parts.append(text)
        return "\n".join(
            filter(None, [" ".join(line.split()) for line in "".join(parts).split("\n")])
        )

    def _image(self, block: Block) -> str:
        source = self._target(block.element.get("data-src") or block.element.get("src"))
        alt = re.sub(r"[\[\]`]", "", block.text)
        return f"![{alt}]({source})" if source else f"![{alt}]"

    def _prefixes(self, block: Block) -> tuple[str, str]:
        """What stands before the block's first line, and before its other lines."""
        first = rest = ""
        for container in block.containers:
            is_new = container not in self._indents
            if is_new:
                self._indents[container] = (
                    "> " if container.marker == "> " else " " * len(container.marker)
                )
            first += container.marker if is_new else self._indents[container]
            rest += self._indents[container]
        return first, rest

    def write(self, block: Block) -> str:
        if block.kind == HEADING:
            # A heading opens a section, so the list item around it gives up its indentation and keeps its number.
            fresh = [c for c in block.containers if c not in self._indents and c.marker != "> "]
            self._indents.update(dict.fromkeys(fresh, ""))
            title = self.inline(block.runs, ~(BOLD | ITALIC)).replace("\n", " ")
            number = (
                fresh[-1].marker
                if fresh and fresh[-1].marker[0].isdigit() and not title[:1].isdigit()
                else ""
            )
            return f"{'#' * block.level} {number}{title}"
        first, rest = self._prefixes(block)
        if block.kind in (CODE, TABLE):
            # At the margin even inside a list, so that code can be copied as it stands.
            marker = first.rstrip() + "\n" if first.strip(" ->") else ""
            if block.kind == TABLE:
                return marker + tables.render(block.rows, self.inline)
            fence = fence_for(block.text, 3)
            return f"{marker}{fence}{code.language(block.element)}\n{block.text}\n{fence}"
        text = self._image(block) if block.kind == IMAGE else self.inline(block.runs)
        if ("\n" in text or not text[:1].isalpha()) and not (
            block.runs and block.runs[0][1] & MONOSPACE
        ):
            text = _MISREAD_AT_LINE_START.sub(
                lambda match: match[1] + "\\" if match[1] else "\\" + match[0], text
            )
        return first + text.replace("\n", "\n" + rest)

    def gap(self, before: Block, block: Block) -> str:
        if before.is_term and block.kind != HEADING:
            opened = block.containers[len(before.containers) :]
            if opened and opened[0].marker == ": " and opened[0] not in self._indents:
                return "\n"
            if block.is_term and block.containers == before.containers:
                return "\n"
        if not block.containers or {before.kind, block.kind} & {HEADING, CODE, TABLE}:
            return "\n\n"
        inner = block.containers[-1]
        if inner not in self._indents and inner.marker != "> ":
            same_list = (
                before.containers
                and before.containers[0].element.parent is block.containers[0].element.parent
            )
            return "\n" if same_list else "\n\n"
        shared = [a for a, b in zip(before.containers, block.containers) if a is b]
        return "\n" + "".join(self._indents[container] for container in shared).rstrip() + "\n"


def render(blocks: list[Block], base: str, links: bool) -> tuple[str, list[int]]:
    """The Markdown, and the offset at which each block starts."""
    writer = _Writer(base, links)
    parts: list[str] = []
    offsets: list[int] = []
    size = 0
    for index, block in enumerate(blocks):
        gap = writer.gap(blocks[index - 1], block) if index else ""
        offsets.append(size + len(gap))
        parts.append(gap + writer.write(block))
        size += len(parts[-1])
    return "".join(parts), offsets

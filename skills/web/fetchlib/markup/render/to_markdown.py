"""Write blocks as Markdown."""

from __future__ import annotations

import re
from itertools import groupby

from fetchlib.base.sanitize import is_clean
from fetchlib.markdown.write import fence_for
from fetchlib.markup.blocks.block import (
    BOLD,
    CODE,
    DEFINITION,
    HEADING,
    IMAGE,
    ITALIC,
    MONOSPACE,
    QUOTATION,
    TABLE,
    Block,
    Container,
    Run,
)
from fetchlib.markup.parse.tree import Element
from fetchlib.markup.render.inline import escaped, styled, wrapped
from fetchlib.markup.render.targets import Targets

_MISREAD_AT_LINE_START = r"(?m)^(?:#{1,6}(?= |$)|>|```|~~~|[-=_*]{3,}$|[-=]$)|^(\d{3,9})(?=[.)] )"
_AT_THE_MARGIN = (HEADING, CODE, TABLE)
_ALL_STYLES = ~0
_LONGEST_TAB_PATH = 200


def _escape_line_start(match: re.Match[str]) -> str:
    return match[1] + "\\" if match[1] else "\\" + match[0]


class _Writer:
    def __init__(self, base: str, links: bool) -> None:
        self._targets = Targets(base) if links else None
        self._linked: set[Element] = set()  # a link around a whole card is given once
        self._indents: dict[Container, str] = {}  # of those whose marker has been written
        self._tabs: list[tuple[Element, str]] = []  # the open panels, with their labels

    def _target(self, reference: str) -> str:
        return self._targets.resolve(reference) if self._targets else ""

    def _as_link(self, text: str, link: Element) -> str:
        self._linked.add(link)
        target = self._target(link.get("href"))
        if not target or target.rstrip("/") == text.strip().rstrip("/"):
            return text
        if text.count("[") != text.count("]"):
            text = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", text)
        return wrapped(text, "[", f"]({target})")

    def inline(self, runs: list[Run], allowed: int = _ALL_STYLES) -> str:
        if len(runs) == 1 and not (runs[0][1] or runs[0][2]) and is_clean(runs[0][0]):
            return escaped(" ".join(runs[0][0].split()))  # most blocks are one run of plain text
        parts = []
        for link, group in groupby(runs, lambda run: run[2]):
            text = styled(list(group), allowed)
            if link and text.strip() and link not in self._linked:
                text = self._as_link(text, link)
            parts.append(text)
        lines = [" ".join(line.split()) for line in "".join(parts).split("\n")]
        return "\n".join(filter(None, lines))

    def _picture(self, block: Block) -> str:
        element = block.element
        source = element.get("data-src") or element.get("data-lazy-src") or element.get("src")
        target = self._target(source)
        label = re.sub(r"[\[\]`]", "", block.text)
        text = f"[{label}]" if element.tag == "iframe" else f"![{label}]"
        return f"{text}({target})" if target else text

    def _prefixes(self, block: Block) -> tuple[str, str]:
        """What stands before the block's first line, and before its other lines."""
        first = rest = ""
        for container in block.containers:
            marker = container.marker
            if container in self._indents:
                first += self._indents[container]
            else:
                first += marker
                self._indents[container] = marker if marker == QUOTATION else " " * len(marker)
            rest += self._indents[container]
        return first, rest

    def _heading(self, block: Block) -> str:
        """It opens a section, so a list item around it keeps its number but not its indentation."""
        fresh = [
            container
            for container in block.containers
            if container not in self._indents and container.marker != QUOTATION
        ]
        self._indents.update(dict.fromkeys(fresh, ""))
        title = self.inline(block.runs, ~(BOLD | ITALIC)).replace("\n", " ")
        if fresh and fresh[-1].is_numbered and not title[:1].isdigit():
            title = fresh[-1].marker + title
        return f"{'#' * block.level} {title}"

    def _table_or_code(self, block: Block) -> str:
        if block.kind == TABLE:
            from fetchlib.markup.render import grid

            return grid.render(block.rows, self.inline)
        from fetchlib.markup.blocks.code_blocks import language

        fence = fence_for(block.text, 3)
        return f"{fence}{language(block.element)}\n{block.text}\n{fence}"

    def write(self, block: Block) -> str:
        if block.kind == HEADING:
            return self._heading(block)
        first, rest = self._prefixes(block)
        if block.kind in (CODE, TABLE):
            # At the margin even inside a list, so that code can be copied as it stands.
            marker = first.rstrip() + "\n" if first.strip(" ->") else ""
            return marker + self._table_or_code(block)
        if block.kind == IMAGE:
            return first + self._picture(block)
        runs = block.runs
        if runs and runs[0][1] == BOLD and block.tab_panel:
            runs = self._enter_tab(block.tab_panel, block.text)
        # In a signature, the stars of italics would pass for those of *args.
        text = self.inline(runs, ~ITALIC if block.is_term else _ALL_STYLES)
        starts_as_code = runs and runs[0][1] & MONOSPACE
        if ("\n" in text or not text[:1].isalpha()) and not starts_as_code:
            text = re.sub(_MISREAD_AT_LINE_START, _escape_line_start, text)
        return first + text.replace("\n", "\n" + rest)

    def leave_tabs(self, block: Block) -> str:
        """The line which says that a block no longer stands under the last tab's label."""
        depth = len(self._tabs)
        while self._tabs and self._tabs[-1][0] not in block.element.ancestors():
            self._tabs.pop()
        if len(self._tabs) == depth or block.tab_panel or block.kind == HEADING:
            return ""
        return f"\n\n**{escaped(self._tabs[-1][1])}**" if self._tabs else "\n\n---"

    def _enter_tab(self, panel: Element, label: str) -> list[Run]:
        if self._tabs:
            label = f"{self._tabs[-1][1][-_LONGEST_TAB_PATH:]} › {label}"
        self._tabs.append((panel, label))
        return [(label, BOLD, None)]

    def _goes_on_with_entry(self, term: Block, block: Block) -> bool:
        """Whether a block is another name for the term before it, or starts its definition."""
        opened = block.containers[len(term.containers) :]
        if opened:
            is_definition = opened[0].marker == DEFINITION and opened[0] not in self._indents
            return is_definition and block.kind != HEADING
        return block.is_term and block.containers == term.containers

    def gap(self, before: Block, block: Block) -> str:
        if before.is_term and self._goes_on_with_entry(before, block):
            return "\n"
        if not block.containers or before.kind in _AT_THE_MARGIN or block.kind in _AT_THE_MARGIN:
            return "\n\n"
        inner = block.containers[-1]
        if inner not in self._indents and inner.marker != QUOTATION:
            owners = [one.containers[0].element.parent for one in (before, block) if one.containers]
            return "\n" if len(owners) == 2 and owners[0] is owners[1] else "\n\n"
        shared = [
            ours for ours, theirs in zip(before.containers, block.containers) if ours is theirs
        ]
        return "\n" + "".join(self._indents.get(one, "") for one in shared).rstrip() + "\n"


def render(blocks: list[Block], base: str, links: bool) -> tuple[str, list[int]]:
    """The Markdown, and the offset at which each block starts."""
    writer = _Writer(base, links)
    parts: list[str] = []
    offsets: list[int] = []
    size = 0
    for index, block in enumerate(blocks):
        gap = writer.gap(blocks[index - 1], block) if index else ""
        if ending := writer.leave_tabs(block):
            gap = ending + "\n\n"
        offsets.append(size + len(gap))
        parts.append(gap + writer.write(block))
        size += len(parts[-1])
    return "".join(parts), offsets

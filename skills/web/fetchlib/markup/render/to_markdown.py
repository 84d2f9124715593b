"""Write blocks as Markdown.

A block knows the list items, definitions and quotations around it, which are its containers. The
first block in a container gets its marker, and the later ones its indentation:

    1. First block of the item

       Second block of the item

Headings, code and tables stand at the margin even there.
"""

from __future__ import annotations

import re
from itertools import groupby
from operator import attrgetter

from fetchlib.base.sanitize import is_clean
from fetchlib.base.typed import NamedTuple
from fetchlib.markdown import write
from fetchlib.markdown.write import DEFINITION, QUOTATION
from fetchlib.markup.blocks.block import (
    BOLD,
    CODE,
    HEADING,
    IMAGE,
    ITALIC,
    TABLE,
    Block,
    Container,
    Run,
)
from fetchlib.markup.parse.tree import TAB_LABEL, TAB_LINE, Element
from fetchlib.markup.render.inline import styled
from fetchlib.markup.render.targets import Targets

_AT_THE_MARGIN = (HEADING, CODE, TABLE)
_ALL_STYLES = ~0
_LONGEST_TAB_PATH = 200  # characters of the outer labels that a nested one repeats


class _OpenTab(NamedTuple):
    panel: Element
    label: str  # with the labels of the tabs around it


def _is_tab_label(block: Block) -> bool:
    return block.element.attrs.get(TAB_LINE) == TAB_LABEL and not block.is_mark


class _Writer:
    def __init__(self, base: str, links: bool) -> None:
        self._targets = Targets(base) if links else None
        self._linked: set[Element] = set()  # a link around a whole card is given once
        self._last_targets: dict[str, str] = {}  # by the text of the link
        self._indents: dict[Container, str] = {}  # of those whose marker has been written
        self.open_tabs: list[_OpenTab] = []  # from the outermost inwards

    def _target(self, reference: str) -> str:
        return self._targets.resolve(reference) if self._targets else ""

    def _new_target(self, text: str, link: Element) -> str:
        """The link's address, or "" if the reader has it already.

        So a link is written once a page, unless the same words have led elsewhere in between.
        """
        self._linked.add(link)
        target = self._target(link.get("href"))
        if not target or target.rstrip("/") == text.rstrip("/"):
            return ""
        words = text.strip("*`")
        if self._last_targets.get(words) == target:
            return ""
        self._last_targets[words] = target
        return target

    def inline(self, runs: list[Run], allowed: int = _ALL_STYLES) -> str:
        if len(runs) == 1:  # most blocks are one run of plain text
            text, style, link = runs[0]
            if not (style or link) and is_clean(text):
                return write.escaped(" ".join(text.split()))
        parts = [""]
        for link, group in groupby(runs, attrgetter("link")):
            text = styled(list(group), allowed)
            is_new_link = link and text.strip() and link not in self._linked
            if link and is_new_link and (target := self._new_target(text.strip(), link)):
                text = write.link(text, target)
                if text[0] == "[":
                    parts[-1] = write.before_link(parts[-1])
            if text.startswith("~~") and parts[-1].endswith("~~"):  # one stroke across a link
                parts[-1], text = parts[-1][:-2], text[2:]
            if text:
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
        return write.heading(block.level, title)

    def _table_or_code(self, block: Block) -> str:
        if block.kind == TABLE:
            from fetchlib.markup.render import grid

            return grid.render(block.rows, self.inline)
        from fetchlib.markup.blocks.code_blocks import language

        return write.code_block(block.text, language(block.element))

    def write(self, block: Block) -> str:
        if block.kind == HEADING and block.is_mark:
            return write.post_heading(block.text, block.level)
        if block.kind == HEADING:
            return self._heading(block)
        first, rest = self._prefixes(block)
        if block.kind in (CODE, TABLE):
            # At the margin even inside a list, so that code can be copied as it stands.
            marker = first.rstrip() + "\n" if first.strip(" ->") else ""
            return marker + self._table_or_code(block)
        if block.kind == IMAGE:
            return first + self._picture(block)
        text = self._paragraph(block)
        return first + text.replace("\n", "\n" + rest) if first else text

    def _paragraph(self, block: Block) -> str:
        if block.is_mark or TAB_LINE in block.element.attrs:
            return self._enter_tab(block) if _is_tab_label(block) else block.text
        if block.is_term:
            # In a signature, the stars of italics would pass for those of *args.
            return write.term(self.inline(block.runs, ~ITALIC))
        return write.paragraph(self.inline(block.runs))

    def _enter_tab(self, block: Block) -> str:
        label = block.text
        if self.open_tabs:
            outer = self.open_tabs[-1].label[-_LONGEST_TAB_PATH:]
            label = outer + write.TAB_PATH_SEPARATOR + label
        self.open_tabs.append(_OpenTab(block.tab_panel or block.element, label))
        return write.tab_label(label)

    def leave_tabs(self, block: Block) -> str:
        """The line which says that a block no longer stands under the last label, or ""."""
        tabs, depth = self.open_tabs, len(self.open_tabs)
        while tabs and tabs[-1].panel not in (block.element, *block.element.ancestors()):
            tabs.pop()
        if len(tabs) == depth or _is_tab_label(block):
            return ""
        indent = "".join(self._indents.get(container, "") for container in block.containers)
        return indent + (write.tab_label(tabs[-1].label) if tabs else write.END_OF_TABS)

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
        if writer.open_tabs and (line := writer.leave_tabs(block)):
            gap = f"\n\n{line}\n\n"
        offsets.append(size + len(gap))
        parts.append(gap + writer.write(block))
        size += len(parts[-1])
    if writer.open_tabs:
        parts.append(f"\n\n{write.END_OF_TABS}")
    return "".join(parts), offsets

"""Kept blocks to a Document, with its anchors and what was left out."""

from __future__ import annotations

from fetchlib.base.records import HTML
from fetchlib.extract.options import ExtractOptions
from fetchlib.extract.page import Reading
from fetchlib.markup.blocks.block import IMAGE, Block
from fetchlib.markup.render.to_markdown import render
from fetchlib.text.document import Document, of_text

_MUCH_LEFT_OUT, _MUCH_SHARE = 1000, 0.3
_ANCHOR_REACH = 3  # blocks


def _left_out(
    blocks: list[Block], shown: dict[Block, int], offsets: list[int], end: int
) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for block, start, stop in zip(blocks, offsets, [*offsets[1:], end]):
        if block in shown:
            continue
        if ranges and ranges[-1][1] == start:
            start = ranges.pop()[0]
        ranges.append((start, stop))
    return ranges


def _anchors(blocks: list[Block], offset_of: dict[Block, int]) -> dict[str, int]:
    """An anchor on a block that was left out, such as a permalink, moves to a kept one below."""
    anchors: dict[str, int] = {}
    for index in reversed(range(len(blocks))):
        if blocks[index].anchors:
            near = [block for block in blocks[index : index + _ANCHOR_REACH] if block in offset_of]
            if near:
                anchors.update(dict.fromkeys(blocks[index].anchors, offset_of[near[0]]))
    return anchors


def document_of(
    page: Reading, visible: list[Block], shown: list[Block], options: ExtractOptions
) -> Document:
    text, offsets = render(shown, page.base, options.links)
    offset_of = dict(zip(shown, offsets))
    anchors = _anchors(visible, offset_of)
    document = of_text(text, HTML, page.title)._replace(anchors=anchors)
    omitted = sum([len(b.text) for b in visible if b not in offset_of and b.kind != IMAGE])
    if omitted > max(_MUCH_LEFT_OUT, page.layout.total * _MUCH_SHARE):
        document = document._replace(omitted_size=omitted)
    if options.with_rest and omitted:
        full_text, offsets = render(visible, page.base, options.links)
        left_out = _left_out(visible, offset_of, offsets, len(full_text))
        document = document._replace(full_text=full_text, left_out=left_out)
    return document

"""Kept blocks to a Document, with its anchors and what was left out."""

from __future__ import annotations

from itertools import groupby

from fetchlib.base.records import Form
from fetchlib.base.typed import NamedTuple
from fetchlib.extract.page import Reading
from fetchlib.markup.blocks.block import IMAGE, Block
from fetchlib.markup.render.to_markdown import render
from fetchlib.text.document import Document, of_text

_MUCH_LEFT_OUT = 1000  # characters
_MUCH_SHARE = 0.3  # of the page's text
_ANCHOR_REACH = 3  # blocks


class ExtractOptions(NamedTuple):
    full: bool  # all visible text, and not the main content alone
    links: bool  # links keep their targets
    with_rest: bool  # the visible text that was left out is rendered too
    with_links: bool  # every link of the page is listed


def _with_rest(
    visible: list[Block], written: dict[Block, str], base: str, links: bool
) -> tuple[str, list[tuple[int, int]]]:
    """Return all visible text, and the ranges of it that were left out.

    `written` has the Markdown of the shown blocks, so that none is rendered twice.
    """
    parts: list[str] = []
    left_out: list[tuple[int, int]] = []
    size = 0
    for is_shown, run in groupby(visible, written.__contains__):
        if is_shown:
            text = "".join(map(written.__getitem__, run)).rstrip("\n") + "\n\n"
        else:
            text = render(list(run), base, links)[0] + "\n\n"
            left_out.append((size, size + len(text)))
        parts.append(text)
        size += len(text)
    return "".join(parts), left_out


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
    """`shown` is a part of `visible`, with marks between."""
    text, offsets = render(shown, page.base, options.links)
    offset_of = dict(zip(shown, offsets))
    anchors = _anchors(visible, offset_of)
    document = of_text(text, Form.HTML, page.title)._replace(anchors=anchors)
    omitted = sum([len(b.text) for b in visible if b not in offset_of and b.kind != IMAGE])
    if omitted > max(_MUCH_LEFT_OUT, page.layout.total * _MUCH_SHARE):
        document = document._replace(omitted_size=omitted)
    if options.with_rest and omitted:
        ends = [*offsets[1:], len(text)]
        written = {block: text[start:end] for block, start, end in zip(shown, offsets, ends)}
        full_text, left_out = _with_rest(visible, written, page.base, options.links)
        document = document._replace(full_text=full_text, left_out=left_out)
    return document

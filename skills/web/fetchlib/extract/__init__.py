"""HTML to a Markdown document: tree, blocks, kept blocks, Markdown."""

from __future__ import annotations

import gc
from functools import cache

from fetchlib.base.records import HTML
from fetchlib.errors import UNAVAILABLE, UNREADABLE, Failure
from fetchlib.extract import byline
from fetchlib.extract import model as classify
from fetchlib.extract import rules as selection
from fetchlib.extract.page import Reading
from fetchlib.extract.relations import CHROME, REGIONS, Kinship
from fetchlib.markup import to_markdown as markdown
from fetchlib.markup.blocks import CODE, IMAGE, TABLE, Block
from fetchlib.text import walls
from fetchlib.text.document import Document, of_text

_THIN = 600  # text size below which a page may be waiting for its scripts
_APP_ROOTS = (
    "root",
    "app",
    "__next",
    "__nuxt",
    "___gatsby",
    "svelte",
    "react-root",
    "main",
    "application",
)
_MUCH_LEFT_OUT = 1000
_LONG_PARAGRAPH = 200
_SMALL_PRINT = REGIONS["footer"] | REGIONS["overlay"]


@cache
def _trained() -> classify.Model:
    from fetchlib.extract import weights

    return classify.load(vars(weights))


def _substance(kin: Kinship) -> int:
    """The size of the text that is neither site furniture nor a request to wait."""
    size = 0
    for block, own, region, links in zip(
        kin.layout.blocks, kin.layout.sizes, kin.regions, kin.link_shares
    ):
        is_furniture = region & CHROME or (
            region & REGIONS["header"] and not region & REGIONS["article"]
        )
        if (
            (
                not is_furniture
                or (own > _LONG_PARAGRAPH and links < 0.3 and not region & _SMALL_PRINT)
            )
            and size < 10 * _THIN
            and not walls.is_waiting_notice(block.text)
        ):
            size += own + 200 * (block.kind in (CODE, TABLE)) if links < 0.7 else own // 3
    return size


def _is_shell(page: Reading, substance: int) -> bool:
    tree = page.tree
    has_scripts = any(
        "json" not in script.attrs.get("type", "") for script in tree.by_tag["script"]
    )
    if substance > 150:
        return False
    asks_to_wait = any(walls.is_waiting_notice(block.text) for block in page.blocks[:500])
    roots = (
        [tree.by_id[name] for name in _APP_ROOTS if name in tree.by_id]
        + tree.by_tag["app-root"]
        + tree.by_tag["main"]
    )
    has_empty_root = any(root.start == root.end for root in roots)
    if not has_scripts:
        return asks_to_wait and (has_empty_root or not substance)
    has_sentence = any(
        block.text[-1:] in ".。" and not walls.is_waiting_notice(block.text)
        for block in page.blocks
        if block.element.tag == "p"
    )
    return (
        not substance
        or (has_empty_root and asks_to_wait)
        or ((has_empty_root or asks_to_wait) and not (has_sentence and substance > 30))
    )


def _embedded(page: Reading, title: str, visible: int) -> list[Block]:
    """The blocks of the page's JSON-LD, if they say much more than the page shows."""
    stated = sum(map(len, page.metadata.stated("articleBody")[:1]))
    if not page.metadata.items or (visible > _THIN and stated < 3 * visible):
        return []
    from fetchlib.markup.jsonld import as_html

    inner = Reading(as_html(page.metadata, title), page.base)
    return inner.blocks if inner.layout.total > max(1.5 * visible, len(title) + 80) else []


def _left_out(
    blocks: list[Block], kept: set[Block], offsets: list[int], end: int
) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for block, start, stop in zip(blocks, offsets, [*offsets[1:], end]):
        if block not in kept:
            ranges.append((ranges.pop()[0] if ranges and ranges[-1][1] == start else start, stop))
    return ranges


def _anchors(blocks: list[Block], offset_of: dict[Block, int]) -> dict[str, int]:
    """An anchor on a block that was left out, such as a permalink, moves to a kept one just below it."""
    anchors: dict[str, int] = {}
    for index in range(len(blocks) - 1, -1, -1):
        if blocks[index].anchors:
            offset = next(
                (offset_of[block] for block in blocks[index : index + 3] if block in offset_of),
                None,
            )
            if offset is not None:
                anchors.update(dict.fromkeys(blocks[index].anchors, offset))
    return anchors


def _extract(
    page: Reading, html: str, full: bool, links: bool, with_rest: bool, model: classify.Model
) -> Document:
    layout, metadata = page.layout, page.metadata
    title = metadata.title([block.text for block in layout.blocks if block.level == 1])
    if layout.total < 5000 and walls.is_bot_wall(
        metadata.window_title, "\n".join(block.text for block in layout.blocks), html
    ):
        raise Failure(
            UNAVAILABLE, "a bot wall answered in place of the page", "Try another source."
        )
    kin = Kinship(layout) if layout.blocks else None
    chances = model.chances(kin) if kin else []
    likely = sum([size for size, chance in zip(layout.sizes, chances) if chance > 0.5])
    substance = _substance(kin) if kin and likely < _THIN else likely
    kept = _embedded(page, title, substance)
    visible = page.blocks + kept
    if not kept:
        if _is_shell(page, substance):
            raise Failure(
                UNREADABLE,
                "the page is a JavaScript shell with no text of its own",
                "Firecrawl can render it; or try another source.",
            )
        if not kin:
            raise Failure(
                UNREADABLE, "the page has no visible text", "Try --raw, or another source."
            )
        if not (full or likely) and substance < layout.total * 0.3 < _THIN * 2:
            raise Failure(
                UNREADABLE,
                "the page has only menus and small print, as a JavaScript shell does",
                "--full shows them; or try another source.",
            )
        kept = page.blocks if full else selection.main_content(kin, chances)
    shown = visible if full else kept
    text, offsets = markdown.render(shown, page.base, links)
    document = of_text(text, HTML, title)._replace(
        author=metadata.author(), published=metadata.published()
    )
    if kin:
        document = document._replace(author=document.author or byline.author(kin))
        document = document._replace(published=document.published or byline.published(kin))
    offset_of = dict(zip(shown, offsets))
    document = document._replace(anchors=_anchors(visible, offset_of))
    omitted = [
        len(block.text) for block in visible if block not in offset_of and block.kind != IMAGE
    ]
    document = document._replace(
        omitted_size=sum(omitted) if sum(omitted) > max(_MUCH_LEFT_OUT, layout.total * 0.3) else 0
    )
    if with_rest and omitted:
        full_text, offsets = markdown.render(visible, page.base, links)
        document = document._replace(
            full_text=full_text,
            left_out=_left_out(visible, set(offset_of), offsets, len(full_text)),
        )
    return document


def extract(
    html: str,
    url: str,
    full: bool = False,
    links: bool = True,
    with_rest: bool = False,
    model: classify.Model | None = None,
    with_links: bool = False,
) -> Document:
    """`with_rest` also renders the visible text that was left out, for --find."""
    was_collecting = gc.isenabled()
    gc.disable()  # it would walk the growing tree again and again, which makes large pages slower than linear
    try:
        page = Reading(html, url)
        document = _extract(page, html, full, links, with_rest, model or _trained())
        page.release()
        return document
    finally:
        if was_collecting:
            gc.enable()

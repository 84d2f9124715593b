"""The model's verdict on each block, and how much the page says in all."""

from __future__ import annotations

from collections.abc import Iterator

from fetchlib.base.typed import NamedTuple
from fetchlib.extract.model.chances import Model
from fetchlib.extract.page import Reading
from fetchlib.extract.relations import ALL_LINKS, CHROME, REGIONS, Relations
from fetchlib.markup.blocks.block import CODE, TABLE, Block

THIN = 600  # text size below which a page may be waiting for its scripts
_PLENTY = 10 * THIN
_LONG_PARAGRAPH = 200  # text size
_FEW_LINKS = 0.3  # a share of a block's text
_LINKS_PER_WORD = 3  # a link's words say this much less than prose
_CODE_OR_TABLE = 200  # added to its size, since a short one is content too
_SMALL_PRINT = REGIONS["footer"] | REGIONS["overlay"]


class BodyLine(NamedTuple):
    block: Block
    size: int
    is_link: bool
    is_overlay: bool


class Scores(NamedTuple):
    relations: Relations | None  # None for a page without text
    chances: list[float]
    likely: int  # the size of the text that is more likely content than not
    substance: int  # the same, or on a thin page all that is not furniture


def _is_furniture(region: int, size: int, link_share: float) -> bool:
    if size > _LONG_PARAGRAPH and link_share < _FEW_LINKS and not region & _SMALL_PRINT:
        return False
    is_site_header = region & REGIONS["header"] and not region & REGIONS["article"]
    return bool(region & CHROME or is_site_header)


def lines_of(relations: Relations, with_overlays: bool = False) -> Iterator[BodyLine]:
    """The blocks outside the site's menus, sidebars and small print."""
    layout = relations.layout
    for block, size, region, links in zip(
        layout.blocks, layout.sizes, relations.regions, relations.link_shares
    ):
        is_overlay = bool(region & REGIONS["overlay"])
        if (is_overlay and with_overlays) or not _is_furniture(region, size, links):
            yield BodyLine(block, size, links >= ALL_LINKS, is_overlay)


def _substance(relations: Relations) -> int:
    from fetchlib.text.walls import is_waiting_notice

    total = 0
    for line in lines_of(relations):
        if total >= _PLENTY:
            break
        if is_waiting_notice(line.block.text):
            continue
        if line.is_link:
            total += line.size // _LINKS_PER_WORD
        elif line.block.kind in (CODE, TABLE):
            total += line.size + _CODE_OR_TABLE
        else:
            total += line.size
    return total


def score(page: Reading, model: Model) -> Scores:
    if not page.layout.blocks:
        return Scores(None, [], 0, 0)
    relations = Relations(page.layout)
    chances = model.chances(relations)
    likely = sum([size for size, chance in zip(page.layout.sizes, chances) if chance > 0.5])
    return Scores(relations, chances, likely, _substance(relations) if likely < THIN else likely)

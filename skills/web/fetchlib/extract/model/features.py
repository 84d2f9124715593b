"""Named measurements of each block, a column at a time. Training and the skill both run this code.

A column has a value for each block, or a single value that holds for the whole page. None of
these needs to know the page's language, and none names a site.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import mul, truediv

from fetchlib.extract.model.kinds import STATED_TYPES, URL_CHARACTERS, URL_PARTS
from fetchlib.extract.prices import has_price
from fetchlib.extract.relations import REGIONS, Relations, sums_by
from fetchlib.markup.blocks.block import CODE, IMAGE, TABLE

Columns = Iterator[tuple[str, Sequence[float]]]

_PROSE_SIZE = 100  # text size
_SENTENCE_ENDS = '.!?。！？"”“»」।؟'
_CUT_SHORT = ("...", "…", "…]", "...]")
_DATE_OR_TIME = re.compile(r"(?:19|20)\d\d|\d:\d\d|\d \w+ ago")
_LONGEST_FIGURE_LINE = 150  # characters
# Beyond these all values are alike, so that the end of a long page is not held against it.
_FAR_BLOCKS = 60
_FAR_TEXT = 8000  # text size
_LARGE_PAGE = 30_000  # text size
_MOSTLY = 0.5


def by_scope(relations: Relations, name: str, of_groups: Sequence[float], scopes: str) -> Columns:
    for scope in scopes.split():
        yield f"{scope}_{name}", list(map(of_groups.__getitem__, relations.scopes[scope]))


def _distances(count: int, span: range) -> list[int]:
    """For each of `count` blocks, how far it lies before (negative) or after the span."""
    return [*range(-span.start, 0), *[0] * len(span), *range(1, count - span.stop + 1)]


def _own_markup(relations: Relations) -> Columns:
    blocks = relations.layout.blocks
    yield "heading_level", [block.level or 7 for block in blocks]
    yield "is_p", [block.element.tag == "p" for block in blocks]
    yield "is_code", [block.kind == CODE for block in blocks]
    yield "is_table", [block.kind == TABLE for block in blocks]
    yield "list_depth", [len(block.containers) for block in blocks]
    yield "runs", [len(block.runs) for block in blocks]
    yield "inline_elements", [len(block.inline) for block in blocks]
    pairs = zip([None, *relations.layout.with_images], relations.layout.with_images)
    above = [previous for previous, block in pairs if block.kind != IMAGE]
    yield "follows_image", [block is not None and block.element.tag == "img" for block in above]


def _own_text(relations: Relations, texts: list[str]) -> Columns:
    layout = relations.layout
    yield "size", layout.sizes
    yield (
        "ending",
        [-1 if text.endswith(_CUT_SHORT) else text[-1] in _SENTENCE_ENDS for text in texts],
    )
    yield "ends_in_colon", [text[-1] in ":：" for text in texts]
    yield "is_question", [text[-1] in "?？؟" for text in texts]
    yield "full_stops", [text.count(". ") + text.count("。") for text in texts]
    yield "has_digit", ["0" in words for words in layout.words]
    figures = [
        text if "0" in words and len(text) < _LONGEST_FIGURE_LINE else ""
        for text, words in zip(texts, layout.words)
    ]
    yield "page_prices", [sum(map(has_price, filter(None, figures)))]
    dates = [_DATE_OR_TIME.search(text) is not None if text else False for text in figures]
    yield "page_dates", [sum(dates)]
    yield "card_dates", sums_by(relations.cards, dates)


def _position(relations: Relations) -> Columns:
    layout, title = relations.layout, relations.title
    count, total, before = len(layout.blocks), layout.total, layout.size_before
    yield "text_share_before", [size / total for size in before[:-1]]
    near = range(-title, min(count - title, _FAR_BLOCKS))
    yield "is_title", [index == title for index in range(count)]
    yield "blocks_from_title", [*near, *[_FAR_BLOCKS] * (count - len(near))]
    yield "text_from_title", [min(size - before[title], _FAR_TEXT) for size in before[:-1]]
    common = relations.nearest([group.start <= title < group.end for group in layout.groups])
    yield (
        "share_in_common_with_title",
        [relations.group_sizes[group.index] / total for group in common],
    )
    yield "levels_up_from_title", [layout.leaves[title].depth - group.depth for group in common]
    yield (
        "blocks_from_heading",
        [index - section for index, section in enumerate(relations.sections)],
    )
    yield "section_level", [layout.blocks[section].level for section in relations.sections]


def _links(relations: Relations) -> Columns:
    """A teaser is a link, or comes right after one, and so do its peers."""
    shares = relations.link_shares
    of_groups = relations.group_means(shares)
    yield "link_share", shares
    yield "page_link_share", of_groups[:1]
    yield from by_scope(relations, "link_share", of_groups, "parent branch")
    blocks = relations.layout.blocks
    yield "ends_in_link", [bool(block.runs and block.runs[-1].link) for block in blocks]
    leads = [bool(block.runs and block.runs[0].link) for block in blocks]
    led = [max(pair) for pair in zip(leads, [0, *shares])]
    yield "peers_led_by_link", relations.peer_means(led)
    yield "card_led_by_link", [shares[card.start] if card.index else -1 for card in relations.cards]


def _prose(relations: Relations) -> Columns:
    """A story is mostly the largest run of unlinked prose that one element holds directly."""
    layout = relations.layout
    is_prose = [
        size > _PROSE_SIZE and share < _MOSTLY
        for size, share in zip(layout.sizes, relations.link_shares)
    ]
    prose = list(map(mul, is_prose, layout.sizes))
    yield "page_prose_share", [sum(prose) / layout.total]
    held = sums_by(relations.scopes["parent"], prose)
    most = max(held)
    yield "parent_prose_of_most", [size / (most + 1) for size in held]
    yield "page_most_prose_share", [most / (sum(prose) + 1)]
    story = layout.leaves[held.index(most)].parent
    yield "blocks_outside_most_prose", _distances(len(held), story.span())
    yield "page_title_to_most_prose", [story.start - relations.title]


def _structure(relations: Relations) -> Columns:
    layout, total = relations.layout, relations.layout.total
    shares = [size / total for size in relations.group_sizes]
    yield from by_scope(relations, "text_share", shares, "branch card_list")
    yield "depth", [leaf.depth for leaf in layout.leaves]
    yield "siblings", [leaf.parent.children for leaf in layout.leaves]
    yield "parent_images", [leaf.parent.images for leaf in layout.leaves]
    yield (
        "cards_in_list",
        [relations.group_twins[card.index] if card.index else 0 for card in relations.cards],
    )
    yield "card_images", [card.images if card.index else -1 for card in relations.cards]
    peers = list(map(Counter(relations.peers).__getitem__, relations.peers))
    largest = max(relations.peer_sizes)
    yield "peers", peers
    yield "peer_size", list(map(truediv, relations.peer_sizes, peers))
    yield "peer_text_share", [size / total for size in relations.peer_sizes]
    yield "peer_share_of_largest", [size / largest for size in relations.peer_sizes]
    yield "page_size", [min(total, _LARGE_PAGE)]
    in_cards = sum([size for size, card in zip(layout.sizes, relations.cards) if card.index])
    yield "page_card_share", [in_cards / total]


def _landmarks(relations: Relations) -> Columns:
    layout = relations.layout
    masks = set(relations.regions)
    for name, bit in REGIONS.items():
        inside = [False]
        if any(mask & bit for mask in masks):
            inside = [mask & bit > 0 for mask in relations.regions]
        yield f"in_{name}", inside
        if name == "comments":
            yield "page_comments_share", [sum(map(mul, inside, layout.sizes)) / layout.total]


def _page_kind(relations: Relations) -> Columns:
    for kind in STATED_TYPES:
        yield f"page_says_{kind}", [kind in relations.stated_kinds]
    for kind in URL_PARTS:
        yield f"url_says_{kind}", [kind in relations.url_kinds]
    path = relations.layout.url[:URL_CHARACTERS].partition("?")[0].rstrip("/").split("/")[3:]
    yield "url_last_words", [len(re.split("[-_]", path[-1])) if path else 0]


def columns(relations: Relations) -> Columns:
    texts = [block.text for block in relations.layout.blocks]
    yield from _own_markup(relations)
    yield from _own_text(relations, texts)
    yield from _position(relations)
    yield from _links(relations)
    yield from _prose(relations)
    yield from _structure(relations)
    yield from _landmarks(relations)
    yield from _page_kind(relations)

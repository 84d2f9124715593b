"""Named measurements of each block, a column at a time. Training and the skill both run this code.

A column is a value for each block, or a single value that holds for the whole page. No feature names a site.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import mul, truediv

from fetchlib.extract.groups import opening_words
from fetchlib.extract.relations import REGIONS, Kinship
from fetchlib.markup.blocks import CODE

Columns = Iterator[tuple[str, Sequence[float]]]

_PAGE_KINDS = {
    "article": {
        "article",
        "newsarticle",
        "blogposting",
        "techarticle",
        "reportagenewsarticle",
        "recipe",
        "howto",
    },
    "thread": {"discussionforumposting", "qapage", "question", "socialmediaposting"},
    "product": {"product", "productgroup", "offer"},
    "list": {"itemlist", "collectionpage", "searchresultspage"},
}
_URL_KINDS = {
    "thread": "forum thread topic discuss community /t/ /questions/ /comments/ board bbs",
    "product": "/product/ /products/ /p/ /dp/ /item /goods",
    "list": "/collection categor /c/ /shop /tag/ /tags/ /search /browse",
    "manual": "docs. /docs/ /doc/ manual reference wiki /api /guide tutorial",
    "article": "/blog/ /news/ /article /201 /202",
}
PRICE = re.compile(r"[$€£¥₩₹] ?\d|\d ?(?:[€원円元]|USD|EUR)")
_DATE_OR_TIME = re.compile(r"20[0-3]\d|\d:\d\d|\d \w+ ago")
_PROSE_SIZE = 100


def page_kinds(kin: Kinship) -> dict[str, bool]:
    """What the page's JSON-LD, Open Graph type and URL suggest that it is."""
    metadata, url = kin.layout.metadata, kin.layout.url[:500].lower().rstrip("/")
    types = metadata.types | {metadata.tags.get("og:type", "").lower()}
    kinds = {
        f"page_says_{name}": not types.isdisjoint(members) for name, members in _PAGE_KINDS.items()
    }
    return {
        **kinds,
        **{
            f"url_says_{name}": any(part in url for part in parts.split())
            for name, parts in _URL_KINDS.items()
        },
    }


def _by_scope(kin: Kinship, name: str, of_groups: Sequence[float], scopes: str) -> Columns:
    for scope in scopes.split():
        yield f"{scope}_{name}", list(map(of_groups.__getitem__, kin.scopes[scope]))


def _own_text(kin: Kinship) -> Columns:
    layout = kin.layout
    blocks = layout.blocks
    texts = [block.text for block in blocks]
    yield "size", layout.sizes
    yield "link_share", kin.link_shares
    yield "heading_level", [block.level or 7 for block in blocks]
    yield "is_code", [block.kind == CODE for block in blocks]
    yield "is_p", [block.element.tag == "p" for block in blocks]
    yield "ends_sentence", [text[-1] in '.!?。！？"”' and text[-3:] != "..." for text in texts]
    numbered = "\n".join(
        [text for text, words in zip(texts, layout.words) if "0" in words and len(text) < 150]
    )
    yield "page_prices", [len(PRICE.findall(numbered))]
    yield "page_dates", [len(_DATE_OR_TIME.findall(numbered))]
    yield "copies", list(map(Counter(texts).__getitem__, texts))
    first = dict(zip(texts[::-1], range(len(texts) - 1, -1, -1)))
    repeated = [first[text] < index for index, text in enumerate(texts)]
    yield "is_repeat", repeated
    yield from _by_scope(kin, "repeat_share", kin.group_means(repeated), "small_area")
    summary = layout.metadata.description[:500]
    yield (
        "is_page_summary",
        [
            len(t) > 25 and len(summary) > 25 and (t[:40] in summary or summary[:40] in t)
            for t in texts
        ],
    )
    subject = (
        opening_words(layout.metadata.window_title)
        | opening_words(summary)
        | layout.words[kin.title]
    )
    subject = {word for word in subject if len(word.encode()) > 3}
    on_subject = [len(subject & words) / (len(words) + 2) for words in layout.words]
    yield "peer_title_word_share", kin.peer_means(on_subject)


def _position(kin: Kinship) -> Columns:
    layout, title = kin.layout, kin.title
    count, total, before = len(layout.blocks), layout.total, layout.size_before
    yield "text_share_before", [size / total for size in before[:-1]]
    # Far from the title all distances are alike, so that the end of a long page is not held against it.
    yield (
        "blocks_from_title",
        [distance if distance < 60 else 60 for distance in range(-title, count - title)],
    )
    yield "text_from_title", [min(size - before[title], 8000) for size in before[:-1]]
    common = kin.nearest([group.start <= title < group.end for group in layout.groups])
    yield "share_in_common_with_title", [kin.group_sizes[group.index] / total for group in common]
    yield "levels_up_from_title", [layout.leaves[title].depth - group.depth for group in common]
    yield "blocks_from_heading", [index - section for index, section in enumerate(kin.sections)]
    yield "section_level", [layout.blocks[section].level for section in kin.sections]


def _structure(kin: Kinship) -> Columns:
    layout, sizes = kin.layout, kin.group_sizes
    total = layout.total
    links = kin.group_means(kin.link_shares)
    prose = kin.group_means(
        [size > _PROSE_SIZE and share < 0.5 for size, share in zip(layout.sizes, kin.link_shares)]
    )
    yield from _by_scope(kin, "text_share", [size / total for size in sizes], "branch card_list")
    yield from _by_scope(kin, "link_share", links, "parent branch card_list")
    yield from _by_scope(kin, "prose_share", prose, "large_area")
    yield "siblings", [leaf.parent.children for leaf in layout.leaves]
    yield "parent_images", [leaf.parent.images for leaf in layout.leaves]
    yield "cards_in_list", [card.index and kin.group_twins[card.index] for card in kin.cards]
    yield "card_blocks", [card.index and card.end - card.start for card in kin.cards]
    peers = list(map(Counter(kin.peers).__getitem__, kin.peers))
    largest = max(kin.peer_sizes)
    yield "peers", peers
    yield "peer_size", list(map(truediv, kin.peer_sizes, peers))
    yield "peer_text_share", [size / total for size in kin.peer_sizes]
    yield "peer_share_of_largest", [size / largest for size in kin.peer_sizes]
    yield "page_size", [min(total, 30_000)]
    yield "page_link_share", links[:1]
    yield "page_prose_share", prose[:1]
    yield "page_largest_peer_share", [largest / total]
    yield (
        "page_card_share",
        [sum([size for size, card in zip(layout.sizes, kin.cards) if card.index]) / total],
    )


def _landmarks(kin: Kinship) -> Columns:
    layout = kin.layout
    masks = set(kin.regions)
    for name in (
        "nav",
        "footer",
        "aside",
        "comments",
        "promotion",
        "overlay",
        "byline",
        "caption",
        "form",
        "main",
        "article",
    ):
        bit = REGIONS[name]
        inside = (
            [mask & bit > 0 for mask in kin.regions]
            if any(mask & bit for mask in masks)
            else [False]
        )
        yield f"in_{name}", inside
        if name in ("main", "article", "comments"):
            yield f"page_{name}_share", [sum(map(mul, inside, layout.sizes)) / layout.total]
    for name, holds in page_kinds(kin).items():
        yield name, [holds]
    path = layout.url[:500].partition("?")[0].rstrip("/").split("/")[3:]
    yield "url_depth", [len(path)]
    yield "url_last_words", [path[-1].count("-") + path[-1].count("_") + 1 if path else 0]


def _vocabulary(kin: Kinship, markup: list[float], wording: list[float]) -> Columns:
    """What the two word models say of a block and of what surrounds it."""
    for name, scores, scopes in (
        ("markup", markup, "parent grandparent small_area branch"),
        ("wording", wording, "large_area card_list"),
    ):
        means = kin.group_means(scores)
        yield name, scores
        yield f"{name}_above_page", [score - means[0] for score in scores]
        yield from _by_scope(kin, name, means, scopes)
        yield f"next_{name}", [*scores[1:], 0]
        yield f"peer_{name}", kin.peer_means(scores)
        yield f"page_{name}", means[:1]
    yield "heading_wording", [wording[section] for section in kin.sections]


def _surroundings(kin: Kinship, guesses: list[float]) -> Columns:
    """Where a block lies among the content, going by a first guess at each block's chance of being content."""
    layout = kin.layout
    count, before = len(guesses), layout.size_before
    content = kin.running_total(guesses)
    expected = content[-1] + 1e-9
    in_groups = [content[group.end] - content[group.start] for group in layout.groups]
    means = list(map(truediv, in_groups, kin.group_sizes))
    shares = [size / expected for size in in_groups]
    yield "guess", guesses
    yield from _by_scope(kin, "guess", means, "parent grandparent branch")
    yield from _by_scope(kin, "content_share", shares, "parent grandparent branch card_list")
    yield "previous_guess", [0, *guesses[:-1]]
    yield "next_guess", [*guesses[1:], 0]
    yield "peer_guess", kin.peer_means(guesses)
    section_content = kin.sums_by(kin.sections, list(map(mul, guesses, layout.sizes)))
    yield (
        "section_guess",
        list(map(truediv, section_content, kin.sums_by(kin.sections, layout.sizes))),
    )
    yield "content_before", [size / expected for size in content[:-1]]
    yield "content_after", [1 - size / expected for size in content[1:]]
    lows, highs = [0] * 6 + list(range(count)), list(range(7, count + 1)) + [count] * 7
    yield (
        "guess_above",
        [
            (content[i] - content[j]) / (before[i] - before[j] + 1)
            for i, j in zip(range(count), lows)
        ],
    )
    yield (
        "guess_below",
        [
            (content[j] - content[i]) / (before[j] - before[i] + 1)
            for i, j in zip(range(1, count + 1), highs)
        ],
    )
    clutter = list(accumulate([guess < 0.15 for guess in guesses]))
    yield "clutter_since_title", [blocks - clutter[kin.title] for blocks in clutter]
    is_prose = [guess > 0.6 and size > _PROSE_SIZE for guess, size in zip(guesses, layout.sizes)]
    yield (
        "blocks_to_next_prose",
        list(accumulate(is_prose[::-1], lambda gap, here: 0 if here else gap + 1, initial=1000))[
            :0:-1
        ],
    )
    fits = [share * mean / (share + mean + 1e-9) for share, mean in zip(shares, means)]
    core = layout.groups[fits.index(max(fits))]
    yield (
        "blocks_outside_core",
        [*range(-core.start, 0), *[0] * (core.end - core.start), *range(1, count - core.end + 1)],
    )
    yield "depth_below_core", [leaf.depth - core.depth for leaf in layout.leaves]
    yield "page_core_fit", [max(fits)]
    yield "page_content_size", [min(expected, 20_000)]
    yield "page_certainty", [sum(map(mul, map(mul, guesses, guesses), layout.sizes)) / expected]


def columns(kin: Kinship, markup: list[float], wording: list[float]) -> Columns:
    yield from _own_text(kin)
    yield from _position(kin)
    yield from _structure(kin)
    yield from _landmarks(kin)
    yield from _vocabulary(kin, markup, wording)
    yield from _surroundings(
        kin, [0.5 + math.tanh((a + b) * 0.35) / 2 for a, b in zip(markup, wording)]
    )

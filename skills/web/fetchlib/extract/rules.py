"""From chances to the blocks that are kept. The classifier judges blocks one by one; these rules keep the whole readable."""

from __future__ import annotations

from collections import Counter
from itertools import accumulate

from fetchlib.extract import forum as threads
from fetchlib.extract.features import PRICE, page_kinds
from fetchlib.extract.groups import SENTENCE, SHORT_PAGE
from fetchlib.extract.images import with_images
from fetchlib.extract.relations import CHROME, REGIONS, Kinship
from fetchlib.markup.blocks import CODE, HEADING, PARAGRAPH, TABLE, Block

_SHORTEST_STORY, _LONG_TEXT = 600, 6000
_HEADING_REACH, _PRICE_REACH = 4, 30


def _best_cut(chances: list[float], sizes: list[int]) -> list[bool]:
    """Keep blocks in order of chance, up to the point where the expected F1 peaks."""
    expected = sum([chance * size for chance, size in zip(chances, sizes)])
    found = taken = best = least = 0.0
    for chance, size in sorted(zip(chances, sizes), reverse=True):
        found += chance * size
        taken += size
        if found / (taken + expected) < best:
            break
        best, least = found / (taken + expected), chance
    return [chance >= least for chance in chances]


def _prose(kin: Kinship) -> list[bool]:
    return [
        block.element.tag == "p"
        and size > SENTENCE
        and links < 0.5
        and not region & REGIONS["comments"]
        for block, size, links, region in zip(
            kin.layout.blocks, kin.layout.sizes, kin.link_shares, kin.regions
        )
    ]


def _trim_around_story(
    kin: Kinship, kept: list[bool], chances: list[float], is_prose: list[bool]
) -> None:
    """Where one element holds a run of sure prose, what lies around it is mostly teasers, and needs a better chance."""
    layout, kinds = kin.layout, page_kinds(kin)
    is_latin = layout.total < 1.3 * sum([len(block.text) for block in layout.blocks])
    bar = 0.9 if is_latin else 0.8  # the model is never as sure of words that it does not know
    sure = kin.running_total(
        [chance > bar and size > SENTENCE for chance, size in zip(chances, layout.sizes)]
    )
    if sure[-1] < _SHORTEST_STORY or kinds["page_says_thread"] or kinds["url_says_thread"]:
        return
    story = kin.holder(sure, 0.85)
    prose = kin.running_total([keep and plain for keep, plain in zip(kept, is_prose)])
    if prose[-1] - (prose[story.end] - prose[story.start]) > max(prose[-1] * 0.3, _LONG_TEXT / 2):
        return  # too much to be teasers: the sure prose is only one part of a long text
    is_article = kinds["page_says_article"] or kinds["url_says_article"]
    before, inside, caption, after = (0.7, 0.5, 0.7, 0.8) if is_article else (0, 0, 0, 0.6)
    for index, (chance, region, links) in enumerate(zip(chances, kin.regions, kin.link_shares)):
        within = caption if region & REGIONS["caption"] else inside
        if chance < (
            before
            if index < story.start
            else max(after, 0.9 * links)
            if index >= story.end
            else within
        ):
            kept[index] = False


def _keep_short_page(kin: Kinship, kept: list[bool]) -> None:
    """On a short page a line too many costs little, and the classifier has little to go by: trust the landmarks."""
    landmark = REGIONS["main"] | REGIONS["article"]
    plain = [not region & (CHROME | REGIONS["comments"]) for region in kin.regions]
    if any(is_plain and region & landmark for is_plain, region in zip(plain, kin.regions)):
        plain = [is_plain and region & landmark > 0 for is_plain, region in zip(plain, kin.regions)]
    else:
        plain = [
            p and links < 0.7 and not region & REGIONS["header"]
            for p, links, region in zip(plain, kin.link_shares, kin.regions)
        ]
    sizes = kin.layout.sizes
    is_tiny = kin.layout.total < SHORT_PAGE
    if any(plain) and (
        is_tiny
        or sum([size for size, p, keep in zip(sizes, plain, kept) if p or keep]) < SHORT_PAGE / 4
    ):
        kept[:] = [
            p or (keep and not (is_tiny and region & (REGIONS["nav"] | REGIONS["footer"])))
            for p, keep, region in zip(plain, kept, kin.regions)
        ]


def _fill_main_content(kin: Kinship, kept: list[bool], chances: list[float]) -> None:
    """Restore listings, tables, list items and plain paragraphs that stand among kept text."""
    layout = kin.layout
    shares = kin.group_means(kept)
    paragraphs = Counter(
        leaf.parent
        for leaf, b, keep in zip(layout.leaves, layout.blocks, kept)
        if keep and b.kind == PARAGRAPH and not b.containers
    )
    count_before = [0, *accumulate(kept)]
    # The regions that the main content itself lies in say nothing against a block.
    usual = Counter(region for region, keep in zip(kin.regions, kept) if keep).most_common(1)[0][0]
    for index, block in enumerate(layout.blocks):
        if kept[index] or kin.regions[index] & ~usual & (CHROME | REGIONS["comments"]):
            continue
        group = layout.leaves[index].parent
        if block.kind in (CODE, TABLE):
            for _ in range(4):
                if group.index and count_before[group.end] == count_before[group.start]:
                    group = group.parent
            kept[index] = (shares[group.index] > 0.3 or paragraphs[group] > 1) and (
                group.index > 0 or chances[index] > 0.1
            )
        elif block.containers and block.kind == PARAGRAPH:
            owner = layout.group_of(block.containers[0].element.parent or block.element)
            is_simple = (
                block.element is block.containers[-1].element
                or block.element.parent is block.containers[-1].element
            )
            among_prose = (
                paragraphs[owner.parent] > 1
                and shares[owner.parent.index] > 0.6
                and not _is_page_index(block)
            )
            kept[index] = is_simple and (shares[owner.index] > 0.3 or among_prose)
        elif block.element.tag == "p" and paragraphs[group] > 1 and shares[group.index] > 0.7:
            is_inside = count_before[group.start] < count_before[index] < count_before[group.end]
            kept[index] = (
                chances[index] > (0.1 if is_inside else 0.25) and kin.link_shares[index] < 0.7
            )


def _continue_long_text(
    kin: Kinship, kept: list[bool], chances: list[float], is_prose: list[bool]
) -> None:
    """The classifier grows doubtful far down a long manual. Prose that is set like the kept prose, in its element, goes on."""
    prose = kin.running_total([keep and plain for keep, plain in zip(kept, is_prose)])
    if prose[-1] > _LONG_TEXT:
        body = kin.holder(prose, 0.9)
        for index in range(body.start, body.end):
            kept[index] = kept[index] or (is_prose[index] and chances[index] > 0.25)


def _is_page_index(block: Block) -> bool:
    return all(
        text.isspace() or (link and link.attrs["href"][:1] == "#") for text, _, link in block.runs
    )


def _drop_repeats(kin: Kinship, kept: list[bool]) -> None:
    """Pages carry the same text once for each screen width."""
    seen: set[str] = set()
    last = ""
    for index, block in enumerate(kin.layout.blocks):
        if kept[index]:
            if block.kind == HEADING:
                kept[index] = block.text != last
            elif (
                block.kind == PARAGRAPH
                and kin.layout.sizes[index] > SENTENCE
                and block.text in seen
            ):
                kept[index] = _is_worth_repeating(kin, index, seen)
            last = block.text
            seen.add(block.text)


def _is_worth_repeating(kin: Kinship, index: int, seen: set[str]) -> bool:
    """A manual repeats a parameter's description among new text; a second copy of a layout repeats its neighbours too."""
    blocks = kin.layout.blocks
    return index + 1 < len(blocks) and not (
        {blocks[index - 1].text, blocks[index + 1].text} <= seen
    )


def _keep_price(kin: Kinship, kept: list[bool]) -> None:
    """A price is a few characters among buttons, so the classifier often passes it over; the reader came for it."""
    kinds = page_kinds(kin)
    if kinds["page_says_product"] or kinds["url_says_product"]:
        for index, block in enumerate(
            kin.layout.blocks[kin.title : kin.title + _PRICE_REACH], kin.title
        ):
            if (
                len(block.text) < 40
                and PRICE.search(block.text)
                and not kin.regions[index] & ~kin.regions[kin.title] & CHROME
            ):
                kept[index] = kept[kin.title] = True
                return


def _keep_tab_labels(kin: Kinship, kept: list[bool]) -> None:
    for index, block in enumerate(kin.layout.blocks[:-1]):
        if kept[index + 1] and block.element.attrs.get("role") == "tab" and block.element.parent:
            kept[index] = kept[index] or block.element.parent.attrs.get("role") == "tabpanel"


def _keep_terms(kin: Kinship, kept: list[bool]) -> None:
    """A definition without its term reads as more of the one before. Backwards, since several terms may share one."""
    blocks = kin.layout.blocks
    defining = {
        inner.element
        for block, keep in zip(blocks, kept)
        if keep
        for inner in block.containers
        if inner.marker == ": "
    }
    for index in range(len(blocks) - 2, -1, -1) if defining else ():
        term, below = blocks[index : index + 2]
        if not kept[index] and _is_term(term):
            is_defined = any(
                inner.element in defining for inner in below.containers[len(term.containers) :]
            )
            kept[index] = is_defined or (
                kept[index + 1] and _is_term(below) and below.containers == term.containers
            )


def _is_term(block: Block) -> bool:
    return "dt" in (block.element.tag, (block.element.parent or block.element).tag)


def _keep_headings(kin: Kinship, kept: list[bool]) -> None:
    """From the last to the first, so that a restored heading restores the one above it."""
    blocks = kin.layout.blocks
    for index in range(len(blocks) - 2, -1, -1):
        if blocks[index].kind == HEADING and not kept[index]:
            reach = 3 * _HEADING_REACH if index == kin.title else _HEADING_REACH
            for below in range(index + 1, min(index + 1 + reach, len(blocks))):
                if 0 < blocks[below].level <= blocks[index].level:
                    break
                if kept[below]:
                    around = kin.layout.leaves[index].parent.parent
                    is_above = index == kin.title or below == index + 1 or below < around.end
                    kept[index] = is_above and not kin.regions[index] & ~kin.regions[below] & CHROME
                    break


def main_content(kin: Kinship, chances: list[float]) -> list[Block]:
    smoothed = [
        0.6 * own + 0.4 * of_peers for own, of_peers in zip(chances, kin.peer_means(chances))
    ]
    kept = _best_cut(smoothed, kin.layout.sizes)
    is_prose = _prose(kin)
    _trim_around_story(kin, kept, smoothed, is_prose)
    _continue_long_text(kin, kept, smoothed, is_prose)
    _fill_main_content(kin, kept, smoothed)
    _drop_repeats(kin, kept)
    _keep_short_page(kin, kept)
    threads.keep_posts(kin, kept)
    _keep_price(kin, kept)
    _keep_tab_labels(kin, kept)
    _keep_terms(kin, kept)
    _keep_headings(kin, kept)
    return with_images(kin, kept)

"""What belongs to the content although it stands apart: a panel of facts, a price, attachments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fetchlib.extract.groups import SENTENCE, Group, first_target
from fetchlib.extract.prices import has_price
from fetchlib.extract.relations import ALL_LINKS, CHROME, REGIONS, regions_named
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.extent import Extent
from fetchlib.extract.rules.reasons import Reason
from fetchlib.markup.blocks.block import TABLE

_NO_FACTS = regions_named("nav comments related promotion overlay filters form")
_LARGEST_PANEL = 2500  # text size
_LARGEST_STRIP = 250  # text size of a box that needs no labels, such as "7.3.1 • Public"
_LONGEST_LABEL = 30  # text size
_FEWEST_FACTS = 2
_LABELLED = re.compile(r"[^:：.]{2,30}[:：] ?[^\s/]")  # as in "Licence: ISC"

# How far from the title a price may be, in blocks.
_ABOVE_TITLE = 3
_BELOW_TITLE = 30
_BELOW_A_PRODUCT = 60
_LONGEST_PRICE_LINE = 40  # characters
_LONGEST_NAMED_PRICE_LINE = 120
_OLD_PRICE_REACH = 3  # blocks between an old price and the new one

# Such as "첨부파일" and "Attachments (2)".
_ATTACHED = r"(?i)첨부 ?파일|(?:첨부|附件|添付ファイル|attachments?|attached files?)(?:$| ?[:：(])"
_FILE = r"(?i)\S\.(?:pdf|hwpx?|docx?|xlsx?|pptx?|od[tsp]|csv|zip)\b"
_ATTACHMENT_REACH = 12  # blocks after the text


def _boxes_beside(choice: Choice, extent: Extent) -> Iterator[Group]:
    """Yield the siblings of the body, of its wrappers, and of the frame."""
    wrappers = {extent.body}
    group = extent.body
    while group.index and group.depth >= extent.frame.depth:
        group = group.parent
        wrappers.add(group)
    for box in choice.layout.groups[1:]:
        if box.parent in wrappers and box not in wrappers and box.parent is not extent.body:
            yield box


def _is_fact(choice: Choice, index: int) -> bool:
    """Whether the block is a label with its value, or a short value below its label."""
    layout = choice.layout
    block = layout.blocks[index]
    if block.kind == TABLE:
        return True
    if layout.sizes[index] > SENTENCE or block.level:
        return False
    if choice.is_link(index):
        return False
    if _LABELLED.match(block.text):
        return True
    above = layout.blocks[index - 1]
    is_label = above.level or above.is_term or above.text[-1] in ":："
    is_pair = layout.leaves[index].parent.span() == range(index - 1, index + 1)
    is_short = layout.sizes[index - 1] < _LONGEST_LABEL and not choice.is_link(index - 1)
    return bool(is_label or is_pair) and is_short


def _is_panel(choice: Choice, extent: Extent, box: Group, lines: list[int]) -> bool:
    layout = choice.layout
    size = sum(layout.sizes[index] for index in lines)
    is_framed = extent.frame.index > 0 and box.start in extent.frame.span()
    if not 0 < size < _LARGEST_PANEL or "<header" in box.names and not is_framed:
        return False
    if any("©" in layout.blocks[index].text for index in box.span()):
        return False
    if not is_framed and choice.odd_regions[lines[0]] & regions_named("footer header"):
        return False
    facts = sum(_is_fact(choice, index) for index in lines)
    if facts >= _FEWEST_FACTS and facts * 6 >= len(lines):
        return is_framed or not extent.genre.is_story
    if not is_framed or all(map(choice.is_link, lines)):
        return False
    if extent.genre.is_story:
        is_credit = any(choice.odd_regions[index] & REGIONS["byline"] for index in lines)
        is_own = (
            not {"<aside", "<footer"}.isdisjoint(box.names) and "<article" in extent.frame.names
        )
        return is_own and not is_credit and size < _LARGEST_STRIP
    return size < _LARGEST_STRIP


def keep_panels(choice: Choice, extent: Extent) -> None:
    """A package's version and licence, or an advisory's severity, often stand in a side column."""
    for box in _boxes_beside(choice, extent):
        lines = [
            index
            for index in box.span()
            if not (choice.odd_regions[index] & _NO_FACTS or choice.kept[index])
        ]
        if _is_panel(choice, extent, box, lines):
            choice.keep(lines, Reason.PANEL)


def _is_named_price(choice: Choice, index: int) -> bool:
    leaf = choice.layout.leaves[index]
    return "price" in leaf.names | leaf.parent.names | choice.layout.inline_names[index]


def _is_price_line(choice: Choice, index: int) -> bool:
    relations, text = choice.relations, choice.layout.blocks[index].text
    if "0" not in choice.layout.words[index] or relations.link_shares[index] > ALL_LINKS:
        return False
    if relations.regions[index] & ~relations.regions[relations.title] & CHROME:
        return False
    longest = _LONGEST_NAMED_PRICE_LINE if _is_named_price(choice, index) else _LONGEST_PRICE_LINE
    return len(text) < longest and has_price(text)


def keep_price(choice: Choice, extent: Extent) -> None:
    """A price is a few characters among buttons, but it is what the reader came for."""
    relations, title = choice.relations, choice.relations.title
    is_product = "product" in relations.kinds
    if not is_product and relations.stated_kinds & {"article", "thread"}:
        return
    reach = _BELOW_A_PRODUCT if is_product else _BELOW_TITLE
    below = range(title + 1, min(title + reach, len(choice.kept)))
    above = range(max(title - _ABOVE_TITLE, 0), title)
    # Above the title there may also be the total of the basket.
    near = [index for index in above if is_product or _is_named_price(choice, index)]
    lines = [index for index in (*near, *below) if _is_price_line(choice, index)]
    if lines:
        named = next((index for index in lines if _is_named_price(choice, index)), lines[0])
        first_below = next((index for index in lines if index in below), named)
        beside = [index for index in lines if abs(index - named) <= _OLD_PRICE_REACH]
        choice.keep([title, first_below, *beside], Reason.PRICE)


def keep_attachments(choice: Choice, extent: Extent) -> None:
    """A notice often says only "see the attached form", and the links stand apart from its text."""
    layout = choice.layout
    start = min(extent.span.start, choice.relations.title)
    end = min(extent.text.stop + _ATTACHMENT_REACH, len(layout.blocks))
    furniture = CHROME | REGIONS["comments"]
    for index in range(start, end):
        block, box = layout.blocks[index], layout.leaves[index].parent.span()
        if layout.sizes[index] < 2 * SENTENCE and re.match(_ATTACHED, block.text):
            choice.keep(box if len(box) <= _ATTACHMENT_REACH else [index], Reason.ATTACHMENT)
        elif choice.kept[index] or choice.odd_regions[index] & furniture:
            continue
        elif re.search(_FILE, f"{block.text} {first_target(block)}"):
            choice.keep([index], Reason.ATTACHMENT)

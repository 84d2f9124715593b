"""What belongs to the content although it stands apart: facts, an id, a price, attachments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fetchlib.extract.groups import SENTENCE, Group, first_target
from fetchlib.extract.prices import has_price
from fetchlib.extract.relations import ALL_LINKS, CHROME, REGIONS, SUSPECT, regions_named
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.extent import Extent, Genre
from fetchlib.extract.rules.reasons import Reason
from fetchlib.markup.blocks.block import CODE, TABLE

_LARGEST_PANEL = 2500  # text size
_LARGEST_STRIP = 250  # text size of a box that needs no labels, such as "7.3.1 • Public"
_LONGEST_LABEL = 30  # text size
_FEWEST_FACTS = 2
_SHARE_OF_FACTS = 1 / 6  # of a panel's lines; the others are labels and links
_LABELLED = re.compile(r"[^:：.]{2,30}[:：] ?[^\s/]")  # as in "Licence: ISC"
_IDENTIFIER = r"[\w#][\w.-]{0,40}\d"  # such as "PUMP-4821" and "#17"

# How far from the title a price may be, in blocks.
_ABOVE_TITLE = 3
_BELOW_TITLE = 30
_BELOW_A_PRODUCT = 60
_LONGEST_PRICE_LINE = 60  # characters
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
    """Whether the block is code, a table, a label with its value, or a value below its label."""
    layout = choice.layout
    block, above = layout.blocks[index], layout.blocks[index - 1]
    if block.kind in (TABLE, CODE):
        return True
    if layout.sizes[index] > SENTENCE or block.level:
        return False
    is_label = layout.follows_label(index)
    if not choice.is_link(index):  # a link below a heading is as likely a menu's
        is_label = is_label or layout.is_second_of_pair(index) or above.level > 0
    is_short = layout.sizes[index - 1] < _LONGEST_LABEL and not choice.is_link(index - 1)
    is_labelled = _LABELLED.match(block.text) and not block.runs[0].link
    return bool((is_label and is_short) or is_labelled)


def _is_panel(choice: Choice, extent: Extent, box: Group, lines: list[int]) -> bool:
    """`lines` are the blocks of the box that lie in no menu, form or the like."""
    size = sum(choice.layout.sizes[index] for index in lines)
    if not 0 < size < _LARGEST_PANEL or any("©" in choice.layout.blocks[i].text for i in lines):
        return False
    facts = sum(_is_fact(choice, index) for index in lines)
    has_facts = facts >= max(_FEWEST_FACTS, len(lines) * _SHARE_OF_FACTS)
    if not (extent.frame.index and box.start in extent.frame.span()):
        is_the_sites = choice.odd_regions[lines[0]] & regions_named("footer header")
        return has_facts and not is_the_sites and extent.genre in (Genre.DOCUMENT, Genre.OTHER)
    is_strip = size < _LARGEST_STRIP and not all(map(choice.is_link, lines))
    if extent.genre is Genre.THREAD:
        return has_facts
    if extent.genre.is_story:  # only its own aside or footer, which may hold a correction
        is_credit = any(choice.odd_regions[index] & REGIONS["byline"] for index in lines)
        is_strip &= bool(box.names & {"<aside", "<footer"}) and not is_credit
    return has_facts or is_strip


def keep_panels(choice: Choice, extent: Extent) -> None:
    """A package's version and licence, or an advisory's severity, often stand in a side column."""
    for box in _boxes_beside(choice, extent):
        lines = [
            index
            for index in box.span()
            if not (choice.odd_regions[index] & SUSPECT or choice.kept[index])
        ]
        if _is_panel(choice, extent, box, lines):
            choice.keep(lines, Reason.PANEL)


def keep_identifier(choice: Choice, extent: Extent) -> None:
    """A ticket's key, such as PUMP-4821, may be only in the window's title and the breadcrumbs."""
    blocks = choice.layout.blocks
    stated = re.findall(_IDENTIFIER, choice.layout.metadata.window_title)
    for index in range(max(extent.title - _ABOVE_TITLE, 0), extent.title):
        if blocks[index].text in stated:
            choice.keep([index], Reason.IDENTIFIER)


def _is_price_line(choice: Choice, index: int) -> bool:
    relations, text = choice.relations, choice.layout.blocks[index].text
    if "0" not in choice.layout.words[index] or relations.link_shares[index] > ALL_LINKS:
        return False
    if relations.regions[index] & ~relations.regions[relations.title] & CHROME:
        return False
    return len(text) < _LONGEST_PRICE_LINE and has_price(text)


def keep_price(choice: Choice, extent: Extent) -> None:
    """A price is a few characters among buttons, but it is what the reader came for."""
    relations, title = choice.relations, choice.relations.title
    if "product" in relations.kinds:
        near = range(max(title - _ABOVE_TITLE, 0), title + _BELOW_A_PRODUCT)
    elif relations.stated_kinds & {"article", "thread"}:
        return
    else:
        near = range(title, title + _BELOW_TITLE)  # above it may be the total of the basket
    lines = [index for index in near if index < len(choice.kept) and _is_price_line(choice, index)]
    if lines:
        last = next((index for index in lines if index > title), title) + _OLD_PRICE_REACH
        choice.keep([title, *(index for index in lines if index <= last)], Reason.PRICE)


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

"""A heading and its section share one fate."""

from __future__ import annotations

from collections import Counter
from itertools import takewhile

from fetchlib.extract.groups import SENTENCE
from fetchlib.extract.relations import CHROME, REGIONS
from fetchlib.extract.rules.choice import Choice

_REACH, _TITLE_REACH = 4, 12  # blocks from a heading to its kept text
_FEWEST_ENTRIES = 3
_SUBTITLE_NAMES = frozenset("<hgroup subtitle subhead subheadline subheading dek deck".split())


def _section(choice: Choice, heading: int, end: int) -> range:
    """Up to the next heading of its rank or above, and no further than `end`."""
    blocks = choice.layout.blocks
    below = range(heading + 1, min(end, len(blocks)))
    ends = (index for index in below if 0 < blocks[index].level <= blocks[heading].level)
    return range(below.start, next(ends, below.stop))


def _heads_kept_text(choice: Choice, heading: int) -> bool:
    relations, parent = choice.relations, choice.layout.leaves[heading].parent
    is_title = heading == relations.title
    section = _section(choice, heading, heading + 1 + (_TITLE_REACH if is_title else _REACH))
    below = next((index for index in section if choice.kept[index]), None)
    if below is None:
        return False
    if below == heading + 1 and below in parent.span() and not choice.is_link(heading):
        return True  # whatever its own class says, such as "toc-include"
    if relations.regions[heading] & ~relations.regions[below] & CHROME:
        return False
    return is_title or below == heading + 1 or below < parent.parent.end


def keep_headings(choice: Choice) -> None:
    """From the last to the first, so that a restored heading restores the one above it."""
    blocks, kept = choice.layout.blocks, choice.kept
    for index in reversed(range(len(blocks))):
        is_repeat = index > 0 and kept[index - 1] and blocks[index - 1].text == blocks[index].text
        if blocks[index].level and not kept[index] and not is_repeat:
            kept[index] = _heads_kept_text(choice, index)


def keep_subtitle(choice: Choice) -> None:
    """The line after the title: one named so, or a heading that opens no section."""
    layout, index = choice.layout, choice.relations.title + 1
    if index == len(choice.kept) or not choice.kept[index - 1] or choice.is_link(index):
        return
    block, leaf = layout.blocks[index], layout.leaves[index]
    if choice.is_furniture(index) or block.text == layout.blocks[index - 1].text:
        return
    if not _SUBTITLE_NAMES.isdisjoint(leaf.names | leaf.parent.names):
        choice.kept[index] = True
    elif block.level:
        is_in_header = leaf.parent.start >= index - 2 and leaf.parent.end <= index + _REACH
        choice.kept[index] |= is_in_header or not _section(choice, index, index + 2)


def _own_text(choice: Choice, heading: int, end: int) -> list[int]:
    """What stands under a heading, unless that is furniture, teasers or a table of contents."""
    section = _section(choice, heading, min(end, choice.layout.leaves[heading].parent.parent.end))
    plain = takewhile(lambda index: not choice.is_furniture(index), section)
    text = [index for index in plain if not choice.odd_regions[index] & REGIONS["caption"]]
    if choice.is_link(heading) or choice.is_furniture(heading) or choice.are_signposts(text):
        return []
    return text


def settle_empty_sections(choice: Choice) -> None:
    """Among the content's own headings the text comes back. Elsewhere the heading goes too."""
    blocks, peers, kept = choice.layout.blocks, choice.relations.peers, choice.kept
    headings = [i for i, block in enumerate(blocks) if block.level and i != choice.relations.title]
    indexes, container = choice.kept_indexes(), choice.container()
    last = next((index for index in reversed(indexes) if not blocks[index].level), 0)
    over_text = {peers[index] for index in headings if choice.has_kept(range(index + 1, index + 2))}
    in_role = Counter(peers[index] for index in indexes)
    for index in reversed(headings):
        section = _section(choice, index, len(blocks))
        if choice.has_kept(section) or not (kept[index] or peers[index] in over_text):
            continue
        is_inside = index < last or (kept[index] and peers[index] in over_text)
        text = _own_text(choice, index, container.end) if is_inside else []
        if text and index >= container.start:
            choice.keep([index, *text])
            continue
        says_much = choice.is_link(index) or choice.layout.sizes[index] >= SENTENCE
        is_entry = says_much and in_role[peers[index]] >= _FEWEST_ENTRIES
        is_card = choice.relations.cards[index].index > 0
        kept[index] &= is_entry or (index < last and (says_much or is_card or not section))

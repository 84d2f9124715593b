"""A heading shares the fate of its section."""

from __future__ import annotations

from collections import Counter

from fetchlib.extract.groups import SENTENCE
from fetchlib.extract.relations import CHROME, MOSTLY_LINKS
from fetchlib.extract.rules.choice import Choice

_REACH, _TITLE_REACH = 4, 12  # blocks from a heading to its kept text
_FEWEST_ENTRIES = 3


def _section(choice: Choice, heading: int, reach: int) -> range:
    """Up to the next heading of its rank or above, and no further than `reach` blocks."""
    blocks = choice.layout.blocks
    end = min(heading + 1 + reach, len(blocks))
    for index in range(heading + 1, end):
        if 0 < blocks[index].level <= blocks[heading].level:
            return range(heading + 1, index)
    return range(heading + 1, end)


def _heads_kept_text(choice: Choice, heading: int) -> bool:
    relations = choice.relations
    is_title = heading == relations.title
    section = _section(choice, heading, _TITLE_REACH if is_title else _REACH)
    below = next((index for index in section if choice.kept[index]), None)
    if below is None or relations.regions[heading] & ~relations.regions[below] & CHROME:
        return False
    around = choice.layout.leaves[heading].parent.parent
    return is_title or below == heading + 1 or below < around.end


def keep_headings(choice: Choice) -> None:
    """From the last to the first, so that a restored heading restores the one above it."""
    blocks, kept = choice.layout.blocks, choice.kept
    for index in reversed(range(len(blocks))):
        is_repeat = index > 0 and kept[index - 1] and blocks[index - 1].text == blocks[index].text
        if blocks[index].level and not kept[index] and not is_repeat:
            kept[index] = _heads_kept_text(choice, index)


def _is_label(choice: Choice, index: int) -> bool:
    """Not a heading that says something of its own, as a linked title in a list does."""
    layout, relations = choice.layout, choice.relations
    if index == relations.title or relations.link_shares[index] > MOSTLY_LINKS:
        return False
    return layout.blocks[index].level > 0 and layout.sizes[index] < SENTENCE


def _drop_last_headings(choice: Choice, indexes: list[int]) -> None:
    """Headings that are themselves the entries of a list stay."""
    blocks, peers = choice.layout.blocks, choice.relations.peers
    in_role = Counter(peers[index] for index in indexes)
    for index in reversed(indexes[1:]):
        is_entry = in_role[peers[index]] >= _FEWEST_ENTRIES and not _is_label(choice, index)
        if not blocks[index].level or is_entry or index == choice.relations.title:
            return
        choice.kept[index] = False


def drop_empty_headings(choice: Choice) -> None:
    _drop_last_headings(choice, choice.kept_indexes())
    indexes = choice.kept_indexes()
    if not indexes:
        return
    following = indexes[-1]  # the next block that stays
    for index in reversed(indexes[1:-1]):
        if (
            following > index + 1
            and _is_label(choice, index)
            and not choice.relations.cards[index].index
        ):
            section = _section(choice, index, following - index)
            choice.kept[index] = not section or following in section
        if choice.kept[index]:
            following = index

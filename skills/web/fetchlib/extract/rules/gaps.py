"""Restore the code blocks, tables, list items and paragraphs that stand among kept text."""

from __future__ import annotations

from collections import Counter
from itertools import accumulate, compress

from fetchlib.extract.groups import Group
from fetchlib.extract.relations import ALL_LINKS, CHROME, REGIONS
from fetchlib.extract.rules.choice import Choice
from fetchlib.markup.blocks.block import CODE, PARAGRAPH, TABLE, Block

_APART = CHROME | REGIONS["comments"] | REGIONS["caption"]
_LEVELS = 4  # of wrappers around a code block or table
# How much of the surrounding group must be kept.
_SOME, _MOST, _NEARLY_ALL = 0.3, 0.6, 0.7
# The chance that a block needs between kept ones, and at their edge.
_BETWEEN, _AT_EDGE = 0.1, 0.25
_TEASERS = 0.4  # the chance up to which a list of links may be teasers
_ITEMS_SAMPLED = 5


def points_within_page(block: Block) -> bool:
    """As the entries of a table of contents do."""
    return all(
        text.isspace() or (link and link.attrs.get("href", "")[:1] == "#")
        for text, _, link in block.runs
    )


class _Gaps:
    """Judges by what was kept before any gap was filled."""

    def __init__(self, choice: Choice) -> None:
        self._choice = choice
        self._layout = layout = choice.layout
        self._shares = choice.relations.group_means(choice.kept)
        self._kept_before = [0, *accumulate(choice.kept)]
        self._paragraphs = Counter(
            leaf.parent
            for leaf, block in compress(zip(layout.leaves, layout.blocks), choice.kept)
            if block.kind == PARAGRAPH and not block.containers
        )

    def is_gap(self, index: int) -> bool:
        block = self._layout.blocks[index]
        if block.kind in (CODE, TABLE):
            return self._is_figure_in_text(index)
        if block.containers and block.kind == PARAGRAPH:
            return self._is_item_in_text(block)
        return block.element.tag == "p" and self._is_paragraph_in_text(index)

    def _is_figure_in_text(self, index: int) -> bool:
        group = self._layout.leaves[index].parent
        for _ in range(_LEVELS):
            if self._kept_before[group.end] == self._kept_before[group.start]:
                group = group.parent
        if not group.index and self._choice.chances[index] <= _BETWEEN:
            return False
        return self._shares[group.index] > _SOME or self._paragraphs[group] > 1

    def _is_item_in_text(self, block: Block) -> bool:
        if block.containers[-1].element not in (block.element, block.element.parent):
            return False  # part of a card, not a plain item
        owner = self._layout.group_of(block.containers[0].element.parent or block.element)
        if self._shares[owner.index] > _SOME:
            return True
        if points_within_page(block) or self._is_list_of_teasers(owner):
            return False
        return self._paragraphs[owner.parent] > 1 and self._shares[owner.parent.index] > _MOST

    def _is_list_of_teasers(self, owner: Group) -> bool:
        """News sites put links to their other stories between a story's paragraphs."""
        relations = self._choice.relations
        if "article" not in relations.kinds or self._choice.chances[owner.start] > _TEASERS:
            return False
        return all(relations.link_shares[index] > 0 for index in owner.span()[:_ITEMS_SAMPLED])

    def _is_paragraph_in_text(self, index: int) -> bool:
        group, before = self._layout.leaves[index].parent, self._kept_before
        if self._paragraphs[group] < 2 or self._shares[group.index] <= _NEARLY_ALL:
            return False
        needed = _BETWEEN if before[group.start] < before[index] < before[group.end] else _AT_EDGE
        choice = self._choice
        return choice.chances[index] > needed and choice.relations.link_shares[index] < ALL_LINKS


def fill_gaps(choice: Choice) -> None:
    gaps = _Gaps(choice)
    for index, (keep, region) in enumerate(zip(choice.kept, choice.odd_regions)):
        if not keep and not region & _APART:
            choice.kept[index] = gaps.is_gap(index)

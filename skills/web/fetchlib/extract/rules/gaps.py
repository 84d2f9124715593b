"""Inside the content's own container, losing a fact is worse than keeping a stray line."""

from __future__ import annotations

import re
from collections import Counter
from itertools import accumulate, compress

from fetchlib.extract.groups import Group, first_target, is_sentence
from fetchlib.extract.relations import ALL_LINKS, REGIONS
from fetchlib.extract.rules.choice import Choice
from fetchlib.markup.blocks.block import CODE, PARAGRAPH, TABLE, Block

_SOME, _MOST = 0.3, 0.6  # how much of the surrounding group must be kept
_BETWEEN, _AT_EDGE = 0.1, 0.25  # the chance that a line needs between kept ones, and at their edge
_LEVELS = 5  # of wrappers around a code block or table
_ASIDE_TAGS = frozenset({"<aside", "<footer"})
_ASIDE_NAMES = _ASIDE_TAGS | {"aside", "footer", "sidebar"}  # in a forum these hold its statistics
_SECTIONS = frozenset({"<main", "<section", "<blockquote"})  # a <footer> in one is that one's
_ASIDES = REGIONS["aside"] | REGIONS["footer"]
_CREDITS = REGIONS["byline"] | REGIONS["caption"]
_LONGEST_ASIDE, _LINES_OF_RIGHTS = 40, 2  # blocks
_FILE = re.compile(r"(?i)\S\.(?:pdf|hwpx?|docx?|xlsx?|pptx?|od[tsp]|csv|zip)\b")
_ATTACHMENT_REACH = 12  # blocks after the text


class _Gaps:
    """Judges by what was kept before any gap was filled."""

    def __init__(self, choice: Choice) -> None:
        self._choice = choice
        self._layout = layout = choice.layout
        self._shares = choice.relations.group_means(choice.kept)
        self._peer_shares = choice.relations.peer_means(choice.kept)
        self._before = [0, *accumulate(choice.kept)]
        self._paragraphs = Counter(
            leaf.parent
            for leaf, block in compress(zip(layout.leaves, layout.blocks), choice.kept)
            if block.kind == PARAGRAPH and not block.containers
        )
        # For each block, the innermost group around it that has kept text.
        self._homes = choice.relations.nearest([share > 0 for share in self._shares])

    def _is_prose(self, group: Group) -> bool:
        return self._paragraphs[group] > 1 and self._shares[group.index] > _MOST

    def is_gap(self, index: int) -> bool:
        block, home = self._layout.blocks[index], self._homes[index]
        if block.kind in (CODE, TABLE):
            is_near = self._layout.leaves[index].depth - home.depth <= _LEVELS
            is_placed = is_near and (home.index > 0 or self._choice.chances[index] > _BETWEEN)
            return is_placed and (self._shares[home.index] > _SOME or self._paragraphs[home] > 1)
        if block.kind != PARAGRAPH:
            return False
        if not block.containers:
            return self._is_line_of_text(index, home)
        if block.containers[-1].element not in (block.element, block.element.parent):
            return False  # part of a card, not a plain item
        items = self._layout.group_of(block.containers[0].element.parent or block.element)
        if self._shares[items.index] > _SOME:
            return True
        return self._is_prose(items.parent) and not self._choice.are_signposts(items.span())

    def _is_line_of_text(self, index: int, home: Group) -> bool:
        choice, block, before = self._choice, self._layout.blocks[index], self._before
        is_between = before[home.start] < before[index] < before[home.end]
        is_link = choice.relations.link_shares[index] > ALL_LINKS
        # A wiki's sentence may be nearly all links, but a teaser is one link and nothing else.
        is_text = len(block.runs) > 1 if is_link else is_between
        if is_text and self._peer_shares[index] > _MOST and is_sentence(block.text):
            return True
        if is_link or choice.chances[index] <= (_BETWEEN if is_between else _AT_EDGE):
            return False
        if block.element.tag == "p" and self._layout.leaves[index].parent is home:
            return self._is_prose(home)
        is_credit = choice.odd_regions[index] & _CREDITS
        return is_between and self._is_prose(home) and is_sentence(block.text) and not is_credit


def fill_gaps(choice: Choice) -> None:
    """Code, tables, list items and sentences among kept text."""
    gaps = _Gaps(choice)
    for index, region in enumerate(choice.odd_regions):
        is_apart = choice.is_furniture(index, but=REGIONS["form"]) or region & REGIONS["caption"]
        if not choice.kept[index] and not is_apart:
            choice.kept[index] = gaps.is_gap(index)


def _is_inner_aside(choice: Choice, group: Group, container: Group) -> bool:
    """A site's own sidebar and footer lie beside the text's element, not in it."""
    parent = group.parent
    names = _ASIDE_TAGS if "thread" in choice.relations.kinds else _ASIDE_NAMES
    if names.isdisjoint(group.names) or group.depth <= container.depth:
        return False
    if "<footer" in group.names and not _SECTIONS.isdisjoint(parent.names):
        return choice.has_kept(parent.span())
    if group.start not in container.span():
        return False
    beside = [index for index in (group.start - 1, group.end) if index in parent.span()]
    texts = [i for i in beside if choice.kept[i] and choice.layout.leaves[i].parent is parent]
    return "<article" in container.names or len(texts) > (0 if parent.index else 1)


def _states_a_fact(block: Block, has_label: bool) -> bool:
    """A sentence, or an item or figure with a label; not a counter or a bare date."""
    if is_sentence(block.text) or block.kind in (CODE, TABLE) or (has_label and block.containers):
        return True
    return (has_label or ": " in block.text) and any(map(str.isdigit, block.text))


def _facts_in(choice: Choice, aside: Group) -> list[int]:
    """A footer's facts stand among tags and buttons, but an aside of those is an advertisement."""
    blocks, span = choice.layout.blocks, aside.span()
    text = [
        index
        for index in span
        if not choice.is_furniture(index, but=_ASIDES)
        and not choice.odd_regions[index] & _CREDITS
        and not choice.is_link(index)
        and "©" not in blocks[index].text
    ]
    if "<footer" not in aside.names and len(text) < len(span) * _MOST:
        return []
    if len(span) - len(text) > _LINES_OF_RIGHTS and any("©" in blocks[i].text for i in span):
        return []  # the site's footer, after an element that was never closed
    has_label = any(blocks[index].level or blocks[index].is_term for index in text)
    lines = (blocks[index] for index in text if not blocks[index].level)
    return text if any(_states_a_fact(line, has_label) for line in lines) else []


def keep_asides(choice: Choice) -> None:
    """An article's own <aside> or <footer> may hold a correction, a deadline or an address."""
    container = choice.container()
    inner = [_is_inner_aside(choice, group, container) for group in choice.layout.groups]
    for aside in dict.fromkeys(choice.relations.nearest(inner)):
        if aside.index and len(aside.span()) <= _LONGEST_ASIDE:
            choice.keep(_facts_in(choice, aside))


def keep_attachments(choice: Choice) -> None:
    """A notice often says only "see the attached form", and the links stand apart from its text."""
    indexes, blocks = choice.kept_indexes() or [0], choice.layout.blocks
    start, end = min(indexes[0], choice.relations.title), indexes[-1] + 1 + _ATTACHMENT_REACH
    for index, block in enumerate(blocks[start:end], start):
        if not choice.kept[index] and not choice.is_furniture(index, but=REGIONS["form"]):
            choice.kept[index] = bool(_FILE.search(f"{block.text} {first_target(block)}"))

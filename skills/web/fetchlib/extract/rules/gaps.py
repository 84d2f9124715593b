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
_ASIDES = REGIONS["aside"] | REGIONS["footer"]
_CREDITS = REGIONS["byline"] | REGIONS["caption"]
_CREDIT_NAMES = frozenset({"author", "byline", "bio", "<figcaption"})
_LONGEST_ASIDE = 40  # blocks
_MOST_IN_A_NOTICE = 2
_LONGEST_LABEL = 15  # text size
_ATTACHED = re.compile(
    r"(?i)첨부 ?파일|(?:첨부|附件|添付ファイル|attachments?|attached files?)(?:$| ?[:：(])"
)
_FILE = re.compile(r"(?i)\S\.(?:pdf|hwpx?|docx?|xlsx?|pptx?|od[tsp]|csv|zip)\b")
_ATTACHMENT_REACH = 12  # blocks after the text


def _is_linked_sentence(block: Block) -> bool:
    """A wiki's sentence may be nearly all links, but a teaser is one link and nothing else."""
    return len(block.runs) > 1 and is_sentence(block.text)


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
        is_text = _is_linked_sentence(block) if is_link else is_between and is_sentence(block.text)
        if is_text and self._peer_shares[index] > _MOST:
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


def _is_inner_aside(choice: Choice, group: Group, container: Group, text: range) -> bool:
    """A site's own sidebar and footer lie beside the text's element, not in it."""
    names = _ASIDE_TAGS if "thread" in choice.relations.kinds else _ASIDE_NAMES
    if names.isdisjoint(group.names) or len(group.span()) > _LONGEST_ASIDE:
        return False
    if group.depth <= container.depth or group.start not in container.span():
        return False
    if "<article" in container.names or (group.start in text and group.end in text):
        return True
    leaves = choice.layout.leaves[max(group.start - 1, 0) : group.start]
    follows_prose = any(leaf.parent is group.parent and choice.kept[leaf.start] for leaf in leaves)
    is_plain = "sidebar" not in group.names and not _ASIDE_TAGS.isdisjoint(group.names)
    return group.parent.index > 0 and (follows_prose or is_plain)


def _text_in(choice: Choice, aside: Group) -> list[int]:
    """A footer's facts stand among tags and buttons, but an aside of those is an advertisement."""
    layout, span = choice.layout, aside.span()
    text = []
    for index in span:
        block, leaf = layout.blocks[index], layout.leaves[index]
        is_credit = "©" in block.text or _CREDIT_NAMES & (leaf.names | leaf.parent.names)
        is_link = choice.is_link(index) and not (_is_linked_sentence(block) or "://" in block.text)
        if not (is_credit or is_link or choice.is_furniture(index, but=_ASIDES)):
            text.append(index)
    is_the_sites = any("©" in layout.blocks[index].text for index in span)
    if len(text) < len(span) * _MOST and ("<footer" not in aside.names or is_the_sites):
        return []
    has_body = not all(layout.blocks[index].level for index in text)
    return text if has_body and sum(layout.sizes[i] for i in text) > _LONGEST_LABEL else []


def keep_asides(choice: Choice) -> None:
    """An article's own <aside> or <footer> may hold a correction, a deadline or an address."""
    container = choice.container()
    kept = [index for index in choice.kept_indexes() if index != choice.relations.title] or [0]
    text = range(kept[0], kept[-1] + 1)
    inner = [_is_inner_aside(choice, group, container, text) for group in choice.layout.groups]
    if "thread" in choice.relations.kinds and sum(inner) > _MOST_IN_A_NOTICE:
        return  # each post has one, for its author's signature and counts
    for aside in dict.fromkeys(choice.relations.nearest(inner)):
        if aside.index:
            choice.keep(_text_in(choice, aside))


def keep_attachments(choice: Choice) -> None:
    """A notice often says only "see the attached form", and the links stand apart from its text."""
    layout, indexes = choice.layout, choice.kept_indexes() or [0]
    start, end = min(indexes[0], choice.relations.title), indexes[-1] + 1 + _ATTACHMENT_REACH
    for index, block in enumerate(layout.blocks[start:end], start):
        if _ATTACHED.match(block.text):
            box = layout.leaves[index].parent.span()
            choice.keep(box if len(box) <= _ATTACHMENT_REACH else [index])
        elif not choice.kept[index] and not choice.is_furniture(index, but=REGIONS["form"]):
            choice.kept[index] = bool(_FILE.search(f"{block.text} {first_target(block)}"))

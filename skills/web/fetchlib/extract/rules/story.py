"""Rules for a page that tells one story."""

from __future__ import annotations

from fetchlib.extract.groups import SENTENCE
from fetchlib.extract.prices import has_price
from fetchlib.extract.relations import CHROME, MOSTLY_LINKS, REGIONS, Relations
from fetchlib.extract.rules.choice import Choice

_SUMMARY_REACH = 8  # blocks below the title
_SUMMARY_SIZES = range(50, 900)
_SUMMARY_NAMES = frozenset(
    "lead lede standfirst dek subtitle subhead subheadline subheading summary intro excerpt "
    "abstract teaser description chapo perex".split()
)
_NO_SUMMARY = CHROME | REGIONS["caption"] | REGIONS["comments"] | REGIONS["form"]
_SHORTEST_STORY = 400
_SHORTEST_HEADLINE = 30
_LONGEST_TEASER = 700
_TEASER_MARGIN = 0.15  # by which a teaser is less likely than the story
_BURYING_SHARE = 0.5  # of all that is kept
_TEASERS_SAMPLED, _PRICES_IN_A_SHOP = 40, 2
_OPENING = 40  # characters that are compared with the stated summary


def _text_under_title(choice: Choice) -> int | None:
    """The likeliest unlinked block just below a title that reads as a headline."""
    relations, sizes = choice.relations, choice.layout.sizes
    if sizes[relations.title] < _SHORTEST_HEADLINE or not relations.kinds.isdisjoint(
        ("list", "thread")
    ):
        return None
    below = range(relations.title + 1, min(relations.title + 1 + _SUMMARY_REACH, len(sizes)))
    plain = [
        i
        for i in below
        if sizes[i] > _SHORTEST_HEADLINE and relations.link_shares[i] < MOSTLY_LINKS
    ]
    return max(plain, key=choice.chances.__getitem__, default=None)


def _is_teaser(choice: Choice, index: int, bar: float) -> bool:
    """A doubtful link, or part of a short card that opens with one."""
    relations = choice.relations
    card = relations.cards[index]
    is_short_card = card.index > 0 and relations.group_sizes[card.index] < _LONGEST_TEASER
    leads = (index, card.start) if is_short_card else (index,)
    return any(relations.link_shares[i] > MOSTLY_LINKS and choice.chances[i] < bar for i in leads)


def drop_teasers(choice: Choice) -> None:
    """Many doubtful teasers outweigh a short story, but lie outside the element that it has."""
    relations, chances = choice.relations, choice.chances
    opening = _text_under_title(choice)
    if opening is None:
        return
    story = choice.layout.leaves[opening]
    while relations.title not in story.span():
        story = story.parent
    bar = chances[opening] - _TEASER_MARGIN
    teasers = [
        index
        for index in choice.kept_indexes()
        if index not in story.span() and _is_teaser(choice, index, bar)
    ]
    weight = sum(choice.layout.sizes[index] for index in teasers)
    if weight < choice.kept_size() * _BURYING_SHARE:
        return  # a few such blocks are as often replies or sources
    texts = (choice.layout.blocks[index].text for index in teasers[:_TEASERS_SAMPLED])
    if sum(map(has_price, texts)) < _PRICES_IN_A_SHOP:
        for index in teasers:
            choice.kept[index] = False


def _reads_as_summary(relations: Relations, index: int) -> bool:
    layout = relations.layout
    block, leaf = layout.blocks[index], layout.leaves[index]
    if layout.sizes[index] not in _SUMMARY_SIZES or relations.link_shares[index] > MOSTLY_LINKS:
        return False
    if block.text == layout.blocks[relations.title].text:
        return False
    if relations.regions[index] & ~relations.regions[relations.title] & _NO_SUMMARY:
        return False
    if (
        not _SUMMARY_NAMES.isdisjoint(leaf.names)
        or block.text[:_OPENING] in layout.metadata.description
    ):
        return True
    # With nothing else to go by: a sentence that shares the title's element, or comes right after.
    follows_headline = index == relations.title + 1 or 0 < layout.blocks[index - 1].level <= 2
    is_close = follows_headline or leaf.parent is layout.leaves[relations.title].parent
    is_byline = relations.regions[index] & ~relations.regions[relations.title] & REGIONS["byline"]
    return is_close and not is_byline and (block.level > 0 or block.text[-1] in ".。!?")


def keep_summary(choice: Choice) -> None:
    """The summary under a headline stands apart from the story, and may alone hold a fact."""
    relations, kept = choice.relations, choice.kept
    if choice.kept_size(range(relations.title, len(kept))) < _SHORTEST_STORY:
        return
    for index in range(relations.title + 1, min(relations.title + 1 + _SUMMARY_REACH, len(kept))):
        if _reads_as_summary(relations, index):
            kept[index] = True
            if not choice.layout.blocks[index].level:
                return  # a heading may be only the headline again, or its second line
        if kept[index] and choice.layout.sizes[index] > 2 * SENTENCE:
            return  # the story has begun

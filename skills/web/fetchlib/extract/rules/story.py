"""Rules for a page that tells one story."""

from __future__ import annotations

from collections import defaultdict
from itertools import filterfalse

from fetchlib.extract.groups import SENTENCE
from fetchlib.extract.relations import CHROME, MOSTLY_LINKS, REGIONS, Relations
from fetchlib.extract.rules.choice import Choice

_SUMMARY_REACH = 8  # blocks below the title
_SUMMARY_SIZES = range(50, 900)
_SUMMARY_NAMES = frozenset(
    "lead lede standfirst dek subtitle subhead subheadline subheading summary intro excerpt "
    "abstract teaser description chapo perex".split()
)
_COMMENTS = REGIONS["comments"]
_NO_SUMMARY = CHROME | REGIONS["caption"] | _COMMENTS | REGIONS["form"]
_SHORTEST_STORY = 400
_SURE = 0.7
ARTICLE_SIZE = 1200  # under a shorter text, the comments may be what the page is for
_OPENING = 40  # characters that are compared with the stated summary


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


def is_article(choice: Choice) -> bool:
    """The page says so, and has a story's worth of text outside its comments."""
    relations = choice.relations
    if "article" not in relations.kinds:
        return False
    blocks = zip(choice.layout.sizes, choice.chances, relations.regions)
    sizes = [size for size, chance, mask in blocks if chance > _SURE and not mask & _COMMENTS]
    return sum(sizes) > ARTICLE_SIZE


def drop_comments(choice: Choice) -> None:
    if is_article(choice):
        for index, mask in enumerate(choice.relations.regions):
            if mask & _COMMENTS:
                choice.kept[index] = False


def keep_short_posts(choice: Choice) -> None:
    """A blog's front page has posts of any length, and the short ones look like teasers."""
    relations, layout = choice.relations, choice.layout
    lists = defaultdict(list)
    for card in dict.fromkeys(relations.cards):
        if card.index and "<article" in card.names:
            lists[card.parent].append(card.span())
    for posts in lists.values():
        if sum(choice.kept_size(post) > _SHORTEST_STORY // 2 for post in posts) < 2:
            continue
        for post in filterfalse(choice.has_kept, posts):
            plain = [i for i in post if relations.link_shares[i] < MOSTLY_LINKS]
            texts = [i for i in plain if layout.blocks[i].element.tag == "p"]
            choice.keep(i for i in texts if not choice.odd_regions[i] & _NO_SUMMARY)

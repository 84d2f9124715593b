"""Under an article, the comments are not the content."""

from __future__ import annotations

from fetchlib.extract.relations import REGIONS
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.extent import Genre
from fetchlib.extract.rules.reasons import Reason

ARTICLE_SIZE = 1200  # text size; under a shorter text, the comments may be what the page is for
_SURE = 0.7  # a chance
_COMMENTS = REGIONS["comments"]
_ARTICLE = REGIONS["article"]


def is_article(choice: Choice) -> bool:
    """Whether the page has a story's worth of text, by its metadata or in an <article>."""
    relations = choice.relations
    is_stated = "article" in relations.kinds
    if relations.kinds and not is_stated:
        return False
    size = 0
    for own_size, chance, region in zip(choice.layout.sizes, choice.chances, relations.regions):
        is_story = (is_stated or region & _ARTICLE) and not region & _COMMENTS
        if is_story and chance > _SURE:
            size += own_size
    return size > ARTICLE_SIZE


def drop_comments(choice: Choice, genre: Genre) -> None:
    """Call it before the extent is found, so that the comments do not widen that.

    A manual may have a section named "comments", so there they must lie outside the <article>.
    """
    if genre is not Genre.NEWS and not is_article(choice):
        return
    is_document = genre is Genre.DOCUMENT
    if is_document and not choice.layout.tree.by_tag["article"]:
        return
    masks = choice.relations.group_regions
    inner = _COMMENTS | _ARTICLE if is_document else _COMMENTS
    comments: list[int] = []
    for group in choice.layout.groups:
        if masks[group.index] & _COMMENTS and not masks[group.parent.index] & inner:
            comments += group.span()
    likely = [index for index in comments if choice.kept[index]]
    if len(likely) < sum(choice.kept):
        choice.drop(likely, Reason.COMMENT)
        for index in comments:
            choice.chances[index] = 0.0

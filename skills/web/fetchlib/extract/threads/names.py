"""The elements that name a person. This runs on every page, so it is the cheap first test."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fetchlib.extract.page import Reading
from fetchlib.markup.blocks.block import QUOTATION, Block
from fetchlib.markup.parse.tree import Element

BY_PLACE, BY_CLASS, BY_LINK, BY_MICRODATA = 0, 1, 2, 4  # class and link add up
LONGEST_LINE = 160
_THREAD_TYPES = ("discussionforumposting", "qapage", "socialmediaposting")
_ARTICLE_TYPES = ("newsarticle", "blogposting")
_THREAD_URL_PARTS = (
    "thread forum viewtopic /topic/ topic= /t/ /question /comments/ /discussion /issues/ /pull/ "
    "/item?id= /board bbs".split()
)
_HINTS = ("author", "user", "creator", "poster", "nick", "writer", "member", "commenter", "name")
_PERSON_CLASS = (
    r"author|user[-_]?(?:name|link|details)|creator|poster(?!-)|nick|writer|commenter|hnuser"
    r"|(?:member|display|profile)[-_]?name|(?<![\w-])user(?![\w-])"
)
_NOT_THE_NAME = (
    r"mention|avatar|title|rank|badge|date|time|flair|count|quote|edit|status|hidden|sr-"
)
_A_CONTROL = r"mention|button|btn|control|action-?bar|reactions?-?bar|footer|usergroup"
_AN_ACCOUNT_PAGE = r"(?i)log-?in|sign-?(?:in|up)|regist|reset|remind|lostpw|password"
_PROFILE = r"(?i)/(?:users?|members?|memberlist|profiles?|people|u)[/.?]|/[~@]|[?&;]u(?:id)?=\d"


class Name(NamedTuple):
    place: int  # the index of its block
    element: Element
    sureness: int


def calls_itself_a_thread(page: Reading) -> bool:
    types = page.metadata.types
    if not types.isdisjoint(_THREAD_TYPES):
        return True
    url = page.url[:500].lower().rstrip("/")
    return types.isdisjoint(_ARTICLE_TYPES) and any(map(url.__contains__, _THREAD_URL_PARTS))


def labels(element: Element) -> str:
    """What its author called it."""
    attrs = element.attrs
    return f"{attrs.get('class', '')[:300]} {attrs.get('data-testid', '')[:80]}".lower()


@lru_cache(maxsize=500)
def _is_for_a_person(words: str) -> bool:
    return any(map(words.__contains__, _HINTS)) and re.search(_PERSON_CLASS, words) is not None


def _sureness(element: Element) -> int:
    attrs = element.attrs
    if attrs.get("itemprop") in ("author", "creator"):
        return BY_MICRODATA
    sureness = BY_CLASS if _is_for_a_person(labels(element)) else 0
    if "href" in attrs and re.search(_PROFILE, attrs["href"][:200]):
        sureness += BY_LINK
    return sureness


def _is_control(element: Element, block: Block) -> bool:
    """Such as "Find all posts", or the list of those who liked a post."""
    if re.search(_AN_ACCOUNT_PAGE, element.attrs.get("href", "")[:200]):
        return True
    return re.search(_A_CONTROL, f"{labels(element)} {labels(block.element)}") is not None


def is_beside_the_name(element: Element) -> bool:
    return re.search(_NOT_THE_NAME, labels(element)) is not None


def _is_quoted(block: Block) -> bool:
    return any(container.marker == QUOTATION for container in block.containers)


def _marked(blocks: list[Block], indexes: range) -> Iterator[Name]:
    for index in indexes:
        block = blocks[index]
        if len(block.text) > LONGEST_LINE or not block.runs:
            continue
        elements = [block.element, *block.inline[:12]]
        parent = block.element.parent
        if parent and parent.start == index and parent.end - parent.start <= 3:
            elements.append(parent)
        for element in elements:
            sureness = _sureness(element) if element.attrs else 0
            if sureness and not _is_control(element, block) and not _is_quoted(block):
                yield Name(index, element, sureness)


def names_in(blocks: list[Block], indexes: range, says_thread: bool) -> list[Name]:
    names = list(_marked(blocks, indexes))
    if says_thread and len(names) < 2:
        # Some boards show a guest no link, only a list of the author's facts under the name.
        terms = {index for index in indexes if blocks[index].element.tag == "dt"}
        alone = [index for index in sorted(terms) if terms.isdisjoint((index - 2, index + 2))]
        if len(alone) > 1:
            return [Name(index, blocks[index].element, BY_PLACE) for index in alone]
    return names

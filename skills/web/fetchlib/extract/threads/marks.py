"""Signs of a thread: what the page calls itself, and the elements that name a person."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fetchlib.extract.page import Reading
from fetchlib.extract.rules.choice import Choice
from fetchlib.markup.blocks.block import QUOTATION, Block
from fetchlib.markup.parse.tree import Element

BY_CLASS, BY_LINK, BY_MICRODATA = 1, 2, 4  # how surely it is a name; class and link add up
LONGEST_LINE = 160
_REACH = 25  # blocks between the text and its author's name
_FEWEST_NAMES = 3  # on a page that does not call itself a thread
_ONE_TEXT = 0.9  # the share of the kept text from which it is a single writer's
_THREAD_TYPES = ("discussionforumposting", "qapage", "socialmediaposting")
_ARTICLE_TYPES = ("newsarticle", "blogposting")
_THREAD_URL_PARTS = (
    "thread forum viewtopic /topic/ topic= /t/ /question /comments/ /discussion /issues/ /pull/ "
    "/item?id= /board bbs".split()
)
_HINTS = ("aut", "user", "creator", "poster", "nick", "writer", "member", "commenter", "name")
_PERSON_CLASS = (
    r"author|autor|user[-_]?(?:name|link|details)|creator|poster(?!-)|nick|writer|commenter"
    r"|(?:member|display|profile)[-_]?name|(?<![\w-])(?:[a-z]*user|\w+_member)(?![\w-])"
)
_A_CONTROL = r"mention|button|btn|control|action-?bar|reactions?-?bar|footer|usergroup"
_AN_ACCOUNT_PAGE = r"(?i)log-?in|sign-?(?:in|up)|regist|reset|remind|lostpw|password"
_PROFILE = re.compile(
    r"(?i)/(?:users?|members?|memberlist|profile?s?|people|u)[/.?]|/[~@]|\bu(?:=|id[-=])\d"
)


class Mark(NamedTuple):
    """Something that each post has once, such as a name or a date."""

    place: int  # the index of its block
    element: Element


def calls_itself_a_thread(page: Reading) -> bool:
    types = page.metadata.types
    if not types.isdisjoint(_THREAD_TYPES):
        return True
    if any(e.attrs["itemprop"] == "upvoteCount" for e in page.tree.with_attribute["itemprop"]):
        return True
    url = page.url[:500].lower().rstrip("/")
    return types.isdisjoint(_ARTICLE_TYPES) and any(map(url.__contains__, _THREAD_URL_PARTS))


def labels(element: Element) -> str:
    """What the site's makers called it."""
    attrs = element.attrs
    hook = attrs.get("data-testid") or attrs.get("data-role", "")
    return f"{attrs.get('class', '')[:300]} {hook[:80]}".lower()


@lru_cache(maxsize=500)
def _is_for_a_person(words: str) -> bool:
    return any(map(words.__contains__, _HINTS)) and re.search(_PERSON_CLASS, words) is not None


def sureness(element: Element) -> int:
    attrs = element.attrs
    if attrs.get("itemprop") in ("author", "creator"):
        return BY_MICRODATA
    by_class = BY_CLASS if _is_for_a_person(labels(element)) else 0
    is_profile = "href" in attrs and _PROFILE.search(attrs["href"], 0, 200)
    return by_class + BY_LINK if is_profile else by_class


def is_control(element: Element, box: Element) -> bool:
    """Such as "Find all posts", or the list of those who liked a post."""
    if re.search(_AN_ACCOUNT_PAGE, element.attrs.get("href", "")[:200]):
        return True
    return re.search(_A_CONTROL, f"{labels(element)} {labels(box)}") is not None


def is_quoted(block: Block) -> bool:
    return any(container.marker == QUOTATION for container in block.containers)


def elements_of(block: Block) -> list[Element]:
    """Those that may say what a short line is."""
    if len(block.text) > LONGEST_LINE or not block.runs:
        return []
    elements = [block.element, *block.inline[:12]]
    parent = block.element.parent
    if parent and parent.start == block.element.start and parent.end - parent.start <= 3:
        elements.append(parent)
    return elements


def names_in(blocks: list[Block], indexes: range) -> Iterator[Mark]:
    for index in indexes:
        block = blocks[index]
        for element in elements_of(block):
            is_name = element.attrs and sureness(element)
            if is_name and not is_control(element, block.element) and not is_quoted(block):
                yield Mark(index, element)


def names_people(choice: Choice) -> bool:
    """Several names, which part the text. A product's reviews are not what its page is for."""
    if "product" in choice.relations.kinds:
        return False
    kept, count = choice.kept_indexes(), len(choice.kept)
    near = range(max(kept[0] - _REACH, 0), min(kept[-1] + _REACH, count))
    places = sorted({name.place for name in names_in(choice.layout.blocks, near)})
    if len(places) < _FEWEST_NAMES:
        return False
    stretches = map(range, [0, *places], [*places, count])
    return max(map(choice.kept_size, stretches)) < choice.kept_size() * _ONE_TEXT

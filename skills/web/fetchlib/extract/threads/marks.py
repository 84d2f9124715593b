"""Signs of a thread: what the page calls itself, and the elements that name a person."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from fetchlib.base.typed import NamedTuple
from fetchlib.extract.page import Reading
from fetchlib.extract.rules.choice import Choice
from fetchlib.markdown.write import QUOTATION
from fetchlib.markup.blocks.block import Block
from fetchlib.markup.parse.tree import Element, Tree

# How surely an element is a name. Those for a class and a link add up.
BY_CLASS = 1
BY_LINK = 2
BY_MICRODATA = 4
LONGEST_LINE = 160  # characters of a line that names a person
LONGEST_DATED_LINE = 90  # characters
_REACH = 25  # blocks between the text and its author's name
_FEWEST_MARKS = 2  # on a page that does not call itself a thread
_OTHERS_SHARE = 0.1  # of the kept text, beside its longest stretch
_SHORTEST_REPLY = 40  # text size
_THREAD_TYPES = ("discussionforumposting", "qapage", "socialmediaposting")
_ARTICLE_TYPES = ("newsarticle", "blogposting")
_THREAD_URL = (
    r"thread(?!ing)|forum|viewtopic|/topic/|topic=|/t/|/question|/comments/|/discussion"
    r"|/issues/.|/pull/.|/item\?id=|/board|bbs"
)
_BOARD_WORDS = ("forum", "thread", "viewtopic", "bbs", "/board")  # in a board's links
_POST_ID = r"(?:js-)?(?:p|pid|post|msg|message|reply)(?:[-_]?(?:message|content))?[-_]?\d+"  # p17
_TIMESTAMP = r"\d{4}[-./]\d\d?[-./]\d|\d\d?[-./]\d\d?[-./]\d{4}|\d{4}.{1,5}\d:\d\d"
_HINTS = ("aut", "user", "creator", "poster", "nick", "writer", "member", "commenter", "name")
_PERSON_CLASS = (
    r"author|autor|user[-_]?(?:name|link|details)|creator|poster(?!-)|nick|writer|commenter"
    r"|(?:member|display|profile)[-_]?name|(?<![\w-])(?:[a-z]*user|\w+_member)(?![\w-])"
)
_A_CONTROL = r"mention|button|btn|reactions?-?bar|usergroup"
_A_TOOLBAR = r"control|action-?bar|footer"  # a comment may have its author's name there
_AN_ACCOUNT_PAGE = r"(?i)log-?in|sign-?(?:in|up)|regist|reset|remind|lostpw|password"
_PROFILE = re.compile(
    r"(?i)/(?:users?|members?|memberlist|profile?s?|people|u)[/.?]|/[~@]|\bu(?:=|id[-=])\d"
)


class Mark(NamedTuple):
    """Something that each post has once, such as a name or a date."""

    place: int  # the index of its block
    element: Element


def _is_on_a_board(tree: Tree) -> bool:
    """Old boards state no address, but they number their posts and link to their other pages."""
    numbered = (name for name in tree.by_id if name[-1:].isdigit())
    if sum(re.fullmatch(_POST_ID, name) is not None for name in numbered) < 2:
        return False
    addresses = " ".join(link.attrs.get("href", "") for link in tree.by_tag["a"]).lower()
    return sum(map(addresses.count, _BOARD_WORDS)) > 1


def calls_itself_a_thread(page: Reading) -> bool:
    """By its HTML alone, since a page must read the same at any URL."""
    types = page.metadata.types
    if not types.isdisjoint(_THREAD_TYPES):
        return True
    if any(e.attrs["itemprop"] == "upvoteCount" for e in page.tree.with_attribute["itemprop"]):
        return True
    if not types.isdisjoint(_ARTICLE_TYPES):
        return False
    return re.search(_THREAD_URL, page.stated_url.lower()) is not None or _is_on_a_board(page.tree)


def labels(element: Element) -> str:
    """Its classes and test id, in lower case."""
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
    """Whether it is a link such as "Find all posts", or one of those who liked a post."""
    if re.search(_AN_ACCOUNT_PAGE, element.attrs.get("href", "")[:200]):
        return True
    names = f"{labels(element)} {labels(box)}"
    if re.search(_A_TOOLBAR, names) and sureness(element) != BY_CLASS + BY_LINK:
        return True
    return re.search(_A_CONTROL, names) is not None


def is_quoted(block: Block) -> bool:
    return any(container.marker == QUOTATION for container in block.containers)


def elements_of(block: Block) -> list[Element]:
    """The elements in and around a short line, whose classes may say what it is."""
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


def _parts_the_text(choice: Choice, places: list[int]) -> bool:
    if len(places) < _FEWEST_MARKS:
        return False
    stretches = map(range, [0, *places], [*places, len(choice.kept)])
    total = choice.kept_size()
    others = total - max(map(choice.kept_size, stretches))
    # A long question may have one short answer. Under an article, that would be a comment.
    return others > (total * _OTHERS_SHARE if choice.relations.kinds else _SHORTEST_REPLY)


def _near_the_text(choice: Choice) -> range:
    kept = choice.kept_indexes()
    return range(max(kept[0] - _REACH, 0), min(kept[-1] + _REACH, len(choice.kept)))


def _is_timestamp(line: Block) -> bool:
    has_time = any(element.tag == "time" for element in line.inline)
    return has_time or re.search(_TIMESTAMP, line.text) is not None


def has_timestamps(choice: Choice) -> bool:
    """Whether several short lines with a date in figures, or with an hour, part the text."""
    blocks = choice.layout.blocks
    short = (i for i in _near_the_text(choice) if len(blocks[i].text) < LONGEST_DATED_LINE)
    return _parts_the_text(choice, [index for index in short if _is_timestamp(blocks[index])])


def names_people(choice: Choice) -> bool:
    """Whether several names or dates part the text. A product's page is not for its reviews."""
    if "product" in choice.relations.kinds:
        return False
    names = names_in(choice.layout.blocks, _near_the_text(choice))
    return _parts_the_text(choice, sorted({name.place for name in names})) or has_timestamps(choice)

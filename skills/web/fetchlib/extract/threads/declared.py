"""The posts that a page declares with schema.org, in microdata or in JSON-LD."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from html import unescape
from itertools import accumulate

from fetchlib.base.dates import iso_date
from fetchlib.base.typed import Any, NamedTuple
from fetchlib.extract.groups import letters
from fetchlib.extract.page import Reading
from fetchlib.extract.threads.marks import is_quoted
from fetchlib.markup.data.metadata import as_list
from fetchlib.markup.parse.tree import Element

_POST_TYPES = ("Question", "Answer", "Comment", "DiscussionForumPosting", "SocialMediaPosting")
_TEXT_KEYS = ("text", "articleBody")
_SHORTEST = 12  # letters by which the candidates for a text are found
_OPENING = 60  # letters that must then be the same
_MOST_OF_IT = 0.7  # the share of a declared text that is surely on the page
_MOST_ALIKE = 20  # blocks with one opening


class Facts(NamedTuple):
    author: str = ""
    date: str = ""
    score: str = ""
    is_accepted: bool = False


def kind(element: Element) -> str:
    return element.attrs.get("itemtype", "").strip().rpartition("/")[2]


def scopes(page: Reading) -> dict[Element, Element]:
    """Each post in microdata, with the element of its text."""
    found: dict[Element, Element] = {}
    for text in page.tree.with_attribute["itemprop"]:
        if text.attrs["itemprop"] in _TEXT_KEYS:
            scope = next((above for above in text.ancestors() if kind(above)), None)
            if scope and kind(scope) in _POST_TYPES and scope.end > scope.start:
                found.setdefault(scope, text)
    return found


def _facts(item: dict[str, Any], is_accepted: bool) -> Facts:
    person = next(iter(as_list(item.get("author"))), None)
    name = person.get("name") if isinstance(person, dict) else person
    votes = str(item.get("upvoteCount"))
    return Facts(
        unescape(name) if isinstance(name, str) and "://" not in name else "",
        iso_date(str(item.get("dateCreated") or item.get("datePublished"))),
        votes if re.fullmatch(r"-?[1-9]\d{0,8}", votes) else "",
        is_accepted,
    )


def linked(page: Reading) -> dict[range, Facts]:
    """Each post in JSON-LD whose text the page shows once, by the blocks of that text."""
    items = [item for item in page.metadata.items if item.get("@type") in _POST_TYPES]
    if not items:
        return {}
    accepted = {id(answer) for item in items for answer in as_list(item.get("acceptedAnswer"))}
    texts = [letters(block.text) if block.runs else "" for block in page.blocks]
    whole, starts = "".join(texts), [0, *accumulate(map(len, texts))]
    places = defaultdict(list)
    for index, block in enumerate(page.blocks):
        if texts[index] and not is_quoted(block) and block.level != 1:
            places[whole[starts[index] : starts[index] + _SHORTEST]].append(index)
    found = {}
    for item in items:
        markup = str(item.get("text") or item.get("articleBody") or "")
        text = letters(unescape(re.sub(r"<[^<>]*>", "", markup)))
        alike = places[text[:_SHORTEST]][:_MOST_ALIKE]
        copies = [index for index in alike if whole.startswith(text[:_OPENING], starts[index])]
        if len(copies) == 1:
            end = bisect_left(starts, starts[copies[0]] + len(text) * _MOST_OF_IT)
            found[range(copies[0], min(end, len(texts)))] = _facts(item, id(item) in accepted)
    return found

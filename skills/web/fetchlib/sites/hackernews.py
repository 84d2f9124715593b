"""A thread on Hacker News. A reply's heading is one level below that of what it answers."""

from __future__ import annotations

import re

from fetchlib.base.dates import day_of, iso_date
from fetchlib.base.records import Source
from fetchlib.base.replies import Reply
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, Failure
from fetchlib.markdown.write import DEEPEST_LEVEL, POST_LEVEL, post_line
from fetchlib.sites.api import Api, needed_items, needed_text
from fetchlib.sites.writer import UNKNOWN_AUTHOR, SiteWriter, figure

_ITEM = "https://news.ycombinator.com/item?id="
_MOST_COMMENTS = 3000


class _Waiting(NamedTuple):
    comment: Reply
    level: int = POST_LEVEL
    answers: str = ""  # the author of what it replies to


def _day(item: Reply) -> str:
    seconds = item["created_at_i"].number
    return day_of(seconds) if seconds else iso_date(item["created_at"].text)


def _author(item: Reply) -> str:
    return item["author"].text or (UNKNOWN_AUTHOR if item["text"] else "[deleted]")


def _add_post(writer: SiteWriter, item: Reply, level: int, answers: str = "") -> None:
    html = "" if item["text"].value is None else needed_text(item["text"])
    more = [f"reply to {answers}"] if answers else []
    line = post_line(_author(item), _day(item), figure(item["points"]), more=more)
    writer.html_post(line, html, _ITEM, figure(item["id"]), min(level, DEEPEST_LEVEL))


def _replies(item: Reply) -> list[Reply]:
    replies = needed_items(item["children"])
    return sorted(replies, key=lambda reply: reply["created_at_i"].number or 0)


def _add_comments(writer: SiteWriter, comments: list[Reply]) -> tuple[int, bool]:
    """Return how many were written, and whether there are more."""
    waiting = [_Waiting(comment) for comment in reversed(comments)]
    count = 0
    while waiting and count < _MOST_COMMENTS:
        comment, level, answers = waiting.pop()
        replies = _replies(comment)
        if comment["author"] or comment["text"] or replies:
            _add_post(writer, comment, level, answers)
            count += 1
        waiting += [_Waiting(reply, level + 1, _author(comment)) for reply in reversed(replies)]
    return count, bool(waiting)


def _add_thread(writer: SiteWriter, comments: list[Reply], number: str, api: Api) -> None:
    """The tree comes in no order. The site's own API has the ranking, one item a request."""
    try:
        official = api.json(f"https://hacker-news.firebaseio.com/v0/item/{number}.json")
    except Failure:
        official = Reply()
    ranks = {kid.number: rank for rank, kid in enumerate(official["kids"].items)}
    if len(comments) > 1 and not ranks:
        writer.notes.append("the comments are in the order of time, not in the site's ranking")
    comments.sort(key=lambda comment: ranks.get(comment["id"].number, len(ranks)))
    count, has_more = _add_comments(writer, comments)
    writer.note_cut("comments", count, official["descendants"].number, has_more)


def fetch(url: Url, api: Api) -> Source:
    number = re.findall(r"(?:^|&)id=(\d+)", url.query)[0]
    item = api.json(f"https://hn.algolia.com/api/v1/items/{number}")
    if item["type"].text == "poll":
        raise Failure(UNAVAILABLE, "it does not have a poll's choices")
    is_comment = item["type"].text == "comment"
    writer = SiteWriter(f"Comment by {_author(item)}" if is_comment else item["title"].text)
    story = figure(item["story_id"]) if is_comment else ""
    writer.facts({"Link": item["url"].text, "Story": _ITEM + story if story else ""})
    _add_post(writer, item, POST_LEVEL)
    _add_thread(writer, _replies(item), number, api)
    return writer.source(author=item["author"].text, published=_day(item))

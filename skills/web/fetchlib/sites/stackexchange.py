"""A question on a Stack Exchange site, and its answers with the accepted one first.

Under each post stand the comments that readers voted up, since they often hold the correction.
A page costs three of the day's 300 requests: the question, its answers, and all their comments.
"""

from __future__ import annotations

import time
from collections import defaultdict
from html import unescape

from fetchlib.base.dates import day_of
from fetchlib.base.records import Source
from fetchlib.base.replies import Reply
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, Failure
from fetchlib.markdown.write import POST_LEVEL, post_line
from fetchlib.sites.api import QUOTA_SPENT, Api, needed_items, needed_text, wrong_shape
from fetchlib.sites.writer import UNKNOWN_AUTHOR, SiteWriter, figure

_API = "https://api.stackexchange.com/2.3"
_DAY = 24 * 60 * 60  # seconds
_BY_VOTES = "&filter=withbody&sort=votes&order=desc&pagesize=100"
_MOST_IDS = 100  # in one request


class _Site:
    def __init__(self, api: Api, host: str) -> None:
        self._api = api
        name = host.removeprefix("www.").removesuffix(".com")
        self._name = name.removesuffix(".stackexchange")
        self.backoff = 0  # seconds before a method that was used may be used again

    def ask(self, path: str, query: str = "") -> Reply:
        reply = self._api.json(f"{_API}{path}?site={self._name}{query}")
        self.backoff = max(self.backoff, reply["backoff"].number or 0)
        if reply["quota_remaining"].number == 0:
            self.backoff = 0
            self._api.pause(_API, _DAY - time.time() % _DAY, QUOTA_SPENT)
        return reply

    def one(self, path: str, query: str = "") -> Reply:
        items = needed_items(self.ask(path, query)["items"])
        if not items:
            raise Failure(UNAVAILABLE, "it has no such post, which may have been deleted")
        return items[0]


def _day(field: Reply) -> str:
    return day_of(field.number) if field.number else ""


def _author(post: Reply) -> str:
    return unescape(post["owner"]["display_name"].text)


class _Post(NamedTuple):
    fields: Reply
    number: str
    is_accepted: bool = False
    role: str = ""  # such as "question"


def _add_post(writer: SiteWriter, post: _Post, url: Url, level: int = POST_LEVEL) -> None:
    fields = post.fields
    date, edited = _day(fields["creation_date"]), _day(fields["last_edit_date"])
    more = [post.role, f"edited {edited}" if edited and edited != date else ""]
    author = _author(fields) or UNKNOWN_AUTHOR
    line = post_line(author, date, figure(fields["score"]), post.is_accepted, more)
    writer.html_post(line, needed_text(fields["body"]), url.address, post.number, level)


def _answers(reply: Reply, question: Reply, linked: str, writer: SiteWriter) -> list[_Post]:
    accepted = figure(question["accepted_answer_id"])
    answers = []
    for fields in needed_items(reply["items"]):
        number = figure(fields["answer_id"])
        is_accepted = fields["is_accepted"].is_true or (number != "" and number == accepted)
        role = "linked" if linked and number == linked else ""
        answers.append(_Post(fields, number, is_accepted, role))
    stated = question["answer_count"].number
    writer.note_cut("answers", len(answers), stated, reply["has_more"].is_true)
    if accepted and not any(answer.is_accepted for answer in answers):
        writer.notes.append("the accepted answer is not among them")
    if any(answer.role for answer in answers):
        writer.notes.append('the URL names the answer marked "linked"')
    elif linked:
        writer.notes.append("the answer that the URL names is not among them")
    return sorted(answers, key=lambda answer: not answer.is_accepted)


def _comments(site: _Site, posts: list[_Post], writer: SiteWriter) -> dict[str, list[_Post]]:
    """Return those with a vote, by the number of their post. The posts are of use without them."""
    numbers = [post.number for post in posts if post.number]
    try:
        reply = site.ask(f"/posts/{';'.join(numbers[:_MOST_IDS])}/comments", _BY_VOTES)
        comments = needed_items(reply["items"])
    except Failure as failure:
        writer.notes.append(f"the comments could not be read ({failure.cause})")
        return {}
    voted = [comment for comment in comments if (comment["score"].number or 0) > 0]
    if len(voted) < len(comments):
        writer.notes.append("comments that nobody voted up are left out")
    elif reply["has_more"].is_true:
        writer.notes.append(f"only the {len(voted)} comments with the most votes are here")
    if len(numbers) > _MOST_IDS:
        writer.notes.append("the last answer's comments are left out")
    by_post = defaultdict(list)
    for comment in sorted(voted, key=lambda comment: comment["creation_date"].number or 0):
        post = figure(comment["post_id"])
        anchor = f"comment{figure(comment['comment_id'])}_{post}"  # as in the site's own links
        by_post[post].append(_Post(comment, anchor, role="comment"))
    return by_post


def _read(site: _Site, url: Url) -> Source:
    kind, number, *rest = url.path.strip("/").split("/")
    linked = rest[1] if kind == "questions" and rest[1:] and rest[1].isdecimal() else ""
    if kind == "a":
        linked, number = number, figure(site.one(f"/answers/{number}")["question_id"])
        if not number:
            raise wrong_shape()
    question = site.one(f"/questions/{number}", "&filter=withbody")
    writer = SiteWriter(unescape(question["title"].text))
    writer.facts(
        {
            "Tags": ", ".join(tag.text for tag in question["tags"].items),
            "closed": unescape(question["closed_reason"].text) or _day(question["closed_date"]),
            "answers": figure(question["answer_count"]),
            "license": question["content_license"].text,
        }
    )
    posts = [_Post(question, number.lstrip("0"), role="question")]
    if question["answer_count"].number != 0:
        reply = site.ask(f"/questions/{number}/answers", _BY_VOTES)
        posts += _answers(reply, question, linked, writer)
    comments = _comments(site, posts, writer)
    for post in posts:
        _add_post(writer, post, url)
        for comment in comments.get(post.number, ()):
            _add_post(writer, comment, url, POST_LEVEL + 1)
    return writer.source(author=_author(question), published=_day(question["creation_date"]))


def fetch(url: Url, api: Api) -> Source:
    site = _Site(api, url.host)
    try:
        return _read(site, url)
    finally:
        if site.backoff:  # only now, since one page uses no method twice
            api.pause(_API, site.backoff, "it asked for a pause")

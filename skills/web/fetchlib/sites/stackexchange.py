"""A question on a Stack Exchange site, and its answers with the accepted one first."""

from __future__ import annotations

import time
from html import unescape

from fetchlib.base.dates import day_of
from fetchlib.base.records import Source
from fetchlib.base.replies import Reply
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, Failure
from fetchlib.markdown.write import post_line
from fetchlib.markup.fragment import markdown_of
from fetchlib.sites.api import QUOTA_SPENT, Api, needed_items, needed_text, wrong_shape
from fetchlib.sites.writer import UNKNOWN_AUTHOR, Writer, figure

_API = "https://api.stackexchange.com/2.3"
_DAY = 24 * 60 * 60
_NO_COMMENTS = "comments are left out; --via direct reads the page itself"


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


def _add_post(writer: Writer, post: Reply, url: Url, is_accepted: bool, *more: str) -> None:
    date, edited = _day(post["creation_date"]), _day(post["last_edit_date"])
    if edited and edited != date:
        more = (*more, f"edited {edited}")
    author = _author(post) or UNKNOWN_AUTHOR
    line = post_line(author, date, figure(post["score"]), is_accepted, more)
    body = markdown_of(needed_text(post["body"]), url.address)
    writer.section(line, body, figure(post["answer_id"]))


def _add_answers(writer: Writer, reply: Reply, question: Reply, url: Url, linked: str) -> None:
    accepted = question["accepted_answer_id"].number or -1

    def is_accepted(answer: Reply) -> bool:
        return answer["is_accepted"].is_true or answer["answer_id"].number == accepted

    answers = sorted(needed_items(reply["items"]), key=lambda answer: not is_accepted(answer))
    for answer in answers:
        is_linked = linked and figure(answer["answer_id"]) == linked
        _add_post(writer, answer, url, is_accepted(answer), "linked" if is_linked else "")
    stated = question["answer_count"].number
    writer.note_cut("answers", len(answers), stated, reply["has_more"].is_true)
    if accepted > 0 and not any(map(is_accepted, answers)):
        writer.notes.append("the accepted answer is not among them")
    if linked in [figure(answer["answer_id"]) for answer in answers if answer["answer_id"]]:
        writer.notes.append('the URL names the answer marked "linked"')
    elif linked:
        writer.notes.append("the answer that the URL names is not among them")


def _read(site: _Site, url: Url) -> Source:
    kind, number, *rest = url.path.strip("/").split("/")
    linked = rest[1] if kind == "questions" and rest[1:] and rest[1].isdecimal() else ""
    if kind == "a":
        linked, number = number, figure(site.one(f"/answers/{number}")["question_id"])
        if not number:
            raise wrong_shape()
    question = site.one(f"/questions/{number}", "&filter=withbody")
    writer = Writer(unescape(question["title"].text))
    writer.facts(
        {
            "Tags": ", ".join(tag.text for tag in question["tags"].items),
            "closed": unescape(question["closed_reason"].text) or _day(question["closed_date"]),
            "answers": figure(question["answer_count"]),
            "license": question["content_license"].text,
        }
    )
    _add_post(writer, question, url, False, "question")
    if question["answer_count"].number != 0:
        query = "&filter=withbody&sort=votes&order=desc&pagesize=100"
        _add_answers(writer, site.ask(f"/questions/{number}/answers", query), question, url, linked)
    writer.notes.append(_NO_COMMENTS)
    return writer.source(author=_author(question), published=_day(question["creation_date"]))


def fetch(url: Url, api: Api) -> Source:
    site = _Site(api, url.host)
    try:
        return _read(site, url)
    finally:
        if site.backoff:  # only now, since one page uses no method twice
            api.pause(_API, site.backoff, "it asked for a pause")

"""Ask a Firecrawl server for a page, and doubt its answer."""

from __future__ import annotations

import json
import re
import time
import zlib
from contextlib import suppress
from typing import NamedTuple

from fetchlib.base import jobs, secrets, urls
from fetchlib.base.dates import iso_date, retry_after
from fetchlib.base.records import TEXT, Finding, Hop, Source
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import one_line
from fetchlib.base.settings import FirecrawlServer
from fetchlib.base.urls import Url
from fetchlib.cache import PAGE_LIFETIME
from fetchlib.context import Context
from fetchlib.errors import REFUSED, UNAVAILABLE, UNREADABLE, DeadHost, Failure, HttpError, TimedOut
from fetchlib.net import guard
from fetchlib.net.client import Message, basic, resolve
from fetchlib.text import walls

_SHARE_OF_DEADLINE = 2 / 3
_FAIR_CHANCE = 1 / 3  # of --timeout; a server that had less is not blamed for being late
_PAUSE, _PAUSE_AFTER_429 = 5 * 60, 60
_CHECK_PATIENCE = 10
_EXCERPT = 500
# A server of one's own takes any key, and one like `self-hosted` is also a word on pages.
_REAL_KEY = r"fc-|.{20}"
_ACCOUNT_REMEDIES = {
    401: "Check FIRECRAWL_API_KEY.",
    402: "Add credits.",
    429: "Wait, or raise the plan's limit.",
}


class _Scrape(NamedTuple):
    version: str
    status: int
    headers: dict[str, str]
    reply: Reply


def _first(record: Reply, *keys: str) -> str:
    """Firecrawl gives a list where a page has the same meta tag twice."""
    values = [value.text for key in keys for value in [record[key], *record[key].items[:1]]]
    return next(filter(None, values), "")


class _Client:
    def __init__(self, server: FirecrawlServer, context: Context) -> None:
        self._server = server
        self._context = context

    def _post(self, version: str, fields: dict[str, object], deadline: float) -> _Scrape:
        base, key, _ = self._server
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if key or base.login:
            headers["Authorization"] = f"Bearer {key}" if key else basic(base.login)
        url = base._replace(target=f"{base.target}/{version}/scrape")
        message = Message(url, headers, "POST", json.dumps(fields).encode())
        with self._context.network.exchange(message, resolve(url.host), deadline) as response:
            data = b"" if response.status // 100 == 3 else response.read()
        return _Scrape(version, response.status, response.headers, Reply.parse(data))

    def scrape(self, fields: dict[str, object], max_age: int, deadline: float) -> _Scrape:
        """An unknown key is a 400, and v1 may not know maxAge; it keeps no copies by default."""
        answer = self._post("v2", {**fields, "maxAge": max_age * 1000}, deadline)
        if answer.status == 404 and not answer.reply["code"]:
            return self._post("v1", fields, deadline)
        if answer.status == 400 and fields and "maxAge" in str(answer.reply.value):
            return self._post("v2", fields, deadline)
        return answer

    def complaint(self, answer: _Scrape) -> str:
        words = f"{_first(answer.reply, 'code')} {_first(answer.reply, 'error')}"
        for secret in filter(None, (self._server.key, self._server.base.login.partition(":")[2])):
            words = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", secrets.MASK, words)
        words = one_line(words, 140).rstrip(".")
        if words:
            return f"HTTP {answer.status} ({words})"
        return f"HTTP {answer.status}" + ("" if answer.reply else ", not a Firecrawl reply")


def _refuse_private(url: Url, addresses: list[str], server: FirecrawlServer) -> None:
    if url.login:
        raise Failure(REFUSED, "a URL with credentials is not sent to it")
    if not url.has_credentials and guard.is_public(url.host, addresses):
        return
    if guard.PUBLIC in guard.kinds(server.base.host, resolve(server.base.host)):
        cause = "a private URL, or one with credentials, is not sent to a public server"
        raise Failure(REFUSED, cause)


def _fields(url: Url, full: bool, seconds: float) -> dict[str, object]:
    # Its own timeout ends a little before ours, so that a slow page does not look like a hang.
    milliseconds = min(max(int(seconds * 950), 1000), 300_000)
    if milliseconds == 30_000:
        milliseconds -= 1  # Firecrawl turns exactly 30,000 into 120,000
    return {
        "url": url.address + url.route,
        "formats": ["markdown"],
        "onlyMainContent": not full,
        "timeout": milliseconds,
    }


def _pause_after(answer: _Scrape) -> float:
    if answer.status != 429:
        return _PAUSE
    asked = retry_after(answer.headers)
    if asked is None:
        asked = answer.reply["retry_after_seconds"].number
    return _PAUSE_AFTER_429 if asked is None else asked


def _ask(url: Url, server: FirecrawlServer, context: Context) -> Reply:
    """The `data` of a successful scrape. A hang or a refused account pauses the server."""
    request, cache, client = context.request, context.cache, _Client(server, context)
    is_forced = request.via == "firecrawl"
    service = f"firecrawl {server.base.address} {zlib.crc32(server.key.encode())}"
    if not is_forced and (cause := cache.why_paused(service)):
        raise Failure(UNAVAILABLE, cause)
    seconds = (request.deadline - time.monotonic()) * (1 if is_forced else _SHARE_OF_DEADLINE)
    deadline = time.monotonic() + seconds
    fields = _fields(url, request.full, seconds)
    max_age = 0 if request.fresh else PAGE_LIFETIME
    try:
        answer = jobs.run_one(lambda: client.scrape(fields, max_age, deadline), deadline)
    except DeadHost as failure:  # the server's host, which says nothing about the page's
        raise Failure(UNAVAILABLE, failure.cause, "Run --check, or try --via direct.") from None
    except TimedOut as failure:
        cause = f"timed out, with no answer in {seconds:.0f} s"
        if seconds > request.timeout * _FAIR_CHANCE:
            cache.pause(service, _PAUSE, cause)
        raise Failure(UNAVAILABLE, cause, failure.remedy) from None
    if answer.status in _ACCOUNT_REMEDIES:
        cache.pause(service, _pause_after(answer), client.complaint(answer))
        raise Failure(UNAVAILABLE, client.complaint(answer), _ACCOUNT_REMEDIES[answer.status])
    if answer.status != 200 or not answer.reply["success"].is_true:
        raise Failure(UNAVAILABLE, client.complaint(answer))
    return answer.reply["data"]


def _refuse_stand_in(metadata: Reply, url: str, title: str, markdown: str) -> None:
    status = str(metadata["statusCode"].value)
    if re.fullmatch(r"[45]\d\d|999", status):
        error = HttpError(int(status), {}, f"the site answered HTTP {status}", "")
        error.quoted = one_line(markdown, _EXCERPT)
        raise error
    if not one_line(markdown.strip()):
        raise Failure(UNREADABLE, "empty Markdown")
    walls.refuse_markdown(url, title, markdown)


def _loaded_at(metadata: Reply) -> float | None:
    """When Firecrawl loaded the page, if this is a copy from its cache."""
    import calendar

    with suppress(ValueError):
        moment = time.strptime(_first(metadata, "cachedAt")[:19], "%Y-%m-%dT%H:%M:%S")
        return min(calendar.timegm(moment), time.time())
    return None


def fetch(url: Url, context: Context) -> Source:
    server = context.settings.firecrawl()
    assert server
    hops: list[Hop] = [(url.host, resolve(url.host))]
    context.guard.check(*hops[0])
    _refuse_private(url, hops[0][1], server)
    data = _ask(url, server, context)
    metadata, final = data["metadata"], url
    with suppress(Failure):
        final = urls.parse(_first(metadata, "url"))
    if final.host != url.host:
        hops.append((final.host, resolve(final.host)))
        context.guard.check(*hops[1])
    key = server.key if re.match(_REAL_KEY, server.key) else ""
    sent = [url.address, final.address], [("key", key)]
    markdown = secrets.masked_text(_first(data, "markdown"), *sent)
    title = one_line(secrets.masked_text(_first(metadata, "title", "ogTitle"), *sent))
    _refuse_stand_in(metadata, final.shown, title, markdown)
    loaded_at = _loaded_at(metadata)
    notes = walls.notes_on_markdown(markdown)
    if markdown != _first(data, "markdown"):
        notes = (*notes, secrets.MASK_NOTE)
    return Source(
        form=TEXT,
        text=markdown,
        final_url=secrets.masked_text(final.shown, *sent, in_prose=final == url)
        + secrets.masked_url(url.route),
        via="firecrawl",
        hops=tuple(hops),
        fetched_at=loaded_at or time.time(),
        may_store=not final.has_credentials,
        title=title,
        author=one_line(_first(metadata, "author"), 120),
        published=iso_date(_first(metadata, "publishedTime", "article:published_time")),
        notes=notes,
        from_cache=loaded_at is not None,
    )


def check(context: Context) -> Finding:
    server = context.settings.firecrawl()
    if server is None:
        return Finding(True, "not configured, so pages are fetched directly")
    client = _Client(server, context)
    where = f"{server.base.shown} ({context.settings.source(server.setting)})"
    if context.request.via not in ("auto", "firecrawl"):
        return Finding(True, f"{where} is configured, but --via {context.request.via} skips it")
    started = time.monotonic()
    deadline = min(context.request.deadline, started + _CHECK_PATIENCE)
    try:
        # A scrape without a URL passes the key check and then fails validation, at no cost.
        answer = jobs.run_one(lambda: client.scrape({}, 0, deadline), deadline)
    except Failure as failure:
        remedy = "Start it, or correct the setting; fetches go direct meanwhile."
        return Finding(False, f"{where} is unreachable: {failure.cause}", remedy)
    if answer.status in _ACCOUNT_REMEDIES:
        detail = f"{where} is reachable, but refused the key or account: {client.complaint(answer)}"
        return Finding(False, detail, _ACCOUNT_REMEDIES[answer.status])
    if answer.status not in (200, 400) or "success" not in answer.reply.fields:
        remedy = "Check the base URL and the server's log."
        return Finding(False, f"{where} answered {client.complaint(answer)}", remedy)
    key = "key accepted" if server.key else "no key needed"
    latency = f"{(time.monotonic() - started) * 1000:.0f} ms"
    return Finding(True, f"{where} is reachable, API {answer.version}, {key}, {latency}")

"""Fetch a page ourselves."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from fetchlib.backends import following, freshness
from fetchlib.base import jobs
from fetchlib.base.records import Download, Form, Freshness, Source
from fetchlib.base.urls import Url
from fetchlib.context import Context
from fetchlib.errors import Failure, HttpError
from fetchlib.formats import read_download
from fetchlib.net.redirects import RedirectChain, with_retries
from fetchlib.net.response import Response

ACCEPT_HTML = "text/html, */*;q=0.5"
MAY_BE_CUT = "the server did not mark where its reply ends, so the end may be missing"
# A site's own Markdown may hold only the first tab of each set, so its HTML is preferred.
_ACCEPT = "text/html, application/xhtml+xml, text/markdown;q=0.9, text/plain;q=0.8, */*;q=0.5"
_MARKDOWN = "text/markdown"
_OWN_MARKDOWN = "the page's HTML has no text, so this is the site's Markdown, which may omit tabs"
_NEXT_LINK = r"""(?i)<([^<>]*)>[^<]*?;\s*rel\s*=\s*(?:"(?:[^"]* )?)?next(?![\w-])"""
_NOT_MODIFIED = 304
_PATIENCE_FOR_SHEETS = 4  # seconds


def start_chain(url: Url, context: Context) -> RedirectChain:
    request = context.request
    return RedirectChain(url, context.network, context.guard, request.deadline, request.headers)


@contextmanager
def opened(chain: RedirectChain, accept: str) -> Iterator[Response]:
    """The chain's response. An HTTP error comes with the first lines of its body."""
    try:
        with chain.open(accept) as response:
            yield response
    except Failure as failure:
        failure.addresses = chain.hops[0][1] if chain.hops else ()
        if isinstance(failure, HttpError):
            from fetchlib.formats.excerpt import first_lines

            body = Download(failure.body, failure.headers.get("content-type", ""), chain.url.shown)
            failure.quoted = first_lines(body, chain.masked)
        raise


def _next_page(chain: RedirectChain, response: Response) -> str:
    """A paged API names it in a Link header."""
    link = re.search(_NEXT_LINK, response.address_in("link"))
    with suppress(Failure):
        return chain.masked_address(chain.url.follow(link[1])) if link else ""
    return ""


def _freshness(source: Source, chain: RedirectChain, response: Response) -> Freshness:
    """Unless the server says otherwise, a page or document is kept, and a log or data is not."""
    headers = {**response.headers, "cache-control": ",".join(response.words("cache-control"))}
    is_markdown = _MARKDOWN in headers.get("content-type", "")
    if source.form == Form.HTML or is_markdown or not source.is_file:
        return freshness.freshness_of(headers, default_lifetime=None)
    stated = freshness.freshness_of(headers, default_lifetime=0)
    was_redirected = len(chain.visited) > 1  # `/latest/log` may lead to another file by now
    return stated._replace(lifetime=0) if was_redirected else stated


def receive(chain: RedirectChain, accept: str, context: Context) -> tuple[Source, Response]:
    """What the chain's URL holds, after HTTP's own redirects."""
    with opened(chain, accept) as response:
        data = response.read()
    download = Download(data, response.headers.get("content-type", ""), chain.final_url)
    source = read_download(download, context.request)
    notes = (*source.notes, MAY_BE_CUT) if response.may_be_cut else source.notes
    return source._replace(
        final_url=chain.final_url,
        via="direct",
        hops=tuple(chain.hops),
        fetched_at=time.time(),
        may_store=chain.may_store and source.may_store,
        notes=notes,
        next_page="" if source.form == Form.HTML else _next_page(chain, response),
        freshness=_freshness(source, chain, response),
    ), response


def _page_at(chain: RedirectChain, context: Context) -> Source:
    raw = context.request.raw
    return following.to_the_page(
        chain,
        lambda: receive(chain, ACCEPT_HTML if raw else _ACCEPT, context),
        lambda: receive(chain, "*/*", context)[0],
        raw,
    )


def fetch_once(url: Url, context: Context, held: Source | None = None) -> Source:
    """Fetch without retries. If the server says that `held` is current, return it, renewed."""
    conditions = freshness.conditions(held.freshness) if held else ()
    if held and conditions:
        deadline = context.request.deadline
        chain = RedirectChain(url, context.network, context.guard, deadline, conditions)
        chain.may_store = True  # these headers of our own hold no secret
        try:
            return _page_at(chain, context)
        except HttpError as answer:
            if answer.status != _NOT_MODIFIED:
                raise
            # If a redirect has changed its aim, the 304 is about another page.
            if chain.final_url == held.final_url.partition("#")[0]:
                return held._replace(freshness=freshness.after_304(held.freshness, answer.headers))
    return _page_at(start_chain(url, context), context)


def fetch(url: Url, context: Context) -> Source:
    return with_retries(lambda: fetch_once(url, context), context.request.deadline)


def renew(url: Url, held: Source, context: Context) -> Source:
    source = with_retries(lambda: fetch_once(url, context, held), context.request.deadline)
    return source._replace(fetched_at=time.time(), from_cache=False)


def second_try(url: Url, first: Source, context: Context) -> Source | None:
    """Ask for the site's own Markdown. Some send it only if the request names no other type."""
    with suppress(Failure):
        chain = start_chain(url, context)
        source, response = receive(chain, _MARKDOWN, context)
        if _MARKDOWN in response.headers.get("content-type", "") and source.text.strip():
            return following.masked(source._replace(notes=(*source.notes, _OWN_MARKDOWN)), chain)
    return None


def style_sheets(addresses: list[str], page: Url, context: Context) -> list[str]:
    """Return, in order, those that can be had soon. --header goes only to the origin of `page`."""
    request = context.request
    seconds = min(_PATIENCE_FOR_SHEETS, (request.deadline - time.monotonic()) / 2)
    deadline = time.monotonic() + seconds

    def download(address: str) -> str:
        url = page.follow(address)
        headers = request.headers if url.origin == page.origin else ()
        chain = RedirectChain(url, context.network, context.guard, deadline, headers)
        with chain.open("text/css") as response:
            return response.read().decode(errors="replace")

    work = [("", partial(download, address)) for address in addresses]
    outcomes = dict(jobs.run_all(work, deadline))
    return [sheet for _, sheet in sorted(outcomes.items()) if isinstance(sheet, str)]


def check(context: Context) -> None:
    """It needs nothing but the network, which --check reports by itself."""

"""Fetch a page ourselves, and go on from one that only points to another."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fetchlib.backends import api_explorer
from fetchlib.base.records import HTML, Download, Source
from fetchlib.base.secrets import MASK_NOTE
from fetchlib.base.urls import Url
from fetchlib.context import Context
from fetchlib.errors import Failure, HttpError
from fetchlib.formats import read_download
from fetchlib.markup import onward
from fetchlib.net.redirects import RedirectChain, with_retries
from fetchlib.net.response import Response

ACCEPT_HTML = "text/html, */*;q=0.5"
MAY_BE_CUT = "the server gave no length and closed TLS without notice, so the end may be missing"
_ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, text/plain;q=0.8, */*;q=0.5"
_NEXT_LINK = r"""(?i)<([^<>]*)>[^<]*?;\s*rel\s*=\s*(?:"(?:[^"]* )?)?next(?![\w-])"""
_ONE_FRAME = "the page is a set of frames, and this is the main one; --raw shows the others"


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
        next_page="" if source.form == HTML else _next_page(chain, response),
    ), response


def _leads_on(chain: RedirectChain, reference: str, response: Response) -> bool:
    """A page that reloads itself is the page, unless it has just set the cookie that it wants."""
    try:
        if chain.url.follow(reference).address != chain.url.address:
            return True
    except Failure:
        return True  # the chain names the fault
    return len(chain.hops) == 1 and "set-cookie" in response.headers


def masked(source: Source, chain: RedirectChain) -> Source:
    """Less its copies of the secrets that were sent, with a note if it had any."""
    text = chain.masked(source.text)
    return source._replace(
        text=text,
        title=chain.masked(source.title),
        notes=source.notes if text == source.text else (*source.notes, MASK_NOTE),
    )


def _fetch_once(url: Url, context: Context) -> Source:
    chain = start_chain(url, context)
    raw = context.request.raw
    notes: tuple[str, ...] = ()
    while True:
        source, response = receive(chain, ACCEPT_HTML if raw else _ACCEPT, context)
        html = source.text if source.form == HTML or not source.text.strip() else None
        pointer = None
        if html is not None:
            pointer = onward.pointer(html, response.address_in("refresh"), raw)
        if not pointer or not _leads_on(chain, pointer.reference, response):
            if html and not raw and api_explorer.is_explorer(html):
                chain.keep_cookies(response)
                source = api_explorer.spec_of(
                    source, chain, lambda: receive(chain, "*/*", context)[0]
                )
            return masked(source._replace(notes=source.notes + notes), chain)
        if pointer.has_other_frames:
            notes = (_ONE_FRAME,)
        chain.keep_cookies(response)
        chain.follow(pointer.reference)


def fetch(url: Url, context: Context) -> Source:
    return with_retries(lambda: _fetch_once(url, context), context.request.deadline)


def check(context: Context) -> None:
    """It needs nothing but the network, which --check reports by itself."""

"""The Wayback Machine's newest good copy of a page."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

from fetchlib.backends import direct
from fetchlib.base import urls
from fetchlib.base.dates import iso_date, retry_after
from fetchlib.base.records import Freshness, Source
from fetchlib.base.urls import Url
from fetchlib.context import Context
from fetchlib.errors import ELSEWHERE, REFUSED, UNAVAILABLE, Failure, HttpError
from fetchlib.net import guard
from fetchlib.net.addresses import resolve

_ARCHIVE = "https://web.archive.org/web/"
_INDEX = "https://web.archive.org/cdx/search/cdx"
_CAPTURE = r"/web/(\d{8})\d*id_/(.+)"  # such as /web/20260301090000id_/https://example.org/
_SERVICE = "archive"
_LEAST_PAUSE = 60  # seconds
_TOO_MANY_REQUESTS = 429


@contextmanager
def _politely(context: Context) -> Iterator[None]:
    """Leave the archive alone after its 429: it blocks for an hour an address that goes on."""
    remedy = "Wait, or try another source."
    if cause := context.cache.why_paused(_SERVICE):
        raise Failure(UNAVAILABLE, f"the archive is {cause}", remedy)
    try:
        yield
    except HttpError as error:
        is_replayed = "memento-datetime" in error.headers  # then it is the site's old answer
        if error.status == _TOO_MANY_REQUESTS and not is_replayed:
            seconds = max(retry_after(error.headers) or 0, _LEAST_PAUSE)
            context.cache.pause(_SERVICE, seconds, error.cause)
        raise


def _refuse_private(url: Url) -> None:
    """--allow-private does not lift this: the URL would be told to a third party."""
    if url.has_credentials or not guard.is_public(url.host, resolve(url.host)):
        cause = "a private URL, or one with a secret, is not sent to the archive"
        raise Failure(REFUSED, cause, "Fetch it without --via archive.")


def _explained(error: HttpError) -> Failure:
    """The archive replays the errors that it captured, and dates them."""
    if "memento-datetime" in error.headers:
        date = iso_date(error.headers["memento-datetime"])
        cause = f"the archive's newest copy, of {date}, is itself an error ({error.cause})"
    elif error.status == 404:
        cause = "the archive has no copy of this page"
    elif "x-archive-wayback-runtime-error" in error.headers:
        cause = "the archive excludes this site"
    else:
        return Failure(UNAVAILABLE, f"the archive answered {error.cause}", error.remedy)
    return Failure(UNAVAILABLE, cause, ELSEWHERE)


def _last_good_time(url: Url, context: Context) -> str:
    """Return the time of the last capture with status 200, or "" if there is none."""
    query = urlencode({"url": url.address, "filter": "statuscode:200", "limit": -1})
    chain = direct.start_chain(urls.parse(f"{_INDEX}?{query}"), context)
    with _politely(context), chain.open("text/plain") as response:
        times = re.findall(rb"(?m)^\S+ (\d{14}) ", response.read())
    return times[-1].decode() if times else ""


def _copy(url: Url, moment: str, context: Context) -> Source:
    """Any time leads to the nearest capture, and id_ leaves out the archive's toolbar."""
    chain = direct.start_chain(urls.parse(f"{_ARCHIVE}{moment}id_/{url.address}"), context)
    with _politely(context):
        source, response = direct.receive(chain, direct.ACCEPT_HTML, context)
    capture = re.match(_CAPTURE, chain.url.target)
    date = iso_date(response.headers.get("memento-datetime", ""))
    if capture and not date and len(chain.visited) > 1:
        date = iso_date(capture[1])
    if not capture or not date:
        raise Failure(UNAVAILABLE, "the archive answered, but not with a dated copy", ELSEWHERE)
    note = f"this is the Wayback Machine's copy of {date}; the page may have changed since"
    is_whole_url = capture[2].startswith(("http://", "https://"))
    original = urls.shown(capture[2]) if is_whole_url else url.shown
    notes = (note, *source.notes)
    return source._replace(via="archive", final_url=original, notes=notes, freshness=Freshness())


def _earlier_copy(url: Url, error: HttpError, context: Context) -> Source:
    """The newest capture of a dead page is often its error, or a redirect to nothing."""
    failure = _explained(error)
    if "memento-datetime" not in error.headers and error.status != 404:
        raise failure
    try:
        moment = _last_good_time(url, context)
        source = _copy(url, moment, context) if moment else None
    except Failure as other:
        failure.cause += f", and asking for an earlier one failed ({other.cause})"
        raise failure from None
    if not source:
        raise failure
    note = f"it is the last good copy: the newest gives {error.cause}"
    return source._replace(notes=(source.notes[0], note, *source.notes[1:]))


def fetch(url: Url, context: Context) -> Source:
    _refuse_private(url)
    try:
        return _copy(url, time.strftime("%Y%m%d%H%M%S", time.gmtime()), context)
    except HttpError as error:
        return _earlier_copy(url, error, context)


def check(context: Context) -> None:
    """It is asked only by name, and needs no set-up."""

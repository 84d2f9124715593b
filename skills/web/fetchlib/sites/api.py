"""A reader's way to its site: through the guard, within the site's quota."""

from __future__ import annotations

import re
import time
import zlib
from collections.abc import Callable
from importlib import import_module

from fetchlib.backends import direct
from fetchlib.backends.context import Context
from fetchlib.base import jobs, urls
from fetchlib.base.dates import retry_after
from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.records import Hop, Source
from fetchlib.base.replies import Reply
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, Failure, HttpError
from fetchlib.net.trip import Trip
from fetchlib.sites import Site

_SHARE_OF_DEADLINE = 0.5  # the rest is for the ordinary fetch
_USUAL_PAUSE = 60
_QUOTA_SPENT = "its quota is spent"

Headers = tuple[tuple[str, str], ...]


def wrong_shape() -> Failure:
    return Failure(UNAVAILABLE, "its reply has an unexpected shape")


def _quota_wait(status: int, headers: dict[str, str], body: bytes) -> float | None:
    """Seconds until a spent quota is back. GitHub may say 403, and Stack Exchange says 400."""
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return int(reset[:12]) - time.time()
    if b"throttle_violation" in body:
        seconds = re.search(rb"(\d{1,9}) seconds", body)
        return int(seconds[1]) if seconds else _USUAL_PAUSE
    if status == 429 or (status == 403 and b"rate limit" in body):
        return retry_after(headers) or _USUAL_PAUSE
    return None


def _unpacked(data: bytes) -> bytes:
    """Stack Exchange always compresses, and a proxy may drop the header that says so."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        return zlib.decompressobj(47).decompress(data, MAX_PAGE)
    except zlib.error:
        return b""


class Api:
    def __init__(self, context: Context, deadline: float) -> None:
        self.settings = context.settings
        self.hops: list[Hop] = []
        self.may_store = True
        self.headers: dict[str, str] = {}  # of the last reply
        self._context = context
        self._deadline = deadline

    def pause(self, address: str, seconds: float, cause: str, headers: Headers = ()) -> None:
        self._context.cache.pause(_service(urls.parse(address), headers), seconds, cause)

    def _ask(self, address: str, headers: Headers, read: Callable[[Trip], None]) -> None:
        context, url = self._context, urls.parse(address)
        cause = context.cache.why_paused(_service(url, headers))
        if cause:
            raise Failure(UNAVAILABLE, cause)
        trip = Trip(url, context.network, context.guard, self._deadline, headers)
        try:
            read(trip)
        except HttpError as error:
            wait = _quota_wait(error.status, error.headers, _unpacked(error.body))
            if wait is None:
                raise
            self.pause(address, wait, _QUOTA_SPENT, headers)
            raise Failure(UNAVAILABLE, f"{_QUOTA_SPENT} ({error.cause})") from None
        self.hops += trip.hops
        wait = _quota_wait(200, self.headers, b"")
        if wait is not None:
            self.pause(address, wait, _QUOTA_SPENT, headers)

    def data(self, address: str, accept: str = "*/*", headers: Headers = ()) -> bytes:
        """`headers` go to this origin only. What an Authorization unlocks is not stored."""
        bodies = []

        def read(trip: Trip) -> None:
            with trip.open(accept) as response:
                bodies.append(_unpacked(response.read()))
            self.headers = response.headers

        self._ask(address, headers, read)
        if "Authorization" in dict(headers):
            self.may_store = False
        return bodies[0]

    def json(self, address: str, accept: str = "application/json", headers: Headers = ()) -> Reply:
        reply = Reply.parse(self.data(address, accept, headers))
        if not isinstance(reply.value, (dict, list)):
            raise wrong_shape()
        return reply

    def page(self, address: str) -> Source:
        """A file or page, read by its format."""
        sources = []

        def read(trip: Trip) -> None:
            sources.append(direct.receive(trip, "*/*", self._context)[0])
            self.headers = {}

        self._ask(address, (), read)
        return sources[0]


def _service(url: Url, headers: Headers) -> str:
    """A token has a quota of its own."""
    return f"{url.origin} {'with a token' if 'Authorization' in dict(headers) else 'keyless'}"


def read_site(site: Site, url: Url, context: Context) -> Source:
    now = time.monotonic()
    deadline = context.request.deadline
    if not site.is_file:
        deadline = now + (deadline - now) * _SHARE_OF_DEADLINE
    api = Api(context, deadline)
    reader = import_module(f"fetchlib.sites.{site.module}")
    source: Source = jobs.run_one(lambda: reader.fetch(url, api), deadline)
    return source._replace(
        final_url=source.final_url or url.shown,
        via=site.via,
        hops=tuple(api.hops),
        fetched_at=time.time(),
        may_store=api.may_store and source.may_store,
    )

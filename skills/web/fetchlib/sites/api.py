"""A reader's way to its site: through the guard, within the site's quota."""

from __future__ import annotations

import re
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from fetchlib.backends import direct
from fetchlib.base import jobs, urls
from fetchlib.base.dates import retry_after
from fetchlib.base.limits import MAX_PAGE, over
from fetchlib.base.records import Freshness, Hop, Source
from fetchlib.base.replies import Reply
from fetchlib.base.urls import Url
from fetchlib.context import Context
from fetchlib.errors import UNAVAILABLE, Failure, HttpError
from fetchlib.net.redirects import RedirectChain
from fetchlib.sites import Site

_SHARE_OF_DEADLINE = 0.5  # the rest is for the ordinary fetch
_USUAL_PAUSE = 60  # seconds
_GZIP = 31  # zlib's name for the framing
_LONGEST_WAIT_FOR_TURN = 7  # seconds
_REFUSALS = (400, 403, 429)
QUOTA_SPENT = "its quota is spent"
_turns: dict[str, float] = {}  # when each service may next be asked
_TURNS_LOCK = threading.Lock()

Headers = tuple[tuple[str, str], ...]


def wrong_shape() -> Failure:
    return Failure(UNAVAILABLE, "its reply has an unexpected shape")


def needed_text(field: Reply) -> str:
    """Return a field without which the page would be partial. It may be empty, but not missing."""
    if not isinstance(field.value, str):
        raise wrong_shape()
    return field.value


def needed_items(field: Reply) -> list[Reply]:
    if not isinstance(field.value, list):
        raise wrong_shape()
    return field.items


def _quota_wait(status: int, headers: dict[str, str], body: bytes) -> float | None:
    """Return the seconds until a spent quota is back. GitHub may say 403, Stack Exchange 400."""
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
    inflater = zlib.decompressobj(_GZIP)
    with suppress(zlib.error):
        unpacked = inflater.decompress(data, MAX_PAGE)
        if inflater.eof:
            return unpacked
    raise wrong_shape()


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

    def wait_turn(self, service: str, interval: float) -> None:
        """Keep this call's requests apart. A long queue is slower than the ordinary fetch."""
        with _TURNS_LOCK:
            now = time.monotonic()
            wait = max(_turns.get(service, now) - now, 0)
            if wait > _LONGEST_WAIT_FOR_TURN:
                raise Failure(UNAVAILABLE, f"it takes one request in {interval:g} s")
            _turns[service] = now + wait + interval
        time.sleep(wait)

    def _note_quota(self, address: str, own: Headers, status: int, body: bytes = b"") -> bool:
        wait = _quota_wait(status, self.headers, _unpacked(body))
        if wait is not None:
            self.pause(address, wait, QUOTA_SPENT, own)
        return wait is not None

    @contextmanager
    def _chain(self, address: str, headers: Headers) -> Iterator[RedirectChain]:
        """`headers` go to this origin only. What an Authorization unlocks is not stored."""
        context, url = self._context, urls.parse(address)
        cause = context.cache.why_paused(_service(url, headers))
        if cause:
            raise Failure(UNAVAILABLE, cause)
        if "Authorization" in dict(headers):
            self.may_store = False
        chain = RedirectChain(url, context.network, context.guard, self._deadline, headers)
        try:
            yield chain
        except HttpError as error:
            self.headers = error.headers
            is_spent = self._note_quota(address, headers, error.status, error.body)
            if is_spent and error.status in _REFUSALS:
                raise Failure(UNAVAILABLE, f"{QUOTA_SPENT}: {error.cause}") from None
            raise
        self.hops += [hop for hop in chain.hops if hop not in self.hops]
        self._note_quota(address, headers, 200)

    def text(self, address: str, accept: str = "*/*", headers: Headers = ()) -> str:
        with self._chain(address, headers) as chain, chain.open(accept) as response:
            self.headers = response.headers
            return chain.masked(_unpacked(response.read()).decode("utf-8-sig", "replace"))

    def json(self, address: str, accept: str = "application/json", headers: Headers = ()) -> Reply:
        reply = Reply.parse(self.text(address, accept, headers))
        if not isinstance(reply.value, (dict, list)):
            raise wrong_shape()
        return reply

    def page(self, address: str, accept: str = "*/*", headers: Headers = ()) -> Source:
        """Return a file or page, read by its format."""
        with self._chain(address, headers) as chain:
            source, response = direct.receive(chain, accept, self._context)
            self.headers = response.headers
            return source._replace(text=chain.masked(source.text))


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
    if len(source.text) > MAX_PAGE:
        raise over(MAX_PAGE)
    return source._replace(
        final_url=source.final_url or url.shown,
        via=site.via,
        hops=tuple(api.hops),
        fetched_at=time.time(),
        may_store=api.may_store and source.may_store,
        freshness=Freshness(),  # as long as the cache allows, to spare the quota
    )

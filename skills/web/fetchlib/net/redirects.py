"""From a URL to the response that it leads to: each hop judged, with retries and cookies."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from os.path import commonprefix

from fetchlib.base import secrets
from fetchlib.base.dates import retry_after
from fetchlib.base.records import Hop
from fetchlib.base.typed import TYPE_CHECKING, TypeVar
from fetchlib.base.urls import Url
from fetchlib.errors import ELSEWHERE, UNAVAILABLE, Failure, HttpError, Transient
from fetchlib.net.addresses import resolve
from fetchlib.net.client import Message, Network, basic, with_own_headers
from fetchlib.net.guard import Guard
from fetchlib.net.response import Response

if TYPE_CHECKING:
    from fetchlib.net.cookies import Cookies

MAX_REDIRECTS = 10
REDIRECTS = (301, 302, 303, 307, 308)
_SUCCESSES = (200, 201, 203, 204)
_TRANSIENT = (408, 429, 500, 502, 503, 504)
_PAUSES = (0.3, 0.9)  # seconds before each further try
_ERROR_BODY = 64 * 1024  # bytes
T = TypeVar("T")


class RedirectChain:
    """`own_headers` go to the origin of the first URL and nowhere else."""

    def __init__(
        self,
        url: Url,
        network: Network,
        guard: Guard,
        deadline: float,
        own_headers: tuple[tuple[str, str], ...] = (),
    ) -> None:
        self.visited = [url]
        self.hops: list[Hop] = []
        self.may_store = not own_headers
        self.wants_compression = True
        self._network = network
        self._guard = guard
        self._deadline = deadline
        self._own_headers = own_headers
        self._cookies: Cookies | None = None

    @property
    def url(self) -> Url:
        return self.visited[-1]

    @property
    def final_url(self) -> str:
        return self.masked_address(self.url)

    def masked_address(self, url: Url) -> str:
        """A redirect may carry our secret in its host, its path, or anywhere in its query."""
        first = self.visited[0]
        if url == first:
            return url.shown
        if url.host != first.host:
            url = url._replace(host=self.masked(url.host, in_prose=False))
        # The page's links are resolved against the folders that the user named, so those stay.
        common = commonprefix([url.path + "/", first.path + "/"]).rpartition("/")[0]
        start = secrets.masked_url(url.origin + common)
        return start + self.masked(url.shown[len(start) :], in_prose=False)

    def follow(self, reference: str) -> None:
        if len(self.visited) > MAX_REDIRECTS:
            raise Failure(UNAVAILABLE, f"over the limit of {MAX_REDIRECTS} redirects", ELSEWHERE)
        with self.masking_failures():
            self.visited.append(self.url.follow(reference))

    def masked(self, text: str, in_prose: bool = True) -> str:
        """Text from a server, less any secret that we sent it."""
        headers = list(self._own_headers)
        for login in {url.login for url in self.visited if url.login}:
            headers += [("login", basic(login)), ("password", login.partition(":")[2])]
        addresses = [url.address for url in self.visited]
        return secrets.masked_text(text, addresses, headers, in_prose)

    @contextmanager
    def masking_failures(self) -> Iterator[None]:
        """A failure may name a host or quote an address that the server chose."""
        try:
            yield
        except Failure as failure:
            failure.cause = self.masked(failure.cause, in_prose=False)
            failure.quoted = self.masked(failure.quoted, in_prose=False)
            raise

    def keep_cookies(self, response: Response) -> None:
        values = [value for name, value in response.fields if name == "set-cookie"]
        if values:
            from fetchlib.net.cookies import Cookies

            self._cookies = self._cookies or Cookies()
            self._cookies.keep(self.url, values)

    def _message(self, accept: str) -> Message:
        url = self.url
        headers = {"Accept": accept}
        if not self.wants_compression:
            headers["Accept-Encoding"] = "identity"
        if self._cookies:
            headers.update(self._cookies.header(url))
        if url.login:
            headers["Authorization"] = basic(url.login)
        own = self._own_headers if url.origin == self.visited[0].origin else ()
        return with_own_headers(Message(url, headers), own)

    def _exchange(self, accept: str) -> AbstractContextManager[Response]:
        addresses = resolve(self.url.host)
        self._guard.check(self.url.host, addresses)
        self.hops.append((self.url.host, addresses))
        if self.url.has_credentials:
            self.may_store = False
        return self._network.exchange(self._message(accept), addresses, self._deadline)

    @contextmanager
    def open(self, accept: str) -> Iterator[Response]:
        """The successful response at the end of the redirects, with its body still unread."""
        with self.masking_failures():
            while True:
                with self._exchange(accept) as response:
                    location = response.address_in("location")
                    if response.status in REDIRECTS and location:
                        self.keep_cookies(response)
                        self.follow(location)
                        continue
                    if response.status not in _SUCCESSES:
                        raise http_error(response)
                    if "no-store" in response.words("cache-control"):
                        self.may_store = False
                    yield response
                    return


def http_error(response: Response) -> HttpError:
    from http import HTTPStatus

    status, headers = response.status, response.headers
    cause, remedy = f"HTTP {status}", ELSEWHERE
    with suppress(ValueError):
        cause += f" {HTTPStatus(status).phrase}"
    if _is_bot_wall(headers):
        return HttpError(status, headers, f"a bot wall answered ({cause})", remedy)
    if status in _TRANSIENT:
        remedy = "Try later, or another source."
    elif status in (404, 410):
        remedy = "Check the URL, or search for the page."
    elif status == 401:
        remedy = "If the user gave you a token, send it with --header; or try another source."
    body = _opening(response) if status >= 400 else b""
    return HttpError(status, headers, cause, remedy, body)


def _is_bot_wall(headers: dict[str, str]) -> bool:
    return "cf-mitigated" in headers or "x-amzn-waf-action" in headers


def _opening(response: Response) -> bytes:
    data = b""
    response.hurry()
    with suppress(Exception):  # the status is the news; a broken body must not replace it
        for piece in response.pieces():
            data += piece
            if len(data) >= _ERROR_BODY:
                break
    return data[:_ERROR_BODY]


def _wait_after(failure: Failure, pause: float) -> float | None:
    """None for a failure that another try will not mend."""
    if isinstance(failure, Transient):
        return pause
    if not isinstance(failure, HttpError) or failure.status not in _TRANSIENT:
        return None
    if _is_bot_wall(failure.headers):
        return None
    asked = retry_after(failure.headers)
    return pause if asked is None else asked


def with_retries(attempt: Callable[[], T], deadline: float) -> T:
    for pause in _PAUSES:
        try:
            return attempt()
        except Failure as failure:
            wait = _wait_after(failure, pause)
            if wait is None:
                raise
            if time.monotonic() + wait > deadline:
                if wait != pause:
                    failure.cause += f"; Retry-After asks for {wait:.0f} s, past the deadline"
                raise
            time.sleep(wait)
    return attempt()

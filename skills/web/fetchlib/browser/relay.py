"""Answer one page's requests through the guarded client, within limits, and say what was missed."""

from __future__ import annotations

import threading
from collections import Counter

from fetchlib.base import limits, urls
from fetchlib.base.records import Download, Form, Source
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url
from fetchlib.context import Context
from fetchlib.errors import ELSEWHERE, REFUSED, UNAVAILABLE, Failure, StandIn
from fetchlib.extract import extract
from fetchlib.formats import read_download
from fetchlib.net import guard
from fetchlib.net.addresses import resolve
from fetchlib.net.client import Message, basic, with_own_headers
from fetchlib.net.redirects import MAX_REDIRECTS, REDIRECTS, http_error, with_retries
from fetchlib.net.response import Response

MAX_REQUESTS = 500
MAX_BYTES = 50 * limits.MEGABYTE
_AT_ONCE = 12  # requests
_HEAD = 65536  # bytes in which a page may declare its charset
_WANTED_KINDS = ("Document", "Script", "Stylesheet", "XHR", "Fetch", "Preflight", "Other")
_METHODS = ("GET", "HEAD", "POST", "OPTIONS")  # many pages ask for their data by POST
_NOT_SENT = ("host", "user-agent", "accept-encoding", "content-length", "proxy-", "sec-ch-")
_NOT_PASSED_BACK = (
    *"content-encoding content-length transfer-encoding content-disposition".split(),
    *"connection alt-svc link nel report-to reporting-endpoints".split(),
)
# What this leaves out is forbidden: popups, dialogs and downloads.
_SANDBOX = ("content-security-policy", "sandbox allow-scripts allow-same-origin allow-forms")


class Asked(NamedTuple):
    """A request of the page."""

    url: str
    method: str
    headers: dict[str, str]
    body: bytes
    kind: str  # in the protocol's words, such as Script
    is_page: bool  # it replaces the page itself


class Relayed(NamedTuple):
    status: int
    fields: list[tuple[str, str]]
    body: bytes


def main_text(html: str, url: str) -> str | Failure:
    """Ask the extractor for a page's text, or why it has none."""
    try:
        return extract(html, url, links=False).text
    except Failure as failure:
        return failure


class Relay:
    def __init__(self, given: Url, context: Context) -> None:
        self.page = given  # the document that the tab holds
        self.hops: dict[str, list[str]] = {}
        self.may_store = not context.request.headers
        self.instead: Source | Failure | None = None  # what came where a page was expected
        self.is_closed = False
        self.declares_shadow_roots = False
        self._given = given
        self._context = context
        self._has_been_public = False
        self._pages = self._requests = self._bytes = 0
        self._missed: Counter[str] = Counter()
        self._counting = threading.Lock()
        self._places = threading.Semaphore(_AT_ONCE)

    def admits(self, asked: Asked) -> bool:
        """Whether the request is worth a thread."""
        is_foreign = not asked.url.startswith(self.page.origin + "/")
        if asked.kind == "Document" and not asked.is_page and is_foreign:
            return False  # such a frame could not be read; it stays a link
        if asked.kind == "EventSource" or asked.headers.get("Accept") == "text/event-stream":
            self.miss("by an event stream, which is not served")
            return False
        if asked.kind not in _WANTED_KINDS:
            return False
        if asked.method not in _METHODS:
            self.miss("by a method that is not sent")
            return False
        if asked.kind == "Other" and asked.headers.get("Accept", "").startswith("image/"):
            return False  # the site's icon
        self._requests += 1
        if self._requests > MAX_REQUESTS and not asked.is_page:
            self.miss(f"over the limit of {MAX_REQUESTS} requests")
            return False
        return True

    def answer(self, asked: Asked) -> Relayed | None:
        """None for a request that is to fail."""
        try:
            if asked.is_page:
                answer = self._answer_page(asked)
            else:
                with self._places:
                    answer = None if self.is_closed else self._answer_part(asked)
        except Failure as failure:
            if asked.is_page:
                self.instead = failure
            else:
                self.miss(_reason(failure))
                self.may_store = False
            return None
        if answer and b"shadowrootmode" in answer.body.lower():
            self.declares_shadow_roots = True
        return answer

    def miss(self, reason: str) -> None:
        with self._counting:
            self._missed[reason] += 1

    def notes(self) -> list[str]:
        with self._counting:
            reasons = [f"{count} {reason}" for reason, count in self._missed.most_common(4)]
        if not reasons:
            return []
        return [f"parts may be missing, since requests of the page failed: {', '.join(reasons)}"]

    def _answer_part(self, asked: Asked) -> Relayed | None:
        answer = self._exchange(urls.parse(asked.url), asked)
        if answer.status >= 400:
            self.miss(f"with HTTP {answer.status}")
            if answer.status not in (401, 403, 404):
                self.may_store = False
            if asked.kind == "Document":
                return None  # a frame's error page would pass for the page's own text
        return answer

    def _answer_page(self, asked: Asked) -> Relayed | None:
        if self._pages > MAX_REDIRECTS:
            raise Failure(UNAVAILABLE, f"over the limit of {MAX_REDIRECTS} redirects", ELSEWHERE)
        url = self.page.follow(asked.url)
        request = self._context.request
        self._pages += 1
        answer = with_retries(lambda: self._exchange(url, asked), request.deadline)
        if url.has_credentials:
            self.may_store = False
        if answer.status in REDIRECTS:
            url.follow(dict(answer.fields)["location"])  # refuses what is not http
            return answer
        self.page = url
        content_type = dict(answer.fields).get("content-type", "")
        source = read_download(Download(answer.body, content_type, url.shown), request)
        if source.form != Form.HTML:
            self.instead = source
            return None
        if isinstance(wall := main_text(source.text, url.shown), StandIn):
            raise wall  # the browser is for shells; the scripts of a wall are never run
        content_type = _page_type(content_type, answer.body, request.charset)
        fields = [field for field in answer.fields if field[0] != "content-type"]
        return answer._replace(fields=[*fields, ("content-type", content_type), _SANDBOX])

    def _judged(self, url: Url, asked: Asked) -> list[str]:
        """The host's addresses. What the user allowed is not allowed to a public page's scripts."""
        addresses = resolve(url.host)
        self._context.guard.check(url.host, addresses)
        is_public = guard.kinds(url.host, addresses) == {guard.PUBLIC}
        if self._has_been_public and not is_public:
            cause = f"refused: a public page led the browser to {url.host}, a private address"
            raise Failure(REFUSED, cause, "If the user asked for it, give that URL itself.")
        if asked.is_page and is_public:
            self._has_been_public = True
        self.hops[url.host] = addresses
        return addresses

    def _message(self, url: Url, asked: Asked) -> Message:
        headers = {
            name.title(): value
            for name, value in asked.headers.items()
            if not name.lower().startswith(_NOT_SENT)
        }
        message = Message(url, headers, asked.method, asked.body)
        # Another site's page must not act with the user's token, even at the right origin.
        if not url.origin == self.page.origin == self._given.origin:
            return message
        if self._given.login:
            headers["Authorization"] = basic(self._given.login)
        return with_own_headers(message, self._context.request.headers)

    def _exchange(self, url: Url, asked: Asked) -> Relayed:
        """Redirects go back to the browser, whose next request is judged like any other."""
        self._count(len(asked.body))
        addresses = self._judged(url, asked)
        network, deadline = self._context.network, self._context.request.deadline
        with network.exchange(self._message(url, asked), addresses, deadline) as response:
            fields = [field for field in response.fields if field[0] not in _NOT_PASSED_BACK]
            is_redirect = response.status in REDIRECTS and "location" in response.headers
            if is_redirect or asked.method == "HEAD":
                return Relayed(response.status, fields, b"")
            body = self._page_body(response) if asked.is_page else self._body(response)
            if response.may_be_cut:
                self.miss("whose end may be missing")
            return Relayed(response.status, fields, body)

    def _page_body(self, response: Response) -> bytes:
        if response.status >= 300 or "x-amzn-waf-action" in response.headers:
            raise http_error(response)
        if "no-store" in response.words("cache-control"):
            self.may_store = False
        return response.read()

    def _body(self, response: Response) -> bytes:
        pieces = []
        for piece in response.pieces():
            self._count(len(piece))
            pieces.append(piece)
        return b"".join(pieces)

    def _count(self, size: int) -> None:
        with self._counting:
            self._bytes += size
        if self._bytes > MAX_BYTES or self.is_closed:
            raise limits.over(MAX_BYTES)


def _page_type(content_type: str, body: bytes, forced_charset: str) -> str:
    """A page that declares no charset is UTF-8, as in a direct fetch. Chromium would guess."""
    kind, _, parameters = content_type.lower().partition(";")
    if "html" not in kind:
        kind = "text/html"
    if forced_charset:
        return f"{kind}; charset={forced_charset}"
    is_declared = "charset" in parameters or b"charset" in body[:_HEAD].lower()
    return f"{kind};{parameters}" if is_declared else f"{kind}; charset=utf-8"


def _reason(failure: Failure) -> str:
    """A failure's cause may name a host, and a page chooses its hosts' names."""
    if failure.code == REFUSED:
        return "refused as private or unsafe"
    if failure.cause == limits.over(MAX_BYTES).cause:
        return f"over the limit of {MAX_BYTES // limits.MEGABYTE} MB"
    return "without an answer"

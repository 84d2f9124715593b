"""Fetch a page ourselves: redirects with each hop judged, cookies for this one fetch, and retries."""

from __future__ import annotations

import re
import time
from http.client import HTTPResponse, responses
from typing import TYPE_CHECKING

from fetchlib.base.records import HTML, Hop, Source
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, Failure
from fetchlib.formats.plain import decode
from fetchlib.markup import tokenizer as tokens
from fetchlib.net import body
from fetchlib.net.client import ELSEWHERE, Network, Transient, basic, resolve
from fetchlib.net.guard import Guard

if TYPE_CHECKING:
    from http.cookiejar import CookieJar

MAX_REDIRECTS = 10
_PAUSES = (0.3, 0.9)
_ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, text/plain;q=0.8, */*;q=0.5"
_ACCEPT_RAW = "text/html, */*;q=0.5"


class _Cookies:
    """The cookie modules are slow to load and few fetches need them. Services on odd ports do not share a jar."""

    def __init__(self) -> None:
        self._jars: dict[int, CookieJar] = {}

    @staticmethod
    def _port(url: Url) -> int:
        return 0 if url.port in (80, 443) else url.port

    def keep(self, url: Url, response: HTTPResponse) -> None:
        if "Set-Cookie" in response.headers:
            from http.cookiejar import CookieJar
            from urllib.request import Request

            self._jars.setdefault(self._port(url), CookieJar()).extract_cookies(response, Request(url.address))

    def header(self, url: Url) -> dict[str, str]:
        if self._port(url) not in self._jars:
            return {}
        from urllib.request import Request

        request = Request(url.address)
        self._jars[self._port(url)].add_cookie_header(request)
        return request.unredirected_hdrs


def _retry_after(value: str) -> float | None:
    if re.fullmatch(r"[0-9]{1,9}", value.strip()):
        return int(value)
    from email.utils import mktime_tz, parsedate_tz

    try:
        date = parsedate_tz(value)
        return max(mktime_tz(date) - time.time(), 0) if date else None
    except (ValueError, OverflowError, IndexError):
        return None


def _http_error(response: HTTPResponse) -> Failure:
    status = response.status
    cause = f"HTTP {status} {responses.get(status, '')}".strip()
    if response.headers.get("cf-mitigated") or response.headers.get("x-amzn-waf-action"):
        return Failure(UNAVAILABLE, f"a bot wall answered ({cause})", ELSEWHERE)
    if status in (408, 429, 500, 502, 503, 504):
        return Transient(cause, _retry_after(response.headers.get("Retry-After", "")))
    return Failure(UNAVAILABLE, cause, "Check the URL, or search for the page." if status in (404, 410) else ELSEWHERE)


def meta_refresh(html: str) -> str:
    """Where an immediate refresh leads. One inside <noscript> only leads to a plea for JavaScript."""
    head = html[:30_000]
    if "refresh" not in head.lower():
        return ""
    in_noscript = False
    for _, name, inside in tokens.tokenize(head):
        if name == "noscript":
            in_noscript = inside is not None
        elif inside and name == "meta" and not in_noscript:
            attrs = tokens.attributes(inside)
            if attrs.get("http-equiv", "").lower() == "refresh":
                match = re.match(
                    r"(?i)\s*[01](?:\.\d*)?\s*[;,]\s*(?:url\s*=)?(.*)", tokens.unescape_attribute(attrs.get("content", ""))
                )
                return match[1].strip(" '\"") if match else ""
    return ""


def _fetch_once(url: Url, network: Network, guard: Guard, deadline: float, raw: bool) -> Source:
    cookies = _Cookies()
    hops: list[Hop] = []
    may_store = True
    for _ in range(MAX_REDIRECTS + 1):
        addresses = resolve(url.host)
        guard.check(url.host, addresses)
        hops.append((url.host, addresses))
        may_store = may_store and not url.has_credentials
        headers = {"Accept": _ACCEPT_RAW if raw else _ACCEPT, **cookies.header(url)}
        if url.login:
            headers["Authorization"] = basic(url.login)
        with network.exchange(url, addresses, headers, deadline) as response:
            if response.status in (301, 302, 303, 307, 308) and response.headers.get("Location"):
                cookies.keep(url, response)
                url = url.follow(response.headers["Location"].encode("latin-1").decode(errors="surrogateescape"))
                continue
            if response.status not in (200, 201, 203, 204):
                raise _http_error(response)
            data = body.read(response, deadline)
        form, text = decode(data, response.headers.get("Content-Type", ""), url.target, deadline)
        refresh = meta_refresh(text) if form == HTML else ""
        if refresh and (url.follow(refresh).address != url.address or (len(hops) == 1 and "Set-Cookie" in response.headers)):
            cookies.keep(url, response)
            url = url.follow(refresh)
            continue
        may_store = may_store and "no-store" not in ",".join(response.headers.get_all("Cache-Control", [])).lower()
        return Source(form, text, url.shown, "direct", hops, time.time(), may_store)
    raise Failure(UNAVAILABLE, f"over the limit of {MAX_REDIRECTS} redirects", ELSEWHERE)


def fetch(url: Url, network: Network, guard: Guard, deadline: float, raw: bool = False) -> Source:
    for pause in _PAUSES:
        try:
            return _fetch_once(url, network, guard, deadline, raw)
        except Transient as failure:
            wait = pause if failure.wait is None else failure.wait
            if time.monotonic() + wait > deadline:
                asked = "" if failure.wait is None else f"; Retry-After asks for {wait:.0f} s, which is past the deadline"
                raise Failure(UNAVAILABLE, failure.cause + asked, failure.remedy) from None
            time.sleep(wait)
    return _fetch_once(url, network, guard, deadline, raw)

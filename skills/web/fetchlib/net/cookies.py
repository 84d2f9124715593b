"""Cookies for one chain of redirects. It is a file apart since http.cookiejar is slow to load."""

from __future__ import annotations

from http.cookiejar import CookieJar
from types import SimpleNamespace
from urllib.request import Request

from fetchlib.base.typed import Any
from fetchlib.base.urls import Url


class Cookies:
    def __init__(self) -> None:
        self._jars: dict[int, CookieJar] = {}

    def _jar(self, url: Url) -> CookieJar:
        """Services on odd ports do not share a jar."""
        port = 0 if url.port in (80, 443) else url.port
        return self._jars.setdefault(port, CookieJar())

    def keep(self, url: Url, values: list[str]) -> None:
        """`values` are Latin-1, as all headers. The jar would trim some bytes as spaces."""
        raw = [value.replace("\r", "").encode("latin-1") for value in values]
        fields = {"Set-Cookie": [value.decode("ascii", "surrogateescape") for value in raw]}
        headers = SimpleNamespace(get_all=fields.get)
        response: Any = SimpleNamespace(info=lambda: headers)
        self._jar(url).extract_cookies(response, Request(url.address))

    def header(self, url: Url) -> dict[str, str]:
        request = Request(url.address)
        self._jar(url).add_cookie_header(request)
        return request.unredirected_hdrs

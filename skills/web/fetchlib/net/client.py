"""One HTTP exchange, with the very addresses that were judged, or through a proxy."""

from __future__ import annotations

import socket
import threading
import time
import zlib
from binascii import b2a_base64
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from fetchlib import VERSION
from fetchlib.base.secrets import is_credential
from fetchlib.base.settings import Settings
from fetchlib.base.urls import Url
from fetchlib.errors import REFUSED, UNAVAILABLE, Failure
from fetchlib.net import diagnose, guard, proxies
from fetchlib.net.response import Response

if TYPE_CHECKING:
    from ssl import SSLContext

_PATIENCE_PER_ADDRESS = 4.0
_TLS_LOCK = threading.Lock()  # loading the certificates is slow, so only one thread does it


class Message(NamedTuple):
    url: Url
    headers: dict[str, str]
    method: str = "GET"
    body: bytes = b""
    has_secret: bool = False  # in a header other than Authorization


def with_own_headers(message: Message, own: Sequence[tuple[str, str]]) -> Message:
    """The user's headers replace ours, but their cookies join the site's."""
    headers = dict(message.headers)
    for name, value in own:
        if name.lower() == "cookie" and "Cookie" in headers:
            value = f"{value}; {headers.pop('Cookie')}"
        headers[name] = value
    return message._replace(headers=headers, has_secret=any(is_credential(name) for name, _ in own))


def basic(login: str) -> str:
    return "Basic " + b2a_base64(login.encode(errors="replace"), newline=False).decode()


def resolve(host: str) -> list[str]:
    """Empty where this machine cannot resolve the name; a proxy or Firecrawl still may."""
    try:
        found = socket.getaddrinfo(host.encode(), None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _time_left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.01)


def _connect(addresses: Sequence[str], port: int, deadline: float) -> socket.socket:
    error: OSError = socket.gaierror()
    for address in addresses:
        patience = _time_left(deadline)
        if address != addresses[-1]:
            patience = min(patience, _PATIENCE_PER_ADDRESS)
        with ExitStack() as unless_connected:
            try:
                family = socket.AF_INET6 if ":" in address else socket.AF_INET
                connection = unless_connected.enter_context(socket.socket(family))
                connection.settimeout(patience)
                connection.connect((address, port))
            except OSError as failed:
                error = failed
                continue
            unless_connected.pop_all()
        connection.settimeout(_time_left(deadline))
        return connection
    raise error


def _connect_host(addresses: Sequence[str], port: int, deadline: float) -> socket.socket:
    try:
        return _connect(addresses, port, deadline)
    except (socket.timeout, TimeoutError):
        raise diagnose.silent_host() from None


def _connect_proxy(proxy: Url, deadline: float) -> socket.socket:
    try:
        return _connect(resolve(proxy.host), proxy.port, deadline)
    except OSError as error:
        cause = f"proxy {proxy.authority}: {diagnose.explain(error).cause}"
        raise Failure(UNAVAILABLE, cause, "Check the proxy setting.") from None


def _proxy_login(proxy: Url) -> dict[str, str]:
    return {"Proxy-Authorization": basic(proxy.login)} if proxy.login else {}


@cache
def _tls_context(certificates: str) -> SSLContext:
    import ssl

    context = ssl.create_default_context(cafile=certificates or None)
    # Some releases hide the difference between a closed connection and a cut one.
    context.options &= ~getattr(ssl, "OP_IGNORE_UNEXPECTED_EOF", 0)
    return context


class Network:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        contact = settings.header_value("WEB_CONTACT")
        about = "web_fetch.py, a reader for coding agents" + (f"; {contact}" if contact else "")
        self.user_agent = f"web-skill/{VERSION} ({about})"

    def _proxy_for(self, url: Url, addresses: Sequence[str]) -> Url | None:
        if guard.LOOPBACK in guard.kinds(url.host, addresses):
            return None
        if proxies.is_exempt(url.host, url.port, self._settings.get("no_proxy", "NO_PROXY")):
            return None
        return proxies.configured(self._settings, url.scheme)

    @property
    def _tls(self) -> SSLContext:
        try:
            with _TLS_LOCK:
                return _tls_context(self._settings.get("SSL_CERT_FILE"))
        except (OSError, ValueError):
            expected = "a readable PEM file of certificates"
            raise self._settings.invalid("SSL_CERT_FILE", expected) from None

    def _encoded(self, message: Message, proxy: Url | None) -> bytes:
        url = message.url
        headers = {
            "Host": url.authority,
            "User-Agent": self.user_agent,
            "Accept-Encoding": "gzip, deflate",
            **message.headers,
            "Connection": "close",
        }
        if message.method not in ("GET", "HEAD"):
            headers["Content-Length"] = str(len(message.body))
        if proxy:
            headers.update(_proxy_login(proxy))
        by_name = {name.lower(): f"{name}: {value}" for name, value in headers.items()}
        lines = [f"{message.method} {url.address if proxy else url.target} HTTP/1.1"]
        lines += by_name.values()
        if any("\r" in line or "\n" in line for line in lines):
            raise Failure(REFUSED, "a header holds a line break", "Correct it.")
        return "\r\n".join([*lines, "", ""]).encode(errors="surrogateescape") + message.body

    @contextmanager
    def exchange(
        self, message: Message, addresses: Sequence[str], deadline: float
    ) -> Iterator[Response]:
        """Send one request. A network error, also while the body is read, becomes a Failure."""
        url = message.url
        _refuse_secret_in_the_clear(message, addresses)
        proxy = self._proxy_for(url, addresses)
        try:
            with ExitStack() as opened:
                if proxy:
                    connection = opened.enter_context(_connect_proxy(proxy, deadline))
                else:
                    connection = opened.enter_context(_connect_host(addresses, url.port, deadline))
                if url.scheme == "https":
                    if proxy:
                        proxies.tunnel(connection, proxy, url, _proxy_login(proxy))
                    connection, proxy = opened.enter_context(self._secured(connection, url)), None
                connection.sendall(self._encoded(message, proxy))
                stream = opened.enter_context(connection.makefile("rb"))
                response = Response(connection, stream, deadline)
                if proxy and _is_from_proxy(response):
                    raise diagnose.proxy_refusal(proxy, response.status)
                yield response
        except (OSError, zlib.error) as error:
            raise diagnose.explain(error) from None

    def _secured(self, connection: socket.socket, url: Url) -> socket.socket:
        name = url.host.rstrip(".")
        return self._tls.wrap_socket(connection, server_hostname=name, suppress_ragged_eofs=False)


def _is_from_proxy(response: Response) -> bool:
    if response.headers.get("server", "").startswith("tinyproxy"):
        return response.status in (401, 403, 407)  # it answers a wrong password as a site would
    return response.status == 407 or "x-proxy-error" in response.headers


def _refuse_secret_in_the_clear(message: Message, addresses: Sequence[str]) -> None:
    url = message.url
    is_secret = message.has_secret or "Authorization" in message.headers
    if is_secret and url.scheme == "http" and guard.PUBLIC in guard.kinds(url.host, addresses):
        cause = f"credentials are not sent to {url.host} over plain http"
        raise Failure(REFUSED, cause, "Use https.")

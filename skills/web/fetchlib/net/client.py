"""One HTTP exchange, with the very addresses that were judged, or through a proxy.

    with network.exchange(Message(url, headers), addresses, deadline) as response:
        data = response.read()

The request goes over an idle connection if there is one that fits, and else over a new one.
"""

from __future__ import annotations

import socket
import threading
import time
import zlib
from binascii import b2a_base64
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

from fetchlib import VERSION
from fetchlib.base import jobs
from fetchlib.base.secrets import is_credential
from fetchlib.base.settings import Settings
from fetchlib.base.typed import TYPE_CHECKING, NamedTuple
from fetchlib.base.urls import Url
from fetchlib.errors import REFUSED, UNAVAILABLE, Failure
from fetchlib.net import diagnose, guard, proxies
from fetchlib.net.addresses import race, resolve
from fetchlib.net.pool import Connection, IdleConnections
from fetchlib.net.response import Response

if TYPE_CHECKING:
    from ssl import SSLContext

_REPEATABLE_METHODS = ("GET", "HEAD", "OPTIONS")
_REQUEST_TIMEOUT = 408  # some servers send it as they close an idle connection
_CONNECT_FIRST = 0.002  # seconds; importing ssl at once would hold up the first packet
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


def _time_left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.01)


def _connect_proxy(proxy: Url, deadline: float) -> socket.socket:
    try:
        return race(resolve(proxy.host), proxy.port, deadline)[0]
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
        self._idle = IdleConnections()
        self._answered: set[str] = set()  # the addresses that have won a race
        self._is_loading_tls = False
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

    def _connect_host(
        self, url: Url, addresses: Sequence[str], deadline: float
    ) -> tuple[socket.socket, str]:
        best_first = sorted(addresses, key=lambda address: address not in self._answered)
        try:
            connected, address = race(best_first, url.port, deadline)
        except TimeoutError:
            raise diagnose.silent_host() from None
        self._answered.add(address)
        return connected, address

    def _connect(
        self, url: Url, proxy: Url | None, addresses: Sequence[str], deadline: float
    ) -> Connection:
        if url.scheme == "https" and not self._is_loading_tls:
            self._is_loading_tls = True
            jobs.later(_CONNECT_FIRST, lambda: self._tls)
        if proxy:
            connected, address = _connect_proxy(proxy, deadline), ""
        else:
            connected, address = self._connect_host(url, addresses, deadline)
        with ExitStack() as on_failure:
            on_failure.enter_context(connected)
            connected.settimeout(_time_left(deadline))
            # Or the request would wait a round trip for TLS's last message to be acknowledged.
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if url.scheme == "https":
                if proxy:
                    proxies.tunnel(connected, proxy, url, _proxy_login(proxy))
                name = url.host.rstrip(".").encode()  # a str would load the IDNA codec
                connected = self._tls.wrap_socket(
                    connected, server_hostname=name, suppress_ragged_eofs=False
                )
            on_failure.pop_all()
        return Connection(connected, url.origin, proxy, address)

    def connect_ahead(self, url: Url, judge: guard.Guard, count: int, deadline: float) -> None:
        """Open connections in the background, for requests that are about to be made.

        Only for https: a plain server is often a small one, which an unused connection blocks.
        """

        def connect() -> None:
            addresses = resolve(url.host)
            judge.check(url.host, addresses)
            proxy = self._proxy_for(url, addresses)
            self._idle.keep(self._connect(url, proxy, addresses, deadline))

        if url.scheme == "https":
            for _ in range(count):
                jobs.later(0, connect)

    def _ask(
        self, message: Message, proxy: Url | None, addresses: Sequence[str], deadline: float
    ) -> tuple[Connection, Response]:
        """A server may close an idle connection just as we use it, and is then asked again.

        So a POST, which must not arrive twice, always gets a new connection.
        """
        url = message.url
        request = self._encoded(message, proxy if url.scheme == "http" else None)
        is_repeatable = message.method in _REPEATABLE_METHODS
        connection = self._idle.take(url, proxy, addresses) if is_repeatable else None
        if connection:
            with suppress(OSError, Failure):
                response = _response_to(request, connection, deadline)
                if response.status != _REQUEST_TIMEOUT:
                    return connection, response
                response.release()
                connection.socket.close()
            if time.monotonic() >= deadline:
                raise TimeoutError
        connection = self._connect(url, proxy, addresses, deadline)
        return connection, _response_to(request, connection, deadline)

    @contextmanager
    def exchange(
        self, message: Message, addresses: Sequence[str], deadline: float
    ) -> Iterator[Response]:
        """Send one request. A network error, also while the body is read, becomes a Failure."""
        _refuse_secret_in_the_clear(message, addresses)
        proxy = self._proxy_for(message.url, addresses)
        try:
            with jobs.waiting():
                connection, response = self._ask(message, proxy, addresses, deadline)
            try:
                if proxy and message.url.scheme == "http" and _is_from_proxy(response):
                    raise diagnose.proxy_refusal(proxy, response.status)
                yield response
            finally:
                if response.release():
                    self._idle.keep(connection)
                else:
                    connection.socket.close()
        except (OSError, zlib.error) as error:
            raise diagnose.explain(error) from None


def _response_to(request: bytes, connection: Connection, deadline: float) -> Response:
    with ExitStack() as on_failure:
        connected = on_failure.enter_context(connection.socket)
        connected.settimeout(_time_left(deadline))
        connected.sendall(request)
        stream = on_failure.enter_context(connected.makefile("rb"))
        response = Response(connected, stream, deadline, has_body=not request.startswith(b"HEAD "))
        on_failure.pop_all()
    return response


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

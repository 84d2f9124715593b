"""One HTTP exchange, with the very addresses that were judged, or through a proxy."""

from __future__ import annotations

import errno
import os
import socket
import ssl
import time
import zlib
from binascii import b2a_base64
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from http.client import HTTPConnection, HTTPException, HTTPResponse, IncompleteRead
from ipaddress import ip_address, ip_network

from fetchlib import VERSION
from fetchlib.base import urls
from fetchlib.base.sanitize import one_line
from fetchlib.base.settings import Settings
from fetchlib.base.urls import Url
from fetchlib.errors import REFUSED, UNAVAILABLE, USAGE, Failure
from fetchlib.net import guard

_HEADERS = {"User-Agent": f"web-skill/{VERSION} (web_fetch.py, a reader for coding agents)", "Accept-Encoding": "gzip, deflate"}
_PATIENCE_PER_ADDRESS = 4.0
ELSEWHERE = "Try another source."


class Transient(Failure):
    """Worth another try, after `wait` seconds if the server named a time."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(UNAVAILABLE, cause, "Try later, or another source.")
        self.wait = wait


class TimedOut(Failure):
    def __init__(self) -> None:
        super().__init__(UNAVAILABLE, "timed out at the deadline", "Try another source, or raise --timeout.")


def basic(login: str) -> str:
    return "Basic " + b2a_base64(login.encode(errors="replace"), newline=False).decode()


def explain(error: Exception) -> Failure:
    """Say what happened without quoting the server, whose words could pass for ours."""
    is_denied = type(error) is PermissionError and error.errno == errno.EPERM
    if is_denied or os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1":
        remedy = "Ask the user to allow it (Codex: network_access = true under [sandbox_workspace_write])."
        return Failure(UNAVAILABLE, "a sandbox blocks the network", remedy)
    if isinstance(error, (socket.timeout, TimeoutError)):
        return TimedOut()
    if isinstance(error, ssl.SSLCertVerificationError):
        cause = f"the TLS certificate was refused ({one_line(error.verify_message)})"
        return Failure(UNAVAILABLE, cause, "For a private CA, set SSL_CERT_FILE.")
    if isinstance(error, socket.gaierror):
        return Failure(UNAVAILABLE, "the host name does not resolve", "Check its spelling and this machine's DNS.")
    if isinstance(error, ConnectionRefusedError):
        return Failure(UNAVAILABLE, "nothing is listening (connection refused)", "Check the URL, or try another source.")
    if isinstance(error, IncompleteRead):
        return Transient("the download was cut off, so it is incomplete")
    if isinstance(error, (ConnectionError, ssl.SSLEOFError)):
        return Transient("the connection was reset")
    if isinstance(error, OSError):
        return Failure(UNAVAILABLE, f"network error ({one_line(error.strerror or type(error).__name__)})", ELSEWHERE)
    what = "compressed body is corrupt" if isinstance(error, zlib.error) else "reply is not valid HTTP"
    return Failure(UNAVAILABLE, f"the server's {what}", ELSEWHERE)


def resolve(host: str) -> list[str]:
    """Empty where this machine cannot resolve the name; a proxy or Firecrawl still may."""
    try:
        found = socket.getaddrinfo(host.encode(), None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _connect(address: str, port: int, timeout: float) -> socket.socket:
    connection = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    try:
        connection.settimeout(timeout)
        connection.connect((address, port))
    except OSError:
        connection.close()
        raise
    return connection


def _is_exempt(url: Url, no_proxy: str) -> bool:
    for entry in no_proxy.lower().replace(",", " ").split():
        name = entry.lstrip("*.")
        if entry == "*" or any(f".{form}".endswith(f".{name}") for form in (url.host, f"{url.host}:{url.port}")):
            return True
        with suppress(ValueError):
            if ip_address(url.host) in ip_network(entry.strip("[]"), strict=False):
                return True
    return False


class Network:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def proxy(self, scheme: str) -> Url | None:
        name = f"{scheme}_proxy"
        value = self._settings.get(name, name.upper())
        if not value:
            return None
        with suppress(Failure):
            proxy = urls.parse(value if "://" in value else f"http://{value}")
            if proxy.scheme == "http":
                return proxy
        raise Failure(USAGE, f"{name} is not an http:// proxy URL", "Write it like http://proxy.example:3128")

    def proxy_for(self, url: Url, addresses: Sequence[str]) -> Url | None:
        if guard.LOOPBACK in guard.kinds(url.host, addresses) or _is_exempt(url, self._settings.get("no_proxy", "NO_PROXY")):
            return None
        return self.proxy(url.scheme)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            return ssl.create_default_context(cafile=self._settings.get("SSL_CERT_FILE") or None)
        except (OSError, ValueError):
            raise self._settings.invalid("SSL_CERT_FILE", "a readable PEM file of certificates") from None

    def _open(self, addresses: Sequence[str], port: int, deadline: float) -> socket.socket:
        error: OSError = socket.gaierror()
        for index, address in enumerate(addresses, 1):
            left = max(deadline - time.monotonic(), 0.01)
            try:
                connection = _connect(address, port, left if index == len(addresses) else min(left, _PATIENCE_PER_ADDRESS))
            except OSError as failed:
                error = failed
            else:
                connection.settimeout(max(deadline - time.monotonic(), 0.01))
                return connection
        raise error

    def _open_proxy(self, proxy: Url, url: Url, deadline: float) -> socket.socket:
        try:
            connection = self._open(resolve(proxy.host), proxy.port, deadline)
        except OSError as error:
            raise Failure(UNAVAILABLE, f"proxy {proxy.authority}: {explain(error).cause}", "Check the proxy setting.") from None
        if url.scheme == "https":
            target = url.authority if url.port != 443 else f"{url.authority}:443"
            login = f"Proxy-Authorization: {basic(proxy.login)}\r\n" if proxy.login else ""
            connection.sendall(f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{login}\r\n".encode())
            with HTTPResponse(connection, method="CONNECT") as answer:
                answer.begin()
            if answer.status != 200:
                connection.close()
                raise Failure(UNAVAILABLE, f"proxy {proxy.authority} answered HTTP {answer.status}", "Check the proxy setting.")
        return connection

    @contextmanager
    def exchange(
        self, url: Url, addresses: Sequence[str], headers: dict[str, str], deadline: float, data: bytes | None = None
    ) -> Iterator[HTTPResponse]:
        """Send one request. A network error, also while the caller reads the body, comes out as a Failure."""
        if "Authorization" in headers and url.scheme == "http" and guard.PUBLIC in guard.kinds(url.host, addresses):
            raise Failure(REFUSED, f"credentials are not sent to {url.host} over plain http", "Use https.")
        proxy = self.proxy_for(url, addresses)
        headers = {"Host": url.authority, **_HEADERS, **headers, "Connection": "close"}
        client = HTTPConnection(url.host, url.port)
        try:
            client.sock = self._open_proxy(proxy, url, deadline) if proxy else self._open(addresses, url.port, deadline)
            if url.scheme == "https":
                client.sock = self._tls.wrap_socket(client.sock, server_hostname=url.host.rstrip("."))
            elif proxy and proxy.login:
                headers["Proxy-Authorization"] = basic(proxy.login)
            client.request(
                "POST" if data else "GET", url.address if proxy and url.scheme == "http" else url.target, data, headers
            )
            with client.getresponse() as response:
                yield response
        except (OSError, HTTPException, ValueError, zlib.error) as error:
            raise explain(error) from None
        finally:
            client.close()

"""Which proxy carries a request, and how https gets through it."""

from __future__ import annotations

import socket
from contextlib import suppress
from ipaddress import ip_address, ip_network

from fetchlib.base import urls
from fetchlib.base.settings import Settings
from fetchlib.base.urls import Url
from fetchlib.errors import USAGE, Failure
from fetchlib.net import diagnose
from fetchlib.net.response import Response


def configured(settings: Settings, scheme: str) -> Url | None:
    name = f"{scheme}_proxy"
    value = settings.get(name, name.upper())
    if not value:
        return None
    with suppress(Failure):
        proxy = urls.parse(value if "://" in value else f"http://{value}")
        if proxy.scheme == "http":
            return proxy
    remedy = "Write it like http://proxy.example:3128"
    raise Failure(USAGE, f"{name} is not an http:// proxy URL", remedy)


def is_exempt(host: str, port: int, no_proxy: str) -> bool:
    """Whether the no_proxy list names the host. web_search.py has a copy."""
    for entry in no_proxy.lower().replace(",", " ").split():
        suffix = "." + entry.lstrip("*.")
        if entry == "*" or f".{host}".endswith(suffix) or f".{host}:{port}".endswith(suffix):
            return True
        with suppress(ValueError):
            if ip_address(host) in ip_network(entry.strip("[]"), strict=False):
                return True
    return False


def tunnel(connection: socket.socket, proxy: Url, url: Url, headers: dict[str, str]) -> None:
    """Have the proxy at the other end of the connection open a way to the URL's host."""
    place = f"[{url.host}]:{url.port}" if ":" in url.host else f"{url.host}:{url.port}"
    fields = "".join(f"{name}: {value}\r\n" for name, value in {"Host": place, **headers}.items())
    connection.sendall(f"CONNECT {place} HTTP/1.1\r\n{fields}\r\n".encode())
    with connection.makefile("rb") as stream:
        status = Response(None, stream, deadline=0).status  # the body is never read
    if status // 100 != 2:
        raise diagnose.proxy_refusal(proxy, status)

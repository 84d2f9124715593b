"""From a host's name to a socket: find its addresses, and race them as RFC 8305 describes.

Each address gets a short head start over the next, and the first to answer wins. For a name with
the addresses 2001:db8::1, 2001:db8::2 and 203.0.113.7 on a machine whose IPv6 is broken, the first
is tried at once, the IPv4 one 0.2 s later, and the second never. web_search.py has a copy.
"""

from __future__ import annotations

import errno
import os
import selectors
import socket
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from itertools import chain, zip_longest

_HEAD_START = 0.2  # seconds, as in curl


def resolve(host: str) -> list[str]:
    """Empty where this machine cannot resolve the name; a proxy or Firecrawl still may."""
    try:
        found = socket.getaddrinfo(host.encode(), None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _family(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def interleaved(addresses: Sequence[str]) -> list[str]:
    """IPv6 and IPv4 in turn, starting with the family of the first address."""
    preferred = [address for address in addresses if _family(address) == _family(addresses[0])]
    others = [address for address in addresses if address not in preferred]
    return list(filter(None, chain.from_iterable(zip_longest(preferred, others))))


def _start(address: str, port: int, sockets: ExitStack) -> socket.socket:
    attempt = sockets.enter_context(socket.socket(_family(address)))
    attempt.setblocking(False)
    with suppress(BlockingIOError):
        attempt.connect((address, port))
    return attempt


def race(addresses: Sequence[str], port: int, deadline: float) -> tuple[socket.socket, str]:
    """Return a connected socket and its address. If every attempt fails, raise the best reason."""
    waiting = interleaved(addresses)
    errors: list[OSError] = []
    with ExitStack() as sockets, selectors.DefaultSelector() as under_way:
        while waiting or under_way.get_map():
            time_left = deadline - time.monotonic()
            if time_left <= 0:
                raise TimeoutError
            if waiting:
                address = waiting.pop(0)
                try:
                    under_way.register(
                        _start(address, port, sockets), selectors.EVENT_WRITE, address
                    )
                except OSError as error:
                    errors.append(error)
                    continue
            for key, _ in under_way.select(min(_HEAD_START, time_left) if waiting else time_left):
                attempt = under_way.unregister(key.fileobj).fileobj
                assert isinstance(attempt, socket.socket)
                code = attempt.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
                if not code:
                    return attempt.dup(), key.data  # the originals are all closed
                errors.append(OSError(code, os.strerror(code)))
    # That this machine has no IPv6 says less than what the host answered over IPv4.
    no_route = (errno.ENETUNREACH, errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT)
    raise min(errors, key=lambda error: error.errno in no_route, default=socket.gaierror())

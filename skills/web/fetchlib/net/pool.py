"""Connections that wait for their next request.

A new connection costs two round trips over TLS, so one whose response was read to its end is kept.
It is given out again only for the same origin and proxy, and only if its address is among those
that the guard has just judged for the new request.
"""

from __future__ import annotations

import socket
import threading
from collections.abc import Sequence

from fetchlib.base import jobs
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url

# Seconds. A server that attends to one connection at a time makes all others wait this long.
_LONGEST_IDLE = 2
_MOST_IDLE = 24  # connections; each holds a file descriptor


class Connection(NamedTuple):
    socket: socket.socket
    origin: str
    proxy: Url | None
    address: str  # of the host; empty where a proxy chose it

    def is_quiet(self) -> bool:
        """False if the server has closed it, or has sent what nobody asked for."""
        self.socket.setblocking(False)
        try:
            self.socket.recv(1)
        except OSError as error:
            return isinstance(error, BlockingIOError) or type(error).__name__ == "SSLWantReadError"
        return False


class IdleConnections:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._timers: dict[Connection, threading.Timer] = {}  # each closes its connection
        self._lock = threading.Lock()

    def _withdraw(self, connection: Connection) -> bool:
        """False if another thread was first."""
        with self._lock:
            timer = self._timers.pop(connection, None)
        if timer:
            timer.cancel()
        return timer is not None

    def _expire(self, connection: Connection) -> None:
        if self._withdraw(connection):
            connection.socket.close()

    def keep(self, connection: Connection) -> None:
        if len(self._timers) >= _MOST_IDLE:
            connection.socket.close()
            return
        with self._lock:
            self._timers[connection] = jobs.later(_LONGEST_IDLE, lambda: self._expire(connection))

    def take(self, url: Url, proxy: Url | None, addresses: Sequence[str]) -> Connection | None:
        for connection in reversed(self._timers.copy()):
            if (connection.origin, connection.proxy) != (url.origin, proxy):
                continue
            is_judged = proxy is not None or connection.address in addresses
            if is_judged and self._withdraw(connection):
                if connection.is_quiet():
                    return connection
                connection.socket.close()
        return None

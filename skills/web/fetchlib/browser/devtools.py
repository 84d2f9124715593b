"""The DevTools protocol over a pair of pipes: JSON messages, each ended by a NUL byte."""

from __future__ import annotations

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from typing import IO

from fetchlib.base.replies import Reply
from fetchlib.errors import Failure, TimedOut

Listener = Callable[[str, Reply], None]  # takes an event's name and parameters, and never waits
_CHUNK = 1 << 20  # bytes


def _messages(pipe: IO[bytes]) -> Iterator[Reply]:
    pieces: list[bytes] = []
    while data := os.read(pipe.fileno(), _CHUNK):
        *endings, rest = data.split(b"\0")
        for ending in endings:
            yield Reply.parse(b"".join([*pieces, ending]).decode(errors="replace"))
            pieces = []
        pieces.append(rest)


class DevTools:
    """Any thread may use it. A session is one tab; the empty session is the browser itself."""

    def __init__(
        self, requests: IO[bytes], replies: IO[bytes], why_it_ended: Callable[[bool], Failure]
    ) -> None:
        self.listeners: dict[str, Listener] = {}  # by session
        self._requests = requests
        self._why_it_ended = why_it_ended
        self._numbers = count(1)
        self._waiting: dict[int, SimpleQueue[Reply | None]] = {}
        self._writing = threading.Lock()
        self._has_answered = self._has_ended = False
        threading.Thread(target=self._read, args=(replies,), daemon=True).start()

    def _read(self, replies: IO[bytes]) -> None:
        try:
            for message in _messages(replies):
                self._has_answered = True
                if waiting := self._waiting.get(message["id"].number or 0):
                    waiting.put(message["result"])
                elif listener := self.listeners.get(message["sessionId"].text):
                    listener(message["method"].text, message["params"])
        finally:
            self._has_ended = True
            for waiting in list(self._waiting.values()):
                waiting.put(None)

    def _write(self, number: int, session: str, method: str, params: dict[str, object]) -> None:
        message = {"id": number, "method": method, "params": params}
        if session:
            message["sessionId"] = session
        data = json.dumps(message).encode() + b"\0"
        with self._writing, suppress(OSError):  # the reader notices that the browser has gone
            self._requests.write(data)
            self._requests.flush()

    def send(self, session: str, method: str, **params: object) -> None:
        """A command whose result is of no interest."""
        self._write(next(self._numbers), session, method, params)

    def call(self, session: str, method: str, deadline: float, **params: object) -> Reply:
        """The result, which is empty if the command was refused."""
        number = next(self._numbers)
        waiting = self._waiting[number] = SimpleQueue()
        result = None
        try:
            if not self._has_ended:
                self._write(number, session, method, params)
                result = waiting.get(timeout=max(deadline - time.monotonic(), 0))
        except Empty:
            raise TimedOut from None
        finally:
            del self._waiting[number]
        if result is None:
            raise self._why_it_ended(self._has_answered)
        return result

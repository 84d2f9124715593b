"""The one place where text comes in from a pipe, or leaves for the terminal."""

from __future__ import annotations

import errno
import sys
from contextlib import suppress
from io import TextIOWrapper

from fetchlib.base.sanitize import clean, defused, framed
from fetchlib.errors import misuse


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # a closed one is None
            stream.reconfigure(encoding="utf-8", errors="replace")


def show(result: str) -> None:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "it is closed")
    print(clean(result), flush=True)


def _to_stderr(text: str) -> None:
    """A diagnostic that nobody listens to is no failure."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(text, end="", file=sys.stderr, flush=True)


def say(message: str, quoted: str = "") -> None:
    """`quoted` is a server's own words."""
    _to_stderr(f"web_fetch: {defused(message)}\n" + (f"{framed(quoted)}\n" if quoted else ""))


def progress(message: str) -> None:
    """Shown to a person only, in place of the last one. An empty message clears the line."""
    if sys.stderr is not None and sys.stderr.isatty():
        _to_stderr(f"\r\x1b[K{message}")


def standard_input(limit: int) -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise misuse("nothing is piped to standard input")
    return sys.stdin.buffer.read(limit + 1)

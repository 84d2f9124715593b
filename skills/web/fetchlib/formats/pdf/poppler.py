"""Run poppler's programs on a PDF."""

from __future__ import annotations

import re
import subprocess
import threading
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress

from fetchlib.errors import UNREADABLE, Failure

OTHER_READERS = "Firecrawl may read it; or get it with --download FILE."
_INSTALL = (
    "Install it (Debian: apt install poppler-utils; macOS: brew install poppler), "
    "or configure Firecrawl."
)
_LOCKED = "this PDF is encrypted, and cannot be read without its password"
DAMAGED = "this PDF is damaged or cut off, so text may be missing"
_NO_FONT_DATA = (
    "text in Chinese, Japanese or Korean is missing, since pdftotext lacks its font data "
    "(Debian: apt install poppler-data)"
)
# Most of pdftotext's complaints cost no text. These do.
_COMPLAINTS = {
    rb"Incorrect password|Copying of text": _LOCKED,
    rb"Missing language pack": _NO_FONT_DATA,
    rb"(?i)flate stream|LZW stream|Weird page contents|Kid object|Failed to create page": DAMAGED,
}
_TIME_TO_END_IT = 0.1  # seconds


def timed_out() -> Failure:
    remedy = "Raise --timeout, or try another source."
    return Failure(UNREADABLE, "pdftotext timed out at the deadline", remedy)


def _listen(errors: Iterable[bytes], troubles: set[str]) -> None:
    for line in errors:
        troubles.update(_COMPLAINTS[sign] for sign in _COMPLAINTS if re.search(sign, line))


def output(
    command: str, data: bytes, deadline: float, troubles: set[str]
) -> Generator[bytes, None, None]:
    """Yield a program's output in runs of whole lines, and add its complaints to `troubles`.

    It is not gathered, since the places of words take twenty times the room of their text.
    """
    pipe = subprocess.PIPE
    try:
        child = subprocess.Popen(command.split(), stdin=pipe, stdout=pipe, stderr=pipe)
    except OSError:
        raise Failure(UNREADABLE, "this is a PDF and pdftotext is not on PATH", _INSTALL) from None
    assert child.stdin and child.stdout
    end = deadline - _TIME_TO_END_IT
    watchdog = threading.Timer(max(end - time.monotonic(), 0), child.kill)
    watchdog.start()
    listener = threading.Thread(target=_listen, args=(child.stderr, troubles), daemon=True)
    listener.start()
    try:
        with suppress(BrokenPipeError), child.stdin:
            child.stdin.write(memoryview(data)[data.find(b"%PDF-") :])
        while start := child.stdout.read1():  # type: ignore[attr-defined]
            yield start if start.endswith(b"\n") else start + child.stdout.readline()
        child.wait()
        listener.join(max(end - time.monotonic(), 0))
    finally:
        watchdog.cancel()
        child.kill()
        child.wait()
    if child.returncode and time.monotonic() >= end:
        raise timed_out()
    if child.returncode and _LOCKED in troubles:
        raise Failure(UNREADABLE, _LOCKED, "Try another source.")
    if child.returncode:
        cause = "pdftotext could not read this PDF, which is damaged or cut off"
        raise Failure(UNREADABLE, cause, OTHER_READERS)


def optional(command: str, data: bytes, deadline: float) -> Generator[bytes, None, None]:
    """Like `output`, but silent if the program is missing, too old or too slow."""
    with suppress(Failure):
        yield from output(command, data, deadline, set())


def lines(command: str, data: bytes, deadline: float) -> Iterator[str]:
    for run in optional(command, data, deadline):
        yield from run.decode(errors="replace").split("\n")

"""A PDF's text, page by page, from the words and places that pdftotext finds."""

from __future__ import annotations

import re
import subprocess
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import IO

from fetchlib.base.records import TEXT, Download, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats.pdf import pages

_COMMAND = ("pdftotext", "-bbox", "-enc", "UTF-8", "-", "-")
_OTHER_READERS = "Firecrawl may read it; or get it with --download FILE."
_INSTALL = (
    "Install it (Debian: apt install poppler-utils; macOS: brew install poppler), "
    "or configure Firecrawl."
)
_LOCKED = "this PDF is encrypted, and cannot be read without its password"
_DAMAGED = "this PDF is damaged or cut off, so text may be missing"
_OUT_OF_TIME = "time ran out after page {}, so the later pages are missing; raise --timeout"
_NO_FONT_DATA = (
    "text in Chinese, Japanese or Korean is missing, since pdftotext lacks its font data "
    "(Debian: apt install poppler-data)"
)
# Most of pdftotext's complaints cost no text. These do.
_COMPLAINTS = (
    (rb"Incorrect password|Copying of text", _LOCKED),
    (rb"Missing language pack", _NO_FONT_DATA),
    (
        rb"(?i)flate stream|LZW stream|Weird page contents|Kid object|Failed to create page",
        _DAMAGED,
    ),
)
_TIME_TO_END_IT = 0.1
_RESERVE = 0.25  # the share of the time that is kept for mending and searching the text
_LISTED_RANGES = 20
_TAIL = 4096  # bytes that hold the end mark


def _timed_out() -> Failure:
    remedy = "Raise --timeout, or try another source."
    return Failure(UNREADABLE, "pdftotext timed out at the deadline", remedy)


def _listen(errors: IO[bytes], troubles: set[str]) -> None:
    for line in errors:
        troubles.update(meaning for sign, meaning in _COMPLAINTS if re.search(sign, line))


def _output(data: bytes, deadline: float, troubles: set[str]) -> Generator[str, None, None]:
    """pdftotext's lines as they come, since places take twenty times the room of the text."""
    pipe = subprocess.PIPE
    try:
        child = subprocess.Popen(_COMMAND, stdin=pipe, stdout=pipe, stderr=pipe)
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
        yield from (line.decode(errors="replace") for line in child.stdout)
        child.wait()
        listener.join(max(end - time.monotonic(), 0))
    finally:
        watchdog.cancel()
        child.kill()
        child.wait()
    if child.returncode and time.monotonic() >= end:
        raise _timed_out()
    if child.returncode and _LOCKED in troubles:
        raise Failure(UNREADABLE, _LOCKED, "Try another source.")
    if child.returncode:
        cause = "pdftotext could not read this PDF, which is damaged or cut off"
        raise Failure(UNREADABLE, cause, _OTHER_READERS)


def _in_time(lines: Iterator[str], last_moment: float, troubles: set[str]) -> Iterator[str]:
    """The first pages of a very long file are of more use than a timeout."""
    for line in lines:
        if "<page " in line and time.monotonic() > last_moment:
            troubles.add(_OUT_OF_TIME)
            return
        yield line


def _listed(numbers: list[int]) -> str:
    """Such as `pages 2, 5-9`."""
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and ranges[-1][-1] == number - 1:
            ranges[-1][1:] = [number]
        else:
            ranges.append([number])
    text = ", ".join("-".join(map(str, ends)) for ends in ranges[:_LISTED_RANGES])
    if len(ranges) > _LISTED_RANGES:
        text += f" and more, {len(numbers)} in all,"
    return f"page {text}" if len(numbers) == 1 else f"pages {text}"


def _notes_on_pages(printed: list[pages.PrintedPage]) -> Iterator[str]:
    blank = [number for number, page in enumerate(printed, 1) if not page.text]
    if blank:
        yield f"no text on {_listed(blank)} of {len(printed)}: blank, or a scan that was not read"
    garbled = [number for number, page in enumerate(printed, 1) if page.is_garbled]
    if garbled:
        yield f"text on {_listed(garbled)} is garbled, since its fonts do not name their letters"


def read(download: Download, request: Request) -> Source:
    troubles: set[str] = set()
    last_moment = request.deadline - (request.deadline - time.monotonic()) * _RESERVE
    with closing(_output(download.data, request.deadline, troubles)) as lines:
        title, printed = pages.read(_in_time(lines, last_moment, troubles))
    if b"%%EOF" not in download.data[-_TAIL:]:
        troubles.add(_DAMAGED)
    if not any(page.text for page in printed):
        if _OUT_OF_TIME in troubles:
            raise _timed_out()
        reason = "; ".join(sorted(troubles)) or "it is probably a scan"
        raise Failure(UNREADABLE, f"pdftotext found no text in this PDF: {reason}", _OTHER_READERS)
    notes = [trouble.format(len(printed)) for trouble in sorted(troubles)]
    notes += _notes_on_pages(printed)
    text, is_whole = pages.joined(printed), _OUT_OF_TIME not in troubles
    return Source(TEXT, text, title=title, notes=tuple(notes), may_store=is_whole)

"""A PDF's text, page by page, from the words and places that pdftotext finds."""

from __future__ import annotations

import html
import re
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.records import TEXT, Download, Request, Source
from fetchlib.base.sanitize import one_line
from fetchlib.errors import UNREADABLE, Failure, over_limit
from fetchlib.formats import pdf_columns, pdf_lines
from fetchlib.formats.pdf_columns import Word
from fetchlib.text.scan import page_mark

_WORD = re.compile(r'<word xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">(.*)</word>')
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xad": "-"})
_OTHER_READERS = "Firecrawl may read it; or get it with --download FILE."
_INSTALL = (
    "Install it (Debian: apt install poppler-utils; macOS: brew install poppler), "
    "or configure Firecrawl."
)
_TIME_TO_END_IT = 0.1
_LISTED_PAGES = 20


def _output(data: bytes, mode: str, deadline: float) -> Iterator[str]:
    """pdftotext's lines as they come, since places take twenty times the room of the text."""
    command = ["pdftotext", mode, "-enc", "UTF-8", "-", "-"]
    try:
        child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
    except OSError:
        raise Failure(UNREADABLE, "this is a PDF and pdftotext is not on PATH", _INSTALL) from None
    assert child.stdin and child.stdout
    end = deadline - _TIME_TO_END_IT
    watchdog = threading.Timer(max(end - time.monotonic(), 0), child.kill)
    watchdog.start()
    try:
        with suppress(BrokenPipeError), child.stdin:
            child.stdin.write(data[data.find(b"%PDF-") :])
        yield from (line.decode(errors="replace") for line in child.stdout)
        child.wait()
    finally:
        watchdog.cancel()
        child.kill()
        child.wait()
    if child.returncode and time.monotonic() >= end:
        remedy = "Raise --timeout, or try another source."
        raise Failure(UNREADABLE, "pdftotext timed out at the deadline", remedy)
    if child.returncode:
        cause = "pdftotext could not read this PDF: it is damaged or locked"
        raise Failure(UNREADABLE, cause, _OTHER_READERS)


def _placed_pages(data: bytes, deadline: float) -> tuple[str, list[list[pdf_lines.Line]]]:
    """The title, and each page's lines."""
    title, size = "", 0
    pages: list[list[pdf_lines.Line]] = []
    words: list[Word] = []
    gutters: list[float] = []
    for line in _output(data, "-bbox", deadline):
        match = _WORD.search(line)
        if match:
            left, top, right, bottom = map(float, match.groups()[:4])
            words.append(Word(left, top, right, bottom, html.unescape(match[5])))
            size += len(match[5]) + 1
        elif "</page>" in line:
            regions, gutters = pdf_columns.regions(words, gutters)
            pages.append([line for rows in regions for line in pdf_lines.lines_of(rows)])
            words = []
        elif line.startswith("<title>"):
            title = html.unescape(line.strip()[len("<title>") : -len("</title>")])
        if size > MAX_PAGE:
            raise over_limit("20 MB of text")
    return title, pages


def _is_right_to_left(texts: list[str]) -> bool:
    return sum(len(_RIGHT_TO_LEFT.findall(text)) for text in texts) * 50 > sum(map(len, texts))


def _blank_pages_note(texts: list[str]) -> tuple[str, ...]:
    blank = [str(number) for number, text in enumerate(texts, 1) if not text.strip()]
    if not blank:
        return ()
    listed = ", ".join(blank[:_LISTED_PAGES])
    if len(blank) > _LISTED_PAGES:
        listed += f" and {len(blank) - _LISTED_PAGES} more"
    pages = "page" if len(blank) == 1 else "pages"
    return (f"no text on {pages} {listed} of {len(texts)}: blank, or a scan that was not read",)


def read(download: Download, request: Request) -> Source:
    title, pages = _placed_pages(download.data, request.deadline)
    texts = pdf_lines.texts_of(pages)
    if _is_right_to_left(texts):  # only pdftotext's own layout puts such letters in reading order
        texts = "".join(_output(download.data, "-layout", request.deadline)).split("\f")[:-1]
    if not any(map(str.strip, texts)):
        cause = "pdftotext found no text in this PDF, so it is probably a scan"
        raise Failure(UNREADABLE, cause, _OTHER_READERS)
    marked = [f"{page_mark(number)}\n\n{text}".rstrip() for number, text in enumerate(texts, 1)]
    text = "\n\n".join(marked).translate(_LIGATURES)
    return Source(TEXT, text, title=one_line(title), notes=_blank_pages_note(texts))

"""A PDF's text, page by page, from the words and places that pdftotext finds."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import closing

from fetchlib.base.records import TEXT, Download, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats.pdf import links, pages, poppler

_WORDS = "pdftotext -bbox -enc UTF-8 - -"
_STRAIGHT_WORDS = "pdftotext -nodiag -bbox -enc UTF-8 - -"
_OUT_OF_TIME = "time ran out after page {}, so the later pages are missing; raise --timeout"
_FORM = "this PDF has a form, whose ticks and typed values may be missing; look at the file itself"
_RESERVE = 0.25  # the share of the time that is kept for mending and searching the text
_LISTED_RANGES = 20
_TAIL = 4096  # bytes that hold the end mark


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
    if any(page.slanted for page in printed):
        yield "slanted text, such as a watermark, is below its page's text, and may be jumbled"


def read(download: Download, request: Request) -> Source:
    troubles: set[str] = set()
    last_moment = request.deadline - (request.deadline - time.monotonic()) * _RESERVE
    lines = poppler.output(_WORDS, download.data, request.deadline, troubles)
    straight = poppler.optional(_STRAIGHT_WORDS, download.data, request.deadline)
    with closing(lines), closing(straight):
        title, printed = pages.read(_in_time(lines, last_moment, troubles), straight)
    if b"%%EOF" not in download.data[-_TAIL:]:
        troubles.add(poppler.DAMAGED)
    if not any(page.text for page in printed):
        if _OUT_OF_TIME in troubles:
            raise poppler.timed_out()
        reason = "; ".join(sorted(troubles)) or "it is probably a scan"
        cause = f"pdftotext found no text in this PDF: {reason}"
        raise Failure(UNREADABLE, cause, poppler.OTHER_READERS)
    notes = [trouble.format(len(printed)) for trouble in sorted(troubles)]
    notes += _notes_on_pages(printed)
    about = "".join(poppler.optional("pdfinfo -", download.data, request.deadline))
    notes += [_FORM] if re.search(r"(?m)^Form: +(?!none)\w", about) else []
    texts = links.added([page.with_slanted() for page in printed], download.data, request.deadline)
    text, is_whole = pages.joined(texts), _OUT_OF_TIME not in troubles
    return Source(TEXT, text, title=title, notes=tuple(notes), may_store=is_whole)

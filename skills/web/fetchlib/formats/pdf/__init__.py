"""A PDF's text, page by page.

pdftotext gives the words and their places, and pages.py lays them out. survey.py adds what
pdftotext does not tell: lines that strike words out, links, slanted text and forms.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import closing

from fetchlib.base.records import Download, Form, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats.pdf import links, pages, poppler
from fetchlib.formats.pdf.survey import LevelPages, Survey

_WORDS = "pdftotext -bbox -enc UTF-8 - -"
_OUT_OF_TIME = "time ran out after page {}, so the later pages are missing; raise --timeout"
_FORM = "this PDF has a form, whose ticks and typed values may be missing; look at the file itself"
_UNSEEN_STRIKES = (
    "from page {} on, text that is struck out is not marked: "
    "this file needs pdftocairo for that, which is missing, failed or ran out of time"
)
_RESERVE = 0.25  # the share of the time that is kept for mending and searching the text
_LISTED_RANGES = 20
_TAIL = 4096  # bytes that hold the end mark


def _listed(numbers: list[int]) -> str:
    """Write page numbers as in `pages 2, 5-9`."""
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


def _read_pages(data: bytes, survey: Survey, deadline: float, troubles: set[str]) -> pages.Reader:
    """Stop early if time runs out: the first pages of a long file are of more use than none."""
    last_moment = deadline - (deadline - time.monotonic()) * _RESERVE
    reader = pages.Reader()
    output = poppler.output(_WORDS, data, deadline, troubles)
    with closing(output), closing(LevelPages(data, deadline)) as level:
        for number, (page, drawing) in enumerate(zip(pages.split(output), survey.drawings()), 1):
            if time.monotonic() > last_moment:
                troubles.add(_OUT_OF_TIME)
                break
            reader.add(page, drawing, level.page(number) if drawing.may_slant else "")
    return reader


def read(download: Download, request: Request) -> Source:
    troubles: set[str] = set()
    survey = Survey(download.data, request.deadline)
    reader = _read_pages(download.data, survey, request.deadline, troubles)
    printed = reader.pages()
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
    if survey.first_unseen:
        notes.append(_UNSEEN_STRIKES.format(survey.first_unseen))
    if survey.has_form():
        notes.append(_FORM)
    other_links = survey.other_links()
    texts = [
        links.with_links(page.with_slanted(), other_links.get(number) or page.links)
        for number, page in enumerate(printed, 1)
    ]
    text, is_whole = pages.joined(texts), _OUT_OF_TIME not in troubles
    return Source(Form.PAGED, text, title=reader.title, notes=tuple(notes), may_store=is_whole)

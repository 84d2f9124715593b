"""All that we learn of a PDF besides its words, each in the cheapest way that works.

Most files are read directly (objects.py), so pdftotext is the only program that runs. One that is
encrypted or damaged is left to poppler's other programs, which takes about five times as long.
"""

from __future__ import annotations

import re
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress

from fetchlib.base.limits import MAX_FILE
from fetchlib.formats.pdf import drawings, links, pages, poppler
from fetchlib.formats.pdf.drawings import Drawing
from fetchlib.formats.pdf.objects import UNUSUAL, File

_SHARE_OF_TIME = 0.3  # of what is left, for each of poppler's other programs
_LARGEST_COPY = 2 * MAX_FILE  # bytes
_MOST_SKIPPED = 8  # pages; to pass more, it is cheaper to start pdftotext again


class Survey:
    def __init__(self, data: bytes, deadline: float) -> None:
        self._data = data
        self._deadline = deadline
        self._has_form = False
        self._is_direct = True
        self.first_unseen = 0  # the page from which no lines are known, if there is one

    def _soon(self) -> float:
        return time.monotonic() + (self._deadline - time.monotonic()) * _SHARE_OF_TIME

    def _plain_copy(self, first_page: int) -> bytes:
        command = f"pdftocairo -pdf -nocrop -noshrink -nocenter -f {first_page} - -"
        copy = bytearray()
        with closing(poppler.optional(command, self._data, self._soon())) as output:
            for run in output:
                copy += run
                if len(copy) > _LARGEST_COPY:
                    raise ValueError("the copy is too large")
        return bytes(copy)

    def drawings(self) -> Iterator[Drawing]:
        """Yield each page's drawing, for as long as the caller finds more pages."""
        number = 1
        with suppress(*UNUSUAL):
            file = File(self._data, self._deadline)
            self._has_form = bool(file.get(file.root, "AcroForm", "XFA"))
            for drawing in drawings.of_pages(file):
                self._has_form |= drawing.has_fields
                yield drawing
                number += 1
        self._is_direct = False
        with suppress(*UNUSUAL):
            for drawing in drawings.of_pages(File(self._plain_copy(number), self._deadline)):
                yield drawing
                number += 1
        self.first_unseen = number
        while True:
            yield Drawing(is_unknown=True)

    def has_form(self) -> bool:
        if self._is_direct:
            return self._has_form
        about = poppler.lines("pdfinfo -", self._data, self._soon())
        return any(re.match(r"Form: +(?!none)\w", line) for line in about)

    def other_links(self) -> dict[int, dict[str, str]]:
        """Return the links that the drawings may lack, by page number."""
        return {} if self._is_direct else links.from_poppler(self._data, self._soon())


class LevelPages:
    """Pages as `pdftotext -nodiag` gives them. It runs only near the pages that are asked for."""

    def __init__(self, data: bytes, deadline: float) -> None:
        self._data = data
        self._deadline = deadline
        self._output: Generator[bytes, None, None] | None = None
        self._pages: Iterator[tuple[int, str]] = iter(())
        self._last = 0

    def page(self, number: int) -> str:
        """Numbers must rise. The text is empty if pdftotext is too old or too slow."""
        if not self._output or number - self._last > _MOST_SKIPPED:
            self.close()
            command = f"pdftotext -nodiag -bbox -enc UTF-8 -f {number} - -"
            self._output = poppler.optional(command, self._data, self._deadline)
            self._pages = enumerate(pages.split(self._output), number)
        self._last = number
        return next((page for own, page in self._pages if own == number), "")

    def close(self) -> None:
        if self._output:
            self._output.close()

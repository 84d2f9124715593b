"""The files that a report's links name: by their path, or as saved pages by their URL."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property
from urllib.parse import unquote

from fetchlib.base import secrets, urls
from fetchlib.base.limits import MAX_PAGE, MEGABYTE
from fetchlib.base.sanitize import one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import USAGE, Failure
from fetchlib.research import folder, saved_page
from fetchlib.research.matching import CitedPage

_MAX_SOURCE = 4 * MAX_PAGE  # bytes


def read_text(path: str, limit: int) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            is_over = os.fstat(file.fileno()).st_size > limit
            text = "" if is_over else file.read(limit + 1)  # a pipe has no size
    except (OSError, ValueError) as error:
        cause = f"cannot read {one_line(path)}: {getattr(error, 'strerror', 'it is not UTF-8')}"
        raise Failure(USAGE, cause, "Give the path of a UTF-8 Markdown file.") from None
    if is_over or len(text) > limit:
        cause = f"{one_line(path)} is over the limit of {limit // MEGABYTE} MB"
        raise Failure(USAGE, cause, "Split it.")
    return text


class _SavedFile(NamedTuple):
    path: str
    has_id: bool  # its header tells it from pages whose URL differs only in a secret


class Library:
    """Saved pages are looked for in the report's folder and up to three levels below."""

    def __init__(self, report_path: str) -> None:
        self._report_path = report_path
        self._home = os.path.dirname(report_path) or "."
        self._paths: dict[str, list[str]] = {}
        self._pages: dict[str, CitedPage] = {}

    @cached_property
    def _saved(self) -> dict[str, list[_SavedFile]]:
        """The saved pages, under each spelling of their URL."""
        saved: dict[str, list[_SavedFile]] = {}
        for path in folder.markdown_files(self._home):
            with suppress(OSError):
                header = folder.header_of(path)
                spellings = filter(None, map(header.get, ("source", "final_url")))
                for key in saved_page.keys_in(header).union(map(urls.identity, spellings)):
                    saved.setdefault(key, []).append(_SavedFile(path, "source_id" in header))
        return saved

    def _by_url(self, target: str) -> list[str]:
        try:
            url = urls.parse(target)
        except Failure:
            return []
        whole = url.address + url.route
        for key in (saved_page.key_of(url), urls.identity(whole), urls.identity(url.address)):
            if key in self._saved:
                return [file.path for file in self._saved[key]]
        # A page that has an id would have been found by it, so it was saved with another secret.
        masked = self._saved.get(urls.identity(secrets.masked_url(whole)), [])
        return [file.path for file in masked if not file.has_id]

    def _by_path(self, target: str) -> list[str]:
        for name in (target, unquote(target.partition("#")[0])):
            path = os.path.join(self._home, name)
            if os.path.isfile(path) and not os.path.samefile(path, self._report_path):
                return [path]
        return []

    def paths(self, target: str) -> list[str]:
        """Return the files that a link names: none for a page that was never saved."""
        if target not in self._paths:
            find = self._by_url if re.match(r"(?i)https?://", target) else self._by_path
            self._paths[target] = find(target)
        return self._paths[target]

    def pages(self, target: str) -> list[CitedPage]:
        for path in self.paths(target):
            if path not in self._pages:
                self._pages[path] = CitedPage(read_text(path, _MAX_SOURCE))
        return [self._pages[path] for path in self.paths(target)]

"""A folder of saved pages, which parallel runs can share."""

from __future__ import annotations

import fcntl
import os
import re
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from urllib.parse import unquote

from fetchlib.base import atomic
from fetchlib.base.sanitize import one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import CANNOT_WRITE, Failure
from fetchlib.research import saved_page

_SLUG_BYTES = 60
_MAX_HEADER = 60_000  # characters
_LOCK_POLL = 0.01  # seconds between tries for the lock
_GRACE = 0.5  # seconds past the deadline, since a page that was read is worth writing
_DEEPEST = 3  # levels of subfolders that are searched
_MAX_FOLDERS = 500
# Device names on Windows, and files that agents load as instructions.
_RESERVED_NAMES = r"con|prn|aux|nul|(?:com|lpt).|agents|claude|gemini|skill|readme"


def _slug_of(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text[:300]).lower()
    name = "-".join(re.findall(r"[^\W_]+", letters))
    if len(name.encode()) <= _SLUG_BYTES:
        return name
    name = name.encode()[: _SLUG_BYTES + 1].decode(errors="ignore")
    return name.rpartition("-")[0] if "-" in name[10:] else name[:-1]


def slug(title: str, url: str) -> str:
    name = _slug_of(title) or _slug_of(unquote(url.partition("://")[2])) or "page"
    return f"{name}-page" if re.fullmatch(_RESERVED_NAMES, name) else name


def markdown_files(top: str) -> Iterator[str]:
    """Yield the Markdown files in a folder and up to three levels below it, the nearest first."""
    folders = [(top, 0)]
    for folder, depth in folders:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            continue
        for entry in entries:
            if entry.name.lower().endswith((".md", ".markdown")) and entry.is_file():
                yield entry.path
            has_room = depth < _DEEPEST and len(folders) < _MAX_FOLDERS
            if has_room and entry.name[0] != "." and entry.is_dir():
                folders.append((entry.path, depth + 1))


def header_of(path: str) -> dict[str, str]:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return saved_page.split_header(file.read(_MAX_HEADER))[0]


def _keep_earlier_copy(path: str, new: bytes) -> str:
    """Copy a file that is about to be replaced, and return the copy's path.

    The user may have added to it or quoted from it. Return "" if only its date would change.
    """
    with open(path, "rb") as file:
        old = file.read()
    if saved_page.without_date(old) == saved_page.without_date(new):
        return ""
    copy = _free_name(f"{path}.old", "")  # not .md, or it would count as a page
    with atomic.replacing(copy, os.stat(path).st_mode & 0o777) as copied:
        copied.write(old)
    return copy


def _free_name(stem: str, ending: str) -> str:
    paths = (f"{stem}-{number}{ending}" if number > 1 else stem + ending for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


class Added(NamedTuple):
    path: str  # "" if the folder is full
    was_written: bool = False
    earlier_copy: str = ""  # where the file that it replaced is kept


class Folder:
    def __init__(self, path: str, deadline: float) -> None:
        self._path = path
        self._deadline = deadline
        self._headers: dict[str, dict[str, str]] = {}

    def _pages(self) -> dict[str, dict[str, str]]:
        """Return each saved page's path and header, with those that other runs have added."""
        with atomic.explained(self._path):
            names = sorted(name for name in os.listdir(self._path) if name.endswith(".md"))
            paths = [os.path.join(self._path, name) for name in names]
            for path in paths:
                if path not in self._headers and os.path.isfile(path):
                    self._headers[path] = header_of(path)
        return {path: self._headers[path] for path in paths if self._headers.get(path)}

    def prepare(self) -> None:
        with atomic.explained(self._path):
            os.makedirs(self._path, exist_ok=True)
            atomic.sweep(self._path)

    def count(self) -> int:
        return len(self._pages())

    def path_of(self, keys: set[str]) -> str:
        pages = self._pages().items()
        return next((path for path, header in pages if keys & saved_page.keys_in(header)), "")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = os.open(self._path, os.O_RDONLY)
        try:
            while not _try_lock(lock):
                if time.monotonic() > self._deadline + _GRACE:
                    cause = f"timed out: another run holds the lock on {one_line(self._path)}"
                    raise Failure(CANNOT_WRITE, cause, "Wait for it to end, or raise --timeout.")
                time.sleep(_LOCK_POLL)
            yield
        finally:
            os.close(lock)

    def add(self, header: dict[str, str], text: str, most: int | None, replace: bool) -> Added:
        with atomic.explained(self._path), self._locked():
            path = self.path_of(saved_page.keys_in(header))
            if path and not replace:
                return Added(path)
            if not path and most and self.count() >= most:
                return Added("")
            earlier = self._headers.get(path, {})
            reasons = {key: header[key] or earlier.get(key, "") for key in ("query", "relevance")}
            page = saved_page.encoded({**header, **reasons}, text)
            earlier_copy = _keep_earlier_copy(path, page) if path else ""
            stem = os.path.join(self._path, slug(header["title"], header["source"]))
            path = path or _free_name(stem, ".md")
            with atomic.replacing(os.path.realpath(path)) as file:
                file.write(page)
            return Added(path, True, earlier_copy)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

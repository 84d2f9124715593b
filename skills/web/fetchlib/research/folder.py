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
from fetchlib.errors import CANNOT_WRITE, Failure
from fetchlib.research import saved_page

_SLUG_BYTES = 60
_MAX_HEADER = 60_000
_LOCK_POLL, _GRACE = 0.01, 0.5
_DEEPEST, _MAX_FOLDERS = 3, 500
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
    """Those in a folder and up to three levels below it, the nearest first."""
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


class Folder:
    def __init__(self, path: str, deadline: float) -> None:
        self._path = path
        self._deadline = deadline
        self._headers: dict[str, dict[str, str]] = {}

    def _pages(self) -> dict[str, dict[str, str]]:
        """Each saved page's path and header. Other runs may add to them."""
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

    def _free_path(self, header: dict[str, str]) -> str:
        stem = os.path.join(self._path, slug(header["title"], header["source"]))
        paths = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        return next(path for path in paths if not os.path.lexists(path))

    def add(
        self, header: dict[str, str], text: str, most: int | None, replace: bool
    ) -> tuple[str, bool]:
        """The page's path, or "" if the folder is full; and whether it was written."""
        with atomic.explained(self._path), self._locked():
            path = self.path_of(saved_page.keys_in(header))
            if path and not replace:
                return path, False
            if not path and most and self.count() >= most:
                return "", False
            earlier = self._headers.get(path, {})
            reasons = {key: header[key] or earlier.get(key, "") for key in ("query", "relevance")}
            path = path or self._free_path(header)
            with atomic.replacing(os.path.realpath(path)) as file:
                file.write(saved_page.encoded({**header, **reasons}, text))
            return path, True


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

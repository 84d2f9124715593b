"""A disposable disk cache, private to the user. Where it cannot be used, everything is a miss."""

from __future__ import annotations

import json
import os
import stat
import time
import zlib
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from fetchlib import VERSION
from fetchlib.base.atomic import replacing
from fetchlib.base.limits import MEGABYTE
from fetchlib.base.records import Freshness, Source
from fetchlib.base.settings import user_folder

try:
    from _blake2 import blake2b  # hashlib would load OpenSSL, for a twentieth of a run's time
except ImportError:
    from hashlib import blake2b

PAGE_LIFETIME = 15 * 60
LONGEST_PAUSE = 24 * 60 * 60
MAX_BYTES = 100 * MEGABYTE
MAX_ENTRIES = 1000
_CLOCK_SLACK = 2  # seconds by which a file system's clock may be ahead


def _in_home() -> str:
    folder = user_folder("XDG_CACHE_HOME", "~/.cache")
    if folder.startswith("~"):  # this user has no home
        return ""
    os.makedirs(folder, 0o700, exist_ok=True)
    os.chmod(folder, 0o700)
    return folder


def _in_temp() -> str:
    """Anyone can make this name first, so it counts only as a real folder of ours, mode 700."""
    folder = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"web-skill-{os.getuid()}")
    with suppress(FileExistsError):
        os.mkdir(folder, 0o700)
    status = os.lstat(folder)
    is_ours = status.st_uid == os.getuid() and status.st_mode == stat.S_IFDIR | 0o700
    return folder if is_ours else ""


def _try_writing(folder: str) -> None:
    """A sandbox can forbid writing where the permissions allow it, so os.access cannot tell."""
    path = os.path.join(folder, f".{os.urandom(8).hex()}.tmp")
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    os.unlink(path)


class CachedPage(NamedTuple):
    source: Source
    documents: dict[str, Any]  # as JSON values, by the options that shaped them
    written_at: float = 0


class Cache:
    def __init__(self) -> None:
        self._pauses: dict[str, tuple[float, str]] = {}  # they hold for this run without a disk

    @cached_property
    def folder(self) -> str:
        """Empty where there is no place to write."""
        for place in (_in_home, _in_temp):
            with suppress(OSError):
                folder = place()
                if folder:
                    _try_writing(folder)
                    return folder
        return ""

    def _path(self, kind: str, key: str) -> str:
        if not self.folder:
            raise FileNotFoundError
        digest = blake2b(f"{VERSION} {key}".encode(errors="replace"), digest_size=16)
        return os.path.join(self.folder, f"{kind}-{digest.hexdigest()}")

    def _read(self, kind: str, key: str) -> tuple[bytes, float]:
        """An entry and its age in seconds; nothing if it is missing or damaged."""
        with suppress(OSError), open(self._path(kind, key), "rb") as file:
            status = os.fstat(file.fileno())
            age = time.time() - status.st_mtime
            checksum, data = file.readline(), file.read()
            is_whole = checksum == b"%d\n" % zlib.crc32(data)
            if is_whole and status.st_uid == os.getuid() and age > -_CLOCK_SLACK:
                return data, age
        return b"", 0

    def _write(self, kind: str, key: str, data: bytes, written_at: float = 0) -> None:
        with suppress(OSError):
            with replacing(self._path(kind, key), 0o600, durable=False) as file:
                file.write(b"%d\n%b" % (zlib.crc32(data), data))
                if written_at:
                    file.flush()
                    os.utime(file.fileno(), (written_at, written_at))
            self._prune()

    def entries(self) -> list[tuple[float, int, str]]:
        """Time of writing, size and name, newest first."""
        found = []
        with os.scandir(self.folder) as listing:
            for entry in listing:
                with suppress(OSError):  # another run may have just removed it
                    status = entry.stat(follow_symlinks=False)
                    found.append((status.st_mtime, status.st_size, entry.name))
        return sorted(found, reverse=True)

    def _prune(self) -> None:
        total = 0
        for count, (written, size, name) in enumerate(self.entries(), 1):
            total += size
            lifetime = LONGEST_PAUSE if name.startswith("pause-") else PAGE_LIFETIME
            if total > MAX_BYTES or count > MAX_ENTRIES or time.time() - written > lifetime:
                with suppress(OSError):
                    os.unlink(os.path.join(self.folder, name))

    def page(self, key: str) -> CachedPage | None:
        data, age = self._read("page", key)
        if not data or age >= PAGE_LIFETIME:
            return None
        head, _, text = data.partition(b"\n")
        with suppress(ValueError, TypeError):  # another build of this version may have written it
            fields, documents = json.loads(head)
            source = Source(**fields, text=text.decode())
            source = source._replace(notes=tuple(source.notes), from_cache=True)
            source = source._replace(freshness=Freshness(*source.freshness))
            return CachedPage(source, dict(documents), time.time() - age)
        return None

    def keep_page(self, key: str, page: CachedPage) -> None:
        """A page that is kept again, with one more document, grows no younger."""
        fields = page.source._asdict()
        text = fields.pop("text")
        head = json.dumps([fields, page.documents], ensure_ascii=False)
        self._write("page", key, f"{head}\n{text}".encode(errors="replace"), page.written_at)

    def forget(self, key: str) -> None:
        with suppress(OSError):
            os.unlink(self._path("page", key))

    def pause(self, service: str, seconds: float, cause: str) -> None:
        """Remember that a service should be left alone for a while."""
        seconds = min(seconds, LONGEST_PAUSE)
        self._pauses[service] = time.time() + seconds, cause
        self._write("pause", service, json.dumps([seconds, cause]).encode())

    def why_paused(self, service: str) -> str:
        until, cause = self._pauses.get(service, (0, ""))
        data, age = self._read("pause", service)
        if data:
            seconds, cause = json.loads(data)
            until = time.time() - age + seconds
        left = until - time.time()
        if left <= 0:
            return ""
        wait = f"{left:.0f} s" if left < 120 else f"{left / 60:.0f} min"
        return f"passed over for another {wait} after: {cause}"

"""A disposable disk cache, private to the user. Where it cannot be used, everything is a miss."""

from __future__ import annotations

import json
import os
import stat
import time
import zlib
from contextlib import suppress
from functools import cached_property

from fetchlib import VERSION
from fetchlib.base.atomic import replacing
from fetchlib.base.limits import MEGABYTE
from fetchlib.base.records import Form, Freshness, Source
from fetchlib.base.settings import user_folder
from fetchlib.base.typed import Any, NamedTuple

try:
    from _blake2 import blake2b  # hashlib would load OpenSSL, for a twentieth of a run's time
except ImportError:
    from hashlib import blake2b

PAGE_LIFETIME = 15 * 60  # seconds for which a page may be used without asking, at most
PAGE_RETENTION = 60 * 60  # seconds for which a stale one is kept, in case the server confirms it
LONGEST_PAUSE = 24 * 60 * 60  # seconds
MAX_BYTES = 100 * MEGABYTE
MAX_ENTRIES = 1000
_CLOCK_SLACK = 2  # seconds by which a file system's clock may be ahead
_TIME_STEP = 0.001  # seconds; a file's time comes back a little rounded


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


def _time_of(path: str) -> float:
    with suppress(FileNotFoundError):
        return os.stat(path).st_mtime
    return 0


class CachedPage(NamedTuple):
    source: Source
    documents: dict[str, Any]  # as JSON values, by the options that shaped them
    asked_at: float = 0  # when the request began that got or confirmed it; 0 for now
    changed_at: float = 0  # when it last replaced a copy with another text

    @property
    def is_recent(self) -> bool:
        return time.time() - self.asked_at < PAGE_LIFETIME

    @property
    def is_fresh(self) -> bool:
        lifetime = self.source.freshness.lifetime
        return self.is_recent and (lifetime is None or time.time() - self.asked_at < lifetime)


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
        """Return an entry and its time; nothing if it is missing or damaged."""
        with suppress(OSError), open(self._path(kind, key), "rb") as file:
            status = os.fstat(file.fileno())
            checksum, data = file.readline(), file.read()
            is_whole = checksum == b"%d\n" % zlib.crc32(data)
            is_past = status.st_mtime < time.time() + _CLOCK_SLACK
            if is_whole and is_past and status.st_uid == os.getuid():
                return data, status.st_mtime
        return b"", 0

    def _write(self, kind: str, key: str, data: bytes, as_of: float = 0) -> None:
        """An entry never replaces a later one, which a faster run may have written meanwhile."""
        as_of = as_of or time.time()
        with suppress(OSError):
            path = self._path(kind, key)
            with replacing(path, 0o600, durable=False) as file:
                file.write(b"%d\n%b" % (zlib.crc32(data), data))
                file.flush()
                os.utime(file.fileno(), (as_of, as_of))
                if as_of + _TIME_STEP < _time_of(path) < time.time() + _CLOCK_SLACK:
                    raise FileExistsError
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
            lifetime = LONGEST_PAUSE if name.startswith("pause-") else PAGE_RETENTION
            if total > MAX_BYTES or count > MAX_ENTRIES or time.time() - written > lifetime:
                with suppress(OSError):
                    os.unlink(os.path.join(self.folder, name))

    def page(self, key: str) -> CachedPage | None:
        """Return the copy, which may be stale."""
        data, asked_at = self._read("page", key)
        if not data or time.time() - asked_at >= PAGE_RETENTION:
            return None
        head, _, text = data.partition(b"\n")
        with suppress(ValueError, TypeError):  # another build of this version may have written it
            fields, documents, changed_at = json.loads(head)
            source = Source(**fields, text=text.decode())
            source = source._replace(
                form=Form(source.form),
                hops=tuple(source.hops),
                notes=tuple(source.notes),
                frames=tuple(source.frames),
                freshness=Freshness(*source.freshness),
                from_cache=True,
            )
            return CachedPage(source, dict(documents), asked_at, changed_at)
        return None

    def keep_page(self, key: str, page: CachedPage) -> None:
        """A page that is kept again, with one more document, grows no younger."""
        fields = page.source._asdict()
        text = fields.pop("text")
        head = json.dumps([fields, page.documents, page.changed_at], ensure_ascii=False)
        self._write("page", key, f"{head}\n{text}".encode(errors="replace"), page.asked_at)

    def forget(self, key: str) -> None:
        """An empty entry stays, so that a slower run cannot write the old copy back."""
        with suppress(OSError):
            if _time_of(self._path("page", key)):
                self._write("page", key, b"")

    def pause(self, service: str, seconds: float, cause: str) -> None:
        """Remember that a service should be left alone for a while."""
        seconds = min(seconds, LONGEST_PAUSE)
        self._pauses[service] = time.time() + seconds, cause
        self._write("pause", service, json.dumps([seconds, cause]).encode())

    def why_paused(self, service: str) -> str:
        until, cause = self._pauses.get(service, (0, ""))
        data, paused_at = self._read("pause", service)
        if data:
            seconds, cause = json.loads(data)
            until = paused_at + seconds
        left = until - time.time()
        if left <= 0:
            return ""
        wait = f"{left:.0f} s" if left < 120 else f"{left / 60:.0f} min"
        return f"passed over for another {wait} after: {cause}"

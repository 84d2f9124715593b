"""A disposable disk cache, private to the user. Where it cannot be read or written, everything is a miss."""

from __future__ import annotations

import json
import os
import time
import zlib
from contextlib import suppress

from fetchlib import VERSION
from fetchlib.base.atomic import write_atomically
from fetchlib.base.records import Source
from fetchlib.base.settings import user_folder

PAGE_LIFETIME = 15 * 60
NOTE_LIFETIME = 5 * 60
MAX_BYTES = 100 * 1024 * 1024
MAX_ENTRIES = 1000


class Cache:
    def __init__(self) -> None:
        self.folder = user_folder("XDG_CACHE_HOME", "~/.cache")
        self._notes: dict[str, str] = {}  # so that a note holds for this run even without a disk

    def _path(self, key: str) -> str:
        # A clash of names is only a miss, since an entry also holds its key.
        return os.path.join(self.folder, f"{zlib.crc32(key.encode()):08x}{zlib.adler32(key.encode()):08x}")

    def _read(self, key: str, lifetime: int) -> bytes | None:
        with suppress(OSError), open(self._path(key), "rb") as file:
            status = os.fstat(file.fileno())
            if status.st_uid == os.getuid() and -2 < time.time() - status.st_mtime < lifetime:
                heading, data = file.readline(), file.read()
                return data if heading == self._heading(key, data) else None
        return None

    @staticmethod
    def _heading(key: str, data: bytes) -> bytes:
        return f"{VERSION} {zlib.crc32(data)} {key}\n".encode()

    def _write(self, key: str, data: bytes) -> None:
        with suppress(OSError):
            self.prepare()
            write_atomically(self._path(key), self._heading(key, data) + data, 0o600, durable=False)
            self._prune()

    def prepare(self) -> None:
        os.makedirs(self.folder, 0o700, exist_ok=True)
        os.chmod(self.folder, 0o700)

    def entries(self) -> list[tuple[float, int, str]]:
        """Time of writing, size and path, newest first."""
        found = []
        with os.scandir(self.folder) as listing:
            for entry in listing:
                with suppress(OSError):  # another run may have just removed it
                    status = entry.stat(follow_symlinks=False)
                    found.append((status.st_mtime, status.st_size, entry.path))
        return sorted(found, reverse=True)

    def _prune(self) -> None:
        total = 0
        for count, (written, size, path) in enumerate(self.entries(), 1):
            total += size
            if total > MAX_BYTES or count > MAX_ENTRIES or time.time() - written > PAGE_LIFETIME:
                with suppress(OSError):
                    os.unlink(path)

    def page(self, key: str) -> Source | None:
        data = self._read(key, PAGE_LIFETIME)
        if data is None:
            return None
        fields, _, text = data.partition(b"\n")
        return Source(*json.loads(fields))._replace(text=text.decode())

    def keep_page(self, key: str, source: Source) -> None:
        self._write(key, json.dumps(source._replace(text="")).encode() + b"\n" + source.text.encode(errors="replace"))

    def forget(self, key: str) -> None:
        with suppress(OSError):
            os.unlink(self._path(key))

    def note(self, key: str) -> str:
        return self._notes.get(key) or (self._read(key, NOTE_LIFETIME) or b"").decode()

    def keep_note(self, key: str, text: str) -> None:
        self._notes[key] = text
        self._write(key, text.encode())

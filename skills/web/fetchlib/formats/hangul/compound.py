"""The streams of a compound file, which is a small file system of chained sectors.

The allocation table gives each sector's successor: with the table (2, END, 1), a stream that starts
at sector 0 is made of sectors 0, 2 and 1. A directory gives each stream's name, start and size.
Small streams are chained in the same way from 64-byte pieces of one "mini stream".
"""

from __future__ import annotations

import struct

from fetchlib.formats.package import Conversion
from fetchlib.formats.xml_tree import damaged

_END_OF_CHAIN = 0xFFFFFFFA  # and above
_ENTRY = 128  # bytes, in the directory
_MINI_SECTOR = 64  # bytes
_MINI_CUTOFF = 4096  # bytes; a smaller stream lies in the mini stream
_CUT = "it is cut short, or its sectors form a loop"


def integer(data: bytes, offset: int, size: int = 2) -> int:
    """Read a little-endian number. Past the end it is 0, since older files have shorter records."""
    return int.from_bytes(data[offset : offset + size], "little")


def integers(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}I", data)


def _chain(store: bytes, size: int, table: tuple[int, ...], sector: int) -> bytes:
    pieces: list[bytes] = []
    while sector < _END_OF_CHAIN:
        if sector >= len(table) or max(sector, len(pieces)) * size >= len(store):
            raise damaged(_CUT)
        pieces.append(store[sector * size : (sector + 1) * size])
        sector = table[sector]
    return b"".join(pieces)


class CompoundFile(Conversion):
    def __init__(self, data: bytes, deadline: float) -> None:
        super().__init__(deadline)
        self._size = 4096 if integer(data, 30) == 12 else 512
        self._sectors = data[self._size :]
        self._table = self._allocation_table(data[:512])
        directory = self._chain(integer(data, 48, 4))
        self._mini_table = integers(self._chain(integer(data, 60, 4)))
        self._mini_sectors = self._chain(integer(directory, 116, 4))
        unseen = {n // _ENTRY: directory[n : n + _ENTRY] for n in range(0, len(directory), _ENTRY)}
        self.entries: dict[str, bytes] = {}  # by folder and name, such as BodyText/Section0
        waiting = [("", integer(directory, 76, 4))]
        while waiting:
            folder, index = waiting.pop()
            if entry := unseen.pop(index, b""):
                name = entry[:64].decode("utf-16-le", "replace").partition("\0")[0]
                self.entries[folder + name] = entry
                waiting += zip((folder, folder, f"{name}/"), integers(entry[68:80]))

    def _numbers_in(self, sector: int) -> tuple[int, ...]:
        if (sector + 1) * self._size > len(self._sectors):
            raise damaged(_CUT)
        return integers(self._sectors[sector * self._size : (sector + 1) * self._size])

    def _allocation_table(self, header: bytes) -> tuple[int, ...]:
        count = min(integer(header, 44, 4), 4 * len(self._sectors) // self._size**2 + 1)
        sectors, following = list(integers(header[76:])), integer(header, 68, 4)
        while len(sectors) < count:
            *more, following = self._numbers_in(following)
            sectors += more
        return tuple(number for sector in sectors[:count] for number in self._numbers_in(sector))

    def _chain(self, sector: int) -> bytes:
        return _chain(self._sectors, self._size, self._table, sector)

    def stream(self, name: str) -> bytes:
        if name not in self.entries:
            raise damaged("a part that it needs is missing")
        first, size = integer(self.entries[name], 116, 4), integer(self.entries[name], 120, 4)
        if size >= _MINI_CUTOFF:
            data = self._chain(first)
        elif size:
            data = _chain(self._mini_sectors, _MINI_SECTOR, self._mini_table, first)
        else:
            return b""
        if len(data) < size:
            raise damaged(_CUT)
        self.count_unpacked(len(data))
        return data[:size]

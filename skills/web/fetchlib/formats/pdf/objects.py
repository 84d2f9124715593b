"""The objects of a PDF file, read when asked for. Text is left to pdftotext; see drawings.py.

A PDF is a set of numbered objects, with an index (the "xref") at its end that gives their places:

    4 0 obj << /Type /Page /Contents 5 0 R >> endobj

`File.get(page, "Type")` gives "Page", and `File.get(page, "Contents")` gives object 5. Names become
`str`, strings `bytes`, and numbers `float` or `int`. Only well-formed files without encryption are
read. Any other raises one of `UNUSUAL`, and the caller then asks poppler, which can repair them.
"""

from __future__ import annotations

import re
import time
import zlib
from collections.abc import Callable
from itertools import accumulate, islice

from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.typed import Any, NamedTuple

# What comes of taking an object of the wrong type or shape for a right one.
UNUSUAL = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)

_TOKEN = re.compile(
    rb"""
      (?P<name>      /[^\s/<>\[\]()%]* )
    | (?P<numbers>   \[ [-+.\d\s]* \] )
    | (?P<open>      << | \[ )
    | (?P<close>     >> | \] )
    | (?P<reference> \d{1,10} ) \s+ \d{1,5} \s+ R
    | (?P<number>    [-+.\d]{1,99} )
    | (?P<string>    \( | <[^<>]*> )
    | (?P<word>      [a-z]+ )  # null, or a truth value, of which we need none
    | %[^\r\n]*
    """,
    re.VERBOSE,
)
_ESCAPES = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"\n": b"", b"\r": b"", b"\r\n": b""}
_STREAM = "stream"  # a key of ours in a stream's dictionary, for the place of its data
_MOST_UNPACKED = 10 * MAX_PAGE  # bytes, of all the streams that are read
_LONGEST_OBJECT = 2_000_000  # bytes, without its stream
_MOST_OBJECTS = 1_000_000
_PNG_UP = 2  # marks a row that holds its differences from the row above


class _Reference(NamedTuple):
    number: int


class _Packed(NamedTuple):
    """The place of an object that lies with others in a compressed stream."""

    stream: int
    position: int


def _number(written: bytes) -> float:
    return float(written) if b"." in written else int(written)


_VALUES: dict[str, Callable[[bytes], Any]] = {
    "name": lambda written: written[1:].decode("latin-1"),
    "number": _number,
    "numbers": lambda written: list(map(_number, written[1:-1].split())),
    "reference": lambda written: _Reference(int(written)),
    "word": lambda _: None,
}


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 8) % 256]) if escape[1] else _ESCAPES.get(escape[2], escape[2])


def _string(data: bytes, opening: re.Match[bytes]) -> tuple[bytes, int]:
    """Return the string that is written as `<6869>` or `(hi)`, and its end. Brackets may nest."""
    if opening[0] != b"(":
        return bytes.fromhex(opening[0][1:-1].decode()), opening.end()
    depth = 0
    for mark in re.compile(rb"(?s)\\.|[()]").finditer(data, opening.start(), opening.endpos):
        depth += {b"(": 1, b")": -1}.get(mark[0], 0)
        if not depth:
            written = data[opening.end() : mark.start()]
            return re.sub(rb"(?s)\\(?:([0-7]{1,3})|(\r\n|.))", _unescaped, written), mark.end()
    raise ValueError("a string has no end")


def _parse(data: bytes, at: int) -> tuple[Any, int]:
    """Return the value that starts at this offset, and its end."""
    outer: list[list[Any]] = []
    items: list[Any] = []
    limit = at + _LONGEST_OBJECT
    while token := _TOKEN.search(data, at, limit):
        kind, at = token.lastgroup, token.end()
        if kind and kind in _VALUES:
            items.append(_VALUES[kind](token[kind]))
        elif kind == "open":
            outer.append(items)
            items = []
        elif kind == "close":
            outer[-1].append(items if token[0] == b"]" else dict(zip(items[::2], items[1::2])))
            items = outer.pop()
        elif kind == "string":
            string, at = _string(data, token)
            items.append(string)
        if items and not outer:
            return items[0], at
    raise ValueError("an object has no end")


def _summed_rows(data: bytes, width: int) -> bytes:
    """Undo the PNG predictor with which an index is usually packed."""
    if set(data[:: width + 1]) != {_PNG_UP}:
        raise ValueError("an unusual predictor")
    rows = bytearray(len(data) // (width + 1) * width)
    for column in range(width):
        rows[column::width] = [total % 256 for total in accumulate(data[column + 1 :: width + 1])]
    return bytes(rows)


class File:
    def __init__(self, data: bytes, deadline: float) -> None:
        self._deadline = deadline
        self._data = data[data.find(b"%PDF-") :]
        self._places: dict[int, int | _Packed] = {}
        self._objects: dict[int, Any] = {}
        self._packs: dict[int, list[bytes]] = {}
        self._unpacked = 0
        start = _parse(self._data, self._data.rindex(b"startxref") + len(b"startxref"))[0]
        trailer = self._read_index(start)
        # Each edit of a file adds an index, which names the one before. The newest entry wins.
        seen, newer = {start}, trailer
        while "Prev" in newer and newer["Prev"] not in seen:
            seen.add(newer["Prev"])
            newer = self._read_index(newer["Prev"])
        if "Encrypt" in trailer:
            raise ValueError("the file is encrypted")
        self.root = self.get(trailer, "Root")

    def check_limits(self) -> None:
        if time.monotonic() > self._deadline or len(self._places) > _MOST_OBJECTS:
            raise ValueError("out of time, or too many objects")

    def _read_index(self, start: int) -> Any:
        """Note the places that an index gives, and return its dictionary."""
        if not self._data[start : start + 20].lstrip().startswith(b"xref"):
            return self._read_packed_index(self._object_at(start))
        end = self._data.index(b"trailer", start)
        number = 0
        lines = re.compile(rb"\b(\d{1,10}) +\d+ *([nf]?)").finditer(self._data, start, end)
        for first, use in map(re.Match.groups, islice(lines, _MOST_OBJECTS + 1)):
            if use == b"n":
                self._places.setdefault(number, int(first))
            number = number + 1 if use else int(first)  # a line without a letter starts a run
        self.check_limits()
        trailer = _parse(self._data, end + len(b"trailer"))[0]
        if "XRefStm" in trailer:
            self._read_packed_index(self._object_at(trailer["XRefStm"]))
        return trailer

    def _read_packed_index(self, index: Any) -> Any:
        data, runs = self.stream(index), index.get("Index", [0, index["Size"]])
        kind_end, place_end, width = accumulate(index["W"])
        numbers = (
            n for first, size in zip(runs[::2], runs[1::2]) for n in range(first, first + size)
        )
        for number, at in zip(islice(numbers, _MOST_OBJECTS + 1), range(0, len(data), width)):
            kind = data[at + kind_end - 1] if kind_end else 1
            place = int.from_bytes(data[at + kind_end : at + place_end], "big")
            if kind == 1:
                self._places.setdefault(number, place)
            elif kind == 2:
                position = int.from_bytes(data[at + place_end : at + width], "big")
                self._places.setdefault(number, _Packed(place, position))
        self.check_limits()
        return index

    def _object_at(self, start: int) -> Any:
        head = re.compile(rb"\s*\d+\s+\d+\s+obj").match(self._data, start)
        if not head:
            raise ValueError("the index is wrong")
        value, end = _parse(self._data, head.end())
        if stream := re.compile(rb"\s*stream\r?\n?").match(self._data, end):
            value[_STREAM] = stream.end()
        return value

    def _packed_object(self, place: _Packed) -> Any:
        if place.stream not in self._packs:
            pack = self.resolved(_Reference(place.stream))
            data, first = self.stream(pack), self.get(pack, "First")
            starts = [first + int(offset) for offset in data[:first].split()[1::2]]
            self._packs[place.stream] = [data[a:b] for a, b in zip(starts, [*starts[1:], None])]
        return _parse(self._packs[place.stream][place.position], 0)[0]

    def resolved(self, value: Any) -> Any:
        """Return the object that a reference names, or any other value as it is."""
        if not isinstance(value, _Reference):
            return value
        if value.number not in self._objects and value.number in self._places:
            self.check_limits()
            place = self._places[value.number]
            found = self._object_at(place) if isinstance(place, int) else self._packed_object(place)
            self._objects[value.number] = found
        return self._objects.get(value.number)

    def get(self, holder: Any, *path: str) -> Any:
        """Follow keys from one dictionary to the next. Return None if one is missing."""
        for key in path:
            holder = self.resolved(holder.get(key)) if isinstance(holder, dict) else None
        return holder

    def items(self, holder: Any, key: str) -> list[Any]:
        """Return the items of an array. A single value counts as an array of one."""
        found = self.get(holder, key)
        items = map(self.resolved, found if isinstance(found, list) else [found])
        return [item for item in items if item is not None]

    def stream(self, holder: Any) -> bytes:
        data = self._data[holder[_STREAM] : holder[_STREAM] + self.get(holder, "Length")]
        for packing in self.items(holder, "Filter"):
            if packing == "ASCII85Decode":
                from base64 import a85decode

                data = a85decode(data.partition(b"~>")[0])
            elif packing == "FlateDecode":
                try:
                    data = zlib.decompressobj().decompress(data, MAX_PAGE + 1)
                except zlib.error as error:
                    raise ValueError("a stream is damaged") from error
            else:
                raise ValueError("an unusual compression")
        self._unpacked += len(data)
        if len(data) > MAX_PAGE or self._unpacked > _MOST_UNPACKED:
            raise ValueError("too much to unpack")
        if (self.get(holder, "DecodeParms", "Predictor") or 1) > 1:
            return _summed_rows(data, self.get(holder, "DecodeParms", "Columns"))
        return data

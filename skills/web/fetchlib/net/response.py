"""Read an HTTP response: its head, and its body whole or not at all.

http.client is not used here. It takes a 103 for the answer, gives up on headers after a malformed
line, and reads a body of the wrong length without a word. It is also slow to load.

An odd reply is read as curl reads it, except where curl would lose a page that is all there: a
malformed header is passed over, a length that proves too small is not believed, every gzip member
is read, and a few stray bytes after the last one are no error. web_search.py does the same.
"""

from __future__ import annotations

import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BufferedReader
from itertools import chain
from socket import SHUT_WR, socket, timeout

from fetchlib.base import jobs, limits
from fetchlib.errors import ELSEWHERE, UNAVAILABLE, UNREADABLE, Failure, Transient

_MAX_HEAD = 256 * 1024  # bytes
_MAX_INTERIM = 20  # responses such as 103 Early Hints before the real one
_HURRY = 0.5  # seconds for a body that is only of use if it comes at once
_LINGER = 0.03  # seconds for an unwanted body, so that its connection can serve again
_MAX_UNWANTED = 16 * 1024  # bytes of such a body
_SILENCE = 1  # seconds after which a body without a known end is probably over
_MAX_ENCODINGS = 3
_CHUNK = 1 << 16  # bytes
_HEX = b"0123456789abcdefABCDEF"
_GZIP_START = 0x1F
_MAX_STRAY = 64  # bytes after the compressed data, as of a comment that the server appends
_WITH_HEADER = 47  # zlib's code for data that has a gzip or zlib header
_BARE = -15  # and for data without one


def _not_http() -> Failure:
    return Failure(UNAVAILABLE, "the server's reply is not valid HTTP", ELSEWHERE)


def _cut_off() -> Failure:
    return Transient("the download was cut off, so it is incomplete")


def _words(value: str) -> list[str]:
    return value.lower().replace(",", " ").split()


def _read_status(stream: BufferedReader) -> tuple[bytes, int]:
    """Return the version, such as HTTP/1.1, and the code."""
    line = stream.readline(_MAX_HEAD)
    if not line:
        raise ConnectionResetError
    version, code, *_ = [*line.split(None, 2), b"", b""]
    if not version.startswith(b"HTTP/") or not code.isdigit() or len(code) != 3:
        raise _not_http()
    return version, int(code)


def _read_fields(stream: BufferedReader) -> list[tuple[str, str]]:
    fields: list[tuple[str, str]] = []
    left = _MAX_HEAD
    while True:
        line = stream.readline(left).decode("latin-1")
        left -= len(line)
        if not line.endswith("\n"):
            raise _cut_off() if left else _not_http()
        if not line.strip("\r\n"):
            return fields
        name, colon, value = line.partition(":")
        name = name.strip().lower()
        is_framing = name in ("content-length", "transfer-encoding")
        if line[0] in " \t" and fields and not is_framing:
            fields[-1] = fields[-1][0], f"{fields[-1][1]} {line.strip()}"
        elif colon:
            fields.append((name, value.strip(" \t\r\n")))


class Response:
    """`connection` is the socket under `stream`, if there is one."""

    def __init__(
        self,
        connection: socket | None,
        stream: BufferedReader,
        deadline: float,
        has_body: bool = True,
    ) -> None:
        self._connection = connection
        self._stream = stream
        self._deadline = deadline
        for _ in range(_MAX_INTERIM):
            version, self.status = _read_status(stream)
            self.fields = _read_fields(stream)
            if self.status >= 200:
                break
        else:
            raise _not_http()
        self.headers = dict(reversed(self.fields))  # by lower-case name; the first wins
        self.may_be_cut = False  # known once the body has been read
        self._has_body = has_body and self.status not in (204, 304)
        self._is_chunked = self._has_body and "chunked" in self.words("transfer-encoding")
        self._stays_open = version == b"HTTP/1.1" and "close" not in self.words("connection")
        self._is_compressed = False
        self._has_hung_up = False
        self._was_begun = False
        self._ended_as_stated = False

    def words(self, name: str) -> list[str]:
        """The items of a list, which may be spread over several headers."""
        return [word for field, value in self.fields if field == name for word in _words(value)]

    def address_in(self, name: str) -> str:
        """A header that holds a URL, which servers write in UTF-8."""
        return self.headers.get(name, "").encode("latin-1").decode(errors="surrogateescape")

    @property
    def length(self) -> int | None:
        if not self._has_body:
            return 0
        figures = [word for word in self.words("content-length") if word.isdecimal()]
        if not figures or self._is_chunked:
            return None
        return max(int(figure[:19]) for figure in figures)

    def hurry(self, seconds: float = _HURRY) -> None:
        """Wait no longer than this for the rest of the response."""
        self._deadline = min(self._deadline, time.monotonic() + seconds)
        if self._connection:
            self._connection.settimeout(seconds)

    def release(self) -> bool:
        """Stop reading. Return whether the connection is ready for another request.

        A short body that nobody wanted, such as a redirect's, is skipped if it has arrived.
        """
        with self._stream, suppress(OSError, Failure):
            if not self._stays_open:
                return False
            self.hurry(_LINGER)
            if not self._was_begun and (self.length or 0) <= _MAX_UNWANTED:
                list(self.packed_pieces(_MAX_UNWANTED))
            if self._ended_as_stated and self._is_chunked:
                _read_fields(self._stream)  # the trailer
            return self._ended_as_stated
        return False

    def _receive(self, most: int) -> bytes:
        if time.monotonic() > self._deadline:
            raise TimeoutError
        try:
            return self._stream.read1(most)
        except OSError as error:
            answers_hang_up = self._has_hung_up and not isinstance(error, timeout)
            if not ("EOF" in str(error) or answers_hang_up):
                raise
            self.may_be_cut = True  # as when TLS ends without its closing message
            return b""

    def _counted(self, length: int) -> Iterator[bytes]:
        """A length that proves too small is not believed."""
        size = 0
        while size < length:
            piece = self._receive(_CHUNK)
            if not piece:
                raise _cut_off()
            if not piece[length - size :].strip():
                piece = piece[: length - size]
            size += len(piece)
            yield piece
        if size == length:
            self._ended_as_stated = True
        else:
            yield from self._until_closed()

    def _hang_up(self) -> None:
        """Say that no request will follow. The base class does so and leaves TLS readable."""
        if self._connection:
            self._has_hung_up = True
            socket.shutdown(self._connection, SHUT_WR)

    def _until_closed(self) -> Iterator[bytes]:
        """A careless server waits for our next request in place of closing, until we hang up."""
        while True:
            timer = jobs.later(_SILENCE, self._hang_up) if self._stays_open else None
            piece = self._receive(_CHUNK)
            if timer:
                timer.cancel()
            if not piece:
                return
            yield piece

    def _chunked(self) -> Iterator[bytes]:
        while True:
            line = self._stream.readline(_CHUNK)
            digits = line.partition(b";")[0].strip()
            if not digits or digits.strip(_HEX) or not line.endswith(b"\n"):
                raise _cut_off()
            left = int(digits, 16)
            if not left:
                self._ended_as_stated = True
                return
            while left:
                piece = self._receive(min(left, _CHUNK))
                if not piece:
                    raise _cut_off()
                left -= len(piece)
                yield piece
            if self._stream.readline(2).strip():
                raise _cut_off()  # the chunk is not of its stated size

    def _framed(self) -> Iterator[bytes]:
        self._was_begun = True
        if self.length is not None:
            return self._counted(self.length)
        return self._chunked() if self._is_chunked else self._until_closed()

    def packed_pieces(self, limit: int) -> Iterator[bytes]:
        return _bounded(self._framed(), limit)

    def pieces(self, limit: int = limits.MAX_FILE) -> Iterator[bytes]:
        """The body, decompressed. `limit` bounds what is received, however little it unpacks to."""
        pieces = self.packed_pieces(limit)
        encodings = self.words("content-encoding") + self.words("transfer-encoding")
        for encoding in encodings[:_MAX_ENCODINGS]:
            if encoding in ("gzip", "x-gzip", "deflate"):
                pieces = _inflated(pieces)
                self._is_compressed = True
            elif encoding in ("br", "zstd", "compress"):
                cause = f"the server sent {encoding} compression, which was not asked for"
                raise Failure(UNREADABLE, cause, ELSEWHERE)
        return pieces

    def opening(self, most: int) -> bytes:
        """Return the body, or as soon as it has more than `most` bytes, what has come."""
        data = bytearray()
        for piece in self.pieces(max(most, limits.MAX_FILE)):
            data += piece
            if len(data) > most:
                break
        return bytes(data)

    def read(self) -> bytes:
        data = bytearray()
        declared = self.length or 0
        if declared > limits.MAX_FILE:
            is_pdf = "pdf" in self.headers.get("content-type", "")
            limits.check_size(declared, b"%PDF-" if is_pdf else b"")
        for piece in self.pieces():
            data += piece
            knows_format = len(data) >= limits.OPENING
            limits.check_size(max(len(data), declared if knows_format else 0), data)
        body = bytes(data)
        is_framed = self.length is not None or self._is_chunked or self._is_compressed
        if not is_framed:
            from fetchlib.net.endings import stops_short

            self.may_be_cut |= stops_short(body, self.headers.get("content-type", ""))
        return body


def _bounded(pieces: Iterator[bytes], limit: int) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        yield piece
        size += len(piece)
        if size > limit:
            raise limits.over(limit)


def _has_header(data: bytes) -> bool:
    """Servers send `deflate` both with zlib's header and without."""
    if data[0] == _GZIP_START:
        return True
    return data[0] & 0x8F == 8 and (len(data) < 2 or (data[0] * 256 + data[1]) % 31 == 0)


def _check_stray(pieces: Iterable[bytes]) -> None:
    """More than padding and a stray line is a part of the page that was not compressed."""
    size = 0
    for piece in pieces:
        size += len(piece.translate(None, b"\0\t\n\r "))
        if size > _MAX_STRAY:
            raise zlib.error


def _inflated(pieces: Iterator[bytes]) -> Iterator[bytes]:
    inflater = None
    for data in pieces:
        while data:
            if inflater is None:
                inflater = zlib.decompressobj(_WITH_HEADER if _has_header(data) else _BARE)
            elif inflater.eof:
                if data[0] != _GZIP_START:
                    _check_stray(chain([data], pieces))
                    return
                inflater = zlib.decompressobj(_WITH_HEADER)
            yield inflater.decompress(data, 16 * _CHUNK)
            data = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
    if inflater:
        yield inflater.flush()
        if not inflater.eof:
            raise _cut_off()

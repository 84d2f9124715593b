"""Read a response's body whole, or not at all."""

from __future__ import annotations

import time
import zlib
from collections.abc import Iterator
from http.client import HTTPResponse, IncompleteRead

from fetchlib.errors import UNREADABLE, Failure, over_limit

MAX_PAGE = 20 * 1024 * 1024
MAX_PDF = 50 * 1024 * 1024
_CHUNK = 1 << 16


def is_pdf(data: bytes | bytearray) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n\0").startswith(b"%PDF-")


def check_size(size: int, opening: bytes | bytearray) -> None:
    if size > MAX_PAGE and (size > MAX_PDF or not is_pdf(opening)):
        raise over_limit("50 MB for a PDF" if is_pdf(opening) else "20 MB")


def _received(response: HTTPResponse, deadline: float) -> Iterator[bytes]:
    # http.client takes Content-Length on trust both ways. Counting here shows a short body, and reads on past a low figure.
    declared, response.length = response.length, None
    size = 0
    while size != declared:
        if time.monotonic() > deadline:
            raise TimeoutError
        chunk = response.read1(_CHUNK)
        if declared and size + len(chunk) > declared > size and not chunk[declared - size :].strip():
            chunk = chunk[: declared - size]
        if not chunk:
            break
        size += len(chunk)
        check_size(size, b"%PDF-")
        yield chunk
    if declared and size < declared:
        raise IncompleteRead(b"")


def _inflated(chunks: Iterator[bytes]) -> Iterator[bytes]:
    inflater = None
    for data in chunks:
        while data:
            if inflater is None:
                has_header = data[0] == 0x1F or (data[0] & 0x8F == 8 and (len(data) < 2 or (data[0] * 256 + data[1]) % 31 == 0))
                inflater = zlib.decompressobj(47 if has_header else -15)
            elif inflater.eof:
                if data[0] != 0x1F:
                    return  # padding after the last gzip member
                inflater = zlib.decompressobj(47)
            yield inflater.decompress(data, 16 * _CHUNK)
            data = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
    if inflater:
        yield inflater.flush()
        if not inflater.eof:
            raise IncompleteRead(b"")


def read(response: HTTPResponse, deadline: float) -> bytes:
    declared = response.length or 0
    check_size(declared, b"%PDF-" if "pdf" in response.headers.get("Content-Type", "pdf") or declared <= MAX_PDF else b"")
    chunks = _received(response, deadline)
    for encoding in response.headers.get("Content-Encoding", "").lower().replace(",", " ").split()[:3]:
        if encoding in ("gzip", "x-gzip", "deflate"):
            chunks = _inflated(chunks)
        elif encoding in ("br", "zstd", "compress"):
            raise Failure(UNREADABLE, f"the server sent {encoding} compression, which was not asked for", "Try another source.")
    data = bytearray()
    for chunk in chunks:
        data += chunk
        check_size(max(len(data), declared if len(data) > 8 else 0), data)
    return bytes(data)

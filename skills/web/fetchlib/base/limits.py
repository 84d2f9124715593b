"""How large a download may be."""

from __future__ import annotations

from fetchlib.errors import Failure, over_limit

MEGABYTE = 1024 * 1024
MAX_PAGE = 20 * MEGABYTE
MAX_FILE = 50 * MEGABYTE  # a PDF or an Office file
MAX_DOWNLOAD = 2048 * MEGABYTE
OPENING = 1024  # bytes that tell a file's format
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # how .hwp, .doc and .xls files start


def is_pdf(data: bytes | bytearray) -> bool:
    """Readers accept junk before the signature. A page that only mentions it lacks the rest."""
    signature = data.find(b"%PDF-", 0, OPENING)
    if signature < 0:
        return False
    if not data[:signature].strip(b"\xef\xbb\xbf \t\r\n\0"):
        return True
    has_object = b" obj" in data[signature : signature + OPENING]
    is_whole = len(data) > MAX_PAGE or b"%%EOF" in data[-32:]
    return has_object and is_whole


def is_zip(data: bytes | bytearray) -> bool:
    return data.startswith(b"PK\x03\x04")


def over(limit: int) -> Failure:
    return over_limit(f"{limit // MEGABYTE:,} MB")


def check_size(size: int, opening: bytes | bytearray) -> None:
    if size <= MAX_PAGE:
        return
    if not (b"%PDF-" in opening[:OPENING] or is_zip(opening) or opening[:8] == COMPOUND_FILE):
        raise over(MAX_PAGE)
    if size > MAX_FILE:
        raise over_limit("50 MB for a PDF or an Office file")

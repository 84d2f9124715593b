"""Documents that are not read, each refused under its own name."""

from __future__ import annotations

import re

from fetchlib.base.limits import COMPOUND_FILE, OPENING, is_zip
from fetchlib.base.records import Download, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats import plain
from fetchlib.formats.package import Package, encrypted

_CONVERT = "Look for a PDF version, or get it with --download FILE and convert it"
_LIBREOFFICE = f"{_CONVERT} (LibreOffice: soffice --convert-to pdf FILE)."
_BY_OPENING = (
    (b"{\\rtf", "a Rich Text file (.rtf)"),
    (b"HWP Document File V", "an HWP 3 file, from Hangul 97 or earlier"),
    (b"<HWPML", "an HWPML file, Hangul's old XML form"),
)
_BY_PART = (
    ("xl/workbook.bin", "a binary Excel workbook (.xlsb)"),
    ("visio/document.xml", "a Visio drawing (.vsdx)"),
    ("Index/Document.iwa", "an Apple Pages, Numbers or Keynote file"),
)
_OPEN_DOCUMENT = rb"application/vnd\.oasis\.opendocument\.(text|spreadsheet|presentation|graphics)"
_BY_STREAM = (
    ("__properties_version1.0", "an Outlook message (.msg)"),
    ("PowerPoint Document", "an old PowerPoint file (.ppt)"),
    ("WordDocument", "an old Word file (.doc)"),
    ("Workbook", "an old Excel file (.xls)"),
)


def _names(data: bytes, deadline: float) -> list[str]:
    if data.startswith(COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise encrypted()
        return [name for stream, name in _BY_STREAM if stream.encode("utf-16-le") in data]
    if not is_zip(data):
        return [name for sign, name in _BY_OPENING if sign in data[:OPENING]]
    package = Package(data, deadline)
    stated = next(package.chunks("mimetype"), b"") if package.has("mimetype") else b""
    if kind := re.match(_OPEN_DOCUMENT, stated):
        return [f"an OpenDocument {kind[1].decode()} file"]
    return [name for part, name in _BY_PART if package.has(part)]


def read(download: Download, request: Request) -> Source:
    names = _names(download.data, request.deadline)
    if not names or request.raw:
        return plain.read(download, request)  # which refuses what is binary
    remedy = f"{_CONVERT} with Hangul." if "HWP" in names[0] else _LIBREOFFICE
    raise Failure(UNREADABLE, f"this is {names[0]}, which is not read", remedy)

"""Documents that are not read, each refused under its own name."""

from __future__ import annotations

from fetchlib.base.limits import COMPOUND_FILE, OPENING, is_zip
from fetchlib.base.records import Download, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats import plain
from fetchlib.formats.package import encrypted

_CONVERT = "Look for a PDF version, or get it with --download FILE and convert it"
_LIBREOFFICE = f"{_CONVERT} (LibreOffice: soffice --convert-to pdf FILE)."
_ODF = b"mimetypeapplication/vnd.oasis.opendocument."
_BY_OPENING = (
    (_ODF + b"text", "an OpenDocument text (.odt)"),
    (_ODF + b"spreadsheet", "an OpenDocument spreadsheet (.ods)"),
    (_ODF + b"presentation", "an OpenDocument presentation (.odp)"),
    (_ODF, "an OpenDocument file"),
    (b"{\\rtf", "a Rich Text file (.rtf)"),
    (b"HWP Document File V", "an HWP 3 file, from Hangul 97 or earlier"),
    (b"<HWPML", "an HWPML file, Hangul's old XML form"),
)
_BY_PART = (
    (b"xl/workbook.bin", "a binary Excel workbook (.xlsb)"),
    (b"visio/document.xml", "a Visio drawing (.vsdx)"),
    (b"Index/Document.iwa", "an Apple Pages, Numbers or Keynote file"),
    (b"META-INF/manifest.xml", "an OpenDocument file"),
)
_BY_STREAM = (
    ("__properties_version1.0", "an Outlook message (.msg)"),
    ("PowerPoint Document", "an old PowerPoint file (.ppt)"),
    ("WordDocument", "an old Word file (.doc)"),
    ("Workbook", "an old Excel file (.xls)"),
)


def read(download: Download, request: Request) -> Source:
    data = download.data
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise encrypted()
    names = [name for sign, name in _BY_OPENING if sign in data[:OPENING]]
    if is_zip(data):
        names += [name for part, name in _BY_PART if part in data]
    elif data.startswith(COMPOUND_FILE):
        names += [name for stream, name in _BY_STREAM if stream.encode("utf-16-le") in data]
    if not names or request.raw:
        return plain.read(download, request)  # which refuses what is binary
    remedy = f"{_CONVERT} with Hangul." if "HWP" in names[0] else _LIBREOFFICE
    raise Failure(UNREADABLE, f"this is {names[0]}, which is not read", remedy)

"""Bytes to a Source.

A format is a module with `read(download, request) -> Source`, and a row here. The first row whose
test holds wins, and only its module is loaded.
"""

import re
from collections.abc import Callable
from functools import partial
from importlib import import_module

from fetchlib.base import jobs
from fetchlib.base.limits import COMPOUND_FILE, MAX_PAGE, is_pdf, is_zip
from fetchlib.base.records import Download, Request, Source
from fetchlib.errors import over_limit


def _zip_with(*patterns: str) -> Callable[[Download], bool]:
    """A test for an archive that has a part of each name, in lower case."""

    def fits(download: Download) -> bool:
        if not is_zip(download.data):
            return False
        from fetchlib.formats.package import Package

        names = Package(download.data, 0).parts
        return all(any(re.fullmatch(pattern, name) for name in names) for pattern in patterns)

    return fits


def _is_unread(download: Download) -> bool:
    if download.data.startswith((COMPOUND_FILE, b"{\\rtf", b"HWP Document File V")):
        return True
    return is_zip(download.data) or b"<HWPML " in download.data[:300]


def _is_notebook(download: Download) -> bool:
    if not download.data[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return False
    return download.url.partition("?")[0].endswith(".ipynb") or b'"nbformat"' in download.data


FORMATS: tuple[tuple[str, Callable[[Download], bool]], ...] = (
    ("office.docx", _zip_with(r"word/[^/]+\.xml")),
    ("office.xlsx", _zip_with(r"xl/[^/]+\.xml")),
    ("office.pptx", _zip_with(r"ppt/[^/]+\.xml")),
    ("hangul.hwpx", _zip_with(r"contents/section\d+\.xml")),
    ("hangul.hwp", lambda got: got.data.startswith(COMPOUND_FILE) and b"HWP Document" in got.data),
    ("epub", _zip_with("meta-inf/container.xml", r".*\.opf")),
    ("unread", _is_unread),
    ("pdf", lambda download: is_pdf(download.data)),
    ("ipynb", _is_notebook),
    ("plain", lambda download: True),  # HTML, prose or data; it refuses what is binary
)


def read_download(download: Download, request: Request) -> Source:
    name = next(name for name, fits in FORMATS if fits(download))
    reader = import_module(f"fetchlib.formats.{name}")
    source: Source = jobs.freeing_memory(partial(reader.read, download, request))
    if len(source.text) > MAX_PAGE:
        raise over_limit("20 MB of text")
    return source

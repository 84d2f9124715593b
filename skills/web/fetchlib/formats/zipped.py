"""Tell an Office file or an EPUB by its main part, and hand it to the module that reads it.

Such a module has `read(package, main_part) -> Source`.
"""

from __future__ import annotations

from importlib import import_module

from fetchlib.base.limits import OLD_OFFICE
from fetchlib.base.records import Download, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats import plain
from fetchlib.formats.package import Package, encrypted

_BY_FOLDER = {"word": "office.docx", "xl": "office.xlsx", "ppt": "office.pptx"}
_USUAL = ("word/document.xml", "xl/workbook.xml", "ppt/presentation.xml")
_EPUB_MAIN = "META-INF/container.xml"
_SIGNS = (b"[Content_Types].xml", b"_rels/", b"word/", b"xl/", b"ppt/", _EPUB_MAIN.encode())


def _refusal_of_old(data: bytes) -> Failure:
    if "EncryptedPackage".encode("utf-16-le") in data:
        return encrypted()
    cause = "this is an old binary Office file (such as .doc, .xls or .ppt), which is not read"
    remedy = "Get it with --download FILE and convert it, or look for a newer or a PDF version."
    return Failure(UNREADABLE, cause, remedy)


def _kind_and_main(package: Package) -> tuple[str, str]:
    if package.has(_EPUB_MAIN):
        return "epub", _EPUB_MAIN
    main = next(iter(package.targets("", "officeDocument") or filter(package.has, _USUAL)), "")
    kind = _BY_FOLDER.get(main.partition("/")[0], "")
    return (kind, main) if main.endswith(".xml") else ("", "")


def read(download: Download, request: Request) -> Source:
    if download.data.startswith(OLD_OFFICE):
        raise _refusal_of_old(download.data)
    if not any(sign in download.data for sign in _SIGNS):
        return plain.read(download, request)  # which refuses it as any binary file
    package = Package(download.data, request.deadline)
    kind, main = _kind_and_main(package)
    if not kind:
        return plain.read(download, request)
    source: Source = import_module(f"fetchlib.formats.{kind}").read(package, main)
    return source

"""An EPUB book: its chapters in reading order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Download, Request, Source
from fetchlib.formats import charset
from fetchlib.formats.package import Package, beside, encrypted
from fetchlib.formats.xml_tree import attribute
from fetchlib.markup.fragment import markdown_of

_VOID = "area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr"
# To an HTML parser, <title/> or <script/> is a start tag that swallows the chapter.
_SELF_CLOSED = rf"<(?!(?:{_VOID})\b)([A-Za-z][\w:-]{{0,30}})((?:\s[^<>]*)?)/>"


def _chapters(book: Element, part: str) -> Iterator[tuple[str, str]]:
    """The name and type of each."""
    items = {item.get("id"): item for item in book.findall("manifest/item")}
    for entry in book.findall("spine/itemref"):
        item = items.get(entry.get("idref"), Element(""))
        yield beside(part, item.get("href", "")), item.get("media-type", "html")


def _markdown(package: Package, name: str) -> str:
    data = b"".join(package.chunks(name))
    declared = re.match(rb"""\s*<\?xml[^>]{0,99}encoding=["']([\w-]{1,30})""", data)
    label = declared[1].decode() if declared else "utf-8"
    html, notes = charset.decode(data, f"text/html; charset={label}", True, "")
    for note in notes:
        package.note(note)
    return markdown_of(re.sub(_SELF_CLOSED, r"<\1\2></\1>", html), "")


def read(download: Download, request: Request) -> Source:
    package = Package(download.data, request.deadline)
    part = attribute(package.xml("META-INF/container.xml"), "rootfiles/rootfile", "full-path")
    book = package.xml(part)
    locks = package.optional_xml("META-INF/encryption.xml").iter("CipherReference")
    locked = {beside("", lock.get("URI", "")) for lock in locks}  # often only fonts
    texts = []
    for name, kind in _chapters(book, part):
        if name in locked:
            raise encrypted()
        if not package.has(name):
            package.left_out["chapters that the file lacks"] += 1
        elif kind.startswith("image/"):
            package.left_out["pictures"] += 1
        else:
            texts.append(package.counted(_markdown(package, name)))
    authors = ", ".join(creator.text or "" for creator in book.findall("metadata//creator"))
    source = package.source(texts, book.findtext("metadata//title", ""), authors)
    return source._replace(published=iso_date(book.findtext("metadata//date", "")))

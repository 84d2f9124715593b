"""An HWPX file: its sections in order, and the shapes and lists that its header defines."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from fetchlib.base.records import Download, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats import rich_text
from fetchlib.formats.hangul.body import FORM_NAMES, OPEN_COPY, Body, Definitions, Head
from fetchlib.formats.numbering import LEVELS
from fetchlib.formats.package import Package
from fetchlib.formats.xml_tree import Parser, attribute

_STYLES = {
    "bold": rich_text.BOLD,
    "italic": rich_text.ITALIC,
    "supscript": rich_text.RAISED,
    "subscript": rich_text.LOWERED,
}
_NOT_STRUCK = ("", "NONE", "3D")  # Hangul writes the last for plain text


def _shapes(header: Element) -> Definitions:
    shapes = Definitions()
    for shape in header.iter("charPr"):
        style = sum(mark for tag, mark in _STYLES.items() if shape.find(tag) is not None)
        is_struck = attribute(shape, "strikeout", "shape") not in _NOT_STRUCK
        shapes.styles[shape.get("id", "")] = style | rich_text.STRUCK if is_struck else style
    for numbering in header.iter("numbering"):
        heads = {head.get("level"): head for head in numbering.iter("paraHead")}
        levels = [
            {
                "numFmt": FORM_NAMES.get(head.get("numFormat", ""), ""),
                "lvlText": head.text or "",
                "start": head.get("start", "").lstrip("0"),
            }
            for head in (heads.get(str(n + 1), Element("")) for n in range(LEVELS))
        ]
        shapes.add_numbering(numbering.get("id", ""), levels)
    for bullet in header.iter("bullet"):
        shapes.add_bullet(bullet.get("id", ""), bullet.get("char", ""))
    for shape in header.iter("paraPr"):
        kind, key, level = (attribute(shape, ".//heading", n) for n in ("type", "idRef", "level"))
        shapes.heads[shape.get("id", "")] = Head(kind, key, level)
    return shapes


def _sections(package: Package) -> list[str]:
    contents = package.optional_xml("Contents/content.hpf")
    items = {item.get("id"): item.get("href", "") for item in contents.iter("item")}
    listed = [items.get(entry.get("idref"), "") for entry in contents.iter("itemref")]
    stored = sorted(package.parts, key=lambda name: (len(name), name))
    found = (re.search(r"(?:^|contents/)(section\d+\.xml)$", n.lower()) for n in listed + stored)
    return list(dict.fromkeys(f"Contents/{name[1]}" for name in found if name))


def read(download: Download, request: Request) -> Source:
    package = Package(download.data, request.deadline)
    if package.optional_xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        cause = "this HWPX file is locked by a password, or is a distribution document (배포용)"
        raise Failure(UNREADABLE, cause, OPEN_COPY)
    shapes = _shapes(package.optional_xml("Contents/header.xml"))
    sections = (Parser({"p"}).read(package.chunks(name)) for name in _sections(package))
    return Body(package, shapes).source(paragraph for section in sections for paragraph in section)

"""The records of HWP 5, and its paragraphs as the elements that HWPX would have for them."""

from __future__ import annotations

import re
from bisect import bisect, bisect_left
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from fetchlib.formats.hangul.compound import integer, integers
from fetchlib.formats.package import Conversion
from fetchlib.formats.xml_tree import check_nesting, damaged

_PARAGRAPH, _TEXT, _STYLE_CHANGES, _CONTROL, _LIST = 66, 67, 68, 71, 72
_SHAPE, _TABLE, _EQUATION = 76, 77, 88
_UNREAD = {84: "ole", 85: "pic", 90: "ole", 91: "edit", 93: "memo"}
_LONG = 4095  # a size that says that the true one follows
# Text, a code that is eight units wide, or one that is one unit wide.
_PIECE = rb"(?s)((?:.[\xd8-\xdb]..|[^\0-\x1f].|.[^\0]){1,4000})|[\1-\t\x0b\x0c\x0e-\x17]\0.{14}|.."
_SIGNS = {4: "fieldEnd", 9: "tab", 10: "lineBreak", 30: "nbSpace", 31: "fwSpace"}
_WITH_CONTROL = frozenset([1, 2, 3, 11, 12, *range(14, 19), 21, 22, 23])
_HOLDERS = {
    b"fn  ": "footNote",
    b"en  ": "endNote",
    b"head": "header",
    b"foot": "footer",
    b"tcmt": "hiddenComment",
    b"tbl ": "tbl",
}
_CELL = {"cellAddr": {"colAddr": 8, "rowAddr": 10}, "cellSpan": {"colSpan": 12, "rowSpan": 14}}


class Record(NamedTuple):
    tag: int
    data: bytes
    children: list[Record]


def records(data: bytes, conversion: Conversion) -> Iterator[Record]:
    """Each outermost one, when it is complete."""
    offset = count = 0
    around: list[tuple[int, Record]] = []
    while offset < len(data):
        head, offset = integer(data, offset, 4), offset + 4
        level, size = head >> 10 & 1023, head >> 20
        if size == _LONG:
            size, offset = integer(data, offset, 4), offset + 4
        record = Record(head & 1023, data[offset : offset + size], [])
        offset += size
        if offset > len(data):
            raise damaged("a record is cut short")
        if around and level <= around[0][0]:
            yield around[0][1]
            count = 0
        while around and level <= around[-1][0]:
            around.pop()
        if around:
            around[-1][1].children.append(record)
        around.append((level, record))
        count += 1
        check_nesting(len(around), count)
        conversion.check_time()
    yield from (record for _, record in around[:1])


def string(data: bytes, offset: int) -> str:
    return data[offset + 2 : offset + 2 + 2 * integer(data, offset)].decode("utf-16-le", "replace")


def _fill(holder: Element, record: Record) -> None:
    """A list's paragraphs follow it as siblings. The lists of a table's grid are its cells."""
    is_grid, paragraphs = False, Element("")
    for child in record.children:
        is_grid = is_grid or child.tag == _TABLE
        if child.tag == _LIST:
            owner = SubElement(SubElement(holder, "tr"), "tc") if is_grid else holder
            for tag, fields in _CELL.items() if is_grid else ():
                SubElement(
                    owner, tag, {key: str(integer(child.data, at)) for key, at in fields.items()}
                )
            paragraphs = SubElement(owner, "subList")
        elif child.tag == _PARAGRAPH:
            paragraphs.append(paragraph(child))
        elif child.tag == _SHAPE:
            _fill(holder, child)
        elif child.tag == _EQUATION:
            SubElement(holder, "script").text = string(child.data, 4)
        elif child.tag in _UNREAD:
            SubElement(holder, _UNREAD[child.tag])


def _add_control(holder: Element, record: Record) -> None:
    data, name = record.data, record.data[:4][::-1]
    if name.startswith(b"%"):
        kind = "HYPERLINK" if name == b"%hlk" else ""
        field = SubElement(holder, "fieldBegin", type=kind, dirty=str(integer(data, 4) >> 15))
        SubElement(field, "stringParam", name="Command").text = string(data, 9)
    elif name == b"atno":
        kind = "PICTURE" if integer(data, 4) & 15 > 2 else "PAGE"
        SubElement(holder, "autoNum", numType=kind, num=str(integer(data, 8)))
    elif name in (b"tdut", b"tcps"):  # ruby, and characters that overlap
        SubElement(holder, "t").text = string(data, 4)
    elif name == b"secd":
        SubElement(holder, "secPr", outlineShapeIDRef=str(integer(data, 18)))
    else:
        _fill(SubElement(holder, _HOLDERS.get(name, "container")), record)


def paragraph(record: Record) -> Element:
    element = Element("p", paraPrIDRef=str(integer(record.data, 8)))
    parts = {child.tag: child.data for child in record.children}
    controls = (child for child in record.children if child.tag == _CONTROL)
    text, changes = parts.get(_TEXT, b""), integers(parts.get(_STYLE_CHANGES, b""))
    starts, styles = [2 * unit for unit in changes[::2]], dict(enumerate(changes[1::2], 1))
    for piece in re.finditer(_PIECE, text):
        (start, end), code = piece.span(), piece[0][0]
        if piece[1]:
            cuts = [start, *starts[bisect(starts, start) : bisect_left(starts, end)], end]
            for first, last in zip(cuts, cuts[1:]):
                run = SubElement(element, "t", charPrIDRef=str(styles.get(bisect(starts, first))))
                run.text = text[first:last].decode("utf-16-le", "replace")
        elif code in _SIGNS:
            SubElement(element, _SIGNS[code])
        elif code in _WITH_CONTROL and (control := next(controls, None)):
            _add_control(element, control)
    for control in controls:
        _add_control(element, control)
    element.extend(Element(_UNREAD[c.tag]) for c in record.children if c.tag in _UNREAD)
    return element

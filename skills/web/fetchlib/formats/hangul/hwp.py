"""An HWP 5 file: its records, and its paragraphs as the elements that HWPX would have for them.

Each stream is a list of records. A record has a tag, a level and data, and belongs to the nearest
earlier record of a lower level. A paragraph with a table in it looks like this:

    PARAGRAPH > TEXT, CONTROL "tbl " > TABLE, LIST (a cell), PARAGRAPH, LIST, PARAGRAPH

The numbers passed to `integer` are offsets in a record's data, from Hancom's description.
"""

from __future__ import annotations

import re
import zlib
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from fetchlib.base.records import Download, Request, Source
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats import rich_text, unread
from fetchlib.formats.hangul.body import FORMS, KINDS, OPEN_COPY, Body, Definitions, Head
from fetchlib.formats.hangul.compound import CompoundFile, integer, integers
from fetchlib.formats.numbering import LEVELS, Level
from fetchlib.formats.package import MAX_UNPACKED, Conversion
from fetchlib.formats.xml_tree import check_nesting, damaged

# The tags of records in the body.
_PARAGRAPH = 66
_TEXT = 67
_STYLE_CHANGES = 68
_CONTROL = 71
_LIST = 72
_SHAPE = 76
_TABLE = 77
_EQUATION = 88
_UNREAD = {84: "ole", 85: "pic", 90: "ole", 91: "edit", 93: "memo"}
_LONG = 4095  # a size that says that the true one follows
# A paragraph's text is UTF-16LE, in which a unit below 32 is a code.
_PIECE = rb"""(?sx)
    ( (?: .[\xd8-\xdb].. | [^\0-\x1f]. | .[^\0] ){1,4000} )  # text: surrogate pairs and other units
  | [\1-\t\x0b\x0c\x0e-\x17] \0 .{14}                        # a code that is eight units wide
  | ..                                                       # or one unit wide
"""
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

# The flags of the file's header.
_COMPRESSED = 1
_TRACKED = 1 << 14
_LOCKS = {
    1 << 1: "locked by a password",
    1 << 2: "a distribution document (배포용), whose text is encrypted",
    1 << 4 | 1 << 8 | 1 << 10: "locked by DRM or a certificate",
}
# The tags of records in DocInfo.
_CHARACTER_SHAPE = 21
_NUMBERING = 23
_BULLET = 24
_PARAGRAPH_SHAPE = 25
_STYLES = {0: rich_text.ITALIC, 1: rich_text.BOLD, 15: rich_text.RAISED, 16: rich_text.LOWERED}
_LAST_LINE_TYPE = 12  # text that is not struck may name a later one


class Record(NamedTuple):
    tag: int
    level: int
    data: bytes
    children: list[Record]


def records(data: bytes, conversion: Conversion) -> Iterator[Record]:
    """Yield each outermost record, with its descendants, as soon as it is complete."""
    offset = count = 0
    around: list[Record] = []
    while offset < len(data):
        head, offset = integer(data, offset, 4), offset + 4
        level, size = head >> 10 & 1023, head >> 20
        if size == _LONG:
            size, offset = integer(data, offset, 4), offset + 4
        record = Record(head & 1023, level, data[offset : offset + size], [])
        offset += size
        if offset > len(data):
            raise damaged("a record is cut short")
        if around and level <= around[0].level:
            yield around[0]
            count = 0
        while around and level <= around[-1].level:
            around.pop()
        if around:
            around[-1].children.append(record)
        around.append(record)
        count += 1
        check_nesting(len(around), count)
        conversion.check_time()
    yield from around[:1]


def _string(data: bytes, offset: int) -> str:
    return data[offset + 2 : offset + 2 + 2 * integer(data, offset)].decode("utf-16-le", "replace")


def _add_cell(table: Element, record: Record) -> Element:
    cell = SubElement(SubElement(table, "tr"), "tc")
    for tag, fields in _CELL.items():
        SubElement(cell, tag, {key: str(integer(record.data, at)) for key, at in fields.items()})
    return cell


def _fill(holder: Element, record: Record) -> None:
    """Add what a control holds. A list is a caption before the TABLE record, a cell after."""
    is_grid, paragraphs = False, Element("")
    for child in record.children:
        is_grid = is_grid or child.tag == _TABLE
        if child.tag == _LIST:
            paragraphs = SubElement(_add_cell(holder, child) if is_grid else holder, "subList")
        elif child.tag == _PARAGRAPH:
            paragraphs.append(paragraph(child))
        elif child.tag == _SHAPE:
            _fill(holder, child)
        elif child.tag == _EQUATION:
            SubElement(holder, "script").text = _string(child.data, 4)
        elif child.tag in _UNREAD:
            SubElement(holder, _UNREAD[child.tag])


def _add_control(holder: Element, record: Record) -> None:
    data, name = record.data, record.data[:4][::-1]
    if name.startswith(b"%"):
        kind = "HYPERLINK" if name == b"%hlk" else ""
        field = SubElement(holder, "fieldBegin", type=kind, dirty=str(integer(data, 4) >> 15))
        SubElement(field, "stringParam", name="Command").text = _string(data, 9)
    elif name == b"atno":
        kind = "PICTURE" if integer(data, 4) & 15 > 2 else "PAGE"
        SubElement(holder, "autoNum", numType=kind, num=str(integer(data, 8)))
    elif name in (b"tdut", b"tcps"):  # ruby, and characters that overlap
        SubElement(holder, "t").text = _string(data, 4)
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


def _stream(file: CompoundFile, name: str, flags: int) -> Iterator[Record]:
    data = file.stream(name)
    if flags & _COMPRESSED:
        inflater = zlib.decompressobj(-15)
        try:
            data = inflater.decompress(data, MAX_UNPACKED + 1)
        except zlib.error:
            data = b""
        file.count_unpacked(len(data))
        if not inflater.eof:
            raise damaged("its compressed text is corrupt")
    return records(data, file)


def _style(shape: bytes) -> int:
    bits = integer(shape, 46, 4)
    is_struck = bits >> 18 & 7 and bits >> 26 & 15 <= _LAST_LINE_TYPE
    style = sum(mark for bit, mark in _STYLES.items() if bits >> bit & 1)
    return style | rich_text.STRUCK if is_struck else style


def _levels(data: bytes) -> Iterator[Level]:
    """Read a numbering: seven levels and their starts, and in later versions three more."""
    offset = 0
    for count, gap in ((7, 2), (LEVELS - 7, 0)):
        levels = []
        for _ in range(count):
            form = FORMS.get(integer(data, offset) >> 5 & 15, "")
            levels.append({"numFmt": form, "lvlText": _string(data, offset + 12)})
            offset += 14 + 2 * integer(data, offset + 12)
        starts = integers(data[offset + gap : offset + gap + 4 * count].ljust(4 * count, b"\0"))
        yield from (level | {"start": str(start or 1)} for level, start in zip(levels, starts))
        offset += gap + 4 * count


def _shapes(information: list[Record]) -> Definitions:
    shapes, found = Definitions(), defaultdict(list)
    for group in information:
        for record in group.children:
            found[record.tag].append(record.data)
    shapes.styles = {str(key): _style(data) for key, data in enumerate(found[_CHARACTER_SHAPE])}
    for key, data in enumerate(found[_NUMBERING], 1):
        shapes.add_numbering(str(key), list(_levels(data)))
    for key, data in enumerate(found[_BULLET], 1):
        shapes.add_bullet(str(key), chr(integer(data, 12)))
    for key, data in enumerate(found[_PARAGRAPH_SHAPE]):
        bits = integer(data, 0, 4)
        level = integer(data, 54, 4) or bits >> 25 & 7
        shapes.heads[str(key)] = Head(KINDS[bits >> 23 & 3], str(integer(data, 30)), str(level))
    return shapes


def read(download: Download, request: Request) -> Source:
    file = CompoundFile(download.data, request.deadline)
    if "FileHeader" not in file.entries:  # another file, which holds or mentions one
        return unread.read(download, request)
    flags = integer(file.stream("FileHeader"), 36, 4)
    for bits, lock in _LOCKS.items():
        if flags & bits:
            raise Failure(UNREADABLE, f"this HWP file is {lock}", OPEN_COPY)
    if flags & _TRACKED:
        file.note("the file tracks changes, so text may be missing, or shown although deleted")
    information = list(_stream(file, "DocInfo", flags))
    stored = sum(bool(re.fullmatch(r"BodyText/Section\d+", name)) for name in file.entries)
    stated = integer(information[0].data, 0) if information else 0
    sections = (_stream(file, f"BodyText/Section{n}", flags) for n in range(max(stored, stated)))
    paragraphs = (paragraph(record) for section in sections for record in section)
    return Body(file, _shapes(information)).source(paragraphs)

"""An HWP 5 file: its streams of records, and the shapes and lists that DocInfo defines."""

from __future__ import annotations

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator

from fetchlib.base.records import Download, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats import rich_text, unread
from fetchlib.formats.hangul.body import FORMS, KINDS, OPEN_COPY, Body, Definitions
from fetchlib.formats.hangul.compound import CompoundFile, integer, integers
from fetchlib.formats.hangul.records import Record, paragraph, records, string
from fetchlib.formats.numbering import LEVELS, Level
from fetchlib.formats.package import MAX_UNPACKED
from fetchlib.formats.xml_tree import damaged

_COMPRESSED, _TRACKED = 1, 1 << 14
_LOCKS = {
    1 << 1: "locked by a password",
    1 << 2: "a distribution document (배포용), whose text is encrypted",
    1 << 4 | 1 << 8 | 1 << 10: "locked by DRM or a certificate",
}
_CHARACTER_SHAPE, _NUMBERING, _BULLET, _PARAGRAPH_SHAPE = 21, 23, 24, 25
_STYLES = {0: rich_text.ITALIC, 1: rich_text.BOLD, 15: rich_text.RAISED, 16: rich_text.LOWERED}
_LAST_LINE_TYPE = 12  # text that is not struck may name a later one


def _records(file: CompoundFile, name: str, flags: int) -> Iterator[Record]:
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
    """Seven levels and their starts, and in later versions three more."""
    offset = 0
    for count, gap in ((7, 2), (LEVELS - 7, 0)):
        levels = []
        for _ in range(count):
            form = FORMS.get(integer(data, offset) >> 5 & 15, "")
            levels.append({"numFmt": form, "lvlText": string(data, offset + 12)})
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
        shapes.heads[str(key)] = KINDS[bits >> 23 & 3], str(integer(data, 30)), str(level)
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
    information = list(_records(file, "DocInfo", flags))
    stored = sum(bool(re.fullmatch(r"BodyText/Section\d+", name)) for name in file.entries)
    stated = integer(information[0].data, 0) if information else 0
    sections = (_records(file, f"BodyText/Section{n}", flags) for n in range(max(stored, stated)))
    paragraphs = (paragraph(record) for section in sections for record in section)
    return Body(file, _shapes(information)).source(paragraphs)

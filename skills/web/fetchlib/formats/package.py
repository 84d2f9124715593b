"""The zip archive of an Office, EPUB or HWPX file, unpacked within limits."""

from __future__ import annotations

import io
import posixpath
import time
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from fetchlib.base.limits import MAX_PAGE, MEGABYTE
from fetchlib.base.records import Form, Source
from fetchlib.base.sanitize import one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import UNREADABLE, Failure, TimedOut, over_limit
from fetchlib.formats import charset, xml_tree
from fetchlib.formats.xml_tree import damaged

MAX_UNPACKED = 100 * MEGABYTE  # of the parts that are read; pictures are not
_MOST_PARTS = 50_000
_MOST_CELLS = 3_000_000
_CHUNK = 1 << 18
_IS_ENCRYPTED = 1  # among a part's flags
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)
_DOWNLOAD = "To get its bytes, use --download FILE."


class Relationship(NamedTuple):
    kind: str
    target: str  # a part's name, or a URL
    is_external: bool


def encrypted() -> Failure:
    remedy = "Look for a copy without a password or DRM."
    return Failure(UNREADABLE, "the file is encrypted", remedy)


def beside(part: str, reference: str) -> str:
    """The name of the part that `part` refers to."""
    path = posixpath.join("/", posixpath.dirname(part), reference.replace("\\", "/"))
    return posixpath.normpath(path).lstrip("/")


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lower()


class Conversion:
    """Keeps the reading of one file within its limits, and gathers the notes on it."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._unpacked = self._written = self._cells = 0
        self.left_out: Counter[str] = Counter()  # how many of each kind of thing
        self.notes: dict[str, None] = {}
        self._unfinished_parts = 0  # whose reading has begun, and has not reached their end

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise TimedOut()

    def count_unpacked(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > MAX_UNPACKED:
            raise over_limit(f"{MAX_UNPACKED // MEGABYTE} MB unpacked")

    def note(self, note: str) -> None:
        self.notes[note] = None

    def counted(self, text: str) -> str:
        """A small file can use one long string a million times, so text is counted as it grows."""
        self._written += len(text)
        if self._written > MAX_PAGE:
            raise over_limit("20 MB of text")
        return text

    def check_cells(self, count: int) -> None:
        """Call this before a table is laid out. Empty cells count, since they are printed too."""
        if count > _MOST_CELLS:
            raise over_limit(f"{_MOST_CELLS:,} cells")

    def count_cells(self, count: int) -> None:
        self._cells += count
        self.check_cells(self._cells)

    def source(self, blocks: Iterable[str], title: str = "", author: str = "") -> Source:
        text = "\n\n".join(filter(None, blocks))
        if self._unfinished_parts:  # short of memory, Python 3.13 can end a generator with no error
            raise MemoryError
        counts = ", ".join(f"{kind} ({count:,})" for kind, count in self.left_out.items())
        if not text.strip():
            cause = f"the file has no text, only {counts}" if counts else "the file has no text"
            raise Failure(UNREADABLE, cause, _DOWNLOAD)
        notes = (*self.notes, f"left out: {counts}") if counts else tuple(self.notes)
        return Source(Form.TEXT, text, title=one_line(title), author=one_line(author), notes=notes)


class Package(Conversion):
    def __init__(self, data: bytes, deadline: float) -> None:
        super().__init__(deadline)
        if data.count(b"PK\x01\x02") > _MOST_PARTS:
            raise over_limit(f"{_MOST_PARTS:,} files in an archive")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise damaged("its zip archive is cut short or corrupt") from None
        self.parts = {_key(part.filename): part for part in self._archive.infolist()}
        self._links: dict[str, dict[str, Relationship]] = {}

    def has(self, name: str) -> bool:
        return _key(name) in self.parts

    def main(self, usual: str) -> str:
        """The name of an Office file's main part."""
        return next(iter(self.targets("", "officeDocument")), usual)

    def chunks(self, name: str) -> Iterator[bytes]:
        part = self.parts.get(_key(name))
        if part is None:
            raise damaged("a part that it needs is missing")
        if part.flag_bits & _IS_ENCRYPTED:
            raise encrypted()
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged("it is packed in a way that its format does not allow")
        self.count_unpacked(part.file_size)  # zipfile gives no more than a part declares
        self._unfinished_parts += 1
        try:
            with self._archive.open(part) as file:
                while chunk := file.read(_CHUNK):
                    self.check_time()
                    yield chunk
        except _ZIP_ERRORS:
            raise damaged("its zip archive is corrupt") from None
        self._unfinished_parts -= 1

    def text(self, name: str) -> str:
        return self.decoded(b"".join(self.chunks(name)), "")

    def decoded(self, data: bytes, content_type: str) -> str:
        text, notes = charset.decode(data, content_type, True, "")
        self.notes |= dict.fromkeys(notes)
        return text

    def xml(self, name: str) -> Element:
        return xml_tree.parse(self.chunks(name))

    def optional_xml(self, name: str) -> Element:
        return self.xml(name) if self.has(name) else Element("")

    def links(self, part: str) -> dict[str, Relationship]:
        """What a part refers to, by id. The part "" is the package itself."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            self._links[part] = {}
            for link in self.optional_xml(listing):
                target, is_external = link.get("Target", ""), link.get("TargetMode") == "External"
                kind = link.get("Type", "").rpartition("/")[2]
                target = target if is_external else beside(part, target)
                self._links[part][link.get("Id", "")] = Relationship(kind, target, is_external)
        return self._links[part]

    def targets(self, part: str, kind: str) -> list[str]:
        links = self.links(part).values()
        return [link.target for link in links if link.kind == kind and not link.is_external]

    def related(self, part: str, kind: str) -> Element:
        """The one part of this kind that `part` refers to, or an empty element."""
        names = self.targets(part, kind)
        return self.xml(names[0]) if names else Element("")

    def target(self, part: str, key: str | None) -> str:
        link = self.links(part).get(key or "")
        return link.target if link and not link.is_external else ""

    def url(self, part: str, key: str | None) -> str:
        link = self.links(part).get(key or "")
        return link.target if link and link.is_external else ""

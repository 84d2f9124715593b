"""An EPUB book: its chapters in reading order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Download, Request, Source
from fetchlib.formats.package import Package, beside, encrypted
from fetchlib.formats.xml_tree import attribute
from fetchlib.markup.fragment import markdown_of
from fetchlib.markup.parse.tokenizer import attributes

_VOID = "area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr"
# To an HTML parser, <title/> or <script/> is a start tag that swallows the chapter.
_SELF_CLOSED = rf"<(?!(?:{_VOID})\b)([A-Za-z][\w:-]{{0,30}})((?:\s[^<>]*)?)/>"
_MEANINGFUL_RULE = "vertical-align|line-through|relative|list-style"
_NOTE_MARK = r"(?s)<a(?=[^<>]*(?:noteref|footnote-ref))(\s[^<>]*)>(.{1,200}?)</a>"
_NOTE_START = r"""(?x)
    <(?:aside|div|p|section)(?=\s) [^<>]* \sid=["']([^"'<>]+)["'] [^<>]{0,999}>  # <aside id="n1">
    (?: \s* <(?:p|span|a|sup)\b[^<>]*> ){0,5}                                    # <p><sup>
    \s* ([^<\s]*\ ?)                                                             # its first word
"""


def _chapters(book: Element, part: str) -> Iterator[tuple[str, str]]:
    """Yield the name and media type of each chapter."""
    items = {item.get("id"): item for item in book.findall("manifest/item")}
    for entry in book.findall("spine/itemref"):
        item = items.get(entry.get("idref"), Element(""))
        yield beside(part, item.get("href", "")), item.get("media-type", "html")


class _Book:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._sheets: dict[str, str] = {}
        self._marks: dict[tuple[str, str], str] = {}  # of the notes cited so far, by part and id

    def _sheet(self, name: str) -> str:
        """Return the rules that raise, strike or number text. Those that hide notes are dropped."""
        if name not in self._sheets and self._package.has(name):
            rules = self._package.text(name).replace("<", "").split("}")
            kept = (rule.rpartition("{") for rule in rules if re.search(_MEANINGFUL_RULE, rule))
            self._sheets[name] = "".join(f"{a.rpartition('{')[2]}{{{b}}}" for a, _, b in kept)
        return self._sheets.get(name, "")

    def _with_note_marks(self, html: str, name: str) -> str:
        """Raise each note's mark and repeat it at the note, as a reading app would."""

        def raised(link: re.Match[str]) -> str:
            part, _, key = attributes(link[1]).get("href", "").partition("#")
            mark = re.sub(r"<[^<>]*>|[\[\]]", "", link[2]).strip()
            self._marks[beside(name, part) if part else name, key] = mark
            return f"<sup>{link[0]}</sup>"

        def numbered(note: re.Match[str]) -> str:
            mark = self._marks.get((name, note[1]), "")
            has_mark = note[2].strip("[(.)] ") == mark and note[2] != f"{mark} "
            opening = note[0].removesuffix(note[2])
            return f"{opening}[{mark}] {note[2]}" if mark and not has_mark else note[0]

        return re.sub(_NOTE_START, numbered, re.sub(_NOTE_MARK, raised, html))

    def markdown(self, name: str) -> str:
        html = re.sub(_SELF_CLOSED, r"<\1\2></\1>", self._package.text(name))
        links = dict.fromkeys(re.findall(r"""<link\s[^<>]*href=["']([^"'<>]+)""", html))
        css = "".join(self._sheet(beside(name, link)) for link in links if link.endswith(".css"))
        return markdown_of(f"<style>{css}</style>{self._with_note_marks(html, name)}", "")


def read(download: Download, request: Request) -> Source:
    package = Package(download.data, request.deadline)
    part = attribute(package.xml("META-INF/container.xml"), "rootfiles/rootfile", "full-path")
    book = package.xml(part)
    locks = package.optional_xml("META-INF/encryption.xml").iter("CipherReference")
    locked = {beside("", lock.get("URI", "")) for lock in locks}  # often only fonts
    texts, writer = [], _Book(package)
    for name, kind in _chapters(book, part):
        if name in locked:
            raise encrypted()
        if not package.has(name):
            package.left_out["chapters that the file lacks"] += 1
        elif kind.startswith("image/"):
            package.left_out["pictures"] += 1
        else:
            texts.append(package.counted(writer.markdown(name)))
    authors = ", ".join(creator.text or "" for creator in book.findall("metadata//creator"))
    source = package.source(texts, book.findtext("metadata//title", ""), authors)
    return source._replace(published=iso_date(book.findtext("metadata//date", "")))

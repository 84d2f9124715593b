"""A Word file: its paragraphs and tables, each followed by its footnotes and comments.

The body is a stream of blocks, such as `<p><r><t>Hello</t></r></p>`: a paragraph, a run of one
style, and text. docx_runs.py reads the runs, and docx_styles.py says what a style means.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from xml.etree.ElementTree import Element

from fetchlib.base.records import Download, Request, Source
from fetchlib.base.sanitize import clean, one_line
from fetchlib.formats import rich_text, titles
from fetchlib.formats.office.docx_runs import REMOVED, Runs
from fetchlib.formats.office.docx_styles import Properties, Styles, numbering_of, properties
from fetchlib.formats.office.drawings import Shapes, picture
from fetchlib.formats.package import Package
from fetchlib.formats.rich_text import Kind, Paragraph, Span
from fetchlib.formats.xml_tree import Parser, attribute, children, is_on, is_set, number
from fetchlib.markdown import write
from fetchlib.markup.fragment import markdown_of

_BLOCKS = frozenset(["p", "tbl", "altChunk", "AlternateContent", "oMathPara", "sectPr", *REMOVED])
_NOTE_MARKS = {"footnote": "", "endnote": "e", "comment": "c"}
_CODE_STYLES = ("sourcecode", "htmlpreformatted", "preformattedtext", "code")
_QUOTE_STYLES = ("quote", "intensequote", "blocktext", "quotations")
_BODY_LEVEL = 9  # the outline level of what is no heading
_MOST_COLUMNS = 63  # as in Word


def _within(holder: Iterable[Element], tags: Iterable[str]) -> Iterator[Element]:
    """Yield the outermost elements with these tags, through wrappers such as content controls."""
    for element in children(holder):
        if element.tag in tags:
            yield element
        elif not element.tag.endswith("Pr"):
            yield from _within(element, tags)


def _runs_on(paragraph: Element, look: Properties, runs: list[Span]) -> bool:
    """Whether a paragraph's end is deleted or hidden, which makes it part of the next one."""
    if any(paragraph.find(f"pPr/rPr/{tag}") is not None for tag in REMOVED):
        return True
    return not runs and is_on((look | properties(paragraph, "pPr/rPr")).get("vanish"))


class _WordFile:
    """What the parts of one file share."""

    def __init__(self, package: Package, main: str) -> None:
        self.package = package
        self.styles = Styles(package.related(main, "styles"))
        self.numbering = numbering_of(package.related(main, "numbering"))
        self.footnotes = rich_text.Footnotes()
        self.sections: list[Element] = []
        self._marks: dict[tuple[str, str], str] = {}
        self._notes = {
            (kind, note.get("id", "")): (part, note)
            for kind in _NOTE_MARKS
            for part in package.targets(main, f"{kind}s")[:1]
            for note in package.xml(part)
        }

    def _note(self, part: str, note: Element) -> str:
        text, author = _PartReader(self, part).text(note), one_line(note.get("author", "unknown"))
        return f"Comment by {author}: {text}" if note.tag == "comment" else text

    def cite(self, kind: str, key: str) -> str:
        if found := self._notes.pop((kind, key), None):
            self._marks[kind, key] = self.footnotes.cite(
                _NOTE_MARKS[kind], partial(self._note, *found)
            )
        return self._marks.get((kind, key), "")


class _PartReader:
    """Reads the blocks of one part of the archive: the body, the notes or a page header."""

    def __init__(self, file: _WordFile, name: str, is_nested: bool = False) -> None:
        self._file = file
        self._package = file.package
        self._name = name
        self._runs = Runs(file.package, name, file.styles, self._other)
        self._beside: list[Paragraph] = []  # the text boxes and charts of the current paragraph
        self._is_nested = is_nested

    def _drawing(self, drawing: Element) -> str:
        alt, description = "", attribute(drawing, "*/docPr", "descr")
        kinds = ("txbxContent", "chart", "relIds", "pic", "imagedata", "textpath", "OLEObject")
        for element in _within(drawing, kinds):
            if element.tag == "txbxContent":
                held = _PartReader(self._file, self._name, self._is_nested).blocks(element)
                self._beside += titles.in_frame(held, self._is_nested)
            elif element.tag == "textpath":  # such as a watermark
                words = one_line(element.get("string", ""))
                self._beside.append(Paragraph(write.paragraph(words)))
            elif element.tag == "OLEObject":
                self._package.left_out["embedded objects"] += 1
            elif element.tag in ("pic", "imagedata"):
                own = attribute(element, "*/cNvPr", "descr")
                shown = picture(self._package, description or own)
                alt = alt or shown
            else:
                texts = Shapes(self._package, self._name).linked_part(element)
                self._beside += map(Paragraph, texts)
        return alt

    def _other(self, element: Element) -> str:
        if element.tag.endswith("Reference"):
            return self._file.cite(element.tag.removesuffix("Reference"), element.get("id", ""))
        return self._drawing(element) if len(element) else ""

    def _paragraph(self, runs: list[Span], look: Properties) -> Paragraph:
        name, level = look.get("name"), number(look.get("outlineLvl"), _BODY_LEVEL)
        label = self._file.numbering.next_label(
            look.get("numId", ""), look.get("ilvl", ""), look.get("pStyle", "")
        )
        if name in _CODE_STYLES and not self._is_nested:
            return Paragraph("".join(run.text for run in runs), Kind.CODE_LINE)
        is_heading = 0 <= level < _BODY_LEVEL and not self._is_nested
        block = rich_text.paragraph(runs, label, level + 1 if is_heading else 0)
        if name in _QUOTE_STYLES and block.text and not (label or is_heading):
            return Paragraph("> " + block.text.replace("\n", "\n> "))
        return block

    def text(self, holder: Element) -> str:
        """Return the text of a cell, a note or a page header, in which nothing is a heading."""
        was_nested, self._is_nested = self._is_nested, True
        text = "\n".join(rich_text.joined(self.blocks(holder)))
        self._is_nested = was_nested
        return text

    def _row(self, row: Element, above: list[str]) -> list[str]:
        cells = [""] * min(number(attribute(row, "trPr/gridBefore")), _MOST_COLUMNS)
        for cell in _within(row, ("tc",)):
            text, down = self.text(cell), cell.find("tcPr/vMerge")
            across = cell.find("tcPr/hMerge")
            if not text and down is not None and down.get("val") != "restart":
                text = rich_text.from_above("".join(above[len(cells) : len(cells) + 1]))
            elif not text and across is not None and across.get("val") != "restart":
                text = rich_text.JOINED_LEFT
            span = min(number(attribute(cell, "tcPr/gridSpan"), 1), _MOST_COLUMNS)
            self._package.check_cells(len(cells))
            cells += [text, *[rich_text.JOINED_LEFT if text else ""] * (span - 1)]
        return cells

    def _table(self, table: Element) -> Iterator[Paragraph]:
        rows = list(_within(table, ("tr",)))
        kept = [row for row in rows if row.find("trPr/del") is None]
        if len(kept) < len(rows):
            self._package.note(rich_text.TRACKED)
        if len(kept) == 1 and len(list(_within(kept[0], ("tc",)))) == 1:  # only a frame
            yield from titles.in_frame(self.blocks(kept[0]), self._is_nested)
            return
        grid: list[list[str]] = []
        for row in kept:
            grid.append(self._row(row, grid[-1] if grid else []))
            self._package.check_cells(len(grid) * len(grid[-1]))
        yield titles.of_table(self._package, grid, self._is_nested)

    def _embedded(self, element: Element) -> str:
        """Programs that export to Word often wrap a web page, which Word converts as it opens."""
        name = self._package.target(self._name, element.get("r:id"))
        ending = name.lower().rpartition(".")[2]
        if ending in ("mht", "mhtml"):
            from email import message_from_bytes

            for part in message_from_bytes(b"".join(self._package.chunks(name))).walk():
                data = part.get_payload(decode=True)
                if part.get_content_type() == "text/html" and isinstance(data, bytes):
                    return markdown_of(self._package.decoded(data, str(part["Content-Type"])), "")
        elif ending in ("htm", "html", "xhtml"):
            return markdown_of(self._package.text(name), "")
        elif ending == "txt":
            return write.paragraph(clean(self._package.text(name)))
        self._package.left_out["embedded documents"] += 1
        return ""

    def blocks(self, holder: Iterable[Element]) -> Iterator[Paragraph]:
        runs: list[Span] = []
        for element in _within(holder, _BLOCKS):
            if element.tag in ("p", "oMathPara"):
                self._file.sections += islice(element.iter("sectPr"), 1)  # not its past state
                own = properties(element, "pPr")
                look = self._file.styles.resolved(own.get("pStyle", "Normal")) | own
                runs += self._runs.read(element, look)
                if _runs_on(element, look, runs):
                    continue
                block, runs = self._paragraph(runs, look), []
                # A title that floats beside a paragraph stands over it.
                yield from (each for each in self._beside if each.kind is Kind.BOXED_TITLE)
                self._beside = [each for each in self._beside if each.kind is not Kind.BOXED_TITLE]
                yield block._replace(text=self._package.counted(block.text))
            elif element.tag == "sectPr":
                self._file.sections.append(element)
            elif element.tag == "tbl":
                yield from self._table(element)
            elif element.tag == "altChunk":
                yield Paragraph(self._package.counted(self._embedded(element)))
            beside, self._beside = self._beside, []
            yield from beside
        if runs:
            yield self._paragraph(runs, {})


def _margins(file: _WordFile, main: str, kind: str) -> Iterator[str]:
    """Yield the page headers or footers in use. A section inherits those of the one before."""
    has_even = is_set(file.package.related(main, "settings"), "evenAndOddHeaders")
    keys: dict[str, str] = {}
    used: list[str] = []
    for section in file.sections:
        for reference in section.findall(f"{kind}Reference"):
            keys[reference.get("type", "default")] = reference.get("r:id", "")
        is_shown = {"default": True, "even": has_even, "first": is_set(section, "titlePg")}
        used += [keys[pages] for pages in is_shown if is_shown[pages] and pages in keys]
    for name in filter(None, (file.package.target(main, key) for key in dict.fromkeys(used))):
        yield _PartReader(file, name).text(file.package.xml(name))


def read(download: Download, request: Request) -> Source:
    package = Package(download.data, request.deadline)
    main = package.main("word/document.xml")
    file = _WordFile(package, main)
    blocks = _PartReader(file, main).blocks(Parser(_BLOCKS).read(package.chunks(main)))
    body = list(rich_text.joined(file.footnotes.among(titles.with_levels(blocks))))
    for kind in ("header", "footer"):
        body += rich_text.margins(kind, _margins(file, main, kind))
    return package.source(body)

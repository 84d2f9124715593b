"""The paragraphs of a Hangul file as Markdown.

Both formats arrive here as HWPX's elements: `<p><run><t>글</t><tbl>…</tbl></run></p>`. Tables and
boxes hang inside a paragraph's runs, and hold their own paragraphs in a `subList`. They are
written before the paragraph if its text has not begun, and after it otherwise.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from fetchlib.base.records import Source
from fetchlib.base.typed import NamedTuple
from fetchlib.formats import rich_text, titles
from fetchlib.formats.numbering import LEVELS, Label, Level, ListDefinition, Numbering
from fetchlib.formats.package import Conversion
from fetchlib.formats.rich_text import Paragraph, Place, Span
from fetchlib.formats.symbol_fonts import in_font
from fetchlib.formats.xml_tree import attribute, number

OPEN_COPY = "Look for a PDF version or an open copy, or ask the user to open it in Hangul."
KINDS = ("NONE", "OUTLINE", "NUMBER", "BULLET")
# The forms of numbers, in the order of HWP 5's codes.
FORM_NAMES = {
    "DIGIT": "decimal",
    "CIRCLED_DIGIT": "decimalEnclosedCircle",
    "ROMAN_CAPITAL": "upperRoman",
    "ROMAN_SMALL": "lowerRoman",
    "LATIN_CAPITAL": "upperLetter",
    "LATIN_SMALL": "lowerLetter",
    "CIRCLED_LATIN_CAPITAL": "circledUpper",
    "CIRCLED_LATIN_SMALL": "circledLower",
    "HANGUL_SYLLABLE": "syllable",
    "CIRCLED_HANGUL_SYLLABLE": "circledSyllable",
    "HANGUL_JAMO": "chosung",
    "CIRCLED_HANGUL_JAMO": "circledJamo",
    "HANGUL_PHONETIC": "koreanCounting",
    "IDEOGRAPH": "chineseCounting",
}
FORMS = dict(enumerate(FORM_NAMES.values()))
_SIGNS = {"tab": "\t", "lineBreak": "\n", "nbSpace": " ", "fwSpace": " "}
_NOTE_SERIES = {"footNote": "", "endNote": "e"}
_LEFT_OUT = {
    "pic": "pictures",
    "hiddenComment": "hidden comments",
    "memo": "memos",
    **dict.fromkeys(["ole", "chart", "video"], "embedded objects"),
    **dict.fromkeys(["edit", "comboBox", "listBox"], "form controls"),
}
_OWN_SIGNS = {0xF53A: "한", 0xF0854: "《", 0xF0855: "》", 0xF012B: "(인)"}
_OWN_SIGNS |= {0xF02B0 + count: f"[{count}]" for count in range(1, 21)}
_PRIVATE_USE = "[\ue000-\uf8ff\U000f0000-\U0010ffff]"
_SAME_PLACE = "cells of a table claim one place and are shown in one cell, so rows may be mixed"
_LONGEST_COMMAND = 3000  # characters
_LONGEST_HEADING = 100  # characters; an outline also numbers whole clauses


class Head(NamedTuple):
    """What a paragraph's shape puts before its text."""

    kind: str = ""  # one of KINDS
    key: str = ""  # of its numbering or bullet
    level: str = ""


class _Field(NamedTuple):
    url: str = ""
    prompt: str = ""  # of a blank that nobody has typed in


class _Cell(NamedTuple):
    text: str
    last: Place  # of those that it covers


def _legible(text: str) -> str:
    """Replace the signs that only Hancom's fonts have. An unknown one becomes �."""

    def sign(match: re.Match[str]) -> str:
        known = _OWN_SIGNS.get(ord(match[0])) or in_font(match[0], "Wingdings")
        return "\ufffd" if known == match[0] else known

    return re.sub(_PRIVATE_USE, sign, text)


def _field(start: Element) -> _Field:
    values = {value.get("name"): value.text or "" for value in start.iter("stringParam")}
    command, kind = values.get("Command", "")[:_LONGEST_COMMAND], start.get("type")
    if kind == "HYPERLINK":
        url = values.get("Path") or re.split(r"(?<!\\);", command)[0].replace("\\", "")
        return _Field(url.removesuffix("|-"))
    prompt = re.search(r"Direction:wstring:\d+:(.*?) HelpState", command)
    return _Field(prompt=prompt[1] if prompt and start.get("dirty") == "0" else "")


class Definitions:
    """What paragraphs and runs refer to by number."""

    def __init__(self) -> None:
        self.styles: dict[str, int] = {}
        self.heads: dict[str, Head] = {}
        self.numbering = Numbering()

    def add_numbering(self, key: str, levels: list[Level]) -> None:
        for depth, level in enumerate(levels, 1):
            path = ".".join(f"^{outer + 1}" for outer in range(depth))
            pattern = level["lvlText"][:100].replace("^N", f"{path}.").replace("^n", path)
            level["lvlText"] = _legible(pattern.replace("^", "%"))
        self.numbering.lists[key] = ListDefinition(key, levels)

    def add_bullet(self, key: str, sign: str) -> None:
        level = {"numFmt": "bullet", "lvlText": _legible(sign)}
        self.numbering.lists[f"bullet {key}"] = ListDefinition("", [level] * LEVELS)


class Body:
    def __init__(self, conversion: Conversion, shapes: Definitions) -> None:
        self._conversion = conversion
        self._shapes = shapes
        self._footnotes = rich_text.Footnotes()
        self._margins: dict[str, list[str]] = {"header": [], "footer": []}
        self._fields: list[_Field] = []
        self._outline = ""
        self._is_deleted = self._is_nested = False

    def _span(self, text: str | None, style: int) -> Iterator[Span]:
        url, prompt = self._fields[-1] if self._fields else _Field()
        if text and text != prompt and not self._is_deleted:
            yield Span(_legible(text), style, url)

    def _follow(self, mark: Element) -> None:
        """Note the start or end of a field, a deletion or a section, which may span paragraphs."""
        if mark.tag == "fieldBegin":
            self._fields.append(_field(mark))
            if mark.get("type") == "MEMO":
                self._conversion.left_out["memos"] += 1
        elif mark.tag == "fieldEnd":
            del self._fields[-1:]
        elif mark.tag == "secPr":
            self._outline = mark.get("outlineShapeIDRef", "")
        else:
            self._is_deleted = mark.tag == "deleteBegin"
            self._conversion.note(rich_text.TRACKED)

    def _own_text(self, element: Element) -> str:
        tag = element.tag
        if tag in _NOTE_SERIES:
            return self._footnotes.cite(_NOTE_SERIES[tag], lambda: self._text(element))
        if tag == "script" and (element.text or "").strip():
            self._conversion.note("equations are in Hancom's notation, which is not TeX")
            return f"${' '.join((element.text or '').split())}$"
        if tag == "autoNum" and element.get("numType") in ("PICTURE", "TABLE", "EQUATION"):
            return element.get("num", "")
        if tag in ("checkBtn", "radioBtn"):
            box = "☒" if element.get("value") == "CHECKED" else "☐"
            return f"{box} {element.get('caption', '')} "
        return _SIGNS.get(tag) or element.get("composeText") or element.get("text", "")

    def _content(self, element: Element, style: int) -> Iterator[Span | Paragraph]:
        """Yield the text of a paragraph, and the tables, boxes and captions that hang on it."""
        tag = element.tag
        style = self._shapes.styles.get(element.get("charPrIDRef", ""), style)
        if tag in ("fieldBegin", "fieldEnd", "secPr", "deleteBegin", "deleteEnd", "insertBegin"):
            self._follow(element)
        elif tag in ("t", "mainText"):
            yield from self._span(element.text, style)
            for child in element:
                yield from self._content(child, style)
                yield from self._span(child.tail, style)
        elif not self._is_deleted or tag in ("p", "run", "ctrl"):
            yield from self._object(element, style)

    def _object(self, element: Element, style: int) -> Iterator[Span | Paragraph]:
        tag = element.tag
        if tag in self._margins:
            self._margins[tag].append(self._text(element))
        elif tag == "subList":
            yield from titles.in_frame(self._paragraphs(element), self._is_nested)
        elif tag == "tbl":
            yield from self._table(element)
        elif text := self._own_text(element):
            yield from self._span(text, rich_text.VERBATIM if tag == "script" else 0)
        else:
            if tag in _LEFT_OUT:
                self._conversion.left_out[_LEFT_OUT[tag]] += 1
            if tag == "hiddenComment":
                return
            children = element[:1] if tag == "switch" else element  # its forms say the same
            for child in children:
                yield from self._content(child, style)

    def _label(self, head: Head) -> Label | None:
        keys = {"OUTLINE": self._outline, "NUMBER": head.key, "BULLET": f"bullet {head.key}"}
        return self._shapes.numbering.next_label(keys.get(head.kind, ""), head.level)

    def _paragraphs(self, elements: Iterable[Element]) -> Iterator[Paragraph]:
        for element in elements:
            spans: list[Span] = []
            beside: list[Paragraph] = []
            has_begun = False
            for part in self._content(element, 0):
                if isinstance(part, Span):
                    spans.append(part)
                    has_begun = has_begun or bool(part.text.strip())
                elif has_begun:
                    beside.append(part)
                else:
                    yield part
            head = self._shapes.heads.get(element.get("paraPrIDRef", ""), Head())
            is_short = sum(len(span.text) for span in spans) <= _LONGEST_HEADING
            is_heading = head.kind == "OUTLINE" and is_short and not self._is_nested
            rank = max(number(head.level), 0) + 1 if is_heading else 0
            block = rich_text.paragraph(spans, self._label(head), rank)
            yield block._replace(text=self._conversion.counted(block.text))
            yield from beside

    def _text(self, holder: Element) -> str:
        """Return the text of a cell, a note or a page header, in which nothing is a heading."""
        was_nested, self._is_nested = self._is_nested, True
        text = "\n".join(rich_text.joined(self._paragraphs(holder.findall("subList/p"))))
        self._is_nested = was_nested
        return text

    def _table(self, table: Element) -> Iterator[Paragraph]:
        yield from self._paragraphs(table.findall("caption/subList/p") + table.findall("subList/p"))
        cells = table.findall("tr/tc")
        if len(cells) == 1:  # only a frame
            held = self._paragraphs(cells[0].findall("subList/p"))
            yield from titles.in_frame(held, self._is_nested)
            return
        places: dict[Place, _Cell] = {}
        for cell in cells:
            top, left = (number(attribute(cell, "cellAddr", n)) for n in ("rowAddr", "colAddr"))
            height, width = (number(attribute(cell, "cellSpan", n)) for n in ("rowSpan", "colSpan"))
            if text := self._text(cell):
                first = Place(top, left)
                if first in places:  # as when a program copies a row
                    self._conversion.note(_SAME_PLACE)
                    text = self._conversion.counted(f"{places[first].text}\n{text}")
                places[first] = _Cell(text, Place(top + height - 1, left + width - 1))
        yield titles.of_table(self._conversion, self._grid(places), self._is_nested)

    def _grid(self, places: dict[Place, _Cell]) -> list[list[str]]:
        """Forms use a fine grid, so drop the rows and columns in which no text starts."""
        rows = sorted({place.row for place in places})
        columns = sorted({place.column for place in places})
        self._conversion.check_cells(len(rows) * len(columns))
        grid: dict[tuple[int, int], str] = {}
        for first, cell in places.items():
            covered = rich_text.merged(cell.text, first, cell.last, rows, columns)
            self._conversion.count_cells(len(covered))
            grid |= {place: self._conversion.counted(sign) for place, sign in covered.items()}
        grid |= {place: cell.text for place, cell in places.items()}
        return [[grid.get((row, column), "") for column in columns] for row in rows]

    def source(self, paragraphs: Iterable[Element]) -> Source:
        outlined = titles.with_levels(self._paragraphs(paragraphs))
        blocks = list(rich_text.joined(self._footnotes.among(outlined)))
        for kind, texts in self._margins.items():
            blocks += rich_text.margins(kind, texts)
        return self._conversion.source(blocks)

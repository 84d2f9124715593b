"""The shapes of a slide, a sheet or a Word drawing: text, tables, charts and diagrams."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from fetchlib.base.sanitize import one_line
from fetchlib.formats import rich_text
from fetchlib.formats.numbering import numeral
from fetchlib.formats.office.formulas import formula
from fetchlib.formats.office.number_formats import shown
from fetchlib.formats.package import Package
from fetchlib.formats.rich_text import Paragraph, Span
from fetchlib.formats.symbol_fonts import in_font
from fetchlib.formats.xml_tree import attribute, children, is_on, number
from fetchlib.markdown import write

_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_DEEPEST_LEVEL = 8
_FURNITURE = ("sldNum", "sldImg")
_PROSE_PLACES = ("title", "ctrTitle", "subTitle", "ftr", "hdr", "dt")
_LONGEST_ALT = 1000  # characters


def place_of(shape: Element) -> str:
    """Return the shape's role in the slide's layout, such as "title", or "" if it has none."""
    place = shape.find("*/nvPr/ph")
    return "" if place is None else place.get("type", "body")


def picture(package: Package, description: str) -> str:
    package.left_out["pictures"] += 1
    alt = one_line(re.sub(r"[\[\]]", "", description), _LONGEST_ALT)
    return f"![{alt}]" if alt and not re.fullmatch(r"\S+\.\w{3,4}", alt) else ""


def _label(scheme: str, count: int) -> str:
    label = numeral(count, _NUMERALS.get(scheme[:7], ""))
    if scheme.endswith("ParenBoth"):
        return f"({label})"
    return label + (")" if scheme.endswith("ParenR") else ".")


def _points(series: Element, is_1904: bool, *names: str) -> dict[str, str]:
    """Return a chart's own copy of its cells, by index. Labels of several levels are joined."""
    points: dict[str, str] = {}
    for data in (data for data in series if data.tag in names):
        code = data.findtext(".//formatCode", "")
        for point in data.iter("pt"):
            index, value = point.get("idx", ""), point.findtext("v", "")
            value = shown(value, code, is_1904) if code else value
            points[index] = f"{value} {points.get(index, '')[:_LONGEST_ALT]}".strip()
    return points


class Shapes:
    def __init__(self, package: Package, part: str, has_bullets: bool = False) -> None:
        self._package = package
        self._part = part
        self._has_bullets = has_bullets  # in a layout's places for text, unless they are turned off

    def _run(self, run: Element) -> Span:
        if run.tag == "br":
            return Span("\n")
        if run.tag == "m":
            return Span(formula(run), rich_text.VERBATIM)
        text, look = run.findtext("t", ""), run.find("rPr")
        if look is None:
            return Span(text)
        shift = number(look.get("baseline", "").rstrip("%"))
        marks = {
            rich_text.BOLD: is_on(look.get("b")),
            rich_text.ITALIC: is_on(look.get("i")),
            rich_text.STRUCK: look.get("strike", "noStrike") != "noStrike",
            rich_text.RAISED: shift > 0,
            rich_text.LOWERED: shift < 0,
        }
        text = in_font(text, attribute(look, "latin", "typeface"))
        if re.fullmatch("[\uf020-\uf0ff]+", text):
            text = in_font(text, attribute(look, "sym", "typeface"))
        url = self._package.url(self._part, attribute(look, "hlinkClick", "r:id"))
        return Span(text, sum(mark for mark, is_set in marks.items() if is_set), url)

    def line(self, paragraph: Element, without: int = 0) -> str:
        return self._package.counted(rich_text.inline(map(self._run, children(paragraph)), without))

    def _paragraphs(self, body: Element, has_bullets: bool = False) -> Iterator[Paragraph]:
        counts: list[int] = []  # of the numbered items so far, at each level
        for paragraph in body.findall("p"):
            text = self.line(paragraph)
            if not text:
                continue
            level = min(max(number(attribute(paragraph, "pPr", "lvl")), 0), _DEEPEST_LEVEL)
            counts = (counts + [0] * (level + 1))[: level + 1]
            numbering = paragraph.find("pPr/buAutoNum")
            counts[level] = 0 if numbering is None else counts[level] + 1
            has_bullet = has_bullets or paragraph.find("pPr/buChar") is not None
            if numbering is not None:
                count = counts[level] + number(numbering.get("startAt"), 1) - 1
                yield rich_text.item(_label(numbering.get("type", ""), count), level, text)
            elif has_bullet and paragraph.find("pPr/buNone") is None:
                yield rich_text.item("-", level, text)
            else:
                yield Paragraph(write.paragraph(text))

    def _cell(self, cell: Element, above: list[str]) -> str:
        if is_on(cell.get("hMerge")):
            return rich_text.JOINED_LEFT
        if is_on(cell.get("vMerge")):
            return self._package.counted(rich_text.from_above("".join(above)))
        return "\n".join(self.read(cell))

    def _table(self, grid: Element) -> str:
        rows: list[list[str]] = [[]]
        for row in grid.findall("tr"):
            cells = enumerate(row.findall("tc"))
            rows.append([self._cell(cell, rows[-1][index : index + 1]) for index, cell in cells])
        return rich_text.table(self._package, rows[1:])

    def _chart(self, chart: Element) -> Iterator[str]:
        lines = [line for title in chart.iter("title") for line in title.findall("tx/rich/p")]
        titles = [self.line(line, rich_text.BOLD) for line in lines]
        yield " ".join(f"Chart: {'; '.join(filter(None, titles))}".split())
        is_1904 = is_on(attribute(chart, "date1904"))
        for series in chart.iter("ser"):
            name = " ".join(value.text or "" for value in series.findall("tx//v"))
            labels = _points(series, is_1904, "cat", "xVal")
            values = _points(series, is_1904, "val", "yVal")
            pairs = [f"{labels.get(index, '')}: {value}" for index, value in values.items()]
            line = f"- {name or 'Series'} — {'; '.join(pair.lstrip(': ') for pair in pairs)}"
            yield self._package.counted(" ".join(line.split()))

    def linked_part(self, element: Element) -> Iterator[str]:
        name = self._package.target(self._part, element.get("r:id") or element.get("r:dm"))
        root = self._package.optional_xml(name)
        if root.find(".//ser") is not None:
            yield "\n".join(self._chart(root))
        elif root.tag == "dataModel":
            lines = filter(None, map(self.line, root.iter("p")))
            yield "\n".join(["Diagram:", *(rich_text.item("-", 0, line).text for line in lines)])
        else:
            self._package.left_out["charts"] += 1

    def _shape(self, shape: Element, place: str) -> Iterator[str]:
        if shape.tag == "txBody":
            has_bullets = self._has_bullets and place not in ("", *_PROSE_PLACES)
            yield from rich_text.joined(self._paragraphs(shape, has_bullets))
        elif shape.tag == "tbl":
            yield self._table(shape)
        elif shape.tag in ("chart", "relIds"):
            yield from self.linked_part(shape)
        elif shape.tag == "pic":
            yield picture(self._package, attribute(shape, "*/cNvPr", "descr"))
        elif shape.tag == "oleObj":
            self._package.left_out["embedded objects"] += 1
        else:
            yield from self.read(shape)

    def read(self, holder: Element) -> Iterator[str]:
        """Yield the shapes' texts in the file's order, which a screen reader follows too."""
        place = place_of(holder)
        for shape in children(holder):
            if is_on(attribute(shape, "*/cNvPr", "hidden")):
                self._package.left_out["hidden shapes"] += 1
            elif place_of(shape) not in _FURNITURE:
                yield from filter(None, self._shape(shape, place))

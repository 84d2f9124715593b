"""The text of a workbook's cells."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from fetchlib.formats import rich_text
from fetchlib.formats.office import number_formats
from fetchlib.formats.package import Package
from fetchlib.formats.rich_text import Span
from fetchlib.formats.symbol_fonts import in_font
from fetchlib.formats.xml_tree import Parser, attribute, damaged, is_on, number

_LINK_FORMULA = r'(?i)HYPERLINK\("([^"]+)" *[,)]'


def _unescaped(text: str) -> str:
    """Excel writes a control character as _x000D_."""
    if "_x" not in text:
        return text
    return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda match: chr(int(match[1], 16)), text)


def _style(font: Element | None) -> int:
    if font is None:
        return 0
    strike = font.find("strike")
    style = rich_text.SCRIPTS.get(attribute(font, "vertAlign"), 0)
    return (
        style | rich_text.STRUCK if strike is not None and is_on(strike.get("val", "1")) else style
    )


def text_of(string: Element) -> str:
    """Without the phonetic guides that Japanese workbooks keep beside it."""
    if len(string) == 1 and string[0].tag == "t":
        return _unescaped(string[0].text or "").strip()
    runs = [Span(_unescaped(string.findtext("t", "")))]
    for run in string.findall("r"):
        text = in_font(_unescaped(run.findtext("t", "")), attribute(run, "rPr/rFont"))
        runs.append(Span(text, _style(run.find("rPr"))))
    return rich_text.inline(runs)


class Cells:
    def __init__(self, package: Package, main: str, workbook: Element) -> None:
        self._is_1904 = is_on(attribute(workbook, "workbookPr", "date1904"))
        # A library that cannot calculate may store 0, and leave the work to whoever opens the file.
        self._zero_is_unknown = is_on(attribute(workbook, "calcPr", "fullCalcOnLoad"))
        self._strings: list[str] = []
        for name in filter(package.has, package.targets(main, "sharedStrings")[:1]):
            self._strings = list(map(text_of, Parser({"si"}).read(package.chunks(name))))
        styles = package.related(main, "styles")
        codes = dict(number_formats.BUILT_IN)
        for code in styles.findall("numFmts/numFmt"):
            codes[number(code.get("numFmtId"))] = code.get("formatCode", "")
        fonts = dict(enumerate(map(_style, styles.findall("fonts/font"))))
        self._looks = {
            str(index): (
                codes.get(number(look.get("numFmtId")), ""),
                fonts.get(number(look.get("fontId")), 0),
            )
            for index, look in enumerate(styles.findall("cellXfs/xf"))
        }

    def lacks_result(self, cell: Element) -> bool:
        if cell.find("f") is None:
            return False
        stored = cell.findtext("v")
        if stored == "" and cell.get("t") == "str":
            return False
        return not stored or (stored == "0" and self._zero_is_unknown and cell.get("t") != "b")

    def _value(self, cell: Element, code: str) -> str:
        kind, stored = cell.get("t", "n"), cell.findtext("v", "")
        if kind == "inlineStr":
            return "".join(map(text_of, cell.findall("is")))
        if not stored:
            return ""
        if kind == "n":
            return number_formats.shown(stored, code, self._is_1904)
        if kind == "s":
            index = number(stored.strip(), -1)
            if not 0 <= index < len(self._strings):
                raise damaged("a cell refers to text that it does not have")
            return self._strings[index]
        if kind == "b":
            return "TRUE" if is_on(stored) else "FALSE"
        return stored.removesuffix("T00:00:00") if kind == "d" else _unescaped(stored).strip()

    def text(self, cell: Element) -> str:
        code, style = self._looks.get(cell.get("s", "0"), ("", 0))
        text = self._value(cell, code)
        if style & rich_text.STRUCK and text and "~~" not in text:
            text = f"~~{text}~~"
        formula = cell.findtext("f")
        link = re.match(_LINK_FORMULA, formula) if formula else None
        return rich_text.linked(text, link[1]) if link else text

"""The text of a workbook's cells."""

from __future__ import annotations

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from fetchlib.formats import rich_text
from fetchlib.formats.office import number_formats
from fetchlib.formats.package import Package
from fetchlib.formats.rich_text import Span
from fetchlib.formats.symbol_fonts import in_font
from fetchlib.formats.xml_tree import Parser, attribute, damaged, is_on, is_set, number

_LINK_FORMULA = r'(?i)HYPERLINK\("([^"]+)" *[,)]'


def _unescaped(text: str) -> str:
    """Excel writes a control character as _x000D_."""
    if "_x" not in text:
        return text
    return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda match: chr(int(match[1], 16)), text)


def _style(font: Element) -> int:
    style = rich_text.SCRIPTS.get(attribute(font, "vertAlign"), 0)
    return style | rich_text.STRUCK if is_set(font, "strike") else style


def text_of(string: Element, font: str = "") -> str:
    """Without the phonetic guides of Japanese workbooks. `font` is the cell's."""
    runs = [Span(in_font(_unescaped(string.findtext("t", "")), font))]
    if string.find("r") is None:
        return runs[0].text.strip()
    for run in string.findall("r"):
        text = in_font(_unescaped(run.findtext("t", "")), attribute(run, "rPr/rFont") or font)
        runs.append(Span(text, sum(map(_style, run.findall("rPr")[:1]))))
    return rich_text.inline(runs)


class Cells:
    def __init__(self, package: Package, main: str, workbook: Element) -> None:
        self._is_1904 = is_on(attribute(workbook, "workbookPr", "date1904"))
        # A library that cannot calculate may store 0, and leave the work to whoever opens the file.
        self._zero_is_unknown = is_on(attribute(workbook, "calcPr", "fullCalcOnLoad"))
        self._strings: list[str | Element] = []  # one with runs waits for the font of its cell
        for name in filter(package.has, package.targets(main, "sharedStrings")[:1]):
            strings = Parser({"si"}).read(package.chunks(name))
            self._strings = [text_of(one) if one.find("r") is None else one for one in strings]
        self._text_of = lru_cache(maxsize=None)(text_of)
        styles = package.related(main, "styles")
        codes = dict(number_formats.BUILT_IN)
        for code in styles.findall("numFmts/numFmt"):
            codes[number(code.get("numFmtId"))] = code.get("formatCode", "")
        fonts = dict(enumerate(styles.findall("fonts/font")))
        self._looks: dict[str, tuple[str, str, bool]] = {}
        for index, look in enumerate(styles.findall("cellXfs/xf")):
            font = fonts.get(number(look.get("fontId")), Element(""))
            form = codes.get(number(look.get("numFmtId")), "")
            self._looks[str(index)] = form, attribute(font, "name"), is_set(font, "strike")

    def lacks_result(self, cell: Element) -> bool:
        stored = cell.findtext("v")
        if stored == "" and cell.get("t") == "str":
            return False
        return not stored or (stored == "0" and self._zero_is_unknown and cell.get("t") != "b")

    def _value(self, cell: Element, code: str, font: str) -> str:
        kind, stored = cell.get("t", "n"), cell.findtext("v", "")
        if kind == "inlineStr":
            return "".join(text_of(string, font) for string in cell.findall("is"))
        if not stored:
            return ""
        if kind == "n":
            return number_formats.shown(stored, code, self._is_1904)
        if kind == "s":
            index = number(stored.strip(), -1)
            if not 0 <= index < len(self._strings):
                raise damaged("a cell refers to text that it does not have")
            text = self._strings[index]
            return in_font(text, font) if isinstance(text, str) else self._text_of(text, font)
        if kind == "b":
            return "TRUE" if is_on(stored) else "FALSE"
        text = stored.removesuffix("T00:00:00") if kind == "d" else _unescaped(stored).strip()
        return in_font(text, font) if kind == "str" else text

    def text(self, cell: Element) -> str:
        code, font, is_struck = self._looks.get(cell.get("s", "0"), ("", "", False))
        text = self._value(cell, code, font)
        if is_struck and text and "~~" not in text:
            text = f"~~{text}~~"
        formula = cell.findtext("f")
        link = re.match(_LINK_FORMULA, formula) if formula else None
        return rich_text.linked(text, link[1]) if link else text

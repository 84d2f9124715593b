"""The text of a Word paragraph, with tracked changes accepted and hidden text left out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from fetchlib.formats import rich_text
from fetchlib.formats.office.docx_styles import Properties, Styles, properties
from fetchlib.formats.office.formulas import formula
from fetchlib.formats.package import Package
from fetchlib.formats.rich_text import TRACKED, Span
from fetchlib.formats.symbol_fonts import in_font
from fetchlib.formats.xml_tree import attribute, children, is_on, is_set, number

REMOVED = ("del", "moveFrom")
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SWITCHES = {
    "b": rich_text.BOLD,
    "i": rich_text.ITALIC,
    "strike": rich_text.STRUCK,
    "dstrike": rich_text.STRUCK,
}
_CODE_STYLES = ("verbatimchar", "htmlcode", "sourcetext")
_LONGEST_INSTRUCTION = 3000  # characters
_LEAST_SHIFT = 3  # half points; less only evens out a line


def _style(look: Properties) -> int:
    style = rich_text.SCRIPTS.get(look.get("vertAlign", ""), 0)
    shift = number(look.get("position"))
    if abs(shift) >= _LEAST_SHIFT and not style:
        style = rich_text.RAISED if shift > 0 else rich_text.LOWERED
    for name, mark in _SWITCHES.items():
        if is_on(look.get(name)):
            style |= mark
    return style | rich_text.MONOSPACE if look.get("name") in _CODE_STYLES else style


def _link_in(instruction: str) -> str:
    link = re.match(r'\s*HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]+)")?', instruction)
    return "#".join(filter(None, link.groups())) if link else ""


def _symbol(element: Element) -> str:
    code = element.get("char", "")
    sign = chr(int(code, 16)) if re.fullmatch("[0-9A-Fa-f]{1,4}", code) else ""
    return in_font(sign, element.get("font", ""))


def _form_value(start: Element) -> str:
    """Return the tick or the choice that an old form keeps at the start of its field."""
    box = start.find("ffData/checkBox")
    if box is not None:
        return "☒" if is_set(box, "default" if box.find("checked") is None else "checked") else "☐"
    choices = dict(enumerate(start.findall("ffData/ddList/listEntry")))
    chosen = choices.get(number(attribute(start, "ffData/ddList/result")))
    return "" if chosen is None else chosen.get("val", "")


class Runs:
    """Reads runs as spans. It calls `other` for what is not text, such as a drawing or a note."""

    def __init__(
        self, package: Package, part: str, styles: Styles, other: Callable[[Element], str]
    ) -> None:
        self._package = package
        self._part = part
        self._styles = styles
        self._other = other
        # A field is an instruction and then its result. Fields nest, and may span paragraphs.
        self._fields: list[str] = []
        self._in_instruction: list[int] = []  # the depths of those whose result has not begun

    def _follow_field(self, mark: Element) -> str:
        stage = mark.get("fldCharType")
        if stage == "begin":
            self._fields.append("")
            self._in_instruction.append(len(self._fields))
            return _form_value(mark)
        if self._in_instruction[-1:] == [len(self._fields)]:
            self._in_instruction.pop()
        if stage == "end" and self._fields:
            self._fields.pop()
        return ""

    def _piece(self, element: Element, look: Properties) -> str:
        tag = element.tag
        if tag == "fldChar":
            return self._follow_field(element)
        if tag == "instrText" and self._fields:
            self._fields[-1] = (self._fields[-1] + (element.text or ""))[:_LONGEST_INSTRUCTION]
        if self._in_instruction or tag in ("rPr", "instrText"):
            return ""
        if is_on(look.get("vanish")):
            if tag == "t":
                self._package.left_out["characters of hidden text"] += len(element.text or "")
            return ""
        if tag == "t":
            return in_font(element.text or "", look.get("rFonts", ""))
        if tag == "ruby":
            return "".join(text.text or "" for text in element.findall("rubyBase//t"))
        return _symbol(element) if tag == "sym" else _SIGNS.get(tag) or self._other(element)

    def _run(self, run: Element, paragraph: Properties, url: str) -> Iterator[Span]:
        own = properties(run, "rPr")
        named = self._styles.resolved(own["rStyle"]) if "rStyle" in own else {}
        look = paragraph | {"position": ""} | named | own  # a whole paragraph is no superscript
        for element in children(run):
            text = self._piece(element, look)
            if text:
                style = _style(look) if element.tag in ("t", "sym", "ruby", *_SIGNS) else 0
                yield Span(text, style, url or _link_in("".join(self._fields[-1:])))

    def _link(self, element: Element) -> str:
        url, anchor = self._package.url(self._part, element.get("r:id")), element.get("anchor")
        return f"{url}#{anchor}" if url and anchor else url or _link_in(element.get("instr", ""))

    def read(self, holder: Element, paragraph: Properties, url: str = "") -> Iterator[Span]:
        for element in children(holder):
            tag = element.tag
            if tag in ("ins", "moveTo", *REMOVED):
                self._package.note(TRACKED)
            if tag == "r":
                yield from self._run(element, paragraph, url)
            elif tag == "oMath":
                yield Span(formula(element), rich_text.VERBATIM)
            elif tag not in REMOVED and not tag.endswith("Pr"):
                yield from self.read(element, paragraph, self._link(element) or url)

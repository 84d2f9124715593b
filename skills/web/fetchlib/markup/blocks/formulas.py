"""Give a formula once, as TeX. KaTeX and MathJax put each into the page up to three times."""

from __future__ import annotations

import re
import unicodedata

from fetchlib.markup.blocks.css_roles import SOURCE_ATTRIBUTES
from fetchlib.markup.parse.tree import Element, parse

_SHAPES = {
    "mfrac": "\\frac{%s}{%s}",
    "msup": "%s^{%s}",
    "msub": "%s_{%s}",
    "mover": "%s^{%s}",
    "munder": "%s_{%s}",
    "msubsup": "%s_{%s}^{%s}",
    "munderover": "%s_{%s}^{%s}",
}
_SEPARATORS = {"mtable": " \\\\ ", "mtr": " & ", "mfenced": ","}
_MAX_DEPTH = 50
_ROOT_SIGN = "√"


def _shaped(tag: str, parts: list[str]) -> str:
    shape = _SHAPES.get(tag, "")
    if shape and shape.count("%s") == len(parts):
        return shape % tuple(parts)
    if tag == "mroot" and len(parts) == 2:
        return f"\\sqrt[{parts[1]}]{{{parts[0]}}}"
    joined = _SEPARATORS.get(tag, "").join(parts)
    return f"\\sqrt{{{joined}}}" if tag == "msqrt" else joined


def _from_mathml(element: Element, depth: int = 0) -> str:
    if depth > _MAX_DEPTH or element.tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [
        child.strip() if isinstance(child, str) else _from_mathml(child, depth + 1)
        for child in element.children
    ]
    formula = _shaped(element.tag, [part for part in parts if part])
    if element.tag == "mfenced":
        return element.attrs.get("open", "(") + formula + element.attrs.get("close", ")")
    return formula


def _from_glyphs(element: Element, depth: int = 0) -> str:
    """MathJax's SVG names the MathML element of each group, and the code point of each glyph."""
    code = element.attrs.get("data-c", "")
    if re.fullmatch("1?[0-9A-F]{2,4}", code):
        return unicodedata.normalize("NFKC", chr(int(code, 16)))
    children = element.child_elements() if depth < _MAX_DEPTH else []
    parts = [_from_glyphs(child, depth + 1) for child in children]
    parts = [part for part in parts if part not in ("", _ROOT_SIGN)]
    tag = element.attrs.get("data-mml-node", "")
    if tag == "msubsup":
        parts[1:] = parts[:0:-1]  # the superscript is drawn first
    return _shaped(tag, parts)


def _from_math(math: Element) -> str:
    for note in math.walk():
        if isinstance(note, str) or note.tag != "annotation":
            continue
        if "tex" in note.get("encoding").lower():
            return note.text()
    return math.get("alttext") or math.get("data-latex") or _from_mathml(math)


def _source(element: Element, math: Element | None) -> str:
    if element.tag == "script":
        return element.text()
    if math:
        return _from_math(math)
    drawing = element.find("svg")
    stated = next(filter(None, map(element.get, SOURCE_ATTRIBUTES)), "")
    if stated and (drawing or element.find("img") or not element.short_text().strip()):
        return stated.strip("$")
    if drawing and "data-mml-node" in drawing.text():
        return _from_glyphs(parse(drawing.text()).root)
    return "" if element.short_text().strip() and not drawing else element.get("aria-label")


def tex(element: Element) -> str:
    """The formula between dollar signs, or "" where the element does not hold its source."""
    math = element if element.tag == "math" else element.find("math")
    source = " ".join(_source(element, math).split())
    is_display = (
        "display" in element.get("class").lower() + element.get("type")
        or element.get("display") in ("block", "true")
        or (math is not None and math.get("display") == "block")
    )
    mark = "$$" if is_display else "$"
    return f"{mark}{source}{mark}" if source else ""

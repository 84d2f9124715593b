"""A formula of Word or PowerPoint as TeX. Its bare text would turn a half into 12."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from fetchlib.formats.xml_tree import attribute, is_on

# The parts of each shape, and how they are put together.
_SHAPES = {
    "f": ("num den", r"\frac{%s}{%s}"),
    "sSup": ("e sup", "%s^{%s}"),
    "sSub": ("e sub", "%s_{%s}"),
    "sSubSup": ("e sub sup", "%s_{%s}^{%s}"),
    "sPre": ("sub sup e", "{}_{%s}^{%s}%s"),
    "limLow": ("e lim", "%s_{%s}"),
    "limUpp": ("e lim", "%s^{%s}"),
    "func": ("fName e", "%s %s"),
    "bar": ("e", r"\overline{%s}"),
    "rad": ("deg e", r"\sqrt[%s]{%s}"),
    "nary": ("sub sup e", "_{%s}^{%s} %s"),
}
_SEPARATORS = {"m": r" \\ ", "eqArr": r" \\ ", "mr": " & "}
_CIRCUMFLEX = "\u0302"


def _sign(element: Element, name: str, default: str) -> str:
    found = element.find(f"{element.tag}Pr/{name}")
    return default if found is None else found.get("val", "")


def _shaped(element: Element) -> str:
    names, shape = _SHAPES[element.tag]
    parts = ["".join(map(_tex, element.findall(name))) for name in names.split()]
    if element.tag == "nary":
        operands = (shape % tuple(parts)).replace("_{}", "").replace("^{}", "")
        return _sign(element, "chr", "∫") + operands
    if element.tag == "rad" and not parts[0]:
        return rf"\sqrt{{{parts[1]}}}"
    if attribute(element, "fPr/type") == "noBar":
        shape = r"{%s \atop %s}"
    return shape % tuple(parts)


def _tex(element: Element) -> str:
    tag = element.tag
    if tag == "t":
        return element.text or ""
    is_unseen = tag == "phant" and not is_on(_sign(element, "show", "1"))
    if is_unseen or tag.endswith("Pr") or tag in ("del", "moveFrom"):
        return ""
    if tag in _SHAPES:
        return _shaped(element)
    parts = [_tex(child) for child in element if not child.tag.endswith("Pr")]
    if tag == "d":
        inner = _sign(element, "sepChr", "|").join(parts)
        return _sign(element, "begChr", "(") + inner + _sign(element, "endChr", ")")
    if tag == "acc":
        parts.append(_sign(element, "chr", _CIRCUMFLEX))
    return _SEPARATORS.get(tag, "").join(parts)


def formula(element: Element) -> str:
    text = _tex(element).strip()
    return f"${text}$" if text else ""

"""Give a formula once, as TeX. KaTeX and MathJax put each into the page up to three times."""

from __future__ import annotations

from fetchlib.markup.tree import Element

_SHAPES = {
    "mfrac": "\\frac{%s}{%s}",
    "msup": "%s^{%s}",
    "msub": "%s_{%s}",
    "mover": "%s^{%s}",
    "munder": "%s_{%s}",
    "msubsup": "%s_{%s}^{%s}",
    "munderover": "%s_{%s}^{%s}",
}
_SEPARATORS = {"mtable": " \\\\ ", "mtr": " & "}
_MAX_DEPTH = 50


def _from_mathml(element: Element, depth: int = 0) -> str:
    if depth > _MAX_DEPTH or element.tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [
        child.strip() if isinstance(child, str) else _from_mathml(child, depth + 1)
        for child in element.children
    ]
    parts = [part for part in parts if part]
    shape = _SHAPES.get(element.tag, "")
    if shape and shape.count("%s") == len(parts):
        return shape % tuple(parts)
    if element.tag == "mroot" and len(parts) == 2:
        return f"\\sqrt[{parts[1]}]{{{parts[0]}}}"
    joined = _SEPARATORS.get(element.tag, "").join(parts)
    return f"\\sqrt{{{joined}}}" if element.tag == "msqrt" else joined


def tex(element: Element) -> str:
    """The formula between dollar signs, or "" where the element holds only a drawing of it."""
    display = "display" in element.get("class").lower() + element.get("type") or element.get(
        "display"
    ) in ("block", "true")
    if element.tag == "script":
        source = element.text()
    else:
        math = element if element.tag == "math" else element.find("math")
        if math is None:
            return ""
        notes = (
            node for node in math.walk() if not isinstance(node, str) and node.tag == "annotation"
        )
        source = next((note.text() for note in notes if "tex" in note.get("encoding").lower()), "")
        source = source or math.get("alttext") or math.get("data-latex") or _from_mathml(math)
        display = display or math.get("display") == "block"
    source = " ".join(source.split())
    mark = "$$" if display else "$"
    return f"{mark}{source}{mark}" if source else ""

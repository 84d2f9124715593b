"""Read the words of an inline SVG drawing."""

from __future__ import annotations

from fetchlib.markup.parse.tokenizer import attributes
from fetchlib.markup.parse.tree import BLOCK_TAGS, UNPARSED, Element, parse
from fetchlib.markup.repair.visibility import Visibility

_NOT_DRAWN = frozenset("defs symbol mask clippath pattern desc metadata svg select".split())
_LABELS = ("text", "foreignobject")


def _is_switched_off(element: Element) -> bool:
    attrs = element.attrs
    is_unseen = attrs.get("display") == "none" or attrs.get("visibility") == "hidden"
    return is_unseen or "0" in (attrs.get("opacity"), attrs.get("font-size"))


def labels(drawing: Element, page: Visibility) -> list[str]:
    outer = Element("span", attributes(drawing.attrs.get(UNPARSED, "")), None)
    if page.hides(outer) or _is_switched_off(outer) or outer.get("width") == "0":
        return []
    inner = parse(drawing.text())
    hides = Visibility(inner).hides

    def is_unseen(element: Element) -> bool:
        if element.tag == "text" and element.parent and element.parent.tag == "switch":
            return element.parent.find("foreignobject") is not None  # its fallback
        return element.tag in _NOT_DRAWN or _is_switched_off(element) or hides(element)

    found: list[list[str]] = [[]]
    for node in inner.root.walk(is_unseen):
        if isinstance(node, str):
            found[-1].append(node)
        elif node.tag in _LABELS:
            found.append([])
        elif node.tag in BLOCK_TAGS or node.tag == "br" or {"x", "y", "dy"} & node.attrs.keys():
            found[-1].append(" ")  # a new line of the same label
    inner.release()
    return [label for parts in found[1:] if (label := " ".join("".join(parts).split()))]

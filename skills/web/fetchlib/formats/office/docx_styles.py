"""A Word file's styles and lists."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from fetchlib.formats.numbering import LEVELS, Level, ListDefinition, Numbering
from fetchlib.formats.xml_tree import attribute, number

Properties = dict[str, str]  # each one's value, by name

_LONGEST_CHAIN = 20  # styles that are based on each other
_KEPT = frozenset(
    "pStyle rStyle outlineLvl numId ilvl b i strike dstrike".split()
    + "vertAlign position vanish rFonts".split()
)


def properties(holder: Element, name: str) -> Properties:
    """Return the properties under the child `name`. One without a value is a switch that is on."""
    group = holder.find(name)
    if group is None:
        return {}
    found = [child for child in (*group, *group.findall("numPr/*")) if child.tag in _KEPT]
    return {child.tag: child.get("val", child.get("ascii", "1")) for child in found}


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in root.findall("style")}
        self._resolved: dict[str, Properties] = {}

    def resolved(self, key: str, depth: int = 0) -> Properties:
        """Return a style's own and inherited properties. Its `name` is English in any Word."""
        if key not in self._resolved:
            style = self._styles.get(key, Element(""))
            parent = attribute(style, "basedOn")
            inherits = parent and depth < _LONGEST_CHAIN
            found = dict(self.resolved(parent, depth + 1)) if inherits else {}
            found["name"] = (attribute(style, "name") or key).lower().replace(" ", "")
            if re.fullmatch("heading[1-9]|title", found["name"]):
                found["outlineLvl"] = str(number(found["name"][-1], 1) - 1)
            self._resolved[key] = found | properties(style, "pPr") | properties(style, "rPr")
        return self._resolved[key]


def _levels(holder: Element, path: str) -> dict[int, Level]:
    return {
        number(level.get("ilvl")): {child.tag: child.get("val", "1") for child in level}
        | {"font": attribute(level, "rPr/rFonts", "ascii")}
        for level in holder.findall(path)
    }


def numbering_of(root: Element) -> Numbering:
    numbering = Numbering()
    schemes = {scheme.get("abstractNumId", ""): scheme for scheme in root.findall("abstractNum")}
    levels = {key: _levels(scheme, "lvl") for key, scheme in schemes.items()}
    owners = {attribute(scheme, "styleLink"): key for key, scheme in schemes.items()}
    styles = {key: attribute(scheme, "numStyleLink") for key, scheme in schemes.items()}
    for entry in root.findall("num"):
        key, scheme = entry.get("numId", ""), attribute(entry, "abstractNumId")
        if styles.get(scheme):
            scheme = owners.get(styles[scheme], scheme)
        own, shared = _levels(entry, "lvlOverride/lvl"), levels.get(scheme, {})
        numbering.lists[key] = ListDefinition(
            scheme, [own.get(n) or shared.get(n, {}) for n in range(LEVELS)]
        )
        for override in entry.findall("lvlOverride[startOverride]"):
            start = number(attribute(override, "startOverride"))
            numbering.restarts[key, number(override.get("ilvl"))] = start
    return numbering

"""A Word file's styles, and the numbers of its lists and headings, which it does not store."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from fetchlib.formats.office.rich_text import numeral
from fetchlib.formats.xml_tree import attribute, number

Properties = dict[str, str]  # each one's value, by name

_LONGEST_CHAIN = 20
_LEVELS = 9
_LONGEST_LABEL = 100
_KEPT = frozenset(
    "pStyle rStyle outlineLvl numId ilvl b i strike dstrike vertAlign vanish rFonts".split()
)


def properties(holder: Element, name: str) -> Properties:
    """Those under `name`. One without a value is a switch that is on."""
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
        """With what it inherits. A style's `name` is English in every language's Word."""
        if key not in self._resolved:
            style = self._styles.get(key, Element(""))
            parent = attribute(style, "basedOn")
            found = (
                dict(self.resolved(parent, depth + 1)) if parent and depth < _LONGEST_CHAIN else {}
            )
            found["name"] = (attribute(style, "name") or key).lower().replace(" ", "")
            if re.fullmatch("heading[1-9]|title", found["name"]):
                found["outlineLvl"] = str(number(found["name"][-1], 1) - 1)
            self._resolved[key] = found | properties(style, "pPr") | properties(style, "rPr")
        return self._resolved[key]


def _levels(holder: Element, path: str) -> dict[int, Properties]:
    return {
        number(level.get("ilvl")): {child.tag: child.get("val", "1") for child in level}
        for level in holder.findall(path)
    }


class Numbering:
    def __init__(self, root: Element) -> None:
        schemes = {
            scheme.get("abstractNumId", ""): scheme for scheme in root.findall("abstractNum")
        }
        levels = {key: _levels(scheme, "lvl") for key, scheme in schemes.items()}
        owners = {attribute(scheme, "styleLink"): key for key, scheme in schemes.items()}
        styles = {key: attribute(scheme, "numStyleLink") for key, scheme in schemes.items()}
        self._lists: dict[str, tuple[str, dict[int, Properties]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}  # lists of one scheme count on together
        for entry in root.findall("num"):
            key, scheme = entry.get("numId", ""), attribute(entry, "abstractNumId")
            if styles.get(scheme):
                scheme = owners.get(styles[scheme], scheme)
            own, shared = _levels(entry, "lvlOverride/lvl"), levels.get(scheme, {})
            self._lists[key] = scheme, {n: own.get(n) or shared.get(n, {}) for n in range(_LEVELS)}
            for override in entry.findall("lvlOverride[startOverride]"):
                start = number(attribute(override, "startOverride"))
                self._restarts[key, number(override.get("ilvl"))] = start

    def _count(self, key: str, depth: int) -> dict[int, int]:
        scheme, levels = self._lists[key]
        counts = self._counts.setdefault(scheme, {})
        for outer in range(depth):
            counts.setdefault(outer, number(levels[outer].get("start"), 1))
        following = counts[depth] + 1 if depth in counts else number(levels[depth].get("start"), 1)
        counts[depth] = self._restarts.pop((key, depth), following)
        for inner in range(depth + 1, _LEVELS):
            if depth < number(levels[inner].get("lvlRestart"), inner):
                counts.pop(inner, None)
        return counts

    def next_label(self, paragraph: Properties) -> tuple[str, int] | None:
        """The label and depth of a paragraph that is in a list."""
        key = paragraph.get("numId", "0")
        if key not in self._lists or key == "0":
            return None
        levels, style = self._lists[key][1], paragraph.get("pStyle", "")
        by_style = next((n for n, level in levels.items() if level.get("pStyle") == style), 0)
        depth = min(max(number(paragraph.get("ilvl"), by_style), 0), _LEVELS - 1)
        level, counts = levels[depth], self._count(key, depth)
        pattern = level.get("lvlText", "-")[:_LONGEST_LABEL].strip()
        if level.get("numFmt") == "bullet":
            return ("-" if pattern else ""), depth

        def figure(match: re.Match[str]) -> str:
            index = int(match[1]) - 1
            form = levels[index].get("numFmt", "")
            if form == "none":
                return ""
            return numeral(counts.get(index, 1), "" if level.get("isLgl") == "1" else form)

        return re.sub("%([1-9])", figure, pattern), depth

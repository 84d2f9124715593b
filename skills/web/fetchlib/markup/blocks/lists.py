"""Give each list item the marker that a browser would draw."""

from __future__ import annotations

import re

from fetchlib.markdown.write import BULLET, DEFINITION, QUOTATION
from fetchlib.markup.blocks.block import Container
from fetchlib.markup.parse.tree import Element

_NAMED_STYLE = r"(lower|upper)-?(alpha|latin|roman)|list-style(?:-type)?:\s*(decimal)"
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_ROMAN = 3999
_WRAPPERS = 3  # levels that may lie between an item and its list
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def _integer(text: str, default: int) -> int:
    text = text.strip()
    return int(text[:9]) if text.removeprefix("-").isdecimal() else default


def _letters(number: int) -> str:
    letters = ""
    while number:
        number, last = divmod(number - 1, len(_LETTERS))
        letters = _LETTERS[last] + letters
    return letters


def _roman(number: int) -> str:
    numeral = ""
    for value, letters in _ROMAN:
        times, number = divmod(number, value)
        numeral += letters * times
    return numeral


def _type_of(element: Element) -> str:
    """As the `type` attribute spells it: 1, a, A, i or I; or "" if the element does not say."""
    words = f"{element.attrs.get('class', '')} {element.attrs.get('style', '')}".lower()
    is_named = "lower" in words or "upper" in words or "decimal" in words
    if is_named and (styles := re.findall(_NAMED_STYLE, words)):
        case, system, decimal = styles[-1]
        if decimal:
            return "1"
        letter = "i" if system == "roman" else "a"
        return letter.upper() if case == "upper" else letter
    stated = element.attrs.get("type", "")
    return stated if stated in ("1", "a", "A", "i", "I") else ""


def _label(number: int, kind: str) -> str:
    if kind in ("", "1") or not 0 < number <= _LARGEST_ROMAN:
        return str(number)
    label = _letters(number) if kind in "aA" else _roman(number)
    return label.upper() if kind.isupper() else label


class Markers:
    def __init__(self) -> None:
        self._types: dict[Element, str] = {}
        self._next_numbers: dict[Element, int] = {}
        self.last_items: dict[Element | None, Container] = {}  # by their parents

    def container(self, element: Element) -> Container:
        if element.tag != "li":
            return Container(DEFINITION if element.tag == "dd" else QUOTATION, element)
        item = self.last_items[element.parent] = Container(self._marker(element), element)
        return item

    def _marker(self, item: Element) -> str:
        owner = item.parent
        if owner and owner.tag not in ("ol", "ul"):
            around = item.ancestors(_WRAPPERS)
            owner = next((outer for outer in around if outer.tag in ("ol", "ul", "li")), None)
        if owner is None:
            return BULLET
        if owner not in self._types:
            self._types[owner] = _type_of(owner)
        if owner.tag != "ol" and not self._types[owner]:
            return BULLET
        step = -1 if "reversed" in owner.attrs else 1
        if owner not in self._next_numbers:
            first = 1 if step == 1 else len(owner.child_elements())
            self._next_numbers[owner] = _integer(owner.get("start"), first)
        number = _integer(item.get("value"), self._next_numbers[owner])
        self._next_numbers[owner] = number + step
        return _label(number, _type_of(item) or self._types[owner]) + ". "

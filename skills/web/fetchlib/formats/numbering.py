"""The numbers of lists and headings, which Word and Hangul files do not store.

A list has a pattern for each level, such as `%1.%2)`, in which %1 is the count of the first level.
Each paragraph advances its own level's count and restarts the deeper ones.
"""

from __future__ import annotations

import re

from fetchlib.base.typed import NamedTuple
from fetchlib.formats.symbol_fonts import TICKS, in_font
from fetchlib.formats.xml_tree import number

Level = dict[str, str]  # by Word's names: start, numFmt, lvlText, lvlRestart, pStyle, isLgl, font

LEVELS = 10
_LONGEST_LABEL = 100  # characters
_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
}
# Past the end of these, digits are used.
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "syllable": "가나다라마바사아자차카타파하거너더러머버서어저처커터퍼허",
    "circledSyllable": "㉮㉯㉰㉱㉲㉳㉴㉵㉶㉷㉸㉹㉺㉻",
    "circledJamo": "㉠㉡㉢㉣㉤㉥㉦㉧㉨㉩㉪㉫㉬㉭",
    "circledUpper": "ⒶⒷⒸⒹⒺⒻⒼⒽⒾⒿⓀⓁⓂⓃⓄⓅⓆⓇⓈⓉⓊⓋⓌⓍⓎⓏ",
    "circledLower": "ⓐⓑⓒⓓⓔⓕⓖⓗⓘⓙⓚⓛⓜⓝⓞⓟⓠⓡⓢⓣⓤⓥⓦⓧⓨⓩ",
    "koreanCounting": "일이삼사오육칠팔구십",
    "chineseCounting": "一二三四五六七八九十",
}
_ROMAN = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
_LARGEST_SPELT = 3999


class Label(NamedTuple):
    text: str  # such as "2.1)", or "-" for a bullet
    depth: int  # from 0


class ListDefinition(NamedTuple):
    scheme: str  # lists of one scheme count on together
    levels: list[Level]


def numeral(count: int, form: str) -> str:
    """Write a count in a form such as lowerRoman. An unknown form gives digits."""
    if not 0 < count <= _LARGEST_SPELT:
        return str(count)
    if form in _ALPHABETS:
        rounds, place = divmod(count - 1, len(_ALPHABETS[form]))
        return _ALPHABETS[form][place] * (rounds + 1)
    if form.endswith("Roman"):
        letters = ""
        for value, sign in zip(_ROMAN, "M CM D CD C XC L XL X IX V IV I".split()):
            times, count = divmod(count, value)
            letters += sign * times
        return letters.lower() if form == "lowerRoman" else letters
    if form == "decimalZero":
        return f"{count:02}"
    return _SERIES.get(form, "")[count - 1 : count] or str(count)


class Numbering:
    def __init__(self) -> None:
        self.lists: dict[str, ListDefinition] = {}
        self.restarts: dict[tuple[str, int], int] = {}  # first counts, by list and depth
        self._counts: dict[str, dict[int, int]] = {}  # by scheme and depth

    def _count(self, key: str, depth: int) -> dict[int, int]:
        scheme, levels = self.lists[key]
        counts = self._counts.setdefault(scheme, {})
        for outer in range(depth):
            counts.setdefault(outer, number(levels[outer].get("start"), 1))
        following = counts[depth] + 1 if depth in counts else number(levels[depth].get("start"), 1)
        counts[depth] = self.restarts.pop((key, depth), following)
        for inner in range(depth + 1, LEVELS):
            if depth < number(levels[inner].get("lvlRestart"), inner):
                counts.pop(inner, None)
        return counts

    def next_label(self, key: str, stated_depth: str, style: str = "") -> Label | None:
        """Count a paragraph, and return its label if it is in a list."""
        if key not in self.lists or key == "0":
            return None
        levels = self.lists[key].levels
        by_style = next((n for n, level in enumerate(levels) if level.get("pStyle") == style), 0)
        depth = min(max(number(stated_depth, by_style), 0), LEVELS - 1)
        level, counts = levels[depth], self._count(key, depth)
        pattern = level.get("lvlText", "-")[:_LONGEST_LABEL].strip()
        if level.get("numFmt") == "bullet":
            sign = in_font(pattern, level.get("font", ""))
            return Label(sign if sign in TICKS else "-", depth)

        def figure(match: re.Match[str]) -> str:
            index = int(match[1]) - 1
            form = levels[index].get("numFmt", "")
            if form == "none":
                return ""
            return numeral(counts.get(index, 1), "" if level.get("isLgl") == "1" else form)

        place = "%(10|[1-9])" if depth == LEVELS - 1 else "%([1-9])"
        return Label(re.sub(place, figure, pattern), depth)

"""Styled text, list labels and merged cells of Office files, as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from fetchlib.base.sanitize import clean
from fetchlib.text.compose import code_block, fence_for

BOLD, ITALIC, STRUCK, RAISED, LOWERED, CODE = 1, 2, 4, 8, 16, 32
SCRIPTS = {"superscript": RAISED, "subscript": LOWERED}
PROSE, ITEM, CODE_LINE = "prose", "item", "code"
JOINED_LEFT, JOINED_UP = "←", "↑"
MERGED = f"{JOINED_LEFT} or {JOINED_UP} stands in a cell that is merged with the one it points to"
_LONGEST_LABEL = 60
_LONGEST_URL = 2000
_LOWERED_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MISREAD_AT_LINE_START = r"(?m)^(?=#{1,6} |```|~~~|[-=]{3,}$|\[page \d+\]$)"
# These fonts draw other signs at the places of letters: 5 µg is stored as 5 mg.
_FONTS = {
    "symbol": str.maketrans(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ£³´¸¹»¥®¬¢²·×Öå¶Îº-",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥×÷≠≈∞→←′″•⋅√∑∂∈≡−",
    ),
    "wingdings": str.maketrans("üûþý¨oJLàèßç§l", "✓✗☑☒☐☐☺☹→→←←▪●"),
}
_FONT_AREA = {0xF000 + code: code for code in range(32, 256)}
_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
}
_ROMAN = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
_LARGEST_SPELT = 3999


class Run(NamedTuple):
    text: str
    style: int = 0
    url: str = ""


class Block(NamedTuple):
    text: str
    kind: str = PROSE


def in_font(text: str, font: str) -> str:
    signs = _FONTS.get(font.lower())
    if not signs:
        return text
    text = text.translate(_FONT_AREA).translate(signs)
    return re.sub("[!-\xff]", "\ufffd", text) if font.lower() == "wingdings" else text


def _script(text: str, style: int, after: str) -> str:
    """10 with a raised 6 is not 106."""
    if style & LOWERED and text.isdecimal():
        return text.translate(_LOWERED_DIGITS)
    if text in ("st", "nd", "rd", "th") or text.startswith("[^") or text in "®™*†‡":
        return text
    sign = "^" if style & RAISED else "_"
    is_one_word = text.lstrip("-−").isalnum() and not after.isalnum()
    return sign + text if is_one_word else f"{sign}({text})"


def _styled(text: str, style: int, after: str) -> str:
    core = text.strip()
    if not core or not style:
        return text
    before, _, behind = text.partition(core)
    if style & CODE:
        fence = fence_for(core, 1)
        core = f"{fence} {core} {fence}" if "`" in core else f"`{core}`"
    elif style & (RAISED | LOWERED):
        core = _script(core, style, behind or after)
    elif (behind or not after.isalnum()) and "\n" not in core and any(map(str.isalpha, core)):
        stars = "*" * (2 * bool(style & BOLD) + bool(style & ITALIC))
        core = f"{stars}{core}{stars}"
    return f"{before}~~{core}~~{behind}" if style & STRUCK else f"{before}{core}{behind}"


def linked(text: str, url: str) -> str:
    words = text.strip()
    is_web = url.lower().startswith(("http://", "https://", "mailto:", "ftp://"))
    if not words or not is_web or len(url) > _LONGEST_URL or url.rstrip("/") == words.rstrip("/"):
        return text
    target = re.sub(r"[\s()<>]", lambda match: quote(match[0]), url)
    return text.replace(words, f"[{words}]({target})", 1)


def inline(runs: Iterable[Run], without: int = 0) -> str:
    parts = []
    for url, group in groupby((run for run in runs if run.text), lambda run: run.url):
        styles = groupby(group, lambda run: run.style & ~without)
        pieces = [("".join(run.text for run in same), style) for style, same in styles]
        following = [text[0] for text, _ in pieces[1:]] + [""]
        text = "".join(_styled(*piece, after) for piece, after in zip(pieces, following))
        parts.append(linked(text, url) if url else text)
    return "\n".join(filter(None, map(str.strip, clean("".join(parts)).split("\n"))))


def escaped(text: str) -> str:
    """A line of a document that starts with # is no heading."""
    return re.sub(_MISREAD_AT_LINE_START, r"\\", text)


def heading(level: int, text: str) -> str:
    return f"{'#' * level} {' '.join(text.split())}"


def item(label: str, level: int, text: str) -> Block:
    """`label` is "-" for a bullet, and empty for a further paragraph of an item."""
    if label not in ("", "-") and not re.fullmatch(r"\d+[.)]", label):
        label = f"- {label}"
    indent = "   " * level
    return Block(f"{indent}{label or ' '} " + escaped(text).replace("\n", f"\n{indent}  "), ITEM)


def numeral(count: int, form: str) -> str:
    """`form` is Word's name for it. One that is not known gives digits."""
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
    if form == "decimalEnclosedCircle" and count <= 20:
        return chr(ord("①") + count - 1)
    return f"{count:02}" if form == "decimalZero" else str(count)


def from_above(text: str) -> str:
    """For a cell merged with the one above. A label is repeated; a figure would count twice."""
    is_label = len(text) <= _LONGEST_LABEL and text.lstrip("*[~")[:1].isalpha()
    return text if is_label or text in ("", JOINED_LEFT) else JOINED_UP


def joined(blocks: Iterable[Block]) -> Iterator[str]:
    for kind, group in groupby(blocks, lambda block: block.kind):
        texts = [block.text for block in group]
        if kind == PROSE:
            yield from filter(None, texts)
        elif kind == ITEM:
            yield "\n".join(texts)
        elif any(texts):
            yield code_block("\n".join(texts).strip("\n"))

"""Hebrew and Arabic. A PDF holds their letters as they are drawn, from left to right.

*Leftward* letters are those that are read from right to left. A page of them is laid out in a
mirror, which puts its columns, cells and letters in order, but reverses figures and Latin words:
`1,250` comes as `052,1`. Those are turned back here. On other pages, the leftward runs are turned.
"""

from __future__ import annotations

import re
from collections.abc import Callable

_DIGITS = "0-9\u0660-\u0669\u06f0-\u06f9"
_LEFTWARD = "\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHTWARD = "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u058f\u0900-\u1fff\u3040-\ud7ff"
_NUMBER = f"[{_DIGITS}]+(?:[.,:/\u066b\u066c-][{_DIGITS}]+)*"
_BRACKETS = str.maketrans("()[]{}«»", ")(][}{»«")
_LAM = "\u0644"
_WAW = "\u0648"
_ALEF = "\u0627"
_ALEFS = "\u0622\u0623\u0625\u0627"  # with and without marks
_CELL = r"\S+(?: \S+)*"


def has_leftward(text: str) -> bool:
    return not text.isascii() and re.search(f"[{_LEFTWARD}]", text) is not None


def is_mostly_leftward(text: str) -> bool:
    """A quarter is enough, since Hebrew and Arabic pages quote much in Latin letters."""
    return 3 * len(re.findall(f"[{_LEFTWARD}]", text)) > len(re.findall(f"[{_RIGHTWARD}]", text))


def _turn_numbers(text: str) -> str:
    return re.sub(_NUMBER, lambda number: number[0][::-1], text)


def _turn_span(text: str, letters: str, turn: Callable[[str], str]) -> str:
    """Turn what lies between the first and the last of these letters."""
    first = re.search(f"[{letters}]", text)
    last = re.search(f"[{letters}]", text[::-1])
    if not first or not last:
        return text
    start, end = first.start(), len(text) - last.start()
    return text[:start] + turn(text[start:end]) + text[end:]


def _turn_quoted_leftward(cell: str) -> str:
    def turn(span: str) -> str:
        return _turn_numbers(span[::-1]).translate(_BRACKETS)

    parts = re.split(f"([{_RIGHTWARD}]+)", cell)
    return "".join(_turn_span(part, _LEFTWARD, turn) for part in parts)


def _turn_rightward(part: str, brackets: dict[int, int]) -> str:
    """Turn back a stretch of a mirrored line that has no leftward letters."""
    if not re.search(f"[{_RIGHTWARD}]", part):
        return _turn_numbers(part).translate(brackets)
    # Signs that touch a command or a path belong to it. A sentence's own punctuation does not.
    opening = len(part) - len(part.lstrip(" \u060c"))
    before, core, after = _split_edges(part[opening:])
    return (part[:opening] + before).translate(brackets) + core[::-1] + after.translate(brackets)


def _split_edges(part: str) -> tuple[str, str, str]:
    core = part.strip(" .,:;!?()[]«»\"'-")
    start = part.index(core)
    end = start + len(core)
    # In a mirror, the bracket that closes a call or an index comes first.
    is_unclosed = core.count("(") + core.count("[") > core.count(")") + core.count("]")
    if is_unclosed and part[:start].endswith((")", "]")):
        start -= 1
    return part[:start], part[start:end], part[end:]


def _has_drawn_brackets(text: str) -> bool:
    """Some programs store the bracket that is meant, and some the one that is drawn."""
    backward = len(re.findall(rf" [)\]][{_LEFTWARD}{_DIGITS}]|[{_LEFTWARD}{_DIGITS}][(\[] ", text))
    forward = len(re.findall(rf" [(\[][{_LEFTWARD}{_DIGITS}]|[{_LEFTWARD}{_DIGITS}][)\]] ", text))
    return backward >= forward


def _lam_first(text: str) -> str:
    """Arabic draws lam and alef as one sign, so they come out swapped. Some cases are certain."""
    text = re.sub(f"{_ALEF}([{_ALEFS}]){_LAM}", rf"{_ALEF}{_LAM}\1", text)  # after the article
    return re.sub(rf"(?<!\S)({_WAW}?){_ALEF}{_LAM}(?= [{_LEFTWARD}])", rf"\1{_LAM}{_ALEF}", text)


def in_reading_order(lines: list[str], is_mirrored: bool) -> list[str]:
    """Turn round each run of letters that goes against its page's direction."""
    if not is_mirrored:
        return [re.sub(_CELL, lambda cell: _turn_quoted_leftward(cell[0]), line) for line in lines]
    brackets = _BRACKETS if _has_drawn_brackets(" ".join(lines)) else {}

    def turn(cell: re.Match[str]) -> str:
        if not has_leftward(cell[0]):
            return cell[0][::-1]
        parts = re.split(f"([{_LEFTWARD}]+)", cell[0])
        parts[::2] = [_turn_rightward(part, brackets) for part in parts[::2]]
        return "".join(parts)

    return [_lam_first(re.sub(_CELL, turn, line)) for line in lines]

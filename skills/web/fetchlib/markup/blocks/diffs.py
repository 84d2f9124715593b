"""Spell out the removed and added parts of code, which a page tells apart by colour alone."""

from __future__ import annotations

from itertools import groupby

_SIGNS_IN_TEXT = {"-": ("-", "<", "!"), "+": ("+", ">", "!")}
_WITHIN_LINE = {"-": "[-%s-]", "+": "{+%s+}", "": "%s"}  # as `git diff --word-diff` has it

Line = list[tuple[str, str]]  # pieces of text, with their signs


def _lines(parts: list[str], changes: list[tuple[int, int, str]]) -> list[Line]:
    signs = [""] * len(parts)
    for start, end, sign in changes:
        signs[start:end] = [sign] * (end - start)
    lines: list[Line] = [[]]
    for part, sign in zip(parts, signs):
        first, *others = part.split("\n")
        lines[-1].append((first, sign))
        lines += [[(other, sign)] for other in others]
    return lines


def _sign_of(line: Line) -> str:
    """The sign of a line that changed as a whole."""
    signs = {sign for text, sign in line if text.strip()}
    return signs.pop() if len(signs) == 1 else ""


def _with_changed_words(line: Line) -> str:
    pieces = (
        (sign, "".join(text for text, _ in group))
        for sign, group in groupby(line, lambda piece: piece[1])
    )
    return "".join(_WITHIN_LINE[sign] % text if text.strip() else text for sign, text in pieces)


def _has_own_signs(lines: list[Line], texts: list[str]) -> bool:
    for line, text in zip(lines, texts):
        signs = {sign for piece, sign in line if sign and piece.strip()}
        if not signs and text.startswith("- "):
            return False  # such dashes are the code's own, as in YAML
        if not all(text.lstrip().startswith(_SIGNS_IN_TEXT[sign]) for sign in signs):
            return False
    return True


def with_signs(parts: list[str], changes: list[tuple[int, int, str]]) -> str:
    lines = _lines(parts, changes)
    texts = ["".join(text for text, _ in line) for line in lines]
    signs = [_sign_of(line) for line in lines]
    if _has_own_signs(lines, texts):
        return "\n".join(texts)
    margin = " " if any(signs) else ""
    return "\n".join(
        sign + text if sign else (margin + _with_changed_words(line)).rstrip()
        for line, text, sign in zip(lines, texts, signs)
    )

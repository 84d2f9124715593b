"""Markdown as the words and numbers by which a quotation and a page are compared."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from fetchlib.base.sanitize import clean
from fetchlib.markdown import write
from fetchlib.markdown.inline import without_links
from fetchlib.text.structure import structure_of
from fetchlib.text.words import HANGUL, UNSPACED, VOWEL_SIGNS

# Private characters, which keep in the plain text what its marks said.
STRIKE = "\ue001"  # struck text starts
UNSTRIKE = "\ue002"  # it ends
HEADING = "\ue003"  # a heading starts

# Scripts whose spacing varies are compared character by character.
_BY_CHARACTER = UNSPACED + HANGUL
LETTER = rf"(?:[^\W\d_{_BY_CHARACTER}]|[{VOWEL_SIGNS}])"
_TOKEN = re.compile(
    rf"""(?x) {LETTER}+ | [{_BY_CHARACTER}]
    | (?:(?<![\w.])\.)? \d+ (?:[.,:]\d+)*       # .5, 1,000.5, 9:30
    | (?<![\w)%-]) - (?=[$€£]?\d)               # a minus, but not the dash of 3-5
    | [%$€£¥₩<≤≥≠±] | (?<=\w)(?:\+\+|\#)        # signs that change a meaning; C++, C#
    | (?<=[\w ][ ]) >                           # "more than", but not the mark of a quotation"""
)
_THOUSANDS = re.compile(r"([1-9]\d{3,30}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
_ELLIPSIS = r"\. ?\. ?\."
_RAISED_DIGITS = "[⁻⁰¹²³⁴-⁹]+"
_STRUCK = r"(?s)(?<![\\~])~~(?=[^\s~])((?:(?!~~|\n\n).)*)(?<=\S)~~"
_BULLET = r"(?m)^[ \t>]{0,40}(?:[-*+:] )"
# What a reader passes over, and a quotation may leave out.
_ASIDES = (
    (r"(?m)\n{0,3}^\[page \d+\]$\n{0,3}", "\n"),  # a PDF's page mark
    (r"(?m)^[ \t>]{0,40}\d{1,3}[.)] ", "\n"),  # an item's number
    (r"\[(?:\^[\w-]{1,40}|(?:note )?\d{1,3}(?:[,–-] ?\d{1,3}){0,9})\]", ""),  # [^a], [3, 4]
    (r"(?:(?<=[.,;:])|(?<=[a-z]{4}))\^(?:\d{1,3}\b|\([\d,– -]{1,30}\))", ""),  # shown.^12
)


def _without_code_marks(markdown: str) -> str:
    """In code, `#` starts no heading and `~~` strikes nothing out."""
    parts, position = [], 0
    for fence in structure_of(markdown).fences:
        code = markdown[fence.code_start : fence.code_end]
        code = f"\n{code}".replace("\n#", "\n #").replace("~~", "~")
        parts += [markdown[position : fence.start], code]
        position = fence.end
    return "".join(parts) + markdown[position:]


def plain(markdown: str, with_asides: bool = False) -> str:
    """Remove Markdown's marks. Asides are note marks, page marks and the numbers of a list."""
    text = re.sub(f"[{STRIKE}-{HEADING}]", "", clean(markdown))
    if write.may_hold_own_line(text):  # our marks are not the page's words
        text = re.sub(write.OWN_LINE, lambda mark: mark["label"] or "", text)
    text = re.sub(r"(?<!\])\[(\d{1,3})\]\([^()\s]{0,2000}\)", r"[\1]", _without_code_marks(text))
    text = without_links(text)
    text = re.sub(_RAISED_DIGITS, r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", text)
    if not with_asides:
        for aside, replacement in _ASIDES:
            text = re.sub(aside, replacement, text)
    text = re.sub(r"(?m)^#{1,6} (.*)", rf"\n{HEADING}\1\n", re.sub(_BULLET, "\n", text))
    text = re.sub(r"(?m)^[ \t]{0,40}(?:> ?)+", "", text)
    text = re.sub(_STRUCK, rf"{STRIKE}\1{UNSTRIKE}", re.sub(r"</?(?:del|s|strike)>", "~~", text))
    text = re.sub(r"<br ?/?>", " ", text).replace("−", "-").replace("–", "-")
    return re.sub(r"[`\\]|(?<!\d)\*|\*(?!\d)", "", text)


def shown(text: str) -> str:
    return text.replace(STRIKE, "~~").replace(UNSTRIKE, "~~").replace(HEADING, "")


def _groups(number: re.Match[str], start: int) -> Iterator[tuple[str, int, int]]:
    """`1000`, `1,000` and `1 000` all become `1` and `000`."""
    for group in re.finditer(r"\d{1,3}(?=(?:\d{3})*(?!\d))", number[1]):
        end = number.end() if group.end() == number.end(1) else group.end()
        yield number[0][group.start() : end], start + group.start(), start + end


def tokens(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each word, number and sign of a plain text, with its start and end."""
    for match in _TOKEN.finditer(text):
        token = match[0]
        number = _THOUSANDS.fullmatch(token) if token[0].isdigit() else None
        if number:
            yield from _groups(number, match.start())
        else:
            yield token.casefold(), match.start(), match.end()


def tokens_of(text: str) -> list[str]:
    return [token for token, _, _ in tokens(text)]


def parts_of(quotation: str, with_asides: bool = False) -> list[list[str]]:
    """Return the tokens of each stretch between ellipses."""
    quotation = re.sub(r"(?<!\w)\[([^\W\d])\](?=[^\W\d])", r"\1", quotation)  # [T]he
    stretches = re.split(_ELLIPSIS, plain(quotation, with_asides))
    return list(filter(None, map(tokens_of, stretches)))

"""Whether a quotation starts or ends inside a word or a number."""

from __future__ import annotations

import re

from fetchlib.research.words import HANGUL, LETTER

_REACH = 12  # characters on each side of the edge
_EDGE = "\0"
_IN_WORD = rf"(?:{LETTER}|\d)"
# The syllables that start a Korean particle or ending, which a quotation may leave out.
_KOREAN_ENDING = (
    "은는이가을를의에께로으와과도만나라란랑며고다요서부까처보뿐밖마조씩쯤들님입인일임였예"
    "하한할함합했해히되된될됨됩됐돼시받적지게면기음습었았겠어아여니네죠자려러거더든던데므없있"
)
_INSIDE_NUMBER = (
    rf"\d[,^/]?{_EDGE}[,^/]?\d",
    rf"(?<!\d)\d{{1,3}} ?{_EDGE} ?\d{{3}}(?!\d)",  # 100 000
)
_CUT_END = (
    rf"{_IN_WORD}{_EDGE}(?:_?{_IN_WORD}|\+\+|['’]t\b)",
    rf"\d{_EDGE}(?:\^[-(]| ?%|\s(?:thousand|[mb]illion|trillion)|[십백천만억조十百千万萬億亿])",
    rf"[{HANGUL}]{_EDGE}(?![{_KOREAN_ENDING}])[{HANGUL}]",
    *_INSIDE_NUMBER,
)
_CUT_START = (
    rf"{_IN_WORD}_?{_EDGE}{_IN_WORD}",
    rf"(?:^|[\s(])-{_EDGE}[$€£]?\d",
    *_INSIDE_NUMBER,
)


def _matches(patterns: tuple[str, ...], text: str, position: int) -> bool:
    around = text[max(position - _REACH, 0) : position] + _EDGE + text[position : position + _REACH]
    return any(re.search(pattern, around) for pattern in patterns)


def is_cut(text: str, start: int, end: int) -> bool:
    return _matches(_CUT_START, text, start) or _matches(_CUT_END, text, end)

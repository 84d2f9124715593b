"""Find where a page has a quotation's whole words and numbers, or what comes nearest.

Each distinct token of the page gets one character as its code, so "to be or not to be" is coded as
`ABCDAB`, and `str.find` searches it by whole tokens. A *place* is an index into that coded text. A
quotation has one *part* for each stretch between its ellipses, and the parts must come in order.
"""

from __future__ import annotations

import re
import sys
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from fetchlib.base.sanitize import one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import USAGE, Failure
from fetchlib.research import figures, saved_page, words
from fetchlib.research.words import LETTER
from fetchlib.text.structure import Span
from fetchlib.text.words import CLOSING_MARKS, HANGUL, LATIN_END, OTHER_END

_NEAR = 12  # characters on each side of a quotation's edge
_EDGE = "\0"  # put where a quotation starts or ends, for the patterns below
_IN_WORD = rf"(?:{LETTER}|\d)"
# The syllables that start a Korean particle or ending, which a quotation may leave out.
_KOREAN_ENDING = (
    "은는이가을를의에께로으와과도만나라란랑며고다요서부까처보뿐밖마조씩쯤들님입인일임였예"
    "하한할함합했해히되된될됨됩됐돼시받적지게면기음습었았겠어아여니네죠자려러거더든던데므없있"
)
_INSIDE_NUMBER = (
    rf"\d[,^/]?{_EDGE}[,^/]?\d",  # 1|5, 1,|500, 2|^8
    rf"(?<!\d)\d{{1,3}} ?{_EDGE} ?\d{{3}}(?!\d)",  # 100| 000
)
_CUT_END = (
    rf"{_IN_WORD}{_EDGE}(?:_?{_IN_WORD}|\+\+|['’]t\b)",  # safe|ty, C|++, can|'t
    # 5|%, 5| million, 5|만
    rf"\d{_EDGE}(?:\^[-(]| ?%|\s(?:thousand|[mb]illion|trillion)|[십백천만억조十百千万萬億亿])",
    rf"[{HANGUL}]{_EDGE}(?![{_KOREAN_ENDING}])[{HANGUL}]",  # a noun, and not before a particle
    *_INSIDE_NUMBER,
)
_CUT_START = (
    rf"{_IN_WORD}_?{_EDGE}{_IN_WORD}",  # un|safe
    rf"(?:^|[\s(])-{_EDGE}[$€£]?\d",  # -|5
    *_INSIDE_NUMBER,
)

# A paragraph and a row of a table end a sentence too. No sentence starts with a digit: "No. 5".
SENTENCE_END = re.compile(
    rf"{LATIN_END}[{CLOSING_MARKS}\]{words.UNSTRIKE}]{{0,3}}(?=\s+[^\sa-z\d])"
    rf"|{OTHER_END}|\n\n|(?<=\|)\n"
)
_SENTENCE_REACH = 600  # characters on each side
_LONGEST_SHOWN = 1500  # characters
_MOST_PLACES = 200  # that are tried for one quotation
_MOST_CUT_COPIES = 1000  # that are passed over for starting or ending inside a word
_ABSENT = "\0"  # the code of a token that the page lacks
_MOST_COMPARED = 60  # tokens of a text whose like is looked for
_ANCHORS = 5  # its rarest tokens, around which the page is compared with it
_SLACK = 3  # tokens by which that like may be longer on each side
_SHORTEST_COMPARED = 3  # tokens
_FACTS = ("source", "final_url", "author", "published", "fetched")  # a report may state these


def _matches(patterns: tuple[str, ...], text: str, position: int) -> bool:
    around = text[max(position - _NEAR, 0) : position] + _EDGE + text[position : position + _NEAR]
    return any(re.search(pattern, around) for pattern in patterns)


def _is_cut(text: str, start: int, end: int) -> bool:
    """Whether it starts or ends inside a word or a number."""
    return _matches(_CUT_START, text, start) or _matches(_CUT_END, text, end)


class _Resemblance(NamedTuple):
    likeness: float
    span: Span


class Nearest(NamedTuple):
    likeness: float
    sentences: str


class TokenText:
    """A text in which each token is one character, so that str.find searches by whole tokens."""

    def __init__(self, markdown: str, with_asides: bool) -> None:
        self.text = words.plain(markdown, with_asides)
        self.starts, self.ends = array("I"), array("I")
        self._codes: dict[str, str] = {}
        coded = []
        for token, start, end in words.tokens(self.text):
            coded.append(self._codes.get(token) or self._new_code(token))
            self.starts.append(start)
            self.ends.append(end)
        self.coded = "".join(coded)

    def _new_code(self, token: str) -> str:
        if len(self._codes) >= sys.maxunicode:
            cause = f"a cited file is over the limit of {sys.maxunicode:,} different words"
            raise Failure(USAGE, cause, "Split it.")
        self._codes[token] = chr(len(self._codes) + 1)
        return self._codes[token]

    def encoded(self, tokens: Sequence[str]) -> str:
        return "".join([self._codes.get(token, _ABSENT) for token in tokens])

    def span(self, place: int, size: int) -> Span:
        return self.starts[place], self.ends[place + size - 1]

    def copies(self, part: str, start: int = 0, end: int | None = None) -> Iterator[int]:
        """Yield a part's places from `start` on, or else backwards from `end`."""
        place = self.coded.find(part, start) if end is None else self.coded.rfind(part, 0, end)
        while place >= 0:
            yield place
            if end is None:
                place = self.coded.find(part, place + 1)
            else:
                place = self.coded.rfind(part, 0, place + len(part) - 1)

    def _whole_copy(self, part: str, start: int = 0, end: int | None = None) -> int | None:
        for place in islice(self.copies(part, start, end), _MOST_CUT_COPIES):
            if not _is_cut(self.text, *self.span(place, len(part))):
                return place
        return None

    def in_order(self, parts: Sequence[str], start: int = 0) -> list[int]:
        """Return the first place of each part after the one before, until one has none."""
        places = []
        for part in parts:
            place = self._whole_copy(part, start)
            if place is None:
                break
            places.append(place)
            start = place + len(part)
        return places

    def _leading_up_to(self, parts: Sequence[str], end: int) -> list[int]:
        places = []
        for part in reversed(parts):
            end = self._whole_copy(part, end=end) or 0
            places.append(end)
        return places[::-1]

    def placings(self, parts: Sequence[str]) -> Iterator[list[Span]]:
        """Yield the spans of each copy of the longest part and the nearest of the others."""
        earliest = self.in_order(parts)
        if not parts or len(earliest) < len(parts):
            return
        longest = parts.index(max(parts, key=len))
        start = earliest[longest]
        for _ in range(_MOST_PLACES // len(parts) + 1):
            places = self.in_order(parts[longest:], start)
            if len(places) < len(parts) - longest:
                return
            start = places[0] + 1
            places = self._leading_up_to(parts[:longest], places[0]) + places
            yield [self.span(place, len(part)) for place, part in zip(places, parts)]

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self.coded)

    def most_like(self, part: str) -> _Resemblance | None:
        """Find where most of these tokens stand together, the rare ones counting most."""
        part = part[:_MOST_COMPARED]
        weights = {code: self._counts[code] ** -0.25 for code in part if code != _ABSENT}
        best: _Resemblance | None = None
        for anchor in sorted(weights, key=weights.__getitem__, reverse=True)[:_ANCHORS]:
            for place in islice(self.copies(anchor), _MOST_PLACES):
                start = max(place - part.index(anchor) - _SLACK, 0)
                near = self.coded[start : start + len(part) + 2 * _SLACK]
                pairs = [at for at in range(len(near) - 1) if near[at : at + 2] in part]
                likeness = sum(weights[code] for code in weights if code in near) + len(pairs) / 2
                if not best or likeness > best.likeness:
                    first = start + pairs[0] if pairs else place
                    size = pairs[-1] - pairs[0] + 2 if pairs else 1
                    best = _Resemblance(likeness, self.span(first, size))
        return best

    @cached_property
    def _struck(self) -> list[int]:
        """Where each struck stretch starts and ends."""
        marks = re.finditer(f"[{words.STRIKE}{words.UNSTRIKE}]", self.text)
        return [mark.start() for mark in marks]

    def is_struck(self, span: Span) -> bool:
        before, through = (bisect_left(self._struck, edge) for edge in span)
        return before % 2 == 1 or through > before

    def sentence_around(self, span: Span) -> Span:
        start, end = span
        earliest, latest = max(start - _SENTENCE_REACH, 0), end + _SENTENCE_REACH
        before = [stop.end() for stop in SENTENCE_END.finditer(self.text, earliest, start + 1)]
        after = SENTENCE_END.search(self.text, end, latest)
        return max([earliest, *before]), after.end() if after else latest

    def sentences(self, spans: Sequence[Span]) -> str:
        """Return the whole sentences that hold these spans, as they are shown."""
        joined: list[Span] = []
        for start, end in map(self.sentence_around, spans):
            if joined and start <= joined[-1][1]:
                start = joined.pop()[0]
            joined.append((start, end))
        share = _LONGEST_SHOWN // max(len(joined), 1) + 1
        return " … ".join(one_line(words.shown(self.text[a:b]), share) for a, b in joined)


class Placing(NamedTuple):
    """One way in which a page holds a quotation."""

    token_text: TokenText
    spans: list[Span]  # of its parts


class CitedPage:
    def __init__(self, text: str) -> None:
        """The query and the relevance in a saved page's header are not the page's words."""
        header, body = saved_page.split_header(text)
        title = header.get("title", "")
        self._markdown = body if title in body else f"{title}\n\n{body}"
        self._facts = "\n".join(header.get(name, "") for name in _FACTS)

    @cached_property
    def figures(self) -> set[str]:
        return figures.held_by(f"{self._facts}\n{self.token_text.text}")

    @cached_property
    def token_text(self) -> TokenText:
        return TokenText(self._markdown, with_asides=False)

    @cached_property
    def _with_asides(self) -> TokenText:
        return TokenText(self._markdown, with_asides=True)

    def placings(self, quotation: str) -> Iterator[Placing]:
        has_index = re.search(r"\w\[\d+\](?!\()", quotation)  # argv[1] is not argv[2]
        attempts = (True,) if has_index else (False, True)
        for with_asides in attempts:
            token_text = self._with_asides if with_asides else self.token_text
            parts = list(map(token_text.encoded, words.parts_of(quotation, with_asides)))
            spans = None
            for spans in token_text.placings(parts):
                yield Placing(token_text, spans)
            if spans:
                return

    def _first_missing(self, parts: list[str]) -> str:
        found = len(self.token_text.in_order(parts))
        return parts[found] if found < len(parts) else ""

    def has_inside_words(self, quotation: str) -> bool:
        """Whether a quotation that failed is in the page, but starts or ends inside a word."""
        parts = list(map(self.token_text.encoded, words.parts_of(quotation)))
        missing = self._first_missing(parts)
        is_there = missing != "" and missing in self.token_text.coded
        return is_there and not self.token_text.in_order([missing])

    def nearest(self, text: str) -> Nearest:
        """Find the sentences that are most like the part of a text that the page lacks."""
        token_text = self.token_text
        parts = list(map(token_text.encoded, words.parts_of(text)))
        missing = self._first_missing(parts)
        if len(missing) < _SHORTEST_COMPARED:
            missing = "".join(parts)
        fault = max(missing.find(_ABSENT) - _MOST_COMPARED // 2, 0)
        best = token_text.most_like(missing[fault:])
        return Nearest(best.likeness, token_text.sentences([best.span])) if best else Nearest(0, "")

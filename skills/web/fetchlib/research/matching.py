"""Find where a page has a quotation's words and numbers, or what comes nearest."""

from __future__ import annotations

import re
import sys
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from fetchlib.base.sanitize import one_line
from fetchlib.errors import USAGE, Failure
from fetchlib.research import edges, words

SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[A-Z])(?<!\b[DM]r)"
    rf"[.!?][\"”’)\]{words.UNSTRIKE}]{{0,3}}(?=\s+[^\sa-z\d])|[。।]|\n\n|(?<=\|)\n"
)
_SENTENCE_REACH = 600  # characters on each side
_LONGEST_SHOWN = 1500
_MOST_PLACES = 200
_MOST_CUT_COPIES = 1000
_ABSENT = "\0"  # the code of a token that the page lacks
_MOST_COMPARED, _ANCHORS = 60, 5  # tokens of a text whose like is looked for
_LEAST_TELLING = 3  # tokens

Span = tuple[int, int]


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
        """Where it stands. With `end`, those before it, the last first."""
        place = self.coded.find(part, start) if end is None else self.coded.rfind(part, 0, end)
        while place >= 0:
            yield place
            if end is None:
                place = self.coded.find(part, place + 1)
            else:
                place = self.coded.rfind(part, 0, place + len(part) - 1)

    def _whole_copy(self, part: str, start: int = 0, end: int | None = None) -> int | None:
        for place in islice(self.copies(part, start, end), _MOST_CUT_COPIES):
            if not edges.is_cut(self.text, *self.span(place, len(part))):
                return place
        return None

    def in_order(self, parts: Sequence[str], start: int = 0) -> list[int]:
        """The first place of each part after the one before, for as many as have one."""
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
        """For each copy of the longest part, the nearest copies of the others."""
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

    def most_like(self, part: str) -> tuple[float, Span] | None:
        """Where most of these tokens stand together, the rare ones counting most."""
        part = part[:_MOST_COMPARED]
        weights = {code: self._counts[code] ** -0.25 for code in part if code != _ABSENT}
        best = None
        for anchor in sorted(weights, key=weights.__getitem__, reverse=True)[:_ANCHORS]:
            for place in islice(self.copies(anchor), _MOST_PLACES):
                start = max(place - part.index(anchor) - _LEAST_TELLING, 0)
                near = self.coded[start : start + len(part) + 2 * _LEAST_TELLING]
                pairs = [at for at in range(len(near) - 1) if near[at : at + 2] in part]
                likeness = sum(weights[code] for code in weights if code in near) + len(pairs) / 2
                if not best or likeness > best[0]:
                    first, last = (
                        (start + pairs[0], start + pairs[-1] + 1) if pairs else (place, place)
                    )
                    best = likeness, self.span(first, last - first + 1)
        return best

    @cached_property
    def _struck(self) -> list[int]:
        """Where each struck stretch starts and ends."""
        return [
            mark.start() for mark in re.finditer(f"[{words.STRIKE}{words.UNSTRIKE}]", self.text)
        ]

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
        """The whole sentences that these stretches are in, to be shown."""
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


class QuotedPage:
    def __init__(self, markdown: str) -> None:
        self._markdown = markdown

    @cached_property
    def token_text(self) -> TokenText:
        return TokenText(self._markdown, with_asides=False)

    @cached_property
    def _with_asides(self) -> TokenText:
        return TokenText(self._markdown, with_asides=True)

    def placings(self, quotation: str) -> Iterator[Placing]:
        has_index = re.search(r"\w\[\d+\](?!\()", quotation)  # argv[1] is not argv[2]
        for with_asides in (True,) if has_index else (False, True):
            token_text = self._with_asides if with_asides else self.token_text
            parts = list(map(token_text.encoded, words.parts_of(quotation, with_asides)))
            spans = None
            for spans in token_text.placings(parts):
                yield Placing(token_text, spans)
            if spans:
                return

    def holds(self, quotation: str) -> bool:
        return any(self.placings(quotation))

    def has_inside_words(self, quotation: str) -> bool:
        """For one that it does not hold: whether an edge is the fault."""
        parts = list(map(self.token_text.encoded, words.parts_of(quotation)))
        missing = parts[len(self.token_text.in_order(parts)) :][:1]
        return any(
            part in self.token_text.coded and not self.token_text.in_order([part])
            for part in missing
        )

    def nearest(self, text: str) -> tuple[float, str]:
        """The sentences most like the part of a text that the page lacks, and how like they are."""
        token_text = self.token_text
        parts = list(map(token_text.encoded, words.parts_of(text)))
        missing = "".join(parts[len(token_text.in_order(parts)) :][:1])
        if len(missing) < _LEAST_TELLING:
            missing = "".join(parts)
        fault = max(missing.find(_ABSENT) - _MOST_COMPARED // 2, 0)
        best = token_text.most_like(missing[fault:])
        return (best[0], token_text.sentences([best[1]])) if best else (0, "")

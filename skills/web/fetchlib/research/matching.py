"""Compare a quotation with a page by its words and numbers alone."""

from __future__ import annotations

import re
import sys
import unicodedata
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict

from fetchlib.base.sanitize import clean, one_line
from fetchlib.find.terms import CJK
from fetchlib.text.links import without_links

# A number keeps its sign and its inner marks. Scripts whose spacing varies are compared character by character.
_TOKEN = re.compile(
    rf"(?:(?<![\w)%-])-(?=[$€£]?\d))|\.?\d+(?:[.,:]\d+)*|[{CJK}]|[^\W\d_{CJK}]+|[%$€£¥₩<≤≥≠±]|(?<=\w)(?:\+\+|#)|(?<=[\w ] )>"
)
_ELLIPSIS = r"\[?(?:\. ?\. ?\.)\]?"
_LIST_MARKER = r"(?m)^[ \t>]{0,40}(?:[-*+]|\d{1,3}[.)]) "
_VOTERS, _COMMONEST = 6, 300


def _plain(markdown: str) -> str:
    text = re.sub(
        r"\[\[?\d{1,3}\]?\](?:\([^()\s]{0,2000}\))?(?<!\w\[\d\])", "", clean(markdown)
    )  # footnote marks
    text = re.sub(r"(?m)^(?:```+|~~~+)\S*$", "", re.sub(_LIST_MARKER, "", without_links(text)))
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    return re.sub(
        r"[*`\\~]|(?<=\w)['’ʼ](?=\w)",
        "",
        re.sub(r"(?<=\w)\.(?<!\d\.)(?=\d)|(?<=\.)\.(?=\d)", ". ", text),
    )


def fragments(quotation: str) -> list[list[str]]:
    """The tokens of each stretch between ellipses."""
    quotation = re.sub(r"(?<!\w)\[([A-Za-z])\](?=[a-z])", r"\1", quotation)  # [T]he
    found = map(_TOKEN.findall, re.split(_ELLIPSIS, _plain(quotation)))
    return [[token.casefold() for token in tokens] for tokens in found if tokens]


class Page:
    def __init__(self, markdown: str) -> None:
        self._text = _plain(markdown)
        self._tokens: list[str] = []
        self._offsets = array("L")
        self._places: defaultdict[str, array[int]] = defaultdict(lambda: array("L"))
        for place, match in enumerate(_TOKEN.finditer(self._text)):
            token = sys.intern(match[0].casefold())
            self._tokens.append(token)
            self._offsets.append(match.start())
            self._places[token].append(place)

    def _count(self, token: str) -> int:
        return len(self._places[token])

    def _end_of(self, fragment: list[str], start: int) -> int:
        """Where its first copy from `start` on ends, or 0. Only the places of its rarest token are tried."""
        rarest = min(fragment, key=self._count)
        lead, places = fragment.index(rarest), self._places[rarest]
        starts = (
            places[index] - lead for index in range(bisect_left(places, start + lead), len(places))
        )
        return next(
            (
                at + len(fragment)
                for at in starts
                if self._tokens[at : at + len(fragment)] == fragment
            ),
            0,
        )

    def _first_missing(self, quotation: str) -> list[str]:
        position = 0
        for fragment in fragments(quotation):
            position = self._end_of(fragment, position)
            if not position:
                return fragment
        return []

    def holds(self, quotation: str) -> bool:
        return not self._first_missing(quotation)

    def nearest(self, quotation: str) -> str:
        """The stretch of the page in which the rarer words of the part that failed lie closest together."""
        missing = self._first_missing(quotation)
        missing = (
            missing
            if len(missing) > 2
            else [token for fragment in fragments(quotation) for token in fragment]
        )
        tokens = set(missing)
        width = min(max(len(" ".join(missing)), 40), 400)
        votes: Counter[int] = Counter()
        for token in sorted(
            filter(self._count, tokens), key=lambda token: (self._count(token), token)
        )[:_VOTERS]:
            places = self._places[token]
            for cell in {
                self._offsets[place] // width - shift
                for place in places[:_COMMONEST]
                for shift in (0, 1)
            }:
                votes[cell] += 100 + 100 // len(places)
        if not votes:
            return ""
        start = max(max(votes, key=lambda cell: (votes[cell], -cell)) * width, 0)
        window = range(
            bisect_left(self._offsets, start), bisect_left(self._offsets, start + 2 * width)
        )
        rarest = min(
            (place for place in window if self._tokens[place] in tokens),
            key=lambda p: self._count(self._tokens[p]),
        )
        middle = self._offsets[rarest]
        before, after = (
            self._text[max(middle - width, 0) : middle],
            self._text[middle : middle + 2 * width],
        )
        opening = re.split(r"[.!?。]\s|\n\n", before)[-1]
        opening = opening.partition(" ")[2] if opening == before and middle > width else opening
        closing = re.compile(r"[.!?。](?=\s)|\n\n").search(after, max(width - len(opening) - 15, 0))
        return one_line(opening + after[: closing.end() if closing else None], 500)

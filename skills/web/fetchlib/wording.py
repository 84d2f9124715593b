"""Compare a quotation with a page by its words and numbers alone."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cached_property

from .sanitize import clean, one_line
from .structure import without_links
from .terms import CJK

# A number keeps its sign and its inner marks. Scripts whose spacing varies are compared character by character.
_TOKEN = re.compile(
    rf"(?:(?<![\w)%-])-(?=[$€£]?\d))|\.?\d+(?:[.,:]\d+)*|[{CJK}]|[^\W\d_{CJK}]+|[%$€£¥₩<≤≥≠±]|(?<=\w)(?:\+\+|#)|(?<=[\w ] )>"
)
_ELLIPSIS = r"\[?(?:\. ?\. ?\.)\]?"
_LIST_MARKER = r"(?m)^[ \t>]{0,40}(?:[-*+]|\d{1,3}[.)]) "
_COMMONEST = 300


def _plain(markdown: str) -> str:
    text = re.sub(r"\[\[?\d{1,3}\]?\](?:\([^()\s]{0,2000}\))?(?<!\w\[\d\])", "", clean(markdown))  # footnote marks
    text = re.sub(r"(?m)^(?:```+|~~~+)\S*$", "", re.sub(_LIST_MARKER, "", without_links(text)))
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    return re.sub(r"[*`\\~]|(?<=\w)['’ʼ](?=\w)", "", re.sub(r"(?<=\w)\.(?<!\d\.)(?=\d)|(?<=\.)\.(?=\d)", ". ", text))


def _line(tokens: list[str]) -> str:
    return f" {' '.join(tokens).casefold()} "


def fragments(quotation: str) -> list[str]:
    """The stretches between ellipses, each as a line of tokens."""
    quotation = re.sub(r"(?<!\w)\[([A-Za-z])\](?=[a-z])", r"\1", quotation)  # [T]he
    found = map(_TOKEN.findall, re.split(_ELLIPSIS, _plain(quotation)))
    return [_line(tokens) for tokens in found if tokens]


class Page:
    def __init__(self, markdown: str) -> None:
        self._text = _plain(markdown)
        self._line = _line(_TOKEN.findall(self._text))

    def _first_missing(self, quotation: str) -> str:
        position = 0
        for fragment in fragments(quotation):
            position = self._line.find(fragment, position)
            if position < 0:
                return fragment
            position += len(fragment) - 1
        return ""

    def holds(self, quotation: str) -> bool:
        return not self._first_missing(quotation)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for match in _TOKEN.finditer(self._text):
            places[match[0].casefold()].append(match.start())
        return places

    def nearest(self, quotation: str) -> str:
        """The stretch of the page in which the rarer words of the part that failed lie closest together."""
        missing = self._first_missing(quotation)
        missing = missing if missing.count(" ") > 3 else "".join(fragments(quotation))
        tokens = set(missing.split())
        width = min(max(len(missing), 40), 400)
        votes: Counter[int] = Counter()
        for token in tokens:
            places = self._places.get(token, [])
            for cell in {place // width - shift for place in places[:_COMMONEST] for shift in (0, 1)}:
                votes[cell] += 100 + 100 // len(places)
        if not votes:
            return ""
        cell = max(votes, key=lambda cell: (votes[cell], -cell))
        start = max(cell * width, 0)
        window = self._text[start : start + 2 * width]
        rarest = min(
            (match for match in _TOKEN.finditer(window) if match[0].casefold() in tokens),
            key=lambda match: len(self._places.get(match[0].casefold(), [])),
            default=None,
        )
        middle = start + (rarest.start() if rarest else 0)
        before, after = self._text[max(middle - width, 0) : middle], self._text[middle : middle + 2 * width]
        opening = re.split(r"[.!?。]\s|\n\n", before)[-1]
        opening = opening.partition(" ")[2] if opening == before and middle > width else opening
        closing = re.compile(r"[.!?。](?=\s)|\n\n").search(after, max(width - len(opening) - 15, 0))
        return one_line(opening + after[: closing.end() if closing else None], 500)

"""Find where a page has a claim's words with another figure.

A long page has most small numbers somewhere, so finding the claim's figure on it proves little.
For "jobs are kept for 7 days", this finds the page's "jobs are kept for 9 days".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from fetchlib.research import figures
from fetchlib.research.figures import Figure
from fetchlib.research.matching import TokenText
from fetchlib.research.words import tokens_of
from fetchlib.text.structure import Span

_BESIDE = 4  # tokens on each side of a figure that are compared
_LEAST_BESIDE = 5  # tokens on both sides together
_REACH = 200  # characters of the claim on each side
_LONGEST_SENTENCE = 2000  # characters
_LONGEST_FIGURE = 6  # tokens
_MARGIN = 12  # characters, for the rest of a date or a scale such as `million`
_MOST_COPIES = 200
_NEAR_UNIT = 30  # characters
_LEAST_SHARED = 2  # words that a sentence on the same matter shares with the claim
_SHORTEST_SHARED = 4  # letters of such a word
_NO_UNITS = frozenset("a an and are as at by for from in is of on or the to was were with".split())


def _holds(page: TokenText, span: Span, margin: int, figure: Figure) -> bool:
    around = page.text[max(span[0] - margin, 0) : span[1] + margin]
    return bool(figures.held_by(around) & figure.readings)


def _between(page: TokenText, before: str, after: str) -> Iterator[Span]:
    """Yield each short stretch that has these tokens on its two sides."""
    for place in islice(page.copies(before or after), _MOST_COPIES):
        start = place + len(before)
        if not before:
            start, end = max(place - _LONGEST_FIGURE, 0), place
        elif not after:
            end = min(start + _LONGEST_FIGURE, len(page.coded))
        else:
            end = page.coded.find(after, start + 1, start + _LONGEST_FIGURE + len(after))
        if end > start:
            yield page.span(start, end - start)


def _among_same_words(
    figure: Figure, before: list[str], after: list[str], page: TokenText
) -> Span | None:
    before = before[-max(_BESIDE, _LEAST_BESIDE - len(after)) :]
    after = after[: max(_BESIDE, _LEAST_BESIDE - len(before))]
    if len(before) + len(after) < _LEAST_BESIDE:
        return None
    spans = list(_between(page, page.encoded(before), page.encoded(after)))
    if any(_holds(page, span, _MARGIN, figure) for span in spans):
        return None
    return next((span for span in spans if re.search(r"\d", page.text[slice(*span)])), None)


def _before_same_unit(figure: Figure, unit: str, claim: list[str], page: TokenText) -> Span | None:
    """For `100 pages`, find `1000 pages` in a sentence on the same matter, if none has 100."""
    places = list(islice(page.copies(page.encoded([unit])), _MOST_COPIES))
    if unit in _NO_UNITS or not unit.isalpha() or len(places) == _MOST_COPIES:
        return None
    topics = {word for word in claim if len(word) >= _SHORTEST_SHARED and word.isalpha()} - {unit}
    shared: dict[Span, int] = {}
    for place in filter(None, places):
        span = page.span(place - 1, 2)
        if page.text[span[0]].isdigit():
            sentence = page.sentence_around(span)
            shared[sentence] = len(topics.intersection(tokens_of(page.text[slice(*sentence)])))
    best = max(shared, key=shared.__getitem__, default=None)
    if not best or shared[best] < _LEAST_SHARED or _holds(page, best, 0, figure):
        return None
    if any(_holds(page, page.span(place, 1), _NEAR_UNIT, figure) for place in places):
        return None
    start, end = best
    return start, end - 1  # inside the sentence, so that the next one is not shown too


def _in_own_quotation(
    figure: Figure, unit: str, claim: str, sentence: str, page: TokenText
) -> Span | None:
    """For `It is 4 GB: "the default is 1 GB"`, find the quoted words if the page has no 4 GB."""
    if unit in _NO_UNITS or not unit.isalpha():
        return None
    places = list(islice(page.copies(page.encoded([unit])), _MOST_COPIES))
    if any(_holds(page, page.span(place - 1, 2), 0, figure) for place in places if place):
        return None
    said = tokens_of(sentence[:_LONGEST_SENTENCE])
    unquoted = " ".join(tokens_of(claim[:_LONGEST_SENTENCE]))
    for end in range(_BESIDE, len(said) + 1):
        quoted = said[end - _BESIDE : end]
        if quoted[-1] == unit and figures.held_by(quoted[-2]) and " ".join(quoted) not in unquoted:
            for place in page.copies(page.encoded(quoted)):
                return page.span(place, _BESIDE)
    return None


def in_place_of(figure: Figure, claim: str, sentence: str, page: TokenText) -> Span | None:
    """Return where the page has another figure in its place.

    `sentence` is the claim with its quotations.
    """
    before = tokens_of(claim[max(figure.start - _REACH, 0) : figure.start])
    after = tokens_of(claim[figure.end : figure.end + _REACH])
    span = _among_same_words(figure, before, after, page)
    if span or not after:
        return span
    span = _in_own_quotation(figure, after[0], claim, sentence, page)
    return span or _before_same_unit(figure, after[0], before + after, page)

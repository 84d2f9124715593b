"""Give pieces their chance of being the answer.

A question asks either "which sentence says this?" or "which entry does this?". Each has a model, a
softmax over weighted signals. The second counts for more, the more of the first one's chance lies
in entries, or in sentences that mention one.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

from fetchlib.find import weights
from fetchlib.find.index import Index, Matches
from fetchlib.find.pieces import MOSTLY_LINKS, Piece
from fetchlib.find.signals import Evidence, Signals

# These are set rather than fitted, since the benchmarks have too few such cases.
_LEFT_OUT, _MENU = -1.0, -2.5
_PHRASE, _NAME, _WHOLE_QUESTION = 8.0, 1.0, 1.0
_AMONG_ENTRIES, _AMONG_OPTIONS = 0.25, 0.7


def set_score(piece: Piece, signals: Signals) -> float:
    """The part of a score that is not fitted."""
    score = _PHRASE * signals["phrases"] + _NAME * signals["name"]
    score += _WHOLE_QUESTION * signals["whole_question"]
    if piece.section.is_left_out:
        score += _MENU if piece.link_share > MOSTLY_LINKS else _LEFT_OUT
    return score


def _softmax(
    matches: Matches, candidates: Mapping[int, Signals], model: Mapping[str, float]
) -> dict[int, float]:
    scores = {
        place: set_score(matches.index.pieces[place], signals)
        + sum([weight * signals[name] for name, weight in model.items()])
        for place, signals in candidates.items()
    }
    top = max(scores.values(), default=0)
    odds = {place: math.exp(score - top) for place, score in scores.items()}
    total = sum(odds.values())
    return {place: odd / total for place, odd in odds.items()}


def _entry_share(index: Index, place: int) -> float:
    """What the entry model counts for, if this piece is what the question is about."""
    entries = [index.pieces[place].section, *index.mentioned_in(place)]
    if any(entry.is_entry and entry.title.startswith("-") for entry in entries):
        return _AMONG_OPTIONS
    return _AMONG_ENTRIES if any(entry.is_entry for entry in entries) else 0


def chances_of(matches: Matches, candidates: Mapping[int, Signals]) -> dict[int, float]:
    """By the places of the pieces, the likeliest first."""
    as_sentence = _softmax(matches, candidates, weights.SENTENCE)
    openings = {place: signals for place, signals in candidates.items() if signals["opens_entry"]}
    as_entry = _softmax(matches, openings, weights.ENTRY)
    pieces = as_sentence.items() if as_entry else ()
    share = sum(chance * _entry_share(matches.index, place) for place, chance in pieces)
    mixed = {
        place: (1 - share) * chance + share * as_entry.get(place, 0)
        for place, chance in as_sentence.items()
    }
    return dict(sorted(mixed.items(), key=lambda pair: -pair[1]))


def chances(matches: Matches) -> dict[int, float]:
    return chances_of(matches, Evidence(matches).candidates())

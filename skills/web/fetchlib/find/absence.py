"""What a question asks for that the documents do not have."""

from __future__ import annotations

import re
from itertools import chain
from typing import NamedTuple

from fetchlib.find.index import Matches, best_of
from fetchlib.find.question import RELATED
from fetchlib.find.terms import is_paired, terms
from fetchlib.text.outline import is_member

_NAME_WEIGHT = 5  # in words
_MOST_LACKING = 0.6  # of the question, before the documents count as beside the point
# These count as one word: a file or host of the user's own, and a brand such as GitHub.
_NO_IDENTIFIER = r"[\w.]+\.[a-z]{1,4}|.*/.*|(?:foo|my|example)_.*|(?:i|mac|[A-Z][a-z]+)[A-Z]+[a-z]*"


class Absence(NamedTuple):
    words: list[str]  # as the user wrote them
    is_decisive: bool = False  # too little of the question is there for an answer
    lacks_name: bool = False


def _has_text(matches: Matches, pattern: re.Pattern[str]) -> bool:
    index = matches.index
    titles = (section.title for section in index.section_sizes)
    texts = chain(index.outer_titles, titles, (piece.words for piece in index.pieces))
    return any(map(pattern.search, texts))


def _has_name(matches: Matches, name: str) -> bool:
    if _has_text(matches, matches.question.names[name]):
        return True
    return any(section.heading and is_member(name, section.heading) for section in matches.titled)


def _found_terms(matches: Matches) -> dict[str, float]:
    found = best_of(matches.outer, *matches.own.values(), *matches.titled.values())
    return {matches.question.terms[place]: worth for place, worth in found.items()}


def _presence(word: str, found: dict[str, float]) -> float:
    """From 0 to 1. A run of Chinese holds many words, so it can be there in part."""
    worths = [found.get(term, 0) for term in terms(word)]
    if is_paired(word):
        return min(2 * sum(worths) / len(worths), 1)
    return 1 if worths[0] >= RELATED else worths[0]


def absence(matches: Matches) -> Absence:
    question, found = matches.question, _found_terms(matches)
    presence = {word: _presence(word, found) for word in question.telling_words()}
    weights = dict.fromkeys(presence, 1)
    for name in question.names:
        presence[name] = _has_name(matches, name)
        weights[name] = 1 if re.fullmatch(_NO_IDENTIFIER, name) else _NAME_WEIGHT
    for phrase, pattern in question.phrases.items():
        presence[phrase] = _has_text(matches, pattern)
        weights.setdefault(phrase, 1)
    lacking = [word for word in presence if not presence[word]]
    lacking.sort(key=lambda word: -weights[word])
    missing = sum(weight * (1 - presence[word]) for word, weight in weights.items())
    is_decisive = bool(lacking) and missing >= _MOST_LACKING * sum(weights.values())
    return Absence(lacking, is_decisive, any(weights[word] == _NAME_WEIGHT for word in lacking))

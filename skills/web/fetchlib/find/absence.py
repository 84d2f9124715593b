"""What a question asks for that the documents do not have."""

from __future__ import annotations

import re
from typing import NamedTuple

from fetchlib.find.matches import Matches
from fetchlib.find.question import RELATED, searchable
from fetchlib.text.names import is_member
from fetchlib.text.words import is_paired, script_of, terms

_NAME_WEIGHT, _FEW_WORDS = 5, 3  # in words
_MOST_LACKING = 0.7  # of the question, before the documents count as beside the point
# These count as one word: a file or host of the user's own, and a brand such as GitHub.
_NO_IDENTIFIER = r"[\w.]+\.[a-z]{1,4}|.*/.*|(?:foo|my|example)_.*|(?:i|mac|[A-Z][a-z]+)[A-Z]+[a-z]*"
_SAMPLES, _SAMPLE_SIZE = 20, 1000  # regions and characters that tell a page's script


class Absence(NamedTuple):
    question: str
    is_total: bool  # nothing matches
    words: list[str]  # as the user wrote them
    is_decisive: bool = False  # too little of the question is there for an answer
    lacks_name: bool = False
    scripts: tuple[str, str] | None = None  # of the question and of the documents, if they differ


def _has_text(matches: Matches, pattern: re.Pattern[str]) -> bool:
    texts = (text for one in matches.regions for text in (one.titles[0], one.text))
    return any(pattern.search(searchable(text)) for text in (*matches.page_titles, *texts))


def _has_name(matches: Matches, name: str) -> bool:
    if _has_text(matches, matches.question.names[name]):
        return True
    return any(region.section and is_member(name, region.section) for region in matches.titled)


def _presence(word: str, found: dict[str, float]) -> float:
    """From 0 to 1. A run of Chinese holds many words, so it can be there in part."""
    worths = [found.get(term, 0) for term in terms(word)]
    if is_paired(word):
        return min(2 * sum(worths) / len(worths), 1)
    return 1 if worths[0] >= RELATED else worths[0]


def _scripts(matches: Matches, lacking: list[str]) -> tuple[str, str] | None:
    """Only if the documents have none of the question's words in that script."""
    asked = script_of("".join(word for word in lacking if not word.isascii()) or "".join(lacking))
    had = (word for word in matches.question.words if word not in lacking)
    had_scripts = set(map(script_of, had))
    if not asked or asked in had_scripts or (had_scripts and asked == "Latin"):  # such as a name
        return None
    step = len(matches.regions) // _SAMPLES + 1
    sample = (searchable(one.text[:_SAMPLE_SIZE]) for one in matches.regions[::step])
    written = script_of("".join(sample))
    return (asked, written) if written and written != asked else None


def absence(matches: Matches) -> Absence:
    question = matches.question
    found = {question.terms[place]: worth for place, worth in matches.found.items()}
    presence = {word: _presence(word, found) for word in question.topic_words()}
    weights = dict.fromkeys(presence, 1)
    # Among many words, as in a pasted error, a name is often the user's own.
    name_weight = _NAME_WEIGHT if len(presence) <= _FEW_WORDS else 1
    for name in question.names:
        presence[name] = _has_name(matches, name)
        weights[name] = 1 if re.fullmatch(_NO_IDENTIFIER, name) else name_weight
    for phrase, pattern in question.phrases.items():
        presence[phrase] = (phrase in question.names and presence[phrase]) or _has_text(
            matches, pattern
        )
        weights.setdefault(phrase, 1)
    lacking = [word for word in presence if not presence[word]]
    lacking.sort(key=lambda word: -weights[word])
    missing = sum(weight * (1 - presence[word]) for word, weight in weights.items())
    is_decisive = bool(lacking) and missing >= _MOST_LACKING * sum(weights.values())
    scripts = _scripts(matches, lacking)
    if any(term in found for term in question.guessed):  # the answer may be in those words
        is_decisive = False
        if scripts:
            lacking, scripts = [word for word in lacking if script_of(word) != scripts[0]], None
    lacks_name = any(weights[word] == _NAME_WEIGHT for word in lacking)
    is_total = not found and not any(presence.values())
    return Absence(question.text, is_total, lacking, is_decisive, lacks_name, scripts)

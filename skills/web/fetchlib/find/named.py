"""The entries that a question asks for by name, or the section whose heading it spells out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping

from fetchlib.find.matches import Matches
from fetchlib.find.question import Question
from fetchlib.find.sections import Section
from fetchlib.find.units import Unit
from fetchlib.text.outline import is_member
from fetchlib.text.words import words

_SYMBOL = r"(?<![^\s`])[$%&|<>=!~^*+@#\\][!-_a-~]{0,20}(?![^\s`])"


def _names(question: Question) -> list[str]:
    """Only if the question is about them alone. In "fsync default", a plain word is a name."""
    telling = question.topic_words()
    names = [*question.names, *re.findall(_SYMBOL, question.text[:200])]
    if names:
        return names if len(telling) <= 1 else []
    if len(question.words) == 1:
        return question.words
    return telling if len(telling) == 1 else []


def _likeness(name: str, section: Section, is_plain: bool) -> int:
    """2 for the very name, 1 for another spelling of it. A heading can be a name too."""
    heading = section.heading
    if not heading or (is_plain and not heading.is_entry):
        return 0
    if name in heading.names:
        return 2
    if len(name) <= 2:
        return 0  # -r is not -R
    is_spelt_alike = name.casefold() in map(str.casefold, heading.names)
    return int(is_spelt_alike or (not is_plain and is_member(name, heading)))


def _opens_its_heading(section: Section) -> bool:
    return bool(section.path) and section.path[0].body >= section.start and not section.is_left_out


def _is_spelt_out(section: Section, matches: Matches) -> bool:
    """Whether a question of several words is the heading, or one of its terms."""
    question = matches.question
    if not matches.in_title(section.titles[0]).best.keys() >= set(range(len(question.asked))):
        return False
    asked = words(question.text.casefold())
    return len(asked) > 1 and any(words(term.casefold()) == asked for term in section.path[0].terms)


def named_sections(matches: Matches, chances: Mapping[Unit, float]) -> list[Section]:
    """One for each name: of several entries with that name, the one that answers best."""
    question = matches.question
    chance: dict[Section, float] = defaultdict(float)
    for unit, share in chances.items():
        chance[unit.section] += share
    titled = list(filter(_opens_its_heading, matches.titled))
    found = [one for one in titled if _is_spelt_out(one, matches)]
    found = sorted(found, key=chance.__getitem__, reverse=True)[:1]
    for name in () if found else _names(question):
        is_plain = name not in question.names
        among = titled if name[0].isalnum() else filter(_opens_its_heading, matches.sections)
        alike = {one: (_likeness(name, one, is_plain), chance[one]) for one in among}
        best = max(alike, key=alike.__getitem__, default=None)
        if best and alike[best][0]:
            found.append(best)
    if found:
        return sorted(dict.fromkeys(found), key=chance.__getitem__, reverse=True)
    asked = range(len(question.asked))
    has_every_term = (
        section
        for section in titled
        if all(matches.in_title(section.titles[0]).best.get(term) == 1 for term in asked)
        and (not section.is_entry or len(asked) > 2)
    )
    return sorted(has_every_term, key=chance.__getitem__, reverse=True)[:1]

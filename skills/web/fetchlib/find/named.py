"""The entries that a question asks for by name, or the section whose heading it matches."""

from __future__ import annotations

import re
from collections.abc import Mapping

from fetchlib.find.index import Matches
from fetchlib.find.pieces import Section
from fetchlib.find.question import Question
from fetchlib.text.outline import is_member

_LONGEST_BARE_QUESTION, _MOST_TOKENS = 3, 12  # words
_SYMBOL = r"[$%&|<>=!~^*+@#\\][!-~]{0,20}"


def _names(question: Question) -> list[str]:
    """A plain word is a name only if it is all that is asked about, as in "fsync default"."""
    if question.names:
        return list(question.names)
    telling, every = question.telling_words(), question.words
    if len(telling) == 1 and len(every) <= _LONGEST_BARE_QUESTION:
        return telling
    return every if len(every) == 1 else []


def _symbols(question: Question) -> list[str]:
    """Such as && or %s, which have no word to be found by."""
    tokens = (token.strip("`") for token in question.text.split()[:_MOST_TOKENS])
    return [token for token in tokens if re.fullmatch(_SYMBOL, token)]


def _likeness(name: str, section: Section, is_plain: bool) -> int:
    """2 for the very name, 1 for another spelling of it. A heading can be a name too."""
    heading = section.heading
    if not heading or not section.title or section.is_left_out:
        return 0
    if is_plain and not heading.is_entry:
        return 0
    if name in heading.names:
        return 2
    if len(name) <= 2:
        return 0  # -r is not -R
    is_spelt_alike = name.casefold() in map(str.casefold, heading.names)
    return int(is_spelt_alike or (not is_plain and is_member(name, heading)))


def _is_headed_by_question(section: Section, matches: Matches) -> bool:
    heading, worths = section.heading, matches.titled[section]
    if not heading or heading.is_entry or section.is_left_out:
        return False
    has_every_term = sum(worths.values()) == len(matches.question.terms)
    return has_every_term and matches.index.pieces[section.pieces[0]].chunk.start >= heading.body


def named_entries(matches: Matches, chances: Mapping[int, float]) -> list[Section]:
    """One for each name: of several entries with that name, the one that answers best."""

    def chance(section: Section) -> float:
        return sum(chances.get(place, 0) for place in section.pieces)

    found = []
    for name in (*_names(matches.question), *_symbols(matches.question)):
        is_plain = name not in matches.question.names
        sections = matches.titled if name[0].isalnum() else matches.index.section_sizes
        likeness = {section: _likeness(name, section, is_plain) for section in sections}
        alike = [section for section in likeness if likeness[section]]
        if alike:
            found.append(max(alike, key=lambda section: (likeness[section], chance(section))))
    if not found:
        headed = [section for section in matches.titled if _is_headed_by_question(section, matches)]
        return sorted(headed, key=chance, reverse=True)[:1]
    return sorted(dict.fromkeys(found), key=chance, reverse=True)

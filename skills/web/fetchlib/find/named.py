"""The sections that a question asks for by name. They are printed first, and whole if they fit.

The first of these that gives any section decides:

1. The question spells out a heading: "breaking changes".
2. It is about names alone, and entries define them: "work_mem default", "-r".
3. A heading has all its terms: "what are the breaking changes", for "Breaking changes in v5".

A release of a changelog is named by its version, and the rest of the question may name a heading
in it. Only the question's own words count here, and the caller's guesses do not.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from fetchlib.find.blocks import Unit
from fetchlib.find.matches import Matches
from fetchlib.find.question import Question
from fetchlib.find.regions import Region
from fetchlib.find.vocabulary import ABOUT_A_RELEASE, VAGUE
from fetchlib.text.names import is_member
from fetchlib.text.words import terms, terms_of_word, words

_SYMBOL = r"(?<![^\s`])[$%&|<>=!~^*+@#\\][!-_a-~]{0,20}(?![^\s`])"  # && or $?, as a word of its own
_SYMBOL_REACH = 200  # characters of a question that are searched for symbols
_FEW_TERMS = 2  # so few are in many a signature by chance
_SAME_NAME = 2
_OTHER_SPELLING = 1


def _names_asked_about(question: Question) -> list[str]:
    """Return none if it is about more than names. In "fsync default", a plain word is a name."""
    topics = question.topic_words()
    names = [*question.names, *re.findall(_SYMBOL, question.text[:_SYMBOL_REACH])]
    if names:
        return names if len(topics) <= 1 else []
    if len(question.words) == 1:
        return question.words
    return topics if len(topics) == 1 else []


def _likeness(name: str, region: Region, is_plain_word: bool) -> int:
    """Return how well the region's title defines a name, or 0. A plain word must be an entry's."""
    section = region.trail[0]
    if is_plain_word and not section.is_entry:
        return 0
    if name in section.names:
        return _SAME_NAME
    if len(name) <= 2:
        return 0  # -r is not -R
    if name.casefold() in map(str.casefold, section.names):
        return _OTHER_SPELLING
    return _OTHER_SPELLING if not is_plain_word and is_member(name, section) else 0


def _entries(
    question: Question, titled: list[Region], every: list[Region], chance: Mapping[Region, float]
) -> list[Region]:
    """Return one for each name: of several entries with that name, the one that answers best."""
    found = []
    for name in _names_asked_about(question):
        among = titled if name[0].isalnum() else every  # a symbol has no term to be found by
        likeness = {one: _likeness(name, one, name not in question.names) for one in among}
        best = max(among, key=lambda one: (likeness[one], chance[one]), default=None)
        if best and likeness[best]:
            found.append(best)
    return sorted(dict.fromkeys(found), key=chance.__getitem__, reverse=True)


def _stems(title: str) -> list[Sequence[str]]:
    """One changelog may have "Breaking change" and "Breaking Changes"."""
    return list(map(terms_of_word, words(title.lower())))


def _is_spelt_out(region: Region, question: Question) -> bool:
    asked = _stems(question.text)
    return len(asked) > 1 and asked in map(_stems, region.trail[0].terms)


def _best_and_namesakes(found: list[Region], chance: Mapping[Region, float]) -> list[Region]:
    """A changelog has "Breaking changes" under many releases, and the reader wants all of them."""
    best = max(found, key=chance.__getitem__)
    if best.is_entry:
        return [best]
    on_its_page = (one for one in found if one.searched is best.searched)
    return [one for one in on_its_page if _stems(one.titles[0]) == _stems(best.titles[0])]


def named_regions(
    matches: Matches, chances: Mapping[Unit, float], among: Sequence[Region], releases: list[Region]
) -> list[Region]:
    """Return the regions that open the named sections. `releases` are named by their versions."""
    question = matches.question
    chance: dict[Region, float] = defaultdict(float)
    for unit, share in chances.items():
        chance[unit.region] += share
    titled = [one for one in among if matches.in_title(one.titles[0]).best and one.opens_section]
    wanted = list(range(len(question.asked)))
    if releases:  # "breaking changes in 3.0" names the heading "Breaking changes" of that release
        about = {*terms(ABOUT_A_RELEASE), *terms(" ".join(one.titles[0] for one in releases))}
        wanted = [term for term in wanted if question.asked[term] not in about]
        if not wanted:
            return releases
        titled = [one for one in titled if any(r.section in one.trail[1:] for r in releases)]

    def has_every_term(region: Region) -> bool:
        worths = matches.in_title(region.titles[0]).best
        return bool(wanted) and all(worths.get(term) == 1 for term in wanted)

    with_every_term = list(filter(has_every_term, titled))
    spelt_out = [one for one in with_every_term if _is_spelt_out(one, question)]
    if spelt_out:
        return _best_and_namesakes(spelt_out, chance)
    every = [one for one in among if one.section and one.opens_section]
    entries = _entries(question, titled, every, chance)
    if entries:
        return entries
    headings = [one for one in with_every_term if not one.is_entry or len(wanted) > _FEW_TERMS]
    return _best_and_namesakes(headings, chance) if headings else []


def subject_of(matches: Matches, named: Sequence[Region]) -> Region | None:
    """Return the one named section, if the question asks for all of it and not for a detail."""
    if len(named) != 1:
        return None
    in_titles = matches.in_trail(named[0])
    beyond = [term for place, term in enumerate(matches.question.asked) if place not in in_titles]
    return named[0] if VAGUE.issuperset(beyond) or named == matches.releases else None

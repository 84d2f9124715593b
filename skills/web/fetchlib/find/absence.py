"""What a question asks for that the documents lack, and whether they are likely to answer it.

The *strength* of a match is the mean of two shares of the question's terms: those that the best
unit has, with its titles, and those that are anywhere. "export as PDF" is weak on a page that
has "export" in one place and no "PDF". The caller's guesses are never named as missing. Those
that the page has can lift the warning; those that it lacks can only decide a close call.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from fetchlib.base.typed import NamedTuple
from fetchlib.find.matches import Matches, Worths, best_of
from fetchlib.find.question import ALIKE, searchable
from fetchlib.find.relevance import term_weights
from fetchlib.find.units import WHOLE_SIZE
from fetchlib.text.names import is_member
from fetchlib.text.words import is_paired, script_of, terms

# Strengths below which an answer is unlikely, as measured by scripts/bench/find.py.
_WEAK = 0.52  # of the question's own words
_CLOSE_CALL = 0.55  # the same, where the guesses are weak too
_WEAK_WITH_GUESSES = 0.65  # of its own words and the guesses together
_VERY_WEAK = 0.35  # above this, the answer is too often there in other words to print little
_MOST_SPLIT = 20  # regions that are searched for the best unit
_FEW_WORDS = 3  # beside a name; with more, as in a pasted error, the name is often the user's own
_NO_IDENTIFIER = r"""(?x)
      [\w.]+\.[a-z]{1,4} | .*/.* | (?:foo|my|example)_.*   # a file, host or name of the user's own
    | (?:i|mac|[A-Z][a-z]+) [A-Z]+[a-z]*                  # a brand, such as GitHub or macOS
"""
_SAMPLES = 20  # regions that tell a page's script
_SAMPLE_SIZE = 1000  # characters of each


class Scripts(NamedTuple):
    asked: str
    written: str


class Strength(NamedTuple):
    in_best_unit: float
    anywhere: float

    @property
    def mean(self) -> float:
        return (self.in_best_unit + self.anywhere) / 2


class Absence(NamedTuple):
    question: str
    words: list[str]  # that no document has, as the user wrote them
    strength: Strength
    is_total: bool  # nothing matches
    is_weak: bool
    is_very_weak: bool
    lacks_name: bool  # the question is about a name that is not there
    scripts: Scripts | None  # if the question's differs, and no guess makes up for that


def _has_text(matches: Matches, pattern: re.Pattern[str]) -> bool:
    texts = (*matches.page_titles, *matches.all_titles, *(one.text for one in matches.regions))
    return any(pattern.search(searchable(text)) for text in texts)


def _has_name(matches: Matches, name: str) -> bool:
    """An entry may define it in other letters, as `--[no-]verify` does `--no-verify`."""
    if _has_text(matches, matches.question.names[name]):
        return True
    sections = (one.section for one in matches.regions if matches.in_title(one.titles[0]).best)
    return any(one and (name in one.names or is_member(name, one)) for one in sections)


def _has_word(matches: Matches, word: str, found: dict[str, float]) -> bool:
    """A run of Chinese holds many words, so a part of it is enough. So is a synonym."""
    if is_paired(word):
        return any(term in found for term in terms(word))
    # The `temp` of `C:\temp` was taken for a tab and "emp".
    return terms(word)[0] in found or any(f"\\{word}" in one.text for one in matches.regions)


def _other_scripts(matches: Matches, lacking: list[str]) -> Scripts | None:
    """Return none if the documents have any of the question's words in its own script."""
    asked = script_of("".join(word for word in lacking if not word.isascii()) or "".join(lacking))
    had = {script_of(word) for word in matches.question.words if word not in lacking}
    if not asked or asked in had or (had and asked == "Latin"):  # such as a name among Korean
        return None
    step = len(matches.regions) // _SAMPLES + 1
    sample = (searchable(one.text[:_SAMPLE_SIZE]) for one in matches.regions[::step])
    written = script_of("".join(sample))
    return Scripts(asked, written) if written and written != asked else None


def _weights_without_endings(matches: Matches) -> list[float]:
    """What a page lacks of a Korean word after its first two syllables is mostly its ending."""
    question = matches.question
    korean = (word for word in question.words if script_of(word) == "Korean")
    later = {term for word in korean for term in terms(word)[1:]}
    return [
        0 if term in later and place not in matches.found else weight
        for place, (term, weight) in enumerate(zip(question.terms, term_weights(question)))
    ]


def _strength(matches: Matches, weights: Sequence[float]) -> Strength:
    """`weights` has one for each term, or for the first few."""

    def share(*several: Worths) -> float:
        worths = best_of(*several)
        had = sum(weight * worths.get(term, 0) for term, weight in enumerate(weights))
        return had / (sum(weights) or 1)

    # No unit has more than its region, so most regions need not be split.
    most = {one: share(own.best, matches.in_trail(one)) for one, own in matches.in_region.items()}
    best = 0.0
    for region in sorted(most, key=most.__getitem__, reverse=True)[:_MOST_SPLIT]:
        if most[region] > best:
            in_trail = matches.in_trail(region)
            units = matches.in_units(region, WHOLE_SIZE).values()
            best = max(best, share(in_trail), *(share(one.best, in_trail) for one in units))
    return Strength(best, share(matches.found))


def lacking_where_named(matches: Matches) -> dict[str, list[str]]:
    """For "does axios retry", give {"axios": ["retry"]} if only other pages have "retry".

    A word names the pages that have it in their title or address, unless most do.
    """
    places = {term: place for place, term in enumerate(matches.question.terms)}
    topics = {word: places[terms(word)[0]] for word in matches.question.topic_words()}
    pages = zip(matches.page_titles, matches.addresses)
    names = [matches.count(f"{title} {address}").best for title, address in pages]
    lacking = {}
    for word, term in topics.items():
        named = {page for page, worths in enumerate(names) if worths.get(term) == 1}
        regions = (one for one in matches.regions if one.document in named)
        had = best_of(*(matches.in_region[one].best | matches.in_trail(one) for one in regions))
        others = [other for other in topics if other != word and topics[other] in matches.found]
        has_any = any(had.get(topics[other], 0) > ALIKE for other in others)
        if others and 0 < len(named) <= len(names) / 2 and not has_any:
            lacking[word] = others
    return lacking


def absence(matches: Matches) -> Absence:
    question = matches.question
    found = {question.terms[place]: worth for place, worth in matches.found.items()}
    topics = question.topic_words()
    names = [name for name in question.names if not _has_name(matches, name)]
    own_phrases = question.phrases.keys() - question.names.keys()
    phrases = sorted(one for one in own_phrases if not _has_text(matches, question.phrases[one]))
    lacking = [*names, *(word for word in topics if not _has_word(matches, word, found)), *phrases]
    scripts = _other_scripts(matches, lacking)
    weights = _weights_without_endings(matches)
    if scripts and found.keys() & question.guessed:  # the guesses are the question, translated
        lacking = [word for word in lacking if script_of(word) != scripts.asked]
        for place, term in enumerate(question.asked):
            if script_of(term) == scripts.asked:
                weights[place] = 0
        scripts = None
    strength = _strength(matches, weights)
    own = strength.mean
    is_weak = own < _WEAK
    if question.guessed:
        own = _strength(matches, weights[: len(question.asked)]).mean
        is_weak = own < _CLOSE_CALL and strength.mean < _WEAK_WITH_GUESSES
    has_phrase = len(phrases) < len(own_phrases)
    if has_phrase or matches.releases:
        is_weak = False
    identifiers = [name for name in names if not re.fullmatch(_NO_IDENTIFIER, name)]
    return Absence(
        question.text,
        lacking,
        strength,
        is_total=not (found or has_phrase),
        is_weak=is_weak,
        is_very_weak=is_weak and max(own, strength.mean) < _VERY_WEAK,
        lacks_name=bool(identifiers) and len(topics) <= _FEW_WORDS,
        scripts=scripts,
    )

"""What speaks for a unit as the answer to a question. The ranking weighs these signals.

Most are a share of the question, from 0 to 1, so that one weight suits long and short questions.
"""

from __future__ import annotations

import heapq
import math
import re
from collections import defaultdict
from functools import cache

from fetchlib.find.matches import Matches, Tally, Worths, best_of
from fetchlib.find.question import searchable
from fetchlib.find.sections import Section
from fetchlib.find.units import TABLE, Unit, units_of
from fetchlib.markdown.inline import link_share
from fetchlib.text.words import words

Signals = dict[str, float]
_SECTIONS, _UNITS = 80, 100  # the best of each get a closer look
_MOST_TEXT = 200_000  # characters of those sections, unless they are fewer than ten
_REFERRERS = 20  # the best units, whose mention of an option speaks for it
_NEAR, _EARLY = 5, 6  # words
_USUAL_UNIT, _USUAL_SECTION, _USUAL_PAGE = 350, 900, 7500  # characters
# These weigh otherwise for an option, whose first words say what it does.
_OF_OPTIONS = ("early", "opens", "opens_titled", "size", "section_size")
_OPTION = re.compile(r"-(?<![\w-]-)-?[A-Za-z][\w-]*")
_NUMBER = re.compile(r"(?<![\w\[.-])\d+(?![\d,]*\])|\b(?:one|two|three|four|five|ten|zero)\b")
_FENCED = re.compile(r"(?s)```.*?(?:```|$)")


def _scale(count: float) -> float:
    """About 1 for a large count."""
    return math.log(1 + count) / 4


def _is_option(section: Section) -> bool:
    return section.is_entry and section.titles[0].lstrip("*`\\").startswith("-")


class Evidence:
    """`whole` is the size up to which a block is not cut."""

    def __init__(self, matches: Matches, whole: int) -> None:
        self._matches = matches
        self._question = matches.question
        self._whole = whole
        self._tallies: dict[Unit, Tally] = {}
        self._rough: dict[Unit, float] = {}
        self._of_page = cache(self._page_density)
        self.units: dict[Section, list[Unit]] = {}
        self.mentioned: dict[Unit, list[Section]] = {}  # options
        self.before: dict[Unit, Unit] = {}
        self.after: dict[Unit, Unit] = {}
        promise = {section: self._promise(section) for section in matches.sections}
        left = _MOST_TEXT
        for section in heapq.nlargest(_SECTIONS, promise, key=promise.__getitem__):
            if promise[section] and left > 0:
                left -= min(section.end - section.start, _MOST_TEXT // 10)
                self._split(section)
        self._best = heapq.nlargest(_UNITS, self._rough, key=self._rough.__getitem__)
        self._option_share = sum(map(_is_option, matches.sections)) / max(len(promise), 1)
        self._referred = self._referrals()

    def _phrases_in(self, text: str) -> int:
        return sum(bool(one.search(searchable(text))) for one in self._question.phrases.values())

    def _names_in(self, text: str) -> float:
        patterns = (self._question.guessed_names | self._question.names).values()
        return sum(bool(pattern.search(text)) for pattern in patterns) / max(len(patterns), 1)

    def _promise(self, section: Section) -> float:
        matches, tally = self._matches, self._matches.in_section[section]
        title = matches.cover(matches.in_title(section.titles[0]).best)
        placed = matches.cover(best_of(tally.best, matches.in_path(section)))
        phrases = self._phrases_in(section.text) if self._question.phrases else 0
        return title + placed + matches.density(tally, _USUAL_SECTION) + 3 * phrases

    def _split(self, section: Section) -> None:
        matches, units = self._matches, units_of(section, self._whole)
        self.units[section] = units
        self.before.update(zip(units[1:], units))
        self.after.update(zip(units, units[1:]))
        title = matches.in_title(section.titles[0]).best
        of_section = matches.density(matches.in_section[section], _USUAL_SECTION)
        for unit in units:
            tally = self._tallies[unit] = matches.tally(unit.text)
            phrases = self._phrases_in(unit.text)
            is_placed = matches.in_path(section) if unit is units[0] else title and not unit.leads
            if tally.best or phrases or is_placed:
                cover = matches.cover(best_of(tally.best, title))
                density = matches.density(tally, _USUAL_UNIT)
                self._rough[unit] = cover + density + of_section + 3 * phrases

    def _referrals(self) -> dict[Section, float]:
        """An example that fits the question names the option that answers it."""
        referred: dict[Section, float] = defaultdict(float)
        options = {
            (section.document, name): section
            for section in reversed(self._matches.sections)
            if _is_option(section)
            for name in _OPTION.findall(section.titles[0].replace("\\", ""))
        }
        for unit in self._best[:_REFERRERS] if options else ():
            named = (options.get((unit.section.document, n)) for n in _OPTION.findall(unit.text))
            others = [one for one in dict.fromkeys(named) if one and one is not unit.section]
            self.mentioned[unit] = others
            share = self._rough[unit] / (self._rough[self._best[0]] or 1)
            for option in others:
                referred[option] += share**2 / len(others)
        for option in referred:
            if option not in self.units:
                self._split(option)
        return referred

    def _page_density(self, document: int) -> float:
        matches = self._matches
        total: Worths = defaultdict(float)
        size = 0
        for section, tally in matches.in_section.items():
            if section.document == document:
                size += tally.size
                for term, count in tally.total.items():
                    total[term] += count
        return matches.density(Tally({}, total, size), _USUAL_PAGE)

    def _share_of(self, title: str) -> float:
        """How much of a title the question has."""
        parts = [word for word in words(title) if len(word) > 1 and not word.isdigit()]
        found = filter(None, self._question.hits_in(" ".join(parts)))
        return sum(max(hit.worth for hit in hits) for hits in found) / max(len(parts), 1)

    def _of_section(self, section: Section) -> Signals:
        matches, heading, cover = self._matches, section.heading, self._matches.cover
        tally, title = matches.in_section[section], matches.in_title(section.titles[0]).best
        names = heading.names if heading and section.is_entry else []
        share = max(map(self._share_of, names or [searchable(section.titles[0])])) if title else 0
        signals = {
            "title": cover(title),
            "share_of_title": share,
            "name_in_title": self._names_in(section.titles[0]),
            "above": cover(best_of(*(matches.in_title(one).best for one in section.titles[1:]))),
            "section_density": matches.density(tally, _USUAL_SECTION),
            "section_size": _scale(tally.size / _USUAL_UNIT),
            "page_title": cover(matches.in_page_title[section.document]),
            "page_density": self._of_page(section.document),
            "is_entry": section.is_entry,
        }
        if _is_option(section):  # what is used most has a letter of its own
            signals["is_option"] = 1
            signals["among_options"] = self._option_share
            signals["has_letter"] = any(len(name) == 2 for name in names)
            signals["referred"] = math.sqrt(min(self._referred.get(section, 0), 2))
        return signals

    def _of_order(self, text: str, title: str) -> Signals:
        """Terms that stand early, near each other, or just as in the question."""
        weights, triples = self._matches.weights, self._question.triples
        hits = [(at, hit) for at, some in enumerate(self._question.hits_in(text)) for hit in some]
        near: dict[frozenset[int], float] = {}
        for (at, first), (next_at, second) in zip(hits, hits[1:]):
            if first.term != second.term and next_at - at <= _NEAR:
                pair = frozenset((first.term, second.term))
                weight = (weights[first.term] + weights[second.term]) * first.worth * second.worth
                near[pair] = max(near.get(pair, 0), weight / 2 / math.sqrt(max(next_at - at, 1)))
        lower = words(f"{title} {text}".lower())
        shared = triples.intersection(zip(lower, lower[1:], lower[2:]))
        verbatim = len(shared) / max(len(triples), 2)
        return {
            "near": sum(near.values()),
            "early": self._matches.cover(dict(sorted(hit for at, hit in hits if at < _EARLY))),
            "verbatim": verbatim,
            "quoted": verbatim**2,  # a pasted message, which a few shared words are not
        }

    def _beside(self, unit: Unit, neighbours: dict[Unit, Unit]) -> Worths:
        return self._tallies[neighbours[unit]].best if unit in neighbours else {}

    def _of_unit(self, unit: Unit) -> Signals:
        matches, section, cover = self._matches, unit.section, self._matches.cover
        tally, text = self._tallies[unit], searchable(unit.text)
        leads = (matches.in_title(section.structure.text[slice(*one)]).best for one in unit.leads)
        titled = best_of(tally.best, matches.in_title(section.titles[0]).best, *leads)
        placed = best_of(titled, matches.in_path(section))
        before, after = self._beside(unit, self.before), self._beside(unit, self.after)
        prose = _FENCED.sub("", text)
        links = link_share(unit.text) if "](" in unit.text else 0
        return {
            **self._of_order(text, searchable(section.titles[0])),
            "density": matches.density(tally, _USUAL_UNIT),
            "in_prose": cover(tally.best if prose == text else matches.tally(prose).best),
            "with_title": cover(titled),
            "count": sum(placed.values()) / max(len(self._question.terms), 1),
            "first_term": titled.get(0, 0),
            "before": cover(before),
            "after": cover(after),
            "around": cover(best_of(placed, before, after)),
            "name": self._names_in(text),
            "phrases": self._phrases_in(text),
            "number": self._question.asks_number and bool(_NUMBER.search(prose)),
            "size": _scale(min(len(prose), 2 * _USUAL_UNIT) + 20),
            "opens": unit not in self.before,
            "opens_titled": unit not in self.before and cover(matches.in_path(section)),
            "has_code": prose != text,
            "is_row": unit.kind == TABLE,
            "links": links,
            "is_left_out": section.is_left_out,
            "is_menu": section.is_left_out * links,
            "depth_in_page": unit.start / len(section.structure.text),
        }

    def candidates(self) -> dict[Unit, Signals]:
        """The best units, and the openings of their sections."""
        sections = dict.fromkeys([*(unit.section for unit in self._best), *self._referred])
        of_section = {section: self._of_section(section) for section in sections}
        openings = (unit for one in sections if one.path for unit in self.units[one][:1])
        likely = (one for one in openings if one in self._rough or one.section in self._referred)
        units = dict.fromkeys([*self._best, *likely])
        found = {unit: {**self._of_unit(unit), **of_section[unit.section]} for unit in units}
        for signals in found.values():
            if "is_option" in signals:
                signals.update({f"option_{name}": signals[name] for name in _OF_OPTIONS})
        return found

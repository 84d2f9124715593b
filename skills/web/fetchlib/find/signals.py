"""What speaks for a unit as the answer to a question. The ranking weighs these signals.

Most are a share of the question, from 0 to 1, so that one weight suits long and short questions.
A rough score first narrows the regions, and then their units, to those that are worth measuring.
In a list of options, an example that fits the question also speaks for the options that it uses.
"""

from __future__ import annotations

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from fetchlib.find.blocks import Unit, UnitKind
from fetchlib.find.matches import Matches, TermCounts, Worths, best_of
from fetchlib.find.question import searchable
from fetchlib.find.regions import Region
from fetchlib.find.relevance import COPY
from fetchlib.markdown.inline import link_share
from fetchlib.text.words import ends_sentence, words

Signals = dict[str, float]
_REGIONS = 80  # the best by their rough score are split into units
_UNITS = 100  # the best by their rough score are measured
_OF_FITTING_PAGE = 5  # regions
_MOST = 0.6  # of a question, in a unit's own text
_NEARLY_ALL = 0.8  # of a question, in a unit and its titles
_PHRASE = 3  # what a quoted phrase adds to a rough score
_MOST_TEXT = 200_000  # characters of those regions, unless they are fewer than ten
_REFERRERS = 20  # the best units, whose mention of an option speaks for it
_NEAR = 5  # words between two terms that are near each other
_EARLY = 6  # words at the start of a unit
_USUAL_UNIT = 350  # characters
_USUAL_REGION = 900  # characters
_USUAL_PAGE = 7500  # characters
# These weigh otherwise for an option, whose first words say what it does.
_OF_OPTIONS = ("early", "opens", "size", "section_size")
_OPTION = re.compile(r"-(?<![\w-]-)-?[A-Za-z][\w-]*")  # -r, --no-cache
# A number, but not a citation such as [3].
_NUMBER = re.compile(r"(?<![\w\[.-])\d+(?![\d,]*\])|\b(?:one|two|three|four|five|ten|zero)\b")
_FENCED = re.compile(r"(?s)```.*?(?:```|$)")


def _scale(count: float) -> float:
    """Return a logarithm that is about 1 for a count of 50."""
    return math.log(1 + count) / 4


def _is_option(region: Region) -> bool:
    return region.is_entry and region.titles[0].lstrip("*`\\").startswith("-")


class Evidence:
    """`whole_size` is the size up to which a block is not cut."""

    def __init__(self, matches: Matches, regions: Sequence[Region], whole_size: int) -> None:
        self._copies = {at for at, one in enumerate(matches.addresses) if re.search(COPY, one)}
        self._matches = matches
        self._question = matches.question
        self._whole_size = whole_size
        # The terms of a Korean question must not drown its guesses on an English page.
        terms = enumerate(matches.question.terms)
        self._term_count = sum(place in matches.found or t.isascii() for place, t in terms) or 1
        self.counts: dict[Unit, TermCounts] = {}
        self._rough: dict[Unit, float] = {}
        self._of_page = cache(self._page_density)
        self.units: dict[Region, list[Unit]] = {}
        self.mentioned: dict[Unit, list[Region]] = {}  # options
        self.before: dict[Unit, Unit] = {}
        self.after: dict[Unit, Unit] = {}
        rough = {region: self._rough_score(region) for region in regions}
        left = _MOST_TEXT
        for region in heapq.nlargest(_REGIONS, rough, key=rough.__getitem__):
            if rough[region] and left > 0:
                left -= min(region.end - region.start, _MOST_TEXT // 10)
                self._split(region)
        self._best = heapq.nlargest(_UNITS, self._rough, key=self._rough.__getitem__)
        self._include_fitting_page(rough)
        self.literal = self._most_literal() if matches.question.guessed else []
        self._best += self.literal
        self._referred = self._referrals()

    def _include_fitting_page(self, rough: dict[Region, float]) -> None:
        """Measure some units of a page whose title fits the question, however low they stand."""
        fitting = [one for one in rough if self._matches.has_fitting_title(one.document)]
        for region in heapq.nlargest(_OF_FITTING_PAGE, fitting, key=rough.__getitem__):
            if region not in self.units:
                self._split(region)
            matching = (unit for unit in self.units[region] if unit in self._rough)
            self._best += heapq.nlargest(1, matching, key=self._rough.__getitem__)

    def _most_literal(self) -> list[Unit]:
        """Return the shortest unit that nearly says the question, since guesses may outrank it."""
        share, in_trail = self._matches.own_cover, self._matches.in_trail
        sizes = {
            unit: counts.size
            for unit, counts in self.counts.items()
            if share(counts.best) > _MOST
            and share(best_of(counts.best, in_trail(unit.region))) > _NEARLY_ALL
        }
        return heapq.nsmallest(1, sizes, key=sizes.__getitem__)

    def _phrases_in(self, text: str) -> int:
        return sum(bool(one.search(searchable(text))) for one in self._question.phrases.values())

    def _names_in(self, text: str) -> float:
        patterns = (self._question.guessed_names | self._question.names).values()
        return sum(bool(pattern.search(text)) for pattern in patterns) / max(len(patterns), 1)

    def _rough_score(self, region: Region) -> float:
        matches, counts = self._matches, self._matches.in_region[region]
        title = matches.cover(matches.in_title(region.titles[0]).best)
        placed = matches.cover(best_of(counts.best, matches.in_trail(region)))
        phrases = self._phrases_in(region.text) if self._question.phrases else 0
        density = matches.density(counts, _USUAL_REGION)
        return title + placed + density + _PHRASE * phrases

    def _split(self, region: Region) -> None:
        matches = self._matches
        counted = matches.in_units(region, self._whole_size)
        self.counts.update(counted)
        units = self.units[region] = list(counted)
        self.before.update(zip(units[1:], units))
        self.after.update(zip(units, units[1:]))
        title = matches.in_title(region.titles[0]).best
        of_region = matches.density(matches.in_region[region], _USUAL_REGION)
        for unit, counts in counted.items():
            phrases = self._phrases_in(unit.text)
            # Titles speak for a region's first unit, and its own title for all whole blocks.
            by_titles = matches.in_trail(region) if unit is units[0] else title and not unit.needs
            if counts.best or phrases or by_titles:
                cover = matches.cover(best_of(counts.best, title))
                density = matches.density(counts, _USUAL_UNIT)
                self._rough[unit] = cover + density + of_region + _PHRASE * phrases

    def _referrals(self) -> dict[Region, float]:
        """Return how strongly the best units mention each option, and split those options too."""
        referred: dict[Region, float] = defaultdict(float)
        options = {
            (region.document, name): region
            for region in reversed(self._matches.regions)
            if _is_option(region)
            for name in _OPTION.findall(region.titles[0].replace("\\", ""))
        }
        for unit in self._best[:_REFERRERS]:
            named = (options.get((unit.region.document, n)) for n in _OPTION.findall(unit.text))
            others = [one for one in dict.fromkeys(named) if one and one is not unit.region]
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
        for region, counts in matches.in_region.items():
            if region.document == document:
                size += counts.size
                for term, count in counts.total.items():
                    total[term] += count
        return matches.density(TermCounts({}, total, size), _USUAL_PAGE)

    def _share_of(self, title: str) -> float:
        """Return how much of a title the question has."""
        parts = [word for word in words(title) if len(word) > 1 and not word.isdigit()]
        found = filter(None, self._question.hits_in(" ".join(parts)))
        return sum(max(hit.worth for hit in hits) for hits in found) / max(len(parts), 1)

    def _of_region(self, region: Region) -> Signals:
        matches, section, cover = self._matches, region.section, self._matches.cover
        counts, title = matches.in_region[region], matches.in_title(region.titles[0]).best
        names = section.names if section and region.is_entry else []
        share = max(map(self._share_of, names or [searchable(region.titles[0])])) if title else 0
        signals = {
            "title": cover(title),
            "share_of_title": share,
            "name_in_title": self._names_in(region.titles[0]),
            "above": cover(best_of(*(matches.in_title(one).best for one in region.titles[1:]))),
            "section_density": matches.density(counts, _USUAL_REGION),
            "section_size": _scale(counts.size / _USUAL_UNIT),
            "page_title": matches.title_fits[region.document],
            "page_density": self._of_page(region.document),
            "is_copy": region.document in self._copies,
        }
        if _is_option(region):  # what is used most has a letter of its own
            signals["is_option"] = 1
            signals["has_letter"] = any(len(name) == 2 for name in names)
            signals["referred"] = math.sqrt(min(self._referred.get(region, 0), 2))
        return signals

    def _of_order(self, text: str, title: str) -> Signals:
        """Measure the terms that stand early, near each other, or just as in the question."""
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
            "quoted": verbatim**2,  # a pasted message, which a few shared words are not
        }

    def _beside(self, unit: Unit, neighbours: dict[Unit, Unit]) -> Worths:
        return self.counts[neighbours[unit]].best if unit in neighbours else {}

    def _of_unit(self, unit: Unit) -> Signals:
        matches, region, cover = self._matches, unit.region, self._matches.cover
        counts, text = self.counts[unit], searchable(unit.text)
        needed = (matches.in_title(region.structure.text[slice(*one)]).best for one in unit.needs)
        placed = best_of(counts.best, matches.in_trail(region), *needed)
        before, after = self._beside(unit, self.before), self._beside(unit, self.after)
        prose = _FENCED.sub("", text)
        links = link_share(unit.text) if "](" in unit.text else 0
        is_bare_list = unit.kind == UnitKind.LIST and not ends_sentence(text)
        return {
            **self._of_order(text, searchable(region.titles[0])),
            "density": matches.density(counts, _USUAL_UNIT),
            "in_prose": cover(counts.best if prose == text else matches.count(prose).best),
            "count": sum(placed.values()) / self._term_count,
            "after": cover(after),
            "around": cover(best_of(placed, before, after)),
            "name": self._names_in(text),
            "phrases": self._phrases_in(text),
            "number": self._question.asks_number and bool(_NUMBER.search(prose)),
            "size": _scale(min(len(prose), 2 * _USUAL_UNIT) + 20),
            "opens": unit not in self.before,
            "has_code": prose != text,
            "is_row": unit.kind == UnitKind.TABLE,
            "links": links,
            "is_left_out": region.searched.is_left_out,
            "is_menu": max(links, is_bare_list) if region.searched.is_left_out else 0,
            "depth_in_page": unit.start / len(region.structure.text),
        }

    def candidates(self) -> dict[Unit, Signals]:
        """Return the signals of the best units, and of the first unit of each of their regions."""
        regions = dict.fromkeys([*(unit.region for unit in self._best), *self._referred])
        of_region = {region: self._of_region(region) for region in regions}
        openings = (unit for one in regions if one.trail for unit in self.units[one][:1])
        likely = (one for one in openings if one in self._rough or one.region in self._referred)
        units = dict.fromkeys([*self._best, *likely])
        found = {unit: {**self._of_unit(unit), **of_region[unit.region]} for unit in units}
        for signals in found.values():
            if "is_option" in signals:
                signals.update({f"option_{name}": signals[name] for name in _OF_OPTIONS})
        return found

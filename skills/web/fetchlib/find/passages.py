"""--find: whole passages for each question within a budget, and a map of what else is likely."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, zip_longest
from typing import NamedTuple, TypeVar

from fetchlib.find import printing
from fetchlib.find.absence import absence
from fetchlib.find.matches import Matches
from fetchlib.find.question import questions_of, searchable
from fetchlib.find.ranking import Ranking
from fetchlib.find.sections import Section, Span, Within, page_title, sections_of
from fetchlib.find.units import Unit, visible_size, with_subsections
from fetchlib.text import paging
from fetchlib.text.document import Document
from fetchlib.text.structure import Structure
from fetchlib.text.words import words

SEPARATOR = "\n\n"
MAP_TITLE = "[Also likely:]"
WHOLE_BLOCK, _WHOLE_SHARE, _LEAST_WHOLE = 900, 0.45, 60  # what is not cut: size, share of budget
_MAP_SHARE, _MAP_SIZE, _MAP_LINES, _LEAST_FOR_MAP = 0.06, 400, 7, 450
_UNLIKELY_SECTION = 0.002
_FOR_ANOTHER_QUESTION = 300  # characters that a whole entry must leave
_CUT_MARKS = 12  # characters for closing a code block, and for the mark of the cut
_ADJACENT = 40  # characters between units that share a label where there is no heading
_STRETCH = 3000  # characters that get one line of the map there
_PAGE_HEADER = 200  # characters of a page's frame and header
_T = TypeVar("_T")


class Passage(NamedTuple):
    document: int  # its place among the documents given
    text: str  # with its label


class Origin(NamedTuple):
    """Where one of several documents is."""

    address: str = ""
    first_line: int = 0  # of its text, if it is in a file


def _merged(spans: list[Span], text: str) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not text[merged[-1][1] : start].strip():
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


class _Draft:
    """The passages so far, in the order of choosing, and the characters that are left."""

    def __init__(self, max_chars: int, origins: Sequence[Origin]) -> None:
        self.left = max_chars + len(SEPARATOR)
        self._origins = origins
        self._units: list[Unit] = []
        self._gists: list[list[str]] = []
        self._texts: dict[tuple[Unit, ...], str] = {}  # by the units of a passage

    def has(self, unit: Unit, even_in_part: bool = False) -> bool:
        start, end = (unit.end - 1, unit.start + 1) if even_in_part else (unit.start, unit.end)
        alike = (one for one in self._units if one.section.structure is unit.section.structure)
        return any(one.start <= start and end <= one.end for one in alike)

    def text_of(self, units: Sequence[Unit]) -> str:
        section = units[0].section
        spans = [span for unit in units for span in (*unit.leads, (unit.start, unit.end))]
        first_line = self._origins[section.document].first_line
        return printing.passage(section, _merged(spans, section.structure.text), first_line)

    def has_begun(self, section: Section) -> bool:
        return any(unit.section is section for unit in self._units)

    def add(self, unit: Unit, spare: int = 0) -> None:
        """If it fits, leaves `spare` characters, and is no copy of what another page has."""
        gist = words(searchable(" ".join([unit.section.titles[0], unit.text[:2000]])))
        if visible_size(unit.text) > 10 * self.left or self.has(unit, True) or gist in self._gists:
            return
        near = next((run for run in self._texts if any(_is_near(unit, one) for one in run)), ())
        text = self.text_of((*near, unit))
        growth = len(text) - (len(self._texts[near]) if near else -len(SEPARATOR))
        if self._units and unit.section.document not in {u.section.document for u in self._units}:
            growth += _PAGE_HEADER  # every output has one header; a further page pays for its own
        if growth <= self.left - spare:
            self.left -= growth
            self._units.append(unit)
            self._gists.append(gist)
            self._texts.pop(near, None)
            self._texts[(*near, unit)] = text

    def passages(self) -> list[Passage]:
        """The best first, but the items of a JSON array in its order."""
        turns: dict[object, int] = {}
        for turn, unit in enumerate(self._units):
            turns.setdefault(_array_of(unit), turn)
        order = sorted(self._texts, key=lambda units: (turns[_array_of(units[0])], units[0].start))
        return [Passage(units[0].section.document, self._texts[units]) for units in order]


def _array_of(unit: Unit) -> object:
    """The outermost JSON array that holds a unit, or else the unit itself."""
    array = re.match(r"(.*?)/\d+(?:/|$)", unit.section.pointer or "")
    return (unit.section.document, array[1]) if array else unit


def _is_near(unit: Unit, other: Unit) -> bool:
    """Whether they share a label. In a PDF, it names the page."""
    section, structure = unit.section, unit.section.structure
    if section.pointer is not None:
        return (section.pointer, structure) == (other.section.pointer, other.section.structure)
    is_on_one_page = structure.page_at(unit.start) == structure.page_at(other.start)
    if section is not other.section or not is_on_one_page:
        return False
    gap = max(unit.start - other.end, other.start - unit.end)
    return bool(section.path or {*unit.leads} & {*other.leads}) or gap <= _ADJACENT


def _shortened(text: str, max_chars: int) -> str:
    structure = Structure(text)
    end = paging.cut(structure, 0, len(text), max(max_chars - _CUT_MARKS, 1))
    return f"{paging.balanced(structure, 0, end).rstrip()}\n{printing.GAP}"[:max_chars]


def _in_turns(several: Sequence[Iterator[_T]]) -> Iterator[_T]:
    return (one for turn in zip_longest(*several) for one in turn if one)


def _unprinted(ranking: Ranking, draft: _Draft) -> Iterator[Unit]:
    """The best unit of each section, by the chance that the answer is in what was not printed."""
    best: dict[object, Unit] = {}
    chances: dict[Unit, float] = defaultdict(float)
    for unit, chance in ranking.chances.items():
        section = unit.section
        stretch = section.document, section.pointer or unit.start // _STRETCH
        key = section.path[0] if section.path else stretch
        if not draft.has(unit) and not section.is_left_out:
            chances[best.setdefault(key, unit)] += chance
    likely = [unit for unit in chances if chances[unit] >= _UNLIKELY_SECTION]
    return iter(sorted(likely, key=chances.__getitem__, reverse=True))


class Finder:
    """The questions' matches in all the documents, and the passages for any budget."""

    def __init__(
        self,
        documents: Sequence[Document],
        questions: Sequence[str],
        within: Within = (),
        origins: Sequence[Origin] = (),
        expect: Sequence[str] = (),
    ) -> None:
        sections = [s for at, one in enumerate(documents) for s in sections_of(one, at, within)]
        titles = list(map(page_title, documents))
        self._origins = origins or [Origin()] * len(documents)
        asked = questions_of(questions, expect)
        self._matches = [Matches(question, sections, titles) for question in asked]
        self._ranked = cache(lambda whole: [Ranking(one, whole) for one in self._matches])
        self.absences = list(map(absence, self._matches))

    def rankings(self, max_chars: int) -> list[Ranking]:
        """One for each question. A small budget calls for smaller units."""
        return self._ranked(min(max(int(max_chars * _WHOLE_SHARE), _LEAST_WHOLE), WHOLE_BLOCK))

    def _map(self, rankings: list[Ranking], draft: _Draft, size: int) -> str:
        lines = [MAP_TITLE]
        for unit in islice(_in_turns([_unprinted(one, draft) for one in rankings]), _MAP_LINES):
            origin = self._origins[unit.section.document]
            line = printing.map_line(unit, *origin, is_begun=draft.has_begun(unit.section))
            if line not in lines and len("\n".join([*lines, line])) <= size:
                lines.append(line)
        return "\n".join(lines) if lines[1:] else ""

    def left_out(self, max_chars: int) -> list[Passage]:
        """The likely passages outside the main text, to follow a page that is printed whole."""
        draft = _Draft(max_chars, self._origins)
        for unit, _ in _in_turns([one.in_order() for one in self.rankings(max_chars)]):
            if unit.section.is_left_out:
                draft.add(unit)
        return draft.passages()

    def passages(self, max_chars: int) -> list[Passage]:
        """The best first, and the map last. Joined by SEPARATOR, they fit in `max_chars`."""
        rankings, draft = self.rankings(max_chars), _Draft(max_chars, self._origins)
        for_map = min(int(max_chars * _MAP_SHARE), _MAP_SIZE) if max_chars >= _LEAST_FOR_MAP else 0
        waiting = sum(len(one.named) or bool(one.chances) for one in rankings)
        for section in (section for one in rankings for section in one.named):
            waiting -= 1
            whole = with_subsections(section)
            if whole.text:
                draft.add(whole, waiting * _FOR_ANOTHER_QUESTION)
        for turn, (unit, anchor) in enumerate(_in_turns([one.in_order() for one in rankings])):
            if not anchor or draft.has(anchor):
                draft.add(unit, for_map if turn >= len(rankings) else 0)
            if not turn and not draft.passages():  # the best is cut rather than passed over
                text = _shortened(draft.text_of([unit]), max_chars)
                return [Passage(unit.section.document, text)]
        passages = draft.passages()
        others = self._map(rankings, draft, draft.left - len(SEPARATOR)) if for_map else ""
        if not passages or not others:
            return passages
        last = list(dict.fromkeys(passage.document for passage in passages))[-1]
        return [*passages, Passage(last, others)]

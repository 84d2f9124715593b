"""--find: the best passages for each question, labelled, within a budget."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from fetchlib.find import printing
from fetchlib.find.absence import Absence, absence
from fetchlib.find.index import Index, Matches, best_of
from fetchlib.find.named import named_entries
from fetchlib.find.pieces import Scope, Section
from fetchlib.find.question import Question
from fetchlib.find.ranking import chances
from fetchlib.find.wishes import Wish, wishes
from fetchlib.text import paging
from fetchlib.text.document import Document
from fetchlib.text.scan import Structure

SEPARATOR = "\n\n"
_FOR_ANOTHER_QUESTION = 300  # characters that a whole entry must leave
_CUT_MARKS = 12  # characters for closing a code block, and for the mark of the cut
_PAGE_HEADER, _LONGEST_TITLE = 170, 60  # characters of a page's frame and header, and its title
_BEST_FEW, _WITH_SIGNATURE = 5, 2  # pieces


class Passage(NamedTuple):
    document: int  # its place among the documents given
    text: str  # with its label


class Answer(NamedTuple):
    """What was found for one question."""

    question: str
    wishes: list[Wish]
    named: list[Section]
    absence: Absence
    coverage: (
        float  # the most of the question that one piece has. Unlike chances, it compares pages
    )
    in_full: set[Section]  # those whose long signatures are worth printing


def _coverage(matches: Matches, best: Sequence[int]) -> float:
    def share(place: int) -> float:
        section = matches.index.pieces[place].section
        titles = [section.title, *section.above, matches.index.titles[section.document]]
        had = best_of(matches.own.get(place, {}), *map(matches.in_title, titles))
        return sum(had.values()) / max(len(matches.question.terms), 1)

    return max(map(share, best), default=0)


def _in_full(matches: Matches, named: Sequence[Section], best: Sequence[int]) -> set[Section]:
    leading = [matches.index.pieces[place].section for place in best[:_WITH_SIGNATURE]]
    names = matches.question.names.values()
    return set(named) | {
        section
        for section in matches.titled
        if section in leading or any(name.search(section.title) for name in names)
    }


def answer(matches: Matches, likely: dict[int, float]) -> Answer:
    named = named_entries(matches, likely)
    best = list(likely)[:_BEST_FEW]
    return Answer(
        matches.question.text,
        list(wishes(matches, likely, named)),
        named,
        absence(matches),
        _coverage(matches, best),
        _in_full(matches, named, best),
    )


def _shortened(text: str, max_chars: int) -> str:
    structure = Structure(text)
    end = paging.cut(structure, 0, len(text), max(max_chars - _CUT_MARKS, 1))
    return f"{paging.balanced(structure, 0, end).rstrip()}\n{printing.GAP}"[:max_chars]


class _Basket:
    """The pieces chosen so far, in the order of choosing, and the characters that are left."""

    def __init__(self, index: Index, in_full: set[Section], max_chars: int) -> None:
        self._index = index
        self._in_full = in_full
        self.left = max_chars + len(SEPARATOR)
        self._wholes: dict[Section, str] = {}
        self._turns: dict[int, int] = {}
        self._places: dict[Section, list[int]] = {}
        self._sizes: dict[Section, int] = {}
        self._texts: set[tuple[str, str]] = set()
        self._documents: set[int] = set()

    def _header_size(self, document: int) -> int:
        """Every output has one header. A further page pays for its own."""
        if not self._documents or document in self._documents:
            return 0
        return _PAGE_HEADER + min(len(self._index.titles[document]), _LONGEST_TITLE)

    def _is_in_a_whole(self, section: Section) -> bool:
        lineage = section.heading.lineage() if section.heading else []
        return any(whole.heading in lineage for whole in self._wholes)

    def add_whole(self, entry: Section, spare: int) -> None:
        text = printing.whole_entry(self._index, entry)
        size = len(text) + len(SEPARATOR) + self._header_size(entry.document)
        if size <= self.left - spare and not self._is_in_a_whole(entry):
            self._wholes[entry] = text
            self._documents.add(entry.document)
            self.left -= size

    def text_of(self, run: Sequence[int]) -> str:
        section = self._index.pieces[run[0]].section
        return printing.passage(self._index, run, with_terms=section in self._in_full)

    def add(self, wish: Wish) -> bool:
        """False if it does not fit."""
        section, _, text, *_ = self._index.pieces[wish[-1]]
        new = [place for place in wish if place not in self._turns]
        key = (section.pointer or section.title, text)
        is_repeat = key in self._texts and section not in self._places
        if not new or is_repeat or self._is_in_a_whole(section):
            return True
        if len(text) > self.left + self._sizes.get(section, 0):
            return False
        places = [*self._places.get(section, []), *dict.fromkeys(new)]
        runs = printing.runs(self._index, places)
        size = sum(len(self.text_of(run)) + len(SEPARATOR) for run in runs)
        growth = size - self._sizes.get(section, 0) + self._header_size(section.document)
        if growth > self.left:
            return False
        self.left -= growth
        self._places[section], self._sizes[section] = places, size
        self._turns.update(dict.fromkeys(new, len(self._turns)))
        self._texts.add(key)
        self._documents.add(section.document)
        return True

    def passages(self) -> list[Passage]:
        runs = [run for some in self._places.values() for run in printing.runs(self._index, some)]
        runs.sort(key=lambda run: min(map(self._turns.__getitem__, run)))
        wholes = [Passage(entry.document, text) for entry, text in self._wholes.items()]
        pieces = self._index.pieces
        return wholes + [Passage(pieces[r[0]].section.document, self.text_of(r)) for r in runs]


def fill(index: Index, answers: Sequence[Answer], max_chars: int) -> list[Passage]:
    """Named entries whole, and then the questions take turns."""
    basket = _Basket(index, {s for one in answers for s in one.in_full}, max_chars)
    waiting = sum(max(len(one.named), bool(one.wishes)) for one in answers)
    for entry in (entry for one in answers for entry in one.named):
        waiting -= 1
        basket.add_whole(entry, waiting * _FOR_ANOTHER_QUESTION)
    turns = zip_longest(*(one.wishes for one in answers))
    for count, wish in enumerate(wish for turn in turns for wish in turn if wish):
        if not basket.add(wish) and count == 0 and not basket.passages():
            # The best passage is cut rather than passed over.
            text = _shortened(basket.text_of(wish[-1:]), max_chars)
            return [Passage(index.pieces[wish[-1]].section.document, text)] if text else []
    return basket.passages()


class Finder:
    """One index over the documents, and one ranking for each question."""

    def __init__(
        self,
        documents: Sequence[Document],
        questions: Sequence[str],
        max_chars: int,
        within: Scope = None,
        first_lines: Sequence[int] = (),
    ) -> None:
        self._index = Index(documents, max_chars, within, first_lines)
        found = (Matches(self._index, Question(text)) for text in dict.fromkeys(questions))
        self.answers = [answer(matches, chances(matches)) for matches in found]

    def passages(self, max_chars: int) -> list[Passage]:
        """The best first. Joined by SEPARATOR, they have at most `max_chars` characters."""
        return fill(self._index, self.answers, max_chars)

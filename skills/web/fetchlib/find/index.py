"""The pieces of all documents, and where a question's terms are in them."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from fetchlib.find import chunks, vocabulary
from fetchlib.find.pieces import Piece, Scope, Section, pieces_of
from fetchlib.find.question import Hit, Question
from fetchlib.text.document import Document

Worths = dict[int, float]  # for each term of the question that a text has, how well or how often
_VAGUE = 0.4  # of the weight that its rarity would give a term
_POWER = 1
_LABEL_SIZE = 100
_MENTION = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|(?<=`)[\w.]+(?=(?:\(\))?`)")


def _page_title(document: Document) -> str:
    """With the top heading, which may have other words."""
    top = (heading.title for heading in document.structure.headings if heading.level == 1)
    titles = list(islice(top, 2))
    return " ".join([document.title, *titles]) if len(titles) == 1 else document.title


class Index:
    def __init__(
        self,
        documents: Sequence[Document],
        max_chars: int,
        within: Scope = None,
        first_lines: Sequence[int] = (),
    ) -> None:
        longest_code = max(max_chars - _LABEL_SIZE, chunks.LONGEST)
        self.first_lines = first_lines  # of each document in its file, if they are in files
        self.titles = list(map(_page_title, documents))
        self.pieces: list[Piece] = []
        for number, document in enumerate(documents):
            self.pieces += pieces_of(document, number, within, longest_code)
        self.items: dict[tuple[Section, int], int] = {}  # the first piece of each item and row
        self.section_sizes: Counter[Section] = Counter()
        self.document_sizes: Counter[int] = Counter()
        for place, piece in enumerate(self.pieces):
            piece.section.pieces.append(place)
            self.items.setdefault((piece.section, piece.chunk.item), place)
            self.section_sizes[piece.section] += len(piece.words)
            self.document_sizes[piece.section.document] += len(piece.words)

    def beside(self, place: int, step: int) -> int | None:
        """The place of the piece before or after, if it is in the same section."""
        other = place + step
        if not 0 <= other < len(self.pieces):
            return None
        return other if self.pieces[other].section is self.pieces[place].section else None

    @cached_property
    def outer_titles(self) -> set[str]:
        """The words that are in no piece and no section's own title."""
        above = (title for section in self.section_sizes for title in section.above)
        return {*self.titles, *above, *(piece.chunk.table_head for piece in self.pieces)}

    @cached_property
    def leads(self) -> dict[int, int]:
        """For each row, item and bare line, the sentence or caption that introduces it."""
        leads = {}
        lead = None
        for place, (_, chunk, _, text, _) in enumerate(self.pieces):
            if self.beside(place, -1) is None:
                lead = None
            if chunk.item < 0 and chunks.is_sentence(text):
                lead = place
            elif lead is not None and chunk.kind != chunks.CODE:
                leads[place] = lead
        return leads

    @cached_property
    def entries(self) -> dict[tuple[int, str], Section]:
        """By their document and each of their names."""
        sections = reversed(self.section_sizes)
        return {(entry.document, name): entry for entry in sections for name in entry.names}

    def mentioned_in(self, place: int) -> list[Section]:
        """The other entries that a piece names."""
        section, text = self.pieces[place].section, self.pieces[place].words
        if not self.entries or ("-" not in text and "`" not in text):
            return []
        found = (self.entries.get((section.document, name)) for name in _MENTION.findall(text))
        return [entry for entry in dict.fromkeys(found) if entry and entry is not section]

    @cached_property
    def mentions(self) -> Counter[Section]:
        return Counter(e for place in range(len(self.pieces)) for e in self.mentioned_in(place))


def best_of(*several: Worths) -> Worths:
    best: Worths = {}
    for worths in filter(None, several):
        for term, worth in worths.items():
            if worth > best.get(term, 0):
                best[term] = worth
    return best


def _best_hits(hits: Iterable[tuple[int, Hit]]) -> Worths:
    return dict(sorted(hit for _, hit in hits))


class Matches:
    """One question's terms in the index, each with a weight that grows with its rarity."""

    def __init__(self, index: Index, question: Question) -> None:
        self.index = index
        self.question = question
        found = (question.hits_in(piece.words) for piece in index.pieces)
        self.hits = {place: hits for place, hits in enumerate(found) if hits}
        self.own = {place: _best_hits(hits) for place, hits in self.hits.items()}
        self._in_titles: dict[str, Worths] = {}
        self._above: dict[Section, Worths] = {}
        self.titled = {s: w for s in index.section_sizes if (w := self.in_title(s.title))}
        self.outer = best_of(*map(self.in_title, index.outer_titles))
        self.spread = self._spread()
        self.weights = self._weights()

    def in_title(self, title: str) -> Worths:
        if title not in self._in_titles:
            self._in_titles[title] = _best_hits(self.question.hits_in(title))
        return self._in_titles[title]

    def with_titles(self, place: int) -> Worths:
        """A piece's terms, and those of its title, its table's header and what introduces it."""
        section, chunk, *_ = self.index.pieces[place]
        own = self.own.get(place, {})
        lead = self.own.get(self.index.leads.get(place, -1), {}) if own else {}
        if section.pointer is not None:
            lead = self.above(section)  # in JSON, the keys on the way say what a value is
        return best_of(own, self.titled.get(section, {}), self.in_title(chunk.table_head), lead)

    def openings(self) -> Iterator[int]:
        """The first pieces under the titles and table headers that have a term."""
        for section in self.index.section_sizes:
            if section in self.titled or self.above(section):
                yield section.pieces[0]
        head, document = "", -1
        for place, (section, chunk, *_) in enumerate(self.index.pieces):
            if chunk.table_head != head and self.in_title(chunk.table_head):
                yield place
            if section.document != document and self.in_title(self.index.titles[section.document]):
                yield place
            head, document = chunk.table_head, section.document

    def above(self, section: Section) -> Worths:
        if section not in self._above:
            self._above[section] = best_of(*map(self.in_title, section.above))
        return self._above[section]

    def _spread(self) -> list[float]:
        """In how many pieces and titles each term is."""
        spread = [0.0] * len(self.question.terms)
        for worths in (*self.own.values(), *self.titled.values()):
            for term, worth in worths.items():
                spread[term] += worth * worth
        for term, worth in self.outer.items():
            spread[term] = spread[term] or worth
        return spread

    def _weights(self) -> list[float]:
        """They add up to 1. A term that is nowhere has none."""
        count = len(self.index.pieces) + len(self.titled)
        weights = []
        for text, found in zip(self.question.terms, self.spread):
            rarity = math.log((count + 1) / (found + 0.5)) ** _POWER if found else 0
            weights.append(rarity * _VAGUE if text in vocabulary.VAGUE else rarity)
        total = sum(weights) or 1
        return [weight / total for weight in weights]

    def cover(self, worths: Worths) -> float:
        """The share of the question that these terms make up."""
        return sum([self.weights[term] * worth for term, worth in worths.items()])

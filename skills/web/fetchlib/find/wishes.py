"""The order in which one question wants pieces, and what each brings with it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from fetchlib.find import chunks
from fetchlib.find.index import Index, Matches, best_of
from fetchlib.find.pieces import Section
from fetchlib.find.vocabulary import LEANS_BACK

Wish = list[int]  # the places of pieces that are shown together or not at all
_LEAST_CHANCE = 0.0005  # of the best piece's; anything below only costs tokens
_LABEL_COST, _COST_POWER = 60, 0.8
_WHOLE_PARAGRAPH = 600  # characters up to which the best piece brings its paragraph
_WITH_CONTEXT = 2  # so many of the best pieces bring what they lean on
_NAMED_BEST = 4  # so many pieces of a named entry come before any other
_ENTRY_SHARE = 0.5  # of the chance of an entry's other pieces, which its start gains


def _with_its_start(index: Index, place: int) -> Wish:
    """Without the start of its entry and of its list item, a piece could be about anything."""
    section, chunk, *_ = index.pieces[place]
    wish = [section.pieces[0]] if section.is_entry else []
    if 0 <= chunk.item < chunk.start:
        wish.append(index.items[section, chunk.item])
    return list(dict.fromkeys([*wish, place]))


def _context(index: Index, place: int, rank: int) -> Iterator[int]:
    piece = index.pieces[place]
    before, after = index.beside(place, -1), index.beside(place, 1)
    is_among_best = rank < _WITH_CONTEXT
    if after is not None:
        # A sentence that leads into code, a list or a table is no answer without it.
        leads_on = piece.text.endswith(":") and rank < 3 * _WITH_CONTEXT
        if leads_on or (is_among_best and index.pieces[after].chunk.kind == chunks.CODE):
            yield after
    if before is not None and is_among_best and LEANS_BACK.match(piece.text):
        yield before
    if is_among_best and place in index.leads and piece.chunk.kind != chunks.ROW:
        yield index.leads[place]
    start, end = piece.chunk.paragraph
    if rank == 0 and piece.chunk.kind == chunks.PROSE and end - start <= _WHOLE_PARAGRAPH:
        places = piece.section.pieces
        yield from (other for other in places if start <= index.pieces[other].chunk.start < end)


def _by_worth(index: Index, chances: Mapping[int, float]) -> list[int]:
    """The likeliest piece, then the others by their chance for each character that they cost."""
    if not chances:
        return []
    best, *others = chances
    section_chance: dict[Section, float] = {}
    for place, chance in chances.items():
        section = index.pieces[place].section
        section_chance[section] = section_chance.get(section, 0) + chance

    def worth(place: int) -> float:
        section, _, text, *_ = index.pieces[place]
        chance = chances[place]
        if section.is_entry and place == section.pieces[0]:
            chance += _ENTRY_SHARE * (section_chance[section] - chance)
        return float(chance / (len(text) + _LABEL_COST) ** _COST_POWER)

    likely = [place for place in others if chances[place] >= _LEAST_CHANCE * chances[best]]
    return [best, *sorted(likely, key=worth, reverse=True)]


def _best_in(entry: Section, matches: Matches, chances: Mapping[int, float]) -> list[int]:
    """All of an entry is about its name, so the question's other words choose."""
    in_name = best_of(*map(matches.in_title, entry.heading.names if entry.heading else ()))

    def other_words(place: int) -> float:
        own = matches.own.get(place, {})
        return matches.cover({term: own[term] for term in own if term not in in_name})

    places = [place for place in entry.pieces if place in chances or other_words(place)]
    places.sort(key=lambda place: (other_words(place), chances.get(place, 0)), reverse=True)
    return places[:_NAMED_BEST]


def wishes(
    matches: Matches, chances: Mapping[int, float], named: Sequence[Section]
) -> Iterator[Wish]:
    index = matches.index
    for entry in named:
        yield [entry.pieces[0]]
    for turn in zip_longest(*(_best_in(entry, matches, chances) for entry in named)):
        yield from (_with_its_start(index, place) for place in turn if place is not None)
    for rank, place in enumerate(_by_worth(index, chances)):
        wish = _with_its_start(index, place)
        yield wish
        for other in _context(index, place, rank):
            yield [*wish, other]

"""The order in which one question wants pieces, and what each brings with it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from fetchlib.find import chunks
from fetchlib.find.index import Index, Matches, best_of
from fetchlib.find.pieces import MOSTLY_LINKS, Section
from fetchlib.find.vocabulary import LEANS_BACK

Wish = list[int]  # the places of pieces that are shown together or not at all
_LEAST_CHANCE = 0.001  # of the best piece's; anything below only costs tokens
_BESIDE_THE_VERY_WORDS = 0.05  # the same, if the best piece has the question word for word
_TELLING_PHRASE = 3  # terms
_LABEL_COST, _COST_POWER = 60, 0.6
_WHOLE_PARAGRAPH = 600  # characters up to which the best piece brings its paragraph
_WHOLE_SECTION = 600  # and its entry
_ON_OTHER_PAGE = 0.05  # of the best piece's chance, for a page to be worth its header
_AS_BARE_TITLE = 0.2  # of the best piece's chance, for a title to bring its text
_READ_ON = 3  # pieces after a match that may answer without a word of the question
_BOLD_LINE = re.compile(r"(?:[-*+] |\d+\. )?\*\*[^*\n]+(?<![.!])\*\*")
_WITH_CONTEXT = 2  # so many of the best pieces bring what they lean on
_WITH_LIST = 3  # and so many the list that they introduce
_NAMED_BEST = 4  # so many pieces of a named entry come before any other
_ENTRY_SHARE = 0.5  # of the chance of an entry's other pieces, which its start gains


def _is_bare_title(index: Index, place: int) -> bool:
    """A line in bold that stands over a text, as a heading would."""
    piece, after = index.pieces[place], index.beside(place, 1)
    if after is None or not _BOLD_LINE.fullmatch(piece.text):
        return False
    return index.pieces[after].chunk.paragraph != piece.chunk.paragraph


def _with_its_start(index: Index, place: int) -> Wish:
    """Without the start of its entry and of its list item, a piece could be about anything."""
    section, chunk, *_ = index.pieces[place]
    wish = [section.pieces[0]] if section.is_entry else []
    if 0 <= chunk.item < chunk.start:
        wish.append(index.items[section, chunk.item])
    wish.append(place)
    if _is_bare_title(index, place):
        wish.append(place + 1)
    return list(dict.fromkeys(wish))


def _short_paragraph(index: Index, place: int) -> list[int]:
    """The pieces of its paragraph or list; none if that is long."""
    section, chunk, *_ = index.pieces[place]
    start, end = chunk.paragraph
    if chunk.kind != chunks.PROSE or end - start > _WHOLE_PARAGRAPH:
        return []
    inside = (other for other in section.pieces if start <= index.pieces[other].chunk.start < end)
    return [other for other in inside if not _is_bare_title(index, other)]


def _introduced(index: Index, place: int) -> Iterator[int]:
    """The start of the list that a piece leads into, with a colon or in mid-sentence."""
    section, chunk, text, *_ = index.pieces[place]
    breaks_off = text[-1:].isalpha() and chunk.end == chunk.paragraph[1] and chunk.item < 0
    if chunk.kind != chunks.PROSE or not (breaks_off or text.endswith(":")):
        return
    for other in range(place + 1, section.pieces[-1] + 1):
        later = index.pieces[other].chunk
        if later.kind != chunks.PROSE or later.end - chunk.end > _WHOLE_PARAGRAPH:
            return
        if later.paragraph != index.pieces[place + 1].chunk.paragraph:
            return
        if index.pieces[other].section is section:
            yield other


def _around_the_best(index: Index, place: int) -> Iterator[int]:
    """Its paragraph, and the rest of a short entry."""
    section = index.pieces[place].section
    yield from _short_paragraph(index, place)
    if section.is_entry and index.section_sizes[section] <= _WHOLE_SECTION:
        yield from section.pieces


def _context(index: Index, place: int, rank: int) -> Iterator[int]:
    piece = index.pieces[place]
    before, after = index.beside(place, -1), index.beside(place, 1)
    if _is_bare_title(index, place):  # what stands before it belongs to another title
        yield from _short_paragraph(index, place + 1)
        return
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
    if rank < _WITH_LIST:
        yield from _introduced(index, place)
    if rank == 0:
        yield from _around_the_best(index, place)


def _leads_to(match: chunks.Chunk, chunk: chunks.Chunk) -> bool:
    """An answer may stand in the paragraph of a match or follow it, but a row is complete."""
    if match.paragraph == chunk.paragraph:
        return True
    return match.kind != chunks.ROW and match.start < chunk.start


def _is_bystander(matches: Matches, place: int) -> bool:
    """Whether it has no word of the question, and nothing but its place speaks for it."""
    index = matches.index
    section, chunk, *_ = index.pieces[place]
    if place in matches.own:
        return False
    if section.is_left_out:
        return place != section.pieces[0] or index.pieces[place].link_share > MOSTLY_LINKS
    if section.is_entry or matches.with_titles(place) or matches.above(section):
        return False
    near = range(place - _READ_ON, place + _READ_ON)
    pieces = (index.pieces[other] for other in near if other in matches.own)
    matching = [piece.chunk for piece in pieces if piece.section is section]
    if not matching:
        return False  # the title of its page speaks for it
    return not any(_leads_to(other, chunk) for other in matching)


def _has_the_very_words(matches: Matches, place: int) -> bool:
    whole = matches.question.whole
    if not whole or len(matches.question.terms) < _TELLING_PHRASE:
        return False
    return bool(whole.search(matches.index.pieces[place].words))


def _worth_printing(matches: Matches, chances: Mapping[int, float]) -> dict[int, float]:
    """The best piece, and the others that may yet be the answer."""
    if not chances:
        return {}
    index, best = matches.index, next(iter(chances))
    pages = {
        index.pieces[place].section.document
        for place, chance in chances.items()
        if chance >= _ON_OTHER_PAGE * chances[best]
    }

    least = _BESIDE_THE_VERY_WORDS if _has_the_very_words(matches, best) else _LEAST_CHANCE

    def may_answer(place: int) -> bool:
        if chances[place] < least * chances[best] or _is_bystander(matches, place):
            return False
        if _is_bare_title(index, place) and chances[place] < _AS_BARE_TITLE * chances[best]:
            return False
        return index.pieces[place].section.document in pages

    return {place: chances[place] for place in chances if place == best or may_answer(place)}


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

    return [best, *sorted(others, key=worth, reverse=True)]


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
    for rank, place in enumerate(_by_worth(index, _worth_printing(matches, chances))):
        wish = _with_its_start(index, place)
        yield wish
        for other in _context(index, place, rank):
            yield [*wish, other]

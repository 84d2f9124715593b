"""Cut a long block into pieces, and tell each piece what it cannot be read without.

A table is cut into rows, a list into items, prose into runs of sentences, and code at blank lines.
A piece that is still long is cut again at a finer edge. A row then needs its table's header, and
an item needs the first sentence of each item that it is nested in:

    - Pens have settings. ...     needed by "depth", which is indented under it
      - size: ...
      - depth: ...                the piece
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fetchlib.find.blocks import ITEM_MARK, TABLE_HEAD, Unit, UnitKind, trimmed, visible_size
from fetchlib.text.structure import Span
from fetchlib.text.words import SENTENCE_END

LONGEST_RUN = 4000  # characters of text in which each colon leads on to another
CODE_FACTOR = 2  # code stays whole up to this many times the size that prose does
_PIECE_SHARE = 0.4  # the size of a piece, against the size up to which a block stays whole
_SHORTEST_ITEM = 12  # characters of an item or a row that is a piece of its own
_LONGEST_LINE = 400  # characters of a sentence or a line that is never cut between words

# Each pattern ends where a piece may end. None ends after a colon.
_ITEM_END = rf"\n(?= *{ITEM_MARK})"
_SENTENCE_END = rf"(?:{SENTENCE_END})(?<!\s\d\.)"  # but not the number of an item
_BLANK_LINE = r"(?<!:)\n\n(?=\S)"  # before a line of code that is not indented
_LINE_END = r"(?<!:)\n"
_WORD_END = r"(?<!:) |,|(?s:.){80}"
_EDGES = {  # the best first
    UnitKind.PROSE: (_ITEM_END, _SENTENCE_END, _LINE_END, _WORD_END),
    UnitKind.LIST: (_ITEM_END, _SENTENCE_END, _LINE_END, _WORD_END),
    UnitKind.TABLE: (_LINE_END, _SENTENCE_END, _WORD_END),
    UnitKind.CODE: (_BLANK_LINE, _LINE_END, _WORD_END),
}
FIRST_SENTENCE = re.compile(r"(?:[^\n]|\n(?!\n)){10,250}?\.(?=\s+[^a-z\s]|$)")
_FIRST_LINE = re.compile(
    r"""(?x) (?:.*:\n+){0,3}            # lines that end in a colon, and so lead on to the next
    (?: .{0,200} (?<!:) (?=\s|$) )?     # a line, or as many of its words as fit"""
)


def _cut(block: Unit, size: float, edges: Sequence[str]) -> Iterator[Unit]:
    """Cut at the first kind of edge into pieces of about `size`, and long pieces at the others."""
    edge, *finer_edges = edges
    stands_alone = edge == _ITEM_END or block.kind == UnitKind.TABLE
    shortest = _SHORTEST_ITEM if stands_alone else size / 2
    longest = max(2 * size, _LONGEST_LINE) if finer_edges == [_WORD_END] else 2 * size
    start = block.start
    found = re.compile(edge).finditer(block.region.structure.text, start, block.end)
    for end in [*(one.end() for one in found), block.end]:
        piece = trimmed(block.region, start, end, block.kind)
        length = visible_size(piece.text)
        leads_on = piece.text.endswith(":") and length < LONGEST_RUN
        if end < block.end and (length < shortest or leads_on):
            continue  # the piece grows to the next edge
        if finer_edges and length > longest:
            yield from _cut(piece, size, finer_edges)
        elif length:
            yield piece
        start = end


def pieces_of(block: Unit, whole_size: int) -> list[Unit]:
    """Return the block alone if it has at most `whole_size` characters, and else its pieces."""
    is_fenced = block.kind == UnitKind.CODE and block.region.structure.is_prose
    longest = whole_size * CODE_FACTOR if is_fenced else whole_size
    if visible_size(block.text) <= longest:
        return [block]
    return list(_cut(block, whole_size * _PIECE_SHARE, _EDGES[block.kind]))


def end_of_head(block: Unit) -> int:
    """Return where a table's header, a list's first sentence or the first line of code ends."""
    text, start = block.region.structure.text, block.start
    if block.kind == UnitKind.CODE:
        start = text.find("\n", start, block.end) + 1 or start  # after the fence
    pattern = TABLE_HEAD if block.kind == UnitKind.TABLE else _FIRST_LINE
    head = pattern.match(text, start, block.end)
    end = head.end() if head else start
    if block.kind == UnitKind.LIST and (sentence := FIRST_SENTENCE.match(text, start, end)):
        return sentence.end()
    return end


def _starts_item(piece: Unit) -> bool:
    """A row counts as an item, since a long row is cut further."""
    if piece.kind == UnitKind.TABLE:
        return piece.text.startswith("|")
    return piece.kind != UnitKind.CODE and bool(re.match(ITEM_MARK, piece.text))


def with_parents(pieces: list[Unit], opening: tuple[Span, ...]) -> Iterator[Unit]:
    """Make each piece need its block's `opening`, and the start of every item that it is inside."""
    parents: dict[int, Span] = {}  # by their indentation
    for piece in pieces:
        starts_item = _starts_item(piece)
        if starts_item:
            parents = {indent: span for indent, span in parents.items() if indent < piece.indent}
        yield piece._replace(needs=(*opening, *parents.values()))
        if starts_item:
            parents[piece.indent] = piece.start, end_of_head(piece._replace(kind=UnitKind.LIST))

"""A PDF's words with their boxes, and how they make cells and rows."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby
from math import dist
from typing import NamedTuple

# Shares of the type's height.
_CELL_GAP = 0.9  # a wider gap is more than a space
_SHARED_HEIGHT = 0.45  # of two words on one line
_NEXT_LINE = 2.5
_ASCENT = 0.7
_SLANTED_SPACE = 0.1

_USUAL_TALLNESS, _TALL = 2.3, 4  # a type's height over the width of its letters
_TELLING_WORDS, _MOST_TYPES = 4, 200
_LEADER_DOTS = 5
_OPEN_CHAINS = 50
_TELLING_LETTERS, _TURNED = 4, 1.8  # a word this long is turned if so much higher than wide


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    height: float  # never 0, and kept since it is asked for so often
    text: str


Cell = list[Word]  # words with only spaces between them
Row = list[Cell]


def word_at(left: float, top: float, right: float, bottom: float, text: str) -> Word:
    height = bottom - top
    return Word(left, top, right, bottom, height if height > 1 else 1, text)


def without_leaders(words: list[Word]) -> list[Word]:
    """The dots that lead from an entry to its page number are only a gap."""
    kept: list[Word] = []
    for is_dots, group in groupby(words, lambda word: not word.text.strip(".")):
        run = list(group)
        if not is_dots or sum(len(word.text) for word in run) < _LEADER_DOTS:
            kept += run
    return kept


def fitted(words: list[Word], shrinkage: dict[float, int]) -> list[Word]:
    """Some fonts claim several times their height, which would run their lines together.

    `shrinkage` is by height, and is added to, so that all pages of a file are treated alike.
    """
    heights = [round(word.height, 1) for word in words]
    widths: dict[float, list[float]] = defaultdict(list)
    for height, word in zip(heights, words):
        if height not in shrinkage:
            widths[height].append(word.right - word.left)
    for height, found in widths.items():
        is_upright = len({round(width) for width in found}) >= _TELLING_WORDS
        if is_upright and len(shrinkage) < _MOST_TYPES:
            letters = sum(len(word.text) for own, word in zip(heights, words) if own == height)
            tallness = height * letters / max(sum(found), 1)
            shrinkage[height] = round(tallness / _USUAL_TALLNESS) if tallness > _TALL else 1
    factors = [shrinkage.get(height, 1) for height in heights]
    return [_shrunk(word, by) if by > 1 else word for word, by in zip(words, factors)]


def _shrunk(word: Word, factor: int) -> Word:
    spare = word.height - word.height / factor
    top, bottom = word.top + _ASCENT * spare, word.bottom - (1 - _ASCENT) * spare
    return word_at(word.left, top, word.right, bottom, word.text)


def middle(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]


def typical(words: list[Word]) -> Word:
    """The longest word, which is no bullet or raised figure."""
    sizes = [len(word.text) for word in words]
    return words[sizes.index(max(sizes))]


def _is_beside(word: Word, other: Word) -> bool:
    if word.top == other.top:
        return True
    shared = min(word.bottom, other.bottom) - max(word.top, other.top)
    return shared > _SHARED_HEIGHT * min(word.height, other.height)


def cells_of(words: list[Word]) -> list[Cell]:
    """pdftotext gives the words of one line of one block in turn."""
    cells = [words[:1]] if words else []
    for last, word in zip(words, words[1:]):
        height = word.height if word.height > last.height else last.height
        if -height < word.left - last.right < _CELL_GAP * height and _is_beside(word, last):
            cells[-1].append(word)
        else:
            cells.append([word])
    return cells


def rows_of(cells: list[Cell]) -> list[Row]:
    """From the top down. The cells of a row are in no order."""
    placed = sorted(zip(map(typical, cells), cells), key=lambda pair: pair[0].top + pair[0].bottom)
    rows: list[Row] = []
    first = None
    for word, cell in placed:
        if first and _is_beside(word, first):
            rows[-1].append(cell)
        else:
            rows.append([cell])
            first = word
    return rows


def gap_above(row: Row, above: Row) -> float:
    """As a share of the type's height."""
    word = typical(row[0])
    return (word.top - max(typical(cell).bottom for cell in above)) / word.height


def _distance(word: Word, before: Word) -> float:
    """Between their boxes, as a share of the type's height."""
    gaps = (word.left - before.right, word.top - before.bottom, before.top - word.bottom)
    return max(gaps) / word.height


def _spelt(chain: list[Word]) -> str:
    spaces = (" " if gap > _SLANTED_SPACE else "" for gap in map(_distance, chain[1:], chain))
    return "".join(space + piece.text for space, piece in zip(["", *spaces], chain))


def without_slanted(kept: list[Word], dropped: list[Word]) -> tuple[list[Word], str]:
    """The level words, and the slanted text, which pdftotext cuts into pieces in no order.

    Its -nodiag also drops the next level word, which is alone, or as high as the level words.
    """
    heights = {round(word.height, 3) for word in kept} if dropped else ()
    chains: list[list[Word]] = []
    for piece in dropped:
        if len(piece.text) > 1 and round(piece.height, 3) in heights:
            continue
        near = [c for c in chains[-_OPEN_CHAINS:] if _distance(piece, c[-1]) < _CELL_GAP]
        if near:
            min(near, key=lambda chain: dist(chain[-1][:2], piece[:2])).append(piece)
        else:
            chains.append([piece])
    chains = [chain for chain in chains if len(chain) > 1]
    slanted = {piece for chain in chains for piece in chain}
    level = [word for word in dropped if word not in slanted]
    return kept + level, "; ".join(dict.fromkeys(map(_spelt, chains)))


def _goes_downward(word: Word, after: Word) -> int:
    """A vote. In text that runs down the page, the next line is to the left."""
    if word.left == after.left:
        return 1 if after.top > word.top else -1
    if abs(after.left - word.left) < _NEXT_LINE * (word.right - word.left):
        return 1 if after.left < word.left else -1
    return 0


def upright_and_turned(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The words that run across the page, and those that run up or down it, laid flat.

    A short word's shape does not tell, so it goes with the long ones on its line or of its type.
    """
    long = [word for word in words if len(word.text) >= _TELLING_LETTERS]
    telling = [word for word in long if word.height > _TURNED * (word.right - word.left)]
    if not telling:
        return words, []
    is_whole_page = 2 * len(telling) > len(long)

    def kind(word: Word) -> tuple[float, float]:
        return 0 if is_whole_page else word.left, round(word.right - word.left, 1)

    kinds = set(map(kind, telling))
    turned = [word for word in words if kind(word) in kinds]
    if sum(map(_goes_downward, turned, turned[1:])) > 0:
        flat = [word_at(w.top, -w.right, w.bottom, -w.left, w.text) for w in turned]
    else:
        flat = [word_at(-w.bottom, w.left, -w.top, w.right, w.text) for w in turned]
    return [word for word in words if kind(word) not in kinds], flat

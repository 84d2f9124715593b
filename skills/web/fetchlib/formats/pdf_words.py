"""A PDF's words with their boxes, and how they make cells and rows."""

from __future__ import annotations

from typing import NamedTuple

# Shares of the type's height.
_CELL_GAP = 0.9  # a wider gap is more than a space
_SHARED_HEIGHT = 0.45  # of two words on one line
_NEXT_LINE = 2.5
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

"""A PDF's words with their boxes, and how they make cells and rows.

A *cell* is a run of words with only spaces between them, and a *row* is the cells that stand at one
height. A line of prose is a row of one cell, and `Tern    40 litres` is a row of two.
Places are in points from the top left of the page.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter, defaultdict
from itertools import accumulate, groupby
from operator import attrgetter

from fetchlib.base.typed import NamedTuple

# Shares of the type's height.
CELL_GAP = 0.9  # a wider gap is more than a space
_NARROW_GUTTER = 0.6
_NARROW_COLUMN = 8
APART = 1.0  # between rows that do not belong together
_SHARED_HEIGHT = 0.45  # of two words on one line
_ASCENT = 0.7  # above the baseline

# A type's height over the width of its letters.
_USUAL_TALLNESS = 2.3
_TOO_TALL = 4

_LEAST_SAMPLES = 4  # words of different widths, from which a type's tallness is judged
_MOST_TYPES = 200
_LEADER_DOTS = 5
_GUTTER_LINES = 4
_MORE_THAN_A_SPACE = 1.4  # times the gap before
_JOINED = 1  # points between places that count as one
# Rough widths in a proportional font, where other small letters and figures have 1.
_WIDTHS = dict.fromkeys("ijl.,:;'|", 0.5) | dict.fromkeys("frtI!()[]/-", 0.65)
_WIDTHS |= dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZw", 1.35) | dict.fromkeys("mMW%@", 1.65)
_FIRST_WIDE = "\u2e80"  # the letters of East Asia, which start here, have a width of 2


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: Box) -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    height: float  # never 0, and kept since it is asked for so often
    text: str


Cell = list[Word]
Row = list[Cell]


def word_at(left: float, top: float, right: float, bottom: float, text: str) -> Word:
    height = bottom - top
    return Word(left, top, right, bottom, height if height > 1 else 1, text)


def level_lines(pieces: list[Box]) -> list[Box]:
    """Return the lines that run across the page, from the top down, with their pieces joined."""
    level = [box for box in pieces if box.right - box.left > box.bottom - box.top]
    level.sort(key=lambda box: (round(box.top + box.bottom, 1), box.left))
    lines = level[:1]
    for box in level[1:]:
        last = lines[-1]
        if abs(box.top - last.top) < _JOINED and last.left <= box.left <= last.right + _JOINED:
            lines[-1] = last._replace(right=max(last.right, box.right))
        else:
            lines.append(box)
    return lines


def letters_of(words: list[Word]) -> str:
    return "".join(map(attrgetter("text"), words))


def letter_widths(text: str) -> list[float]:
    return [_WIDTHS.get(letter, 1 if letter < _FIRST_WIDE else 2) for letter in text]


def letters_between(word: Word, left: float, right: float) -> range:
    """Return the places in the word's text of the letters whose middles lie in this stretch."""
    if right <= word.left or left >= word.right:
        return range(0)
    widths = letter_widths(word.text)
    scale = (word.right - word.left) / sum(widths)
    ends = accumulate(widths)
    middles = [word.left + scale * (end - width / 2) for end, width in zip(ends, widths)]
    return range(bisect(middles, left), bisect(middles, right))


def _repeats_part_of(word: Word, whole: Word) -> bool:
    letters = iter(whole.text)
    is_inside = whole.left - _JOINED < word.left and word.right < whole.right + _JOINED
    return is_inside and all(letter in letters for letter in word.text)


def without_overprints(words: list[Word]) -> list[Word]:
    """Some printer drivers draw parts of a word again on top of it: 48.5 with a 48 and a 5."""
    if len({(word.left, word.top) for word in words}) == len(words):
        return words
    repeats: set[int] = set()
    whole = None
    in_order = sorted(enumerate(words), key=lambda p: (p[1].top, round(p[1].left), -p[1].right))
    for at, word in in_order:
        if whole and whole.top == word.top and _repeats_part_of(word, whole):
            repeats.add(at)
        else:
            whole = word
    return [word for at, word in enumerate(words) if at not in repeats]


def without_leaders(words: list[Word]) -> list[Word]:
    """The dots that lead from an entry to its page number are only a gap."""
    if "." * _LEADER_DOTS not in letters_of(words):
        return words
    kept: list[Word] = []
    for is_dots, group in groupby(words, lambda word: not word.text.strip(".")):
        run = list(group)
        if not is_dots or sum(len(word.text) for word in run) < _LEADER_DOTS:
            kept += run
    return kept


def fitted(words: list[Word], shrinkage: dict[float, int]) -> list[Word]:
    """Shrink the boxes of fonts that claim several times their height, and so run lines together.

    `shrinkage` gives the factor for each height. It is added to, so that all pages are alike.
    """
    heights = {height: round(height, 1) for height in set(map(attrgetter("height"), words))}
    new_types: dict[float, list[Word]] = defaultdict(list)
    for word in words:
        if heights[word.height] not in shrinkage:
            new_types[heights[word.height]].append(word)
    for height, samples in new_types.items():
        widths = [word.right - word.left for word in samples]
        is_upright = len(set(map(round, widths))) >= _LEAST_SAMPLES
        if is_upright and len(shrinkage) < _MOST_TYPES:
            tallness = height * len(letters_of(samples)) / max(sum(widths), 1)
            shrinkage[height] = round(tallness / _USUAL_TALLNESS) if tallness > _TOO_TALL else 1
    factors = {exact: shrinkage.get(height, 1) for exact, height in heights.items()}
    return [_shrunk(w, factors[w.height]) if factors[w.height] > 1 else w for w in words]


def _shrunk(word: Word, factor: int) -> Word:
    spare = word.height - word.height / factor
    top, bottom = word.top + _ASCENT * spare, word.bottom - (1 - _ASCENT) * spare
    return word_at(word.left, top, word.right, bottom, word.text)


def middle(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]


def typical(words: list[Word]) -> Word:
    """Return the longest word, since that is no bullet or raised figure."""
    if len(words) == 1:
        return words[0]
    sizes = [len(word.text) for word in words]
    return words[sizes.index(max(sizes))]


def _is_beside(word: Word, other: Word) -> bool:
    if word.top == other.top:
        return True
    shared = min(word.bottom, other.bottom) - max(word.top, other.top)
    return shared > _SHARED_HEIGHT * min(word.height, other.height)


def cells_of(words: list[Word]) -> list[Cell]:
    """Join neighbours. pdftotext gives the words of a cell one after the other.

    A narrow gutter is little wider than a space, so it is known by the many lines that share it.
    """
    starts = [0]
    narrow: dict[int, list[int]] = defaultdict(list)  # words after such a gap, by their left edge
    last_gap = 0.0
    for at, (last, word) in enumerate(zip(words, words[1:]), 1):
        height = word.height if word.height > last.height else last.height
        gap = (word.left - last.right) / height
        if not -1 < gap < CELL_GAP or (word.top != last.top and not _is_beside(word, last)):
            starts.append(at)
            gap = 0
        elif (
            gap > _NARROW_GUTTER
            and gap > _MORE_THAN_A_SPACE * last_gap
            and last.right - words[starts[-1]].left > _NARROW_COLUMN * height
        ):
            narrow[round(word.left)].append(at)
        last_gap = gap
    edges = Counter(round(words[at].left) for at in starts if narrow)
    for edge, shared in narrow.items():
        if edges[edge] + len(shared) >= _GUTTER_LINES:
            starts += shared
    starts.sort()
    return [words[start:end] for start, end in zip(starts, [*starts[1:], None])] if words else []


def _is_stray(above: Word, word: Word, below: Word) -> bool:
    """Whether a word that was put in one row is much closer to the next, as beside a chart."""
    return 2 * abs(below.bottom - word.bottom) < word.bottom - above.bottom


def rows_of(cells: list[Cell]) -> list[Row]:
    """Return the rows from the top down. The cells of a row are in no order."""
    placed = sorted(zip(map(typical, cells), cells), key=lambda pair: pair[0].top + pair[0].bottom)
    rows: list[Row] = []
    line: list[Word] = []  # the typical words of the last row
    for word, cell in placed:
        if line and _is_beside(word, line[0]):
            rows[-1].append(cell)
            line.append(word)
        elif len(line) > 1 and _is_stray(line[-2], line[-1], word):
            rows.append([rows[-1].pop(), cell])
            line = [line[-1], word]
        else:
            rows.append([cell])
            line = [word]
    return rows


def gap_above(row: Row, above: Row) -> float:
    """Return the space between two rows, as a share of the type's height."""
    word = typical(row[0])
    return (word.top - max(typical(cell).bottom for cell in above)) / word.height

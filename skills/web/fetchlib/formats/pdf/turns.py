"""Text that is not upright: sideways, upside down or slanted.

pdftotext gives each word's box, but not the way in which it runs. A long word in a tall, narrow box
runs sideways. Words come in reading order, so those that follow each other leftwards or upwards
are upside down. Each such group is turned upright and then laid out like any other text.
Slanted text, such as a watermark, is sought among what `pdftotext -nodiag` leaves out.
"""

from __future__ import annotations

from collections.abc import Callable
from math import dist

from fetchlib.base.typed import NamedTuple
from fetchlib.formats.pdf.drawings import Drawing
from fetchlib.formats.pdf.words import CELL_GAP, Box, Word, cells_of, middle, word_at

# Shares of the type's height.
_NEXT_LINE = 2.5  # the farthest that the next line of a paragraph lies
_TOUCHING = 0.02
_SLANTED_SPACE = 0.1  # a wider gap between slanted letters is a space

_OPEN_CHAINS = 50  # slanted texts that a piece may continue
_USUAL_LOSS = 6  # level words that -nodiag drops
_SHORT_WORD = 2  # letters
_LONG_WORD = 4  # letters
_ALIKE = 1.5  # a level word's height over the usual one, at most
_SIDEWAYS = 1.8  # times higher than wide, for a long word


class Upright(NamedTuple):
    """The words of one direction, turned upright, and the page's lines turned with them."""

    words: list[Word]
    lines: list[Box]


def _distance(word: Word, before: Word) -> float:
    """Return the gap between their boxes, as a share of the type's height."""
    gaps = (word.left - before.right, word.top - before.bottom, before.top - word.bottom)
    return max(gaps) / word.height


def _spelt(chain: list[Word]) -> str:
    spaces = (" " if gap > _SLANTED_SPACE else "" for gap in map(_distance, chain[1:], chain))
    return "".join(space + piece.text for space, piece in zip(["", *spaces], chain))


def _is_step(before: Word, piece: Word) -> bool:
    """Whether two pieces touch but are shifted, as the letters of a slanted word are."""
    is_shifted = piece.left != before.left and piece.top != before.top
    return is_shifted and abs(_distance(piece, before)) < _TOUCHING


def _doubtful(words: list[Word], kept: set[Word]) -> list[Word]:
    """Return, from left to right, the words that -nodiag drops and that nothing shows to be level.

    It also drops a level word or two, and sometimes the whole page after a watermark. Those have a
    neighbour on their line, or the height of words that do. Slanted letters may have that height
    too, so single ones stay in doubt unless many level words were dropped.
    """
    level = kept.union(*(pair for pair in zip(words, words[1:]) if _is_next_to(*pair)))
    heights = {round(word.height, 3) for word in level}
    if len(level) - len(kept) <= _USUAL_LOSS:
        sure = {w for w in words if len(w.text) > 1 and round(w.height, 3) in heights}
    else:  # a word with a raised letter has an odd height, and goes with its cell
        sure = {word for word in words if round(word.height, 3) in heights}
        usual = middle([word.height for word in level])
        cells = [cell for cell in cells_of(words) if level.intersection(cell)]
        sure |= {word for cell in cells for word in cell if word.height < _ALIKE * usual}
    return sorted(set(words) - level - sure)


def without_slanted(words: list[Word], kept: list[Word]) -> tuple[list[Word], str]:
    """Return the level words and the slanted text. `kept` are the words that -nodiag gives.

    Slanted text comes in pieces of a few letters, which are chained by nearness.
    """
    chains: list[list[Word]] = []
    for piece in _doubtful(words, set(kept)):
        near = [c for c in chains[-_OPEN_CHAINS:] if _distance(piece, c[-1]) < CELL_GAP]
        if near:
            corner = piece.left, piece.top
            min(near, key=lambda chain: dist((chain[-1].left, chain[-1].top), corner)).append(piece)
        else:
            chains.append([piece])
    chains = [chain for chain in chains if any(map(_is_step, chain, chain[1:]))]
    slanted = {piece for chain in chains for piece in chain}
    text = "; ".join(dict.fromkeys(map(_spelt, chains)))
    return [word for word in words if word not in slanted], text


def _sideways(words: list[Word]) -> set[Word]:
    """A short word's shape does not tell, so it goes with the long ones of its line or type."""
    long = [word for word in words if len(word.text) >= _LONG_WORD]
    tall = [word for word in long if word.height > _SIDEWAYS * (word.right - word.left)]
    if not tall:
        return set()
    if 2 * len(tall) <= len(long):
        lines = {(word.left, round(word.right - word.left, 1)) for word in tall}
        return {word for word in words if (word.left, round(word.right - word.left, 1)) in lines}
    types = {round(word.right - word.left, 1) for word in tall}
    middles = {round((word.left + word.right) / 2) + shift for word in tall for shift in (-1, 0, 1)}

    def is_sideways(word: Word) -> bool:
        width = word.right - word.left
        if round(width, 1) in types:
            return True
        if len(word.text) > _SHORT_WORD:
            return word.height > width
        return round(word.left + width / 2) in middles

    return set(filter(is_sideways, words))


def _downward_vote(word: Word, after: Word) -> int:
    """Return 1 if two sideways words run down the page, -1 if up, and 0 if they do not tell."""
    if word.left == after.left:
        return 1 if after.top > word.top else -1
    if abs(after.left - word.left) < _NEXT_LINE * (word.right - word.left):
        return 1 if after.left < word.left else -1  # the next line of such text is to the left
    return 0


def _runs_back(word: Word, after: Word) -> bool:
    """Whether the next word is to the left on the same line, or on a line above."""
    if abs(after.top - word.top) < word.height / 2:
        return after.left < word.left
    return after.top < word.top


def _upside_down(words: list[Word]) -> set[Word]:
    """A word that is alone in its cell goes with its line, or else with most of the page."""
    steps = list(zip(words, words[1:]))
    onward = [step for step in steps if _is_next_to(*step)]
    if 2 * sum(_runs_back(*step) for step in steps) > len(steps):
        return set(words).difference(*onward)
    lines = {(word.top, word.bottom) for word, after in steps if _is_next_to(after, word)}
    return {word for word in words if (word.top, word.bottom) in lines}.difference(*onward)


def _is_next_to(left: Word, right: Word) -> bool:
    """Whether they are of one line and type, with a space between them."""
    is_level = left.top == right.top and left.bottom == right.bottom
    return is_level and 0 < right.left - left.right < CELL_GAP * left.height


def _from_downward(box: Box | Word) -> Box:
    return Box(box.top, -box.right, box.bottom, -box.left)


def _from_upward(box: Box | Word) -> Box:
    return Box(-box.bottom, box.left, -box.top, box.right)


def _from_upside_down(box: Box | Word) -> Box:
    return Box(-box.right, -box.bottom, -box.left, -box.top)


def _turned(words: list[Word], lines: list[Box], turn: Callable[[Box | Word], Box]) -> Upright:
    return Upright([word_at(*turn(word), word.text) for word in words], list(map(turn, lines)))


def _split(words: list[Word], chosen: set[Word]) -> tuple[list[Word], list[Word]]:
    """Return the chosen words and the others, both in their order."""
    if not chosen:
        return [], words
    return [w for w in words if w in chosen], [w for w in words if w not in chosen]


def upright_groups(words: list[Word], drawing: Drawing) -> list[Upright]:
    """Return a group for each direction in which words run, the upright ones first."""
    sideways, level = _split(words, _sideways(words))
    inverted, upright = _split(level, _upside_down(level) if drawing.may_be_upside_down else set())
    lines = drawing.lines
    groups = [Upright(upright, lines)] if upright else []
    if inverted:
        groups.append(_turned(inverted, lines, _from_upside_down))
    if sideways:
        is_downward = sum(map(_downward_vote, sideways, sideways[1:])) > 0
        groups.append(_turned(sideways, lines, _from_downward if is_downward else _from_upward))
    return groups

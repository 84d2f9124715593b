"""Each block's chance of being main content: two word models, then boosted trees over features.py.

The trees are oblivious: all nodes of a level ask the same question. So one tree can judge many blocks at once, with
each block as one byte of a big integer, and Python's slow loop runs once a tree rather than once a tree and block.
"""

from __future__ import annotations

import math
import struct
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple
from zlib import adler32

from fetchlib.extract import features
from fetchlib.extract.groups import Layout
from fetchlib.extract.relations import Kinship

# A tree is one line: six questions of two characters each, then a character for each of 64 leaves.
TREE_FORMAT = "<6H64sx"
FIRST_CHARACTER, CHARACTERS = 35, 92
WORD_SCALE = 20  # word weights are stored as whole numbers
WIDEST_NAMING_GROUP = (
    0.8  # of the page's text; the class names of a wider group describe the page, not the block
)
ADLER_MODULUS = 65521  # the leaves that a block reaches must add up to less
_BATCH = 2000
_ABOVE = [bytes(step + 1) + b"\1" * (255 - step) for step in range(32)]


def question_code(number: int) -> int:
    high, low = divmod(number, CHARACTERS)
    return (FIRST_CHARACTER + high) * 256 + FIRST_CHARACTER + low


def _word_scores(sets: Iterable[set[str]], weights: dict[str, int]) -> list[float]:
    get, zeros = weights.get, repeat(0)
    return [
        sum(map(get, words, zeros)) / (WORD_SCALE * math.sqrt(len(words) + 1)) if words else 0.0
        for words in sets
    ]


class Vocabulary:
    def __init__(
        self, markup: dict[int, str], wording: dict[int, str], biases: Sequence[float]
    ) -> None:
        self._markup, self._wording = (
            {word: weight for weight, words in table.items() for word in words.split()}
            for table in (markup, wording)
        )
        self._biases = biases

    def scores(self, layout: Layout) -> tuple[list[float], list[float]]:
        """Log-odds from the names of the elements around each block, and from its opening words."""
        own = _word_scores([group.names for group in layout.groups], self._markup)
        inherited = [self._biases[0]]
        for group in layout.groups[1:]:
            inherited.append(
                inherited[group.parent.index]
                + own[group.index] * (layout.size(group) < WIDEST_NAMING_GROUP * layout.total)
            )
        inline = _word_scores(layout.inline_names, self._markup)
        markup = [inherited[leaf.index] + score for leaf, score in zip(layout.leaves, inline)]
        return markup, [
            self._biases[1] + score for score in _word_scores(layout.words, self._wording)
        ]


class Forest(NamedTuple):
    thresholds: dict[
        str, tuple[float, ...]
    ]  # each is a question, "is the feature above this?", numbered in this order
    trees: bytes
    leaf_scale: float
    bias: float


class Model:
    def __init__(self, vocabulary: Vocabulary, forest: Forest) -> None:
        self._vocabulary = vocabulary
        self._forest = forest
        self._trees = [
            (*tree[:6], tree[6] * 4) for tree in struct.iter_unpack(TREE_FORMAT, forest.trees)
        ]
        self._codes = list(map(question_code, range(sum(map(len, forest.thresholds.values())))))

    def _answers(self, bins: dict[str, bytes], start: int, count: int) -> Iterator[int]:
        """For each question, a byte for each block that is 1 where the answer is yes."""
        everyone = int.from_bytes(b"\1" * count, "little")
        for name, thresholds in self._forest.thresholds.items():
            if len(bins[name]) == 1:
                yield from [everyone] * bins[name][0] + [0] * (len(thresholds) - bins[name][0])
            else:
                batch = bins[name][start : start + count]
                yield from [
                    int.from_bytes(batch.translate(above), "little")
                    for above in _ABOVE[: len(thresholds)]
                ]

    def chances(self, kin: Kinship) -> list[float]:
        thresholds, _, scale, bias = self._forest
        columns = features.columns(kin, *self._vocabulary.scores(kin.layout))
        bins = {
            name: bytes(map(bisect_left, repeat(thresholds[name]), column))
            for name, column in columns
        }
        least = FIRST_CHARACTER * len(self._trees)
        totals: list[int] = []
        for start in range(0, len(kin.peers), _BATCH):
            count = min(_BATCH, len(kin.peers) - start)
            yes = dict(zip(self._codes, self._answers(bins, start, count)))
            votes = b"".join([
                (yes[a] | yes[b] << 1 | yes[c] << 2 | yes[d] << 3 | yes[e] << 4 | yes[f] << 5)
                .to_bytes(count, "little").translate(leaves)
                for a, b, c, d, e, f, leaves in self._trees
            ])  # fmt: skip
            # The low half of an Adler-32 is the sum of the bytes, and takes a fraction of the time of sum().
            totals += [
                ((adler32(votes[block::count], 0) & 0xFFFF) - least) % ADLER_MODULUS + least
                for block in range(count)
            ]
        return [0.5 + math.tanh((total * scale + bias) / 2) / 2 for total in totals]


def load(weights: dict[str, object]) -> Model:
    """Build a model from the names that a weights file defines."""
    return Model(Vocabulary(*weights["VOCABULARY"]), Forest(*weights["FOREST"]))  # type: ignore[misc]

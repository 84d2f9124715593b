"""Run boosted trees over all blocks of a page at once.

The trees are oblivious: all nodes of a level ask the same question. So one tree can judge many
blocks together, each block being one byte of a big integer, and Python's slow loop runs once for
each tree rather than once for each tree and block.
"""

from __future__ import annotations

import struct
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import repeat
from zlib import adler32

# A tree is one line: six questions of two characters each, then a character for each of 64 leaves.
TREE_FORMAT = "<6H64sx"
DEPTH = 6
FIRST_CHARACTER, CHARACTERS = 35, 92
ADLER_MODULUS = 65521  # the leaves that a block reaches must add up to less
MOST_THRESHOLDS = 16
_BATCH = 2000  # blocks; it bounds the memory
_ABOVE = [bytes(step + 1) + b"\1" * (255 - step) for step in range(MOST_THRESHOLDS)]


def question_code(number: int) -> int:
    high, low = divmod(number, CHARACTERS)
    return (FIRST_CHARACTER + high) * 256 + FIRST_CHARACTER + low


class Questions:
    """Each threshold is a question, "is the column above this?". They are numbered in order."""

    def __init__(self, thresholds: dict[str, tuple[float, ...]]) -> None:
        self._thresholds = thresholds
        self._codes: dict[str, list[int]] = {}
        first = 0
        for name, own in thresholds.items():
            self._codes[name] = list(map(question_code, range(first, first + len(own))))
            first += len(own)

    def answer(self, columns: Iterable[tuple[str, Sequence[float]]], sheets: list[Sheet]) -> None:
        for name, column in columns:
            bins = bytes(map(bisect_left, repeat(self._thresholds[name]), column))
            for sheet in sheets:
                sheet.fill(self._codes[name], bins)


class Sheet:
    """The answers for a batch of blocks: for each question, a byte a block that is 1 for yes."""

    def __init__(self, start: int, count: int) -> None:
        self._start = start
        self.count = count
        self._everyone = int.from_bytes(b"\1" * count, "little")
        self.yes: dict[int, int] = {}

    def fill(self, codes: list[int], bins: bytes) -> None:
        """`bins` says how many of a column's thresholds each block, or the whole page, is above."""
        if len(bins) == 1:
            self.yes.update(zip(codes, [self._everyone] * bins[0] + [0] * MOST_THRESHOLDS))
            return
        own = bins[self._start : self._start + self.count]
        for code, above in zip(codes, _ABOVE):
            self.yes[code] = int.from_bytes(own.translate(above), "little")


def blank_sheets(blocks: int) -> list[Sheet]:
    return [Sheet(start, min(_BATCH, blocks - start)) for start in range(0, blocks, _BATCH)]


class Forest:
    def __init__(self, trees: bytes, leaf_scale: float, bias: float) -> None:
        # translate() wants a table of 256 bytes.
        self._trees = [
            (*tree[:-1], tree[-1] * 4) for tree in struct.iter_unpack(TREE_FORMAT, trees)
        ]
        self._leaf_scale = leaf_scale
        self._bias = bias

    def _totals(self, sheet: Sheet) -> list[int]:
        yes, count = sheet.yes, sheet.count
        votes = b"".join(
            [
                (yes[a] | yes[b] << 1 | yes[c] << 2 | yes[d] << 3 | yes[e] << 4 | yes[f] << 5)
                .to_bytes(count, "little")
                .translate(leaves)
                for a, b, c, d, e, f, leaves in self._trees
            ]
        )
        # The low half of an Adler-32 is the sum of the bytes, and is much quicker than sum().
        least = FIRST_CHARACTER * len(self._trees)
        sums = [adler32(votes[block::count], 0) & 0xFFFF for block in range(count)]
        return [(wrapped - least) % ADLER_MODULUS + least for wrapped in sums]

    def log_odds(self, sheets: list[Sheet]) -> list[float]:
        scale, bias = self._leaf_scale, self._bias
        return [total * scale + bias for sheet in sheets for total in self._totals(sheet)]

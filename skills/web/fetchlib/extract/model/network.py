"""The two layers of a small neural network, in whole numbers.

A layer's sums for one block lie side by side in one big integer, three bytes each. So do the
weights from one input to all the units, and Python's slow loop runs once for each input rather
than once for each weight. With three units, and lanes of three decimal digits in place of bytes:

    weights 2, 5, 1    packed 001_005_002    times an input of 3: 003_015_006
"""

from __future__ import annotations

import struct
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, compress, islice, zip_longest
from operator import mul, ne

from fetchlib.extract.model.features import Columns

UNITS = 32
SHARED_UNITS = 16  # the first of a block's units, which other blocks get to see
LANE_BITS = 24
# What 1.0 is in a unit's value, in a weight, and so in a sum.
VALUE_SCALE = 32
WEIGHT_SCALE = 256
SUM_SCALE = VALUE_SCALE * WEIGHT_SCALE
LARGEST_SUM = 2 ** (LANE_BITS - 1) - 1  # either way; a larger one would spill into its neighbour

Values = Sequence[int]  # one for each unit


def packed(numbers: Iterable[int]) -> int:
    return sum(number << lane * LANE_BITS for lane, number in enumerate(numbers))


_ROW_BITS = UNITS * LANE_BITS
_ROW = (1 << _ROW_BITS) - 1
_ONES = packed([1] * UNITS)
# Added to a sum, it keeps each lane from borrowing, and only a negative one lacks its top bit.
_LIFT = _ONES * (LARGEST_SUM + 1)
_LIFTS = packed([LARGEST_SUM + 1] * 3 * UNITS)  # for three rows side by side
_without_low_bytes = struct.Struct("<" + "xH" * UNITS).unpack  # divides by WEIGHT_SCALE


def _rectified(lifted: int) -> Values:
    """The value of each unit: its sum, or 0 if that is negative."""
    mask = (lifted >> LANE_BITS - 1 & _ONES) * LARGEST_SUM
    return _without_low_bytes((lifted & mask).to_bytes(_ROW_BITS // 8, "little"))


def weighed(values: Values, weights: Sequence[int]) -> int:
    """Values beyond the last weight count for nothing."""
    return sum(map(mul, values, weights))


def shared_mean(blocks: Sequence[Values], weights: Sequence[float]) -> Values:
    if len(blocks) == 1:
        return blocks[0]
    total = sum(weights)
    units = islice(zip(*blocks), SHARED_UNITS)
    return [round(sum(map(mul, unit, weights)) / total) for unit in units]


class ColumnLayer:
    """Reads a block's own columns. An input is how many of the column's thresholds it is above."""

    def __init__(self, bias: int, columns: dict[str, tuple[Sequence[float], int]]) -> None:
        self._bias = bias + _LIFT
        self._columns = {
            name: (thresholds, [steps * weight for steps in range(len(thresholds) + 1)])
            for name, (thresholds, weight) in columns.items()
        }

    def values(self, columns: Columns, blocks: int) -> list[Values]:
        """Most columns seldom change from one block to the next, so only changes are added."""
        changes = [self._bias] + [0] * (blocks - 1)
        later = list(range(1, blocks))
        for name, column in columns:
            thresholds, products = self._columns[name]
            steps = bisect_left(thresholds, column[0])
            changes[0] += products[steps]
            for index in compress(later, map(ne, column, column[1:])):
                before, steps = steps, bisect_left(thresholds, column[index])
                if steps > before:
                    changes[index] += products[steps - before]
                elif steps < before:
                    changes[index] -= products[before - steps]
        return list(map(_rectified, accumulate(changes)))


class ContextLayer:
    """Reads the first layer's values for a block, its neighbours, its peers and the content."""

    def __init__(self, bias: int, weights: Sequence[Sequence[int]]) -> None:
        self._bias = bias
        own, previous, following, self._peers, self._content = weights
        # Three rows side by side: what a unit gives its own block, the one below and the one above.
        self._gifts = [
            to_own + (to_below << _ROW_BITS) + (to_above << 2 * _ROW_BITS)
            for to_own, to_below, to_above in zip_longest(own, previous, following, fillvalue=0)
        ]

    def _given(self, values: Values) -> int:
        """Half of the units are 0, and are passed over."""
        return sum(map(mul, filter(None, values), compress(self._gifts, values)))

    def values(
        self, blocks: list[Values], peers: dict[int, Values], roles: list[int], content: Values
    ) -> Iterable[Values]:
        # Each of the three gifts brings a lift, and a sum needs only one.
        of_page = self._bias + weighed(content, self._content) - 2 * _LIFT
        of_role = {role: of_page + weighed(mean, self._peers) for role, mean in peers.items()}
        given = [self._given(values) + _LIFTS for values in [(), *blocks, ()]]
        for above, own, below, role in zip(given, given[1:], given[2:], roles):
            near = (own & _ROW) + (above >> _ROW_BITS & _ROW) + (below >> 2 * _ROW_BITS)
            yield _rectified(of_role[role] + near)

import random
import unittest

from fetchlib.extract.model.network import (
    LARGEST_SUM,
    SHARED_UNITS,
    UNITS,
    WEIGHT_SCALE,
    ColumnLayer,
    ContextLayer,
    packed,
    shared_mean,
)


def plain_layer(bias, inputs, rows):
    sums = (
        bias[unit] + sum(x * row[unit] for x, row in zip(inputs, rows)) for unit in range(UNITS)
    )
    return tuple(max(total, 0) // WEIGHT_SCALE for total in sums)


class Network(unittest.TestCase):
    def setUp(self):
        self.dice = random.Random(16)

    def row(self, low, high):
        return [self.dice.randint(low, high) for _ in range(UNITS)]

    def test_an_input_is_the_number_of_thresholds_below_the_value(self):
        bias, rows = self.row(-9000, 9000), [self.row(-5000, 5000) for _ in range(3)]
        thresholds = {"size": (1, 10, 100), "is_code": (0,), "of_page": (0.25, 0.5)}
        layer = ColumnLayer(
            packed(bias),
            {name: (own, packed(row)) for (name, own), row in zip(thresholds.items(), rows)},
        )
        columns = {"size": [1, 11, 10**9], "is_code": [False, True, False], "of_page": [0.3]}
        wanted = [plain_layer(bias, steps, rows) for steps in ((0, 0, 1), (2, 1, 1), (3, 0, 1))]
        self.assertEqual(layer.values(iter(columns.items()), 3), wanted)

    def test_the_largest_sums_do_not_spill_into_their_neighbours(self):
        bias = [self.dice.choice((LARGEST_SUM, -LARGEST_SUM, 0, -1)) for _ in range(UNITS)]
        values = ColumnLayer(packed(bias), {}).values(iter(()), 1)
        self.assertEqual(values, [plain_layer(bias, (), ())])

    def test_each_block_sees_its_neighbours_its_peers_and_the_content(self):
        bias = self.row(-9000, 9000)
        parts = [[self.row(-300, 300) for _ in range(n)] for n in (UNITS, *[SHARED_UNITS] * 4)]
        layer = ContextLayer(packed(bias), [list(map(packed, part)) for part in parts])
        blocks, roles = [self.row(0, 200) for _ in range(4)], [7, 3, 7, 7]
        peers, content = {3: self.row(0, 200), 7: self.row(0, 200)}, self.row(0, 200)
        padded = [[0] * UNITS, *blocks, [0] * UNITS]
        wanted = []
        for index, role in enumerate(roles):
            seen = (padded[index], padded[index + 2], peers[role], content)
            inputs = blocks[index] + [x for values in seen for x in values[:SHARED_UNITS]]
            wanted.append(plain_layer(bias, inputs, [row for part in parts for row in part]))
        self.assertEqual(list(layer.values(blocks, peers, roles, content)), wanted)

    def test_a_mean_counts_each_block_by_its_weight(self):
        self.assertEqual(shared_mean([[0] * UNITS, [8] * UNITS], [1, 3]), [6] * SHARED_UNITS)

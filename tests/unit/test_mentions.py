"""Rewriting only the parts with a clue finds all that rewriting the whole text finds."""

import random
import unittest
from unittest import mock

from fetchlib.text import plain_text
from fetchlib.text.mentions import mentions
from fetchlib.text.structure import structure_of

PIECES = (
    *("de", "ad", "dead", "let", "ter", "letter", "등", "대", "caf", "é", " ", " ", " ", '"', "{"),
    *("**", "_", "`", "[", "](/x)", "<b>", "\\", "-\n", "\n", "\n\n", "&#100;", "&eacute;"),
    *("\\u0064", "\\ub4f1", "\\u00e9", '\\"', "\\n"),
)
WANTED = ("dead", "letter", "dead letter", "등대", "café", '"dead"', "{dead", "d")


class Clues(unittest.TestCase):
    def test_no_mention_is_lost(self):
        chance, hidden = random.Random(1), 0
        for _ in range(4000):
            wanted = chance.choice(WANTED)
            cut = chance.randrange(len(wanted))
            before, inside, after = ("".join(chance.choices(PIECES, k=k)) for k in (5, 1, 5))
            rest = wanted[cut + chance.randrange(2) :]  # an escape may stand for one letter
            text = before + wanted[:cut] + inside + rest + after
            for form in ("text", "data"):
                structure = structure_of(text, form)
                found = set(mentions(structure, [wanted]))
                with mock.patch.object(plain_text, "_parts_with", lambda _, __, *at: [at[:2]]):
                    self.assertEqual(found, set(mentions(structure, [wanted])), (wanted, text))
                hidden += sum(text[start:end] != wanted for start, end in found)
        self.assertGreater(hidden, 100)

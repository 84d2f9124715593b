"""Each block's chance of being main content.

A first forest guesses from the block's features and the word models. A second corrects the guess
once it can see where the rest of the content probably lies.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from operator import add
from typing import Any

from fetchlib.extract import features, surroundings
from fetchlib.extract.forest import Forest, Questions, blank_sheets
from fetchlib.extract.relations import Kinship
from fetchlib.extract.vocabulary import Vocabulary


def as_chances(log_odds: Iterable[float]) -> list[float]:
    return [0.5 + math.tanh(value / 2) / 2 for value in log_odds]


class Model:
    def __init__(
        self, vocabulary: Vocabulary, questions: Questions, first: Forest, second: Forest
    ) -> None:
        self.vocabulary = vocabulary
        self._questions = questions
        self._first = first
        self._second = second

    def chances(self, kin: Kinship) -> list[float]:
        sheets = blank_sheets(len(kin.layout.blocks))
        self._questions.answer(features.columns(kin), sheets)
        self._questions.answer(self.vocabulary.columns(kin), sheets)
        guesses = self._first.log_odds(sheets)
        self._questions.answer(surroundings.columns(kin, as_chances(guesses)), sheets)
        return as_chances(map(add, guesses, self._second.log_odds(sheets)))


def load(weights: dict[str, Any]) -> Model:
    """Build a model from the names that a weights file defines."""
    return Model(
        Vocabulary(*weights["VOCABULARY"]),
        Questions(weights["THRESHOLDS"]),
        Forest(*weights["FIRST_FOREST"]),
        Forest(*weights["SECOND_FOREST"]),
    )

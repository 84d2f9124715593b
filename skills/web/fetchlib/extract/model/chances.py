"""Each block's chance of being main content.

A first layer guesses from the block's features and the word models. A second corrects the guess
once it can see the blocks around, the blocks in the same role, and what the likely content is like.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from fetchlib.base.typed import Any
from fetchlib.extract.model import features
from fetchlib.extract.model.network import (
    SUM_SCALE,
    ColumnLayer,
    ContextLayer,
    Values,
    shared_mean,
    weighed,
)
from fetchlib.extract.model.vocabulary import Vocabulary
from fetchlib.extract.relations import Relations

LEAST_SAY = 1e-4  # of a block in the content's mean, so that a page of menus still has one


def _chance(log_odds: int) -> float:
    return 0.5 + math.tanh(log_odds / SUM_SCALE / 2) / 2


def _peer_means(roles: list[int], blocks: list[Values], says: list[float]) -> dict[int, Values]:
    members = defaultdict(list)
    for index, role in enumerate(roles):
        members[role].append(index)
    return {
        role: shared_mean([blocks[index] for index in own], [says[index] for index in own])
        for role, own in members.items()
    }


class Model:
    def __init__(
        self,
        vocabulary: Vocabulary,
        first: ColumnLayer,
        second: ContextLayer,
        guess: Sequence[int],
        verdict: Sequence[int],
    ) -> None:
        self._vocabulary = vocabulary
        self._first = first
        self._second = second
        # The weights that read log-odds: from the first layer alone, and from the two together.
        self._guess = guess
        self._verdict = verdict

    def chances(self, relations: Relations) -> list[float]:
        columns = chain(features.columns(relations), self._vocabulary.columns(relations))
        blocks = self._first.values(columns, len(relations.layout.blocks))
        says = list(map(math.sqrt, relations.layout.sizes))  # how much a block counts in a mean
        as_content = [
            say * _chance(weighed(own, self._guess)) + LEAST_SAY for own, say in zip(blocks, says)
        ]
        peers, content = _peer_means(relations.peers, blocks, says), shared_mean(blocks, as_content)
        in_context = self._second.values(blocks, peers, relations.peers, content)
        return [
            _chance(weighed(own, self._verdict) + weighed(seen, self._verdict))
            for own, seen in zip(blocks, in_context)
        ]


def load(weights: dict[str, Any]) -> Model:
    """Build a model from the names that a weights file defines."""
    return Model(
        Vocabulary(*weights["VOCABULARY"]),
        ColumnLayer(*weights["COLUMN_LAYER"]),
        ContextLayer(*weights["CONTEXT_LAYER"]),
        weights["GUESS"],
        weights["VERDICT"],
    )

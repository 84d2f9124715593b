"""Two word models: one reads the names of the elements around a block, one its opening words."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import mul

from fetchlib.extract.groups import PageLayout
from fetchlib.extract.model.features import Columns, by_scope
from fetchlib.extract.relations import Relations

WORD_SCALE = 20  # weights are stored as whole numbers
# The class names of a group with more of the page's text describe the page, not the block.
WIDEST_NAMING_GROUP = 0.8


def _scores(sets: Iterable[set[str]], weights: dict[str, int]) -> list[float]:
    get, zeros = weights.get, repeat(0)
    return [
        sum(map(get, words, zeros)) / (WORD_SCALE * math.sqrt(len(words) + 1)) if words else 0.0
        for words in sets
    ]


def _by_word(table: dict[int, str]) -> dict[str, int]:
    return {word: weight for weight, words in table.items() for word in words.split()}


def _spread(relations: Relations, name: str, scores: list[float]) -> Columns:
    mean = sum(map(mul, scores, relations.layout.sizes)) / relations.layout.total
    yield f"{name}_above_page", [score - mean for score in scores]
    yield f"peer_{name}", relations.peer_means(scores)
    yield f"page_{name}", [mean]


class Vocabulary:
    """Each table gives the words that have a weight. Scores are log-odds of being content."""

    def __init__(
        self, markup: dict[int, str], wording: dict[int, str], biases: Sequence[float]
    ) -> None:
        self._markup, self._wording = _by_word(markup), _by_word(wording)
        self._markup_bias, self._wording_bias = biases

    def markup_scores(self, layout: PageLayout) -> list[float]:
        own = _scores([group.names for group in layout.groups], self._markup)
        widest = WIDEST_NAMING_GROUP * layout.total
        inherited = [self._markup_bias]
        for group in layout.groups[1:]:
            score = inherited[group.parent.index]
            if layout.size(group) < widest:
                score += own[group.index]
            inherited.append(score)
        inline = _scores(layout.inline_names, self._markup)
        return [inherited[leaf.index] + score for leaf, score in zip(layout.leaves, inline)]

    def wording_scores(self, layout: PageLayout) -> list[float]:
        return [self._wording_bias + score for score in _scores(layout.words, self._wording)]

    def columns(self, relations: Relations) -> Columns:
        """What the two models say of a block and of what surrounds it."""
        markup, wording = (
            self.markup_scores(relations.layout),
            self.wording_scores(relations.layout),
        )
        yield from _spread(relations, "markup", markup)
        yield from _spread(relations, "wording", wording)
        yield from by_scope(relations, "wording", relations.group_means(wording), "card_list")
        yield "heading_wording", [wording[section] for section in relations.sections]
        # Tells the network how far to trust the wording: little, in a language that it never met.
        words = relations.layout.word_counts
        yield "page_known_words", [len(self._wording.keys() & words) / (len(words) + 1)]

"""Fit the two word models that fetchlib/extract/model/vocabulary.py runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from fetchlib.extract.groups import PageLayout
from fetchlib.extract.model.vocabulary import WIDEST_NAMING_GROUP, WORD_SCALE
from scripts.train.examples import Array, LabelledPage

MARKUP_WORDS = 3200
TEXT_WORDS = 3000
MARKUP_FREEDOM = 0.03  # scikit-learn's C
TEXT_FREEDOM = 0.1
ITERATIONS = 60
Tables = tuple[dict[int, str], dict[int, str], tuple[float, float]]


def _all_names(layout: PageLayout) -> list[set[str]]:
    return [group.names for group in layout.groups] + layout.inline_names


def _commonest(
    pages: list[LabelledPage], sets_of: Callable[[PageLayout], Iterable[set[str]]], count: int
) -> dict[str, int]:
    """A column for each word. Counted by host, so that one large site cannot put its own in."""
    by_host: dict[str, set[str]] = {}
    for page in pages:
        by_host.setdefault(page.sample.host, set()).update(*sets_of(page.relations.layout))
    hosts = Counter(word for words in by_host.values() for word in words)
    ranked = sorted(hosts, key=lambda word: (-hosts[word], word))
    return {word: column for column, word in enumerate(ranked[:count])}


def _matrix(sets: list[set[str]], columns: dict[str, int]) -> Array:
    places, values, starts = [], [], [0]
    for words in sets:
        own = sorted(columns[word] for word in words if word in columns)
        places += own
        values += [(len(words) + 1) ** -0.5] * len(own)
        starts.append(len(places))
    return sparse.csr_matrix((values, places, starts), shape=(len(sets), len(columns)))


def _markup_matrix(layout: PageLayout, columns: dict[str, int]) -> Array:
    widest = WIDEST_NAMING_GROUP * layout.total
    narrow = [group for group in layout.groups[1:] if layout.size(group) < widest]
    rows = [block for group in narrow for block in group.span()]
    places = [group.index for group in narrow for _ in group.span()]
    shape = len(layout.blocks), len(layout.groups)
    inside = sparse.csr_matrix((np.ones(len(rows)), (rows, places)), shape=shape)
    of_groups = _matrix([group.names for group in layout.groups], columns)
    return inside @ of_groups + _matrix(layout.inline_names, columns)


class WordTrainer:
    """The word lists come from all pages, and use no labels."""

    def __init__(self, pages: list[LabelledPage]) -> None:
        layouts = [page.relations.layout for page in pages]
        self._names = _commonest(pages, _all_names, MARKUP_WORDS)
        self._words = _commonest(pages, lambda layout: layout.words, TEXT_WORDS)
        self._markup = sparse.vstack([_markup_matrix(one, self._names) for one in layouts]).tocsr()
        self._wording = sparse.vstack([_matrix(one.words, self._words) for one in layouts]).tocsr()
        self._truth = np.concatenate([page.labels for page in pages]) > 0.5
        weights = np.concatenate([page.weights for page in pages])
        self._weights = weights / weights.mean()
        self._folds = np.concatenate([[page.sample.fold] * len(page.labels) for page in pages])

    def _fit(
        self, matrix: Array, columns: dict[str, int], freedom: float, rows: Array
    ) -> tuple[dict[int, str], float]:
        model = LogisticRegression(C=freedom, max_iter=ITERATIONS)
        model.fit(matrix[rows], self._truth[rows], sample_weight=self._weights[rows])
        by_weight: dict[int, list[str]] = {}
        for word, weight in zip(columns, model.coef_[0]):
            by_weight.setdefault(round(weight * WORD_SCALE), []).append(word)
        table = {weight: " ".join(words) for weight, words in sorted(by_weight.items()) if weight}
        return table, round(float(model.intercept_[0]), 3)

    def without(self, fold: int) -> Tables:
        rows = (self._folds != fold) & (self._weights > 0)
        by_name, name_bias = self._fit(self._markup, self._names, MARKUP_FREEDOM, rows)
        by_word, word_bias = self._fit(self._wording, self._words, TEXT_FREEDOM, rows)
        return by_name, by_word, (name_bias, word_bias)

"""Fit boosted trees, and write them in the form that fetchlib/extract/forest.py runs."""

from __future__ import annotations

import json
import struct
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import catboost
import numpy as np
from examples import Array
from fetchlib.extract import forest

SEED = 0
THRESHOLDS = 12  # for each column
HEAVY_ROWS = 0.85  # the quantile of weight below which rows are thinned out
Question = tuple[int, int]  # a column, and one of its thresholds


class Plan(NamedTuple):
    trees: int
    learning_rate: float


class Tree(NamedTuple):
    questions: list[Question]
    leaves: list[float]


def thinned(weights: Array) -> Array:
    """Most light rows get no weight, at random, and the others make up for them. It saves time."""
    heavy: float = np.quantile(weights, HEAVY_ROWS)
    stays = np.random.default_rng(SEED).random(len(weights)) < weights / heavy
    return np.maximum(weights, heavy) * stays


def thresholds_of(column: Array) -> list[float]:
    cuts = np.unique(column)[:-1]
    if len(cuts) >= THRESHOLDS:
        # A value that most rows share would take all the quantiles.
        values, counts = np.unique(column, return_counts=True)
        spread: Array = np.repeat(values, np.minimum(counts, len(column) // THRESHOLDS))
        cuts = np.quantile(spread, np.linspace(0.03, 0.97, THRESHOLDS), method="lower")
    return sorted({float(f"{cut:.3g}") for cut in cuts})


def binned(columns: dict[str, Array], weights: Array) -> tuple[dict[str, list[float]], Array]:
    """The thresholds of each column, and for each cell how many of them it is above."""
    cuts = {name: thresholds_of(column[weights > 0]) for name, column in columns.items()}
    bins: list[Array] = [
        np.searchsorted(cuts[name], columns[name]).astype(np.uint8) for name in columns
    ]
    return cuts, np.array(bins).T


def fit(plan: Plan, bins: Array, truth: Array, weights: Array, start: Array = None) -> Any:
    """`start` is each row's log-odds so far, which the trees then correct."""
    used = weights > 0
    pool = catboost.Pool(
        bins[used].astype(np.float32),
        truth[used],
        weight=weights[used] / weights[used].mean(),
        baseline=None if start is None else start[used],
    )
    booster = catboost.CatBoostClassifier(
        loss_function="CrossEntropy",
        iterations=plan.trees,
        learning_rate=plan.learning_rate,
        depth=forest.DEPTH,
        l2_leaf_reg=50,
        rsm=0.15,
        random_strength=5,
        leaf_estimation_iterations=1,
        random_seed=SEED,
        thread_count=1,
        verbose=0,
        allow_writing_files=False,
    )
    return booster.fit(pool)


def log_odds(booster: Any, bins: Array) -> Array:
    return booster.predict(bins.astype(np.float32), "RawFormulaVal", thread_count=1)


def trees_of(booster: Any) -> list[Tree]:
    with tempfile.NamedTemporaryFile() as file:
        booster.save_model(file.name, format="json")
        model = json.loads(Path(file.name).read_bytes())
    assert model["scale_and_bias"] == [1, [0]]
    return [
        Tree(
            [(split["float_feature_index"], int(split["border"])) for split in tree["splits"]],
            tree["leaf_values"],
        )
        for tree in model["oblivious_trees"]
    ]


def encoded(trees: list[Tree], numbers: dict[Question, int]) -> str:
    """The source of a Forest's arguments."""
    widest = max(np.ptp(tree.leaves) for tree in trees)
    step = float(f"{widest / (forest.CHARACTERS - 2):.3g}")
    bias, highest_sum, lines = 0.0, 0, []
    for questions, leaves in trees:
        steps = [round(leaf / step) for leaf in leaves]
        characters = bytes(forest.FIRST_CHARACTER + own - min(steps) for own in steps)
        bias += (min(steps) - forest.FIRST_CHARACTER) * step
        highest_sum += max(steps) - min(steps)
        # A shallow tree is padded by asking its questions again.
        padded = (questions * forest.DEPTH)[: forest.DEPTH]
        codes = [forest.question_code(numbers[question]) for question in padded]
        characters *= 2**forest.DEPTH // len(leaves)
        lines.append(struct.pack(forest.TREE_FORMAT, *codes, characters)[:-1].decode() + "\n")
    if highest_sum >= forest.ADLER_MODULUS:
        raise SystemExit("the leaves can add up to more than forest.py can count; use fewer trees")
    return f'(rb"""{"".join(lines)}""", {step}, {bias:.4f})'

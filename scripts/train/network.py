"""Fit the network that fetchlib/extract/model/chances.py runs, here in floating point."""

from __future__ import annotations

import jax
import jax.numpy as jnp
import numpy as np

from fetchlib.extract.model.chances import LEAST_SAY
from fetchlib.extract.model.network import SHARED_UNITS, UNITS
from scripts import corpus
from scripts.train.examples import COPY_WEIGHT, Array, LabelledPage

SEED = 0
EPOCHS = 6  # more learn the pages by heart
LEARNING_RATE = 0.008
WARM_UP_STEPS = 60
WEIGHT_DECAY = 0.2
MOMENTUM = 0.9  # Adam's first beta
MEMORY = 0.99  # its second
AVERAGING = 0.99  # the result is a running mean of the weights
HIDDEN_COLUMNS = 0.1  # the share that each page goes without, so that none is leant on
BATCH_BLOCKS = 2048
BATCH_PAGES = 48  # the last page of a batch is its padding
OPEN_BATCHES = 4
# Beside a page's F1, the loss has the cross-entropy of the verdicts, the guesses and its kind.
VERDICT_LOSS = 0.5
GUESS_LOSS = 0.2
KIND_LOSS = 0.2
WORLD_PAGE = 1.5
KINDS = "article collection documentation forum listing product service".split()
CONTEXTS = 4  # previous block, next block, peers, content

Weights = dict[str, Array]
Lesson = dict[str, Array]  # each with a row for each block


def lesson(page: LabelledPage, inputs: Array) -> Lesson:
    layout, count = page.relations.layout, len(page.labels)
    words = np.array([len(page.sample.words(block.text)) + 0.3 for block in layout.blocks])
    importance = 1 if page.sample.source == corpus.WCXB else WORLD_PAGE
    rows = {
        "inputs": inputs,
        "labels": page.labels,
        "weights": page.weights,
        "words": words * (page.weights > 0),
        "says": np.sqrt(layout.sizes),
        "roles": np.unique(page.relations.peers[: BATCH_BLOCKS - 1], return_inverse=True)[1],
        "follows": np.arange(count) > 0,
        "kind": np.full(count, KINDS.index(page.sample.kind)),
        "share": np.full(count, COPY_WEIGHT if page.is_copy else importance),
    }
    return {name: values[: BATCH_BLOCKS - 1].astype(np.float32) for name, values in rows.items()}


def _batch(lessons: list[Lesson]) -> Lesson:
    """The pages end to end, and padded: JAX compiles a step anew for each new shape."""
    counts = [len(own["labels"]) for own in lessons]
    padding = BATCH_BLOCKS - sum(counts)
    batch = {}
    for name, first in lessons[0].items():
        blank = np.zeros((padding, *first.shape[1:]), np.float32)
        batch[name] = np.concatenate([*(own[name] for own in lessons), blank])
    starts: Array = np.cumsum([0, *counts])
    batch["page"] = np.repeat([*range(len(lessons)), BATCH_PAGES - 1], [*counts, padding])
    batch["roles"] = batch["roles"].astype(int) + np.repeat(starts, [*counts, padding])
    for name in ("kind", "share"):  # these hold for a page
        batch[name] = np.pad(batch[name][starts[:-1]], (0, BATCH_PAGES - len(lessons)))
    return batch


def _batches(lessons: list[Lesson], dice: np.random.Generator) -> list[Lesson]:
    filled: list[list[Lesson]] = []
    for index in dice.permutation(len(lessons)):
        new = lessons[index]
        for members in filled[-OPEN_BATCHES:]:
            blocks = sum(len(own["labels"]) for own in (*members, new))
            if blocks < BATCH_BLOCKS and len(members) < BATCH_PAGES - 1:
                members.append(new)
                break
        else:
            filled.append([new])
    return [_batch(filled[index]) for index in dice.permutation(len(filled))]


def _means(values: Array, says: Array, keys: Array, count: int) -> Array:
    sums = jax.ops.segment_sum(values * says[:, None], keys, count)
    return sums / (jax.ops.segment_sum(says, keys, count)[:, None] + 1e-6)


def _forward(weights: Weights, batch: Lesson, inputs: Array) -> tuple[Array, Array, Array]:
    """The log-odds of the guess and of the verdict, and the values that the verdict rests on."""
    own = jax.nn.relu(inputs @ weights["columns"] + weights["column_bias"])
    guess = own @ weights["guess"]
    shared, follows = own[:, :SHARED_UNITS], batch["follows"][:, None]
    as_content = batch["says"] * jax.nn.sigmoid(guess) + LEAST_SAY
    seen = [
        own,
        jnp.roll(shared, 1, axis=0) * follows,
        jnp.roll(shared * follows, -1, axis=0),
        _means(shared, batch["says"], batch["roles"], BATCH_BLOCKS)[batch["roles"]],
        _means(shared, as_content, batch["page"], BATCH_PAGES)[batch["page"]],
    ]
    both = own + jax.nn.relu(jnp.hstack(seen) @ weights["context"] + weights["context_bias"])
    return guess, both @ weights["verdict"], both


def _loss(weights: Weights, batch: Lesson, shown: Array) -> Array:
    def by_page(values: Array) -> Array:
        return jax.ops.segment_sum(values, batch["page"], BATCH_PAGES)

    def surprise(log_odds: Array) -> Array:
        """The logarithm keeps a wrongly labelled page from outweighing the others."""
        entropy = jax.nn.softplus(log_odds) - batch["labels"] * log_odds
        return jnp.log1p(by_page(batch["weights"] * entropy))

    guess, verdict, values = _forward(weights, batch, batch["inputs"] * shown[batch["page"]])
    kept, wanted = jax.nn.sigmoid(verdict) * batch["words"], batch["labels"] * batch["words"]
    f1 = 2 * by_page(kept * batch["labels"]) / (by_page(kept + wanted) + 1)
    # Only training asks for the kind. It teaches the units to tell a list from a story.
    kinds = _means(values, batch["weights"], batch["page"], BATCH_PAGES) @ weights["kinds"]
    right_kind = jax.nn.log_softmax(kinds)[jnp.arange(BATCH_PAGES), batch["kind"].astype(int)]
    losses = VERDICT_LOSS * surprise(verdict) + GUESS_LOSS * surprise(guess)
    return (losses - f1 - KIND_LOSS * right_kind) @ batch["share"]


def _adam(state: list[Array], slope: Array, rate: Array, step: Array) -> list[Array]:
    value, mean, drift, spread = state
    drift = MOMENTUM * drift + (1 - MOMENTUM) * slope
    spread = MEMORY * spread + (1 - MEMORY) * slope**2
    move = drift / (1 - MOMENTUM**step) / (jnp.sqrt(spread / (1 - MEMORY**step)) + 1e-7)
    value = value - rate * (move + WEIGHT_DECAY * value)
    return [value, AVERAGING * mean + (1 - AVERAGING) * value, drift, spread]


def _step(states: Weights, batch: Lesson, shown: Array, rate: Array, step: Array) -> Weights:
    slopes = jax.grad(_loss)({name: state[0] for name, state in states.items()}, batch, shown)
    return {name: _adam(state, slopes[name], rate, step) for name, state in states.items()}


_compiled_step = jax.jit(_step)


def _first_weights(columns: int, dice: np.random.Generator) -> Weights:
    def drawn(*shape: int) -> Array:
        return dice.normal(size=shape) / np.sqrt(shape[0])

    return {
        "columns": drawn(columns, UNITS),
        "column_bias": np.zeros(UNITS),
        "context": drawn(UNITS + CONTEXTS * SHARED_UNITS, UNITS),
        "context_bias": np.zeros(UNITS),
        "guess": drawn(UNITS) * 0.3,
        "verdict": drawn(UNITS) * 0.3,
        "kinds": drawn(UNITS, len(KINDS)),
    }


def fit(lessons: list[Lesson]) -> Weights:
    dice = np.random.default_rng(SEED)
    columns = lessons[0]["inputs"].shape[1]
    first = _first_weights(columns, dice)
    states = {name: [value, value, value * 0, value * 0] for name, value in first.items()}
    step = 0
    for epoch in range(EPOCHS):
        for batch in _batches(lessons, dice):
            step += 1
            rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1) * (1 - epoch / EPOCHS / 2)
            shown = (dice.random((BATCH_PAGES, columns)) >= HIDDEN_COLUMNS) / (1 - HIDDEN_COLUMNS)
            states = _compiled_step(states, batch, shown, rate, float(step))
    return {name: np.array(state[1], float) for name, state in states.items()}

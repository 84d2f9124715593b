"""Rebuild skills/web/fetchlib/extract/model/weights.py. One corpus on one machine gives one file.

usage: python -m scripts.train.extractor CORPUS [--folds DIR]

--folds also writes one model for each fold, trained without it, for scripts.bench.extract.

The network learns from word scores as they will be on a new site: those for a page come from word
models that never saw its fold. A fold's own model fits no weight to that fold's labels, but shares
those scores with the other folds' models.
"""

from __future__ import annotations

import argparse
import gc
import warnings
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from fetchlib.extract.model import features
from fetchlib.extract.model.vocabulary import Vocabulary
from fetchlib.extract.page import Reading
from scripts import SKILL, corpus
from scripts.train import examples, network, portals
from scripts.train.examples import Array, LabelledPage
from scripts.train.network_source import network_source
from scripts.train.words import WordTrainer

FOLDS = range(corpus.FOLDS)
NO_FOLD = -1
THRESHOLDS = 23  # for each column
SAMPLED_BLOCKS = 40_000  # that set the thresholds
COMMONEST_SHARE = 1 / 12
MAX_FILE = 150_000  # bytes
HEADER = '''"""Made by scripts/train/extractor.py. network.py and vocabulary.py give the format.

Trained on pages and labels from:
- the development split of WCXB, by Murrough Foley (2026), CC BY 4.0:
  https://github.com/Murrough-Foley/web-content-extraction-benchmark
- the test data of Fundus, MIT: https://github.com/flairNLP/fundus
- the benchmark of magic-html, Apache-2.0: https://github.com/opendatalab/magic-html
"""

# fmt: off
'''
Columns = dict[str, Array]  # each over all blocks of all pages


def read_portals(samples: list[corpus.Sample]) -> list[LabelledPage]:
    return [
        examples.portal(sample, Reading(html, "http://site.example/page").layout)
        for sample, html in portals.pages(samples)
    ]


def read_pages(folder: str) -> list[LabelledPage]:
    pages: list[LabelledPage] = []
    samples = corpus.load(folder)
    for sample in samples:
        reading = Reading(sample.html(), sample.url)
        if reading.layout.blocks and sample.truth:
            page = examples.labelled(sample, reading.layout)
            pages += filter(None, [page, examples.altered(page, reading.blocks)])
    return pages + read_portals(samples)


def measured(pages: list[LabelledPage], vocabularies: list[Vocabulary]) -> Columns:
    parts: dict[str, list[Array]] = {}
    for page in pages:
        words = vocabularies[page.sample.fold]
        for name, column in chain(features.columns(page.relations), words.columns(page.relations)):
            values = np.broadcast_to(np.array(column, float), len(page.labels))
            parts.setdefault(name, []).append(values)
    return {name: np.concatenate(values) for name, values in parts.items()}


def thresholds_of(sample: Array) -> list[float]:
    """Inputs are ranks, so that a page's extremes cannot take the network where it never was."""
    values, counts = np.unique(sample, return_counts=True)
    cuts = values[:-1]
    if len(cuts) > THRESHOLDS:
        # A value that most blocks share would take all the quantiles.
        spread: Array = np.repeat(values, np.minimum(counts, int(len(sample) * COMMONEST_SHARE)))
        cuts = np.quantile(spread, np.linspace(0, 1, THRESHOLDS + 2)[1:-1], method="lower")
    return sorted({float(f"{cut:.3g}") for cut in cuts})


def literal(table: dict[Any, Any]) -> str:
    return "{\n" + "".join(f"{key!r}: {value!r},\n" for key, value in table.items()) + "}"


class Trainer:
    """Each model goes by the fold that it leaves out."""

    def __init__(self, pages: list[LabelledPage]) -> None:
        words = WordTrainer([page for page in pages if not page.is_copy])
        self.tables = {fold: words.without(fold) for fold in (*FOLDS, NO_FOLD)}
        columns = measured(pages, [Vocabulary(*self.tables[fold]) for fold in FOLDS])
        odds = np.sqrt(np.concatenate([page.weights for page in pages]))
        dice = np.random.default_rng(network.SEED)
        sampled = dice.choice(len(odds), SAMPLED_BLOCKS, p=odds / odds.sum())
        self.cuts = {name: thresholds_of(column[sampled]) for name, column in columns.items()}
        steps = np.array([np.searchsorted(self.cuts[name], columns[name]) for name in columns]).T
        # Each input spans 2, around a mean of 0.
        self.scales = np.array([2 / max(len(own), 1) for own in self.cuts.values()])
        self.means = steps.mean(axis=0) * self.scales
        ends: Array = np.cumsum([len(page.labels) for page in pages])
        inputs = np.split(steps * self.scales - self.means, ends)
        self.lessons = list(map(network.lesson, pages, inputs))
        self.folds = [page.sample.fold for page in pages]

    def source_without(self, fold: int) -> str:
        lessons = [lesson for lesson, own in zip(self.lessons, self.folds) if own != fold]
        weights = network.fit(lessons)
        markup, wording, biases = self.tables[fold]
        vocabulary = f"VOCABULARY = ({literal(markup)}, {literal(wording)}, {biases})\n"
        return HEADER + vocabulary + network_source(weights, self.cuts, self.scales, self.means)


def write(path: Path, text: str) -> None:
    size = len(text.encode())
    if size > MAX_FILE:
        raise SystemExit(f"the weights take {size:,} bytes, over {MAX_FILE:,}; use fewer words")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    print(f"{path}: {size:,} bytes", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("--folds", type=Path)
    options = parser.parse_args()
    gc.disable()
    warnings.simplefilter("ignore")  # the word models stop early on purpose
    trainer = Trainer(read_pages(options.corpus))
    write(SKILL / "fetchlib" / "extract" / "model" / "weights.py", trainer.source_without(NO_FOLD))
    if options.folds:
        for fold in FOLDS:
            write(options.folds / f"fold{fold}.py", trainer.source_without(fold))


if __name__ == "__main__":
    main()

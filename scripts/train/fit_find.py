"""Fit the weights of find/ranking.py, and print what they answer on manuals held out of the fit.

    python -m scripts.train.fit_find --under DIR --fetch --people FIND --debian --write

Needs numpy. Only the sets in IMPORTANCE are fitted on.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fetchlib.find import ranking, weights
from fetchlib.find.matches import Matches
from fetchlib.find.question import Question
from fetchlib.find.regions import page_title, regions_of
from fetchlib.find.signals import Evidence, Signals
from fetchlib.find.units import WHOLE_SIZE
from fetchlib.output.parts import Part
from scripts import SKILL
from scripts.bench import find, find_cases
from scripts.bench.find_cases import Case, plain

FOLDS = 5
STEPS = 300
STEP_SIZE = 0.5
MOMENTUM = 0.9
PENALTY = 0.3  # on the square of each weight
# Short answers on papers and manual pages must not outvote the whole answers.
IMPORTANCE = {
    "whole-answers": 1,
    "whole-answers, with `expect`": 0.7,
    "find_manuals": 1,
    "find_manuals, with `expect`": 0.7,
    "references": 1,
    "manuals": 0.7,
    "papers": 0.5,
}
# All signals but these can only speak for a unit.
MAY_FALL = ("size", "is_", "has_", "links", "depth", "section_size", "option_", "opens")


class Example(NamedTuple):
    case: Case
    signals: list[Signals]  # of each candidate
    set_scores: list[float]
    is_right: list[bool]  # whether it holds a piece of an answer


def example(case: Case, cache: Path | None) -> Example:
    document = find_cases.document(case.page, cache)
    regions = list(regions_of(document, 0))
    matches = Matches(Question(case.question, case.expect), regions, [page_title(document)], [""])
    candidates = Evidence(matches, regions, WHOLE_SIZE).candidates()
    pieces = [plain(piece) for answer in case.answers for piece in answer]
    return Example(
        case,
        list(candidates.values()),
        [ranking.score(signals, ranking.SET_WEIGHTS) for signals in candidates.values()],
        [any(piece in plain(unit.text) for piece in pieces) for unit in candidates],
    )


def fit(examples: list[Example]) -> dict[str, float]:
    """Return the weights that make the right units likeliest, by gradient descent."""
    examples = [one for one in examples if any(one.is_right)]
    rows = [signals for one in examples for signals in one.signals]
    names = sorted({name for signals in rows for name in signals}.difference(ranking.SET_WEIGHTS))
    table = np.array([[signals.get(name, 0) for name in names] for signals in rows], float)
    set_scores = np.concatenate([one.set_scores for one in examples])
    is_right = np.concatenate([one.is_right for one in examples])
    sizes = [len(one.signals) for one in examples]
    starts = [0, *accumulate(sizes[:-1])]
    importance = np.repeat([IMPORTANCE[one.case.kind] for one in examples], sizes)

    def shares(odds: np.ndarray) -> np.ndarray:
        of_each: np.ndarray = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        return of_each

    least = np.array([-np.inf if name.startswith(MAY_FALL) else 0 for name in names])
    values, speed = np.zeros(len(names)), np.zeros(len(names))
    for _ in range(STEPS):
        odds = np.exp(table @ values + set_scores)
        errors = importance * (shares(odds) - shares(odds * is_right))
        slope = errors @ table + 2 * PENALTY * values
        speed = MOMENTUM * speed - STEP_SIZE * slope / len(sizes)
        values = np.maximum(values + speed, least)
    rounded = {name: round(float(value), 2) for name, value in zip(names, values)}
    return {name: value for name, value in rounded.items() if value}


def held_out(examples: list[Example], cache: Path | None) -> Iterator[tuple[Case, Part]]:
    groups = dict.fromkeys(one.case.group for one in examples)
    folds = {group: place % FOLDS for place, group in enumerate(groups)}
    for fold in range(FOLDS):
        weights.WEIGHTS = fit([one for one in examples if folds[one.case.group] != fold])
        cases = (one.case for one in examples if folds[one.case.group] == fold)
        yield from ((case, find.printed(case, cache)) for case in cases)


def write(fitted: dict[str, float]) -> None:
    lines = ['"""The weights of the signals, as scripts/train/fit_find.py fitted them."""', ""]
    lines += ["WEIGHTS = {", *(f'    "{name}": {value},' for name, value in fitted.items()), "}"]
    (SKILL / "fetchlib/find/weights.py").write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    find_cases.add_options(parser)
    parser.add_argument("--write", action="store_true", help="fit on all, and write weights.py")
    options = parser.parse_args()
    cases = [case for case in find_cases.load(options) if case.kind in IMPORTANCE]
    examples = [example(case, options.cache) for case in cases]
    if options.write:
        write(fit(examples))
    find.print_counts(held_out(examples, options.cache), options.cache, options.misses)


if __name__ == "__main__":
    main()

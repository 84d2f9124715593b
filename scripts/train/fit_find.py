"""Fit the two models of find/ranking.py, and print what they answer on pages held out of the fit.

Needs numpy. The questions on articles and on settings are never fitted on.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fetchlib.find import ranking, weights
from fetchlib.find.index import Index, Matches
from fetchlib.find.question import Question
from fetchlib.find.signals import Evidence
from scripts import SKILL
from scripts.bench import find, find_cases
from scripts.bench.find_cases import Case

STEPS, STEP_SIZE, MOMENTUM = 500, 0.3, 0.9


class Model(NamedTuple):
    kinds: tuple[str, ...]  # of the cases that it is fitted on
    rising: str  # signals that can only speak for a piece
    free: str
    penalty: float

    @property
    def names(self) -> list[str]:
        return f"{self.rising} {self.free}".split()


MODELS = {
    "SENTENCE": Model(
        ("papers", "references", "sites"),
        "rough own own_count rarest alone first_term with_path before after around far_around "
        "near in_order title share_of_title name_in_title above page_title page_density number "
        "paragraph is_sentence leans_back",
        "size is_code is_row links depth_in_page section_size",
        penalty=0.3,
    ),
    "ENTRY": Model(
        ("manuals",),
        "rough first_term with_path around near in_order early title share_of_title title_named "
        "section_density is_option has_letter mentions referred",
        "size depth_in_page name_size",
        penalty=0.2,
    ),
}


class Example(NamedTuple):
    fold: int
    signals: np.ndarray  # a row for each candidate
    set_scores: np.ndarray
    is_right: np.ndarray


def _holds_answer(case: Case, index: Index, place: int) -> bool:
    """Itself, or together with a neighbour."""
    text = index.pieces[place].words
    before, after = (
        "" if other is None else index.pieces[other].words
        for other in (index.beside(place, -1), index.beside(place, 1))
    )
    if not case.is_answer(f"{before} {text} {after}"):
        return False
    return case.is_answer(text) or not (case.is_answer(before) or case.is_answer(after))


def example(case: Case, name: str, cache: Path) -> Example:
    index = Index(case.documents(cache), case.max_chars)
    candidates = Evidence(Matches(index, Question(case.question))).candidates()
    right = {place for place in candidates if _holds_answer(case, index, place)}
    if name == "ENTRY":
        right = {index.pieces[place].section.pieces[0] for place in right}
        candidates = {place: one for place, one in candidates.items() if one["opens_entry"]}
    names = MODELS[name].names
    return Example(
        case.fold,
        np.array([[signals[key] for key in names] for signals in candidates.values()], float),
        np.array([ranking.set_score(index.pieces[p], one) for p, one in candidates.items()]),
        np.array([place in right for place in candidates], float),
    )


def fit(model: Model, examples: list[Example]) -> dict[str, float]:
    """The weights that make the right pieces likeliest, by gradient descent."""
    _, *columns = zip(*(one for one in examples if one.is_right.any()))
    signals, set_scores, is_right = map(np.concatenate, columns)
    sizes = [len(rows) for rows in columns[0]]
    starts = [0, *accumulate(sizes[:-1])]

    def shares(odds: np.ndarray) -> np.ndarray:
        of_each: np.ndarray = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        return of_each

    least = np.array([0 if name in model.rising.split() else -np.inf for name in model.names])
    values, speed = np.zeros(len(least)), np.zeros(len(least))
    for _ in range(STEPS):
        odds = np.exp(signals @ values + set_scores)
        slope = signals.T @ (shares(odds) - shares(odds * is_right)) + 2 * model.penalty * values
        speed = MOMENTUM * speed - STEP_SIZE * slope / len(sizes)
        values = np.maximum(values + speed, least)
    rounded = {name: round(float(value), 2) for name, value in zip(model.names, values)}
    return {name: value for name, value in rounded.items() if value}


def held_out(
    cases: list[Case], examples: dict[str, list[Example]], cache: Path
) -> Iterator[tuple[Case, str]]:
    for fold in range(find_cases.FOLDS):
        for name, model in MODELS.items():
            setattr(weights, name, fit(model, [one for one in examples[name] if one.fold != fold]))
        yield from ((case, find.printed(case, cache)) for case in cases if case.fold == fold)


def write(examples: dict[str, list[Example]]) -> None:
    lines = ['"""The weights of the signals, as scripts/train/fit_find.py fitted them."""', ""]
    for name, model in MODELS.items():
        rows = [f'    "{key}": {value},' for key, value in fit(model, examples[name]).items()]
        lines += [f"{name} = {{", *rows, "}"]
    (SKILL / "fetchlib/find/weights.py").write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    find_cases.add_options(parser)
    parser.add_argument("--write", action="store_true", help="fit on all, and write weights.py")
    options = parser.parse_args()
    cases = find_cases.load(options)
    examples = {
        name: [example(case, name, options.cache) for case in cases if case.kind in model.kinds]
        for name, model in MODELS.items()
    }
    if options.write:
        write(examples)
    find.print_counts(held_out(cases, examples, options.cache), options.misses)


if __name__ == "__main__":
    main()

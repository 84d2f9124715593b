"""Write a fitted network in the whole numbers that fetchlib/extract/model/network.py runs."""

from __future__ import annotations

import numpy as np

from fetchlib.extract.model import network
from fetchlib.extract.model.network import SHARED_UNITS, SUM_SCALE, UNITS, WEIGHT_SCALE
from scripts.train.examples import Array
from scripts.train.network import CONTEXTS, Weights


def _whole(values: Array) -> Array:
    return np.round(values).astype(int)


def _bias(values: Array) -> Array:
    """The skill rounds a sum down; half a step more makes that the nearest."""
    return _whole(values * SUM_SCALE + WEIGHT_SCALE / 2)


def _number(row: Array) -> str:
    return hex(network.packed(row.tolist()))


def _bound(bias: Array, rows: Array, largest_inputs: Array) -> Array:
    """No page can take a unit's sum further from 0 than this."""
    bound = abs(bias) + largest_inputs @ abs(rows)
    if bound.max() > network.LARGEST_SUM:
        raise SystemExit("a sum could outgrow its lane in network.py; raise WEIGHT_DECAY")
    return bound


def network_source(
    weights: Weights, cuts: dict[str, list[float]], scales: Array, means: Array
) -> str:
    """The network was fitted to each column's steps, times `scales`, less `means`."""
    columns = _whole(weights["columns"] * scales[:, None] * SUM_SCALE)
    column_bias = _bias(weights["column_bias"] - means @ weights["columns"])
    context, context_bias = (
        _whole(weights["context"] * WEIGHT_SCALE),
        _bias(weights["context_bias"]),
    )
    most_steps = np.array(list(map(len, cuts.values())))
    values = _bound(column_bias, columns, most_steps) / WEIGHT_SCALE
    _bound(context_bias, context, np.concatenate([values, *[values[:SHARED_UNITS]] * CONTEXTS]))

    lines = [f"COLUMN_LAYER = ({_number(column_bias)}, {{"]
    for (name, own), row in zip(cuts.items(), columns):
        thresholds = "".join(f"{cut:g}," for cut in own)
        lines.append(f"{name!r}: (({thresholds}), {_number(row)}),")
    lines += ["})", f"CONTEXT_LAYER = ({_number(context_bias)}, ("]
    for part in np.split(context, range(UNITS, len(context), SHARED_UNITS)):
        lines += ["(", *(f"{_number(row)}," for row in part), "),"]
    lines.append("))")
    for name in ("guess", "verdict"):
        lines.append(f"{name.upper()} = {tuple(_whole(weights[name] * WEIGHT_SCALE).tolist())}")
    return "\n".join(lines) + "\n"

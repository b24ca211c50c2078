"""Quantities over a whole run, thinned for drawing without losing their extremes."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_viz.arrays import Floats, Ints, Numbers, spread_sample
from perceptron_viz.learn.history import History

_BUCKETS = 700


@dataclass(frozen=True)
class Trace:
    x: Floats
    y: Floats


def thinned(x: Numbers, y: Numbers, buckets: int = _BUCKETS) -> Trace:
    """The ends, and the lowest and highest point of each of about `buckets` stretches."""
    if len(x) > 2 * buckets:
        size = -(-len(x) // buckets)
        stretches = np.pad(y, (0, -len(x) % size), mode="edge").reshape(-1, size)
        starts = np.arange(len(stretches)) * size
        extremes = [starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)]
        kept = np.unique(np.concatenate([[0, len(x) - 1], *extremes]))
        x, y = x[kept], y[kept]
    return Trace(x.astype(float), y.astype(float))


def running_mean(x: Numbers, y: Numbers, buckets: int = 60) -> Trace:
    starts = np.linspace(0, len(x), buckets, endpoint=False).astype(np.int64)
    counts = np.diff(starts, append=len(x))
    return Trace(*(np.add.reduceat(part, starts, dtype=float) / counts for part in (x, y)))


def measure(weights: Floats, quantity: str) -> Floats:
    """One of "norm" (of w), "full_norm" (of w and b), "b", or a weight's position."""
    if quantity in ("norm", "full_norm"):
        part = weights[:, :-1] if quantity == "norm" else weights
        return np.asarray(np.sqrt(np.einsum("ij,ij->i", part, part)))
    return weights[:, -1 if quantity == "b" else int(quantity)]


def weight_traces(history: History, quantities: list[str], first: int, last: int) -> list[Trace]:
    """Each quantity over steps `first` to `last`, in one pass and in bounded memory."""
    pieces: list[list[Trace]] = [[] for _ in quantities]
    for start, states in history.chunks(first, last):
        steps: Ints = np.arange(start, start + len(states))
        weights = history.weights_of(states)
        buckets = max(1, 4 * _BUCKETS * len(steps) // (last - first + 1))
        for piece, quantity in zip(pieces, quantities, strict=True):
            piece.append(thinned(steps, measure(weights, quantity), buckets))
    return [
        thinned(np.concatenate([t.x for t in piece]), np.concatenate([t.y for t in piece]))
        for piece in pieces
    ]


def errors_while_turning(history: History, step: int) -> Trace:
    """The errors as the line at `step` turns a full circle about its point nearest the data."""
    data, (w, b) = history.data, history.state(step)
    centre = data.X.mean(axis=0) * history.settings.bias  # with no bias, it turns on the origin
    centred = data.X - centre
    length = math.hypot(*w)
    along = w / length if length else np.eye(1, data.features)[0]
    sideways = centred[spread_sample(len(data), 2000)]
    sideways = sideways - np.outer(sideways @ along, along)
    across = np.linalg.svd(sideways, full_matrices=False)[2][0] * sideways.any()
    if data.features == 2:
        across = np.array([-along[1], along[0]])
    offset = (w @ centre + b) / length if length else 0.0
    pivoted = centred + offset * along  # measured from the point of the line nearest the mean

    # A row is right for exactly half of the circle, centred on its own direction.
    bearing = np.degrees(np.arctan2(data.y * (pivoted @ across), data.y * (pivoted @ along)))
    bearing = bearing[np.hypot(pivoted @ across, pivoted @ along) > 0]
    fixed_at, broken_at = (np.sort((bearing + turn) % 360 - 180) for turn in (90, 270))
    angles = np.unique(np.concatenate([[-180, 180], fixed_at, broken_at]).round(9))
    middles = (angles[:-1] + angles[1:]) / 2
    right = np.count_nonzero(np.cos(np.radians(bearing - middles[0])) > 0)
    gained = np.searchsorted(fixed_at, middles) - np.searchsorted(broken_at, middles)
    errors = len(data) - (right + gained - gained[0])
    return thinned(np.repeat(angles, 2)[1:-1], np.repeat(errors, 2))

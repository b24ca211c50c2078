"""The few rows, if there are any, that alone keep two classes from being separable."""

from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import Floats, Ints, spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.explain.separability import decide
from perceptron_viz.learn.history import History

_MOST_OF_THE_ROWS, _MOST_OF_A_CLASS = 0.12, 0.2
_MOST_FEATURES = 200  # past this, each proof takes seconds
_MOST_PRUNED_ROWS, _MOST_PRUNED_CELLS = 40, 50_000
_NEIGHBOURS = 3


def suspect_rows(history: History) -> Ints:
    """Rows that lie among the other class, and without which a line separates the rest."""
    data, nobody = history.data, np.empty(0, dtype=np.int64)
    if not len(history) or data.features > _MOST_FEATURES:
        return nobody
    # A bad row also drags good rows into error. The best line seen tells the two apart.
    steps = spread_sample(len(history) + 1, max(20, min(2000, 2_000_000 // len(data))))
    steps = np.union1d(steps, np.arange(min(len(history), len(steps) // 4)))
    best = history.states([steps[history.errors_at(steps).argmin()]])
    rows = np.flatnonzero(history.wrong(best)[0])
    if len(rows) <= _MOST_PRUNED_ROWS and data.X.size <= _MOST_PRUNED_CELLS:
        for row in rows[np.argsort(history.alpha()[rows], kind="stable")]:
            if _separable_without(history, fewer := rows[rows != row]):
                rows = fewer
    is_proven = _are_few(data, rows) and _separable_without(
        history, rows, history.weights_of(best)[0]
    )
    return rows if is_proven and _lie_among_the_other_class(data, rows) else nobody


def _are_few(data: Dataset, rows: Ints) -> bool:
    shares = [float(np.sum(data.y[rows] == sign) / np.sum(data.y == sign)) for sign in (-1, 1)]
    return (
        0 < len(rows) <= max(1, _MOST_OF_THE_ROWS * len(data)) and max(shares) <= _MOST_OF_A_CLASS
    )


def _separable_without(history: History, rows: Ints, line: Floats | None = None) -> bool:
    data, rest = history.data, np.delete(np.arange(len(history.data)), rows)
    others = replace(data, raw=data.raw[rest], y=data.y[rest])
    return bool(decide(others, line, bias=history.settings.bias).separable)


def _lie_among_the_other_class(data: Dataset, rows: Ints) -> bool:
    """Where the true boundary bends, the rows that a line gets wrong lie among their own class."""
    sample = np.union1d(spread_sample(len(data), 20_000), rows)
    points, labels = data.X[sample], data.y[sample]
    spread = points.std(axis=0)
    spread[spread == 0] = 1
    strays = []
    for row in rows[spread_sample(len(rows), 30)]:
        distances = (((points - data.X[row]) / spread) ** 2).sum(axis=1)
        nearest = np.argsort(distances, kind="stable")[: _NEIGHBOURS + 1]  # with the row itself
        strays.append(np.sum(labels[nearest] != data.y[row]) >= _NEIGHBOURS)
    return bool(np.mean(strays) > 0.5)

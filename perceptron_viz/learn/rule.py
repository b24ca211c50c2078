"""The perceptron rule: score, tie test and update. Everything else asks this file.

The bias is the last weight, and each row is stored as y * (x, 1). A row's score is then
y * (w.x + b), which is positive when the row is right, and an update is one addition.
"""

import math
from operator import add
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Bools, Floats, Ints, Numbers, any_in_row
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.scaling import as_typed
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.learn.settings import Settings


def score(weights: Any, row: Any) -> Any:
    """Add the products strictly left to right, so that no BLAS decides the rounding."""
    if type(weights) is not list:
        return np.add.accumulate((weights * row).T)[-1]
    total = position = 0
    for weight in weights:
        total += weight * row[position]
        position += 1  # noqa: SIM113 (half the time of enumerate or zip, in the hottest loop)
    return total


def is_mistake(signed_score: Any, tie_is_mistake: Any) -> Any:
    return (signed_score < 0) | ((signed_score == 0) & tie_is_mistake)


def update(weights: Any, push: Any) -> None:
    if type(weights) is list:
        weights[:] = map(add, weights, push)
    else:
        weights += push


def replay(weights: Numbers, pushes: Numbers) -> Numbers:
    """`weights`, then its state after each push: the trainer's additions, in the same order."""
    return np.add.accumulate(np.concatenate([weights[None], pushes]))


def has_line(weights: Floats) -> Bools:
    """For each row of weights, bias last: whether it has a boundary at all."""
    return any_in_row(weights[:, :-1])


def signed_rows(X: Numbers, y: Ints) -> Numbers:
    rows = np.empty((len(X), X.shape[1] + 1), dtype=X.dtype)
    signs = y.astype(X.dtype)
    np.multiply(X, signs[:, None], out=rows[:, :-1])
    rows[:, -1] = signs
    return rows


def rounding_slack(terms: int) -> float:
    """Times the sum of the products' sizes, this bounds the error of a dot product in any order."""
    return 2 * (terms + 4) * float(np.finfo(float).eps)


def in_whole_numbers(fractions: Numbers) -> tuple[Numbers, int]:
    """Integer numerators over one common denominator."""
    denominator = math.lcm(*{value.denominator for value in fractions.flat})
    whole = [value.numerator * (denominator // value.denominator) for value in fractions.flat]
    return np.array(whole, dtype=object).reshape(fractions.shape), denominator


class Rule:
    """The rule, applied to one dataset.

    A *state* is a weight vector in the trainer's own units. From zero weights those are steps
    of 1, so that eta cannot change the path. In exact arithmetic they are integers.
    `report` turns states into the weights that users see.
    """

    def __init__(self, data: Dataset, settings: Settings, *, unit_steps: bool = True) -> None:
        self.exact = settings.exact
        self.start: Numbers = np.array(settings.start(data.features))
        self.tie_is_mistake: Bools = data.y != {"positive": 1, "negative": -1}.get(settings.ties, 0)
        self._unit: Any
        if self.exact and data.raw.size > limits.EXACT_CELLS:
            raise PerceptronVizError(
                f"Exact arithmetic takes at most {limits.EXACT_CELLS:,} cells; "
                f"the data has {data.raw.size:,}."
            )
        if self.exact:
            eta = as_typed(np.array([settings.eta]))[0]
            fractions = np.vstack([as_typed(self.start) / eta, signed_rows(data.exact_X(), data.y)])
            whole, self._denominator = in_whole_numbers(fractions)
            self.start, self.rows = whole[0], whole[1:]
            self.pushes, self._unit = self.rows, eta / self._denominator
        else:
            self.rows, self._denominator = signed_rows(data.X, data.y), 1
            self._unit = settings.eta if unit_steps and not self.start.any() else 1.0
            self.pushes = self.rows if self._unit == settings.eta else settings.eta * self.rows
        self.float_rows = self.as_floats(self.rows)
        self.radius = math.sqrt(np.einsum("ij,ij->i", self.float_rows, self.float_rows).max())
        self._slack = rounding_slack(len(self.start)) * self.radius

    def as_floats(self, values: Numbers) -> Floats:
        return (values / self._denominator).astype(float) if self.exact else values

    def report_exactly(self, states: Numbers) -> Numbers:
        """The weights, bias last: fractions in exact arithmetic, else floats."""
        reported: Numbers = states * self._unit
        return reported

    def report(self, states: Numbers) -> Floats:
        if self.exact:
            return np.asarray(states * self._unit.numerator / self._unit.denominator, dtype=float)
        return self.report_exactly(states) + 0.0  # adding zero clears the sign of -0.0

    def scores(self, states: Numbers, rows: Ints) -> Floats:
        """w.x + b for each state with the matching row."""
        signs = np.sign(self.float_rows[rows, -1])
        reported = self.report_exactly(score(states, self.rows[rows])) / self._denominator
        scores: Floats = reported.astype(float) * signs + 0.0
        return scores

    def doubt(self, float_states: Floats) -> Any:
        """How near to zero a fast score of these states must be before its sign is unsure."""
        return self._slack * np.abs(float_states).sum(axis=-1)

    def wrong(self, states: Numbers, rows: Ints | slice = slice(None)) -> Bools:
        """Which of `rows` each state gets wrong. BLAS proposes; `score` settles close calls."""
        floats = self.as_floats(states)
        fast = floats @ self.float_rows[rows].T
        doubt = self.doubt(floats)[:, None]
        wrong: Bools = fast < 0
        close = np.abs(fast, out=fast) <= doubt
        if close.any():
            state, column = np.nonzero(close)
            row = np.arange(len(self.rows))[rows][column]
            settled = np.zeros(len(row), dtype=states.dtype)
            moved = np.flatnonzero(any_in_row(floats)[state])  # zero weights score zero
            for part in np.array_split(moved, len(moved) * len(self.start) // 500_000 + 1):
                settled[part] = score(states[state[part]], self.rows[row[part]])
            wrong[state, column] = is_mistake(settled, self.tie_is_mistake[row])
        return wrong

    def count_wrong(self, states: Numbers) -> Ints:
        batch = max(1, 200_000 // len(self.rows))  # scores that stay in the processor's cache
        counts = np.empty(len(states), dtype=np.int32)
        for first in range(0, len(states), batch):
            wrong = self.wrong(states[first : first + batch])
            axis = None if len(wrong) == 1 else 1  # NumPy counts far faster without an axis
            counts[first : first + batch] = np.count_nonzero(wrong, axis=axis)
        return counts

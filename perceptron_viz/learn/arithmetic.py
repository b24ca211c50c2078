"""The numbers that the rule is given, and the way back from them to the weights that users see.

A *state* is a weight vector in the trainer's own units.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_viz.arrays import Floats, Ints, Numbers
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.learn import rule
from perceptron_viz.learn.settings import Settings


def with_bias_input(X: Numbers, bias: bool) -> Numbers:
    rows = np.empty((len(X), X.shape[1] + 1), dtype=X.dtype)
    rows[:, :-1], rows[:, -1] = X, int(bias)
    return rows


class Arithmetic:
    """Floating point. From zero weights it takes steps of 1, so eta cannot change the path."""

    def __init__(self, data: Dataset, settings: Settings, *, may_rescale: bool = True) -> None:
        self._data, self._bias = data, settings.bias
        self.start: Numbers = np.array(settings.start(data.features))
        self.margin: Any = settings.update_margin
        is_rescaled = may_rescale and not self.start.any() and not self.margin
        self.eta: Any = 1.0 if is_rescaled else settings.eta
        self._unit: Any = settings.eta if is_rescaled else 1.0
        self.X: Numbers = with_bias_input(data.X, settings.bias)
        self.y: Numbers = data.y.astype(float)

    def inputs(self, points: Floats, are_prepared: bool) -> Numbers:
        """Other points as rows like `X`. Unless prepared, they are first scaled and lifted."""
        return with_bias_input(points if are_prepared else self._data.transform(points), self._bias)

    def as_floats(self, values: Numbers) -> Floats:
        """Rows or states, for quick estimates."""
        return values

    def as_float_score(self, score: Any) -> float:
        return float(score)

    def exact_weights(self, states: Numbers) -> Numbers:
        reported: Numbers = states * self._unit
        return reported

    def weights(self, states: Numbers) -> Floats:
        return self.exact_weights(states) + 0.0  # adding zero clears the sign of -0.0

    def scores(self, own_scores: Numbers) -> Floats:
        """w.x + b, from what the rule makes of states and rows."""
        return self.weights(own_scores)

    def means(self, totals: Numbers, counts: Ints) -> Numbers:
        return np.asarray(totals / counts[:, None])

    @cached_property
    def float_X(self) -> Floats:
        return self.as_floats(self.X)

    @cached_property
    def radius(self) -> float:
        return math.sqrt(np.einsum("ij,ij->i", self.float_X, self.float_X).max())

    @cached_property
    def has_usual_step(self) -> bool:
        """The shortcuts assume that an update adds eta*y*x. They step aside if it is changed."""
        for row in 0, self.y.argmin(), self.y.argmax(), len(self.y) - 1:
            x, y = self.X[row], self.y[row]
            w = self.X[row - 1] + 1
            expected = w + self.eta * y * x
            rule.update(w, x, y, self.eta)
            if not np.array_equal(w, expected):
                return False
        return True

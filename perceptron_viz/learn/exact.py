"""Exact arithmetic: decimals as typed, held as whole numbers over one denominator.

The rule runs unchanged on Python's integers, many times faster than it would on fractions.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats, Ints, Numbers
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.scaling import as_typed
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.learn.arithmetic import Arithmetic, with_bias_input
from perceptron_viz.learn.settings import Settings


def in_whole_numbers(fractions: Numbers) -> tuple[Numbers, int]:
    """Integer numerators over one common denominator."""
    denominator = math.lcm(*{value.denominator for value in fractions.flat})
    whole = [value.numerator * (denominator // value.denominator) for value in fractions.flat]
    return np.array(whole, dtype=object).reshape(fractions.shape), denominator


class ExactArithmetic(Arithmetic):
    def __init__(self, data: Dataset, settings: Settings) -> None:
        if data.raw.size > limits.EXACT_CELLS:
            raise PerceptronVizError(
                f"Exact arithmetic takes at most {limits.EXACT_CELLS:,} cells; "
                f"the data has {data.raw.size:,}."
            )
        super().__init__(data, settings)
        eta, margin = as_typed(np.array([settings.eta, settings.update_margin]))
        rows = with_bias_input(data.exact_X(), settings.bias)
        whole, self._denominator = in_whole_numbers(np.vstack([as_typed(self.start) / eta, rows]))
        self.start, self.X, self.y = whole[0], whole[1:], data.y.astype(object)
        self.eta, self._unit = 1, eta / self._denominator
        self.margin = math.floor(margin / self._unit * self._denominator)  # as scores are whole

    def inputs(self, points: Floats, are_prepared: bool) -> Numbers:
        typed = as_typed(points) if are_prepared else self._data.exact_X(points)
        return with_bias_input(typed, self._bias) * self._denominator

    def as_floats(self, values: Numbers) -> Floats:
        return (values / self._denominator).astype(float)

    def as_float_score(self, score: Any) -> float:
        return float(score / self._denominator**2)

    def weights(self, states: Numbers) -> Floats:
        return np.asarray(states * self._unit.numerator / self._unit.denominator, dtype=float)

    def scores(self, own_scores: Numbers) -> Floats:
        return (self.exact_weights(own_scores) / self._denominator).astype(float)

    def means(self, totals: Numbers, counts: Ints) -> Numbers:
        return np.asarray(totals * Fraction(1) / counts[:, None].astype(object))


def arithmetic_for(data: Dataset, settings: Settings) -> Arithmetic:
    return ExactArithmetic(data, settings) if settings.exact else Arithmetic(data, settings)

"""Feature scalings. Each is (x - offset) / scale, in floats or in exact fractions."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np

from perceptron_viz.arrays import Floats, Numbers

SCALINGS = ("raw", "centred", "standardised", "minmax")


def as_typed(values: Floats) -> Numbers:
    """Each float as the shortest decimal that names it: 0.1 becomes one tenth."""
    typed = [
        Fraction(*Decimal(repr(value)).as_integer_ratio()) for value in values.ravel().tolist()
    ]
    return np.array(typed, dtype=object).reshape(values.shape)


def offset_and_scale(X: Numbers, scaling: str) -> tuple[Numbers, Numbers]:
    low = X.min(axis=0)
    span = X.max(axis=0) - low
    varies = span != 0
    span = np.where(varies, span, 1)
    if scaling == "minmax":
        return low, span
    # A constant column becomes exactly zero, which its rounded mean would not ensure.
    mean = np.where(varies, _column_means(X), low)
    if scaling == "centred":
        return mean, np.ones_like(mean)
    # In units of the span, so that the squares neither overflow nor vanish.
    variance = _column_means(((X - mean) / span).astype(float) ** 2)
    deviation = np.where(varies, np.sqrt(variance) * span.astype(float), 1.0)
    return mean, as_typed(deviation) if X.dtype == object else deviation


def _column_means(X: Numbers) -> Numbers:
    # fsum is correctly rounded, so the result is the same on every machine.
    add_up = sum if X.dtype == object else math.fsum
    return np.array([add_up(column.tolist()) / len(X) for column in X.T], dtype=X.dtype)

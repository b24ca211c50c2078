"""Columns that follow from others: copies, sums, other units, the last of a one-hot group.

They make the solver's equations singular. Taking from such a column the part that the others
determine is an exact and invertible change, so it cannot alter whether two hulls overlap.
"""

import math
from fractions import Fraction

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats
from perceptron_viz.data.scaling import as_typed

_MOST_EXACT_CELLS = 2_000_000


def without_derived_parts(X: Floats) -> Floats:
    """X with each derived column replaced by its exact remainder, or dropped if that is zero."""
    from scipy.linalg import qr

    X = X[:, np.ptp(X, axis=0) > 0]
    if not X.size:
        return X
    span = np.ptp(X, axis=0)
    even = (X - X.mean(axis=0)) / span
    triangle, order = qr(even, mode="r", pivoting=True)
    sizes = np.abs(np.diag(triangle))
    rank = np.count_nonzero(sizes > 1e-10 * sizes[0])
    basis, derived = order[:rank], order[rank:]
    formulas = np.linalg.solve(triangle[:rank, :rank], triangle[:rank, rank:]).T
    is_used = np.abs(formulas) > 1e-8
    if len(X) * np.count_nonzero(is_used) > _MOST_EXACT_CELLS:
        return X
    result = X.copy()
    for column, formula, used in zip(derived, formulas, is_used, strict=True):
        factors = formula[used] * span[column] / span[basis[used]]
        exact = np.array(list(map(_simple_fraction, factors.tolist())), dtype=object)
        remainders = as_typed(X[:, column]) - as_typed(X[:, basis[used]]) @ exact
        # Times the factors' denominators, the remainders are decimals again.
        remainders = (remainders - remainders[0]) * math.lcm(*(f.denominator for f in exact))
        if np.abs(remainders).max() < limits.MAGNITUDE:
            rounded = remainders.astype(float)
            if (as_typed(rounded) == remainders).all():
                result[:, column] = rounded
    return result[:, np.ptp(result, axis=0) > 0]


def _simple_fraction(value: float) -> Fraction:
    """The simplest fraction that `value` could be a rounding of: 1/3, 2.54 or 1e-9."""
    decimal = Fraction(f"{value:.9g}")
    ratio = decimal.limit_denominator(1000)
    return ratio if abs(ratio - decimal) < 1e-8 * abs(value) else decimal

"""Lists, arrays and DataFrames, checked and turned into rows of floats."""

from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats
from perceptron_viz.data.columns import column_names
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import printable


def check_size(rows: int, features: int, what: str = "The data") -> None:
    for count, limit, noun in [
        (rows, limits.ROWS, "rows"),
        (features, limits.FEATURES, "features"),
        (rows * features, limits.CELLS, "cells"),
    ]:
        if count > limit:
            raise PerceptronVizError(f"{what} has {count:,} {noun}; the limit is {limit:,}.")


def as_points(X: Any) -> Floats:
    """A private float copy of X, one row a point. A flat list is one feature."""
    if hasattr(X, "toarray"):
        raise PerceptronVizError("X is a sparse matrix; give X.toarray().")
    try:
        given = np.asarray(X)
    except ValueError:
        raise PerceptronVizError("The rows of X are not all the same length.") from None
    if given.ndim == 1:
        given = given[:, None]
    if given.ndim != 2 or given.size == 0:
        raise PerceptronVizError(
            f"X must be a non-empty table of rows and features, but its shape is {given.shape}."
        )
    check_size(*given.shape)
    if given.dtype.kind == "c":
        raise PerceptronVizError("Complex data not supported: features must be real.")
    try:
        points = np.array(given, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        points = np.vectorize(_float_or_nan, otypes=[float])(given)
    if not (points.max() <= limits.MAGNITUDE and points.min() >= -limits.MAGNITUDE):
        row, column = np.argwhere(~(np.abs(points) <= limits.MAGNITUDE))[0]
        names = column_names(X)
        where = f"Row {row}, column {names[column] if names else column}"
        raise unusable_value(where, given[row, column])
    return points


def unusable_value(where: str, value: object) -> PerceptronVizError:
    return PerceptronVizError(
        f"{where} is {printable(str(value))}. Features must be finite numbers (not NaN) "
        f"of size at most {limits.MAGNITUDE:g}, or scores would overflow."
    )


def _float_or_nan(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan

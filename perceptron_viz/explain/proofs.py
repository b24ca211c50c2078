"""Checks of a separator or a witness that rounding cannot fool.

Both are about the data and the weights as typed: 0.1 means one tenth.
"""

from fractions import Fraction

import numpy as np

from perceptron_viz.arrays import Floats, Ints, Numbers, dot, rounding_slack
from perceptron_viz.data.scaling import as_typed
from perceptron_viz.explain.derived import without_derived_parts
from perceptron_viz.learn.arithmetic import with_bias_input
from perceptron_viz.learn.exact import in_whole_numbers

_MOST_EXACT_ROWS = 120
_MOST_EXACT_CELLS = 200_000


def signed_rows(X: Numbers, y: Ints) -> Numbers:
    """y * (x, 1). A separator scores above 0 on all of them."""
    rows = with_bias_input(X, True)
    rows *= y.astype(X.dtype)[:, None]
    return rows


def separates(X: Floats, y: Ints, weights: Floats) -> bool:
    """Whether every row is strictly on its own side of `weights` (bias last)."""
    if not 0 < np.abs(weights).max() < 1e200:
        return False
    scores, doubt = _scores_and_doubt(X, weights)
    if (y * scores < -doubt).any():
        return False
    signs = score_signs(X, weights)
    return signs is not None and bool((signs == y).all())


def separates_clearly(X: Floats, y: Ints, weights: Floats) -> bool:
    """Whether it does so by more than rounding, however the scores are added up."""
    if not 0 < np.abs(weights).max() < 1e200:
        return False
    scores, doubt = _scores_and_doubt(X, weights)
    return bool((y * scores > doubt).all())


def score_signs(X: Floats, weights: Floats) -> Ints | None:
    """The sign of each row's w.x + b, or None if too many need exact arithmetic."""
    scores, doubt = _scores_and_doubt(X, weights)
    signs: Ints = np.sign(scores).astype(np.int64)
    close = np.flatnonzero((np.abs(scores) <= doubt) & weights.any())
    if len(close) * len(weights) > _MOST_EXACT_CELLS:
        return None
    if len(close):
        rows = as_typed(np.column_stack([X[close], np.ones(len(close))]))
        signs[close] = np.sign(dot(as_typed(weights), rows))
    return signs


def _scores_and_doubt(X: Floats, weights: Floats) -> tuple[Floats, Floats]:
    w, b, slack = weights[:-1], weights[-1], rounding_slack(len(weights))
    scores = X @ w + b
    # A rough bound for all rows is quick; only the rows inside it need their own.
    doubt = np.full(len(X), slack * (max(X.max(), -X.min()) * np.abs(w).sum() + abs(b)))
    close = np.abs(scores) <= doubt
    doubt[close] = slack * (np.abs(X[close]) @ np.abs(w) + abs(b))
    return scores, doubt + 1e-300


def overlap_shares(X: Floats, y: Ints) -> Floats | None:
    """Weights, adding up to 1 in each class, that give both classes the same mean; or None."""
    if len(np.unique(y)) < 2:
        return None
    X = X[:, np.ptp(X, axis=0) > 0]
    if 2 < len(X) < X.shape[1] + 2:
        X = without_derived_parts(X)
    shares = _shares_beyond_rounding(X, y) if len(X) == X.shape[1] + 2 else None
    if shares is None and len(X) <= _MOST_EXACT_ROWS:
        shares = _exact_shares(X, y)
    return None if shares is None else 2 * shares / shares.sum()


def shares_near(X: Floats, y: Ints, guess: Floats) -> Floats | None:
    """As `overlap_shares`, for more rows than it needs, and a guess at their shares."""
    X = X[:, np.ptp(X, axis=0) > 0]
    is_enough = len(X) >= X.shape[1] + 2
    shares = _shares_beyond_rounding(X, y, guess / guess.sum()) if is_enough else None
    return None if shares is None else 2 * shares / shares.sum()


def _shares_beyond_rounding(X: Floats, y: Ints, guess: Floats | None = None) -> Floats | None:
    """A solution of the equations, if it is positive by more than its error can be."""
    span = np.ptp(X, axis=0)
    system = np.vstack([signed_rows((X - X.mean(axis=0)) / span, y).T, np.ones(len(X))])
    target = np.append(np.zeros(len(system) - 1), 1)
    if guess is None:
        shares, _, _, singular = np.linalg.lstsq(system, target, rcond=None)
    else:  # each share is mended in proportion to its size, so that the small ones stay positive
        mends = np.linalg.lstsq((system * guess) @ system.T, target - system @ guess, rcond=None)[0]
        shares, singular = guess * (1 + mends @ system), np.linalg.svd(system.T, compute_uv=False)
    input_error = rounding_slack(0) * np.linalg.norm(X / span)
    error = input_error + rounding_slack(len(X)) * singular[0]
    residual = np.linalg.norm(system @ shares - target) + error * np.linalg.norm(shares)
    if singular[-1] > 2 * error and shares.min() * singular[-1] > 2 * residual:
        return np.asarray(shares, dtype=float)
    return None


def _exact_shares(X: Floats, y: Ints) -> Floats | None:
    """A non-negative null vector of the signed rows, by fraction-free Gauss-Jordan elimination."""
    matrix = np.array([in_whole_numbers(line)[0] for line in signed_rows(as_typed(X), y).T])
    previous = 1
    for column in range(len(X)):
        candidates = np.flatnonzero(matrix[column:, column] != 0)
        if not len(candidates):
            shares = [Fraction(-entry, previous) for entry in matrix[:column, column]]
            shares += [Fraction(1)] + [Fraction(0)] * (len(X) - column - 1)
            largest = max(shares)
            return np.array([float(s / largest) for s in shares]) if min(shares) >= 0 else None
        swap = column + int(candidates[0])
        matrix[[column, swap]] = matrix[[swap, column]]
        pivot_line, pivot = matrix[column].copy(), matrix[column, column]
        matrix = (matrix * pivot - np.outer(matrix[:, column], pivot_line)) // previous
        matrix[column], previous = pivot_line, pivot
    return None

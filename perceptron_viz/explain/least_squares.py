"""Least squares with no negative unknowns, by Lawson and Hanson's active sets."""

import numpy as np

from perceptron_viz.arrays import Floats

_SMALL = 80  # equations; SciPy's solver is quicker, but loading it takes half a second and 50 MB


def non_negative(matrix: Floats, target: Floats) -> Floats | None:
    """None, if it runs out of steps."""
    most_steps = 30 * matrix.shape[1]
    if len(matrix) <= _SMALL:
        return _by_active_sets(matrix, target, most_steps)
    from scipy.optimize import nnls

    try:
        return np.asarray(nnls(matrix, target, maxiter=most_steps)[0])
    except RuntimeError:
        return None


def _by_active_sets(matrix: Floats, target: Floats, most_steps: int) -> Floats | None:
    """Free the unknown that would help most, and solve again, until none would help."""
    x, miss = np.zeros(matrix.shape[1]), target
    for _ in range(most_steps):
        gains = np.where(x > 0, 0, miss @ matrix)
        for best in np.argsort(-gains, kind="stable"):
            if gains[best] <= 0 or np.count_nonzero(x) == len(matrix):
                return x
            better = _with_one_more(matrix, target, x, int(best))
            if better is not None:
                break
        else:
            return x
        # The part of the target that these columns cannot make, free of cancellation.
        others = np.linalg.qr(matrix[:, better > 0], mode="complete")[0][:, (better > 0).sum() :]
        left = others @ (target @ others)
        if left @ left > miss @ miss * (1 + 1e-12) or np.array_equal(better > 0, x > 0):
            return x
        x, miss = better, left
        if miss @ miss < 1e-31:
            return x
    return None


def _with_one_more(matrix: Floats, target: Floats, x: Floats, new: int) -> Floats | None:
    """Move towards the best solution, and fix at zero each unknown that gets there on the way."""
    is_free, x = x > 0, x.copy()
    is_free[new] = True
    while True:
        solved, _, rank, _ = np.linalg.lstsq(matrix[:, is_free], target, rcond=1e-15)
        goal = np.zeros_like(x)
        goal[is_free] = solved
        if not x[new] and (goal[new] <= 0 or rank < len(solved)):
            return None  # its gain was only rounding
        blocked = np.flatnonzero(is_free & (goal <= 0))
        if not len(blocked):
            return goal
        reach = x[blocked] / (x[blocked] - goal[blocked])
        x += reach.min() * (goal - x)
        x[blocked[reach.argmin()]] = 0
        is_free &= x > 0

"""The one solver: the point nearest the origin in the convex hull of the signed rows.

If that point is the origin, no line separates the classes. If not, its direction is the widest
separator and its length is the margin. Results here are proposals; `proofs` checks them.
"""

from dataclasses import dataclass

import numpy as np

from perceptron_viz.arrays import Floats, Ints, spread_sample
from perceptron_viz.explain.least_squares import non_negative

_MOST_ROUNDS = 200


@dataclass(frozen=True)
class HullPoint:
    rows: Ints  # the rows that make the point
    shares: Floats  # their weights, which add up to 1
    direction: Floats  # scores 1 on each of those rows, where any direction can


def nearest_hull_point(signed: Floats, hint: Floats | None = None) -> HullPoint:
    """Solve on a few rows, add those that the answer serves worst, and repeat."""
    batch = 3 * signed.shape[1] + 50
    working = spread_sample(len(signed), batch) if hint is None else _lowest(signed @ hint, batch)
    for _ in range(_MOST_ROUNDS):
        found = _solve(signed, working)
        scores = signed @ found.direction
        if scores[found.rows].min() < 0.5:
            break
        worst = _lowest(scores, batch)
        added = np.setdiff1d(worst[scores[worst] < 1 - 1e-9], working)
        if not len(added):
            break
        close = working[_lowest(scores[working], 2 * batch)]
        working = np.unique(np.concatenate([found.rows, close, added]))
    return found


def _lowest(values: Floats, count: int) -> Ints:
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(values, count)[:count]


def _solve(signed: Floats, working: Ints) -> HullPoint:
    # Lawson and Hanson's least-distance problem, posed as non-negative least squares.
    rows = signed[working]
    matrix = np.vstack([rows.T / np.abs(rows).max(), np.ones(len(rows))])
    target = np.zeros(len(matrix))
    target[-1] = 1
    shares = non_negative(matrix, target)
    if shares is None:  # the checks will reject this proposal
        shares = np.ones(len(rows))
    used = shares > 1e-15 * shares.max()
    # Solving for the direction directly keeps digits that summing the rows would cancel.
    direction = np.linalg.lstsq(rows[used], np.ones(used.sum()), rcond=1e-15)[0]
    return HullPoint(working[used], shares[used] / shares[used].sum(), direction)

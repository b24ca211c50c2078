"""A quick proposal for many features, from logistic regression.

Where a separator exists, its weights become one. Where none does, they settle at a point where the
rows' pulls cancel, and those pulls are the shares of a witness.
"""

import numpy as np

from perceptron_viz.arrays import Floats

_MOST_STEPS = 25


def logistic(signed: Floats) -> tuple[Floats, Floats]:
    """The weights, and each row's pull on them, by Newton's method."""
    weights, scores = np.zeros(signed.shape[1]), np.zeros(len(signed))
    for _ in range(_MOST_STEPS):
        pulls = 0.5 - 0.5 * np.tanh(scores / 2)
        slope, near = pulls @ signed, pulls * (1 - pulls) > 1e-7
        if scores.min() > 0 or np.abs(slope).max() < 1e-6 or not near.any():
            break
        scaled = signed[near] * np.sqrt(pulls * (1 - pulls))[near, None]
        curvature = scaled.T @ scaled
        step = np.linalg.solve(curvature + 1e-8 * np.eye(len(weights)), slope)
        change, loss = signed @ step, np.logaddexp(0, -scores).sum()
        for size in 0.5 ** np.arange(20):
            if np.logaddexp(0, -(scores + size * change)).sum() < loss:
                break
        weights, scores = weights + size * step, scores + size * change
    return weights, pulls

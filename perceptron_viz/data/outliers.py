"""Two rules for finding outliers. Both look at the features alone, never the labels."""

import numpy as np

from perceptron_viz.arrays import Bools, Floats
from perceptron_viz.data.scaling import offset_and_scale
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.progress import working

METHODS = ("iqr", "dbscan")
_DBSCAN_NEIGHBOURS = 5
_DBSCAN_WIDE_LIMIT = (8, 20_000)  # past this many features a k-d tree is quadratic in the rows


def beyond_fences(X: Floats) -> Bools:
    """Rows with a feature more than 1.5 interquartile ranges outside its quartiles."""
    low, high = np.percentile(X, [25, 75], axis=0)
    reach = 1.5 * (high - low)
    # With no spread between the quartiles, every other value would count as an outlier.
    outside = ((low - reach > X) | (high + reach < X)) & (reach > 0)
    return np.asarray(outside.any(axis=1))


@working("Looking for outliers")
def dbscan_noise(X: Floats, eps: float | None) -> Bools:
    """Rows that DBSCAN puts in no cluster, on standardised features."""
    from scipy.spatial import KDTree

    features, rows = _DBSCAN_WIDE_LIMIT
    if X.shape[1] > features and len(X) > rows:
        raise PerceptronVizError(
            f"DBSCAN takes at most {rows:,} rows when there are more than {features} features. "
            "Use the iqr rule."
        )
    offset, scale = offset_and_scale(X, "standardised")
    # A k-d tree cannot split equal points, so each is stored once, with its count.
    points, which, counts = np.unique(
        (X - offset) / scale, axis=0, return_inverse=True, return_counts=True
    )
    nearest = range(1, min(_DBSCAN_NEIGHBOURS, len(points)) + 1)
    distances, neighbours = KDTree(points).query(points, k=list(nearest))
    has_enough = counts[neighbours].cumsum(axis=1) >= min(_DBSCAN_NEIGHBOURS, len(X))
    reach = np.where(has_enough, distances, np.inf).min(axis=1)
    if eps is None:
        eps = max(0.5, 3 * float(np.median(reach[which])))
    is_core = reach <= eps
    noise = ~is_core
    if is_core.any() and noise.any():
        noise[~is_core] = KDTree(points[is_core]).query(points[~is_core])[0] > eps
    return np.asarray(noise[which])

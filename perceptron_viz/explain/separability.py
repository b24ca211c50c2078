"""Can any line separate the classes? Every answer comes with a checked certificate."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_viz.arrays import Floats, Ints, spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import checked_dataset
from perceptron_viz.explain.balance import logistic
from perceptron_viz.explain.derived import without_derived_parts
from perceptron_viz.explain.hull import HullPoint, nearest_hull_point
from perceptron_viz.explain.proofs import (
    overlap_shares,
    separates,
    separates_clearly,
    shares_near,
    signed_rows,
)
from perceptron_viz.progress import working

_ZOOMS, _ATTEMPTS = 6, 6
_FIRST_LOOK_ROWS, _MANY_FEATURES = 5_000, 200


@dataclass(frozen=True)
class Witness:
    """A point inside both classes' convex hulls. A line would have it on both sides.

    With no bias, all the shares add up to 1, and each class's weighted sum is the point. Then
    y * x, weighted by the shares, adds up to zero, so no w can score above 0 on all those rows.
    """

    point: Floats
    rows: Ints
    shares: Floats  # each class's rows, weighted by these, average to the point


@dataclass(frozen=True)
class Separability:
    separator: Floats | None = None  # weights with the bias last, in the dataset's own units
    witness: Witness | None = None

    @property
    def separable(self) -> bool | None:
        return True if self.separator is not None else False if self.witness else None


@working("Proving whether the classes are separable")
def decide(data: Dataset, candidate: Floats | None = None, *, bias: bool = True) -> Separability:
    """Try `candidate` as a separator, then ask the solver."""
    if not bias:
        return _through_the_origin(data, candidate)
    if data.lift and data.lift.scalings:
        return _with_a_bias(_stand_in(data.X, data.y), candidate)
    return _with_a_bias(data, candidate)


def _stand_in(X: Floats, y: Ints) -> Dataset:
    return checked_dataset(X, y, [""] * X.shape[1], "ab", "", np.arange(len(X)))


def _through_the_origin(data: Dataset, candidate: Floats | None) -> Separability:
    """Some w scores above 0 on every y * x exactly when a line parts those from the origin."""
    if candidate is not None and separates_clearly(data.X, data.y, candidate):
        return Separability(separator=candidate)
    points = np.vstack([np.zeros(data.features), data.X * data.y[:, None]])
    found = _with_a_bias(_stand_in(points, np.append(-1, np.ones_like(data.y))), None)
    if found.witness:
        rows, shares = found.witness.rows[1:] - 1, found.witness.shares[1:]
        point = (shares * (data.y[rows] > 0)) @ data.X[rows]
        return Separability(witness=Witness(point, rows, shares))
    if found.separator is not None:
        return Separability(separator=np.append(found.separator[:-1], 0))
    is_proof = candidate is not None and separates(data.X, data.y, candidate)
    return Separability(separator=candidate if is_proof else None)


def _with_a_bias(data: Dataset, candidate: Floats | None) -> Separability:
    """Scaling cannot change the answer, so it is checked on the rows as they were typed."""
    if candidate is not None:
        unscaled = np.append(*data.in_original_units(candidate[:-1], candidate[-1]))
        if separates_clearly(data.raw, data.y, unscaled):
            return Separability(separator=candidate)
    if data.features > _MANY_FEATURES and (quick := _by_logistic(data)).separable is not None:
        return quick
    if len(data) > 4 * _FIRST_LOOK_ROWS:
        # Overlap within a sample is overlap, and is usually there to be found.
        sampled = _search(data, spread_sample(len(data), _FIRST_LOOK_ROWS), zooms=1)
        if sampled.witness:
            return sampled
    rows = np.arange(len(data))
    found = _search(data, rows, zooms=1)
    if found.separable is None:
        found = _overlap_without_derived_parts(data)
    for attempt in range(_ATTEMPTS):
        if found.separable is None:
            found = _search(data, rows, attempt, zooms=1 if attempt else _ZOOMS)
    if found.separable is None and candidate is not None and separates(data.raw, data.y, unscaled):
        return Separability(separator=candidate)
    return found


def _by_logistic(data: Dataset) -> Separability:
    X, y = data.raw, data.y
    if len(X) < 2 * data.features:  # then the usual search is quick
        return Separability()
    centre, span = X.mean(axis=0), np.maximum(np.ptp(X, axis=0), 1e-150)
    weights, pulls = logistic(signed_rows((X - centre) / span, y))
    w = weights[:-1] / span * (np.ptp(X, axis=0) > 0)
    if found := _if_it_separates(data, X, y, w, weights[-1] - w @ centre):
        return found
    rows = np.flatnonzero(pulls > 1e-4)
    shares = shares_near(X[rows], y[rows], pulls[rows]) if len(rows) else None
    if shares is None:
        return Separability()
    return Separability(witness=Witness(shares @ data.X[rows] / 2, rows, shares))


def _if_it_separates(data: Dataset, X: Floats, y: Ints, w: Floats, b: float) -> Separability | None:
    """For unscaled rows X. The separator is given in the dataset's own units."""
    if not separates(X, y, np.append(w, b)):
        return None
    return Separability(separator=np.append(w * data.scale, b + w @ data.offset))


def _overlap_without_derived_parts(data: Dataset) -> Separability:
    """A column computed from others differs from its formula by rounding, which stalls a proof."""
    plain = without_derived_parts(data.raw)
    if not plain.size or np.array_equal(plain, data.raw):
        return Separability()
    stand_in = _stand_in(plain, data.y)
    for attempt in range(_ATTEMPTS):
        if witness := _search(stand_in, np.arange(len(data)), attempt, zooms=1).witness:
            point = witness.shares @ data.X[witness.rows] / 2
            return Separability(witness=replace(witness, point=point))
    return Separability()


def _search(data: Dataset, rows: Ints, attempt: int = 0, zooms: int = _ZOOMS) -> Separability:
    X, y = (data.raw, data.y) if len(rows) == len(data) else (data.raw[rows], data.y[rows])
    low, span = X.min(axis=0), np.ptp(X, axis=0)
    centre, basis = low + span / 2, np.diag(1 / np.maximum(np.where(span > 0, span, 1), 1e-150))
    for _ in range(zooms):
        moved = (X - centre) @ basis
        signed = signed_rows(moved, y)
        lengths = np.sqrt(np.einsum("ij,ij->i", signed, signed))
        if attempt:
            # A witness can rest on rows that line up only after rounding. Other lengths for the
            # rows pose the same question, but lead the solver to another witness.
            lengths *= np.random.default_rng(attempt).lognormal(size=len(rows))
        signed /= lengths[:, None]
        found = nearest_hull_point(signed)

        w = basis @ found.direction[:-1]
        b = found.direction[-1] - w @ centre
        if separated := _if_it_separates(data, X, y, w, b):
            return separated
        if witness := _witness(data, rows, found):
            return Separability(witness=witness)
        shift, stretch = _zoom(moved[found.rows])
        centre, basis = X[found.rows[shift]], basis @ stretch
        if np.abs(basis).max() > 1e50 / max(span.max(), 1e-100):
            break
    return Separability()


def _witness(data: Dataset, rows: Ints, found: HullPoint) -> Witness | None:
    support = rows[found.rows[np.argsort(-found.shares, kind="stable")]]
    # On data with many ties, the solver also gives crumbs of weight to rows that it does not need.
    needed = int(np.count_nonzero(found.shares > 1e-11 * found.shares.max()))
    for count in sorted({needed, len(support)}):
        shares = overlap_shares(data.raw[support[:count]], data.y[support[:count]])
        if shares is not None:
            support = support[:count]
            break
    if shares is None:
        return None
    order = np.argsort(support[shares > 0])
    support, shares = support[shares > 0][order], shares[shares > 0][order]
    return Witness(shares @ data.X[support] / 2, support, shares)


def _zoom(close_calls: Floats) -> tuple[int, Floats]:
    """Centre on the rows that defeated the solver, and magnify where they are thinnest."""
    middle = int(np.abs(close_calls - close_calls.mean(axis=0)).sum(axis=1).argmin())
    _, spread, axes = np.linalg.svd(close_calls - close_calls[middle])
    gain = np.ones(len(axes))
    rank = min(len(spread), len(close_calls) - 1)
    gain[:rank] = 1 / np.clip(spread[:rank], 1e-5, 1)
    return middle, axes.T * gain

"""A long exposure: each pixel shaded by the share of the recent states that call it positive."""

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.arrays import Floats, Ints, Numbers, Pixels, Values
from perceptron_viz.draw.views import Plane
from perceptron_viz.draw.window import Window, corner_scores

_BAND = 11  # a band is 2 ** _BAND steps of share, so that all the bands fit 16 bits

# For each row of pixels: where each boundary crosses, the share's change there, and its start.
Crossings = tuple[Numbers, Numbers, Values]


def expose(
    weights: Floats,
    shares: Floats,
    plane: Plane,
    window: Window,
    size: tuple[int, int],
    bands: NDArray[np.uint32],
) -> Pixels:
    """Along a row of pixels the share changes only where a line crosses, so sort the crossings."""
    width, height = size
    steps = np.round(shares * ((len(bands) - 1) << _BAND)).astype(np.int16)
    find = _curves_crossings if plane.is_curved else _lines_crossings
    crossings, signed_steps, at_the_left = find(weights, steps, plane, window, size)

    # A crossing's column and its change of share are two halves of a number: one sort orders both.
    events = np.empty((height, crossings.shape[1] + 1), dtype="<i4")
    changes, columns = events.view("<i2")[:, 0::2], events.view("<i2")[:, 1::2]
    changes[:, 0], changes[:, 1:] = at_the_left + (1 << _BAND) // 2, signed_steps
    columns[:, 0], columns[:, 1:] = -1, np.clip(crossings, 0, width, out=crossings)
    events.sort(axis=1)
    # Adding up whole events adds up their changes too, in a quarter of the time.
    levels = np.cumsum(events, axis=1, dtype=np.int32).astype(np.int16) >> _BAND

    begins_a_run = np.ones(levels.shape, dtype=bool)
    np.not_equal(levels[:, 1:], levels[:, :-1], out=begins_a_run[:, 1:])
    rows, runs = np.divmod(np.flatnonzero(begins_a_run), levels.shape[1])
    lengths = np.diff(rows * width + np.maximum(columns[rows, runs], 0), append=width * height)
    return np.repeat(bands.take(levels[rows, runs], mode="clip"), lengths).reshape(height, width)


def _lines_crossings(
    weights: Floats, steps: Ints, plane: Plane, window: Window, size: tuple[int, int]
) -> Crossings:
    width, height = size
    scores = corner_scores(window, plane.lines(weights))
    scores = (scores / np.maximum(np.abs(scores).max(axis=1, keepdims=True), 1e-300)).astype("f4")
    bottom_left, bottom_right, _, top_left = scores.T
    slope = bottom_right - bottom_left
    slope[np.abs(slope) < 1e-12] = 1e-12
    down = (np.arange(height, dtype="f4")[:, None] + 0.5) / height
    crossings = down * ((top_left - bottom_left) * width / slope)
    crossings += 0.5 - top_left * width / slope
    return crossings, np.where(slope > 0, steps, -steps), steps[slope < 0].sum()


def _curves_crossings(
    weights: Floats, steps: Ints, plane: Plane, window: Window, size: tuple[int, int]
) -> Crossings:
    """Along a row the score is a parabola, at^2 + bt + c, which three of its values fix."""
    (width, height), box = size, window.box
    down = box.top + box.height * (np.arange(height) + 0.5) / height
    spots = np.stack(np.meshgrid([box.left, box.centre[0], box.right], down, indexing="ij"), axis=2)
    scores = np.einsum("ijk,lk->ijl", plane.rows_at(window.to_data(spots)), weights)
    left, middle, right = scores / np.maximum(np.abs(scores).max(axis=(0, 1)), 1e-300)
    a, b, c = 2 * (left + right) - 4 * middle, 4 * middle - 3 * left - right, left
    a[np.abs(a) < 1e-9] = 1e-9
    # With no roots, both crossings fall on the vertex and cancel.
    vertex, reach = -b / (2 * a), np.sqrt(np.maximum(b * b - 4 * a * c, 0)) / np.abs(2 * a)
    outside = np.where(a > 0, steps, -steps)
    crossings = np.hstack([vertex - reach, vertex + reach]) * width + 0.5
    return crossings, np.hstack([-outside, outside]), np.maximum(outside, 0).sum(axis=1)

"""A long exposure: each pixel shaded by the share of the recent states that call it positive."""

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.arrays import Floats, Pixels
from perceptron_viz.draw.window import Window, corner_scores

_BAND = 11  # a band is 2 ** _BAND steps of share, so that all the bands fit 16 bits


def expose(
    window: Window, lines: Floats, shares: Floats, size: tuple[int, int], bands: NDArray[np.uint32]
) -> Pixels:
    """Along a row of pixels the share changes only where a line crosses, so sort the crossings."""
    width, height = size
    scores = corner_scores(window, lines)
    scores = (scores / np.maximum(np.abs(scores).max(axis=1, keepdims=True), 1e-300)).astype("f4")
    bottom_left, bottom_right, _, top_left = scores.T
    slope = bottom_right - bottom_left
    slope[np.abs(slope) < 1e-12] = 1e-12
    down = (np.arange(height, dtype="f4")[:, None] + 0.5) / height
    crossings = down * ((top_left - bottom_left) * width / slope)
    crossings += 0.5 - top_left * width / slope

    # A crossing's column and its change of share are two halves of a number: one sort orders both.
    events = np.empty((height, len(lines) + 1), dtype="<i4")
    changes, columns = events.view("<i2")[:, 0::2], events.view("<i2")[:, 1::2]
    signed_shares = np.round(shares * np.sign(slope) * ((len(bands) - 1) << _BAND))
    at_the_left = (1 << _BAND) / 2 - signed_shares[signed_shares < 0].sum()
    changes[:] = np.append(at_the_left, signed_shares).astype(np.int16)
    columns[:, 0], columns[:, 1:] = -1, np.clip(crossings, 0, width, out=crossings)
    events.sort(axis=1)
    levels = np.cumsum(changes, axis=1, dtype=np.int16) >> _BAND

    begins_a_run = np.ones(levels.shape, dtype=bool)
    np.not_equal(levels[:, 1:], levels[:, :-1], out=begins_a_run[:, 1:])
    rows, runs = np.divmod(np.flatnonzero(begins_a_run), levels.shape[1])
    lengths = np.diff(rows * width + np.maximum(columns[rows, runs], 0), append=width * height)
    return np.repeat(bands.take(levels[rows, runs], mode="clip"), lengths).reshape(height, width)

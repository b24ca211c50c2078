"""A range of data shown in a box, and straight lines cut to it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Bools, Floats
from perceptron_viz.draw.box import Box

_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], dtype=bool)


@dataclass(frozen=True, eq=False)
class Window:
    box: Box
    low: Floats
    high: Floats
    is_log: bool = False  # then `low` and `high` are the logarithms of the limits

    @cached_property
    def corners(self) -> Floats:
        return np.where(_UNIT_SQUARE, self.high, self.low)

    @cached_property
    def zoom(self) -> Floats:
        """Page units for each data unit. The page's y runs downwards."""
        return np.asarray(np.array([self.box.width, -self.box.height]) / (self.high - self.low))

    @property
    def is_square(self) -> bool:
        """Whether both axes have one scale, so that angles are true."""
        return bool(abs(self.zoom[0] / self.zoom[1] + 1) < 0.01)

    def to_page(self, points: Floats) -> Floats:
        values = np.log10(np.maximum(points, 10**self.low)) if self.is_log else points
        return np.asarray((values - self.low) * self.zoom + [self.box.left, self.box.bottom])

    def to_data(self, points: Floats) -> Floats:
        values = (points - [self.box.left, self.box.bottom]) / self.zoom + self.low
        return np.asarray(10**values if self.is_log else values)

    def towards(self, other: "Window", progress: float) -> "Window":
        """Part of the way through a zoom that looks steady: the scale changes by equal ratios."""
        if progress in (0, 1):
            return other if progress else self
        span, other_span = self.high - self.low, other.high - other.low
        now = span * (other_span / span) ** progress
        is_zoomed = np.abs(span - other_span) > 1e-9 * span
        share = np.divide(span - now, span - other_span, out=np.full(2, progress), where=is_zoomed)
        low = other.low + (1 - share) * (self.low - other.low)
        return replace(self, low=low, high=low + now)


def window_around(points: Floats, box: Box, inner: Box, stretch: float) -> Window:
    """The window of `box` that puts the points inside `inner`.

    Its axes share one scale unless they would differ by more than `stretch`.
    """
    low, high = points.min(axis=0), points.max(axis=0)
    centre, span = (low + high) / 2, high - low
    span = np.where(span == 0, span.max() or np.abs(centre).max() or 1.0, span)
    # A span near the rounding of its own position, or near underflow, cannot be drawn.
    span = np.maximum(span, np.maximum(1e-11 * np.abs(centre), 1e-150))
    per_unit = span / [inner.width, inner.height]
    if per_unit.max() <= stretch * per_unit.min():
        per_unit[:] = per_unit.max()
    corner = centre - per_unit * [inner.centre[0] - box.left, box.bottom - inner.centre[1]]
    return Window(box, corner, corner + per_unit * [box.width, box.height])


def corner_scores(window: Window, lines: Floats) -> Floats:
    """For each line (a, b, c), ax + by + c at the corners, anticlockwise from the bottom left."""
    return np.asarray(lines[:, :2] @ window.corners.T + lines[:, 2:])


def split(window: Window, lines: Floats) -> tuple[Floats, Floats]:
    """On the page: each line's two ends, and the five corners of its positive side. NaN: none."""
    corners, here = window.box.corners[::-1], corner_scores(window, lines)
    following = [1, 2, 3, 0]
    there = here[:, following]
    crosses = (here > 0) != (there > 0)
    along = np.divide(here, here - there, out=np.zeros_like(here), where=crosses)
    crossings = corners + along[:, :, None] * (corners[following] - corners)

    outline, on_outline = np.empty((len(lines), 8, 2)), np.empty((len(lines), 8), dtype=bool)
    outline[:, 0::2], outline[:, 1::2] = corners, crossings
    on_outline[:, 0::2], on_outline[:, 1::2] = here > 0, crosses
    return _packed(crossings, crosses, 2), _packed(outline, on_outline, 5)


def _packed(points: Floats, kept: Bools, count: int) -> Floats:
    """The kept points of each row moved to its front, then NaN."""
    order = np.argsort(~kept, axis=1, kind="stable")[:, :count]
    hidden = np.where(kept[:, :, None], points, np.nan)
    return np.asarray(hidden[np.arange(len(points))[:, None], order])


def present(points: Floats) -> Floats:
    return np.asarray(points[~np.isnan(points[:, 0])])

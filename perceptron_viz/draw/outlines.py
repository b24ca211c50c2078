"""A boundary on the page, straight or curved, and the region on its positive side."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from contourpy import FillType, LineType, contour_generator

from perceptron_viz.arrays import Floats
from perceptron_viz.draw.views import Plane
from perceptron_viz.draw.window import Window, present, split


@dataclass(frozen=True)
class Outline:
    paths: list[Floats]  # none if it is out of view, and two for a hyperbola
    positive: Floats  # one polygon, with no corners if that side is out of view


def outline_of(weights: Floats, plane: Plane, window: Window, cells: int = 120) -> Outline:
    """A curve is traced on a grid of so many `cells` a side."""
    if not plane.is_curved:
        (ends,), (positive,) = split(window, plane.lines(weights[None]))
        return Outline([] if np.isnan(ends[0, 0]) else [ends], present(positive))
    across, down, rows = _grid(plane, window, cells)
    scores = np.einsum("ijk,k->ij", rows, weights / (np.abs(weights).max() or 1))
    tracer = contour_generator(
        across, down, scores, line_type=LineType.Separate, fill_type=FillType.OuterOffset
    )
    paths = [np.asarray(path) for path in tracer.lines(0)]
    if not paths:
        return Outline([], window.box.corners[: 4 if scores.max() > 0 else 0])
    filled: Any = tracer.filled(0, np.inf)
    rings = [ring for each, at in zip(*filled, strict=True) for ring in np.split(each, at[1:-1])]
    # Islands and holes become one polygon, joined by bridges of no width.
    return Outline(paths, np.vstack([part for ring in rings for part in (ring, rings[0][:1])]))


@lru_cache(maxsize=8)
def _grid(plane: Plane, window: Window, cells: int) -> tuple[Floats, Floats, Floats]:
    box = window.box
    across = np.linspace(box.left, box.right, cells + 1)
    down = np.linspace(box.top, box.bottom, cells + 1)
    return across, down, plane.rows_at(window.to_data(np.stack(np.meshgrid(across, down), axis=2)))


def clipped(polygon: Floats, line: Floats) -> Floats:
    """The part of a convex polygon where ax + by + c > 0."""
    scores, corners = polygon @ line[:2] + line[2], []
    for here in range(len(polygon)):
        there = (here + 1) % len(polygon)
        if scores[here] > 0:
            corners.append(polygon[here])
        if (scores[here] > 0) != (scores[there] > 0):
            along = scores[here] / (scores[here] - scores[there])
            corners.append(polygon[here] + along * (polygon[there] - polygon[here]))
    return np.array(corners).reshape(-1, 2)

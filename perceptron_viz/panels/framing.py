"""Which part of the plane a picture shows."""

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.views import Plane, plane_for
from perceptron_viz.draw.window import Window, window_around
from perceptron_viz.panels.panel import Setting

_MOST_GROWTH = 0.65  # of the view on any side, to take in a tip of w or a line
_MOST_TOLD_STATES = 24


def close_up(setting: Setting, plane: Plane, box: Box) -> Window:
    stretch = 12 if setting.is_square else 1.5
    return window_around(plane.extent, box, _inner(setting, box, 0.06), stretch)


def wide_view(setting: Setting, plane: Plane, box: Box) -> Window:
    """The rows and the origin, with the tips of w and the lines that are near enough."""
    if setting.window:
        return setting.window
    if not plane.holds_origin:
        room = 0.1 if plane.is_curved and len(plane.data) < 30 else 0.05  # to see the curve go by
        return window_around(plane.extent, box, _inner(setting, box, room), stretch=1.5)
    planes = [plane_for(run.history.data, setting.view) for run in setting.peers]
    extents = [each.extent for each in planes if each] or [plane.extent]
    points = np.vstack([*extents, np.zeros(2)])
    low, high = points.min(axis=0), points.max(axis=0)
    span = np.where(high > low, high - low, (high - low).max())
    reach = _MOST_GROWTH * np.maximum(span, np.minimum(span.max(), 3 * span))
    wanted = np.vstack([_told_points(setting, plane), 0.1 * span, -0.1 * span])
    is_near = ((low - reach <= wanted) & (wanted <= high + reach)).all(axis=1)
    return window_around(np.vstack([points, wanted[is_near]]), box, _inner(setting, box, 0), 7)


def _told_points(setting: Setting, plane: Plane) -> Floats:
    """For each state shown as a sum: the tip of w, and its line's point nearest the rows."""
    steps = sorted({moment.target for moment in setting.moments if moment.target and moment.grown})
    steps = steps if setting.medium == "film" else [moment.step for moment in setting.moments]
    if setting.peers:  # every run must arrive at the same view
        steps = [1, 2]
    points = [np.empty((0, 2))]
    for history in (run.history for run in setting.peers or [setting.run]):
        weights = history.weights(np.minimum(steps[:_MOST_TOLD_STATES], len(history)).astype(int))
        lines = plane.lines(weights)
        points.append(lines[:, :2] / history.settings.eta)
        lines = lines[np.abs(lines[:, :2]).max(axis=1) > 1e-100]
        normals, centre = lines[:, :2], plane.extent.mean(axis=0)
        heights = (normals @ centre + lines[:, 2]) / (normals**2).sum(axis=1)
        if setting.run.cycle and not setting.peers:
            points.append(centre - heights[:, None] * normals)
    return np.vstack(points)


def _inner(setting: Setting, box: Box, more: float) -> Box:
    """Where the rows may lie: clear of the ticks and names along a film's edges."""
    across, down = more * box.width, more * box.height
    if setting.medium == "film":
        k = min(1, box.height / 600)
        return box.inset(96 * k + across, 64 * k + down, 64 * k + across, 76 * k + down)
    across, down = across + 0.1 * box.width, down + 0.1 * box.height
    return box.inset(across, down, across, down)

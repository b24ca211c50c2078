"""The boundary in a plane, with a tint for what each side is called."""

from dataclasses import replace

import numpy as np

from perceptron_viz.base.arrays import Floats
from perceptron_viz.draw.exposure import expose
from perceptron_viz.draw.marks import Image, Line, Mark, Region, faded
from perceptron_viz.draw.theme import Theme, packed
from perceptron_viz.draw.views import Plane
from perceptron_viz.draw.window import Window, present, split
from perceptron_viz.story.moments import Pose


def sides(
    pose: Pose, plane: Plane, window: Window, theme: Theme, scale: float
) -> tuple[list[Mark], list[Mark]]:
    """The marks that lie under everything else, and the line."""
    moment = pose.moment
    if pose.is_a_fade:
        (old_tints, old_line), (new_tints, new_line) = (
            state_marks(weights, plane, window, theme, True) for weights in (pose.old, pose.new)
        )
        # The new tints cover the old, unless there are none to do so.
        tints = faded(old_tints, 1 if new_tints else 1 - moment.swing)
        tints += faded(new_tints, moment.swing)
        line = faded(old_line, 1 - moment.swing) + faded(new_line, moment.swing)
    else:
        tints, line = state_marks(pose.drawn, plane, window, theme, moment.shown < 1)
    if moment.blur and not plane.is_projection:
        weights, shares = pose.exposure
        # The bands' edges are soft, so a quarter of the pixels will do.
        size = round(window.box.width * scale / 2), round(window.box.height * scale / 2)
        pixels = expose(window, plane.lines(weights), shares, size, packed(theme.bands()))
        tints = [Image("exposure", window.box, pixels)]
        # A mean drifts by less than a pixel a frame. Whole pixels spare the file those changes.
        line = [
            replace(mark, points=mark.points.round()) for mark in line if isinstance(mark, Line)
        ]
    return faded(tints, moment.shown), faded(line, moment.shown)


def state_marks(
    weights: Floats, plane: Plane, window: Window, theme: Theme, is_see_through: bool
) -> tuple[list[Mark], list[Mark]]:
    line = plane.lines(weights[None])
    (ends,), (positive,) = split(window, line)
    lines: list[Mark] = []
    if not np.isnan(ends[0, 0]):
        width = 2.5 if plane.is_projection or window.box.height < 300 else 4
        lines.append(Line("boundary", ends, theme.ink, width, dashed=plane.is_projection))
    # The rows of a projection do not lie in its plane, so its sides say nothing about them.
    if plane.is_projection or not line.any():
        return [], lines
    whole = window.box.corners
    if not lines:
        sign = "negative" if np.isnan(positive[0, 0]) else "positive"
        return [Region(f"{sign} side", whole, getattr(theme, f"{sign}_tint"))], []
    # An opaque tint can simply lie under the other, which is quicker to paint.
    negative = present(split(window, -line)[1][0]) if is_see_through else whole
    return [
        Region("negative side", negative, theme.negative_tint, is_edge_covered=True),
        Region("positive side", present(positive), theme.positive_tint, is_edge_covered=True),
    ], lines


def pivot(pose: Pose, plane: Plane) -> Floats:
    """The point that the recent lines come nearest to sharing."""
    weights, shares = pose.exposure
    lines = plane.lines(weights)
    lines /= max(float(np.abs(lines).max()), 1e-300)
    products = (lines[:, :2].T * shares) @ lines
    # Lines that all agree share every point; then take the one nearest the origin.
    pull = 1e-4 * np.trace(products) + 1e-300
    return np.asarray(np.linalg.solve(products[:, :2] + pull * np.eye(2), -products[:, 2]))

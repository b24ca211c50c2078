"""The boundary in a plane, with a tint for what each side is called."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from perceptron_viz.arrays import Floats, Pixels, any_in_row
from perceptron_viz.draw.colours import mixed, packed
from perceptron_viz.draw.exposure import expose
from perceptron_viz.draw.marks import Image, Line, Mark, Region, faded
from perceptron_viz.draw.outlines import outline_of
from perceptron_viz.draw.theme import Theme
from perceptron_viz.draw.views import Plane
from perceptron_viz.draw.window import Window
from perceptron_viz.story.moments import Pose


def sides(
    pose: Pose, plane: Plane, window: Window, theme: Theme, scale: float
) -> tuple[list[Mark], list[Mark]]:
    """The marks that lie under everything else, and the line."""
    moment = pose.moment
    if pose.is_a_fade:
        states = [(pose.old, 1 - moment.swing), (pose.new, moment.swing)]
    else:
        states = [(pose.drawn, 1.0)]
    states = [(weights, share * moment.shown) for weights, share in states]
    tints, line = state_marks(states, plane, window, theme, is_tinted=not moment.blur)
    if moment.blur and not plane.is_projection:
        weights, shares = pose.exposure
        # The bands' edges are soft, so a quarter of the pixels will do.
        size = round(window.box.width * scale / 2), round(window.box.height * scale / 2)
        pixels = expose(weights, shares, plane, window, size, _packed_bands(theme))
        tints = faded([Image("exposure", window.box, pixels)], moment.shown)
        # A mean drifts by less than a pixel a frame. Whole pixels spare the file those changes.
        if not plane.is_curved:
            line = [replace(m, points=m.points.round()) for m in line if isinstance(m, Line)]
    return tints, line


@lru_cache(maxsize=8)
def _packed_bands(theme: Theme) -> Pixels:
    return packed(theme.bands())


def state_marks(
    states: Sequence[tuple[Floats, float]],
    plane: Plane,
    window: Window,
    theme: Theme,
    is_tinted: bool = True,
) -> tuple[list[Mark], list[Mark]]:
    """The tints and the line of one state, or of two in a fade, each with its opacity.

    States fade only when they have one line between them, so two opaque regions always do.
    """
    states = [(weights, opacity) for weights, opacity in states if opacity > 0]
    if not states:
        return [], []
    weights = np.array([weights for weights, _ in states])
    opacities = np.array([opacity for _, opacity in states])
    has_line = any_in_row(weights[:, :-1])
    leader = weights[len(weights) - 1 - has_line[::-1].argmax()]
    outline = outline_of(leader, plane, window)
    width = 2.5 if plane.is_projection or window.box.height < 300 else 4
    opacity = min(1.0, float(opacities[has_line].sum()))
    drawn: list[Mark] = [
        Line("boundary", path, theme.ink, width, plane.is_projection, opacity)
        for path in outline.paths
    ]
    # The rows of a projection do not lie in its plane, so its sides say nothing about them.
    if plane.is_projection or not is_tinted or not weights.any():
        return [], drawn

    def side(sign: int, corners: Floats) -> Region:
        """What each state calls this side of the leader's line, mixed."""
        agrees = sign * np.sign(weights[:, :-1] @ np.sign(leader[:-1]))
        calls = np.where(has_line, agrees, np.sign(weights[:, -1]))
        shares = [float(opacities[calls == call].sum()) for call in (-1, 1)]
        colour = mixed(theme.paper, (theme.negative_tint, theme.positive_tint), shares)
        name = "positive side" if sign > 0 else "negative side"
        return Region(name, corners, colour, is_edge_covered=True)

    if not drawn:
        return [side(1 if len(outline.positive) else -1, window.box.corners)], []
    return [side(-1, window.box.corners), side(1, outline.positive)], drawn


def has_margin_edges(pose: Pose, plane: Plane) -> bool:
    if not pose.history.settings.update_margin or plane.is_projection or pose.moment.to_answer:
        return False
    return bool(pose.drawn[:-1].any()) and not pose.is_a_fade


def margin_edges(pose: Pose, plane: Plane, window: Window, theme: Theme) -> list[Mark]:
    """Where the score is plus or minus the update margin. A row must get beyond its own."""
    moment, margin = pose.moment, pose.history.settings.update_margin
    if not has_margin_edges(pose, plane):
        return []
    opacity = moment.shown * (moment.blur.settled if moment.blur else 1)
    edges: list[Mark] = []
    for sign, colour in zip((-1, 1), theme.classes, strict=True):
        shifted = np.append(pose.drawn[:-1], pose.drawn[-1] - sign * margin)
        for path in outline_of(shifted, plane, window).paths:
            edges.append(Line(f"margin {sign:+d}", path, colour, 2, dashed=True))
    return faded(edges, opacity)


def pivot(pose: Pose, plane: Plane) -> Floats:
    """The point that the recent lines come nearest to sharing."""
    weights, shares = pose.exposure
    lines = plane.lines(weights)
    lines /= max(float(np.abs(lines).max()), 1e-300)
    products = (lines[:, :2].T * shares) @ lines
    # Lines that all agree share every point; then take the one nearest the origin.
    pull = 1e-4 * np.trace(products) + 1e-300
    return np.asarray(np.linalg.solve(products[:, :2] + pull * np.eye(2), -products[:, 2]))

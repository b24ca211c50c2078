"""The inspector's picture: the films' own marks, and where the moving ones are at every step.

A mark with no points of its own takes them from the track of its name, or else from the rows.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.arrays import Floats, Ints, Numbers, any_in_row, spread_sample
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.marks import Arrow, Line, Mark, Region, Text
from perceptron_viz.draw.outlines import outline_of
from perceptron_viz.draw.views import View, plane_for
from perceptron_viz.draw.window import Window, split
from perceptron_viz.explain.causes import is_far_from_origin
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.panels.boundary import BoundaryPanel
from perceptron_viz.panels.catalogue import rows_panel
from perceptron_viz.panels.distance import DistancePanel
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.story.moments import Moment
from perceptron_viz.web.plain_marks import THEME, Plain, as_plain

PAGE = Box(0, 0, 760, 560)
SUBUNITS, HIDDEN = 8, -32768  # positions are whole eighths of a unit, which fits 16 bits
MOST_CURVES = 1500  # steps; each has its curve traced
_CURVE_CELLS, _CURVE_POINTS = 48, 400
_NOWHERE = np.empty((0, 2))


class Picture:
    """One view of the rows. `zoom` is 1 for a close-up that leaves out the origin."""

    def __init__(self, setting: Setting, zoom: int = 0) -> None:
        self.panel, self._zoom = rows_panel(setting), zoom
        self._history, self._data = self.panel.history, self.panel.data
        self._plane = self.panel.plane if isinstance(self.panel, BoundaryPanel) else None
        self.is_curved = bool(self._plane and self._plane.is_curved)
        self._has_arrows = bool(self._plane and self._plane.holds_origin and not zoom)

    @property
    def _window(self) -> Window:
        panel = self.panel
        return panel.window if isinstance(panel, DistancePanel) else panel.views[self._zoom].window

    def describe(self) -> Plain:
        panel, theme, box = self.panel, THEME, self.panel.box
        dots: list[Mark] = []
        if isinstance(panel, BoundaryPanel):
            scenery = panel.scenery(self._zoom, 1)
            size, still = scenery.size, [scenery.guides, scenery.dots, scenery.axes, scenery.names]
        else:
            size, still = panel.size, [panel.scale]
        dots += panel.dots(_NOWHERE, np.empty(0, dtype=np.int64), size)
        is_cut = bool(self._plane and self._plane.is_projection)
        under: list[Mark] = [
            Region("negative side", _NOWHERE, theme.negative_tint),
            Region("positive side", _NOWHERE, theme.positive_tint),
            Line("other", _NOWHERE, theme.muted, 2, dashed=True),
            Line("answer", _NOWHERE, theme.culprit, 3, dashed=True),
            Line("boundary", _NOWHERE, theme.ink, 4, dashed=is_cut),
            Arrow("old w", _NOWHERE, theme.faded, 5),
            Arrow("x", _NOWHERE, theme.culprit, 5),
            Arrow("w", _NOWHERE, theme.accent, 5),
        ]
        culprit = panel.thick_ring(_NOWHERE, size)
        chosen = replace(
            culprit, name="chosen", edge=theme.accent, size=culprit.size + 12, edge_width=3
        )
        name = Text("w name", words("label.w"), 0, 0, theme.accent, 26, True, "center", theme.paper)
        over = [
            *dots,
            panel.thin_rings(_NOWHERE, size),
            culprit,
            chosen,
            *([name] if self._has_arrows else []),
        ]
        return {
            "box": [box.left, box.top, box.width, box.height],
            "under": as_plain(under),
            "still": as_plain(still),
            "over": as_plain(over),
            "level": None if self._plane else float(self._window.to_page(np.zeros(2))[1]),
        }

    def places(self) -> NDArray[np.int16]:
        """Of every row. In the distance view they lie so only while there is no boundary."""
        if isinstance(self.panel, BoundaryPanel):
            return _packed(self._window.to_page(self.panel.plane.points)[None])
        no_weights = np.zeros((1, self._data.features + 1))
        return _packed(self.panel.places(no_weights, np.arange(len(self._data))))

    def tracks(self, steps: Ints) -> Iterator[tuple[str, Numbers]]:
        history = self._history
        weights = history.weights(steps)
        named = self._sides(weights)
        if history.answer.kind != "last" and self._plane:
            answers = history.weights_of(history.answer.states(steps))
            named["answer"] = self._sides(answers)["boundary"]
        if self._has_arrows and isinstance(self.panel, BoundaryPanel):
            origin, old, new = self.panel.arrows.tips(
                history.weights(np.maximum(steps - 1, 0)), weights
            )
            along = new - origin
            lengths = np.hypot(*along.T)[:, None]
            beside = origin + 0.6 * along + 20 * along[:, ::-1] * [1, -1] / np.maximum(lengths, 1)
            named["old w"], named["w"] = np.stack([origin, old], 1), np.stack([origin, new], 1)
            named["w name"] = np.where(lengths > 24, beside, np.nan)[:, None]
        yield from ((name, _packed(points)) for name, points in named.items())
        if not self._plane:  # the page's height for each unit of score, so that every row fits
            largest = np.abs(weights @ history.signed_rows.T).max(axis=1)
            reach = self._window.zoom[1] * any_in_row(weights[:, :-1])
            yield "stretch", reach / np.maximum(largest, 1e-300)

    def _sides(self, weights: Floats) -> dict[str, Floats]:
        plane, window = self._plane, self._window
        if plane is None:
            has_line = any_in_row(weights[:, :-1])[:, None]
            boundary, positive = split(
                window, np.where(has_line, [0, 1, 0], weights[:, -1:] * [0, 0, 1])
            )
        elif plane.is_curved:
            boundary, positive = self._curves(weights)
        else:
            boundary, positive = split(window, plane.lines(weights))
        is_tinted = (any_in_row(weights) & (plane is None or not plane.is_projection))[
            :, None, None
        ]
        return {
            "negative side": np.where(is_tinted, window.box.corners, np.nan),
            "positive side": np.where(is_tinted, positive, np.nan),
            "boundary": boundary,
        }

    def _curves(self, weights: Floats) -> tuple[Floats, Floats]:
        """A gap in a path, as NaN, lifts the pen."""
        assert self._plane
        gap = np.full((1, 2), np.nan)
        boundary, positive = np.full((2, len(weights), _CURVE_POINTS, 2), np.nan)
        for index, state in enumerate(weights):
            outline = outline_of(state, self._plane, self._window, _CURVE_CELLS)
            curve = np.vstack([*(part for path in outline.paths for part in (path, gap)), gap])
            for track, points in (boundary, curve), (positive, outline.positive):
                kept = points[spread_sample(len(points), _CURVE_POINTS)]
                track[index, : len(kept)] = kept
        return boundary, positive


def pictures_for(found: Diagnosis, view: View, window: Window | None = None) -> list[Picture]:
    """Far from the origin, a second picture shows the rows close up."""
    data, last = found.history.data, len(found.history)
    setting, plane = Setting(found, THEME, PAGE, [Moment(last)], view), plane_for(data, view)
    if window or not (plane and plane.holds_origin and is_far_from_origin(data)):
        return [Picture(replace(setting, window=window))]
    left, right = PAGE.columns(0.8, 1, gap=8)
    return [
        Picture(replace(setting, box=left, is_named=False)),
        Picture(replace(setting, box=right, moments=[Moment(last, zoom=1)]), zoom=1),
    ]


def _packed(points: Floats) -> NDArray[np.int16]:
    page = np.clip((points * SUBUNITS).round(), -30000, 30000)
    return np.where(np.isnan(page), HIDDEN, page).astype(np.int16)

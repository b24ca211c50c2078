"""The rows' picture for the inspector: its still part, and where its marks are at every step."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from perceptron_viz.arrays import Floats, Ints, any_in_row, spread_sample
from perceptron_viz.draw.marks import Mark
from perceptron_viz.draw.outlines import outline_of
from perceptron_viz.draw.theme import Theme
from perceptron_viz.draw.views import View, plane_for
from perceptron_viz.draw.window import Window, split
from perceptron_viz.explain.causes import is_far_from_origin
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.formats.stream import as_rgba
from perceptron_viz.panels.boundary import BoundaryPanel
from perceptron_viz.panels.catalogue import rows_panel
from perceptron_viz.panels.distance import MOST_ROWS, DistancePanel
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.render.layout import Page
from perceptron_viz.render.pixels import Painter
from perceptron_viz.story.moments import Moment

WIDTH, HEIGHT = 680, 580
SUBUNITS = 8  # positions are whole eighths of a unit, which fits 16 bits
HIDDEN = -32768
_SHRINK = 0.76  # a page is read from nearer than a slide
_PAGE = Page((2 * WIDTH, 2 * HEIGHT), 2 * _SHRINK)
_ARROW = 70
MOST_CURVES = 1500  # steps; each has its curve traced
_CURVE_CELLS, _CURVE_POINTS = 48, 400

Track = NDArray[np.int16]


def notes() -> list[str]:
    return ["", words("label.no_line"), words("label.out_of_view")]


class Tracks:
    def __init__(self, run: Diagnosis, theme: Theme, view: View, steps: tuple[int, int]) -> None:
        self._history, data, box = run.history, run.history.data, _PAGE.box.shrunk(4)
        plane = plane_for(data, view)
        self.is_curved = bool(plane and plane.is_curved)
        moments = [
            Moment(step, shown=0) for step in (steps if plane else range(steps[0], steps[1] + 1))
        ]
        setting = Setting(run, theme, box, moments, view, "figure", is_named=False)
        settings = [setting]
        if plane and plane.holds_origin and is_far_from_origin(data):
            left, right = box.columns(0.8, 1)
            settings = [
                replace(setting, box=left, heading=words("plot.from_origin")),
                replace(
                    setting,
                    box=right,
                    heading=words("plot.close_up"),
                    moments=[Moment(0, shown=0, zoom=1)],
                ),
            ]
        elif plane and plane.is_projection:
            settings = [replace(setting, heading=words("label.projection"))]
        self._panels = list(map(rows_panel, settings))
        self.marked = spread_sample(len(data), MOST_ROWS)
        # The rows that can be clicked: all of them, unless each needs a position at every step.
        self.located: Ints = np.arange(len(data)) if plane else self.marked

    def still_png(self) -> bytes:
        marks: list[Mark] = []
        for panel in self._panels:
            assert panel.axes
            if isinstance(panel, BoundaryPanel):
                marks += panel.marks(panel.setting.moments[0])
            else:
                marks += panel.axes.outside(panel.theme, panel.box)
        painter = Painter(_PAGE, None)
        painter.paint(_PAGE.box, marks)
        Image.fromarray(as_rgba(painter.pixels)).save(png := io.BytesIO(), format="png")
        return png.getvalue()

    def describe(self) -> list[dict[str, Any]]:
        """Each panel's box, from the bottom left, and the look of its marks."""
        described = []
        for panel in self._panels:
            box, is_plane = panel.inside, isinstance(panel, BoundaryPanel)
            at = self._places(panel, np.zeros((1, panel.data.features + 1)), self.marked)[0]
            size = _SHRINK * panel.dot_size(at)[0]
            looks: dict[str, dict[str, Any]] = {
                "negative": {"kind": "tint", "colour": "negative_tint"},
                "positive": {"kind": "tint", "colour": "positive_tint"},
                "ghost": {"colour": "culprit", "width": 2.5, "dashed": True},
                "boundary": {"colour": "ink", "width": 3},
                "w": {"colour": "accent", "width": 3.5},
                "w_head": {"colour": "accent"},
                "class0": {"colour": "negative", "size": size, "marker": "^"},
                "class1": {"colour": "positive", "size": size},
                "errors": {"colour": "ink", "width": 1.4, "size": 1.3 * size + 4},
                "culprit": {"colour": "culprit", "width": 3.5, "size": 1.3 * size + 13},
            }
            unused = ["class0", "class1"] if is_plane else ["ghost", "w", "w_head"]
            unused += ["w", "w_head"] if self.is_curved else []
            bounds = np.array([box.left, _PAGE.box.height - box.bottom, box.width, box.height])
            kept = {name: look for name, look in looks.items() if name not in unused}
            described.append({"box": (_SHRINK * bounds).tolist(), "marks": kept})
        return described

    def at_steps(self, steps: Ints) -> Iterator[tuple[str, Track]]:
        history = self._history
        weights = history.weights(steps)
        has_line = any_in_row(weights[:, :-1])
        # The row of the update into each step, and of the one out of the last; -1 for none.
        nearby = history.rows[max(steps[0] - 1, 0) : steps[-1] + 1]
        culprits = np.pad(nearby, (int(steps[0] == 0), 1), constant_values=-1)
        for index, panel in enumerate(self._panels):
            named = _sides(panel, weights)
            if history.answer.kind != "last" and isinstance(panel, BoundaryPanel):
                answers = history.weights_of(history.answer.states(steps))
                named["ghost"] = _sides(panel, answers)["boundary"]
            for name, rows in (
                ("last", culprits[: len(steps)]),
                ("next", culprits[1:][: len(steps)]),
            ):
                distinct, which = np.unique(rows, return_inverse=True)
                at = self._places(panel, weights, distinct)
                at = at[np.arange(len(rows)) % len(at), which]
                named[f"{name}_culprit"] = np.where(rows[:, None] >= 0, at, np.nan)[:, None]
            if isinstance(panel, DistancePanel):
                named["rows"] = self._places(panel, weights, self.located)
            yield from ((f"{index}.{name}", _packed(points)) for name, points in named.items())
        is_hidden = np.isnan(named["boundary"][:, 0, 0])
        yield "note", np.where(has_line, 2 * is_hidden, 1).astype(np.int16)

    def fixed(self) -> Iterator[tuple[str, Track]]:
        for index, panel in enumerate(self._panels):
            if isinstance(panel, BoundaryPanel):
                yield f"{index}.rows", _packed(self._places(panel, np.empty(0), self.located))

    def _places(self, panel: BoundaryPanel | DistancePanel, weights: Floats, rows: Ints) -> Floats:
        """Steps x rows x (x, y), with a single step for rows that never move."""
        if isinstance(panel, DistancePanel):
            return panel.places(weights, rows)
        return _window(panel).to_page(panel.plane.points[rows][None])


def _window(panel: BoundaryPanel | DistancePanel) -> Window:
    assert panel.axes
    return panel.axes.window


def _sides(panel: BoundaryPanel | DistancePanel, weights: Floats) -> dict[str, Floats]:
    window = _window(panel)
    if isinstance(panel, BoundaryPanel) and panel.plane.is_curved:
        return _curved_sides(panel, weights)
    if isinstance(panel, DistancePanel):
        has_line = any_in_row(weights[:, :-1])[:, None]
        lines = np.where(has_line, [0, 1, 0], weights[:, -1:] * [0, 0, 1])
    else:
        lines = panel.plane.lines(weights)
    ends, positive = split(window, lines)
    is_tinted = any_in_row(lines) & (
        isinstance(panel, DistancePanel) or not panel.plane.is_projection
    )
    named = {
        "negative": np.where(is_tinted[:, None, None], window.box.corners, np.nan),
        "positive": np.where(is_tinted[:, None, None], positive, np.nan),
        "boundary": ends,
    }
    if isinstance(panel, BoundaryPanel):
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            normal = lines[:, :2] / np.abs(lines[:, :2]).max(axis=1, keepdims=True) / window.zoom
            normal /= np.hypot(*normal.T)[:, None]
        tail, side = ends.mean(axis=1), 9 * normal[:, ::-1] * [1, -1]
        base = tail + (_ARROW - 20) * normal
        named["w"] = np.stack([tail, base + normal], axis=1)
        named["w_head"] = np.stack([tail + _ARROW * normal, base + side, base - side], axis=1)
    return named


def _curved_sides(panel: BoundaryPanel, weights: Floats) -> dict[str, Floats]:
    """A gap in a path, as NaN, lifts the pen."""
    window, gap = _window(panel), np.full((1, 2), np.nan)
    boundary, positive = np.full((2, len(weights), _CURVE_POINTS, 2), np.nan)
    for index, state in enumerate(weights):
        outline = outline_of(state, panel.plane, window, _CURVE_CELLS)
        curve = np.vstack([*(part for path in outline.paths for part in (path, gap)), gap])
        for track, points in (boundary, curve), (positive, outline.positive):
            kept = points[spread_sample(len(points), _CURVE_POINTS)]
            track[index, : len(kept)] = kept
    negative = np.where(any_in_row(weights)[:, None, None], window.box.corners, np.nan)
    return {"negative": negative, "positive": positive, "boundary": boundary}


def _packed(points: Floats) -> Track:
    page = np.clip((points * _SHRINK * SUBUNITS).round(), -30000, 30000)
    return np.where(np.isnan(page), HIDDEN, page).astype(np.int16)

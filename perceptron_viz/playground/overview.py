"""A whole run in one picture: its long exposure, its answer, and the proof of its verdict."""

from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_viz.arrays import Floats, Ints, spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.shown import feature_labels
from perceptron_viz.draw.axes import Axes, zero_lines
from perceptron_viz.draw.exposure import expose
from perceptron_viz.draw.marks import Line, Mark
from perceptron_viz.draw.outlines import outline_of
from perceptron_viz.draw.theme import BANDS
from perceptron_viz.draw.views import Plane, plane_for
from perceptron_viz.draw.window import Window
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.panels import hulls
from perceptron_viz.panels.rows import class_dots, dot_size
from perceptron_viz.web.plain_marks import THEME, as_plain
from perceptron_viz.words.messages import joined, message

_EXPOSURE_SIZE, _EXPOSED_STATES = (380, 280), 300
_CURVE_CELLS = 60


def as_trained(window: Window, data: Dataset) -> Window:
    """The same part of the page, in the units that the perceptron sees."""
    low, high = data.unlifted.transform([window.low, window.high])
    return replace(window, low=low, high=high)


def overview(data: Dataset, window: Window, found: Diagnosis | None) -> dict[str, Any]:
    """Until there are points of both classes, there is no run to show."""
    at, seen = window.to_page(data.original.raw), as_trained(window, data)
    first, second, *_ = feature_labels(data)
    under, notes, exposure = zero_lines(seen, THEME), list[str](), None
    if found:
        plane = plane_for(data, None)
        assert plane
        lines, notes = _answer_and_proof(found, plane, seen, at)
        under, exposure = under + lines, _exposure(found, plane, seen)
    notes += [] if all(map(window.box.holds, at)) else ["out_of_view"]
    size = max(dot_size(at, len(at), window.box)[0], 16 * (len(at) < 30)) if len(at) else 0
    return {
        "exposure": exposure,
        "under": as_plain([*under, *Axes(seen, "", (first, second)).inside(THEME)]),
        "points": as_plain(class_dots(at, data.y, size, THEME)),
        "places": at.round(1).tolist(),
        "size": size,
        "note": str(joined(*(message(f"play.note.{each}") for each in notes))) if notes else "",
    }


def _answer_and_proof(
    found: Diagnosis, plane: Plane, window: Window, at: Floats
) -> tuple[list[Mark], list[str]]:
    """The marks, and the keys of the notes that explain them."""

    def line(name: str, weights: Floats, colour: str, dashed: bool) -> list[Mark]:
        paths = outline_of(weights, plane, window, _CURVE_CELLS).paths
        return [Line(name, path, colour, 4, dashed) for path in paths]

    history = found.history
    under = line("boundary", history.answer.weights, THEME.ink, False)
    notes = [found.answer] if under else []
    notes += ["exposure"] if len(history) > 1 else []
    if found.errors and (separator := found.separator):
        under += line("separator", np.append(separator["w"], separator["b"]), THEME.accent, True)
        notes.append("separator")
    # Hulls in the picture are no proof about curves, or about lines through the origin.
    elif found.witness and history.settings.bias and not plane.is_curved:
        under += hulls.hulls(at, history.data.y, THEME)
        under.append(hulls.star(window.to_page(found.witness.point), THEME))
        notes.append("hulls")
    return under, notes


def _exposure(found: Diagnosis, plane: Plane, window: Window) -> dict[str, Any] | None:
    """Along the rows of pixels: runs of one band, and their lengths."""
    updates = len(found.history)
    steps: Ints = 1 + spread_sample(updates, _EXPOSED_STATES) if updates else np.zeros(1, int)
    weights = found.history.weights(steps)
    weights = weights[weights.any(axis=1)]  # zero weights call no spot anything
    if not len(weights):
        return None
    shares, numbers = np.full(len(weights), 1 / len(weights)), np.arange(BANDS, dtype=np.uint32)
    bands = expose(weights, shares, plane, window, _EXPOSURE_SIZE, numbers).ravel()
    starts = np.append(0, np.flatnonzero(bands[1:] != bands[:-1]) + 1)
    lengths = np.diff(starts, append=len(bands))
    return {"size": _EXPOSURE_SIZE, "bands": bands[starts].tolist(), "lengths": lengths.tolist()}

"""The margin and Novikoff's bound, with the bias as an extra coordinate of 1, if there is one."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_viz.arrays import Floats, Ints, Numbers
from perceptron_viz.explain.hull import nearest_hull_point
from perceptron_viz.learn.history import History
from perceptron_viz.progress import working


@dataclass(frozen=True)
class Margin:
    """What one separator guarantees about a run."""

    gamma: float
    direction: Floats  # the separator, of length 1
    closest_rows: Ints
    is_widest: bool = False


def margin_of(history: History, separator: Floats) -> Margin:
    direction = separator / np.abs(separator).max()
    direction /= np.linalg.norm(direction)
    scores = history.signed_rows @ direction
    gamma = float(scores.min())
    return Margin(gamma, direction, np.flatnonzero(scores <= gamma + 1e-6 * abs(gamma)))


@working("Finding the widest margin")
def widest_margin(history: History, separator: Floats) -> Margin | None:
    """The widest margin or, where floats cannot find it, that of the known `separator`."""
    rows = history.signed_rows
    known = margin_of(history, separator)
    found = nearest_hull_point(rows, known.direction)
    direction = found.direction * np.append(np.ones(history.data.features), history.settings.bias)
    if direction.any():
        solved = margin_of(history, direction)
        if solved.gamma >= known.gamma * (1 - 1e-9) and solved.gamma > 0:
            # No margin can exceed the length of any point in the hull.
            ceiling = np.linalg.norm(found.shares @ rows[found.rows])
            is_widest = bool(ceiling <= solved.gamma * (1 + 1e-4))
            return Margin(solved.gamma, solved.direction, np.sort(found.rows), is_widest)
    return known if known.gamma > 1e-150 * history.radius > 0 else None


def _stride(history: History) -> float:
    """An update adds at most (eta * this)^2 to the squared length. With no update margin, R."""
    settings = history.settings
    return math.hypot(history.radius, math.sqrt(2 * settings.update_margin / settings.eta))


def envelopes(history: History, margin: Margin | None, steps: Numbers) -> tuple[Floats, Floats]:
    """The proof's lower and upper limits on the length of (w, b) after each of `steps`."""
    eta, start = history.settings.eta, history.weights([0])[0]
    lower = start @ margin.direction + eta * margin.gamma * steps if margin else 0.0 * steps
    upper = np.sqrt(start @ start + (eta * _stride(history)) ** 2 * steps.astype(float))
    return np.maximum(lower, 0), upper


def update_bound(history: History, margin: Margin) -> float | None:
    """Where the envelopes cross. From zero, (R^2 + 2 * update_margin / eta) / gamma^2."""
    with np.errstate(over="ignore", invalid="ignore"):
        start = history.weights([0])[0] / history.settings.eta / margin.gamma
        along = float(start @ margin.direction)
        half = np.square(_stride(history) / margin.gamma) / 2 - along
        bound = float(half + np.hypot(half, np.sqrt(max(start @ start - along * along, 0))))
    return bound if math.isfinite(bound) else None

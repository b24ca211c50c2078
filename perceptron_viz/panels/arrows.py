"""An update as a vector sum: the wrong point's arrow joins the tip of w."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_viz.arrays import Floats, Values
from perceptron_viz.draw.labels import following
from perceptron_viz.draw.marks import Arrow, Line, Mark, Text
from perceptron_viz.draw.theme import Theme
from perceptron_viz.draw.views import Plane
from perceptron_viz.draw.window import Window
from perceptron_viz.panels.panel import words
from perceptron_viz.story.moments import Pose
from perceptron_viz.story.names import point_name
from perceptron_viz.story.sums import follows_rule
from perceptron_viz.words.messages import say

_OFFSET = 17  # between arrows that would otherwise lie on one line
_EDGE = 46  # kept clear for the ticks


@dataclass
class Sum:
    marks: list[Mark]
    labels: list[Text]


class Arrows:
    """Arrows are in steps of eta, so that a point's arrow reaches the point at any rate."""

    def __init__(self, plane: Plane, window: Window, theme: Theme, eta: float) -> None:
        self._plane, self._window, self._theme, self._eta = plane, window, theme, eta
        self._origin = window.to_page(np.zeros(2))
        box = window.box.shrunk(min(_EDGE, window.box.height / 10))
        self._room_before = np.maximum(self._origin - box.corners[0], 10)  # left and up
        self._room_after = np.maximum(box.corners[2] - self._origin, 10)
        self._width = 5 if window.box.height > 300 else 3.5

    def at(self, pose: Pose) -> Sum:
        moment, theme, origin = pose.moment, self._theme, self._origin
        old, new, now = self._on_page(np.array([pose.old, pose.new, pose.drawn]))
        size, side = self._fitting(now), 1.0
        result, name, is_named = Sum([], []), words("label.w"), 1.0
        if moment.culprit is not None and moment.grown > 0 and moment.cleared < 1:
            # The whole triangle shrinks together, so it is still a true sum.
            joined = moment.grown * (1 - moment.cleared)
            size += joined * (min(self._fitting(old), self._fitting(new)) - size)
            old, new = size * old, size * new
            # Each w keeps its name on the side that faces away from the correction.
            correction = (old + new) / 2 + _way_out(old, new)[1]
            old_side, new_side = (-1.0 if _left_of(v) @ correction > 0 else 1.0 for v in (old, new))
            side += joined * ((new_side if moment.swing else old_side) - side)
            if moment.swing:
                name, is_named = words("label.new_w"), min(1, 3 * moment.swing)
                self._add_old_w(result, old, old_side, 1 - moment.cleared)
            self._add_correction(result, pose, old, new)
        vector = (size * now).round() if moment.blur else size * now
        points = np.array([origin, origin + vector])
        result.marks.append(Arrow("w", points, theme.accent, self._width))
        name = words("label.shrunk", name=name) if size < 0.999 else name
        result.labels.insert(0, self._label(name, vector, side, theme.accent, is_named))
        return result

    def _add_old_w(self, result: Sum, old: Floats, side: float, opacity: float) -> None:
        points, theme = np.array([self._origin, self._origin + old]), self._theme
        result.marks.append(Arrow("old w", points, theme.faded, self._width, opacity=opacity))
        result.labels.append(self._label(words("label.old_w"), old, side, theme.muted, opacity))

    def _add_correction(self, result: Sum, pose: Pose, old: Floats, new: Floats) -> None:
        moment, theme, origin, data = pose.moment, self._theme, self._origin, pose.history.data
        assert moment.culprit is not None
        left = 1 - moment.cleared
        is_added = data.y[moment.culprit] > 0
        point = self._window.to_page(self._plane.points[moment.culprit]) - origin
        start = np.array([np.zeros(2), moment.grown * point])
        end = np.array([old, new] if is_added else [new, old])
        name = f"{'+' if is_added else '−'}{say(point_name(data, moment.culprit))}"
        if not follows_rule(pose.history, moment.step + 1):
            name = words("sum.logged")
        outwards, aside = _way_out(old, new)
        ends = origin + start + moment.carry * (end + aside - start)
        turned = 0.0 if is_added else moment.carry
        arrow = Arrow("x", ends, theme.culprit, self._width, (turned, 1 - turned), left)
        if aside.any() and np.hypot(*(new - old)) > 1 and moment.carry == 1:
            for tip in origin + end:
                tie = np.array([tip, tip + aside])
                result.marks.append(Line("tie", tie, theme.culprit, 1.5, opacity=left))
        result.marks.append(arrow)
        label = Text("x", name, 0, 0, theme.culprit, 26, True, halo=theme.paper)
        label = following(label, ends.mean(axis=0), outwards, 8, self._window.box)
        is_seen = min(1, float(np.hypot(*(ends[1] - ends[0]))) / 30)
        result.labels.insert(0, replace(label, opacity=left * moment.carry * is_seen))

    def tips(self, old: Floats, new: Floats) -> tuple[Floats, Floats, Floats]:
        """For many updates: the origin, and the old and new tips, shrunk alike until both fit."""
        old, new = self._on_page(old), self._on_page(new)
        size = np.minimum(self._fitting(old), self._fitting(new))[:, None]
        return self._origin + 0 * old, self._origin + size * old, self._origin + size * new

    def _on_page(self, weights: Floats) -> Floats:
        with np.errstate(over="ignore"):
            vector = weights[..., :-1] @ self._plane.basis.T / self._eta * self._window.zoom
        return np.asarray(np.clip(vector, -1e150, 1e150))

    def _fitting(self, vector: Floats) -> Values:
        """The part of the vector that stays in the picture."""
        room = np.where(vector > 0, self._room_after, self._room_before)
        return (room / np.maximum(np.abs(vector), 1e-9)).min(axis=-1, initial=1)

    def _label(self, name: str, vector: Floats, side: float, colour: str, opacity: float) -> Text:
        """Beside a long arrow's middle, or a short one's tip: on its left for a `side` of 1."""
        length = float(np.hypot(*vector))
        long = min(max((length - 70) / 80, 0), 1)
        direction = side * _left_of(vector) + (1 - abs(side) + 0.4 * (1 - long)) * vector
        label = Text(name, name, 0, 0, colour, 26, True, halo=self._theme.paper)
        beside = self._origin + (1 - 0.45 * long) * vector
        label = following(label, beside, direction, 7, self._window.box)
        opacity *= 1 - long * (1 - side**2)  # it fades while it changes sides, across the shaft
        return replace(label, opacity=opacity * min(1, length / 12))


def _left_of(vector: Floats) -> Floats:
    return np.array([vector[1], -vector[0]])


def _way_out(old: Floats, new: Floats) -> tuple[Floats, Floats]:
    """Away from the triangle's inside, and how far the correction must be moved to be seen."""
    normal = _left_of(new - old) / max(float(np.hypot(*(new - old))), 1e-9)
    height = float(normal @ old)
    if abs(height) > _OFFSET:
        return np.sign(height) * normal, np.zeros(2)
    longer = max(old, new, key=lambda vector: float(np.hypot(*vector)))
    outwards = normal if normal @ _left_of(longer) < 0 else -normal
    return outwards, outwards * (_OFFSET - float(outwards @ old))

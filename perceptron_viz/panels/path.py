"""A cycle's states as points in (w1, w2, b), turned so that no edge hides another."""

from itertools import combinations, pairwise, product

import numpy as np

from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.draw.fonts import shortened
from perceptron_viz.draw.labels import Placer
from perceptron_viz.draw.marks import SMALL, Arrow, Dots, Line, Mark, Text
from perceptron_viz.draw.window import window_around
from perceptron_viz.panels.panel import Panel, Setting, words
from perceptron_viz.story.moments import Moment, Pose
from perceptron_viz.story.single import MOST_RING_STATES
from perceptron_viz.story.sums import written

_MOST_STATES = 400
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class PathPanel(Panel):
    """With no cycle it shows the last few updates. With many weights, the two that vary most."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        cycle, theme, end = setting.run.cycle, self.theme, len(self.history)
        if cycle:
            self._steps = range(cycle.lead_in, cycle.lead_in + min(cycle.period, _MOST_STATES) + 1)
            key = "plot.path" if cycle.period <= _MOST_STATES else "plot.long_path"
            heading = words(key, count=_MOST_STATES)
        else:
            self._steps = range(max(0, end - 3), end + 1)
            heading = words("plot.no_loop", updates=len(self._steps) - 1)
        weights = self.history.weights(self._steps)
        varied = np.sort(np.argsort(-np.ptp(weights[:, :-1], axis=0), kind="stable")[:2])
        self._columns = [*varied, -1]
        values = weights[:, self._columns]
        self._low, self._span = values.min(axis=0), np.ptp(values, axis=0)
        self._span[self._span == 0] = 1
        cube = (values - self._low) / self._span
        self._directions = clearest_directions(cube[: MOST_RING_STATES + 1])
        box = self.box.inset(top=36)
        inner = box.inset(0.24 * box.width, 0.12 * box.height, 0.24 * box.width, 0.22 * box.height)
        self._window = window_around(cube @ self._directions, box, inner, stretch=9)

        at, placer = self._places(weights), Placer(box)
        title = Text(
            "heading", shortened(heading, SMALL, box.width), box.left, box.top - 20, theme.ink
        )
        self._still: list[Mark] = [title, *self._compass(varied, placer)]
        placer.avoid_path(at)
        placer.avoid(at, 16)
        if len(at) > MOST_RING_STATES + 1:
            self._still += [Line("path", at, theme.culprit, 1.5), Dots("states", at, theme.ink, 6)]
            return
        for tail, tip in pairwise(at):
            short = 11 * (tip - tail) / max(float(np.hypot(*(tip - tail))), 22)
            self._still.append(Arrow("update", np.array([tail, tip - short]), theme.culprit, 3.5))
        self._still.append(Dots("states", at, theme.ink, 14))
        for place, (w, b) in list(zip(at, written(list(values)), strict=True))[bool(cycle) :]:
            label = Text("state", f"({w.strip('()')}; {b})", 0, 0, theme.ink)
            self._still += placer.beside(label, place[None], [18, 28, 44])

    def _places(self, weights: Floats) -> Floats:
        cube = (weights[:, self._columns] - self._low) / self._span
        return self._window.to_page(cube @ self._directions)

    def _compass(self, varied: Ints, placer: Placer) -> list[Mark]:
        """Which way each weight grows."""
        names = [*(f"w{index + 1}".translate(_SUBSCRIPTS) for index in varied), "b"]
        centre, marks = np.array([self.box.left + 76, self.box.bottom - 66]), list[Mark]()
        tips = centre + 44 * self._directions * [1, -1]
        for tip in tips:
            marks.append(Arrow("compass", np.array([centre, tip]), self.theme.faded, 1.5))
            placer.avoid_path(np.array([centre, tip]))
        for name, tip in zip(names, tips, strict=True):
            marks += placer.beside(
                Text("compass", name, 0, 0, self.theme.muted), tip[None], [5, 10]
            )
        return marks

    def marks(self, moment: Moment) -> list[Mark]:
        if self.setting.medium != "film" or moment.blur or moment.step not in self._steps:
            return self._still
        pose = Pose(self.history, moment)
        here = self._places((pose.old + moment.swing * (pose.new - pose.old))[None])
        return [*self._still, Dots("here", here, None, 28, "o", self.theme.accent, 5)]


def clearest_directions(states: Floats) -> Floats:
    """Directions on the page for the weights and b that keep each edge farthest from the others."""
    if states.shape[1] == 2:
        return np.eye(2)
    along = np.linspace(0.15, 0.85, 8)[:, None, None]
    on_edges = (states[:-1] + along * np.diff(states, axis=0)).reshape(-1, 3)
    edge = np.tile(np.arange(len(states) - 1), len(along))
    are_apart = edge[:, None] != edge

    def clearance(directions: Floats) -> float:
        flat = on_edges @ directions
        flat /= max(float(np.ptp(flat, axis=0).max()), 1e-9) if len(flat) else 1
        distances = np.linalg.norm(flat[:, None] - flat, axis=2)[are_apart]
        # No two axes, and no two edges that meet, may lie along each other.
        sines = [_sine(*pair) for pair in combinations(directions, 2)]
        edges = np.diff(states, axis=0) @ directions
        corners = [
            _sine(edge, after)
            for edge, after in zip(edges, np.roll(edges, -1, axis=0), strict=True)
        ]
        is_readable = np.linalg.norm(directions, axis=1).min() > 0.45 and min(sines) > 0.45
        return float(distances.min(initial=9)) * (0.1 + min(corners, default=0)) * is_readable

    turns, tilts = np.radians(np.arange(15, 360, 15)), np.radians([20, 30, 40, 50, 60])
    options = [
        np.array(
            [
                [np.cos(t), -np.sin(e) * np.sin(t)],
                [np.sin(t), np.sin(e) * np.cos(t)],
                [0, np.cos(e)],
            ]
        )
        for t, e in product(turns, tilts)
    ]
    return max(options, key=clearance)


def _sine(first: Floats, second: Floats) -> float:
    lengths = float(np.hypot(*first) * np.hypot(*second))
    return abs(float(first[0] * second[1] - first[1] * second[0])) / max(lengths, 1e-12)

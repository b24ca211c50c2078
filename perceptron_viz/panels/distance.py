"""The main picture for many features: each row's signed distance from the boundary.

No projection can mislead here. A row is above the line exactly when it scores above zero.
"""

import numpy as np

from perceptron_viz.arrays import Floats, Ints, spread_sample
from perceptron_viz.draw.axes import Axes
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import shortened
from perceptron_viz.draw.labels import Placer, giving_way, in_turn
from perceptron_viz.draw.marks import SMALL, Group, Line, Mark, Region, Text, faded
from perceptron_viz.draw.views import principal_plane
from perceptron_viz.draw.window import Window, window_around
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.panels.rows import RowsPanel
from perceptron_viz.story.moments import Moment, Pose
from perceptron_viz.story.names import class_name

MOST_ROWS = 600  # and as many wrong ones besides
_ARRIVED = 0.6  # rows reach their distances this far into a fade, and then the sides appear


class DistancePanel(RowsPanel):
    """With no boundary there are no distances, so the rows then lie as the data spreads most."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.plane = principal_plane(self.data)
        self.sample = spread_sample(len(self.data), MOST_ROWS)
        self._is_film = setting.medium == "film"
        # A film rescales as it goes. Stills share one scale, which holds the farthest row of any.
        self._reach = 1.0 if self._is_film else self._farthest_distance() or 1.0
        spread = self.plane.points[:, 1]
        self._spread = spread / (np.abs(spread).max() or 1) * 0.8 * self._reach
        self._fills_box = self._is_film and self.box.width > 500
        across = words("label.spread")
        if self._fills_box:
            self.axes = Axes(self._window(self.box), "", (across, ""), (False, False))
            ticks = self.axes.inside(self.theme)
        elif self._is_film:
            self.axes = self.framed(self._window, words("label.distance"), ticked=(False, False))
            ticks = self.axes.outside(self.theme, self.box)
        else:
            labels = across, words("label.distance")
            self.axes = self.framed(self._window, "", labels=labels, ticked=(False, True))
            ticks = self.axes.outside(self.theme, self.box)
        self.window = self.axes.window
        sides = [self._side_name(sign) for sign in (1, -1)]
        self.scale = Group("axes", (*giving_way(ticks, sides), *sides))
        bare = self._at(np.zeros(self.data.features + 1), self.sample)
        self.size = self.dot_size(bare)[0]
        placer = Placer(self.window.box)
        placer.avoid(bare, self.size)
        self._names = (
            self.name_classes(placer, bare, self.sample, self.size) if setting.is_named else []
        )

    def _farthest_distance(self) -> float:
        steps = np.unique([moment.step for moment in self.setting.moments])
        rows = np.arange(len(self.data)) if len(steps) <= 50 else self.sample
        weights, reach = self.history.weights(steps), 0.0
        if self.setting.moments[-1].to_answer:
            weights = self.history.answer.weights[None]
        for part in np.array_split(weights, len(steps) * len(rows) // 10**6 + 1):
            distances = np.abs(self._distances(part, rows))
            reach = max(reach, float(np.nan_to_num(distances).max(initial=0)))
        return reach

    def _window(self, box: Box) -> Window:
        (left, _), (right, _) = self.plane.extent
        corners = np.array([[left, -self._reach], [right, self._reach]])
        edge = min(86, box.height / 6)
        return window_around(corners, box, box.inset(1.2 * edge, edge, edge / 2, edge), stretch=1)

    def _side_name(self, sign: int) -> Text:
        box = self.window.box
        name = words("label.side", name=class_name(self.data, sign))
        y = box.top + 22 if sign > 0 else box.bottom - (58 if self._fills_box else 20)
        text, colour = shortened(name, SMALL, box.width - 24, True), self.colour(sign)
        return Text(
            f"side {sign:+d}",
            text,
            box.right - 12,
            y,
            colour,
            SMALL,
            True,
            "right",
            self.theme.paper,
        )

    def _distances(self, weights: Floats, rows: Ints) -> Floats:
        """States x rows. NaN for a state with no boundary."""
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            scaled = weights / np.abs(weights[:, :-1]).max(axis=1, keepdims=True)
            w, b = scaled[:, :-1], scaled[:, -1:]
            return np.asarray(
                (w @ self.data.X[rows].T + b) / np.linalg.norm(w, axis=1, keepdims=True)
            )

    def places(self, weights: Floats, rows: Ints) -> Floats:
        """States x rows x (x, y)."""
        heights = self._distances(weights, rows)
        heights = np.where(np.isnan(heights), self._spread[rows], heights)
        across = np.broadcast_to(self.plane.points[rows, 0], heights.shape)
        return self.window.to_page(np.stack([across, heights], axis=2))

    def _at(self, weights: Floats, rows: Ints) -> Floats:
        at: Floats = self.places(weights[None], rows)[0]
        if self._is_film and weights[:-1].any():
            w, b = np.split(weights / np.abs(weights).max(), [-1])
            scores = self.data.X @ w + b
            heights = scores[rows] / (np.abs(scores).max() or 1)
            at[:, 1] = self.window.to_page(np.column_stack([heights, heights]))[:, 1]
        return at

    def _located(self, pose: Pose, rows: Ints) -> tuple[Floats, float]:
        """Where the rows are, and how far the boundary has come into being."""
        moment = pose.moment
        states = (pose.old, pose.new) if pose.is_a_fade else (pose.drawn, pose.drawn)
        start = self._at(states[0], rows)
        end = self._at(states[1], rows) if pose.is_a_fade else start
        had_line, has_line = (float(state[:-1].any()) for state in states)
        presence = moment.shown * (had_line + moment.swing * (has_line - had_line))
        if presence == 1:
            return start + moment.swing * (end - start), presence
        bare, measured = self._at(0 * pose.old, rows), end if has_line else start
        return bare + min(1, presence / _ARRIVED) * (measured - bare), presence

    def marks(self, moment: Moment) -> list[Mark]:
        pose = Pose(self.history, moment)
        wrong = (
            [(rows[:MOST_ROWS], ringed) for rows, ringed in pose.wrong()] if moment.shown else []
        )
        culprit = np.array([] if moment.culprit is None else [moment.culprit], dtype=np.int64)
        rows = np.unique(np.concatenate([self.sample, culprit, *(each for each, _ in wrong)]))
        at, presence = self._located(pose, rows)
        ringed = [at[np.searchsorted(rows, each)] for each, _ in wrong]

        tinted = (presence - _ARRIVED) / (1 - _ARRIVED)
        texts = self._notes(moment, tinted > 0)
        for place in at[np.isin(rows, culprit)]:
            texts += self.culprit_label(pose, place, np.array([1, -1.0]), self.size)
        texts = in_turn(texts)
        fixed = [*faded([self.scale], tinted), *faded(self._names, 1 - 8 * presence)]
        return [
            *faded(self._sides(), tinted),
            *self.dots(at, rows, self.size),
            *self.rings(pose, wrong, ringed, self.size),
            *giving_way(fixed, texts),
            *texts,
        ]

    def _notes(self, moment: Moment, is_measured: bool) -> list[Text]:
        notes = [words("label.fitted")] if self._fills_box and is_measured else []
        if moment.blur:
            notes.append(words("label.mean_distance"))
        if len(self.sample) < len(self.data):
            notes.append(words("label.sample", shown=len(self.sample), rows=len(self.data)))
        box = self.window.box
        return self.notes(
            notes, Box(box.left + 12, box.top + (6 if self._fills_box else 40), 20, 20)
        )

    def _sides(self) -> list[Mark]:
        box, theme = self.window.box, self.theme
        level = float(self.window.to_page(np.zeros(2))[1])
        above = Box(box.left, box.top, box.width, level - box.top)
        below = Box(box.left, level, box.width, box.bottom - level)
        return [
            Region("positive side", above.corners, theme.positive_tint, is_edge_covered=True),
            Region("negative side", below.corners, theme.negative_tint, is_edge_covered=True),
            Line("boundary", below.corners[:2], theme.ink, 4 if box.height > 300 else 2.5),
        ]

"""Weight space: each row is a half-plane of the weights that get it right, and w walks among them.

With more than two weights this is a slice: the two that vary most, with the rest as they now are.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from perceptron_viz.arrays import Floats, any_in_row, spread_sample
from perceptron_viz.data.shown import feature_labels
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.colours import mixed
from perceptron_viz.draw.fonts import shortened
from perceptron_viz.draw.labels import following, in_turn
from perceptron_viz.draw.marks import SMALL, Arrow, Dots, Group, Line, Mark, Region, Text, faded
from perceptron_viz.draw.outlines import clipped
from perceptron_viz.draw.window import Window, present, split, window_around
from perceptron_viz.panels.panel import Panel, Setting, words
from perceptron_viz.story.moments import Moment, Pose
from perceptron_viz.story.names import has_letters, point_name
from perceptron_viz.words.messages import say

_FEW_ROWS, _MOST_LINES = 12, 60
_MOST_JOINED, _MOST_STATES = 40, 500


class WeightSpacePanel(Panel):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        first, last = setting.span or (0, len(self.history))
        self._steps = np.union1d(first + spread_sample(last - first + 1, _MOST_STATES), [last])
        weights = self.history.weights(self._steps)
        varied = np.argsort(-np.ptp(weights[:, :-1], axis=0), kind="stable")[:2]
        self._shown = np.append(np.sort(varied), self.data.features)[:2]  # b, if one is missing
        self._walk, self._rows = weights[:, self._shown], spread_sample(len(self.data), _MOST_LINES)
        names = [words("label.weight_of", feature=name) for name in feature_labels(self.data)]
        labels = tuple([*names, words("label.bias")][index] for index in self._shown)
        labels = ("", "") if self.box.height < 320 else labels
        self.axes = self.framed(self._window_in, words(self._heading_key()), labels=labels)
        self._window = self.axes.window
        self._ticks = Group("axes", tuple(self.axes.outside(self.theme, self.box)))

    def _heading_key(self) -> str:
        has_margin = bool(self.history.settings.update_margin)
        if self.box.width > 700 and has_letters(self.data) and not has_margin:
            return "plot.weight_key"
        if len(self.data) > _FEW_ROWS:
            return "plot.weight_lines"
        return "plot.weight_margin" if has_margin else "plot.weight_space"

    def _window_in(self, box: Box) -> Window:
        points = np.vstack([self._walk, np.zeros(2)])
        inner = box.shrunk(0.2 * min(box.width, box.height))
        return window_around(np.vstack([points, -0.3 * points]), box, inner, stretch=12)

    def marks(self, moment: Moment) -> list[Mark]:
        pose = Pose(self.history, moment)
        limits = self._limits(pose.drawn)
        shades, lines, names = self._half_planes(limits, moment)
        region, notes = self._solutions(limits)
        if held := self._held_weights(pose.drawn):
            notes.insert(0, self._label("slice", held, self.theme.ink, self._window.box.corners[1]))
        for row in np.flatnonzero(~any_in_row(self.history.signed_rows[self._rows]))[:1]:
            text = words("label.at_origin", point=point_name(self.data, int(self._rows[row])))
            notes.append(self._label("origin", text, self.theme.ink, self._window.box.corners[1]))
        walk, name = self._walked(pose)
        texts = in_turn(
            [*notes, *([replace(name, opacity=moment.shown)] if moment.shown else []), *names]
        )
        return [*shades, *region, *lines, *faded(walk, moment.shown), self._ticks, *texts]

    def _limits(self, weights: Floats) -> Floats:
        """For each row (a, b, c), such that it causes no update where ax + by + c > 0."""
        rows, others = self.history.signed_rows, weights.copy()
        others[self._shown] = 0
        offsets = rows @ others - self.history.settings.update_margin
        return np.column_stack([rows[:, self._shown], offsets])

    def _held_weights(self, weights: Floats) -> str:
        if self.data.features > 2:
            return words("label.wide_slice")
        is_slice = self.data.features == 2 and self.history.settings.bias
        return words("label.slice", b=float(weights[-1])) if is_slice else ""

    def _half_planes(
        self, limits: Floats, moment: Moment
    ) -> tuple[list[Mark], list[Mark], list[Text]]:
        theme, window, is_few = self.theme, self._window, len(self.data) <= _FEW_ROWS
        shades, lines, names = list[Mark](), list[Mark](), list[Text]()
        rows = self._rows if moment.culprit is None else np.union1d(self._rows, [moment.culprit])
        for row, ends, wrong in zip(rows, *split(window, -limits[rows]), strict=True):
            is_culprit = row == moment.culprit and moment.cleared < 1
            colour = theme.culprit if is_culprit else theme.classes[int(self.data.y[row] > 0)]
            if is_few:
                shade = min(0.12, 0.4 / len(self.data))
                shades.append(Region(f"wrong for {row}", present(wrong), theme.muted, shade))
            if np.isnan(ends[0, 0]):
                continue
            width, opacity = (4, 1) if is_culprit else (2, 1) if is_few else (1, 0.5)
            lines.append(Line(f"row {row}", ends, colour, width, opacity=opacity))
            if is_culprit or has_letters(self.data):
                # Away from where w ends, an arrow points to the weights that get the row right.
                inwards = limits[row, :2] / np.abs(limits[row, :2]).max() / window.zoom
                inwards /= np.hypot(*inwards)
                near, far = ends[np.hypot(*(ends - window.to_page(self._walk[-1])).T).argsort()]
                foot = far + (0.08 + 0.06 * (row % 6)) * (near - far)
                lines.append(
                    Arrow(f"right for {row}", np.array([foot, foot + 22 * inwards]), colour, 2)
                )
                text = say(point_name(self.data, int(row)))
                names.append(self._label(f"row {row}", text, colour, foot + 22 * inwards, inwards))
        return shades, lines, names

    def _solutions(self, limits: Floats) -> tuple[list[Mark], list[Text]]:
        """Cut the view down by the row that excludes most of what is left, until none does."""
        window, theme = self._window, self.theme
        sizes = np.abs(limits[:, :2]) @ (window.high - window.low) + np.abs(limits[:, 2])
        region = window.corners if sizes.all() else np.empty((0, 2))
        while len(region):
            worst = (limits[:, :2] @ region.T + limits[:, 2:]).min(axis=1) / sizes
            if worst.min() > -1e-12:
                break
            region = clipped(region, limits[worst.argmin()])
        found = self.setting.run
        if found.separable is False and not found.is_hopeless:
            return [], []  # any solutions lie on the rows' own lines, and have no area
        if found.is_hopeless or len(region) < 3:
            text = words("label.no_solution" if found.is_hopeless else "label.none_in_view")
            return [], [self._label("no solution", text, theme.ink, window.box.corners[3])]
        corners = window.to_page(region)
        tint = mixed(theme.paper, [theme.accent], [2 / 9])
        # Between its middle and the corner that w is farthest from.
        far = corners[np.hypot(*(corners - window.to_page(self._walk[-1])).T).argmax()]
        spot = (far + corners.mean(axis=0)) / 2
        name = self._label("solutions", words("label.solutions"), theme.accent, spot)
        return [Region("solutions", corners, tint)], [name]

    def _walked(self, pose: Pose) -> tuple[list[Mark], Text]:
        theme, window, moment = self.theme, self._window, pose.moment
        past = window.to_page(self._walk[self._steps <= moment.step])
        here = window.to_page(pose.drawn[self._shown])
        marks: list[Mark] = []
        if len(self._steps) > _MOST_JOINED:
            marks.append(Dots("walk", past, theme.ink, 4, opacity=0.4))
        else:
            stops = past if moment.to_answer or moment.blur else np.vstack([past, here])
            marks += [Arrow("walk", np.array(leg), theme.ink, 2.5) for leg in pairwise(stops)]
        marks.append(Dots("w", here[None], theme.accent, 17, "o", theme.paper, 2))
        away = here - window.to_page(np.zeros(2)) + [0, -1e-3]
        return marks, self._label("w", words("label.w"), theme.accent, here, away, 12)

    def _label(
        self,
        name: str,
        text: str,
        colour: str,
        at: Floats,
        away: Floats | None = None,
        gap: float = 2,
    ) -> Text:
        box = self._window.box
        shown = shortened(text, SMALL, box.width - 16, bold=True)
        label = Text(name, shown, 0, 0, colour, bold=True, halo=self.theme.paper)
        return following(label, at, np.zeros(2) if away is None else away, gap, box)

"""The main picture for images: the wrong one is added to the weights, or taken from them."""

import math
import re

import numpy as np

from perceptron_viz.arrays import Floats, spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.colours import packed, rgb
from perceptron_viz.draw.fonts import shortened
from perceptron_viz.draw.marks import BODY, SMALL, Image, Line, Mark, Text, faded
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.panels.panel import Panel, Setting, words
from perceptron_viz.story.moments import Moment, Pose
from perceptron_viz.story.names import class_name, point_name
from perceptron_viz.words.messages import say

_EXAMPLES = 6
_LEVELS = 9  # of each colour, as many as the GIF palette has


def image_side(data: Dataset) -> int | None:
    """The side of a square image, if the names say pixels or neighbours above and beside agree."""
    side = math.isqrt(data.features)
    if side < 5 or side * side != data.features:
        return None
    if all(re.search("pix|px", name, re.IGNORECASE) for name in data.feature_names):
        return side
    sample = data.raw[spread_sample(len(data), 200)]
    sample = (sample - sample.mean(axis=0)) / (np.ptp(sample) or 1)

    def agreement(lag: int) -> float:
        return float((sample[:, lag:] * sample[:, :-lag]).mean() / ((sample**2).mean() or 1))

    is_image = agreement(1) > 0.1 and agreement(side) > max(0.25, agreement(side // 2) + 0.15)
    return side if is_image else None


class PixelsPanel(Panel):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._side = math.isqrt(self.data.features)
        if self._side**2 != self.data.features or self._side < 2:
            raise PerceptronVizError("The pixels panel needs features that form a square image.")
        top, self._stage, bottom = self.box.shrunk(self.box.height / 40).rows(1, 2.5, 1, gap=8)
        self._examples = [*self._row_of_examples(1, top), *self._row_of_examples(-1, bottom)]
        upper, lower = self._stage.rows(1, 1, gap=self._stage.height - 2 * top.height)
        self._more = [*self._row_of_examples(1, upper, 1), *self._row_of_examples(-1, lower, 1)]
        side = min(self._stage.height - 84, (self._stage.width - 110) / 3)
        self._slots = [
            Box(x - side / 2, self._stage.centre[1] - side / 2 + 4, side, side)
            for x in self._stage.centre[0] + (side + 55) * np.array([-1, 0, 1])
        ]

    def marks(self, moment: Moment) -> list[Mark]:
        pose, theme = Pose(self.history, moment), self.theme
        left, middle, right = self._slots
        is_update = moment.culprit is not None
        if not is_update:
            weights = pose.drawn[:-1]
            name = words("label.mean_w" if moment.blur else "label.w")
            shown = [*self._tile("w", weights, _largest(weights), left, name, theme.accent)]
            result = faded([*shown, *self._key(middle)], 2 * moment.shown - 1)
            return [*self._examples, *faded(self._more, 1 - 2 * moment.shown), *result]

        old, new = pose.old[:-1], pose.new[:-1]
        # One scale for all three pictures, so that the sum can be checked by eye.
        both = max(_largest(old), _largest(new), _largest(new - old))
        scale = _largest(old) + moment.grown * (both - _largest(old)) or both
        scale += moment.cleared * (_largest(new) - scale)
        sign, here = int(self.data.y[moment.culprit]), 1 - moment.cleared
        point = say(point_name(self.data, moment.culprit or 0))
        digit = self.history.settings.eta * self.data.X[moment.culprit]
        marks = self._tile("old w", old, scale, left, words("label.w"), theme.accent)
        marks += self._tile("x", sign * digit, both, middle, point, theme.culprit)
        marks.append(self._sign("+" if sign > 0 else "−", left, middle))
        marks = faded(marks, here)
        if moment.carry:
            slot = Box(
                right.left + moment.cleared * (left.left - right.left),
                right.top,
                right.width,
                right.height,
            )
            summed = old + moment.swing * (new - old)
            result = self._tile("w", summed, scale, slot, words("label.new_w"), theme.accent)
            marks = [mark for mark in marks if not (moment.cleared and isinstance(mark, Text))]
            marks += faded([self._sign("=", middle, right)], moment.carry * (not moment.cleared))
            marks += faded(result, moment.carry)
        return [*self._examples, *marks]

    def _row_of_examples(self, sign: int, box: Box, line: int = 0) -> list[Mark]:
        rows = np.flatnonzero(self.data.y == sign)
        rows = rows[spread_sample(len(rows), 2 * _EXAMPLES)][line::2]
        side = min(box.height - 12, (box.width - 150) / _EXAMPLES - 10)
        colour, name = self.theme.classes[int(sign > 0)], class_name(self.data, sign)
        label = shortened(name, BODY, 136, bold=True)
        marks: list[Mark] = [
            Text(f"name {sign:+d}", label, box.left + 8, box.centre[1], colour, BODY, True)
        ]
        marks = [] if line else marks
        for place, row in enumerate(rows):
            tile = Box(box.left + 150 + place * (side + 10), box.centre[1] - side / 2, side, side)
            values = self.data.raw[row] - self.data.raw[rows].min()
            marks += self._tile("example", sign * values, _largest(values), tile, "", colour)
        return marks

    def _tile(
        self, name: str, values: Floats, scale: float, box: Box, title: str, colour: str
    ) -> list[Mark]:
        """Positive values in the +1 class's colour, and negative ones in the other's."""
        theme = self.theme
        strength = np.round(np.clip(values / (scale or 1), -1, 1) * _LEVELS) / _LEVELS
        full = np.where(strength[:, None] > 0, rgb(theme.positive), rgb(theme.negative))
        mixed = rgb(theme.paper) + np.abs(strength)[:, None] * (full - np.array(rgb(theme.paper)))
        pixels = packed(mixed.round().astype(np.uint8)).reshape(self._side, self._side)
        marks: list[Mark] = [
            Image(name, box, pixels),
            Line("edge", box.corners[[0, 1, 2, 3, 0]], theme.faint, 1.5),
        ]
        if title:
            text = shortened(title, 26, box.width + 40, bold=True)
            marks.append(Text(name, text, box.centre[0], box.top - 22, colour, 26, True, "center"))
        return marks

    def _sign(self, text: str, before: Box, after: Box) -> Text:
        x = (before.right + after.left) / 2
        return Text("sign", text, x, before.centre[1], self.theme.ink, 44, align="center")

    def _key(self, box: Box) -> list[Mark]:
        marks: list[Mark] = []
        for sign, y in (1, box.centre[1] - 24), (-1, box.centre[1] + 24):
            text = words("label.votes", name=class_name(self.data, sign))
            text = shortened(text, SMALL + 2, self.box.right - box.left - 10)
            marks.append(
                Text("key", text, box.left - 16, y, self.theme.classes[int(sign > 0)], SMALL + 2)
            )
        return marks


def _largest(values: Floats) -> float:
    return float(np.abs(values).max())

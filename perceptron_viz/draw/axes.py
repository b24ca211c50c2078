"""Ticks and axis names: around a chart, or along the inside edges of a picture."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import shortened, text_width
from perceptron_viz.draw.marks import SMALL, Line, Mark, Text
from perceptron_viz.draw.theme import Theme
from perceptron_viz.draw.window import Window
from perceptron_viz.words.text import signed

ROW = 32  # the height of a heading, of a row of ticks, or of an axis name
AXIS = "axis"  # the name of every mark made here; a figure draws its own in their place


@dataclass(frozen=True)
class Axes:
    window: Window
    heading: str = ""
    labels: tuple[str, str] = ("", "")
    ticked: tuple[bool, bool] = (True, True)
    whole: tuple[bool, bool] = (False, False)

    def ticks(self, axis: int) -> dict[float, str]:
        """Round values with their labels, few enough not to touch."""
        window = self.window
        low, high = window.low[axis], window.high[axis]
        if not self.ticked[axis]:
            return {}
        power = math.floor(math.log10((high - low) / 6))
        ticks: dict[float, str] = {}
        for step in (factor * 10.0**power for factor in (1, 2, 5, 10, 20, 50)):
            if step < 1 and (self.whole[axis] or window.is_log):
                continue
            values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
            if window.is_log:
                ticks = {10**value: _tick_label(10**value, 10**value) for value in values.tolist()}
            else:
                ticks = {value: _tick_label(value, step) for value in values.tolist()}
            widest = max((text_width(text, SMALL) for text in ticks.values()), default=0)
            needed = widest + 24 if axis == 0 else 2 * SMALL
            if len(ticks) <= 6 and step * abs(window.zoom[axis]) >= needed:
                break
        return ticks

    def _placed(self, axis: int) -> list[tuple[float, str]]:
        return [
            (float(self.window.to_page(np.array([value, value]))[axis]), text)
            for value, text in self.ticks(axis).items()
        ]

    @property
    def gutter(self) -> float:
        """The room that `outside` needs on the left."""
        widths = [text_width(text, SMALL) + 12 for text in self.ticks(1).values()]
        return max(widths, default=0) + (ROW if self.labels[1] else 0)

    def outside(self, theme: Theme, within: Box) -> list[Mark]:
        box, grey = self.window.box, theme.muted
        marks: list[Mark] = [Line(AXIS, box.corners[[0, 3, 2]], theme.faded, 1.5)]
        for x, text in self._placed(0):
            label = Text(AXIS, text, x, box.bottom + 20, grey, align="center")
            if within.left <= label.box.left and label.box.right <= within.right:
                tick = np.array([[x, box.bottom], [x, box.bottom + 5]])
                marks += [Line(AXIS, tick, theme.faded, 1.5), label]
        for y, text in self._placed(1):
            if y < box.top + 9 or y > min(box.bottom, within.bottom - 14):
                continue
            marks.append(Line(AXIS, np.array([[box.left - 5, y], [box.left, y]]), theme.faded, 1.5))
            marks.append(Text(AXIS, text, box.left - 10, y, grey, align="right"))
        across, up = shortened(self.labels[0], SMALL, box.width), self.labels[1]
        below = box.bottom + ROW * self.ticked[0] + 17
        heading = shortened(self.heading, SMALL, within.width)
        up = shortened(up, SMALL, box.height)
        names = [
            Text(AXIS, across, box.centre[0], below, grey, align="center"),
            Text(AXIS, up, box.left - self.gutter + 14, box.centre[1], grey, upright=True),
            Text(AXIS, heading, within.left, box.top - 18, theme.ink),
        ]
        return marks + [name for name in names if name.text.strip()]

    def inside(self, theme: Theme) -> list[Mark]:
        """The names sit at the far ends of the axes, and displace the ticks there."""
        box, grey, halo = self.window.box, theme.muted, theme.paper
        across, up = (shortened(label, SMALL, 0.55 * box.width) for label in self.labels)
        names = [
            Text(AXIS, across, box.right - 12, box.bottom - 22, grey, align="right", halo=halo),
            Text(AXIS, up, box.left + 12, box.top + 22, grey, halo=halo),
        ]
        texts, lines = [name for name in names if name.text], []
        # Numbers up the side end in one column. A tick before a number would read as a minus sign.
        widest = max((text_width(text, SMALL) for text in self.ticks(1).values()), default=0)
        column = box.left + 10 + widest
        for axis in 0, 1:
            for at, text in self._placed(axis):
                if axis == 0:
                    label = Text(AXIS, text, at, box.bottom - 22, grey, align="center", halo=halo)
                    tick, room = [[at, box.bottom - 7], [at, box.bottom]], 12
                else:
                    label = Text(AXIS, text, column, at, grey, align="right", halo=halo)
                    tick, room = [[column + 5, at], [column + 12, at]], 26
                is_inside = all(map(box.holds, label.box.corners))
                if is_inside and all(label.box.gap_to(other.box) > room for other in texts):
                    texts.append(label)
                    lines.append(Line(AXIS, np.array(tick), grey, 1.5))
        return [*lines, *texts]


def zero_lines(window: Window, theme: Theme) -> list[Mark]:
    """The two lines through the origin, where they are in view."""
    box, marks = window.box, list[Mark]()
    x, y = np.floor(window.to_page(np.zeros(2))) + 0.5  # the middle of a pixel
    if box.top < y < box.bottom:
        marks.append(Line("zero", np.array([[box.left, y], [box.right, y]]), theme.faded, 1))
    if box.left < x < box.right:
        marks.append(Line("zero", np.array([[x, box.top], [x, box.bottom]]), theme.faded, 1))
    return marks


def _tick_label(value: float, step: float) -> str:
    if abs(value) < step / 2:
        return "0"
    digits = max(1, math.floor(math.log10(abs(value))) - math.floor(math.log10(step * 1.01)) + 1)
    for size, suffix in (1e6, "M"), (1e3, "k"):
        if size * 0.99 <= step * (5 if suffix == "M" else 1) and abs(value) < 1000 * size:
            return signed(value / size, max(digits, 3)) + suffix
    return signed(value, max(digits, 3))

"""Curves against the update, the epoch or an angle, each named where it ends."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import shortened
from perceptron_viz.draw.labels import Placer
from perceptron_viz.draw.marks import SMALL, Dots, Group, Line, Mark, Region, Text
from perceptron_viz.draw.window import Window
from perceptron_viz.explain.series import Trace
from perceptron_viz.panels.panel import Panel, Setting, words
from perceptron_viz.story.moments import Moment

_FEW_POINTS = 40
_BAND_STRETCHES = 24


@dataclass(frozen=True)
class Curve:
    name: str
    trace: Trace
    colour: str
    label: str = ""
    spread: Trace | None = None  # the values that `trace` is the running average of
    dashed: bool = False
    is_average: bool = False


class ChartPanel(Panel):
    """In a film, the curves are pale beyond the present update."""

    def __init__(
        self,
        setting: Setting,
        heading: str,
        across: str,
        curves: Sequence[Curve],
        *,
        is_count: bool = False,
        is_log: bool = False,
        follows_updates: bool = True,
    ) -> None:
        super().__init__(setting)
        self.curves, self._is_log = curves, is_log
        self._is_live = follows_updates and setting.medium == "film"
        self.axes = self.framed(self._window, heading, labels=(across, ""), whole=(True, is_count))
        self.window = window = self.axes.window
        self._paths = [window.to_page(np.column_stack([c.trace.x, c.trace.y])) for c in curves]
        axis_marks = self.axes.outside(self.theme, self.box)
        self.placer = Placer(window.box.inset(right=-12, top=-4))
        self.placer.keep_clear_of(axis_marks)
        under: list[Mark] = []
        for curve, path in zip(curves, self._paths, strict=True):
            self.placer.avoid_path(path)
            if curve.spread:
                under.append(
                    Region(f"{curve.name} range", self._band(curve.spread), curve.colour, 0.16)
                )
            under += self._drawn(curve, path, 0.25 if self._is_live else 1)
        self._still = [Group("chart", (*under, *axis_marks, *self._names()))]

    def _window(self, box: Box) -> Window:
        traces = [trace for c in self.curves for trace in (c.trace, c.spread) if trace]
        x, y = (np.concatenate([getattr(trace, part) for trace in traces]) for part in "xy")
        if self._is_log:
            low, high = np.log10([x.min(), y[y > 0].min()]), np.log10([x.max(), y.max()])
        else:
            low, high = np.array([x.min(), min(0, y.min())]), np.array([x.max(), max(0, y.max())])
        high = np.where(high - low > 1e-150, high, low + 1)
        span = high - low
        return Window(box, low - span * [0.02, 0.05], high + span * [0.04, 0.12], self._is_log)

    def _band(self, values: Trace) -> Floats:
        """From the lowest to the highest value of each stretch."""
        starts = np.unique(
            np.linspace(0, len(values.x), _BAND_STRETCHES, endpoint=False).astype(int)
        )
        x = np.repeat(np.append(values.x[starts], values.x[-1]), 2)[1:-1]
        top, bottom = (np.repeat(f.reduceat(values.y, starts), 2) for f in (np.maximum, np.minimum))
        outline = np.vstack([np.column_stack([x, top]), np.column_stack([x, bottom])[::-1]])
        return self.window.to_page(outline)

    def _drawn(self, curve: Curve, path: Floats, opacity: float) -> list[Mark]:
        marks: list[Mark] = [Line(curve.name, path, curve.colour, 3, curve.dashed, opacity)]
        if len(curve.trace.x) <= _FEW_POINTS and not curve.dashed and not self._is_live:
            marks.append(Dots("values", path, curve.colour, 8))
        return marks

    def _names(self) -> list[Text]:
        names, room = [], 0.6 * self.window.box.width
        for curve, path in zip(self.curves, self._paths, strict=True):
            xs = path[-1, 0] - (path[-1, 0] - path[0, 0]) * np.linspace(
                0.4 if curve.dashed else 0.02, 0.8, 10
            )
            anchors = np.column_stack([xs, np.interp(xs, *path.T)])
            if curve.label:
                text = shortened(curve.label, SMALL, room, bold=True)
                label = Text(curve.name, text, 0, 0, curve.colour, bold=True, halo=self.theme.paper)
                names += self.placer.beside(label, anchors, [8, 18, 34])
        for curve in (curve for curve in self.curves if curve.spread):
            assert curve.spread
            band = self._band(curve.spread)
            top = band[len(band) // 8 : len(band) // 2 : 4][::-1]
            if (band[::-1][: len(band) // 2, 1] - band[: len(band) // 2, 1]).mean() > 26:
                label = Text(
                    "range", words("label.range"), 0, 0, self.theme.muted, halo=self.theme.paper
                )
                return names + self.placer.beside(label, top, [2, 8, 20], 29)
        return names

    def marks(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = list(self._still)
        if not self._is_live:
            return marks
        clock = moment.blur.end if moment.blur else moment.step + moment.swing
        if moment.to_answer or moment.proof:
            clock = moment.step
        now = float(self.window.to_page(np.array([max(clock, 1e-9), 1]))[0])
        for curve, path in zip(self.curves, self._paths, strict=True):
            x = min(max(now, path[0, 0]), path[-1, 0])
            here = np.array([[x, np.interp(x, *path.T)]])
            marks += self._drawn(curve, np.vstack([path[path[:, 0] < x], here]), 1)
            marks.append(Dots(f"{curve.name} now", here, curve.colour, 12))
        return marks

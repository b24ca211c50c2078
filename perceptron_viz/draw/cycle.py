"""The cycle panel: the run's states as points in (w1, w2, b), seen from a chosen angle."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes

from perceptron_viz.analysis.diagnosis import Diagnosis
from perceptron_viz.base.arrays import Floats
from perceptron_viz.base.words import counted, signed
from perceptron_viz.draw.fonts import text_width
from perceptron_viz.draw.geometry import Window, arrow_parts, window_around
from perceptron_viz.draw.marks import Mark, Positions
from perceptron_viz.draw.panel import Panel, Size
from perceptron_viz.draw.style import Style
from perceptron_viz.story.moments import Shots

MOST_NAMED_STATES = 8
_LEAD_IN_SHOWN = 6
_MOST_STATES = 400
_CUBE = np.array(list(product((0.0, 1.0), repeat=3)))
_AROUND = np.array([(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 16, endpoint=False)])


class CyclePanel(Panel):
    """The proven loop and the end of its lead-in or, when there is none, the last few updates."""

    ticked = (False, False)
    framed = False

    def __init__(self, found: Diagnosis, style: Style) -> None:
        super().__init__(found.history, style)
        history, cycle, theme = found.history, found.cycle, style.theme
        if cycle:
            entry, end = cycle.lead_in, cycle.lead_in + min(cycle.period, _MOST_STATES)
            first = max(0, entry - _LEAD_IN_SHOWN)
            part = "A loop" if cycle.period <= _MOST_STATES else f"{_MOST_STATES} steps of a loop"
            self.heading = f"{part} of {counted(cycle.period, 'update')}"
            self.heading += f", entered after {entry:,}" * (entry > 0)
        else:
            first = entry = max(0, len(history) - 3)
            end = len(history)
            self.heading = f"No cycle found: the last {counted(end - entry, 'update')}"
        self._first, self._entry, self._end = first, entry, end
        # The states that get a letter. A loop's last state is its first.
        named = range(entry, end + (cycle is None))
        self.named = named if len(named) <= MOST_NAMED_STATES else range(0)

        weights = history.weights(range(first, end + 1))
        varied = np.sort(np.argsort(-np.ptp(weights[:, :-1], axis=0), kind="stable")[:2])
        self._columns = [*varied, -1]
        self._names = [f"w{index + 1}".translate(_SUBSCRIPTS) for index in varied] + ["b"]
        self._values = weights[:, self._columns]
        self._low, self._span = self._values.min(axis=0), np.ptp(self._values, axis=0)
        self._span = np.where(self._span > 0, self._span, 1)
        self._axes = _clearest_axes(((self._values - self._low) / self._span)[entry - first :])
        self._path = self._project(weights)
        self._cube = _CUBE[:, -len(self._columns) :] @ self._axes
        self._lead_in = Mark("lead_in", "line", theme.faded, 1.8, dashed=True, legend="lead-in")
        self.keys = [self._lead_in] * (first < entry)
        self.marks = [Mark("walker", "dots", theme.culprit, 4, size=26)]

    def _project(self, weights: Floats) -> Floats:
        return np.asarray((weights[:, self._columns] - self._low) / self._span @ self._axes)

    def window_for(self, size: Size) -> Window:
        window = window_around(self._cube, size, stretch=1)
        room = (window.high - window.low) * [min(0.3, 70 / size[0]), -0.02]  # for the labels
        return Window(window.low - room, window.high + room, window.size)

    def place(self, shots: Shots) -> Positions:
        return {"walker": self._project(shots.walked)[:, None]}

    def draw_content(self, ax: Axes) -> None:
        theme, window, entry = self.theme, self.window, self._entry - self._first
        for start, end in product(range(8), repeat=2):
            if start < end and (start ^ end).bit_count() == 1:
                colour = theme.faint if start else theme.faded
                self.stamp(ax, Mark("box", "line", colour, 1.1), self._cube[[start, end]], 1)
        self.stamp(ax, self._lead_in, self._path[: entry + 1])
        self.stamp(ax, Mark("earlier", "dots", theme.faded, size=7), self._path[:entry])

        loop = self._path[entry:]
        arrows = np.stack([loop[:-1], loop[1:]], axis=1)
        if self.named:
            run = (arrows[:, 1] - arrows[:, 0]) * window.zoom
            arrows[:, 1] -= run / np.maximum(np.hypot(*run.T), 20)[:, None] * 8 / window.zoom
            for shaft, head in zip(*arrow_parts(window, arrows, 17), strict=True):
                self.stamp(ax, Mark("update", "line", theme.accent, 3), shaft)
                self.stamp(ax, Mark("update_head", "shape", theme.accent), head)
        else:
            self.stamp(ax, Mark("update", "line", theme.accent, 1.4), loop)
        self.stamp(ax, Mark("states", "dots", theme.ink, size=12 if self.named else 5), loop, 3)
        self._write_labels(ax)

    def _write_labels(self, ax: Axes) -> None:
        theme, window, history = self.theme, self.window, self.history
        wanted = []
        for letter, step in zip("ABCDEFGH", self.named, strict=False):
            index = step - self._first
            values = np.where(
                np.abs(self._values[index]) < 1e-12 * self._span, 0, self._values[index]
            )
            *w, b = (signed(value, 3).replace(",", "") for value in values)
            wanted.append((self._path[index], f"{letter} ({', '.join(w)}; {b})", theme.ink, 18))
        for step in range(self._entry, self._end) if self.named else []:
            middle = self._path[step - self._first : step - self._first + 2].mean(axis=0)
            wanted.append(
                (middle, str(history.data.name_rows([history.rows[step]])), theme.accent, 6)
            )
        wanted += [
            (0.7 * axis, name, theme.muted, 4)
            for axis, name in zip(self._axes, self._names, strict=True)
        ]

        along = np.linspace(0, 1, 25)[:, None, None]
        path = (self._path - window.low) * window.zoom
        rings = (path[:, None] + 13 * _AROUND).reshape(-1, 2)  # where the walker will stand
        taken = np.vstack([rings, (path[:-1] + along * np.diff(path, axis=0)).reshape(-1, 2)])
        for anchor, text, colour, gap in wanted:
            half = np.array([text_width(text, Style.TICK) / 2 + 2, 11])
            centre = _free_spot((anchor - window.low) * window.zoom, half, gap, taken, window.size)
            grid = np.stack(np.meshgrid(np.linspace(-1, 1, 16), [-1, 0, 1]), -1).reshape(-1, 2)
            taken = np.vstack([taken, *[centre + grid * half] * 3])
            self.write(
                ax, window.low + centre / window.zoom, text, colour, ha="center", va="center"
            )


_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _free_spot(anchor: Floats, half: Floats, gap: float, taken: Floats, size: Floats) -> Floats:
    """The place beside `anchor` where a label covers least of what is already drawn."""
    square = _AROUND / np.abs(_AROUND).max(axis=1, keepdims=True)
    spots = np.vstack([anchor + square * half + _AROUND * (gap + more) for more in (0, 12, 26)])
    spots = np.clip(spots, half, np.maximum(size - half, half))
    covered = (np.abs(taken - spots[:, None]) < half + 3).all(axis=2).sum(axis=1)
    return np.asarray(spots[(covered + np.hypot(*(spots - anchor).T) / 100).argmin()])


def _clearest_axes(loop: Floats) -> Floats:
    """Screen directions for the weights and b that keep the states and their arrows apart."""
    if loop.shape[1] == 2:
        return np.eye(2)
    states = loop[: MOST_NAMED_STATES + 1]
    points = np.unique(np.vstack([states, (states[:-1] + states[1:]) / 2]).round(9), axis=0)
    pairs = np.triu_indices(len(points), 1)

    def clearance(axes: Floats) -> float:
        flat = points @ axes / np.abs(axes).sum(axis=0)
        return float(np.hypot(*(flat[pairs[0]] - flat[pairs[1]]).T).min(initial=9))

    turns = np.radians([25, 35, 55, 65, -25, -35, -55, -65])
    options = [
        np.array([[np.cos(t), -tilt * np.sin(t)], [np.sin(t), tilt * np.cos(t)], [0, 1]])
        for t, tilt in product(turns, (0.35, 0.5))
    ]
    return max(options, key=clearance)

"""A cycle as a ring of states, walked in step with the boundary."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from perceptron_viz.arrays import Floats, spread_sample
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import shortened, text_width
from perceptron_viz.draw.labels import Placer
from perceptron_viz.draw.marks import SMALL, Arrow, Dots, Line, Mark, Region, Text, faded
from perceptron_viz.panels.panel import Panel, Setting, words
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.names import point_name
from perceptron_viz.story.single import MOST_RING_STATES
from perceptron_viz.story.sums import written
from perceptron_viz.words.messages import say

_LINE = 28
_SHORTEST_EDGE = 20
_MOST_DOTS = 90


class RingPanel(Panel):
    """Each state is a box, and each edge names its point. A longer cycle is a circle of dots."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._cycle = cycle = setting.run.cycle
        self._boxes: list[Box] = []
        if cycle and cycle.period <= MOST_RING_STATES:
            steps = range(cycle.lead_in, cycle.lead_in + cycle.period)
            states = written(list(self.history.weights(steps)))
            wordings = [
                [[f"w = {w}", f"b = {b}"] for w, b in states],
                [[w, f"b = {b}"] for w, b in states],
                [[f"{w}; {b}"] for w, b in states],
            ]
            if not self.history.settings.bias:
                wordings = [[[f"w = {w}"] for w, _ in states], [[w] for w, _ in states]]
            for self._texts in (*wordings, [[words("plot.after", step=step)] for step in steps]):
                self._boxes = self._arranged(self._texts)
                if self._boxes:
                    break
        if self._boxes:
            self._edges = [self._edge(index) for index in range(len(self._boxes))]
            self._names = self._edge_names()

    def _arranged(self, texts: Sequence[Sequence[str]]) -> list[Box]:
        """Clockwise from the top, as a ring or else in two columns. None, if they would touch."""
        count, box = len(texts), self.box
        width = max(text_width(line, SMALL) for lines in texts for line in lines) + 22
        height = _LINE * len(texts[0]) + 12
        reach = np.array([box.width - width - 6, min(box.height - height - 6, 340)]) / 2
        turns = 2 * np.pi * np.arange(count) / count
        ring = np.column_stack([np.sin(turns), -np.cos(turns)])
        down = np.linspace(-1, 1, (count + 1) // 2)
        columns = np.array([(1, y) for y in down] + [(-1, y) for y in down[::-1]])[:count]
        for spots in ring, np.roll(columns, 1, axis=0):
            corners = box.centre + spots * reach - [width / 2, height / 2]
            boxes = [Box(x, y, width, height) for x, y in corners.tolist()]
            gaps = [first.gap_to(second) for first, second in combinations(boxes, 2)]
            if reach.min() > 0 and min(gaps, default=np.inf) > _SHORTEST_EDGE + 12:
                return boxes
        return []

    def _edge(self, index: int) -> Floats:
        start, end = self._boxes[index], self._boxes[(index + 1) % len(self._boxes)]
        run = end.centre - start.centre
        inside = (np.array([start.width, start.height]) / 2 + 7) / np.maximum(np.abs(run), 1e-9)
        # With two states, the way out and the way back would lie on each other.
        aside = np.array([24 * np.sign(run[1]), 0]) * (len(self._boxes) == 2)
        along = min(float(inside.min()), 0.5)
        return np.asarray(start.centre + aside + np.outer([along, 1 - along], run))

    def _edge_names(self) -> list[list[Text]]:
        assert self._cycle
        placer, names = Placer(self.box), []
        for box in self._boxes:
            placer.keep_out_of(box)
        for edge in self._edges:
            placer.avoid_path(edge)
        placer.avoid(self.box.centre[None], 0.22 * self.box.width, 3)
        for step, edge in zip(self._cycle.steps, self._edges, strict=True):
            row = int(self.history.rows[step - 1])
            text = f"{'+' if self.data.y[row] > 0 else '−'}{say(point_name(self.data, row))}"
            label = Text("edge", text, 0, 0, self.theme.culprit, 26, True)
            names.append(placer.beside(label, edge.mean(axis=0)[None], [12, 22]))
        return names

    def marks(self, moment: Moment) -> list[Mark]:
        cycle, theme = self._cycle, self.theme
        if not cycle:
            text = shortened(words("plot.no_cycle"), SMALL, self.box.width)
            return [
                Text(
                    "note",
                    text,
                    self.box.centre[0],
                    self.box.centre[1],
                    theme.muted,
                    align="center",
                )
            ]
        walked = moment.step + moment.swing - cycle.lead_in
        if not self._boxes:
            return self._circle(cycle.period, walked)
        marks: list[Mark] = []
        seen = np.inf if moment.has_looped else walked
        for index, (box, lines) in enumerate(zip(self._boxes, self._texts, strict=True)):
            is_here = walked >= 0 and round(walked) % cycle.period == index
            outline = box.corners[[0, 1, 2, 3, 0, 1]]
            state: list[Mark] = [
                Region("state", box.corners, theme.paper),
                Line(
                    "here" if is_here else "state",
                    outline,
                    theme.accent if is_here else theme.faded,
                    5 if is_here else 1.5,
                ),
            ]
            for line, text in enumerate(lines):
                y = box.top + 6 + (line + 0.5) * _LINE
                state.append(
                    Text(f"state {index}", text, box.centre[0], y, theme.ink, align="center")
                )
            marks += faded(state, seen - index + 1)
            is_next = (
                moment.culprit is not None and (moment.step - cycle.lead_in) % cycle.period == index
            )
            look = (theme.culprit, 5) if is_next else (theme.faded, 3)
            edge: list[Mark] = [
                Arrow(f"edge {index}", self._edges[index], *look),
                *self._names[index],
            ]
            marks += faded(edge, seen - index + (moment.grown if is_next else 0))
        return marks

    def _circle(self, period: int, walked: float) -> list[Mark]:
        theme, centre = self.theme, self.box.centre
        radius = min(self.box.width, self.box.height) / 2 - 16
        turns = 2 * np.pi * np.append(spread_sample(period, _MOST_DOTS), walked) / period
        spots = centre + radius * np.column_stack([np.sin(turns), -np.cos(turns)])
        text = shortened(words("count.update", count=period), SMALL, 2 * radius - 40)
        return [
            Dots("states", spots[:-1], theme.faded, 9),
            Dots("here", spots[-1:] if walked >= 0 else spots[:0], theme.accent, 22),
            Text("period", text, centre[0], centre[1], theme.ink, align="center"),
        ]

"""R and the margin, each drawn at its true size.

Novikoff counts the bias as a coordinate, so his margin is not a distance among the points. It is
the smallest score under a separator (w, b) of length 1, and that is the height here.
"""

import numpy as np

from perceptron_viz.arrays import Floats, Ints, spread_sample
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.labels import Placer
from perceptron_viz.draw.marks import SMALL, Line, Mark, Region, Text
from perceptron_viz.draw.window import Window
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.panels.rows import RowsPanel
from perceptron_viz.story.moments import Moment

_MOST_ROWS = 5_000


def _lengths_and_scores(found: Diagnosis) -> tuple[Ints, Floats]:
    assert found.widest
    signed = found.history.signed_rows
    lengths = np.sqrt(np.einsum("ij,ij->i", signed, signed))
    deciding = [*found.widest.closest_rows[:50], lengths.argmax()]
    rows = np.union1d(spread_sample(len(signed), _MOST_ROWS), deciding)
    scores = found.history.data.y[rows] * (signed[rows] @ found.widest.direction)
    return rows, np.column_stack([lengths[rows], scores])


class MarginPanel(RowsPanel):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        found, theme = setting.run, self.theme
        assert found.widest
        gamma, (rows, points) = found.widest.gamma, _lengths_and_scores(found)
        peers = [_lengths_and_scores(run)[1] for run in setting.peers if run.widest]
        farthest, highest = np.abs(np.vstack([points, *peers])).max(axis=0)

        def window_in(box: Box) -> Window:
            return Window(
                box, np.array([0, -1.3 * highest]), np.array([1.08 * farthest, 1.3 * highest])
            )

        heading = words("plot.bound", bound=found.bound or np.inf, updates=found.updates)
        group = "plot" if found.history.settings.bias else "no_bias.plot"
        labels = words(f"{group}.length"), words(f"{group}.unit_score")
        self.axes = self.framed(window_in, heading, labels=labels)
        window = self.axes.window
        at, ticks = window.to_page(points), self.axes.outside(theme, self.box)
        band = window.to_page(
            np.array([[0, gamma], [window.high[0], gamma], [window.high[0], -gamma], [0, -gamma]])
        )
        radius = window.to_page(
            np.array([[found.radius, window.low[1]], [found.radius, window.high[1]]])
        )
        size = min(self.dot_size(at)[0], 18)
        self._marks: list[Mark] = [
            Region("margin", band, theme.culprit, 0.18),
            Line("margin edge", band[:2], theme.culprit, 1.5),
            Line("margin edge", band[2:], theme.culprit, 1.5),
            Line("R", radius, theme.accent, 2.5, dashed=True),
            *self.dots(at, rows, size),
            *ticks,
        ]
        placer = Placer(window.box)
        placer.avoid(at, size)
        for path in band[:2], band[2:], radius:
            placer.avoid_path(path)
        text = words(
            "plot.margin" if found.margin_is_widest else "plot.margin_at_least", margin=gamma
        )
        for name, said, colour, ends in (
            ("margin", text, theme.culprit, band[:2]),
            ("R", words("plot.radius", radius=found.radius), theme.accent, radius),
        ):
            label = Text(name, said, 0, 0, colour, SMALL, True, halo=theme.paper)
            self._marks += placer.beside(label, np.linspace(ends[0], ends[1], 9)[1:-1], [6, 14])
        self._marks += self.name_classes(placer, at, rows, size)

    def marks(self, moment: Moment) -> list[Mark]:
        return self._marks

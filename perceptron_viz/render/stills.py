"""Panels at one moment, on a figure of our own or on the caller's axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import shortened
from perceptron_viz.draw.marks import Mark
from perceptron_viz.draw.theme import Theme
from perceptron_viz.draw.window import Window
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.panels.chart import ChartPanel
from perceptron_viz.panels.panel import Panel, Setting, words
from perceptron_viz.render.layout import Page
from perceptron_viz.render.vector import add_marks, default_rc, fractions, literal, set_up
from perceptron_viz.story.moments import at_answer
from perceptron_viz.story.race import on_one_scale

_POINTS_PER_UNIT_ON_AXES = 0.43  # tick labels of 9.5 points, near matplotlib's own
_TITLE, _NAME = 32, 27


@dataclass(frozen=True)
class Cell:
    panel: Panel
    marks: list[Mark]

    @property
    def window(self) -> Window:
        if self.panel.axes:
            return self.panel.axes.window
        box = self.panel.box
        return Window(box, np.zeros(2), np.array([box.width, box.height]))

    def show(self, ax: Axes, unit: float, name: str = "") -> Axes:
        axes = self.panel.axes
        if axes and name:
            axes = replace(axes, heading=words("plot.named", name=name, heading=axes.heading))
        set_up(ax, self.window, axes, self.panel.theme, unit)
        add_marks(ax, self.window, self.marks, unit)
        return ax


Arrange = Callable[[Setting], list[Cell]]  # lays out one run in the setting's box


def still_setting(runs: Sequence[Diagnosis], run: Diagnosis, theme: Theme, box: Box) -> Setting:
    moments = [at_answer(run.history)]
    return Setting(run, theme, box, moments, medium="figure", peers=on_one_scale(runs))


def on_new_figure(
    arrange: Arrange,
    runs: Sequence[Diagnosis],
    names: Sequence[str],
    title: str,
    page: Page,
    theme: Theme,
) -> tuple[Figure, list[Axes]]:
    dpi = 72 * page.scale  # one point is one design unit
    with default_rc():
        # The small excess stops matplotlib from rounding the size down by a pixel.
        figure = Figure([(side + 1e-9) / dpi for side in page.size], dpi, facecolor=theme.paper)  # type: ignore[arg-type]
        FigureCanvasAgg(figure)

        def head(role: str, text: str, box: Box, size: float) -> Box:
            left, top = box.left / page.box.width, 1 - (box.top + size) / page.box.height
            look = literal(shortened(text, size, box.width, True), size, theme.ink, bold=True)
            figure.text(left, top, "", gid=role).set(**look)
            return box.inset(top=size + 16)

        room = page.box.inset(22, 14, 22, 10)
        room = head("title", title, room, _TITLE) if title else room
        axes = []
        for run, name, box in zip(runs, names, room.grid(len(runs), 30, 0.9), strict=True):
            inner = head("run", name, box, _NAME) if len(runs) > 1 else box
            for cell in arrange(still_setting(runs, run, theme, inner)):
                axes.append(cell.show(figure.add_axes(fractions(cell.window.box, page.box)), 1))
    return figure, axes


def on_axes(
    arrange: Arrange,
    runs: Sequence[Diagnosis],
    names: Sequence[str],
    given: Axes | Sequence[Axes],
    theme: Theme,
) -> tuple[Figure, list[Axes]]:
    hosts: list[Axes] = list(np.ravel(np.array(given, dtype=object)))
    if not all(isinstance(host, Axes) and host.name == "rectilinear" for host in hosts):
        raise PerceptronVizError("ax must be an ordinary two-dimensional matplotlib Axes.")
    if len(hosts) not in (1, len(runs)):
        raise PerceptronVizError(f"Give one axes, or one for each of the {len(runs)} runs.")
    unit, axes = _POINTS_PER_UNIT_ON_AXES, []
    for index, host in enumerate(hosts):
        page = Box(0, 0, *(np.array(host.bbox.size) * 72 / host.figure.dpi / unit).tolist())
        own = range(len(runs)) if len(hosts) == 1 else [index]
        for run, box in zip(own, page.grid(len(own), 30, 0.9), strict=True):
            setting = still_setting(runs, runs[run], theme, box)
            cells = arrange(replace(setting, medium="axes") if len(own) == 1 else setting)
            name = names[run] if len(runs) > 1 else ""
            if len(own) == len(cells) == 1 and cells[0].window.box == page:
                if not isinstance(cells[0].panel, ChartPanel):
                    host.set_box_aspect(page.height / page.width)  # so that angles stay true
                axes.append(cells[0].show(host, unit, name))
                continue
            host.set_axis_off()
            for place, cell in enumerate(cells):
                inset = host.inset_axes(fractions(cell.window.box, page))
                axes.append(cell.show(inset, unit, "" if place else name))
    return hosts[0].figure.figure, axes  # a subfigure's own figure is the whole one

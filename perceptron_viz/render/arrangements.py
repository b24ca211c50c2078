"""The static plots that need a choice of panels: which, where, and at what moment."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import shortened
from perceptron_viz.draw.marks import SMALL, Line, Mark, Text
from perceptron_viz.draw.views import plane_for, principal_plane
from perceptron_viz.explain.causes import is_far_from_origin
from perceptron_viz.panels.boundary import BoundaryPanel
from perceptron_viz.panels.catalogue import rows_panel
from perceptron_viz.panels.margin import MarginPanel
from perceptron_viz.panels.panel import Panel, Setting, words
from perceptron_viz.panels.path import PathPanel
from perceptron_viz.panels.ring import RingPanel
from perceptron_viz.panels.sides import state_marks
from perceptron_viz.panels.weight_space import WeightSpacePanel
from perceptron_viz.render.stills import Cell
from perceptron_viz.story import captions
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.names import point_name
from perceptron_viz.story.single import MOST_RING_STATES, close_up_of


def alone(make: Callable[[Setting], Panel], setting: Setting, moment: Moment | None = None) -> Cell:
    if moment:
        setting = replace(setting, moments=[moment])
    panel = make(setting)
    return Cell(panel, panel.marks(setting.moments[-1]))


def _part(setting: Setting, box: Box, heading: str | None = None) -> Setting:
    return replace(setting, box=box, heading=heading, medium="figure")


def _halves(box: Box, share: float = 1) -> list[Box]:
    is_wide = box.width > 1.25 * box.height
    return box.columns(share, 1, gap=30) if is_wide else box.rows(share, 1, gap=10)


def points(setting: Setting) -> list[Cell]:
    moment = Moment(0, shown=0, zoom=close_up_of(setting.run.history.data))
    # With no boundary to measure from, many features are shown by their main directions.
    view = setting.view if plane_for(setting.run.history.data, setting.view) else "pca"
    return [alone(rows_panel, replace(setting, heading="", view=view), moment)]


def boundary(setting: Setting, moment: Moment) -> list[Cell]:
    """Far from the origin, a second picture shows the rows close up."""
    history = setting.run.history
    if moment.to_answer:
        heading = words("plot.average_state", errors=history.answer.errors)
    else:
        key = "plot.pocket_state" if moment.step == setting.run.pocket_update else "plot.state"
        heading = words(key, step=moment.step, errors=int(history.errors_at([moment.step])[0]))
    plane = plane_for(history.data, setting.view)
    weights = captions.weights(history, None if moment.to_answer else moment.step)
    if (
        setting.medium != "axes"
        and plane
        and plane.holds_origin
        and is_far_from_origin(history.data)
    ):
        wide, close = _halves(setting.box)
        return [
            alone(rows_panel, _part(setting, wide, heading), moment),
            alone(
                rows_panel,
                _part(setting, close, str(weights or words("plot.close_up"))),
                replace(moment, zoom=1),
            ),
        ]
    if weights and setting.box.width > 800:
        heading = words("plot.with_weights", state=heading, weights=weights)
    return [alone(rows_panel, replace(setting, heading=heading), moment)]


def filmstrip(setting: Setting, steps: Sequence[int]) -> list[Cell]:
    history = setting.run.history
    moments, cells = [Moment(step) for step in steps], list[Cell]()
    boxes = setting.box.grid(len(steps), 18)
    for moment, errors, box in zip(moments, history.errors_at(steps).tolist(), boxes, strict=True):
        heading = words("plot.state", step=moment.step, errors=errors)
        if moment.step and history.row_of(moment.step) is not None and box.width > 420:
            point = point_name(history.data, int(history.rows[moment.step - 1]))
            heading = words("plot.state_on", step=moment.step, point=point, errors=errors)
        panel = rows_panel(
            replace(_part(setting, box, heading), moments=moments, is_named=not cells)
        )
        cells.append(Cell(panel, panel.marks(moment)))
    return cells


def cycle(setting: Setting) -> list[Cell]:
    """The ring of states and their path, above a small picture of each."""
    loop = setting.run.cycle
    if not loop:
        return [alone(PathPanel, setting)]
    has_pictures = loop.period <= MOST_RING_STATES and setting.box.height > 700
    top, bottom = setting.box.rows(1.7, 1) if has_pictures else (setting.box, setting.box)
    left, right = _halves(top)
    walked = Moment(loop.lead_in, has_looped=True)
    ring = alone(
        RingPanel, _part(setting, left.inset(0.06 * left.width, 44, 0.06 * left.width)), walked
    )
    key = "plot.loop_after" if loop.lead_in else "plot.loop"
    text = shortened(words(key, period=loop.period, lead_in=loop.lead_in), SMALL, left.width)
    heading = Text("heading", text, left.left, left.top + 16, setting.theme.ink)
    cells = [Cell(ring.panel, [heading, *ring.marks]), alone(PathPanel, _part(setting, right))]
    if has_pictures and bottom.width / loop.period > 300:
        cells += filmstrip(replace(_part(setting, bottom), has_ticks=False), list(loop.steps))
    return cells


def margin(setting: Setting) -> list[Cell]:
    """R and the margin beside the separator that has it or, when there is none, the hulls."""
    found, data = setting.run, setting.run.history.data
    plane = None if data.lift and data.features > 2 else plane_for(data, None)
    if found.witness and not found.history.settings.bias:
        if data.features <= 2:
            return [alone(WeightSpacePanel, setting)]
        headed = replace(setting, heading=words("plot.none_through_origin"))
        return [
            alone(lambda s: BoundaryPanel(s, principal_plane(data)), headed, Moment(0, shown=0))
        ]
    if not found.widest:
        key = (
            "plot.too_close"
            if not found.witness
            else "plot.hulls"
            if plane
            else "plot.projected_hulls"
        )
        moment = Moment(0, shown=0, proof=1, zoom=1)
        shown = plane or principal_plane(data)
        return [
            alone(lambda s: BoundaryPanel(s, shown), replace(setting, heading=words(key)), moment)
        ]
    if setting.medium == "axes" or not plane:
        return [alone(MarginPanel, setting)]
    left, right = _halves(setting.box)
    heading = words("plot.widest" if found.history.settings.bias else "no_bias.plot.widest")
    heading = heading if found.margin_is_widest else words("plot.a_separator")
    bare = Moment(0, shown=0, zoom=1)
    panel = BoundaryPanel(
        replace(_part(setting, left, heading), moments=[bare], is_named=False, is_square=True),
        plane,
    )
    return [Cell(panel, _with_separator(panel, bare)), alone(MarginPanel, _part(setting, right))]


def _with_separator(panel: BoundaryPanel, bare: Moment) -> list[Mark]:
    """The line's distance from the rows is another number than the margin, and is named so."""
    widest, theme = panel.setting.run.widest, panel.theme
    assert widest and panel.axes
    window, w = panel.axes.window, widest.direction[:-1]
    tints, line = state_marks([(widest.direction, 1)], panel.plane, window, theme)
    rows = panel.marks(bare)
    nearest = panel.data.X[widest.closest_rows[0]]
    height = (nearest @ w + widest.direction[-1]) / np.linalg.norm(w)
    foot = nearest - height * w / np.linalg.norm(w)
    gap = window.to_page(panel.plane.project(np.array([nearest, foot])))
    for mark in line:
        if isinstance(mark, Line):
            panel.placer.avoid_path(mark.points)
    text = words("plot.nearest", distance=abs(float(height)))
    label = Text("gap", text, 0, 0, theme.ink, halo=theme.paper)
    named = panel.placer.beside(label, gap.mean(axis=0)[None], [24, 50, 90])
    at, size = window.to_page(panel.plane.points[panel.drawn_rows]), panel.scenery(1, 1).size
    named += panel.name_classes(
        panel.placer,
        at,
        panel.drawn_rows,
        size,
        lambda spots: panel.plane.scores(widest.direction, window.to_data(spots)),
    )
    return [*tints, *line, Line("gap", gap, theme.ink, 2, dashed=True), *rows, *named]

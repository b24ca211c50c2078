"""What stands still in the main picture: the camera's views, the rows, and their names."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints
from perceptron_viz.draw.axes import Axes, zero_lines
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.labels import Placer
from perceptron_viz.draw.marks import Arrow, Dots, Group, Line, Mark, Text
from perceptron_viz.draw.outlines import outline_of
from perceptron_viz.draw.views import Plane
from perceptron_viz.draw.window import Window
from perceptron_viz.explain.causes import is_far_from_origin, waits_for_b
from perceptron_viz.panels import hulls, sides
from perceptron_viz.panels.arrows import Arrows
from perceptron_viz.panels.framing import close_up, wide_view
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.panels.rows import RowsPanel
from perceptron_viz.story.moments import Pose
from perceptron_viz.story.names import has_letters
from perceptron_viz.story.race import slides

_MOST_DRAWN_ROWS = 5_000


@dataclass(frozen=True)
class Scenery:
    """What stands still while the camera and the rows do."""

    guides: Group
    axes: Group
    dots: Group
    size: float
    names: Group
    notes: Box


class SceneryPanel(RowsPanel):
    """The ground on which `BoundaryPanel` draws what moves."""

    def __init__(self, setting: Setting, plane: Plane) -> None:
        super().__init__(setting)
        self.plane = plane
        look = {"labels": plane.labels, "ticked": (True, self.data.features > 1)}
        self._slides = setting.in_race and slides(
            self.history, [run.history for run in setting.peers]
        )
        if setting.medium == "film":
            self.views = [
                Axes(view(setting, plane, self.box), "", **look)  # type: ignore[arg-type]
                for view in (wide_view, close_up)
            ]
        else:
            view = close_up if setting.moments[0].zoom else wide_view
            self.views = 2 * [self.framed(lambda box: view(setting, plane, box), "", **look)]
        self.axes = self.views[0]
        self.arrows = Arrows(plane, self.axes.window, self.theme, self.history.settings.eta)
        self._has_come_far = self._slides and is_far_from_origin(self.data.unscaled())
        self._sceneries: dict[tuple[int, int], Scenery] = {}

    def _culprit_label(self, pose: Pose, window: Window, size: float) -> list[Text]:
        """On the side of its point that faces away from the others."""
        point = self.plane.points[pose.moment.culprit or 0]
        away = np.array([1.0 if point[0] >= self.plane.extent[:, 0].mean() else -1.0, 0])
        return self.culprit_label(pose, window.to_page(point), away, size)

    @cached_property
    def _has_pivot(self) -> bool:
        return self.data.features == 2 and self.plane.holds_origin and waits_for_b(self.setting.run)

    def _guides(self, window: Window, slide: float) -> list[Mark]:
        """The axes through the origin and, after a slide, where the rows came from."""
        theme = self.theme
        marks = zero_lines(window, theme) if self.plane.holds_origin else []
        if self._slides and slide:
            was, now = (self._places(window, each)[:600] for each in (0, slide))
            # Once the rows have arrived, a trace of them among the real ones would be clutter.
            left = 1 if self._has_come_far else 1 - slide
            marks.append(Dots("was", was, theme.faded, 0.6 * self.dot_size(was)[0], opacity=left))
            way = was.mean(axis=0) + np.outer([0.3, 0.68], now.mean(axis=0) - was.mean(axis=0))
            marks.append(Arrow("slide", way, theme.muted, 2.5, opacity=left))
        return marks

    @cached_property
    def drawn_rows(self) -> Ints:
        """With very many rows, one of each class for each small cell: the same picture."""
        if len(self.data) <= _MOST_DRAWN_ROWS:
            return np.arange(len(self.data))
        low, high = self.plane.extent
        cells = ((self.plane.points - low) / np.where(high > low, high - low, 1) * 160).astype(int)
        keys = 2 * (161 * cells[:, 0] + cells[:, 1]) + (self.data.y > 0)
        return np.asarray(np.unique(keys, return_index=True)[1])

    def _places(self, window: Window, slide: float) -> Floats:
        shift = (1 - slide) * (self.plane.basis @ self.data.offset)
        return window.to_page(self.plane.points[self.drawn_rows] + shift)

    def _rows(self, window: Window, slide: float, size: float) -> list[Mark]:
        marks = self.dots(self._places(window, slide), self.drawn_rows, size)
        if len(self.data.removed):
            at = window.to_page(self.plane.project(self.data.transform(self.data.removed)))
            marks.insert(0, Dots("removed", at, None, size, "x", self.theme.faded, 3))
        return marks

    @cached_property
    def _proof(self) -> tuple[list[Mark], list[Mark]]:
        witness = self.setting.run.witness
        if not witness:
            return [], []
        window = self.views[round(max(moment.zoom for moment in self.setting.moments))].window
        outlines = hulls.hulls(window.to_page(self.plane.points), self.data.y, self.theme)
        both = window.to_page(self.plane.project(witness.point))
        return outlines, [hulls.star(both, self.theme)]

    def scenery(self, zoom: int, slide: int) -> Scenery:
        if (zoom, slide) not in self._sceneries:
            self._sceneries[zoom, slide] = self._make_scenery(zoom, slide)
        return self._sceneries[zoom, slide]

    def _make_scenery(self, zoom: int, slide: int) -> Scenery:
        axes, theme, data = self.views[zoom], self.theme, self.data
        window, rows = axes.window, self.drawn_rows
        at = self._places(window, slide)
        size, is_crowded = self.dot_size(at)
        is_film = self.setting.medium == "film"
        ticks = axes.inside(theme) if is_film else axes.outside(theme, self.box)
        placer = Placer(window.box)
        placer.keep_clear_of(ticks)
        placer.avoid(at, 0.65 * size + 4)
        self._avoid_what_moves(placer, window, zoom, size)
        guides = Group("guides", tuple(self._guides(window, slide)))
        for arrow in (mark for mark in guides.marks if isinstance(mark, Arrow)):
            placer.avoid_path(arrow.points)

        names: list[Text] = []
        if (
            has_letters(data)
            and self.setting.is_named
            and not is_crowded
            and window.box.height > 200
        ):
            for row in range(len(data)):
                label = self.point_label(row, self.colour(data.y[row]))
                gaps = [0.65 * size + 11, 0.65 * size + 20]
                misleads = partial(_is_ambiguous, at, row)
                names += placer.beside(label, at[[row]], gaps, 29, misleads)
        last = max(self.setting.moments[::-1], key=lambda moment: moment.shown)
        is_settled = slide == 1 and self.setting.run.errors <= 0.1 * len(data)
        final = Pose(self.history, last).drawn * is_settled
        if self.setting.is_named:
            names += self.name_classes(
                placer,
                at,
                rows,
                size,
                lambda spots: self.plane.scores(final, window.to_data(spots)),
            )
        origin = window.to_page(np.zeros(2))
        if is_film and self.plane.holds_origin and not zoom and window.box.holds(origin):
            label = Text("origin", words("label.origin"), 0, 0, theme.muted, halo=theme.paper)
            if np.hypot(*(at - origin).T).min() > 90:
                names += placer.beside(label, origin[None], [8, 16], 29)
        if len(data.removed):
            label = Text("removed", words("label.removed"), 0, 0, theme.muted, halo=theme.paper)
            removed = window.to_page(self.plane.project(data.transform(data.removed[:5])))
            names += placer.beside(label, removed, [size, 2 * size])
        if not is_film and self.setting.moments[-1].proof and self.setting.run.witness:
            label = Text(
                "witness", words("label.both"), 0, 0, theme.culprit, bold=True, halo=theme.paper
            )
            both = window.to_page(self.plane.project(self.setting.run.witness.point))
            names += placer.beside(label, both[None], [26, 40])
        self.placer = placer
        notes = self.room_for_notes(placer, words("label.all_zero"), 2)
        dots = Group("rows", tuple(self._rows(window, slide, size)))
        named = Group("names", tuple(names))
        return Scenery(guides, Group("axes", tuple(ticks)), dots, size, named, notes)

    def _avoid_what_moves(self, placer: Placer, window: Window, zoom: int, size: float) -> None:
        """Keep names off the lines and the arrows that stay long enough to be read."""
        moments = [moment for moment in self.setting.moments if moment.zoom == zoom]
        resting = {m.step: m for m in moments if m.swing == 1 and m.grown and not m.cleared}
        blurred = [moment for moment in moments if moment.blur]
        for moment in [
            *list(resting.values())[:8],
            *blurred[:: len(blurred) // 3 + 1],
            *moments[-1:],
        ]:
            pose = Pose(self.history, moment)
            for path in outline_of(pose.drawn, self.plane, window).paths:
                placer.avoid_path(path, 1)
            for label in self._culprit_label(pose, window, size) if size < 20 else []:
                placer.avoid(label.box.corners, 5)
            if moment.blur and self._has_pivot:
                placer.avoid(window.to_page(sides.pivot(pose, self.plane))[None], 70, 10)
            if self.plane.holds_origin and not zoom and (moment.grown or not self.setting.in_race):
                drawn = self.arrows.at(pose)
                for arrow in (mark for mark in drawn.marks if isinstance(mark, Arrow)):
                    placer.avoid_path(arrow.points, 2)
                for label in (label for label in drawn.labels if label.opacity):
                    placer.avoid_path(label.box.corners, 2)
        if any(moment.proof for moment in moments):
            for outline in (mark for mark in self._proof[0] if isinstance(mark, Line)):
                placer.avoid_path(outline.points, 2)


def _is_ambiguous(points: Floats, row: int, spots: Floats) -> Bools:
    """Whether a name there would be nearly as close to another point as to its own."""
    distances = np.linalg.norm(spots[:, None] - points, axis=2)
    return np.asarray(np.count_nonzero(distances < 1.5 * distances[:, [row]], axis=1) > 1)

"""The main picture: the rows in a plane, and the line that moves among them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_viz.analysis.causes import is_far_from_origin, waits_for_b
from perceptron_viz.base.arrays import Floats, Ints
from perceptron_viz.draw.axes import Axes
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.labels import Placer, following, giving_way, in_turn
from perceptron_viz.draw.marks import Arrow, Dots, Group, Line, Mark, Text, faded
from perceptron_viz.draw.views import Plane
from perceptron_viz.draw.window import Window, present, split
from perceptron_viz.panels import hulls, sides
from perceptron_viz.panels.arrows import Arrows
from perceptron_viz.panels.framing import close_up, wide_view
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.panels.rows import RowsPanel
from perceptron_viz.story.moments import Moment, Pose
from perceptron_viz.story.names import has_letters
from perceptron_viz.story.race import slides

_MOST_DRAWN_ROWS = 5_000
_CROWD = 30  # rows
_NAMES_LEAVE = 0.08  # how far a zoom or a slide goes before the names have faded


@dataclass(frozen=True)
class Scenery:
    """What stands still while the camera and the rows do."""

    guides: Group
    axes: Group
    dots: Group
    size: float
    names: Group
    notes: Box


class BoundaryPanel(RowsPanel):
    def __init__(self, setting: Setting, plane: Plane) -> None:
        super().__init__(setting)
        self.plane = plane
        look = {"labels": plane.labels, "ticked": (True, self.data.features > 1)}
        self._slides = setting.in_race and slides(
            self.history, [run.history for run in setting.peers]
        )
        if setting.medium == "film":
            self._views = [
                Axes(view(setting, plane, self.box), "", **look)  # type: ignore[arg-type]
                for view in (wide_view, close_up)
            ]
        else:
            view = close_up if setting.moments[0].zoom else wide_view
            self._views = 2 * [self.framed(lambda box: view(setting, plane, box), "", **look)]
        self.axes = self._views[0]
        self._arrows = Arrows(plane, self.axes.window, self.theme, self.history.settings.eta)
        self._notes: dict[tuple[tuple[str, ...], Box], Group] = {}
        self._has_come_far = self._slides and is_far_from_origin(self.data.unscaled())
        self._sceneries: dict[tuple[int, int], Scenery] = {}

    def marks(self, moment: Moment) -> list[Mark]:
        pose, zoom = Pose(self.history, moment), moment.zoom
        slide = moment.slide if self._slides else 1
        window = self._views[0].window.towards(self._views[1].window, zoom)
        scenery = self.scenery(round(zoom), round(slide))
        size, dots = scenery.size, list[Mark]([scenery.dots])
        if zoom % 1:
            size = (1 - zoom) * self.scenery(0, 1).size + zoom * self.scenery(1, 1).size
        if zoom % 1 or slide % 1:
            dots = self._rows(window, slide, size)

        tints, line = sides.sides(pose, self.plane, window, self.theme, self.setting.scale)
        wrong = pose.wrong() if moment.shown else []
        places = [window.to_page(self.plane.points[rows]) for rows, _ in wrong]
        arrows, labels, notes = self._moving_parts(pose, window, scenery)
        if moment.shown == 1 and not (line or pose.is_a_fade or moment.proof):
            notes += self._why_no_line(pose.drawn)
        noted = self._noted(tuple(notes), scenery.notes)
        said = [note for note in noted.marks if isinstance(note, Text)]
        labels = in_turn([*said, *labels])[len(said) :]
        camera_rests = 1 - min(zoom, 1 - zoom) / _NAMES_LEAVE
        rows_rest = min(camera_rests, 1 - min(slide, 1 - slide) / _NAMES_LEAVE)
        fixed = [*faded([scenery.axes], camera_rests), *faded([scenery.names], rows_rest)]
        return [
            *tints,
            *(self._guides(window, slide) if zoom % 1 or slide % 1 else [scenery.guides]),
            *line,
            *faded(self._proof[0] if moment.proof else [], moment.proof),
            *self._in_layers(pose, window, dots, arrows, size),
            *self.rings(pose, wrong, places, size, not self.plane.is_projection),
            *faded(self._proof[1] if moment.proof else [], moment.proof),
            *giving_way(fixed, [*said, *labels]),
            *([noted] if notes else []),
            *labels,
        ]

    def _in_layers(
        self, pose: Pose, window: Window, dots: list[Mark], arrows: list[Mark], size: float
    ) -> list[Mark]:
        """A few rows lie over the arrows. A crowd lies under them, and pales during a sum."""
        moment = pose.moment
        if len(self.data) <= _CROWD or not arrows:
            return [*arrows, *dots]
        if moment.culprit is None or not moment.lift:
            return [*dots, *arrows]
        paled = faded(dots, 1 - 0.7 * min(1, 4 * moment.lift) * (1 - moment.cleared))
        row = np.array([moment.culprit])
        return [*paled, *arrows, *self.dots(window.to_page(self.plane.points[row]), row, size)]

    def _noted(self, notes: tuple[str, ...], room: Box) -> Group:
        if (notes, room) not in self._notes:
            self._notes[notes, room] = Group("notes", tuple(self.notes(notes, room)))
        return self._notes[notes, room]

    def _why_no_line(self, weights: Floats) -> list[str]:
        if self.inside.width < 480:
            return [words("label.far" if weights[:-1].any() else "label.zero")]
        if weights[:-1].any():
            return [words("label.out_of_view")]
        if weights[-1] or self.history.settings.ties != "mistake":
            return [words("label.no_line")]
        return (
            [words("label.ringed"), words("label.all_zero")]
            if len(self.data) <= _CROWD
            else [words("label.all_zero")]
        )

    def _moving_parts(
        self, pose: Pose, window: Window, scenery: Scenery
    ) -> tuple[list[Mark], list[Text], list[str]]:
        """The arrows and the pivot, their names, and the notes that explain them."""
        moment, theme, plane = pose.moment, self.theme, self.plane
        marks, labels, notes = list[Mark](), list[Text](), list[str]()
        if plane.is_projection and moment.shown:
            notes += [words("label.projection"), words("label.cut")]
        if moment.blur:
            notes += [words("label.mean_line"), words("label.fan")][: 2 - plane.is_projection]
        if moment.blur and self._has_pivot:
            at, left = window.to_page(sides.pivot(pose, plane)).round(), 1 - moment.blur.settled
            if window.box.shrunk(30).holds(at):
                creep = np.array([window.to_page(np.zeros(2)), at])
                marks.append(Line("creep", creep, theme.ink, 2, dashed=True, opacity=left))
                marks.append(Dots("pivot", at[None], theme.ink, 15, opacity=left))
                name = Text("pivot", words("label.pivot"), 0, 0, theme.ink, halo=theme.paper)
                name = following(name, at, np.array([1.0, 0.2]), 14, window.box)
                labels.append(replace(name, opacity=left))
        is_named = any(name.name == f"point {moment.culprit}" for name in scenery.names.marks)
        if moment.culprit is not None and not is_named:
            labels += self._culprit_label(pose, window, scenery.size)
        opacity = moment.shown * (1 - moment.zoom / _NAMES_LEAVE) * (1 - moment.proof)
        if self.setting.in_race:  # a small picture has room for w only while it is being changed
            opacity *= min(1, 3 * moment.lift) * (1 - moment.cleared)
        if plane.holds_origin and opacity > 0:
            drawn = self._arrows.at(pose)
            marks += faded(drawn.marks, opacity)
            labels += [replace(label, opacity=label.opacity * opacity) for label in drawn.labels]
            if moment.lift and self.data.features > 1 and not window.is_square:
                notes.append(words("label.askew"))
            if self.history.settings.eta != 1 and not moment.blur:
                notes.append(words("label.eta", eta=self.history.settings.eta))
        return marks, [label for label in labels if label.opacity > 0], notes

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
        box, theme, marks = window.box, self.theme, list[Mark]()
        x, y = np.floor(window.to_page(np.zeros(2))) + 0.5  # the middle of a pixel
        if self.plane.holds_origin and box.top < y < box.bottom:
            marks.append(Line("zero", np.array([[box.left, y], [box.right, y]]), theme.faded, 1))
        if self.plane.holds_origin and box.left < x < box.right:
            marks.append(Line("zero", np.array([[x, box.top], [x, box.bottom]]), theme.faded, 1))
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
        window = self._views[round(max(moment.zoom for moment in self.setting.moments))].window
        outlines = hulls.hulls(window.to_page(self.plane.points), self.data.y, self.theme)
        both = window.to_page(self.plane.project(witness.point))
        return outlines, [hulls.star(both, self.theme)]

    def scenery(self, zoom: int, slide: int) -> Scenery:
        if (zoom, slide) not in self._sceneries:
            self._sceneries[zoom, slide] = self._make_scenery(zoom, slide)
        return self._sceneries[zoom, slide]

    def _make_scenery(self, zoom: int, slide: int) -> Scenery:
        axes, theme, data = self._views[zoom], self.theme, self.data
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
                names += placer.beside(label, at[[row]], [0.65 * size + 11, 0.65 * size + 20], 29)
        last = max(self.setting.moments[::-1], key=lambda moment: moment.shown)
        is_settled = slide == 1 and self.setting.run.errors <= 0.1 * len(data)
        line = self.plane.lines(Pose(self.history, last).drawn[None])[0] * is_settled
        if self.setting.is_named:
            names += self.name_classes(
                placer, at, rows, size, lambda spots: window.to_data(spots) @ line[:2] + line[2]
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
        resting = {m.step: m for m in moments if m.swing == 1 and m.lift and not m.cleared}
        blurred = [moment for moment in moments if moment.blur]
        for moment in [
            *list(resting.values())[:8],
            *blurred[:: len(blurred) // 3 + 1],
            *moments[-1:],
        ]:
            pose = Pose(self.history, moment)
            placer.avoid_path(present(split(window, self.plane.lines(pose.drawn[None]))[0][0]), 1)
            for label in self._culprit_label(pose, window, size) if size < 20 else []:
                placer.avoid(label.box.corners, 5)
            if moment.blur and self._has_pivot:
                placer.avoid(window.to_page(sides.pivot(pose, self.plane))[None], 70, 10)
            if self.plane.holds_origin and not zoom and (moment.lift or not self.setting.in_race):
                drawn = self._arrows.at(pose)
                for arrow in (mark for mark in drawn.marks if isinstance(mark, Arrow)):
                    placer.avoid_path(arrow.points, 2)
                for label in (label for label in drawn.labels if label.opacity):
                    placer.avoid_path(label.box.corners, 2)
        if any(moment.proof for moment in moments):
            for outline in (mark for mark in self._proof[0] if isinstance(mark, Line)):
                placer.avoid_path(outline.points, 2)

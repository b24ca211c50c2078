"""The main picture: the rows in a plane, and the line that moves among them."""

from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.labels import following, giving_way, in_turn
from perceptron_viz.draw.marks import Dots, Group, Line, Mark, Text, faded
from perceptron_viz.draw.views import Plane
from perceptron_viz.draw.window import Window
from perceptron_viz.panels import sides
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.panels.scenery import Scenery, SceneryPanel
from perceptron_viz.story.moments import Moment, Pose

_CROWD = 30  # rows
_NAMES_LEAVE = 0.08  # how far a zoom or a slide goes before the names have faded


class BoundaryPanel(SceneryPanel):
    def __init__(self, setting: Setting, plane: Plane) -> None:
        super().__init__(setting, plane)
        self._notes: dict[tuple[tuple[str, ...], Box], Group] = {}

    def marks(self, moment: Moment) -> list[Mark]:
        pose, zoom = Pose(self.history, moment), moment.zoom
        slide = moment.slide if self._slides else 1
        window = self.views[0].window.towards(self.views[1].window, zoom)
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
            *sides.margin_edges(pose, self.plane, window, self.theme),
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
        if moment.culprit is None or not moment.grown:
            return [*dots, *arrows]
        paled = faded(dots, 1 - 0.7 * min(1, 4 * moment.grown) * (1 - moment.cleared))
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
            return [words("label.no_curve" if self.plane.is_curved else "label.out_of_view")]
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
            notes.append(words("label.mean_curve" if plane.is_curved else "label.mean_line"))
            notes += [] if plane.is_projection else [words("label.fan")]
        margin = self.history.settings.update_margin
        if sides.has_margin_edges(pose, plane) and moment.shown == 1 and not moment.blur:
            notes.append(words("label.margin_edges", margin=margin))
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
            opacity *= min(1, 3 * moment.grown) * (1 - moment.cleared)
        if plane.holds_origin and opacity > 0:
            drawn = self.arrows.at(pose)
            marks += faded(drawn.marks, opacity)
            labels += [replace(label, opacity=label.opacity * opacity) for label in drawn.labels]
            if moment.grown and self.data.features > 1 and not window.is_square:
                notes.append(words("label.askew"))
            if self.history.settings.eta != 1 and not moment.blur:
                notes.append(words("label.eta", eta=self.history.settings.eta))
        return marks, [label for label in labels if label.opacity > 0], notes

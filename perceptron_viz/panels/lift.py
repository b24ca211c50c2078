"""A lift in three dimensions: the rows on a bent sheet, and the flat plane that cuts it.

A row's height is its added feature or, with several, the mix of them that the answer's weights
make. Either way the answer is exactly a plane here.
"""

from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import Floats, Ints, spread_sample
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.camera import FROM_ABOVE, Camera, between
from perceptron_viz.draw.colours import mixed
from perceptron_viz.draw.fonts import shortened
from perceptron_viz.draw.labels import following, in_turn
from perceptron_viz.draw.marks import BODY, SMALL, Arrow, Dots, Line, Mark, Region, Text, faded
from perceptron_viz.draw.outlines import clipped, outline_of
from perceptron_viz.draw.views import plane_for
from perceptron_viz.draw.window import Window
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.panels.rows import RowsPanel
from perceptron_viz.story.lifting import FEW_ROWS
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.names import added_terms, class_name

_FLOOR = Box(-1, -1, 2, 2)
_TALL = 1.5  # from the lowest row to the highest
_SIDES = [(np.radians(turn), np.radians(19)) for turn in (22, -22)]
_MOST_ROWS = 600


class LiftPanel(RowsPanel):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        plane = plane_for(self.data, None)
        assert plane
        self._plane, self._weights = plane, self.history.answer.weights
        low, high = plane.extent
        border = (0.2 if len(self.data) <= FEW_ROWS else 0.06) * np.where(high > low, high - low, 1)
        # A window's page runs downwards, and the floor's y does not.
        corners = np.array([low - border, high + border])
        self._window = Window(_FLOOR, corners[[0, 1], [0, 1]], corners[[1, 0], [0, 1]])
        self._rows = spread_sample(len(self.data), _MOST_ROWS)
        self._spots = self._window.to_page(plane.points[self._rows])

        added = self._weights[2:-1]
        self._mix = added if len(added) > 1 and added.any() else np.ones(len(added))
        self._mix = self._mix * (np.sign(self._mix[0] + self._mix[-1]) or 1)  # a bowl, not a dome
        mixes = self._mixes(self._spots)
        self._lowest, self._range = mixes.min(), np.ptp(mixes) or 1.0
        self._heights = -0.1, 1.08 * _TALL

        # The score is linear in x, y and the height, so a few scores give the plane.
        probes = np.vstack([_FLOOR.corners, np.zeros(2), np.eye(2) / 2])
        scores = plane.scores(self._weights, self._window.to_data(probes))
        known = np.column_stack([self._raised(probes, 1), np.ones(len(probes))])
        self._cut = np.linalg.lstsq(known, scores / (np.abs(scores).max() or 1), rcond=None)[0]
        self._outline = outline_of(self._weights, plane, self._window)
        # From the side on which it has least far to turn, to see that plane edge on.
        cameras = [Camera(self.box.shrunk(58), self._heights, side) for side in _SIDES]
        self._camera = min(cameras, key=lambda camera: abs(camera.direction @ self._cut[:3]))
        self._size = self.dot_size(300 * self._spots)[0]

    def _mixes(self, spots: Floats) -> Floats:
        return np.asarray(self._plane.rows_at(self._window.to_data(spots))[:, 2:-1] @ self._mix)

    def _raised(self, spots: Floats, rise: float) -> Floats:
        return np.column_stack(
            [spots, rise * _TALL * (self._mixes(spots) - self._lowest) / self._range]
        )

    def marks(self, moment: Moment) -> list[Mark]:
        aside, edge_on = self._camera.angles, self._camera.edge_on(self._cut[:3])
        angles = between(between(FROM_ABOVE, aside, moment.tilt), edge_on, moment.edge_on)
        camera = replace(self._camera, angles=angles)
        points = self._raised(self._spots, moment.rise)
        at = camera.to_page(points)
        is_under = (points @ self._cut[:3] + self._cut[3]) * (camera.direction @ self._cut[:3]) > 0
        under, over = np.flatnonzero(is_under), np.flatnonzero(~is_under)
        axis, names = self._axes(camera, moment)
        return [
            *self._floor(camera, moment),
            *axis,
            *faded(self._sheet(camera, moment.rise), min(1 - moment.edge_on, 3 * moment.rise)),
            *self._stems(camera, points, moment),
            *self._dots(at, under),
            *faded(self._cutting_plane(camera, moment), moment.cut**2),
            *faded(self._curve(camera, moment.rise), moment.shown),
            *self._dots(at, over),
            *self._errors(at, moment),
            *in_turn([*self._class_names(at), *names]),
        ]

    def _dots(self, at: Floats, which: Ints) -> list[Mark]:
        return self.dots(at[which], self._rows[which], self._size)

    def _errors(self, at: Floats, moment: Moment) -> list[Mark]:
        wrong = at[self.history.answer.wrong[self._rows]]
        ring = Dots("wrong", wrong, None, 1.3 * self._size + 4, "o", self.theme.ink, 1.5)
        return faded([ring], max(moment.cut, moment.shown))

    def _floor(self, camera: Camera, moment: Moment) -> list[Mark]:
        theme, tinted = self.theme, moment.shown * (1 - moment.tilt)
        edge, positive = (
            camera.to_page(self._raised(corners, 0))
            for corners in (_FLOOR.corners, self._outline.positive)
        )
        marks: list[Mark] = []
        for name, corners, tint in (
            ("negative side", edge, theme.negative_tint),
            ("positive side", positive, theme.positive_tint),
        ):
            if tinted:
                marks.append(Region(name, corners, mixed(theme.paper, [tint], [tinted])))
        return [*marks, Line("floor", edge[[0, 1, 2, 3, 0]], theme.faded, 2)]

    def _within_reach(self, path: Floats, rise: float) -> list[Floats]:
        """The stretches of a path on the sheet that are neither below the floor nor too high."""
        heights = self._raised(path, 1)[:, 2] * rise
        is_out = (heights < -0.25) | (heights > self._heights[1])
        pieces = np.split(self._raised(path, rise), np.flatnonzero(is_out))
        return [piece[int(index > 0) :] for index, piece in enumerate(pieces) if len(piece) > 2]

    def _sheet(self, camera: Camera, rise: float) -> list[Mark]:
        low, high = self._spots.min(axis=0), self._spots.max(axis=0)
        along, threads = np.linspace(low, high, 33), list[Floats]()
        for x, y in along[::4]:
            threads += [along * [0, 1] + [x, 0], along * [1, 0] + [0, y]]
        pieces = [piece for thread in threads for piece in self._within_reach(thread, rise)]
        return [Line("sheet", camera.to_page(piece), self.theme.faint, 1.5) for piece in pieces]

    def _curve(self, camera: Camera, rise: float) -> list[Mark]:
        pieces = [each for path in self._outline.paths for each in self._within_reach(path, rise)]
        return [Line("boundary", camera.to_page(piece), self.theme.ink, 4) for piece in pieces]

    def _stems(self, camera: Camera, points: Floats, moment: Moment) -> list[Mark]:
        if len(points) > FEW_ROWS or not moment.rise:
            return []
        stems = [camera.to_page(np.array([point * [1, 1, 0], point])) for point in points]
        return [Line("stem", stem, self.theme.muted, 2, dashed=True) for stem in stems]

    def _cutting_plane(self, camera: Camera, moment: Moment) -> list[Mark]:
        (a, b, c, d), (low, high) = self._cut, (-0.4, self._heights[1])
        if abs(c) > 1e-9:
            height = np.array([a, b, d]) / -c
            spots = clipped(clipped(_FLOOR.corners, height - [0, 0, low]), [0, 0, high] - height)
            corners = np.column_stack([spots, spots @ height[:2] + height[2]])
        elif self._outline.paths:  # the answer makes no use of the height, so it is a wall
            ends = self._outline.paths[0][[0, -1, -1, 0]]
            corners = np.column_stack([ends, [0, 0, high, high]])
        else:
            return []
        corners[:, 2] = corners[:, 2] * moment.rise + 0.5 * (1 - moment.cut) * (1 - moment.shown)
        at, colour = camera.to_page(corners), self.theme.accent
        return [
            Region("plane", at, colour, 2 / 9),
            Line("plane edge", np.vstack([at, at[:1]]), colour, 2.5),
        ]

    def _axes(self, camera: Camera, moment: Moment) -> tuple[list[Mark], list[Text]]:
        theme, names = self.theme, []
        centre = camera.to_page(np.zeros((1, 3)))[0]

        def name(text: str, point: Floats, away: Floats, opacity: float = 1) -> Text:
            shown = shortened(text, SMALL + 4, 0.5 * self.box.width)
            label = Text(
                "axis name", shown, 0, 0, theme.muted, SMALL + 4, halo=theme.paper, opacity=opacity
            )
            return following(label, point, away, 8, self.box)

        side = (
            -1 if self._camera.angles[0] >= 0 else 1
        )  # the edge that the turn brings to the front
        edges = camera.to_page(np.array([[0, -1, 0], [side, 0, 0]], dtype=float))
        for text, point in zip(self._plane.labels, edges, strict=True):
            names.append(name(text, point, point - centre))
        if not moment.rise:
            return [], names
        pole = camera.to_page(np.array([[side, 1, 0], [side, 1, _TALL * moment.rise]]))
        terms = added_terms(self.data)
        text = terms[0] if len(terms) == 1 else words("label.height")
        names.append(name(text, pole[1], np.array([0, -1.0]), moment.rise))
        return [Arrow("height", pole, theme.faded, 2)], names

    def _class_names(self, at: Floats) -> list[Text]:
        """On every row if there are few, and otherwise on the rightmost of each class."""
        signs = self.data.y[self._rows]
        if len(signs) <= FEW_ROWS:
            named = list(range(len(signs)))
        else:
            reach = self._camera.to_page(self._raised(self._spots, 0))[:, 0]
            named = [int(np.where(signs == sign, reach, -9).argmax()) for sign in np.unique(signs)]
        labels = []
        for row in named:
            text = shortened(class_name(self.data, signs[row]), BODY, 0.4 * self.box.width, True)
            label = Text(
                "class", text, 0, 0, self.colour(signs[row]), BODY, True, halo=self.theme.paper
            )
            is_above = signs[row] * self._cut[2] > 0  # the plane, so its name is kept off that
            away = np.array([0, -1.0 if is_above else 1.0])
            away = away if len(signs) <= FEW_ROWS else np.array([1.0, 0])
            labels.append(following(label, at[row], away, 0.6 * self._size + 2, self.box))
        return labels

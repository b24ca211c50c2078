"""What the pictures of the rows share: markers, rings, names and notes."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import shortened, text_width
from perceptron_viz.draw.labels import Placer, following
from perceptron_viz.draw.marks import BODY, SMALL, Dots, Mark, Shape, Text
from perceptron_viz.draw.theme import Theme
from perceptron_viz.panels.panel import Panel
from perceptron_viz.story.moments import Pose
from perceptron_viz.story.names import class_name, point_name
from perceptron_viz.words.messages import say

SHAPES: dict[int, Shape] = {-1: "^", 1: "o"}
_FEW_RINGS, _MOST_RINGS = 24, 600
_NOTE_HEIGHT = 32


def dot_size(at: Floats, count: int, box: Box) -> tuple[float, bool]:
    """As large as the number of rows and their spread allow, and whether they are crowded."""
    size = float(np.interp(np.log10(count), [0.6, 1, 2.3, 3, 4], [30, 26, 13, 8, 5]))
    size *= min(1, min(box.width, box.height) / 560) ** 0.6
    spread = np.ptp(at, axis=0)
    spacing = max(float(np.sqrt(spread.prod() / count)), float(spread.max()) / count)
    is_crowded = 0.45 * spacing < size
    return (max(0.45 * spacing, min(size, 13)) if is_crowded else size), is_crowded


def class_dots(at: Floats, y: Ints, size: float, theme: Theme) -> list[Mark]:
    edge = theme.paper if size > 9 else None
    return [
        Dots(f"class {sign:+d}", at[y == sign], colour, size, SHAPES[sign], edge,
             size / 14 if edge else 0)
        for sign, colour in ((1, theme.positive), (-1, theme.negative))
    ]  # fmt: skip


class RowsPanel(Panel):
    def dot_size(self, at: Floats) -> tuple[float, bool]:
        return dot_size(at, len(self.data), self.box)

    def colour(self, sign: int) -> str:
        return self.theme.classes[int(sign > 0)]

    def dots(self, at: Floats, rows: Ints, size: float) -> list[Mark]:
        return class_dots(at, self.data.y[rows], size, self.theme)

    def rings(
        self,
        pose: Pose,
        wrong: Sequence[tuple[Ints, float]],
        places: Sequence[Floats],
        size: float,
        has_tints: bool = True,
    ) -> list[Mark]:
        """A thin ring on each wrong row, and a thick one on the row being corrected."""
        marks: list[Mark] = []
        moment = pose.moment
        for (rows, opacity), at in zip(wrong, places, strict=True):
            opacity *= moment.shown * (1 - moment.proof)
            is_culprit = rows == moment.culprit
            # Many rings merge into a smear. Where tints show the errors too, they fade away.
            crowd = min(1, 2 - len(rows) / _FEW_RINGS) if has_tints else len(rows) <= _MOST_RINGS
            if opacity * crowd > 0:
                marks.append(self.thin_rings(at[~is_culprit], size, opacity * crowd))
            if opacity > 0 and is_culprit.any():
                marks.append(self.thick_ring(at[is_culprit], size, opacity))
        return marks

    def thin_rings(self, at: Floats, size: float, opacity: float = 1) -> Dots:
        width = min(max(size / 11, 0.8), 2)
        return Dots("wrong", at, None, 1.3 * size + 4, "o", self.theme.ink, width, opacity)

    def thick_ring(self, at: Floats, size: float, opacity: float = 1) -> Dots:
        return Dots("culprit", at, None, 1.3 * size + 14, "o", self.theme.culprit, 5, opacity)

    def name_classes(
        self,
        placer: Placer,
        at: Floats,
        rows: Ints,
        size: float,
        scores: Callable[[Floats], Floats] = lambda spots: np.zeros(len(spots)),
    ) -> list[Text]:
        """Each name beside its rows farthest from the other class, on its own side of `scores`."""
        names, text_size = [], BODY if self.box.width > 500 else SMALL
        gaps = [size / 2 + more for more in (14, 30, 50, 80)]
        for sign in 1, -1:
            own, others = at[self.data.y[rows] == sign], at[self.data.y[rows] != sign]
            if not (len(own) and len(others)):
                continue
            own, others = own[:: len(own) // 200 + 1], others[:: len(others) // 200 + 1]
            # A lone outlier is far from the other class too, but does not stand for its own.
            company = np.sort(_distances(own, own), axis=1)[:, min(3, len(own) // 3)]
            merit = _distances(own, others).min(axis=1) - company
            anchors = own[np.argsort(-merit, kind="stable")[:12]]
            text = shortened(class_name(self.data, sign), text_size, 0.55 * self.box.width, True)
            colour, halo = self.colour(sign), self.theme.paper
            label = Text(f"name {sign:+d}", text, 0, 0, colour, text_size, True, halo=halo)
            misleads = partial(_misleads, own, others, sign, scores)
            names += placer.beside(label, anchors, gaps, is_unsuitable=misleads)
        return names

    def point_label(self, row: int, colour: str) -> Text:
        text = say(point_name(self.data, row))
        return Text(f"point {row}", text, 0, 0, colour, 24, True, halo=self.theme.paper)

    def culprit_label(self, pose: Pose, at: Floats, away: Floats, size: float) -> list[Text]:
        if pose.moment.culprit is None or pose.moment.cleared == 1:
            return []
        label = self.point_label(pose.moment.culprit, self.theme.culprit)
        return [following(label, at, away, 0.65 * size + 14, self.inside)]

    @property
    def inside(self) -> Box:
        return self.axes.window.box if self.axes else self.box

    def room_for_notes(self, placer: Placer, longest: str, lines: int) -> Box:
        width = min(text_width(longest, SMALL), self.inside.width - 30)
        return placer.corner(width, lines * _NOTE_HEIGHT)

    def notes(self, texts: Sequence[str], room: Box) -> list[Text]:
        """Stacked from the corner of `room` that is nearest the picture's own."""
        is_left, is_top = room.centre < self.inside.centre
        first = room.top if is_top else room.bottom - len(texts) * _NOTE_HEIGHT
        return [
            Text("note", shortened(text, SMALL, self.inside.width - 30),
                 room.left if is_left else room.right, first + (line + 0.5) * _NOTE_HEIGHT,
                 self.theme.ink, align="left" if is_left else "right", halo=self.theme.paper)
            for line, text in enumerate(texts)
        ]  # fmt: skip


def _distances(points: Floats, others: Floats) -> Floats:
    return np.asarray(np.hypot(points[:, :1] - others[:, 0], points[:, 1:] - others[:, 1]))


def _misleads(
    own: Floats, others: Floats, sign: int, scores: Callable[[Floats], Floats], spots: Floats
) -> Bools:
    """Whether a class's name there would be nearer the other class, or on its side."""
    is_astray = _distances(spots, others).min(axis=1) < _distances(spots, own).min(axis=1)
    return np.asarray(is_astray | (sign * scores(spots) < 0))

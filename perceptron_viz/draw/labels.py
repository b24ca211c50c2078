"""Finding room for a name beside the thing that it names."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import Bools, Floats, spread_sample
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.marks import NEAR, Group, Mark, Text, faded

_UNSUITABLE = 25  # nearly the cost of covering a point
_PAIRS_AT_A_TIME = 50_000  # of a spot and a thing; all at once can take 20 MB
_CORNERS = [1, 0, 2, 3]  # of a box, in the order that notes prefer
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_AROUND = np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)])


class Placer:
    """Remembers what has been drawn in a box, and puts each new label where it hides least."""

    def __init__(self, box: Box) -> None:
        self._box = box
        self._things = np.empty((0, 4))  # x, y, radius, and the cost of covering it
        self._taken: list[Box] = []

    def avoid(self, points: Floats, radius: float, cost: float = 30) -> None:
        points = points[spread_sample(len(points), 500)]
        added = np.column_stack([points, np.full((len(points), 2), [radius, cost])])
        self._things = np.vstack([self._things, added])

    def avoid_path(self, points: Floats, cost: float = 5) -> None:
        if len(points) > 1:
            along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
            stops = np.linspace(0, along[-1], int(min(along[-1] / 12, 400)) + 2)
            self.avoid(np.column_stack([np.interp(stops, along, v) for v in points.T]), 5, cost)

    def keep_clear_of(self, marks: Iterable[Mark]) -> None:
        self._taken += [mark.box for mark in marks if isinstance(mark, Text)]

    def keep_out_of(self, box: Box) -> None:
        self._taken.append(box)

    def beside(
        self,
        label: Text,
        anchors: Floats,
        gaps: Sequence[float],
        most: float = 1e9,
        is_unsuitable: Callable[[Floats], Bools] | None = None,
    ) -> list[Text]:
        """`label` near one of the anchors, the earlier the better. Nothing, if there is no room."""
        half = np.array([label.box.width, label.box.height]) / 2
        offsets = np.vstack([_offset(_AROUND, half, gap) for gap in gaps])
        spots = (anchors[:, None] + offsets).reshape(-1, 2)
        # Nearer is better, and so is to the side rather than above or below.
        dislike = np.repeat(gaps, len(_AROUND)) / 12 + np.tile(np.abs(_AROUND[:, 1]), len(gaps)) / 2
        costs = (np.arange(len(anchors))[:, None] / 3 + dislike).ravel()
        is_free = self._is_free(spots, half)
        costs[is_free] += self._hiding_costs(spots[is_free], half)
        costs[~is_free] = np.inf
        if is_unsuitable:
            costs += _UNSUITABLE * is_unsuitable(spots)
        if not len(costs) or costs.min() > most:
            return []
        x, y = spots[costs.argmin()].tolist()
        placed = replace(label, x=x, y=y, align="center")
        self._taken.append(placed.box)
        return [placed]

    def corner(self, width: float, height: float) -> Box:
        """The emptiest corner for a block of this size, or else the middle of the right edge."""
        half = np.array([width, height]) / 2
        room = self._box.inset(half[0] + 14, half[1] + 8, half[0] + 14, half[1] + 8)
        clear_of_ticks = room.inset(56, 34, 0, 36)
        middle = [room.right, room.centre[1]]
        spots = np.vstack([room.corners[_CORNERS], clear_of_ticks.corners[_CORNERS], middle])
        spots[:, 0] = np.minimum(spots[:, 0], self._box.right - half[0] - 14)  # in a narrow picture
        hiding, is_free = self._hiding_costs(spots, half), self._is_free(spots, half)
        if is_free[:-1].any():
            choices = np.flatnonzero(is_free[:-1])
        elif is_free[-1] and hiding[-1] < _UNSUITABLE:
            choices = np.array([len(spots) - 1])
        else:  # a name will give way, which a point cannot; only the outer corners surely fit
            choices = np.arange(len(_CORNERS))
        x, y = spots[choices[np.argmin(hiding[choices] + 1.1 * choices)]] - half
        return Box(float(x), float(y), width, height)

    def _is_free(self, spots: Floats, half: Floats) -> Bools:
        """Whether a box centred on each spot stays in the room and meets no text."""
        box = self._box
        is_free = (np.abs(spots - box.centre) + half + 3 <= [box.width / 2, box.height / 2]).all(1)
        for other in self._taken:
            reach = half + np.array([other.width, other.height]) / 2 + NEAR
            is_free &= (np.abs(spots - other.centre) >= reach).any(axis=1)
        return np.asarray(is_free)

    def _hiding_costs(self, spots: Floats, half: Floats) -> Floats:
        """Of the things that a box centred on each spot would cover."""
        x, y, radius, cost = self._things.T
        costs = []
        for some in np.array_split(spots, len(spots) * len(x) // _PAIRS_AT_A_TIME + 1):
            covers = np.abs(some[:, :1] - x) < half[0] + radius
            covers &= np.abs(some[:, 1:] - y) < half[1] - 4 + radius
            costs.append(np.einsum("ij,j->i", covers, cost))  # BLAS would leave a core spinning
        return np.concatenate(costs)


def _offset(directions: Floats, half: Floats, gap: float) -> Floats:
    """From a point to the centre of a label that lies in each direction, `gap` clear of it."""
    return np.asarray(directions * gap + np.clip(1.6 * directions, -1, 1) * half)


def following(label: Text, point: Floats, direction: Floats, gap: float, within: Box) -> Text:
    """A label for something that moves. Its place changes smoothly with the point's."""
    half_width, half_height = label.box.width / 2, label.box.height / 2
    (x, y), (across, down) = point.tolist(), direction.tolist()
    length = max(math.hypot(across, down), 1e-9)
    across, down = across / length, down / length
    # Far enough that no corner crosses a line through the point, square to the direction.
    reach = gap + abs(across) * half_width + abs(down) * half_height
    x = min(max(x + reach * across, within.left + half_width + 4), within.right - half_width - 4)
    y = min(max(y + reach * down, within.top + half_height + 4), within.bottom - half_height - 4)
    return replace(label, x=float(x), y=float(y), align="center")


def giving_way(marks: Iterable[Mark], to: Sequence[Text]) -> list[Mark]:
    """The marks, with any text fading out as one of `to` comes near, so that none overlap."""
    boxes, kept = [text.box for text in to], list[Mark]()
    for mark in marks:
        if isinstance(mark, Text) and boxes:
            kept += faded([mark], min(map(mark.box.gap_to, boxes)) / NEAR)
        elif isinstance(mark, Group) and (near := mark.texts_near(boxes)):
            kept += faded([mark.without(near), *giving_way(near, to)], mark.opacity)
        else:
            kept.append(mark)
    return kept


def in_turn(labels: Iterable[Text]) -> list[Text]:
    """Labels that move, each giving way to those before it."""
    kept: list[Text] = []
    for label in labels:
        kept += [mark for mark in giving_way([label], kept) if isinstance(mark, Text)]
    return kept

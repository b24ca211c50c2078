"""A camera that starts above the floor of a box, and tilts to see its height."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.draw.box import Box

Angles = tuple[float, float]  # the turn about the vertical, and the height above the floor
FROM_ABOVE: Angles = (0.0, np.pi / 2)


def between(start: Angles, end: Angles, progress: float) -> Angles:
    turn, height = (old + progress * (new - old) for old, new in zip(start, end, strict=True))
    return turn, height


@dataclass(frozen=True)
class Camera:
    """The floor runs from -1 to 1 both ways. There is no perspective, so a plane looks flat."""

    box: Box
    heights: tuple[float, float]  # the lowest and the highest that it must hold
    angles: Angles

    @property
    def direction(self) -> Floats:
        """In which it looks."""
        turn, down = self.angles
        return np.array([np.sin(turn) * np.cos(down), np.cos(turn) * np.cos(down), -np.sin(down)])

    def edge_on(self, normal: Floats) -> Angles:
        """The nearest angles from which a plane with that normal looks like a line."""
        x, y, z = self.direction - normal * (self.direction @ normal) / (normal @ normal or 1)
        return float(np.arctan2(x, y)), float(np.arctan2(-z, np.hypot(x, y)))

    def _flat(self, points: Floats) -> Floats:
        (turn, down), (x, y, z) = self.angles, points.T
        across, back = x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)
        return np.column_stack([across, back * np.sin(down) + z * np.cos(down)])

    def to_page(self, points: Floats) -> Floats:
        corners = self._flat(np.array(list(product((-1, 1), (-1, 1), self.heights))))
        low, high = corners.min(axis=0), corners.max(axis=0)
        size = (np.array([self.box.width, self.box.height]) / (high - low)).min()
        flat = self._flat(points) - (low + high) / 2
        return np.asarray(self.box.centre + flat * [size, -size])

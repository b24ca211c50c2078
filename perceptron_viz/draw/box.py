"""Rectangles on a page, in design units from its top left: the pixels of a 1280 x 720 slide."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Floats, frozen


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Floats:
        return np.array([self.left + self.width / 2, self.top + self.height / 2])

    @cached_property
    def corners(self) -> Floats:
        left, top, right, bottom = self.left, self.top, self.right, self.bottom
        return frozen(np.array([[left, top], [right, top], [right, bottom], [left, bottom]]))

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        width, height = self.width - left - right, self.height - top - bottom
        return Box(self.left + left, self.top + top, max(width, 20), max(height, 20))

    def shrunk(self, margin: float) -> "Box":
        return self.inset(margin, margin, margin, margin)

    def gap_to(self, other: "Box") -> float:
        """Negative when the two overlap."""
        across = max(self.left - other.right, other.left - self.right)
        return max(across, self.top - other.bottom, other.top - self.bottom)

    def holds(self, point: Floats) -> bool:
        return bool(self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom)

    def columns(self, *shares: float, gap: float = 16) -> list["Box"]:
        parts = _shared(self.left, self.width, shares, gap)
        return [Box(start, self.top, size, self.height) for start, size in parts]

    def rows(self, *shares: float, gap: float = 16) -> list["Box"]:
        parts = _shared(self.top, self.height, shares, gap)
        return [Box(self.left, start, self.width, size) for start, size in parts]

    def grid(self, count: int, gap: float = 16, shape: float = 1.2) -> list["Box"]:
        """Equal boxes in reading order, as large as can be for pictures of this `shape`."""

        def picture_size(columns: int) -> float:
            return min(self.width / columns / shape, self.height / -(-count // columns))

        rows = -(-count // max(range(1, count + 1), key=picture_size))
        columns = -(-count // rows)
        lines = self.rows(*[1] * rows, gap=gap)
        return [box for line in lines for box in line.columns(*[1] * columns, gap=gap)][:count]


def _shared(
    start: float, length: float, shares: tuple[float, ...], gap: float
) -> list[tuple[float, float]]:
    parts = []
    for share in shares:
        size = share / sum(shares) * (length - gap * (len(shares) - 1))
        parts.append((start, size))
        start += size + gap
    return parts

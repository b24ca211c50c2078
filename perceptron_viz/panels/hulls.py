"""The proof that no line exists: a point inside both classes' convex hulls."""

import numpy as np

from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.draw.marks import Dots, Line, Mark, Region
from perceptron_viz.draw.theme import Theme


def hulls(at: Floats, y: Ints, theme: Theme) -> list[Mark]:
    marks: list[Mark] = []
    for sign, colour in zip((-1, 1), theme.classes, strict=True):
        outline = _outline(at[y == sign])
        marks.append(Region(f"inside hull {sign:+d}", outline, colour, 0.12))
        marks.append(Line(f"hull {sign:+d}", outline, colour, 4))
    return marks


def star(at: Floats, theme: Theme) -> Dots:
    return Dots("witness", at[None], theme.culprit, 44, "*", theme.paper, 2)


def _outline(points: Floats) -> Floats:
    """The convex hull, closed. SciPy has this too, but takes longer to load than a film to draw."""
    first, last = points[points[:, 0].argmin()], points[points[:, 0].argmax()]
    if first[0] == last[0]:
        first, last = points[points[:, 1].argmin()], points[points[:, 1].argmax()]
    return np.array(
        [first, *_corners(points, first, last), last, *_corners(points, last, first), first]
    )


def _corners(points: Floats, start: Floats, end: Floats) -> list[Floats]:
    """Those to one side of an edge, in order. The farthest is one, and splits the others in two."""
    (across, down), away = end - start, points - start
    heights = across * away[:, 1] - down * away[:, 0]
    outside = points[heights > 1e-6]
    if not len(outside):
        return []
    top = points[heights.argmax()]
    return [*_corners(outside, start, top), top, *_corners(outside, top, end)]

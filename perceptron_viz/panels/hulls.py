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
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners: Ints = ConvexHull(points).vertices
    except QhullError:  # the points lie on one line
        corners = np.lexsort(points.T)[[0, -1]]
    return points[np.append(corners, corners[0])]

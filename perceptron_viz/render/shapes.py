"""The outline of each marker, about one unit wide and centred on its point."""

from functools import cache

from matplotlib.path import Path

from perceptron_viz.draw.marks import Shape


@cache
def outline(shape: Shape) -> Path:
    if shape == "o":
        return Path.circle(radius=0.5)
    if shape in ("^", "*"):
        unit = Path.unit_regular_polygon(3) if shape == "^" else Path.unit_regular_star(5, 0.45)
        return Path(unit.vertices * (0.64 if shape == "^" else 0.55), unit.codes)  # type: ignore[operator]
    ends = [(-0.35, -0.35), (0.35, 0.35), (-0.35, 0.35), (0.35, -0.35)]
    return Path(ends, [Path.MOVETO, Path.LINETO] * 2)

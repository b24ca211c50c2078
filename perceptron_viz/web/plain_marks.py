"""Marks as plain values, for marks.js to draw as SVG. Colours go by their role in the theme."""

from collections.abc import Iterable
from typing import Any

from perceptron_viz.draw.marks import (
    BASELINE,
    DASHES,
    Arrow,
    Dots,
    Line,
    Mark,
    Region,
    Text,
    ungrouped,
)
from perceptron_viz.draw.theme import THEMES
from perceptron_viz.render.shapes import outline

Plain = dict[str, Any]

THEME = THEMES["light"]  # draw for a page in this one; only its roles reach the page
_PAINTS = {colour: f"var(--{role})" for role, colour in THEME.colours.items()}


def as_plain(marks: Iterable[Mark]) -> list[Plain]:
    return [_plain(mark) for mark in ungrouped(marks)]


def _paint(colour: str | None) -> str:
    return "none" if colour is None else _PAINTS.get(colour, colour)


def _plain(mark: Mark) -> Plain:
    style: dict[str, Any] = {"opacity": round(mark.opacity, 3)}
    plain: Plain = {"name": mark.name, "style": style}
    match mark:
        case Text():
            anchor = {"left": "start", "center": "middle", "right": "end"}[mark.align]
            style |= {"fill": _paint(mark.colour), "stroke": _paint(mark.halo)}
            style["text-anchor"] = anchor
            style |= {"font-size": f"{mark.size}px", "font-weight": 700 if mark.bold else 400}
            at = [round(mark.x, 1), round(mark.y, 1)]
            return plain | {"text": mark.text, "points": [at], "drop": BASELINE * mark.size}
        case Line() | Arrow():
            style |= {"fill": "none", "stroke": _paint(mark.colour), "stroke-width": mark.width}
            if isinstance(mark, Line) and mark.dashed:
                style["stroke-dasharray"] = " ".join(str(mark.width * each) for each in DASHES)
            plain["head"] = 3 * mark.width + 4 if isinstance(mark, Arrow) else 0
        case Region():
            style["fill"] = _paint(mark.colour)
        case Dots():
            style |= {"fill": _paint(mark.colour), "stroke": _paint(mark.edge)}
            style["stroke-width"] = mark.edge_width
            plain["stamp"] = _stamp(mark)
        case _:
            raise TypeError(f"a page cannot draw {type(mark).__name__}")
    return plain | {"points": mark.points.round(1).tolist()}


def _stamp(dots: Dots) -> str:
    """One marker as an SVG path, from its centre."""
    if dots.shape == "o":
        radius = round(dots.size / 2, 2)
        half = f"a{radius},{radius} 0 1 0"
        return f"m{-radius},0{half} {2 * radius},0{half} {-2 * radius},0"
    path, (x, y) = "", (0.0, 0.0)
    for (across, up), code in outline(dots.shape).iter_segments(simplify=False):
        here = across * dots.size, -up * dots.size
        step = f"{here[0] - x:.2f},{here[1] - y:.2f}"
        path, (x, y) = path + {1: f"m{step}", 2: f"l{step}"}.get(int(code), "z"), here
    return path

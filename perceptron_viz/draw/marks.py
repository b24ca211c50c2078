"""The marks that every picture is made of. They are plain values, placed on the page.

A boundary is a `Line` through any number of points and its side a `Region`, so both may curve.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from perceptron_viz.arrays import Floats, Pixels
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import Typeface, current_typeface, text_width

SMALL, BODY, LARGE = 22, 29, 42  # sizes of text
LINE_HEIGHT = 1.2  # of a text's box, in sizes
BASELINE = 0.36  # below a text's middle, in sizes
NEAR = 5.0  # texts closer than this begin to give way to each other
DASHES = (3.0, 2.0)  # in line widths

Shape = Literal["o", "^", "x", "*"]


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    points: Floats
    colour: str
    width: float
    dashed: bool = False
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Region:
    name: str
    points: Floats
    colour: str
    opacity: float = 1.0
    is_edge_covered: bool = False  # by a line, so that it needs no smoothing


@dataclass(frozen=True, eq=False)
class Dots:
    name: str
    points: Floats
    colour: str | None  # None: hollow
    size: float
    shape: Shape = "o"
    edge: str | None = None
    edge_width: float = 0.0
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Arrow:
    name: str
    points: Floats  # the tail, then the tip
    colour: str
    width: float
    heads: tuple[float, float] = (0.0, 1.0)  # how far each end's head has grown
    opacity: float = 1.0

    def parts(self) -> list[Line | Region]:
        run = self.points[1] - self.points[0]
        length = float(np.hypot(*run))
        if length < 1:
            return []
        shaft, heads = self.points.astype(float), []
        for end, outwards in (0, -run / length), (1, run / length):
            if size := self.heads[end] * min(3 * self.width + 8, 0.7 * length):
                base = self.points[end] - size * outwards
                side = 0.45 * size * np.array([-outwards[1], outwards[0]])
                corners = np.array([self.points[end], base + side, base - side])
                heads.append(Region(f"{self.name} head", corners, self.colour, self.opacity))
                shaft[end] = base + 0.5 * outwards
        return [Line(self.name, shaft, self.colour, self.width, opacity=self.opacity), *heads]


@dataclass(frozen=True, eq=False)
class Image:
    name: str
    box: Box
    pixels: Pixels  # stretched over the box without smoothing
    opacity: float = 1.0


@dataclass(frozen=True)
class Text:
    """One line, as typed. `y` is its middle, and `align` says which part of it is at `x`."""

    name: str
    text: str
    x: float
    y: float
    colour: str
    size: float = SMALL
    bold: bool = False
    align: Literal["left", "center", "right"] = "left"
    halo: str | None = None  # a colour around the letters, to lift them off a picture
    upright: bool = False  # turned to read upwards, about its centre
    opacity: float = 1.0
    typeface: Typeface = field(default_factory=current_typeface, repr=False, compare=False)

    @cached_property
    def box(self) -> Box:
        width = text_width(self.text, self.size, self.bold, self.typeface)
        height = LINE_HEIGHT * self.size
        if self.upright:
            return Box(self.x - height / 2, self.y - width / 2, height, width)
        left = self.x - width * {"left": 0, "center": 0.5, "right": 1}[self.align]
        return Box(left, self.y - height / 2, width, height)


@dataclass(frozen=True, eq=False)
class Group:
    """Marks that many frames share, which a renderer may draw once and reuse."""

    name: str
    marks: tuple["Mark", ...]
    opacity: float = 1.0

    @cached_property
    def _text_edges(self) -> list[tuple[Text, float, float, float, float]]:
        texts = [(mark, mark.box.shrunk(-NEAR)) for mark in self.marks if isinstance(mark, Text)]
        return [(text, box.left, box.top, box.right, box.bottom) for text, box in texts]

    @cached_property
    def _parts(self) -> dict[tuple[Text, ...], "Group"]:
        return {}

    def texts_near(self, boxes: Sequence[Box]) -> tuple[Text, ...]:
        edges = [(box.left, box.top, box.right, box.bottom) for box in boxes]
        near = [
            text
            for text, left, top, right, bottom in self._text_edges
            for x, y, x_end, y_end in edges
            if left < x_end and x < right and top < y_end and y < bottom
        ]
        return tuple(dict.fromkeys(near))

    def without(self, texts: tuple[Text, ...]) -> "Group":
        """Always the same group for the same texts, so that it too can be reused."""
        if texts not in self._parts:
            rest = tuple(mark for mark in self.marks if mark not in texts)
            self._parts[texts] = Group(self.name, rest)
        return self._parts[texts]


Mark = Line | Region | Dots | Arrow | Image | Text | Group
Layer = tuple[Box, list[Mark]]  # nothing is drawn outside its box, and no two boxes overlap


def faded(marks: Iterable[Mark], opacity: float) -> list[Mark]:
    if opacity >= 1:
        return list(marks)
    if opacity <= 0:
        return []
    return [replace(mark, opacity=mark.opacity * opacity) for mark in marks]


def ungrouped(marks: Iterable[Mark]) -> Iterator[Mark]:
    for mark in marks:
        yield from ungrouped(faded(mark.marks, mark.opacity)) if isinstance(mark, Group) else [mark]

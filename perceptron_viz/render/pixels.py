"""Marks as pixels: shapes through matplotlib's Agg, and letters through Pillow."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray

from perceptron_viz.arrays import Floats, Pixels
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.colours import packed, rgb
from perceptron_viz.draw.fonts import piece_width
from perceptron_viz.draw.marks import (
    BASELINE,
    DASHES,
    Arrow,
    Dots,
    Group,
    Image,
    Line,
    Mark,
    Region,
    Text,
    faded,
)
from perceptron_viz.formats.stream import as_rgba
from perceptron_viz.render.layout import Page
from perceptron_viz.render.shapes import outline
from perceptron_viz.render.sprites import Overlay, lettering

_CLEAR = np.uint32(0)
_TWICE = np.uint64(0x1_0000_0001)  # times a pixel, two of it side by side
_HAS_A_COUNT = re.compile(r"(\D*)(\d[\d,.]*)(\D{0,4})")


class Painter:
    """A canvas that keeps its pixels, so that a frame repaints only the boxes that changed."""

    def __init__(self, page: Page, paper: str | None) -> None:
        self._page, self._agg = page, RendererAgg(*page.size, 72)
        self.pixels: Pixels = np.asarray(self._agg.buffer_rgba()).view(np.uint32)[:, :, 0]
        self._paper = _packed(paper) if paper else _CLEAR
        self.pixels[:] = self._paper
        self._to_pixels = Affine2D().scale(page.scale, -page.scale).translate(0, page.size[1])
        self._gc = self._agg.new_gc()
        self._gc.set_snap(False)
        self._gc.set_joinstyle("round")
        self._path = Path(np.zeros((1, 2)))
        self._box = page.box
        self._spare: Painter | None = None
        self._overlays: WeakKeyDictionary[Group, Overlay] = WeakKeyDictionary()

    def paint(self, box: Box, marks: Sequence[Mark]) -> None:
        """Replace what is in `box`. Nothing is drawn outside it."""
        rows, columns = self._slices(box)
        ground = marks[0] if marks and marks[0].opacity == 1 else None
        if isinstance(ground, Region) and np.array_equal(ground.points, box.corners):
            self.pixels[rows, columns], marks = _packed(ground.colour), marks[1:]
        elif not (isinstance(ground, Image) and ground.box == box):
            self.pixels[rows, columns] = self._paper
        height = self._page.size[1]
        clip = _clip(columns.start, height - rows.stop, columns.stop, height - rows.start)
        self._gc.set_clip_rectangle(clip)
        self._box = box
        for mark in marks:
            self._paint(mark)

    def repaint(self, box: Box, old: Sequence[Mark], new: Sequence[Mark]) -> None:
        """As `paint`, where `old` is on the canvas. Of plain text, only the changed lines."""
        lines = [mark for mark in (*old, *new) if isinstance(mark, Text)]
        if len(lines) < len(old) + len(new):
            self.paint(box, new)
        elif changed := [line.box for line in set(old) ^ set(new) if isinstance(line, Text)]:
            top = max(box.top, min(each.top for each in changed) - 2)
            bottom = min(box.bottom, max(each.bottom for each in changed) + 2)
            strip = Box(box.left, top, box.width, bottom - top)
            self.paint(strip, [m for m in new if isinstance(m, Text) and m.box.gap_to(strip) < 4])

    def _slices(self, box: Box) -> tuple[slice, slice]:
        edges = box.left, box.top, box.right, box.bottom
        left, top, right, bottom = (max(0, round(edge * self._page.scale)) for edge in edges)
        return slice(top, bottom), slice(left, right)

    def _paint(self, mark: Mark) -> None:
        match mark:
            case Text():
                self._text(mark)
            case Line() if len(mark.points):
                self._pen(mark.colour, mark.width, mark.opacity, mark.dashed)
                self._agg.draw_path(self._gc, self._through(mark.points), self._to_pixels)
            case Region() if len(mark.points):
                self._pen(mark.colour, 0, mark.opacity)
                face = _colour(mark.colour, mark.opacity)
                self._gc.set_antialiased(not mark.is_edge_covered)
                self._agg.draw_path(self._gc, self._through(mark.points), self._to_pixels, face)
                self._gc.set_antialiased(True)
            case Dots() if len(mark.points):
                self._pen(mark.edge or "#000000", mark.edge_width, mark.opacity)
                face = _colour(mark.colour, mark.opacity) if mark.colour else None
                sized, at = _scaling(mark.size * self._page.scale), self._through(mark.points)
                self._agg.draw_markers(
                    self._gc, outline(mark.shape), sized, at, self._to_pixels, face
                )
            case Arrow():
                for part in mark.parts():
                    self._paint(part)
            case Image():
                self._image(mark)
            case Group() if mark.opacity == 1 and self._paper:
                self._overlay(mark).lay_on(self.pixels)
            case Group():
                for inner in faded(mark.marks, mark.opacity):
                    self._paint(inner)

    def _pen(self, colour: str, width: float, opacity: float, dashed: bool = False) -> None:
        gc, width = self._gc, width * self._page.scale
        gc.set_alpha(opacity)
        gc.set_foreground(_colour(colour, opacity), isRGBA=True)
        gc.set_linewidth(width)
        if dashed or gc.get_dashes()[1]:
            gc.set_dashes(0, [width * length for length in DASHES] if dashed else None)

    def _through(self, points: Floats) -> Path:
        self._path.vertices = points
        self._path.should_simplify = False  # or a user's settings could change the picture
        return self._path

    def _text(self, mark: Text) -> None:
        x, y = mark.box.left, mark.y + BASELINE * mark.size
        pieces, scale = mark.typeface.pieces(mark.text, mark.bold), self._page.scale
        if mark.upright:
            x, y = mark.x + BASELINE * mark.size, mark.box.bottom
        elif mark.bold and not mark.halo and pieces:
            # A counter is new in every frame, but its digits are not.
            face, last = pieces[-1]
            if count := _HAS_A_COUNT.fullmatch(last) if face else None:
                pieces[-1:] = [(face, part) for part in (count[1], *count[2], count[3]) if part]
        for face, piece in pieces:
            look = mark.size * scale, mark.colour, mark.halo, mark.upright
            left, top, rows = lettering(face, piece, *look)
            self._stamp(round(x * scale) + left, round(y * scale) + top, rows, mark.opacity)
            advance = mark.size * piece_width(face, piece)
            x, y = (x, y - advance) if mark.upright else (x + advance, y)

    def _stamp(self, left: int, top: int, upside_down: NDArray[np.uint8], opacity: float) -> None:
        if opacity < 1:
            upside_down = upside_down.copy()
            upside_down[:, :, 3] = upside_down[:, :, 3] * opacity
        self._gc.set_alpha(1.0)
        bottom = self._page.size[1] - top - len(upside_down)
        self._agg.draw_image(self._gc, left, bottom, upside_down)

    def _image(self, mark: Image) -> None:
        rows, columns = self._slices(mark.box)
        target, pixels = self.pixels[rows, columns], mark.pixels
        height, width = target.shape
        if mark.opacity == 1 and (2 * len(pixels), 2 * pixels.shape[1]) == target.shape:
            pairs = pixels.astype(np.uint64)
            pairs *= _TWICE
            target[0::2] = target[1::2] = pairs.view(np.uint32)
        elif target.size:
            down, across = np.arange(height) * len(pixels), np.arange(width) * pixels.shape[1]
            stretched = pixels.take(across // width, axis=1).take(down // height, axis=0)
            if mark.opacity == 1:
                target[:] = stretched
            else:
                self._stamp(columns.start, rows.start, as_rgba(stretched[::-1]), mark.opacity)

    def _overlay(self, group: Group) -> Overlay:
        if group not in self._overlays:
            self._spare = clear = self._spare or Painter(self._page, None)
            clear.paint(self._box, group.marks)
            self._overlays[group] = overlay = Overlay.of(clear.pixels)
            clear.pixels.reshape(-1)[np.append(overlay.covered, overlay.edges)] = _CLEAR
        return self._overlays[group]


def _colour(colour: str, opacity: float) -> Any:
    red, green, blue = rgb(colour)
    return red / 255, green / 255, blue / 255, opacity


@lru_cache(maxsize=256)
def _packed(colour: str) -> np.uint32:
    return np.uint32(packed(np.array(rgb(colour), dtype=np.uint8)).item())


@lru_cache(maxsize=64)
def _scaling(size: float) -> Affine2D:
    return Affine2D().scale(size)


@lru_cache(maxsize=64)
def _clip(left: int, bottom: int, right: int, top: int) -> Bbox:
    return Bbox([[left, bottom], [right, top]])

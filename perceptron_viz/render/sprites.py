"""Pixels that are drawn once and laid over many frames: letters, and groups of marks."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter
from PIL.ImageFont import Layout

from perceptron_viz.arrays import Ints, Pixels
from perceptron_viz.draw import formulas
from perceptron_viz.draw.colours import rgb
from perceptron_viz.draw.faces import Face, sized
from perceptron_viz.draw.fonts import piece_width

_HALO = 0.11  # of the text's size
_RED_AND_BLUE, _GREEN = np.uint32(0xFF00FF), np.uint32(0x00FF00)


@dataclass(frozen=True)
class Overlay:
    """The pixels that a group of marks touches, ready to blend into a canvas of its size."""

    covered: Ints
    colours: Pixels
    edges: Ints
    added: Pixels
    kept: Pixels  # of what lies below, in 256ths

    @classmethod
    def of(cls, clear_canvas: Pixels) -> "Overlay":
        places = np.flatnonzero(clear_canvas > 0xFFFFFF)
        drawn = clear_canvas.ravel()[places]
        cover = (drawn >> 24) + (drawn >> 31)
        is_edge = cover < 256
        added, kept = _scaled(drawn[is_edge], cover[is_edge]) | 0xFF000000, 256 - cover[is_edge]
        return cls(
            places[~is_edge], drawn[~is_edge], places[is_edge], added.astype(np.uint32), kept
        )

    def lay_on(self, canvas: Pixels) -> None:
        flat = canvas.reshape(-1)
        flat[self.covered] = self.colours
        flat[self.edges] = _scaled(flat.take(self.edges), self.kept) + self.added


def _scaled(pixels: Pixels, share: Pixels) -> Pixels:
    """Red and blue together, then green: each has a spare byte to grow into."""
    red_and_blue = (pixels & _RED_AND_BLUE) * share >> 8 & _RED_AND_BLUE
    return np.asarray(red_and_blue | (pixels & _GREEN) * share >> 8 & _GREEN)


Sprite = tuple[int, int, NDArray[np.uint8]]


@lru_cache(maxsize=400)
def lettering(
    face: Face | None, text: str, size: float, colour: str, halo: str | None, upright: bool
) -> Sprite:
    """The top left corner from the baseline's start, and RGBA rows from the bottom up."""
    size, stroke = max(size, 1), math.ceil(_HALO * size) if halo else 0
    if face:
        left, top, pixels = _letters(face, text, size, colour, halo, stroke)
    else:
        left, top, pixels = _formula(text, size, colour, halo, stroke)
    if upright:
        left, top, pixels = top, -left - pixels.shape[1], np.rot90(pixels)
    return left, top, pixels[::-1].copy()


def _letters(
    face: Face, text: str, size: float, colour: str, halo: str | None, stroke: int
) -> Sprite:
    font = sized(face, size)
    # Without Raqm, as on Windows, Pillow rounds every letter's width. So we place each one.
    parts = list(text) if text and font.layout_engine == Layout.BASIC else [text]
    starts = np.rint(size * np.cumsum([0, *(piece_width(face, part) for part in parts[:-1])]))
    boxes = np.array([font.getbbox(part, anchor="ls", stroke_width=stroke) for part in parts])
    boxes = boxes + np.outer(starts, [1, 0, 1, 0])
    left, top, right, bottom = map(int, [*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)])
    clear = (*rgb(halo or colour), 0)
    picture = Image.new("RGBA", (max(1, right - left), max(1, bottom - top)), clear)
    pen = ImageDraw.Draw(picture)
    for fill, width in [(halo, stroke), (colour, 0)] if halo else [(colour, 0)]:
        for part, start in zip(parts, starts, strict=True):
            pen.text((int(start) - left, -top), part, fill, font, anchor="ls", stroke_width=width)
    return left, top, np.asarray(picture)


def _formula(text: str, size: float, colour: str, halo: str | None, stroke: int) -> Sprite:
    cover, above = formulas.ink(text, size)
    mask = Image.fromarray(np.pad(cover, stroke))
    picture = Image.new("RGBA", mask.size, (*rgb(halo or colour), 0))
    if halo:
        picture.paste(halo, mask=mask.filter(ImageFilter.MaxFilter(2 * stroke + 1)))
    picture.paste(colour, mask=mask)
    return -stroke, -stroke - above, np.asarray(picture)

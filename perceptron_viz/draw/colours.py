"""Arithmetic on colours, which are kept as "#rrggbb"."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.errors import PerceptronVizError


def as_hex(role: str, colour: object) -> str:
    from PIL import ImageColor

    typed = str(colour).strip()
    try:
        channels = ImageColor.getrgb(re.sub(r"(?i)^(?=[0-9a-f]{6}$)", "#", typed))
    except ValueError:
        channels = None
    if not isinstance(colour, str) or not channels or len(channels) != 3 or max(channels) > 255:
        raise PerceptronVizError(
            f'The theme\'s {role} must be a colour such as "#8c1515" or "navy", not {colour!r}.'
        )
    return "#" + bytes(channels).hex()


@lru_cache(maxsize=1024)
def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour.removeprefix("#")))


def mixed(ground: str, colours: Sequence[str], shares: Sequence[float]) -> str:
    """`ground`, with these shares of it given over to other colours."""
    parts = [(ground, 1 - sum(shares)), *zip(colours, shares, strict=True)]
    channels = (sum(rgb(colour)[index] * share for colour, share in parts) for index in range(3))
    return "#" + bytes(map(round, channels)).hex()


def lightness(colour: str) -> float:
    """From 0 to 1, as a grey print would show it."""
    red, green, blue = rgb(colour)
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def tint(paper: str, colour: str, depth: float) -> str:
    """As much of `colour` as changes the paper's lightness by `depth`."""
    whole = abs(lightness(colour) - lightness(paper))
    return mixed(paper, [colour], [depth / max(whole, 2 * depth)])


def contrast(first: str, second: str) -> float:
    """About the ratio of the light that two colours give off, from 1 to 21."""
    low, high = sorted(lightness(each) ** 2.2 + 0.05 for each in (first, second))
    return float(high / low)


def distance(first: str, second: str) -> float:
    return math.dist(rgb(first), rgb(second))


def packed(colours: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """RGB triples as opaque pixels."""
    opaque = np.full((*colours.shape[:-1], 4), 255, dtype=np.uint8)
    opaque[..., :3] = colours
    return opaque.view(np.uint32)[..., 0]

"""Colours. A theme is passed to what is drawn; nothing here is global."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.picture_options import theme_name

BANDS = 5  # of a long exposure, from one class's tint to the other's


@dataclass(frozen=True)
class Theme:
    paper: str
    # Unequal in brightness, so that the sides can be told apart in a grey print.
    negative_tint: str
    positive_tint: str
    ink: str
    muted: str
    faded: str
    faint: str
    negative: str
    positive: str
    culprit: str  # the row being corrected, and its arrow
    accent: str  # w
    smear: str  # where the line has swung

    @property
    def classes(self) -> tuple[str, str]:
        return self.negative, self.positive

    def bands(self) -> NDArray[np.uint8]:
        """From the negative tint through grey, where the states disagree, to the positive."""
        stops = np.array([rgb(self.negative_tint), rgb(self.smear), rgb(self.positive_tint)])
        channels = [np.interp(np.linspace(0, 2, BANDS), [0, 1, 2], stop) for stop in stops.T]
        return np.round(channels).astype(np.uint8).T

    def palette(self) -> NDArray[np.uint8]:
        """The theme's colours, and the blends that fades and antialiasing make of them."""
        flat = np.array([rgb(colour) for colour in astuple(self)], dtype=float)
        paper, tints, (ink, muted, faded, _, *vivid, _) = flat[0], flat[1:3], flat[3:]
        pairs = [(paper, ink, 12), (tints[0], tints[1], 8), *((paper, tint, 8) for tint in tints)]
        pairs += [(paper, colour, 9) for colour in vivid]
        pairs += [(tint, colour, 5) for tint, colour in product(tints, [ink, *vivid])]
        pairs += [(tint, grey, 3) for tint, grey in product(tints, [muted, faded])]
        pairs += [(band, colour, 3) for band, colour in product(self.bands()[1:-1], [ink, paper])]
        pairs += [(ink, colour, 4) for colour in vivid]
        pairs += [(first, second, 4) for first, second in combinations(vivid, 2)]
        blends = [np.linspace(start, end, steps + 1)[1:-1] for start, end, steps in pairs]
        return np.vstack([flat, self.bands(), *blends]).round().astype(np.uint8)


THEMES = {
    "light": Theme("#ffffff", "#f8cfae", "#d9ecfb", "#1a1f29", "#545d6a", "#98a0ab", "#c9ced6",
                   "#b84a00", "#0067a5", "#a3169b", "#00795c", "#bdbbc6"),
    "dark": Theme("#14171c", "#5a3a1e", "#152a40", "#f2f4f7", "#b4bcc8", "#737c89", "#4b535f",
                  "#f5a03c", "#56b4e9", "#ff7ce5", "#3fd6a4", "#62656f"),
}  # fmt: skip


def theme_named(name: str) -> Theme:
    return THEMES[theme_name(name)]


def mixed(ground: str, colours: Sequence[str], shares: Sequence[float]) -> str:
    """`ground`, with these shares of it given over to other colours."""
    parts = [(ground, 1 - sum(shares)), *zip(colours, shares, strict=True)]
    channels = (sum(rgb(colour)[index] * share for colour, share in parts) for index in range(3))
    return "#" + bytes(map(round, channels)).hex()


@lru_cache(maxsize=1024)
def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour.removeprefix("#")))


def packed(colours: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """RGB triples as opaque pixels."""
    opaque = np.full((*colours.shape[:-1], 4), 255, dtype=np.uint8)
    opaque[..., :3] = colours
    return opaque.view(np.uint32)[..., 0]

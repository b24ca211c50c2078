"""Colours and sizes. Styles are passed to what is drawn; nothing here is global."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import NDArray

from perceptron_viz.base.picture_options import theme_name

CLASS_MARKERS = ("^", "o")


@dataclass(frozen=True)
class Theme:
    paper: str
    # Equal in luminance, so that a change of side is a change of hue and not a flash.
    negative_tint: str
    positive_tint: str
    ink: str
    muted: str
    faded: str
    faint: str
    negative: str
    positive: str
    culprit: str
    accent: str

    @property
    def classes(self) -> tuple[str, str]:
        return self.negative, self.positive

    def palette(self) -> NDArray[np.uint8]:
        """The theme's colours, and the blends that antialiasing makes where they meet."""
        flat = np.array([rgb(colour) for colour in astuple(self)], dtype=float)
        paper, grounds, (ink, muted, faded, faint, *vivid) = flat[0], flat[:3], flat[3:]
        pairs = [(paper, ink, 10)] + [(tint, ink, 5) for tint in grounds[1:]]
        pairs += [(ground, colour, 5) for ground in grounds for colour in vivid]
        pairs += [(tint, grey, 2) for tint in grounds[1:] for grey in (muted, faded, faint)]
        pairs += [(dark, colour, 4) for dark in (ink, muted, faint) for colour in vivid]
        pairs += [(vivid[i], vivid[j], 4) for i in range(len(vivid)) for j in range(i)]
        blends = [np.linspace(start, end, steps + 1)[1:-1] for start, end, steps in pairs]
        return np.vstack([flat, *blends]).round().astype(np.uint8)


THEMES = {
    "light": Theme("#ffffff", "#fce6d4", "#dcecf9", "#1a1f29", "#59626f", "#98a0ab", "#c9ced6",
                   "#d55e00", "#0072b2", "#a3169b", "#00795c"),
    "dark": Theme("#14171c", "#3a291c", "#1a2e42", "#f2f4f7", "#aab2be", "#737c89", "#4b535f",
                  "#f5a03c", "#56b4e9", "#ff7ce5", "#3fd6a4"),
}  # fmt: skip


def theme_named(name: str) -> Theme:
    return THEMES[theme_name(name)]


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in to_rgb(colour))


@dataclass(frozen=True)
class Style:
    """Sizes are in design units: pixels of a 1280 x 720 slide. `unit` turns them into points."""

    theme: Theme
    unit: float = 1.0

    TICK = 17
    LABEL = 19


_DRAWING = threading.RLock()  # two threads would each restore the other's settings


@contextmanager
def default_rc() -> Iterator[None]:
    """Matplotlib's own defaults for a while, so that a user's style cannot change our files."""
    kept = ("backend", "interactive", "savefig.directory", "toolbar")
    defaults = {key: mpl.rcParamsDefault[key] for key in mpl.rcParamsDefault if key not in kept}
    # Unhinted text is exactly as wide as `fonts` measures it, at every size.
    ours = {"text.hinting": "no_hinting", "svg.hashsalt": "perceptron-viz", "pdf.fonttype": 42}
    with _DRAWING:
        changed: Any = {key: value for key, value in defaults.items() if mpl.rcParams[key] != value}
        with mpl.rc_context(changed | ours):
            yield

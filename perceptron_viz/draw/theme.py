"""Colours and a font. A theme is passed to what is drawn."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.draw.colours import as_hex, contrast, distance, lightness, mixed, rgb, tint
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike, as_path, read_toml

BANDS = 5  # of a long exposure, from one class's tint to the other's
_LEAST_CONTRAST = 1.25  # with the paper; below this a mark cannot be seen at all
_APART = 90  # as far in RGB as an arrow's colour should be from a class's

_ON_LIGHT = {
    "paper": "#ffffff", "negative_tint": "#f8cfae", "positive_tint": "#d9ecfb", "ink": "#1a1f29",
    "muted": "#545d6a", "faded": "#98a0ab", "faint": "#c9ced6", "negative": "#b84a00",
    "positive": "#0067a5", "culprit": "#a3169b", "accent": "#00795c", "smear": "#bdbbc6",
}  # fmt: skip
_ON_DARK = {
    "paper": "#14171c", "negative_tint": "#5a3a1e", "positive_tint": "#152a40", "ink": "#f2f4f7",
    "muted": "#b4bcc8", "faded": "#737c89", "faint": "#4b535f", "negative": "#f5a03c",
    "positive": "#56b4e9", "culprit": "#ff7ce5", "accent": "#3fd6a4", "smear": "#62656f",
}  # fmt: skip
_INK_SHARES = {"muted": 0.74, "faded": 0.42, "faint": 0.22, "smear": 0.3}
_SPARE_ON_LIGHT, _SPARE_ON_DARK = ("#5b3fd0", "#7a6400"), ("#b9a3ff", "#e8dc55")


@dataclass(frozen=True, kw_only=True)
class Theme:
    """Give the colours that you care about, as "#8c1515" or by name. The others follow."""

    paper: str = ""
    # Unequal in brightness, so that the sides can be told apart in a grey print.
    negative_tint: str = ""
    positive_tint: str = ""
    ink: str = ""
    muted: str = ""
    faded: str = ""
    faint: str = ""
    negative: str = ""
    positive: str = ""
    culprit: str = ""  # the row being corrected, and its arrow
    accent: str = ""  # w
    smear: str = ""  # where the line has swung
    font: str = ""  # an installed family, or a file

    def __post_init__(self) -> None:
        if not isinstance(self.font, str):
            raise PerceptronVizError(f"The theme's font must be text, not {self.font!r}.")
        given = {role: as_hex(role, each) for role, each in self.colours.items() if each != ""}
        colours = _completed(given)
        for role in "ink", "muted", "negative", "positive", "culprit", "accent":
            if contrast(colours[role], colours["paper"]) < _LEAST_CONTRAST:
                raise PerceptronVizError(
                    f"The theme's {role}, {colours[role]}, cannot be seen on its paper, "
                    f"{colours['paper']}."
                )
        for role, colour in colours.items():
            object.__setattr__(self, role, colour)

    @property
    def colours(self) -> dict[str, str]:
        return {role: getattr(self, role) for role in _ON_LIGHT}

    @property
    def is_dark(self) -> bool:
        return lightness(self.paper) < 0.5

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
        flat = np.array([rgb(colour) for colour in self.colours.values()], dtype=float)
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


def _completed(given: dict[str, str]) -> dict[str, str]:
    is_dark = lightness(given.get("paper", "#ffffff")) < 0.5
    usual = _ON_DARK if is_dark else _ON_LIGHT
    colours = usual | given
    paper, ink = colours["paper"], colours["ink"]
    following = {}
    if (paper, ink) != (usual["paper"], usual["ink"]):
        following = {role: mixed(paper, [ink], [share]) for role, share in _INK_SHARES.items()}
    for side, depth in ("negative", 0.17), ("positive", 0.08):
        if (paper, colours[side]) != (usual["paper"], usual[side]):
            following[f"{side}_tint"] = tint(paper, colours[side], depth)
    if given.keys() & {"negative", "positive"}:
        taken = [colours["negative"], colours["positive"]]
        for role in "culprit", "accent":
            options = [usual[role], *(_SPARE_ON_DARK if is_dark else _SPARE_ON_LIGHT)]
            following[role] = _apart_from(taken, options)
            taken.append(given.get(role, following[role]))
    return usual | following | given


def _apart_from(taken: Sequence[str], options: Sequence[str]) -> str:
    """The first option that is far enough from all, or else the farthest."""
    return max(options, key=lambda each: min(_APART, *(distance(each, other) for other in taken)))


THEMES = {
    "light": Theme(),
    "dark": Theme(paper=_ON_DARK["paper"]),
    "print": Theme(
        ink="#000000", negative="#3c3c3c", positive="#000000", culprit="#5a5a5a", accent="#141414",
        negative_tint="#d2d2d2", positive_tint="#f5f5f5", smear="#a5a5a5",
    ),
}  # fmt: skip
ThemeLike = Theme | PathLike


def theme_for(theme: ThemeLike) -> Theme:
    """A theme, the name of one, or a TOML file with a theme's keys."""
    if isinstance(theme, Theme):
        return theme
    if str(theme).lower().endswith(".toml"):
        return _from_file(theme)
    if (name := str(theme).strip().lower()) not in THEMES:
        raise PerceptronVizError(
            f"Unknown theme {theme!r}. Choose from: {', '.join(THEMES)}, or give FILE.toml."
        )
    return THEMES[name]


def _from_file(path: PathLike) -> Theme:
    table, keys = read_toml(path), [each.name for each in fields(Theme)]
    if table.keys() == {"theme"} and isinstance(table["theme"], dict):
        table = table["theme"]
    for key in (key for key in table if key not in keys):
        near = difflib.get_close_matches(key, keys, 1)
        hint = f"The nearest is {near[0]}" if near else f"Choose from: {', '.join(keys)}"
        raise PerceptronVizError(f"In {path}: {key} is not a key of a theme. {hint}.")
    if isinstance(font := table.get("font"), str) and (as_path(path).parent / font).is_file():
        table["font"] = str(as_path(path).parent / font)
    try:
        return Theme(**table)
    except PerceptronVizError as error:
        raise PerceptronVizError(f"In {path}: {error}") from None

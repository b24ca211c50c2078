"""Checks of the options for pictures. They load no drawing code, so mistakes are told at once."""

import re

from perceptron_viz import limits
from perceptron_viz.errors import PerceptronVizError, choice, items, real_number, whole_number

SIZES = {"slide": (1280, 720), "half": (640, 720), "1080p": (1920, 1080), "square": (1080, 1080)}
PANELS = (
    "boundary", "distance", "pixels", "sum", "cycle", "lap", "path", "norm", "errors", "epochs",
    "envelope", "weights",
)  # fmt: skip
CAPTION_PARTS = (
    "opening", "rule", "centring", "fast", "again", "lap", "rise", "cut", "edge", "fall", "ending",
    "others",
)  # fmt: skip

SizeLike = str | tuple[int, int]


def pixel_size(size: SizeLike) -> tuple[int, int]:
    """Check a preset's name, "WIDTHxHEIGHT" or a pair."""
    given: object = size
    if isinstance(size, str):
        match = re.fullmatch(r"(\d{1,9})\s*[x×*,]\s*(\d{1,9})", size.strip().lower())
        given = tuple(map(int, match.groups())) if match else SIZES.get(size.strip().lower())
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise PerceptronVizError(
            f"size must be WIDTHxHEIGHT in pixels or one of {', '.join(SIZES)}, not {size!r}."
        )
    width = whole_number("The width in size", given[0], *limits.SIDE_PIXELS)
    return width, whole_number("The height in size", given[1], *limits.SIDE_PIXELS)


def caption_part(part: object) -> str | int:
    """The name of a part of a film, or an update's number."""
    typed = str(part).strip().lower()
    if number := re.fullmatch(r"(?:update)?[ :]?([1-9]\d{0,8})", typed):
        return int(number[1])
    typed = "fast" if typed in ("fast-forward", "fast_forward") else typed
    if typed not in CAPTION_PARTS:
        raise PerceptronVizError(
            f"Unknown part {part!r}. Choose an update's number, or: {', '.join(CAPTION_PARTS)}."
        )
    return typed


def story_name(story: str) -> str:
    return choice("story", story, ("run", "lift"))


def panel_names(panels: object) -> list[str]:
    """Check "boundary,norm" or a list of names."""
    given = panels.split(",") if isinstance(panels, str) else items("panels", panels)
    names = [choice("panel", name, PANELS) for name in given]
    if not 1 <= len(names) == len(set(names)) <= 4:
        raise PerceptronVizError("panels takes one to four different names: boundary,norm.")
    return names


def frame_count(frames: int) -> int:
    return whole_number("frames", frames, 1, limits.FRAMES)


def playing_speed(speed: float) -> float:
    return real_number("speed", speed, 0.05, 20)


def hold_seconds(hold: float) -> float:
    return real_number("hold", hold, 0.02, 3600)

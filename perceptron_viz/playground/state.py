"""What the user has made. The page keeps it, and sends it with every request."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.data.lifts import LIFTS
from perceptron_viz.data.scaling import SCALINGS
from perceptron_viz.draw.window import Window, window_around
from perceptron_viz.errors import PerceptronVizError, choice
from perceptron_viz.learn.settings import ORDERS, TIES, Settings
from perceptron_viz.web.picture import PAGE

SWITCHES = {
    "scale": SCALINGS,
    "order": ORDERS,
    "ties": tuple(TIES),
    "bias": ("on", "off"),
    "lift": ("none", *LIFTS),
    "answer": ("last", "pocket", "average"),
}
_EMPTY_PLANE = np.array([[-4.0, -4.0], [4.0, 4.0]])


@dataclass(frozen=True, eq=False)
class State:
    source: str  # the data that it began as, which gives it its names
    X: Floats  # in the original units
    y: Ints
    switches: dict[str, str]
    window: Window

    def __post_init__(self) -> None:
        count, most = len(self.X), limits.PLAYGROUND_POINTS
        if count > most:
            raise PerceptronVizError(f"The playground holds up to {most:,} points, not {count:,}.")
        low, high = self.window.low, self.window.high
        if not (np.abs(np.vstack([self.X, low / 1e3, high / 1e3])) <= limits.MAGNITUDE).all():
            raise PerceptronVizError(f"Every number must be finite, up to {limits.MAGNITUDE:g}.")
        if not (high - low >= np.maximum(1e-12 * np.abs(low), 1e-151)).all():
            raise PerceptronVizError("The view cannot be made that small.")

    @classmethod
    def of(cls, sent: Any) -> "State":
        if not isinstance(sent, dict) or not isinstance(sent.get("switches"), dict):
            raise PerceptronVizError("The request needs a state, with its switches.")
        points = numbers("points", sent.get("points"), 3)
        corners = numbers("view", sent.get("view"), 2)
        if len(corners) != 2 or not (np.abs(points[:, 2]) == 1).all():
            raise PerceptronVizError("A view has two corners, and a point's label is -1 or 1.")
        switches = {
            name: choice(name, sent["switches"].get(name), options)
            for name, options in SWITCHES.items()
        }
        X, y = points[:, :2].copy(), points[:, 2].astype(np.int64)
        return cls(str(sent.get("source")), X, y, switches, Window(PAGE, *corners))

    def plain(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "points": np.column_stack([self.X, self.y]).tolist(),
            "switches": self.switches,
            "view": [self.window.low.tolist(), self.window.high.tolist()],
        }


def switches_for(settings: Settings, scale: str, lift: str) -> dict[str, str]:
    return {
        "scale": choice("scaling", scale, SWITCHES["scale"]),
        "order": settings.order,
        "ties": settings.ties,
        "bias": "on" if settings.bias else "off",
        "lift": choice("lift", lift, SWITCHES["lift"]),
        "answer": "pocket" if settings.pocket else "average" if settings.averaged else "last",
    }


def switched(settings: Settings, switches: dict[str, str]) -> Settings:
    return replace(
        settings,
        order=switches["order"],
        ties=switches["ties"],
        bias=switches["bias"] == "on",
        pocket=switches["answer"] == "pocket",
        averaged=switches["answer"] == "average",
    )


def numbers(what: str, sent: Any, width: int) -> Floats:
    """A list of lists, each of `width` finite numbers."""
    try:
        values = np.array(sent, dtype=float).reshape(len(sent), width)
    except (TypeError, ValueError, OverflowError):
        values = np.array([[np.nan]])
    if not np.isfinite(values).all():
        raise PerceptronVizError(f"Each of the {what} must be {width} finite numbers.")
    return values


def view_of(X: Floats) -> Window:
    """The points, and room for them around the origin."""
    if len(X) < 2:
        corners = np.vstack([X, _EMPTY_PLANE])
    else:
        corners = np.vstack([X, 1.15 * (X - X.mean(axis=0))])
    return window_around(corners, PAGE, PAGE.inset(80, 56, 56, 64), stretch=7)

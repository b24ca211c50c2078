"""What every panel is: it is given a box, and then turns any moment into marks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from perceptron_viz.draw.axes import ROW, Axes
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.marks import Mark
from perceptron_viz.draw.theme import Theme
from perceptron_viz.draw.views import View
from perceptron_viz.draw.window import Window
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.story.moments import Moment
from perceptron_viz.words.language import Language, current_language
from perceptron_viz.words.messages import message, say


@dataclass(frozen=True)
class Setting:
    run: Diagnosis
    theme: Theme
    box: Box
    moments: Sequence[Moment]  # all that will be asked for, so that the view can hold them
    view: View = None
    # "film": a picture fills its box. "figure": ticks go around it, inside the box.
    # "axes": the box is the inside of the caller's axes, which have their own room for ticks.
    medium: Literal["film", "figure", "axes"] = "film"
    scale: float = 1.0  # pixels for each design unit
    heading: str | None = None  # in place of the panel's own
    peers: Sequence[Diagnosis] = ()  # runs that are shown on the same scale
    in_race: bool = False
    has_ticks: bool = True
    is_square: bool = False  # a close-up must keep distances true
    is_named: bool = True  # whether classes and points get their names
    span: tuple[int, int] | None = None  # the steps that a trace covers
    window: Window | None = None  # the part of the plane to show, in place of the panel's choice


class Panel(ABC):
    """`marks` depends on nothing but its moment, so frames can be made in any order."""

    axes: Axes | None = None

    def __init__(self, setting: Setting) -> None:
        self.setting, self.theme, self.box = setting, setting.theme, setting.box
        self.history, self.data = setting.run.history, setting.run.history.data

    @abstractmethod
    def marks(self, moment: Moment) -> list[Mark]: ...

    def framed(self, window_in: Callable[[Box], Window], heading: str, **look: Any) -> Axes:
        """Axes that leave room in the panel's box for their own ticks and names."""
        heading = heading if self.setting.heading is None else self.setting.heading
        look = look if self.setting.has_ticks else {"ticked": (False, False)}
        axes = Axes(window_in(self.box), heading, **look)
        if self.setting.medium == "axes":
            return axes
        above = ROW + 4 if heading else 4
        below = ROW * (axes.ticked[0] + bool(axes.labels[0])) + 4
        gutter = 0.0
        for _ in range(3):  # the ticks depend on the room, and the room on the ticks
            axes = replace(axes, window=window_in(self.box.inset(gutter + 2, above, 14, below)))
            if axes.gutter <= gutter:
                break
            gutter = axes.gutter
        return axes


def words(key: str, /, **values: Any) -> str:
    return _words(current_language(), key, **values)


@lru_cache(maxsize=256, typed=True)
def _words(_spoken: Language, key: str, /, **values: Any) -> str:
    return say(message(key, **values), typeset=True)

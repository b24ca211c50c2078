"""The static plots. Each takes one run or a list of up to four, and `ax=`."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypedDict, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from perceptron_viz.analysis.diagnosis import diagnose
from perceptron_viz.base.errors import PerceptronVizError, items
from perceptron_viz.base.files import PathLike, write_bytes
from perceptron_viz.base.outputs import checked_suffix
from perceptron_viz.base.picture_options import SizeLike, pixel_size
from perceptron_viz.base.words import printable
from perceptron_viz.core.history import History, Span, as_histories
from perceptron_viz.draw import arrangements, traces
from perceptron_viz.draw.layout import Box
from perceptron_viz.draw.margin import MarginPanel
from perceptron_viz.draw.panel import Panel
from perceptron_viz.draw.stills import Arrange, Cell, on_axes, on_new_figure
from perceptron_viz.draw.style import Style, default_rc, theme_named
from perceptron_viz.draw.views import View
from perceptron_viz.story.names import run_names, title_for

Runs = History | Sequence[History]
Host = Axes | Sequence[Axes] | None

_MOST_FILMSTRIP_UPDATES = 20
_UNDATED = {".png": {"Software": None}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


class Look(TypedDict, total=False):
    """Options of every plot. With `ax`, the figure's size and title are the caller's."""

    theme: str
    size: SizeLike
    title: str | None
    labels: Sequence[str] | None


@dataclass(frozen=True)
class Plot:
    figure: Figure
    axes: list[Axes]

    @property
    def ax(self) -> Axes:
        return self.axes[0]

    def save(self, path: PathLike) -> "Plot":
        suffix, content = checked_suffix("plot", path), io.BytesIO()
        # In memory first: matplotlib's PDF writer hides a failed write behind another error.
        with default_rc():
            self.figure.savefig(content, format=suffix[1:], metadata=_UNDATED[suffix])
        write_bytes(path, content.getvalue())
        return self

    def _repr_png_(self) -> bytes:
        with default_rc():
            self.figure.savefig(png := io.BytesIO(), format="png")
        return png.getvalue()


def _plot(runs: Runs, arrange: Callable[[History], Arrange], ax: Host, look: Look) -> Plot:
    if unknown := look.keys() - Look.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    histories = as_histories(runs)
    names, theme = run_names(histories, look.get("labels")), theme_named(look.get("theme", "light"))
    arrangers = [arrange(history) for history in histories]
    if ax is not None:
        return Plot(*on_axes(arrangers, names, ax, theme))
    given = look.get("title")
    title = title_for(histories, names) if given is None else printable(given)
    return Plot(
        *on_new_figure(arrangers, names, title, pixel_size(look.get("size", "slide")), theme)
    )


def _plot_panel(runs: Runs, make: Callable[[History, Style], Panel], ax: Host, look: Look) -> Plot:
    def arrange(history: History, style: Style, box: Box, alone: bool) -> list[Cell]:
        return [Cell(make(history, style), box)]

    return _plot(runs, lambda history: partial(arrange, history), ax, look)


def _steps(history: History, updates: Span) -> tuple[int, int]:
    first, last = history.span(updates)
    return first - 1, last


def _shared_steps(runs: Runs, history: History, updates: Sequence[int | None]) -> list[int]:
    """Steps on the clock of the longest run. A run that has ended stays at its end."""
    longest = max(as_histories(runs), key=len)
    return [min(longest.checked_step(update), len(history)) for update in updates]


def plot_boundary(
    runs: Runs,
    update: int | None = None,
    ax: Host = None,
    *,
    view: View = None,
    **look: Unpack[Look],
) -> Plot:
    """The boundary after `update`: by default the last, and 0 for the start."""

    def arrange(history: History) -> Arrange:
        (step,) = _shared_steps(runs, history, [update])
        return partial(arrangements.boundary, history, step, view)

    return _plot(runs, arrange, ax, look)


def plot_filmstrip(
    runs: Runs,
    updates: Sequence[int] | None = None,
    ax: Host = None,
    *,
    view: View = None,
    **look: Unpack[Look],
) -> Plot:
    """The boundary after each of `updates`: by default up to eight, from the first to the last."""
    if updates is None:
        histories = as_histories(runs)
        count, most = max(map(len, histories)), 8 if len(histories) == 1 else 4
        cycle = diagnose(histories[0]).cycle if len(histories) == 1 else None
        count = min(count, cycle.steps[-1]) if cycle else count
        spaced = (
            np.geomspace(1, count, most).round() if count > most else range(count > 0, count + 1)
        )
        updates = sorted({int(step) for step in spaced})
    updates = items("updates", updates)
    if not 1 <= len(updates) <= _MOST_FILMSTRIP_UPDATES:
        raise PerceptronVizError(
            f"A filmstrip shows from 1 to {_MOST_FILMSTRIP_UPDATES} updates, not {len(updates):,}."
        )

    def arrange(history: History) -> Arrange:
        return partial(arrangements.filmstrip, history, _shared_steps(runs, history, updates), view)

    return _plot(runs, arrange, ax, look)


def plot_cycle(runs: Runs, ax: Host = None, **look: Unpack[Look]) -> Plot:
    """The loop in (w1, w2, b), with a small picture of each state."""
    return _plot(runs, lambda history: partial(arrangements.cycle, diagnose(history)), ax, look)


def plot_weight_norm(
    runs: Runs, ax: Host = None, *, each: bool = False, updates: Span = None, **look: Unpack[Look]
) -> Plot:
    """The length of w, with b. `each` adds the single weights."""
    return _plot_panel(
        runs, lambda run, style: traces.norm_panel(run, style, _steps(run, updates), each), ax, look
    )


def plot_errors(runs: Runs, ax: Host = None, *, updates: Span = None, **look: Unpack[Look]) -> Plot:
    """How many rows are wrong after each update."""
    return _plot_panel(
        runs, lambda run, style: traces.errors_panel(run, style, _steps(run, updates)), ax, look
    )


def plot_updates_per_epoch(runs: Runs, ax: Host = None, **look: Unpack[Look]) -> Plot:
    """How many updates each epoch made, which is not the number of errors."""
    return _plot_panel(runs, traces.epochs_panel, ax, look)


def plot_envelope(runs: Runs, ax: Host = None, **look: Unpack[Look]) -> Plot:
    """The length of (w, b) between the two limits of Novikoff's proof."""
    return _plot_panel(
        runs, lambda run, style: traces.envelope_panel(diagnose(run), style), ax, look
    )


def plot_margin(runs: Runs, ax: Host = None, **look: Unpack[Look]) -> Plot:
    """The widest separator and R or, when there is none, the overlapping hulls."""
    return _plot_panel(runs, lambda run, style: MarginPanel(diagnose(run), style), ax, look)


def plot_staircase(
    runs: Runs, update: int | None = None, ax: Host = None, **look: Unpack[Look]
) -> Plot:
    """The errors as the boundary after `update` is turned through a full circle."""

    def make(run: History, style: Style) -> Panel:
        return traces.staircase_panel(run, style, *_shared_steps(runs, run, [update]))

    return _plot_panel(runs, make, ax, look)

"""The static plots. Each takes one run or a list of up to four, and `ax=`."""

import io
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypedDict, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from perceptron_viz.draw.style import Style
from perceptron_viz.draw.theme import ThemeLike
from perceptron_viz.draw.views import View
from perceptron_viz.errors import PerceptronVizError, items
from perceptron_viz.explain import report
from perceptron_viz.explain.diagnosis import Diagnosis, diagnose
from perceptron_viz.files import PathLike, write_bytes
from perceptron_viz.formats.deck import Slide
from perceptron_viz.learn.history import History, as_histories
from perceptron_viz.learn.spans import Span
from perceptron_viz.panels import traces
from perceptron_viz.panels.panel import Panel, Setting
from perceptron_viz.panels.weight_space import WeightSpacePanel
from perceptron_viz.picture_options import SizeLike, pixel_size
from perceptron_viz.render import arrangements
from perceptron_viz.render.layout import Page
from perceptron_viz.render.stills import Arrange, Cell, on_axes, on_new_figure
from perceptron_viz.render.vector import default_rc
from perceptron_viz.story.moments import Moment, at_answer
from perceptron_viz.story.names import run_names, title_for
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.words.language import LanguageLike
from perceptron_viz.words.messages import joined, message
from perceptron_viz.words.text import printable

Runs = History | Sequence[History]
Host = Axes | Sequence[Axes] | None

_MOST_FILMSTRIP_UPDATES = 20
_UNDATED = {".png": {"Software": None}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


class Look(TypedDict, total=False):
    """Options of every plot. With `ax`, the figure's size and title are the caller's."""

    theme: ThemeLike
    lang: LanguageLike
    mathtext: bool
    size: SizeLike | Page
    title: str | None
    labels: Sequence[str] | None


@dataclass(frozen=True)
class Plot:
    figure: Figure
    axes: list[Axes]
    title: str
    alt_text: str
    runs: Sequence[Diagnosis] = field(repr=False)

    @property
    def ax(self) -> Axes:
        return self.axes[0]

    def save(self, path: PathLike) -> "Plot":
        write_bytes(path, self._content(checked_suffix("plot", path)))
        return self

    def slide(self, title: str | None = None, text: Sequence[str] = ()) -> Slide:
        """A slide for `save_deck`, with the verdict in its notes and any `text` as bullets."""
        # The slide's own title stands in for the picture's.
        own_title = [each for each in self.figure.texts if each.get_gid() == "title"]
        with ExitStack() as restore:
            for each in own_title:
                each.set_visible(False)
                restore.callback(each.set_visible, True)
            png = self._content(".png", dpi=1.5 * self.figure.dpi)
        notes = "\n\n".join(run.summary for run in self.runs)
        return Slide(png, self.title if title is None else title, self.alt_text, notes, text)

    def _content(self, suffix: str, **options: Any) -> bytes:
        """In memory: matplotlib's PDF writer hides a failed write behind another error."""
        texts = self.figure.findobj(Text) if suffix == ".pdf" else []
        with default_rc(text.get_fontproperties().get_file() for text in texts):
            metadata, content = _UNDATED[suffix], io.BytesIO()
            self.figure.savefig(content, format=suffix[1:], metadata=metadata, **options)
        return content.getvalue()

    def _repr_png_(self) -> bytes:
        return self._content(".png")


def _plot(kind: str, runs: Runs, arrange: Arrange, ax: Host, look: Look, pictures: int = 1) -> Plot:
    """`pictures` is about how many there are for each run. Many get smaller text."""
    if unknown := look.keys() - Look.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    histories, given = as_histories(runs), look.get("title")
    style = Style.of(look.get("theme", "light"), look.get("lang"), look.get("mathtext", False))
    with style.applied():
        names, found = run_names(histories, look.get("labels")), list(map(diagnose, histories))
        title = title_for(histories, names) if given is None else printable(given)
        if ax is None:
            more_room = max(1, 0.55 * (pictures * len(found)) ** 0.5)
            size = look.get("size", "slide")
            page = size if isinstance(size, Page) else Page.of(pixel_size(size), more_room)
            figure, axes = on_new_figure(arrange, found, names, title, page, style.theme)
        else:
            figure, axes = on_axes(arrange, found, names, ax, style.theme)
        verdicts = map(report.alt_text, [] if kind == "points" else found)
        return Plot(figure, axes, title, str(joined(message(f"alt.{kind}"), *verdicts)), found)


def _plot_panel(
    kind: str,
    runs: Runs,
    make: Callable[[Setting], Panel],
    ax: Host,
    look: Look,
    updates: Span = None,
) -> Plot:
    def arrange(setting: Setting) -> list[Cell]:
        first, last = setting.run.history.span(updates)
        return [arrangements.alone(make, replace(setting, span=(first - 1, last)))]

    return _plot(kind, runs, arrange, ax, look)


def _shared_moment(runs: Runs, setting: Setting, update: int | None) -> Moment:
    """The answer, or a step on the clock of the longest run. A run that has ended stays there."""
    if update is None:
        return at_answer(setting.run.history)
    return Moment(min(max(as_histories(runs), key=len).checked_step(update), setting.run.updates))


def plot_points(runs: Runs, ax: Host = None, *, view: View = None, **look: Unpack[Look]) -> Plot:
    """The rows alone, before any line is drawn."""
    return _plot("points", runs, lambda s: arrangements.points(replace(s, view=view)), ax, look)


def plot_boundary(
    runs: Runs,
    update: int | None = None,
    ax: Host = None,
    *,
    view: View = None,
    **look: Unpack[Look],
) -> Plot:
    """The boundary after `update`: by default the run's answer, and 0 for the start."""

    def arrange(setting: Setting) -> list[Cell]:
        moment = _shared_moment(runs, setting, update)
        return arrangements.boundary(replace(setting, view=view), moment)

    return _plot("boundary", runs, arrange, ax, look, 2)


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

    def arrange(setting: Setting) -> list[Cell]:
        steps = [_shared_moment(runs, setting, update).step for update in updates]
        return arrangements.filmstrip(replace(setting, view=view), steps)

    return _plot("filmstrip", runs, arrange, ax, look, len(updates))


def plot_cycle(runs: Runs, ax: Host = None, **look: Unpack[Look]) -> Plot:
    """The ring of states, their path in (w1, w2, b), and a small picture of each."""
    return _plot("cycle", runs, arrangements.cycle, ax, look, 6)


def plot_weight_norm(
    runs: Runs, ax: Host = None, *, each: bool = False, updates: Span = None, **look: Unpack[Look]
) -> Plot:
    """The length of w, with b. `each` adds the single weights."""
    return _plot_panel("weight_norm", runs, partial(traces.NormPanel, each=each), ax, look, updates)


def plot_weight_space(
    runs: Runs, update: int | None = None, ax: Host = None, **look: Unpack[Look]
) -> Plot:
    """Each row as a half-plane of weights, the region of solutions, and w's walk to `update`."""

    def arrange(setting: Setting) -> list[Cell]:
        moment = _shared_moment(runs, setting, update)
        return [arrangements.alone(WeightSpacePanel, setting, moment)]

    return _plot("weight_space", runs, arrange, ax, look)


def plot_errors(runs: Runs, ax: Host = None, *, updates: Span = None, **look: Unpack[Look]) -> Plot:
    """How many rows are wrong after each update, in training and in any test rows."""
    return _plot_panel("errors", runs, traces.errors_panel, ax, look, updates)


def plot_updates_per_epoch(runs: Runs, ax: Host = None, **look: Unpack[Look]) -> Plot:
    """How many updates each epoch made, which is not the number of errors."""
    return _plot_panel("updates_per_epoch", runs, traces.epochs_panel, ax, look)


def plot_envelope(runs: Runs, ax: Host = None, **look: Unpack[Look]) -> Plot:
    """The length of (w, b) between the two limits of Novikoff's proof, up to where they meet."""
    return _plot_panel("envelope", runs, traces.EnvelopePanel, ax, look)


def plot_margin(runs: Runs, ax: Host = None, **look: Unpack[Look]) -> Plot:
    """R, the margin and the separator that has it or, when there is none, the overlapping hulls."""
    return _plot("margin", runs, arrangements.margin, ax, look, 3)


def plot_staircase(
    runs: Runs, update: int | None = None, ax: Host = None, **look: Unpack[Look]
) -> Plot:
    """The errors as the boundary after `update` is turned through a full circle."""

    def arrange(setting: Setting) -> list[Cell]:
        moment = Moment(_shared_moment(runs, setting, update).step)
        return [arrangements.alone(traces.staircase_panel, setting, moment)]

    return _plot("staircase", runs, arrange, ax, look)

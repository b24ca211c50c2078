"""Marks as matplotlib artists in data coordinates, for figures that users can add to."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from perceptron_viz.draw import axes as drawn
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.faces import face_for, for_matplotlib
from perceptron_viz.draw.fonts import Typeface, current_typeface, fitting_size, shortened
from perceptron_viz.draw.formulas import spelled_out
from perceptron_viz.draw.marks import (
    BASELINE,
    DASHES,
    SMALL,
    Arrow,
    Dots,
    Image,
    Line,
    Mark,
    Region,
    Text,
    ungrouped,
)
from perceptron_viz.draw.theme import Theme
from perceptron_viz.draw.window import Window
from perceptron_viz.formats.stream import as_rgba
from perceptron_viz.render.shapes import outline

_DRAWING = threading.RLock()  # two threads would each restore the other's settings


@contextmanager
def default_rc(font_files: Iterable[object] = ()) -> Iterator[None]:
    """Matplotlib's own defaults for a while, so that a user's style cannot change our files."""
    kept = ("backend", "interactive", "savefig.directory", "toolbar")
    defaults = {key: mpl.rcParamsDefault[key] for key in mpl.rcParamsDefault if key not in kept}
    # Unhinted text is exactly as wide as `fonts` measures it, at every size.
    ours = {"text.hinting": "no_hinting", "svg.hashsalt": "perceptron-viz", "pdf.fonttype": 42}
    # Viewers complain of any but a TrueType font as Type 42, and it takes seconds to embed.
    if any(file and not str(file).lower().endswith(".ttf") for file in font_files):
        ours["pdf.fonttype"] = 3
    with _DRAWING:
        changed: Any = {key: value for key, value in defaults.items() if mpl.rcParams[key] != value}
        with mpl.rc_context(changed | ours):
            yield


def literal(
    text: str, size: float, colour: str, bold: bool = False, typeface: Typeface | None = None
) -> dict[str, Any]:
    """Properties for a matplotlib Text that shows `text` as typed, unless it may hold math."""
    typeface = typeface or current_typeface()
    face, shown = face_for(text, bold, typeface.fonts)
    shown = spelled_out(shown) if typeface.has_math else shown
    font = FontProperties(fname=for_matplotlib(face), size=size)
    look = {"text": shown, "font": font, "color": colour, "usetex": False}
    return look | {"parse_math": typeface.has_math}


def fractions(box: Box, page: Box) -> tuple[float, float, float, float]:
    return (
        box.left / page.width,
        1 - box.bottom / page.height,
        box.width / page.width,
        box.height / page.height,
    )


def set_up(ax: Axes, window: Window, axes: drawn.Axes | None, theme: Theme, unit: float) -> None:
    """Limits, ticks and names. `unit` is the points in a design unit."""
    if window.is_log:
        ax.set(xscale="log", yscale="log")
    low, high = window.to_data(window.box.corners[[3, 1]])
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), facecolor=theme.paper)
    if not axes:
        ax.set_axis_off()
        return
    ax.grid(False)
    ax.tick_params(colors=theme.muted, labelsize=SMALL * unit, length=5 * unit, pad=4 * unit)
    for side, spine in ax.spines.items():
        spine.set(color=theme.faded, linewidth=1.5 * unit, visible=side in ("left", "bottom"))
    for index, axis in enumerate((ax.xaxis, ax.yaxis)):
        ticks = axes.ticks(index)
        axis.set_major_locator(FixedLocator(list(ticks)) if ticks else NullLocator())
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(FuncFormatter(lambda at, _, known=ticks: known.get(at, "")))
        name = shortened(axes.labels[index], SMALL, (window.box.width, window.box.height)[index])
        axis.label.set(**literal(name, SMALL * unit, theme.muted))
        axis.labelpad = 4 * unit
    size = max(0.75 * SMALL, fitting_size([axes.heading], SMALL, window.box.width + 14))
    # A given y spares matplotlib from measuring every axis to place the title.
    ax.set_title("", y=1, pad=10 * unit)
    ax.title.set(x=0, horizontalalignment="left")
    ax.title.set(
        **literal(shortened(axes.heading, size, window.box.width + 14), size * unit, theme.ink)
    )


def add_marks(ax: Axes, window: Window, marks: Iterable[Mark], unit: float) -> None:
    parts = [
        part
        for mark in ungrouped(marks)
        for part in (mark.parts() if isinstance(mark, Arrow) else [mark])
    ]
    for order, mark in enumerate(parts):
        if mark.name == drawn.AXIS:
            continue
        common: Any = {"gid": mark.name, "alpha": mark.opacity, "zorder": 1 + order / len(parts)}
        match mark:
            case Text():
                x, y = window.to_data(np.array([mark.x, mark.y + BASELINE * mark.size]))
                text = ax.text(x, y, "", ha=mark.align, va="baseline", **common)
                text.set(
                    **literal(mark.text, mark.size * unit, mark.colour, mark.bold, mark.typeface)
                )
                if mark.halo:
                    text.set_path_effects(
                        [withStroke(linewidth=mark.size * unit / 5, foreground=mark.halo)]
                    )
            case Line() if len(mark.points):
                style = (0, DASHES) if mark.dashed else "-"
                line = Line2D(*window.to_data(mark.points).T, marker="none", snap=False, **common)
                line.set(color=mark.colour, linewidth=mark.width * unit, linestyle=style)
                line.set(solid_capstyle="butt", solid_joinstyle="round")
                ax.add_line(line)
            case Dots() if len(mark.points):
                shape = outline(mark.shape)
                # matplotlib stretches a marker's path until its farthest corner is half its size.
                size = 2 * np.abs(np.asarray(shape.vertices)).max() * mark.size * unit
                line = Line2D(*window.to_data(mark.points).T, linestyle="none", **common)
                line.set(marker=shape, markersize=size, markerfacecolor=mark.colour or "none")
                line.set(
                    markeredgecolor=mark.edge or "none", markeredgewidth=mark.edge_width * unit
                )
                ax.add_line(line)
            case Region() if len(mark.points):
                corners = window.to_data(mark.points)
                ax.add_artist(
                    Polygon(corners, facecolor=mark.colour, linewidth=0, snap=False, **common)
                )
            case Image():
                (left, top), (right, bottom) = window.to_data(mark.box.corners[[0, 2]])
                extent = (left, right, bottom, top)
                ax.imshow(
                    as_rgba(mark.pixels),
                    extent=extent,
                    aspect="auto",
                    interpolation="nearest",
                    **common,
                )

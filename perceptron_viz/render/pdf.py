"""Pages of marks as one PDF, with vector shapes and real text."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patheffects import Stroke

from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import piece_width
from perceptron_viz.draw.marks import BASELINE, Layer, Mark, Text, ungrouped
from perceptron_viz.draw.window import Window
from perceptron_viz.progress import working
from perceptron_viz.render.vector import add_marks, default_rc, fractions, literal


@working("Writing the PDF")
def as_pdf(pages: Sequence[Sequence[Layer]], page: Box, points_wide: float, paper: str) -> bytes:
    """In memory: matplotlib's PDF writer hides a failed write behind another error."""
    unit, content = points_wide / page.width, io.BytesIO()
    with default_rc(_font_files(pages)), PdfPages(content, metadata={"CreationDate": None}) as pdf:
        for layers in pages:
            figure = Figure((points_wide / 72, unit * page.height / 72), facecolor=paper)
            for box, marks in layers:
                _add_layer(figure.add_axes(fractions(box, page)), box, marks, unit)
            pdf.savefig(figure)
    return content.getvalue()


def _font_files(pages: Sequence[Sequence[Layer]]) -> Iterator[str]:
    for mark in ungrouped(mark for layers in pages for _, marks in layers for mark in marks):
        if isinstance(mark, Text):
            yield from (face.path for face, _ in mark.typeface.pieces(mark.text, mark.bold) if face)


def _add_layer(ax: Axes, box: Box, marks: Sequence[Mark], unit: float) -> None:
    window = Window(box, np.zeros(2), np.array([box.width, box.height]))
    ax.set_axis_off()
    # A plot's figure draws its own axes in place of the marks of that name, but a page does not.
    flat = [replace(mark, name="") for mark in ungrouped(marks)]
    add_marks(ax, window, [mark for mark in flat if not isinstance(mark, Text)], unit)
    for text in (mark for mark in flat if isinstance(mark, Text)):
        _add_text(ax, window, text, unit)
    for image in ax.images:
        image.set_interpolation("none")  # embedded as it is, not resampled
    ax.set(xlim=(0, box.width), ylim=(0, box.height))


def _add_text(ax: Axes, window: Window, mark: Text, unit: float) -> None:
    """A halo turns letters into outlines, so it is a copy of its own, under the real text."""
    spot, along = np.array([mark.box.left, mark.y + BASELINE * mark.size]), np.array([1, 0])
    if mark.upright:
        spot, along = np.array([mark.x + BASELINE * mark.size, mark.box.bottom]), np.array([0, -1])
    halo = [Stroke(linewidth=mark.size * unit / 5, foreground=mark.halo)]
    for face, piece in mark.typeface.pieces(mark.text, mark.bold):
        typeface = replace(mark.typeface, has_math=face is None)
        look = literal(piece, mark.size * unit, mark.colour, mark.bold, typeface)
        look |= {"alpha": mark.opacity, "rotation": 90 * mark.upright, "rotation_mode": "anchor"}
        x, y = window.to_data(spot)
        if mark.halo:
            ax.text(x, y, "", zorder=3).set(**look, path_effects=halo)
        ax.text(x, y, "", zorder=3).set(**look)
        spot = spot + along * mark.size * piece_width(face, piece)

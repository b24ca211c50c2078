"""A handout set on A4 pages, as marks."""

from collections.abc import Sequence

import numpy as np

from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import fitting_size, wrapped
from perceptron_viz.draw.marks import SMALL, Layer, Line, Mark, Text
from perceptron_viz.draw.theme import Theme
from perceptron_viz.render.stills import still_setting
from perceptron_viz.teaching.document import PICTURE_SIZE, Block, Heading, Picture, Table
from perceptron_viz.words.markup import Row

A4, A4_POINTS = Box(0, 0, 1190, 1684), 595
_TEXT = A4.inset(95, 90, 95, 110)  # it fits US Letter too
_HEADING, _LINE, _ROW, _GAP = 34, 32, 42, 16


def pages_of(blocks: Sequence[Block], theme: Theme) -> list[list[Layer]]:
    sheets = _Sheets(theme)
    for block in blocks:
        match block:
            case Heading():
                sheets.turn()
                sheets.add_text(block.text, _HEADING, bold=True)
            case Picture():
                sheets.add_picture(block)
            case Table():
                sheets.add_table(block)
            case _:
                sheets.add_text(block, SMALL)
    return sheets.pages


class _Sheets:
    def __init__(self, theme: Theme) -> None:
        self._theme, self._top = theme, _TEXT.top
        self.pages: list[list[Layer]] = []

    def turn(self) -> None:
        self.pages.append([(A4, [])])
        self._top = _TEXT.top

    @property
    def _marks(self) -> list[Mark]:
        return self.pages[-1][0][1]

    def _take(self, height: float) -> float:
        """The top of that much room, on a new page if need be."""
        if self._top + height > _TEXT.bottom:
            self.turn()
        self._top += height
        return self._top - height

    def add_text(self, text: str, size: float, bold: bool = False) -> None:
        pitch = _LINE * size / SMALL
        for line in wrapped(text, size, _TEXT.width, bold):
            y = self._take(pitch) + pitch / 2
            self._marks.append(Text("text", line, _TEXT.left, y, self._theme.ink, size, bold))
        self._top += _GAP / 2

    def add_picture(self, picture: Picture) -> None:
        width, height = PICTURE_SIZE
        box = Box((A4.width - width) / 2, self._take(height), width, height)
        for cell in picture.arrange(still_setting([picture.run], picture.run, self._theme, box)):
            self.pages[-1].append((cell.panel.box, cell.marks))
        self._top += _GAP

    def add_table(self, table: Table) -> None:
        left = _TEXT.left + _TEXT.width * (1 - sum(table.widths)) / 2
        edges = left + _TEXT.width * np.cumsum([0, *table.widths])
        # A short table stays in one piece, and a long one takes its heading to the next page.
        if self._top + _ROW * (len(table.rows) + 1) > _TEXT.bottom and len(table.rows) < 24:
            self.turn()
        for place, row in enumerate(table.rows):
            if self._top + _ROW * (1 if place else 2) > _TEXT.bottom:
                self.turn()
            if not place or self._top == _TEXT.top:
                self._add_row(table.heading, edges.tolist(), bold=True)
            self._add_row(row, edges.tolist())
        self._top += _GAP

    def _add_row(self, row: Row, edges: list[float], bold: bool = False) -> None:
        top, theme = self._take(_ROW), self._theme
        for text, left, right in zip(row, edges, edges[1:], strict=False):
            cell = Box(left, top, right - left, _ROW)
            self._marks.append(Line("cell", cell.corners[[0, 1, 2, 3, 0]], theme.faded, 1))
            size, (x, y) = fitting_size([text], SMALL, cell.width - 10, bold), cell.centre
            self._marks.append(Text("cell", text, x, y, theme.ink, size, bold, "center"))

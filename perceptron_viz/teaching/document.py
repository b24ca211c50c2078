"""A handout as a list of blocks, which can be written as PDF, LaTeX or Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.render.stills import Arrange
from perceptron_viz.words.markup import Row

PICTURE_SIZE = (680, 520)  # in design units, of which a line of the page has about 1,000


@dataclass(frozen=True)
class Heading:
    """It begins a new page."""

    text: str


@dataclass(frozen=True)
class Picture:
    name: str
    alt_text: str
    run: Diagnosis
    arrange: Arrange


@dataclass(frozen=True)
class Table:
    heading: Row
    rows: Sequence[Row]
    widths: Sequence[float]  # as shares of the line


Block = Heading | Picture | Table | str

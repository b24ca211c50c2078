"""A table's cells in named columns, whatever file they came from."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from perceptron_viz.arrays import Bools, Ints, Numbers
from perceptron_viz.data.columns import find_column
from perceptron_viz.data.tables.cells import GAPS, Number, read_number


@dataclass(eq=False)
class Column:
    name: str
    cells: "pd.Series[Any]"  # numbers if pandas could read every cell as one, else text
    is_named: bool = True

    @property
    def title(self) -> str:
        return f"column {self.name}" if self.is_named else self.name

    @property
    def is_parsed(self) -> bool:
        return self.cells.dtype.kind in "iufb"

    @cached_property
    def distinct(self) -> tuple[Ints, list[str]]:
        """Each row's code, and the text for each code. Code 0 is the empty cell."""
        codes, values = pd.factorize(self.cells)
        texts = [str(value) for value in values.tolist()]
        if self.is_parsed:
            texts = [text.removesuffix(".0") for text in texts]
        return codes + 1, ["", *texts]

    @cached_property
    def numbers(self) -> list[Number | None]:
        """The number, if any, for each code."""
        return list(map(read_number, self.distinct[1]))

    def counts(self, rows: Bools) -> Counter[int]:
        """How often each code occurs in `rows`."""
        counts = np.bincount(self.distinct[0][rows])
        return Counter({code: count for code, count in enumerate(counts.tolist()) if count})

    def where(self, by_code: list[Any]) -> Numbers:
        """One entry for each row, from one for each code."""
        return np.array(by_code).take(self.distinct[0])

    def has_number(self) -> Bools:
        if self.is_parsed:
            return self.cells.notna().to_numpy()
        return self.where([number is not None for number in self.numbers])


@dataclass
class Grid:
    columns: list[Column]
    ids: Ints  # each row's line in the file, or its position
    how: str  # the format, for the summary
    row_word: str = "line"
    usual_label: int = -1
    has_header: bool = True
    marks: set[str] = field(default_factory=set)  # the decimal marks that the file uses
    chosen_mark: str = ""  # the one that the user gave
    gaps: frozenset[str] = GAPS  # the words for a missing value
    left_out: dict[str, list[int]] = field(default_factory=dict)

    def find(self, wanted: str | int) -> Column:
        return self.columns[find_column([column.name for column in self.columns], wanted)]

    def place(self, row: int, column: Column) -> str:
        return f"{self.row_word.capitalize()} {self.ids[row]:,}, {column.title}"

    def leave_out(self, why: str, rows: Bools) -> None:
        if rows.any():
            self.left_out[why] = sorted([*self.left_out.get(why, []), *self.ids[rows].tolist()])

"""Which columns become features, and what to say about the others."""

from dataclasses import dataclass, field

import numpy as np

from perceptron_viz.arrays import Bools, Floats
from perceptron_viz.data.columns import Names, split_names
from perceptron_viz.data.points import check_size
from perceptron_viz.data.tables import features as reading
from perceptron_viz.data.tables.classes import Missing
from perceptron_viz.data.tables.grid import Column, Grid
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import listed


@dataclass
class FeatureChoice:
    grid: Grid
    rows: Bools
    missing: Missing
    values: list[tuple[str, Floats]] = field(default_factory=list)
    gaps: dict[Column, Bools] = field(default_factory=dict)
    unused: list[Column] = field(default_factory=list)  # those that might tell rows apart
    notes: list[str] = field(default_factory=list)

    def choose(
        self, label: Column, features: Names | None, ignore: Names, one_hot: bool | Names
    ) -> None:
        others = [column for column in self.grid.columns if column is not label]
        asked = others if features is None else self._named(features)
        if not asked or len({*asked, label}) <= len(asked):
            raise PerceptronVizError(
                f"The features must be different columns, and none can be the label, {label.name}."
            )
        ignored = self._named(ignore)
        if label in ignored:
            raise PerceptronVizError(f"{label.name} is the label. Choose another with --label.")
        asked = [column for column in asked if column not in ignored]
        encoded = [] if isinstance(one_hot, bool) else self._named(one_hot)
        words = [c for c in asked if not reading.holds_numbers(c, self.rows, self.missing)]
        ids, skipped, dates = [], [], []
        for column in asked:
            may_skip = features is None and column not in encoded
            if column in encoded or (one_hot and column in words):
                # A different word in every row would separate any labels, and mean nothing.
                if may_skip and len(column.counts(self.rows)) == self.rows.sum() > 3:
                    ids.append(column)
                elif not self._add(
                    column, reading.one_hot(self.grid, column, self.rows, self.missing)
                ):
                    skipped.append(column)
            elif column in words and may_skip:
                skipped.append(column)
            elif may_skip and reading.holds_serial_dates(column, self.rows):
                dates.append(column.name)
            elif not self._add_numbers(column, may_skip and len(asked) - len(words) > 1):
                ids.append(column)
        if skipped:
            self.notes.append(
                f"Not used, because they do not hold numbers: {listed(c.name for c in skipped)}. "
                "--one-hot turns words into features."
            )
        if dates:
            self.notes.append(f"Not used, because it holds dates: {listed(dates)}.")
        if ids:
            names = listed(column.name for column in ids)
            self.notes.append(f"Not used, because it looks like a row id: {names}.")
        if not self.values:
            said = " ".join(self.notes)
            raise PerceptronVizError(f"No column beside the label, {label.name}, is left. {said}")
        self.unused = [c for c in others if c not in self.gaps and c not in ids]

    def _named(self, names: Names) -> list[Column]:
        known = [column.name for column in self.grid.columns]
        return [self.grid.find(name) for name in split_names(names, known)]

    def _add_numbers(self, column: Column, may_be_an_id: bool) -> bool:
        values, unit = reading.read_numbers(self.grid, column, self.rows, self.missing)
        evidence = may_be_an_id and reading.id_evidence(self.grid, column, values[self.rows])
        if evidence == "sure":
            return False
        if evidence == "maybe":
            self.notes.append(
                f"{column.name} looks like a row id. If it is, leave it out with --ignore."
            )
        if unit:
            meaning = "5% is read as 0.05" if unit == "%" else "its numbers are used as written"
            self.notes.append(f"Every cell of {column.name} is in {unit}: {meaning}.")
        return self._add(column, [(column.name, values)])

    def _add(self, column: Column, features: list[tuple[str, Floats]]) -> bool:
        self.values += features
        check_size(int(np.count_nonzero(self.rows)), len(self.values))
        if features:
            self.gaps[column] = np.isnan(features[0][1]) & self.rows
        return bool(features)

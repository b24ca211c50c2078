"""`load_test_table`: a second table, read as rows of a dataset that has already been made."""

from dataclasses import replace
from typing import IO, Any

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints
from perceptron_viz.data.columns import Names, default_names, split_names
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.held_out import HeldOut
from perceptron_viz.data.tables.any_format import read_grid
from perceptron_viz.data.tables.cells import label_key, tidy
from perceptron_viz.data.tables.classes import Missing, data_rows
from perceptron_viz.data.tables.features import one_hot, read_numbers
from perceptron_viz.data.tables.grid import Column, Grid
from perceptron_viz.data.tables.load import left_out_notes
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike
from perceptron_viz.words.text import counted, listed, printable


def load_test_table(
    path: PathLike | IO[Any],
    data: Dataset,
    label: str | int | None = None,
    *,
    missing: Names = (),
    **reading: Any,
) -> Dataset:
    """`data` with this table as its test rows, matched to its features and classes by name.

    `reading` takes the options of `load_table` that concern the file's format.
    """
    grid, name = read_grid(path, **reading)
    gaps = frozenset(label_key(str(gap)) for gap in split_names(missing))
    notes: list[str] = []
    try:
        label_column = grid.find(grid.usual_label if label is None else label)
        y = _signs(grid, label_column, data, gaps)
        points = _features(grid, label_column, data.original, y != 0, gaps, notes)
    except PerceptronVizError as error:
        raise PerceptronVizError(f"In the test table {name}: {error}") from None
    grid.leave_out("a missing value", (y != 0) & np.isnan(points).any(axis=1))
    kept = (y != 0) & ~np.isnan(points).any(axis=1)
    if not kept.any():
        said = " ".join(left_out_notes(grid))
        raise PerceptronVizError(f"The test table {name} has no complete rows. {said}")
    read = f"Read {counted(int(kept.sum()), 'test row')} from {name} ({grid.how})."
    notes = [read, *(f"In {name}: {note}" for note in [*left_out_notes(grid, ""), *notes])]
    test = HeldOut(points[kept], y[kept], grid.ids[kept])
    return replace(data, test=test, notes=(*data.notes, *map(printable, notes)))


def _signs(grid: Grid, label: Column, data: Dataset, missing: Missing) -> Ints:
    """0 for a row that is not used. A label that training never met is an error."""
    is_data, texts = data_rows(grid, label), label.distinct[1]
    keys, gaps = list(map(label_key, texts)), grid.gaps | missing
    negative, positive = map(label_key, data.class_names)
    present = {keys[code]: tidy(texts[code]) for code in label.counts(is_data)}
    if not present.keys() & {negative, positive} and present.keys() - gaps <= {-1.0, 1.0}:
        negative, positive = -1.0, 1.0
    others = [text for key, text in present.items() if key not in {negative, positive, *gaps}]
    if others and "another class" not in data.left_out:
        raise PerceptronVizError(
            f"the classes are {listed(data.class_names)}, but {label.title} has {listed(others)}."
        )
    y: Ints = label.where([(key == positive) - (key == negative) for key in keys]) * is_data
    is_missing = label.where([key in gaps for key in keys]) & is_data & (y == 0)
    grid.leave_out("no label", is_missing)
    grid.leave_out("another class", is_data & ~is_missing & (y == 0))
    return y


def _features(
    grid: Grid, label: Column, data: Dataset, rows: Bools, missing: Missing, notes: list[str]
) -> Floats:
    others = [column for column in grid.columns if column is not label]
    columns = {printable(column.name): column for column in others}
    wanted = data.feature_names
    is_unnamed = not grid.has_header or list(wanted) == default_names(len(wanted))
    if is_unnamed and len(others) == len(wanted) and not columns.keys() >= set(wanted):
        columns = dict(zip(wanted, others, strict=True))
    elif len(set(wanted)) < len(wanted):
        raise PerceptronVizError("features that share a name cannot be matched. Rename them.")
    words: dict[str, dict[str, Floats]] = {}
    values = []
    for name in wanted:
        source = next((each for each in columns if name.startswith(f"{each}=")), None)
        if name in columns:
            numbers, unit = read_numbers(grid, columns[name], rows, missing)
            values.append(numbers)
            notes += [f"Every cell of {name} is in {unit}."] if unit else []
        elif source:  # one-hot, and a word may be absent from either table
            if source not in words:
                words[source] = dict(one_hot(grid, columns[source], rows, missing))
            absent = 0 * next(iter(words[source].values()), np.full(len(rows), np.nan))
            values.append(words[source].get(name, absent))
        elif grid.how == "libsvm":  # it leaves out zeros, and so columns of them at its end
            values.append(np.zeros(len(rows)))
        else:
            raise PerceptronVizError(f"there is no column {name}. It has {listed(columns, 20)}.")
    if unseen := [word for known in words.values() for word in known if word not in wanted]:
        notes.append(f"Training never met {listed(unseen)}, so they count as none of its words.")
    return np.column_stack(values)

"""`load_table`: choose the label and the features, and say what was read and what was not."""

import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from perceptron_viz.arrays import Bools
from perceptron_viz.data.columns import Names, split_names
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import checked_dataset
from perceptron_viz.data.tables.any_format import read_grid
from perceptron_viz.data.tables.cells import label_key
from perceptron_viz.data.tables.choice import FeatureChoice
from perceptron_viz.data.tables.classes import data_rows, read_labels
from perceptron_viz.data.tables.grid import Column, Grid
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike
from perceptron_viz.progress import working
from perceptron_viz.words.text import counted, listed, printable


@working("Reading the table")
def load_table(
    path: PathLike | IO[Any],
    label: str | int | None = None,
    features: Names | None = None,
    classes: Names | None = None,
    *,
    ignore: Names = (),
    one_hot: bool | Names = False,
    skip_lines: Names = (),
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    missing: Names = (),
    encoding: str | None = None,
    sheet: str | None = None,
    arrays: Names = (),
) -> Dataset:
    """Read a text table, a workbook or a course file. The dataset's `notes` say what was read.

    `path` may be an open file, or "-" for standard input. docs/own-data.md has the rules.
    """
    grid, name = read_grid(path, skip_lines, header, delimiter, decimal, encoding, sheet, arrays)
    gaps = frozenset(label_key(str(gap)) for gap in split_names(missing))
    label_column = grid.find(grid.usual_label if label is None else label)
    is_data = data_rows(grid, label_column)
    wanted = None if classes is None else split_names(classes)
    try:
        y, class_names = read_labels(grid, label_column, is_data, wanted, gaps)
    except PerceptronVizError as error:
        raise _with_hints(error, grid, label_column if label is None else None) from None
    chosen = FeatureChoice(grid, y != 0, gaps)
    try:
        chosen.choose(label_column, features, ignore, one_hot)
    except PerceptronVizError as error:
        raise _with_hints(error, grid, None) from None

    rows = y != 0
    for column, has_gap in chosen.gaps.items():
        grid.leave_out(f"no value for {column.name}", rows & has_gap)
        rows = rows & ~has_gap
    warning = _most_rows_lost(grid, chosen, label_column, rows)
    kept = slice(None) if rows.all() else rows
    if any((y == sign).any() and not (y[kept] == sign).any() for sign in (-1, 1)):
        said = " ".join(warning or left_out_notes(grid))
        raise PerceptronVizError(f"Fewer than two classes have complete rows. {said}")
    names = [name for name, _ in chosen.values]
    points = np.column_stack([values[kept] for _, values in chosen.values])
    data = checked_dataset(points, y[kept], names, class_names, Path(name).stem, grid.ids[kept])
    notes = [
        *warning,
        f"Read {counted(len(data), 'row')} from {name} ({grid.how}).",
        f"Features: {listed(names)}. Label: {label_column.name}, "
        f"with {class_names[1]} as +1 and {class_names[0]} as -1.",
        *left_out_notes(grid),
        *chosen.notes,
    ]
    return replace(
        data,
        row_word=grid.row_word,
        notes=tuple(map(printable, notes)),
        left_out={printable(why): tuple(ids) for why, ids in grid.left_out.items() if ids},
        unused_columns=tuple(printable(column.name) for column in chosen.unused),
        incomplete_rows=int(np.count_nonzero(y)) - len(data),
    )


def _most_rows_lost(grid: Grid, chosen: FeatureChoice, label: Column, kept: Bools) -> list[str]:
    unlabelled = len(grid.left_out.get("no label", []))
    total = np.count_nonzero(chosen.rows) + unlabelled
    if 2 * np.count_nonzero(kept) > total:
        return []
    gaps = {column: int(np.count_nonzero(has_gap)) for column, has_gap in chosen.gaps.items()}
    blamed = sorted((column for column in gaps if gaps[column]), key=lambda c: -gaps[c])
    counts = [f"{label.name} ({unlabelled:,})"] if unlabelled else []
    counts += [f"{column.name} ({gaps[column]:,})" for column in blamed]
    text = (
        f"Only {kept.sum():,} of {total:,} rows are used. Values are missing in {listed(counts)}."
    )
    if 2 * unlabelled >= total:
        text += " If the labels are in another column, give --label."
    fuller = [column for column in gaps if gaps[column] <= max(gaps.values()) / 10]
    if blamed and fuller:
        would_keep = chosen.rows & ~np.any([chosen.gaps[column] for column in fuller], axis=0)
        names = shlex.quote(",".join(column.name for column in fuller))
        option = f"--features {names}" if len(fuller) <= 8 else "--features without the worst"
        text += f" {option} would keep {would_keep.sum():,}."
    return [text]


def left_out_notes(grid: Grid, hint: str = " (--list-left-out names them all)") -> list[str]:
    notes = []
    for why, ids in grid.left_out.items():
        word = grid.row_word if len(ids) == 1 else f"{grid.row_word}s"
        more = hint if len(ids) > 8 else ""
        if ids:
            notes.append(
                f"Left out {counted(len(ids), 'row')} ({why}): {word} {listed(ids)}{more}."
            )
    return notes


def _with_hints(error: PerceptronVizError, grid: Grid, label: Column | None) -> PerceptronVizError:
    """Name the option for a header that was taken as data, or a `label` that is not the last."""
    text = str(error)
    if not grid.has_header and re.search(rf"[Ll]ine {grid.ids[0]:,}\b", text):
        text += f" If line {grid.ids[0]:,} is the header, give --header."
    others = [column for column in grid.columns if label and column is not label]
    if likely := [column.name for column in others if column.cells[:1000].nunique() == 2]:
        text += f" Columns with two values: {listed(likely)}."
    return PerceptronVizError(text)

"""A training log kept in a file: a table of numbers, a NumPy file, or JSON."""

import io
import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_viz.arrays import Bools, Floats
from perceptron_viz.data.tables.any_format import read_grid
from perceptron_viz.data.tables.features import holds_numbers, read_numbers
from perceptron_viz.data.tables.grid import Column, Grid
from perceptron_viz.data.tables.source import as_text, read_content
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike

_VECTOR = re.compile(r"\s*(?:array\()?[\[(](.*)[\])]\s*", re.DOTALL)
_NOT_A_NUMBER = re.compile(r"array|np\.float\d+|[][(),]")
_HOW_TO_WRITE = "Write each entry as one line of numbers, under a header such as w1,w2,b."


def read_log(path: PathLike) -> Any:
    """Columns by name or, from a file with no names, one array with a row for each entry."""
    suffix = Path(str(path)).suffix.lower()
    if suffix in (".json", ".jsonl", ".npy", ".npz"):
        return _stored(*read_content(path), suffix)
    try:
        grid, name = read_grid(path)
    except PerceptronVizError as error:
        name, content = read_content(path)
        if (entry := _lone_entry(name, content)) is not None:
            return entry
        # The table reader's advice names options that apply to the data, and not to a log.
        cause = str(error).partition(". ")[0].removesuffix(".")
        raise PerceptronVizError(f"In the log {name}: {cause}. {_HOW_TO_WRITE}") from None
    rows = np.any([column.cells.notna() & (column.cells != "") for column in grid.columns], axis=0)
    try:
        columns = {column.name: _values(grid, column, rows) for column in grid.columns}
    except PerceptronVizError as error:
        raise PerceptronVizError(f"In the log {name}: {error}") from None
    numbers = {name: values for name, values in columns.items() if values is not None}
    if not numbers and (rows.any() or not grid.has_header):
        raise PerceptronVizError(f"The log {name} has no column of numbers. {_HOW_TO_WRITE}")
    if grid.has_header:
        return numbers or []
    table = np.column_stack(list(numbers.values()))
    # pandas numbers the columns from 0, and leaves the cell above its index empty.
    if np.isnan(table[0, 0]) and np.array_equal(table[0, 1:], np.arange(len(numbers) - 1)):
        return table[1:, 1:]
    return table


def _lone_entry(name: str, content: bytes | str) -> Floats | None:
    """One line of numbers is too little to be a table, but it can be final weights."""
    try:
        (line,) = as_text(name, content, None)[0].strip().splitlines()
        return np.array([re.split(r"\s*[,;]\s*|\s+", line)], dtype=float)
    except ValueError:
        return None


def _stored(name: str, content: bytes | str, suffix: str) -> Any:
    try:
        if suffix in (".npy", ".npz") and isinstance(content, bytes):
            stored = np.load(io.BytesIO(content), allow_pickle=False)
            return stored if isinstance(stored, np.ndarray) else dict(stored)
        text = as_text(name, content, None)[0]
        if suffix == ".jsonl":
            return [json.loads(line) for line in text.splitlines() if line.strip()]
        return json.loads(text)
    except Exception as error:  # on a damaged file these parsers raise almost anything
        raise PerceptronVizError(f"Cannot read the log {name} ({error}).") from None


def _values(grid: Grid, column: Column, rows: Bools) -> Floats | None:
    """A column of numbers, or of whole vectors such as "[0.5 -1.]". None for one of words."""
    texts = [] if column.is_parsed else column.cells[rows].astype(str).tolist()
    if texts and _VECTOR.fullmatch(texts[0]):
        try:
            return np.array([_NOT_A_NUMBER.sub(" ", text).split() for text in texts], dtype=float)
        except ValueError:
            raise PerceptronVizError(f"the vectors in {column.title} are not all alike.") from None
    if holds_numbers(column, rows, frozenset()):
        return read_numbers(grid, column, rows, frozenset())[0][rows]
    return None

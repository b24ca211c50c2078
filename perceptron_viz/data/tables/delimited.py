"""Delimited text, read into a grid by pandas."""

import csv
import io
import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from perceptron_viz.arrays import Ints
from perceptron_viz.data.points import check_size
from perceptron_viz.data.tables import structure
from perceptron_viz.data.tables.cells import GAPS, read_number
from perceptron_viz.data.tables.grid import Column, Grid
from perceptron_viz.data.tables.structure import Shape
from perceptron_viz.errors import PerceptronVizError

_HEAD_CHARACTERS = 100_000
_LIBSVM = re.compile(r"(?:[-+]?[\d.]+(?:[ \t]+\d+:[-+\d.eE]+)*\s*\n)+")
_COMMENT = re.compile(r"#[ #\n]")
_NO_MARK = "\x01"
# From 3.1 pandas reads every decimal to the nearest float, and warns if it is asked to.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_NEAREST_FLOAT: Any = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


def read_delimited(
    name: str,
    text: str,
    how: str,
    delimiter: str | None,
    header: bool | None,
    decimal: str | None,
    skipped: Collection[range],
) -> Grid:
    text, left_out = text if text.endswith("\n") else text + "\n", {}
    line_count = text.count("\n")
    if skipped:
        if any(not span or span[0] > line_count for span in skipped):
            raise PerceptronVizError(
                f"--skip-lines takes lines from 1 to {line_count:,}, in order."
            )
        chosen = [n for span in skipped for n in span[:line_count]]
        text, left_out["as asked"] = _without_lines(text, chosen)
    head = _head(text)
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0]):
        delimiter, head[0] = delimiter or declared[1], "\n"
    if not delimiter and ":" in head[0] and all(map(_LIBSVM.fullmatch, filter(str.strip, head))):
        raise PerceptronVizError(f"{name} looks like a libsvm file. Give it the suffix .libsvm.")
    delimiter = delimiter or structure.find_delimiter(head)
    rows = structure.split(head, delimiter)
    if sum(len(cells) > 1 for cells in rows.values()) < 2:
        _record_lines(text, 1, delimiter, None)
        raise PerceptronVizError(
            f"{name} holds no table: it needs two or more rows of features and a label, separated "
            "by commas, semicolons, tabs or spaces (or name another with --delimiter)."
        )
    rows = structure.without_side_notes(rows)
    shape = Shape.of(rows)
    check_size(line_count - len(head), shape.width - 1)
    heading, first = structure.find_header(rows, shape, delimiter)
    if header is None and heading is None and shape.could_be_either(rows[first]):
        raise PerceptronVizError(
            f"Line {first} could be the header or a row. Give --header or --no-header."
        )
    if header is not None:
        first = heading or first
        heading = first if header else None
    names = [""] * shape.width
    if heading:
        names = structure.column_names(heading, head, rows, shape, delimiter)
        first = heading + 1 + "".join(rows[heading]).count("\n")
    left_out["above the table"] = [line for line in rows if line < first and line != heading]

    body = text[sum(map(len, _head(text)[: first - 1])) :]
    if "#" in body:
        body, comments = _without_lines(body, _comments(body, delimiter, shape))
        left_out["a comment"] = [line + first - 1 for line in comments]
    marks = {decimal} if decimal else _decimal_marks(body, delimiter, rows, first, shape)
    try:
        frame = _parse(body, delimiter, marks, shape, len(names))
    except pd.errors.ParserError as error:
        lines = _record_lines(body, first, delimiter, shape)
        if found := re.search(r"in line (\d+)", str(error)):
            raise _too_many_cells(lines[int(found[1]) - 1], len(names)) from None
        raise PerceptronVizError(f"Cannot split {name} into cells: {error}") from None
    lines = np.arange(first, line_count + 1)
    if len(lines) != len(frame):
        lines = _record_lines(body, first, delimiter, shape)
    spilled = frame.iloc[:, len(names) :].notna().any(axis=1).to_numpy()
    if spilled.any() and frame[len(names)].isna().all():
        how += ", not the cells beside the table"
    elif spilled.any():
        raise _too_many_cells(int(lines[spilled.argmax()]), len(names))

    used = [index for index, name in enumerate(names) if name or frame[index].notna().any()]
    columns = [
        Column(names[index] or f"column {position}", frame[index], bool(names[index]))
        for position, index in enumerate(used)
    ]
    how += ", decimal comma" if marks == {","} else ""
    how += "" if heading else ", no header"
    if not how.startswith("sheet"):
        how = f"{structure.DELIMITERS.get(delimiter, repr(delimiter))}, {how}"
    grid = Grid(columns, lines, how, has_header=bool(heading), marks=marks, left_out=left_out)
    is_empty = frame.isna().all(axis=1).to_numpy()
    if is_empty.any():  # pandas has made a line such as "?,?,?" look blank
        texts = body.split("\n")
        has_words = [bool(re.search(r"[\w?]", texts[line - first])) for line in lines[is_empty]]
        left_out["no values"] = lines[is_empty][has_words].tolist()
    return grid


def _head(text: str) -> list[str]:
    """The first lines: fewer when they are long, but at least a dozen."""
    lines: list[str] = []
    start = 0
    while start < len(text) and len(lines) < 300 and (start < _HEAD_CHARACTERS or len(lines) < 12):
        end = text.index("\n", start) + 1
        lines.append(text[start:end])
        start = end
    return lines


def _without_lines(text: str, numbers: list[int]) -> tuple[str, list[int]]:
    """The text with these lines blank, so that the others keep their numbers."""
    lines = text.split("\n")
    removed = sorted({n for n in numbers if n <= len(lines) and lines[n - 1].strip()})
    for number in removed:
        lines[number - 1] = ""
    return "\n".join(lines), removed


def _comments(body: str, delimiter: str, shape: Shape) -> list[int]:
    """Lines that start with #, unless they have the table's shape."""
    return [
        number
        for number, line in enumerate(io.StringIO(body), 1)
        if _COMMENT.match(line) and not shape.fits(structure.split([line], delimiter).get(1, []))
    ]


def _decimal_marks(
    body: str, delimiter: str, rows: structure.Rows, first: int, shape: Shape
) -> set[str]:
    data = [cells for line, cells in rows.items() if line >= first and shape.fits(cells)]
    numbers = [read_number(cells[column]) for cells in data for column in shape.units]
    if proven := {number.proven_mark for number in numbers if number} - {""}:
        return proven
    # Semicolons suggest a decimal comma, so there an unproven point may separate thousands.
    with_comma = r'"[^",\n]*\d,\d' if delimiter == "," else r",(?<=\d,)\d"
    return set() if delimiter == ";" or re.search(with_comma, body) else {"."}


def _record_lines(body: str, first: int, delimiter: str, shape: Shape | None) -> Ints:
    """The line on which each record starts. A quoted cell may hold line breaks, but not rows."""
    lines, starts = io.StringIO(body).readlines(), [0]
    # The extra line is a record of its own unless a quote is still open.
    reader = csv.reader([*lines, "\n"], delimiter=delimiter, skipinitialspace=True)
    try:
        for _ in reader:
            spanned = lines[starts[-1] : reader.line_num]
            if shape and len(spanned) > 1:
                unquoted = structure.split([line.replace('"', "") for line in spanned], delimiter)
                if sum(map(shape.fits, unquoted.values())) > 1:
                    break
            if spanned and reader.line_num > len(lines):
                break
            starts.append(reader.line_num)
    except csv.Error:
        pass
    if starts[-1] <= len(lines):
        line = starts[-1] + first
        raise PerceptronVizError(
            f"Line {line:,} opens a quotation mark and does not close it. Remove or close it, "
            f"or leave the line out with --skip-lines {line}."
        )
    return np.array([start + first for start in starts[:-2]], dtype=np.int64)


def _parse(body: str, delimiter: str, marks: set[str], shape: Shape, width: int) -> pd.DataFrame:
    """With no single decimal mark, only whole numbers are parsed and the rest stay text."""
    mark = min(marks) if len(marks) == 1 and delimiter not in marks else _NO_MARK
    separators = " \t" if delimiter == " " else delimiter
    room = max(width, *(sum(map(line.count, separators)) + 1 for line in _head(body or "\n")))
    words = [column for column in range(shape.width) if column not in shape.units]
    gaps = ["NaN", *GAPS, *map(str.upper, GAPS)]  # the usual spellings, which keep it quick
    na_values: Any = {column: [""] if column in words else gaps for column in range(room)}
    frame: pd.DataFrame = pd.read_csv(
        io.BytesIO(body.replace("\0", "\ufffd").encode()),  # pandas ends a cell at a NUL
        sep=r"\s+" if delimiter == " " else delimiter,
        names=range(room),
        header=None,
        index_col=False,
        dtype=dict.fromkeys(words, "category"),
        decimal=mark,
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=na_values,
        low_memory=False,  # or each part of a long column would get a type of its own
        **_NEAREST_FLOAT,
    )
    return frame


def _too_many_cells(line: int, width: int) -> PerceptronVizError:
    return PerceptronVizError(
        f"Line {line:,} has more than the table's {width} cells. Remove the extra cell, put "
        "quotes around one that holds the delimiter (a decimal comma, say), or leave the line out "
        f"with --skip-lines {line}."
    )

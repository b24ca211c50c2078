"""A file of any supported format, read into a grid of cells."""

import re
from pathlib import Path
from typing import IO, Any

from perceptron_viz.data.columns import Names, split_names
from perceptron_viz.data.tables.course_files import FORMATS, read_course_file
from perceptron_viz.data.tables.delimited import read_delimited
from perceptron_viz.data.tables.grid import Grid
from perceptron_viz.data.tables.source import as_text, read_content
from perceptron_viz.errors import PerceptronVizError, choice
from perceptron_viz.files import PathLike

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_grid(
    path: PathLike | IO[Any],
    skip_lines: Names = (),
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    arrays: Names = (),
) -> tuple[Grid, str]:
    """The cells, and the file's name."""
    name, content = read_content(path)
    decimal = decimal and choice("decimal mark", decimal, (".", ","))
    delimiter, skipped = _checked_delimiter(delimiter), _line_spans(skip_lines)
    if kind := FORMATS.get(Path(name).suffix.lower()):
        if skipped or delimiter or sheet or header is not None:
            raise PerceptronVizError(f"A file in the {kind} format has no lines or sheets to set.")
        grid = read_course_file(name, content, kind, encoding, list(map(str, split_names(arrays))))
    elif isinstance(content, bytes) and content.startswith(_WORKBOOK_SIGNATURES):
        from perceptron_viz.data.tables.workbook import read_sheet

        text, sheet = read_sheet(name, content, sheet)
        grid = read_delimited(name, text, f"sheet {sheet}", "\t", header, decimal, skipped)
    else:
        text, how = as_text(name, content, encoding)
        grid = read_delimited(name, text, how, delimiter, header, decimal, skipped)
    grid.chosen_mark = decimal or ""
    if len(grid.columns) < 2:
        raise PerceptronVizError(f"{name} needs a column of features and one of labels.")
    return grid, name


def _checked_delimiter(given: str | None) -> str | None:
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(str(given), str(given))
    if given is None:
        return None
    if not re.fullmatch(r"[\t !#-~]", delimiter):
        raise PerceptronVizError(
            f"The delimiter must be one character, tab or space, not {given!r}."
        )
    return delimiter


def _line_spans(given: Names) -> list[range]:
    spans = [re.fullmatch(r"([1-9]\d*)(?:[-:](\d+))?", str(part)) for part in split_names(given)]
    if not all(spans):
        raise PerceptronVizError(f"--skip-lines takes lines from 1, as 4,7-9, not {given!r}.")
    return [range(int(span[1]), int(span[2] or span[1]) + 1) for span in spans if span]

"""Rows that are called a total or a mean, and whose numbers prove it."""

import re

import numpy as np

from perceptron_viz.arrays import Bools, Floats
from perceptron_viz.data.tables.grid import Column, Grid

_TOTAL = re.compile(
    r"\W*((.+ |sub-?)?totals?( .+)?|sum|summe|mean|average|avg|[合总總小][计計]|합계)\W*",
    re.IGNORECASE,
)


def proven_totals(grid: Grid, label: Column, is_data: Bools) -> Bools:
    is_total = np.zeros(len(is_data), dtype=bool)
    is_called = is_total.copy()
    for column in grid.columns[:2]:
        if not column.is_parsed:
            codes = [
                code
                for code, text in enumerate(column.distinct[1])
                if not column.numbers[code] and _TOTAL.fullmatch(text)
            ]
            if codes and not (column is label and _names_a_class(label, codes, is_data)):
                is_called |= np.isin(column.distinct[0], codes) & is_data
    if not is_called.any():
        return is_total
    values = np.column_stack([_numbers(c, grid) for c in grid.columns if c is not label])
    summed = np.where((is_data & ~is_called)[:, None], values, np.nan)
    summed = np.vstack([np.full(values.shape[1], np.nan), summed])
    sums, counts = np.nancumsum(summed, axis=0), np.cumsum(~np.isnan(summed), axis=0)
    group = 0  # where the rows since the last total begin
    for row in np.flatnonzero(is_called).tolist():
        for start in 0, group:
            total, count = sums[row] - sums[start], counts[row] - counts[start]
            shown = ~np.isnan(values[row]) & (count > 1)
            for expected in total, total / np.maximum(count, 1):
                agrees = np.isclose(values[row], expected, rtol=0.001, atol=0.005)[shown]
                is_total[row] |= shown.any() and agrees.all()
        if not is_called[row + 1 : row + 2].any():
            group = row + 1
    return is_total


def _names_a_class(label: Column, codes: list[int], is_data: Bools) -> bool:
    """A label such as "average" is a class unless it stands once, last, after two others."""
    rows = label.distinct[0][is_data]
    is_named = np.isin(rows, codes)
    count = int(is_named.sum())
    is_once_and_last = is_named[len(rows) - count :].all() and count == len(codes)
    return not is_once_and_last or len(set(rows[~is_named].tolist())) < 2


def _numbers(column: Column, grid: Grid) -> Floats:
    if column.is_parsed:
        return column.cells.to_numpy(dtype=float)
    mark = min(grid.marks, default=".")
    return column.where([number.value(mark) if number else np.nan for number in column.numbers])

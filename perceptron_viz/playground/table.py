"""The points as a CSV file that is read back as the same problem."""

import csv
import io
from collections.abc import Sequence
from itertools import product

import numpy as np

from perceptron_viz.data.dataset import Dataset
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import spreadsheet_text

FEATURE_COLUMNS = "0,1"  # asked for, so that a feature called "index" is not taken for a row id


def as_csv(data: Dataset) -> bytes:
    """Features and classes keep their names, unless the reader would then see another problem.

    For example, a class "NA" would be a gap, and classes "yes" and "no" could change sides.
    """
    runs_as_formula = any(spreadsheet_text(name) != name for name in data.class_names)
    classes = [("-1", "1")] if runs_as_formula else [data.class_names, ("-1", "1")]
    features = [data.feature_names, ("x1", "x2")]
    tables = [_written(data, *names) for names in product(features, classes)]
    return next((table for table in tables if _is_read_as(table, data)), tables[0])


def _written(data: Dataset, features: Sequence[str], classes: Sequence[str]) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow([*map(spreadsheet_text, features), "class"])
    for x, y in zip(data.raw.tolist(), data.y.tolist(), strict=True):
        writer.writerow([*x, classes[y > 0]])
    # With a byte-order mark, spreadsheets read names in any script.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _is_read_as(table: bytes, data: Dataset) -> bool:
    from perceptron_viz.data.tables.load import load_table

    try:
        read = load_table(io.BytesIO(table), features=FEATURE_COLUMNS)
    except PerceptronVizError:
        return False
    return np.array_equal(read.raw, data.raw) and np.array_equal(read.y, data.y)

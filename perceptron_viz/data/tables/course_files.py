"""The formats that courses hand out: ARFF, libsvm, MATLAB and NumPy files."""

import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from perceptron_viz import limits
from perceptron_viz.data.columns import default_names
from perceptron_viz.data.points import check_size
from perceptron_viz.data.tables.grid import Column, Grid
from perceptron_viz.data.tables.source import as_text
from perceptron_viz.errors import PerceptronVizError, import_extra
from perceptron_viz.words.text import listed

FORMATS = {
    ".arff": "ARFF",
    ".libsvm": "libsvm",
    ".svm": "libsvm",
    ".svmlight": "libsvm",
    ".mat": "MATLAB",
    ".npz": "NumPy",
}


def read_course_file(
    name: str, content: bytes | str, kind: str, encoding: str | None, arrays: Sequence[str]
) -> Grid:
    stream: Any = io.BytesIO(content.encode() if isinstance(content, str) else content)
    try:
        if kind == "ARFF":
            return _arff(*as_text(f"The ARFF file {name}", content, encoding))
        if kind == "libsvm":
            reader = import_extra("sklearn.datasets", "datasets", "A libsvm file")
            X, y = reader.load_svmlight_file(stream)
            return _grid([("label", y), *_features(X)], kind, label=0)
        if kind == "MATLAB":
            from scipy.io import loadmat

            return _from_arrays(name, dict(loadmat(stream)), arrays, kind)
        with np.load(stream, allow_pickle=False) as archive:
            if sum(entry.file_size for entry in archive.zip.infolist()) > 16 * limits.CELLS:
                raise ValueError(f"it holds more than the limit of {limits.CELLS:,} cells")
            return _from_arrays(name, dict(archive), arrays, kind)
    except PerceptronVizError:
        raise
    except Exception as error:  # on a damaged file these parsers raise almost anything
        raise PerceptronVizError(
            f"Cannot read {name} in the {kind} format ({str(error) or 'it ends too soon'}). "
            "Export it as CSV."
        ) from None


def _arff(text: str, encoding: str) -> Grid:
    from scipy.io.arff import loadarff

    # SciPy would drop extra values without a word, and its other complaints name no line.
    attributes = len(re.findall(r"(?im)^\s*@attribute", text))
    for number, line in enumerate(text.split("\n"), 1):
        cells = len(re.sub(r"'[^']*'|\"[^\"]*\"", "", line).split(","))
        if cells not in (1, attributes) and line.lstrip()[0] not in "@%{":
            raise ValueError(f"line {number:,} has {cells} values for {attributes} attributes")
    records, _ = loadarff(io.StringIO(text))
    grid = _grid([(name, records[name]) for name in records.dtype.names or ()], f"ARFF, {encoding}")
    grid.gaps = frozenset({"", "?"})
    return grid


def _from_arrays(name: str, stored: dict[str, Any], chosen: Sequence[str], kind: str) -> Grid:
    if {"header", "update_epochs"} <= stored.keys():
        raise PerceptronVizError(f"{name} is a saved run. Open it with --run, or History.load.")
    stored = {key: value for key, value in stored.items() if not key.startswith("__")}
    named = sorted((key for key in stored if key.lower() in ("x", "y")), key=str.lower)
    by_size = sorted(stored, key=lambda key: -np.prod(stored[key].shape))
    keys = list(chosen or (named if len(named) == 2 else by_size))
    held = listed(f"{key} {value.shape}" for key, value in stored.items()) or "nothing"
    unclear = PerceptronVizError(
        f"The {kind} file {name} holds {held}. Name the features, then their labels, "
        "as --arrays X,y. One array alone is read as a table."
    )
    if len(keys) not in (1, 2) or not stored.keys() >= set(keys):
        raise unclear
    X, how = stored[keys[0]], f"{kind}, {listed(keys)}"
    if len(keys) == 1:
        return _grid(_features(X), how)
    y = np.ravel(stored[keys[1]])
    if X.ndim == 2 and X.shape[0] != len(y):
        X = X.T  # a column for each point
    if X.shape[0] != len(y):
        raise unclear
    if y.dtype == object:  # a MATLAB cell array
        y = np.array([np.ravel(cell)[0] for cell in y])
    return _grid([*_features(X), (keys[1], y)], how)


def _features(X: Any) -> list[tuple[str, Any]]:
    check_size(X.shape[0], int(np.prod(X.shape[1:])))
    dense = X.toarray() if hasattr(X, "toarray") else X.reshape(len(X), -1)
    return list(zip(default_names(dense.shape[1]), dense.T, strict=True))


def _grid(arrays: list[tuple[str, Any]], how: str, label: int = -1) -> Grid:
    if not arrays or not len(arrays[0][1]):
        raise ValueError("it holds no rows")
    columns = []
    for name, values in arrays:
        cells = pd.Series(values if values.dtype.kind in "iufb" else values.astype(str))
        columns.append(Column(name, cells))
    return Grid(columns, np.arange(len(arrays[0][1])), how, row_word="row", usual_label=label)

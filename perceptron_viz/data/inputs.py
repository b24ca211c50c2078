"""Lists, arrays and DataFrames, checked and turned into a Dataset."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats, Ints, Numbers
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.errors import PerceptronVizError, items, one_for_each
from perceptron_viz.words.text import counted, listed, printable

Names = str | Sequence[str | int]


def make_dataset(
    X: Any,
    y: Any,
    *,
    name: str = "data",
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[str] | None = None,
) -> Dataset:
    """Copy and check rows `X` with any two labels `y`. The label that sorts last is +1."""
    points = as_points(X)
    labels, signs = two_classes(y)
    if len(signs) != len(points):
        raise PerceptronVizError(
            f"X has {counted(len(points), 'row')} but y has {counted(len(signs), 'label')}: "
            "their lengths must match."
        )
    features = points.shape[1]
    if feature_names is None:
        feature_names = column_names(X) or default_names(features)
    if class_names is None:
        is_signed = labels.tolist() == [-1, 1]
        class_names = ["-1", "+1"] if is_signed else [str(label) for label in labels]
    feature_names = one_for_each("feature_names", feature_names, features)
    class_names = one_for_each("class_names", class_names, 2)
    return checked_dataset(points, signs, feature_names, class_names, name, np.arange(len(points)))


def checked_dataset(
    points: Floats,
    signs: Ints,
    feature_names: Sequence[object],
    class_names: Sequence[object],
    name: str,
    row_ids: Ints,
) -> Dataset:
    """An unscaled Dataset that takes over arrays which have already been checked."""
    features = points.shape[1]
    return Dataset(
        raw=points,
        y=signs,
        feature_names=tuple(printable(text) for text in feature_names),
        class_names=(printable(class_names[0]), printable(class_names[1])),
        name=printable(name),
        row_ids=row_ids,
        row_word="row",
        offset=np.zeros(features),
        scale=np.ones(features),
        removed=np.empty((0, features)),
        removed_ids=np.empty(0, dtype=np.int64),
    )


def as_dataset(X: Any, y: Any = None) -> Dataset:
    if isinstance(X, Dataset) != (y is None):
        raise PerceptronVizError("Give either a Dataset alone, or rows X and their labels y.")
    return X if isinstance(X, Dataset) else make_dataset(X, y)


def default_names(features: int) -> list[str]:
    return [f"x{index + 1}" for index in range(features)]


def column_names(X: Any) -> list[str]:
    """A DataFrame's column names, unless they are only its default numbering."""
    columns = list(getattr(X, "columns", []))
    return [] if columns == list(range(len(columns))) else [str(column) for column in columns]


def split_names(names: object, known: Sequence[str] = ()) -> list[str | int]:
    """A list of names from "a,b" or from a list. A `known` name may itself hold a comma."""
    if isinstance(names, str):
        return [names] if names in known else [name.strip() for name in names.split(",")]
    return items("The names", names) if isinstance(names, Iterable) else [str(names)]


def find_column(names: Sequence[str], wanted: str | int) -> int:
    """A column by its name, in any case and with or without its unit, or by its position."""

    def loosely(name: str) -> str:
        return re.sub(r"[\s_-]|^# ", "", name.casefold()) or name

    def without_unit(name: str) -> str:
        return loosely(re.sub(r"[(\[].*[)\]]$", "", name))

    text = str(wanted).strip()
    for spelling in (str, loosely, without_unit) if isinstance(wanted, str) else ():
        matches = [index for index, name in enumerate(names) if spelling(name) == spelling(text)]
        if len(matches) > 1:
            raise PerceptronVizError(f"Two columns are named {text!r}: choose by position.")
        if matches and (spelling is not without_unit or loosely(text) == without_unit(text)):
            return matches[0]
    if re.fullmatch(r"-?\d{1,9}", text) and -len(names) <= int(text) < len(names):
        return int(text) % len(names)
    raise PerceptronVizError(
        f"There is no column {text!r}. The columns, from position 0, are {listed(names, 20)}."
    )


def check_size(rows: int, features: int) -> None:
    for count, limit, noun in [
        (rows, limits.ROWS, "rows"),
        (features, limits.FEATURES, "features"),
        (rows * features, limits.CELLS, "cells"),
    ]:
        if count > limit:
            raise PerceptronVizError(f"The data has {count:,} {noun}; the limit is {limit:,}.")


def as_points(X: Any) -> Floats:
    """A private float copy of X, one row a point. A flat list is one feature."""
    try:
        given = np.asarray(X)
    except ValueError:
        raise PerceptronVizError("The rows of X are not all the same length.") from None
    if given.ndim == 1:
        given = given[:, None]
    if given.ndim != 2 or given.size == 0:
        raise PerceptronVizError(
            f"X must be a non-empty table of rows and features, but its shape is {given.shape}."
        )
    check_size(*given.shape)
    if given.dtype.kind == "c":
        raise PerceptronVizError("X holds complex numbers; features must be real.")
    try:
        points = np.array(given, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        points = np.vectorize(_float_or_nan, otypes=[float])(given)
    if not (points.max() <= limits.MAGNITUDE and points.min() >= -limits.MAGNITUDE):
        row, column = np.argwhere(~(np.abs(points) <= limits.MAGNITUDE))[0]
        names = column_names(X)
        where = f"Row {row}, column {names[column] if names else column}"
        raise unusable_value(where, given[row, column])
    return points


def unusable_value(where: str, value: object) -> PerceptronVizError:
    return PerceptronVizError(
        f"{where} is {printable(str(value))}. Features must be finite numbers (not NaN) "
        f"of size at most {limits.MAGNITUDE:g}, or scores would overflow."
    )


def _float_or_nan(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def two_classes(y: Any) -> tuple[Numbers, Ints]:
    """The two labels in sorted order, and -1 or +1 for each row."""
    try:
        given = np.asarray(y)
    except ValueError:
        given = np.empty((0, 0))
    if given.ndim == 2 and given.shape[1] == 1:
        given = given[:, 0]
    if given.ndim != 1:
        raise PerceptronVizError("y must be a flat list with one label for each row.")
    if given.dtype.kind in "fO":
        missing = np.isnan(given) if given.dtype.kind == "f" else list(map(_is_missing, given))
        if np.any(missing):
            raise PerceptronVizError(f"The label of row {np.argmax(missing)} is missing (NaN).")
    if given.dtype.kind in "iufb" and len(given):  # quicker than sorting
        low, high = given.min(), given.max()
        if low < high and ((given == low) | (given == high)).all():
            return np.array([low, high]), 2 * (given == high) - 1
    try:
        labels = np.unique(given)
    except TypeError:
        raise PerceptronVizError("The labels mix text and numbers; use one kind.") from None
    if len(labels) != 2:
        raise wrong_class_count(labels.tolist())
    labels = np.array(sorted(labels, key=label_order), dtype=labels.dtype)
    return labels, np.where(given == labels[1], 1, -1)


def label_order(label: Any) -> tuple[int, Any]:
    """Numbers by value, even as text such as "+1"; then "-" before "+"; then other text."""
    if not isinstance(label, str | bytes):
        return 0, label
    text = label.decode("latin-1") if isinstance(label, bytes) else label
    plain = text.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", plain):
        return 0, float(plain)
    return (1, plain == "+") if plain in ("-", "+") else (2, text)


def _is_missing(label: object) -> bool:
    # pandas' NA refuses to be compared, so it is known by its type's name.
    return label is None or type(label).__name__ == "NAType" or label != label


def wrong_class_count(labels: Sequence[object], where: str = "The labels") -> PerceptronVizError:
    found = "only one class" if len(labels) == 1 else f"{len(labels):,} classes"
    return PerceptronVizError(
        f"{where} hold {found}: {printable(listed(labels))}. A perceptron needs exactly two. "
        "Keep the rows of two classes (for a table: --classes NEG,POS, and --label for the column)."
    )

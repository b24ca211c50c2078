"""Lists, arrays and DataFrames, checked and turned into a Dataset."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.data.columns import column_names, default_names
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.points import as_points
from perceptron_viz.data.signs import two_classes
from perceptron_viz.errors import PerceptronVizError, one_for_each
from perceptron_viz.words.text import counted, printable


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
    if isinstance(X, Dataset) and y is not None:
        raise PerceptronVizError("A Dataset has its own labels, so give no y.")
    if y is None and not isinstance(X, Dataset):
        raise PerceptronVizError("Bare rows X need their labels y: y should be a 1d array.")
    return X if isinstance(X, Dataset) else make_dataset(X, y)

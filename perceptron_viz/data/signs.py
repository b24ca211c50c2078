"""Any two labels, turned into -1 and +1."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from perceptron_viz.arrays import Ints, Numbers
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import listed, printable


def as_labels(y: Any) -> Numbers:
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
    return given


def two_classes(y: Any) -> tuple[Numbers, Ints]:
    """The two labels in sorted order, and -1 or +1 for each row."""
    given = as_labels(y)
    if given.dtype.kind in "iufb" and len(given):  # quicker than sorting
        low, high = given.min(), given.max()
        if low < high and ((given == low) | (given == high)).all():
            return np.array([low, high]), 2 * (given == high) - 1
        if low == high and abs(low) == 1 and given.dtype.kind in "if":  # these need no partner
            return np.array([-1, 1], dtype=given.dtype), given.astype(np.int64)
    try:
        labels = np.unique(given)
    except TypeError:
        raise PerceptronVizError("The labels mix text and numbers; use one kind.") from None
    if len(labels) != 2:
        raise wrong_class_count(labels.tolist())
    labels = np.array(sorted(labels, key=label_order), dtype=labels.dtype)
    return labels, np.where(given == labels[1], 1, -1)


def signs_of(y: Any, class_names: tuple[str, str]) -> Ints:
    """-1 or +1 for labels that are the classes' names, or are those signs already."""
    distinct, which = np.unique(as_labels(y).astype(str), return_inverse=True)
    keys = [label_order(printable(label)) for label in distinct.tolist()]
    for negative, positive in map(label_order, class_names), map(label_order, (-1, 1)):
        if set(keys) <= {negative, positive}:
            return np.array([1 if key == positive else -1 for key in keys], dtype=np.int64)[which]
    found = printable(listed(distinct))
    raise PerceptronVizError(
        f"The classes are {listed(class_names)}, but these labels are {found}."
    )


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
    if len(labels) > 10 and any(isinstance(label, float) and label % 1 for label in labels):
        found += ", which look like a continuous measure"
    return PerceptronVizError(
        f"{where} hold {found}: {printable(listed(labels))}. "
        "Only binary classification is supported. "
        "Keep the rows of two classes (for a table: --classes NEG,POS, and --label for the column)."
    )

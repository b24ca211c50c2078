"""The small tables that a program is tried on, and the forms in which it may want them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.errors import PerceptronVizError


@dataclass(frozen=True, eq=False)
class Probe:
    X: Floats
    y: Ints  # -1 and +1

    @property
    def features(self) -> int:
        return int(self.X.shape[1])

    def without(self, row: int) -> "Probe":
        return Probe(np.delete(self.X, row, axis=0), np.delete(self.y, row))

    def mirrored(self) -> "Probe":
        """Other rows and other labels, in the same shape."""
        return Probe(1.5 * self.X[:, ::-1], -self.y)


def _probe(*rows: tuple[float, ...]) -> Probe:
    """Each row ends in its label."""
    table = np.array(rows, dtype=float)
    return Probe(table[:, :-1], table[:, -1].astype(np.int64))


# No feature is 0 and no two rows are parallel, so a change in w shows which row made it. There
# are more rows than weights, so a shape shows what it holds. All but NOISY can be separated.
PROBES = [
    # They need a bias, of either sign, and several epochs.
    _probe((1, 2, -1), (3, 2, 1), (2, -1, -1), (1, 4, 1), (-1, 1, -1)),
    _probe((2, 1, -1), (1, -1, 1), (-1, 2, 1), (2, 3, -1), (-3, -1, 1), (3, -1, -1)),
    # One update is enough.
    _probe((2, 3, 1), (-3, -1, -1), (3, 2, 1), (-1, -2, -1), (1, 3, 1)),
    # The first row, and then the last, lies nearest to the other class.
    _probe((0.5, -1, 1), (2, 3, 1), (1.5, -2, -1), (-1, 2.5, 1),
           (1, -3, -1), (-2, 1, 1), (3, -2, -1)),
    _probe((3, 2, -1), (-2, 1, 1), (1, 3, -1), (-1, -2, 1),
           (2, -1.5, -1), (-3, 1, 1), (-0.5, -2, -1)),
    # One class comes first, and the values are not whole numbers.
    _probe((-0.5, 1.5, 1), (0.5, 0.25, 1), (-1.5, -0.5, 1), (0.5, -0.75, 1),
           (2.5, 0.5, -1), (1.5, 2, -1)),
    _probe((1, 1, 2, 1), (2, -1, 1, -1), (-1, 2, 1, 1), (1, 2, -1, -1),
           (3, 1, -2, -1), (1, -1, 3, 1), (-1, 1, -1, -1)),
]  # fmt: skip
EASY = PROBES[2]
# On these, the best weights come early, and seldom come again.
NOISY = [
    _probe((2, 1, 1), (3, 2, -1), (-3, -1, 1), (2, -1, 1),
           (-1, -3, 1), (1, 2, -1), (1, 1, -1), (1, -2, -1)),
    _probe((-1, -2, 1), (-3, 3, 1), (1, 3, 1), (1, -3, -1), (2, 3, -1), (-3, 1, 1), (-3, 2, -1)),
]  # fmt: skip

SHAPES = ("arrays", "lists", "label_column", "columns", "columns_flat", "frame")


def negative_labels(labels: Any) -> tuple[int, ...]:
    """The labels to try for the -1 class, from a pair such as (0, 1) or "0,1", or from None."""
    if labels is None:
        return -1, 0
    parts = labels.replace("−", "-").split(",") if isinstance(labels, str) else np.ravel(labels)
    with suppress(TypeError, ValueError):
        if (pair := sorted(map(float, parts))) in ([0, 1], [-1, 1]):
            return (int(pair[0]),)
    raise PerceptronVizError(f"The labels are 0,1 or -1,1, not {labels!r}.")


@dataclass(frozen=True)
class Form:
    """How the rows and labels are handed over."""

    shape: str
    negative: int  # the label of the -1 class: -1 or 0
    has_ones: bool = False  # a first column of ones, for a program with no bias of its own
    is_read_only: bool = False

    def labels(self, y: Ints | Floats) -> Ints:
        return np.where(y > 0, 1, self.negative)

    def rows(self, X: Floats) -> Floats:
        return np.column_stack([np.ones(len(X)), X]) if self.has_ones else X.copy()

    def arguments(self, probe: Probe) -> tuple[Any, Any]:
        X, y = self.rows(probe.X), self.labels(probe.y)
        X.flags.writeable = y.flags.writeable = not self.is_read_only
        match self.shape:
            case "lists":
                return X.tolist(), y.tolist()
            case "label_column":
                return X, y[:, None]
            case "columns":
                return X.T.copy(), y[None]
            case "columns_flat":
                return X.T.copy(), y
            case "frame":
                import pandas as pd

                return pd.DataFrame(X), pd.Series(y)
        return X, y

    def with_ones(self) -> "Form":
        return replace(self, has_ones=True)

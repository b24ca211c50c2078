"""Where the rows sit on a flat picture, whatever their number of features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Floats, spread_sample
from perceptron_viz.data.columns import find_column
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.shown import feature_labels
from perceptron_viz.errors import PerceptronVizError, choice, items
from perceptron_viz.words.messages import message

View = str | Sequence[str | int] | None


@dataclass(frozen=True, eq=False)
class Plane:
    """The plane through `anchor` along the two rows of `basis`."""

    data: Dataset
    basis: Floats
    anchor: Floats
    labels: tuple[str, str]
    is_curved: bool = False  # the two features of a lift: every row is here, and boundaries bend

    @property
    def is_projection(self) -> bool:
        return self.data.features > 2 and not self.is_curved

    def project(self, points: Floats) -> Floats:
        return np.asarray((points - self.anchor) @ self.basis.T)

    @cached_property
    def points(self) -> Floats:
        return self.project(self.data.X)

    @cached_property
    def extent(self) -> Floats:
        """Two corners of the box around all rows, the removed ones too."""
        removed = self.project(self.data.transform(self.data.removed))
        columns = np.vstack([self.points, removed]).T.copy()
        return np.array([columns.min(axis=1), columns.max(axis=1)])

    @property
    def holds_origin(self) -> bool:
        """Whether this is the data's own space, in which w can be drawn as an arrow."""
        return self.data.features <= 2 and not self.anchor.any()

    def lines(self, weights: Floats) -> Floats:
        """Where each boundary cuts the plane, as (a, b, c) with ax + by + c = 0."""
        w, b = weights[:, :-1], weights[:, -1]
        return np.column_stack([w @ self.basis.T, w @ self.anchor + b])

    def rows_at(self, spots: Floats) -> Floats:
        """The features, and then a 1, of a row that lay on each of these spots."""
        data, ones = self.data, np.ones((*spots.shape[:-1], 1))
        if self.is_curved and data.lift:
            lifted = data.lift.apply(spots * data.scale[:2] + data.offset[:2])
            return np.concatenate([(lifted - data.offset) / data.scale, ones], axis=-1)
        return np.concatenate([spots @ self.basis + self.anchor, ones], axis=-1)

    def scores(self, weights: Floats, spots: Floats) -> Floats:
        if self.is_curved:
            return np.asarray(self.rows_at(spots) @ weights)
        line = self.lines(weights[None])[0]
        return np.asarray(spots @ line[:2] + line[2])


def principal_plane(data: Dataset) -> Plane:
    sample = data.X[spread_sample(len(data), max(200, 500_000 // data.features))]
    mean = sample.mean(axis=0)
    axes = np.linalg.svd(sample - mean, full_matrices=False)[2]
    basis = np.vstack([axes, np.zeros(data.features)])[:2]
    # A singular vector's sign is arbitrary; fix it so that pictures repeat.
    basis *= np.sign(basis[[0, 1], np.abs(basis).argmax(axis=1)])[:, None]
    first, second = (str(message("label.principal", number=number)) for number in (1, 2))
    return Plane(data, basis, mean, (first, second))


def plane_for(data: Dataset, view: View) -> Plane | None:
    """The plane that `view` asks for, or None for the distance view."""
    if isinstance(view, str):
        view = view.split(",") if "," in view else choice("view", view, ("auto", "distance", "pca"))
    elif view is not None:
        view = items("view", view)
    names = feature_labels(data)
    if view in (None, "auto") and data.lift and data.lift.features == 2:
        first, second = names[:2]
        return Plane(data, np.eye(2, data.features), np.zeros(data.features), (first, second), True)
    if view == "distance" or (view in (None, "auto") and data.features > 2):
        return None
    if view == "pca":
        return principal_plane(data)
    if view is None or view == "auto":
        labels = (names[0], "".join(names[1:]))
        return Plane(data, np.eye(2, data.features), np.zeros(data.features), labels)
    pair = [find_column(data.feature_names, feature) for feature in view]
    if len(set(pair)) != 2 or len(pair) != 2:
        raise PerceptronVizError("A view names exactly two different features.")
    anchor = data.X.mean(axis=0)
    anchor[pair] = 0
    basis = (np.arange(data.features) == np.array(pair)[:, None]).astype(float)
    return Plane(data, basis, anchor, (names[pair[0]], names[pair[1]]))

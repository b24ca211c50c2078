"""The model that users fit."""

from typing import Any

import numpy as np

from perceptron_viz.arrays import Floats, Numbers
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import (
    as_dataset,
    as_points,
    column_names,
    default_names,
    two_classes,
)
from perceptron_viz.data.scaling import as_typed
from perceptron_viz.errors import PerceptronVizError, choice
from perceptron_viz.learn.history import History
from perceptron_viz.learn.rule import score
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.training import train
from perceptron_viz.words.text import counted, listed, printable


class ObservablePerceptron:
    """A perceptron that records every update. docs/python.md describes the options.

    >>> model = ObservablePerceptron().fit([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"])
    >>> len(model.history), model.w.tolist(), model.b
    (7, [1.0, 1.0], -3.0)
    >>> model.predict([[0, 0], [5, 5]]).tolist()
    ['no', 'yes']
    """

    def __init__(
        self,
        eta: float = 1.0,
        order: str = "cyclic",
        ties: str = "mistake",
        max_epochs: int | None = None,
        max_updates: int | None = None,
        initial_w: Any = None,
        initial_b: float = 0.0,
        seed: int = 0,
        pocket: bool = False,
        exact: bool = False,
        *,
        patience: int | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.settings = Settings(
            eta, order, ties, max_epochs, max_updates, initial_w, initial_b, seed, pocket, exact,
            patience, time_limit,
        )  # fmt: skip
        self._history: History | None = None
        self._labels: Numbers = np.array([-1, 1])
        self._knows_units = False  # only a Dataset says how its rows were scaled

    def fit(self, X: Any, y: Any = None) -> "ObservablePerceptron":
        """Train on a Dataset, or on rows and any two labels. Ctrl-C keeps the history so far."""
        data = as_dataset(X, y)
        self._history = train(data, self.settings, keep_if_interrupted=True)
        self._knows_units = y is None
        if y is None:
            self._labels = np.array([-1, 1])
        else:
            self._labels, _ = two_classes(np.asarray(y)[[data.y.argmin(), data.y.argmax()]])
        return self

    @property
    def history(self) -> History:
        if self._history is None:
            raise PerceptronVizError("This perceptron has not been trained: call fit first.")
        return self._history

    @property
    def w(self) -> Floats:
        """The final weights, or with `pocket=True` the best."""
        return self.history.state(self.history.answer_step)[0]

    @property
    def b(self) -> float:
        return self.history.state(self.history.answer_step)[1]

    def predict(self, X: Any, *, units: str | None = None) -> Numbers:
        """The label of each row. A score of 0 is the +1 class only with `ties="positive"`.

        A Dataset is matched by its original values and its column names. After a fit on a scaled
        Dataset, bare points need `units`: "original", or "scaled" as in training.
        """
        data = self.history.data
        is_scaled = self._are_scaled(X, units)
        if isinstance(X, Dataset):
            points = self._in_trained_order(X.X if is_scaled else X.raw, list(X.feature_names))
        else:
            points = as_points(X)
            is_one_point = np.ndim(X) == 1 and len(points) == data.features
            points = self._in_trained_order(points.T if is_one_point else points, column_names(X))
        if self.settings.exact:
            points = as_typed(points) if is_scaled else data.exact_X(points)
        elif not is_scaled:
            points = data.transform(points)
        state = self.history.states([self.history.answer_step])[0]
        scores = score(state, np.column_stack([points, np.ones(len(points), dtype=points.dtype)]))
        is_positive = scores >= 0 if self.settings.ties == "positive" else scores > 0
        predicted: Numbers = self._labels[is_positive.astype(int)]
        return predicted

    def _are_scaled(self, X: Any, units: str | None) -> bool:
        data = self.history.data
        if units is not None:
            is_scaled = choice("units", units, ("original", "scaled")) == "scaled"
            return is_scaled and not (isinstance(X, Dataset) and self._knows_units)
        if not isinstance(X, Dataset):
            doubt = data.scalings and f"The model was fitted on {data.scaling} data"
        elif self._knows_units or np.array_equal(X.raw, data.raw):
            doubt = ""
        else:
            doubt = X.scalings and f"The model was fitted on bare points and X is {X.scaling}"
        if doubt:
            raise PerceptronVizError(
                f"{doubt}, so say which units the points are in: "
                'predict(X, units="original") or predict(X, units="scaled").'
            )
        return False

    def _in_trained_order(self, points: Floats, names: list[str]) -> Floats:
        """Columns by name where both sides have names, and otherwise by position."""
        trained = list(self.history.data.feature_names)
        names = list(map(printable, names))
        if names != trained and all(names.count(n) == trained.count(n) == 1 for n in trained):
            return points[:, [names.index(name) for name in trained]]
        is_named = names not in ([], trained, default_names(len(names)))
        if is_named and trained != default_names(len(trained)):
            raise PerceptronVizError(
                f"The model's features are {listed(trained)}, but X has {listed(names)}."
            )
        if points.shape[1] != len(trained):
            raise PerceptronVizError(
                f"The model has {counted(len(trained), 'feature')} but X has {points.shape[1]}."
            )
        return points

"""The model that users fit."""

from typing import Any, Self

import numpy as np

from perceptron_viz.arrays import Floats, Ints, Numbers
from perceptron_viz.data.columns import column_names, in_order
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import as_dataset
from perceptron_viz.data.points import as_points
from perceptron_viz.data.signs import as_labels, signs_of, two_classes
from perceptron_viz.errors import PerceptronVizError, choice
from perceptron_viz.learn.estimator import Estimator, not_trained
from perceptron_viz.learn.history import History
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.training import train


class ObservablePerceptron(Estimator):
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
        bias: bool = True,
        update_margin: float = 0.0,
        averaged: bool = False,
    ) -> None:
        self.eta, self.order, self.ties, self.seed = eta, order, ties, seed
        self.max_epochs, self.max_updates = max_epochs, max_updates
        self.patience, self.time_limit = patience, time_limit
        self.initial_w, self.initial_b = initial_w, initial_b
        self.bias, self.update_margin, self.exact = bias, update_margin, exact
        self.pocket, self.averaged = pocket, averaged

    def fit(self, X: Any, y: Any = None) -> Self:
        """Train on a Dataset, or on rows and any two labels.

        Ctrl-C raises KeyboardInterrupt as usual, and leaves the history so far on the model.
        """
        settings, data = Settings(**self.get_params()), as_dataset(X, y)
        self._history = train(data, settings, keep_if_interrupted=True)
        self._knows_units = y is None  # only a Dataset says how its rows were scaled
        self._columns = column_names(X)
        if y is None:
            self.classes_: Numbers = np.array([-1, 1])
        else:
            self.classes_, _ = two_classes(np.asarray(y)[[data.y.argmin(), data.y.argmax()]])
        if self._history.stop_reason == "interrupted":
            raise KeyboardInterrupt
        return self

    @property
    def history(self) -> History:
        if not hasattr(self, "_history"):
            raise not_trained("This perceptron has not been trained: call fit first.")
        return self._history

    @property
    def w(self) -> Floats:
        """The answer's weights: the last, the pocket's or the average."""
        return self.history.answer.w

    @property
    def b(self) -> float:
        return self.history.answer.b

    @property
    def coef_(self) -> Floats:
        return self.w[None]

    @property
    def intercept_(self) -> Floats:
        return np.array([self.b])

    @property
    def n_features_in_(self) -> int:
        return self.history.data.original.features

    @property
    def feature_names_in_(self) -> Numbers:
        if not self._columns:
            raise AttributeError("The rows that were fitted had no column names.")
        return np.array(self._columns, dtype=object)

    def predict(self, X: Any, *, units: str | None = None) -> Numbers:
        """The label of each row. A score of 0 is the +1 class only with `ties="positive"`.

        A Dataset is matched by its original values and its column names. After a fit on a scaled
        Dataset, bare points need `units`: "original", or "scaled" as in training.
        """
        signs = self._classify(X, units)[1]
        return np.asarray(self.classes_[(signs > 0).astype(int)])

    def decision_function(self, X: Any, *, units: str | None = None) -> Floats:
        """Each row's w.x + b."""
        return self._classify(X, units)[0]

    def score(self, X: Any, y: Any = None, *, units: str | None = None) -> float:
        """The share of the rows that `predict` gets right. A Dataset brings its own labels."""
        if y is None:
            given = as_dataset(X, y)
            signs = signs_of(given.class_names, self.history.data.class_names)
            return float(np.mean(self._classify(X, units)[1] == signs[(given.y > 0).astype(int)]))
        predicted, labels = self.predict(X, units=units), as_labels(y)
        if len(labels) != len(predicted):
            raise PerceptronVizError(f"X has {len(predicted):,} rows but y has {len(labels):,}.")
        if self._knows_units:  # `predict` says -1 and +1, but these may be the classes' names
            labels = signs_of(labels, self.history.data.class_names)
        return float(np.mean(predicted == labels))

    def _classify(self, X: Any, units: str | None) -> tuple[Floats, Ints]:
        history, is_scaled = self.history, self._are_scaled(X, units)
        data = history.data
        if isinstance(X, Dataset):
            given = X.original if data.lift else X
            points, names = given.X if is_scaled else given.raw, list(given.feature_names)
        else:
            points, names = as_points(X), column_names(X)
            if np.asarray(X).ndim == 1 and len(points) in (data.features, data.original.features):
                points = points.T  # one point
        needs_lift = data.lift is not None and points.shape[1] != data.features
        wanted = (data.original if needs_lift else data).feature_names
        points = in_order(points, names, wanted, type(self).__name__)
        if data.lift and needs_lift and is_scaled:
            if data.scalings:
                raise PerceptronVizError(
                    "The scaling came after the lift, so give scaled products too."
                )
            points = data.lift.apply(points)
        return history.classify(history.answer.state, points, is_scaled)

    def _are_scaled(self, X: Any, units: str | None) -> bool:
        data = self.history.data
        if units is not None:
            is_scaled = choice("units", units, ("original", "scaled")) == "scaled"
            return is_scaled and not (isinstance(X, Dataset) and self._knows_units)
        if not isinstance(X, Dataset):
            doubt = data.is_scaled and f"The model was fitted on {data.scaling} data"
        elif self._knows_units or np.array_equal(X.raw, data.raw):
            doubt = ""
        else:
            doubt = X.is_scaled and f"The model was fitted on bare points and X is {X.scaling}"
        if doubt:
            raise PerceptronVizError(
                f"{doubt}, so say which units the points are in: "
                'predict(X, units="original") or predict(X, units="scaled").'
            )
        return False

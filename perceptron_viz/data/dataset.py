"""A two-class dataset that remembers its names, its source rows and its scaling."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from perceptron_viz.arrays import Floats, Ints, Numbers, frozen
from perceptron_viz.data import outliers
from perceptron_viz.data.scaling import SCALINGS, as_typed, offset_and_scale
from perceptron_viz.errors import PerceptronVizError, choice, real_number
from perceptron_viz.words.messages import Message, message
from perceptron_viz.words.text import counted


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows `X` with labels `y` in {-1, +1}. `make_dataset` and `load_table` build checked ones."""

    raw: Floats  # the features in their original units
    y: Ints
    feature_names: tuple[str, ...]
    class_names: tuple[str, str]  # of -1, then of +1
    name: str
    row_ids: Ints  # each row's number in the source
    row_word: str  # "row" counts from 0; "line" is a line of a file, from 1
    offset: Floats
    scale: Floats
    removed: Floats  # outliers left out of training, in original units
    removed_ids: Ints
    scalings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # what reading and cleaning did
    left_out: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # source rows, by reason
    unused_columns: tuple[str, ...] = ()  # of the source, other than row ids
    incomplete_rows: int = 0  # rows of these two classes, left out for a missing value

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                frozen(value)

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"<Dataset {self.title}: {self.shape_in_words}>"

    @cached_property
    def X(self) -> Floats:
        return frozen(self.transform(self.raw))

    @property
    def features(self) -> int:
        return len(self.feature_names)

    @property
    def scaling(self) -> str:
        return ", then ".join(self.scalings) or "raw"

    @property
    def title(self) -> str:
        return f"{self.name}, {self.scaling}" if self.scalings else self.name

    @property
    def shape_in_words(self) -> str:
        return f"{counted(len(self), 'row')}, {counted(self.features, 'feature')}"

    def name_rows(self, rows: Iterable[int]) -> Message:
        """For example "row 3" or "lines 2 and 9": numbers that lead back to the source."""
        ids = tuple(map(str, self.row_ids[list(rows)].tolist()))
        return message(f"name.{self.row_word}", count=len(ids), ids=ids)

    def class_of(self, row: int) -> str:
        return self.class_names[int(self.y[row] > 0)]

    def centred(self) -> "Dataset":
        """Each feature less its mean."""
        return self.scaled("centred")

    def standardised(self) -> "Dataset":
        """Each feature centred and divided by its standard deviation."""
        return self.scaled("standardised")

    def minmax(self) -> "Dataset":
        """Each feature stretched to run from 0 to 1."""
        return self.scaled("minmax")

    centered = centred
    standardized = standardised

    def scaled(self, scaling: str) -> "Dataset":
        scaling = choice("scaling", scaling, SCALINGS)
        if scaling == "raw":
            return self.unscaled()
        offset, scale = offset_and_scale(self.X, scaling)
        return replace(
            self,
            offset=self.offset + self.scale * offset,
            scale=self.scale * scale,
            scalings=(*self.scalings, scaling),
        )

    def unscaled(self) -> "Dataset":
        if not self.scalings:
            return self
        return replace(
            self, offset=np.zeros(self.features), scale=np.ones(self.features), scalings=()
        )

    def transform(self, points: ArrayLike) -> Floats:
        """Points in the original units, scaled as this dataset is."""
        values = self._one_for_each_feature("points", points)
        return (values - self.offset) / self.scale if self.scalings else values

    def in_original_units(self, w: ArrayLike, b: float) -> tuple[Floats, float]:
        """The boundary that (w, b) draws on this dataset, as weights for unscaled points."""
        unscaled = self._one_for_each_feature("w", w) / self.scale
        bias = real_number("b", b, -np.inf, np.inf)
        return unscaled, float(bias - (unscaled * self.offset).sum())

    def _one_for_each_feature(self, what: str, given: ArrayLike) -> Floats:
        try:
            values = np.asarray(given, dtype=float)
        except (TypeError, ValueError, OverflowError):
            raise PerceptronVizError(f"{what} must be numbers, in rows of equal length.") from None
        if self.features > 1 and values.shape[-1:] != (self.features,):
            raise PerceptronVizError(
                f"The data has {self.features:,} features, but {what} has shape {values.shape}."
            )
        return values

    def exact_X(self, points: Floats | None = None) -> Numbers:
        """`X`, or `transform(points)`, in fractions, worked out from the decimals as typed."""
        X = as_typed(self.raw if points is None else np.vstack([self.raw, points]))
        for scaling in self.scalings:
            offset, scale = offset_and_scale(X[: len(self)], scaling)
            X = (X - offset) / scale
        return X if points is None else X[len(self) :]

    def without_outliers(self, method: str = "iqr", *, eps: float | None = None) -> "Dataset":
        """Leave out rows by the "iqr" rule or as "dbscan" noise (`eps` in standard deviations)."""
        method = choice("outlier rule", method, outliers.METHODS)
        if method == "iqr":
            out = outliers.beyond_fences(self.raw)
        else:
            radius = None if eps is None else real_number("eps", eps, 1e-9, 1e9)
            out = outliers.dbscan_noise(self.raw, radius)
        if len(np.unique(self.y[~out])) < 2:
            raise PerceptronVizError(f"The {method} outlier rule would remove a whole class.")
        found = self.name_rows(np.flatnonzero(out)) if out.any() else "none"
        kept = replace(
            self.unscaled(),
            raw=self.raw[~out],
            y=self.y[~out],
            row_ids=self.row_ids[~out],
            removed=np.vstack([self.removed, self.raw[out]]),
            removed_ids=np.concatenate([self.removed_ids, self.row_ids[out]]),
            notes=(*self.notes, f"Outliers removed by the {method} rule: {found}."),
        )
        for scaling in self.scalings:
            kept = kept.scaled(scaling)
        return kept

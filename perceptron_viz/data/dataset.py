"""A two-class dataset that remembers its names, its source rows and how it was prepared."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_viz import limits
from perceptron_viz.arrays import Bools, Floats, Ints, Numbers, frozen
from perceptron_viz.data import outliers
from perceptron_viz.data.columns import Names, column_names, in_order, split_names
from perceptron_viz.data.held_out import HeldOut, random_split
from perceptron_viz.data.lifts import LIFTS, Lift, added_features
from perceptron_viz.data.points import as_points, check_size
from perceptron_viz.data.scaling import SCALINGS, as_typed, offset_and_scale
from perceptron_viz.data.signs import signs_of
from perceptron_viz.errors import PerceptronVizError, choice, one_for_each, real_number
from perceptron_viz.words.messages import Message, message
from perceptron_viz.words.text import counted, printable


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
    lift: Lift | None = None  # then `offset`, `scale` and `scalings` are those after it
    test: HeldOut | None = None
    is_builtin: bool = False  # then its names are ours, and can be translated
    point_names: tuple[str, ...] = ()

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

    @cached_property
    def lengths(self) -> Floats:
        """Each row's distance from the origin."""
        squares: Floats = np.einsum("ij,ij->i", self.X, self.X)
        return frozen(np.sqrt(squares))

    @property
    def features(self) -> int:
        return len(self.feature_names)

    @property
    def is_scaled(self) -> bool:
        return bool(self.scalings or (self.lift and self.lift.scalings))

    @property
    def scaling(self) -> str:
        """All that was done to the features, in order."""
        before = (*self.lift.scalings, f"{self.lift.name} lift") if self.lift else ()
        return ", then ".join((*before, *self.scalings)) or "raw"

    @property
    def title(self) -> str:
        return f"{self.name}, {self.scaling}" if self.scalings or self.lift else self.name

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
        if self.lift and self.lift.scalings:
            return self.original.lifted(self.lift.name)
        if not self.scalings:
            return self
        return replace(
            self, offset=np.zeros(self.features), scale=np.ones(self.features), scalings=()
        )

    def rescaled(self, scaling: str) -> "Dataset":
        """With `scaling` in place of any other, and before any lift."""
        data = self.original.scaled(scaling)
        return data.lifted(self.lift.name) if self.lift else data

    def lifted(self, lift: str) -> "Dataset":
        """With the "product" of every two features added; "quadratic" adds their squares too."""
        name = choice("lift", lift, LIFTS)
        if self.lift:
            raise PerceptronVizError(f"The data already has the {self.lift.name} lift.")
        if not added_features(name, self.features):
            raise PerceptronVizError("A product needs two features. Use the quadratic lift.")
        features = self.features + added_features(name, self.features)
        check_size(len(self), features, "Lifted, the data")
        if max(np.abs(self.raw).max(), np.abs(self.X).max()) ** 2 > limits.MAGNITUDE:
            raise PerceptronVizError(f"Lifted, some features would exceed {limits.MAGNITUDE:g}.")
        made = Lift(name, self.offset, self.scale, self.scalings)
        return replace(
            self,
            lift=made,
            raw=made.apply(self.raw),
            removed=made.apply(self.removed),
            feature_names=self.feature_names + made.added_names(self.feature_names),
            offset=np.zeros(features),
            scale=np.ones(features),
            scalings=(),
        )

    @property
    def unlifted(self) -> "Dataset":
        """As it was just before its lift."""
        if not self.lift:
            return self
        kept = slice(self.lift.features)
        return replace(
            self,
            lift=None,
            raw=self.raw[:, kept],
            removed=self.removed[:, kept],
            feature_names=self.feature_names[kept],
            offset=self.lift.offset,
            scale=self.lift.scale,
            scalings=self.lift.scalings,
        )

    @property
    def original(self) -> "Dataset":
        return self.unlifted.unscaled()

    def _prepared_alike(self, original: "Dataset") -> "Dataset":
        """Other rows, put through the same scalings and lift."""
        data = original
        if self.lift:
            data = self.unlifted._prepared_alike(original).lifted(self.lift.name)
        for scaling in self.scalings:
            data = data.scaled(scaling)
        return data

    def _needs_lifting(self, points: Floats) -> bool:
        """Products of unscaled features are of no use where the lift came after a scaling."""
        lift = self.lift
        return bool(lift and (lift.scalings or points.shape[-1:] != (self.features,)))

    def transform(self, points: ArrayLike) -> Floats:
        """Points in the original units, scaled and lifted as this dataset is."""
        values = self._one_for_each_feature("points", points)
        if self.lift and self._needs_lifting(values):
            plain = np.atleast_1d(values)[..., : self.lift.features]
            values = self.lift.apply(self.unlifted.transform(plain))
        return (values - self.offset) / self.scale if self.scalings else values

    def in_original_units(self, w: ArrayLike, b: float) -> tuple[Floats, float]:
        """The boundary that (w, b) draws on this dataset, as weights for unscaled points."""
        unscaled = self._one_for_each_feature("w", w) / self.scale
        bias = float(real_number("b", b, -np.inf, np.inf) - (unscaled * self.offset).sum())
        if self.lift and self.lift.scalings:
            return self.lift.unscaled_weights(unscaled, bias)
        return unscaled, bias

    def _one_for_each_feature(self, what: str, given: ArrayLike) -> Floats:
        try:
            values = np.asarray(given, dtype=float)
        except (TypeError, ValueError, OverflowError):
            raise PerceptronVizError(f"{what} must be numbers, in rows of equal length.") from None
        is_unlifted = self.lift and what == "points" and values.shape[-1:] == (self.lift.features,)
        if self.features > 1 and values.shape[-1:] != (self.features,) and not is_unlifted:
            raise PerceptronVizError(
                f"The data has {self.features:,} features, but {what} has shape {values.shape}."
            )
        return values

    def exact_X(self, points: Floats | None = None) -> Numbers:
        """`X`, or `transform(points)`, in fractions, worked out from the decimals as typed."""
        if self.lift:
            plain = self.unlifted
            given = [] if points is None else [plain.exact_X(points[:, : plain.features])]
            X = self.lift.apply(np.vstack([plain.exact_X(), *given]))
        else:
            X = as_typed(self.raw if points is None else np.vstack([self.raw, points]))
        for scaling in self.scalings:
            offset, scale = offset_and_scale(X[: len(self)], scaling)
            X = (X - offset) / scale
        return X if points is None else X[len(self) :]

    def without_outliers(self, method: str = "iqr", *, eps: float | None = None) -> "Dataset":
        """Leave out rows by the "iqr" rule or as "dbscan" noise (`eps` in standard deviations)."""
        method = choice("outlier rule", method, outliers.METHODS)
        if method == "iqr":
            out = outliers.beyond_fences(self.original.raw)
        else:
            radius = None if eps is None else real_number("eps", eps, 1e-9, 1e9)
            out = outliers.dbscan_noise(self.original.raw, radius)
        if len(np.unique(self.y[~out])) < 2:
            raise PerceptronVizError(f"The {method} outlier rule would remove a whole class.")
        found = self.name_rows(np.flatnonzero(out)) if out.any() else "none"
        return self._without(
            out,
            removed=np.vstack([self.original.removed, self.original.raw[out]]),
            removed_ids=np.concatenate([self.removed_ids, self.row_ids[out]]),
            notes=(*self.notes, f"Outliers removed by the {method} rule: {found}."),
        )

    def holding_out(self, share: float = 0.25, *, seed: int = 0) -> "Dataset":
        """With a random `share` of the rows kept out of training, and of scaling, as its test."""
        if self.test:
            raise PerceptronVizError("The data already has test rows.")
        out = random_split(self.y, share, seed)
        return self._without(
            out, test=HeldOut(self.original.raw[out], self.y[out], self.row_ids[out])
        )

    def with_test(self, X: Any, y: Any = None) -> "Dataset":
        """With test rows: another Dataset, or rows in the original units and their labels."""
        if isinstance(X, Dataset) != (y is None):
            raise PerceptronVizError("Give either a Dataset alone, or rows X and their labels y.")
        if isinstance(X, Dataset):
            points, names, ids = X.original.raw, X.original.feature_names, X.row_ids
            signs = signs_of(X.class_names, self.class_names)[(X.y > 0).astype(int)]
        else:
            points, names = as_points(X), tuple(column_names(X))
            signs, ids = signs_of(y, self.class_names), np.arange(len(points))
        if len(signs) != len(points):
            raise PerceptronVizError(f"X has {len(points):,} rows but y has {len(signs):,}.")
        points = in_order(points, names, self.original.feature_names, "the training data")
        return replace(self, test=HeldOut(points, signs, ids))

    def with_point_names(self, names: Names) -> "Dataset":
        """With a name for each row, which pictures and captions use in place of A, B, C."""
        names = names.replace("，", ",") if isinstance(names, str) else names  # as typed in Chinese
        given = one_for_each("The point names", split_names(names), len(self))
        cleaned = tuple(printable(name).strip() for name in given)
        if not all(cleaned) or len(set(cleaned)) < len(cleaned):
            raise PerceptronVizError("The point names must all be different, and none empty.")
        return replace(self, point_names=cleaned)

    def _without(self, rows: Bools, **changes: Any) -> "Dataset":
        data, kept = self.original, ~rows
        changes["point_names"] = tuple(compress(self.point_names, kept))
        fewer = replace(data, raw=data.raw[kept], y=data.y[kept], row_ids=data.row_ids[kept])
        return self._prepared_alike(replace(fewer, **changes))

"""The built-in datasets."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.data.columns import Names, find_column, split_names
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import make_dataset
from perceptron_viz.errors import (
    PerceptronVizError,
    choice,
    missing_extra,
    real_number,
    whole_number,
)
from perceptron_viz.files import package_folder
from perceptron_viz.words.text import listed


def _builtin(X: Any, y: Any, **names: Any) -> Dataset:
    return replace(make_dataset(X, y, **names), is_builtin=True)


def belt() -> Dataset:
    """Eight factory parts, far from the origin: slow to learn raw, immediate once centred."""
    ship = [(18.0, 47.0), (19.5, 52.0), (20.2, 49.0), (21.0, 55.0)]
    reject = [(24.0, 61.0), (25.5, 66.0), (23.0, 70.0), (26.0, 58.0)]
    return _builtin(
        ship + reject,
        [1] * 4 + [-1] * 4,
        name="belt",
        feature_names=["width (mm)", "weight (g)"],
        class_names=["reject", "ship"],
    )


def _gate(name: str, outputs: list[int]) -> Dataset:
    corners = [(0, 0), (0, 1), (1, 0), (1, 1)]
    return _builtin(corners, outputs, name=name, class_names=["false", "true"])


def xor() -> Dataset:
    """The gate that no line can compute."""
    return _gate("XOR", [0, 1, 1, 0])


def and_() -> Dataset:
    return _gate("AND", [0, 0, 0, 1])


def or_() -> Dataset:
    return _gate("OR", [0, 1, 1, 1])


def textbook() -> Dataset:
    """Example 2.1 of Li Hang's Statistical Learning Methods."""
    return _builtin([(3, 3), (4, 3), (1, 1)], [1, 1, -1], name="textbook")


def margin(gap: float = 0.2, size: int = 400, seed: int = 1) -> Dataset:
    """A Gaussian cloud, split by v = x1 - 0.5 x2 + 0.2, with no point where |v| < gap."""
    gap, size = real_number("gap", gap, 0, 4), whole_number("size", size, 2, limits.ROWS)
    random = np.random.default_rng(whole_number("seed", seed, 0))
    kept, missing = [], size
    while missing:
        # Never more than are missing, so the draws equal those of one point at a time.
        drawn = random.normal(0, 1.5, (missing, 2))
        kept.append(drawn[np.abs(_side(drawn)) >= gap])
        missing -= len(kept[-1])
    points = np.concatenate(kept)[random.permutation(size)]
    return _builtin(points, np.where(_side(points) > 0, 1, -1), name="margin")


def _side(points: Any) -> Any:
    return points[:, 0] - 0.5 * points[:, 1] + 0.2


def noisy(flip: float = 0.05, gap: float = 0.2, size: int = 200, seed: int = 1) -> Dataset:
    """`margin`, with the share `flip` of its labels reversed."""
    clean = margin(gap, size, seed)
    count = int(np.ceil(real_number("flip", flip, 0, 0.5) * len(clean)))
    y = clean.y.copy()
    y[np.random.default_rng([int(seed), 1]).choice(len(y), count, replace=False)] *= -1
    return _builtin(clean.X, y, name="noisy")


def outlier(size: int = 60, seed: int = 1) -> Dataset:
    """Two tidy clusters, and a last row that lies far beyond the wrong one."""
    size = whole_number("size", size, 10, limits.ROWS)
    random = np.random.default_rng(whole_number("seed", seed, 0))
    y = np.resize([1, -1], size - 1)
    points = random.uniform(-1, 1, (size - 1, 2)) + np.outer(y, [1.3, 1.0])
    return _builtin(np.vstack([points.round(2), [8.0, 6.0]]), [*y, -1], name="outlier")


def circles(gap: float = 0.5, size: int = 80, seed: int = 1) -> Dataset:
    """A disc of radius 1 inside a ring, `gap` apart. No line splits them, but a circle does."""
    gap, size = real_number("gap", gap, 0, 4), whole_number("size", size, 2, limits.ROWS)
    random = np.random.default_rng(whole_number("seed", seed, 0))
    y, depth = np.resize([1, -1], size), random.random(size)
    radius = np.where(y > 0, np.sqrt(depth), 1 + gap + 0.6 * depth)
    angle = random.uniform(0, 2 * np.pi, size)
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    # Rounded, because sines differ in their last digit from one machine to another.
    return _builtin(points.round(3), y, name="circles", class_names=["outer", "inner"])


def _two_of(
    file: str, name: str, features: Sequence[str], names: Sequence[str], classes: Names | None
) -> Dataset:
    """From a table that comes with scikit-learn, whose import would take a second and 100 MB."""
    if not (package := package_folder("sklearn")):
        raise missing_extra("datasets", "Loading iris or digits01")
    folder = package / "datasets" / "data"
    table = np.loadtxt(folder / file, delimiter=",", skiprows=int(file == "iris.csv"))
    negative, positive = _chosen_classes(names, classes)
    table = table[np.isin(table[:, -1], [negative, positive])]
    return _builtin(
        table[:, :-1],
        table[:, -1] == positive,
        name=name.format(negative, positive),
        feature_names=features,
        class_names=[names[negative], names[positive]],
    )


def _chosen_classes(names: Sequence[str], classes: Names | None) -> list[int]:
    """The positions of two classes, each given by its name or its position."""
    if classes is None:
        return [0, 1]
    known = {str(position): position for position in range(len(names))}
    known |= {name.removeprefix("+"): position for position, name in enumerate(names)}
    typed = [str(name).lower().removeprefix("+") for name in split_names(classes)]
    chosen = [known[name] for name in typed if name in known]
    if not len(typed) == len(set(chosen)) == 2:
        raise PerceptronVizError(
            f"--classes takes two different labels, NEG,POS. This dataset has {listed(names, 10)}; "
            f"you gave {listed(typed)}."
        )
    return chosen


def iris(classes: Names | None = None) -> Dataset:
    """Two species, by default setosa and versicolor, on four measurements (R. A. Fisher, 1936)."""
    features = [f"{part} {way} (cm)" for part in ("sepal", "petal") for way in ("length", "width")]
    return _two_of("iris.csv", "iris", features, ["setosa", "versicolor", "virginica"], classes)


def digits01(classes: Names | None = None) -> Dataset:
    """Handwritten 0s and 1s, or two other digits, as 8 x 8 pixels (E. Alpaydin and C. Kaynak)."""
    names = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    features = [f"pixel_{row}_{column}" for row in range(8) for column in range(8)]
    return _two_of("digits.csv.gz", "digits{}{}", features, names, classes)


BY_NAME: dict[str, Callable[..., Dataset]] = {
    make.__name__.rstrip("_"): make
    for make in (belt, xor, and_, or_, margin, noisy, outlier, circles, textbook, iris, digits01)
}


def load(
    name: str, *, features: Names | None = None, classes: Names | None = None, **options: float
) -> Dataset:
    """A built-in dataset by name, with only the chosen `features`, and `classes` as NEG,POS."""
    make = BY_NAME[choice("dataset", name, BY_NAME)]
    parameters = inspect.signature(make).parameters
    for option in options:
        if option not in parameters:
            raise PerceptronVizError(f"The {name} dataset has no {option} option.")
    if "classes" in parameters:
        data = make(classes, **options)
    else:
        data = make(**options)
        if _chosen_classes(data.class_names, classes) == [1, 0]:
            data = replace(data, y=-data.y, class_names=data.class_names[::-1])
    return data if features is None else _with_features(data, features)


def _with_features(data: Dataset, features: Names) -> Dataset:
    names = data.feature_names
    columns = [find_column(names, wanted) for wanted in split_names(features, names)]
    if not columns or len(set(columns)) < len(columns):
        raise PerceptronVizError("The features must be different columns.")
    chosen = _builtin(
        data.raw[:, columns],
        data.y,
        name=data.name,
        feature_names=[names[column] for column in columns],
        class_names=data.class_names,
    )
    unused = tuple(name for name in names if name not in chosen.feature_names)
    return replace(chosen, unused_columns=unused)

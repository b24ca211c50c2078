"""Lifts: products of features, added as further features, so that a flat boundary can curve."""

from dataclasses import dataclass

import numpy as np

from perceptron_viz.arrays import Floats, Ints, Numbers

LIFTS = ("product", "quadratic")


def added_features(lift: str, features: int) -> int:
    return features * (features - 1) // 2 + (features if lift == "quadratic" else 0)


@dataclass(frozen=True, eq=False)
class Lift:
    """A lift, and how the features were scaled before it."""

    name: str
    offset: Floats
    scale: Floats
    scalings: tuple[str, ...]

    @property
    def features(self) -> int:
        """Before the lift. They stay as the first columns."""
        return len(self.offset)

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        """The two factors of each added feature. "quadratic" adds the squares too."""
        first, second = np.triu_indices(self.features, 0 if self.name == "quadratic" else 1)
        return first, second

    def apply(self, points: Numbers) -> Numbers:
        first, second = self.pairs
        return np.concatenate([points, points[..., first] * points[..., second]], axis=-1)

    def added_names(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(
            f"{names[first]}^2" if first == second else f"{names[first]}*{names[second]}"
            for first, second in zip(*self.pairs, strict=True)
        )

    def unscaled_weights(self, w: Floats, b: float) -> tuple[Floats, float]:
        """The same boundary for products of the unscaled features: multiply the brackets out."""
        products = np.zeros((self.features, self.features))
        products[self.pairs] = w[self.features :]
        products = products / self.scale / self.scale[:, None]
        linear = w[: self.features] / self.scale
        b += float(self.offset @ products @ self.offset - linear @ self.offset)
        linear -= (products + products.T) @ self.offset
        return np.concatenate([linear, products[self.pairs]]), b

"""How far a logged weight can be from the one that the loop held."""

from dataclasses import dataclass

import numpy as np

from perceptron_viz.arrays import Floats, spread_sample


@dataclass(frozen=True)
class Precision:
    name: str
    relative: float = 1e-12
    digits: int = 0  # decimals, or significant digits

    @property
    def is_rounded(self) -> bool:
        return self.name in ("decimals", "significant")

    @property
    def half_place(self) -> float:
        return 0.5 * 10.0**-self.digits if self.name == "decimals" else 0.0

    def error(self, weights: Floats) -> Floats:
        return self.half_place + self.relative * np.abs(weights)

    def doubt(self, weights: Floats, x: Floats, eta: float) -> Floats | float:
        """How far the loop's own score could be from ours."""
        if self.name == "exact":
            return 0.0
        # Steps leave crumbs of rounding behind, but zero weights score exactly zero.
        error = self.error(weights) + 3e-7 * eta
        return np.asarray((error * np.abs(x)).sum(axis=-1) * weights.any(axis=-1))


EXACT, SINGLE = Precision("exact"), Precision("single", 3e-7)


def precisions(states: Floats, X: Floats) -> list[Precision]:
    """Those that the numbers allow, finest first."""
    values = states[spread_sample(len(states), 1 + 2000 // states.shape[1])].ravel()
    found = [EXACT] if is_dyadic(states, X) else [EXACT, SINGLE]
    decimals = next((count for count in range(9) if has_decimals(values, count)), None)
    if decimals is not None:
        found.append(Precision("decimals", SINGLE.relative, decimals))
        largest = values[np.abs(values) >= 10 ** np.floor(np.log10(np.abs(values).max() or 1))]
        if not has_decimals(largest, decimals - 1):
            return found
    for digits in range(1, 8):
        if all(float(f"{value:.{digits}g}") == value for value in values.tolist()):
            relative = 0.5 * 10.0 ** (1 - digits) + SINGLE.relative
            return [*found, Precision("significant", relative, digits)] if digits > 3 else found
    return found


def is_dyadic(states: Floats, X: Floats) -> bool:
    """Whole numbers and halves add up exactly in any order, so a tie among them is a real one."""
    return not (states[:2000] * 64 % 1).any() and not (X[:2000] * 64 % 1).any()


def has_decimals(values: Floats, digits: int) -> bool:
    return bool((np.abs(np.round(values, digits) - values) <= 2e-16 * np.abs(values)).all())

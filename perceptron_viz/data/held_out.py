"""Rows that are kept out of training, to test its answer on."""

from dataclasses import dataclass

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints, frozen
from perceptron_viz.errors import PerceptronVizError, real_number, whole_number


@dataclass(frozen=True, eq=False)
class HeldOut:
    raw: Floats  # in the original units, before any lift
    y: Ints
    row_ids: Ints

    def __post_init__(self) -> None:
        for array in self.raw, self.y, self.row_ids:
            frozen(array)

    def __len__(self) -> int:
        return len(self.y)


def random_split(y: Ints, share: float, seed: int) -> Bools:
    """Which rows to hold out: the same share of each class, and never the whole of one."""
    share = real_number("The test share", share, 1e-6, 0.99)
    random = np.random.default_rng(whole_number("seed", seed, 0))
    negatives, positives = (random.permutation(np.flatnonzero(y == sign)) for sign in (-1, 1))
    of_negatives = min(round(share * len(negatives)), len(negatives) - 1)
    of_positives = min(max(round(share * len(y)) - of_negatives, 0), len(positives) - 1)
    is_held = np.zeros(len(y), dtype=bool)
    is_held[negatives[:of_negatives]] = is_held[positives[:of_positives]] = True
    if not is_held.any():
        raise PerceptronVizError(f"A test share of {share:g} holds out none of {len(y):,} rows.")
    return is_held

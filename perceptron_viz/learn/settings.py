"""The choices that, with the data, determine a run."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.errors import PerceptronVizError, choice, real_number, whole_number

ORDERS = ("cyclic", "restart", "shuffle", "random")
TIES = {"mistake": 0, "positive": 1, "negative": -1}


@dataclass(frozen=True)
class Settings:
    eta: float = 1.0
    order: str = "cyclic"
    ties: str = "mistake"
    max_epochs: int | None = None
    max_updates: int | None = None
    initial_w: tuple[float, ...] | None = None
    initial_b: float = 0.0
    seed: int = 0
    pocket: bool = False
    exact: bool = False
    patience: int | None = None
    time_limit: float | None = None
    bias: bool = True
    update_margin: float = 0.0
    averaged: bool = False

    def __post_init__(self) -> None:
        def keep(name: str, value: Any) -> None:
            object.__setattr__(self, name, value)

        def weight(name: str, value: object) -> float:
            return real_number(name, value, -limits.MAGNITUDE, limits.MAGNITUDE)

        keep("eta", real_number("eta", self.eta, *limits.ETA))
        keep("order", choice("order", self.order, ORDERS))
        keep("ties", choice("tie rule", self.ties, TIES))
        keep("seed", whole_number("seed", self.seed, 0))
        keep("initial_b", weight("initial_b", self.initial_b))
        keep("update_margin", real_number("update_margin", self.update_margin, 0, limits.MAGNITUDE))
        for name in "pocket", "exact", "bias", "averaged":
            keep(name, bool(getattr(self, name)))
        if self.pocket and self.averaged:
            raise PerceptronVizError("The pocket and the average are two answers: choose one.")
        if self.initial_b and not self.bias:
            raise PerceptronVizError("With no bias b stays at 0, so initial_b cannot be given.")
        for name, most in ("max_epochs", None), ("max_updates", limits.UPDATES), ("patience", None):
            if getattr(self, name) is not None:
                keep(name, whole_number(name, getattr(self, name), 1, most))
        if self.time_limit is not None:
            keep("time_limit", real_number("time_limit", self.time_limit, 1e-9, 1e9))
        if self.initial_w is not None:
            values = np.ravel(np.asarray(self.initial_w, dtype=object))
            keep("initial_w", tuple(weight("Each of initial_w", value) for value in values))

    @property
    def tie(self) -> int:
        """The class that a score of exactly 0 stands for, or 0 if it is wrong for both."""
        return TIES[self.ties]

    @property
    def shuffles(self) -> bool:
        return self.order in ("shuffle", "random")

    @property
    def restarts(self) -> bool:
        """Whether an update ends the pass. A shuffled pass then finds a random wrong row."""
        return self.order in ("restart", "random")

    @property
    def has_budget(self) -> bool:
        return (self.max_epochs, self.max_updates, self.time_limit) != (None, None, None)

    def start(self, features: int) -> list[float]:
        """The initial weights, with the bias last."""
        w = (0.0,) * features if self.initial_w is None else self.initial_w
        if len(w) != features:
            raise PerceptronVizError(
                f"initial_w must have one weight for each feature: {features}, not {len(w)}."
            )
        return [*w, self.initial_b]

"""The rule's mistake test for many states and rows at once.

BLAS estimates every score. Where an estimate is too near the edge to trust, the rule decides.
"""

from functools import cached_property
from typing import Any

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints, Numbers, any_in_row, rounding_slack
from perceptron_viz.learn import rule
from perceptron_viz.learn.arithmetic import Arithmetic
from perceptron_viz.learn.settings import Settings

_BLOCK_ROWS = 2_000  # many states are scored against so many rows while those are in the cache
_POWERS = np.ldexp(1.0, np.arange(-1000, 1024))
_LEVELS = np.concatenate([[-np.inf], -_POWERS[::-1], [0], _POWERS, [np.inf]])


class Judge:
    def __init__(
        self, arithmetic: Arithmetic, X: Numbers, y: Numbers, tie: int, margin: Any = 0
    ) -> None:
        self._arithmetic, self._X, self._y = arithmetic, X, y
        self.tie, self.margin = tie, margin
        is_own = X is arithmetic.X
        self.float_X = arithmetic.float_X if is_own else arithmetic.as_floats(X)
        self.float_y = y.astype(float, copy=False)
        longest = arithmetic.radius if is_own else np.linalg.norm(self.float_X, axis=1).max()
        self.slack = rounding_slack(X.shape[1]) * float(longest)

    @classmethod
    def of_errors(cls, arithmetic: Arithmetic, settings: Settings) -> "Judge":
        return cls(arithmetic, arithmetic.X, arithmetic.y, settings.tie)

    @classmethod
    def of_updates(cls, arithmetic: Arithmetic, settings: Settings) -> "Judge":
        """With a margin, a row can be right and still be due an update, whatever its class."""
        tie = 0 if settings.update_margin else settings.tie
        return cls(arithmetic, arithmetic.X, arithmetic.y, tie, arithmetic.margin)

    @cached_property
    def edge(self) -> tuple[float, float]:
        """Values of y * score below which the rule finds a mistake, and above which it does not."""
        margin = self._arithmetic.as_float_score(self.margin)
        levels = np.sort(np.append(_LEVELS, margin * np.array([1 - 1e-9, 1 + 1e-9])))
        with np.errstate(all="ignore"):
            says = np.array([rule.is_mistake(y, y * levels, self.tie, margin) for y in (-1, 1)])
        first_right = int(np.flatnonzero(~says.all(axis=0)).min(initial=len(levels)))
        last_wrong = int(np.flatnonzero(says.any(axis=0)).max(initial=-1))
        return levels[max(first_right - 1, 0)], levels[min(last_wrong + 1, len(levels) - 1)]

    def doubt(self, float_states: Floats) -> Floats:
        """How far an estimate of these states' scores can be from the rule's own."""
        return np.asarray(self.slack * np.abs(float_states).sum(axis=-1))

    def wrong(self, states: Numbers) -> Bools:
        """States x rows."""
        floats, (low, high) = self._arithmetic.as_floats(states), self.edge
        estimates, doubt = floats @ self.float_X.T, self.doubt(floats)[:, None]
        estimates *= self.float_y
        wrong: Bools = estimates < low - doubt
        is_close = (estimates <= high + doubt) ^ wrong
        if is_close.any():
            state, row = np.nonzero(is_close)
            scores = np.zeros(len(row), dtype=states.dtype)
            moved = np.flatnonzero(any_in_row(floats)[state])  # zero weights score zero
            for part in np.array_split(moved, len(moved) * states.shape[1] // 500_000 + 1):
                scores[part] = rule.score(states[state[part]], self._X[row[part]])
            wrong[state, row] = rule.is_mistake(self._y[row], scores, self.tie, self.margin)
        return wrong

    def count_wrong(self, states: Numbers) -> Ints:
        if len(self._X) > 2 * _BLOCK_ROWS and len(states) > 8:
            return np.asarray(sum(block.count_wrong(states) for block in self._blocks))
        batch = max(1, 200_000 // len(self._X))  # scores that stay in the processor's cache
        counts = np.empty(len(states), dtype=np.int32)
        for first in range(0, len(states), batch):
            wrong = self.wrong(states[first : first + batch])
            counts[first : first + batch] = np.bitwise_count(np.packbits(wrong, axis=1)).sum(axis=1)
        return counts

    @cached_property
    def _blocks(self) -> list["Judge"]:
        starts = range(0, len(self._X), _BLOCK_ROWS)
        return [self._of_rows(slice(start, start + _BLOCK_ROWS)) for start in starts]

    def hardest_first(self, state: Numbers) -> list["Judge"]:
        """A judge for each block of rows, from those that this state gets most wrong."""
        order = np.argsort(self.float_X @ self._arithmetic.as_floats(state) * self.float_y)
        return [
            self._of_rows(rows) for rows in np.array_split(order, len(order) // _BLOCK_ROWS + 1)
        ]

    def _of_rows(self, rows: slice | Ints) -> "Judge":
        part = Judge(self._arithmetic, self._X[rows], self._y[rows], self.tie, self.margin)
        part.edge = self.edge
        return part

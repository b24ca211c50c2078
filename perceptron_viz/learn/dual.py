"""The dual form as a shortcut, for epochs with many mistakes.

An update on row i adds eta * y_i * y_j * (x_i . x_j) to y_j * score_j. So with a table of those
products, one addition brings every score up to date, and w can wait.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from perceptron_viz.arrays import Floats, Ints, rounding_slack
from perceptron_viz.learn import rule
from perceptron_viz.learn.arithmetic import Arithmetic
from perceptron_viz.learn.judge import Judge
from perceptron_viz.learn.replay import replay
from perceptron_viz.learn.scan import SkipSafeRows

# A stretch of rows shares one table. Tables that can be kept for the next epoch cost little, so
# they may be larger, and they pay with more rows between one mistake and the next.
_KEPT_STRETCH, _KEPT_GAP = 256, 60
_FRESH_STRETCH, _FRESH_GAP = 128, 12
_MOST_KEPT_CELLS = 4_000_000  # 32 MB
_MOST_FRESH_FEATURES = 100
_UNDERFLOW = 1e-300  # more than can be lost in products too small for a float


class _Stretch(NamedTuple):
    rows: Ints
    signed: Floats  # y * x for each
    products: Floats


class DualScan(SkipSafeRows):
    """It needs floats and the usual step. A score that is too close to call goes to the rule."""

    def __init__(self, arithmetic: Arithmetic, judge: Judge) -> None:
        super().__init__(arithmetic, judge)
        self._last_updates = 0

    def epoch(self, permutation: Ints | None) -> Iterator[int]:
        size, width = self.X.shape
        gap = size / self._last_updates if self._last_updates else math.inf
        can_keep = permutation is None and size * (width + _KEPT_STRETCH) <= _MOST_KEPT_CELLS
        updates: Iterable[int]
        if can_keep and gap <= _KEPT_GAP:
            updates = chain.from_iterable(map(self._updates, self._kept_stretches))
        elif width <= _MOST_FRESH_FEATURES and gap <= _FRESH_GAP:
            order = np.arange(size) if permutation is None else permutation
            stretches = self._stretches(order, _FRESH_STRETCH)
            updates = chain.from_iterable(map(self._updates, stretches))
        else:
            updates = super().epoch(permutation)
        self._last_updates = 0
        for row in updates:
            self._last_updates += 1
            yield row

    @cached_property
    def _kept_stretches(self) -> list[_Stretch]:
        return list(self._stretches(np.arange(len(self.X)), _KEPT_STRETCH))

    def _stretches(self, order: Ints, length: int) -> Iterator[_Stretch]:
        for start in range(0, len(order), length):
            rows = order[start : start + length]
            signed = self.X.take(rows, axis=0) * self._arithmetic.y[rows, None]
            yield _Stretch(rows, signed, products=signed @ (self._arithmetic.eta * signed).T)

    def _updates(self, stretch: _Stretch) -> list[int]:
        surely_wrong, surely_right = self._sure_scores(len(stretch.rows))
        scores = stretch.signed.dot(self.w)
        places: list[int] = []
        added = 0  # how many of those updates are in w
        for place, score in enumerate(scores.data):  # a view, so it sees each addition
            if score > surely_right:
                continue
            if score >= surely_wrong:
                self._add_to_w(stretch.rows.take(places[added:]))
                added = len(places)
                if not self._is_mistake(stretch.rows[place]):
                    continue
            scores += stretch.products[place]
            places.append(place)
        rows = stretch.rows.take(places)
        self._add_to_w(rows[added:])
        return list(rows.tolist())

    def _sure_scores(self, updates: int) -> tuple[float, float]:
        """Beyond these, rounding cannot change the rule's answer, even after so many updates."""
        radius, (low, high) = self._arithmetic.radius, self._judge.edge
        longest_w = math.sqrt(self.w.dot(self.w)) + updates * self._arithmetic.eta * radius
        doubt = rounding_slack(len(self.w) + updates) * radius * longest_w + _UNDERFLOW
        return float(low - doubt), float(high + doubt)

    def _add_to_w(self, rows: Ints) -> None:
        self.w[:] = replay(self._arithmetic, self.w, rows)[-1]

    def _is_mistake(self, row: int) -> bool:
        judge, score = self._judge, rule.score(self.w, self.X[row])
        return bool(rule.is_mistake(self.y[row], score, judge.tie, judge.margin))

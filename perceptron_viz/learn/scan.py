"""Ways to hand the rule its rows. They change the speed of training, never its result."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from perceptron_viz.arrays import Ints, ShortVector
from perceptron_viz.learn import rule
from perceptron_viz.learn.arithmetic import Arithmetic
from perceptron_viz.learn.judge import Judge


class EveryRow:
    """Visits every row."""

    def __init__(self, arithmetic: Arithmetic, judge: Judge, *, in_lists: bool = False) -> None:
        self._arithmetic, self._judge = arithmetic, judge
        self.w: Any = arithmetic.start.copy()
        self.X: Any = arithmetic.X
        # Python's own numbers are much quicker than NumPy's, one at a time.
        self.y: Any = arithmetic.y if arithmetic.y.dtype == object else arithmetic.y.data
        if in_lists:
            self.y = arithmetic.y.tolist()
            self.w, self.X = ShortVector(self.w.tolist()), list(map(ShortVector, self.X.tolist()))
        self._in_order = range(len(self.X))

    def epoch(self, permutation: Ints | None) -> Iterator[int]:
        """The rows that cause an update. Once all are taken, `w` has had those updates."""
        eta, judge = self._arithmetic.eta, self._judge
        rows = self.rows(permutation)
        return rule.epoch(self.w, self.X, self.y, rows, eta, judge.tie, judge.margin)

    def rows(self, permutation: Ints | None) -> Iterable[int]:
        return self._in_order if permutation is None else permutation.tolist()


class SkipSafeRows(EveryRow):
    """Scores rows a block at a time, and skips those that are right beyond any rounding error."""

    def __init__(self, arithmetic: Arithmetic, judge: Judge) -> None:
        super().__init__(arithmetic, judge)
        self._block = self._smallest_block = max(16, 2048 // len(self.w))

    def rows(self, permutation: Ints | None) -> Iterator[int]:
        judge, position = self._judge, 0
        X, y, edge = judge.float_X, judge.float_y, float(judge.edge[1])
        while position < len(X if permutation is None else permutation):
            w = self._arithmetic.as_floats(self.w)
            safe = edge + judge.slack * math.sqrt(w.dot(w))
            span = slice(position, position + self._block)
            if permutation is None:
                scores = X[span].dot(w) * y[span]
            else:
                scores = X.take(permutation[span], axis=0).dot(w) * y.take(permutation[span])
            first = int((scores <= safe).argmax())
            if scores[first] > safe:
                position += len(scores)
                self._block = min(2 * self._block, self._block + len(scores), 8192)
                continue
            position += first
            self._block = max(self._smallest_block, self._block // 2 + first)
            yield position if permutation is None else int(permutation[position])
            position += 1

"""Two ways to walk the rows of an epoch. They change the speed of training, never its result."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from perceptron_viz.arrays import Ints
from perceptron_viz.learn.rule import Rule

_SMALL_CELLS = 120  # below this, one NumPy call costs more than the rows it would skip


class EveryRow:
    """Visits every row, in plain Python lists."""

    def __init__(self, rule: Rule) -> None:
        self.weights: Any = rule.start.tolist()
        self.rows: Any = rule.rows.tolist()
        self.pushes: Any = rule.pushes.tolist()
        self._in_order = range(len(self.rows))

    def suspects(self, permutation: Ints | None) -> Iterable[int]:
        return self._in_order if permutation is None else permutation.tolist()


class SkipSafeRows:
    """Scores rows a block at a time, and skips those that are right beyond any rounding error."""

    def __init__(self, rule: Rule) -> None:
        self.weights: Any = rule.start.copy()
        self.rows: Any = rule.rows
        self.pushes: Any = rule.pushes
        self._rule = rule
        self._smallest_block = max(16, 2048 // len(rule.start))
        self._block = self._smallest_block
        # The doubt grows by at most this much an update, which is cheaper than measuring it.
        step = abs(rule.as_floats(rule.pushes[:1])[0, -1])
        self._growth = float(rule.doubt(np.array([step * rule.radius]))) * len(rule.start) ** 0.5
        self._doubt = float(rule.doubt(rule.as_floats(rule.start)))

    def suspects(self, permutation: Ints | None) -> Iterator[int]:
        rule, rows, position = self._rule, self._rule.float_rows, 0
        while position < len(rows):
            span = slice(position, position + self._block)
            block = rows[span] if permutation is None else rows.take(permutation[span], axis=0)
            unsafe = block.dot(rule.as_floats(self.weights)) <= self._doubt
            first = int(unsafe.argmax())
            if not unsafe[first]:
                position += len(block)
                self._block = min(2 * self._block, self._block + len(block), 8192)
                continue
            position += first
            self._block = max(self._smallest_block, self._block // 2 + first)
            self._doubt += self._growth
            yield position if permutation is None else int(permutation[position])
            position += 1


def scan_for(rule: Rule) -> EveryRow | SkipSafeRows:
    return EveryRow(rule) if rule.rows.size <= _SMALL_CELLS else SkipSafeRows(rule)

"""A run's states, worked out again from the rows that caused its updates."""

from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Ints, Numbers
from perceptron_viz.learn import rule
from perceptron_viz.learn.arithmetic import Arithmetic

_CHUNK_CELLS, _AHEAD = 250_000, 64


def replay(arithmetic: Arithmetic, start: Numbers, rows: Ints) -> Numbers:
    """`start`, then the state after an update on each of `rows`: the trainer's own additions."""
    X, y, eta = arithmetic.X, arithmetic.y, arithmetic.eta
    states = np.zeros((len(rows) + 1, len(start)), dtype=start.dtype)
    states[0] = start
    if arithmetic.has_usual_step:  # then every step can be taken from zero, and all added up
        rule.update(states[1:], X[rows], y[rows, None], eta)
        return np.add.accumulate(states, out=states)
    for step, row in enumerate(rows, start=1):
        states[step] = states[step - 1]
        rule.update(states[step], X[row], y[row], eta)
    return states


class Replay:
    """Keeps a state every so often, so that any other is a short replay away."""

    def __init__(self, arithmetic: Arithmetic, rows: Ints) -> None:
        self._arithmetic, self._rows = arithmetic, rows
        width = len(arithmetic.start)
        self.stride = max(256, len(rows) * width // 4_000_000)  # within 32 MB in all
        self.chunk = self.stride * max(1, _CHUNK_CELLS // (self.stride * width))
        self._latest: tuple[int, Numbers] = -1, arithmetic.start

    def between(self, first: int, last: int) -> Numbers:
        checkpoint = first // self.stride
        origin = checkpoint * self.stride
        if first == last:  # a film asks for one state after another, so keep their stretch
            latest = self._latest
            if latest[0] != origin or len(latest[1]) <= last - origin:
                rows = self._rows[origin : min(origin + self.stride, last + _AHEAD)]
                self._latest = latest = (
                    origin,
                    replay(self._arithmetic, self._checkpoints[checkpoint], rows),
                )
            return latest[1][[first - origin]]
        states = replay(self._arithmetic, self._checkpoints[checkpoint], self._rows[origin:last])
        return states[first - origin :]

    @cached_property
    def _checkpoints(self) -> Numbers:
        state = self._arithmetic.start
        kept = [state[None]]
        for first in range(0, len(self._rows), self.chunk):
            states = replay(self._arithmetic, state, self._rows[first : first + self.chunk])
            kept.append(states[self.stride :: self.stride].copy())
            state = states[-1]
        return np.concatenate(kept)

"""Proven cycles.

Under a fixed order, the weights and the next row to be corrected determine all that follows.
If that pair comes back, the run repeats for ever. Under a random order it proves nothing.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from perceptron_viz.learn.history import History


@dataclass(frozen=True)
class Cycle:
    lead_in: int  # updates before the loop is entered
    period: int

    @property
    def steps(self) -> range:
        """The steps of one lap. The state at the last equals the state at `lead_in`."""
        return range(self.lead_in + 1, self.lead_in + self.period + 1)


def find_cycle(history: History) -> Cycle | None:
    end = len(history)
    if history.settings.shuffles or history.converged or not end:
        return None
    final = history.states([end])
    due = np.flatnonzero(history.due(final)[0])
    if not len(due):
        return None
    ahead = due if history.settings.restarts else due[due > history.rows[-1]]
    next_rows = np.append(history.rows, (ahead if len(ahead) else due)[0])

    latest = -1
    for first, states in history.chunks():
        steps = first + np.flatnonzero(next_rows[first : first + len(states)] == next_rows[-1])
        same = steps[(steps < end) & (states[steps - first] == final).all(axis=1)]
        latest = int(same.max(initial=latest))
    if latest < 0:
        return None
    period = end - latest

    def is_in_loop(step: int) -> bool:
        now, later = history.states([step, step + period])
        return bool(next_rows[step] == next_rows[step + period] and (now == later).all())

    return Cycle(bisect_left(range(latest), True, key=is_in_loop), period)

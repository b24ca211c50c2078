"""The few rows that keep undoing each other, in a run that neither ends nor repeats exactly."""

from dataclasses import dataclass

import numpy as np

from perceptron_viz.learn.history import History

_CANDIDATES, _PAIRS = 40, 3
_MOST_UPDATES, _MOST_SCORES = 20_000, 20_000_000
_FEWEST_TIMES = 3


@dataclass(frozen=True)
class Quarrel:
    rows: tuple[int, int]
    times: tuple[int, int]  # that an update on the first broke the second, and the other way


def quarrels(history: History) -> tuple[list[Quarrel], int]:
    """The pairs that most often break each other late in the run, and the updates looked at."""
    count = min(len(history) // 2, _MOST_UPDATES, _MOST_SCORES // len(history.data))
    first = len(history) - count
    rows = history.rows[first:]
    caused = history.alpha() - history.alpha(first)
    busiest = np.argsort(-caused, kind="stable")[:_CANDIDATES]
    wrong = np.vstack([history.wrong(states)[:, busiest] for _, states in history.chunks(first)])
    was_broken = wrong[1:] & ~wrong[:-1]
    times = np.array([was_broken[rows == row].sum(axis=0) for row in busiest])
    mutual = np.triu(np.minimum(times, times.T), 1)
    found = []
    for place in np.argsort(-mutual, axis=None, kind="stable")[:_PAIRS]:
        one, other = divmod(int(place), len(busiest))
        if mutual[one, other] >= _FEWEST_TIMES:
            pair = int(busiest[one]), int(busiest[other])
            found.append(Quarrel(pair, (int(times[one, other]), int(times[other, one]))))
    return found, count

"""Finding the pocket's states without counting every error of every state."""

from collections.abc import Iterable

import numpy as np

from perceptron_viz.arrays import Ints, Numbers
from perceptron_viz.learn.judge import Judge

_STATES_AT_A_TIME = 256
_WORTH_SORTING_AGAIN = 0.97  # of the errors at the last sort


def improving_steps(chunks: Iterable[tuple[int, Numbers]], judge: Judge) -> Ints:
    """The steps with fewer errors than any before.

    A state is dropped as soon as it has as many as the best. That happens early, because the rows
    come in the order of how badly the best state does on them.
    """
    steps, fewest, sorted_at, blocks = [], np.inf, np.inf, list[Judge]()
    for first, chunk in chunks:
        for start in range(0, len(chunk), _STATES_AT_A_TIME):
            states = chunk[start : start + _STATES_AT_A_TIME]
            errors, left = np.zeros(len(states), dtype=np.int64), np.arange(len(states))
            blocks = blocks or judge.hardest_first(states[-1])
            for block in blocks:
                if len(left):
                    errors[left] += block.count_wrong(states[left])
                    left = left[errors[left] < fewest]
            for place in left.tolist():
                if errors[place] < fewest:
                    fewest, best = int(errors[place]), states[place]
                    steps.append(first + start + place)
            if fewest < _WORTH_SORTING_AGAIN * sorted_at:
                blocks, sorted_at = judge.hardest_first(best), fewest
    return np.array(steps)

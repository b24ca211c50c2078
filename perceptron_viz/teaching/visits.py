"""A run as a student follows it: every visit, in exact arithmetic."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from perceptron_viz.learn import rule
from perceptron_viz.learn.history import History
from perceptron_viz.learn.training import row_orders


@dataclass(frozen=True)
class Visit:
    epoch: int
    row: int
    score: Fraction
    is_update: bool
    step: int  # the updates so far, with this one


def visits_of(history: History) -> Iterator[Visit]:
    """`history` must be exact. Its updates say which visits made one."""
    size, step, made = len(history.data), 0, 0
    X = np.column_stack([history.data.exact_X(), [int(history.settings.bias)] * size])
    updates = list(zip(history.update_epochs.tolist(), history.rows.tolist(), strict=True))
    is_cut_off = history.stop_reason in ("max_updates", "default_budget")
    # A run that was cut off ends at its last update, or at the last visit that its average counts.
    averaged_visits = 0 if history.visits is None else int(history.visits[-1])
    for epoch, order in zip(
        range(1, history.epochs + 1), row_orders(history.settings, size), strict=False
    ):
        for row in range(size) if order is None else order.tolist():
            w, b = history.exact_state(step)
            is_update = step < len(updates) and updates[step] == (epoch, row)
            step += is_update
            yield Visit(epoch, row, rule.score(np.array([*w, b]), X[row]), is_update, step)
            made += 1
            if is_cut_off and step == len(updates) and made >= averaged_visits:
                return
            if is_update and history.settings.restarts:
                break

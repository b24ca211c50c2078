"""Every reason to stop a run short of convergence."""

import math
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Ints
from perceptron_viz.learn.arithmetic import Arithmetic
from perceptron_viz.learn.judge import Judge
from perceptron_viz.learn.replay import replay
from perceptron_viz.learn.settings import Settings

STOP_REASONS = (
    "converged", "cycle", "max_epochs", "max_updates", "default_budget", "update_limit",
    "patience", "time_limit", "interrupted", "end_of_log",
)  # fmt: skip
_CELLS_BETWEEN_CHECKS = 30_000_000


def default_budget(settings: Settings, rows: int, weights: int) -> tuple[int, int]:
    """The most updates and epochs. The pocket looks at every row for each update."""
    passes = max(10, limits.DEFAULT_CELLS_VISITED // (rows * max(16, weights)))
    return min(limits.DEFAULT_UPDATES, passes if settings.pocket else limits.UPDATES), passes


class Watch:
    def __init__(self, arithmetic: Arithmetic, settings: Settings, seconds: float | None) -> None:
        self._arithmetic, self._patience = arithmetic, settings.patience
        self._judge = Judge.of_errors(arithmetic, settings)
        allowed = [each for each in (settings.time_limit, seconds) if each]
        self._deadline = time.monotonic() + min(allowed) if allowed else None
        self._updates = (settings.max_updates or limits.UPDATES, "max_updates")
        self._epochs = (settings.max_epochs or math.inf, "max_epochs")
        if not settings.has_budget:
            updates, passes = default_budget(settings, len(arithmetic.X), len(arithmetic.start))
            self._updates, self._epochs = (updates, "default_budget"), (passes, "default_budget")
        elif settings.max_updates is None:
            self._updates = (limits.UPDATES, "update_limit")
        self.next_check, self._interval = 0, 1000

        # Finding the pocket's best state costs more than training, so it must be on the clock.
        self._counts_errors = settings.pocket and self._deadline is not None
        self.errors: list[Ints] = []
        self._counted, self._counted_state = 0, arithmetic.start
        if self._counts_errors:
            self.errors.append(self._judge.count_wrong(arithmetic.start[None]))
            self._interval = min(1000, 1 + _CELLS_BETWEEN_CHECKS // arithmetic.X.size)

        # Brent's method: compare with one saved state, saved again at every power of two.
        self._seeks_cycle = not settings.has_budget and not settings.shuffles
        self._saved, self._save_at = arithmetic.start.tolist(), 1
        self._fewest_errors, self._improved_at = math.inf, 0

    def before_logging(self, log: Sequence[int]) -> str | None:
        """Call this for each update, once the number of logged updates reaches `next_check`."""
        updates, (most, reason) = len(log), self._updates
        self.next_check = min(most, updates + self._interval)
        if self._counts_errors:
            rows = np.array(log[self._counted :], dtype=np.int64) % len(self._arithmetic.X)
            states = replay(self._arithmetic, self._counted_state, rows)
            self.errors.append(self._judge.count_wrong(states[1:]))
            self._counted, self._counted_state = updates, states[-1]
        if updates >= most:
            return reason
        return "time_limit" if self._deadline and time.monotonic() > self._deadline else None

    def after_epoch(self, epoch: int, weights: Any) -> str | None:
        if self._seeks_cycle:
            state = weights if isinstance(weights, list) else weights.tolist()
            if state == self._saved:
                return "cycle"
            if epoch == self._save_at:
                self._saved, self._save_at = list(state), 2 * epoch
        if epoch >= self._epochs[0]:
            return self._epochs[1]
        if self._patience:
            errors = self._judge.count_wrong(np.array([weights], dtype=self._arithmetic.X.dtype))[0]
            if errors < self._fewest_errors:
                self._fewest_errors, self._improved_at = errors, epoch
            elif epoch - self._improved_at >= self._patience:
                return "patience"
        return "time_limit" if self._deadline and time.monotonic() > self._deadline else None

"""Runs the rule epoch after epoch, and logs which row caused each update."""

from array import array
from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from perceptron_viz.arrays import Ints
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.learn.arithmetic import Arithmetic
from perceptron_viz.learn.dual import DualScan
from perceptron_viz.learn.exact import arithmetic_for
from perceptron_viz.learn.history import History
from perceptron_viz.learn.judge import Judge
from perceptron_viz.learn.scan import EveryRow, SkipSafeRows
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.stopping import Watch
from perceptron_viz.progress import working

_MANY_ROWS = 2_000
_SMALL_CELLS = 120  # below this, one NumPy call costs more than the rows it would skip


def scan_for(arithmetic: Arithmetic, settings: Settings) -> EveryRow:
    """Each of these runs `rule.epoch`, or gets its very result sooner."""
    judge = Judge.of_updates(arithmetic, settings)
    if arithmetic.X.size <= _SMALL_CELLS:
        return EveryRow(arithmetic, judge, in_lists=arithmetic.has_usual_step)
    if settings.exact or settings.restarts or not arithmetic.has_usual_step:
        return SkipSafeRows(arithmetic, judge)
    return DualScan(arithmetic, judge)


def row_orders(settings: Settings, size: int) -> Iterator[Ints | None]:
    """For each epoch: the order of its rows, or None if they come in turn."""
    if not settings.shuffles:
        return repeat(None)
    return map(np.random.default_rng(settings.seed).permutation, repeat(size))


def _draws(random: np.random.Generator, size: int) -> Iterator[Ints]:
    """Rows at random, more each time, and at last all of them in a random order.

    Every wrong row is as likely to come first as in a shuffle, which takes far longer to make.
    """
    count = 64
    while count < size // 2:
        yield random.integers(size, size=count)
        count *= 2
    yield random.permutation(size)


class _Training:
    def __init__(self, arithmetic: Arithmetic, settings: Settings, seconds: float | None) -> None:
        self._arithmetic, self._settings = arithmetic, settings
        self.watch = Watch(arithmetic, settings, seconds)
        self.log = array("q")  # epoch * size + row: one append, so Ctrl-C cannot tear a record
        self._places = array("q")  # of those rows in their shuffled epochs, for the average
        self.finished_epochs = 0

    def run(self) -> str:
        """Return why it stopped."""
        arithmetic, settings, watch, log = self._arithmetic, self._settings, self.watch, self.log
        scan, size = scan_for(arithmetic, settings), len(arithmetic.y)
        shuffles, restarts = settings.shuffles, settings.restarts
        keeps_places, orders = shuffles and settings.averaged, row_orders(settings, size)
        draws_first = settings.order == "random" and size > _MANY_ROWS and not keeps_places
        random = np.random.default_rng(settings.seed) if draws_first else None

        updates: Iterator[int]
        while True:
            epoch, updates_before = self.finished_epochs + 1, len(log)
            if random:
                places, updates = None, chain.from_iterable(map(scan.epoch, _draws(random, size)))
            else:
                order = next(orders)
                places = np.argsort(order) if keeps_places and order is not None else None
                updates = scan.epoch(order)
            for row in updates:
                if len(log) >= watch.next_check and (reason := watch.before_logging(log)):
                    return reason
                if places is not None:
                    self._places.append(places[row])
                log.append(epoch * size + row)
                if restarts:
                    break
            self.finished_epochs = epoch
            if len(log) == updates_before:
                return "converged"
            if reason := watch.after_epoch(epoch, scan.w):
                return reason

    def visits(self, rows: Ints, epochs: Ints) -> Ints:
        """The visit, from 1, that made each update; and last, how many visits there were."""
        size = len(self._arithmetic.X)
        places = np.array(self._places[: len(rows)]) if self._settings.shuffles else rows
        if self._settings.restarts:  # every epoch but a clean one ends at its update
            visits = np.cumsum(places + 1)
            total = visits.max(initial=0) + size * (self.finished_epochs > len(rows))
        else:
            visits = (epochs - 1) * size + places + 1
            total = visits.max(initial=self.finished_epochs * size)
        return np.append(visits, total).astype(np.int64)


def train(
    data: Dataset,
    settings: Settings,
    *,
    keep_if_interrupted: bool = False,
    seconds: float | None = None,
) -> History:
    """`seconds` cuts the run short as a time limit does, but leaves its budget as it is."""
    arithmetic = arithmetic_for(data, settings)
    training = _Training(arithmetic, settings, seconds)
    try:
        with working("Training", lambda: f"and {len(training.log):,} updates"):
            reason = training.run()
    except KeyboardInterrupt:
        if not keep_if_interrupted:
            raise
        reason = "interrupted"
    epochs, rows = np.divmod(np.frombuffer(training.log, dtype=np.int64), len(data))
    return History(
        data,
        settings,
        arithmetic,
        rows,
        update_epochs=epochs,
        epochs=int(epochs.max(initial=training.finished_epochs)),
        stop_reason=reason,
        visits=training.visits(rows, epochs) if settings.averaged else None,
        counted_errors=tuple(training.watch.errors),
    )

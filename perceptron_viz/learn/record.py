"""The record of a run: which row caused each update. From that it answers for any step."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_viz.arrays import Bools, Floats, Ints, Numbers, frozen, spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.errors import PerceptronVizError, items, whole_number
from perceptron_viz.learn import rule
from perceptron_viz.learn.arithmetic import Arithmetic
from perceptron_viz.learn.judge import Judge
from perceptron_viz.learn.pocket import improving_steps
from perceptron_viz.learn.replay import Replay
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.spans import Span, parse_span
from perceptron_viz.progress import working
from perceptron_viz.words.text import counted

_MANY_ROWS = 4_000
_SCORES_FOR_A_TRACE = 100_000_000  # past this, and 300 rows, the error trace is a sample


@dataclass(frozen=True)
class Code:
    """The user's own program that made a run, and what `check` found of it."""

    file: str  # its name
    source: str
    lines: list[int]  # for each step, the line that made it, or 0 if that is not known
    outcome: str
    finding: str
    suspects: list[int]  # the lines that the finding names


class Record:
    """Step k is the state after k updates, and step 0 is the start.

    Weights are floats with the bias last. States are the same in the trainer's own units: they
    can be compared bit for bit, and handed back to the methods that take them.
    """

    is_imported = False
    reading: dict[str, Any] | None = None  # of an imported log: how it was read, as plain values
    entries: Ints | None = None  # and each update's number in it
    code: Code | None = None

    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        arithmetic: Arithmetic,
        rows: Ints,
        *,
        update_epochs: Ints,
        epochs: int,
        stop_reason: str,
        visits: Ints | None = None,
        counted_errors: tuple[Ints, ...] = (),
    ) -> None:
        self.data, self.settings, self._arithmetic = data, settings, arithmetic
        self.rows: Ints = frozen(rows.astype(np.int32))  # the row that caused each update
        self.update_epochs: Ints = frozen(update_epochs.astype(np.int32))
        self.epochs, self.stop_reason = epochs, stop_reason
        self.visits = visits  # for the average: the visit of each update, and then their number
        self._counted_errors = counted_errors  # of the first steps, if training counted them
        self._replay = Replay(arithmetic, self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def converged(self) -> bool:
        return self.stop_reason == "converged"

    @cached_property
    def counts_updates(self) -> bool:
        """False for a log whose steps may each hold many updates, and for final weights alone."""
        if self.reading is None:
            return bool(len(self)) or not self.is_imported
        return self.reading["kind"] not in ("final", "unknown") and bool((self.rows >= 0).all())

    @property
    def step_noun(self) -> str:
        return "update" if self.counts_updates else "step"

    @property
    def counts_epochs(self) -> bool:
        """False for a log that does not hold its epochs. Earlier releases stored a guess."""
        return not self.is_imported or bool(self.epochs and "edition" in (self.reading or {}))

    # Steps

    def row_of(self, step: int) -> int | None:
        row = int(self.rows[step - 1])
        return None if row < 0 else row

    def epoch_of(self, step: int) -> int | None:
        return int(self.update_epochs[step - 1]) if self.counts_epochs else None

    def entry_of(self, step: int) -> int | None:
        return None if self.entries is None else int(self.entries[step - 1])

    def span(self, updates: Span) -> tuple[int, int]:
        """Check "FIRST:LAST" or a pair against this run. Both count from 1 and are included."""
        if updates is None:
            return 1, len(self)
        first, last = parse_span(updates)
        if first > len(self):
            noun = self.step_noun
            raise PerceptronVizError(
                f"There is no {noun} {first:,}: the run has {counted(len(self), noun)}."
            )
        return first, min(last or len(self), len(self))

    def checked_step(self, step: int | None) -> int:
        return len(self) if step is None else whole_number("update", step, 0, len(self))

    def _checked_steps(self, steps: ArrayLike) -> Ints:
        if not isinstance(steps, np.ndarray) or steps.dtype.kind not in "iu":
            steps = [whole_number("update", step, 0, len(self)) for step in items("steps", steps)]
        wanted = np.ravel(steps).astype(np.int64, copy=False)
        for step in (wanted.min(), wanted.max()) if len(wanted) else ():
            self.checked_step(int(step))
        return wanted

    # States and weights

    def states_between(self, first: int, last: int) -> Numbers:
        return self._replay.between(first, last)

    def states(self, steps: ArrayLike) -> Numbers:
        wanted, start = self._checked_steps(steps), self._arithmetic.start
        found = np.empty((len(wanted), len(start)), dtype=start.dtype)
        if len(wanted):
            order = np.argsort(wanted, kind="stable")
            blocks = wanted[order] // self._replay.stride
            for group in np.split(order, np.flatnonzero(np.diff(blocks)) + 1):
                first, last = int(wanted[group[0]]), int(wanted[group[-1]])
                found[group] = self.states_between(first, last)[wanted[group] - first]
        return found

    def chunks(self, first: int = 0, last: int | None = None) -> Iterator[tuple[int, Numbers]]:
        """The states from step `first` to `last` in bounded pieces, each with its first step."""
        last, size = self.checked_step(last), self._replay.chunk
        for start in range(first, last + 1, size):
            yield start, self.states_between(start, min(start + size - 1, last))

    def weights_of(self, states: Numbers) -> Floats:
        return self._arithmetic.weights(states)

    def weights(self, steps: ArrayLike) -> Floats:
        """One row of (w, b) for each of `steps`."""
        return self.weights_of(self.states(steps))

    def state(self, step: int | None = None) -> tuple[Floats, float]:
        """(w, b) after `step` updates, by default after the last."""
        step = self.checked_step(step)
        weights = self.weights_of(self.states_between(step, step))[0]
        return weights[:-1], float(weights[-1])

    def exact_state(self, step: int | None = None) -> tuple[list[Fraction], Fraction]:
        """As `state`, in fractions. With `exact=True` they are the hand calculation's."""
        return self.fractions_of(self.states([self.checked_step(step)])[0])

    def fractions_of(self, state: Numbers) -> tuple[list[Fraction], Fraction]:
        *w, b = map(Fraction, self._arithmetic.exact_weights(state))
        return w, b

    def mean_of(self, totals: Numbers, counts: Ints) -> Numbers:
        return self._arithmetic.means(totals, counts)

    def corrections(self, rows: Ints) -> Floats:
        """What the rule adds to the weights for each of `rows`."""
        X, y = self._arithmetic.X, self._arithmetic.y
        steps = np.zeros((len(rows), X.shape[1]), dtype=X.dtype)
        rule.update(steps, X[rows], y[rows, None], self._arithmetic.eta)
        return self.weights_of(steps)

    def changes(self, positions: Ints) -> Floats:
        """What the updates at these positions, from 0, did add."""
        if self._arithmetic.has_usual_step and not self.is_imported:
            return self.corrections(self.rows[positions])  # free of the sum's rounding
        return self.weights_of(self.states(positions + 1) - self.states(positions))

    # Scores and errors

    def scores(self, states: Numbers, rows: Ints) -> Floats:
        """w.x + b for each state with the matching row, or NaN where there is no row."""
        scores = self._arithmetic.scores(rule.score(states, self._arithmetic.X[rows]))
        return np.where(rows < 0, np.nan, scores)

    def classify(self, state: Numbers, points: Floats, are_prepared: bool) -> tuple[Floats, Ints]:
        """The score and the class of other points. Unless prepared, they are in original units."""
        scores = rule.score(state, self._arithmetic.inputs(points, are_prepared))
        return self._arithmetic.scores(scores), rule.predict(scores, self.settings.tie).astype(int)

    @cached_property
    def _judge(self) -> Judge:
        return Judge.of_errors(self._arithmetic, self.settings)

    @cached_property
    def _update_judge(self) -> Judge:
        return Judge.of_updates(self._arithmetic, self.settings)

    @cached_property
    def _test_judge(self) -> Judge:
        if not (test := self.data.test):
            raise PerceptronVizError("The data has no test rows: see with_test and holding_out.")
        X = self._arithmetic.inputs(test.raw, are_prepared=False)
        return Judge(self._arithmetic, X, test.y, self.settings.tie)

    def wrong(self, states: Numbers) -> Bools:
        """States x rows."""
        return self._judge.wrong(states)

    def due(self, states: Numbers) -> Bools:
        """The rows that would cause an update: the wrong ones, and those within any margin."""
        return self._update_judge.wrong(states)

    def count_errors(self, states: Numbers, *, test: bool = False) -> Ints:
        return (self._test_judge if test else self._judge).count_wrong(states)

    def errors_at(self, steps: ArrayLike, *, test: bool = False) -> Ints:
        """How many training rows, or `test` rows, are wrong after each of `steps`."""
        wanted = self._checked_steps(steps)
        batches = np.array_split(wanted, len(wanted) // self._replay.chunk + 1)
        return np.concatenate([self.count_errors(self.states(each), test=test) for each in batches])

    @cached_property
    def errors(self) -> Ints:
        """How many rows are wrong at every step, from step 0."""
        rest = self.chunks(first=sum(map(len, self._counted_errors)))
        with working("Counting the errors"):
            counts = [self.count_errors(states) for _, states in rest]
        return frozen(np.concatenate([*self._counted_errors, *counts]))

    def error_trace(self, first: int, last: int) -> tuple[Ints, Ints]:
        """Steps and their errors: all of them, or a sample when that would outweigh training."""
        scores_a_step = len(self.data) * max(1, self.data.features // 16)
        steps, most = np.arange(first, last + 1), max(200, _SCORES_FOR_A_TRACE // scores_a_step)
        if len(self) <= most or len(self.data) <= 300:
            return steps, self.errors[first : last + 1]
        steps = np.union1d(steps[spread_sample(len(steps), most)], [first, last])
        return steps, self.errors_at(steps)

    @cached_property
    def best_steps(self) -> Ints:
        """The steps that had fewer errors than any before: what a pocket would hold, in turn."""
        if len(self.data) > _MANY_ROWS and not self._counted_errors and "errors" not in vars(self):
            with working("Finding the pocket"):
                return improving_steps(self.chunks(), self._judge)
        record = np.minimum.accumulate(self.errors)
        return np.flatnonzero(np.diff(record, prepend=record[0] + 1))

    def best_step(self, until: int | None = None) -> int:
        """The first step with the fewest errors, up to `until`."""
        taken = np.searchsorted(self.best_steps, self.checked_step(until), side="right")
        return int(self.best_steps[taken - 1])

    def has_close_call(self, last: int) -> bool:
        """Whether any score up to that step was so near the edge that rounding could matter."""
        judge, batch = self._update_judge, max(1, 200_000 // len(self.data))
        for first in range(1, last + 1, batch):
            states = self.states_between(first, min(first + batch - 1, last))
            doubt = (
                np.maximum(judge.doubt(states), judge.doubt(judge.float_X[0])) * len(self) ** 0.5
            )
            gaps = np.abs(states @ self.signed_rows.T - judge.margin)
            if (gaps <= doubt[:, None]).any():
                return True
        return False

    # The rows

    @cached_property
    def signed_rows(self) -> Floats:
        """y * (x, 1), or y * (x, 0) with no bias. Weights must score above 0 on all of them."""
        return frozen(self._arithmetic.float_X * self.data.y[:, None])

    @property
    def radius(self) -> float:
        return self._arithmetic.radius

    @property
    def updates_per_epoch(self) -> Ints:
        if not (self.counts_epochs and self.counts_updates):
            raise PerceptronVizError("This log does not show how many updates each epoch made.")
        return np.bincount(self.update_epochs, minlength=self.epochs + 1)[1:]

    def alpha(self, step: int | None = None) -> Ints:
        """The dual form: each row's count of updates, up to `step`."""
        rows = self.rows[: self.checked_step(step)]
        return np.bincount(rows[rows >= 0], minlength=len(self.data))

    @cached_property
    def own_alphas(self) -> Ints:
        """For each update, its row's count once it is made."""
        order, counts = np.argsort(self.rows, kind="stable"), np.bincount(self.rows + 1)
        own = np.empty(len(self), dtype=np.int32)
        own[order] = np.arange(1, len(self) + 1) - np.repeat(np.cumsum(counts) - counts, counts)
        return frozen(own * (self.rows >= 0))

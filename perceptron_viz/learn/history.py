"""The record of a run. It stores which row caused each update, and replays the weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import ArrayLike

from perceptron_viz.arrays import Floats, Ints, Numbers, frozen, spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.errors import PerceptronVizError, items, whole_number
from perceptron_viz.files import PathLike
from perceptron_viz.learn import runfile
from perceptron_viz.learn.rule import Rule, replay
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.updates import Update, Updates
from perceptron_viz.words.text import counted

if TYPE_CHECKING:
    import pandas as pd

_SCORES_FOR_A_TRACE = 100_000_000  # past this, and 300 rows, the error trace is a sample
_CHUNK_CELLS = 250_000

Span = str | tuple[int, int] | None


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Every update of one run. Step k is the state after k updates; step 0 is the start."""

    data: Dataset
    settings: Settings
    rule: Rule
    rows: Ints  # the row that caused each update
    update_epochs: Ints
    epochs: int
    stop_reason: str
    logged: Floats | None = None  # an imported run's states, which need not follow the rule
    counted_errors: tuple[Ints, ...] = ()  # those of the first steps, if training counted them

    def __post_init__(self) -> None:
        for name in ("rows", "update_epochs"):
            object.__setattr__(self, name, frozen(getattr(self, name).astype(np.int32)))

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<History of {self.data.title}: {counted(len(self), 'update')}, {self.stop_reason}>"

    @overload
    def __getitem__(self, key: str) -> Numbers: ...
    @overload
    def __getitem__(self, key: int) -> Update: ...
    @overload
    def __getitem__(self, key: slice) -> Updates: ...
    def __getitem__(self, key: str | int | slice) -> Numbers | Update | Updates:
        """A column by name, one update by position from 0, or a slice of updates."""
        return self._updates[key]

    def __iter__(self) -> Iterator[Update]:
        return iter(self._updates)

    @cached_property
    def _updates(self) -> Updates:
        return Updates(self, range(len(self)))

    def to_dataframe(self) -> "pd.DataFrame":
        return self._updates.to_dataframe()

    def span(self, updates: Span) -> tuple[int, int]:
        """Check "FIRST:LAST" or a pair against this run. Both count from 1 and are included."""
        if updates is None:
            return 1, len(self)
        first, last = parse_span(updates)
        if first > len(self):
            raise PerceptronVizError(
                f"There is no update {first:,}: the run has {counted(len(self), 'update')}."
            )
        return first, min(last or len(self), len(self))

    def states_between(self, first: int, last: int) -> Numbers:
        """The rule's states at steps `first` to `last`, bit for bit as the trainer had them."""
        if self.logged is not None:
            return self.logged[first : last + 1]
        checkpoint = first // self._stride
        origin = checkpoint * self._stride
        pushes = self.rule.pushes[self.rows[origin:last]]
        return replay(self._checkpoints[checkpoint], pushes)[first - origin :]

    def states(self, steps: ArrayLike) -> Numbers:
        wanted = self._checked_steps(steps)
        found = np.empty((len(wanted), len(self.rule.start)), dtype=self.rule.start.dtype)
        if len(wanted):
            order = np.argsort(wanted, kind="stable")
            blocks = wanted[order] // self._stride
            for group in np.split(order, np.flatnonzero(np.diff(blocks)) + 1):
                first, last = int(wanted[group[0]]), int(wanted[group[-1]])
                found[group] = self.states_between(first, last)[wanted[group] - first]
        return found

    def chunks(self, first: int = 0, last: int | None = None) -> Iterator[tuple[int, Numbers]]:
        """The states from step `first` to `last` in bounded pieces, each with its first step."""
        last, size = self.checked_step(last), self._chunk_size
        for start in range(first, last + 1, size):
            yield start, self.states_between(start, min(start + size - 1, last))

    def weights(self, steps: ArrayLike) -> Floats:
        """One row of (w, b) for each of `steps`."""
        return self.rule.report(self.states(steps))

    def state(self, step: int | None = None) -> tuple[Floats, float]:
        """(w, b) after `step` updates, by default after the last."""
        step = self.checked_step(step)
        weights = self.rule.report(self.states_between(step, step))[0]
        return weights[:-1], float(weights[-1])

    def exact_state(self, step: int | None = None) -> tuple[list[Fraction], Fraction]:
        """As `state`, in fractions. With `exact=True` they are the hand calculation's."""
        reported = self.rule.report_exactly(self.states([self.checked_step(step)]))[0]
        *w, b = map(Fraction, reported)
        return w, b

    def checked_step(self, step: int | None) -> int:
        return len(self) if step is None else whole_number("update", step, 0, len(self))

    def _checked_steps(self, steps: ArrayLike) -> Ints:
        if not isinstance(steps, np.ndarray) or steps.dtype.kind not in "iu":
            steps = [whole_number("update", step, 0, len(self)) for step in items("steps", steps)]
        wanted = np.ravel(steps).astype(np.int64, copy=False)
        for step in (wanted.min(), wanted.max()) if len(wanted) else ():
            self.checked_step(int(step))
        return wanted

    def errors_at(self, steps: ArrayLike) -> Ints:
        wanted = self._checked_steps(steps)
        batches = np.array_split(wanted, len(wanted) // self._chunk_size + 1)
        return np.concatenate([self.rule.count_wrong(self.states(batch)) for batch in batches])

    @cached_property
    def errors(self) -> Ints:
        """How many rows are wrong at every step, from step 0."""
        rest = self.chunks(first=sum(map(len, self.counted_errors)))
        counts = [self.rule.count_wrong(states) for _, states in rest]
        return frozen(np.concatenate([*self.counted_errors, *counts]))

    def error_trace(self, first: int, last: int) -> tuple[Ints, Ints]:
        """Steps and their errors: all of them, or a sample when that would outweigh training."""
        scores_a_step = len(self.data) * max(1, self.data.features // 16)
        steps, most = np.arange(first, last + 1), max(200, _SCORES_FOR_A_TRACE // scores_a_step)
        if len(self) <= most or len(self.data) <= 300 or self.settings.pocket:
            return steps, self.errors[first : last + 1]
        steps = np.union1d(steps[spread_sample(len(steps), most)], [first, last])
        return steps, self.errors_at(steps)

    @cached_property
    def best_steps(self) -> Ints:
        """The steps that had fewer errors than any before: what the pocket held, in turn."""
        record = np.minimum.accumulate(self.errors)
        return np.flatnonzero(np.diff(record, prepend=record[0] + 1))

    def best_step(self, until: int | None = None) -> int:
        """The first step with the fewest errors, up to `until`."""
        taken = np.searchsorted(self.best_steps, self.checked_step(until), side="right")
        return int(self.best_steps[taken - 1])

    @property
    def answer_step(self) -> int:
        """The step whose weights the run returns: the pocket's best, or else the last."""
        return self.best_step() if self.settings.pocket else len(self)

    @property
    def converged(self) -> bool:
        return self.stop_reason == "converged"

    @property
    def updates_per_epoch(self) -> Ints:
        return np.bincount(self.update_epochs, minlength=self.epochs + 1)[1:]

    @property
    def updates_per_row(self) -> Ints:
        return np.bincount(self.rows, minlength=len(self.data))

    def save(self, path: PathLike) -> None:
        """Write the whole run, with its data, to one .npz file."""
        runfile.save(self, path)

    @classmethod
    def load(cls, path: PathLike) -> "History":
        return cls(**runfile.load(path))

    @cached_property
    def _stride(self) -> int:
        """Updates between checkpoints: few enough to replay at once, within 32 MB in all."""
        return max(256, len(self) * len(self.rule.start) // 4_000_000)

    @property
    def _chunk_size(self) -> int:
        return self._stride * max(1, _CHUNK_CELLS // (self._stride * len(self.rule.start)))

    @cached_property
    def _checkpoints(self) -> Numbers:
        kept, state = [self.rule.start[None]], self.rule.start
        for first in range(0, len(self), self._chunk_size):
            states = replay(state, self.rule.pushes[self.rows[first : first + self._chunk_size]])
            kept.append(states[self._stride :: self._stride].copy())
            state = states[-1]
        return np.concatenate(kept)


def parse_span(updates: str | tuple[int, int]) -> tuple[int, int | None]:
    """The ends of "FIRST:LAST", "FIRST:", ":LAST", "N" or a pair. None stands for the end."""
    try:
        if isinstance(updates, str):
            start, colon, end = (part.strip() for part in updates.replace(",", "").partition(":"))
            first = int(start or 1)
            last = int(end) if end else None if colon else int(start)
        else:
            first, last = map(int, updates)
    except (TypeError, ValueError, OverflowError):
        first, last = 0, None
    if first < 1 or (last is not None and last < first):
        raise PerceptronVizError(
            f"updates must be FIRST:LAST, counting from 1, with FIRST at most LAST, "
            f"not {updates!r}."
        )
    return first, last


def as_history(run: object) -> History:
    """A history, or the history of a fitted model."""
    history = getattr(run, "history", run)
    if not isinstance(history, History):
        raise PerceptronVizError(
            f"Expected a History or a fitted ObservablePerceptron, not {type(run).__name__}."
        )
    return history


def as_histories(runs: object) -> list[History]:
    given = list(runs) if isinstance(runs, list | tuple) else [runs]
    if not 1 <= len(given) <= 4:
        raise PerceptronVizError(f"Give from 1 to 4 runs, not {len(given)}.")
    return [as_history(run) for run in given]

"""A run as users meet it: its updates one by one, its answer, and its file."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from perceptron_viz.arrays import Floats, Ints, Numbers
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike
from perceptron_viz.learn import runfile
from perceptron_viz.learn.answers import Answer, answer_of
from perceptron_viz.learn.arithmetic import Arithmetic
from perceptron_viz.learn.exact import arithmetic_for
from perceptron_viz.learn.record import Code, Record
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.updates import Update, Updates
from perceptron_viz.words.text import counted

if TYPE_CHECKING:
    import pandas as pd


class History(Record):
    """Every update of one run. Step k is the state after k updates; step 0 is the start."""

    def __repr__(self) -> str:
        steps = counted(len(self), self.step_noun)
        return f"<History of {self.data.title}: {steps}, {self.stop_reason}>"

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

    @cached_property
    def answer(self) -> Answer:
        return answer_of(self)

    def save(self, path: PathLike) -> None:
        """Write the whole run, with its data, to one .npz file."""
        runfile.save(self, path)

    @staticmethod
    def load(path: PathLike) -> "History":
        data, settings, rows, logged, rest = runfile.load(path)
        if logged is not None:
            return ImportedHistory(data, settings, rows, logged, **rest)
        return History(data, settings, arithmetic_for(data, settings), rows, **rest)


class ImportedHistory(History):
    """Someone else's run. Its states are those of its log, and need not follow the rule.

    Its row is -1 for a step that is no single row's update, such as a whole epoch.
    """

    is_imported = True

    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        rows: Ints,
        logged: Floats,
        *,
        reading: dict[str, Any] | None = None,
        entries: Ints | None = None,
        code: Code | None = None,
        **rest: Any,
    ) -> None:
        arithmetic = Arithmetic(data, settings, may_rescale=False)
        super().__init__(data, settings, arithmetic, rows, **rest)
        self._logged, self.reading, self.entries = logged, reading, entries
        self.code = code

    def states_between(self, first: int, last: int) -> Numbers:
        return self._logged[first : last + 1]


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

"""A history read one update at a time, or one column at a time."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from perceptron_viz.arrays import Floats, Ints, Numbers, frozen
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.learn.record import Record
from perceptron_viz.words.text import counted, listed, number, vector

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("w", "b", "misclassified_idx", "step", "epoch", "errors", "alpha", "test_errors")


@dataclass(frozen=True, eq=False, repr=False)
class Update:
    """One correction, with its arithmetic. `fixed` and `broke` are row indices."""

    step: int
    epoch: int | None  # None for a log that does not hold its epochs
    misclassified_idx: int
    source_row: int | None  # its number in the source: the line, for a file
    row_name: str
    label: str
    x: Floats
    y: int
    score_before: float
    score_after: float
    w_before: Floats
    b_before: float
    w_change: Floats
    b_change: float
    w: Floats
    b: float
    errors_before: int
    errors: int
    fixed: Ints
    broke: Ints
    alpha: int  # how many updates its row has caused, with this one
    _row_ids: Ints
    _is_one_update: bool

    def source_rows(self, rows: Ints) -> list[int]:
        """Row indices as the numbers that the source gives them."""
        return list(self._row_ids[rows].tolist())

    def __repr__(self) -> str:
        fixed, broke = (listed(self.source_rows(r)) or "none" for r in (self.fixed, self.broke))
        name = "Update" if self._is_one_update else "Step"
        epoch = "" if self.epoch is None else f" (epoch {self.epoch:,})"
        return (
            f"{name} {self.step:,}{epoch}: {self.row_name}, {self.label}, "
            f"x = {vector(self.x.tolist())}, y = {self.y:+d}\n"
            f"  score   {number(self.score_before)} -> {number(self.score_after)}\n"
            f"  w       {vector(self.w_before.tolist())} -> {vector(self.w.tolist())}\n"
            f"  b       {number(self.b_before)} -> {number(self.b)}\n"
            f"  errors  {self.errors_before:,} -> {self.errors:,}; fixed {fixed}; broke {broke}"
        )


def _about_row(data: Dataset, row: int) -> dict[str, Any]:
    if row < 0:
        return {
            "source_row": None,
            "row_name": "no one row",
            "label": "",
            "x": np.nan * data.X[0],
            "y": 0,
        }
    return {
        "source_row": int(data.row_ids[row]),
        "row_name": f"{data.row_word} {data.row_ids[row]}",
        "label": data.class_of(row),
        "x": data.X[row],
        "y": int(data.y[row]),
    }


class Updates:
    """Some of a history's updates, computed when asked for."""

    def __init__(self, history: Record, positions: range) -> None:
        self.history, self._positions = history, positions
        self._columns: dict[str, Numbers] = {}

    def __len__(self) -> int:
        return len(self._positions)

    def __repr__(self) -> str:
        shown = [repr(update) for update in self[:10]]
        more = ["…"] if len(self) > 10 else []
        return "\n".join([counted(len(self), self.history.step_noun), *shown, *more])

    @overload
    def __getitem__(self, key: str) -> Numbers: ...
    @overload
    def __getitem__(self, key: int) -> Update: ...
    @overload
    def __getitem__(self, key: slice) -> "Updates": ...
    def __getitem__(self, key: str | int | slice) -> "Numbers | Update | Updates":
        if isinstance(key, str):
            if key not in self._columns:
                self._columns[key] = frozen(self._column(key))
            return self._columns[key]
        if isinstance(key, slice):
            return Updates(self.history, self._positions[key])
        if not -len(self) <= operator.index(key) < len(self):
            raise IndexError(f"No position {key}: there are {counted(len(self), 'update')}.")
        return next(self._described(np.array([self._positions[key]])))

    def __iter__(self) -> Iterator[Update]:
        batch = max(1, 100_000 // max(self.history.data.X.shape))
        for first in range(0, len(self), batch):
            yield from self._described(np.array(self._positions[first : first + batch]))

    def _column(self, name: str) -> Numbers:
        history, span = self.history, self._positions
        positions = np.arange(span.start, span.stop, span.step)
        if name in ("w", "b"):
            part = slice(None, -1) if name == "w" else -1
            batches = np.array_split(positions + 1, len(positions) // 50_000 + 1)
            return np.concatenate([history.weights(steps)[:, part].copy() for steps in batches])
        if name in ("errors", "test_errors"):
            return history.errors_at(positions + 1, test=name == "test_errors")
        if name == "step":
            return positions + 1
        if name not in COLUMNS:
            raise KeyError(f"No column {name!r}. The columns are {listed(COLUMNS)}.")
        if name == "alpha":
            return history.own_alphas[positions].astype(np.int64)
        if name == "epoch" and not history.counts_epochs:
            raise KeyError("This log does not hold its epochs.")
        stored = history.update_epochs if name == "epoch" else history.rows
        return stored[positions].astype(np.int64)

    def _described(self, positions: Ints) -> Iterator[Update]:
        history, data = self.history, self.history.data
        rows = history.rows[positions]
        before, after = history.states(positions), history.states(positions + 1)
        old, new = history.weights_of(before), history.weights_of(after)
        change = history.changes(positions)
        was_wrong, is_wrong = history.wrong(before), history.wrong(after)
        old_scores, new_scores = history.scores(before, rows), history.scores(after, rows)
        for index, (position, row) in enumerate(
            zip(positions.tolist(), rows.tolist(), strict=True)
        ):
            yield Update(
                step=position + 1,
                epoch=history.epoch_of(position + 1),
                misclassified_idx=row,
                **_about_row(data, row),
                score_before=float(old_scores[index]),
                score_after=float(new_scores[index]),
                w_before=old[index, :-1],
                b_before=float(old[index, -1]),
                w_change=change[index, :-1],
                b_change=float(change[index, -1]),
                w=new[index, :-1],
                b=float(new[index, -1]),
                errors_before=int(np.count_nonzero(was_wrong[index])),
                errors=int(np.count_nonzero(is_wrong[index])),
                fixed=(was_wrong[index] > is_wrong[index]).nonzero()[0],
                broke=(is_wrong[index] > was_wrong[index]).nonzero()[0],
                alpha=int(history.own_alphas[position]),
                _row_ids=data.row_ids,
                _is_one_update=history.counts_updates,
            )

    def to_dataframe(self) -> "pd.DataFrame":
        """One row an update. The weights after it are in the columns w1, w2, ... and b."""
        import pandas as pd

        history, rows = self.history, self["misclassified_idx"]
        data, steps = history.data, self["step"]
        columns: dict[str, Any] = {
            "step": steps,
            **({"epoch": self["epoch"]} if history.counts_epochs else {}),
            "misclassified_idx": rows,
            data.row_word: np.append(data.row_ids, -1)[rows],
            "label": np.array([*data.class_names, ""], dtype=object)[
                np.append(data.y > 0, 2)[rows]
            ],
            "score_before": history.scores(history.states(steps - 1), rows),
            "score_after": history.scores(history.states(steps), rows),
            **{f"w{index + 1}": column for index, column in enumerate(self["w"].T)},
            "b": self["b"],
            "errors": self["errors"],
            "alpha": self["alpha"],
        }
        if data.test:
            columns["test_errors"] = self["test_errors"]
        return pd.DataFrame(columns)

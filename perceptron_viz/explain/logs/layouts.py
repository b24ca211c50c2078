"""The ways in which a log's numbers could be w and b, and where the run could have started."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints, any_in_row, spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import checked_dataset
from perceptron_viz.debug.account import Account
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain.logs.entries import Entries
from perceptron_viz.learn import rule
from perceptron_viz.learn.arithmetic import with_bias_input
from perceptron_viz.words.text import counted

CLEAR_STEP = 8  # times the rounding error. Coarser rounding would excuse any step.
_LARGE_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class LogView:
    """One way to see a log: as states with the bias last, the first of them the start."""

    data: Dataset
    states: Floats
    named: Ints  # the row that the log gives for each state, or -1
    layout: tuple[str, ...] = ()
    is_plain: bool = True  # False if it assumes something, such as a threshold
    start: str = "first"  # the first entry; or "zero" or "given", and then perhaps not logged
    first_entry: int = 1  # the place in the log of `states[0]`, which is 0 if it is not there
    rounding: float = 0.0

    @cached_property
    def X(self) -> Floats:
        return with_bias_input(self.data.X, True)

    @property
    def is_large(self) -> bool:
        return self.data.X.size > _LARGE_CELLS

    @cached_property
    def moves(self) -> Ints:
        """The places of the states that the next one differs from."""
        return np.flatnonzero(any_in_row(np.diff(self.states, axis=0)))

    def account_of(self, moves: Ints) -> Account:
        """Of some moves in a row. An entry that changes nothing may be a mere visit."""
        states = self.states[np.append(moves[:1] if len(moves) else 0, moves + 1)]
        return Account(self.X, self.data.y, states, self.rounding, self.named[moves + 1])

    @cached_property
    def account(self) -> Account:
        return self.account_of(self.moves)

    @cached_property
    def uncertainty(self) -> Floats:
        """For each state: how far each of its weights may be from the loop's own."""
        return Account(self.X, self.data.y, self.states, self.rounding).uncertainty

    @cached_property
    def is_exact(self) -> bool:
        """Whole numbers and halves add up exactly, so a score of 0 among them is a real one."""
        return not (self.rounding or (self.states[:2000] * 64 % 1).any() or _has_tenths(self.X))

    def last_errors(self, tie: int) -> int:
        return int(rule.is_mistake(self.data.y, self._last_scores, tie).sum())

    @cached_property
    def _last_scores(self) -> Floats:
        return np.asarray(rule.score(self.states[-1], self.X))

    @cached_property
    def ties(self) -> list[int]:
        """The tie rules. Any under which the log ends with no errors come first."""
        return sorted((0, 1, -1), key=lambda tie: self.last_errors(tie) > 0)

    @property
    def errors(self) -> int:
        return self.last_errors(self.ties[0])


def _has_tenths(X: Floats) -> bool:
    return bool((X[:2000] * 64 % 1).any())


def views(data: Dataset, entries: Entries, start: Floats | None, may_swap: bool) -> list[LogView]:
    """The plainest first. `start` is the caller's w and then b."""
    plain = [_checked_names(view) for view in _laid_out(data, entries, start)]
    others = [_as_threshold(view) for view in plain if view.states[:, -1].any()]
    if entries.is_threshold and others:
        plain, others = [replace(v, is_plain=True) for v in others], list(map(_assuming, plain))
    if may_swap:
        others += map(_with_classes_swapped, plain)
    if start is None and len(entries.w) > 3:
        others += map(_without_averaging, plain)
    if plain[0].is_large:  # each view is then slow to try, but the wrong ones stand out
        others = [view for view in others if view.errors <= min(each.errors for each in plain)]
    found = [each for view in (*plain, *others) for each in _starts(view, start is not None)]
    found += [_with_offset(view) for view in found if view.is_plain]
    table = entries.w if entries.b is None else np.column_stack([entries.w, entries.b])
    if rounding := rounding_of(table):
        found += [replace(view, rounding=rounding) for view in found]
    return found


def _laid_out(data: Dataset, entries: Entries, start: Floats | None) -> list[LogView]:
    w, b, named = entries.w, entries.b, entries.rows
    if start is not None:
        named = np.append(-1, named)
    if start is not None and len(start) == w.shape[1] + 1:  # it is laid out as an entry is
        w, b = np.vstack([start[:-1], w]), None if b is None else np.append(start[-1], b)
        start = None
    found = [
        LogView(each, states if start is None else np.vstack([start, states]), named, how)
        for each, states, how in _layouts(data, w, b)
    ]
    if not found:
        raise PerceptronVizError(
            f"The data has {counted(data.features, 'feature')}, but each entry of the log has "
            f"{counted(w.shape[1], 'weight')}{'' if b is None else ' and b'}."
        )
    return found


def _layouts(
    data: Dataset, w: Floats, b: Floats | None
) -> Iterator[tuple[Dataset, Floats, tuple[str, ...]]]:
    width, has_b = w.shape[1], b is not None and b.any()
    bias = np.zeros(len(w)) if b is None else b
    is_constant = (np.ptp(data.X, axis=0) == 0) & (np.abs(data.X[0]) == 1)
    if width == data.features > 1 and not has_b and len(data) > 2 and is_constant.sum() == 1:
        folded = w[:, is_constant] * data.X[0, is_constant]
        yield _without(data, is_constant), np.hstack([w[:, ~is_constant], folded]), ("ones",)
    elif width == data.features:
        yield data, np.column_stack([w, bias]), ("no_b",) if b is None else ()
    elif width == data.features + 1 and not has_b:
        yield data, np.roll(w, -1, axis=1), ("bias_first",)
        yield data, w, ("bias_last",)
    if width == len(data) and w.any() and (np.diff(w, axis=0, prepend=0) >= 0).all():
        signed = w * data.y
        bias = signed.sum(axis=1) if b is None else b
        yield data, np.column_stack([signed @ data.X, bias]), ("dual",)


def _without(data: Dataset, columns: Bools) -> Dataset:
    names = [name for name, is_out in zip(data.feature_names, columns, strict=True) if not is_out]
    X = data.X[:, ~columns]
    kept = checked_dataset(X, data.y, names, data.class_names, data.name, data.row_ids)
    return replace(kept, row_word=data.row_word, notes=data.notes, point_names=data.point_names)


def _assuming(view: LogView, *what: str) -> LogView:
    return replace(view, layout=(*view.layout, *what), is_plain=False)


def _as_threshold(view: LogView) -> LogView:
    states = np.column_stack([view.states[:, :-1], 0 - view.states[:, -1]])
    return _assuming(replace(view, states=states), "threshold")


def _with_offset(view: LogView) -> LogView:
    """A loop that says +1 from a score of 0.5 up is the rule, with b lower by as much."""
    states = view.states - 0.5 * np.eye(view.states.shape[1])[-1]
    return _assuming(replace(view, states=states), "offset")


def _with_classes_swapped(view: LogView) -> LogView:
    test = view.data.test and replace(view.data.test, y=-view.data.test.y)
    data = replace(view.data, y=-view.data.y, class_names=view.data.class_names[::-1], test=test)
    return _assuming(replace(view, data=data), "classes_swapped")


def _without_averaging(view: LogView) -> LogView:
    """If entry k is the mean of k states, then k times it is their running sum."""
    sums = view.states * np.arange(1, len(view.states) + 1)[:, None]
    states, noise = np.diff(sums, axis=0, prepend=0), 1e-13 * np.abs(sums).max()
    states[np.abs(states) < noise] = 0
    is_new = np.append(True, any_in_row(np.abs(np.diff(states, axis=0)) > noise))
    states = states[is_new][np.cumsum(is_new) - 1]
    return _assuming(replace(view, states=states), "running_average")


def _checked_names(view: LogView) -> LogView:
    """Row numbers may count from 1. Those of a shuffled copy are not the rows that moved w."""
    if (view.named < 0).all():
        return view
    moves = view.moves[view.named[view.moves + 1] >= 0][:200]
    changes = (view.states[moves + 1] - view.states[moves])[:, :-1]
    for first, said in (0, ()), (1, ("rows_from_one",)):
        named = np.maximum(view.named - first, -1)
        if named.max() < len(view.data):
            x = view.data.X[named[moves + 1]]
            lengths = np.linalg.norm(changes, axis=1) * np.linalg.norm(x, axis=1)
            is_along = np.abs((changes * x).sum(axis=1)) >= 0.9999 * lengths
            if 4 * np.count_nonzero(is_along) >= 3 * len(moves):
                return replace(view, named=named, layout=(*view.layout, *said))
    return replace(view, named=np.full(len(view.named), -1), layout=(*view.layout, "unnamed"))


def _starts(view: LogView, is_given: bool) -> list[LogView]:
    if is_given:
        unlogged = replace(view, start="given", first_entry=0)
    else:
        states, named = np.vstack([0 * view.states[0], view.states]), np.append(-1, view.named)
        unlogged = replace(view, states=states, named=named, start="zero", first_entry=0)
    if not np.allclose(unlogged.states[1], unlogged.states[0], rtol=1e-6, atol=0):
        return [unlogged] if is_given else [unlogged, view]
    # The first entry is the start, or a visit that changed nothing.
    logged = replace(unlogged, states=unlogged.states[1:], named=unlogged.named[1:], first_entry=1)
    return [logged, unlogged] if logged.named[0] < 0 else [unlogged, logged]


def rounding_of(table: Floats) -> float:
    """Half of the last place that the log prints, if its changes are large beside that."""
    values = table[spread_sample(len(table), 2 + 600 // table.shape[1])].ravel()
    texts = [np.format_float_scientific(value).split("e") for value in np.abs(values[values != 0])]
    if not texts:
        return 0.0
    powers = np.array([int(power) for _, power in texts])
    decimals = np.array([len(digits) - 2 for digits, _ in texts])
    # The coarser of a fixed number of decimals, and of four or more significant digits.
    place = max(int((powers - decimals).min()), int(powers.max()) - max(int(decimals.max()), 3))
    rounding = 0.5 * 10.0**place
    changes = np.abs(np.diff(table[:2000], axis=0, prepend=0)).max(axis=1)
    is_clear = changes.any() and np.median(changes[changes > 0]) >= CLEAR_STEP * rounding
    return rounding if is_clear and decimals.max() < 8 else 0.0

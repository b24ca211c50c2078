"""The ways in which a log's numbers could be w and b, and where the run could have started."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints, any_in_row
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import checked_dataset
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain.logs.entries import Entries
from perceptron_viz.explain.logs.precision import Precision, is_dyadic, precisions
from perceptron_viz.learn import rule
from perceptron_viz.learn.arithmetic import with_bias_input
from perceptron_viz.words.text import counted

# A bug is never sought under these: each is itself an assumption about what the log means.
_GENEROUS = {"threshold", "classes_swapped", "running_average", "no_b", "offset"}
_MOST_CANDIDATES = 300
_LARGE_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class View:
    """One way to see a log: as states with the bias last, the first of them the start."""

    data: Dataset
    states: Floats
    named: Ints  # the row that the log gives for each state, or -1
    layout: tuple[str, ...] = ()
    start: str = "first"  # the first entry; or "zero" or "given", and then perhaps not logged
    first_entry: int = 1  # the number in the log of `states[0]`, which is 0 if it is not there
    counts_epochs: bool = False  # a hint, since some loops call each visit an epoch

    @cached_property
    def X(self) -> Floats:
        return with_bias_input(self.data.X, True)

    @cached_property
    def moves(self) -> Ints:
        """The positions of the states that the next one differs from."""
        return np.flatnonzero(any_in_row(np.diff(self.states, axis=0)))

    @cached_property
    def precisions(self) -> list[Precision]:
        return precisions(self.states, self.data.X)

    @cached_property
    def usual_change(self) -> float:
        changes = np.abs(self.states[self.moves + 1] - self.states[self.moves]).max(axis=1)
        return float(np.median(changes)) if len(changes) else 0.0

    @cached_property
    def ties(self) -> list[int]:
        """Those worth trying. The first is the one under which the log ends with fewest errors."""
        y, scores = self.data.y, rule.score(self.states[-1], self.X)
        ties = sorted((0, 1, -1), key=lambda tie: rule.is_mistake(y, scores, tie).sum())
        can_tell = not any_in_row(self.states).all() or is_dyadic(self.states, self.X)
        return ties if can_tell or (rule.score(self.states[0], self.X) == 0).any() else ties[:1]

    @cached_property
    def last_errors(self) -> int:
        """Under the kindest tie rule."""
        scores = rule.score(self.states[-1], self.X)
        return int(rule.is_mistake(self.data.y, scores, self.ties[0]).sum())

    @cached_property
    def _directions(self) -> Floats:
        lengths = np.linalg.norm(self.data.X, axis=1, keepdims=True)
        return np.asarray(self.data.X / np.where(lengths > 0, lengths, 1))

    def alignments(self, changes: Floats) -> Floats:
        """Changes x rows: highest where the change in w points along the row, or against it."""
        return np.asarray(np.abs(changes[..., :-1] @ self._directions.T))

    def rows_along(self, change: Floats) -> Ints:
        """The rows worth trying as the cause of a change."""
        if len(self.X) <= _MOST_CANDIDATES or self.data.features == 1 or not change[:-1].any():
            return np.arange(len(self.X))
        return np.sort(
            np.argpartition(-self.alignments(change), _MOST_CANDIDATES)[:_MOST_CANDIDATES]
        )

    @property
    def is_literal(self) -> bool:
        return not _GENEROUS.intersection(self.layout)


def views(data: Dataset, entries: Entries, start: Floats | None, may_swap: bool) -> list[View]:
    """The plainest first. `start` is the caller's, laid out as an entry is."""
    w, b, named = entries.w, entries.b, entries.rows
    if start is not None:
        w, named = np.vstack([start[:-1], w]), np.append(-1, named)
        b = None if b is None else np.append(start[-1], b)
    plain = [View(each, states, named, how) for each, states, how in _layouts(data, w, b)]
    if not plain:
        raise PerceptronVizError(
            f"The data has {counted(data.features, 'feature')}, but each entry of the log has "
            f"{counted(w.shape[1], 'weight')}{'' if b is None else ' and b'}."
        )
    plain = [replace(view, counts_epochs=entries.counts_epochs) for view in plain]
    found = [*plain, *(_as_threshold(view) for view in plain if view.states[:, -1].any())]
    if may_swap:
        found += map(_with_classes_swapped, plain)
    if start is None and len(w) > 3:
        found += map(_without_averaging, plain)
    if data.X.size > _LARGE_CELLS:  # each view is then slow to try, but the wrong ones stand out
        fewest = min(view.last_errors for view in found)
        found = [view for view in found if view.last_errors <= 1.1 * fewest or not view.layout]
    started = [each for view in found for each in _starts(_checked_names(view), start)]
    return [*started, *(_with_offset(view) for view in started if view.is_literal)]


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


def _as_threshold(view: View) -> View:
    states = np.column_stack([view.states[:, :-1], 0 - view.states[:, -1]])
    return replace(view, states=states, layout=(*view.layout, "threshold"))


def _with_offset(view: View) -> View:
    """A loop that says +1 from a score of 0.5 up is the rule, with b lower by as much."""
    states = view.states - 0.5 * np.eye(view.states.shape[1])[-1]
    return replace(view, states=states, layout=(*view.layout, "offset"))


def _with_classes_swapped(view: View) -> View:
    test = view.data.test and replace(view.data.test, y=-view.data.test.y)
    data = replace(view.data, y=-view.data.y, class_names=view.data.class_names[::-1], test=test)
    return replace(view, data=data, layout=(*view.layout, "classes_swapped"))


def _without_averaging(view: View) -> View:
    """If entry k is the mean of k states, then k times it is their running sum."""
    sums = view.states * np.arange(1, len(view.states) + 1)[:, None]
    states, noise = np.diff(sums, axis=0, prepend=0), 1e-13 * np.abs(sums).max()
    states[np.abs(states) < noise] = 0
    is_new = np.append(True, np.abs(np.diff(states, axis=0)).max(axis=1) > noise)
    states = states[is_new][np.cumsum(is_new) - 1]
    return replace(view, states=states, layout=(*view.layout, "running_average"))


def _checked_names(view: View) -> View:
    """Numbers that count from 1, or within a shuffled copy, are not the rows that moved w."""
    moves = view.moves[view.named[view.moves + 1] >= 0][:200]
    change = (view.states[moves + 1] - view.states[moves])[:, :-1]
    x = view.data.X[view.named[moves + 1]]
    lengths = np.linalg.norm(change, axis=1) * np.linalg.norm(x, axis=1)
    is_along = np.abs((change * x).sum(axis=1)) >= 0.99 * lengths
    if 4 * np.count_nonzero(is_along) >= 3 * len(moves):
        return view
    return replace(view, named=np.full(len(view.named), -1), layout=(*view.layout, "unnamed"))


def _starts(view: View, given: Floats | None) -> Iterator[View]:
    if given is None:
        states, named = np.vstack([0 * view.states[0], view.states]), np.append(-1, view.named)
        unlogged = replace(view, states=states, named=named, start="zero", first_entry=0)
    else:
        unlogged = replace(view, start="given", first_entry=0)
    logged = replace(unlogged, states=unlogged.states[1:], named=unlogged.named[1:], first_entry=1)
    error = view.precisions[-1].error(logged.states[0]) if given is not None else 0
    if (np.abs(logged.states[0] - unlogged.states[0]) <= error).all():
        yield from (logged, unlogged) if logged.named[0] < 0 else (unlogged, logged)
        return
    yield unlogged
    # Weights that never change and are right could be one array, logged again and again.
    if given is None and (len(view.moves) or (view.last_errors and len(view.states) > 1)):
        yield view

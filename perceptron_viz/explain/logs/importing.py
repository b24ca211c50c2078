"""`import_run`: someone else's log as a History, with what the audit found of it."""

import os
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.data.columns import default_names
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import as_dataset, checked_dataset
from perceptron_viz.data.points import as_points
from perceptron_viz.data.signs import label_order
from perceptron_viz.errors import PerceptronVizError, real_number
from perceptron_viz.explain.logs.entries import Entries, read_entries
from perceptron_viz.explain.logs.layouts import views
from perceptron_viz.explain.logs.outcome import outcome_of
from perceptron_viz.explain.logs.reading import Reading, reading_of
from perceptron_viz.explain.logs.stepwise import Match
from perceptron_viz.learn.history import History, ImportedHistory
from perceptron_viz.learn.record import Code
from perceptron_viz.learn.settings import TIES, Settings
from perceptron_viz.progress import working


@working("Auditing the log")
def import_run(
    X: Any,
    y: Any = None,
    log: Any = None,
    *,
    w: Any = None,
    b: Any = None,
    misclassified_idx: Any = None,
    step: Any = None,
    eta: float | None = None,
    initial_w: Any = None,
    initial_b: float = 0.0,
) -> History:
    """A history from your own perceptron's weights, kept at each update, visit or epoch.

    Give the data as for `fit`. docs/logs.md lists the forms of a log.
    """
    if isinstance(X, Dataset) and log is None:
        y, log = None, y
    data = _as_data(X, y)
    if isinstance(log, str | os.PathLike):
        from perceptron_viz.data.tables.log_table import read_log

        log = read_log(log)
    given = {"w": w, "b": b, "misclassified_idx": misclassified_idx, "step": step}
    entries = read_entries(log, given, data.feature_names, len(data))
    eta = None if eta is None else real_number("eta", eta, *limits.ETA)
    # Which of two names is +1 is only our convention, but numbers speak for themselves.
    may_swap = [label_order(name)[1] for name in data.class_names] not in ([-1, 1], [0, 1])
    may_swap = may_swap and data.class_names[1].lower() != "true"
    start = _start(entries, data, initial_w, initial_b)
    found = outcome_of(views(data, entries, start, may_swap), eta, entries.is_one_array)
    return _history(found.match, reading_of(found, len(entries.w), eta), entries)


def import_states(data: Dataset, states: Floats, code: Code) -> History:
    """A traced program's start and updates. There is no doubt about what these numbers mean."""
    after = states[1:] if len(states) > 1 else states
    entries = read_entries(
        None, {"w": after[:, :-1], "b": after[:, -1]}, data.feature_names, len(data)
    )
    found = outcome_of(
        views(data, entries, states[0], may_swap=False)[:1], None, is_one_array=False
    )
    history = _history(found.match, reading_of(found, len(after), None), entries)
    assert history.entries is not None
    history.code = replace(
        code, lines=np.append(code.lines, 0)[history.entries - 1].astype(int).tolist()
    )
    return history


def _as_data(X: Any, y: Any) -> Dataset:
    """As `fit` takes it; or with a column for each point; or of one class, as in an exercise."""
    if isinstance(X, Dataset) or y is None:
        return as_dataset(X, y)
    points, labels = as_points(X), np.asarray(y)
    if labels.ndim == 2 and len(labels) == 1:
        is_transposed, labels = labels.size == points.shape[1], labels[0]
    else:
        is_transposed = len(points) != labels.size == points.shape[1]
    if is_transposed:
        X = points = points.T
    is_signed = labels.dtype.kind in "iufb" and labels.size == len(points)
    if is_signed and np.unique(labels).tolist() in ([-1], [0], [1]):
        signs, names = np.where(labels.ravel() > 0, 1, -1), default_names(points.shape[1])
        return checked_dataset(points, signs, names, ["-1", "+1"], "data", np.arange(len(signs)))
    return as_dataset(X, labels if is_transposed or np.ndim(y) == 2 else y)


def _start(entries: Entries, data: Dataset, initial_w: Any, initial_b: float) -> Floats | None:
    """Its w, with a weight for each feature or laid out as an entry's, and then its b."""
    given = Settings(initial_w=initial_w, initial_b=np.ravel(initial_b)[0].item())
    if given.initial_w is None and not given.initial_b:
        return None
    width = entries.w.shape[1]
    is_apart = width == data.features + 1 and len(given.initial_w or ()) != width
    if given.initial_b and entries.b is None and not is_apart:
        raise PerceptronVizError(
            "initial_b is given, but the log has no b of its own. Log b too or, if the bias is "
            "one of the weights, put it in initial_w."
        )
    return np.array(given.start(data.features if is_apart else width))


def _history(match: Match, reading: Reading, entries: Entries) -> History:
    states, logged = match.states, match.places + match.view.first_entry - 1
    # A fixed order lets the run be called a cycle, so it is claimed only for the rule itself.
    settings = Settings(
        eta=float(np.clip(reading.eta or 1.0, *limits.ETA)),
        order=match.order if reading.is_the_rule and match.order != "any" else "random",
        ties=next(name for name, tie in TIES.items() if tie == match.tie),
        initial_w=tuple(states[0, :-1]),
        initial_b=states[0, -1],
        bias=reading.cause != "no_bias",
    )
    update_epochs, epochs = _epochs(match, entries, logged)
    return ImportedHistory(
        match.view.data,
        settings,
        match.rows,
        states,
        reading=asdict(reading),
        entries=entries.numbers[logged],
        update_epochs=update_epochs,
        epochs=epochs,
        stop_reason="end_of_log",
    )


def _epochs(match: Match, entries: Entries, logged: Ints) -> tuple[Ints, int]:
    """Each step's epoch, and their number. Both are 0 where the log does not hold them."""
    view, size = match.view, len(match.view.X)
    if entries.epochs is not None:
        from_one = entries.epochs + (entries.epochs[view.first_entry :].min(initial=1) == 0)
        return from_one[logged], int(from_one[-1])
    if match.loop.name == "rule" and match.visits is not None and match.kind != "update":
        # A first entry that is read as the start may itself be the end of an epoch.
        is_counted = match.kind == "visit" or view.start != "first"
        if is_counted and match.visits[-1] % size == 0:
            return match.visits[:-1] // size + 1, int(match.visits[-1] // size)
    return np.zeros(len(logged), dtype=np.int64), 0

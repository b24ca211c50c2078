"""`import_run`: someone else's log as a History, under the reading that explains it."""

import os
from dataclasses import asdict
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
from perceptron_viz.explain.logs.attempt import Trail
from perceptron_viz.explain.logs.entries import Entries, read_entries
from perceptron_viz.explain.logs.explanation import Explanation
from perceptron_viz.explain.logs.layouts import views
from perceptron_viz.explain.logs.reading import Reading
from perceptron_viz.explain.logs.search import explain
from perceptron_viz.learn.history import History, ImportedHistory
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

    Give the data as for `fit`. docs/your-own-perceptron.md lists the forms of a log.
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
    found = explain(views(data, entries, start, may_swap), eta, entries.is_one_array)
    return _history(found, Reading.of(found, len(entries.w), eta))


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
    """Laid out as an entry is: its w, and then its b."""
    if initial_w is None and not initial_b:
        return None
    width = entries.w.shape[1]
    start = Settings(initial_w=initial_w, initial_b=np.ravel(initial_b)[0].item())
    if start.initial_w is not None and len(start.initial_w) == data.features != width:
        raise PerceptronVizError(
            f"The log's entries have {width} weights, so give initial_w the same way."
        )
    return np.array(start.start(width))


def _history(found: Explanation, reading: Reading) -> History:
    trail, view = found.trail, found.trail.attempt.view
    # A fixed order lets the run be called a cycle, so it is claimed only for the rule itself.
    settings = Settings(
        eta=float(np.clip(reading.eta or 1.0, *limits.ETA)),
        order=trail.order if reading.is_the_rule and trail.order != "any" else "random",
        ties=next(name for name, tie in TIES.items() if tie == trail.attempt.tie),
        initial_w=tuple(trail.states[0, :-1]),
        initial_b=trail.states[0, -1],
        bias=found.cause != "no_bias",
        update_margin=reading.margin,
    )
    epochs, count = _epochs(trail)
    return ImportedHistory(
        view.data,
        settings,
        trail.rows,
        trail.states,
        reading=asdict(reading),
        entries=trail.places + view.first_entry,
        update_epochs=epochs,
        epochs=count,
        stop_reason="end_of_log",
    )


def _epochs(trail: Trail) -> tuple[Ints, int]:
    """Each update's epoch, and their number."""
    size = len(trail.attempt.view.X)
    if trail.visits is not None:
        return trail.visits[:-1] // size + 1, -(-int(trail.visits[-1]) // size)
    if trail.kind == "visit":
        return (trail.places - 1) // size + 1, -(-(len(trail.attempt.view.states) - 1) // size)
    epochs = trail.places if (trail.rows < 0).all() or trail.order == "restart" else None
    if epochs is None:
        epochs = np.cumsum(np.diff(trail.rows, prepend=size) <= 0)
    return epochs, int(epochs.max(initial=0))

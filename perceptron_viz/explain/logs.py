"""Turning someone else's log of w and b into a History."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats, Ints, any_in_row
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import as_dataset
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain.proofs import signed_rows
from perceptron_viz.learn.history import History, ImportedHistory
from perceptron_viz.learn.settings import TIES, Settings
from perceptron_viz.words.text import counted

ALIASED_NOTE = "Every entry of the log's w is the same array."


def import_run(
    X: Any,
    y: Any = None,
    log: Mapping[str, Any] | None = None,
    *,
    w: Any = None,
    b: Any = None,
    misclassified_idx: Any = None,
    step: Any = None,
    eta: float | None = None,
    initial_w: Any = None,
    initial_b: float = 0.0,
) -> History:
    """Build a history from your own perceptron's weights after each update.

    Give the data as for `fit`, and the log as a dict or as keywords. `audit` then checks it.
    """
    if isinstance(X, Dataset) and log is None and isinstance(y, Mapping):
        y, log = None, y
    data = as_dataset(X, y)
    if log is not None and not hasattr(log, "keys"):
        raise PerceptronVizError(f"The log must be a dict of lists, not {type(log).__name__}.")
    given = {"w": w, "b": b, "misclassified_idx": misclassified_idx, "step": step}
    given |= {key: log[key] for key in given if log is not None and key in log}
    states, rows = _columns(data, given)
    notes = [ALIASED_NOTE] if _is_aliased(given["w"]) else []

    if initial_w is not None or initial_b:
        start = np.array(Settings(initial_w=initial_w, initial_b=initial_b).start(data.features))
    elif notes or _could_be_first_update(data, states[0], rows[0]):
        start = np.zeros(data.features + 1)
    else:
        start, states, rows = states[0], states[1:], rows[1:]
        notes.append("The log's first entry is taken as the starting weights.")
    states, rows = _without_mere_visits(data, np.vstack([start, states]), rows, bool(notes))
    changes = np.diff(states, axis=0)
    rows = _with_missing_rows(data, states, changes, rows)

    settings = Settings(
        eta=_usual_step_size(data, changes, rows) if eta is None else eta,
        order="random",
        initial_w=tuple(start[:-1]),
        initial_b=start[-1],
    )
    data = replace(data, notes=(*data.notes, *notes))
    return _with_matching_order(data, settings, states, rows)


def _columns(data: Dataset, given: dict[str, Any]) -> tuple[Floats, Ints]:
    """The logged states, bias last, and their rows (-1 where the log names none)."""
    if given["w"] is None or given["b"] is None:
        raise PerceptronVizError("A log needs both w and b, with one entry for each update.")
    try:
        w, b = np.array(list(given["w"]), dtype=float), np.ravel(np.array(given["b"], dtype=float))
        named = (
            [None] * len(b) if given["misclassified_idx"] is None else given["misclassified_idx"]
        )
        rows = np.nan_to_num(np.ravel(np.array(named, dtype=float)), nan=-1)
        steps = np.arange(len(b)) if given["step"] is None else np.array(given["step"], dtype=float)
    except (TypeError, ValueError):
        raise PerceptronVizError("The log's entries must be numbers, in equal shapes.") from None
    if not len(b) or w.size != len(b) * data.features or len(w) != len(b):
        raise PerceptronVizError(
            f"The log has {counted(len(b), 'value')} of b and the data has "
            f"{counted(data.features, 'feature')}, but w has shape {w.shape}."
        )
    if len(rows) == len(b) - 1:  # the starting weights were logged, and have no row
        rows = np.append(-1, rows)
    if len(rows) != len(b) or steps.size not in (len(b), len(b) - 1):
        raise PerceptronVizError("The log's misclassified_idx and step must be as long as its b.")
    if np.any(np.diff(np.ravel(steps)) < 0):
        raise PerceptronVizError("The log's step goes backwards: give one run, in order.")
    if np.any((rows < -1) | (rows >= len(data)) | (rows != np.floor(rows))):
        raise PerceptronVizError(f"misclassified_idx must run from 0 to {len(data) - 1:,}.")
    states = np.column_stack([w.reshape(len(b), -1), b])
    unusable = ~(np.abs(states) <= limits.MAGNITUDE).all(axis=1)
    if unusable.any():
        raise PerceptronVizError(f"Entry {unusable.argmax()} of the log is NaN or has overflowed.")
    return states, rows.astype(np.int64)


def _is_aliased(entries: Any) -> bool:
    return isinstance(entries, list) and len(entries) > 1 and all(
        np.ndim(entry) and (entry is entries[0] or np.shares_memory(entry, entries[0]))
        for entry in entries
    )  # fmt: skip


def _cosines(vectors: Floats, others: Floats) -> Floats:
    def unit(values: Floats) -> Floats:
        lengths = np.linalg.norm(values, axis=1, keepdims=True)
        return np.asarray(values / np.where(lengths > 0, lengths, 1))

    return unit(vectors) @ unit(others).T


def _could_be_first_update(data: Dataset, state: Floats, row: int) -> bool:
    """From zero, even a faulty first update leaves w along one of the rows."""
    points = data.X if row < 0 else data.X[[row]]
    if not state[:-1].any():
        return row >= 0 or bool(state[-1])
    w = state[:-1]
    nearest = points[np.abs(_cosines(w[None], points))[0].argmax()]
    along = nearest * (w @ nearest) / max(nearest @ nearest, 1e-300)
    return bool(np.linalg.norm(w - along) <= 1e-6 * np.linalg.norm(w))


def _without_mere_visits(
    data: Dataset, states: Floats, rows: Ints, has_start: bool
) -> tuple[Floats, Ints]:
    """Drop entries that only record a visit to a correct row, as per-sample logs do."""
    changes = np.diff(states, axis=0)
    unchanged = ~any_in_row(changes)
    signed_scores = data.y[rows] * ((states[:-1, :-1] * data.X[rows]).sum(axis=1) + states[:-1, -1])
    named_and_right = (rows >= 0) & (signed_scores >= -1e-9 * np.abs(states[:-1]).sum(axis=1))
    # If no negative row ever moves the weights, the idle entries are themselves the fault.
    final_scores = data.y * (data.X @ states[-1, :-1] + states[-1, -1])
    learns = bool((changes[:, -1] < 0).any() or final_scores.min() >= 0) and bool(changes.any())
    idle = unchanged & np.where(rows < 0, learns, named_and_right & (learns | (signed_scores > 0)))
    if has_start and len(idle) and rows[0] < 0:
        idle[0] = unchanged[0]
    return states[np.append(True, ~idle)], rows[~idle]


def _with_missing_rows(data: Dataset, states: Floats, changes: Floats, rows: Ints) -> Ints:
    """For each unnamed update, the row that best explains it."""
    rows, missing = rows.copy(), np.flatnonzero(rows < 0)
    signed = signed_rows(data.X, data.y)
    lengths = np.linalg.norm(data.X, axis=1)
    for part in np.array_split(missing, len(missing) * len(data) // 1_000_000 + 1):
        change, before = changes[part], states[part]
        along = np.abs(_cosines(change[:, :-1], data.X))
        along[:, lengths == 0] = ~change[:, :-1].any(axis=1, keepdims=True)
        # The direction of w's change decides. Among parallel rows the bias does, then being wrong.
        is_parallel = along >= along.max(axis=1, keepdims=True) - 1e-10
        is_whole = _cosines(change, signed) >= 1 - 1e-10
        fit = 4 * is_parallel + 2 * is_whole + (before @ signed.T <= 0)
        idle = ~any_in_row(change)
        fit[idle] = 2 * np.less_equal(before[idle] @ signed.T, 0) + (data.y < 0)
        rows[part] = fit.argmax(axis=1)
    return rows


def _usual_step_size(data: Dataset, changes: Floats, rows: Ints) -> float:
    """The learning rate, read from the first update that moves w."""
    lengths, moves = np.linalg.norm(data.X[rows], axis=1), np.linalg.norm(changes[:, :-1], axis=1)
    usable = np.flatnonzero((lengths > 0) & (moves > 0))
    sizes = moves[usable] / lengths[usable] if len(usable) else np.abs(changes[:, -1])
    sizes = sizes[sizes > 0]
    return float(f"{np.clip(sizes[0], *limits.ETA):.7g}") if len(sizes) else 1.0


def _with_matching_order(data: Dataset, settings: Settings, states: Floats, rows: Ints) -> History:
    """Adopt a fixed order and a tie rule only if they would have chosen every logged row."""
    epochs = np.cumsum(np.diff(rows, prepend=len(data)) <= 0, dtype=np.int64)

    def history(chosen: Settings) -> History:
        count = int(epochs.max(initial=0))
        return ImportedHistory(
            data, chosen, rows, states, update_epochs=epochs, epochs=count, stop_reason="end_of_log"
        )

    for order in ("cyclic", "restart"):
        for ties in TIES:
            candidate = history(replace(settings, order=order, ties=ties))
            if _picks_the_same_rows(candidate):
                return candidate
    candidates = [history(replace(settings, ties=ties)) for ties in TIES]
    return min(candidates, key=lambda run: run.errors_at([len(run)])[0] > 0)


def _picks_the_same_rows(history: History) -> bool:
    size, rows = len(history.data), history.rows
    starts = np.zeros_like(rows) if history.settings.restarts else np.pad(rows[:-1] + 1, (1, 0))
    batch = max(1, 200_000 // size)
    for first in range(0, len(rows), batch):
        part = slice(first, min(first + batch, len(rows)))
        wrong = history.wrong(history.states_between(first, part.stop - 1))
        wait = np.where(wrong, (np.arange(size) - starts[part, None]) % size, size)
        if np.any((wait.argmin(axis=1) != rows[part]) | ~wrong.any(axis=1)):
            return False
    return True

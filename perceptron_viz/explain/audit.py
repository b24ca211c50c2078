"""Checking an imported run against the perceptron rule, and naming the likely bug."""

from dataclasses import dataclass

import numpy as np

from perceptron_viz.arrays import Bools, Floats
from perceptron_viz.explain.logs import ALIASED_NOTE
from perceptron_viz.learn.history import History, as_history
from perceptron_viz.words.messages import Message, message
from perceptron_viz.words.text import vector

_PRECISION = 1e-6  # logs kept in single precision pass


@dataclass(frozen=True)
class Audit:
    ok: bool
    finding: Message
    update: int | None = None  # the first that breaks the rule, counting from 1
    cause: str | None = None
    faulty_updates: int = 0

    @property
    def message(self) -> str:
        return str(self.finding)

    def __str__(self) -> str:
        return self.message


def audit(history: History) -> Audit:
    """Find the first update that breaks the rule. Any order of rows and any eta are allowed."""
    history = as_history(history)
    eta = history.settings.eta
    faulty: list[int] = []
    if history.is_imported:
        logged = history.states_between(0, len(history))
        before, after, signed = logged[:-1], logged[1:], history.signed_rows[history.rows]
        doubt = _PRECISION * 0.1 * np.abs(before * signed).sum(axis=1)
        was_right = (before * signed).sum(axis=1) > doubt
        fits = _close(
            after - before, history.corrections(history.rows), _tolerance(before, after)
        ).all(axis=1)
        faulty = np.flatnonzero(was_right | ~fits).tolist()
    if not faulty:
        return Audit(True, message("audit.holds", updates=len(history), eta=eta))

    update, cause = history[faulty[0]], _cause(history, faulty[0])
    due = history.corrections(history.rows[faulty[:1]])[0]
    row = history.data.name_rows([update.misclassified_idx])
    if cause == "correct_row":
        detail = message("audit.was_right", row=row, score=update.score_before, y=f"{update.y:+d}")
    else:
        detail = message(
            "audit.other_change",
            row=row,
            due_w=vector(due[:-1].tolist()),
            due_b=due[-1],
            w=vector(update.w_change.tolist()),
            b=update.b_change,
        )
    why = message(f"audit.cause.{cause}")
    finding = message("audit.breaks", step=update.step, detail=detail, cause=why)
    return Audit(False, finding, update.step, cause, len(faulty))


def _tolerance(before: Floats, after: Floats) -> Floats:
    return np.asarray(_PRECISION * np.maximum(np.abs(before), np.abs(after)))


def _close(actual: Floats, expected: Floats, tolerance: Floats) -> Bools:
    return np.abs(actual - expected) <= tolerance + _PRECISION * np.abs(expected)


def _cause(history: History, position: int) -> str:
    states = history.states_between(0, len(history))
    w_never_varies = len(history) > 1 and bool((states[1:, :-1] == states[1, :-1]).all())
    change, tolerance = states[position + 1] - states[position], _tolerance(
        states[position], states[position + 1]
    )  # fmt: skip
    row = history.rows[position]
    due, x = history.corrections(np.array([row]))[0], history.data.X[row]
    negatives = history.data.y[history.rows] < 0
    negatives_do_nothing = not np.diff(states, axis=0)[negatives].any()

    if ALIASED_NOTE in history.data.notes or (w_never_varies and np.ptp(states[1:, -1]) > 0):
        return "aliased"
    if not change.any() and negatives[position] and negatives_do_nothing:
        return "zero_one_labels"
    if _close(change, due, tolerance).all():
        return "correct_row"
    if _close(change, -due, tolerance).all():
        return "flipped_sign"
    if _close(change, due, tolerance)[:-1].all():
        return _bias_cause(history, change[-1], due[-1], x, tolerance[-1:])
    if _close(change, -due, tolerance)[:-1].all():
        return "flipped_sign"
    resized = due * change[-1] / due[-1]
    return "step_size" if change.any() and _close(change, resized, tolerance).all() else "unknown"


def _bias_cause(history: History, moved: float, due: float, x: Floats, tolerance: Floats) -> str:
    if not np.ptp(history.states_between(0, len(history))[:, -1]):
        return "missing_bias"
    if _close(np.array([moved]), due * np.append(x, x.sum()), tolerance).any():
        return "bias_times_feature"
    if _close(np.array([moved]), np.array([-due]), tolerance).all():
        return "flipped_sign"
    return "bias_step" if moved else "missing_bias"

"""A diagnosis as messages."""

from typing import TYPE_CHECKING

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.explain.printing import faithful_texts, texts_for_state
from perceptron_viz.words.messages import Message, message
from perceptron_viz.words.text import number, vector

if TYPE_CHECKING:
    from perceptron_viz.explain.diagnosis import Diagnosis

_MOST_PRINTED_WEIGHTS = 100
_MOST_CYCLE_STATES = 12


def headline(found: "Diagnosis") -> Message:
    if found.cycle_period:
        return message("verdict.cycles", period=found.cycle_period)
    if found.verdict == "converged" and not found.updates:
        return message("verdict.at_once")
    return message(f"verdict.{found.verdict}", updates=found.updates)


def boundary_word(data: Dataset) -> Message:
    return message("name.flat" if data.features <= 2 else "name.wide")


def reason(found: "Diagnosis") -> Message:
    """One sentence on why the verdict holds."""
    if found.verdict == "converged":
        return message("reason.converged", rows=found.samples)
    if found.witness:
        key = "overlap"
    elif not found.separable:
        key = "too_close"
    elif found.cycle:
        key = "swallowed"
    elif found.breaks_rule:
        key = "faulty"
    else:
        key = "too_slow" if found.updates_needed is None else "runs_on"
    return message(f"reason.{key}", line=boundary_word(found.history.data), limit=limits.UPDATES)


def outcome(found: "Diagnosis") -> list[Message]:
    """Why it stopped, and with which weights."""
    why = message(f"stop.{found.stop_reason}", limit=limits.UPDATES)
    weights = _answer(found, found.history.data.X, np.append(found.w, found.b))
    key = "report.answer" if found.pocket_update is None else "report.pocket"
    return [
        message("report.stopped", updates=found.updates, epochs=found.epochs, why=why),
        message(key, weights=weights, errors=found.errors, step=found.pocket_update),
        *([found.audit.finding] if found.audit else []),
    ]


def brief(found: "Diagnosis") -> str:
    """What happened, without the figures that need the margin."""
    data = found.history.data
    negative, positive = data.class_names
    size = {"rows": len(data), "features": data.features}
    verdict = {"headline": headline(found), "verdict": found.verdict, "reason": reason(found)}
    lines = [
        message("report.data", title=data.title, positive=positive, negative=negative, **size),
        message("report.verdict", **verdict),
        *outcome(found),
        *(f"- {advice}" for advice in found.advice),
    ]
    return "\n".join(map(str, lines))


def full(found: "Diagnosis") -> str:
    lines = [brief(found), "", *map(str, evidence(found))]
    if cycle := found.cycle:
        shown = min(cycle.period, _MOST_CYCLE_STATES)
        for update in found.history[cycle.lead_in : cycle.lead_in + shown]:
            row = found.history.data.name_rows([update.misclassified_idx])
            state = message("report.cycle_state", row=row, w=vector(update.w.tolist()), b=update.b)
            lines.append(f"  {state}")
        if cycle.period > shown:
            lines.append("  …")
    return "\n".join(lines)


def evidence(found: "Diagnosis") -> list[Message]:
    data = found.history.data
    figures = {"radius": found.radius, "updates": found.updates}
    if found.margin is None or found.bound is None:
        lines = [message("report.no_margin", **figures)]
    else:
        sign = "=" if found.margin_is_widest else "≥"
        lines = [
            message("report.margin", sign=sign, margin=found.margin, bound=found.bound, **figures)
        ]
    if found.given_margin and found.given_bound:
        lines.append(message("report.given", margin=found.given_margin, bound=found.given_bound))
    if data.scalings:
        unscaled = np.append(found.original_w, found.original_b)
        lines.append(message("report.original", weights=_answer(found, data.raw, unscaled)))
    if separator := found.separator:
        lines.append(_separator(data, np.append(separator["w"], separator["b"])))
    if witness := found.witness:
        # Far from the origin, the digits that place the point among the rows come late.
        spread = np.ptp(data.X, axis=0)
        farness = (np.abs(witness.point) / np.where(spread > 0, spread, np.inf)).max()
        digits = min(15, 4 + int(np.log10(max(1, farness))))
        is_positive = data.y[witness.rows] > 0
        lines.append(
            message(
                "report.witness",
                point=vector(witness.point.tolist(), digits),
                positive_rows=data.name_rows(witness.rows[is_positive]),
                negative_rows=data.name_rows(witness.rows[~is_positive]),
                negative=data.class_names[0],
                positive=data.class_names[1],
            )
        )
    if cycle := found.cycle:
        lines.append(message("report.cycle", period=cycle.period, lead_in=cycle.lead_in))
    return lines


def _weights(texts: list[str]) -> Message:
    *w, b = texts
    if len(w) > _MOST_PRINTED_WEIGHTS:
        return message("report.many_weights", count=len(w), b=b)
    return message("report.weights", w=", ".join(w), b=b)


def _answer(found: "Diagnosis", X: Floats, weights: Floats) -> Message:
    """The run's boundary, in enough digits to make the same errors on the rows `X`."""
    if texts := texts_for_state(found.history, found.history.answer_step, X, weights):
        return _weights(texts)
    rounded = [number(value).replace(",", "") for value in weights]
    return message("report.rounded", weights=_weights(rounded))


def _separator(data: Dataset, separator: Floats) -> Message:
    unscaled = np.append(*data.in_original_units(separator[:-1], separator[-1]))
    for X, weights, key in (
        (data.X, separator, "separator"),
        (data.raw, unscaled, "unscaled_separator"),
    ):
        if texts := faithful_texts(X, weights, lambda signs: np.array_equal(signs, data.y)):
            return message(f"report.{key}", weights=_weights(texts))
    return message("report.unprintable")

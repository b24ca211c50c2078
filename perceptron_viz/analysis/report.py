"""A diagnosis in words."""

from typing import TYPE_CHECKING

import numpy as np

from perceptron_viz.analysis.printing import faithful_texts, same_errors
from perceptron_viz.base import limits
from perceptron_viz.base.arrays import Floats
from perceptron_viz.base.words import counted, number, vector
from perceptron_viz.core.stopping import STOP_REASONS

if TYPE_CHECKING:
    from perceptron_viz.analysis.diagnosis import Diagnosis

_MOST_PRINTED_WEIGHTS = 100


def headline(found: "Diagnosis") -> str:
    updates = counted(found.updates, "update")
    if found.cycle_period:
        return f"Loops for ever, every {counted(found.cycle_period, 'update')}"
    if found.verdict == "converged" and not found.updates:
        return "Converged with no updates"
    return {
        "converged": f"Converged after {updates}",
        "unfinished": f"Unfinished after {updates}",
        "not_separable": f"Not separable: stopped after {updates}",
        "undecided": f"Undecided after {updates}",
    }[found.verdict]


def reason(found: "Diagnosis") -> str:
    """One sentence on why the verdict holds."""
    data = found.history.data
    line = "line" if data.features == 2 else "boundary"
    if found.verdict == "converged":
        return f"All {len(data):,} rows are on the right side."
    if found.witness:
        return f"No {line} can separate these classes: their convex hulls overlap."
    if not found.separable:
        return f"The classes are too close to tell whether a {line} separates them."
    if found.cycle:
        return f"A separating {line} exists, but rounding swallows the updates."
    if found.breaks_rule:
        return f"A separating {line} exists, but this log breaks the perceptron rule."
    if found.updates_needed is None:
        return f"A separating {line} exists, but it may take over {limits.UPDATES:,} updates."
    return f"A separating {line} exists, so it will converge if it runs on."


def _weights(texts: list[str]) -> str:
    *w, b = texts
    if len(w) > _MOST_PRINTED_WEIGHTS:
        return f"w has {len(w):,} weights (diagnose --json lists them), b = {b}"
    return f"w = ({', '.join(w)}), b = {b}"


def _answer(found: "Diagnosis", X: Floats, weights: Floats) -> str:
    """The run's boundary, in enough digits to make the same errors on the rows `X`."""
    history = found.history
    wrong = history.rule.wrong(history.states([history.answer_step]))[0]
    agrees = same_errors(history.data.y, history.rule.tie_is_mistake, wrong)
    if texts := faithful_texts(X, weights, agrees):
        return _weights(texts)
    rounded = [number(value).replace(",", "") for value in weights]
    return f"{_weights(rounded)} (rounding decides the side of a row on this line)"


def _proof(found: "Diagnosis", separator: Floats) -> str:
    data = found.history.data
    unscaled = np.append(*data.in_original_units(separator[:-1], separator[-1]))
    for X, weights, units in (data.X, separator, ""), (data.raw, unscaled, ", unscaled"):
        if texts := faithful_texts(X, weights, lambda signs: np.array_equal(signs, data.y)):
            return f"Proof{units}: {_weights(texts)} puts every row on its own side."
    return "A separator was verified, but it is too close to a row to be written in 17 digits."


def figures(found: "Diagnosis") -> str:
    """R, the margin and the bound, on one line."""
    radius = f"R = {number(found.radius, 3)}"
    if found.margin is None or found.bound is None:
        return f"{radius}, no margin"
    sign = "=" if found.margin_is_widest else "≥"
    return f"{radius}, margin {sign} {number(found.margin, 3)}, bound {number(found.bound, 3)}"


def brief(found: "Diagnosis") -> str:
    """What happened, without the figures that need the margin."""
    data = found.history.data
    negative, positive = data.class_names
    kept = "" if found.pocket_update is None else f" (the pocket, update {found.pocket_update:,})"
    lines = [
        f"{data.title}: {data.shape_in_words}; +1 is {positive}, -1 is {negative}.",
        f"{headline(found)} [{found.verdict}]. {reason(found)}",
        f"Stopped after {counted(found.updates, 'update')} in {counted(found.epochs, 'epoch')}: "
        f"{STOP_REASONS[found.stop_reason]}.",
        f"{_answer(found, data.X, np.append(found.w, found.b))}, "
        f"{counted(found.errors, 'error')}{kept}.",
    ]
    if found.audit:
        lines.append(str(found.audit))
    return "\n".join(lines + [f"- {advice}" for advice in found.advice])


def full(found: "Diagnosis") -> str:
    return "\n".join([brief(found), "", *evidence(found)])


def evidence(found: "Diagnosis") -> list[str]:
    data = found.history.data
    lines = [f"{figures(found)}; the run took {counted(found.updates, 'update')}."]
    if found.given_margin and found.given_bound:
        lines.append(
            f"Your separator has margin {number(found.given_margin, 3)} "
            f"and bound {number(found.given_bound, 3)}."
        )
    if data.scalings:
        unscaled = np.append(found.original_w, found.original_b)
        lines.append(f"In the original units, {_answer(found, data.raw, unscaled)}.")
    if separator := found.separator:
        lines.append(_proof(found, np.append(separator["w"], separator["b"])))
    if witness := found.witness:
        negative, positive = (witness.rows[data.y[witness.rows] == sign] for sign in (-1, 1))
        # Far from the origin, the digits that place the point among the rows come late.
        spread = np.ptp(data.X, axis=0)
        farness = (np.abs(witness.point) / np.where(spread > 0, spread, np.inf)).max()
        digits = min(15, 4 + int(np.log10(max(1, farness))))
        lines.append(
            f"Proof: the point {vector(witness.point.tolist(), digits)} is a weighted mean of "
            f"{data.name_rows(positive)} ({data.class_names[1]}), and also of "
            f"{data.name_rows(negative)} ({data.class_names[0]})."
        )
    if cycle := found.cycle:
        lines.append(
            f"Cycle: period {cycle.period:,}, with a lead-in of {counted(cycle.lead_in, 'update')}."
        )
        lines += [
            f"  {update.row_name} gives w = {vector(update.w.tolist())}, b = {number(update.b)}"
            for update in found.history[cycle.lead_in : cycle.lead_in + min(cycle.period, 12)]
        ]
        lines += ["  …"] * (cycle.period > 12)
    return lines

"""A diagnosis as messages."""

from collections.abc import Sequence

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.shown import class_label, title_label
from perceptron_viz.explain.advice import Advice
from perceptron_viz.explain.findings import Findings
from perceptron_viz.explain.printing import faithful_texts, texts_with_errors
from perceptron_viz.learn.history import History
from perceptron_viz.words.messages import Message, claim, message
from perceptron_viz.words.text import number, vector

_MOST_PRINTED_WEIGHTS = 100
_MOST_CYCLE_STATES = 12


def headline(found: Findings) -> Message:
    if not found.history.counts_updates:
        return message(f"verdict.uncounted.{found.verdict}", errors=found.errors)
    if found.cycle_period:
        return message("verdict.cycles", period=found.cycle_period, count=found.cycle_period)
    if found.verdict == "converged" and not found.updates:
        return message("verdict.at_once")
    return message(f"verdict.{found.verdict}", updates=found.updates)


def alt_text(found: Findings) -> Message:
    return message("film.alt_ending", data=title_label(found.history.data), verdict=headline(found))


def boundary_word(history: History) -> Message:
    data = history.data
    if data.lift and data.lift.features == 2:
        return message("name.curved")
    return message("name.flat" if data.features <= 2 else "name.wide")


def allowed_word(history: History) -> Message:
    """The boundaries that this run can reach. A proof is about those, and no others."""
    word = boundary_word(history)
    if history.data.lift:
        word = message("name.of_this_lift", line=word)
    elif history.data.features > 2:
        word = message("name.plane")
    return word if history.settings.bias else message("name.through_origin", line=word)


def reason(found: Findings) -> Message:
    """One sentence on why the verdict holds."""
    if found.verdict == "converged":
        return _why_it_ended(found)
    settings, line = found.history.settings, allowed_word(found.history)
    if found.witness:
        return (
            claim(settings.bias, "reason.overlap", line=line)
            or claim(found.is_hopeless or not settings.tie, "reason.cancel", line=line)
            or message("reason.not_strictly", line=line)
        )
    return (
        claim(not found.separable, "reason.too_close", line=line)
        or claim(found.cycle, "reason.swallowed", line=line)
        or claim(found.breaks_rule, "reason.faulty", line=line)
        or claim(not found.is_the_rule, "reason.not_found", line=line)
        or claim(found.updates_needed is not None, "reason.runs_on", line=line)
        or message("reason.too_slow", line=line, limit=limits.UPDATES)
    )


def _why_it_ended(found: Findings) -> Message:
    """It speaks of the answer, which is printed beside it and need not be the last state."""
    rows, margin = found.samples, found.history.settings.update_margin
    return (
        claim(found.errors, "reason.only_the_last", rows=rows, errors=found.errors)
        or claim(found.clears_the_margin, "reason.cleared", rows=rows, margin=margin)
        or by_the_tie(found)
        or message("reason.converged", rows=rows, count=rows)
    )


def by_the_tie(found: Findings) -> Message | None:
    tie = class_label(found.history.data, found.history.settings.tie)
    return claim(found.leans_on_a_tie and not found.errors, "reason.by_the_tie", tie=tie)


def outcome(found: Findings) -> list[Message]:
    """Why it stopped, and with which weights."""
    why = message(f"stop.{found.stop_reason}", limit=limits.UPDATES)
    weights = _answer(found, found.history.data.X, np.append(found.w, found.b))
    answer = {"weights": weights, "errors": found.errors, "step": found.pocket_update}
    lines = [
        claim(found.epochs is None, "report.log_stopped", updates=found.updates)
        or message("report.stopped", updates=found.updates, epochs=found.epochs, why=why),
        message(f"report.{found.answer}", **answer),
    ]
    if tested := test_result(found):
        lines.append(tested)
    return lines if found.history.counts_updates else lines[1:]


def test_result(found: Findings) -> Message | None:
    if found.test_errors is None or not found.test_samples:
        return None
    return message(
        "report.test",
        errors=found.test_errors,
        rows=found.test_samples,
        share=100 * found.test_errors / found.test_samples,
        training_share=100 * found.errors / found.samples,
    )


def brief(found: Findings, advice: Sequence[Advice]) -> str:
    """What happened, without the figures that need the margin."""
    data = found.history.data
    negative, positive = class_label(data, -1), class_label(data, 1)
    size = {"rows": len(data), "features": data.features}
    is_in_doubt = found.audit and not found.audit.ok
    verdict = {"headline": headline(found), "verdict": found.verdict, "reason": reason(found)}
    lines = [
        message(
            "report.data", title=title_label(data), positive=positive, negative=negative, **size
        ),
        *(found.audit.lines if found.audit else []),
        message("report.log_verdict" if is_in_doubt else "report.verdict", **verdict),
        *outcome(found),
        *(f"- {each}" for each in advice),
    ]
    return "\n".join(map(str, lines))


def full(found: Findings, advice: Sequence[Advice]) -> str:
    lines = [brief(found, advice), "", *map(str, evidence(found))]
    if cycle := found.cycle:
        shown = min(cycle.period, _MOST_CYCLE_STATES)
        for update in found.history[cycle.lead_in : cycle.lead_in + shown]:
            row = found.history.data.name_rows([update.misclassified_idx])
            state = message("report.cycle_state", row=row, w=vector(update.w.tolist()), b=update.b)
            lines.append(f"  {state}")
        if cycle.period > shown:
            lines.append("  …")
    return "\n".join(lines)


def evidence(found: Findings) -> list[Message]:
    data = found.history.data
    lines = _radius_and_margin(found)
    if found.given_margin and found.given_bound:
        lines.append(message("report.given", margin=found.given_margin, bound=found.given_bound))
    if data.is_scaled:
        unscaled = np.append(found.original_w, found.original_b)
        lines.append(message("report.original", weights=_answer(found, data.raw, unscaled)))
    if separator := found.separator:
        lines.append(_separator(data, np.append(separator["w"], separator["b"])))
    if (witness := found.witness) and not found.history.settings.bias:
        shares = vector(witness.shares.tolist(), 4, 10)
        lines.append(message("report.cancel", rows=data.name_rows(witness.rows), shares=shares))
    elif witness:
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
                negative=class_label(data, -1),
                positive=class_label(data, 1),
            )
        )
    if cycle := found.cycle:
        lines.append(message("report.cycle", period=cycle.period, lead_in=cycle.lead_in))
    return lines


def _radius_and_margin(found: Findings) -> list[Message]:
    figures = {"radius": found.radius, "updates": found.updates}
    if found.separable is False:
        return [message("report.no_margin" if found.is_the_rule else "report.radius", **figures)]
    if found.margin is None:
        return [message("report.unknown_margin", **figures)]
    margin = {"margin": found.margin, "sign": "=" if found.margin_is_widest else "≥"}
    if found.bound is None or not found.is_the_rule:
        return [message("report.margin_alone", **margin, **figures)]
    lines = [message("report.margin", bound=found.bound, **margin, **figures)]
    if update_margin := found.history.settings.update_margin:
        lines.append(message("report.update_margin", margin=update_margin))
    return lines


def _weights(texts: list[str]) -> Message:
    *w, b = texts
    if len(w) > _MOST_PRINTED_WEIGHTS:
        return message("report.many_weights", count=len(w), b=b)
    return message("report.weights", w=", ".join(w), b=b)


def _answer(found: Findings, X: Floats, weights: Floats) -> Message:
    """The run's boundary, in enough digits to make the same errors on the rows `X`."""
    if texts := texts_with_errors(found.history, found.history.answer.state, X, weights):
        return _weights(texts)
    rounded = [number(value).replace(",", "") for value in weights]
    return message("report.rounded", weights=_weights(rounded))


def _separator(data: Dataset, separator: Floats) -> Message:
    unscaled = np.append(*data.in_original_units(separator[:-1], separator[-1]))
    for X, weights, key in (
        (data.X, separator, "separator"),
        (data.raw, unscaled, "unscaled_separator"),
    ):
        if texts := faithful_texts(X, weights, lambda signs, _: np.array_equal(signs, data.y)):
            return message(f"report.{key}", weights=_weights(texts))
    return message("report.unprintable")

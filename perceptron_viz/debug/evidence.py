"""A verdict in words, with evidence that a student can follow by hand."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.debug.examiner import Examiner
from perceptron_viz.debug.faults import Fault
from perceptron_viz.debug.program import source_of
from perceptron_viz.debug.results import Check, Paragraph
from perceptron_viz.debug.tracing import Line
from perceptron_viz.debug.trials import Trial
from perceptron_viz.debug.verdicts import Verdict
from perceptron_viz.words.markup import plain_table
from perceptron_viz.words.messages import Message, message
from perceptron_viz.words.text import number, vector

_LETTERS = "ABCDEFGHJKLM"
_MOST_CHOICES = 3
_LONGEST_ERROR = 300
_WHAT_THE_LINE_DID = {"raised": "raised_at", "predict_raised": "raised_at", "pocket": "kept_at"}


@np.errstate(all="ignore")  # a faulty loop may have overflowed
def told(verdict: Verdict) -> Check:
    name, fault = verdict.examiner.program.name, verdict.fault
    if not fault:
        return _cleared(verdict.examiner)
    edit = "\n".join(
        f"{place:>4} {sign} {text}"
        for each in verdict.mending
        for place, sign, text in each.differences()
    )
    evidence = [*_rows(fault.trial), *_what_happened(fault)]
    if fault.line:
        key = _WHAT_THE_LINE_DID.get(fault.kind, "wrote")
        evidence += [_said(f"line.{key}", line=str(fault.line.number)), _source(fault.line)]
    if not (fault.is_sure or edit):
        unclear = Check.unclear(name, "one_pass" if fault.kind == "stops" else "not_shown")
        is_blank = fault.kind == "unreadable"
        return replace(unclear, evidence=(*([] if is_blank else evidence), *unclear.evidence))
    if edit:
        evidence += [_said("edit.found"), Paragraph(edit, is_code=True)]
    else:
        evidence.append(_said("edit.none"))
    if lines := tuple(line.number for line in verdict.lines):
        headline = message("check.faulty_at", name=name, line=str(lines[0]))
    else:
        headline = message("check.faulty", name=name)
    return Check("faulty", name, fault.kind, str(headline), tuple(evidence), lines, edit)


def _said(key: str, **values: Any) -> Paragraph:
    return Paragraph(str(message(f"check.{key}", **values)))


def _source(line: Line) -> Paragraph:
    return Paragraph(f"{line.number:>4} | {source_of(line)}", is_code=True)


def error_text(error: BaseException | None) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")[:_LONGEST_ERROR]


def _weights(weights: Floats) -> Message:
    weights = np.where(np.abs(weights) < 1e-9 * np.abs(weights).max(), 0, weights)
    return message(
        "report.weights", w=vector(weights[:-1].tolist(), 4)[1:-1], b=number(weights[-1], 4)
    )


# No fault


def _cleared(examiner: Examiner) -> Check:
    name, trials = examiner.program.name, examiner.trials
    if not any(trial.updates for trial in trials):
        return Check.unclear(name, "unseen")
    variant = _variant_of(examiner)
    form = message(f"check.form.{examiner.form.shape}")
    evidence = [_said("tried", count=len(trials), form=form, negative=str(examiner.form.negative))]
    if variant:
        evidence.append(_said(f"variants.{variant}"))
    else:
        evidence.append(_said("followed", updates=sum(trial.updates for trial in trials)))
    if variant in ("other", "bias_rate"):  # it may not have been meant, so show where it differs
        evidence += _first_difference(trials)
    evidence += [_said(f"note.{note}") for note in examiner.notes]
    outcome = "variant" if variant else "holds"
    return Check(
        outcome, name, variant, str(message(f"check.{outcome}", name=name)), tuple(evidence)
    )


def _variant_of(examiner: Examiner) -> str | None:
    # One or two steps are too few to know a variant by.
    loops = [trial.loop for trial in examiner.trials if trial.loop or trial.updates > 2] or [None]
    layout = examiner.layout
    if {*loops} == {"rule"} and not all(trial.loop for trial in examiner.trials):
        return "other"
    if None in loops:
        return "other"
    assert layout
    found = [
        *(loop for loop in loops if loop != "rule"),
        examiner.variant,
        layout.dual and "dual",
        examiner.form.has_ones and "no_bias",
        layout.scaling != "raw" and "scaled",
    ]
    return next((each for each in found if isinstance(each, str) and each), None)


def _first_difference(trials: list[Trial]) -> Iterator[Paragraph]:
    for trial in trials:
        if trial.steps and (departure := trial.steps.account.departure()):
            yield from (*_rows(trial), *_departure(trial))
            if line := trial.steps.line_of(departure):
                yield from (_said("line.wrote", line=str(line.number)), _source(line))
            return


# A fault


def _rows(trial: Trial) -> Iterator[Paragraph]:
    X, y = trial.form.rows(trial.probe.X), trial.form.labels(trial.probe.y)
    heading = [
        str(message("column.row")),
        *(f"x{column}" for column in range(not trial.form.has_ones, trial.probe.features + 1)),
        str(message("column.label")),
    ]
    rows = [[_LETTERS[row], *map(number, X[row]), str(y[row])] for row in range(len(y))]
    yield _said(
        "rows" if trial.form.negative else "rows_with_zeros",
        form=message(f"check.form.{trial.form.shape}"),
    )
    yield Paragraph("".join(plain_table(heading, rows)).rstrip("\n"), is_code=True)
    if trial.layout and trial.layout.scaling != "raw":
        yield _said("scaled_first")
    if trial.layout and trial.layout.bias_input == -1:
        yield _said("threshold")


def _scored(trial: Trial, weights: Floats, row: int) -> dict[str, Any]:
    assert trial.steps
    account = trial.steps.account
    score = float(account.X[row] @ weights) * abs(account.signs_under(weights)[row])
    return {
        "row": _LETTERS[row],
        "score": score + 0.0,
        "y": f"{account.y[row]:+d}",
        "weights": _weights(weights),
    }


def _departure(trial: Trial) -> Iterator[Paragraph]:
    """The step, what the rule gives, and what the code gave."""
    assert trial.steps
    account = trial.steps.account
    departure = account.departure()
    assert departure
    step, before = departure.step, account.states[departure.step - 1]
    yield _said("step.start", step=step, weights=_weights(before))
    if departure.kind == "was_right":
        yield _said("step.was_right", **_scored(trial, before, departure.row))
    else:
        wrong = np.flatnonzero(account.y * account.signs_under(before) <= 0).tolist()
        for row in [departure.row] if departure.row >= 0 else wrong[:_MOST_CHOICES]:
            due = _weights(account.by_the_rule(step, row))
            yield _said("step.due", due=due, eta=account.eta, **_scored(trial, before, row))
        if not wrong:
            yield _said("step.none_due")
    yield _said("step.gave", weights=_weights(account.states[step]))
    yield _said(f"step.why.{departure.kind}")


def _what_happened(fault: Fault) -> Iterator[Paragraph]:
    trial, steps, key = fault.trial, fault.trial.steps, f"fault.{fault.kind}"
    match fault.kind:
        case "departs":
            yield from _departure(trial)
        case "raised" | "predict_raised":
            yield _said(key, error=error_text(trial.trace.error))
        case "stuck" | "stops":
            assert steps
            yield _said(key, updates=trial.updates, **_scored(trial, steps.last, fault.row))
        case "ends_wrong":
            yield _said(key, row=_LETTERS[fault.row])
        case "endless" | "returns_nothing":
            assert steps
            yield _said(key, updates=trial.updates, weights=_weights(steps.last))
        case "returns_other":
            assert steps and fault.weights is not None
            yield _said(key, weights=_weights(steps.last), given=_weights(fault.weights))
        case "predicts":
            said = number(fault.said)
            yield _said(key, row=_LETTERS[fault.row], said=said, due=number(fault.due))
        case "pocket":
            assert steps and fault.weights is not None
            best = steps.account.states[fault.step]
            kept, given = (len(steps.account.wrong_rows(each)) for each in (best, fault.weights))
            yield _said(
                key,
                step=fault.step,
                kept=kept,
                given=given,
                weights=_weights(best),
                answer=_weights(fault.weights),
            )
        case _:
            yield _said(key)

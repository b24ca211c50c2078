"""What was found of a log, as plain values that a run file can hold."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perceptron_viz.debug.account import Account
from perceptron_viz.explain.logs.epochs import epochs_of_the_rule
from perceptron_viz.explain.logs.layouts import LogView, rounding_of
from perceptron_viz.explain.logs.loops import RULE
from perceptron_viz.explain.logs.outcome import Outcome, has_rate, outcome_of
from perceptron_viz.explain.logs.stepwise import Attempt, Match, passed_over
from perceptron_viz.learn.history import ImportedHistory

EDITION = 2  # of this record. The log of a run file with another is audited again.


@dataclass(frozen=True)
class Reading:
    outcome: str
    cause: str | None
    doubt: str | None
    bugs: list[str]  # that leave this log
    entries: int
    kind: str  # what an entry is
    order: str
    eta: float | None  # that the steps are held to
    own_eta: float | None  # that they show
    given_eta: float | None
    margin: float
    start: str
    layout: list[str]
    rounding: float
    faulty_steps: list[int]
    fault: dict[str, Any] | None  # of the first of them: its kind, and its row or what was expected
    missed: list[int] | None  # a wrong row that a bug passes over: the step and the row
    edition: int = EDITION

    @property
    def is_the_rule(self) -> bool:
        """Whether our own settings can describe the loop."""
        is_plain_variant = self.outcome == "variant" and self.cause in ("no_bias", "dual")
        return self.outcome == "holds" or is_plain_variant


@np.errstate(all="ignore")
def reading_of(found: Outcome, entries: int, given_eta: float | None) -> Reading:
    match, view = found.match, found.match.view
    own_eta = match.eta if len(view.moves) else None  # with no change, any rate would do
    eta = (own_eta if has_rate(match, given_eta) else None) or given_eta
    faulty_steps, fault = _faults(match, eta)
    return Reading(
        outcome=found.name,
        cause=found.cause,
        doubt=found.doubt,
        bugs=[bug.loop.name for bug in found.bugs],
        entries=entries,
        kind=match.kind,
        order=match.order,
        eta=eta,
        own_eta=own_eta,
        given_eta=given_eta,
        margin=float(match.loop.margin),
        start=view.start,
        layout=list(view.layout),
        rounding=view.rounding,
        faulty_steps=faulty_steps,
        fault=fault,
        missed=None if faulty_steps else _missed(found),
    )


def _faults(match: Match, eta: float | None) -> tuple[list[int], dict[str, Any] | None]:
    view = match.view
    has_rule_steps = match.loop.name in ("rule", "pocket", "averaged_last")
    if (has_rule_steps and eta == match.eta) or not len(match.rows):
        return [], None
    if match.kind == "epoch":
        for place, (run, is_there) in enumerate(epochs_of_the_rule(view, eta or 1, match.tie)):
            if not is_there and place in view.moves:
                step = int(np.searchsorted(view.moves, place)) + 1
                return [step], {"kind": "epoch", "expected": run.answer.weights.tolist()}
        return [], None
    # A step with no row is a fault in any case, so no row is sought for it again.
    account = Account(view.X, view.data.y, match.states, view.rounding, np.maximum(match.rows, 0))
    steps = np.union1d(account.departing_steps(eta), np.flatnonzero(match.rows < 0) + 1).tolist()
    if not steps:
        return [], None
    if (row := int(match.rows[steps[0] - 1])) < 0:
        return steps, {"kind": "no_row"}
    kind = "other_change" if account.were_due[steps[0] - 1] else "was_right"
    return steps, {"kind": kind, "row": row}


def _missed(found: Outcome) -> list[int] | None:
    """Where a bug takes just the steps that are shown, but leaves a wrong row out."""
    for bug in found.bugs:
        if bug.view is found.match.view and np.array_equal(bug.rows, found.match.rows):
            rates = np.array([bug.eta or 1.0])
            if missed := passed_over(bug, Attempt(bug.view, RULE, rates, bug.tie)):
                return list(missed)
    return None


def stored_reading(history: ImportedHistory) -> Reading:
    """An earlier release's findings are not trusted. Its steps are audited as a log."""
    stored = history.reading or {}
    if stored.get("edition") == EDITION:
        return Reading(**stored)
    states = history.states_between(0, len(history))
    named = np.full(len(states), -1)
    if stored:  # version 1 has no findings, and gave every step a row even if none fitted
        named[1:] = history.rows
    view = LogView(history.data, states, named)
    if len(history):  # otherwise its one state is all that is left of the log
        view = replace(view, start="given", first_entry=0)
    views, eta = [view], stored.get("given_eta")
    if rounding := rounding_of(states):
        views.append(replace(view, rounding=rounding))
    found = outcome_of(views, eta, is_one_array=False)
    read, steps = reading_of(found, len(history), eta), np.append(0, found.match.places)
    return replace(
        read,
        kind="stored",
        start="stored",
        faulty_steps=np.unique(steps[read.faulty_steps]).tolist(),
        missed=read.missed and [int(steps[read.missed[0]]), read.missed[1]],
    )

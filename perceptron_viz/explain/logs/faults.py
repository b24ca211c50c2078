"""Where the updates that explain a log part from the rule."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_viz.arrays import Ints
from perceptron_viz.explain.logs.attempt import Attempt, Trail
from perceptron_viz.explain.logs.loops import RULE
from perceptron_viz.explain.logs.single_updates import idle_chances

_UNLIKELY = 1e-4


@dataclass(frozen=True)
class Faults:
    steps: Ints  # the updates that break the rule, from 1
    missed: tuple[int, int] | None  # the first wrong row that was passed over: the step, the row

    def __bool__(self) -> bool:
        return bool(len(self.steps) or self.missed)


def faults_in(trail: Trail) -> Faults:
    """Under the tie rule that is kindest to the log."""
    found = [_faults(trail, replace(trail.attempt, loop=RULE, tie=tie)) for tie in (0, 1, -1)]
    return min(found, key=lambda each: (len(each.steps), each.missed is not None))


def _faults(trail: Trail, rule: Attempt) -> Faults:
    before, after = trail.states[:-1], trail.states[1:]
    if trail.kind == "epoch":  # there each entry's rounding falls on its last update
        after = trail.attempt.updated(before, trail.rows)
    is_right = rule.fires(before, trail.rows)[0] & rule.leads_to(before, trail.rows, after)
    steps = np.flatnonzero(~is_right) + 1
    return Faults(steps, _first_missed(trail, rule, int(steps.min(initial=len(trail.states)))))


def _first_missed(trail: Trail, rule: Attempt, before_step: int) -> tuple[int, int] | None:
    view, size = rule.view, len(rule.view.X)
    if trail.order == "any":
        places = [start for chance, start in idle_chances(rule) if chance < _UNLIKELY]
        rows: Ints = np.arange(size)
        if (view.named[1:] >= 0).all():
            is_idle = np.ones(len(view.states) - 1, dtype=bool)
            is_idle[trail.places - 1] = False
            places = np.flatnonzero(
                is_idle & rule.fires(view.states[:-1], view.named[1:])[1]
            ).tolist()
            rows = view.named[min(places, default=0) + 1 :][:1]
        if not places:
            return None
        step = int(np.searchsorted(trail.places, min(places), side="right"))
        row = int(rows[rule.fires(view.states[min(places)], rows)[1].argmax()])
        return (step, row) if step < before_step else None
    if trail.visits is None:  # each search for a wrong row starts again from the first
        firsts, lasts = np.zeros_like(trail.rows), trail.rows
    else:
        first = trail.visits[0] if view.start == "first" and trail.kind == "update" else 0
        first = first or int(view.start == "first" and trail.kind == "visit")
        firsts, lasts = np.append(first, trail.visits[:-1] + 1), trail.visits
    for step, (first, last) in enumerate(zip(firsts[:before_step], lasts, strict=False)):
        for visit, must in rule.next_updates(trail.states[step], first, min(last, first + size)):
            if must:
                return step, int(visit % size)
    return None

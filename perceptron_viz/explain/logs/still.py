"""Logs whose w never changes: final weights, one array again and again, or a stuck loop."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import any_in_row
from perceptron_viz.explain.logs.bugs import guilty
from perceptron_viz.explain.logs.explanation import Explanation, as_it_is, cleared, ends_wrong
from perceptron_viz.explain.logs.fitting import Fitter
from perceptron_viz.explain.logs.layouts import View
from perceptron_viz.explain.logs.leftovers import reached_by_the_rule
from perceptron_viz.explain.logs.precision import is_dyadic


def has_fixed_w(view: View) -> bool:
    """After any start that is logged."""
    entries = view.states[int(view.first_entry == 0 or len(view.states) > 3) :]
    return not np.ptp(entries[:, :-1], axis=0).any() if len(entries) else True


def aliased_while_b_moves(views: Sequence[View]) -> Explanation | None:
    found = as_it_is(views, None)
    view = found.trail.attempt.view
    is_moving = np.ptp(view.states[1 - view.first_entry :, -1]) > 0
    return Explanation("faulty", found.trail, "aliased") if is_moving else None


def standing_still(everything: Fitter, literal: Fitter, is_one_array: bool) -> Explanation | None:
    views = [view for view in literal.views or everything.views if has_fixed_w(view)]
    if not views:
        return None
    same = as_it_is(views, "same")
    view, count = same.trail.attempt.view, len(views[0].states) - 1 + views[0].first_entry
    entries = view.states[-count:]
    aliased = replace(same, outcome="faulty", cause="aliased")
    perhaps = replace(same, cause="aliased")
    reached = next(filter(None, (reached_by_the_rule(each, literal.eta) for each in views)), None)
    reached = reached if reached and not ends_wrong(reached) else None
    if count == 1:
        if reached:
            return cleared(reached)
        return None if view.start == "given" else as_it_is(views, "final")

    if np.ptp(entries[1:, -1]):  # b moves
        if bug := guilty(literal):
            return replace(bug, rivals=(*bug.rivals, "aliased"))
        # An update on a row at the origin moves b alone.
        return aliased if any_in_row(view.data.X).all() else perhaps

    if reached and reached.visits is not None and reached.visits[-1] <= len(view.X):
        return cleared(reached)  # it was done in its first epoch
    if reached:  # but small whole numbers could also be a start that was right all along
        is_no_luck = is_one_array or count == len(reached.rows) or not is_dyadic(entries, view.X)
        return aliased if is_no_luck else perhaps
    if not all(each.last_errors for each in everything.views):
        bug = guilty(literal)
        return replace(perhaps, rivals=(str(bug.cause), *bug.rivals)) if bug else perhaps
    return _stuck(literal, perhaps, is_one_array)


def _stuck(literal: Fitter, perhaps: Explanation, is_one_array: bool) -> Explanation:
    """Every entry is the same, and leaves rows wrong."""
    view = perhaps.trail.attempt.view
    if not view.states.any():
        is_short = len(view.states) <= len(
            view.X
        )  # it may not yet have come to a row of each class
        bug = None if is_short and view.ties[0] else guilty(literal)
        return bug or replace(perhaps, cause="strict_test")
    if bug := guilty(literal):
        # A loop that is stuck logs one array too. It is the better cause if it explains that array.
        if is_one_array and bug.trail.attempt.view.start == "first":
            return replace(perhaps, outcome="faulty", rivals=(str(bug.cause), *bug.rivals))
        return replace(bug, rivals=(*bug.rivals, "aliased"))
    return replace(perhaps, outcome="faulty") if is_one_array else perhaps

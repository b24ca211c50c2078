"""The explanation of a log. An innocent one always comes before a bug."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from perceptron_viz.explain.logs import loops, variants
from perceptron_viz.explain.logs.attempt import Trail
from perceptron_viz.explain.logs.bugs import (
    LONG_LOG,
    TOO_VAGUE,
    accusation,
    could_be_rounding,
    guilty,
    unless_a_wide_margin,
    vagueness,
)
from perceptron_viz.explain.logs.explanation import (
    Explanation,
    as_it_is,
    cleared,
    doubted,
    ends_wrong,
)
from perceptron_viz.explain.logs.faults import Faults, faults_in
from perceptron_viz.explain.logs.fitting import Fitter
from perceptron_viz.explain.logs.layouts import View
from perceptron_viz.explain.logs.leftovers import mostly_the_rule
from perceptron_viz.explain.logs.loops import BUGS, RULE
from perceptron_viz.explain.logs.single_updates import (
    IMPLAUSIBLE,
    chance_of,
    chance_of_shunning_an_end,
    idle_chances,
)
from perceptron_viz.explain.logs.still import aliased_while_b_moves, has_fixed_w, standing_still
from perceptron_viz.explain.separability import decide

_PLAUSIBLE = 0.02  # a smaller chance leaves a doubt


@np.errstate(all="ignore")  # a wrong loop can overflow or divide by zero; then it does not fit
def explain(views: Sequence[View], eta: float | None, is_one_array: bool) -> Explanation:
    everything = Fitter(views, eta)
    literal = Fitter([view for view in views if view.is_literal], eta)
    found = (
        (is_one_array and aliased_while_b_moves(views))
        or _the_rule(everything, literal)
        or _a_variant(everything, literal)
        or standing_still(everything, literal, is_one_array)
        or guilty(literal)
        or _unclear(everything, literal)
    )
    return _against_given_rate(found, eta)


def _the_rule(everything: Fitter, literal: Fitter) -> Explanation | None:
    for trail in filter(
        _shows_enough, chain(everything.in_order([RULE]), everything.epochs([RULE]))
    ):
        if bug := _bug_as_it_stands(trail, literal):
            return doubted(trail, bug, "reading_or_bug")
        return _unless_it_stopped_short(cleared(trail))
    for trail in filter(_shows_enough, everything.without("offset").any_order([RULE])):
        if has_fixed_w(trail.attempt.view) and len(trail.rows) > 2:  # all on the origin?
            return Explanation("unclear", trail, "aliased", "luck_or_aliased")
        return _unless_a_bug_fits_better(_unless_it_stopped_short(cleared(trail)), literal)
    return None


def _bug_as_it_stands(trail: Trail, literal: Fitter) -> Explanation | None:
    """A reading that assumes something clears a log only if no bug explains it as well without."""
    view = trail.attempt.view
    is_blank = not view.states.any()  # then any updates in its epochs are assumed too
    if view.is_literal and not is_blank:
        return None
    is_weak = ends_wrong(trail) or len(view.moves) < 2
    bug = accusation(chain(literal.in_order(BUGS), literal.any_order(BUGS if is_weak else [])))
    return bug if bug and (is_weak or _explains_it_as_well(bug)) else None


def _explains_it_as_well(bug: Explanation) -> bool:
    return vagueness(bug) < TOO_VAGUE and _would_stop_there(bug.trail)


def _would_stop_there(trail: Trail) -> bool:
    """A log of updates ends where its loop finds no more to make."""
    return trail.kind != "update" or _is_done(trail)


def _is_done(trail: Trail) -> bool:
    return not trail.attempt.fires(trail.states[-1], trail.attempt.visited)[1].any()


def _shows_enough(trail: Trail) -> bool:
    """One entry, or no update at all, clears a loop only if it leaves no row wrong."""
    view = trail.attempt.view
    is_lone = len(view.states) == 2 and view.first_entry == 0 and view.start == "zero"
    return (len(trail.rows) > 0 and not is_lone) or not ends_wrong(trail)


def _a_variant(everything: Fitter, literal: Fitter) -> Explanation | None:
    for trail, name in variants.fits(everything):
        view = trail.attempt.view
        is_still = (
            view.start != "given" and not np.ptp(view.states[1 - view.first_entry :], axis=0).any()
        )
        if is_still or could_be_rounding(trail) or not _shows_enough(trail):
            continue
        if name == "no_bias":
            return _without_bias(trail)
        found = Explanation("variant", trail, name)
        if name in ("averaged_last", "pocket", "bias_by_radius") or len(trail.rows) > LONG_LOG:
            return found
        # In a short or a stuck log, a variant can be mistaken for a bug.
        is_loose = trail.order == "any" and trail.kind != "batch"
        bug = accusation(chain(literal.in_order(BUGS), literal.any_order(BUGS if is_loose else [])))
        if not bug or vagueness(bug) >= TOO_VAGUE:
            return found
        if is_loose and bug.trail.order != "any" and chance_of(trail) < IMPLAUSIBLE:
            return unless_a_wide_margin(bug)
        return doubted(trail, bug, "variant_or_bug")
    for trail in filter(_shows_enough, everything.without("offset").shuffled_epochs()):
        # This reading allows so much that it clears only a run that has ended well.
        if not ends_wrong(trail) and not (has_fixed_w(trail.attempt.view) and len(trail.rows) > 1):
            return _unless_a_bug_fits_better(cleared(trail), literal)
        bug = accusation(chain(literal.in_order(BUGS), literal.epochs(BUGS)))
        if bug and vagueness(bug) < TOO_VAGUE and chance_of(trail) < IMPLAUSIBLE:
            return bug
        return (
            doubted(trail, bug, "random_or_bug")
            if bug
            else Explanation("unclear", trail, doubt="shuffled")
        )
    return None


def _without_bias(trail: Trail) -> Explanation:
    view = trail.attempt.view
    # A tie rule can put the origin itself on its right side.
    if _is_done(trail) or decide(view.data, bias=False).separable is not False:
        return Explanation("variant", trail, "no_bias")
    if "no_b" in view.layout:
        return Explanation("unclear", trail, "missing_bias", "no_b")
    return Explanation("faulty", trail, "missing_bias", faults=faults_in(trail))


def _unless_it_stopped_short(found: Explanation) -> Explanation:
    """A log of updates hides the visits after its last, so a loop that gave up looks cut short."""
    trail = found.trail
    if trail.kind != "update" or not ends_wrong(trail):
        return found
    causes = []
    for loop in (loop for loop in BUGS if loop.has_usual_step and not loop.may_not_fire):
        attempt = replace(trail.attempt, loop=loop)
        is_done = _is_done(replace(trail, attempt=attempt))
        is_due = attempt.fires(trail.states[:-1], trail.rows)[0]
        if is_done and (is_due & np.isin(trail.rows, attempt.visited)).all():
            causes.append(str(loop.cause))
    if not causes:
        return found
    first, *rivals = dict.fromkeys(causes)
    return Explanation("unclear", trail, first, "stopped_short", rivals=tuple(rivals))


def _unless_a_bug_fits_better(found: Explanation, literal: Fitter) -> Explanation:
    """A random order can do almost anything, but is unlikely to do just what a bug would."""
    trail, fits = found.trail, literal.in_order(BUGS)
    bug = accusation(chain(fits, literal.epochs(BUGS)) if trail.kind == "epoch" else fits)
    chance = chance_of(trail) if bug else 1
    is_definite = bug and (trail.kind != "epoch" or vagueness(bug) < TOO_VAGUE)
    if bug and is_definite and chance < IMPLAUSIBLE:
        return bug
    is_weak = chance < _PLAUSIBLE or ends_wrong(trail) or not trail.attempt.view.is_literal
    if bug and (is_weak or _explains_it_as_well(bug)):
        return doubted(trail, bug, "random_or_bug")
    if not trail.attempt.view.is_literal:
        bug = accusation(literal.any_order(BUGS))
        if bug and _explains_it_as_well(bug):
            return doubted(trail, bug, "reading_or_bug")
    if trail.kind != "epoch" and chance_of_shunning_an_end(trail) < _PLAUSIBLE / 20:
        return Explanation("unclear", trail, "skipped_rows", "luck_or_bug")
    is_idle = trail.kind == "visit" and ends_wrong(trail) and (trail.attempt.view.named < 0).any()
    if is_idle and (len(trail.rows) < 3 or min(idle_chances(trail.attempt))[0] < _PLAUSIBLE):
        if bug := guilty(literal):
            return doubted(trail, bug, "luck_or_bug")
        if len(trail.rows) < 3:
            return Explanation("unclear", trail, "missed_mistakes", "luck_or_bug")
    return found


def _unclear(everything: Fitter, literal: Fitter) -> Explanation:
    for trail in everything.any_order([loops.FREE_RATE]):
        return Explanation("unclear", trail, doubt="uneven_rate")
    for trail, faults, cause in filter(None, map(mostly_the_rule, literal.views)):
        return Explanation("faulty", trail, cause, faults=faults)
    return as_it_is(everything.views, None)


def _against_given_rate(found: Explanation, eta: float | None) -> Explanation:
    trail = found.trail
    if eta is None or found.outcome != "holds" or not len(trail.attempt.view.moves):
        return found
    if np.isclose(trail.attempt.eta, [eta, 2 * eta], rtol=0.02, atol=0).any():
        return found
    stated = replace(trail, attempt=replace(trail.attempt, eta=eta))
    return Explanation(
        "faulty", stated, "step_size", faults=Faults(np.arange(len(trail.rows)) + 1, None)
    )

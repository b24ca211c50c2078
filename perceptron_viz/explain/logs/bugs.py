"""Finding the bug that explains a log, once nothing innocent does."""

from collections.abc import Iterable
from dataclasses import replace

from perceptron_viz.explain.logs import variants
from perceptron_viz.explain.logs.attempt import Trail
from perceptron_viz.explain.logs.explanation import Explanation, doubted
from perceptron_viz.explain.logs.faults import faults_in
from perceptron_viz.explain.logs.fitting import Fitter
from perceptron_viz.explain.logs.layouts import View
from perceptron_viz.explain.logs.loops import BUGS

TOO_VAGUE = 4
LONG_LOG = 2_000  # updates; so many are not fitted by two bugs, and take a while to check


def guilty(literal: Fitter) -> Explanation | None:
    telling = [view for view in literal.views if _says_enough(view)]
    fitter = Fitter(telling, literal.eta)
    ways = [fitter.in_order, fitter.any_order, fitter.epochs]
    if any(view.counts_epochs for view in telling):
        ways.insert(0, ways.pop())
    for fits in ways:
        if bug := accusation(fits(BUGS)):
            return unless_a_wide_margin(bug)
    return None


def _says_enough(view: View) -> bool:
    """A bug has a rate to choose, so one change alone could be fitted by luck."""
    is_anchored = view.start == "given" or (view.named >= 0).any() or len(view.states) > 3
    return len(view.moves) > 1 or bool(is_anchored)


def accusation(trails: Iterable[Trail]) -> Explanation | None:
    """The first bug that fits and does break the rule in this log."""
    found: dict[str | None, Explanation] = {}
    for trail in trails:
        loop, view = trail.attempt.loop, trail.attempt.view
        if loop.cause == "bias_step" and len(view.moves) < 2 < len(view.states):
            continue  # with two rates to choose, it fits any one change along a row
        if (
            loop.cause not in found
            and not could_be_rounding(trail)
            and (faults := faults_in(trail))
        ):
            found[loop.cause] = Explanation("faulty", trail, loop.cause, faults=faults)
        if found and len(trail.rows) > LONG_LOG:
            break
    if not found:
        return None
    first, *others = sorted(
        found.values(), key=lambda bug: (not _never_starts(bug), vagueness(bug))
    )
    rivals = [each.cause for each in others if each.cause and vagueness(each) < TOO_VAGUE]
    return replace(first, rivals=tuple(rivals))


def _never_starts(bug: Explanation) -> bool:
    """The one bug that needs no luck to make no update at all."""
    return bug.cause == "strict_test" and not len(bug.trail.rows)


def could_be_rounding(trail: Trail) -> bool:
    """Steps too small for the log's decimals show as flickers of its last digit."""
    coarsest = trail.attempt.view.precisions[-1]
    is_a_flicker = 0 < trail.attempt.view.usual_change < 5 * coarsest.half_place
    return is_a_flicker and coarsest.digits > 2


def vagueness(bug: Explanation) -> int:
    """How freely a bug can be fitted. A more definite one is the better explanation."""
    trail = bug.trail
    is_free = trail.attempt.loop.may_not_fire or bug.cause == "bias_step"
    is_free = is_free or (bug.cause == "correct_row" and trail.order == "any")
    return (
        TOO_VAGUE * is_free
        + 2 * trail.attempt.precision.is_rounded
        + (trail.attempt.view.start == "first")
    )


def unless_a_wide_margin(bug: Explanation) -> Explanation:
    """While every score is under 1, the usual margin of 1 updates on every row too."""
    trail = bug.trail
    is_every_visit = trail.visits is None or trail.visits[-1] - trail.visits[0] <= len(trail.rows)
    is_every_entry = len(trail.rows) >= len(trail.attempt.view.states) - 1
    is_all_updates = trail.attempt.loop.has_usual_step and is_every_visit and is_every_entry
    if is_all_updates and len(trail.rows) and variants.least_margin(trail) <= 1:
        return doubted(trail, bug, "margin_or_bug")
    return bug

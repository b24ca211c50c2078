"""What a search of a log comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from perceptron_viz.explain.logs.attempt import Attempt, Trail
from perceptron_viz.explain.logs.faults import Faults
from perceptron_viz.explain.logs.layouts import View
from perceptron_viz.explain.logs.loops import RULE
from perceptron_viz.explain.logs.many_updates import unexplained
from perceptron_viz.explain.logs.precision import EXACT


@dataclass(frozen=True)
class Explanation:
    outcome: str
    trail: Trail
    cause: str | None = None  # the variant or the bug; if it is unclear, the bug that may be there
    doubt: str | None = None  # why it is unclear
    faults: Faults | None = None
    rivals: tuple[str, ...] = ()  # other bugs that would leave the same log


def ends_wrong(trail: Trail) -> bool:
    return trail.attempt.view.last_errors > 0


def cleared(trail: Trail) -> Explanation:
    for layout, variant in ("dual", "dual"), ("running_average", "averaged"):
        if layout in trail.attempt.view.layout:
            return Explanation("variant", trail, variant)
    return Explanation("holds", trail)


def doubted(trail: Trail, bug: Explanation, doubt: str) -> Explanation:
    return Explanation("unclear", trail, bug.cause, doubt, rivals=bug.rivals)


def as_it_is(views: Sequence[View], doubt: str | None) -> Explanation:
    """No start is assumed that the log does not give, and the layout is the one that ends best."""
    plain = [each for each in views if each.is_literal or each.layout == ("no_b",)] or list(views)
    view = min(plain, key=lambda each: (each.last_errors, -each.first_entry))
    if view.start == "zero" and not view.first_entry:
        view = replace(
            view, states=view.states[1:], named=view.named[1:], start="first", first_entry=1
        )
    if doubt is None:
        is_coarse = 0 < view.usual_change < 30 * view.precisions[-1].half_place
        doubt = "no_b" if "no_b" in view.layout else "rounded" if is_coarse else "coarse"
    kind = "final" if doubt == "final" else "unknown"
    return Explanation(
        "unclear", unexplained(Attempt(view, RULE, EXACT, 1.0, 0), kind), doubt=doubt
    )

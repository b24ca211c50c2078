"""Loops that are not the plain rule, and are not bugs either."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from perceptron_viz.explain.logs import loops
from perceptron_viz.explain.logs.attempt import Trail, own_rates
from perceptron_viz.explain.logs.fitting import Fitter
from perceptron_viz.explain.logs.loops import RULE, Loop

Named = tuple[Trail, str]


def fits(fitter: Fitter) -> Iterator[Named]:
    """Each variant that explains the whole log, those that are quick to rule out first."""
    fitter = fitter.without("offset", "running_average")
    unbiased = Fitter([view for view in fitter.views if not view.states[:, -1].any()], fitter.eta)
    radius = float((fitter.views[0].data.X ** 2).sum(axis=1).max())
    others = list(loops.SMOOTH)
    if radius not in (1, fitter.views[0].data.features):  # or it is the bug of b in a loop
        others.insert(0, Loop("bias_by_radius", bias_rate=radius))
    yield from ((trail, "no_bias") for trail in _stepwise(unbiased, [loops.NO_BIAS]))
    yield from _margins(fitter)
    yield from _with_an_answer_last(fitter)
    yield from ((trail, "batch") for trail in fitter.batches([RULE]))
    for trail in filter(_decays, _stepwise(fitter, [loops.FREE_RATE])):
        yield trail, "decaying_rate"
    # These have so much freedom that they would fit one or two changes of any kind.
    fitter = Fitter([view for view in fitter.views if len(view.moves) > 2], fitter.eta)
    for trail in chain(_stepwise(fitter, others), fitter.batches(loops.SMOOTH)):
        yield trail, str(trail.attempt.loop.cause)
    yield from ((trail, "no_bias") for trail in unbiased.epochs([loops.NO_BIAS]))
    for trail in fitter.epochs([*map(loops.with_margin, (1, 0.5, 0.1)), *others]):
        if trail.attempt.loop.cause != "margin" or _passes_some_rows(trail):
            yield trail, str(trail.attempt.loop.cause)


def _stepwise(fitter: Fitter, tried: list[Loop]) -> Iterator[Trail]:
    return chain(fitter.in_order(tried), fitter.any_order(tried))


def least_margin(trail: Trail) -> float:
    """The highest y * score at which the loop updated."""
    view = trail.attempt.view
    scores = (trail.states[:-1] * view.X[trail.rows]).sum(axis=1)
    return float((view.data.y[trail.rows] * scores).max(initial=0))


def _margins(fitter: Fitter) -> Iterator[Named]:
    for view in fitter.views:
        one = Fitter([view], fitter.eta)
        for steps in one.any_order([replace(loops.ALWAYS, may_not_fire=True)]):
            least = least_margin(steps)
            if least <= 0:
                continue
            place = 10 ** np.floor(np.log10(least))
            margins = float(f"{np.ceil(least / place - 1e-9) * place:.1g}"), least * (1 + 1e-9)
            tried = [loops.with_margin(margin) for margin in margins]
            yield from (
                (each, "margin") for each in _stepwise(one, tried) if _passes_some_rows(each)
            )


def _passes_some_rows(trail: Trail) -> bool:
    """Otherwise it cannot be told from a loop with no test at all."""
    attempt = trail.attempt
    if trail.visits is not None and trail.visits[-1] - trail.visits[0] > len(trail.rows):
        return True
    if trail.order == "restart" and trail.rows.any():
        return True
    is_done = not attempt.fires(trail.states[-1], attempt.visited)[1].any()
    return is_done or len(attempt.view.moves) < len(attempt.view.states) - 2


def _decays(trail: Trail) -> bool:
    attempt, before, after = trail.attempt, trail.states[:-1], trail.states[1:]
    unit = attempt.unit_changes(before, trail.rows)[0]
    rates = own_rates(unit, after - before)
    errors = own_rates(np.abs(unit), attempt.leeway(before, after))
    return len(rates) > 1 and bool((np.diff(rates) <= errors[1:] + errors[:-1]).all())


def _with_an_answer_last(fitter: Fitter) -> Iterator[Named]:
    """The rule, and then one entry more: the average of the states, or the pocket's."""
    for view in (view for view in fitter.views if len(view.moves) > 2):
        answer = view.states[-1]
        shorter = Fitter(
            [replace(view, states=view.states[:-1], named=view.named[:-1])], fitter.eta
        )
        for trail in chain(_stepwise(shorter, [RULE]), shorter.epochs([RULE])):
            coarsest = replace(trail.attempt, precision=view.precisions[-1])
            leeway = coarsest.leeway(answer, answer, len(view.states))
            means = [view.states[first:-1].mean(axis=0) for first in (0, 1)]
            if trail.visits is not None:
                # However long the last state lasted, the mean lies on one line from it.
                lasted = np.diff(trail.visits[:-1], prepend=0)
                away = lasted @ (trail.states[:-1] - trail.states[-1])
                share = float(own_rates(away, answer - trail.states[-1]))
                means += (
                    [trail.states[-1] + share * away] if 0 < share * lasted.sum() < 1.001 else []
                )
            if (np.abs(np.array(means) - answer) <= leeway).all(axis=1).any():
                yield trail, "averaged_last"
            elif (trail.states == answer).all(axis=1).any():
                yield trail, "pocket"

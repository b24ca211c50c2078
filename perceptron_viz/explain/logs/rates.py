"""The learning rates that could explain a log, read from its changes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats, any_in_row, spread_sample
from perceptron_viz.explain.logs.attempt import Attempt, own_rates
from perceptron_viz.explain.logs.loops import RULE, SMOOTH
from perceptron_viz.explain.logs.precision import EXACT, SINGLE
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.training import train

USUAL = (1, 0.1, 0.01, 0.5, 0.2, 0.02, 2, 0.05, 0.001, 0.002, 0.25, 0.3, 0.4, 0.005, 1e-4)
HIGHEST_SMOOTH_RATE = 100  # beyond this, a gain of nearly nothing would fit any change
_MOST_RATES = 6
_MOST_ROWS_FOR_OTHER_LOOPS = 1_000  # than the rule, in a log of epochs


def simplest(value: float, error: float) -> float:
    """The number with the fewest digits that is within `error` of `value`."""
    roundings = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return next((each for each in roundings if abs(each - value) <= error), value)


def from_single_updates(attempt: Attempt, hints: list[float]) -> Iterator[Attempt]:
    """`attempt` at each rate for which a few of the largest changes are all some row's update."""
    view, loop = attempt.view, attempt.loop
    moves = view.moves[:200]
    if loop.normalises:
        if np.abs(loop.then(view.states[-1], 0 * view.states[-1]) - view.states[-1]).max() > 0.02:
            return
        moves = moves[any_in_row(view.states[moves])]  # from zero, any rate gives the same
    sizes = np.abs(view.states[moves + 1] - view.states[moves])
    telling = moves[np.argsort(-sizes[:, :-1].max(axis=1), kind="stable")[:3]]
    if not len(telling):
        yield replace(attempt, eta=next(iter(hints), 1.0))
        return
    etas, errors, of_b = _rates_of_rows(attempt, int(telling[0]))
    for position in telling[1:].tolist() if not loop.has_free_rate else []:
        if len(etas) and (np.diff(view.states[position : position + 2, :-1], axis=0)).any():
            others, other_errors, _ = _rates_of_rows(attempt, position)
            gaps = np.abs(etas[:500, None] - others[:500]) - errors[:500, None] - other_errors[:500]
            is_shared = np.flatnonzero((gaps <= 0).any(axis=1))
            etas, errors, of_b = etas[is_shared], errors[is_shared], of_b[is_shared]
    found = {
        simplest(eta, error): (b / eta, b_error / eta + abs(b) * error / eta**2)
        for eta, error, (b, b_error) in zip(etas[:50], errors, of_b, strict=False)
    }
    for eta in sorted(found, key=lambda eta: (eta not in hints, len(repr(eta))))[:_MOST_RATES]:
        if loop.bias_rate is None:
            yield from _at(
                replace(attempt, loop=replace(loop, bias_rate=simplest(*found[eta]))), [eta]
            )
        else:
            yield from _at(attempt, [eta])


def _rates_of_rows(attempt: Attempt, position: int) -> tuple[Floats, Floats, Floats]:
    """For each row that could make that change: its rate, that rate's error, and b's step."""
    view, loop = attempt.view, attempt.loop
    before, after = view.states[position : position + 2]
    rows = attempt.candidates(position)
    unit, spread = attempt.unit_changes(before, rows)
    change, leeway = after - loop.then(before, 0 * before), attempt.leeway(before, after)
    if loop.normalises:  # then only the part that is square to the new weights is known
        doubled = loop.then(after, after)
        axis = np.where(np.isclose(doubled, 2 * after), 0, after)
        unit, change = (each - (each @ axis)[..., None] * axis for each in (unit, after - before))
        leeway = np.full(len(after), 2 * leeway.max() * (1 + np.abs(view.X).max()))
    kept = slice(-1 if loop.bias_rate is None else None)
    etas = own_rates(unit[:, kept], change[kept], leeway[kept])
    allowed = (leeway + np.abs(etas[:, None]) * spread)[:, kept]
    fits = (np.abs(etas[:, None] * unit[:, kept] - change[kept]) <= allowed).all(axis=1) & (
        etas > 0
    )
    errors = own_rates(np.abs(unit[fits, kept]), allowed[fits], leeway[kept]) / 2
    of_b = np.column_stack(
        [change[-1] * view.data.y[rows[fits]], np.full(len(errors), leeway[-1] / 2)]
    )
    return etas[fits], errors, of_b


def likely(attempt: Attempt, hints: list[float]) -> Iterator[Attempt]:
    """`attempt` at the usual rates. If b moves in whole steps, they must divide all its changes."""
    view = attempt.view
    before, after = view.states[view.moves[:200]], view.states[view.moves[:200] + 1]
    moves, leeways = np.abs(after - before)[:, -1], attempt.leeway(before, after, 50)[:, -1]
    rates = [*hints, *USUAL]
    if (is_clear := moves > leeways).any():
        least = np.where(is_clear, moves, np.inf).argmin()
        rates += [simplest(moves[least] / n, leeways[least] / 4 / n) for n in range(1, 13)]
    if len(moves):  # as where a row is added at every visit
        rates.append(simplest(moves[0] / max(1, abs(view.data.y.sum())), leeways[0] / len(view.X)))
        # A loop that runs away is soon so far gone that one epoch does not change its tests.
        is_due = attempt.fires(before[-1], attempt.visited)[1]
        total = attempt.unit_changes(before[-1], attempt.visited[is_due])[0].sum(axis=0)
        rate = float(np.nan_to_num(own_rates(total, after[-1] - before[-1])))
        rates.append(float(f"{rate:.3g}"))
    if view.start == "zero" and len(moves) and len(view.X) <= _MOST_ROWS_FOR_OTHER_LOOPS:
        # From zero, the rate only scales the first epoch.
        for tie in view.ties:
            unit = _quick_epoch(replace(attempt, tie=tie), before[:1], np.ones((1, len(before[0]))))
            with np.errstate(over="ignore", invalid="ignore"):
                rate = float(np.nan_to_num(own_rates(unit[0, 0], after[0])))
            rates.append(simplest(rate, abs(rate) * 1e-9 + attempt.precision.half_place / 4))
    for each in _at(attempt, rates):
        steps = np.round(moves / each.eta)
        allowed = leeways * (1 + steps * attempt.precision.is_rounded / 8)
        is_whole = (np.abs(moves - steps * each.eta) <= allowed).all()
        if not attempt.loop.has_usual_step or (is_whole and steps.max(initial=0) <= len(view.X)):
            yield each


def from_epochs(attempt: Attempt, hints: list[float]) -> Iterable[Attempt]:
    """The likely rates, less those at which a quick run of a few epochs explains none."""
    view, loop = attempt.view, attempt.loop
    if attempt.precision is EXACT and SINGLE in view.precisions:
        return []  # sums in another order differ in their last digits
    is_tried = loop is RULE or len(view.X) <= _MOST_ROWS_FOR_OTHER_LOOPS
    options = list(likely(attempt, hints)) if is_tried else []
    if len(view.X) > _MOST_ROWS_FOR_OTHER_LOOPS:
        return filter(_ends_near_the_last_entry, options)
    if loop is RULE or not options:
        return options
    if loop.bias_rate is None:  # it cannot be read from an epoch, so try b += y, and b in a loop
        options = [
            replace(each, loop=replace(loop, bias_rate=rate))
            for each in options
            for rate in (1 / each.eta, view.data.features)
        ]
    places = view.moves[spread_sample(len(view.moves), 6)] if len(view.moves) else np.zeros(1, int)
    before, after = view.states[places], view.states[np.minimum(places + 1, len(view.states) - 1)]
    steps = np.array([[each.eta] * len(view.X[0]) for each in options])
    steps[:, -1] *= [each.loop.bias_rate or 0 for each in options]
    leeway, is_possible = attempt.leeway(before, after, len(view.X)), np.zeros(len(options), bool)
    for tie in view.ties:
        ends = _quick_epoch(replace(attempt, tie=tie), before, steps)
        slack = 3 * leeway + 1e-6 * steps[:, None, :1]
        is_possible |= (np.abs(ends - after) <= slack).all(axis=2).any(axis=1)
    return list(compress(options, is_possible))


def _ends_near_the_last_entry(attempt: Attempt) -> bool:
    """On many rows, the trainer rules a rate out far sooner than following the log would."""
    view = attempt.view
    before, after = view.states[-2:]
    start = Settings(attempt.eta, max_epochs=1, initial_w=tuple(before[:-1]), initial_b=before[-1])
    run = train(view.data, start)
    return bool(
        (
            np.abs(run.answer.weights - after) <= 3 * attempt.leeway(before, after, len(run) + 1)
        ).all()
    )


def _quick_epoch(attempt: Attempt, starts: Floats, steps: Floats) -> Floats:
    """Rates x starts x weights, after a pass with no care for close calls."""
    view, loop = attempt.view, attempt.loop
    states, directions = starts + 0 * steps[:, None], loop.direction(view.X)
    scored = view.X * np.append(np.ones(view.data.features), not loop.scores_without_b)
    with np.errstate(over="ignore", invalid="ignore"):  # a wrong rate can diverge
        for row, y in zip(attempt.visited, view.data.y[attempt.visited].tolist(), strict=True):
            scores = states @ scored[row]
            if (fires := loop.fires(y, scores, attempt.tie)).any():
                change = loop.gain(y, scores, attempt.tie)[..., None] * directions[row]
                states = np.where(
                    fires[..., None], loop.then(states, change * steps[:, None]), states
                )
    return states


def _at(attempt: Attempt, rates: list[float]) -> Iterator[Attempt]:
    view, precision = attempt.view, attempt.precision
    usual_size = min(1.0, float(np.median(np.abs(view.data.X[:200]).max(axis=1))) or 1.0)
    for eta in dict.fromkeys(map(float, rates)):
        if (
            not limits.ETA[0]
            <= eta
            <= (HIGHEST_SMOOTH_RATE if attempt.loop in SMOOTH else limits.ETA[1])
        ):
            continue
        if 0 < view.usual_change < 1e-9 * eta * usual_size:
            continue
        # Rounding as coarse as the steps would excuse anything, and so shows nothing.
        if eta * usual_size < 8 * precision.error(view.states[-1]).max():
            continue
        if precision.is_rounded:
            steps = eta * view.X[:200]
            changes_nothing = np.allclose(steps, steps.round(precision.digits), 1e-9, 0)
            is_needless = precision.name == "decimals" and changes_nothing and view.start != "first"
            if is_needless and attempt.loop.has_usual_step:
                continue
        yield replace(attempt, eta=eta)

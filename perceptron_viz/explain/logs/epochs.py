"""Replaying a loop against a log in which an entry holds a whole epoch."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints
from perceptron_viz.explain.logs import loops
from perceptron_viz.explain.logs.layouts import LogView
from perceptron_viz.explain.logs.loops import RULE, Loop
from perceptron_viz.explain.logs.stepwise import LEEWAY, USUAL_RATES, Attempt, Match, neat, rates_of
from perceptron_viz.learn.history import History
from perceptron_viz.learn.settings import TIES, Settings
from perceptron_viz.learn.training import train

MOST_ROWS = 1_000  # with more, only the rule is tried
_MOST_BRANCHES = 30  # for each epoch, where scores are too near zero to call
_MOST_SUMS = 20_000  # that one round of `could_be_shuffled` tries


def epoch_matches(view: LogView, loop: Loop, hints: list[float]) -> Iterator[Match]:
    """Every entry ends a pass through the rows in turn. The rule's updates are filled in."""
    places, rates = np.arange(len(view.states) - 1), _likely_rates(view, loop, hints)
    if not len(places) or not rates:
        return
    if len(view.X) > MOST_ROWS:
        yield from _by_the_trainer(view, rates[:4]) if loop is RULE else ()
        return
    # One epoch, run at all the rates together, rules nearly all of them out.
    ties, rates_tried = np.tile(view.ties, len(rates)), np.repeat(rates, len(view.ties), axis=0)
    probe = np.full(len(ties), view.moves[0] if len(view.moves) else 0)
    for index in _passes(Attempt(view, loop, rates_tried, ties), probe)[0]:
        attempt = Attempt(view, loop, rates_tried[index], int(ties[index]))
        for part in places[:8], places:
            same = np.zeros(len(part), dtype=np.int64) + index
            reached, fired = _passes(Attempt(view, loop, rates_tried[same], ties[same]), part)
            if len(reached) < len(part):
                break
        else:
            found = attempt.match("epoch", "cyclic", view.moves + 1, np.full(len(view.moves), -1))
            yield _filled_in(found, *np.nonzero(fired)) if loop is RULE else found


def _likely_rates(view: LogView, loop: Loop, hints: list[float]) -> list[Floats]:
    """An epoch does not show its rate. But by the rule, b moves in whole steps of it."""
    error = LEEWAY * view.uncertainty[-1]
    gaps = np.diff(np.sort(view.states[:200, -1]))
    least = gaps[gaps > error].min(initial=np.inf)
    etas = [*USUAL_RATES, *(neat(least / parts, error / 2 / parts) for parts in range(1, 13))]
    if loop is loops.OWN_BIAS_RATE:  # b += y, and b in the loop over the features
        pairs = [(eta, of_b) for eta in hints + etas for of_b in (1, eta * view.data.features)]
        return rates_of(view, [(eta, of_b) for eta, of_b in pairs if eta != of_b])
    if loop.has_usual_step:
        moved = np.abs(np.diff(view.states[:200, -1]))
        etas = [eta for eta in etas if (np.abs(moved - eta * (moved / eta).round()) <= error).all()]
        etas.sort(reverse=True)
    return rates_of(view, [(eta, eta) for eta in hints + etas])


def _leeway(view: LogView, places: Ints | int, eta: Floats | float) -> Floats:
    """Within an epoch the weights can be larger than at its ends, and so can their errors."""
    return np.asarray(LEEWAY * (view.uncertainty[places + 1] + 1e-6 * eta * view.X[:200].max()))


def _passes(attempt: Attempt, places: Ints) -> tuple[Ints, Bools]:
    """Run an epoch from each of `places`. `attempt` has rates and a tie rule for each.

    Returns which of them end on the next entry, and for those, the rows that were updated.
    """
    view, owners, most = attempt.view, np.arange(len(places)), _MOST_BRANCHES * len(places)
    states, fired = view.states[places], np.zeros((len(places), len(view.X)), dtype=bool)
    for row in attempt.visited.tolist():
        fires, must = attempt.fires(states, row, places)
        if not fires.any():
            continue
        if (close := np.flatnonzero(fires & ~must)).size and len(owners) < most:
            kept = np.append(np.arange(len(owners)), close)  # the copies do not update
            owners, places, states, fired = owners[kept], places[kept], states[kept], fired[kept]
            attempt = replace(attempt, rates=attempt.rates[kept], tie=attempt.tie[kept])
            fires = np.append(fires, np.zeros(len(close), dtype=bool))
        states = np.where(fires[:, None], attempt.updated(states, row), states)
        fired[:, row] = fires
    misses = np.abs(states - view.states[places + 1]).max(axis=1)
    is_there = misses <= _leeway(view, places, attempt.rates[:, 0])
    reached, firsts = np.unique(owners[is_there], return_index=True)
    return reached, fired[is_there][firsts]


def _filled_in(found: Match, epochs: Ints, rows: Ints) -> Match:
    """With the rule's updates on these rows as its steps. `epochs` count from 0."""
    view = found.view
    sums = np.cumsum(found.bias_rate * view.data.y[rows, None] * view.X[rows], axis=0)
    earlier = np.vstack([0 * view.X[0], sums])[np.searchsorted(epochs, epochs)]
    states = view.states[epochs] + (sums - earlier)
    is_last = np.diff(epochs, append=len(view.states)) > 0
    states[is_last] = view.states[epochs[is_last] + 1]
    visits = np.append(epochs * len(view.X) + rows, (len(view.states) - 1) * len(view.X))
    states = np.vstack([view.states[0], states])
    return replace(found, places=epochs + 1, rows=rows, visits=visits, filled_in=states)


def epochs_of_the_rule(view: LogView, eta: float, tie: int) -> Iterator[tuple[History, bool]]:
    """One epoch from each state, and whether it ends on the next."""
    ties = next(name for name, value in TIES.items() if value == tie)
    for place, (*w, b) in enumerate(view.states[:-1]):
        start = Settings(eta, ties=ties, max_epochs=1, initial_w=tuple(w), initial_b=b)
        run = train(view.data, start)
        miss = np.abs(run.answer.weights - view.states[place + 1]).max()
        yield run, bool(miss <= _leeway(view, place, eta))


def _by_the_trainer(view: LogView, rates: list[Floats]) -> Iterator[Match]:
    ties = view.ties if view.is_exact or not view.states[0].any() else view.ties[:1]
    for attempt in (Attempt(view, RULE, each, tie) for each in rates for tie in ties):
        rows = []
        for run, is_there in epochs_of_the_rule(view, attempt.rates[0], attempt.tie):
            if not is_there:
                break
            rows.append(run.rows.astype(np.int64))
        else:
            epochs = np.repeat(np.arange(len(rows)), [len(each) for each in rows])
            found = attempt.match("epoch", "cyclic", epochs + 1, np.concatenate(rows))
            yield _filled_in(found, epochs, found.rows)


def could_be_shuffled(view: LogView, hints: list[float]) -> bool:
    """Whether each change is found to be an epoch's worth of right updates, in some order."""
    return any(
        all(_is_reachable(Attempt(view, RULE, rates, 0), place) for place in view.moves[::-1])
        for rates in _likely_rates(view, RULE, hints)
    )


def _is_reachable(attempt: Attempt, place: int) -> bool:
    view, eta = attempt.view, attempt.rates[0]
    states, target, every_row = view.states[[place]], view.states[place + 1], attempt.visited
    leeway = _leeway(view, place, eta)
    for left in range(len(every_row), 0, -1):
        # An update moves each weight only so far, so most states are soon out of reach.
        reach = left * eta * np.abs(view.X).max(axis=0) + leeway
        states = states[(np.abs(states - target) <= reach).all(axis=1)]
        if not 0 < len(states) * len(every_row) <= _MOST_SUMS:
            return False
        owners, rows = np.nonzero(attempt.fires(states[:, None], every_row, place)[0])
        states = attempt.updated(states[owners], rows)
        if (np.abs(states - target) <= leeway).all(axis=1).any():
            return True
        states = states[np.unique((states / leeway).round(), axis=0, return_index=True)[1]]
    return False

"""What can still be said of a log that no one loop explains from end to end."""

from collections import Counter
from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import Ints, spread_sample
from perceptron_viz.explain.logs.attempt import Attempt, Trail, own_rates
from perceptron_viz.explain.logs.faults import Faults
from perceptron_viz.explain.logs.layouts import View
from perceptron_viz.explain.logs.loops import BUGS, RULE
from perceptron_viz.explain.logs.rates import USUAL, from_single_updates, simplest
from perceptron_viz.explain.logs.single_updates import rows_for
from perceptron_viz.learn.settings import TIES, Settings
from perceptron_viz.learn.training import train

_MOST_UPDATES, _MOST_CELLS = 50_000, 50_000_000
_MOST_CHANGES = 5_000


def reached_by_the_rule(view: View, eta: float | None) -> Trail | None:
    """The rule's own run, in order, if an epoch of it ends on the log's last weights."""
    if view.start == "first" or view.first_entry or not view.is_literal:
        return None
    start, target, data = view.states[0], view.states[-1], view.data
    rates = ([eta, 2 * eta] if eta else USUAL[:5]) if start.any() else [1.0]
    budget = min(_MOST_UPDATES, 1 + _MOST_CELLS // data.X.size) // len(rates) + 1
    for ties, rate in ((ties, rate) for ties in TIES for rate in rates):
        settings = Settings(
            rate, ties=ties, initial_w=tuple(start[:-1]), initial_b=start[-1], max_updates=budget
        )
        run = train(data, settings)
        ends = np.flatnonzero(np.diff(run.update_epochs, append=run.epochs + 1)) + 1
        states = run.weights(ends)
        scales = np.ones(len(ends)) if start.any() else own_rates(states, target)
        attempt = Attempt(
            view,
            RULE,
            view.precisions[-1] if len(target) > 2 else view.precisions[0],
            rate,
            settings.tie,
        )
        leeway = np.minimum(attempt.leeway(target, target, 1000), 1e-3 * np.abs(target).max())
        is_there = (np.abs(scales[:, None] * states - target) <= leeway).all(axis=1) & (scales > 0)
        if is_there.any():
            step = int(ends[is_there][0])
            scale = simplest(scales[is_there][0], 1e-9 * scales[is_there][0])
            path = np.vstack([scale * run.weights(np.arange(step)), target])
            visits = (run.update_epochs[:step].astype(np.int64) - 1) * len(data) + run.rows[:step]
            attempt = replace(attempt, eta=rate * scale, precision=view.precisions[0])
            places = np.ones(step, dtype=np.int64)
            return Trail(
                attempt,
                "final",
                "cyclic",
                path,
                run.rows[:step],
                places,
                np.append(visits, visits[-1] + 1),
            )
    return None


def mostly_the_rule(view: View) -> tuple[Trail, Faults, str] | None:
    """Most changes are single right updates, and another cannot be any number of them."""
    if not 4 <= len(view.moves) <= _MOST_CHANGES:
        return None
    coarsest = view.precisions[-1]
    if coarsest.digits > 2 and view.usual_change < 1000 * coarsest.half_place:
        return None  # rounding could make steps of different sizes look alike
    attempt = _usual_attempt(view)
    if attempt is None:
        return None
    rows = rows_for(attempt, view.moves)
    odd, steps = view.moves[rows < 0], np.flatnonzero(rows < 0) + 1
    if 4 * len(odd) > len(rows) or not len(odd) or odd[0] in (0, len(view.states) - 2):
        return None  # a first or a last entry alone may be no update at all
    steps_of_b = (view.states[odd + 1, -1] - view.states[odd, -1]) / attempt.eta
    leeway = attempt.leeway(view.states[odd], view.states[odd + 1], 100)[:, -1] / attempt.eta
    if (np.abs(steps_of_b - steps_of_b.round()) <= leeway + 1e-6).all() and (
        view.named[odd + 1] < 0
    ).any():
        return None
    cause = "unknown"
    for loop in BUGS:
        blamed = _rows_under(replace(attempt, loop=loop), odd)
        if (blamed >= 0).all():
            rows[rows < 0], cause = blamed, str(loop.cause)
            break
    rows = np.where(view.named[view.moves + 1] >= 0, view.named[view.moves + 1], rows)
    kind = "update" if len(rows) == len(view.states) - 1 else "visit"
    trail = Trail.as_logged(attempt, kind, "any", view.moves + 1, rows)
    return trail, Faults(steps, None), cause


def _usual_attempt(view: View) -> Attempt | None:
    """The rule, at the rate that most of a sample of the changes have."""
    for precision in (each for each in view.precisions if not each.is_rounded):
        votes = Counter[float]()
        for position in view.moves[spread_sample(len(view.moves), 12)]:
            pair = replace(
                view,
                states=view.states[position : position + 2],
                named=view.named[position : position + 2],
            )
            votes.update(
                each.eta for each in from_single_updates(Attempt(pair, RULE, precision, 0.0, 0), [])
            )
        for eta, count in votes.most_common(1):
            if 2 * count > min(12, len(view.moves)):
                return Attempt(view, RULE, precision, eta, 0)
    return None


def _rows_under(attempt: Attempt, positions: Ints) -> Ints:
    """As `rows_for`, but a bias step of its own may differ from one update to the next."""
    if attempt.loop.bias_rate is not None:
        return rows_for(attempt, positions)
    rows = np.full(len(positions), -1)
    for index, position in enumerate(positions):
        before, after = attempt.view.states[position : position + 2]
        same_b = np.append(after[:-1], before[-1])
        fits = attempt.fires(before, attempt.visited)[0] & attempt.leads_to(
            before, attempt.visited, same_b
        )
        rows[index] = fits.argmax() if fits.any() else -1
    return rows

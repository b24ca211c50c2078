"""Following a log in which an entry holds a whole epoch."""

from collections import deque
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.explain.logs.attempt import Attempt, Trail, own_rates
from perceptron_viz.explain.logs.rates import HIGHEST_SMOOTH_RATE, simplest

_MOST_CLOSE_CALLS = 60  # other ways tried in one epoch
_MOST_SUBSETS = 2_500

Steps = list[tuple[int, Floats]]  # each update's row, and the state after it


@dataclass
class Effort:
    """What is left to spend on updates that are tried and come to nothing."""

    updates: int


def each_epoch(attempt: Attempt, effort: Effort) -> Trail | None:
    """Every entry is the end of a pass through the rows in order."""
    view, rows, states, places = attempt.view, [], [attempt.view.states[0]], []
    for place, (before, after) in enumerate(zip(view.states, view.states[1:], strict=False)):
        steps = _epoch(attempt, before, after, effort)
        if steps is None:
            return None
        rows += [row for row, _ in steps]
        states += [state for _, state in steps]
        places += [place + 1] * len(steps)
        states[-1] = after if steps else states[-1]
    row_array, place_array = np.array(rows, dtype=np.int64), np.array(places, dtype=np.int64)
    size = len(view.X)
    visits = np.append((place_array - 1) * size + row_array, (len(view.states) - 1) * size)
    return Trail(attempt, "epoch", "cyclic", np.array(states), row_array, place_array, visits)


def _epoch(attempt: Attempt, before: Floats, after: Floats, effort: Effort) -> Steps | None:
    """Where a score is too near zero to call, both ways are tried."""
    size, spent = len(attempt.visited), 0
    others: list[tuple[int, Steps]] = [(0, [])]
    for _ in range(_MOST_CLOSE_CALLS):
        if not others or effort.updates <= 0 or spent > 20 * size:
            break
        visit, steps = others.pop()
        state = steps[-1][1] if steps else before
        with np.errstate(over="ignore", invalid="ignore"):  # a wrong rate can diverge
            while due := next(attempt.next_updates(state, visit, size), None):
                row, visit = int(attempt.visited[due[0]]), due[0] + 1
                if not due[1] and len(others) < _MOST_CLOSE_CALLS:
                    others.append((visit, list(steps)))
                state, spent = attempt.updated(state, row), spent + 1
                steps.append((row, state))
        if (np.abs(state - after) <= attempt.leeway(before, after, len(steps) + 1)).all():
            return steps if steps or np.array_equal(before, after) else None
    effort.updates -= spent + 1
    return None


def shuffled_epochs(attempt: Attempt, effort: Effort) -> Trail | None:
    """Every entry could end a pass in some order. Which order stays unknown, and so do its rows."""
    states, seen = attempt.view.states, set()
    for before, after in pairwise(states):
        if (pair := (before.tobytes(), after.tobytes())) not in seen:
            seen.add(pair)
            if not _is_reachable(attempt, before, after, effort):
                return None
    return unexplained(attempt, "epoch") if seen else None


def _is_reachable(attempt: Attempt, before: Floats, after: Floats, effort: Effort) -> bool:
    """Each row is either corrected once, or met at a moment when it is right."""
    rows, leeway = attempt.visited, attempt.leeway(before, after, 8)
    queue = deque([(frozenset[int](), before, np.zeros(len(rows), dtype=bool))])
    seen = set()
    for _ in range(_MOST_SUBSETS):
        if not queue or effort.updates <= 0:
            break
        used, state, is_served = queue.popleft()
        may, must = attempt.fires(state, rows)
        is_served = is_served | ~must
        if is_served.all() and (np.abs(state - after) <= leeway).all():
            return True
        effort.updates -= 1
        due = [row for row in rows[may].tolist() if row not in used]
        reached = attempt.updated(state, np.array(due, dtype=np.int64))
        is_there = np.atleast_1d((np.abs(reached - after) <= leeway).all(axis=1))
        for index in range(len(due)) if len(queue) < _MOST_SUBSETS else np.flatnonzero(is_there):
            entry = used | {due[index]}, reached[index], is_served | (rows == due[index])
            if (key := (entry[0], entry[2].tobytes())) not in seen:
                seen.add(key)
                queue.appendleft(entry) if is_there[index] else queue.append(entry)
    return False


def batch(attempt: Attempt) -> Trail | None:
    """Every entry adds the updates of all the rows that are due: their sum, or their mean."""
    view = attempt.view
    if not len(view.moves):
        return None
    before, after = view.states[view.moves[0] : view.moves[0] + 2]
    for is_mean in False, True:
        for total, _ in _totals(attempt, before, is_mean):
            eta = float(own_rates(total, after - before, attempt.leeway(before, after)))
            error = float(own_rates(np.abs(total), attempt.leeway(before, after))) / 2
            rated = replace(attempt, eta=simplest(eta, error))
            if 8 * error < eta <= HIGHEST_SMOOTH_RATE and all(
                _is_batch_step(rated, place, is_mean, error)
                for place in range(len(view.states) - 1)
            ):
                return unexplained(rated, "batch")
    return None


def _is_batch_step(attempt: Attempt, place: int, is_mean: bool, rate_error: float) -> bool:
    before, after = attempt.view.states[place : place + 2]
    for total, spread in _totals(attempt, before, is_mean):
        leeway = attempt.leeway(before, after, len(attempt.visited)) + 2 * rate_error * np.abs(
            total
        )
        if (np.abs(before + attempt.eta * total - after) <= leeway + attempt.eta * spread).all():
            return True
    return False


def _totals(attempt: Attempt, state: Floats, is_mean: bool) -> list[tuple[Floats, Floats]]:
    """One for each way that a few close calls could have gone."""
    may, must = attempt.fires(state, attempt.visited)
    unit, spread = attempt.unit_changes(state, attempt.visited)
    close = np.flatnonzero(may & ~must)[:4]
    totals = []
    for choices in product((True, False), repeat=len(close)):
        due = may.copy()
        due[close] = choices
        count = max(1, int(due.sum())) if is_mean else 1
        totals.append((unit[due].sum(axis=0) / count, spread[due].sum(axis=0) / count))
    return totals


def unexplained(attempt: Attempt, kind: str) -> Trail:
    """The log's changes as they are, with no row for any."""
    places = attempt.view.moves + 1
    return Trail.as_logged(attempt, kind, "any", places, np.full(len(places), -1))

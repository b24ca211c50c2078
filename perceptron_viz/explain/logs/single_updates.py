"""Following a log in which an entry holds at most one update."""

from collections.abc import Iterator

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints
from perceptron_viz.explain.logs.attempt import Attempt, Trail

IMPLAUSIBLE = 1e-6  # a chance below this rules a reading out
_CELLS, _FIRST_STRIDE = 1_000_000, 16


def _pieces(count: int, width: int) -> Iterator[Ints]:
    """Positions in growing pieces, so that a wrong reading fails at once."""
    first, size = 0, 8
    while first < count:
        yield np.arange(first, min(first + size, count))
        first, size = first + size, max(1, min(8 * size, _CELLS // width))


def each_update(attempt: Attempt, order: str = "cyclic") -> Trail | None:
    """Every entry is an update, on the next row that is due."""
    view, size = attempt.view, len(attempt.visited)
    if len(view.states) < 2:
        return None
    # Where the start was not logged, the first entry left off at a row that we cannot know.
    visit, visits, stride, resume = 0, list[int](), _FIRST_STRIDE, _FIRST_STRIDE
    while (place := len(visits)) < len(view.states) - 1:
        if place >= resume and order == "cyclic" and view.X.size <= _CELLS // 50:
            sure = _sure_visits(attempt, place, stride, visit)
            resume = place + _FIRST_STRIDE * 8 * (len(sure) < 3)  # where it is no help, seldom try
            stride = min(max(2 * len(sure), _FIRST_STRIDE), _CELLS // size // 4 + 1)
            visits += sure
            visit, place = visits[-1] + 1, len(visits)
            if place == len(view.states) - 1:
                break
        before, after = view.states[place : place + 2]
        named, options = view.named[place + 1], attempt.next_updates(before, visit, visit + size)
        if not place and view.start == "first" and order == "cyclic":
            may_be = attempt.fires(before, attempt.visited)[0]
            may_be &= attempt.leads_to(before, attempt.visited, after)
            options = ((int(each), False) for each in np.flatnonzero(may_be))
        for visit, _ in options:
            row = attempt.visited[visit % size]
            if named in (-1, row) and attempt.leads_to(before, row, after):
                break
        else:
            return None
        visits.append(visit)
        visit = visit + 1 if order == "cyclic" else 0
    epochs, rows = np.array(visits) // size, attempt.visited[np.array(visits) % size]
    among_all = epochs * len(view.X) + rows
    known = np.append(among_all, among_all[-1] + 1) if order == "cyclic" else None
    return Trail.as_logged(attempt, "update", order, np.arange(1, len(rows) + 1), rows, known)


def _sure_visits(attempt: Attempt, place: int, count: int, visit: int) -> list[int]:
    """The visits of the next updates, all at once, up to the first that leaves any doubt.

    Each is taken to be on the row that points most nearly along it, and that is then checked.
    """
    view, size = attempt.view, len(attempt.visited)
    states = view.states[place : place + count + 1]
    named = view.named[place + 1 : place + count + 1]
    before, after = states[:-1], states[1:]
    turns = view.alignments(after - before)[:, attempt.visited].argmax(axis=1)
    rows, passed = attempt.visited[turns], (np.diff(turns, prepend=visit - 1) - 1) % size
    visits = visit - 1 + np.cumsum(passed + 1)
    is_sure = attempt.fires(before, rows)[0] & attempt.leads_to(before, rows, after)
    is_sure &= (named < 0) | (named == rows)
    # No row that was passed over on the way to an update may have been due itself.
    owners = np.repeat(np.arange(len(turns)), passed + 1)
    all_visits = np.arange(visit, visits[-1] + 1)
    is_due = attempt.fires(before[owners], attempt.visited[all_visits % size])[0]
    is_sure[owners[is_due & (all_visits != visits[owners])]] = False
    return list(visits[: np.append(is_sure, False).argmin()].tolist())


def each_restart(attempt: Attempt) -> Trail | None:
    return each_update(attempt, "restart")


def each_visit(attempt: Attempt) -> Trail | None:
    """Every entry is a visit to the next row, whether or not that updates."""
    view, size, count = attempt.view, len(attempt.visited), len(attempt.view.states) - 1
    for skipped in (1, 0) if view.start == "first" else (0,):
        epochs, places = np.divmod(np.arange(count + 1) + skipped, size)
        rows = attempt.visited[places]
        fired = _on_known_rows(attempt, rows[:-1]) if count else None
        if fired is not None and (view.named[1:] == rows[:-1])[view.named[1:] >= 0].all():
            visits = np.append(
                (epochs * len(view.X) + rows)[fired], epochs[-1] * len(view.X) + rows[-1]
            )
            return Trail.as_logged(attempt, "visit", "cyclic", fired + 1, rows[fired], visits)
    return None


def _on_known_rows(attempt: Attempt, rows: Ints) -> Ints | None:
    """Which of these visits were updates, if all went as the loop would have it."""
    states, fired = attempt.view.states, []
    for part in _pieces(len(rows), states.shape[1]):
        before, after = states[part], states[part + 1]
        may, must = attempt.fires(before, rows[part])
        is_idle, fits = (before == after).all(axis=1), attempt.leads_to(before, rows[part], after)
        is_update = must | ~is_idle
        if not (may & fits)[is_update].all():
            return None
        fired.append(part[is_update])
    return np.concatenate(fired)


def any_order(attempt: Attempt) -> Trail | None:
    """Every change is an update on some row that was due. Entries with no change are visits."""
    view, count = attempt.view, len(attempt.view.states) - 1
    if count and (view.named[1:] >= 0).all():
        fired = _on_known_rows(attempt, view.named[1:])
        if fired is None:
            return None
        kind = "update" if len(fired) == count else "visit"
        return Trail.as_logged(attempt, kind, "any", fired + 1, view.named[fired + 1])
    rows = np.empty(len(view.moves), dtype=np.int64)
    for part in _pieces(len(view.moves), len(view.X)):
        rows[part] = rows_for(attempt, view.moves[part])
        if (rows[part] < 0).any():
            return None
    if not count or min((chance for chance, _ in idle_chances(attempt)), default=1) < IMPLAUSIBLE:
        return None
    kind = "update" if len(rows) == count else "visit"
    return Trail.as_logged(attempt, kind, "any", view.moves + 1, rows)


def rows_for(attempt: Attempt, positions: Ints) -> Ints:
    """A row whose update explains the change from each of those states, or -1."""
    view = attempt.view
    before = view.states[positions]
    after = view.states[positions + 1]
    named = view.named[positions + 1]

    def fits(old: Floats, rows: Ints, new: Floats) -> Bools:
        return attempt.fires(old, rows)[0] & attempt.leads_to(old, rows, new)

    # The row that points most nearly along the change is almost always the one.
    rows = np.where(named >= 0, named, view.alignments(after - before).argmax(axis=1))
    for index in np.flatnonzero(~fits(before, rows, after)):
        options = attempt.candidates(int(positions[index]))
        options = options[fits(before[index], options, after[index])]
        rows[index] = options[0] if len(options) else -1
    return rows


def idle_chances(attempt: Attempt) -> Iterator[tuple[float, int]]:
    """For each stretch with no change: the chance that random visits make none, and its start."""
    view, every_row = attempt.view, np.arange(len(attempt.view.X))
    starts = np.append(0, view.moves + 1)
    lengths = np.append(view.moves, len(view.states) - 1) - starts
    for stretch in np.argsort(-lengths, kind="stable")[: min(50, np.count_nonzero(lengths))]:
        state = view.states[starts[stretch]]
        would_move = attempt.fires(state, every_row)[1] & ~attempt.leads_to(state, every_row, state)
        yield float((1 - would_move.mean()) ** lengths[stretch]), int(starts[stretch])


def chance_of(trail: Trail) -> float:
    """That a loop in a random order would take just these rows."""
    attempt, size = trail.attempt, len(trail.attempt.view.X)
    if trail.kind == "epoch":
        return float(size) ** -len(attempt.view.moves[:40])
    if trail.kind == "visit":
        idle = np.prod([chance for chance, _ in idle_chances(attempt)])
        return float(idle * float(size) ** -len(trail.rows[:40]))
    choices = [attempt.fires(state, np.arange(size))[0].sum() for state in trail.states[:-1][:60]]
    return float(np.prod(1 / np.array(choices)))


def chance_of_shunning_an_end(trail: Trail) -> float:
    """That a random order would never correct the first row, or the last, while it is wrong."""
    attempt, states = trail.attempt, trail.states[:-1][:200]
    due = np.array([attempt.fires(state, attempt.visited)[1] for state in states])
    shunned = [row for row in (0, len(attempt.visited) - 1) if row not in trail.rows]
    chances = [np.prod(1 - due[:, row] / (due.sum(axis=1) + 1)) for row in shunned]
    return float(min(chances, default=1))

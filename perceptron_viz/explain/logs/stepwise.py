"""Replaying a loop against a log in which an entry holds at most one update."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Bools, Floats, Ints, Values
from perceptron_viz.explain.logs import loops
from perceptron_viz.explain.logs.layouts import CLEAR_STEP, LogView
from perceptron_viz.explain.logs.loops import Loop

USUAL_RATES = (1, 0.1, 0.01, 0.5, 0.2, 0.02, 2, 0.05, 0.001, 0.002, 0.25, 0.3, 0.4, 0.005, 1e-4)
LEEWAY = 4  # times a weight's uncertainty: for the two states, and for the rate
_OPENING = 24  # entries that are tried first, so that a wrong loop fails at once
_MOST_RATES = 6
_VISITS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Attempt:
    """A loop with its rates and its tie rule. The methods broadcast states against rows."""

    view: LogView
    loop: Loop
    rates: Floats  # for each weight, so b has its own
    tie: Values

    @cached_property
    def visited(self) -> Ints:
        return np.arange(len(self.view.X))[slice(*self.loop.visits)]

    def _scores(self, states: Floats, x: Floats) -> Values:
        kept = slice(-1 if self.loop is loops.SCORE_WITHOUT_BIAS else None)
        return np.einsum("...j,...j->...", states[..., kept], x[..., kept])

    def fires(self, states: Floats, rows: Values, places: Values) -> tuple[Bools, Bools]:
        """Whether it may update on these rows, and whether it must. Rounding can decide a tie."""
        view = self.view
        x, y = view.X.take(rows, axis=0), view.data.y[rows]
        scores = self._scores(states, x)
        if view.is_exact:
            fires = self.loop.fires(y, scores, self.tie)
            return fires, fires
        error = view.uncertainty[places] + 1e-6 * self.rates[..., 0]
        doubt = error * np.abs(x).sum(axis=-1) * states.any(axis=-1)  # zeros score exactly 0
        low, high = (self.loop.fires(y, scores + each, self.tie) for each in (-doubt, doubt))
        return low | high, low & high

    def fires_at(self, places: Values, rows: Values) -> tuple[Bools, Bools]:
        return self.fires(self.view.states.take(places, axis=0), rows, places)

    def changes(self, states: Floats, rows: Values) -> Floats:
        x = self.view.X.take(rows, axis=0)
        gain = self.loop.gain(self.view.data.y[rows], self._scores(states, x), self.tie)
        return np.asarray(self.rates * np.asarray(gain)[..., None] * self.loop.direction(x))

    def updated(self, states: Floats, rows: Values) -> Floats:
        return self.loop.then(states, self.changes(states, rows))

    def fits(self, places: Values, rows: Values) -> Bools:
        """Whether an update on each row may happen at that place, and gives the next state."""
        view = self.view
        before, after = view.states.take(places, axis=0), view.states.take(places + 1, axis=0)
        leeway = LEEWAY * view.uncertainty[places + 1]
        is_near = np.abs(self.updated(before, rows) - after) <= leeway[..., None]
        is_allowed = (view.named[places + 1] < 0) | (view.named[places + 1] == rows)
        return np.asarray(is_near.all(axis=-1) & is_allowed & self.fires(before, rows, places)[0])

    def match(self, kind: str, order: str, places: Ints, rows: Ints) -> "Match":
        eta, bias_rate = self.rates[[0, -1]].tolist()
        return Match(self.view, self.loop, kind, order, places, rows, eta, self.tie, bias_rate)


@dataclass(frozen=True, eq=False)
class Match:
    """The steps by which a loop leaves a log."""

    view: LogView
    loop: Loop
    kind: str  # what an entry is: "update", "visit", "epoch", "final" or "unknown"
    order: str  # "cyclic", "restart" or "any"
    places: Ints  # for each step, the first state of the view that includes it
    rows: Ints  # -1 for a step that is no one row's update
    eta: float | None
    tie: int
    bias_rate: float = 0.0
    visits: Ints | None = None  # in cyclic order: each update's, from 0, and then their number
    filled_in: Floats | None = None  # the states, if the log holds only some of them

    @property
    def states(self) -> Floats:
        logged = self.view.states[np.append(0, self.places)]
        return logged if self.filled_in is None else self.filled_in

    @property
    def ends_well(self) -> bool:
        return not self.view.last_errors(self.tie)


def step_matches(view: LogView, loop: Loop, hints: list[float]) -> Iterator[Match]:
    """Those with the rows in turn come first. `hints` are the rates to prefer."""
    attempts = [
        Attempt(view, loop, rates, tie) for rates in _rates(view, loop, hints) for tie in view.ties
    ]
    for replay in _each_update, _each_visit, _each_restart, _any_order:
        yield from islice(filter(None, map(replay, attempts)), 1)


# Rates


def neat(value: float, error: float) -> float:
    """People choose short numbers, so take one if it is within `error` of `value`."""
    roundings = (float(f"{value:.{digits}g}") for digits in range(1, 5))
    return next((each for each in roundings if abs(each - value) <= error), value)


def rates_of(view: LogView, pairs: list[tuple[float, float]]) -> list[Floats]:
    """Each pair is the rate of w and that of b. Steps that rounding would hide are left out."""
    least = max(limits.ETA[0], CLEAR_STEP * view.rounding)
    return [
        np.append(np.full(view.data.features, float(eta)), of_b)
        for eta, of_b in dict.fromkeys(pairs)
        if least <= min(eta, of_b) and eta <= limits.ETA[1]
    ]


def _rates(view: LogView, loop: Loop, hints: list[float]) -> list[Floats]:
    """Those at which some row's update makes the largest of the first changes."""
    moves = view.moves[:200]
    if not len(moves) or loop.name == "normalised":  # then no change shows the rate
        etas = [*hints, *USUAL_RATES] if len(moves) else [*hints, 1][:1]
        return rates_of(view, [(eta, eta) for eta in etas])
    place = moves[np.abs(view.states[moves + 1] - view.states[moves])[:, :-1].max(axis=1).argmax()]
    before, after = view.states[place : place + 2]
    rows = view.account_of(place[None]).rows if view.is_large else np.arange(len(view.X))
    units = Attempt(view, loop, np.ones(len(before)), view.ties[0]).changes(before, rows)
    change, error = after - loop.then(before, 0 * before), view.uncertainty[place + 1]

    kept = slice(-1 if loop is loops.OWN_BIAS_RATE else None)
    etas = units[:, kept] @ change[kept] / (units[:, kept] ** 2).sum(axis=1)
    fits = (np.abs(etas[:, None] * units - change)[:, kept] <= LEEWAY * error).all(axis=1)
    pairs = []
    for unit, eta in zip(units[fits][:50], etas[fits].tolist(), strict=False):
        eta = neat(eta, 2 * error / np.abs(unit[kept]).max())
        of_b = neat(change[-1] / unit[-1], 2 * error) if loop is loops.OWN_BIAS_RATE else eta
        pairs.append((eta, of_b))
    pairs.sort(key=lambda pair: (pair[0] not in hints, len(repr(pair[0]))))
    return rates_of(view, pairs)[:_MOST_RATES]


# An entry for each update


def _each_update(attempt: Attempt, order: str = "cyclic") -> Match | None:
    """Every entry is an update, on the next row that is due."""
    view, size, count = attempt.view, len(attempt.visited), len(attempt.view.states) - 1
    visits: list[int] = []
    for place in range(count):
        if place == _OPENING and order == "cyclic" and (found := _all_at_once(attempt)):
            return found
        first = visits[-1] + 1 if visits and order == "cyclic" else 0
        # Where the start was not logged, the first entry left off at a row that we cannot know.
        may_skip = not place and view.start == "first" and order == "cyclic"
        if (visit := _next_update(attempt, place, first, may_skip)) is None:
            return None
        visits.append(visit)
    rows = attempt.visited[np.array(visits, dtype=np.int64) % size]
    return _with_visits(attempt.match("update", order, np.arange(count) + 1, rows))


def _each_restart(attempt: Attempt) -> Match | None:
    return _each_update(attempt, "restart")


def _next_update(attempt: Attempt, place: int, first: int, may_skip: bool) -> int | None:
    """The visit that makes the next entry, unless a row that is due comes before it."""
    size = len(attempt.visited)
    for start in range(first, first + size, 128):
        visits = np.arange(start, min(start + 128, first + size))
        rows = attempt.visited[visits % size]
        may, must = attempt.fires_at(place, rows)
        if not may.any():
            continue
        fits = attempt.fits(place, rows)
        if (stops := fits if may_skip else fits | must).any():
            return int(visits[stops.argmax()]) if fits[stops.argmax()] else None
    return None


def _all_at_once(attempt: Attempt) -> Match | None:
    """A shortcut for long logs: take the account's rows, and check them together."""
    view, places = attempt.view, np.arange(len(attempt.view.states) - 1)
    if len(view.moves) < len(places) or attempt.loop.visits != loops.RULE.visits:
        return None
    rows = view.account.rows
    if (rows < 0).any() or not attempt.fits(places, rows).all():
        return None
    found = _with_visits(attempt.match("update", "cyclic", places + 1, rows))
    return None if passed_over(found, attempt) else found


def _with_visits(found: Match) -> Match:
    if found.order != "cyclic" or not len(found.rows):
        return found
    epochs = np.cumsum(np.diff(found.rows, prepend=-1) <= 0)
    visits = epochs * len(found.view.X) + found.rows
    return replace(found, visits=np.append(visits, visits[-1] + 1))


def passed_over(found: Match, attempt: Attempt) -> tuple[int, int] | None:
    """The first row that `found` goes past, though `attempt` must update: the step and the row."""
    if found.visits is None:
        return None
    places, size = np.append(0, found.places), len(found.view.X)
    first = found.visits[0] if found.view.start == "first" else 0
    for start in range(first, found.visits[-1], _VISITS_AT_ONCE):
        visits = np.arange(start, min(start + _VISITS_AT_ONCE, found.visits[-1]))
        steps = np.searchsorted(found.visits, visits)
        is_passed = attempt.fires_at(places[steps], visits % size)[1]
        is_passed &= found.visits[steps] != visits
        if is_passed.any():
            return int(steps[is_passed.argmax()]), int(visits[is_passed.argmax()] % size)
    return None


# An entry for each visit, or the rows in any order


def _each_visit(attempt: Attempt) -> Match | None:
    """Every entry is a visit to the next row, whether or not that updates."""
    view, places = attempt.view, np.arange(len(attempt.view.states) - 1)
    has_moved = np.isin(places, view.moves)
    for skipped in (1, 0) if view.start == "first" else (0,):
        epochs, turns = np.divmod(np.arange(len(places) + 1) + skipped, len(attempt.visited))
        rows = attempt.visited[turns]
        for part in places[:_OPENING], places:
            updates = part[has_moved[part] | attempt.fires_at(part, rows[part])[1]]
            if not attempt.fits(updates, rows[updates]).all():
                break
        else:
            visits = (epochs * len(view.X) + rows)[np.append(updates, len(places))]
            found = attempt.match("visit", "cyclic", updates + 1, rows[updates])
            return replace(found, visits=visits)
    return None


def _any_order(attempt: Attempt) -> Match | None:
    """Every change is an update on some row that was due. Other entries are visits."""
    view, every_row = attempt.view, np.arange(len(attempt.view.X))
    for moves in view.moves[:_OPENING], view.moves:
        rows = (view.account if len(moves) > _OPENING else view.account_of(moves)).rows.copy()
        for step in np.flatnonzero((rows < 0) | ~attempt.fits(moves, rows)):
            # The account's row is almost always the one, but others may point the same way.
            fits = attempt.fits(moves[step], every_row)
            if not fits.any():
                return None
            rows[step] = fits.argmax()
    kind = "update" if len(rows) == len(view.states) - 1 else "visit"
    return attempt.match(kind, "any", view.moves + 1, rows)

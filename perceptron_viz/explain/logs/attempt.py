"""One loop, with a rate and a tie rule, set against one view of a log."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints, Values
from perceptron_viz.explain.logs.layouts import View
from perceptron_viz.explain.logs.loops import SMOOTH, Loop
from perceptron_viz.explain.logs.precision import Precision


@dataclass(frozen=True, eq=False)
class Attempt:
    """Its methods take one state or a stack, and one row or an array, and broadcast them."""

    view: View
    loop: Loop
    precision: Precision
    eta: float
    tie: int

    @cached_property
    def visited(self) -> Ints:
        return np.arange(len(self.view.X))[slice(*self.loop.visits)]

    def candidates(self, position: int) -> Ints:
        """The rows that could have caused the change from that state."""
        view = self.view
        if view.named[position + 1] >= 0:
            return view.named[position + 1 : position + 2]
        change = view.states[position + 1] - view.states[position]
        return np.arange(len(view.X)) if self.loop.bends_w else view.rows_along(change)

    def scores(self, states: Floats, rows: Values) -> tuple[Values, Values]:
        """The lowest and the highest score that the loop could have found."""
        x = self.view.X[rows]
        kept = slice(-1 if self.loop.scores_without_b else None)
        scores = np.einsum("...j,...j->...", states[..., kept], x[..., kept])
        doubt = self.precision.doubt(states, x, self.eta)
        return scores - doubt, scores + doubt

    def fires(self, states: Floats, rows: Values) -> tuple[Bools, Bools]:
        """Whether it may update on these rows, and whether it must."""
        y, (lowest, highest) = self.view.data.y[rows], self.scores(states, rows)
        low = self.loop.fires(y, lowest, self.tie)
        high = low if self.precision.name == "exact" else self.loop.fires(y, highest, self.tie)
        return low | high, low & high & (not self.loop.may_not_fire)

    def unit_changes(self, states: Floats, rows: Values) -> tuple[Floats, Floats]:
        """What an update adds at a rate of 1, and how far rounding could put that out."""
        y, (lowest, highest) = self.view.data.y[rows], self.scores(states, rows)
        low, high = (np.asarray(self.loop.gain(y, each, self.tie)) for each in (lowest, highest))
        direction = np.array(self.loop.direction(self.view.X[rows]))
        direction[..., -1] *= self.loop.bias_rate or 0
        spread = np.abs(direction * (high - low)[..., None])
        unit = direction * ((low + high) / 2)[..., None]
        # A smooth gain that is nearly all doubt would fit any change, at a high enough rate.
        return unit, np.minimum(spread, np.abs(unit) / 3) if self.loop in SMOOTH else spread

    def updated(self, states: Floats, rows: Values) -> Floats:
        return self.loop.then(states, self.eta * self.unit_changes(states, rows)[0])

    def leeway(self, before: Floats, after: Floats, updates: int = 1) -> Floats:
        """How far a right prediction of `after` can be from it. The rate is an estimate too."""
        sizes = np.abs(before) + np.abs(after)
        sizes = sizes + 1e-3 * sizes.max(axis=-1, keepdims=True) + self.eta * (updates > 1)
        return np.asarray(
            2 * self.precision.error(sizes)
            + 2 * self.precision.half_place
            + (min(self.precision.relative, 3e-7) * sizes * (updates - 1))
        )

    def leads_to(self, before: Floats, rows: Values, after: Floats) -> Bools:
        """Whether an update on each row would turn `before` into `after`."""
        unit, spread = self.unit_changes(before, rows)
        leeway, eta = self.leeway(before, after), np.array(self.eta)
        if self.loop.has_free_rate:
            eta = own_rates(unit, after - before, leeway)[..., None]
        misses = np.abs(self.loop.then(before, eta * unit) - after)
        is_near = misses <= leeway + eta * spread
        return np.asarray((is_near & (eta > 0)).all(axis=-1))

    def next_updates(self, state: Floats, first: int, last: int) -> Iterator[tuple[int, bool]]:
        """Visits from `first` to before `last` that may update, each with whether it must.

        Visits count on through the epochs. They end with the first that must.
        """
        size = 32
        while first < last:
            visits = np.arange(first, min(first + size, last))
            may, must = self.fires(state, self.visited[visits % len(self.visited)])
            for place in np.flatnonzero(may).tolist():
                yield first + place, bool(must[place])
                if must[place]:
                    return
            first, size = first + size, min(4 * size, 4096)


def own_rates(unit: Floats, change: Floats, leeway: Floats | None = None) -> Floats:
    """The multiple of `unit` that comes nearest to `change`, trusting its surest parts most."""
    if leeway is not None:
        trust = leeway.min(axis=-1, keepdims=True) / np.maximum(leeway, 1e-300)
        unit, change = unit * trust, change * trust
    squares = (unit * unit).sum(axis=-1)
    return np.asarray((unit * change).sum(axis=-1) / np.where(squares > 0, squares, np.inf))


@dataclass(frozen=True, eq=False)
class Trail:
    """The updates that explain a log."""

    attempt: Attempt
    kind: str  # what an entry is: "update", "visit", "epoch", "batch" or "final"
    order: str  # "cyclic", "restart" or "any"
    states: Floats  # the start, and then the state after each update
    rows: Ints  # -1 where no single row can be named
    places: Ints  # for each update, the first state of the view that includes it
    visits: Ints | None = None  # in cyclic order: each update's, from 0, and then their number

    @classmethod
    def as_logged(
        cls,
        attempt: Attempt,
        kind: str,
        order: str,
        places: Ints,
        rows: Ints,
        visits: Ints | None = None,
    ) -> "Trail":
        """With the log's own states: its start, and those at `places`."""
        states = attempt.view.states[np.append(0, places)]
        return cls(attempt, kind, order, states, rows, places, visits)

"""The account of someone's steps: what each one did, beside what the rule would have done.

It needs only the rows and the weights after each step, so it serves a log and a traced program.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints
from perceptron_viz.learn import rule

_SINGLE_PRECISION = 1e-6  # of a weight's size; many loops work in float32
_CELLS_AT_ONCE = 2_000_000
_FEW_WEIGHTS = 4  # with so few, many rows of a large table have nearly the same direction in w


def _sigmoid(score: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(score / 2)


# A smooth unit adds eta * gain * x at every visit. The gain depends on y and on the score.
SMOOTH_GAINS: list[tuple[str, Callable[[Ints, Floats], Floats]]] = [
    ("adaline", lambda y, score: y - score),
    ("adaline", lambda y, score: (y > 0) - score),
    ("sigmoid", lambda y, score: (y > 0) - _sigmoid(score)),
    ("sigmoid", lambda y, s: ((y > 0) - _sigmoid(s)) * _sigmoid(s) * _sigmoid(-s)),
    ("sigmoid", lambda y, score: y - np.tanh(score)),
    ("sigmoid", lambda y, score: (y - np.tanh(score)) * (1 - np.tanh(score) ** 2)),
]


@dataclass(frozen=True)
class Departure:
    """The first step that is not the rule's."""

    step: int  # from 1
    kind: str  # "no_row", "was_right", "direction", "size" or "bias"
    row: int  # that w moved along, or -1


@dataclass(frozen=True, eq=False)
class Account:
    X: Floats  # each row ends in a 1
    y: Ints
    states: Floats  # the start, and then the weights after each step, with b last
    rounding: float = 0.0  # how far a weight may be from its true value
    named: Ints | None = None  # each step's row, where it is known, and otherwise -1

    def __len__(self) -> int:
        return len(self.states) - 1

    @cached_property
    def changes(self) -> Floats:
        return np.diff(self.states, axis=0)

    @cached_property
    def uncertainty(self) -> Floats:
        """For each state: how far each of its weights may be out."""
        # A sum that comes back to zero keeps the crumbs of the larger numbers before it.
        largest = np.maximum.accumulate(_largest(self.states))
        return self.rounding + _SINGLE_PRECISION * largest

    @cached_property
    def _leeway(self) -> Floats:
        """For each change: how far each of its entries may be out."""
        return 2 * self.uncertainty[1:]

    # What each step did

    @cached_property
    def rows(self) -> Ints:
        """The row that w moved along or against, or -1 if there is none."""
        signed = self.y[:, None] * self.X
        rows = np.full(len(self), -1) if self.named is None else self.named.copy()
        if len(self) * len(signed) > _CELLS_AT_ONCE:
            rows = np.where(rows < 0, _looked_up(self.changes, signed), rows)
            if (rows < 0).any() and signed.shape[1] > _FEW_WEIGHTS:
                rows = np.where(rows < 0, _looked_up(self.changes[:, :-1], signed[:, :-1]), rows)
        if (unsure := rows < 0).any():
            near = _nearest(self.changes[unsure], signed, either_way=False)
            fits = self._is_multiple(self.changes[unsure], signed[near], unsure)
            rows[unsure] = np.where(fits, near, -1)
        if (unsure := rows < 0).any():  # b may be the part that is wrong
            near = _nearest(self.changes[unsure, :-1], signed[:, :-1], either_way=True)
            fits = self._is_multiple(self.changes[unsure, :-1], signed[near, :-1], unsure)
            rows[unsure] = np.where(fits & self.changes[unsure, :-1].any(axis=1), near, -1)
        return rows

    def _is_multiple(self, changes: Floats, of: Floats, steps: Bools | slice) -> Bools:
        misses = _largest(changes - _multiples(changes, of)[:, None] * of)
        return np.asarray(misses <= 1.5 * self._leeway[steps])

    @cached_property
    def _moves_b_alone(self) -> Bools:
        return np.asarray(~self.X[self.rows, :-1].any(axis=1))

    @cached_property
    def rates(self) -> Floats:
        """The change in w, as a multiple of y*x. For the rule, it is eta."""
        of_w = _multiples(self.changes[:, :-1], self.y[self.rows, None] * self.X[self.rows, :-1])
        return np.where(self._moves_b_alone, self.bias_rates, of_w)

    @cached_property
    def bias_rates(self) -> Floats:
        """The change in b, as a multiple of y. For the rule, it is eta too."""
        return np.asarray(self.changes[:, -1] * self.y[self.rows])

    @cached_property
    def _rate_leeway(self) -> Floats:
        sizes = np.abs(self.X[self.rows, :-1]).max(axis=1)
        return np.asarray(2 * self._leeway / np.where(sizes > 0, sizes, 1))

    @cached_property
    def eta(self) -> float:
        """The size of its steps, going by the first that moved along a row."""
        found = np.flatnonzero((self.rows >= 0) & (self._signs != 0))
        first = found[0] if len(found) else (self.rows >= 0).argmax() if len(self) else None
        return 1.0 if first is None or self.rows[first] < 0 else abs(float(self.rates[first]))

    @cached_property
    def leads(self) -> Floats:
        """y * score of each step's row, before the step. The rule updates when it is at most 0."""
        scores = np.einsum("ij,ij->i", self.states[:-1], self.X[self.rows])
        return np.asarray(self.y[self.rows] * scores)

    @cached_property
    def _signs(self) -> Floats:
        """Of the leads, and 0 where rounding could decide."""
        doubt = self.uncertainty[:-1] * np.abs(self.X[self.rows]).sum(axis=1)
        return np.where(np.abs(self.leads) <= doubt, 0, np.sign(self.leads))

    @property
    def were_due(self) -> Bools:
        return (self.rows >= 0) & (self._signs <= 0)

    # Beside the rule

    def _have_size(self, rates: Floats, size: float) -> Bools:
        """target - sign(score) is half as large at a score of 0, so a tie may take half a step."""
        leeway = 2 * self._rate_leeway + self._rate_leeway.max(initial=0)
        is_half = (self._signs == 0) & (np.abs(2 * rates - size) <= 2 * leeway)
        return np.asarray((np.abs(rates - size) <= leeway) | is_half)

    def _b_follows(self, ratio: float) -> Bools:
        leeway = self._leeway + max(1, abs(ratio)) * self._rate_leeway + 1e-5 * abs(self.bias_rates)
        return np.asarray(np.abs(self.bias_rates - ratio * self.rates) <= leeway)

    def _faults(self, eta: float | None) -> dict[str, Bools]:
        # A row that was named need not be one that w moved along.
        is_along = self._is_multiple(self.changes[:, :-1], self.X[self.rows, :-1], slice(None))
        return {
            "no_row": self.rows < 0,
            "was_right": ~self.were_due,
            "direction": (self.rates <= 0) | ~is_along,
            "size": ~self._have_size(self.rates, eta or self.eta),
            "bias": ~self._b_follows(1),
        }

    def departing_steps(self, eta: float | None = None) -> Ints:
        """All the steps that are not the rule's, from 1."""
        return np.flatnonzero(np.any(list(self._faults(eta).values()), axis=0)) + 1

    def departure(self, eta: float | None = None) -> Departure | None:
        """With no `eta`, the rule's is taken from the steps."""
        faults = self._faults(eta)
        table = np.array(list(faults.values()))
        if not table.any():
            return None
        index = int(table.any(axis=0).argmax())
        return Departure(index + 1, list(faults)[table[:, index].argmax()], int(self.rows[index]))

    def by_the_rule(self, step: int, row: int, eta: float | None = None) -> Floats:
        """The weights that the rule gives if it makes that step on that row."""
        weights: Floats = self.states[step - 1].copy()
        rule.update(weights, self.X[row], self.y[row], eta or self.eta)
        return weights

    def signs_under(self, weights: Floats) -> Floats:
        """The sign of each row's score, and 0 where rounding could decide. It takes a stack too."""
        error = self.rounding + _SINGLE_PRECISION * np.abs(weights).max(axis=-1, keepdims=True)
        scores = weights @ self.X.T
        is_close = np.abs(scores) <= error * np.abs(self.X).sum(axis=1)
        return np.asarray(np.where(is_close, 0, np.sign(scores)))

    def wrong_rows(self, weights: Floats) -> Ints:
        """Under the tie rule that is kindest to these weights."""
        signs = self.signs_under(weights)
        # Halves and quarters add up exactly. With other numbers, a tie may have gone either way.
        if (64 * weights % 1).any() or (64 * self.X[signs == 0] % 1).any():
            signs = np.where(signs, signs, self.y)
        wrong = (np.flatnonzero(rule.is_mistake(self.y, signs, tie)) for tie in (1, -1))
        return min(wrong, key=len)

    # Variants

    @cached_property
    def loop(self) -> str | None:
        """ "rule", or the variant that takes just these steps, or None if there is none."""
        if not np.isfinite(self.states).all():
            return None
        if self.departure() is None:
            return "rule"
        return self._one_row_at_a_time() or self._smooth() or self._batch()

    @property
    def bias_ratio(self) -> float:
        """How far b moves, for each unit of eta in w."""
        return float(_multiples(self.bias_rates[None], self.rates[None])[0])

    @property
    def margin(self) -> float:
        """The highest y * score at which it updated."""
        return float(self.leads.max(initial=0))

    def _one_row_at_a_time(self) -> str | None:
        faults = self._faults(None)
        if (faults["no_row"] | faults["direction"]).any():
            return None
        if self.bias_ratio < 0 or not self._b_follows(self.bias_ratio).all():
            return None
        if not self._have_size(self.rates, self.eta).all():
            only_falls = (np.diff(self.rates) <= 2 * self._rate_leeway[1:]).all()
            return "decaying_rate" if only_falls and self.were_due.all() else None
        if not self.were_due.all():
            return "margin"
        return "bias_rate" if self.changes[:, -1].any() else "no_bias"

    def _first_that_fits(self, names: list[str], steps: Floats) -> str | None:
        """`steps` has each loop's steps at a rate of 1. One rate must make them the changes."""
        steps[..., -1] *= self.changes[:, -1].any()
        etas = _multiples(np.broadcast_to(self.changes[0], steps[:, 0].shape), steps[:, 0])
        misses = np.abs(self.changes - etas[:, None, None] * steps).max(axis=2)
        leeway = 2 * self._leeway + 1e-3 * np.abs(self.changes).max(axis=1)
        is_too_small_to_tell = np.abs(self.changes).max(axis=1) < 30 * self._leeway
        fits = (misses <= leeway) | (is_too_small_to_tell & (is_too_small_to_tell.mean() < 0.9))
        fitting = np.flatnonzero((etas > 0) & fits.all(axis=1))
        return names[fitting[0]] if len(fitting) and len(self) > 2 else None

    def _smooth(self) -> str | None:
        if (self.rows < 0).any():
            return None
        y = self.y[self.rows]
        gains = np.array([gain(y, y * self.leads) for _, gain in SMOOTH_GAINS])
        names = [name for name, _ in SMOOTH_GAINS]
        return self._first_that_fits(names, gains[..., None] * self.X[self.rows])

    def _batch(self) -> str | None:
        """Each step adds up the corrections of all the rows, or takes their mean."""
        if len(self) * len(self.X) > _CELLS_AT_ONCE:
            return None
        y, signs, scores = self.y, self.signs_under(self.states[:-1]), self.states[:-1] @ self.X.T
        gains = [y * rule.is_mistake(y, signs, tie) for tie in (0, 1, -1)]
        sums = np.array([*gains, y - signs, y * (y * scores < 1)])
        means = sums / np.maximum(np.count_nonzero(sums, axis=2, keepdims=True), 1)
        smooth = [gain(y, scores) for _, gain in SMOOTH_GAINS]
        names = ["batch"] * 2 * len(sums) + [name for name, _ in SMOOTH_GAINS]
        return self._first_that_fits(names, np.concatenate([sums, means, smooth]) @ self.X)


def _multiples(changes: Floats, of: Floats) -> Floats:
    """For each change: the multiple of its row in `of` that comes nearest to it."""
    squares = np.einsum("ij,ij->i", of, of)
    return np.asarray(np.einsum("ij,ij->i", changes, of) / np.where(squares > 0, squares, np.inf))


def _largest(rows: Floats) -> Floats:
    """The size of each row's largest entry. NumPy is far quicker at this column by column."""
    return np.asarray(np.abs(rows.T, order="C").max(axis=0, initial=0))


def _directions(rows: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return np.asarray(rows / np.where(lengths > 0, lengths, 1))


def _looked_up(changes: Floats, rows: Floats) -> Ints:
    """For each change: a row that points just the same way, or -1 if none is quickly found.

    Equal directions cast equal shadows on any line, so sorting by shadow brings them together.
    """
    changes, rows = _directions(changes), _directions(rows)
    line = np.sin(np.arange(1, rows.shape[1] + 1) ** 2)
    order = np.argsort(rows @ line)
    places = np.searchsorted((rows @ line)[order], changes @ line)
    neighbours = order[np.clip(places + np.arange(-4, 4)[:, None], 0, len(rows) - 1)]
    cosines = np.array([np.einsum("ij,ij->i", changes, rows[each]) for each in neighbours])
    best = neighbours[cosines.argmax(axis=0), np.arange(len(changes))]
    return np.asarray(np.where(cosines.max(axis=0) > 1 - 1e-9, best, -1))


def _nearest(changes: Floats, rows: Floats, either_way: bool) -> Ints:
    """For each change: the row that points most nearly along it."""
    directions = _directions(rows).T
    found = []
    for part in np.array_split(changes, len(changes) * len(rows) // _CELLS_AT_ONCE + 1):
        along = part @ directions
        found.append((np.abs(along) + 1e-9 * along if either_way else along).argmax(axis=1))
    return np.concatenate(found)

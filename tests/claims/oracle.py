"""A run worked out again from its rows and settings, by a plain loop and by SciPy."""

from dataclasses import asdict
from functools import cached_property

import numpy as np
from scipy.optimize import linprog, nnls

import perceptron_viz as pv

TIES = {"mistake": 0, "positive": 1, "negative": -1}


def scores_of(X, weights):
    """Added from left to right, with b last, so that rounding goes the same way everywhere."""
    total = 0.0
    for column, weight in zip(X.T, weights[:-1], strict=True):
        total = total + weight * column
    return total + weights[-1]


def has_solution(X, y, bias=True, tie=0):
    """Whether some weights get every row right. Rows of the class `tie` may score 0."""
    X = X - X.mean(axis=0) * bias
    X = X / np.where(X.any(axis=0), np.abs(X).max(axis=0), 1)
    rows = y[:, None] * np.column_stack([X, np.full(len(y), float(bias))])
    return linprog(np.zeros(rows.shape[1]), -rows, -1.0 * (y != tie), bounds=(None, None)).success


def nearest_mix(rows):
    """The shares, adding up to 1, of the mix of `rows` that is nearest the origin."""
    system = np.vstack([rows.T / np.abs(rows).max(), np.ones(len(rows))])
    shares, _ = nnls(system, np.append(np.zeros(rows.shape[1]), 1), maxiter=10_000)
    return shares / shares.sum()


class Run:
    def __init__(self, history):
        self.history, self.data, self.settings = history, history.data, history.settings
        self.X, self.y = history.data.X, history.data.y
        self.eta, self.margin = self.settings.eta, self.settings.update_margin
        self.bias, self.tie = self.settings.bias, TIES[self.settings.ties]
        self.signed = self.y[:, None] * np.column_stack([self.X, [self.bias] * len(self.y)])
        self.lengths = np.linalg.norm(self.X, axis=1)
        self.updates = len(history)
        if history.is_imported:  # its states are whatever the log says
            self.unit, self.rows = 1, history.rows.tolist()
            self.states = history.weights(np.arange(self.updates + 1))
        else:
            self._train()
            assert self.rows == history.rows.tolist()

    def _train(self):
        settings, size = self.settings, len(self.y)
        w = [*(settings.initial_w or [0.0] * self.X.shape[1]), settings.initial_b]
        # From zero weights the rate only scales the weights, so steps of 1 avoid its rounding.
        step, self.unit = (self.eta, 1) if any(w) or self.margin else (1, self.eta)
        random, signed = np.random.default_rng(settings.seed), self.signed.tolist()
        self.rows, self.update_epochs, self.after_visit, states = [], [], [], [w]
        for epoch in range(1, self.history.epochs + 1):
            is_shuffled = settings.order in ("shuffle", "random")
            for row in random.permutation(size).tolist() if is_shuffled else range(size):
                lead = 0.0
                for weight, value in zip(w, signed[row], strict=True):
                    lead += weight * value
                is_spared = not self.margin and self.y[row] == self.tie
                is_update = lead < self.margin or (lead == self.margin and not is_spared)
                if is_update and len(self.rows) == settings.max_updates:
                    break
                if is_update:
                    w = [old + step * value for old, value in zip(w, signed[row], strict=True)]
                    self.rows.append(row)
                    self.update_epochs.append(epoch)
                    states.append(w)
                self.after_visit.append(len(self.rows))
                if is_update and settings.order in ("restart", "random"):
                    break
        self.states = np.array(states)

    def again(self, data=None, **changes):
        """The user's own command, with only what a piece of advice says to change."""
        options = asdict(self.settings) | changes
        return pv.ObservablePerceptron(**options).fit(data or self.data).history

    # One state. It is given by its step, or else it is the answer.

    def _state(self, step):
        return self._answer if step is None else self.states[step]

    def weights(self, step=None):
        return self.unit * self._state(step)

    def scores(self, step=None):
        return self.unit * scores_of(self.X, self._state(step))

    def is_wrong(self, scores, y):
        return (y * scores < 0) | ((scores == 0) & (y != self.tie))

    def wrong(self, step=None):
        return self.is_wrong(self.scores(step), self.y)

    def errors(self, step=None):
        return int(self.wrong(step).sum())

    def due(self, step=None):
        return self.y * self.scores(step) <= self.margin if self.margin else self.wrong(step)

    def test_errors(self, step=None):
        test = self.data.test
        scores = scores_of(self.data.transform(test.raw), self._state(step))
        return int(self.is_wrong(scores, test.y).sum())

    def change(self, step):
        return self.weights(step) - self.weights(step - 1)

    def follows_the_rule(self, step):
        row = self.rows[step - 1]
        is_its_size = row >= 0 and np.allclose(self.change(step), self.eta * self.signed[row])
        return is_its_size and self.due(step - 1)[row]

    # The whole run

    @cached_property
    def best(self):
        return int(np.argmin([self.errors(step) for step in range(self.updates + 1)]))

    @cached_property
    def _answer(self):
        if self.settings.averaged:
            return self.states[self.after_visit[: self.history.visits[-1]]].mean(axis=0)
        return self.states[self.best if self.settings.pocket else -1]

    @cached_property
    def is_finished(self):
        return not self.due(self.updates).any()

    @cached_property
    def is_the_rule(self):
        steps = range(1, self.updates + 1)
        return not self.history.is_imported or all(map(self.follows_the_rule, steps))

    @cached_property
    def separable(self):
        return has_solution(self.X, self.y, self.bias)

    @cached_property
    def hopeless(self):
        """No weights get every row right, whatever the tie rule forgives."""
        return not has_solution(self.X, self.y, self.bias, self.tie)

    @cached_property
    def never_ends(self):
        return not self.separable if self.margin else self.hopeless

    @cached_property
    def cycle(self):
        """(lead-in, period): the rows come in turn, and both the weights and the place repeat."""
        if self.settings.order not in ("cyclic", "restart"):
            return None
        states, rows, seen = np.round(self.states, 7).tolist(), self.rows, {}
        for step, (state, row) in enumerate(zip(states, rows, strict=False)):
            first = seen.setdefault((*state, row), step)
            if first < step:
                return first, step - first
        return None

    @cached_property
    def radius(self):
        return np.linalg.norm(self.signed, axis=1).max()

    @cached_property
    def widest(self):
        """The point of the signed rows' hull that is nearest the origin."""
        return nearest_mix(self.signed) @ self.signed

    @cached_property
    def gamma(self):
        return np.linalg.norm(self.widest)

    @cached_property
    def bound(self):
        """The last update at which Novikoff's lower limit is not above his upper one."""
        start = self.weights(0)
        along, gain = start @ self.widest / self.gamma, self.eta * self.gamma
        growth = (self.eta * self.radius) ** 2 + 2 * self.eta * self.margin
        return np.roots([gain**2, 2 * along * gain - growth, along**2 - start @ start]).real.max()

    def net_steps_of_b(self, first, last):
        return abs(self.y[self.rows[first:last]].sum()) * self.bias

    def turns(self, first, last):
        """The degrees by which each of these updates turns w."""
        w = self.states[first : last + 1, :-1]
        w = w / np.maximum(np.linalg.norm(w, axis=1, keepdims=True), 1e-300)
        return np.degrees(np.arccos(np.clip((w[1:] * w[:-1]).sum(axis=1), -1, 1)))

    # Names

    def class_of(self, sign):
        return self.data.class_names[int(sign > 0)]

    def rows_named(self, name):
        """The rows that a letter, or a message such as "rows 3 and 5", stands for."""
        if isinstance(name, str):
            return ["ABCDEFGHJKLM".index(name)]
        return [self.data.row_ids.tolist().index(int(each)) for each in dict(name.values)["ids"]]

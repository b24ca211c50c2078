"""The verdict on a run, and its evidence. Each figure is worked out when first asked for."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats
from perceptron_viz.explain.audit import Audit, audit
from perceptron_viz.explain.bound import Margin, update_bound, widest_margin
from perceptron_viz.explain.cycles import Cycle, find_cycle
from perceptron_viz.explain.separability import Separability, Witness, decide
from perceptron_viz.explain.trials import run_on
from perceptron_viz.learn.history import History
from perceptron_viz.words.language import current_language


class Findings:
    def __init__(self, history: History, given: Margin | None = None) -> None:
        self.history, data, answer = history, history.data, history.answer
        self.language = current_language()
        self.samples, self.features = data.X.shape
        self.updates = len(history)
        self.epochs = history.epochs if history.counts_epochs else None
        self.stop_reason, self.radius = history.stop_reason, history.radius
        self.answer, self.w, self.b, self.errors = answer.kind, answer.w, answer.b, answer.errors
        self.original_w, self.original_b = data.in_original_units(self.w, self.b)
        self.pocket_update = answer.step if answer.kind == "pocket" else None
        self.test_samples = len(data.test) if data.test else None
        self.test_errors = answer.test_errors
        self.given_margin = given.gamma if given else None
        self.given_bound = update_bound(history, given) if given else None

    @cached_property
    def is_finished(self) -> bool:
        """Whether the last state leaves the rule nothing to correct."""
        history = self.history
        return history.converged or not history.due(history.states([len(history)])).any()

    @cached_property
    def verdict(self) -> str:
        if self.is_finished:
            return "converged"
        if self.cycle:
            return "cycles"
        return {True: "unfinished", False: "not_separable", None: "undecided"}[self.separable]

    @cached_property
    def _separability(self) -> Separability:
        history, candidate = self.history, None
        if not self.errors:
            candidate = history.answer.weights
        elif self.is_finished:
            candidate = history.weights([len(history)])[0]
        return decide(history.data, candidate, bias=history.settings.bias)

    @property
    def separable(self) -> bool | None:
        return self._separability.separable

    @property
    def separator(self) -> dict[str, Any] | None:
        """Weights that put every row strictly on its own side."""
        weights = self._separability.separator
        return None if weights is None else {"w": weights[:-1], "b": float(weights[-1])}

    @property
    def witness(self) -> Witness | None:
        return self._separability.witness

    @cached_property
    def is_hopeless(self) -> bool:
        """Whether it is proven that all weights get some row wrong, under this run's tie rule.

        That is more than having no separator. With no bias, rows of the class that a score of 0
        stands for can lie on the line, and the run can end with no errors.
        """
        data, settings = self.history.data, self.history.settings
        if not self.witness or not self.errors or self.is_finished:
            return False
        if settings.bias or (data.y[self.witness.rows] != settings.tie).any():
            return True
        return decide(data).separable is False

    @property
    def ending(self) -> str:
        """The verdict, but "not_separable" only for a run that can never finish."""
        may_finish = self.verdict == "not_separable" and not self.is_hopeless
        return "unfinished" if may_finish else self.verdict

    @cached_property
    def leans_on_a_tie(self) -> bool:
        """Whether the answer has a row that scores 0, and is right only by the tie rule."""
        history = self.history
        forgiven = np.flatnonzero(history.data.y == history.settings.tie)
        return bool((history.scores(history.answer.state[None], forgiven) == 0).any())

    @cached_property
    def clears_the_margin(self) -> bool:
        """Whether there is an update margin, and the answer puts every row beyond it."""
        history = self.history
        has_margin = bool(history.settings.update_margin)
        return has_margin and not history.due(history.answer.state[None]).any()

    @cached_property
    def widest(self) -> Margin | None:
        separator = self._separability.separator
        return None if separator is None else widest_margin(self.history, separator)

    @property
    def margin(self) -> float | None:
        return self.widest.gamma if self.widest else None

    @property
    def margin_is_widest(self) -> bool | None:
        return self.widest.is_widest if self.widest else None

    @property
    def bound(self) -> float | None:
        return update_bound(self.history, self.widest) if self.widest else None

    @cached_property
    def continued(self) -> History | None:
        """A trial of this run with more time, if that converges."""
        return run_on(self.history)

    @property
    def updates_needed(self) -> int | None:
        """A number of updates that is sure to be enough, if the limits allow that many."""
        if self.continued:
            return len(self.continued)
        return math.ceil(self.bound) if self.bound and self.bound <= limits.UPDATES else None

    @cached_property
    def cycle(self) -> Cycle | None:
        return find_cycle(self.history) if self.is_the_rule else None

    @property
    def lap_cancels(self) -> bool:
        """Whether the corrections of one lap add up to zero. If not, rounding made the cycle."""
        steps = self.history.corrections(np.array(self.cycle_rows))
        return bool((np.abs(steps.sum(axis=0)) <= 1e-12 * np.abs(steps).sum(axis=0)).all())

    @property
    def cycle_period(self) -> int | None:
        return self.cycle.period if self.cycle else None

    @property
    def cycle_lead_in(self) -> int | None:
        return self.cycle.lead_in if self.cycle else None

    @property
    def cycle_rows(self) -> list[int] | None:
        return self.history.rows[np.array(self.cycle.steps) - 1].tolist() if self.cycle else None

    @property
    def cycle_states(self) -> Floats | None:
        """The weights, bias last, after each of `cycle_rows`."""
        return self.history.weights(self.cycle.steps) if self.cycle else None

    @cached_property
    def audit(self) -> Audit | None:
        return audit(self.history, lang=self.language) if self.history.is_imported else None

    @property
    def breaks_rule(self) -> bool:
        """Whether this is an imported log with a faulty update."""
        return self.audit is not None and self.audit.ok is False

    @property
    def is_the_rule(self) -> bool:
        """Whether its settings describe the run, so that trials and bounds apply to it."""
        return self.audit is None or (self.audit.is_the_rule and self.history.counts_updates)

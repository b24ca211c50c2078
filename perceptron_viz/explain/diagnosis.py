"""The verdict on a run, with its evidence. Each figure is worked out when first asked for."""

import math
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_viz import limits
from perceptron_viz.arrays import Floats
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain import report
from perceptron_viz.explain.advice import Advice, Rescaling, advise, rescalings, run_on
from perceptron_viz.explain.audit import Audit, audit
from perceptron_viz.explain.bound import Margin, margin_of, update_bound, widest_margin
from perceptron_viz.explain.cycles import Cycle, find_cycle
from perceptron_viz.explain.proofs import separates
from perceptron_viz.explain.separability import Separability, Witness, decide
from perceptron_viz.learn.history import History, as_history

_KEYS = (
    "verdict", "samples", "features", "updates", "epochs", "stop_reason", "errors", "w", "b",
    "original_w", "original_b", "pocket_update", "separable", "separator", "witness", "radius",
    "margin", "margin_is_widest", "bound", "given_margin", "given_bound", "cycle_period",
    "cycle_lead_in", "cycle_rows", "cycle_states", "advice", "audit",
)  # fmt: skip


class Diagnosis:
    """Attributes are named as the keys of `to_dict`; docs/verdicts.md explains each."""

    def __init__(self, history: History, given: Margin | None = None) -> None:
        self.history = history
        self.samples, self.features = history.data.X.shape
        self.updates, self.epochs = len(history), history.epochs
        self.stop_reason, self.radius = history.stop_reason, history.rule.radius
        answer = history.answer_step
        self.w, self.b = history.state(answer)
        self.original_w, self.original_b = history.data.in_original_units(self.w, self.b)
        self.errors = int(history.errors_at([answer])[0])
        self.pocket_update = answer if history.settings.pocket else None
        self.given_margin = given.gamma if given else None
        self.given_bound = update_bound(history, given) if given else None

    @cached_property
    def verdict(self) -> str:
        if self.errors == 0:
            return "converged"
        if self.cycle:
            return "cycles"
        return {True: "unfinished", False: "not_separable", None: "undecided"}[self.separable]

    @cached_property
    def _separability(self) -> Separability:
        return decide(self.history.data, None if self.errors else np.append(self.w, self.b))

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
        return None if self.breaks_rule else find_cycle(self.history)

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
    def rescalings(self) -> list[Rescaling]:
        return [] if self.breaks_rule else list(rescalings(self))

    @cached_property
    def advice(self) -> list[Advice]:
        return [] if self.breaks_rule else list(advise(self))

    @cached_property
    def audit(self) -> Audit | None:
        return None if self.history.logged is None else audit(self.history)

    @property
    def breaks_rule(self) -> bool:
        """Whether this is an imported log with a faulty update."""
        return self.audit is not None and not self.audit.ok

    @property
    def headline(self) -> str:
        return str(report.headline(self))

    @property
    def reason(self) -> str:
        return str(report.reason(self))

    @property
    def summary(self) -> str:
        """What happened and what to do, in a few lines."""
        return report.brief(self)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and numbers, ready for JSON."""
        return {key: _plain(getattr(self, key)) for key in _KEYS}

    def __repr__(self) -> str:
        return report.full(self)


def _plain(value: Any) -> Any:
    if isinstance(value, Advice):
        value = {"kind": value.kind, "text": value.text, "rows": value.rows}
    elif isinstance(value, Audit):
        keys = ("ok", "message", "update", "cause", "faulty_updates")
        value = {key: getattr(value, key) for key in keys}
    elif isinstance(value, Witness):
        value = asdict(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def diagnose(history: History, *, separator: tuple[ArrayLike, float] | None = None) -> Diagnosis:
    """Say how a run ended and why. A `separator` (w, b) of your own gets its own bound."""
    history = as_history(history)
    if separator is None:
        return Diagnosis(history)
    data = history.data
    try:
        w, b = separator
        weights = np.append(np.asarray(w, dtype=float), float(b))
    except (TypeError, ValueError):
        weights = np.empty(0)
    if len(weights) != data.features + 1 or not np.isfinite(weights).all():
        raise PerceptronVizError(
            f"A separator is (w, b): {data.features} finite weights, and then the bias."
        )
    if not separates(data.X, data.y, weights):
        worst = int((history.rule.float_rows @ weights).argmin())
        raise PerceptronVizError(
            f"That line does not separate the data: {data.name_rows([worst])} is not on its side."
        )
    return Diagnosis(history, margin_of(history, weights))

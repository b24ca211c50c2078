"""`diagnose`: the findings on a run, with advice, in words or as plain data."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain import report
from perceptron_viz.explain.advice import Advice, Rescaling, advise, rescalings
from perceptron_viz.explain.audit import Audit
from perceptron_viz.explain.bound import Margin, margin_of
from perceptron_viz.explain.findings import Findings
from perceptron_viz.explain.proofs import separates
from perceptron_viz.explain.separability import Witness
from perceptron_viz.learn.history import History, as_history
from perceptron_viz.words.language import LanguageLike, speaking

_KEYS = (
    "verdict", "samples", "features", "updates", "epochs", "stop_reason", "errors", "w", "b",
    "original_w", "original_b", "pocket_update", "separable", "separator", "witness", "radius",
    "margin", "margin_is_widest", "bound", "given_margin", "given_bound", "cycle_period",
    "cycle_lead_in", "cycle_rows", "cycle_states", "advice", "audit", "answer", "test_samples",
    "test_errors",
)  # fmt: skip


class Diagnosis(Findings):
    """Attributes are named as the keys of `to_dict`; docs/verdicts.md explains each."""

    @cached_property
    def rescalings(self) -> list[Rescaling]:
        with speaking(self.language):
            return list(rescalings(self)) if self.is_the_rule else []

    @cached_property
    def advice(self) -> list[Advice]:
        if self.breaks_rule or not (self.is_the_rule or self.separable is False):
            return []
        with speaking(self.language):
            return list(advise(self, self.rescalings))

    @property
    def headline(self) -> str:
        with speaking(self.language):
            return str(report.headline(self))

    @property
    def reason(self) -> str:
        with speaking(self.language):
            return str(report.reason(self))

    @property
    def summary(self) -> str:
        """What happened and what to do, in a few lines."""
        with speaking(self.language):
            return report.brief(self, self.advice)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and numbers, ready for JSON."""
        unknown = {} if self.history.counts_updates else {"updates": None}
        return {key: _plain(getattr(self, key)) for key in _KEYS} | unknown

    def __repr__(self) -> str:
        with speaking(self.language):
            return report.full(self, self.advice)


def _plain(value: Any) -> Any:
    if isinstance(value, Advice):
        value = {"kind": value.kind, "text": value.text, "rows": value.rows}
    elif isinstance(value, Audit):
        keys = ("outcome", "ok", "message", "reading", "update", "cause", "faulty_updates")
        value = {key: getattr(value, key) for key in keys}
    elif isinstance(value, Witness):
        value = asdict(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def diagnose(
    history: History, *, separator: tuple[ArrayLike, float] | None = None, lang: LanguageLike = None
) -> Diagnosis:
    """Say how a run ended and why. A `separator` (w, b) of your own gets its own bound."""
    history = as_history(history)
    with speaking(lang):
        return Diagnosis(history, None if separator is None else _margin(history, separator))


def _margin(history: History, separator: tuple[ArrayLike, float]) -> Margin:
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
    if weights[-1] and not history.settings.bias:
        raise PerceptronVizError("This run has no bias, so a separator's b must be 0.")
    if not separates(data.X, data.y, weights):
        worst = int((history.signed_rows @ weights).argmin())
        raise PerceptronVizError(
            f"That line does not separate the data: {data.name_rows([worst])} is not on its side."
        )
    return margin_of(history, weights)

"""What was found of a log, as plain values that a run file can hold."""

from dataclasses import dataclass, field

import numpy as np

from perceptron_viz.explain.logs.explanation import Explanation


@dataclass(frozen=True)
class Reading:
    outcome: str
    cause: str | None
    doubt: str | None
    rivals: list[str]
    entries: int
    kind: str  # what an entry is
    order: str
    eta: float | None
    given_eta: float | None
    margin: float
    start: str
    layout: list[str]
    rounding: str  # the name of a precision
    digits: int
    faulty_steps: list[int] = field(default_factory=list)
    missed: list[int] | None = None  # the step and the row

    @property
    def is_the_rule(self) -> bool:
        """Whether our own settings can describe the loop."""
        return self.outcome == "holds" or (
            self.outcome == "variant" and self.cause in ("no_bias", "margin", "dual")
        )

    @classmethod
    def of(cls, found: Explanation, entries: int, given_eta: float | None) -> "Reading":
        trail, attempt, view = found.trail, found.trail.attempt, found.trail.attempt.view
        has_rate = (
            trail.kind != "unknown" and len(view.moves) > 0 and not attempt.loop.has_free_rate
        )
        if trail.kind == "final":
            has_rate = len(trail.rows) > 0
        faults = found.faults
        return cls(
            outcome=found.outcome,
            cause=found.cause,
            doubt=found.doubt,
            rivals=list(found.rivals),
            entries=entries,
            kind=trail.kind,
            order=trail.order,
            eta=float(attempt.eta) if has_rate else None,
            given_eta=given_eta,
            margin=float(attempt.loop.margin),
            start=view.start,
            layout=list(view.layout),
            rounding=attempt.precision.name,
            digits=attempt.precision.digits,
            faulty_steps=np.asarray(faults.steps if faults else [], dtype=int).tolist(),
            missed=list(faults.missed) if faults and faults.missed else None,
        )

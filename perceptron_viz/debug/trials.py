"""One run of a program on one probe, and all that can be read from it."""

import inspect
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.debug.probes import Form, Probe
from perceptron_viz.debug.program import TRAINING_METHODS, Program
from perceptron_viz.debug.tracing import Limits, Numbers, Trace, Variable, numbers_in, traced
from perceptron_viz.debug.weights import Layout, Steps, parts_of, readings, steps_of

_FOR_PREDICT = Limits(lines=200_000, writes=1, idle=200_000)


def training_method(model: Any) -> str | None:
    return next((name for name in TRAINING_METHODS if callable(getattr(model, name, None))), None)


def needed_arguments(function: Callable[..., Any]) -> list[str]:
    """The names of those that have no default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    is_open = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return [
        each.name for each in parameters if each.default is each.empty and each.kind not in is_open
    ]


def trained(trainer: Any, X: Any, y: Any, features: int) -> Any:
    """What a function returns, or a class's model. A class may ask for the number of features."""
    if not isinstance(trainer, type):
        return trainer(X, y)
    model = trainer(*[features] * len(needed_arguments(trainer)))
    model_or_weights = getattr(model, str(training_method(model)))(X, y)
    is_weights = model_or_weights is not model and not hasattr(model, "predict")
    return (model_or_weights, model) if is_weights and model_or_weights is not None else model


@dataclass(frozen=True, eq=False)
class Trial:
    probe: Probe
    form: Form
    trace: Trace
    given: tuple[Any, Any]  # the rows and labels that it was handed, as they are afterwards
    predict: Any  # the function beside the trainer, if there is one
    layout: Layout | None = None

    @classmethod
    def run(
        cls,
        program: Program,
        probe: Probe,
        form: Form,
        limits: Limits,
        watched: Collection[Variable] | None,
    ) -> "Trial":
        given, made = form.arguments(probe), [None, None]

        def call() -> Any:
            made[:] = program.rebuilt()
            return trained(made[0], *given, probe.features + form.has_ones)

        trace = traced(call, limits, watched)
        return cls(probe, form, trace, given, made[1])

    def read_as(self, layout: Layout | None) -> "Trial":
        return replace(self, layout=layout)

    # Its steps

    @cached_property
    def steps(self) -> Steps | None:
        steps = steps_of(self.trace.writes, self.layout, self.probe) if self.layout else None
        return steps.without_last() if steps and self.trace.ending == "limit" else steps

    @property
    def updates(self) -> int:
        return len(self.steps.account) if self.steps else 0

    @property
    def loop(self) -> str | None:
        loop = self.steps.account.loop if self.steps else None
        is_dual = self.layout and self.layout.dual  # with a kernel, its scores are not ours
        return None if is_dual and loop == "margin" else loop

    # The caller's data

    @property
    def has_changed_its_data(self) -> bool:
        """Rows that were only shuffled, each with its label, are still the same data."""

        def pairs(X: Any, y: Any) -> list[Any]:
            X = np.transpose(X) if self.form.shape.startswith("columns") else X
            rows = X if isinstance(X, list) else np.asarray(X)
            return sorted(zip(map(tuple, rows), np.ravel(y), strict=True))

        try:
            return pairs(*self.given) != pairs(*self.form.arguments(self.probe))
        except (TypeError, ValueError):
            return True

    # Its answer

    @cached_property
    def parts(self) -> dict[Variable, Numbers]:
        return parts_of(self.trace.result, max(12, len(self.probe.y)))

    @cached_property
    def answers(self) -> list[Floats]:
        """The weights that its result may stand for."""
        return readings(self.parts, self.layout, self.probe) if self.layout else []

    @cached_property
    def wrong_rows(self) -> Ints | None:
        """At the end. Where its steps are not understood, its own word counts. None: unknown."""
        if self.loop is None and self.has_own_predict and (said := self.labels_said):
            return min((np.flatnonzero((each > 0) != (self.probe.y > 0)) for each in said), key=len)
        if not self.steps:
            return None
        answers = [self.steps.last, *(self.answers if self.loop is None else [])]
        return min(map(self.steps.account.wrong_rows, answers), key=len)

    @property
    def ends_wrong(self) -> bool:
        return self.wrong_rows is not None and len(self.wrong_rows) > 0

    # predict

    @property
    def has_own_predict(self) -> bool:
        result = self.trace.result
        method = getattr(result, "predict", result if inspect.isfunction(result) else None)
        return callable(method) and len(needed_arguments(method)) == 1

    @cached_property
    def predictions(self) -> list[Trace]:
        """A trace for each way to ask. Its result has a number for each row, unless it raised."""
        traces = [traced(ask, _FOR_PREDICT) for ask in self._ways_to_ask()]
        for trace in traces:
            numbers = _as_numbers(trace.result)
            is_whole = numbers is not None and len(numbers) == len(self.probe.y)
            trace.result = np.array(numbers) if is_whole else None
        return traces

    @property
    def labels_said(self) -> list[Floats]:
        return [trace.result for trace in self.predictions if trace.result is not None]

    def _ways_to_ask(self) -> Iterator[Callable[[], Any]]:
        """With all the rows at once, or one by one. A function takes the weights too, somewhere."""
        result, is_columns = self.trace.result, self.form.shape.startswith("columns")

        def ways(ask: Callable[[Any], Any], X: Floats) -> Iterator[Callable[[], Any]]:
            given = replace(self.form, has_ones=False).arguments(Probe(X, self.probe.y))[0]
            rows = given if isinstance(given, list) else X[:, :, None] if is_columns else X
            yield lambda: ask(given)
            yield lambda: [ask(row) for row in rows]

        X, ones = self.form.rows(self.probe.X), np.ones((len(self.probe.y), 1))
        if self.has_own_predict:
            yield from ways(getattr(result, "predict", result), X)
        elif self.predict and 1 < (count := len(needed_arguments(self.predict))) <= 3:
            parts = [result, *result[:3]] if isinstance(result, tuple) else [result]
            for order in permutations(range(-1, len(parts)), count):

                def ask(rows: Any, order: tuple[int, ...] = order) -> Any:
                    return self.predict(*(rows if place < 0 else parts[place] for place in order))

                for rows in (X, np.hstack([ones, X]), np.hstack([X, ones])) if -1 in order else ():
                    yield from ways(ask, rows)


def _as_numbers(said: Any) -> Numbers | None:
    """True and False count as labels here."""
    try:
        return numbers_in(np.asarray(said, dtype=float), 1000)
    except (TypeError, ValueError):
        return None

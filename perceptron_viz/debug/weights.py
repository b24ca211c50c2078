"""Which of a program's variables are its weights. Their values tell, and their names never do."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, permutations, product, takewhile
from typing import Any, NamedTuple

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.debug.account import Account, Departure
from perceptron_viz.debug.probes import Probe
from perceptron_viz.debug.tracing import Line, Numbers, Trace, Variable, Write, variables_in

SetUp = frozenset[tuple[Variable, Line | None]]  # lines that fill in a variable's start
_MORE_THAN_A_POCKET = 6  # steps; the best so far improves at most once for each row
_MORE_THAN_LUCK = 12  # steps
_STEPS_TO_TELL = 30  # writes to a variable that are enough to know it by


def _by(centre: Floats | float, size: Floats | float, X: Floats) -> Floats:
    return np.asarray((X - centre) / np.where(size, size, 1))


# What a program may do to the rows before it trains on them.
SCALINGS: dict[str, Callable[[Floats], Floats]] = {
    "raw": lambda X: X,
    "standardised": lambda X: _by(X.mean(axis=0), X.std(axis=0), X),
    "sample_standardised": lambda X: _by(X.mean(axis=0), X.std(axis=0, ddof=1), X),
    "centred": lambda X: _by(X.mean(axis=0), 1, X),
    "minmax": lambda X: _by(X.min(axis=0), np.ptp(X, axis=0), X),
    "by_largest": lambda X: _by(0, np.abs(X).max(axis=0), X),
}


@dataclass(frozen=True)
class Layout:
    """Where a program keeps w and b."""

    w: tuple[Variable, ...]  # one vector, or a number for each feature
    b: Variable | str | None  # its own variable; "first" or "last" in w's; or there is none
    bias_input: float = 1  # b is this times the variable, so a threshold has -1
    threshold: float = 0  # a fixed number that the score must pass
    dual: str = ""  # w's variable has an entry for each row: "counts", or "signed" by its label
    scaling: str = "raw"
    set_up: SetUp = frozenset()

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.w, self.b) if isinstance(self.b, Variable) else self.w

    def rows(self, probe: Probe) -> Floats:
        """As the program trains on them, each with a 1 at its end."""
        return np.column_stack([SCALINGS[self.scaling](probe.X), np.ones(len(probe.y))])

    def sizes(self, probe: Probe) -> list[int]:
        size = len(probe.y) if self.dual else probe.features + isinstance(self.b, str)
        return [size // len(self.w)] * len(self.w) + [1] * isinstance(self.b, Variable)

    def weights(self, values: Floats, probe: Probe) -> Floats:
        """(w, b) for each row of `values`, which has the numbers of its variables in turn."""
        w, b = (values[:, :-1], values[:, -1]) if isinstance(self.b, Variable) else (values, 0)
        if self.dual:
            w = (w * (probe.y if self.dual == "counts" else 1)) @ self.rows(probe)
            w = w if self.b == "last" else w[:, :-1]
        if isinstance(self.b, str):
            w, b = (w[:, 1:], w[:, 0]) if self.b == "first" else (w[:, :-1], w[:, -1])
        return np.column_stack([w, np.zeros(len(w)) + self.bias_input * b - self.threshold]) + 0.0


@dataclass(frozen=True, eq=False)
class Steps:
    """A trace's writes to the weights, gathered into updates."""

    account: Account
    w_lines: list[Line | None]  # for each step: the line that changed w
    b_lines: list[Line | None]
    b_leads: bool  # whether b is changed before w

    @property
    def last(self) -> Floats:
        return np.asarray(self.account.states[-1])

    def line_of(self, departure: Departure) -> Line | None:
        """The line that wrote the first value which departs."""
        w_line, b_line = self.w_lines[departure.step - 1], self.b_lines[departure.step - 1]
        return (b_line or w_line) if departure.kind == "bias" else (w_line or b_line)

    def without_last(self) -> "Steps":
        """For a run that was stopped at some line, perhaps between the changes of w and of b."""
        states = self.account.states[: max(1, len(self.account))]
        return replace(self, account=replace(self.account, states=states))

    @cached_property
    def is_torn(self) -> bool:
        """Whether b moves along with each single weight, as in the loop over the features."""
        moved = self.account.changes != 0
        if len(moved) < 2 or not moved[:, -1].all() or (moved.sum(axis=1) != 2).any():
            return False
        # A row with a zero in it moves one weight too, but not each weight in turn.
        return bool(self.account.X.all() and np.diff(moved.argmax(axis=1)).all())


def steps_of(
    writes: Iterable[Write], layout: Layout, probe: Probe, b_leads: bool | None = None
) -> Steps | None:
    """None, if the variables do not have the layout's sizes."""
    if not (written := _states_of(writes, layout, probe)):
        return None
    (states, lines), X = written, layout.rows(probe)
    changed = (np.diff(states, axis=0) != 0).tolist()
    if b_leads is None:
        b_leads = bool(changed) and not any(changed[0][:-1])
    has_zeros = not X.all()  # then an update need not change every weight, and b marks its end
    ends, w_lines, b_lines = [0], list[Line | None](), list[Line | None]()
    seen: set[int] = set()
    for place, (flags, line) in enumerate(zip(changed, lines, strict=True), 1):
        now, b = {slot for slot, flag in enumerate(flags) if flag}, len(flags) - 1
        if not seen or now & seen or (has_zeros and b in (now if b_leads else seen)):
            seen = set()
            ends.append(place)
            w_lines.append(None)
            b_lines.append(None)
        seen, ends[-1] = seen | now, place
        w_lines[-1] = w_lines[-1] or (line if now - {b} else None)
        b_lines[-1] = line if b in now else b_lines[-1]
    return Steps(Account(X, probe.y, states[ends]), w_lines, b_lines, b_leads)


def _states_of(
    writes: Iterable[Write], layout: Layout, probe: Probe
) -> tuple[Floats, list[Line | None]] | None:
    """The start and the weights after each write that changed them, with the line of each write."""
    if len(layout.w) not in (1, probe.features):
        return None
    sizes = dict(zip(layout.variables, layout.sizes(probe), strict=True))
    now: dict[Variable, Numbers] = {}
    table, lines = list[dict[Variable, Numbers]](), list[Line | None]()
    for variable, numbers, line, _ in writes:
        if variable not in sizes:
            continue
        if variable not in now:  # it had that value all along, for all that the weights knew
            table = [each | {variable: numbers} for each in table]
        if (variable not in now or (variable, line) in layout.set_up) and len(table) <= 1:
            table = [now := now | {variable: numbers}]
        else:
            table.append(now := now | {variable: numbers})
            lines.append(line)
    if any(each not in now or len(now[each]) > size for each, size in sizes.items()):
        return None
    # A dict or a list may grow as it is first used. What it lacks is 0.
    padded = [
        [v for key, size in sizes.items() for v in (*each[key], *[0.0] * size)[:size]]
        for each in table
    ]
    states = layout.weights(np.array(padded), probe)
    is_kept = np.append(True, np.diff(states, axis=0).any(axis=1))
    is_kept &= np.logical_and.accumulate(np.abs(states).max(axis=1) < 1e100)
    kept_lines = [line for line, keep in zip(lines, is_kept[1:], strict=True) if keep]
    return (states[is_kept], kept_lines) if is_kept[0] else None


# Finding the layout


def parts_of(result: Any, most: int) -> dict[Variable, Numbers]:
    """The numbers in what a function returned, or in a model's attributes."""
    result = tuple(result) if isinstance(result, list) and len(result) <= 4 else result
    return dict(variables_in(result, Variable("", ""), most))


def set_up_lines(trace: Trace, mirrored: Trace) -> SetUp:
    """Until two runs on different data part, what they write cannot be learning."""
    lines: set[tuple[Variable, Line | None]] = set()
    for variable in {write.variable for write in trace.writes}:
        ours, theirs = (
            [w for w in each.writes if w.variable == variable] for each in (trace, mirrored)
        )
        alike = list(takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False)))
        later = {write.line for write in ours[len(alike) :]}
        lines |= {(variable, write.line) for write, _ in alike[1:] if write.line not in later}
    return frozenset(lines)


class _Rating(NamedTuple):
    """How well a layout fits. Each field decides only where those before it are equal."""

    is_explained: bool  # a known loop takes just these steps
    steps: int
    is_the_rule: bool
    w_is_in_the_result: bool
    moves_along_rows: bool
    is_always_due: bool  # so this is the b that its test for a mistake uses
    has_a_margin: bool
    b_is_in_the_result: bool
    due_steps: int
    b_is_plain: bool
    right_rows: int  # at the end
    earliness: int  # a copy changes after its original


class Finder:
    """Tries each variable of a fitting size as w, and each way to keep b."""

    def __init__(
        self, trace: Trace, probe: Probe, set_up: SetUp, thresholds: Iterable[float]
    ) -> None:
        self._probe, self._set_up, self._thresholds = probe, set_up, sorted(thresholds)
        self._writes: dict[Variable, list[Write]] = {}
        for write in trace.writes:
            self._writes.setdefault(write.variable, []).append(write)
        self._trace = trace
        self._answered = {number for part in parts_of(trace.result, 12).values() for number in part}

    def best(self, is_thorough: bool) -> Layout | None:
        plain = [found for layout in self._ways_to_keep_w() if (found := self._with_b(layout))]
        plain.sort(key=lambda pair: pair[0], reverse=True)
        if not plain:
            return None
        rating, layout = plain[0]
        if not is_thorough or (rating.is_explained and rating.right_rows == len(self._probe.y)):
            return layout
        unusual = [each for _, usual in plain[:2] for each in self._variations(usual)]
        rated = self._rated(unusual)
        if rating.is_explained:  # so only a threshold that it has passed says more
            rated = [pair for pair in rated if pair[0].right_rows == len(self._probe.y)]
        better = [
            pair
            for pair in rated
            if pair[0].is_explained and (pair[0].steps > 2 or pair[1].scaling != "raw")
        ]
        return max(better, key=lambda pair: pair[0], default=plain[0])[1]

    def _sized(self, size: int) -> list[Variable]:
        return [each for each, writes in self._writes.items() if len(writes[-1].numbers) == size]

    def _changes(self, variable: Variable) -> int:
        return sum(
            (variable, write.line) not in self._set_up for write in self._writes[variable][1:]
        )

    def _is_answered(self, variable: Variable) -> bool:
        """Whether it is in the result or, if the run was cut off, whether it could be."""
        if self._trace.ending == "returned" and self._answered:
            return self._answered.issuperset(self._writes[variable][-1].numbers)
        return self._trace.could_be_answer(variable)

    def _is_no_candidate(self, variable: Variable) -> bool:
        """The row being visited, with or without its label or a 1; or a helper's view of w."""
        writes, size = self._writes[variable], self._probe.features
        rows = {tuple(sign * row) for row in self._probe.X for sign in (-1, 1)}
        are_rows = (rows & {each.numbers[:size], each.numbers[-size:]} for each in writes[:6])
        return all(are_rows) or (len(writes) > 1 and not any(each.line for each in writes))

    def _ways_to_keep_w(self) -> Iterator[Layout]:
        features, plain = self._probe.features, Layout((), None, set_up=self._set_up)
        for variable in self._sized(features):
            yield replace(plain, w=(variable,))
        for variable, b in product(self._sized(features + 1), ("first", "last")):
            yield replace(plain, w=(variable,), b=b)
        for variable, dual in product(self._sized(len(self._probe.y)), ("counts", "signed")):
            yield replace(plain, w=(variable,), dual=dual)
        numbers = [each for each in self._sized(1) if not each.part and self._changes(each)]
        for pair in permutations(numbers, 2) if features == 2 else ():
            if self._changes(pair[0]) == self._changes(pair[1]):
                yield replace(plain, w=pair)

    def _steps(self, layout: Layout) -> Steps | None:
        writes = sorted(
            (write for each in layout.variables for write in self._writes[each]),
            key=lambda write: write.time,
        )
        most = _STEPS_TO_TELL * len(layout.variables)
        steps = steps_of(writes[:most], layout, self._probe)
        is_cut = self._trace.ending == "limit" or len(writes) > most
        return steps.without_last() if steps and is_cut else steps

    def _with_b(self, layout: Layout) -> tuple[_Rating, Layout] | None:
        """That w, with the b that suits it best."""
        if self._is_no_candidate(layout.w[0]) or not (steps := self._steps(layout)):
            return None
        is_answered = all(map(self._is_answered, layout.w))
        is_along_rows = len(steps.account) and np.mean(steps.account.rows >= 0) > 0.5
        if layout.dual and not is_along_rows:
            return None
        # Two numbers, such as a label and its error, may move along one row by chance.
        is_learning = steps.account.loop and len(set(steps.account.rows)) > 1
        if len(layout.w) > 1 and not is_answered and not is_learning:
            return None
        options = [layout]
        if layout.b is None:
            least = len(steps.account) // 2
            numbers = [each for each in self._sized(1) if self._changes(each) >= min(least, 3)]
            options += [replace(layout, b=each) for each in numbers if each not in layout.w]
            options += [replace(layout, b="last")] if layout.dual else []
        options += [replace(each, bias_input=-1) for each in options if each.b]
        best = max(self._rated(options), key=lambda pair: pair[0], default=None)
        if best and not best[1].b:  # a b that the test forgets is still the program's b
            return best[0], next(filter(self._has_b_in_step, options), best[1])
        return best

    def _has_b_in_step(self, layout: Layout) -> bool:
        steps = self._steps(layout) if isinstance(layout.b, Variable) else None
        if not steps or not self._is_answered(layout.variables[-1]):
            return False
        return len(steps.account) > 2 and np.allclose(steps.account.bias_rates, steps.account.rates)

    def _variations(self, layout: Layout) -> Iterator[Layout]:
        """Rarer things, which are believed only if they explain every step."""
        bs = [layout.b]
        if not isinstance(layout.b, str):
            numbers = [each for each in self._sized(1) if each not in layout.w]
            bs = [None, *(each for each in numbers if self._changes(each) > 2)]
        for b, sign in product(bs, (1, -1)):
            plain = replace(layout, b=b, bias_input=sign)
            yield from (replace(plain, scaling=scaling) for scaling in list(SCALINGS)[1:])
            yield from (replace(plain, threshold=each) for each in self._thresholds)
            if b and sign > 0 and (steps := self._steps(plain)) and len(steps.account):
                yield replace(plain, bias_input=float(f"{steps.account.bias_ratio:.6g}"))

    def _rated(self, layouts: Iterable[Layout]) -> list[tuple[_Rating, Layout]]:
        return [(rating, each) for each in layouts if (rating := self._rating(each))]

    def _rating(self, layout: Layout) -> _Rating | None:
        if not (steps := self._steps(layout)):
            return None
        account, is_answered = steps.account, all(map(self._is_answered, layout.w))
        if not len(account) and not (is_answered and not layout.dual):
            return None
        # Any b at all makes some margin perceptron, and so that explains little.
        has_steps = len(account) > 0
        is_explained = has_steps and account.loop not in (None, "margin")
        has_b_in_result = isinstance(layout.b, Variable) and self._is_answered(layout.b)
        return _Rating(
            is_explained=is_explained or steps.is_torn,
            steps=min(len(account), _MORE_THAN_A_POCKET) if is_explained else 0,
            is_the_rule=is_explained and account.loop == "rule",
            w_is_in_the_result=is_answered and has_steps,
            moves_along_rows=has_steps and bool(np.mean(account.rows >= 0) > 0.5),
            is_always_due=len(account) >= _MORE_THAN_LUCK and bool(account.were_due.all()),
            has_a_margin=has_steps and account.loop is not None and bool(layout.b),
            b_is_in_the_result=has_b_in_result and bool(account.changes[:, -1].any()),
            due_steps=int(np.count_nonzero(account.were_due[:8])),
            b_is_plain=layout.bias_input == 1,
            right_rows=len(account.y) - len(account.wrong_rows(steps.last)),
            earliness=-self._writes[layout.w[0]][:2][-1].time,
        )


# Reading an answer


def readings(parts: Mapping[Variable, Numbers], layout: Layout, probe: Probe) -> list[Floats]:
    """Each way in which the parts of a result could be (w, b). The program's own comes first."""
    numbers = [part for part in parts.values() if len(part) == 1]
    vectors = [part for part in parts.values() if len(part) > 1]
    vectors += [one + other for one, other in pairwise(numbers)] * (len(layout.w) > 1)
    ways = [
        layout,
        *(replace(layout, b=b, dual="") for b in (Variable("", ""), "last", "first", None)),
    ]
    ways += [replace(way, bias_input=1) for way in ways if way.bias_input != 1]
    found = []
    for way in ways:
        size = sum(way.sizes(probe))
        with_b = [vector + b for vector in vectors for b in numbers]
        options = with_b if isinstance(way.b, Variable) else vectors
        found += [way.weights(np.array([each]), probe)[0] for each in options if len(each) == size]
    return [weights for weights in found if np.isfinite(weights).all()]

"""Runs one program on the probes, and learns its ways: which variables are its weights, and how
much time it needs."""

import ast
import operator
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from perceptron_viz.debug import edits
from perceptron_viz.debug.probes import Form, Probe
from perceptron_viz.debug.program import Program
from perceptron_viz.debug.tracing import Limits, Line, Trace, Variable
from perceptron_viz.debug.trials import Trial
from perceptron_viz.debug.weights import Finder, Layout, SetUp, set_up_lines

TO_FIND_THE_WEIGHTS = Limits(lines=4_000, writes=400, idle=4_000)
CAREFUL = Limits(lines=40_000, writes=600, idle=2_500)
QUICK = Limits(lines=2_500, writes=50, idle=500)
MOST_LINES = 2_000_000
_PATIENT = 20_000  # idle lines, before a loop is said to be stuck
_LINES_TO_FINISH = 150_000  # over all the probes, for loops that go on after they are done
_LINES_AN_EPOCH = 1_500
_ODD_START = 4.375  # no program has it by chance

SMOOTH = ("adaline", "sigmoid")  # these loops do not seek a separator


@dataclass
class Examiner:
    """One program, given its data in one form."""

    program: Program
    form: Form
    limits: Limits = CAREFUL
    watched: Collection[Variable] | None = None  # None: every variable
    must_be_known: bool = False  # as for an edit: steps that no known loop takes are then a fault
    checks_predict: bool = True

    # What it has learned so far
    layout: Layout | None = None
    set_up: SetUp | None = None
    copies: Collection[Variable] = ()  # of the weights, such as a pocket's
    trials: list[Trial] = field(default_factory=list)  # that passed
    notes: dict[str, None] = field(default_factory=dict)
    signs: list[str] = field(default_factory=list)  # each sign of a pocket or an average
    _thresholds: Collection[float] = ()
    _longer: Program | None = None  # with more epochs
    _spent: int = 0

    @property
    def variant(self) -> str | None:
        """Of its answer. One sign alone could be luck."""
        return next((kind for kind in ("averaged", "pocket") if self.signs.count(kind) > 1), None)

    def tried(
        self, probe: Probe, program: Program | None = None, limits: Limits | None = None
    ) -> Trial:
        """One run, with its steps read. `program` may be an edited copy."""
        if self.set_up is None or (self.layout is None and not self.trials):
            self._find_the_weights(probe)
        layout, limits = self.layout, limits or self.limits
        watched = {*(layout.variables if layout else ()), *self.copies}
        if not watched:  # then every line would count as idle
            limits = replace(limits, idle=limits.lines)
        trial = Trial.run(program or self.program, probe, self.form, limits, watched)
        trial = trial.read_as(layout)
        if not layout or not trial.steps or trial.loop or layout.bias_input in (1, -1):
            return trial
        # The bias's input may depend on the data, as the longest row's length does.
        plain = trial.read_as(replace(layout, bias_input=1)).steps
        assert plain
        return trial.read_as(replace(layout, bias_input=plain.account.bias_ratio))

    # Which variables are the weights

    def _find_the_weights(self, probe: Probe) -> None:
        is_careful = self.limits is CAREFUL
        limits = TO_FIND_THE_WEIGHTS if is_careful else self.limits
        found: list[Trial] = []
        # A lucky start makes too few updates to go by. It cannot be lucky for both labellings.
        for each in probe, Probe(probe.X, -probe.y):
            trial = Trial.run(self.program, each, self.form, limits, self.watched)
            if self.set_up is None:
                other = Trial.run(self.program, each.mirrored(), self.form, QUICK, self.watched)
                self.set_up = set_up_lines(trial.trace, other.trace)
            self._thresholds = _thresholds(self.program, trial.trace) if is_careful else ()
            finder = Finder(trial.trace, each, self.set_up, self._thresholds)
            found.append(trial.read_as(finder.best(is_thorough=is_careful)))
            if found[-1].updates > 3 or not is_careful:
                break
        best = max(found, key=lambda trial: (bool(trial.layout), trial.updates))
        self.layout = best.layout
        if self.layout and not self.layout.b and is_careful:
            self.layout = replace(self.layout, b=self._number_that_steers(best.probe))
        variables = {write.variable for write in best.trace.writes}
        self.copies = [each for each in variables if kept_steps(best, each)]

    def _number_that_steers(self, probe: Probe) -> Variable | None:
        """A bias that is never updated, or wrongly, still changes which rows are corrected."""

        def run(program: Program) -> tuple[list[int], Trace]:
            trial = Trial.run(program, probe, self.form, QUICK, None).read_as(self.layout)
            return trial.steps.account.rows.tolist() if trial.steps else [], trial.trace

        usual_rows, _ = run(self.program)
        for program in edits.with_a_start_of(self.program, _ODD_START):
            rows, trace = run(program)
            has_other_rows = any(map(operator.ne, rows, usual_rows)) or (rows and not usual_rows)
            if trace.ending == "raised" or not has_other_rows:
                continue
            for write in trace.writes:
                if write.numbers == (_ODD_START,) and trace.could_be_answer(write.variable):
                    return write.variable
        return None

    def with_its_threshold(self, trial: Trial) -> Trial:
        """A fixed threshold may show only at the end, in where the loop was content to stop."""
        if not trial.layout or not trial.updates:
            return trial
        for threshold in sorted(self._thresholds):
            other = trial.read_as(replace(trial.layout, threshold=threshold))
            earlier = (each.read_as(other.layout) for each in self.trials)
            if other.loop == "rule" and not other.ends_wrong and all(each.loop for each in earlier):
                self.layout = other.layout
                return other
        return trial

    # How much time it needs

    def longer_runs(self, probe: Probe) -> Iterator[Trial]:
        """A run for each number in the program that may be its budget, with that number raised."""
        return (self.tried(probe, each) for each in edits.with_more_time(self.program))

    def given_more_time(self, trial: Trial) -> tuple[Trial, bool]:
        """The run with its budget raised, if it needs that, and whether it was still learning."""
        if trial.trace.ending == "idle" and trial.ends_wrong and self.limits is CAREFUL:
            trial = self.tried(trial.probe, limits=replace(CAREFUL, idle=_PATIENT))
        program = self.program
        for _ in range(2):
            if trial.trace.ending != "returned" or not trial.ends_wrong or trial.loop in SMOOTH:
                break
            known = [self._longer] if self._longer and program is self.program else []
            for raised in [*known, *edits.with_more_time(program)]:
                longer = self.tried(trial.probe, raised)
                if longer.trace.ending != "raised" and goes_further(longer, trial):
                    self._longer = self._longer or raised
                    program, trial = raised, longer
                    break
            else:
                return trial, False
        return trial, trial.trace.ending != "idle"

    @cached_property
    def lines_to_end(self) -> int:
        """Enough for any budget that the program has. Only a while loop can really be endless."""
        nodes = [type(node) for _, node in self.program.nodes()]
        if ast.While not in nodes or ast.Pow in nodes:
            return MOST_LINES
        return int(min(MOST_LINES, _LINES_AN_EPOCH * max([20, *self.program.constants])))

    def finished(self, trial: Trial) -> Trial:
        """Many loops run all their epochs, done or not. They get the time, on a few probes."""
        if trial.trace.ending != "idle" or self._spent > _LINES_TO_FINISH or self.limits is QUICK:
            return trial
        lines = min(self.lines_to_end, _LINES_TO_FINISH if self.must_be_known else MOST_LINES)
        whole = self.tried(trial.probe, limits=replace(CAREFUL, lines=2 * lines, idle=lines))
        self._spent += whole.trace.length
        if whole.trace.ending == "idle":
            whole.trace.ending = "endless"
        return whole if whole.updates >= trial.updates else trial


def goes_further(longer: Trial, trial: Trial) -> bool:
    """Whether a run with a raised number is the same run, carried on."""
    is_far_longer = longer.trace.length > 5 * trial.trace.length
    if not (longer.steps and trial.steps):
        return is_far_longer and not longer.ends_wrong
    rows, first = longer.steps.account.rows, trial.steps.account.rows
    if longer.trace.ending == "limit":  # it was still updating when it was cut off
        return is_far_longer or np.array_equal(rows[: len(first) - 1], first[:-1])
    is_same_start = np.array_equal(rows[: len(first)], first)
    return len(rows) > len(first) > 0 and (is_same_start or is_far_longer)


def _thresholds(program: Program, trace: Trace) -> set[float]:
    """The fixed numbers that it compares anything with."""
    if not program.definitions:  # there is no source to read, so try the usual one
        return {0.5}
    tests = [node for _, node in program.nodes() if isinstance(node, ast.Compare)]
    operands = [ast.unparse(each) for test in tests for each in (test.left, *test.comparators)]
    names = {each.rpartition(".")[2] for each in operands}
    found = {each for each in program.constants if repr(each) in operands}
    for variable, numbers, line, _ in trace.writes:
        if variable.name in names and not line and len(numbers) == 1:
            found.add(numbers[0])
    return found - {0}


def kept_steps(trial: Trial, variable: Variable) -> list[tuple[int, Line | None]]:
    """If the variable only ever holds copies of the weights: the step and the line of each."""
    layout = trial.layout
    if not trial.steps or not layout or variable in layout.variables or variable.part:
        return []
    writes = [each for each in trial.trace.writes if each.variable == variable][1:]
    values_of_w = {each.numbers for each in trial.trace.writes if each.variable == layout.w[0]}
    if not writes or len(writes[0].numbers) < 2:
        return []
    if not values_of_w.issuperset(each.numbers for each in writes):
        return []
    has_b_apart = isinstance(layout.b, Variable)
    found = []
    for write in writes:
        numbers = [*write.numbers, 0.0] if has_b_apart else write.numbers
        if len(numbers) != sum(layout.sizes(trial.probe)):
            return []
        same = trial.steps.account.states == layout.weights(np.array([numbers]), trial.probe)[0]
        steps = np.flatnonzero((same[:, :-1] if has_b_apart else same).all(axis=1))
        if len(steps):
            found.append((int(steps[0]), write.line))
    return found

"""Tries a program on every probe, and finds its first fault if it has one.

Steps that differ from the rule are no fault by themselves: there are many good variants. A fault
is a wrong result. The steps then say where it began, and whether more epochs would have cured it.
"""

import ast
import operator
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.debug import edits
from perceptron_viz.debug.account import Account
from perceptron_viz.debug.probes import EASY, NOISY, PROBES, Form, Probe
from perceptron_viz.debug.program import Program, source_of
from perceptron_viz.debug.tracing import SECOND_CLASS, Limits, Line, Trace, Variable
from perceptron_viz.debug.trials import Trial
from perceptron_viz.debug.weights import Finder, Layout, SetUp, set_up_lines

TO_FIND_THE_WEIGHTS = Limits(lines=4_000, writes=400, idle=4_000)
CAREFUL = Limits(lines=40_000, writes=600, idle=2_500)
QUICK = Limits(lines=2_500, writes=50, idle=500)
_PATIENT = 20_000  # idle lines, before a loop is said to be stuck
_LINES_TO_FINISH = 150_000  # over all the probes, for loops that go on after they are done
_LINES_AN_EPOCH, _MOST_LINES = 1_500, 2_000_000
_ODD_START = 4.375  # no program has it by chance

SMOOTH = ("adaline", "sigmoid")  # these do not seek a separator


@dataclass(frozen=True, eq=False)
class Fault:
    kind: str
    trial: Trial
    line: Line | None = None  # that raised, or that wrote the first value which departs
    is_sure: bool = True  # if not, it is a fault only when a small edit cures it
    row: int = -1
    said: float = 0  # by predict, for that row
    due: float = 0  # and what it should have said
    step: int = 0  # whose weights a pocket kept
    weights: Floats | None = None  # that it gave back


@dataclass
class Examiner:
    """One program, given its data in one form. It learns the program's ways as it goes."""

    program: Program
    form: Form
    limits: Limits = CAREFUL
    watched: Collection[Variable] | None = None
    must_be_known: bool = False  # as for an edit: steps that no known loop takes are then a fault
    checks_predict: bool = True
    layout: Layout | None = None
    trials: list[Trial] = field(default_factory=list)  # that passed
    notes: dict[str, None] = field(default_factory=dict)
    answers: list[str] = field(default_factory=list)  # each sign of a pocket or an average
    copies: Collection[Variable] = ()  # of the weights, such as a pocket's
    set_up: SetUp | None = None
    _thresholds: Collection[float] = ()
    _longer: Program | None = None  # with more epochs
    _spent: int = 0

    @property
    def variant(self) -> str | None:
        """Of its answer. One sign alone could be luck."""
        return next((kind for kind in ("averaged", "pocket") if self.answers.count(kind) > 1), None)

    def first_fault(self, probes: Sequence[Probe] = PROBES) -> Fault | None:
        for probe in probes:
            if fault := self.fault_on(probe):
                is_too_wide = (
                    fault.kind == "raised"
                    or not fault.trial.steps
                    or self._has_two_weights(fault.trial)
                )
                if probe.features <= 2 or not is_too_wide or not self.trials:
                    return fault
                self.notes["two_features"] = None
        faults = (self._pocket_fault(probe) for probe in (NOISY if self.copies else []))
        return next(filter(None, faults), None)

    def fault_on(self, probe: Probe) -> Fault | None:
        first = self.tried(probe)
        if first.trace.ending == "raised":
            return Fault("raised", first, first.trace.error_line)
        if first.has_changed_its_data:
            return Fault("changed_data", first, self._line_that_changes_the_data(probe))
        if self.must_be_known and first.loop is None:
            return departing(first)
        trial, could_go_on = self._given_more_time(first)
        trial = self._with_its_threshold(trial) if trial.ends_wrong and not could_go_on else trial
        if fault := self._fault_of_training(trial, could_go_on):
            return fault
        trial = self._finished(trial)
        if trial.trace.ending == "endless" and not trial.ends_wrong:
            return Fault("endless", trial, is_sure=self._lines_to_end < _MOST_LINES)
        if trial.trace.ending == "raised":
            return Fault("raised", trial, trial.trace.error_line)
        first = first if first.layout is trial.layout else first.read_as(trial.layout)
        for ended in (each for each in {first: 0, trial: 0} if each.trace.ending == "returned"):
            if fault := self._fault_of_result(ended):
                return fault
        if first.ends_wrong and first.trace.ending == "returned" and first.loop not in SMOOTH:
            self.notes["ran_out"] = None
        self.trials.append(trial)
        return None

    # Running it

    def tried(
        self, probe: Probe, program: Program | None = None, limits: Limits | None = None
    ) -> Trial:
        if self.set_up is None or (self.layout is None and not self.trials):
            self._find_the_weights(probe)
        watched = {*(self.layout.variables if self.layout else ()), *self.copies}
        limits = limits or self.limits
        limits = limits if watched else replace(limits, idle=limits.lines)
        trial = Trial.run(program or self.program, probe, self.form, limits, watched)
        trial = trial.read_as(self.layout)
        if (
            self.layout
            and trial.steps
            and trial.loop is None
            and self.layout.bias_input not in (1, -1)
        ):
            plain = trial.read_as(replace(self.layout, bias_input=1))  # it may depend on the data
            return trial.read_as(replace(self.layout, bias_input=plain.steps.account.bias_ratio))
        return trial

    def _find_the_weights(self, probe: Probe) -> None:
        is_careful = self.limits is CAREFUL
        limits, found = TO_FIND_THE_WEIGHTS if is_careful else self.limits, list[Trial]()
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
        self.copies = [each for each in variables if _kept_steps(best, each)]

    def _with_its_threshold(self, trial: Trial) -> Trial:
        """A fixed threshold may show only at the end, in where the loop was content to stop."""
        for threshold in sorted(self._thresholds) if trial.layout and trial.updates else ():
            assert trial.layout
            other = trial.read_as(replace(trial.layout, threshold=threshold))
            earlier = (each.read_as(other.layout) for each in self.trials)
            if other.loop == "rule" and not other.ends_wrong and all(each.loop for each in earlier):
                self.layout = other.layout
                return other
        return trial

    def _number_that_steers(self, probe: Probe) -> Variable | None:
        """A bias that is never updated, or wrongly, still changes which rows are corrected."""

        def run(program: Program) -> tuple[list[int], Trace]:
            trial = Trial.run(program, probe, self.form, QUICK, None).read_as(self.layout)
            return trial.steps.account.rows.tolist() if trial.steps else [], trial.trace

        usual, _ = run(self.program)
        for program in edits.with_a_start_of(self.program, _ODD_START):
            rows, trace = run(program)
            if trace.ending != "raised" and (
                any(map(operator.ne, rows, usual)) or (rows and not usual)
            ):
                started = (each.variable for each in trace.writes if each.numbers == (_ODD_START,))
                if found := next(filter(trace.could_be_answer, started), None):
                    return found
        return None

    def _line_that_changes_the_data(self, probe: Probe) -> Line | None:
        """It raises if the arrays cannot be written to."""
        locked = replace(self.form, is_read_only=True)
        trace = Trial.run(self.program, probe, locked, self.limits, ()).trace
        return trace.error_line if "read-only" in str(trace.error) else None

    def _has_two_weights(self, trial: Trial) -> bool:
        """It was written for two features, as opposed to leaving out the third by mistake."""
        assert self.layout
        latest = {write.variable: write.numbers for write in trial.trace.writes}
        return sum(len(latest[each]) for each in self.layout.variables) < sum(
            self.layout.sizes(trial.probe)
        )

    def _given_more_time(self, trial: Trial) -> tuple[Trial, bool]:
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
                if longer.trace.ending != "raised" and _goes_further(longer, trial):
                    self._longer = self._longer or raised
                    program, trial = raised, longer
                    break
            else:
                return trial, False
        return trial, trial.trace.ending != "idle"

    @cached_property
    def _lines_to_end(self) -> int:
        """Enough for any budget that the program has. Only a while loop can really be endless."""
        nodes = [type(node) for _, node in self.program.nodes()]
        if ast.While not in nodes or ast.Pow in nodes:
            return _MOST_LINES
        return int(min(_MOST_LINES, _LINES_AN_EPOCH * max([20, *self.program.constants])))

    def _finished(self, trial: Trial) -> Trial:
        """Many loops run all their epochs, done or not. They get the time, on a few probes."""
        if trial.trace.ending != "idle" or self._spent > _LINES_TO_FINISH or self.limits is QUICK:
            return trial
        lines = min(self._lines_to_end, _LINES_TO_FINISH if self.must_be_known else _MOST_LINES)
        whole = self.tried(trial.probe, limits=replace(CAREFUL, lines=2 * lines, idle=lines))
        self._spent += whole.trace.length
        if whole.trace.ending == "idle":
            whole.trace.ending = "endless"
        return whole if whole.updates >= trial.updates else trial

    # Judging it

    def _fault_of_training(self, trial: Trial, could_go_on: bool) -> Fault | None:
        loop, steps = trial.loop, trial.steps
        if steps and steps.is_torn:
            return Fault("torn", trial, steps.b_lines[0])
        if loop == "no_bias" and trial.updates:
            return departing(trial)
        if trial.wrong_rows is None:
            return self._growing(trial) or Fault("unreadable", trial, is_sure=False)
        if not trial.ends_wrong:
            return None
        # The usual margin is 1. A loop that updates on every row passes any margin in the end.
        if loop is None or (steps and loop == "margin" and steps.account.margin > 1 + 1e-6):
            return departing(trial)
        if not self.must_be_known and (loop in SMOOTH or loop == "decaying_rate"):
            return None
        if could_go_on:
            return None
        if loop not in ("rule", "bias_rate", "batch"):
            return departing(trial)
        row, ran = int(trial.wrong_rows[0]), trial.trace.lines
        is_whole = all(map(self.program.has_source_of, ran))  # or its budget may be out of sight
        if trial.trace.ending == "idle" or not trial.updates or self._spins(trial):
            return Fault("stuck", trial, row=row)
        return Fault("stops", trial, is_sure=is_whole and self._may_leave_early(), row=row)

    def _spins(self, trial: Trial) -> bool:
        """Whether it has a budget, though more of that brings no more updates."""
        runs = (self.tried(trial.probe, each).trace for each in edits.with_more_time(self.program))
        return any(run.ending == "idle" or run.length > 3 * trial.trace.length for run in runs)

    def _growing(self, trial: Trial) -> Fault | None:
        """A list of weights that gets longer, as `+=` makes a list."""
        trace, sizes = Trial.run(self.program, trial.probe, self.form, QUICK, None).trace, {}
        for variable, numbers, line, _ in trace.writes:
            first = sizes.setdefault(variable, len(numbers))
            is_weights = first - trial.probe.features in (0, 1) and variable in trace.returnable
            if is_weights and len(numbers) == 2 * first:
                return Fault("grows", trial, line)
        return None

    def _may_leave_early(self) -> bool:
        """If not, it makes one pass by design."""
        loops = [node for _, node in self.program.nodes() if isinstance(node, ast.For | ast.While)]
        exits = (ast.While, ast.Break, ast.Return)
        return any(isinstance(node, exits) for loop in loops for node in ast.walk(loop))

    def _fault_of_result(self, trial: Trial) -> Fault | None:
        answer = self._answer_in(trial) if trial.loop else None
        if trial.steps and trial.loop and answer is None and not trial.has_own_predict:
            assert self.layout
            # Other numbers, such as two counts, are not meant as weights. Once, they may look so.
            sizes = {
                tuple(sorted(np.abs(state[:-1]).round(9))) for state in trial.steps.account.states
            }
            for weights in trial.answers:
                if (
                    tuple(sorted(np.abs(weights[:-1]).round(9))) in sizes
                    and "no_weights" in self.notes
                    and _holds_a_vector(trial.trace.result)
                ):
                    return Fault("returns_other", trial, weights=weights)
            is_global = not self.layout.w[0].owner
            if trial.trace.result is None and not (is_global or trial.trace.has_printed):
                return Fault("returns_nothing", trial)
            self.notes["no_weights"] = None
        is_checked = self.checks_predict and trial.loop not in SMOOTH  # whose threshold may be 0.5
        return self._fault_of_predict(trial, answer) if is_checked else None

    def _answer_in(self, trial: Trial) -> Floats | None:
        """The weights in its result, if they are the last, a pocket's or an average."""
        assert trial.steps
        account, last = trial.steps.account, trial.steps.last
        for weights in trial.answers:
            if _are_alike(weights, last):
                return weights
        for weights in trial.answers:
            is_a_state = any(_are_alike(weights, state) for state in account.states)
            has_its_w = any(_are_alike(weights[:-1], state[:-1]) for state in account.states)
            if is_a_state and (trial.ends_wrong or not len(account.wrong_rows(weights))):
                self.answers.append("pocket")
                return weights
            if not has_its_w and len(account) and _is_mix(weights, account.states):
                self.answers.append("averaged")
                return weights
        # It may have been turned back into the caller's units.
        raw = Account(np.column_stack([trial.probe.X, account.X[:, -1]]), account.y, account.states)
        is_scaled = trial.layout and trial.layout.scaling != "raw"
        return next(
            (each for each in trial.answers if is_scaled and not len(raw.wrong_rows(each))), None
        )

    def _fault_of_predict(self, trial: Trial, answer: Floats | None) -> Fault | None:
        if not trial.predictions:
            return None
        is_sure, labels = trial.has_own_predict, self.form.labels(trial.probe.y)
        if not trial.labels_said:
            failed = next((each for each in trial.predictions if each.error), None)
            if not is_sure:
                return None
            if not failed:
                return Fault("predict_shape", trial, _line_that_answers(trial))
            return Fault("predict_raised", replace(trial, trace=failed), failed.error_line)
        if trial.loop is None and trial.ends_wrong:  # it needed more time, so nothing is due yet
            return None
        wanted = [labels]
        if trial.steps and trial.loop:
            for weights in trial.steps.last, trial.steps.last if answer is None else answer:
                signs = trial.steps.account.signs_under(weights)
                # A row on the line may go either way, unless training has accepted it as right.
                ties = labels if not signs.all() and self._has_settled(trial) else np.nan
                wanted.append(np.where(signs, self.form.labels(signs), ties))
        misses = [
            (said, each, np.flatnonzero((said != each) & ~np.isnan(each)))
            for each in reversed(wanted)
            for said in trial.labels_said
        ]
        said, due, rows = min(misses, key=lambda each: len(each[2]))
        if not len(rows):
            return None
        if np.isin(said, labels).all() and trial.probe is not EASY and _holds_other_weights(trial):
            self.answers += ["averaged"] * 2
            return None
        row = int(rows[0])
        return Fault(
            "predicts", trial, _line_that_answers(trial), is_sure, row, said[row], due[row]
        )

    def _has_settled(self, trial: Trial) -> bool:
        """Whether it would make no more updates, and exactly so: with no rounding to decide."""
        assert trial.steps
        is_exact = not (64 * trial.steps.account.states % 1).any() and not trial.ends_wrong
        longer = (self.tried(trial.probe, each) for each in edits.with_more_time(self.program))
        return (
            is_exact
            and bool(self.program.definitions)
            and not any(_goes_further(each, trial) for each in longer)
        )

    def _pocket_fault(self, probe: Probe) -> Fault | None:
        """Where no line exists, weights that were kept for being the best must be the answer."""
        trial = self.tried(probe, limits=replace(CAREFUL, lines=80_000, writes=6_000))
        if trial.trace.ending != "returned" or not trial.steps or not trial.loop:
            return None
        account = trial.steps.account
        given = [
            each
            for each in trial.answers
            if any(_are_alike(each, state) for state in account.states)
        ]
        for variable in self.copies if given else ():
            kept = _kept_steps(trial, variable)
            errors = [len(account.wrong_rows(account.states[step])) for step, _ in kept]
            if (
                kept
                and 3 * len(kept) < len(account)
                and errors[1:] == sorted(errors[1:], reverse=True)
            ):
                if min(len(account.wrong_rows(each)) for each in given) > errors[-1]:
                    step, line = kept[-1]
                    return Fault("pocket", trial, line, step=step, weights=given[0])
                if not any(_are_alike(each, trial.steps.last) for each in given):
                    self.answers += ["pocket"] * 2
        return None


def departing(trial: Trial) -> Fault:
    """It ends with rows wrong, and its steps are not the rule's or cannot be seen."""
    steps = trial.steps
    if not steps or not (departure := steps.account.departure()):
        row = int(trial.wrong_rows[0]) if trial.ends_wrong and trial.wrong_rows is not None else -1
        return Fault("ends_wrong", trial, is_sure=False, row=row)
    # Only steps along the rows, or a w that stays at zero, show that these are its weights at all.
    assert trial.layout
    is_one_vector = not trial.layout.dual and trial.layout.w[0].part != SECOND_CLASS
    never_moves = not steps.account.states[:, :-1].any()
    is_sure = is_one_vector and bool((steps.account.rows >= 0).any() or never_moves)
    return Fault("departs", trial, steps.line_of(departure), is_sure)


def _thresholds(program: Program, trace: Trace) -> set[float]:
    """The fixed numbers that it compares anything with."""
    tests = [node for _, node in program.nodes() if isinstance(node, ast.Compare)]
    operands = [ast.unparse(each) for test in tests for each in (test.left, *test.comparators)]
    names = {each.rpartition(".")[2] for each in operands}
    written = {each for each in program.constants if repr(each) in operands}
    named = {each.numbers for each in trace.writes if each.variable.name in names and not each.line}
    return (
        {0.5}
        if not program.definitions
        else written | {each[0] for each in named if len(each) == 1}
    ) - {0}


def _line_that_answers(trial: Trial) -> Line | None:
    """The return statement of its own predict, if just one of them was run."""
    code = getattr(getattr(trial.trace.result, "predict", None), "__code__", None)
    own = {Line(code.co_filename, number) for *_, number in code.co_lines()} if code else set()
    ran = {line for trace in trial.predictions if not trace.error for line in trace.lines}
    returns = [line for line in own & ran if source_of(line).lstrip().startswith("return")]
    return returns[0] if len(returns) == 1 else None


def _goes_further(longer: Trial, trial: Trial) -> bool:
    if not (longer.steps and trial.steps):
        return longer.trace.length > 5 * trial.trace.length and not longer.ends_wrong
    rows, first = longer.steps.account.rows, trial.steps.account.rows
    is_same_start = np.array_equal(rows[: len(first)], first)
    is_far_longer = longer.trace.length > 5 * trial.trace.length
    if longer.trace.ending == "limit":  # it was still updating when it was cut off
        return is_far_longer or np.array_equal(rows[: len(first) - 1], first[:-1])
    return len(rows) > len(first) > 0 and (is_same_start or is_far_longer)


def _are_alike(weights: Floats, state: Floats) -> bool:
    """The same line, and the same side of it. A result may be rounded, or scaled."""
    one, other = (each / (np.abs(each).max() or 1) for each in (weights, state))
    return bool(np.abs(one - other).max() < 2e-3)


def _kept_steps(trial: Trial, variable: Variable) -> list[tuple[int, Line | None]]:
    """If the variable only ever holds copies of the weights: the step and the line of each."""
    if not trial.steps or not trial.layout or variable in trial.layout.variables or variable.part:
        return []
    writes = [each for each in trial.trace.writes if each.variable == variable][1:]
    own = [each.numbers for each in trial.trace.writes if each.variable == trial.layout.w[0]]
    if (
        not writes
        or len(writes[0].numbers) < 2
        or not {each.numbers for each in writes} <= set(own)
    ):
        return []
    w = trial.steps.account.states[:, :-1]
    padding = [0.0] * isinstance(trial.layout.b, Variable)
    found = []
    for write in writes:
        if len(write.numbers) + len(padding) != sum(trial.layout.sizes(trial.probe)):
            return []
        weights = trial.layout.weights(np.array([[*write.numbers, *padding]]), trial.probe)[0]
        same = (trial.steps.account.states == weights) if not padding else (w == weights[:-1])
        found += [(int(step), write.line) for step in np.flatnonzero(same.all(axis=1))[:1]]
    return found


def _holds_a_vector(result: object) -> bool:
    """As opposed to a few whole numbers, which are counts."""
    parts = (
        result.values()
        if isinstance(result, dict)
        else result
        if isinstance(result, tuple)
        else [result]
    )
    return (
        any(np.ndim(np.array(part, dtype=object)) for part in parts)
        or sum(isinstance(part, float) for part in parts) > 1
    )


def _holds_other_weights(trial: Trial) -> bool:
    """A model that votes or averages keeps more than its last weights, and predicts from that."""
    if not trial.steps or not trial.layout or trial.layout.scaling != "raw" or trial.layout.dual:
        return not trial.steps
    known = {number for write in trial.trace.writes[-6:] for number in write.numbers}
    known |= set(trial.steps.last) | set(trial.probe.X.flat)
    sizes = range(trial.probe.features, trial.probe.features + 4)
    return any(len(part) in sizes and not known.issuperset(part) for part in trial.parts.values())


def shrunk(examiner: Examiner, fault: Fault) -> Fault:
    """The same fault on as few of the rows as will show it."""
    for row in reversed(range(len(fault.trial.probe.y))):
        fewer = fault.trial.probe.without(row)
        if len(set(fewer.y)) == 2 and fault.kind not in ("pocket", "endless"):
            again = replace(
                examiner,
                trials=[fault.trial],
                notes=dict(examiner.notes),
                answers=[],
                limits=QUICK if fault.kind == "departs" else CAREFUL,
            )
            again.must_be_known = fault.kind == "departs"
            found = again.fault_on(fewer)
            if found and _signature(found) == _signature(fault):
                fault = replace(found, is_sure=fault.is_sure)
    return fault


def _signature(fault: Fault) -> tuple[object, ...]:
    steps = fault.trial.steps if fault.kind == "departs" else None
    departure = steps and steps.account.departure()
    return fault.kind, fault.line, departure and departure.kind, repr(fault.trial.trace.error)[:12]


def _is_mix(weights: Floats, states: Floats) -> bool:
    """Whether it points between the plain mean of the states and the last, which lasts longest."""
    shares = np.linspace(0, 1, 20)[:, None]
    mixes = shares * states[1:].mean(axis=0) + (1 - shares) * states[-1]
    lengths = np.linalg.norm(mixes, axis=1) * np.linalg.norm(weights)
    return bool((mixes @ weights > 0.995 * lengths).any())

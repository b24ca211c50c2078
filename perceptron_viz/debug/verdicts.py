"""From a program to its verdict: the form of data that it works with, or else its first fault."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_viz.debug.answers import fault_of_result, pocket_fault
from perceptron_viz.debug.edits import Edit
from perceptron_viz.debug.examiner import CAREFUL, MOST_LINES, QUICK, SMOOTH, Examiner
from perceptron_viz.debug.faults import (
    CRASH,
    RESULT,
    STEPS,
    Fault,
    departing,
    fault_of_training,
    line_that_changes_the_data,
)
from perceptron_viz.debug.probes import EASY, NOISY, PROBES, SHAPES, Form, Probe
from perceptron_viz.debug.program import Program
from perceptron_viz.debug.tracing import Line
from perceptron_viz.debug.trials import Trial

_USUAL_SHAPES = SHAPES[:2]


@dataclass(frozen=True, eq=False)
class Verdict:
    examiner: Examiner
    fault: Fault | None = None
    mending: tuple[Edit, ...] = ()  # with these, every probe passes

    @property
    def lines(self) -> list[Line]:
        """The likeliest first."""
        lines = [line for edit in self.mending for line in edit.lines]
        if self.fault and self.fault.line:
            lines.append(self.fault.line)
        return list(dict.fromkeys(lines))


# In one form


def first_fault(examiner: Examiner, probes: Sequence[Probe] = PROBES) -> Fault | None:
    for probe in probes:
        if fault := _fault_on(examiner, probe):
            if not (examiner.trials and _is_written_for_two_features(fault)):
                return fault
            examiner.notes["two_features"] = None
    for probe in NOISY if examiner.copies else []:
        if fault := pocket_fault(examiner, probe):
            return fault
    return None


def _is_written_for_two_features(fault: Fault) -> bool:
    """As opposed to leaving out the third by mistake, when it has a weight for it."""
    trial = fault.trial
    if trial.probe.features <= 2:
        return False
    if fault.kind == "raised" or not trial.steps or not trial.layout:
        return True
    latest = {write.variable: write.numbers for write in trial.trace.writes}
    held = sum(len(latest[each]) for each in trial.layout.variables)
    return held < sum(trial.layout.sizes(trial.probe))


def _fault_on(examiner: Examiner, probe: Probe) -> Fault | None:
    first = examiner.tried(probe)
    if first.trace.ending == "raised":
        return Fault("raised", first, first.trace.error_line)
    if first.has_changed_its_data:
        return Fault("changed_data", first, line_that_changes_the_data(examiner, probe))
    if examiner.must_be_known and first.loop is None:
        return departing(first)

    trial, could_go_on = examiner.given_more_time(first)
    if trial.ends_wrong and not could_go_on:
        trial = examiner.with_its_threshold(trial)
    if fault := fault_of_training(examiner, trial, could_go_on):
        return fault

    trial = examiner.finished(trial)
    if trial.trace.ending == "endless" and not trial.ends_wrong:
        return Fault("endless", trial, is_sure=examiner.lines_to_end < MOST_LINES)
    if trial.trace.ending == "raised":
        return Fault("raised", trial, trial.trace.error_line)

    if first.layout is not trial.layout:
        first = first.read_as(trial.layout)
    for each in [first] if first is trial else [first, trial]:
        if each.trace.ending == "returned" and (fault := fault_of_result(examiner, each)):
            return fault
    if first.ends_wrong and first.trace.ending == "returned" and first.loop not in SMOOTH:
        examiner.notes["ran_out"] = None
    examiner.trials.append(trial)
    return None


# In every form


@np.errstate(all="ignore")  # a faulty loop may overflow
def examined(program: Program, negatives: Sequence[int], checks_predict: bool = True) -> Verdict:
    """In the first form that it passes in. If there is none, in the one it gets furthest in."""
    failed: list[Verdict] = []
    for negative in negatives:
        for verdict in _in_each_form(program, negative, checks_predict):
            if not verdict.fault:
                return verdict
            failed.append(verdict)
    best = max(failed, key=_progress)
    assert best.fault
    return replace(best, fault=_at_its_root(best.examiner, _made_sure(best.examiner, best.fault)))


def _in_each_form(program: Program, negative: int, checks_predict: bool) -> Iterator[Verdict]:
    usual = _USUAL_SHAPES if program.uses_arrays else _USUAL_SHAPES[::-1]
    has_begun = asks_for_a_frame = False
    for shape in (*usual, *SHAPES[2:]):
        if has_begun and (shape not in usual or program.uses_arrays):
            return
        if shape == "frame" and not asks_for_a_frame:  # pandas is slow to load
            return
        examiner = Examiner(program, Form(shape, negative), checks_predict=checks_predict)
        verdict = _with_a_bias(Verdict(examiner, first_fault(examiner)))
        yield verdict
        fault = verdict.fault
        if not fault or fault.kind == "changed_data":
            return
        if "'numpy.ndarray' object" in str(fault.trial.trace.error):
            asks_for_a_frame = True
        if verdict.examiner.trials or (fault.kind != "raised" and _has_begun(fault.trial)):
            has_begun = True


def _with_a_bias(plain: Verdict) -> Verdict:
    """A program with no bias of its own expects a column of ones in the data."""
    before, fault = plain.examiner, plain.fault
    if not fault or fault.kind == "raised" or (before.layout and before.layout.b):
        return plain
    form = before.form.with_ones()
    examiner = Examiner(before.program, form, checks_predict=before.checks_predict)
    found = first_fault(examiner)
    is_better = not found or (fault.trial.loop == "no_bias" and found.stage > CRASH)
    return Verdict(examiner, found) if is_better else plain


def _progress(verdict: Verdict) -> tuple[bool, ...]:
    fault, examiner = verdict.fault, verdict.examiner
    assert fault
    has_begun = bool(examiner.trials) or _has_begun(fault.trial)
    is_usual = examiner.form.shape in _USUAL_SHAPES
    return fault.stage == RESULT, has_begun, is_usual, fault.stage > CRASH


def _has_begun(trial: Trial) -> bool:
    """Whether a vector of the right size has moved, which shows that it understood the data."""
    layout = trial.layout
    if not (layout and trial.steps and trial.updates) or (layout.dual and trial.trace.error):
        return False
    return (len(layout.w) == 1 and not layout.dual) or trial.loop is not None


# The clearest evidence


def _made_sure(examiner: Examiner, fault: Fault) -> Fault:
    """Whatever its weights are, a model whose own predict fails the easiest probe has a fault."""
    if fault.is_sure or fault.stage != STEPS:
        return fault
    runs = [examiner.tried(EASY), *examiner.longer_runs(EASY)]
    ended = [run for run in runs if run.trace.ending != "raised"]
    for run in ended:
        if not (run.has_own_predict and run.loop is None and run.labels_said and run.ends_wrong):
            return fault
    if not ended or ended[0].wrong_rows is None:
        return fault
    return Fault("ends_wrong", ended[0], row=int(ended[0].wrong_rows[0]))


def _at_its_root(examiner: Examiner, fault: Fault) -> Fault:
    """A row that stays wrong is only a sign. A wrong step, on any probe, is a better lead."""
    if fault.kind not in ("stuck", "stops") or not fault.is_sure:
        return fault
    for probe in PROBES[:-1]:
        trial = examiner.tried(probe, limits=QUICK)
        if trial.steps and trial.loop is None:
            root = departing(trial)
            if root.kind == "departs" and root.is_sure:
                return root
    return fault


@np.errstate(all="ignore")
def smallest(verdict: Verdict) -> Verdict:
    """With the same fault on as few of the rows as will show it."""
    fault = verdict.fault
    if not fault or fault.kind in ("pocket", "endless"):  # these take too long to show again
        return verdict
    departs = fault.kind == "departs"
    for row in reversed(range(len(fault.trial.probe.y))):
        fewer = fault.trial.probe.without(row)
        if len(set(fewer.y)) < 2:
            continue
        again = replace(
            verdict.examiner,
            limits=QUICK if departs else CAREFUL,
            must_be_known=departs,
            trials=[fault.trial],
            notes=dict(verdict.examiner.notes),
            signs=[],
        )
        found = _fault_on(again, fewer)
        if found and _signature(found) == _signature(fault):
            fault = replace(found, is_sure=fault.is_sure)
    return replace(verdict, fault=fault)


def _signature(fault: Fault) -> tuple[object, ...]:
    steps = fault.trial.steps if fault.kind == "departs" else None
    departure = steps and steps.account.departure()
    return fault.kind, fault.line, departure and departure.kind, type(fault.trial.trace.error)

"""Looks for a small edit with which a faulty program passes every probe."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron_viz.debug.edits import Edit
from perceptron_viz.debug.examiner import CAREFUL, QUICK, TO_FIND_THE_WEIGHTS, Examiner
from perceptron_viz.debug.faults import RESULT, Fault
from perceptron_viz.debug.probes import EASY, PROBES
from perceptron_viz.debug.program import Program
from perceptron_viz.debug.slips import edits_of
from perceptron_viz.debug.tracing import Line, Variable
from perceptron_viz.debug.trials import Trial
from perceptron_viz.debug.verdicts import Verdict, first_fault

_SECONDS_TO_MEND = 4.0  # a program on pandas is so slow that only its likeliest edits are tried
_SECONDS_FOR_BETTER = 0.5
_SECOND_FAULTS = 2
_TO_END = replace(QUICK, lines=3_000, writes=600, idle=3_000)


class _Clock:
    """It counts this process's own time, so a busy machine gets the same answers."""

    def __init__(self, seconds: float) -> None:
        self._end = time.process_time() + seconds

    def allow(self, seconds: float) -> None:
        """At most that long from now."""
        self._end = min(self._end, time.process_time() + seconds)

    @property
    def is_up(self) -> bool:
        return time.process_time() > self._end


@np.errstate(all="ignore")  # a faulty loop may overflow
def mending_of(verdict: Verdict) -> tuple[Edit, ...]:
    """The edits that make every probe pass, if one or two will."""
    fault = verdict.fault
    if not fault:
        return ()
    clock = _Clock(_SECONDS_TO_MEND)
    crude: list[Edit] = []
    halfway: list[tuple[Edit, Verdict]] = []  # these cure one fault, and so show a second
    for edit, after in _edited(verdict, clock):
        left = after.fault
        if not left and not _only_removes_the_stop(after.examiner, verdict.examiner, fault):
            return (edit,)
        if not left:
            crude.append(edit)
            clock.allow(_SECONDS_FOR_BETTER)
        elif left.stage > fault.stage and left.trial.updates and left.trial.loop == "rule":
            halfway.append((edit, after))
            clock.allow(_SECONDS_TO_MEND / 2)
    if crude:
        return (crude[0],)
    clock = _Clock(_SECONDS_TO_MEND / 2)
    for edit, after in halfway[:_SECOND_FAULTS]:
        for second, last in _edited(after, clock):
            if not last.fault:
                return edit, second
    return ()


def _edited(verdict: Verdict, clock: _Clock) -> Iterator[tuple[Edit, Verdict]]:
    """Each edit that changes anything, with what then becomes of the program.

    There are hundreds, so each gets a first look, then a quick try, and only then a careful one.
    """
    examiner, fault = verdict.examiner, verdict.fault
    assert fault
    program, form, checks_predict = examiner.program, examiner.form, examiner.checks_predict
    seen = Trial.run(program, PROBES[0], form, TO_FIND_THE_WEIGHTS, None)
    whole = [write for write in seen.trace.writes if not write.variable.part]
    sizes = {write.variable.name: len(write.numbers) for write in whole}
    probes = sorted(PROBES, key=lambda each: each is not fault.trial.probe)
    failed_on = probes[0]
    if failed_on.features != 2:  # the weights are best found with two
        probes.insert(0, PROBES[0])
    watched = _worth_watching(examiner, seen)
    layout = examiner.layout if watched else None
    has_set_up = layout and any(each in layout.variables for each, _ in layout.set_up)

    def first_look(changed: Program) -> Trial:
        limits = _TO_END if fault.kind == "endless" else QUICK
        return Trial.run(changed, failed_on, form, limits, watched).read_as(layout)

    unchanged = _gist(first_look(program))
    for edit in edits_of(program, _suspects(fault, seen), sizes, _prime_suspects(fault)):
        if clock.is_up:
            return
        changed = edit.applied_to(program)
        trial = first_look(changed)
        if _is_hopeless(trial, fault) or (fault.stage < RESULT and _gist(trial) == unchanged):
            continue

        quick = Examiner(changed, form, QUICK, watched, True, checks_predict)
        quick.set_up = None if has_set_up else frozenset()
        if trial.loop == "rule" and trial.updates and not has_set_up:
            quick.layout, quick.copies = layout, examiner.copies
            quick.limits = CAREFUL if fault.stage == RESULT else QUICK  # to see its result
        if found := first_fault(quick, probes):
            yield edit, Verdict(replace(quick, limits=CAREFUL), found)
            continue

        careful = Examiner(changed, form, must_be_known=True, checks_predict=checks_predict)
        if (found := first_fault(careful)) or _is_a_cure(careful, examiner, fault):
            yield edit, Verdict(careful, found)


def _gist(trial: Trial) -> object:
    """What it wrote to the weights, and how it ended."""
    return [write[:2] for write in trial.trace.writes], trial.trace.ending, trial.trace.error_line


def _is_hopeless(trial: Trial, fault: Fault) -> bool:
    """Most edits fail at a glance, whichever variable may turn out to be b."""
    if trial.trace.ending == "raised":
        return not (fault.kind == "raised" and trial.trace.writes)
    if fault.kind == "endless":
        return trial.trace.ending != "returned"
    layout = trial.layout
    if not layout or layout.set_up & {(each.variable, each.line) for each in trial.trace.writes}:
        return False
    if not trial.steps or not trial.updates:
        return trial.steps is not None
    account = trial.steps.account
    moves_w = account.changes[:, :-1].any(axis=1)
    is_sound = (account.rows >= 0) & (account.rates > 0)
    if is_sound[moves_w].all() or trial.loop:
        return False
    if isinstance(layout.b, str) and not layout.dual:  # the other end of the vector may be b
        other = replace(layout, b="first" if layout.b == "last" else "last")
        return trial.read_as(other).loop is None
    return True


def _is_a_cure(careful: Examiner, before: Examiner, fault: Fault) -> bool:
    """An edit must not pass by hiding the fault: by learning slowly, or by giving up a duty."""
    is_slow = 2 * sum(trial.ends_wrong for trial in careful.trials) >= len(careful.trials)
    gave_weights = bool(fault.trial.answers) or fault.kind == "returns_nothing"
    now_averages = careful.variant == "averaged" and before.variant != "averaged"
    return not (
        is_slow
        or (fault.kind == "pocket" and careful.variant != "pocket")
        or (fault.kind.startswith("predict") and now_averages)
        or (gave_weights and "no_weights" in careful.notes)
        or (fault.trial.probe.features > 2 and "two_features" in careful.notes)
    )


def _only_removes_the_stop(after: Examiner, before: Examiner, fault: Fault) -> bool:
    """That does cure a loop which stops too soon, but an edit that mends its test says more."""
    if fault.kind != "stops":
        return False
    return after.tried(EASY).trace.length > 5 * before.tried(EASY).trace.length


def _worth_watching(examiner: Examiner, seen: Trial) -> set[Variable] | None:
    """Following every variable is slow. These are the weights, and what may be their bias."""
    layout, trace = examiner.layout, seen.trace
    if not layout or not (seen.read_as(layout).updates or trace.could_be_answer(layout.w[0])):
        return None
    watched = {*layout.variables, *examiner.copies}
    if not isinstance(layout.b, str):  # b is not a part of w
        numbers = {write.variable for write in trace.writes if len(write.numbers) == 1}
        watched.update(filter(trace.could_be_answer, numbers))
    return watched


def _suspects(fault: Fault, seen: Trial) -> list[Line]:
    """The line of the fault, then the lines that were run, going back from that one."""
    ran = list(fault.trial.trace.lines | seen.trace.lines)
    place = ran.index(fault.line) + 1 if fault.line in ran else len(ran)
    return [*_prime_suspects(fault), *reversed(ran[:place]), *ran[place:]]


def _prime_suspects(fault: Fault) -> list[Line]:
    """Where the training was right, the fault is most likely in what went wrong after it."""
    if fault.kind.startswith("predict"):
        traces = [fault.trial.trace] if fault.kind == "predict_raised" else fault.trial.predictions
        return [line for trace in traces for line in trace.lines]
    return [fault.line] if fault.kind == "pocket" and fault.line else []

"""From a program to its verdict: in which form it works or, if in none, which edit would mend it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_viz.debug.edits import Edit, edits_of, with_more_time
from perceptron_viz.debug.faults import (
    CAREFUL,
    QUICK,
    TO_FIND_THE_WEIGHTS,
    Examiner,
    Fault,
    departing,
    shrunk,
)
from perceptron_viz.debug.probes import EASY, PROBES, SHAPES, Form
from perceptron_viz.debug.program import Program
from perceptron_viz.debug.tracing import Line, Variable
from perceptron_viz.debug.trials import Trial

_SECONDS_TO_MEND = 4  # a program on pandas is so slow that only its likeliest edits are tried
_SECONDS_FOR_BETTER = 0.5
_SECOND_FAULTS = 2

# The order in which a run meets them. An edit that leaves a later one has made progress.
_STAGES = [
    ("raised",),
    ("departs", "torn", "ends_wrong", "unreadable", "grows"),
    ("stuck", "stops", "endless"),
    (
        "changed_data",
        "returns_other",
        "returns_nothing",
        "predict_raised",
        "predict_shape",
        "predicts",
        "pocket",
    ),
]
_LAST_STAGE = len(_STAGES) - 1
_TO_END = replace(QUICK, lines=3_000, writes=600, idle=3_000)


@dataclass(frozen=True, eq=False)
class Verdict:
    examiner: Examiner
    fault: Fault | None = None
    mending: tuple[Edit, ...] = ()  # with these, every probe passes

    @property
    def lines(self) -> list[Line]:
        """The likeliest first."""
        edited = [line for edit in self.mending for line in edit.lines]
        return list(dict.fromkeys(filter(None, [*edited, self.fault and self.fault.line])))


def _stage(fault: Fault) -> int:
    return next(place for place, kinds in enumerate(_STAGES) if fault.kind in kinds)


@np.errstate(all="ignore")
def examined(program: Program, negatives: Sequence[int], checks_predict: bool = True) -> Verdict:
    """In the first form that it passes in or, if there is none, the one that it gets furthest in."""
    failed: list[Verdict] = []
    for negative in negatives:
        for verdict in _in_each_form(program, negative, checks_predict):
            if not verdict.fault:
                return verdict
            failed.append(verdict)
    return _at_its_root(_made_sure(max(failed, key=_progress)))


def _made_sure(verdict: Verdict) -> Verdict:
    """Whatever its weights are, a model whose own predict fails the easiest probe has a fault."""
    if verdict.fault and not verdict.fault.is_sure and _stage(verdict.fault) == 1:
        examiner = verdict.examiner
        runs = [
            examiner.tried(EASY, each)
            for each in [examiner.program, *with_more_time(examiner.program)]
        ]
        ended = [run for run in runs if run.trace.ending != "raised"]
        if ended and all(
            run.has_own_predict and run.loop is None and run.labels_said and run.ends_wrong
            for run in ended
        ):
            assert ended[0].wrong_rows is not None
            return replace(
                verdict, fault=Fault("ends_wrong", ended[0], row=int(ended[0].wrong_rows[0]))
            )
    return verdict


def _at_its_root(verdict: Verdict) -> Verdict:
    """A row that stays wrong is only a sign. A wrong step, on any probe, is a better lead."""
    if verdict.fault and verdict.fault.kind in ("stuck", "stops") and not verdict.mending:
        trials = (verdict.examiner.tried(probe, limits=QUICK) for probe in PROBES[:-1])
        faults = (departing(trial) for trial in trials if trial.steps and trial.loop is None)
        root = next((each for each in faults if each.kind == "departs" and each.is_sure), None)
        if root and verdict.fault.is_sure:
            return replace(verdict, fault=root)
    return verdict


def _progress(verdict: Verdict) -> tuple[bool, ...]:
    fault, examiner = verdict.fault, verdict.examiner
    assert fault
    is_late = _stage(fault) == _LAST_STAGE
    has_begun = bool(examiner.trials) or _has_begun(fault.trial)
    return is_late, has_begun, examiner.form.shape in SHAPES[:2], _stage(fault) > 0


def _has_begun(trial: Trial) -> bool:
    """Whether a vector of the right size has moved, which shows that it understood the data."""
    layout = trial.layout
    if not (layout and trial.steps and trial.updates) or (layout.dual and trial.trace.error):
        return False
    return (len(layout.w) == 1 and not layout.dual) or trial.loop is not None


def _in_each_form(
    program: Program, negative: int, checks_predict: bool = True
) -> Iterator[Verdict]:
    usual = SHAPES[:2] if program.uses_arrays else SHAPES[1::-1]
    has_begun = asks_for_a_frame = False
    for shape in (*usual, *SHAPES[2:]):
        if has_begun and (shape not in usual or program.uses_arrays):
            return
        if shape == "frame" and not asks_for_a_frame:  # pandas is slow to load
            return
        examiner = Examiner(program, Form(shape, negative), checks_predict=checks_predict)
        verdict = _with_a_bias(Verdict(examiner, examiner.first_fault()))
        yield verdict
        fault = verdict.fault
        if not fault or fault.kind == "changed_data":
            return
        asks_for_a_frame |= "'numpy.ndarray' object" in str(fault.trial.trace.error)
        has_begun = (
            has_begun
            or bool(verdict.examiner.trials)
            or (fault.kind != "raised" and _has_begun(fault.trial))
        )


def _with_a_bias(plain: Verdict) -> Verdict:
    """A program with no bias of its own expects a column of ones in the data."""
    before, fault = plain.examiner, plain.fault
    if not fault or fault.kind == "raised" or (before.layout and before.layout.b):
        return plain
    examiner = Examiner(
        before.program, before.form.with_ones(), checks_predict=before.checks_predict
    )
    verdict = Verdict(examiner, examiner.first_fault())
    was_only_the_bias = (
        fault.trial.loop == "no_bias" and verdict.fault and _stage(verdict.fault) > 0
    )
    return verdict if not verdict.fault or was_only_the_bias else plain


# Mending


@np.errstate(all="ignore")
def mended(verdict: Verdict) -> Verdict:
    """With the edits that make every probe pass, if one or two will."""
    if verdict.mending or not verdict.fault:
        return verdict
    fault, clock = verdict.fault, _Clock(_SECONDS_TO_MEND)
    crude, halfway = list[Edit](), list[tuple[Edit, Verdict]]()
    for edit, after in _edited(verdict, clock):
        if not after.fault and not _only_removes_the_stop(after.examiner, verdict.examiner, fault):
            return replace(verdict, mending=(edit,))
        if not after.fault:
            crude.append(edit)
            clock.allow(_SECONDS_FOR_BETTER)
        elif (
            _stage(after.fault) > _stage(fault)
            and after.fault.trial.updates
            and after.fault.trial.loop == "rule"
        ):
            halfway.append((edit, after))
            clock.allow(_SECONDS_TO_MEND / 2)
    if crude:
        return replace(verdict, mending=(crude[0],))
    clock = _Clock(_SECONDS_TO_MEND / 2)
    for edit, after in halfway[:_SECOND_FAULTS]:
        for second, last in _edited(after, clock):
            if not last.fault:
                return replace(verdict, mending=(edit, second))
    return verdict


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


def _only_removes_the_stop(after: Examiner, before: Examiner, fault: Fault) -> bool:
    """That does cure a loop which stops too soon, but an edit that mends its test says more."""
    if fault.kind != "stops":
        return False
    return after.tried(EASY).trace.length > 5 * before.tried(EASY).trace.length


def _edited(verdict: Verdict, clock: _Clock) -> Iterator[tuple[Edit, Verdict]]:
    """Each edit that changes anything, with what then becomes of the program."""
    examiner, fault = verdict.examiner, verdict.fault
    assert fault
    program, probe = examiner.program, fault.trial.probe
    seen = Trial.run(program, PROBES[0], examiner.form, TO_FIND_THE_WEIGHTS, None)
    sizes = {
        write.variable.name: len(write.numbers)
        for write in seen.trace.writes
        if not write.variable.part
    }
    probes = sorted(PROBES, key=lambda each: each is not probe)
    probes = probes if probe.features == 2 else [PROBES[0], *probes]
    watched = _worth_watching(examiner, seen)
    layout = examiner.layout if watched else None
    has_set_up = layout and any(each in layout.variables for each, _ in layout.set_up)

    def first_look(changed: Program) -> Trial:
        limits = _TO_END if fault.kind == "endless" else QUICK
        return Trial.run(changed, probes[0], examiner.form, limits, watched).read_as(layout)

    unchanged = _gist(first_look(program))
    for edit in edits_of(program, _suspects(fault, seen), sizes, _prime_suspects(fault)):
        if clock.is_up:
            return
        changed = edit.applied_to(program)
        trial = first_look(changed)
        if _is_hopeless(trial, fault) or (
            _stage(fault) < _LAST_STAGE and _gist(trial) == unchanged
        ):
            continue
        quick = Examiner(changed, examiner.form, QUICK, watched, True, examiner.checks_predict)
        quick.set_up = None if has_set_up else frozenset()
        if trial.loop == "rule" and trial.updates and not has_set_up:
            quick.layout, quick.copies = layout, examiner.copies
            quick.limits = CAREFUL if _stage(fault) == _LAST_STAGE else QUICK  # to see its result
        if found := quick.first_fault(probes):
            yield edit, Verdict(replace(quick, limits=CAREFUL), found)
            continue
        careful = Examiner(
            changed, examiner.form, must_be_known=True, checks_predict=examiner.checks_predict
        )
        if (found := careful.first_fault()) or _is_a_cure(careful, examiner, fault):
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
    if not trial.layout or trial.layout.set_up & {
        (each.variable, each.line) for each in trial.trace.writes
    }:
        return False
    if not trial.steps or not trial.updates:
        return trial.steps is not None
    account = trial.steps.account
    moves_w = account.changes[:, :-1].any(axis=1)
    is_sound = (account.rows >= 0) & (account.rates > 0)
    is_within_w = (
        isinstance(trial.layout.b, str) and not trial.layout.dual
    )  # then the other end of the vector may be b
    return (
        not is_sound[moves_w].all()
        and trial.loop is None
        and not (is_within_w and _fits_reversed(trial))
    )


def _fits_reversed(trial: Trial) -> bool:
    assert trial.layout
    other = replace(trial.layout, b="first" if trial.layout.b == "last" else "last")
    return trial.read_as(other).loop is not None


def _is_a_cure(careful: Examiner, before: Examiner, fault: Fault) -> bool:
    """An edit must not pass by hiding the fault: by learning slowly, or by giving up a duty."""
    gave_weights = bool(fault.trial.answers) or fault.kind == "returns_nothing"
    return (
        2 * sum(not trial.ends_wrong for trial in careful.trials) > len(careful.trials)
        and (fault.kind != "pocket" or careful.variant == "pocket")
        and not (
            fault.kind.startswith("predict") and careful.variant == "averaged" != before.variant
        )
        and not (gave_weights and "no_weights" in careful.notes)
        and not (fault.trial.probe.features > 2 and "two_features" in careful.notes)
    )


def _worth_watching(examiner: Examiner, seen: Trial) -> set[Variable] | None:
    """Following every variable is slow. These are the weights, and what may be their bias."""
    if not examiner.layout or not (
        seen.read_as(examiner.layout).updates or seen.trace.could_be_answer(examiner.layout.w[0])
    ):
        return None
    numbers = {write.variable for write in seen.trace.writes if len(write.numbers) == 1}
    has_b_within = isinstance(examiner.layout.b, str)
    numbers = set() if has_b_within else set(filter(seen.trace.could_be_answer, numbers))
    return {*examiner.layout.variables, *examiner.copies, *numbers}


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


@np.errstate(all="ignore")
def smallest(verdict: Verdict) -> Verdict:
    return replace(verdict, fault=verdict.fault and shrunk(verdict.examiner, verdict.fault))

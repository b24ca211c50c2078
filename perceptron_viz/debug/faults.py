"""What a fault is, and the faults that show while a program trains.

Steps that differ from the rule are no fault by themselves: there are many good variants. A fault
is a wrong result. The steps then say where it began, and whether more epochs would have cured it.
"""

import ast
from dataclasses import dataclass, replace

from perceptron_viz.arrays import Floats
from perceptron_viz.debug.examiner import QUICK, SMOOTH, Examiner
from perceptron_viz.debug.probes import Probe
from perceptron_viz.debug.program import Program
from perceptron_viz.debug.tracing import SECOND_CLASS, Line, Variable
from perceptron_viz.debug.trials import Trial

# The order in which a run meets its faults. An edit that leaves a later one has made progress.
CRASH, STEPS, STOPPING, RESULT = range(4)
_STAGES = {
    "raised": CRASH,
    **dict.fromkeys(["departs", "torn", "ends_wrong", "unreadable", "grows"], STEPS),
    **dict.fromkeys(["stuck", "stops", "endless"], STOPPING),
}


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

    @property
    def stage(self) -> int:
        return _STAGES.get(self.kind, RESULT)


def fault_of_training(examiner: Examiner, trial: Trial, could_go_on: bool) -> Fault | None:
    loop, steps = trial.loop, trial.steps
    if steps and steps.is_torn:
        return Fault("torn", trial, steps.b_lines[0])
    if loop == "no_bias" and trial.updates:
        return departing(trial)
    if trial.wrong_rows is None:
        return _growing(examiner, trial) or Fault("unreadable", trial, is_sure=False)
    if not trial.ends_wrong:
        return None
    # The usual margin is 1. A loop that updates on every row passes any margin in the end.
    if loop is None or (steps and loop == "margin" and steps.account.margin > 1 + 1e-6):
        return departing(trial)
    may_never_separate = loop in SMOOTH or loop == "decaying_rate"
    if could_go_on or (may_never_separate and not examiner.must_be_known):
        return None
    if loop not in ("rule", "bias_rate", "batch"):
        return departing(trial)
    row, program = int(trial.wrong_rows[0]), examiner.program
    if trial.trace.ending == "idle" or not trial.updates or _spins(examiner, trial):
        return Fault("stuck", trial, row=row)
    # Without all its source, its budget may be out of our sight.
    has_all_source = all(map(program.has_source_of, trial.trace.lines))
    return Fault("stops", trial, is_sure=has_all_source and _may_leave_early(program), row=row)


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


def line_that_changes_the_data(examiner: Examiner, probe: Probe) -> Line | None:
    """That line raises if the arrays cannot be written to."""
    locked = replace(examiner.form, is_read_only=True)
    trace = Trial.run(examiner.program, probe, locked, examiner.limits, ()).trace
    return trace.error_line if "read-only" in str(trace.error) else None


def _spins(examiner: Examiner, trial: Trial) -> bool:
    """Whether it has a budget, though more of that brings no more updates."""
    runs = (each.trace for each in examiner.longer_runs(trial.probe))
    return any(run.ending == "idle" or run.length > 3 * trial.trace.length for run in runs)


def _growing(examiner: Examiner, trial: Trial) -> Fault | None:
    """A list of weights that gets longer, as `+=` makes a list."""
    trace = Trial.run(examiner.program, trial.probe, examiner.form, QUICK, None).trace
    first_sizes: dict[Variable, int] = {}
    for variable, numbers, line, _ in trace.writes:
        first = first_sizes.setdefault(variable, len(numbers))
        is_weights = first - trial.probe.features in (0, 1) and variable in trace.returnable
        if is_weights and len(numbers) == 2 * first:
            return Fault("grows", trial, line)
    return None


def _may_leave_early(program: Program) -> bool:
    """If not, it makes one pass by design."""
    loops = [node for _, node in program.nodes() if isinstance(node, ast.For | ast.While)]
    exits = (ast.While, ast.Break, ast.Return)
    return any(isinstance(node, exits) for loop in loops for node in ast.walk(loop))

"""`--code`: a user's own program, run on their own data, with the line that made each update."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.debug import checking, evidence
from perceptron_viz.debug.child import in_child
from perceptron_viz.debug.marking import stopped
from perceptron_viz.debug.mending import mending_of
from perceptron_viz.debug.probes import PROBES, Probe, negative_labels
from perceptron_viz.debug.results import Check
from perceptron_viz.debug.tracing import Limits, source_lines
from perceptron_viz.debug.trials import Trial
from perceptron_viz.debug.verdicts import Verdict, smallest
from perceptron_viz.debug.weights import steps_of
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.learn.record import Code
from perceptron_viz.words.messages import message

_MOST_WRITES, _MOST_NUMBERS = 100_000, 3_000_000  # to w, and in all those writes
_MOST_LINES = 20_000_000
_IDLE_EPOCHS, _LINES_A_NUMBER = 50, 10


@dataclass(frozen=True)
class CodeRun:
    states: Floats  # the start, and then the weights after each update, with b last
    code: Code
    notes: list[str]  # on how the run ended


def run_code(path: Path, name: str | None, data: Dataset) -> CodeRun:
    found, stop = in_child(
        _job,
        path.absolute(),
        name,
        negative_labels(None),
        data.X,
        data.y,
        seconds=limits.CODE_SECONDS,
    )
    if stop or not found:
        raise PerceptronVizError(_in_one_line(stopped(path.name, stop, limits.CODE_SECONDS)))
    if "refusal" in found:
        raise PerceptronVizError(found["refusal"])
    check = Check.from_dict(found["check"])
    code = Code(
        path.name, found["source"], found["lines"], check.outcome, check.headline, list(check.lines)
    )
    return CodeRun(np.array(found["states"]), code, found["notes"])


def _in_one_line(check: Check) -> str:
    return " ".join([check.headline, *(each.text for each in check.evidence)])


def _job(
    path: Path, name: str | None, negatives: tuple[int, ...], X: Floats, y: Ints
) -> Iterator[dict[str, Any]]:
    """The probes come first. They show which variables are the weights, and how to call it."""
    found = checking.trainer_in(path, name, negatives)
    verdict = found if isinstance(found, Check) else checking.verdict_on(found[0], negatives)
    if isinstance(verdict, Check):
        yield {"refusal": _in_one_line(verdict)}
        return
    check = evidence.told(replace(smallest(verdict), mending=mending_of(verdict)))
    if not verdict.examiner.layout:
        yield {"refusal": _in_one_line(check)}
        return
    yield _followed(verdict, Probe(X, y), str(path)) | {"check": check.to_dict()}


def _followed(verdict: Verdict, table: Probe, file: str) -> dict[str, Any]:
    examiner, layout = verdict.examiner, verdict.examiner.layout
    assert layout
    name, size = examiner.program.name, max(layout.sizes(table))
    if layout.scaling != "raw":
        return {"refusal": str(message("check.code.scales", name=name))}
    habit = examiner.tried(PROBES[0]).steps
    idle = max(100_000, _IDLE_EPOCHS * _LINES_A_NUMBER * table.X.size)
    bounds = Limits(
        _MOST_LINES, min(_MOST_WRITES, _MOST_NUMBERS // size), min(idle, _MOST_LINES), size
    )
    trace = Trial.run(examiner.program, table, examiner.form, bounds, layout.variables).trace
    steps = steps_of(trace.writes, layout, table, bool(habit and habit.b_leads))
    notes = []
    if trace.ending == "raised":
        line = str(trace.error_line.number if trace.error_line else "?")
        notes.append(
            message(
                "check.code.raised", name=name, line=line, error=evidence.error_text(trace.error)
            )
        )
    if not steps or (notes and not len(steps.account)):
        return {"refusal": str(notes[0] if notes else message("check.code.other_size", name=name))}
    steps = steps.without_last() if trace.ending == "limit" else steps
    if trace.ending in ("limit", "idle"):
        notes.append(message(f"check.code.{trace.ending}", name=name, updates=len(steps.account)))
    lines = [steps.w_lines[index] or steps.b_lines[index] for index in range(len(steps.account))]
    file = next((line.file for line in lines if line), file)  # a wrapper may import the loop
    return {
        "states": steps.account.states.tolist(),
        "lines": [line.number if line and line.file == file else 0 for line in lines],
        "source": "".join(source_lines(file)),
        "notes": list(map(str, notes)),
    }

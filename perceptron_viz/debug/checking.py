"""`check`: runs someone's perceptron on small probes, and says whether it follows the rule."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from perceptron_viz.debug import evidence, verdicts
from perceptron_viz.debug.examiner import QUICK
from perceptron_viz.debug.loading import Module, signs_of_learning, takes_rows_and_labels
from perceptron_viz.debug.mending import mending_of
from perceptron_viz.debug.probes import PROBES, negative_labels
from perceptron_viz.debug.program import Program
from perceptron_viz.debug.results import Check, Paragraph
from perceptron_viz.debug.tracing import Trace, traced
from perceptron_viz.debug.trials import needed_arguments, trained, training_method
from perceptron_viz.debug.verdicts import Verdict
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.language import LanguageLike, speaking
from perceptron_viz.words.messages import message


def check(trainer: Callable[..., Any], *, labels: Any = None, lang: LanguageLike = None) -> Check:
    """Check a function f(X, y), or a class with fit or train. It runs in this process.

    `labels` is (0, 1) or (-1, 1): those that it is meant to take. By default either will do.
    """
    if not callable(trainer):
        raise PerceptronVizError(
            f"check takes a function or a class, not {type(trainer).__name__}. For a model, give "
            "its class. For a file, run: perceptron-viz check FILE.py"
        )
    with speaking(lang):
        *_, last = checks_of(trainer, negative_labels(labels))
    return last


def checks_of(trainer: Any, negatives: tuple[int, ...]) -> Iterator[Check]:
    """What is known so far, and at last the whole. The search for an edit may be cut short."""
    verdict = verdict_on(trainer, negatives)
    if isinstance(verdict, Check):
        yield verdict
        return
    if verdict.fault:
        smallest = verdicts.smallest(verdict)
        yield evidence.told(smallest)
        verdict = replace(smallest, mending=mending_of(verdict))
    fault = verdict.fault
    if fault and fault.kind == "predicts" and not (fault.is_sure or verdict.mending):
        # We may have called its predict function in a way that was never meant.
        verdict = verdicts.examined(verdict.examiner.program, negatives, checks_predict=False)
        verdict.examiner.notes["predict_unchecked"] = None
    yield evidence.told(verdict)


def verdict_on(trainer: Any, negatives: tuple[int, ...]) -> Verdict | Check:
    """A Check, if it could not be run as a perceptron at all."""
    program = Program.of(trainer)
    if not takes_rows_and_labels(trainer):
        return _other_signature(program)
    verdict = verdicts.examined(program, negatives)
    if verdict.fault and verdict.fault.kind == "raised":
        trace = verdict.fault.trial.trace
        if trace.asked_for_input or isinstance(trace.error, ImportError | OSError):
            return _could_not_run(program.name, trace)
        if not verdict.fault.trial.updates and _takes_a_table_and_a_number(program):
            return _other_signature(program)
    return verdict


def _takes_a_table_and_a_number(program: Program) -> bool:
    """Such as train(rows, epochs), with the labels in the rows. Its crash is then our doing."""
    pairs = list(zip(PROBES[0].X.tolist(), PROBES[0].y.tolist(), strict=True))
    for table in pairs, [[*x, y] for x, y in pairs]:
        trace = traced(lambda: trained(program.rebuilt()[0], table, 3, 2), QUICK)  # noqa: B023
        if trace.ending != "raised":
            return True
    return False


def _other_signature(program: Program) -> Check:
    def blanks(function: Any, skipped: int = 0) -> list[str]:
        return [f"{name}=..." for name in needed_arguments(function)[skipped:]]

    trainer, name = program.trainer, program.name
    if not isinstance(trainer, type):
        body = f"return {name}({', '.join(blanks(trainer))})"
    else:
        method = training_method(trainer)
        given = ", ".join(blanks(getattr(trainer, method), 1)) if method else "..."
        made = f"{name}({', '.join(blanks(trainer))})"
        body = f"model = {made}; model.{method or 'fit'}({given}); return model"
    return Check.unclear(name, "signature", f"def wrapped(X, y):\n    {body}")


def _could_not_run(name: str, trace: Trace) -> Check:
    line = str(trace.error_line.number if trace.error_line else "?")
    if trace.asked_for_input:
        return Check.unclear(name, "input", line=line)
    if trace.error:
        return Check.unclear(name, "needs", line=line, error=evidence.error_text(trace.error))
    return Check.unclear(name, "slow_start")


# Files


def trainer_in(
    path: Path, name: str | None, negatives: tuple[int, ...]
) -> tuple[Any, list[str]] | Check:
    """The function or class to check, and any others that learn. Or a Check, if there is none."""
    try:
        module = Module(path)
    except SyntaxError as error:
        return _not_python(path, error)
    except ValueError as error:  # such as bytes that are not text
        return Check.unclear(path.name, "not_text", error=evidence.error_text(error))
    if name and not module.binds(name):
        return Check.unclear(name, "no_such_name", file=path.name)
    chosen, others = (name, []) if name else _choice(module, negatives)
    if not chosen:
        return Check.unclear(path.name, "no_trainer")
    found = module.load(chosen)
    if isinstance(found, Trace):
        return _could_not_run(chosen, found)
    if not callable(found):
        return Check.unclear(chosen, "no_such_name", file=path.name)
    return found, others


def _choice(module: Module, negatives: tuple[int, ...]) -> tuple[str | None, list[str]]:
    """The name of the likeliest perceptron in a file, and of any others that stand apart."""
    loaded = {}
    for name in module.by_likelihood():
        found = module.load(name)
        if not inspect.isclass(found) or training_method(found):
            loaded[name] = found
    if len(loaded) == 1 and module.depth_of(*loaded):
        return next(iter(loaded)), []

    fitting = [name for name, found in loaded.items() if takes_rows_and_labels(found)]
    signs = {name: signs_of_learning(loaded[name], negatives) for name in fitting}
    learners = [name for name in fitting if signs[name].learns]
    whole = [name for name in learners if signs[name].gives_weights]
    # If none is seen to learn, the one with the loops is broken, or has another signature.
    nested = [name for name in fitting if module.depth_of(name) > 1]
    looping = [name for name in loaded if module.depth_of(name) or inspect.isclass(loaded[name])]
    chosen = next(iter([*whole, *learners, *nested, *looping]), None)
    return chosen, [name for name in whole[1:] if not module.are_linked(name, whole[0])]


def checks_of_file(path: Path, name: str | None, negatives: tuple[int, ...]) -> Iterator[Check]:
    found = trainer_in(path, name, negatives)
    if isinstance(found, Check):
        yield found
        return
    trainer, others = found
    note = message("check.note.others", names=tuple(others), file=path.name) if others else None
    for each in checks_of(trainer, negatives):
        yield replace(each, evidence=(*each.evidence, Paragraph(str(note)))) if note else each


def _not_python(path: Path, error: SyntaxError) -> Check:
    if not error.lineno or "decode" in error.msg or "null bytes" in error.msg:
        return Check.unclear(path.name, "not_text", error=error.msg)
    said = message("check.fault.syntax", error=error.msg)
    shown = Paragraph(f"{error.lineno:>4} | {(error.text or '').rstrip()}", is_code=True)
    headline = message("check.faulty_at", name=path.name, line=str(error.lineno))
    return Check(
        "faulty", path.name, "syntax", str(headline), (Paragraph(str(said)), shown), (error.lineno,)
    )

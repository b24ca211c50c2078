"""The words under the pictures. Every number in them is a recorded one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_viz.analysis.diagnosis import Diagnosis
from perceptron_viz.base.arrays import Floats
from perceptron_viz.base.words import counted, number, signed
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.pacing import Beat
from perceptron_viz.words.messages import message


@dataclass(frozen=True)
class Caption:
    headline: str
    sentence: str
    aside: str = ""  # follows the sentence where there is room
    cells: tuple[str, ...] = ()  # the state's numbers; in a comparison, each run's status


def weight_cells(weights: Floats) -> list[str]:
    w, b = weights[:-1], weights[-1]
    if len(w) > 3:
        return [f"‖w‖ = {signed(np.linalg.norm(w), 4)}", f"b = {signed(b, 4)}"]
    names = ["w"] if len(w) == 1 else ["w₁", "w₂", "w₃"][: len(w)]
    # Rounding residue such as 5e-17 would read as a real weight.
    residue = (np.abs(weights) < 1e-13 * np.abs(weights).max()) & (np.abs(weights) > 1e-20)
    return [
        f"{name} ≈ 0" if tiny else f"{name} = {signed(value, 5)}"
        for name, value, tiny in zip([*names, "b"], weights, residue, strict=True)
    ]


def single_captions(
    found: Diagnosis, beats: Sequence[Beat], moments: Sequence[Moment]
) -> list[Caption]:
    history = found.history
    steps = [moment.step for moment in moments]
    states = history.states(steps)
    weights, errors = history.rule.report(states), history.rule.count_wrong(states)
    scores = history.rule.scores(states, np.array([max(m.culprit, 0) for m in moments]))
    captions = []
    for index, (beat, moment) in enumerate(zip(beats, moments, strict=True)):
        cells = [*weight_cells(weights[index]), counted(errors[index], "error")]
        if history.settings.pocket:
            cells.append(f"pocket: {history.errors[history.best_step(moment.step)]:,}")
        headline, sentence, aside = _words(found, beat, moment, scores[index])
        captions.append(Caption(headline, sentence, aside, tuple(cells)))
    return captions


def _words(found: Diagnosis, beat: Beat, moment: Moment, score: float) -> tuple[str, str, str]:
    history, data, total = found.history, found.history.data, found.updates
    if beat.phase == "closing":
        if beat.step < total:
            return f"After update {beat.step:,} of {total:,}", f"In the end: {_lower(found)}.", ""
        if found.rescalings:
            return found.headline, found.reason, found.rescalings[0].text.split(". ")[0] + "."
        stop = (
            ""
            if found.verdict in ("converged", "cycles")
            else str(message(f"stop.{found.stop_reason}", limit=10**8))
        )
        return found.headline, found.reason, stop and f"{stop[0].upper()}{stop[1:]}."
    if beat.phase == "opening":
        where = f"Before update {beat.step + 1:,}" if beat.step else "The start"
        return f"{where}: {data.shape_in_words}", f"In the end: {_lower(found)}.", ""
    if beat.phase == "fast":
        sentence = "Each frame skips ahead to a later update."
        return f"Fast-forward: update {_padded(beat.step, total)} of {total:,}", sentence, ""

    row, step = moment.culprit, beat.step + (beat.phase != "result")
    name, label, y = data.name_rows([row]), data.class_of(row), int(data.y[row])
    title = f"Update {step:,}" + f" of {total:,}" * (not found.cycle)
    if beat.phase == "mistake":
        side = "above" if y > 0 else "below"
        sentence = f"Its score w·x + b is {signed(score, 4)}; class {label} must be {side} 0."
        right = score * y > 0  # only in an imported log that breaks the rule
        return f"{title}: {name} is {'right' if right else 'wrong'}", sentence, ""
    if beat.phase == "sweep":
        sign, eta = "+" if y > 0 else "−", history.settings.eta
        size = "" if eta == 1 else f"{number(eta)} "
        sentence = f"w ← w {sign} {size}x,   b ← b {sign} {number(eta)}"
        if found.breaks_rule:
            return f"{title}: the logged change", f"The rule asks for {sentence}", ""
        return f"{title}: {'add' if y > 0 else 'subtract'} {name}", sentence, ""
    is_wrong = history.rule.wrong(history.states([step]), np.array([row]))[0, 0]
    outcome = "still wrong" if is_wrong else "now right"
    return f"{title}: {name} is {outcome}", f"Its score is now {signed(score, 4)}.", ""


def _lower(found: Diagnosis) -> str:
    return found.headline[0].lower() + found.headline[1:]


def _padded(step: int, total: int) -> str:
    """As wide as `total`, using the spaces that match a digit and a comma."""
    text, model = f"{step:,}", f"{total:,}"
    gaps = ("\u2008" if char == "," else "\u2007" for char in model[: len(model) - len(text)])
    return "".join(gaps) + text


def comparison_captions(
    runs: Sequence[Diagnosis], names: Sequence[str], beats: Sequence[Beat]
) -> list[Caption]:
    total, cause = max(run.updates for run in runs), _cause(runs, names)
    steps = np.array([beat.step for beat in beats])
    errors = [run.history.errors_at(np.minimum(steps, run.updates)) for run in runs]
    captions = []
    for index, beat in enumerate(beats):
        cells = tuple(
            run.headline
            if beat.step >= run.updates
            else f"{_padded(beat.step, run.updates)} update{'s' * (beat.step != 1)}, "
            f"{counted(wrong[index], 'error')}"
            for run, wrong in zip(runs, errors, strict=True)
        )
        if beat.phase == "opening" or (beat.phase == "closing" and beat.step == total):
            headline = _outcomes(runs, names)
        elif beat.phase == "fast":
            headline = f"Fast-forward: update {_padded(beat.step, total)} of {total:,}"
        else:
            headline = f"Update {beat.step + (beat.phase in ('mistake', 'sweep')):,} of {total:,}"
        captions.append(Caption(headline, *cause, cells))
    return captions


def _outcomes(runs: Sequence[Diagnosis], names: Sequence[str]) -> str:
    if len(runs) > 2:
        return "Updates: " + "  ·  ".join(f"{run.updates:,}" for run in runs)

    def outcome(run: Diagnosis) -> str:
        words = {"converged": counted(run.updates, "update"), "cycles": "loops for ever"}
        return words.get(run.verdict, run.verdict.replace("_", " "))

    return "  ·  ".join(f"{name}: {outcome(run)}" for name, run in zip(names, runs, strict=True))


def _cause(runs: Sequence[Diagnosis], names: Sequence[str]) -> tuple[str, str]:
    old, new = runs[0], runs[1]
    if all(run.separable is False for run in runs):
        return "No line separates the classes in any of these runs.", ""
    if len(runs) == 2 and {old.separable, new.separable} == {True, False}:
        can, cannot = names if old.separable else names[::-1]
        return f"A separating line exists for {can}, but none for {cannot}.", ""
    bound = "Updates cannot exceed the bound, (R / margin)²."
    if any(run.history.weights([0]).any() for run in runs):
        bound = ""  # from another start the bound has more terms
    if len(runs) > 2 or not (old.margin and new.margin) or old.radius == new.radius:
        return bound, ""

    def change(before: float, after: float, down: str, up: str) -> str:
        start, end = number(before, 3), number(after, 3)
        verb = down if after < before else up
        return f"stays at {end}" if start == end else f"{verb} from {start} to {end}"

    return (
        f"R {change(old.radius, new.radius, 'falls', 'rises')} and the margin "
        f"{change(old.margin, new.margin, 'shrinks', 'grows')}."
    ), bound

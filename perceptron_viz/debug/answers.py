"""The faults that show after training: in the weights that come back, and in `predict`."""

from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.debug.account import Account
from perceptron_viz.debug.examiner import CAREFUL, SMOOTH, Examiner, goes_further, kept_steps
from perceptron_viz.debug.faults import Fault
from perceptron_viz.debug.probes import EASY, Probe
from perceptron_viz.debug.program import source_of
from perceptron_viz.debug.tracing import Line
from perceptron_viz.debug.trials import Trial

_ON_NOISE = replace(CAREFUL, lines=80_000, writes=6_000)


def fault_of_result(examiner: Examiner, trial: Trial) -> Fault | None:
    answer = _answer_in(examiner, trial) if trial.loop else None
    if trial.loop and answer is None and not trial.has_own_predict:
        if fault := _fault_of_return(examiner, trial):
            return fault
        examiner.notes["no_weights"] = None
    if not examiner.checks_predict or trial.loop in SMOOTH:  # whose threshold may be 0.5
        return None
    return _fault_of_predict(examiner, trial, answer)


# The weights that come back


def _answer_in(examiner: Examiner, trial: Trial) -> Floats | None:
    """The weights in its result, if they are the last, a pocket's or an average."""
    assert trial.steps and trial.layout
    account = trial.steps.account
    for weights in trial.answers:
        if _are_alike(weights, trial.steps.last):
            return weights
    for weights in trial.answers:
        separates = not len(account.wrong_rows(weights))
        if _is_among(weights, account.states) and (trial.ends_wrong or separates):
            examiner.signs.append("pocket")
            return weights
        has_its_w = _is_among(weights[:-1], account.states[:, :-1])
        if not has_its_w and len(account) and _is_mix(weights, account.states):
            examiner.signs.append("averaged")
            return weights
    if trial.layout.scaling == "raw":
        return None
    # It scaled the data, and may have turned its weights back into the caller's units.
    raw = Account(np.column_stack([trial.probe.X, account.X[:, -1]]), account.y, account.states)
    return next((each for each in trial.answers if not len(raw.wrong_rows(each))), None)


def _fault_of_return(examiner: Examiner, trial: Trial) -> Fault | None:
    """Its result does not hold the weights that it learned. Was it meant to?"""
    assert trial.steps and trial.layout
    result = trial.trace.result

    def sizes(weights: Floats) -> tuple[float, ...]:
        return tuple(sorted(np.abs(weights[:-1]).round(9)))

    # Other numbers, such as two counts, may look like weights once, but hardly twice.
    if "no_weights" in examiner.notes and _holds_a_vector(result):
        seen = set(map(sizes, trial.steps.account.states))
        for weights in trial.answers:
            if sizes(weights) in seen:
                return Fault("returns_other", trial, weights=weights)
    is_global = not trial.layout.w[0].owner
    if result is None and not is_global and not trial.trace.has_printed:
        return Fault("returns_nothing", trial)
    return None


def pocket_fault(examiner: Examiner, probe: Probe) -> Fault | None:
    """Where no line exists, weights that were kept for being the best must be the answer."""
    trial = examiner.tried(probe, limits=_ON_NOISE)
    if trial.trace.ending != "returned" or not trial.steps or not trial.loop:
        return None
    account = trial.steps.account
    given = [each for each in trial.answers if _is_among(each, account.states)]
    if not given:
        return None
    for variable in examiner.copies:
        kept = kept_steps(trial, variable)
        errors = [len(account.wrong_rows(account.states[step])) for step, _ in kept]
        # A pocket changes seldom, and only for the better.
        is_seldom = 0 < 3 * len(kept) < len(account)
        if not is_seldom or errors[1:] != sorted(errors[1:], reverse=True):
            continue
        if min(len(account.wrong_rows(each)) for each in given) > errors[-1]:
            step, line = kept[-1]
            return Fault("pocket", trial, line, step=step, weights=given[0])
        if not any(_are_alike(each, trial.steps.last) for each in given):
            examiner.signs += ["pocket"] * 2
    return None


def _are_alike(weights: Floats, state: Floats) -> bool:
    """The same line, and the same side of it. A result may be rounded, or scaled."""
    one, other = (each / (np.abs(each).max() or 1) for each in (weights, state))
    return bool(np.abs(one - other).max() < 2e-3)


def _is_among(weights: Floats, states: Floats) -> bool:
    return any(_are_alike(weights, state) for state in states)


def _is_mix(weights: Floats, states: Floats) -> bool:
    """Whether it points between the plain mean of the states and the last, which lasts longest."""
    shares = np.linspace(0, 1, 20)[:, None]
    mixes = shares * states[1:].mean(axis=0) + (1 - shares) * states[-1]
    lengths = np.linalg.norm(mixes, axis=1) * np.linalg.norm(weights)
    return bool((mixes @ weights > 0.995 * lengths).any())


def _holds_a_vector(result: object) -> bool:
    """As opposed to a few whole numbers, which are counts."""
    if isinstance(result, dict):
        result = tuple(result.values())
    parts = result if isinstance(result, tuple) else (result,)
    has_an_array = any(np.ndim(np.array(part, dtype=object)) for part in parts)
    return has_an_array or sum(isinstance(part, float) for part in parts) > 1


# predict


def _fault_of_predict(examiner: Examiner, trial: Trial, answer: Floats | None) -> Fault | None:
    if not trial.labels_said:
        return _fault_of_asking(trial) if trial.has_own_predict else None
    if trial.loop is None and trial.ends_wrong:  # it needed more time, so nothing is due yet
        return None
    misses = [
        (said, due, np.flatnonzero((said != due) & ~np.isnan(due)))
        for due in _labels_allowed(examiner, trial, answer)
        for said in trial.labels_said
    ]
    said, due, rows = min(misses, key=lambda each: len(each[2]))
    if not len(rows):
        return None
    are_labels = np.isin(said, examiner.form.labels(trial.probe.y)).all()
    if are_labels and trial.probe is not EASY and _holds_other_weights(trial):
        examiner.signs += ["averaged"] * 2
        return None
    row, line = int(rows[0]), _line_that_answers(trial)
    return Fault("predicts", trial, line, trial.has_own_predict, row, said[row], due[row])


def _fault_of_asking(trial: Trial) -> Fault:
    """No way of calling its predict gave one label for each row."""
    for trace in trial.predictions:
        if trace.error:
            return Fault("predict_raised", replace(trial, trace=trace), trace.error_line)
    return Fault("predict_shape", trial, _line_that_answers(trial))


def _labels_allowed(examiner: Examiner, trial: Trial, answer: Floats | None) -> list[Floats]:
    """What the weights that it gave back say, what its last weights say, and the true labels."""
    labels = examiner.form.labels(trial.probe.y).astype(float)
    if not trial.steps or not trial.loop:
        return [labels]
    allowed = []
    for weights in trial.steps.last if answer is None else answer, trial.steps.last:
        signs = trial.steps.account.signs_under(weights)
        # A row on the line may go either way (NaN), unless training has accepted it as right.
        ties = labels if not signs.all() and _has_settled(examiner, trial) else np.nan
        allowed.append(np.where(signs, examiner.form.labels(signs), ties))
    return [*allowed, labels]


def _has_settled(examiner: Examiner, trial: Trial) -> bool:
    """Whether it would make no more updates, and exactly so: with no rounding to decide."""
    assert trial.steps
    is_exact = not (64 * trial.steps.account.states % 1).any()
    if not is_exact or trial.ends_wrong or not examiner.program.definitions:
        return False
    return not any(goes_further(each, trial) for each in examiner.longer_runs(trial.probe))


def _holds_other_weights(trial: Trial) -> bool:
    """A model that votes or averages keeps more than its last weights, and predicts from that."""
    if not trial.steps or not trial.layout or trial.layout.scaling != "raw" or trial.layout.dual:
        return not trial.steps
    known = {number for write in trial.trace.writes[-6:] for number in write.numbers}
    known |= set(trial.steps.last) | set(trial.probe.X.flat)
    sizes = range(trial.probe.features, trial.probe.features + 4)
    return any(len(part) in sizes and not known.issuperset(part) for part in trial.parts.values())


def _line_that_answers(trial: Trial) -> Line | None:
    """The return statement of its own predict, if just one of them was run."""
    code = getattr(getattr(trial.trace.result, "predict", None), "__code__", None)
    own = {Line(code.co_filename, number) for *_, number in code.co_lines()} if code else set()
    ran = {line for trace in trial.predictions if not trace.error for line in trace.lines}
    returns = [line for line in own & ran if source_of(line).lstrip().startswith("return")]
    return returns[0] if len(returns) == 1 else None

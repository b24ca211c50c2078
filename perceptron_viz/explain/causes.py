"""Why a run was slow, or why one run beat another, in plain words that the evidence supports."""

from collections.abc import Sequence

import numpy as np

from perceptron_viz.arrays import spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.explain.report import allowed_word, boundary_word
from perceptron_viz.words.messages import Message, joined, message

_SLOW_UPDATES = 100
_LONG_ROW = 3  # times the step of b
_CLEAR_RATIO, _CLEAR_DIFFERENCE = 2, 3  # a smaller lead can be the luck of one order of rows


def is_far_from_origin(data: Dataset) -> bool:
    """Whether some feature's values lie well clear of zero, for their range."""
    low, high = data.X.min(axis=0), data.X.max(axis=0)
    gap, span = np.maximum(low, -high), high - low
    return bool((gap > 0.6 * np.where(span, span, span.max())).any())


def have_one_scale(first: Dataset, second: Dataset) -> bool:
    pairs = (first, second), (first.unlifted, second.unlifted)
    return all(np.array_equal(ours.scale, theirs.scale) for ours, theirs in pairs)


def usual_length(data: Dataset) -> float:
    """Of a row: how far an update moves w, for each step that it moves b."""
    return float(np.median(np.linalg.norm(data.X[spread_sample(len(data), 2000)], axis=1)))


def waits_for_b(found: Diagnosis) -> bool:
    """Whether centring is the cure, and the run spends its time carrying b a long way."""
    is_cured = bool(found.rescalings) and found.rescalings[-1].kind == "far_from_origin"
    return is_cured and _carries_b(found)


def _carries_b(found: Diagnosis, most_share: float = 0.5) -> bool:
    """b went far, in at most that share of the updates net, and the answer depends on it."""
    if not found.history.settings.bias or found.history.data.lift:
        return False
    history = found.history if found.verdict == "converged" else found.continued
    if history is None:  # it is too slow to follow to its end
        return usual_length(found.history.data) > _LONG_ROW
    (w, b), data = history.state(), history.data
    steps_of_b = abs(b - history.state(0)[1]) / history.settings.eta
    is_needed = np.mean(data.y * (data.X @ w) <= 0) > 0.1
    went_far = 10 <= steps_of_b <= most_share * len(history)
    return bool(usual_length(data) > _LONG_ROW and went_far and is_needed)


def cause(found: Diagnosis) -> Message | None:
    """Why a run on separable data took, or is taking, so long."""
    if not found.rescalings:
        is_slow = found.verdict == "converged" and found.updates >= _SLOW_UPDATES
        if is_slow and any(advice.kind == "narrow_margin" for advice in found.advice):
            return message("cause.narrow", line=boundary_word(found.history))
        return None
    best = found.rescalings[-1]
    cure = message("cause.cure", scaling=message(f"name.{best.scaling}"), updates=best.updates)
    if waits_for_b(found):
        key = "cause.b_went_far" if found.verdict == "converged" else "cause.b_must_go_far"
        return joined(_about_b(key, found), cure)
    if best.kind == "uneven_scales" and not found.history.settings.bias:
        return joined(message("cause.uneven_features"), cure)
    return joined(message(f"cause.{best.kind}"), cure)


def _about_b(key: str, found: Diagnosis) -> Message:
    line = boundary_word(found.history)
    return message(key, b=found.b, eta=found.history.settings.eta, line=line)


def is_clear_lead(quick: int, slow: int) -> bool:
    return slow >= max(_CLEAR_RATIO * quick, quick + _CLEAR_DIFFERENCE)


def comparison(runs: Sequence[Diagnosis], names: Sequence[Message | str]) -> Message:
    """What the difference between the runs shows."""
    kinds = {allowed_word(run.history) for run in runs}
    line = next(iter(kinds)) if len(kinds) == 1 else message("name.wide")
    can = tuple(name for name, run in zip(names, runs, strict=True) if run.separable)
    cannot = tuple(name for name, run in zip(names, runs, strict=True) if run.separable is False)
    is_one_table = all(_same_rows(runs[0], run) and run.history.settings.bias for run in runs)
    if len(cannot) == len(runs):
        return message("compare.no_cure" if is_one_table else "compare.none", line=line)
    if cannot:
        return message("compare.some", line=line, can=can, cannot=cannot)
    if len(can) < len(runs):
        return message("reason.too_close", line=line)
    quick = min(runs, key=lambda run: (run.verdict != "converged", run.updates))
    slow = max(runs, key=lambda run: (run.verdict != "converged", run.updates))
    if quick.verdict != "converged":
        return message("compare.unfinished", line=line)
    if not is_clear_lead(quick.updates, slow.updates):
        key = "compare.close" if slow.verdict == "converged" else "compare.unfinished"
        return message(key, line=line)
    return _lead(quick, slow, names[runs.index(quick)], names[runs.index(slow)])


def _lead(
    quick: Diagnosis, slow: Diagnosis, quick_name: Message | str, slow_name: Message | str
) -> Message:
    was, now = slow.history.data, quick.history.data
    names = {"quick": quick_name, "slow": slow_name, "line": boundary_word(slow.history)}
    if _same_rows(quick, slow) and quick.history.settings == slow.history.settings:
        is_moved = is_far_from_origin(was) and not is_far_from_origin(now)
        if is_moved and _carries_b(slow):
            key = "cause.b_went_far" if slow.verdict == "converged" else "cause.b_must_go_far"
            return joined(_about_b(key, slow), message("compare.near_origin", **names))
        if slow.verdict == "converged" and _carries_b(slow, 1) and not _carries_b(quick, 1):
            return message("compare.line_far", b=slow.b, **names)
        before, after = usual_length(was), usual_length(now)
        if have_one_scale(was, now) and before > 1.3 * after:
            return message("compare.shorter", before=before, after=after, **names)
    if slow.bound and quick.bound and slow.bound > _CLEAR_RATIO * quick.bound:
        return message("compare.lower_bound", low=quick.bound, high=slow.bound, **names)
    return message("compare.unexplained", **names)


def _same_rows(first: Diagnosis, second: Diagnosis) -> bool:
    ours, theirs = first.history.data, second.history.data
    return np.array_equal(ours.raw, theirs.raw) and np.array_equal(ours.y, theirs.y)

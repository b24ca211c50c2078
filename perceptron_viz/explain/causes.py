"""Why a run was slow, or why one run beat another. Where nothing is shown, nothing is said."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_viz.arrays import Floats, spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.explain.advice import LONG_ROW
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.explain.hull import nearest_hull_point
from perceptron_viz.explain.proofs import signed_rows
from perceptron_viz.explain.report import allowed_word, boundary_word
from perceptron_viz.learn.history import History
from perceptron_viz.words.messages import Message, Phrase, claim, joined, message

_SLOW_UPDATES = 100
_FAR_FOR_B = 10  # steps
_NARROW_GAP = 0.05  # of the data's extent
_A_JOLT = 2  # degrees
_CLEAR_RATIO, _CLEAR_DIFFERENCE = 2, 3  # a smaller lead can come from one order of the rows


def is_far_from_origin(data: Dataset) -> bool:
    """Whether some feature's values lie well clear of zero, for their range."""
    low, high = data.X.min(axis=0), data.X.max(axis=0)
    gap, span = np.maximum(low, -high), high - low
    return bool((gap > 0.6 * np.where(span, span, span.max())).any())


def have_one_scale(first: Dataset, second: Dataset) -> bool:
    pairs = (first, second), (first.unlifted, second.unlifted)
    return all(np.array_equal(ours.scale, theirs.scale) for ours, theirs in pairs)


def waits_for_b(found: Diagnosis) -> bool:
    """Whether centring is the cure, and the run spends its time carrying b a long way."""
    history = found.history
    is_cured = bool(found.rescalings) and found.rescalings[-1].kind == "far_from_origin"
    if not (is_cured and history.settings.bias and not history.data.lift):
        return False
    whole = history if found.is_finished else found.continued
    if whole is None:  # it is too slow to follow to its end
        return bool(np.median(history.data.lengths) > LONG_ROW)
    return _carries_b(whole) and _b_creeps(whole, 0, len(whole))


def _steps_of_b(history: History, first: int, last: int) -> int:
    """How far b moved between two updates, in steps."""
    return round(abs(history.state(last)[1] - history.state(first)[1]) / history.settings.eta)


def _b_creeps(history: History, first: int, last: int) -> bool:
    """Whether b moved, though most of its steps cancelled."""
    return 0 < _steps_of_b(history, first, last) < (last - first) / 2


def _carries_b(history: History) -> bool:
    """Whether b went far among long rows, and the last line would fail without it."""
    data, (w, _) = history.data, history.state()
    if data.lift or not w.any() or _steps_of_b(history, 0, len(history)) < _FAR_FOR_B:
        return False
    return bool(np.median(data.lengths) > LONG_ROW and np.mean(data.y * (data.X @ w) <= 0) > 0.1)


def _about_b(history: History) -> dict[str, Any]:
    """Of the last state. A line's distance from the origin is |b| over the length of w."""
    w, b = history.state()
    line, eta = boundary_word(history), history.settings.eta
    return {"b": b, "distance": abs(b) / np.linalg.norm(w), "line": line, "eta": eta}


def _answers_with_its_last_state(found: Diagnosis) -> bool:
    return found.is_finished and found.history.answer.step == found.updates


# One run


def cause(found: Diagnosis) -> Message | None:
    """Why a run on separable data took, or is taking, so long."""
    if not found.rescalings:
        is_slow = found.is_finished and found.updates >= _SLOW_UPDATES
        line = boundary_word(found.history)
        return claim(is_slow and _has_narrow_gap(found), "cause.narrow", line=line)
    best = found.rescalings[-1]
    why = best.why
    if waits_for_b(found) and _answers_with_its_last_state(found):
        why = message("cause.b_went_far", **_about_b(found.history))
    elif waits_for_b(found) and not found.is_finished and found.continued:
        why = message("cause.b_will_go_far", **_about_b(found.continued))
    cure = message("cause.cure", scaling=message(f"name.{best.scaling}"), updates=best.updates)
    return joined(why, cure, best.in_place)


def _has_narrow_gap(found: Diagnosis) -> bool:
    """Whether a mix of one class's rows lies near a mix of the other's, for the data's extent."""
    data = found.history.data
    if data.lift or not any(advice.kind == "narrow_margin" for advice in found.advice):
        return False
    extent = np.ptp(data.X, axis=0)
    X = (data.X - data.X.mean(axis=0)) / np.where(extent > 0, extent, 1)
    nearest = nearest_hull_point(signed_rows(X, data.y))
    shares = [nearest.shares * (data.y[nearest.rows] == sign) for sign in (-1, 1)]
    if not all(each.any() for each in shares):
        return False
    negative, positive = (each @ X[nearest.rows] / each.sum() for each in shares)
    return bool(np.linalg.norm(positive - negative) < _NARROW_GAP)


def during(found: Diagnosis, first: int, last: int) -> list[Message]:
    """What happens from the state at one step to that at another, in one sentence or two."""
    history, data = found.history, found.history.data
    if not found.is_the_rule:
        return [message("fast.log")]
    about = {"line": boundary_word(history), "eta": history.settings.eta}
    if found.is_hopeless:
        return [message("fast.restless", **about)]
    lengths, turns = _lengths_and_turns(history, first, last)
    if waits_for_b(found) and _b_creeps(history, first, last):
        if data.features != 2 or np.median(turns) < _A_JOLT:
            return [message("fast.b_creeps", **about)]
        reach = {"near": data.lengths.min(), "far": data.lengths.max()}
        return [message("fast.swings", **reach, **about), message("fast.creeps", **about)]
    third = max(1, len(turns) // 3)
    grows = lengths[-third:].mean() > 1.2 * lengths[:third].mean()
    turns_less = turns[-third:].mean() < 0.8 * turns[:third].mean()
    return [claim(grows and turns_less, "fast.narrows", **about) or message("fast.same")]


def _lengths_and_turns(history: History, first: int, last: int) -> tuple[Floats, Floats]:
    """For a sample of the updates: the length of w before each, and the degrees that it turns."""
    steps = first + spread_sample(last - first, 300)
    old, new = (history.weights(steps + later)[:, :-1] for later in (0, 1))
    before, after = np.linalg.norm(old, axis=1), np.linalg.norm(new, axis=1)
    cosines = (old * new).sum(axis=1) / np.maximum(before * after, 1e-300)
    return before, np.degrees(np.arccos(np.clip(cosines, -1, 1)))


# Runs side by side


def is_clear_lead(quick: int, slow: int) -> bool:
    return slow >= max(_CLEAR_RATIO * quick, quick + _CLEAR_DIFFERENCE)


def comparison(runs: Sequence[Diagnosis], names: Sequence[Phrase]) -> Message | None:
    """What the difference between the runs shows."""
    kinds = {allowed_word(run.history) for run in runs}
    line = next(iter(kinds)) if len(kinds) == 1 else message("name.of_its_kind")
    if _differ_only_in_rate(runs):
        return message("compare.same_path")
    if any(run.is_hopeless for run in runs):
        return _with_hopeless_runs(runs, names, line)
    if not all(run.is_the_rule for run in runs):
        return None
    if not all(run.is_finished or _needs_only_time(run) for run in runs):
        return None
    quick = min(runs, key=lambda run: (not run.is_finished, run.updates))
    slow = max(runs, key=lambda run: (not run.is_finished, run.updates))
    if quick.is_finished and is_clear_lead(quick.updates, slow.updates):
        return _lead(quick, slow, names[runs.index(quick)], names[runs.index(slow)])
    if not slow.is_finished:
        return claim(all(run.separable for run in runs), "compare.unfinished", line=line)
    return (
        claim(quick.updates < slow.updates, "compare.close")
        or claim(all(_same_updates(quick, run) for run in runs), "compare.same_updates")
        or message("compare.same_count")
    )


def _needs_only_time(found: Diagnosis) -> bool:
    return found.verdict == "unfinished" and found.is_the_rule


def _differ_only_in_rate(runs: Sequence[Diagnosis]) -> bool:
    histories = [run.history for run in runs]
    first = histories[0]
    if first.weights([0]).any() or first.settings.update_margin:
        return False
    return (
        len({history.settings.eta for history in histories}) == len(runs)
        and len({replace(history.settings, eta=1) for history in histories}) == 1
        and all(np.array_equal(history.data.X, first.data.X) for history in histories)
        and all(run.is_the_rule and _same_updates(runs[0], run) for run in runs)
    )


def _with_hopeless_runs(
    runs: Sequence[Diagnosis], names: Sequence[Phrase], line: Message
) -> Message | None:
    can = tuple(name for name, run in zip(names, runs, strict=True) if run.separable)
    cannot = tuple(name for name, run in zip(names, runs, strict=True) if run.is_hopeless)
    if len(cannot) == len(runs):
        is_one_table = all(_same_rows(runs[0], run) and run.history.settings.bias for run in runs)
        return message("compare.no_cure" if is_one_table else "compare.none", line=line)
    need_time = all(_needs_only_time(run) for run in runs if run.separable)
    key = "compare.some" if need_time else "compare.some_done"
    return claim(can, key, line=line, can=can, cannot=cannot)


def _lead(quick: Diagnosis, slow: Diagnosis, quick_name: Phrase, slow_name: Phrase) -> Message:
    was, now = slow.history, quick.history
    names = {"quick": quick_name, "slow": slow_name}
    if _same_rows(quick, slow) and was.settings == now.settings:
        end_on_last = _answers_with_its_last_state(slow) and _answers_with_its_last_state(quick)
        if end_on_last and _carries_b(was) and not _carries_b(now) and abs(quick.b) < abs(slow.b):
            return message("compare.line_far", near=quick.b, **_about_b(was), **names)
        before, after = (float(np.median(run.data.lengths)) for run in (was, now))
        if have_one_scale(was.data, now.data) and before > 1.3 * after:
            return message("compare.shorter", before=before, after=after, **names)
    low, high = quick.bound, slow.bound
    is_favoured = low and high and slow.margin_is_widest and high > _CLEAR_RATIO * low
    favoured = claim(is_favoured, "compare.lower_bound", low=low, high=high, **names)
    return favoured or message("compare.unexplained")


def _same_updates(first: Diagnosis, second: Diagnosis) -> bool:
    return _same_rows(first, second) and np.array_equal(first.history.rows, second.history.rows)


def _same_rows(first: Diagnosis, second: Diagnosis) -> bool:
    ours, theirs = first.history.data, second.history.data
    return np.array_equal(ours.raw, theirs.raw) and np.array_equal(ours.y, theirs.y)

"""What to do about a run. Each piece rests on a measurement, usually a trial run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from perceptron_viz.analysis.suspects import suspect_rows
from perceptron_viz.base import limits
from perceptron_viz.base.arrays import spread_sample
from perceptron_viz.base.words import counted, listed, number
from perceptron_viz.core.dataset import Dataset
from perceptron_viz.core.history import History
from perceptron_viz.core.training import train

if TYPE_CHECKING:
    from perceptron_viz.analysis.diagnosis import Diagnosis

_SLOW_UPDATES = 30
_TRIAL_CELLS = 200_000_000
_SMALL_DATA_CELLS = 50_000


@dataclass(frozen=True)
class Advice:
    kind: str
    text: str
    rows: tuple[int, ...] = ()

    def __str__(self) -> str:
        return self.text


def advise(found: "Diagnosis") -> Iterator[Advice]:
    history = found.history
    if found.separable is False:
        yield from _contradictions(history.data)
        yield from _heavy_rows(history)
        yield from _pocket(history)
    elif _is_slow(found) and found.separable:
        yield from found.rescalings or _narrow_margin(found)
        if found.verdict == "unfinished" and history.logged is None:
            yield _more_time(found)
    yield from _left_out(found)
    yield from _rounding(history)


def _is_slow(found: "Diagnosis") -> bool:
    return found.verdict != "converged" or found.updates >= _SLOW_UPDATES


def _trial(history: History, data: Dataset) -> History:
    """The same settings on `data`, with a budget in proportion to the run itself."""
    settings = replace(
        history.settings,
        max_updates=limits.DEFAULT_UPDATES,
        max_epochs=max(min(history.epochs, limits.DEFAULT_UPDATES), _TRIAL_CELLS // data.X.size, 5),
        pocket=False,
        patience=None,
        time_limit=None,
    )
    return train(data, settings)


def rescalings(found: "Diagnosis") -> Iterator[Advice]:
    """The scalings that at least halve the updates. Each text opens with the result alone."""
    if found.verdict not in ("converged", "unfinished") or not _is_slow(found):
        return
    history, data, finished = found.history, found.history.data, found.verdict == "converged"
    sample = data.X[spread_sample(len(data), 5_000)]
    distance, spreads = np.linalg.norm(sample.mean(axis=0)), sample.std(axis=0)
    if not spreads.any():
        return
    wide, narrow = spreads.argmax(), np.where(spreads > 0, spreads, np.inf).argmin()
    spread = np.linalg.norm(spreads)
    suspects = []
    if distance > spread:
        cause = (
            f"The data sits {number(distance, 3)} from the origin but spreads only "
            f"{number(spread, 3)}, so each update swings w far and moves b little."
        )
        suspects.append(("far_from_origin", "centred", cause))
    if spreads[wide] > 5 * spreads[narrow]:
        cause = (
            f"{data.feature_names[wide]} varies {number(spreads[wide] / spreads[narrow], 3)} "
            f"times as much as {data.feature_names[narrow]}, so it dominates every update."
        )
        suspects.append(("uneven_scales", "standardised", cause))
    elif not 0.1 < spread < 100:
        cause = f"The features spread over {number(spread, 3)}, but b moves in steps of 1."
        suspects.append(("uneven_scales", "standardised", cause))

    to_beat = len(history) if finished else np.inf
    now = f"{len(history):,}" if finished else f"more than {len(history):,}"
    for kind, scaling, cause in suspects:
        if to_beat < _SLOW_UPDATES:
            return
        trial = _trial(history, data.unscaled().scaled(scaling))
        if trial.converged and 2 * len(trial) <= to_beat:
            to_beat = len(trial)
            result = f"{scaling.capitalize()}, this takes {counted(len(trial), 'update')}"
            instead = f" instead of {now}" if len(trial) <= len(history) else ""
            yield Advice(kind, f"{result}{instead}. {cause}{_conditions(history, trial)}")


def _conditions(history: History, trial: History) -> str:
    """What else must change for a run to go as the trial did."""
    settings, text = history.settings, ""
    if history.data.scalings:
        text += f" That is in place of {history.data.scaling}, not after it."
    too_many_epochs = trial.epochs > (settings.max_epochs or trial.epochs)
    too_many_updates = len(trial) > (settings.max_updates or len(trial))
    if too_many_epochs or too_many_updates or trial.epochs > (settings.patience or trial.epochs):
        text += f" It needs {counted(trial.epochs, 'epoch')}, so lift this run's budget too."
    return text


def _narrow_margin(found: "Diagnosis") -> Iterator[Advice]:
    widest = found.widest
    if widest and widest.gamma < 0.01 * found.radius:
        yield Advice(
            "narrow_margin",
            f"The margin is only {number(widest.gamma, 3)} against R = {number(found.radius, 3)}, "
            f"so the line must be found very precisely. It is pinched by "
            f"{found.history.data.name_rows(widest.closest_rows, 5)}.",
            tuple(widest.closest_rows.tolist()),
        )


def run_on(history: History) -> History | None:
    if history.logged is not None or history.stop_reason == "default_budget":
        return None
    if len(history) >= limits.DEFAULT_UPDATES:
        return None
    trial = _trial(history, history.data)
    return trial if trial.converged else None


def _more_time(found: "Diagnosis") -> Advice:
    if trial := found.continued:
        text = (
            f"Left to run, it converges after {counted(len(trial), 'update')} "
            f"({counted(trial.epochs, 'epoch')})."
        )
    elif found.updates_needed:
        text = (
            f"It converges within {found.updates_needed:,} updates, which is Novikoff's bound. "
            "Give that as max_updates, with no other budget."
        )
    else:
        text = (
            f"More time may not be enough: Novikoff's bound is above the limit of "
            f"{limits.UPDATES:,} updates."
        )
    return Advice("more_time", text)


def _left_out(found: "Diagnosis") -> Iterator[Advice]:
    """More columns can only help to separate the classes, and more rows can only hinder."""
    data = found.history.data
    absent = data.incomplete_rows + len(data.removed)
    if found.separable is False and data.unused_columns:
        yield Advice(
            "left_out",
            f"This holds for the features used. With {listed(data.unused_columns)} as well, "
            "the classes may be separable.",
        )
    elif found.separable and absent:
        yield Advice(
            "left_out",
            f"This holds for the {counted(len(data), 'row')} used. With the "
            f"{absent:,} left out, the classes may not be separable.",
        )


def _contradictions(data: Dataset) -> Iterator[Advice]:
    keys = np.einsum("ij,j->i", data.raw, np.random.default_rng(0).random(data.features))
    shared = np.intersect1d(keys[data.y > 0], keys[data.y < 0])
    first_seen: dict[tuple[float, ...], int] = {}
    for row in np.flatnonzero(np.isin(keys, shared)).tolist():
        twin = first_seen.setdefault(tuple(data.raw[row].tolist()), row)
        if data.y[twin] != data.y[row]:
            rows = data.name_rows([twin, row])
            if data.unused_columns:
                text = (
                    f"The features used are the same in {rows}, but the labels differ. They may "
                    f"differ in what was not used: {listed(data.unused_columns)}."
                )
            else:
                text = (
                    f"The same point has both labels, in {rows}. "
                    "No model can get both right: fix a label, or add a feature."
                )
            yield Advice("contradiction", text, (twin, row))
            return


def _heavy_rows(history: History) -> Iterator[Advice]:
    rows = suspect_rows(history)
    if len(rows):
        data, verb = history.data, "lies" if len(rows) == 1 else "lie"
        yield Advice(
            "heavy_rows",
            f"{len(rows):,} of the {len(data):,} rows {verb} among the other class. "
            "Look for outliers or wrong labels in "
            f"{data.name_rows(rows, 10)}. The other rows are separable.",
            tuple(rows.tolist()),
        )


def _pocket(history: History) -> Iterator[Advice]:
    text = "No learning rate or scaling can make it converge; only other features or labels can."
    if not history.settings.pocket and len(history) * history.data.X.size <= _TRIAL_CELLS:
        best, last = history.errors[history.best_step()], history.errors[-1]
        if best < last:
            text += (
                f" The pocket would keep update {history.best_step():,}, with "
                f"{counted(best, 'error')} instead of {last:,}."
            )
    yield Advice("no_line", text)


def _rounding(history: History) -> Iterator[Advice]:
    data, settings = history.data, history.settings
    steps = min(len(history), limits.DEFAULT_UPDATES // 2)
    if settings.exact or history.logged is not None or not steps:
        return
    if data.X.size > _SMALL_DATA_CELLS or not _has_close_call(history, steps):
        return
    budget = {"max_updates": steps, "max_epochs": None, "patience": None, "time_limit": None}
    exact = train(data, replace(settings, exact=True, **budget))  # type: ignore[arg-type]
    differs = exact.rows != history.rows[: len(exact)]
    if differs.any() or len(exact) < steps:
        step = int(differs.argmax()) if differs.any() else len(exact)
        # Of the two rows chosen next, the tied one is right in one arithmetic, wrong in the other.
        chosen = np.union1d(history.rows[step : step + 1], exact.rows[step : step + 1])
        verdicts = [run.rule.wrong(run.states([step]), chosen)[0] for run in (history, exact)]
        tied = chosen[[(verdicts[0] != verdicts[1]).argmax()]]
        by_hand, rounded = (
            run.rule.scores(run.states([step]), tied)[0] for run in (exact, history)
        )
        yield Advice(
            "rounding",
            f"Rounding decided update {step + 1:,}: {data.name_rows(tied)} scores "
            f"{number(by_hand, 3)} by hand, but {number(rounded, 3)} in floating point. "
            "Exact arithmetic follows the hand calculation.",
            (int(tied[0]),),
        )


def _has_close_call(history: History, steps: int) -> bool:
    """Whether any score was near enough to zero for accumulated rounding to matter."""
    rule, batch = history.rule, max(1, 200_000 // len(history.data))
    for first in range(1, min(steps, _TRIAL_CELLS // 10 // len(history.data)) + 1, batch):
        states = history.states_between(first, min(first + batch - 1, steps))
        doubt = np.maximum(rule.doubt(states), rule.doubt(rule.rows[0])) * steps**0.5
        if (np.abs(states @ rule.rows.T) <= doubt[:, None]).any():
            return True
    return False

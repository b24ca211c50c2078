"""What to do about a run. Each piece rests on a measurement, usually a trial run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import spread_sample
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.shown import feature_labels, scaling_label, unused_labels
from perceptron_viz.explain import remedies
from perceptron_viz.explain.findings import Findings
from perceptron_viz.explain.separability import decide
from perceptron_viz.explain.suspects import suspect_rows
from perceptron_viz.explain.trials import TRIAL_CELLS, trial_of
from perceptron_viz.learn.history import History
from perceptron_viz.learn.training import train
from perceptron_viz.words.messages import Message, joined, message

_SLOW_UPDATES = 30
_SMALL_DATA_CELLS = 50_000


@dataclass(frozen=True)
class Advice:
    kind: str
    finding: Message
    rows: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        return str(self.finding)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, kw_only=True)
class Rescaling(Advice):
    scaling: str
    updates: int  # that a trial took with it


def advise(found: Findings, scalings: Sequence[Rescaling]) -> Iterator[Advice]:
    history = found.history
    if found.separable is False:
        yield from _when_no_line_exists(history)
    elif _is_slow(found) and found.separable:
        yield from scalings or _narrow_margin(found)
        if found.verdict == "unfinished" and not history.is_imported:
            yield _more_time(found)
    yield from _left_out(found)
    yield from _rounding(history)


def _when_no_line_exists(history: History) -> Iterator[Advice]:
    with_bias = None if history.settings.bias else decide(history.data).separable
    if with_bias:
        yield Advice("needs_bias", remedies.with_a_bias(history))
        return
    contradictions = list(_contradictions(history.data))
    yield from contradictions
    yield from _heavy_rows(history)
    if history.settings.bias:
        hopeless = message("advice.no_line")
    else:
        hopeless = message("advice.no_rate" if with_bias is None else "advice.not_even_with_bias")
    yield Advice("no_line", joined(hopeless, _pocket_gain(history)))
    if not contradictions and (lifts := remedies.with_lifts(history)):
        yield Advice("lift", lifts)


def _is_slow(found: Findings) -> bool:
    return found.verdict != "converged" or found.updates >= _SLOW_UPDATES


def rescalings(found: Findings) -> Iterator[Rescaling]:
    """The scalings that at least halve the updates."""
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
        key = "advice.far" if history.settings.bias else "advice.far_with_no_bias"
        cause = message(key, distance=distance, spread=spread)
        suspects.append(("far_from_origin", "centred", cause))
    if spreads[wide] > 5 * spreads[narrow]:
        names, ratio = feature_labels(data), spreads[wide] / spreads[narrow]
        cause = message("advice.uneven", wide=names[wide], narrow=names[narrow], ratio=ratio)
        suspects.append(("uneven_scales", "standardised", cause))
    elif history.settings.bias and not 0.1 < spread < 100:
        cause = message("advice.unlike_b", spread=spread)
        suspects.append(("uneven_scales", "standardised", cause))

    to_beat = len(history) if finished else np.inf
    for kind, scaling, cause in suspects:
        if to_beat < _SLOW_UPDATES:
            return
        trial = trial_of(history, data.rescaled(scaling))
        if trial.converged and 2 * len(trial) <= to_beat:
            to_beat = len(trial)
            key = "advice.scaled_instead" if finished else "advice.scaled_unfinished"
            result = message(
                key if len(trial) <= len(history) else "advice.scaled",
                scaling=message(f"name.{scaling}"),
                updates=len(trial),
                now=len(history),
            )
            finding = joined(result, cause, *_conditions(history, trial))
            yield Rescaling(kind, finding, scaling=scaling, updates=len(trial))


def _conditions(history: History, trial: History) -> Iterator[Message]:
    """What else must change for a run to go as the trial did."""
    settings = history.settings
    if history.data.is_scaled:
        yield message("advice.in_place", scaling=scaling_label(history.data))
    too_many_epochs = trial.epochs > (settings.max_epochs or trial.epochs)
    too_many_updates = len(trial) > (settings.max_updates or len(trial))
    if too_many_epochs or too_many_updates or trial.epochs > (settings.patience or trial.epochs):
        yield message("advice.lift_budget", epochs=trial.epochs)


def _narrow_margin(found: Findings) -> Iterator[Advice]:
    widest = found.widest
    if widest and widest.gamma < 0.01 * found.radius:
        rows = found.history.data.name_rows(widest.closest_rows)
        finding = message(
            "advice.narrow_margin", margin=widest.gamma, radius=found.radius, rows=rows
        )
        yield Advice("narrow_margin", finding, tuple(widest.closest_rows.tolist()))


def _more_time(found: Findings) -> Advice:
    if trial := found.continued:
        finding = message("advice.left_to_run", updates=len(trial), epochs=trial.epochs)
    elif found.updates_needed:
        finding = message("advice.within_bound", bound=found.updates_needed)
    else:
        finding = message("advice.past_limit", limit=limits.UPDATES)
    return Advice("more_time", finding)


def _left_out(found: Findings) -> Iterator[Advice]:
    """More columns can only help to separate the classes, and more rows can only hinder."""
    data = found.history.data
    absent = data.incomplete_rows + len(data.removed)
    if found.separable is False and data.unused_columns:
        yield Advice("left_out", message("advice.unused_columns", columns=unused_labels(data)))
    elif found.separable and absent:
        yield Advice("left_out", message("advice.unused_rows", rows=len(data), absent=absent))


def _contradictions(data: Dataset) -> Iterator[Advice]:
    keys = np.einsum("ij,j->i", data.raw, np.random.default_rng(0).random(data.features))
    shared = np.intersect1d(keys[data.y > 0], keys[data.y < 0])
    first_seen: dict[tuple[float, ...], int] = {}
    for row in np.flatnonzero(np.isin(keys, shared)).tolist():
        twin = first_seen.setdefault(tuple(data.raw[row].tolist()), row)
        if data.y[twin] != data.y[row]:
            key = "advice.same_features" if data.unused_columns else "advice.same_point"
            finding = message(key, rows=data.name_rows([twin, row]), columns=unused_labels(data))
            yield Advice("contradiction", finding, (twin, row))
            return


def _heavy_rows(history: History) -> Iterator[Advice]:
    data, rows = history.data, suspect_rows(history)
    if len(rows):
        named = data.name_rows(rows)
        finding = message("advice.strays", count=len(rows), total=len(data), rows=named)
        yield Advice("heavy_rows", finding, tuple(rows.tolist()))


def _pocket_gain(history: History) -> Message | None:
    if history.answer.kind != "last" or len(history) * history.data.X.size > TRIAL_CELLS:
        return None
    step = history.best_step()
    best, last = history.errors_at([step, len(history)])
    return message("advice.pocket", step=step, best=best, last=last) if best < last else None


def _rounding(history: History) -> Iterator[Advice]:
    data, settings = history.data, history.settings
    steps = min(len(history), limits.DEFAULT_UPDATES // 2)
    if settings.exact or history.is_imported or not steps:
        return
    if data.X.size > _SMALL_DATA_CELLS:
        return
    if not history.has_close_call(min(steps, TRIAL_CELLS // 10 // len(data))):
        return
    budget = {"max_updates": steps, "max_epochs": None, "patience": None, "time_limit": None}
    exact = train(data, replace(settings, exact=True, **budget))  # type: ignore[arg-type]
    differs = exact.rows != history.rows[: len(exact)]
    if differs.any() or len(exact) < steps:
        step = int(differs.argmax()) if differs.any() else len(exact)
        # Of the two rows chosen next, the tied one is right in one arithmetic, wrong in the other.
        chosen = np.union1d(history.rows[step : step + 1], exact.rows[step : step + 1])
        verdicts = [run.due(run.states([step]))[0, chosen] for run in (history, exact)]
        tied = chosen[[(verdicts[0] != verdicts[1]).argmax()]]
        by_hand, rounded = (run.scores(run.states([step]), tied)[0] for run in (exact, history))
        scores = {"by_hand": by_hand, "rounded": rounded}
        finding = message("advice.rounding", step=step + 1, row=data.name_rows(tied), **scores)
        yield Advice("rounding", finding, (int(tied[0]),))

"""What to do about a run. Each piece rests on a measurement, usually a trial run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_viz import limits
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.shown import feature_labels, unused_labels
from perceptron_viz.explain import remedies
from perceptron_viz.explain.findings import Findings
from perceptron_viz.explain.separability import decide
from perceptron_viz.explain.suspects import suspect_rows
from perceptron_viz.explain.trials import TRIAL_CELLS, more_budget, trial_of
from perceptron_viz.learn.history import History
from perceptron_viz.learn.training import train
from perceptron_viz.words.messages import Message, Phrase, claim, joined, message

LONG_ROW = 3  # times the input of b, which is 1
_NEARLY_PARALLEL = 0.95  # a cosine: within 18 degrees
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
    why: Message  # what it cures
    in_place: Message | None  # of the run's own scaling
    needs_more_budget: bool


def advise(found: Findings, scalings: Sequence[Rescaling]) -> Iterator[Advice]:
    history = found.history
    if found.separable is False and not found.is_finished:
        yield from _when_no_line_exists(found)
    elif _is_slow(found) and found.separable:
        yield from scalings or _narrow_margin(found)
        if found.verdict == "unfinished" and not history.is_imported:
            yield _more_time(found)
    yield from _left_out(found)
    yield from _rounding(history)


def _when_no_line_exists(found: Findings) -> Iterator[Advice]:
    history = found.history
    with_bias = False if history.settings.bias else decide(history.data).separable
    if with_bias:
        yield Advice("needs_bias", remedies.with_a_bias(history))
    if with_bias or not found.is_hopeless:
        return
    contradictions = list(_contradictions(history.data))
    yield from contradictions
    yield from _heavy_rows(history)
    no_cure = (
        claim(history.settings.bias, "advice.no_line")
        or claim(with_bias is False, "advice.not_even_with_bias")
        or message("advice.no_rate")
    )
    yield Advice("no_line", joined(no_cure, _pocket_gain(history)))
    if not contradictions and (lifts := remedies.with_lifts(history)):
        yield Advice("lift", lifts)


def _is_slow(found: Findings) -> bool:
    return found.verdict != "converged" or found.updates >= _SLOW_UPDATES


def rescalings(found: Findings) -> Iterator[Rescaling]:
    """The scalings that at least halve the updates."""
    if found.verdict not in ("converged", "unfinished") or not _is_slow(found):
        return
    history, data, finished = found.history, found.history.data, found.verdict == "converged"
    if history.reading and history.reading["order"] == "any":  # no trial can follow that order
        return
    to_beat = len(history) if finished else np.inf
    for kind, scaling, why in (
        ("far_from_origin", "centred", _off_centre(history)),
        ("uneven_scales", "standardised", _uneven(history)),
    ):
        if not why or to_beat < _SLOW_UPDATES:
            continue
        trial = trial_of(history, data.rescaled(scaling))
        if trial.converged and 2 * len(trial) <= to_beat:
            to_beat = len(trial)
            figures = {
                "scaling": message(f"name.{scaling}"),
                "updates": to_beat,
                "now": len(history),
            }
            result = (
                claim(finished, "advice.scaled_instead", **figures)
                or claim(to_beat <= len(history), "advice.scaled_unfinished", **figures)
                or message("advice.scaled", **figures)
            )
            in_place = claim(data.is_scaled, "advice.in_place", scaling=_own_scalings(data))
            budget = more_budget(history, trial)
            finding = joined(result, why, in_place, budget)
            yield Rescaling(
                kind,
                finding,
                scaling=scaling,
                updates=to_beat,
                why=why,
                in_place=in_place,
                needs_more_budget=bool(budget),
            )


def _own_scalings(data: Dataset) -> tuple[Phrase, ...]:
    names = (*data.lift.scalings, *data.scalings) if data.lift else data.scalings
    return tuple(message(f"name.{name}") for name in names)


def _off_centre(history: History) -> Message | None:
    """What centring could cure, if anything."""
    X = history.data.X
    mean, lengths = X.mean(axis=0), history.data.lengths
    distance, spread = float(np.linalg.norm(mean)), float(np.linalg.norm(X.std(axis=0)))
    if not distance > spread > 0:
        return None
    figures = {"distance": distance, "spread": spread}
    point_one_way = (X @ mean > _NEARLY_PARALLEL * lengths * distance).all()
    return (
        claim(history.settings.bias and lengths.min() > LONG_ROW, "advice.far", **figures)
        or claim(point_one_way and not history.settings.bias, "advice.one_way", **figures)
        or message("advice.off_centre", **figures)
    )


def _uneven(history: History) -> Message | None:
    """What standardising could cure, if anything."""
    data = history.data
    spreads = data.X.std(axis=0) * (np.ptp(data.X, axis=0) > 0)  # a constant's is only rounding
    if not spreads.any():
        return None
    wide, narrow = spreads.argmax(), np.where(spreads > 0, spreads, np.inf).argmin()
    ratio, spread = spreads[wide] / spreads[narrow], np.linalg.norm(spreads)
    if ratio <= 5:
        is_unlike_b = history.settings.bias and not 0.1 < spread < 100
        return claim(is_unlike_b, "advice.unlike_b", spread=spread)
    names = feature_labels(data)
    is_largest = np.abs(history.signed_rows).argmax(axis=1) == wide
    return joined(
        message("advice.uneven", wide=names[wide], narrow=names[narrow], ratio=ratio),
        claim(2 * history.alpha()[is_largest].sum() > len(history), "advice.dominates"),
    )


def _narrow_margin(found: Findings) -> Iterator[Advice]:
    widest = found.widest
    if widest and widest.is_widest and widest.gamma < 0.01 * found.radius:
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
    is_slow = len(history) * history.data.X.size > TRIAL_CELLS
    if history.answer.kind != "last" or is_slow or not history.counts_updates:
        return None
    step = history.best_step()
    best, last = history.errors_at([step, len(history)])
    return claim(best < last, "advice.pocket", step=step, best=best, last=last)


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

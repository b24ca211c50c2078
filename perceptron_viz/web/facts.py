"""What the inspector says about the run as a whole."""

from typing import Any

import numpy as np

from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.shown import class_label, feature_labels
from perceptron_viz.explain import report
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.explain.oscillation import quarrels
from perceptron_viz.learn.history import History
from perceptron_viz.story.names import has_letters, point_name
from perceptron_viz.words.messages import message, translated

_RANKED = 10


def facts_of(found: Diagnosis, start: int, end: int) -> dict[str, Any]:
    """For a page that holds the steps from `start` to `end`."""
    history, data = found.history, found.history.data
    notes = data.notes if found.language.code.startswith("en") else ()  # they are kept as English
    details = [*report.outcome(found), *found.advice, *notes, *report.evidence(found)]
    return {
        "start": start,
        "end": end,
        "total": len(history),
        "countsUpdates": history.counts_updates,
        "rows": len(data),
        "features": feature_labels(data),
        "classes": [str(class_label(data, sign)) for sign in (-1, 1)],
        "rowWord": data.row_word,
        "letters": _letters(data),
        "verdict": str(message("page.at_the_end", headline=found.headline, reason=found.reason)),
        "details": list(map(str, details)),
        "answer": found.answer,
        "bias": history.settings.bias or history.is_imported,
        "margin": history.settings.update_margin,
        "cycle": _cycle(found, start, end),
        "audit": _audit(found),
        "code": _code(history),
        "ranking": _ranking(found),
        "oscillation": _oscillation(found),
        "suspects": sorted({row for advice in found.advice for row in advice.rows}),
        "leftOut": _left_out(found),
    }


def _letters(data: Dataset) -> list[str]:
    is_named = data.point_names or has_letters(data)
    return [str(point_name(data, row)) for row in range(len(data))] if is_named else []


def _cycle(found: Diagnosis, start: int, end: int) -> dict[str, Any] | None:
    """`lap` is where the first whole lap on the page begins."""
    if not (cycle := found.cycle):
        return None
    lap = max(cycle.lead_in, start + (cycle.lead_in - start) % cycle.period)
    return {
        "leadIn": cycle.lead_in,
        "period": cycle.period,
        "lap": lap if lap + cycle.period <= end else None,
    }


def _audit(found: Diagnosis) -> dict[str, Any] | None:
    if not (audit := found.audit):
        return None
    return {
        "outcome": audit.outcome,
        "headline": str(audit.headline),
        "explanation": str(audit.explanation or ""),
        "evidence": str(audit.evidence or ""),
        "reading": audit.reading,
        "first": audit.missed[0] if audit.missed else audit.update,
        "missed": audit.missed and {"step": audit.missed[0], "row": audit.missed[1]},
    }


def _code(history: History) -> dict[str, Any] | None:
    if not (code := history.code):
        return None
    return {
        "file": code.file,
        "lines": code.source.rstrip("\n").split("\n"),
        "suspects": code.suspects,
    }


def _ranking(found: Diagnosis) -> dict[str, Any]:
    """`tied` more rows caused as many updates as the last that is listed."""
    counts = found.history.alpha() * found.history.counts_updates
    rows = np.argsort(-counts, kind="stable")[: min(_RANKED, np.count_nonzero(counts))]
    tied = np.count_nonzero(counts >= counts[rows[-1]]) - len(rows) if len(rows) else 0
    return {"rows": rows.tolist(), "tied": int(tied)}


def _oscillation(found: Diagnosis) -> dict[str, Any] | None:
    if found.cycle or found.is_finished or found.breaks_rule or not found.history.counts_updates:
        return None
    pairs, updates = quarrels(found.history)
    name = found.history.data.name_rows
    lines = [
        message(
            "page.quarrel",
            first=name(pair.rows[:1]),
            second=name(pair.rows[1:]),
            there=pair.times[0],
            back=pair.times[1],
        )
        for pair in pairs
    ]
    rows = sorted({row for pair in pairs for row in pair.rows})
    return (
        {"rows": rows, "lines": list(map(str, [message("page.quarrels", updates=updates), *lines]))}
        if pairs
        else None
    )


def _reason(why: str) -> str:
    if (column := why.removeprefix("no value for ")) != why:
        return str(message("page.no_value", column=column))
    return str(translated("left_out", why))


def _left_out(found: Diagnosis) -> dict[str, list[int]]:
    """The source's rows that were not trained on, by reason."""
    data = found.history.data
    reasons = {_reason(why): list(rows) for why, rows in data.left_out.items()}
    reasons[str(message("page.outlier"))] = data.removed_ids.tolist()
    if data.test and not np.isin(data.test.row_ids, data.row_ids).any():  # of the same source
        reasons[str(message("page.held_out"))] = data.test.row_ids.tolist()
    return {why: rows for why, rows in reasons.items() if rows}

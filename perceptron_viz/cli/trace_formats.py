"""Updates as a terminal table, as CSV or as JSON, a piece at a time."""

import csv
import io
import json
import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from perceptron_viz.learn.updates import Update, Updates
from perceptron_viz.words.text import aligned, number, spreadsheet_text, vector

_PAGE = 500
_FEW_ROWS = 8


def _record(update: Update, row_word: str) -> dict[str, Any]:
    def known(value: float) -> float | None:
        return None if update.misclassified_idx < 0 else value

    return {
        "step": update.step,
        "epoch": update.epoch,
        "misclassified_idx": update.misclassified_idx,
        row_word: update.source_row,
        "label": update.label,
        "y": known(update.y),
        "x": list(map(known, update.x.tolist())),
        "score_before": known(update.score_before),
        "w_before": update.w_before.tolist(),
        "b_before": update.b_before,
        "w_change": update.w_change.tolist(),
        "b_change": update.b_change,
        "w": update.w.tolist(),
        "b": update.b,
        "score_after": known(update.score_after),
        "errors": update.errors,
        "fixed": update.source_rows(update.fixed),
        "broke": update.source_rows(update.broke),
        "alpha": update.alpha,
    }


def as_json(updates: Updates) -> Iterator[str]:
    yield "["
    for index, update in enumerate(updates):
        yield "," * (index > 0) + "\n" + json.dumps(_record(update, updates.history.data.row_word))
    yield "\n]\n"


def as_csv(updates: Updates) -> Iterator[str]:
    for index, update in enumerate(updates):
        flat: dict[str, Any] = {}
        for name, value in _record(update, updates.history.data.row_word).items():
            if name in ("fixed", "broke"):
                flat[name] = " ".join(map(str, value))
            elif isinstance(value, list):
                flat |= {f"{name[0]}{i + 1}{name[1:]}": item for i, item in enumerate(value)}
            else:
                flat[name] = spreadsheet_text(value) if name == "label" else value
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        writer.writerows([flat, flat.values()][index > 0 :])
        yield text.getvalue()


def _running_counts(updates: Updates) -> Iterator[list[int]]:
    counts = updates.history.alpha(updates[0].step - 1).tolist()
    for row in updates["misclassified_idx"]:
        counts[row] += int(row >= 0)
        yield counts


def as_table(updates: Updates) -> Iterator[str]:
    word = updates.history.data.row_word
    heading = ["update", "epoch", word, "label", "score before", "change in (w, b)", "w", "b",
               "score after", "errors", "fixed", "broke", "alpha"]  # fmt: skip

    def some(rows: list[int]) -> str:
        return " ".join(map(str, rows[:4])) + f" +{len(rows) - 4}" * (len(rows) > 4) or "-"

    def score(value: float) -> str:
        return "-" if math.isnan(value) else number(value)

    def alpha(update: Update) -> str:
        """Every row's count, or with many rows that of the update's own."""
        if len(updates.history.data) > _FEW_ROWS:
            return str(update.alpha)
        return f"({', '.join(map(str, next(counts)))})"

    counts = _running_counts(updates)
    rows = (
        [
            str(u.step), str(u.epoch), "-" if u.source_row is None else str(u.source_row), u.label,
            score(u.score_before),
            vector([*u.w_change.tolist(), u.b_change], most=4), vector(u.w.tolist(), most=4),
            number(u.b), score(u.score_after), str(u.errors),
            some(u.source_rows(u.fixed)), some(u.source_rows(u.broke)), alpha(u),
        ]
        for u in updates
    )  # fmt: skip
    if not len(updates):
        yield "The run has no updates.\n"
    while page := list(islice(rows, _PAGE)):
        yield aligned([heading, *page]) + "\n"


FORMATS = {"table": as_table, "csv": as_csv, "json": as_json}

"""Updates as a table, as CSV or as JSON, a piece at a time."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from perceptron_viz.arrays import Ints
from perceptron_viz.data.shown import class_label
from perceptron_viz.learn.updates import Update, Updates
from perceptron_viz.words.markup import Row, latex_table, markdown_table, plain_table
from perceptron_viz.words.messages import message
from perceptron_viz.words.text import number, spreadsheet_text, vector

Writer = Callable[[Row, Iterable[Row]], Iterator[str]]

_ON_PAPER = ("update", "epoch", "source", "label", "score_before", "w", "b", "errors")
_ON_A_TERMINAL = (
    *_ON_PAPER[:5],
    "change",
    "w",
    "b",
    "score_after",
    "errors",
    "fixed",
    "broke",
    "alpha",
)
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
        separator = ",\n" if index else "\n"
        yield separator + json.dumps(_record(update, updates.history.data.row_word))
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
        if index == 0:
            writer.writerow(flat.keys())
        writer.writerow(flat.values())
        yield text.getvalue()


def _running_counts(updates: Updates) -> Iterator[list[int]]:
    counts = updates.history.alpha(updates[0].step - 1).tolist()
    for row in updates["misclassified_idx"]:
        counts[row] += int(row >= 0)
        yield counts


def _rows(updates: Updates) -> Iterator[dict[str, str]]:
    """By the key of each column's heading."""
    data = updates.history.data
    labels = {0: "", **{sign: str(class_label(data, sign)) for sign in (-1, 1)}}

    def name(row: int) -> str:
        return data.point_names[row] if data.point_names else str(data.row_ids[row])

    def some(rows: Ints) -> str:
        more = [f"+{len(rows) - 4}"] if len(rows) > 4 else []
        return " ".join([*map(name, rows[:4]), *more]) or "-"

    def score(value: float) -> str:
        return "-" if math.isnan(value) else number(value)

    for update, counts in zip(updates, _running_counts(updates), strict=False):
        yield {
            "update": str(update.step),
            "epoch": str(update.epoch),
            "source": "-" if update.source_row is None else name(update.misclassified_idx),
            "label": labels[update.y],
            "score_before": score(update.score_before),
            "change": vector([*update.w_change.tolist(), update.b_change], most=4),
            "w": vector(update.w.tolist(), most=4),
            "b": number(update.b),
            "score_after": score(update.score_after),
            "errors": str(update.errors),
            "fixed": some(update.fixed),
            "broke": some(update.broke),
            "alpha": str(update.alpha) if len(data) > _FEW_ROWS else vector(counts, 12, _FEW_ROWS),
        }


def _table(write: Writer, columns: Sequence[str], updates: Updates) -> Iterator[str]:
    data = updates.history.data
    source = "point" if data.point_names else data.row_word
    names = {"source": source, "update": updates.history.step_noun}
    columns = [key for key in columns if key != "epoch" or updates.history.counts_epochs]
    heading = [str(message(f"column.{names.get(key, key)}")) for key in columns]
    if not len(updates) and write is plain_table:
        yield f"{message('column.no_updates')}\n"
    yield from write(heading, ([row[key] for key in columns] for row in _rows(updates)))


FORMATS: dict[str, Callable[[Updates], Iterator[str]]] = {
    "table": partial(_table, plain_table, _ON_A_TERMINAL),
    "csv": as_csv,
    "json": as_json,
    "latex": partial(_table, latex_table, _ON_PAPER),
    "markdown": partial(_table, markdown_table, _ON_PAPER),
}
FORMAT_OF_SUFFIX = {".csv": "csv", ".json": "json", ".tex": "latex", ".md": "markdown"}

"""Names for runs, for their picture, and for the points in it."""

import re
from collections.abc import Sequence
from dataclasses import fields

from perceptron_viz.data.dataset import Dataset
from perceptron_viz.errors import one_for_each
from perceptron_viz.learn.history import History
from perceptron_viz.words.messages import Message, message
from perceptron_viz.words.text import printable

_LETTERS = "ABCDEFGHJKLM"
_LONGEST_NAME = 24


def run_names(histories: Sequence[History], labels: Sequence[str] | None) -> list[str]:
    """The caller's labels, or else short names that say what differs between the runs."""
    if labels is not None:
        return [printable(label) for label in one_for_each("labels", labels, len(histories))]
    columns = [[run.data.name for run in histories], [run.data.scaling for run in histories]]
    if len(set(columns[0])) == 1:
        columns.append([str(message("count.row", count=len(run.data))) for run in histories])
        columns.append([str(message(f"name.answer.{run.answer.kind}")) for run in histories])
        biases = ["name.bias" if run.settings.bias else "name.no_bias" for run in histories]
        columns.append([str(message(key)) for key in biases])
        for name in (field.name for field in fields(histories[0].settings)):
            if name not in ("pocket", "averaged", "bias"):
                columns.append([f"{name} {getattr(run.settings, name)}" for run in histories])
    differing = [column for column in columns if len(set(column)) > 1]
    return [
        ", ".join(column[index] for column in differing)
        or str(message("name.run", number=index + 1))
        for index in range(len(histories))
    ]


def title_for(histories: Sequence[History], names: Sequence[str]) -> str:
    data = histories[0].data
    if len(histories) == 1:
        return str(message("title.one", data=data.title))
    is_shared = all(run.data.name == data.name for run in histories)
    key = "title.same_data" if is_shared else "title.several"
    return str(message(key, data=data.name, names=tuple(names)))


def has_letters(data: Dataset) -> bool:
    """Few enough points to letter, with no feature or class that is itself such a letter."""
    taken = {*data.feature_names, *data.class_names} & set(_LETTERS)
    return len(data) <= len(_LETTERS) and not taken


def point_name(data: Dataset, row: int) -> Message | str:
    """A letter, or its row. "Line 5" of a file would be confused with the line in the picture."""
    if has_letters(data):
        return _LETTERS[row]
    return message("name.row", count=1, ids=(str(data.row_ids[row]),))


def added_terms(data: Dataset) -> tuple[str, ...]:
    """The features that a lift added, as they are written by hand."""
    added = data.feature_names[data.unlifted.features :]
    return tuple(re.sub(r"\^2$", "²", name).replace("*", "·") for name in added)


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def class_name(data: Dataset, sign: int) -> str:
    name = data.class_names[int(sign > 0)]
    if re.fullmatch(r"[-+]?[\d.]*", name):  # alone, it would read as a tick or a term of a sum
        return str(message("name.class", name=name.replace("-", "−")))
    return short(name)

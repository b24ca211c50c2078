"""Names for runs, for their picture, and for the points in it."""

import re
from collections.abc import Sequence
from dataclasses import fields

from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.shown import (
    class_label,
    feature_labels,
    name_label,
    scaling_label,
    title_label,
)
from perceptron_viz.errors import one_for_each
from perceptron_viz.learn.history import History
from perceptron_viz.words.messages import Message, Phrase, message, translated
from perceptron_viz.words.text import printable

_LETTERS = "ABCDEFGHJKLM"
_MOST_NAMED = 30
_LONGEST_NAME = 24


def run_names(histories: Sequence[History], labels: Sequence[str] | None) -> list[str]:
    """The caller's labels, or else short names that say what differs between the runs."""
    if labels is not None:
        return [printable(label) for label in one_for_each("labels", labels, len(histories))]
    columns: list[list[Phrase]] = [
        [name_label(run.data) for run in histories],
        [scaling_label(run.data) for run in histories],
    ]
    if len({run.data.name for run in histories}) == 1:
        columns.append([message("count.row", count=len(run.data)) for run in histories])
        columns.append([message(f"name.answer.{run.answer.kind}") for run in histories])
        biases = ["name.bias" if run.settings.bias else "name.no_bias" for run in histories]
        columns.append([message(key) for key in biases])
        for name in (field.name for field in fields(histories[0].settings)):
            if name not in ("pocket", "averaged", "bias"):
                columns.append([_setting(run, name) for run in histories])
    differing = [list(map(str, column)) for column in columns if len(set(map(str, column))) > 1]
    return [
        str(message("list.comma")).join(column[index] for column in differing)
        or str(message("name.run", number=index + 1))
        for index in range(len(histories))
    ]


def _setting(history: History, name: str) -> Message:
    value = translated("setting.value", str(getattr(history.settings, name)))
    return message(f"setting.{name}", value=value)


def title_for(histories: Sequence[History], names: Sequence[str]) -> str:
    data = histories[0].data
    if len(histories) == 1:
        return str(message("title.one", data=title_label(data)))
    is_shared = all(run.data.name == data.name for run in histories)
    key = "title.same_data" if is_shared else "title.several"
    return str(message(key, data=name_label(data), names=tuple(names)))


def has_letters(data: Dataset) -> bool:
    """Few enough points to letter, with no feature or class that is itself such a letter."""
    if data.point_names:
        return len(data) <= _MOST_NAMED
    taken = {*data.feature_names, *data.class_names} & set(_LETTERS)
    return len(data) <= len(_LETTERS) and not taken


def point_name(data: Dataset, row: int) -> Phrase:
    """Its name, a letter or its row. A file's "line 5" would be taken for the picture's line."""
    if data.point_names:
        return short(data.point_names[row])
    if has_letters(data):
        return _LETTERS[row]
    return message("name.row", count=1, ids=(str(data.row_ids[row]),))


def added_terms(data: Dataset) -> tuple[str, ...]:
    """The features that a lift added, as they are written by hand."""
    added = feature_labels(data)[data.unlifted.features :]
    return tuple(re.sub(r"\^2$", "²", name).replace("*", "·") for name in added)


def short(name: str) -> str:
    is_whole = len(name) <= _LONGEST_NAME or name.count("$") > 1  # half a formula is none
    return name if is_whole else name[: _LONGEST_NAME - 1] + "…"


def class_name(data: Dataset, sign: int) -> str:
    name = str(class_label(data, sign))
    if re.fullmatch(r"[-+]?[\d.]*", name):  # alone, it would read as a tick or a term of a sum
        return str(message("name.class", name=name.replace("-", "−")))
    return short(name)

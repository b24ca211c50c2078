"""Names for runs, and a title for their picture."""

from collections.abc import Sequence
from dataclasses import fields

from perceptron_viz.base.errors import one_for_each
from perceptron_viz.base.words import printable
from perceptron_viz.core.history import History


def run_names(histories: Sequence[History], labels: Sequence[str] | None) -> list[str]:
    """The caller's labels, or else short names that say what differs between the runs."""
    if labels is not None:
        return [printable(label) for label in one_for_each("labels", labels, len(histories))]
    columns = [[run.data.name for run in histories], [run.data.scaling for run in histories]]
    if len(set(columns[0])) == 1:
        columns.append([f"{len(run.data):,} rows" for run in histories])
        for name in (field.name for field in fields(histories[0].settings)):
            columns.append([f"{name} {getattr(run.settings, name)}" for run in histories])
    differing = [column for column in columns if len(set(column)) > 1]
    return [
        ", ".join(column[index] for column in differing) or f"run {index + 1}"
        for index in range(len(histories))
    ]


def title_for(histories: Sequence[History], names: Sequence[str]) -> str:
    data = histories[0].data
    if len(histories) == 1:
        return f"Perceptron on {data.title}"
    is_shared = all(run.data.name == data.name for run in histories)
    lead = f"Perceptron on {data.name}" if is_shared else "Perceptron"
    return f"{lead}: {(' against ' if len(names) == 2 else ', ').join(names)}"

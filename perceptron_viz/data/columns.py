"""Columns by name and by position."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from perceptron_viz.arrays import Floats
from perceptron_viz.errors import PerceptronVizError, items
from perceptron_viz.words.text import listed, printable

Names = str | Sequence[str | int]


def default_names(features: int) -> list[str]:
    return [f"x{index + 1}" for index in range(features)]


def column_names(X: Any) -> list[str]:
    """A DataFrame's column names, unless they are only its default numbering."""
    columns = list(getattr(X, "columns", []))
    return [] if columns == list(range(len(columns))) else [str(column) for column in columns]


def split_names(names: object, known: Sequence[str] = ()) -> list[str | int]:
    """A list of names from "a,b" or from a list. A `known` name may itself hold a comma."""
    if isinstance(names, str):
        return [names] if names in known else [name.strip() for name in names.split(",")]
    return items("The names", names) if isinstance(names, Iterable) else [str(names)]


def find_column(names: Sequence[str], wanted: str | int) -> int:
    """A column by its name, in any case and with or without its unit, or by its position."""

    def loosely(name: str) -> str:
        return re.sub(r"[\s_-]|^# ", "", name.casefold()) or name

    def without_unit(name: str) -> str:
        return loosely(re.sub(r"[(\[].*[)\]]$", "", name))

    text = str(wanted).strip()
    for spelling in (str, loosely, without_unit) if isinstance(wanted, str) else ():
        matches = [index for index, name in enumerate(names) if spelling(name) == spelling(text)]
        if len(matches) > 1:
            raise PerceptronVizError(f"Two columns are named {text!r}: choose by position.")
        if matches and (spelling is not without_unit or loosely(text) == without_unit(text)):
            return matches[0]
    if re.fullmatch(r"-?\d{1,9}", text) and -len(names) <= int(text) < len(names):
        return int(text) % len(names)
    raise PerceptronVizError(
        f"There is no column {text!r}. The columns, from position 0, are {listed(names, 20)}."
    )


def in_order(points: Floats, names: Sequence[str], wanted: Sequence[str], whose: str) -> Floats:
    """The `wanted` columns: by name where both sides have names, and otherwise by position."""
    names, wanted = list(map(printable, names)), list(wanted)
    if names != wanted and all(names.count(name) == wanted.count(name) == 1 for name in wanted):
        return points[:, [names.index(name) for name in wanted]]
    is_named = names not in ([], wanted, default_names(len(names)))
    if is_named and wanted != default_names(len(wanted)):
        raise PerceptronVizError(
            f"The features of {whose} are {listed(wanted)}, but X has {listed(names)}."
        )
    if points.shape[1] != len(wanted):
        raise PerceptronVizError(
            f"X has {points.shape[1]} features, but {whose} is expecting {len(wanted)} features "
            "as input."
        )
    return points

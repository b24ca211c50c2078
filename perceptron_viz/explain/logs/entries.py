"""A log in whatever form it was kept, as plain arrays with a row for each entry."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import counted, listed

# The names that people give the parts of a log, in lower case and without punctuation.
_NAMES = {
    "w": "w|ws|weights?|coefs?|th|theta|alphas?",
    "b": "b|bs|bias|biases|intercept|th0|theta0",
    "threshold": "thresholds?",
    "misclassified_idx": "misclassifiedidx|row|idx|i",
    "step": "step|update",
    "epoch": "epochs?",
}
_COUNTS = ("misclassified_idx", "step", "epoch")
_ONE_WEIGHT = re.compile(r"(?:w|weights?|coef|theta|alpha)(\d+)")


@dataclass(frozen=True)
class Entries:
    w: Floats  # perhaps with the bias folded in, or as dual coefficients
    b: Floats | None
    rows: Ints  # -1 where the log names none
    numbers: Ints  # the log's own `step`, or else from 1
    epochs: Ints | None
    is_threshold: bool  # whether the log calls b so
    is_one_array: bool  # whether all the entries of w share their memory


def read_entries(log: Any, given: dict[str, Any], features: Sequence[str], rows: int) -> Entries:
    """`given` holds the parts that came as keywords."""
    parts = {} if log is None else _parts(log, features)
    given = {name: part for name, part in given.items() if part is not None}
    if twice := parts.keys() & given.keys():
        raise PerceptronVizError(f"{listed(sorted(twice))} is given both in the log and apart.")
    parts |= given
    if "w" not in parts:
        raise PerceptronVizError("A log needs w: the weights after each update, visit or epoch.")
    try:
        bias = parts.get("b", parts.get("threshold"))
        b = None if bias is None else np.ravel(_numbers(bias))
        w = _table(_numbers(parts["w"]), b, len(features))
        named, steps, epochs = (_counts(parts, name, len(w)) for name in _COUNTS)
    except (TypeError, ValueError) as error:
        if isinstance(error, PerceptronVizError):
            raise
        raise PerceptronVizError("The log's entries must be numbers, in equal shapes.") from None
    if b is not None and len(b) != len(w):
        raise PerceptronVizError(f"The log has {len(w):,} entries of w, but {len(b):,} of b.")
    _check_weights(w if b is None else np.column_stack([w, b]))
    if named.max() > rows:
        raise PerceptronVizError(
            f"The log names row {named.max():,}, but the data has {counted(rows, 'row')}."
        )
    # A step may count within its epoch, and then it is not the entry's number.
    is_numbered = steps[-1] >= 0 and (np.diff(steps) >= 0).all()
    has_epochs = epochs[-1] >= 0
    if (np.diff(epochs) < 0).any() or not (is_numbered or has_epochs or steps[-1] < 0):
        name = "epoch" if has_epochs else "step"
        raise PerceptronVizError(f"The log's {name} goes backwards: give one run, in order.")
    return Entries(
        w,
        b,
        named,
        np.maximum(steps, 0) if is_numbered else np.arange(len(w)) + 1,
        epochs if has_epochs else None,
        "b" not in parts and "threshold" in parts,
        _is_one_array(parts["w"]),
    )


def _counts(parts: dict[str, Any], name: str, entries: int) -> Ints:
    """Whole numbers, with -1 for none. There may be one fewer, since the start has none."""
    values = np.nan_to_num(np.ravel(_numbers(parts.get(name, np.full(entries, -1)))), nan=-1)
    if len(values) not in (entries, entries - 1):
        raise PerceptronVizError(
            f"The log has {entries:,} entries of w, but {len(values):,} of {name}."
        )
    if np.any((values < -1) | (values >= 2**31) | (values != np.floor(values))):
        raise PerceptronVizError(f"The log's {name} must hold whole numbers, from 0 up.")
    return np.pad(values, (entries - len(values), 0), constant_values=-1).astype(np.int64)


def _check_weights(table: Floats) -> None:
    is_usable = np.abs(table) <= limits.MAGNITUDE
    if not is_usable.all():
        entry, column = np.argwhere(~is_usable)[0]
        what = "is missing or NaN" if np.isnan(table[entry, column]) else "has overflowed"
        raise PerceptronVizError(f"Entry {entry + 1:,} of the log has a weight that {what}.")


def _numbers(part: Any) -> Floats:
    is_lazy = isinstance(part, Iterable) and not hasattr(part, "__len__")
    if getattr(part, "dtype", None) == np.dtype(object) or is_lazy:  # such as a Series of arrays
        part = list(part)
    if isinstance(part, list | tuple):  # a start of 0 may come before arrays of shape (1, 1)
        part = [each if np.isscalar(each) or each is None else np.squeeze(each) for each in part]
    return np.array(part, dtype=float)


def _table(w: Floats, b: Floats | None, features: int) -> Floats:
    if not w.size:
        raise PerceptronVizError(
            "The log is empty. If the loop never updates, look at its test: from zero weights "
            "every score is 0, so y*score < 0 is never true. Use <=."
        )
    if w.ndim < 2:
        is_one_entry = w.size != len(b) if b is not None else features > 1 or w.size == 2
        return w.reshape(1, -1) if is_one_entry else w.reshape(-1, 1)
    if w.shape[1:] == (1,) and features > 1:  # one column vector
        return w.T
    return w.reshape(len(w), -1)


def _parts(log: Any, features: Sequence[str]) -> dict[str, Any]:
    if hasattr(log, "coef_"):
        return {"w": np.reshape(log.coef_, (1, -1)), "b": getattr(log, "intercept_", [0])}
    if hasattr(log, "keys"):
        return _named_parts({name: log[name] for name in log}, features)
    if isinstance(log, np.ndarray) and log.dtype != object:
        return {"w": log}
    if not isinstance(log, Iterable):
        raise PerceptronVizError(f"A log is a list, a dict or an array, not {log!r}.")
    entries = list(log)
    if entries and all(isinstance(entry, Mapping) for entry in entries):
        columns = {name: [entry.get(name) for entry in entries] for name in entries[-1]}
        return _named_parts(columns, features)
    if entries and all(map(_is_pair, entries)):
        first, second = zip(*entries, strict=True)
        is_b_first = np.size(first[0]) < np.size(second[0])
        return {"w": second, "b": first} if is_b_first else {"w": first, "b": second}
    if entries and isinstance(entries[0], list | tuple) and len(entries[0]) > 2:
        # Such as (epoch, w, b, errors): b is taken to follow the one vector.
        vectors = [place for place, part in enumerate(entries[0][:-1]) if np.size(part) > 1]
        if len(vectors) == 1:
            return _parts([entry[vectors[0] :][:2] for entry in entries], features)
    if _is_pair(entries) and np.isscalar(entries[1]):  # the final (w, b) alone
        return {"w": [entries[0]], "b": [entries[1]]}
    if _is_pair(entries) and len(entries[0]) == len(entries[1]) and np.ndim(entries[0]) > 1:
        return {"w": entries[0], "b": entries[1]}  # all of w, and all of b
    return {"w": entries}


def _is_pair(entry: Any) -> bool:
    is_two = isinstance(entry, list | tuple) and len(entry) == 2
    return is_two and not all(map(np.isscalar, entry))


def _named_parts(columns: dict[Any, Any], features: Sequence[str]) -> dict[str, Any]:
    """Weights may be one column of vectors, numbered columns, or named after the features."""

    def plain(name: object) -> str:
        return re.sub(r"[\W_]", "", str(name).lower())

    known = {plain(name): column for name, column in columns.items()}
    singles = [known.pop(name) for name in _weight_columns(list(known), list(map(plain, features)))]
    parts = {
        part: known[name]
        for part, pattern in _NAMES.items()
        for name in reversed(known)
        if re.fullmatch(pattern, name)
    }
    if len(singles) == 1 and "w" in parts:  # theta and theta0, or w and w0
        parts.setdefault("b", singles[0])
    elif singles:
        if "w" in parts:  # beside w1 and w2, theta is a threshold
            parts.setdefault("b", parts["w"])
        parts["w"] = np.column_stack(singles)
    if "w" not in parts:
        raise PerceptronVizError(
            f"The log has {listed(columns) or 'nothing'}, but needs w, or w1, w2 and so on, and b."
        )
    return parts


def _weight_columns(names: list[str], features: list[str]) -> list[str]:
    """Columns named after the features come last, since a table may show each visit's x too."""
    numbered = {int(found[1]): found[0] for found in map(_ONE_WEIGHT.fullmatch, names) if found}
    if all(f"w{feature}" in names for feature in features) and len(numbered) <= len(features):
        return [f"w{feature}" for feature in features]
    if numbered or any(re.fullmatch(_NAMES["w"], name) for name in names):
        return [numbered[number] for number in sorted(numbered)]
    return features if {*features} <= {*names} else sorted(filter(str.isdecimal, names), key=int)


def _is_one_array(entries: Any) -> bool:
    if not isinstance(entries, list | tuple) or len(entries) < 2 or np.isscalar(entries[0]):
        return False
    return all(each is entries[0] or np.shares_memory(each, entries[0]) for each in entries)

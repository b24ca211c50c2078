"""A dataset's names as students see them. Only those of the built-in data are translated."""

import re
from unicodedata import normalize

from perceptron_viz.data.dataset import Dataset
from perceptron_viz.words.messages import Phrase, message, translated

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _label(data: Dataset, name: str) -> Phrase:
    if not data.is_builtin:
        return name
    if digits := re.fullmatch(r"digits(\d)(\d)", name):
        return message("builtin.digits", first=digits[1], second=digits[2])
    if exercise := re.fullmatch(r"exercise (\d+)", name):
        return message("builtin.exercise", seed=exercise[1])
    if pixel := re.fullmatch(r"pixel_(\d)_(\d)", name):
        return message("builtin.pixel", row=pixel[1], column=pixel[2])
    return translated("builtin.names", name)


def name_label(data: Dataset) -> Phrase:
    return _label(data, data.name)


def class_label(data: Dataset, sign: int) -> Phrase:
    return _label(data, data.class_names[int(sign > 0)])


def feature_labels(data: Dataset) -> list[str]:
    plain = data.unlifted.feature_names
    points = {re.sub(r"[$_{}]", "", normalize("NFKC", name)) for name in data.point_names[:9]}
    if points.intersection(plain) and all(re.fullmatch(r"x\d+", name) for name in plain):
        # Where the points are x1 and x2, textbooks number the features like this.
        plain = tuple(f"x⁽{name[1:].translate(_SUPERSCRIPTS)}⁾" for name in plain)
    labels = tuple(str(_label(data, name)) for name in plain)
    return [*labels, *(data.lift.added_names(labels) if data.lift else ())]


def unused_labels(data: Dataset) -> tuple[Phrase, ...]:
    return tuple(_label(data, name) for name in data.unused_columns)


def scaling_label(data: Dataset) -> Phrase:
    """All that was done to the features, in order."""
    steps = [translated("name", each) for each in data.scalings]
    if data.lift:
        lift = message("name.lifted", name=translated("name", data.lift.name))
        steps = [*(translated("name", each) for each in data.lift.scalings), lift, *steps]
    label = steps[0] if steps else message("name.raw")
    for step in steps[1:]:
        label = message("name.and_then", first=label, second=step)
    return label


def title_label(data: Dataset) -> Phrase:
    if not (data.scalings or data.lift):
        return name_label(data)
    return message("name.prepared", data=name_label(data), how=scaling_label(data))

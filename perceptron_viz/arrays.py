"""Array types, and two small habits with arrays."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Numbers = NDArray[Any]  # float64, or Python integers and fractions in exact arithmetic
Pixels = NDArray[np.uint32]  # height x width, each RGBA with red in the low byte

ArrayT = TypeVar("ArrayT", bound=NDArray[Any])


def frozen(array: ArrayT) -> ArrayT:
    array.setflags(write=False)
    return array


def any_in_row(values: Numbers) -> Bools:
    return np.asarray(values.any(axis=1))


def spread_sample(count: int, most: int) -> Ints:
    """At most `most` of range(count), ascending, with no stride to alias with an oscillation."""
    if count <= most:
        return np.arange(count)
    edges = np.linspace(0, count, most + 1).astype(np.int64)
    golden_offsets = (np.arange(most) * 0.6180339887498949) % 1
    sample: Ints = edges[:-1] + (golden_offsets * np.diff(edges)).astype(np.int64)
    return sample

"""Array types, and a few small habits with arrays."""

from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Numbers = NDArray[Any]  # float64, or Python integers and fractions in exact arithmetic
Pixels = NDArray[np.uint32]  # height x width, each RGBA with red in the low byte

Values = Any  # one number or truth value, or an array of them
Vector = Any  # an array or a ShortVector, or a stack of arrays that are all treated alike


class ShortVector(list[Any]):
    """A list that can be scaled and added to. For a few numbers it is quicker than an array."""

    def __rmul__(self, factor: Any) -> Any:
        return [factor * value for value in self]

    def __iadd__(self, other: Any) -> Any:  # type: ignore[misc]
        self[:] = map(add, self, other)
        return self


def frozen[ArrayT: NDArray[Any]](array: ArrayT) -> ArrayT:
    array.setflags(write=False)
    return array


def dot(w: Vector, x: Vector) -> Values:
    """The products added strictly left to right, so that every machine rounds alike."""
    if type(w) is not ShortVector:
        sums = np.add.accumulate((w * x).T)
        return sums.item(-1) if sums.ndim == 1 else sums[-1]
    total = position = 0
    for weight in w:
        total += weight * x[position]
        position += 1  # noqa: SIM113 (half the time of enumerate or zip, in the hottest loop)
    return total


def rounding_slack(terms: int) -> float:
    """Times the sum of the products' sizes, this bounds the error of a dot product in any order."""
    return 2 * (terms + 4) * float(np.finfo(float).eps)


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

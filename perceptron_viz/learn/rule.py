"""The perceptron. Training, replay and prediction all ask this file, so try changing it.

A label `y` is -1 or +1. A row `x` has a 1 added at its end, so the last weight in `w` is the
bias b. Without a bias that entry is 0 instead, and b stays at 0.
"""

from collections.abc import Iterable, Iterator, Sequence

from perceptron_viz.arrays import Values, Vector, dot


def score(w: Vector, x: Vector) -> Values:
    """w.x + b. The boundary is where this is 0."""
    return dot(w, x)


def is_mistake(y: Values, score: Values, tie: float = 0, margin: float = 0) -> Values:
    """y * score <= margin. A score right on that edge is forgiven only for the class `tie`."""
    return (y * score < margin) | ((y * score == margin) & (y != tie))


def update(w: Vector, x: Vector, y: Values, eta: float) -> None:
    """Add a positive row to w, or subtract a negative one. So b moves by eta * y."""
    w += eta * y * x


def epoch(
    w: Vector,
    X: Sequence[Vector],
    Y: Sequence[float],
    rows: Iterable[int],
    eta: float,
    tie: float,
    margin: float,
) -> Iterator[int]:
    """Visit each of `rows`, and yield those that cause an update. If none does, it is done."""
    for row in rows:
        x, y = X[row], Y[row]
        if is_mistake(y, score(w, x), tie, margin):
            update(w, x, y, eta)
            yield row


def predict(score: Values, tie: int) -> Values:
    """+1 where that label would be no mistake, and otherwise -1."""
    return 1 - 2 * is_mistake(+1, score, tie)

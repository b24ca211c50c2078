"""What one run shows in one frame. Every number from 0 to 1 here is the progress of a move."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints, spread_sample
from perceptron_viz.learn.history import History


@dataclass(frozen=True, eq=False)
class Samples:
    """States that stand for a fast-forward. Each stands for the stretch that ends at its edge."""

    edges: Floats
    weights: Floats

    @classmethod
    def of(cls, history: History, clock: Ints) -> "Samples":
        """One state at random from each stretch: an even stride would alias with an oscillation."""
        edges = np.unique(clock)
        back = np.random.default_rng(0).random(len(edges)) * np.diff(edges, prepend=edges[0])
        steps = np.minimum(edges - back.astype(np.int64), len(history))
        return cls(edges.astype(float), history.weights(steps))


@dataclass(frozen=True, eq=False)
class Blur:
    """The states between two times on the clock, giving way to the moment's own state."""

    samples: Samples
    start: float
    end: float
    settled: float = 0.0

    def states(self, own: Floats) -> tuple[Floats, Floats]:
        """Weights, and the share of the exposure that each has."""
        edges = self.samples.edges
        first, last = np.searchsorted(edges, [self.start, self.end])
        ends = np.minimum(edges[first : last + 1], self.end)
        # States fade in and out of the exposure, so that none arrives with a jolt.
        along = (ends - self.start) / (self.end - self.start)
        shares = along * along * (3 - 2 * along) * (1 - self.settled)
        shares[1:] -= shares[:-1].copy()
        weights = self.samples.weights[first : last + 1]
        return np.vstack([weights, own]), np.append(shares, self.settled)


@dataclass(frozen=True)
class Moment:
    step: int  # the recorded state whose numbers are on screen
    target: int | None = None  # the state that the line is swinging to
    swing: float = 0.0
    culprit: int | None = None  # the row being corrected
    grown: float = 0.0  # its arrow grows from the origin
    carry: float = 0.0  # and moves to the tip of w
    cleared: float = 0.0  # the old w and that arrow fade
    blur: Blur | None = None
    shown: float = 1.0  # the state fades in over the bare data
    zoom: float = 0.0  # from a view that holds the origin to a close-up
    slide: float = 1.0  # the rows move from their raw places to their centred ones
    proof: float = 0.0  # the hulls fade in
    has_looped: bool = False
    to_answer: bool = False  # the swing is to the pocket's line, or to the average
    tilt: float = 0.0  # the camera leaves its view from above
    rise: float = 0.0  # the rows go up to their lifted heights
    cut: float = 0.0  # a plane passes between them
    edge_on: float = 0.0  # the camera turns until that plane is a line


def at_answer(history: History) -> Moment:
    """A still of the answer. The average is no step's state."""
    step = history.answer.step
    return Moment(len(history), to_answer=True, swing=1) if step is None else Moment(step)


class Pose:
    """The weights behind a moment's picture. All have the bias last."""

    def __init__(self, history: History, moment: Moment) -> None:
        self.history, self.moment = history, moment
        self.states = history.states_between(moment.step, moment.step)[[0, 0]]
        if moment.target is not None:
            self.states[1] = history.states_between(moment.target, moment.target)[0]
        elif moment.to_answer:
            self.states[1] = history.answer.state
        self.old, self.new = history.weights_of(self.states)

    @cached_property
    def exposure(self) -> tuple[Floats, Floats]:
        assert self.moment.blur
        return self.moment.blur.states(self.old)

    @cached_property
    def drawn(self) -> Floats:
        """The line on screen: a recorded state, one between two, or the mean of an exposure."""
        if self.moment.blur:
            weights, shares = self.exposure
            return np.asarray(shares @ weights)
        if self.moment.swing in (0, 1):
            return np.asarray(self.new if self.moment.swing else self.old)
        return np.asarray(self.old + self._along * (self.new - self.old))

    @property
    def is_a_fade(self) -> bool:
        """A line cannot swing from or to a state that has none, or straight through nothing."""
        if self.moment.swing in (0, 1):
            return False
        if not (self.old[:-1].any() and self.new[:-1].any()):
            return True
        old, new = (state / np.abs(state).max() for state in (self.old, self.new))
        return bool(np.allclose(old, -new))

    @cached_property
    def _along(self) -> float:
        """How much of the change has been added, paced so that the line turns steadily."""
        if self.is_a_fade:
            return self.moment.swing
        rows = self.history.signed_rows
        rows = rows[spread_sample(len(rows), 16)]
        # Scores at the rows and at a few places between the origin and them.
        probes = np.vstack([rows, np.diag(np.abs(rows).max(axis=0))[-16:]]) / (
            np.abs(rows).max() or 1
        )
        old, new = (probes @ state for state in (self.old, self.new))
        size = max(np.abs(old).max(), np.abs(new).max(), 1e-300)
        along = np.linspace(0, 1, 400)
        scores = (old + along[:, None] * (new - old)) / size
        scores /= np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-300)
        turned = np.append(0, np.cumsum(np.linalg.norm(np.diff(scores, axis=0), axis=1)))
        effort = turned + 0.6 * along
        return float(np.interp(self.moment.swing * effort[-1], effort, along))

    def wrong(self) -> list[tuple[Ints, float]]:
        """The rows that the line on screen gets wrong, each set with the opacity of its rings."""
        moment, history = self.moment, self.history
        if moment.blur:  # a mean is not a state of the run
            if not moment.blur.settled:
                return []
            return [(np.flatnonzero(history.signed_rows @ self.drawn < 0), moment.blur.settled**2)]
        if moment.swing in (0, 1):
            state = self.states[1:] if moment.swing else self.states[:1]
            return [(self._with_culprit(history.wrong(state)[0]), 1.0)]
        if not self.is_a_fade:
            return [(self._with_culprit(history.signed_rows @ self.drawn < 0), 1.0)]
        before, after = history.wrong(self.states)
        sets = (
            (before & after, 1.0),
            (before & ~after, 1 - moment.swing),
            (after & ~before, moment.swing),
        )
        return [(np.flatnonzero(rows), opacity) for rows, opacity in sets]

    def _with_culprit(self, is_wrong: Bools) -> Ints:
        """With a margin, the row being corrected keeps its own ring until it is past that."""
        row, margin = self.moment.culprit, self.history.settings.update_margin
        if margin and row is not None:
            is_wrong[row] = self.history.signed_rows[row] @ self.drawn <= margin * (1 + 1e-12)
        return np.flatnonzero(is_wrong)

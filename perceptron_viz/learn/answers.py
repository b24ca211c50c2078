"""What a run answers with: its last state, the best that it met, or the mean of them all."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints, Numbers
from perceptron_viz.learn.record import Record


class Answer:
    """The last state. The other kinds of answer choose theirs differently."""

    kind = "last"

    def __init__(self, record: Record) -> None:
        self._record = record

    def __repr__(self) -> str:
        return f"<Answer: {self.kind}, errors {self.errors:,}>"

    def states(self, steps: Ints) -> Numbers:
        """The answer that the run would have given, had it stopped at each of `steps`."""
        return self._record.states(steps)

    @property
    def step(self) -> int | None:
        """The update whose state this is, if it is one."""
        return len(self._record)

    @cached_property
    def state(self) -> Numbers:
        return np.asarray(self.states(np.array([len(self._record)]))[0])

    @property
    def weights(self) -> Floats:
        """With the bias last."""
        return self._record.weights_of(self.state)

    @property
    def w(self) -> Floats:
        return self.weights[:-1]

    @property
    def b(self) -> float:
        return float(self.weights[-1])

    def exact(self) -> tuple[list[Fraction], Fraction]:
        return self._record.fractions_of(self.state)

    @cached_property
    def wrong(self) -> Bools:
        return np.asarray(self._record.wrong(self.state[None])[0])

    @property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @cached_property
    def test_errors(self) -> int | None:
        if not self._record.data.test:
            return None
        return int(self._record.count_errors(self.state[None], test=True)[0])


class Pocket(Answer):
    """The first state with the fewest errors."""

    kind = "pocket"

    def states(self, steps: Ints) -> Numbers:
        best = self._record.best_steps
        return self._record.states(best[np.searchsorted(best, steps, side="right") - 1])

    @property
    def step(self) -> int:
        return self._record.best_step()


class Average(Answer):
    """The mean of the states after every visit, so each counts for as long as it lasted."""

    kind = "average"

    def states(self, steps: Ints) -> Numbers:
        record = self._record
        assert record.visits is not None
        # A state lasts until the visit before the next update, or else until the run ends.
        ends = np.append(record.visits[:-1] - 1, record.visits[-1])
        lasted = np.diff(ends, prepend=0)
        means = record.states(steps)  # they stand where no visit has been made
        total = 0 * record.states([0])
        for first, states in record.chunks(0, int(steps.max(initial=0))):
            weighted = states * lasted[first : first + len(states), None].astype(states.dtype)
            totals = np.add.accumulate(np.concatenate([total, weighted]))[1:]
            here = (first <= steps) & (steps < first + len(states)) & (ends[steps] > 0)
            means[here] = record.mean_of(totals[steps[here] - first], ends[steps[here]])
            total = totals[-1:]
        return means

    @property
    def step(self) -> None:
        return None


def answer_of(record: Record) -> Answer:
    if record.settings.pocket:
        return Pocket(record)
    return Average(record) if record.settings.averaged else Answer(record)

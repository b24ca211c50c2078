"""Every way to read a log under a given loop, the plainest first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

from perceptron_viz.explain.logs import many_updates, rates, single_updates
from perceptron_viz.explain.logs.attempt import Attempt, Trail
from perceptron_viz.explain.logs.layouts import View
from perceptron_viz.explain.logs.loops import RULE, SMOOTH, Loop

Follow = Callable[[Attempt], Trail | None]
Rated = Callable[[Attempt, list[float]], Iterable[Attempt]]
_MOST_SHUFFLED_ROWS = 200
_IN_ORDER = single_updates.each_update, single_updates.each_visit, single_updates.each_restart


class Fitter:
    """A bug is only sought where the log is taken literally, so `views` may be a part of them."""

    def __init__(self, views: Sequence[View], eta: float | None) -> None:
        self.views, self.eta = views, eta
        self._hints = [] if eta is None else [eta, 2 * eta]

    def without(self, *layouts: str) -> "Fitter":
        return Fitter([view for view in self.views if not {*layouts} & {*view.layout}], self.eta)

    def _attempts(self, loop: Loop) -> Iterator[Attempt]:
        for level in range(max((len(view.precisions) for view in self.views), default=0)):
            for view in self.views:
                for precision in view.precisions[level : level + 1]:
                    # Rounding as coarse as the changes would excuse anything, and so shows nothing.
                    error = precision.error(view.states[-1]).max()
                    needed = error * (200 if loop in SMOOTH else 8)
                    if not precision.is_rounded or view.usual_change >= needed:
                        yield Attempt(view, loop, precision, 0.0, view.ties[0])

    def _first_fit(self, loop: Loop, rated: Rated, follows: Sequence[Follow]) -> Iterator[Trail]:
        def trails() -> Iterator[Trail | None]:
            for unrated in self._attempts(loop):
                for attempt in rated(unrated, self._hints):
                    for follow, tie in product(follows, attempt.view.ties):
                        yield follow(replace(attempt, tie=tie))

        return islice(filter(None, trails()), 1)

    def in_order(self, loops: Iterable[Loop]) -> Iterator[Trail]:
        """An entry for each update or visit, with the rows taken in turn."""
        for loop in loops:
            follows = [single_updates.each_visit] if loop.may_not_fire else _IN_ORDER
            yield from self._first_fit(loop, rates.from_single_updates, follows)

    def any_order(self, loops: Iterable[Loop]) -> Iterator[Trail]:
        for loop in (loop for loop in loops if loop.visits == RULE.visits):
            yield from self._first_fit(loop, rates.from_single_updates, [single_updates.any_order])

    def epochs(self, loops: Iterable[Loop]) -> Iterator[Trail]:
        for loop in (loop for loop in loops if not (loop.may_not_fire or loop.has_free_rate)):
            follow = partial(many_updates.each_epoch, effort=many_updates.Effort(6_000))
            yield from self._first_fit(loop, rates.from_epochs, [follow])

    def shuffled_epochs(self) -> Iterator[Trail]:
        if len(self.views[0].X) > _MOST_SHUFFLED_ROWS:
            return iter(())
        follow = partial(many_updates.shuffled_epochs, effort=many_updates.Effort(4_000))
        return self._first_fit(RULE, rates.likely, [follow])

    def batches(self, loops: Iterable[Loop]) -> Iterator[Trail]:
        for loop in loops:
            yield from self._first_fit(loop, lambda attempt, _: [attempt], [many_updates.batch])

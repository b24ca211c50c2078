"""`exercise`: a fresh small problem for each seed."""

import random
from dataclasses import replace

from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import make_dataset
from perceptron_viz.errors import PerceptronVizError, whole_number
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.training import train

_POINTS, _REACH = 4, 4
_UPDATES, _MOST_EPOCHS = range(4, 8), 4
_TRIES = 20_000


def exercise(seed: int, **options: object) -> Dataset:
    """Four whole-number points on which the rule converges in 4 to 7 updates and 3 or 4 epochs.

    `options` are those of `ObservablePerceptron` that the students will use. A shuffled order
    takes this seed too.
    """
    # Only `random()` itself is promised to give the same numbers in every Python.
    draw = random.Random(whole_number("seed", seed, 0)).random
    given = Settings(seed=seed, **options)  # type: ignore[arg-type]
    most_epochs = _UPDATES.stop if given.restarts else _MOST_EPOCHS
    settings = replace(given, exact=True, max_epochs=most_epochs, max_updates=None, patience=None)
    for _ in range(_TRIES):
        points = [
            tuple(int(draw() * (2 * _REACH + 1)) - _REACH for _ in "xy") for _ in range(_POINTS)
        ]
        labels = sorted([1, -1] * (_POINTS // 2), key=lambda _: draw())
        if len(set(points)) < _POINTS or (0, 0) in points:
            continue
        data = replace(make_dataset(points, labels, name=f"exercise {seed}"), is_builtin=True)
        run = train(data, settings)
        if run.converged and len(run) in _UPDATES and run.epochs >= 3:
            return data
    raise PerceptronVizError("With these options, no small problem converges in a few updates.")

"""Trial runs, which turn advice into measurements."""

import math
from dataclasses import replace
from typing import Any

from perceptron_viz import limits
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.learn.history import History
from perceptron_viz.learn.stopping import default_budget
from perceptron_viz.learn.training import train
from perceptron_viz.words.messages import Message, claim

TRIAL_CELLS = 200_000_000


def trial_of(history: History, data: Dataset, **changes: Any) -> History:
    """The same settings on `data`, with a budget in proportion to the run itself."""
    epochs = max(min(history.epochs, limits.DEFAULT_UPDATES), TRIAL_CELLS // data.X.size, 5)
    budget: dict[str, Any] = {"max_updates": limits.DEFAULT_UPDATES, "max_epochs": epochs}
    plain: dict[str, Any] = {
        "pocket": False,
        "averaged": False,
        "patience": None,
        "time_limit": None,
    }
    return train(data, replace(history.settings, **(budget | plain | changes)))


def more_budget(history: History, trial: History) -> Message | None:
    """Said where the run's own limits might stop it before it got as far as the trial."""
    settings, data = history.settings, trial.data
    updates, epochs = settings.max_updates, settings.max_epochs
    if not settings.has_budget:
        updates, epochs = default_budget(settings, len(data), data.features + 1)
    is_too_long = (
        len(trial) > (updates or math.inf)
        or trial.epochs > min(epochs or math.inf, settings.patience or math.inf)
        or (settings.time_limit and len(trial) > len(history))
    )
    return claim(
        trial.converged and is_too_long,
        "advice.lift_budget",
        updates=len(trial),
        epochs=trial.epochs,
    )


def run_on(history: History) -> History | None:
    """This run with more time, if that converges."""
    if history.is_imported or history.stop_reason == "default_budget":
        return None
    if len(history) >= limits.DEFAULT_UPDATES:
        return None
    trial = trial_of(history, history.data)
    return trial if trial.converged else None

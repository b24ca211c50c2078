"""Trial runs, which turn advice into measurements."""

from dataclasses import replace
from typing import Any

from perceptron_viz import limits
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.learn.history import History
from perceptron_viz.learn.training import train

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


def run_on(history: History) -> History | None:
    """This run with more time, if that converges."""
    if history.is_imported or history.stop_reason == "default_budget":
        return None
    if len(history) >= limits.DEFAULT_UPDATES:
        return None
    trial = trial_of(history, history.data)
    return trial if trial.converged else None

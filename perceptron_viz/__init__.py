"""See why a perceptron does what it does.

Names load on first use, so importing the package costs neither matplotlib nor SciPy.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from perceptron_viz import datasets
    from perceptron_viz.animation import Animation, animate
    from perceptron_viz.data.dataset import Dataset
    from perceptron_viz.data.inputs import make_dataset
    from perceptron_viz.data.tables.load import load_table
    from perceptron_viz.data.tables.second_table import load_test_table
    from perceptron_viz.decks import save_deck
    from perceptron_viz.draw.theme import Theme
    from perceptron_viz.errors import PerceptronVizError
    from perceptron_viz.explain.advice import Advice
    from perceptron_viz.explain.audit import Audit, audit
    from perceptron_viz.explain.diagnosis import Diagnosis, diagnose
    from perceptron_viz.explain.logs.importing import import_run
    from perceptron_viz.formats.deck import Slide
    from perceptron_viz.learn.answers import Answer
    from perceptron_viz.learn.history import History
    from perceptron_viz.learn.model import ObservablePerceptron
    from perceptron_viz.learn.updates import Update
    from perceptron_viz.plots import (
        Plot,
        plot_boundary,
        plot_cycle,
        plot_envelope,
        plot_errors,
        plot_filmstrip,
        plot_margin,
        plot_points,
        plot_staircase,
        plot_updates_per_epoch,
        plot_weight_norm,
        plot_weight_space,
    )
    from perceptron_viz.teaching.exercise import exercise
    from perceptron_viz.teaching.lecture import lecture
    from perceptron_viz.teaching.worksheet import worksheet
    from perceptron_viz.web.inspector import Inspector, inspector

__version__ = "0.3.0"

_NAMES_BY_MODULE = {
    "animation": "Animation animate",
    "data.dataset": "Dataset",
    "data.inputs": "make_dataset",
    "data.tables.load": "load_table",
    "data.tables.second_table": "load_test_table",
    "draw.theme": "Theme",
    "errors": "PerceptronVizError",
    "explain.advice": "Advice",
    "explain.audit": "Audit audit",
    "explain.diagnosis": "Diagnosis diagnose",
    "explain.logs.importing": "import_run",
    "decks": "save_deck",
    "formats.deck": "Slide",
    "learn.answers": "Answer",
    "learn.history": "History",
    "learn.model": "ObservablePerceptron",
    "learn.updates": "Update",
    "plots": "Plot plot_boundary plot_cycle plot_envelope plot_errors plot_filmstrip "
    "plot_margin plot_points plot_staircase plot_updates_per_epoch plot_weight_norm "
    "plot_weight_space",
    "teaching.exercise": "exercise",
    "teaching.lecture": "lecture",
    "teaching.worksheet": "worksheet",
    "web.inspector": "Inspector inspector",
}
_HOMES = {name: home for home, names in _NAMES_BY_MODULE.items() for name in names.split()}
__all__ = [
    "Advice",
    "Animation",
    "Answer",
    "Audit",
    "Dataset",
    "Diagnosis",
    "History",
    "Inspector",
    "ObservablePerceptron",
    "PerceptronVizError",
    "Plot",
    "Slide",
    "Theme",
    "Update",
    "animate",
    "audit",
    "datasets",
    "diagnose",
    "exercise",
    "import_run",
    "inspector",
    "lecture",
    "load_table",
    "load_test_table",
    "make_dataset",
    "plot_boundary",
    "plot_cycle",
    "plot_envelope",
    "plot_errors",
    "plot_filmstrip",
    "plot_margin",
    "plot_points",
    "plot_staircase",
    "plot_updates_per_epoch",
    "plot_weight_norm",
    "plot_weight_space",
    "save_deck",
    "worksheet",
]


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return importlib.import_module(f"{__name__}.datasets")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)

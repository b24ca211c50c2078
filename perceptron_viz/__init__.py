"""See why a perceptron does what it does.

Names load on first use, so importing the package costs neither matplotlib nor SciPy.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from perceptron_viz import datasets as datasets
    from perceptron_viz.animation import animate as animate
    from perceptron_viz.data.dataset import Dataset as Dataset
    from perceptron_viz.data.inputs import make_dataset as make_dataset
    from perceptron_viz.data.tables.load import load_table as load_table
    from perceptron_viz.errors import PerceptronVizError as PerceptronVizError
    from perceptron_viz.explain.audit import audit as audit
    from perceptron_viz.explain.diagnosis import diagnose as diagnose
    from perceptron_viz.explain.logs import import_run as import_run
    from perceptron_viz.formats.deck import Slide as Slide
    from perceptron_viz.formats.deck import save_deck as save_deck
    from perceptron_viz.learn.history import History as History
    from perceptron_viz.learn.model import ObservablePerceptron as ObservablePerceptron
    from perceptron_viz.plots import plot_boundary as plot_boundary
    from perceptron_viz.plots import plot_cycle as plot_cycle
    from perceptron_viz.plots import plot_envelope as plot_envelope
    from perceptron_viz.plots import plot_errors as plot_errors
    from perceptron_viz.plots import plot_filmstrip as plot_filmstrip
    from perceptron_viz.plots import plot_margin as plot_margin
    from perceptron_viz.plots import plot_staircase as plot_staircase
    from perceptron_viz.plots import plot_updates_per_epoch as plot_updates_per_epoch
    from perceptron_viz.plots import plot_weight_norm as plot_weight_norm
    from perceptron_viz.web.inspector import inspector as inspector

__version__ = "0.1.0"

_NAMES_BY_MODULE = {
    "explain.audit": "audit",
    "explain.diagnosis": "diagnose",
    "explain.logs": "import_run",
    "animation": "animate",
    "web.inspector": "inspector",
    "plots": "plot_boundary plot_cycle plot_envelope plot_errors plot_filmstrip plot_margin "
    "plot_staircase plot_updates_per_epoch plot_weight_norm",
    "errors": "PerceptronVizError",
    "data.dataset": "Dataset",
    "learn.history": "History",
    "data.inputs": "make_dataset",
    "learn.model": "ObservablePerceptron",
    "formats.deck": "Slide save_deck",
    "data.tables.load": "load_table",
}
_HOMES = {name: home for home, names in _NAMES_BY_MODULE.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return importlib.import_module(f"{__name__}.datasets")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*_HOMES, "datasets"])

"""The panels by name."""

from collections.abc import Callable
from dataclasses import replace

from perceptron_viz.draw.views import plane_for
from perceptron_viz.panels import traces
from perceptron_viz.panels.boundary import BoundaryPanel
from perceptron_viz.panels.distance import DistancePanel
from perceptron_viz.panels.images import PixelsPanel
from perceptron_viz.panels.ledger import LapPanel, SumPanel
from perceptron_viz.panels.lift import LiftPanel
from perceptron_viz.panels.lifted_rows import LiftedRowsPanel
from perceptron_viz.panels.panel import Panel, Setting
from perceptron_viz.panels.path import PathPanel
from perceptron_viz.panels.ring import RingPanel
from perceptron_viz.panels.weight_space import WeightSpacePanel


def rows_panel(setting: Setting) -> BoundaryPanel | DistancePanel:
    """The picture of the rows that suits the view and the number of features."""
    plane = plane_for(setting.run.history.data, setting.view)
    return BoundaryPanel(setting, plane) if plane else DistancePanel(setting)


PANELS: dict[str, Callable[[Setting], Panel]] = {
    "boundary": rows_panel,
    "distance": lambda setting: DistancePanel(replace(setting, view="distance")),
    "pixels": PixelsPanel,
    "sum": SumPanel,
    "cycle": RingPanel,
    "lap": LapPanel,
    "path": PathPanel,
    "norm": traces.NormPanel,
    "errors": traces.errors_panel,
    "epochs": traces.epochs_panel,
    "envelope": traces.EnvelopePanel,
    "weights": WeightSpacePanel,
    "lift": LiftPanel,
    "lifted": LiftedRowsPanel,
}

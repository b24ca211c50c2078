"""The film of a lift: the points rise, a plane cuts them, and the cut falls back as a curve."""

from dataclasses import replace
from typing import Any

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.story import captions
from perceptron_viz.story.moments import at_answer
from perceptron_viz.story.moves import Frame, Move, Phase, eased, still

FEW_ROWS = 6  # so few that each is named, and listed with its numbers


def script(found: Diagnosis, hold: float) -> list[Move]:
    lift = found.history.data.lift
    if not lift or lift.features != 2:
        raise PerceptronVizError(
            "The film of a lift needs two features and a lift, as in --dataset xor --lift product."
        )

    companion = "lifted" if found.samples <= FEW_ROWS and found.features == 3 else ""

    def frame(part: str, phase: Phase, **state: Any) -> Frame:
        moment = replace(at_answer(found.history), **{"shown": 0, **state})
        return Frame(phase, (moment,), captions.lift(found, part), companion, found.updates)

    risen = frame("rise", "lift", tilt=1, rise=1)
    cut = frame("cut", "lift", tilt=1, rise=1, cut=1)
    edge_on = frame("edge", "lift", tilt=1, rise=1, cut=1, edge_on=1)
    curved = frame("fall", "lift", tilt=1, rise=1, cut=1, shown=1)
    answer = frame("answer", "closing", shown=1)
    return [
        still(frame("flat", "opening"), 2.8, rank=4),
        eased(frame("rise", "lift"), 0.8, tilt=(0, 1)),
        eased(risen, 1.0, rise=(0, 1)),
        still(risen, 1.8, rank=2),
        eased(cut, 0.6, cut=(0, 1)),
        still(cut, 2.8, rank=3),
        eased(edge_on, 0.6, edge_on=(0, 1)),
        still(edge_on, 2.4, rank=3),
        eased(replace(cut, caption=curved.caption), 0.5, edge_on=(1, 0)),
        eased(curved, 0.4, shown=(0, 1)),
        still(curved, 2.0, rank=2),
        eased(curved, 1.0, rise=(1, 0), cut=(1, 0)),
        eased(answer, 0.8, tilt=(1, 0)),
        still(answer, hold, rank=5),
    ]

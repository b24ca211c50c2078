"""The parts that every film is put together from: an update, and a fast-forward."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.learn.history import History
from perceptron_viz.story.captions import Caption
from perceptron_viz.story.moments import Blur, Moment, Samples
from perceptron_viz.story.moves import Frame, Move, Phase, ease, eased, still

_SAMPLES = 1200  # over a whole fast-forward
_SHUTTER = 0.14  # the part of a fast-forward that one frame takes in
_SHORTEST_EXPOSURE = 150  # updates; with fewer, one state's share is large enough to flicker


def at_rest(frame: Frame, histories: Sequence[History], step: int) -> Frame:
    """A run that has ended stays at its end."""
    return replace(frame, moments=tuple(Moment(min(step, len(run))) for run in histories))


def update(frame: Frame, histories: Sequence[History], step: int, pace: float) -> list[Move]:
    """The wrong point, its arrow's way to the tip of w, the swing, and a rest. About 4 s at 1."""

    def stage(phase: Phase, grown: float = 0, carry: float = 0, swing: float = 0) -> Frame:
        moments = tuple(
            Moment(step - 1, step, swing, run.row_of(step), grown, carry)
            if step <= len(run)
            else Moment(len(run))
            for run in histories
        )
        return replace(frame, phase=phase, moments=moments)

    done = stage("result", grown=1, carry=1, swing=1)
    if all(step > len(run) or run.row_of(step) is None for run in histories):
        return [
            eased(stage("sweep"), 0.7 * pace, swing=(0, 1)),
            still(stage("result", swing=1), pace, rank=2),
        ]
    return [
        still(stage("mistake"), 0.9 * pace**2),
        eased(stage("mistake"), 0.4 * pace, grown=(0, 1)),
        eased(stage("mistake", grown=1), 0.6 * pace, carry=(0, 1)),
        eased(stage("sweep", grown=1, carry=1), 0.9 * max(pace, 0.6), swing=(0, 1)),
        still(done, 1.0 * pace**2, rank=2),
        eased(done, 0.16, cleared=(0, 1)),
    ]


def fast_forward(
    frame: Frame,
    captions: Sequence[Caption],
    ending: Caption,
    histories: Sequence[History],
    span: tuple[int, int],
) -> list[Move]:
    """A long exposure from the state at one step to that at another, then the lock-in."""
    first, last = span
    count = last - first
    most_samples = min(_SAMPLES, max(100, 1_000_000 // histories[0].data.features))
    ticks = np.round(_clock(np.linspace(0, 1, most_samples), span)).astype(np.int64)
    samples = [Samples.of(run, ticks) for run in histories]
    shortest = min(_SHORTEST_EXPOSURE, max(3, count / 5))

    def frame_at(progress: float, settled: float = 0) -> Frame:
        start, end = _clock(np.array([max(0, progress - _SHUTTER), progress]), span).tolist()
        start = min(start, end - shortest)
        moments = []
        for run, sampled in zip(histories, samples, strict=True):
            is_running = max(start, first) < len(run)
            blur = Blur(sampled, start, end, settled) if is_running else None
            moments.append(Moment(min(int(end), len(run)), blur=blur))
        caption = captions[min(int(progress * len(captions)), len(captions) - 1)]
        return replace(
            frame, phase="fast", moments=tuple(moments), caption=caption, update=int(end)
        )

    seconds = float(np.interp(np.log10(count), [1.3, 4], [4.5, 8]))
    return [
        Move(frame_at, seconds, is_elastic=True),
        Move(lambda progress: replace(frame_at(1, ease(progress)), caption=ending), 0.8),
    ]


def _clock(progress: Floats, span: tuple[int, int]) -> Floats:
    """It speeds up gradually, and slows down for the end."""
    return span[0] + (span[1] - span[0]) * progress * progress * (3 - 2 * progress)

"""The film of two to four runs side by side, on one clock."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_viz.explain.causes import have_one_scale
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.learn.history import History
from perceptron_viz.story import captions, chapters
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.moves import Frame, Move, ease, eased, still


def slides(history: History, among: Sequence[History]) -> bool:
    """Whether this run's points are those of a raw run in the race, moved to the origin."""
    data = history.data
    raw = [run.data for run in among if not run.data.is_scaled]
    is_centred = data.scalings == ("centred",) and data.features <= 2
    return is_centred and any(np.array_equal(other.raw, data.raw) for other in raw)


def script(
    runs: Sequence[Diagnosis],
    names: Sequence[str],
    window: tuple[int, int] | None,
    told: int,
    hold: float,
) -> list[Move]:
    histories = [run.history for run in runs]
    total = max(map(len, histories))
    first, last = window or (1, total)
    has_slide = any(slides(run, histories) for run in histories)
    bare = tuple(Moment(min(first - 1, len(run)), shown=0, slide=0) for run in histories)
    opening = Frame("opening", bare, captions.race_question(runs, has_slide), update=first - 1)
    moves = [still(opening, 2.8, rank=4)]
    start = chapters.at_rest(opening, histories, first - 1)
    if has_slide:
        start = replace(start, caption=captions.centring())
        moves.append(eased(replace(opening, caption=start.caption), 1.6, slide=(0, 1)))
    moves += [eased(start, 0.3, shown=(0, 1)), still(start, 1.6 if has_slide else 0.2, rank=3)]

    steps = range(first, min(first + told, last + 1))
    for place, step in enumerate(steps):
        frame = replace(start, caption=captions.race_update(runs, step), update=step)
        moves += chapters.update(frame, histories, step, 0.85 if place < 2 else 0.55)
    ending = captions.race_answer(runs, names)
    if last < total:
        ending = captions.race_window(last)
    if steps.stop <= last:
        span = steps.stop - 1, last
        said = captions.race_fast(runs, names, span)
        moves += chapters.fast_forward(start, said, ending, histories, span)
    answer = replace(start, phase="closing", caption=ending, update=last)
    answer = chapters.at_rest(answer, histories, last)
    leaving = [last == total and captions.ends_elsewhere(run) for run in histories]

    def at_answers(progress: float) -> Frame:
        moments = tuple(
            replace(moment, to_answer=True, swing=ease(progress)) if leaves else moment
            for moment, leaves in zip(answer.moments, leaving, strict=True)
        )
        return replace(answer, moments=moments)

    if any(leaving):
        moves.append(Move(at_answers, 1.0))
    return [*moves, still(at_answers(1), hold, rank=5)]


def on_one_scale(runs: Sequence[Diagnosis]) -> Sequence[Diagnosis]:
    """The runs, if their features are the same ones in the same units, and otherwise none."""
    first = runs[0].history.data
    are_alike = all(
        run.history.data.feature_names == first.feature_names
        and run.history.data.name == first.name
        and have_one_scale(run.history.data, first)
        for run in runs
    )
    return runs if are_alike and len(runs) > 1 else ()

"""The storyboard: every frame's moments, words and duration, before anything is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from perceptron_viz import limits
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.learn.spans import Span
from perceptron_viz.picture_options import frame_count, hold_seconds, playing_speed, story_name
from perceptron_viz.story import lifting, race, single
from perceptron_viz.story.moves import Frame, Move, film, frames_wanted
from perceptron_viz.story.names import run_names
from perceptron_viz.story.rewording import Rewording, Texts

DEFAULT_FRAMES = 1000  # Google Slides is reported to refuse a GIF with more
_MOST_TOLD = 20  # a run of up to this many updates is told one by one
_FIRST_TOLD = 3
_LEAST_SMOOTHNESS = 0.3  # the part of their frames below which moves no longer read as motion
_ANSWER_FIRST_MS = 2000


@dataclass(frozen=True)
class Storyboard:
    runs: tuple[Diagnosis, ...]
    names: tuple[str, ...]
    frames: tuple[Frame, ...]
    story: str = "run"

    @property
    def answer_index(self) -> int:
        return max(index for index, frame in enumerate(self.frames) if frame.phase == "closing")

    @property
    def resting_indices(self) -> list[int]:
        """Where the film waits and, for words that pass while it moves, the end of those."""
        chosen: list[int] = []
        for _, group in groupby(range(len(self.frames)), lambda index: self.frames[index].caption):
            told = [index for index in group if self.frames[index].phase != "return"]
            chosen += [index for index in told if self.frames[index].is_resting] or told[-1:]
        return chosen


def storyboard(
    runs: Sequence[Diagnosis],
    *,
    frames: int | None = None,
    updates: Span = None,
    speed: float = 1.0,
    hold: float = 5.0,
    loop: bool = True,
    answer_first: bool = False,
    labels: Sequence[str] | None = None,
    story: str = "run",
    captions: Texts | bool = True,
    headlines: Texts | None = None,
    is_gif: bool = True,
) -> Storyboard:
    story = story_name(story)
    if story == "lift" and (len(runs) > 1 or updates is not None):
        raise PerceptronVizError("The film of a lift takes one whole run.")
    histories = [run.history for run in runs]
    names, speed, hold = run_names(histories, labels), playing_speed(speed), hold_seconds(hold)
    first, last = max(histories, key=len).span(updates)
    window, count = None if updates is None else (first, last), last - first + 1
    words = Rewording.of(captions, headlines)
    for step in words.steps:
        max(histories, key=len).span((step, step))  # refuses an update that the run does not have
    if frames is not None:
        most = frame_count(frames)
    else:
        most = _frames_for_each(count) if window and not is_gif else DEFAULT_FRAMES
    answer_first = bool(answer_first) and most > 2
    most -= answer_first

    def script(told: int) -> list[Move]:
        if story == "lift":
            return lifting.script(runs[0], hold)
        if len(runs) > 1:
            return race.script(runs, names, window, told, hold)
        return single.script(runs[0], window, told, hold, loop and not answer_first)

    if len(runs) == 1 and not window and single.has_ring(runs[0]):
        count = runs[0].cycle_lead_in or 0
    if (window or count <= _MOST_TOLD) and 2 * count + 3 <= most:
        moves = script(count)
    else:
        for told in range(_FIRST_TOLD - (len(runs) > 1), -1, -1):
            moves = script(told)
            if (
                _LEAST_SMOOTHNESS * sum(frames_wanted(move, max(speed, 1)) for move in moves)
                <= most
            ):
                break
    told_frames = film(moves, most, speed, words, fill=frames is not None)
    board = Storyboard(tuple(runs), tuple(names), tuple(told_frames), story)
    answer = replace(told_frames[board.answer_index], milliseconds=10 * round(hold * 100))
    told_frames[board.answer_index] = answer
    if answer_first:
        told_frames.insert(0, replace(answer, phase="opening", milliseconds=_ANSWER_FIRST_MS))
    return replace(board, frames=tuple(told_frames))


def _frames_for_each(count: int) -> int:
    if 2 * count + 3 > limits.FRAMES:
        raise PerceptronVizError(
            f"{count:,} updates, one by one, need more than the limit of {limits.FRAMES:,} frames. "
            "Choose fewer updates, or set frames to fast-forward through them."
        )
    return max(2 * count + 3, DEFAULT_FRAMES)

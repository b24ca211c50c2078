"""A film is a sequence of short moves. This gives each its frames and their durations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any, Literal

import numpy as np

from perceptron_viz.story.captions import Caption
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.rewording import Rewording

Phase = Literal["opening", "mistake", "sweep", "result", "fast", "lift", "closing", "return"]

FRAME_MS = 40
SHORTEST_MS = 20  # browsers play a shorter GIF delay as 100 ms
_READING_MS = 1500
_LONG_MOVE = 500  # frames; a longer one plays at 50 a second


@dataclass(frozen=True)
class Frame:
    phase: Phase
    moments: tuple[Moment, ...]  # one for each run
    caption: Caption
    companion: str = ""  # the panel beside the picture, unless the viewer chose one
    update: int = 0  # what the counter shows
    veil: float = 0.0  # how far the words and the companion have faded
    milliseconds: int = 0
    is_resting: bool = False  # the film waits here, so a PDF gives it a page


@dataclass(frozen=True)
class Move:
    """`frame_at` gives the frame at a progress from 0 to 1. A still is asked only for 1."""

    frame_at: Callable[[float], Frame]
    seconds: float
    is_still: bool = False
    is_elastic: bool = False  # takes any frames that the caller's limit leaves over
    rank: int = 1  # of a still: with too few frames for all, the highest are kept


def still(frame: Frame, seconds: float, rank: int = 1) -> Move:
    return Move(lambda _: frame, seconds, is_still=True, rank=rank)


def eased(frame: Frame, seconds: float, **changes: tuple[float, float]) -> Move:
    """Each named number of every run's moment goes smoothly from one value to another."""

    def frame_at(progress: float) -> Frame:
        part = ease(progress)
        now: dict[str, Any] = {
            name: old + part * (new - old) for name, (old, new) in changes.items()
        }
        return replace(frame, moments=tuple(replace(m, **now) for m in frame.moments))

    return Move(frame_at, seconds)


def ease(progress: float) -> float:
    return progress * progress * (3 - 2 * progress)


def frames_wanted(move: Move, speed: float) -> int:
    return 1 if move.is_still else max(1, round(1000 * move.seconds / speed / FRAME_MS))


def film(
    moves: Sequence[Move], most: int, speed: float, words: Rewording, *, fill: bool
) -> list[Frame]:
    """At most `most` frames. With too few, moves get quicker rather than jerkier."""
    frames: list[Frame] = []
    for move, count in zip(moves, _shared_frames(moves, most, speed, fill), strict=True):
        if move.is_still:
            milliseconds = 1000 * move.seconds / speed
        elif count > _LONG_MOVE and speed >= 1:
            milliseconds = SHORTEST_MS
        else:
            cut = frames_wanted(move, speed) / max(count, 1)
            milliseconds = FRAME_MS * min(max(cut, 1), max(1 / speed, 1))
        on_grid = max(SHORTEST_MS, FRAME_MS * round(milliseconds / FRAME_MS))
        # A move's last frame is left to the still or the move that starts from there.
        steps = [1.0] if move.is_still else np.arange(1, count + 1) / (count + 1)
        timing: Any = {"milliseconds": on_grid, "is_resting": move.is_still}
        frames += [replace(move.frame_at(float(at)), **timing) for at in steps[:count]]
    words.check_used(frame.caption for frame in frames)
    reworded = cache(words.applied)
    frames = [replace(frame, caption=reworded(frame.caption)) for frame in frames]
    return _readable(frames, words, speed)


def _shared_frames(moves: Sequence[Move], most: int, speed: float, fill: bool) -> list[int]:
    stills = [index for index, move in enumerate(moves) if move.is_still]
    kept = set(sorted(stills, key=lambda index: -moves[index].rank)[:most])
    wanted = np.array([0 if move.is_still else frames_wanted(move, speed) for move in moves])
    spare = most - len(kept)
    if wanted.sum() > spare:
        wanted = np.diff(np.round(np.cumsum(wanted) * spare / wanted.sum()), prepend=0).astype(int)
    elif fill and (elastic := [index for index, move in enumerate(moves) if move.is_elastic]):
        wanted[elastic[0]] += spare - wanted.sum()
    return [int(count) + (index in kept) for index, count in enumerate(wanted)]


def _readable(frames: list[Frame], words: Rewording, speed: float) -> list[Frame]:
    """A caption that would pass too quickly waits on its last frame."""
    result = []
    for caption, group in groupby(frames, key=lambda frame: frame.caption):
        *others, last = group
        least_ms = max(_READING_MS, words.reading_ms(caption)) / speed
        missing = least_ms - last.milliseconds - sum(frame.milliseconds for frame in others)
        wait = 0 if last.phase == "return" else FRAME_MS * max(0, int(np.ceil(missing / FRAME_MS)))
        result += [*others, replace(last, milliseconds=last.milliseconds + wait)]
    return result

"""What every encoder is given, and the steps that they share."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.arrays import Bools, Ints, Pixels

RUN = 8  # pixels; as many as one comparison of their flags covers


@dataclass(frozen=True)
class FrameStream:
    frames: Iterable[Pixels]  # each is valid only until the next is taken
    milliseconds: Sequence[int]  # multiples of 10, and at least 20
    size: tuple[int, int]
    loop: bool
    palette: NDArray[np.uint8]  # at most 255 RGB colours that suit the frames


@dataclass(frozen=True)
class Change:
    """What differs from the frame before, as runs of eight pixels counted along the rows."""

    runs: Ints
    values: NDArray[Any]  # a row for each run
    differs: Bools

    def patch(self, size: tuple[int, int], align: int = 1) -> tuple[int, int, NDArray[Any]]:
        """The left, the top and the pixels of a box around it, with 0 where nothing changed."""
        changed, width = self.values * self.differs, size[0]
        if not changed.any():
            return 0, 0, np.zeros((1, 1), dtype=changed.dtype)
        starts = self.runs * RUN
        columns = starts % width
        left, right = int(columns.min()) // align * align, int(columns.max()) + RUN
        if right > width:  # a run goes on into the next row
            left, right = 0, width
        top = int(starts[0]) // width // align * align
        height = min(int(starts[-1] + RUN - 1) // width + 1, size[1]) - top
        first = top * width // RUN
        runs = np.zeros((-(-(top + height) * width // RUN) - first, RUN), dtype=changed.dtype)
        _whole(runs)[self.runs - first] = _whole(changed)
        rows = runs.reshape(-1)[top * width % RUN :][: height * width].reshape(height, width)
        return left, top, rows[:, left:right]


def _whole(runs: NDArray[Any]) -> NDArray[Any]:
    """Each run as one item, which NumPy moves far faster than a row."""
    return runs.view(f"V{RUN * runs.itemsize}")[:, 0]


def overwrite(runs: NDArray[Any], which: Ints, values: NDArray[Any]) -> NDArray[Any]:
    """Put `values` into those runs, and return what they held."""
    before: NDArray[Any] = runs.take(which, axis=0)
    _whole(runs)[which] = _whole(values)
    return before


def in_runs(flat: NDArray[Any]) -> NDArray[Any]:
    return (np.pad(flat, (0, -len(flat) % RUN)) if len(flat) % RUN else flat).reshape(-1, RUN)


def changes(frames: Iterable[Pixels]) -> Iterator[Change]:
    previous: Pixels | None = None
    for frame in frames:
        pixels = in_runs(frame.reshape(-1))
        if previous is None:
            previous, differs = np.zeros_like(pixels), np.empty((len(pixels), RUN // 2), bool)
        # Two pixels are compared at a time, and then the four answers for a run.
        np.not_equal(pixels.view(np.uint64), previous.view(np.uint64), out=differs)
        runs = np.flatnonzero(differs.view(np.uint32) != 0)
        values = pixels.take(runs, axis=0)
        yield Change(runs, values, values != overwrite(previous, runs, values))


def in_background[Job, Result](
    work: Callable[[Job], Result], jobs: Iterable[Job], threads: int = 2, ahead: int = 4
) -> Iterator[Result]:
    """Like `map`, but on other threads and a few jobs ahead, so drawing and encoding overlap."""
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def compressed_changes(
    stream: FrameStream, compress: Callable[[Pixels], bytes], align: int = 1
) -> Iterator[tuple[tuple[int, int, int, int], bytes, int]]:
    """For each frame: the left, top, width and height of what changed, its bytes, and its time."""

    def work(patch: tuple[int, int, Pixels]) -> tuple[tuple[int, int, int, int], bytes]:
        left, top, pixels = patch
        return (left, top, pixels.shape[1], pixels.shape[0]), compress(pixels)

    patches = (change.patch(stream.size, align) for change in changes(stream.frames))
    done = in_background(work, patches, ahead=2)
    for (box, compressed), milliseconds in zip(done, stream.milliseconds, strict=True):
        yield box, compressed, milliseconds


def as_rgba(pixels: Pixels) -> NDArray[np.uint8]:
    return np.ascontiguousarray(pixels).view(np.uint8).reshape(*pixels.shape, 4)


def as_rgb(pixels: Pixels) -> NDArray[np.uint8]:
    """A copy, height x width x 3."""
    return np.stack([as_rgba(pixels)[:, :, channel] for channel in range(3)], axis=2)

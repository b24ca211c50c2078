"""Writing a film's parts at once, each in a copy of this process."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from typing import IO

import numpy as np

from perceptron_viz.forks import Copy, spare_cores

_MOST_PARTS, _LEAST_FRAMES = 4, 40

Write = Callable[[range, IO[bytes]], None]


def parts_of(efforts: Sequence[float]) -> list[range]:
    """A run of frames for each core, all of about equal effort."""
    count = max(1, min(1 + spare_cores(), _MOST_PARTS, len(efforts) // _LEAST_FRAMES))
    so_far = np.cumsum(efforts)
    cuts = np.searchsorted(so_far, so_far[-1] * np.arange(1, count) / count).tolist()
    return [range(*ends) for ends in pairwise([0, *cuts, len(efforts)])]


def write_in_parts(write: Write, parts: Sequence[range], file: IO[bytes]) -> None:
    """The same bytes as from writing each part in turn."""
    first, *others = parts
    with ExitStack() as cleanup:
        copies = [cleanup.enter_context(Copy(partial(write, part))) for part in others]
        write(first, file)
        for part, copy in zip(others, copies, strict=True):
            if copy.has_succeeded():
                shutil.copyfileobj(copy.output, file)
            else:
                write(part, file)

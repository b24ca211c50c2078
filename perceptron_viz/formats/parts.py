"""Writing a film's parts at once, each in a copy of this process."""

import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from itertools import pairwise
from typing import IO

import numpy as np

_MOST_PARTS, _LEAST_FRAMES = 4, 40

Write = Callable[[range, IO[bytes]], None]


def spare_cores() -> int:
    """Only on Linux, and with no other thread, is it safe to fork."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 0
    return len(os.sched_getaffinity(0)) - 1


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
        copies = [cleanup.enter_context(_Copy(write, part)) for part in others]
        write(first, file)
        for part, copy in zip(others, copies, strict=True):
            if copy.has_succeeded():
                copy.output.seek(0)
                shutil.copyfileobj(copy.output, file)
            else:  # doing it here either works, or raises the error that the copy met
                write(part, file)


class _Copy:
    def __init__(self, write: Write, part: range) -> None:
        self.output = tempfile.TemporaryFile()  # noqa: SIM115 (closed on leaving)
        self._process: int | None = None
        with suppress(OSError):  # no more processes are allowed
            self._process = os.fork()
        if self._process == 0:
            try:
                write(part, self.output)
                self.output.flush()
                os._exit(0)
            finally:
                os._exit(1)

    def has_succeeded(self) -> bool:
        status = None
        with suppress(ChildProcessError):  # the program reaps its children itself
            status = self._process and os.waitpid(self._process, 0)[1]
        self._process = None
        return status == 0

    def __enter__(self) -> "_Copy":
        return self

    def __exit__(self, *_error: object) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                os.kill(self._process, signal.SIGKILL)
            self.has_succeeded()
        self.output.close()

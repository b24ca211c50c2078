"""Work that a copy of this process does meanwhile. Where there can be no copy, it is done here."""

import os
import pickle
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TypeVar

from perceptron_viz.errors import PerceptronVizError

Result = TypeVar("Result")


def can_fork() -> bool:
    """Only on Linux, and with no other thread, is it safe."""
    return sys.platform == "linux" and threading.active_count() == 1


def spare_cores() -> int:
    return len(os.sched_getaffinity(0)) - 1 if can_fork() else 0


class Copy:
    """It writes into `output`. If it fails, doing the same here either works or shows why not."""

    def __init__(self, write: Callable[[IO[bytes]], None]) -> None:
        self.output = tempfile.TemporaryFile()  # noqa: SIM115 (closed on leaving)
        self._process: int | None = None
        with suppress(OSError):  # no more processes are allowed
            self._process = os.fork()
        if self._process == 0:
            try:
                write(self.output)
                self.output.flush()
                os._exit(0)
            finally:
                os._exit(1)

    def has_succeeded(self) -> bool:
        """Wait for it, and go back to the start of its output."""
        status = None
        with suppress(ChildProcessError):  # the program reaps its children itself
            status = self._process and os.waitpid(self._process, 0)[1]
        self._process = None
        self.output.seek(0)
        return status == 0

    def __enter__(self) -> "Copy":
        return self

    def __exit__(self, *_error: object) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                os.kill(self._process, signal.SIGKILL)
            self.has_succeeded()
        self.output.close()


def apart(work: Callable[[], Result], meanwhile: Callable[[], object]) -> Result:
    """What `work` returns. The libraries and the memory that it needs go with the copy."""

    def write(file: IO[bytes]) -> None:
        try:
            outcome: object = work()
        except PerceptronVizError as error:
            outcome = error
        pickle.dump(outcome, file, protocol=5)  # which keeps arrays read-only

    if can_fork():
        with Copy(write) as copy:
            meanwhile()
            if copy.has_succeeded():
                outcome: Result | PerceptronVizError = pickle.load(copy.output)
                if isinstance(outcome, PerceptronVizError):
                    raise outcome
                return outcome
    return work()

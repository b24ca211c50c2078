"""Runs a user's file in a process of its own, in a scratch folder, within time and memory.

That keeps accidents away from the caller. It is no sandbox: the file can do all that its user can.
"""

import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from perceptron_viz import limits
from perceptron_viz.words.language import current_language, speaking

Job = Callable[..., Iterator[Any]]  # it yields plain values, each better than the last
_GLANCE = 0.02  # seconds between looks at the child


def in_child(job: Job, *arguments: Any, seconds: float) -> tuple[Any, str | None]:
    """The job's last value, if any; and "time", "memory" or "died" if it did not end."""
    import psutil

    package = str(Path(__file__).parent.parent.parent)
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, [package, os.environ.get("PYTHONPATH")])),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",  # so that plt.show() does not wait
        "OPENBLAS_NUM_THREADS": "1",
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        request, reply, desk = (Path(scratch, name) for name in ("request", "reply", "desk"))
        request.write_bytes(pickle.dumps((job, arguments, current_language())))
        desk.mkdir()
        command = [sys.executable, "-B", "-P", "-m", __name__, str(request), str(reply)]
        nothing = subprocess.DEVNULL
        child = psutil.Popen(
            command, cwd=desk, env=environment, stdin=nothing, stdout=nothing, stderr=nothing
        )
        family: set[psutil.Process] = {child}
        deadline, stop = time.monotonic() + seconds, None
        try:
            while not stop and child.poll() is None:
                time.sleep(_GLANCE)
                with suppress(psutil.Error):  # one of them has just ended
                    family = {each for each in family if each.is_running()}
                    family.update(child.children(recursive=True))
                    if sum(each.memory_info().rss for each in family) > limits.CHECK_BYTES:
                        stop = "memory"
                stop = stop or ("time" if time.monotonic() > deadline else None)
        finally:
            for each in family:
                with suppress(psutil.Error):
                    each.kill()
            child.wait()
        *replies, _unfinished = reply.read_bytes().split(b"\n") if reply.exists() else [b""]
    has_ended = replies[-1:] == [b"end"]
    values = replies[:-1] if has_ended else replies
    return json.loads(values[-1]) if values else None, None if has_ended else stop or "died"


def _serve(request: str, reply: str) -> None:
    job, arguments, language = pickle.loads(Path(request).read_bytes())
    with speaking(language), Path(reply).open("w", encoding="ascii", newline="\n") as file:
        for value in job(*arguments):
            print(json.dumps(value), file=file, flush=True)
        print("end", file=file, flush=True)
    os._exit(0)  # without waiting for any thread that the user's code has started


if __name__ == "__main__":
    _serve(*sys.argv[1:])

"""Progress on a terminal, for work that takes more than a moment."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

_PATIENCE, _TICK = 2.0, 0.5  # seconds
_SHOWING = threading.Lock()  # one line at a time


def _is_watched() -> bool:
    is_terminal = sys.stderr is not None and sys.stderr.isatty()
    return is_terminal and threading.current_thread() is threading.main_thread()


def counting[Item](
    items: Iterable[Item], unit: str, is_wanted: bool, total: int | None = None
) -> Iterable[Item]:
    if not (is_wanted and _is_watched()):
        return items
    from tqdm import tqdm

    # Its monitor is a thread that would stay in the user's process for ever.
    unmonitored = type("Bar", (tqdm,), {"monitor_interval": 0})
    bar: Iterable[Item] = unmonitored(items, total=total, unit=f" {unit}s", leave=False)
    return bar


@contextmanager
def working(what: str, so_far: Callable[[], str] = str) -> Iterator[None]:
    """After two seconds, a line says what is being done and for how long. It then goes away."""
    if not _is_watched() or not _SHOWING.acquire(blocking=False):
        yield
        return
    done = threading.Event()

    def show() -> None:
        started, line = time.monotonic(), ""
        while not done.wait(_TICK if line else _PATIENCE):
            line = f"{what}: {time.monotonic() - started:.0f} s {so_far()}"
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

    clock = threading.Thread(target=show, daemon=True)
    try:
        clock.start()
        yield
    finally:
        done.set()
        _SHOWING.release()
        clock.join()

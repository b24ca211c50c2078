"""One measurement in a fresh process, so that caches and peak memory are its own."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Libraries are imported before the clock starts, for the baselines and for us alike.
_CHILD = """
import time
from benchmarks import baselines, workloads
timed = {call}
start = time.perf_counter()
timed()
print(time.perf_counter() - start)
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float


def _run(arguments, folder=None, status=0):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen(
            arguments, cwd=folder or scratch, env=environment, stdout=output, stderr=output
        )
        _, ending, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(ending)
        output.seek(0)
        printed = output.read()
    if child.returncode != status:
        raise RuntimeError(printed)
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)), printed


def python(call, repeats=3, folder=None):
    """`call` prepares its input and returns the function to time. The best of `repeats`."""
    runs = [_run([sys.executable, "-c", _CHILD.format(call=call)], folder) for _ in range(repeats)]
    return min(Cost(float(printed.split()[-1]), cost.megabytes) for cost, printed in runs)


def write_table(path, rows, features=2):
    # Not in this process: a child's peak memory starts from its parent's.
    python(f"lambda: workloads.write_table({str(path)!r}, {rows}, {features})", 1)


def manim(video_format):
    """Its whole command for a plain scene of 200 frames, or None if it is not installed."""
    program, scene = shutil.which("manim"), ROOT / "benchmarks" / "manim_scene.py"
    options = f"Plain -r 1280,720 --fps 25 --format {video_format} --disable_caching".split()
    return program and min(_run([program, "render", scene, *options])[0] for _ in range(3))


def compile_package():
    """As installing does. The baselines have their bytecode too."""
    compileall.compile_dir(ROOT / "perceptron_viz", quiet=1)


def command(line, repeats=3, folder=None, status=0):
    """The whole of `perceptron-viz LINE`, start-up included."""
    arguments = [sys.executable, "-m", "perceptron_viz", *line.split()]
    return min(_run(arguments, folder, status)[0] for _ in range(repeats))

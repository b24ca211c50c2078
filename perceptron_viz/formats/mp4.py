"""H.264 video, through the ffmpeg that imageio's plug-in supplies."""

import math
import os
import struct
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.errors import import_extra
from perceptron_viz.files import is_closed_pipe
from perceptron_viz.formats.stream import FrameStream, in_background
from perceptron_viz.formats.yuv import Converter

# Flat colours need no search for motion. A fixed quantiser needs no frames held back, either.
_CODEC = (
    "-c:v", "libx264", "-preset", "ultrafast", "-qp", "22", "-x264-params", "cabac=1:deblock=1",
    "-pix_fmt", "yuv420p", "-bf", "0",
)  # fmt: skip
# From ffmpeg 7.1 the encoder takes its colour tags from the frames, not from options.
_COLOUR = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
_MOST_THREADS = 4  # for the encoder, which leaves a core to the drawing
_PIPE_BYTES = 1 << 20  # most of a frame, so that the two programs seldom wait for each other
# H.264 levels, with their macroblocks a frame and a second. Windows plays none above 5.1.
_LEVELS = [("3.1", 3600, 108_000), ("4.0", 8192, 245_760), ("4.2", 8704, 522_240),
           ("5.1", 36_864, math.inf)]  # fmt: skip


def write_mp4(stream: FrameStream, path: Path) -> None:
    # imageio's own writer takes one fixed frame rate and ignores a failed exit.
    try:
        ffmpeg = import_extra("imageio_ffmpeg", "mp4", "MP4 output").get_ffmpeg_exe()
    except RuntimeError as error:
        raise OSError(str(error)) from None
    tick = math.gcd(40, *stream.milliseconds)
    command = [
        ffmpeg, "-v", "error", "-y", "-f", "ivf", "-probesize", "32", "-i", "-",
        "-vf", _COLOUR, *_CODEC, *_level(stream), "-fps_mode", "passthrough",
        "-threads", str(max(1, min((os.cpu_count() or 1) - 1, _MOST_THREADS))),
        "-enc_time_base", f"{tick}:1000", "-movflags", "+faststart", "-f", "mp4", str(path),
    ]  # fmt: skip
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        try:
            with process.stdin as pipe:  # type: ignore[union-attr]
                _widen(pipe)
                _send(stream, tick, pipe)
            process.wait()
        except OSError as error:
            if not (is_closed_pipe(error) and process.wait()):  # else ffmpeg's log has the cause
                raise
        finally:
            process.kill()
            process.wait()
        if process.returncode or not path.stat().st_size:
            log.seek(0)
            said = " ".join(log.read().decode(errors="replace").split())[-300:]
            raise OSError(f"ffmpeg failed with exit status {process.returncode}: {said}")


def _widen(pipe: IO[bytes]) -> None:
    """Popen's own `pipesize` would fail on a system that allows less."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _level(stream: FrameStream) -> list[str]:
    """The lowest level that fits. Left to itself, ffmpeg has to guess the frame rate."""
    across, down = (math.ceil(side / 16) for side in stream.size)
    blocks = max(across * down, max(across, down) ** 2 / 8)
    a_second = across * down * 1000 / min(stream.milliseconds)
    fitting = [name for name, most, rate in _LEVELS if blocks <= most and a_second <= rate]
    return ["-level:v", fitting[0]] if fitting else []


def _send(stream: FrameStream, tick: int, pipe: IO[bytes]) -> None:
    """Raw frames in IVF, the simplest container that gives each frame its own time."""
    count = len(stream.milliseconds) + 1
    pipe.write(
        struct.pack("<4sHH4sHHIIII", b"DKIF", 0, 32, b"I420", *stream.size, 1000, tick, count, 0)
    )
    converter, starts = Converter(stream.size), np.cumsum([0, *stream.milliseconds]) // tick

    def send(planes: NDArray[np.uint8], start: int) -> None:
        pipe.write(struct.pack("<IQ", len(planes), start))
        pipe.write(planes.data)

    # Only the sending has a thread: converting there would keep waiting for Python's lock.
    converted = (converter.updated(frame).copy() for frame in stream.frames)
    for _ in in_background(lambda job: send(*job), zip(converted, starts[:-1], strict=True), 1):
        pass
    # A frame lasts until the next, so the hold needs one more just before the end.
    if stream.milliseconds[-1] > tick:
        send(converter.planes, starts[-1] - 1)

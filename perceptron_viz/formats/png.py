"""PNG for many frames: one file each, or one animated file.

Pillow tries every filter on every row, which takes most of its time. Flat colours are no larger
with none, so the rows go straight to zlib.
"""

import struct
import zlib
from functools import partial
from pathlib import Path

import numpy as np

from perceptron_viz.arrays import Pixels
from perceptron_viz.formats.stream import FrameStream, as_rgba, compressed_changes

_RGB, _RGBA = 3, 4  # bytes a pixel
_COLOUR_TYPES = {_RGB: 2, _RGBA: 6}
_LONGEST_DELAY = 655_000  # milliseconds, where 16 bits count hundredths of a second


def frame_as_png(pixels: Pixels) -> bytes:
    picture = _chunk(b"IDAT", _compressed(pixels, _RGB, level=3))
    return _opening(pixels.shape[::-1], _RGB) + picture + _chunk(b"IEND", b"")


def write_apng(stream: FrameStream, path: Path) -> None:
    """Each frame after the first is laid over the last, and is transparent where that stays."""
    plays = 0 if stream.loop else 1
    with path.open("wb") as file:
        file.write(_opening(stream.size, _RGBA))
        file.write(_chunk(b"acTL", struct.pack(">II", len(stream.milliseconds), plays)))
        # Below level 4, zlib makes little of the long transparent stretches.
        changes = compressed_changes(stream, partial(_compressed, channels=_RGBA, level=4))
        for index, ((left, top, width, height), rows, milliseconds) in enumerate(changes):
            unit = 10 if milliseconds < _LONGEST_DELAY else 1000
            delay = milliseconds // unit, 1000 // unit
            number, is_laid_over = max(0, 2 * index - 1), index > 0
            fields = number, width, height, left, top, *delay, 0, is_laid_over
            file.write(_chunk(b"fcTL", struct.pack(">5I2H2B", *fields)))
            if index == 0:
                file.write(_chunk(b"IDAT", rows))
            else:
                file.write(_chunk(b"fdAT", struct.pack(">I", number + 1) + rows))
        file.write(_chunk(b"IEND", b""))


def _opening(size: tuple[int, ...], channels: int) -> bytes:
    header = struct.pack(">IIBBBBB", *size, 8, _COLOUR_TYPES[channels], 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header)


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _compressed(pixels: Pixels, channels: int, level: int) -> bytes:
    """Each row begins with a 0, which means no filter."""
    height, width = pixels.shape
    rows, rgba = np.zeros((height, 1 + channels * width), dtype=np.uint8), as_rgba(pixels)
    if channels == _RGBA:
        rows[:, 1:] = rgba.reshape(height, -1)
    else:
        for channel in range(channels):  # far quicker than three bytes at a time
            rows[:, 1 + channel :: channels] = rgba[:, :, channel]
    return zlib.compress(rows.data, level)

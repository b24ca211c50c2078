"""GIF, streamed: one palette, and only the pixels that change.

Pillow's animation writer holds every frame, so Pillow compresses one frame at a time and the
blocks are joined here.
"""

import mmap
import struct
import tempfile
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from perceptron_viz.arrays import Pixels
from perceptron_viz.formats.stream import (
    Change,
    FrameStream,
    changes,
    in_background,
    in_runs,
    overwrite,
)

_LONGEST_DELAY = 65_000  # hundredths of a second; the field has 16 bits
_A_FADE = 20_000  # changed runs
_COLOURS_AT_A_TIME = 256  # their distances stay in the processor's cache
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_KEEP_FRAME, _KEEP_FRAME_WITH_TRANSPARENCY = 0b100, 0b101


def write_gif(stream: FrameStream, path: Path) -> None:
    table = np.zeros((256, 3), dtype=np.uint8)
    table[0], table[1 : len(stream.palette) + 1] = stream.palette[0], stream.palette
    with path.open("wb") as file:
        file.write(b"GIF89a" + struct.pack("<HHBBB", *stream.size, 0xF7, 1, 0) + table.tobytes())
        if stream.loop:
            file.write(_LOOP_FOR_EVER)
        _write_frames(stream, file)
        file.write(b";")


def _write_frames(stream: FrameStream, file: IO[bytes]) -> None:
    patches = in_background(_Indexer(stream.palette, stream.size), changes(stream.frames), 1)
    blocks = in_background(lambda patch: _image_block(*patch), patches, 2, 12)
    nothing = _image_block(0, 0, np.zeros((1, 1), dtype=np.uint8))
    flags = _KEEP_FRAME  # an opaque first frame lets decoders treat the whole film as opaque
    for block, milliseconds in zip(blocks, stream.milliseconds, strict=True):
        waits = -(-milliseconds // (10 * _LONGEST_DELAY))
        for wait in range(waits):
            delay = (milliseconds // 10 + wait) // waits
            file.write(b"!\xf9\x04" + struct.pack("<BHBB", flags, delay, 0, 0) + block)
            block, flags = nothing, _KEEP_FRAME_WITH_TRANSPARENCY


class _Indexer:
    """Turns each change into palette indices. It remembers what the viewer has been shown."""

    def __init__(self, palette: NDArray[np.uint8], size: tuple[int, int]) -> None:
        self._palette, self._size = palette.T.astype(np.float32, order="C"), size
        self._lengths = (self._palette**2).sum(axis=0)
        # Each colour's index, once it appears. In a mapping, only the parts in use take memory.
        self._known = np.frombuffer(mmap.mmap(-1, 1 << 24, access=mmap.ACCESS_COPY), np.uint8)
        self._shown = in_runs(np.zeros(size[0] * size[1], dtype=np.uint8))

    def __call__(self, change: Change) -> tuple[int, int, NDArray[np.uint8]]:
        if len(change.runs) > _A_FADE:  # its few new colours are quicker found in a sample
            self._indices(change.values[::64, 0] & 0xFFFFFF)
        # Many small changes of colour keep their index, and need not be written.
        indices = self._indices(change.values & 0xFFFFFF)
        differs = (indices != overwrite(self._shown, change.runs, indices)) & change.differs
        return Change(change.runs, indices, differs).patch(self._size)

    def _indices(self, colours: Pixels) -> NDArray[np.uint8]:
        indices = self._known.take(colours, mode="clip")
        if not indices.all():
            unknown = np.flatnonzero(indices == 0)
            new = np.sort(colours.take(unknown))
            new = new[np.append(True, new[1:] != new[:-1])]
            for piece in np.array_split(new, len(new) // _COLOURS_AT_A_TIME + 1):
                channels = piece.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)
                # Whole numbers below 2**24, so these floats are exact.
                distances = self._lengths - 2 * (channels @ self._palette)
                self._known[piece] = distances.argmin(axis=1) + 1
            indices.put(unknown, self._known.take(colours.take(unknown)))
        return indices


def _image_block(left: int, top: int, indices: NDArray[np.uint8]) -> bytes:
    """An image descriptor and its LZW data, cut out of a one-frame GIF."""
    # Pillow lets other threads run only while it compresses into a real file.
    with tempfile.TemporaryFile() as file:
        Image.fromarray(indices).save(file, "GIF", optimize=False, interlace=False)
        file.seek(0)
        gif = file.read()
    descriptor = 13 + 3 * (2 << (gif[10] & 7))
    if gif[descriptor] != ord(",") or gif[descriptor + 9] or not gif.endswith(b"\0;"):
        raise OSError("Pillow wrote an incomplete frame; is the temporary folder full?")
    return b"," + struct.pack("<HH", left, top) + gif[descriptor + 5 : -1]

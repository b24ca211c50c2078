"""Animated WebP, streamed in full colour.

Pillow's animation writer holds every frame, so here too it compresses one change at a time.
"""

import io
import struct
from pathlib import Path

from PIL import Image

from perceptron_viz.arrays import Pixels
from perceptron_viz.formats.stream import FrameStream, as_rgba, compressed_changes


def write_webp(stream: FrameStream, path: Path) -> None:
    with path.open("wb") as file:
        file.write(b"RIFF\0\0\0\0WEBP")
        file.write(_chunk(b"VP8X", b"\x12\0\0\0" + _24_bit(*(side - 1 for side in stream.size))))
        file.write(_chunk(b"ANIM", struct.pack("<IH", 0xFFFFFFFF, not stream.loop)))
        # WebP stores offsets halved, so boxes start on even pixels.
        changes = compressed_changes(stream, _compressed, align=2)
        for (left, top, width, height), picture, milliseconds in changes:
            fields = _24_bit(left // 2, top // 2, width - 1, height - 1, milliseconds)
            file.write(_chunk(b"ANMF", fields + b"\0" + picture))
        length = file.tell() - 8
        file.seek(4)
        file.write(struct.pack("<I", length))


def _compressed(pixels: Pixels) -> bytes:
    """The picture's chunk, cut out of a still file. Higher methods are slower, and no smaller."""
    file = io.BytesIO()
    Image.fromarray(as_rgba(pixels)).save(file, "WEBP", lossless=True, method=1, quality=0)
    still = file.getvalue()
    return still[still.index(b"VP8L") :]


def _chunk(kind: bytes, body: bytes) -> bytes:
    return kind + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)


def _24_bit(*values: int) -> bytes:
    return b"".join(value.to_bytes(3, "little") for value in values)

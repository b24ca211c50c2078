"""APNG and animated WebP, streamed in full colour.

Pillow's animation writers hold every frame, so here too it compresses one change at a time.
"""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image

from perceptron_viz.arrays import Pixels
from perceptron_viz.formats.stream import FrameStream, as_rgba, changes, in_background

Patch = tuple[int, int, Pixels]


def _compressed(
    stream: FrameStream, align: int, **options: Any
) -> Iterator[tuple[Patch, bytes, int]]:
    """Each change as a still image file, with unchanged pixels transparent, and its duration."""

    def compress(patch: Patch) -> tuple[Patch, bytes]:
        file = io.BytesIO()
        Image.fromarray(as_rgba(patch[2])).save(file, **options)
        return patch, file.getvalue()

    patches = (change.patch(stream.size, align) for change in changes(stream.frames))
    for (patch, still), ms in zip(
        in_background(compress, patches, ahead=2), stream.milliseconds, strict=True
    ):
        yield patch, still, ms


def _png_chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _png_image_data(png: bytes) -> bytes:
    position, parts = 8, []
    while position < len(png):
        length, kind = struct.unpack_from(">I4s", png, position)
        parts += [png[position + 8 : position + 8 + length]] * (kind == b"IDAT")
        position += length + 12
    return b"".join(parts)


def write_apng(stream: FrameStream, path: Path) -> None:
    with path.open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        file.write(_png_chunk(b"IHDR", struct.pack(">IIBBBBB", *stream.size, 8, 6, 0, 0, 0)))
        file.write(
            _png_chunk(b"acTL", struct.pack(">II", len(stream.milliseconds), not stream.loop))
        )
        stills = _compressed(stream, 1, format="PNG", compress_level=3)
        for index, ((left, top, pixels), png, milliseconds) in enumerate(stills):
            delay = (
                (milliseconds // 10, 100) if milliseconds < 655_000 else (milliseconds // 1000, 1)
            )
            box = (*pixels.shape[::-1], left, top)
            control = struct.pack(">5I2H2B", max(0, 2 * index - 1), *box, *delay, 0, index > 0)
            file.write(_png_chunk(b"fcTL", control))
            kind, number = (b"fdAT", struct.pack(">I", 2 * index)) if index else (b"IDAT", b"")
            file.write(_png_chunk(kind, number + _png_image_data(png)))
        file.write(_png_chunk(b"IEND", b""))


def _riff_chunk(kind: bytes, body: bytes) -> bytes:
    return kind + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)


def _24_bit(*values: int) -> bytes:
    return b"".join(value.to_bytes(3, "little") for value in values)


def write_webp(stream: FrameStream, path: Path) -> None:
    width, height = stream.size
    with path.open("wb") as file:
        file.write(b"RIFF\0\0\0\0WEBP")
        file.write(_riff_chunk(b"VP8X", b"\x12\0\0\0" + _24_bit(width - 1, height - 1)))
        file.write(_riff_chunk(b"ANIM", struct.pack("<IH", 0xFFFFFFFF, not stream.loop)))
        # WebP stores offsets halved, so boxes start on even pixels.
        stills = _compressed(stream, 2, format="WEBP", lossless=True, method=1, quality=0)
        for (left, top, pixels), webp, milliseconds in stills:
            box = _24_bit(left // 2, top // 2, pixels.shape[1] - 1, pixels.shape[0] - 1)
            picture = webp[webp.index(b"VP8L") :]
            file.write(_riff_chunk(b"ANMF", box + _24_bit(milliseconds) + b"\0" + picture))
        length = file.tell() - 8
        file.seek(4)
        file.write(struct.pack("<I", length))

"""Frames as separate pictures: one PNG or a folder of them, and the LaTeX that shows them."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.formats.png import frame_as_png
from perceptron_viz.formats.stream import FrameStream, in_background

FRAME_PREFIX = "frame-"
# Forms that expand to the bare character inside a file name, even in a frame that is not fragile.
_IN_LATEX = str.maketrans({"%": r"\csname @percentchar\endcsname ", "~": r"\string~"})


def as_png(rgb: NDArray[np.uint8]) -> bytes:
    import imageio.v3 as imageio

    return imageio.imwrite("<bytes>", rgb, extension=".png", plugin="pillow", compress_level=3)


def frame_numbers(count: int) -> list[str]:
    """Consecutive and padded alike, as LaTeX's animate package needs."""
    return [str(index).zfill(max(3, len(str(count - 1)))) for index in range(count)]


def write_frames(stream: FrameStream, folder: Path) -> None:
    pictures = in_background(frame_as_png, (frame.copy() for frame in stream.frames))
    for number, png in zip(frame_numbers(len(stream.milliseconds)), pictures, strict=True):
        (folder / f"{FRAME_PREFIX}{number}.png").write_bytes(png)


def beamer_line(path: Path, is_pdf: bool, count: int, seconds: float, loop: bool) -> str:
    """The LaTeX that steps through a PDF, or plays a folder at an even rate, with `animate`."""
    if re.search(r'[#{}\\"\x00-\x1f]|\^\^|  |% ', path.as_posix()) or (
        is_pdf and path.suffix != ".pdf"
    ):
        raise PerceptronVizError(f"LaTeX cannot read the name {path}. For Beamer, rename it.")
    numbers = frame_numbers(count)
    stem = path.with_suffix("") if is_pdf else path / FRAME_PREFIX
    first, last = ("", "") if is_pdf else (numbers[0], numbers[-1])
    options = "controls,loop" if loop else "controls"
    options, rate = (f"step,{options}", 1) if is_pdf else (options, max(1, round(count / seconds)))
    name = re.sub("^~", "./~", stem.as_posix())  # or TeX would look in someone's home
    arguments = [rate, name.translate(_IN_LATEX), first, last]
    braced = "".join(f"{{{argument}}}" for argument in arguments)
    return f"\\animategraphics[{options},width=\\linewidth]{braced}"

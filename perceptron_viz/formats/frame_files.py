"""Frames as separate pictures: one PNG, a folder of them, or the pages of a PDF."""

import re
import zlib
from pathlib import Path

from perceptron_viz.arrays import Pixels
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.formats.stream import FrameStream, as_rgb, in_background

FRAME_PREFIX = "frame-"
_PAGE_WIDTH = 960  # points: a 13.33 inch slide
# Forms that expand to the bare character inside a file name, even in a frame that is not fragile.
_IN_LATEX = str.maketrans({"%": r"\csname @percentchar\endcsname ", "~": r"\string~"})


def write_png(pixels: Pixels, path: Path) -> None:
    import imageio.v3 as imageio

    imageio.imwrite(path, as_rgb(pixels), extension=".png", plugin="pillow", compress_level=3)


def frame_numbers(count: int) -> list[str]:
    """Consecutive and padded alike, as LaTeX's animate package needs."""
    return [str(index).zfill(max(3, len(str(count - 1)))) for index in range(count)]


def write_frames(stream: FrameStream, folder: Path) -> None:
    paths = (
        folder / f"{FRAME_PREFIX}{number}.png" for number in frame_numbers(len(stream.milliseconds))
    )
    jobs = ((frame.copy(), path) for frame, path in zip(stream.frames, paths, strict=True))
    for _ in in_background(lambda job: write_png(*job), jobs):
        pass


def beamer_line(path: Path, is_pdf: bool, count: int, seconds: float, loop: bool) -> str:
    """The LaTeX that plays a PDF or a folder of frames at an even rate, with `animate`."""
    if re.search(r'[#{}\\"\x00-\x1f]|\^\^|  |% ', path.as_posix()) or (
        is_pdf and path.suffix != ".pdf"
    ):
        raise PerceptronVizError(f"LaTeX cannot read the name {path}. For Beamer, rename it.")
    numbers = frame_numbers(count)
    stem = path.with_suffix("") if is_pdf else path / FRAME_PREFIX
    first, last = ("", "") if is_pdf else (numbers[0], numbers[-1])
    options = "controls,loop" if loop else "controls"
    name = re.sub("^~", "./~", stem.as_posix())  # or TeX would look in someone's home
    arguments = [max(1, round(count / seconds)), name.translate(_IN_LATEX), first, last]
    braced = "".join(f"{{{argument}}}" for argument in arguments)
    return f"\\animategraphics[{options},width=\\linewidth]{braced}"


def write_pdf(stream: FrameStream, path: Path) -> None:
    """One lossless page a frame. Pillow's writer would hold them all, and store them as JPEG."""
    (width, height), count = stream.size, len(stream.milliseconds)
    page_height = f"{_PAGE_WIDTH * height / width:.2f}"
    offsets: list[int] = []
    with path.open("wb") as file:

        def add(entries: str, stream: bytes | None = None) -> None:
            offsets.append(file.tell())
            length = "" if stream is None else f" /Length {len(stream)}"
            file.write(f"{len(offsets)} 0 obj\n<< {entries}{length} >>\n".encode())
            file.write(
                b"endobj\n" if stream is None else b"stream\n%b\nendstream\nendobj\n" % stream
            )

        file.write(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
        pages = " ".join(f"{5 + 2 * index} 0 R" for index in range(count))
        add("/Type /Catalog /Pages 2 0 R")
        add(f"/Type /Pages /Count {count} /Kids [{pages}]")
        add("", f"q {_PAGE_WIDTH} 0 0 {page_height} 0 0 cm /Frame Do Q".encode())
        copies = (frame.copy() for frame in stream.frames)
        for picture in in_background(lambda frame: zlib.compress(as_rgb(frame).data, 3), copies):
            add(
                f"/Type /XObject /Subtype /Image /Width {width} /Height {height} "
                "/ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /FlateDecode",
                picture,
            )
            add(
                f"/Type /Page /Parent 2 0 R /MediaBox [0 0 {_PAGE_WIDTH} {page_height}] "
                f"/Contents 3 0 R /Resources << /XObject << /Frame {len(offsets)} 0 R >> >>"
            )
        table, size = file.tell(), len(offsets) + 1
        file.write(f"xref\n0 {size}\n0000000000 65535 f \n".encode())
        file.writelines(f"{offset:010} 00000 n \n".encode() for offset in offsets)
        file.write(f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{table}\n%%EOF\n".encode())

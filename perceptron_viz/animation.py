"""`animate`: a storyboard, its film and the encoder that the file's suffix asks for."""

import base64
import csv
import html
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.decks import master_for
from perceptron_viz.draw.style import Style
from perceptron_viz.draw.theme import ThemeLike
from perceptron_viz.draw.views import View
from perceptron_viz.errors import PerceptronVizError, whole_number
from perceptron_viz.explain import report
from perceptron_viz.explain.diagnosis import diagnose
from perceptron_viz.files import PathLike, as_path, replacing_file, replacing_folder
from perceptron_viz.formats.deck import Slide, write_deck
from perceptron_viz.formats.frame_files import (
    FRAME_PREFIX,
    as_png,
    beamer_line,
    frame_numbers,
    write_frames,
)
from perceptron_viz.formats.gif import write_gif
from perceptron_viz.formats.mp4 import write_mp4
from perceptron_viz.formats.png import write_apng
from perceptron_viz.formats.stream import FrameStream, as_rgb
from perceptron_viz.formats.webp import write_webp
from perceptron_viz.learn.history import History, as_histories
from perceptron_viz.learn.spans import Span
from perceptron_viz.picture_options import SizeLike, panel_names, pixel_size
from perceptron_viz.progress import counting
from perceptron_viz.render.film import Film
from perceptron_viz.story.names import title_for
from perceptron_viz.story.rewording import Texts
from perceptron_viz.story.storyboard import Storyboard, storyboard
from perceptron_viz.suffixes import FOLDER, checked_suffix
from perceptron_viz.words.language import LanguageLike
from perceptron_viz.words.messages import joined, message
from perceptron_viz.words.text import counted, printable, spreadsheet_text

Writer = Callable[[FrameStream, Path], None]
_WRITERS: dict[str, Writer] = {
    ".gif": write_gif,
    ".webp": write_webp,
    ".apng": write_apng,
    ".mp4": write_mp4,
}
_PDF_POINTS = 960  # wide: a 13.33 inch slide


@dataclass(frozen=True)
class Look:
    size: tuple[int, int]
    style: Style
    title: str
    view: View
    panels: Sequence[str] | None


class Animation:
    """A told run. It can be saved in any format, and displays itself in a notebook."""

    def __init__(self, board: Storyboard, look: Look, name: str, loop: bool) -> None:
        self.storyboard, self.size, self.title, self.loop = board, look.size, name, loop
        self._look = look
        self.path: Path | None = None
        self._suffix: str | None = None

    def __len__(self) -> int:
        return len(self.storyboard.frames)

    def __repr__(self) -> str:
        return f"<Animation: {counted(len(self), 'frame')}, {self.seconds:.1f} s>"

    @property
    def seconds(self) -> float:
        return sum(frame.milliseconds for frame in self.storyboard.frames) / 1000

    @property
    def alt_text(self) -> str:
        with self._look.style.applied():
            return str(joined(message("film.alt"), *map(report.alt_text, self.storyboard.runs)))

    @cached_property
    def film(self) -> Film:
        look = self._look
        return Film(self.storyboard, look.size, look.style, look.title, look.view, look.panels)

    def frame(self, index: int) -> NDArray[np.uint8]:
        """One frame as a height x width x RGB array. Negative indices count from the end."""
        index = whole_number("The frame", index, -len(self), len(self) - 1) % len(self)
        return as_rgb(next(self.film.frames([index])))

    def save(self, path: PathLike, *, progress: bool = False) -> "Animation":
        """Write the format that the suffix names; a path with none is a folder of PNG frames.

        Returns the animation as written, which for video has even sides.
        """
        suffix = checked_suffix("film", path)
        even = (self.size[0] + self.size[0] % 2, self.size[1] + self.size[1] % 2)
        written = self._variant(size=even) if suffix == ".mp4" and even != self.size else self
        if suffix == FOLDER:
            with replacing_folder(path) as folder:
                self._encode(write_frames, folder, progress)
                self._write_frame_table(folder / "frames.csv")
        else:
            with replacing_file(path) as scratch:
                written._write(suffix, scratch, progress)
        written.path, written._suffix = as_path(path), suffix
        return written

    def beamer_line(self) -> str:
        """The LaTeX that plays the saved PDF or folder of frames, with the animate package."""
        if self.path is None or self._suffix not in (".pdf", ""):
            raise PerceptronVizError("Save the animation as a PDF or a folder of frames first.")
        return beamer_line(self.path, self._suffix == ".pdf", len(self), self.seconds, self.loop)

    def slide(self, title: str | None = None, text: Sequence[str] = ()) -> Slide:
        """A slide for `save_deck`, with the verdict in its notes. It shows any saved GIF or PNG."""
        is_saved = self._suffix in (".gif", ".png")
        slide = self._slide_of(self.path) if is_saved else self._untitled_slide(progress=False)
        return replace(slide, title=self.title if title is None else title, text=text)

    def _write(self, suffix: str, path: Path, progress: bool) -> None:
        if suffix == ".png":
            path.write_bytes(as_png(self.frame(self.storyboard.answer_index)))
        elif suffix == ".pdf":
            path.write_bytes(self._as_pdf())
        elif suffix == ".pptx":
            style = self._look.style
            master = master_for(None, style)
            write_deck([self._untitled_slide(progress)], master, style.language.code, path)
        else:
            self._encode(_WRITERS[suffix], path, progress)

    def _slide_of(self, picture: Path | bytes | None) -> Slide:
        notes = "\n\n".join(run.summary for run in self.storyboard.runs)
        return Slide(picture, self.title, self.alt_text, notes)

    def _untitled_slide(self, progress: bool) -> Slide:
        """The slide's own title stands in for the picture's."""
        return self._slide_of(self._variant(title="")._as_gif(progress))

    def _as_gif(self, progress: bool) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self._encode(write_gif, gif := Path(folder, "animation.gif"), progress)
            return gif.read_bytes()

    def _as_pdf(self) -> bytes:
        from perceptron_viz.render.pdf import as_pdf

        film = self._variant(size=(2 * self.size[0], 2 * self.size[1])).film  # for finer shading
        pages = [film.layers(index) for index in self.storyboard.resting_indices]
        return as_pdf(pages, film.page.box, _PDF_POINTS, film.theme.paper)

    def _variant(self, **changes: Any) -> "Animation":
        return Animation(self.storyboard, replace(self._look, **changes), self.title, self.loop)

    def _encode(self, write: Writer, path: Path, progress: bool) -> None:
        pictures = counting(self.film.frames(range(len(self))), "frame", progress, len(self))
        milliseconds = [frame.milliseconds for frame in self.storyboard.frames]
        palette = self._look.style.theme.palette()
        write(FrameStream(pictures, milliseconds, self.size, self.loop, palette), path)

    def _write_frame_table(self, path: Path) -> None:
        with path.open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["frame", "file", "update", "phase", "milliseconds", "caption"])
            for number, frame in zip(frame_numbers(len(self)), self.storyboard.frames, strict=True):
                name, caption = f"{FRAME_PREFIX}{number}.png", spreadsheet_text(frame.caption.text)
                table.writerow(
                    [int(number), name, frame.update, frame.phase, frame.milliseconds, caption]
                )

    def _repr_html_(self) -> str:
        source = f"data:image/gif;base64,{base64.b64encode(self._as_gif(False)).decode()}"
        return f'<img src="{source}" alt="{html.escape(self.alt_text)}" style="max-width:100%">'


def animate(
    runs: History | Sequence[History],
    path: PathLike | None = None,
    *,
    frames: int | None = None,
    size: SizeLike = (1280, 720),
    updates: Span = None,
    speed: float = 1.0,
    hold: float = 5.0,
    loop: bool = True,
    title: str | None = None,
    theme: ThemeLike = "light",
    lang: LanguageLike = None,
    view: View = None,
    panels: str | Sequence[str] | None = None,
    story: str = "run",
    answer_first: bool = False,
    labels: Sequence[str] | None = None,
    captions: Texts | bool = True,
    headlines: Texts | None = None,
    mathtext: bool = False,
    progress: bool = False,
) -> Animation:
    """Animate one run, or two to four side by side. docs/python.md describes the options."""
    histories, pixels, style = as_histories(runs), pixel_size(size), Style.of(theme, lang, mathtext)
    chosen = None if panels is None else panel_names(panels)
    with style.applied():
        board = storyboard(
            [diagnose(history) for history in histories],
            frames=frames,
            updates=updates,
            speed=speed,
            hold=hold,
            loop=bool(loop),
            answer_first=answer_first,
            labels=labels,
            story=story,
            captions=captions,
            headlines=headlines,
            is_gif=path is None or checked_suffix("film", path) in (".gif", ".pptx"),
        )
        name = title_for(histories, board.names) if title is None else printable(title)
    if board.story == "lift" and (chosen or view is not None):
        raise PerceptronVizError("The film of a lift has its own picture: give no panels or view.")
    # A race's counters already name its runs, and it needs the room.
    shown = "" if title is None and len(histories) > 1 else name
    animation = Animation(board, Look(pixels, style, shown, view, chosen), name, bool(loop))
    return animation if path is None else animation.save(path, progress=progress)

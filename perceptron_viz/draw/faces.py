"""The font files on this machine, and which of them can show a text."""

import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from PIL import ImageFont

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import as_path, package_folder

FONT_SUFFIXES = (".ttf", ".otf", ".ttc")
_USUAL_FAMILY = "DejaVu Sans"
_UPRIGHT = ("regular", "book", "roman", "normal", "w3", "medium")
_BOLD = ("bold", "semibold", "w6")


@dataclass(frozen=True, eq=False)
class Face:
    path: str
    index: int  # a .ttc file holds several
    family: str
    style: str

    def dislike(self, bold: bool) -> int:
        styles = (*_BOLD, *_UPRIGHT) if bold else _UPRIGHT
        return styles.index(self.style.lower()) if self.style.lower() in styles else len(styles)


@cache
def _bundled_folder() -> Path:
    matplotlib = package_folder("matplotlib")
    assert matplotlib
    return matplotlib / "mpl-data" / "fonts" / "ttf"


@cache
def usual_face(bold: bool) -> Face:
    name, style = ("DejaVuSans-Bold.ttf", "Bold") if bold else ("DejaVuSans.ttf", "Book")
    return Face(str(_bundled_folder() / name), 0, _USUAL_FAMILY, style)


def _faces_in(path: str) -> Iterator[Face]:
    for index in range(64):
        try:
            family, style = ImageFont.truetype(path, 12, index).getname()
        except OSError:  # there are no more, or it cannot be scaled
            return
        yield Face(path, index, family or "", style or "")


@cache
def _installed(afresh: bool) -> list[Face]:
    """Plain sans-serif faces first.

    Matplotlib's cache misses new fonts, but a fresh search takes many seconds on macOS.
    """
    from matplotlib import font_manager

    def rank(face: Face) -> tuple[bool, bool, bool, bool, str, int]:
        words = face.family.lower().split()
        is_plain = "sans" not in words, "mono" in words, "noto" not in words
        return *is_plain, "sc" not in words, face.path, face.index

    cached = {entry.fname for entry in font_manager.fontManager.ttflist}
    paths = map(Path, font_manager.findSystemFonts() if afresh else cached)
    # Matplotlib's other fonts are for formulas, or show a box for every character.
    files = [path for path in paths if path.is_file() and "mpl-data" not in path.parts]
    files += _bundled_folder().glob("DejaVu*.ttf")
    return sorted((face for file in files for face in _faces_in(str(file))), key=rank)


def installed_as(family: str, afresh: bool = False) -> tuple[Face, ...]:
    return tuple(face for face in _installed(afresh) if face.family.lower() == family.lower())


@lru_cache(maxsize=64)
def faces_of(font: str) -> tuple[Face, ...]:
    """Those of an installed family, or in a file. None, if there is no such font."""
    if font.lower().endswith(FONT_SUFFIXES):
        return tuple(_faces_in(str(as_path(font)))) if as_path(font).is_file() else ()
    return installed_as(font) or installed_as(font, afresh=True)


def check_font(font: str) -> None:
    if faces_of(font):
        return
    if font.lower().endswith(FONT_SUFFIXES):
        raise PerceptronVizError(f"The theme's font, {font}, is not a font file that can be read.")
    import difflib

    families = sorted({face.family for face in _installed(True)})
    near = difflib.get_close_matches(font, families, 3, 0.3)
    raise PerceptronVizError(
        f"The theme's font, {font}, is not installed. Give its file, or a font such as "
        f"{' or '.join(near) or _USUAL_FAMILY}."
    )


def for_matplotlib(face: Face) -> str:
    """Before 3.11, matplotlib can open only the first face in a file."""
    from matplotlib import font_manager

    has_index = hasattr(font_manager, "FontPath")
    return font_manager.FontPath(face.path, face.index) if has_index else face.path


@lru_cache(maxsize=32)
def _opened(face: Face) -> Any:
    from matplotlib.ft2font import FT2Font

    index = getattr(for_matplotlib(face), "face_index", 0)
    return FT2Font(face.path, face_index=index) if index else FT2Font(face.path)


def missing(face: Face, characters: Iterable[str]) -> set[str]:
    if face.family == _USUAL_FAMILY:  # known without opening it: Latin, and our own signs
        characters = [char for char in characters if char > "\u017f" and char not in "−…★→■≥≤"]
    return {char for char in characters if not _opened(face).get_char_index(ord(char))}


def _candidates(fonts: tuple[str, ...], bold: bool) -> Iterator[Face]:
    for faces in filter(None, map(faces_of, fonts)):
        yield min(faces, key=lambda face: face.dislike(bold))
    yield usual_face(bold)
    for afresh in False, True:
        yield from sorted(_installed(afresh), key=lambda face: face.dislike(bold))


@lru_cache(maxsize=4096)
def face_for(text: str, bold: bool, fonts: tuple[str, ...]) -> tuple[Face, str]:
    """The first of `fonts`, or else any face, that has all of `text`; and the text as shown."""
    characters, best = set(text), usual_face(bold)
    gaps = characters
    for face in _candidates(fonts, bold):
        if len(absent := missing(face, characters)) < len(gaps):
            best, gaps = face, absent
        if not gaps:
            return best, text
    shown = "".join(_stand_in(best, char) if char in gaps else char for char in text)
    if any(
        unicodedata.category(char)[0] in "LNS" and _stand_in(best, char) == "□" for char in gaps
    ):
        warnings.warn(
            "No installed font has every character in these names, so some appear as boxes. "
            "Install a Noto font for the script (on Debian: apt-get install fonts-noto-cjk).",
            stacklevel=1,
        )
    return best, shown


def _stand_in(face: Face, char: str) -> str:
    """A plainer form, such as 1 for a subscript 1, or else a box."""
    plain = unicodedata.normalize("NFKC", char)
    return "□" if missing(face, plain) else plain


@lru_cache(maxsize=5)  # each maps its file, which for Chinese is 20 MB
def sized(face: Face, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face.path, size, face.index)

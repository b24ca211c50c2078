"""Fonts that can show users' text as typed, and how wide that text is."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from PIL import ImageFont

_BUNDLED = Path(mpl.get_data_path(), "fonts", "ttf")
_MEASURING_SIZE = 256
_WORDS = re.compile(r"[^ ]+ *")


@cache
def _installed() -> list[str]:
    """Plain sans-serif faces first. Searched afresh: matplotlib's cache misses new fonts."""

    def rank(path: str) -> tuple[bool, bool, bool, bool, str]:
        name = Path(path).name.lower()
        styled = any(word in name for word in ("bold", "italic", "oblique", "light", "thin"))
        return styled, "sans" not in name, "mono" in name, "noto" not in name, name

    return sorted(font_manager.findSystemFonts(), key=rank)


@lru_cache(maxsize=32)
def _face(path: str) -> FT2Font:
    return FT2Font(path)


def _missing(path: str, characters: Iterable[str]) -> set[str]:
    try:
        face = _face(path)
    except (OSError, RuntimeError):
        return set(characters)
    return {char for char in characters if not (face.scalable and face.get_char_index(ord(char)))}


@lru_cache(maxsize=4096)
def font_for(text: str, bold: bool) -> tuple[str, str]:
    """The font file that covers most of `text`, and the text with a box for any gap."""
    best = str(_BUNDLED / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"))
    characters = set(text)
    gaps = set() if text.isascii() else _missing(best, characters)
    for path in _installed() if gaps else []:
        if len(other := _missing(path, characters)) < len(gaps):
            best, gaps = path, other
        if not gaps:
            break
    if any(unicodedata.category(char)[0] in "LNS" for char in gaps):
        warnings.warn(
            "No installed font has every character in these names, so some appear as boxes. "
            "Install a Noto font for the script (on Debian: apt-get install fonts-noto-cjk).",
            stacklevel=1,
        )
    return best, "".join("□" if char in gaps else char for char in text)


@lru_cache(maxsize=64)
def sized_font(path: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


@lru_cache(maxsize=4096)
def _advance(path: str, char: str) -> float:
    return sized_font(path, _MEASURING_SIZE).getlength(char) / _MEASURING_SIZE


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    path, shown = font_for(text, bold)
    return size * sum(_advance(path, char) for char in shown)


def shortened(text: str, size: float, room: float, bold: bool = False) -> str:
    """`text`, cut with an ellipsis if it is wider than `room`."""
    if text_width(text, size, bold) <= room + 0.01:
        return text
    text = text[: max(1, int(4 * room / size))]
    while len(text) > 1 and text_width(text + "…", size, bold) > room:
        text = text[:-1]
    return text.rstrip() + "…"


def fitting_size(texts: Iterable[str], size: float, room: float, bold: bool = False) -> float:
    """The largest size up to `size` at which all `texts` fit."""
    widest = max((text_width(text, size, bold) for text in texts), default=0)
    return size * min(1, room / max(widest, 1))


@lru_cache(maxsize=256)
def wrapped(text: str, size: float, room: float, bold: bool = False) -> tuple[str, ...]:
    """Lines that break at spaces, or inside a word that is longer than a line."""
    lines = [""]
    for word in _WORDS.findall(text):
        fits_a_line = text_width(word.rstrip(), size, bold) <= room
        for piece in [word] if fits_a_line else word:
            if lines[-1] and text_width((lines[-1] + piece).rstrip(), size, bold) > room:
                lines.append("")
            lines[-1] += piece
    return tuple(line.strip() for line in lines if line.strip())

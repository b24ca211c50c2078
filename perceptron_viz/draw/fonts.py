"""How text is set: in which font, how wide it is, and where its lines break."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache

from perceptron_viz.draw import formulas
from perceptron_viz.draw.faces import Face, face_for, sized

_MEASURING_SIZE = 256
# Chinese and Japanese break between any two characters, but not next to these marks.
_WIDE = r"\u2e80-\u9fff\uff00-\uffef"
_OPENING = "（「『“《【"
_CLOSING = "，。、；：！？）」』”》】"
_LETTER = rf"[^ {_WIDE}{_OPENING}{_CLOSING}]"
_QUOTED = r"“[^”]{1,8}”"


@cache
def _word_pattern(has_math: bool) -> re.Pattern[str]:
    unbroken = f"{formulas.FORMULA}|{_LETTER}" if has_math else _LETTER
    part = rf"[{_OPENING}]*?(?:{_QUOTED}|(?:{unbroken})+|[^ {_OPENING}])[{_CLOSING}]*"
    return re.compile(rf"{part}(?:(?:(?<=\u00a0)|(?=\u00a0)){part})* *|[^ ] *")


@dataclass(frozen=True)
class Typeface:
    fonts: tuple[str, ...] = ()  # the families or files to try first
    has_math: bool = False  # whether $...$ is a formula

    def pieces(self, text: str, bold: bool) -> list[tuple[Face | None, str]]:
        """The text as it is shown, in pieces that each have a face. A formula has none."""
        parts = formulas.split(text) if self.has_math else [(False, text)]
        return [
            (None, part) if is_formula else face_for(part, bold, self.fonts)
            for is_formula, part in parts
        ]


_TYPEFACE = ContextVar("typeface", default=Typeface())  # noqa: B039 (it is frozen)
current_typeface = _TYPEFACE.get


@contextmanager
def setting_in(typeface: Typeface) -> Iterator[None]:
    token = _TYPEFACE.set(typeface)
    try:
        yield
    finally:
        _TYPEFACE.reset(token)


@lru_cache(maxsize=4096)
def _advance(face: Face, char: str) -> float:
    return sized(face, _MEASURING_SIZE).getlength(char) / _MEASURING_SIZE


def piece_width(face: Face | None, piece: str) -> float:
    """At a size of 1."""
    return sum(_advance(face, char) for char in piece) if face else formulas.width(piece)


@lru_cache(maxsize=4096)
def _width(text: str, bold: bool, typeface: Typeface) -> float:
    return sum(piece_width(*piece) for piece in typeface.pieces(text, bold))


def text_width(
    text: str, size: float, bold: bool = False, typeface: Typeface | None = None
) -> float:
    return size * _width(text, bold, typeface or current_typeface())


def _atoms(text: str) -> list[str]:
    """The characters, but with each formula whole."""
    is_math = current_typeface().has_math
    return re.findall(rf"{formulas.FORMULA}|.", text) if is_math else list(text)


def shortened(text: str, size: float, room: float, bold: bool = False) -> str:
    """`text`, cut with an ellipsis if it is wider than `room`."""
    if text_width(text, size, bold) <= room + 0.01:
        return text
    kept = _atoms(text)[: max(1, int(4 * room / size))]
    while len(kept) > 1 and text_width("".join(kept) + "…", size, bold) > room:
        kept.pop()
    return "".join(kept).rstrip() + "…"


def fitting_size(texts: Iterable[str], size: float, room: float, bold: bool = False) -> float:
    """The largest size up to `size` at which all `texts` fit."""
    widest = max((text_width(text, size, bold) for text in texts), default=0)
    return size * min(1, room / max(widest, 1))


def words_in(text: str) -> list[str]:
    """The pieces between which a line may break."""
    return _word_pattern(current_typeface().has_math).findall(text)


def wrapped(text: str, size: float, room: float, bold: bool = False) -> tuple[str, ...]:
    """Lines that break between words, or inside a word that is longer than a line."""
    return _wrapped(text, size, room, bold, current_typeface())


@lru_cache(maxsize=256)
def _wrapped(text: str, size: float, room: float, bold: bool, _set_in: Typeface) -> tuple[str, ...]:
    lines = [""]
    for word in words_in(text):
        fits_a_line = text_width(word.rstrip(), size, bold) <= room
        for piece in [word] if fits_a_line else _atoms(word):
            if lines[-1] and text_width((lines[-1] + piece).rstrip(), size, bold) > room:
                lines.append("")
            lines[-1] += piece
    return tuple(line.strip() for line in lines if line.strip())

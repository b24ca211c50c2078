"""Formulas between dollar signs, set by matplotlib's mathtext. Only used when asked for."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.draw.faces import missing, usual_face
from perceptron_viz.errors import PerceptronVizError

FORMULA = r"(?<!\\)\$(?:\\.|[^$\\])+\$"
_MEASURING_SIZE = 100


def split(text: str) -> list[tuple[bool, str]]:
    """Each part, and whether it is a formula. A backslash before a dollar sign keeps it plain."""
    parts = enumerate(re.split(f"({FORMULA})", text))
    return [
        (True, spelled_out(part)) if place % 2 else (False, part.replace("\\$", "$"))
        for place, part in parts
        if part
    ]


def spelled_out(text: str) -> str:
    """Mathtext lacks LaTeX's short names for these three signs."""
    return re.sub(r"\\(le|ge|ne)(?![A-Za-z])", r"\\\1q", text)


def _parsed(formula: str, size: float, output: Any) -> Any:
    from matplotlib.font_manager import FontProperties
    from matplotlib.mathtext import MathTextParser

    if absent := missing(usual_face(bold=False), formula):
        raise PerceptronVizError(f"Mathtext has no {min(absent)}. Put it outside {formula}.")
    font = FontProperties(family=["DejaVu Sans"], size=size, math_fontfamily="dejavusans")
    try:
        return MathTextParser(output).parse(formula, 72, font)
    except (ValueError, RecursionError) as error:
        cause = re.sub(r"^\w+: |\s*\(at char.*", "", str(error).strip().splitlines()[-1])
        raise PerceptronVizError(f"Mathtext cannot set {formula}: {cause}.") from None


@lru_cache(maxsize=256)
def width(formula: str) -> float:
    """At a size of 1."""
    return float(_parsed(formula, _MEASURING_SIZE, "path").width) / _MEASURING_SIZE


def ink(formula: str, size: float) -> tuple[NDArray[np.uint8], int]:
    """How much each pixel is covered, and the number of rows above the baseline."""
    raster = _parsed(formula, size, "agg")
    cover = np.asarray(raster.image)
    return cover, round(len(cover) - raster.depth - 1)

"""The one exception that users see, and the checks that raise it."""

import importlib
import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from types import ModuleType
from typing import Any

_EXTRAS = {"mp4": "imageio-ffmpeg", "pptx": "python-pptx", "datasets": "scikit-learn"}
_SPELLINGS = {"centered": "centred", "standardized": "standardised", "min-max": "minmax"}


class PerceptronVizError(ValueError):
    """Bad input or a failed write. The message names the cause."""


class MissingExtraError(PerceptronVizError):
    """An optional dependency is not installed."""


def choice(what: str, value: object, options: Collection[str]) -> str:
    """Return the option that `value` spells, in either case and either spelling."""
    typed = str(value).strip().lower()
    typed = _SPELLINGS.get(typed, typed)
    if typed not in options:
        raise PerceptronVizError(f"Unknown {what} {value!r}. Choose from: {', '.join(options)}.")
    return typed


def whole_number(what: str, value: object, low: int, high: int | None = None) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, Integral) and low <= int(value) and (high is None or int(value) <= high):
        return int(value)
    span = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
    raise PerceptronVizError(f"{what} must be a whole number {span}, not {value!r}.")


def real_number(what: str, value: object, low: float, high: float) -> float:
    number = float(value) if isinstance(value, Real) else math.nan
    if not low <= number <= high:
        span = f"a positive number, from {low:g}" if low > 0 else f"a number from {low:g}"
        raise PerceptronVizError(f"{what} must be {span} to {high:g}, not {value!r}.")
    return number


def items(what: str, given: object) -> list[Any]:
    """The entries of a list, a tuple, an array or the like."""
    if (
        isinstance(given, str | bytes)
        or not isinstance(given, Iterable)
        or getattr(given, "ndim", 1) == 0
    ):
        raise PerceptronVizError(f"{what} must be a list, not {given!r}.")
    return list(given)


def one_for_each(what: str, given: object, count: int) -> list[Any]:
    entries = items(what, given)
    if len(entries) != count:
        raise PerceptronVizError(f"{what} must have {count:,} entries, not {len(entries):,}.")
    return entries


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise missing_extra(extra, purpose) from None


def missing_extra(extra: str, purpose: str) -> MissingExtraError:
    return MissingExtraError(
        f"{purpose} needs the {extra} extra. Install it with: pip install {_EXTRAS[extra]} "
        f'(or, in a checkout: pip install ".[{extra}]")'
    )

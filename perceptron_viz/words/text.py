"""Numbers and names as they are shown to people."""

import unicodedata
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import SupportsFloat


def number(given: SupportsFloat, digits: int = 6) -> str:
    """At most `digits` significant digits, but never a rounded whole part below a billion."""
    value = float(given)
    size = abs(value)
    if size == 0:
        return "0"
    if 1000 <= size < 1e9:
        text = f"{value:,.{max(0, digits - len(str(int(size))))}f}"
        return text.rstrip("0").rstrip(".") if "." in text else text
    digits = max(digits, len(str(round(size)))) if size < 1000 else digits
    return f"{value:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def exact(value: Fraction) -> str:
    """Every digit if the decimal ends, and otherwise a fraction."""
    places = next((count for count in range(40) if 10**count % value.denominator == 0), None)
    if places is None:
        return str(value).replace("-", "−")
    whole, part = divmod(int(abs(value) * 10**places), 10**places)
    return ("−" if value < 0 else "") + (f"{whole}.{part:0{places}}" if places else str(whole))


def vector(values: Sequence[float], digits: int = 6, most: int = 6) -> str:
    shown = [number(value, digits) for value in values[:most]]
    # A thousands comma inside a comma-separated list would read as another entry.
    shown = [text.replace(",", "") for text in shown]
    if len(values) > most:
        shown.append("…")
    return f"({', '.join(shown)})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int = 8) -> str:
    texts = [str(item) for item in items]
    if len(texts) > most:
        return f"{', '.join(texts[:most])} and {len(texts) - most:,} more"
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def printable(text: object) -> str:
    """One line with no control characters, so that a name cannot steer a terminal."""
    return "".join(
        " " if char.isspace() else repr(char)[1:-1] if _is_control(char) else char
        for char in str(text)
    )


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs")


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet shows rather than runs."""
    is_signed_number = text[1:].replace(".", "", 1).isdigit() and text[0] in "+-"
    return f"'{text}" if text[:1] in tuple("=+-@\t\r") and not is_signed_number else text


def display_width(text: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def signed(value: SupportsFloat, digits: int = 6) -> str:
    """As `number`, with a typographic minus, for pictures."""
    return number(value, digits).replace("-", "−")

"""Numbers, gaps and labels as people type them."""

import math
import re
import unicodedata
from typing import NamedTuple

GAPS = frozenset({"", "na", "n/a", "#n/a", "n.a.", "?", "null", "<na>", "nan", "-nan", "+nan"})
GAPS_AMONG_NUMBERS = GAPS | {"-", "--", "—", ".", "none", "missing"}

# Only characters that are another form of the same one: a superscript 2 is not a digit 2.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN_FORMS = _FULL_WIDTH | str.maketrans("−–", "--", "\u200b\ufeff")

_NUMBER = re.compile(
    r"'?(?P<sign>[-+]?) ?(?P<currency>[$€£¥₩]?) ?(?P<sign2>-?)"
    r"(?P<digits>[.,]?[0-9][0-9., '’]*?)(?P<exponent>[eE][-+]?[0-9]+)?(?P<sign3>-?)"
    r" ?(?P<unit>[%‰$€£¥₩℃℉]|°?[^\W\d_]{0,4}(?:/[^\W\d_]{1,3})?)"
)
_WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?")
_WITH_COMMA = re.compile(r"(\d*|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?")
_SURELY_WITH_POINT = re.compile(r"-?(0\.\d+|\d+\.(\d\d?|\d{4,}))", re.ASCII)  # the usual cell
_SPELLED = {"true": 1.0, "false": 0.0, "inf": math.inf, "-inf": -math.inf, "infinity": math.inf}


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. NaN: it cannot be."""

    with_point: float
    with_comma: float
    unit: str = ""

    @property
    def proven_mark(self) -> str:
        if math.isnan(self.with_comma):
            return "."
        return "," if math.isnan(self.with_point) else ""

    def value(self, mark: str = ".") -> float:
        return self.with_comma if (self.proven_mark or mark) == "," else self.with_point


def tidy(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(_PLAIN_FORMS)
    return " ".join(cell.split())


def read_number(cell: str) -> Number | None:
    if _SURELY_WITH_POINT.fullmatch(cell):
        return Number(float(cell), math.nan)
    text = tidy(cell)
    if text.lower() in _SPELLED:
        return Number(_SPELLED[text.lower()], _SPELLED[text.lower()])
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    match = _NUMBER.fullmatch(text)
    if not match or unicodedata.category((match["unit"] or " ")[0]) in ("No", "Nl"):
        return None
    sign, digits = match["sign"] + match["sign2"] + match["sign3"], match["digits"]
    exponent = match["exponent"] or ""
    point = comma = math.nan
    if len(sign) < 2 and _WITH_POINT.fullmatch(digits) and not (exponent and "," in digits):
        point = float(sign + re.sub("[, '’]", "", digits) + exponent)
    if len(sign) < 2 and _WITH_COMMA.fullmatch(digits) and not (exponent and "." in digits):
        comma = float(sign + re.sub("[. '’]", "", digits).replace(",", ".") + exponent)
    if math.isnan(point) and math.isnan(comma):
        return None
    return Number(point, comma, match["currency"] + match["unit"])


def is_gap(cell: str) -> bool:
    return tidy(cell).casefold() in GAPS_AMONG_NUMBERS


def label_key(cell: str) -> float | str:
    """Equal for cells that spell the same label: "Ship" and " ship", or "1" and "+1.0"."""
    word = tidy(cell).casefold()
    number = None if word in _SPELLED else read_number(cell)
    return number.value() if number and not number.unit else word

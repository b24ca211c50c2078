"""One column as features: numbers in one unit, or a 0 or 1 for each of its words."""

import re
from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd

from perceptron_viz import limits
from perceptron_viz.arrays import Bools, Floats
from perceptron_viz.data.points import check_size, unusable_value
from perceptron_viz.data.tables.cells import is_gap, label_key, tidy
from perceptron_viz.data.tables.classes import Missing
from perceptron_viz.data.tables.grid import Column, Grid
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import counted

_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|(row|record|serial|sample)[ _.-]?(index|number|num|id)"
    r"|index|idx|row|nr\.?|.*#|unnamed: \d+|序号|编号|番号|번호)|.*[a-z]I[Dd]|[Nn]o\.?"
)
_PERHAPS_ID_NAME = re.compile(r"(?i).*[ _.-](no|nr|num|number)\.?|.*id")
_DATE_NAME = re.compile(r"(?i)(.*[ _.-])?(date|datum|fecha|day|日期|日付)([ _.-].*)?")


def _filled(column: Column, rows: Bools, missing: Missing) -> Counter[int]:
    """How often each code that is not a gap occurs in `rows`."""
    texts, numbers, counts = column.distinct[1], column.numbers, column.counts(rows)
    for code in list(counts):
        is_marked = missing and label_key(texts[code]) in missing
        if is_marked or (not numbers[code] and is_gap(texts[code])):
            del counts[code]
    return counts


def holds_numbers(column: Column, rows: Bools, missing: Missing) -> bool:
    """Whether most of the chosen cells are numbers. Codes such as 1A, 2B and 3C are not."""
    if column.is_parsed:
        return bool((column.has_number() & rows).any())
    counts, units = _filled(column, rows, missing), Counter[str]()
    for code, count in counts.items():
        if number := column.numbers[code]:
            units[number.unit] += count
    return 2 * (units.pop("", 0) + max(units.values(), default=0)) >= counts.total() > 0


def read_numbers(grid: Grid, column: Column, rows: Bools, missing: Missing) -> tuple[Floats, str]:
    """The values, with NaN for a gap, and their unit. Only `rows` need to be readable."""
    unit = ""
    if column.is_parsed:
        values = column.cells.to_numpy(dtype=float)
        if markers := [marker for marker in missing if isinstance(marker, float)]:
            values = np.where(np.isin(values, markers), np.nan, values)
    else:
        values, unit = _from_text(grid, column, rows, missing)
    too_large = (np.abs(values) > limits.MAGNITUDE) & rows
    if too_large.any():
        row = int(too_large.argmax())
        raise unusable_value(grid.place(row, column), values[row])
    return values, unit


def _from_text(grid: Grid, column: Column, rows: Bools, missing: Missing) -> tuple[Floats, str]:
    (codes, texts), counts = column.distinct, _filled(column, rows, missing)
    numbers = {code: number for code in counts if (number := column.numbers[code])}
    other_ways = (
        "encode the column with --one-hot NAME, or leave it out with --ignore or --features"
    )

    def refuse(code: int, problem: str) -> PerceptronVizError:
        row = int((rows & (codes == code)).argmax())
        return PerceptronVizError(f"{grid.place(row, column)}: {texts[code].strip()!r} {problem}")

    if words := [code for code in counts if code not in numbers]:
        if len(words) > 1:
            problem = (
                f"is not a number, like {counted(len(words) - 1, 'other value')}. Correct them"
            )
        else:
            problem = "is not a number. Correct it, name it as a gap with --missing"
        raise refuse(words[0], f"{problem}, {other_ways}.")
    units = Counter(number.unit for number in numbers.values())
    unit = max(units, key=units.__getitem__, default="")
    marks = {number.proven_mark for number in numbers.values()} - {""} | grid.marks
    mark = grid.chosen_mark or (min(marks) if len(marks) == 1 else "")
    values = [np.nan] * len(texts)
    for code, number in numbers.items():
        if number.unit != unit:
            like = next(texts[other] for other in numbers if numbers[other].unit == unit).strip()
            raise refuse(code, f"and {like!r} differ in unit. Use one unit, {other_ways}.")
        if grid.chosen_mark and number.proven_mark not in ("", mark):
            raise refuse(code, f"does not have the decimal mark {mark!r}. Correct it.")
        if not mark and number.value(".") != number.value(","):
            raise refuse(
                code,
                f"could be {number.value('.'):g} or {number.value(','):g}. "
                "Give the decimal mark with --decimal . or --decimal ,",
            )
        value = number.value(mark)
        values[code] = float(Decimal(repr(value)) / 100) if unit == "%" else value
    return column.where(values), unit


def one_hot(grid: Grid, column: Column, rows: Bools, missing: Missing) -> list[tuple[str, Floats]]:
    """A feature for each word in `rows`. A gap is NaN in all of them."""
    words = [tidy(text) for text in column.distinct[1]]
    is_missing = [word.casefold() in grid.gaps or label_key(word) in missing for word in words]
    used = sorted({words[code] for code in column.counts(rows) if not is_missing[code]})
    if len(used) > limits.FEATURES:
        raise PerceptronVizError(
            f"One-hot, {column.title} would be {len(used):,} features; the limit is "
            f"{limits.FEATURES:,}. Leave it out with --ignore."
        )
    check_size(len(rows), len(used))
    positions = {word: position for position, word in enumerate(used)}
    codes = column.where([positions.get(word, -1) for word in words])
    gaps = np.where(column.where(is_missing), np.nan, 0.0)
    return [(f"{column.name}={word}", gaps + (codes == positions[word])) for word in used]


def holds_serial_dates(column: Column, rows: Bools) -> bool:
    """Named as dates, and in the range of the day numbers that spreadsheets store them as."""
    if not (column.is_parsed and _DATE_NAME.fullmatch(column.name)):
        return False
    return bool(column.cells[rows].dropna().between(20_000, 80_000).all())


def id_evidence(grid: Grid, column: Column, values: Floats) -> str:
    """Is it a row id? "sure" if its name and its values both say so, "maybe" if one does."""
    if (values[:100] % 1 > 0).any():
        return ""
    known = values[~np.isnan(values)]
    if len(known) < 2 or (known % 1).any():
        return ""
    distinct = len(pd.unique(known))
    is_unnamed_first = grid.has_header and not column.is_named and column is grid.columns[0]
    if is_unnamed_first or _ID_NAME.fullmatch(tidy(column.name)):
        return "sure" if distinct >= 0.9 * len(known) else "maybe"
    steps = np.diff(known)
    if _PERHAPS_ID_NAME.fullmatch(tidy(column.name)) and distinct >= 0.9 * len(known):
        return "sure" if len(known) > 3 and (steps == 1).all() else "maybe"
    if len(known) <= 3 or distinct < len(known):
        return ""
    is_a_numbering = len(known) >= 10 and np.ptp(known) == len(known) - 1
    leads = column is grid.columns[0] and ((steps > 0).all() or known.min() >= 10_000)  # no year
    return "maybe" if leads or is_a_numbering or (steps == 1).all() else ""

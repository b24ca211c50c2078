"""Where the table is in the first lines of a text: its delimiter, its shape and its header."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from statistics import mode

from perceptron_viz.data.tables.cells import is_gap, label_key, read_number
from perceptron_viz.errors import PerceptronVizError

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_LABEL_NAMES = {"class", "label", "labels", "target", "result", "outcome", "category"}
_LIKE_A_NUMBER = re.compile(r"\W{0,2}\d|\w\.\d")
_SAVETXT_NUMBER = re.compile(r"-?\d\.\d{18}e[-+]\d+")

_number = lru_cache(maxsize=4096)(read_number)
Rows = dict[int, list[str]]  # the cells of each line, by its number from 1


def split(lines: list[str], delimiter: str) -> Rows:
    """The rows that hold something, without empty cells at their ends."""
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader, rows, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), {}, 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if any(cell.strip("-:=") for cell in cells):
                rows[line] = cells
            line = reader.line_num + 1
    except csv.Error:
        pass  # a quote that never closes; reading the whole text will name its line
    return rows


def without_side_notes(rows: Rows) -> Rows:
    """The rows up to an empty column, if only a few of them have cells beyond it."""
    filled = Counter(column for cells in rows.values() for column, cell in enumerate(cells) if cell)
    last = max(column for column, count in filled.items() if 2 * count > max(filled.values()))
    if filled[last + 1]:
        return rows
    return {line: cells[: last + 1] for line, cells in rows.items() if any(cells[: last + 1])}


def find_delimiter(lines: list[str]) -> str:
    """The one that splits most lines into numbers and no cell that still holds a delimiter."""

    def support(delimiter: str) -> tuple[int, int]:
        rows = [cells for cells in split(lines, delimiter).values() if len(cells) > 1]
        if delimiter == " ":
            rows = [r for r in rows if not any(re.search("[,;|]", c) and not _number(c) for c in r)]
        return sum(any(map(_number, cells)) for cells in rows), len(rows)

    present = [each for each in DELIMITERS if any(each in line for line in lines)]
    supports = {each: support(each) for each in present}
    most = max((numeric for numeric, _ in supports.values()), default=0)
    # Commas and spaces also occur inside cells, so they count only if nothing else will do.
    rare = [each for each in present if each not in ", " and 2 * supports[each][0] > most]
    if rare == ["\t"] and _spaces_separate_too(lines):
        return " "
    if rare or not most:
        return max(rare or present or [","], key=lambda each: (supports.get(each), each != " "))
    return max((each for each in " ," if each in present), key=lambda each: supports[each][0])


def _spaces_separate_too(lines: list[str]) -> bool:
    """Whether the tabs are only white space, as in "0.5 0.25<tab>1", or the one delimiter."""
    cells, words = split(lines, "\t"), split(lines, " ")
    data = [line for line in cells if any(map(_number, words.get(line, [])))]
    spaced = {line: cell for line in data for cell in cells[line] if _holds_several_numbers(cell)}
    if not spaced:
        return False
    width, tabbed_width = (mode(len(rows[line]) for line in data) for rows in (words, cells))
    spaced = {line: cell for line, cell in spaced.items() if len(words[line]) == width}
    for header in (line for line in cells if line < data[0] and len(cells[line]) == tabbed_width):
        # A named column of whole numbers, such as "555 1234", may hold phone numbers.
        may_be_codes = tabbed_width > 2 and "." not in "".join(spaced.values())
        if tabbed_width > 1 and (may_be_codes or len(words.get(header, [])) != width):
            return False
    if tabbed_width == 2 and len(spaced) == len(data) and all(map(_is_grouped, spaced.values())):
        raise PerceptronVizError(
            f"Line {data[0]}: {spaced[data[0]]!r} could be one number or several. "
            "Give --delimiter tab or --delimiter space."
        )
    for_spaces = [line for line, cell in spaced.items() if not _number(cell)]
    for_tabs = [line for line in data if line not in spaced and cells[line] != words[line]]
    return len(for_spaces) > len(for_tabs)


def _holds_several_numbers(cell: str) -> bool:
    return " " in cell and all(map(_number, cell.split()[:2]))


def _is_grouped(cell: str) -> bool:
    """Such as "170 100", which may be one number or two. "170 000" is surely one."""
    return bool(_number(cell)) and " 0" not in cell


@dataclass
class Shape:
    """What a row of this table looks like."""

    width: int
    units: dict[int, str]  # of each column of numbers
    values: list[Counter[float | str]]  # in each column

    @classmethod
    def of(cls, rows: Rows) -> "Shape":
        wide = [cells for cells in rows.values() if len(cells) > 1]
        numeric = [cells for cells in wide if any(map(_number, cells))]
        body = numeric if 10 * len(numeric) > len(wide) else wide
        width = Counter(map(len, body[::-1][: max(3, len(body) // 2)])).most_common(1)[0][0]
        columns = [[cells[c] for cells in body if len(cells) >= width] for c in range(width)]
        units = {}
        for index, column in enumerate(columns):
            numbers = [_number(cell) for cell in reversed(column) if not is_gap(cell)]
            counts = Counter(number.unit for number in numbers if number)
            if 2 * counts.total() > len(numbers):
                units[index] = counts.most_common(1)[0][0]
        once = set(map(tuple, wide))  # a header that is repeated lower down is still a header
        values = [Counter(label_key(row[c]) for row in once if c < len(row)) for c in range(width)]
        return cls(width, units, values)

    def fits(self, cells: list[str]) -> bool:
        """Whether the cells are as many as the table's, with numbers where it has numbers."""
        return len(cells) == self.width and all(
            _number(cells[column]) or is_gap(cells[column]) for column in self.units
        )

    def is_data(self, cells: list[str]) -> bool:
        """Whether a row near the top is data, perhaps with a gap or a slip, or else a heading."""
        filled = {c: cell for c, cell in enumerate(cells[: self.width]) if not is_gap(cell)}
        recurring = [c for c, cell in filled.items() if self.values[c][label_key(cell)] > 1]
        numeric = {c: _number(cell) for c, cell in filled.items() if c in self.units}
        numbers = [c for c, number in numeric.items() if number and number.unit == self.units[c]]
        if self._has_names_among_numbers(cells, filled.keys() - recurring):
            return False
        if not numeric:
            is_labelled = self.width - 1 in recurring
            return len(cells) > 1 and (2 * len(recurring) >= len(filled) or is_labelled)
        has_label = any(c not in self.units or c in (0, self.width - 1) for c in recurring)
        slips = [filled[column] for column in numeric]
        are_not_names = len(set(slips)) < len(slips) or any(map(_LIKE_A_NUMBER.match, slips))
        if has_label and are_not_names:
            return True
        return 2 * len(numbers) > len(numeric)

    def could_be_either(self, cells: list[str]) -> bool:
        """In a table of words, whether a first row has a label of the table's and little else."""
        recurring = [
            self.values[c][label_key(cell)] > 1 for c, cell in enumerate(cells[: self.width])
        ]
        return not self.units and 2 * sum(recurring) < len(recurring)

    def _has_names_among_numbers(self, cells: list[str], lone: set[int]) -> bool:
        """Such as 450, 550, class; or 2023, 2024, region; or 0, 1, 2 from an unnamed DataFrame."""
        if any(cells[column].casefold() in _LABEL_NAMES for column in lone):
            return True
        run = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,4}", cell)]
        if len(run) < 2 or run != list(range(run[0], run[0] + len(run))):
            return False
        adds_a_class = any(len(self.values[c]) == 3 < self.values[c].total() for c in lone)
        is_numbering = run[0] == 0 and len(run) == len(list(filter(None, cells)))
        if is_numbering and len(run) >= 5:
            return True
        return (is_numbering or 1900 < run[0] < 2100) and adds_a_class


def find_header(rows: Rows, shape: Shape, delimiter: str) -> tuple[int | None, int]:
    """The header's line, if there is one, and the first line of data."""
    full = (
        n for n, cells in rows.items() if shape.fits(cells[: shape.width]) and shape.is_data(cells)
    )
    first_full = next(full, max(rows))
    above = [line for line in rows if line < first_full and len(rows[line]) > 1]
    data = [line for line in above if shape.is_data(rows[line])]
    headings = [line for line in above if line not in data and 2 * len(rows[line]) >= shape.width]
    if delimiter == " ":  # there, a comment is a header only if it has a word for each column
        headings = [n for n in headings if rows[n][0] != "#" or len(rows[n]) == shape.width + 1]
    block = [n for place, n in enumerate(headings[::-1]) if n == headings[-1] - place]

    def merit(line: int) -> tuple[int, ...]:
        """Names are words, one to a column. Groups above them repeat, and units come below."""
        cells = rows[line]
        names = {cell for cell in cells if not is_gap(cell)}
        has_label = cells[-1].casefold() in _LABEL_NAMES
        is_comment = cells[0].split(" ")[0] == "#" and line != block[0] and not has_label
        over_numbers = {cell for column, cell in enumerate(cells) if column in shape.units}
        is_plain = not any(map(_number, cells))
        misfit = abs(len(names) - shape.width)
        return not is_comment, -misfit, len(over_numbers & names), has_label, is_plain, -line

    return max(block, key=merit, default=None), min([*data, first_full])


def column_names(
    line: int, lines: list[str], rows: Rows, shape: Shape, delimiter: str
) -> list[str]:
    names, below = rows[line], [cells for n, cells in rows.items() if n > line]
    text, next_text = lines[line - 1], "".join(lines[line : line + 1])
    # NumPy's savetxt writes its header as a comment. Any other # belongs to the name.
    if names[0] == "#" and len(names) > shape.width:
        names = names[1:]
    elif below and _SAVETXT_NUMBER.fullmatch(below[0][0]):
        names = [names[0].removeprefix("# "), *names[1:]]
    if delimiter == " " and len(names) > shape.width:
        names = re.split(r"\s{2,}|\t", text.strip())
        if len(names) != shape.width:
            raise PerceptronVizError(
                f"Line {line} has {len(rows[line])} words for {shape.width} columns. Put names "
                f"with spaces in quotes, or leave the line out with --skip-lines {line}."
            )
    above = rows.get(line - 1, [])
    if len(above) == shape.width:  # a group's name stands for a column with none of its own
        names = [own or group for own, group in zip_longest(names, above, fillvalue="")]
    is_short = len(names) == shape.width - 1 and not text.rstrip("\n").endswith(delimiter)
    firsts = [cells[0] for cells in below]
    is_counting = firsts == [str(number + 1) for number in range(len(firsts))]
    are_names = is_counting or (0 not in shape.units and len(set(firsts)) == len(firsts))
    # R leaves its row names out of the header. Between commas, only its quotes tell that from
    # a number that holds a comma.
    if is_short and are_names and (delimiter != "," or next_text.startswith('"')):
        names = ["", *names]
    elif text.rstrip("\n").endswith(delimiter):
        names = names + [""] * (shape.width - len(names))
    if below and all(len(cells) > len(names) for cells in below):
        raise PerceptronVizError(
            f"Line {line} has {len(names)} names, but the rows below have {shape.width} cells. "
            "Add the missing names, put quotes around cells that hold the delimiter, or leave the "
            f"line out with --skip-lines {line}."
        )
    return [" ".join(name.split()) for name in names]

"""One sheet of a workbook, as tab-separated text with a line for each row."""

import csv
import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from perceptron_viz import limits
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import listed

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_HARMLESS_AREA = 2_000_000
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError)


def read_sheet(name: str, content: bytes, sheet: str | None) -> tuple[str, str]:
    """The text and the name of the chosen sheet, or of the one visible sheet with a table."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in grids if each.visible == SheetVisibleEnum.Visible]
        if not (sheet or names) or (sheet and sheet not in [each.name for each in grids]):
            raise PerceptronVizError(
                f"{name} has no sheet {repr(sheet) if sheet else 'on show'}. "
                f"--sheet can choose from: {listed(each.name for each in grids)}."
            )
        names = [sheet] if sheet else names
        _refuse_stray_cells(name, content, names)
        has_merges = b"opendocument" not in content[:100]  # calamine cannot list an ODS file's
        sheets = [book.get_sheet_by_name(each, load_merged_cells=has_merges) for each in names]
    except _DAMAGE as error:
        raise PerceptronVizError(f"{name} is not a readable workbook: {error}.") from None
    table, *others = [each for each in sheets if each.height > 1 and each.width > 1] or sheets[:1]
    if others:
        raise PerceptronVizError(
            f"{name} has tables on the sheets {listed(each.name for each in [table, *others])}. "
            "Choose one with --sheet."
        )
    rows = [list(map(_cell_text, row)) for row in table.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in table.merged_cell_ranges if has_merges else []:
        for row in rows[top + 1 : bottom + 1]:
            if left == right < len(row):  # a cell merged across columns is a title
                row[left] = rows[top][left]
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue(), table.name


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).split())
    if value.is_integer():
        return f"{value:.0f}"
    # An exponent marks a stored number, whose point can never be a thousands separator.
    return repr(value) if "e" in repr(value) else f"{value!r}e0"


def _refuse_stray_cells(name: str, content: bytes, sheets: list[str]) -> None:
    """calamine fills the whole rectangle up to the last cell, so look before it does."""
    if not content.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(entry.file_size for entry in archive.infolist()) > 2 * limits.TABLE_BYTES:
        raise PerceptronVizError(f"{name} unpacks to over {2 * limits.TABLE_BYTES:,} bytes.")
    if "xl/workbook.xml" not in archive.namelist():
        return
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): PurePosixPath("/xl", link.attrib["Target"]) for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        if sheet.get("name") not in sheets:
            continue
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        count, lowest, rightmost = 0, ("A", 1), ("A", 1)
        for found in _FILLED_CELL.finditer(archive.read(str(files[link])[1:])):
            count, lowest = count + 1, (found[1].decode(), int(found[2]))
            if (len(lowest[0]), lowest[0]) > (len(rightmost[0]), rightmost[0]):
                rightmost = lowest
        width = sum(26**place * (ord(c) - 64) for place, c in enumerate(rightmost[0][::-1]))
        if width * lowest[1] > max(_HARMLESS_AREA, 20 * count):
            far = sorted({f"{column}{row}" for column, row in (lowest, rightmost)})
            raise PerceptronVizError(
                f"Sheet {sheet.get('name')} of {name} has only {count:,} cells, but reaches "
                f"{listed(far)}. Delete what lies far from the table, or choose another --sheet."
            )

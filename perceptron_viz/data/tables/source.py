"""The bytes of a file or a stream, and their text."""

import inspect
import io
import os
import re
import sys
from itertools import filterfalse
from pathlib import Path
from typing import IO, Any

import chardet

from perceptron_viz import limits
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike, as_path, read_error

_SAMPLE_BYTES = 20_000
# What spreadsheets save. Given every encoding, chardet finds rare ones in a short header.
# Korean is here as euc-kr, because in its larger form, cp949, "°C" is a syllable.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258",
    "cp850", "cp866", "cp874", "koi8-r", "mac-roman",
    "gb18030", "big5", "cp932", "euc-jp", "euc-kr",
)  # fmt: skip
_OPTIONS: dict[str, Any]
if "include_encodings" in inspect.signature(chardet.detect).parameters:
    _COPIES = 1
    _OPTIONS = {"include_encodings": _ENCODINGS, "prefer_superset": True, "max_bytes": sys.maxsize}
else:  # chardet 5 knows few rare encodings, but is sure of UTF-8 only after six characters
    _COPIES = 6
    _OPTIONS = {"should_rename_legacy": True}


def read_content(given: PathLike | IO[Any]) -> tuple[str, bytes | str]:
    """A name for messages, and the content."""
    too_large = f"it is over the limit of {limits.TABLE_BYTES:,} bytes"
    try:
        if isinstance(given, str) and given == "-":
            name, content = "stdin", sys.stdin.buffer.read(limits.TABLE_BYTES + 1)
        elif isinstance(given, str | os.PathLike):
            path = as_path(given)
            size = path.stat().st_size if path.is_file() else limits.TABLE_BYTES
            if size > limits.TABLE_BYTES:
                raise OSError(too_large)
            with path.open("rb") as file:
                name, content = path.name, file.read(size + 1)
        elif callable(getattr(given, "read", None)):
            name = Path(str(getattr(given, "name", "table"))).name
            content = given.read(limits.TABLE_BYTES + 1)
        else:
            raise PerceptronVizError(
                f"load_table takes a path or an open file, not {type(given).__name__}. "
                "For arrays and DataFrames, use make_dataset(X, y)."
            )
        if len(content) > limits.TABLE_BYTES:
            raise OSError(too_large)
    except (OSError, UnicodeError) as error:
        raise read_error(str(given), error) from None
    return name, content


def as_text(name: str, content: bytes | str, encoding: str | None) -> tuple[str, str]:
    """The text, with every line ending in a line feed, and a few words on its encoding."""
    if isinstance(content, str):
        content, encoding = content.encode(errors="replace"), "utf-8"
    used = encoding or _detected(content)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), str(used)).read()
    except (UnicodeError, LookupError):
        expected = f"text in {used}" if used else "a text table or a workbook"
        raise PerceptronVizError(
            f"{name} is not {expected}. Save it as CSV UTF-8, or give --encoding."
        ) from None
    is_certain = encoding or str(used).lower().startswith(("ascii", "utf"))
    said = str(used) if is_certain else f"{used} is a guess: if names look wrong, give --encoding"
    return text.removeprefix("\ufeff"), said


def _detected(content: bytes) -> str | None:
    # chardet 5 knows no emoji in UTF-8, so it is shown another letter in their place.
    sample = re.sub(rb"\xf0\x9f[\x80-\xbf]{2}", "éé".encode(), _telling_part(content))
    return chardet.detect(sample * _COPIES, **_OPTIONS)["encoding"] if sample else "ascii"


def _telling_part(content: bytes) -> bytes:
    """The lines that are not ASCII, since rows of digits would drown them."""
    if 0 in content[:1000]:  # UTF-16, whose lines are not known until it is decoded
        return content[:_SAMPLE_BYTES]
    sample = b""
    for line in filterfalse(bytes.isascii, content.splitlines(keepends=True)):
        sample += line
        if len(sample) > _SAMPLE_BYTES:
            break
    return sample

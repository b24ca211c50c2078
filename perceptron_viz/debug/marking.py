"""Checks files, each in its own process: one, or a whole class's with marks and feedback."""

import csv
import io
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path
from typing import Any

from perceptron_viz import limits
from perceptron_viz.debug.child import in_child
from perceptron_viz.debug.results import Check
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import as_path, read_error, replacing_folder, write_bytes
from perceptron_viz.progress import counting
from perceptron_viz.words.language import current_language, speaking
from perceptron_viz.words.messages import message
from perceptron_viz.words.text import printable, spreadsheet_text

_PAGE = """<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
  :root {{ color-scheme: light dark; }}
  body {{ font: 17px/1.5 system-ui, sans-serif; }}
  body {{ max-width: 46em; margin: 2em auto; padding: 0 1em; }}
  h1 {{ font-size: 1.3em; overflow-wrap: anywhere; }}
  pre {{ background: #8882; padding: 0.6em 0.8em; overflow-x: auto; }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


def file_and_name(given: str) -> tuple[Path, str | None]:
    """From FILE.py or FILE.py:NAME. A path may have a colon too, as on Windows."""
    before, colon, name = given.rpartition(":")
    is_named = colon and name.isidentifier() and not as_path(given).exists()
    path = as_path(before if is_named else given)
    try:
        if path.is_file() and path.stat().st_size > limits.SOURCE_BYTES:
            raise OSError(f"it is over {limits.SOURCE_BYTES:,} bytes")
        path.stat()
    except OSError as error:
        raise read_error(path, error) from None
    if path.suffix.lower() == ".ipynb":
        raise PerceptronVizError(f"{path} is a notebook. In it, run: pv.check(your_function)")
    return path, name if is_named else None


def _job(path: Path, name: str | None, negatives: tuple[int, ...]) -> Iterator[dict[str, Any]]:
    from perceptron_viz.debug.checking import checks_of_file  # the caller need not load all that

    return (each.to_dict() for each in checks_of_file(path, name, negatives))


def check_file(path: Path, name: str | None, negatives: tuple[int, ...]) -> Check:
    found, stop = in_child(_job, path.absolute(), name, negatives, seconds=limits.CHECK_SECONDS)
    if not found:
        return stopped(name or path.name, stop, limits.CHECK_SECONDS)
    return Check.from_dict(found)


def stopped(name: str, stop: str | None, seconds: float) -> Check:
    figures = {"seconds": round(seconds), "megabytes": limits.CHECK_BYTES // 10**6}
    return Check.unclear(name, stop or "died", **figures)


def submissions_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """Its Python files, also those in a folder for each student; and the files that are not."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        # Not such things as .git, __pycache__ or a virtual environment.
        folders[:] = [
            name
            for name in folders
            if not re.match(r"\.|__", name) and not Path(parent, name, "pyvenv.cfg").exists()
        ]
        found += [Path(parent, name) for name in names if not re.match(r"\.|__", name)]
    programs = sorted(path for path in found if path.suffix.lower() == ".py" and path.is_file())
    if not 0 < len(programs) <= limits.SUBMISSIONS:
        raise PerceptronVizError(
            f"{folder} has {len(programs):,} .py files, "
            f"but check takes from 1 to {limits.SUBMISSIONS:,}."
        )
    return programs, sorted(set(found) - set(programs))


def check_all(
    folder: Path, paths: list[Path], name: str | None, negatives: tuple[int, ...]
) -> dict[str, Check]:
    """By each file's name within the folder."""
    language = current_language()

    def checked(path: Path) -> Check:
        with speaking(language):
            return check_file(path, name, negatives)

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        checks = list(counting(pool.map(checked, paths), "file", True, len(paths)))
    finally:
        pool.shutdown(cancel_futures=True)
    return dict(zip((path.relative_to(folder).as_posix() for path in paths), checks, strict=True))


def feedback_folder(marks: Path) -> Path:
    return marks.with_name(f"{marks.stem}-feedback")


def write_marks(checks: dict[str, Check], marks: Path) -> None:
    """The table, and beside it a folder with a page for each file."""
    table, taken = io.StringIO(), set[str]()
    rows = csv.writer(table)
    rows.writerow(["file", "outcome", "lines", "cause", "checked", "feedback"])
    with replacing_folder(feedback_folder(marks)) as scratch:
        for file, found in checks.items():
            stem = re.sub(r"[^\w.-]", "-", file[:-3])[-60:]
            while stem.casefold() in taken:
                stem += "_"
            taken.add(stem.casefold())
            title = escape(str(message("check.feedback", file=printable(file))))
            page = _PAGE.format(
                lang=escape(current_language().code), title=title, body=found._repr_html_()
            )
            (scratch / f"{stem}.html").write_bytes(page.encode(errors="replace"))
            link = f"{feedback_folder(marks).name}/{stem}.html"
            lines = " ".join(map(str, found.lines))
            cells = file, found.outcome, lines, found.cause or "", found.name, link
            rows.writerow([spreadsheet_text(printable(cell)) for cell in cells])
    write_bytes(marks, table.getvalue().encode("utf-8"))

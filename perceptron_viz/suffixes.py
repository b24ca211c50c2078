"""The suffixes that each kind of output takes. A wrong one is likely someone's other file."""

import os
from pathlib import Path

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike, as_path

FOLDER = ""
SUFFIXES = {
    "film": (".gif", ".webp", ".apng", ".mp4", ".pdf", ".pptx", ".png", FOLDER),
    "plot": (".png", ".svg", ".pdf"),
    "run": (".npz",),
    "page": (".html", ".htm"),
    "trace": (".csv", ".json", ".txt", ".tex", ".md"),
    "worksheet": (".pdf", ".tex", ".md"),
    "marks": (".csv",),
    "deck": (".pptx",),
}


def checked_suffix(kind: str, path: PathLike) -> str:
    """The suffix of `path` in lower case, or FOLDER, if a `kind` of output can have it."""
    given = as_path(path)
    is_folder = str(path).endswith(("/", os.sep))
    suffix = FOLDER if is_folder else given.suffix.lower()
    if suffix not in SUFFIXES[kind]:
        *others, last = [each or "a folder of frames" for each in SUFFIXES[kind]]
        allowed = f"{', '.join(others)} or {last}" if others else last
        found = f"the format {suffix}" if suffix else "a name with no suffix"
        raise PerceptronVizError(f"Cannot write {path}: a {kind} is {allowed}, not {found}.")
    behind = Path(os.path.realpath(given))
    if suffix and behind.suffix.lower() != suffix:
        raise PerceptronVizError(f"Cannot write {path}: it is a link to {behind}.")
    return suffix

"""No output of a command may replace one of its inputs, or another of its outputs."""

import os
import sys
from collections.abc import Mapping
from itertools import combinations

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import as_path


def refuse_overwrites(inputs: Mapping[str, str], outputs: Mapping[str, str]) -> None:
    """Both map an option's name to its path."""
    for path in outputs.values():
        if any(_identity(source) == _identity(path) for source in inputs.values()):
            raise PerceptronVizError(f"{path} is the input file; choose another name to write.")
    for first, second in combinations(outputs.values(), 2):
        if _identity(first) == _identity(second):
            raise PerceptronVizError(f"Two outputs are named {first}; give each its own name.")


def _identity(path: str) -> object:
    """Equal for two names of one file, through links or a shell's redirection."""
    try:
        status = os.fstat(sys.stdin.fileno()) if path == "-" else as_path(path).stat()
    except OSError:
        return os.path.realpath(as_path(path)).casefold()  # as Windows and macOS compare names
    return status.st_dev, status.st_ino

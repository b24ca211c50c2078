"""The command to try next, written so that it can be pasted as it is."""

import os
import re
import shlex
import shutil
import sys
import sysconfig

from perceptron_viz.cli.options import RUN_OPTIONS, Options, flag, given
from perceptron_viz.files import as_path
from perceptron_viz.words.text import printable

_NAME = "perceptron-viz"


def next_command(subcommand: str, options: Options, *more: str) -> str | None:
    """`subcommand` on the same run, or None if no command could repeat that run."""
    if not all(
        as_path(path).is_file() for path in given(options, ["data", "test", "log"]).values()
    ):
        return None  # a pipe can be read only once
    return command_line(subcommand, options, *more)


def command_line(subcommand: str, options: Options, *more: str) -> str | None:
    words = [*_program(), subcommand]
    for name, value in given(options, [*RUN_OPTIONS, "point_names", "lang"]).items():
        if value is False:
            words.append(flag(f"no_{name}"))
        elif value is True or (name, value) == ("one_hot", ""):
            words.append(flag(name))
        elif isinstance(value, list):
            words += [flag(name), ",".join(map(str, value))]
        else:
            words += [flag(name), "tab" if (name, value) == ("delimiter", "\t") else str(value)]
    return quoted([*words, *more], for_windows=os.name == "nt")


def quoted(words: list[str], *, for_windows: bool) -> str | None:
    """One line for a shell, or None if the words cannot be shown or quoted safely."""
    for word in words:
        if any(printable(char) != char and char != "\t" for char in word):
            return None
    if not for_windows:
        return shlex.join(words)
    # Double quotes suit both cmd and PowerShell, but each expands something inside them.
    if any(re.search(r'["“”„$`]|%.*%|\\$|^$', word) for word in words):
        return None
    line = " ".join(word if re.fullmatch(r"[\w./\\:-]+", word) else f'"{word}"' for word in words)
    return f"& {line}" if line.startswith('"') else line  # or PowerShell takes it for a string


def _program() -> list[str]:
    """How to start this program from the current folder, in an environment not activated too."""
    if shutil.which(_NAME):
        return [_NAME]
    installed = shutil.which(_NAME, path=sysconfig.get_path("scripts"))
    if not installed:
        return [sys.executable, "-m", "perceptron_viz"]
    is_below = installed.startswith(os.getcwd() + os.sep)
    return [os.path.join(os.curdir, os.path.relpath(installed)) if is_below else installed]

"""The entry point. Whatever goes wrong ends as one line and a non-zero exit."""

import atexit
import codecs
import gc
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from perceptron_viz import __version__
from perceptron_viz.cli import commands, play, teaching
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import is_closed_pipe
from perceptron_viz.words.text import printable

_PLAIN_SIGNS = {"\xa0": " ", "−": "-", "²": "^2", "≤": "<=", "≥": ">=", "·": "*"}


@click.group(
    commands=[commands.animate, commands.plot, commands.diagnose, commands.inspect, commands.trace,
              play.play, teaching.lecture, teaching.worksheet, commands.gallery],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)  # fmt: skip
@click.version_option(__version__)
def cli() -> None:
    """See why a perceptron does what it does.

    Start with: perceptron-viz animate --dataset belt
    """


def main(arguments: Sequence[str] | None = None) -> None:
    # Searching the libraries' own objects for garbage, as they load and at the exit, takes 0.1 s.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            _allow_any_text(stream)
    if threading.current_thread() is threading.main_thread():
        # Exiting by an exception lets a half-written file be removed.
        for name in "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK":
            stop = getattr(signal, name, None)
            if stop and signal.getsignal(stop) != signal.SIG_IGN:  # nohup asks to ignore one
                signal.signal(stop, lambda number, _frame: sys.exit(128 + number))
    said: set[str] = set()

    def say_once(message: Warning | str, *_where: Any, **_more: Any) -> None:
        if str(message) not in said:
            said.add(str(message))
            click.echo(f"Note: {message}", err=True)

    with warnings.catch_warnings():
        warnings.showwarning = say_once
        try:
            # On Windows, click would expand *, [1], $NAME and %NAME%, even inside quotes.
            cli.main(arguments, "perceptron-viz", standalone_mode=False, windows_expand_args=False)
            click.echo(nl=False)  # flushes, so that a failure to print is caught below
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            sys.exit(2)
        except click.ClickException as error:
            _fail(error.format_message(), 2)
        except (PerceptronVizError, OSError) as error:
            if isinstance(error, OSError) and is_closed_pipe(error):  # as after `| head`
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                sys.exit(1)
            _fail(str(error), 1)
        except MemoryError:
            _fail("Out of memory. Use fewer rows, updates or pixels.", 1)
        except click.Abort:
            _fail("Interrupted.", 130)


def _allow_any_text(stream: io.TextIOWrapper) -> None:
    """Windows gives a redirected stream the country's code page, which lacks many characters."""
    codecs.register_error("plain_signs", _plain_sign)
    # PowerShell reads an East Asian code page correctly. The others have no Chinese at all.
    is_kept = stream.isatty() or "中".encode(stream.encoding, "ignore")
    stream.reconfigure(encoding=stream.encoding if is_kept else "utf-8", errors="plain_signs")


def _plain_sign(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    return _PLAIN_SIGNS.get(char, ascii(char)[1:-1]), error.start + 1


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(status)

"""The options that subcommands share, declared once."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from perceptron_viz import datasets
from perceptron_viz.data.lifts import LIFTS
from perceptron_viz.data.outliers import METHODS
from perceptron_viz.data.scaling import SCALINGS
from perceptron_viz.draw.theme import theme_for
from perceptron_viz.learn.settings import ORDERS, TIES
from perceptron_viz.learn.spans import parse_span
from perceptron_viz.picture_options import caption_part, pixel_size
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.words.language import speaking

Options = dict[str, Any]


def numbers(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> list[float] | None:
    try:
        return None if text is None else [float(part) for part in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not numbers separated by commas.") from None


def texts_by_part(
    _context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str | int, str] | None:
    for pair in (pair for pair in pairs if "=" not in pair):
        raise click.BadParameter(f'{pair!r} is not PART=TEXT, as in opening="Look!".')
    parts = (pair.partition("=") for pair in pairs)
    return {caption_part(part): text for part, _, text in parts} or None


def checked_by(check: Callable[[Any], object]) -> Callable[..., Any]:
    """A callback that refuses a bad value before any training or drawing starts."""

    def callback(_context: click.Context, _option: click.Parameter, value: Any) -> Any:
        if value is not None:
            check(value)
        return value

    return callback


def suffix_for(kind: str) -> Callable[..., Any]:
    return checked_by(lambda path: checked_suffix(kind, path))


def _one_of(names: Any) -> str:
    return "|".join(names)


SOURCES: Options = {
    "dataset": {"metavar": "NAME", "help": f"Built-in data: {', '.join(datasets.BY_NAME)}."},
    "data": {
        "metavar": "FILE",
        "help": "A CSV, text, xlsx, ARFF, libsvm, .mat or .npz table; - is standard input.",
    },
    "run": {"metavar": "FILE.npz", "help": "A saved run, in place of data and training."},
}
GENERATED: Options = {
    "gap": {"type": float, "help": "margin, noisy, circles: the empty band between the classes."},
    "samples": {"type": int, "help": "margin, noisy, outlier, circles: the number of rows."},
    "flip": {"type": float, "help": "noisy: the share of labels reversed."},
    "data_seed": {"type": int, "help": "margin, noisy, outlier, circles: the seed of the data."},
}
CHOICE: Options = {
    "features": {"metavar": "A,B", "help": "The feature columns. Default: those with numbers."},
    "classes": {"metavar": "NEG,POS", "help": "The two labels to keep, as -1 and +1."},
}
TABLE: Options = {
    "label": {"metavar": "COL", "help": "The label column, by name or from 0. Default: the last."},
    "ignore": {"metavar": "A,B", "help": "Columns to leave out."},
    "one_hot": {
        "metavar": "[A,B]",
        "is_flag": False,
        "flag_value": "",
        "help": "Make a 0-or-1 feature of each word in the text columns, and in any named here.",
    },
    "skip_lines": {"metavar": "4,7-9", "help": "Lines of the file to leave out."},
    "header": {"help": "Whether the table has a header, if that is misjudged."},
    "delimiter": {"metavar": "CHAR", "help": "What separates cells, if that is misjudged."},
    "decimal": {"metavar": ".|,", "help": "The decimal mark, where 1,234 is ambiguous."},
    "missing": {"metavar": "A,B", "help": "More markers of a missing cell, such as -999."},
    "encoding": {"metavar": "NAME", "help": "The text encoding, if that is misjudged."},
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook."},
    "arrays": {"metavar": "X,Y", "help": "The features and the labels in a .mat or .npz file."},
}
FORMAT = ("header", "delimiter", "decimal", "encoding", "sheet", "arrays")
_PREPARATION: Options = {
    "scale": {"metavar": _one_of(SCALINGS), "help": "Scale the features. Default: raw."},
    "outliers": {"metavar": _one_of(METHODS), "help": "Remove outliers before training."},
    "lift": {"metavar": _one_of(LIFTS), "help": "Add products of the features, after scaling."},
    "test": {"metavar": "FILE", "help": "A table of held-out rows, to test the answer on."},
    "test_share": {"type": float, "metavar": "0.25", "help": "Hold out this share, at random."},
    "test_seed": {"type": int, "help": "The seed of that split. Default: 0."},
}
_LOG: Options = {
    "log": {"metavar": "FILE", "help": "Your own perceptron's weights, in place of training."},
}
TRAINING: Options = {
    "eta": {"type": float, "help": "The learning rate. Default: 1."},
    "order": {"metavar": _one_of(ORDERS), "help": "How rows are visited. Default: cyclic."},
    "ties": {"metavar": _one_of(TIES), "help": "What a score of 0 is. Default: mistake."},
    "max_epochs": {"type": int, "help": "Run this many epochs, unless it converges."},
    "max_updates": {"type": int, "help": "Run this many updates, unless it converges."},
    "time_limit": {"type": float, "metavar": "SECONDS", "help": "Stop training after this long."},
    "patience": {"type": int, "help": "Stop after this many epochs without fewer errors."},
    "initial_w": {"metavar": "W1,W2", "callback": numbers, "help": "The starting weights."},
    "initial_b": {"type": float, "help": "The starting bias."},
    "seed": {"type": int, "help": "The seed of the shuffle and random orders. Default: 0."},
    "pocket": {"is_flag": True, "help": "Keep the weights with the fewest errors."},
    "averaged": {"is_flag": True, "help": "Answer with the mean of the weights over all visits."},
    "bias": {"help": "With --no-bias the line goes through the origin."},
    "update_margin": {"type": float, "metavar": "M", "help": "Update while y * score <= M."},
    "exact": {"is_flag": True, "help": "Use decimals as typed, with no rounding."},
}
_OTHERS: Options = {
    "list_left_out": {"is_flag": True, "help": "Name every line of the table that is not used."},
    "save_run": {
        "metavar": "FILE.npz",
        "callback": suffix_for("run"),
        "help": "Also save the run, for --run.",
    },
    "compare": {"metavar": "raw,centred", "help": "Two to four scalings, side by side."},
    "updates": {
        "metavar": "FIRST:LAST",
        "callback": checked_by(parse_span),
        "help": "Only these, counted from 1.",
    },
    "size": {
        "metavar": "WxH",
        "callback": checked_by(pixel_size),
        "help": "Pixels, or slide (1280x720), half, 1080p or square.",
    },
    "theme": {
        "metavar": "light|dark|print|FILE.toml",
        "callback": checked_by(theme_for),
        "help": "The colours and the font.",
    },
    "lang": {"metavar": "en|zh|FILE.toml", "help": "The language of all that students see."},
    "mathtext": {"is_flag": True, "help": "Set your text between $ signs as a formula."},
    "point_names": {"metavar": "x1,x2,x3", "help": "A name for each row, in place of A, B, C."},
    "title": {"help": "Replace the title."},
    "view": {"metavar": "distance|pca|A,B", "help": "How to show more than two features."},
}
INPUT_FILES = ("data", "run", "test", "log")
RUN_OPTIONS = {**SOURCES, **GENERATED, **CHOICE, **TABLE, **_PREPARATION, **_LOG, **TRAINING}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _in_its_language(command: Any) -> Any:
    @wraps(command)
    def run(**options: Any) -> None:
        with speaking(options["lang"]):
            command(**options)

    return run


def shared[Command: Callable[..., Any]](*extras: str) -> Callable[[Command], Command]:
    """Give a command the options that describe a run, and the named `extras`."""

    def decorate(command: Command) -> Command:
        usual = "point_names", "list_left_out", "save_run", "lang"
        declared = RUN_OPTIONS | {name: _OTHERS[name] for name in (*usual, *extras)}
        command = _in_its_language(command)
        for name, details in reversed(declared.items()):
            spelled = f"--{name}/--no-{name}" if name in ("header", "bias") else flag(name)
            # With a default, an optional value could swallow the next option.
            default: Options = {} if "flag_value" in details else {"default": None}
            command = click.option(spelled, name, **default, **details)(command)
        return command

    return decorate


def given(options: Options, names: Any) -> Options:
    return {name: options[name] for name in names if options.get(name) is not None}

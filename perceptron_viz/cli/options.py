"""The options that subcommands share, declared once, and the runs that they describe."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from perceptron_viz import datasets
from perceptron_viz.cli.overwrites import refuse_overwrites
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.outliers import METHODS
from perceptron_viz.data.scaling import SCALINGS
from perceptron_viz.errors import PerceptronVizError, choice
from perceptron_viz.learn.history import History, parse_span
from perceptron_viz.learn.settings import ORDERS, TIES, Settings
from perceptron_viz.learn.training import train
from perceptron_viz.picture_options import pixel_size, theme_name
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.words.text import listed, printable

Command = TypeVar("Command", bound=Callable[..., Any])
Options = dict[str, Any]


def numbers(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> list[float] | None:
    try:
        return None if text is None else [float(part) for part in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not numbers separated by commas.") from None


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


_SOURCES: Options = {
    "dataset": {"metavar": "NAME", "help": f"Built-in data: {', '.join(datasets.BY_NAME)}."},
    "data": {
        "metavar": "FILE",
        "help": "A CSV, text, xlsx, ARFF, libsvm, .mat or .npz table; - is standard input.",
    },
    "run": {"metavar": "FILE.npz", "help": "A saved run, in place of data and training."},
}
_GENERATED: Options = {
    "gap": {"type": float, "help": "margin, noisy: the empty band between the classes."},
    "samples": {"type": int, "help": "margin, noisy, outlier: the number of rows."},
    "flip": {"type": float, "help": "noisy: the share of labels reversed."},
    "data_seed": {"type": int, "help": "margin, noisy, outlier: the seed of the data."},
}
_CHOICE: Options = {
    "features": {"metavar": "A,B", "help": "The feature columns. Default: those with numbers."},
    "classes": {"metavar": "NEG,POS", "help": "The two labels to keep, as -1 and +1."},
}
_TABLE: Options = {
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
_PREPARATION: Options = {
    "scale": {"metavar": _one_of(SCALINGS), "help": "Scale the features. Default: raw."},
    "outliers": {"metavar": _one_of(METHODS), "help": "Remove outliers before training."},
}
_TRAINING: Options = {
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
    "theme": {"metavar": "light|dark", "callback": checked_by(theme_name), "help": "The colours."},
    "title": {"help": "Replace the title."},
    "view": {"metavar": "distance|pca|A,B", "help": "How to show more than two features."},
}
RUN_OPTIONS = {**_SOURCES, **_GENERATED, **_CHOICE, **_TABLE, **_PREPARATION, **_TRAINING}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def shared(*extras: str) -> Callable[[Command], Command]:
    """Give a command the options that describe a run, and the named `extras`."""

    def decorate(command: Command) -> Command:
        declared = RUN_OPTIONS | {n: _OTHERS[n] for n in ("list_left_out", "save_run", *extras)}
        for name, details in reversed(declared.items()):
            spelled = "--header/--no-header" if name == "header" else flag(name)
            command = click.option(spelled, name, default=None, **details)(command)
        return command

    return decorate


def given(options: Options, names: Any) -> Options:
    return {name: options[name] for name in names if options.get(name) is not None}


def _refuse(options: Options, names: Any, why: str) -> None:
    if unused := [flag(name) for name in given(options, names)]:
        raise PerceptronVizError(f"{listed(unused)} cannot be used {why}.")


def histories(options: Options) -> list[History]:
    """Load or train the runs that the options describe."""
    if len(given(options, _SOURCES)) != 1:
        raise PerceptronVizError("Give one of --dataset NAME, --data FILE or --run FILE.npz.")
    refuse_overwrites(given(options, ["data", "run"]), given(options, ["out", "save_run"]))
    if options.get("compare") is not None:
        _refuse(options, ["scale", "run", "save_run"], "with --compare")
    if options["run"] is not None:
        _refuse(
            options, RUN_OPTIONS.keys() - _SOURCES.keys(), "with --run, which is already trained"
        )
        runs = [History.load(options["run"])]
        _tell(runs[0].data, options)
    else:
        settings, scalings = Settings(**given(options, _TRAINING)), _scalings(options)
        data = _dataset(options)
        if options["outliers"] is not None:
            data = data.without_outliers(options["outliers"])
        _tell(data, options)
        runs = [train(data.scaled(name), settings, keep_if_interrupted=True) for name in scalings]
    if options["save_run"] is not None:
        runs[0].save(options["save_run"])
        click.echo(f"Saved the run to {printable(options['save_run'])}.", err=True)
    return runs


def _tell(data: Dataset, options: Options) -> None:
    for note in data.notes:
        click.echo(note, err=True)
    if options["list_left_out"]:
        reasons = {**data.left_out, "an outlier": data.removed_ids.tolist()}
        entries = sorted((row, why) for why, rows in reasons.items() for row in rows)
        lines = [f"{data.row_word} {row}: {why}" for row, why in entries]
        click.echo("\n".join(lines) or "Nothing was left out.", err=True)


def _scalings(options: Options) -> list[str]:
    if options.get("compare") is None:
        return [choice("scaling", options["scale"] or "raw", SCALINGS)]
    names = [choice("scaling", name, SCALINGS) for name in options["compare"].split(",")]
    if not 2 <= len(names) == len(set(names)):
        raise PerceptronVizError("--compare takes two to four different scalings: raw,centred.")
    return names


def _dataset(options: Options) -> Dataset:
    if options["data"] is not None:
        _refuse(options, _GENERATED, "with --data")
        from perceptron_viz.data.tables.load import load_table

        chosen = given(options, _CHOICE | _TABLE)
        if chosen.get("one_hot") == "":
            chosen["one_hot"] = True
        return load_table(options["data"], **chosen)
    _refuse(options, _TABLE, "with --dataset, only with --data")
    if options["seed"] is not None and not Settings(**given(options, ["order"])).shuffles:
        click.echo(
            "Note: --seed only affects a random order. --data-seed draws other data.", err=True
        )
    renamed = {"samples": "size", "data_seed": "seed"}
    shape = {renamed.get(name, name): value for name, value in given(options, _GENERATED).items()}
    return datasets.load(options["dataset"], **given(options, _CHOICE), **shape)


def out_path(options: Options, runs: list[History], ending: str) -> str:
    """--out, or a name under out/ that says what is in the file."""
    if options["out"] is not None:
        return str(options["out"])
    name = "".join(c if c.isalnum() or c in "-_" else "-" for c in runs[0].data.name.lower())
    scalings = [run.data.scaling for run in runs if len(runs) > 1 or run.data.scalings]
    path = str(Path("out", "-".join([name[:60], *scalings]) + ending))
    refuse_overwrites(given(options, ["data", "run"]), {"out": path})
    return path

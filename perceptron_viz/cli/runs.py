"""The runs that a command's options describe."""

import sys
from pathlib import Path
from typing import Any

import click

import perceptron_viz as pv
from perceptron_viz import datasets
from perceptron_viz.cli.options import (
    CHOICE,
    FORMAT,
    GENERATED,
    INPUT_FILES,
    RUN_OPTIONS,
    SOURCES,
    TABLE,
    TRAINING,
    Options,
    flag,
    given,
)
from perceptron_viz.cli.overwrites import refuse_overwrites
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.scaling import SCALINGS
from perceptron_viz.errors import PerceptronVizError, choice
from perceptron_viz.files import as_path
from perceptron_viz.learn.history import History
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.training import train
from perceptron_viz.progress import working
from perceptron_viz.words.text import listed, printable

_READ = (*INPUT_FILES, "template")
_ABOUT_A_LOG = {"eta", "initial_w", "initial_b"}


def _refuse(options: Options, names: Any, why: str) -> None:
    if unused := [flag(name) for name in given(options, names)]:
        raise PerceptronVizError(f"{listed(unused)} cannot be used {why}.")


def histories(options: Options, data: Dataset | None = None) -> list[History]:
    """Load or train the runs that the options describe. `data` stands in for a source."""
    if data is not None:
        _refuse(options, GENERATED | CHOICE | TABLE, "without --dataset or --data")
    elif len(given(options, SOURCES)) != 1:
        raise PerceptronVizError("Give one of --dataset NAME, --data FILE or --run FILE.npz.")
    refuse_overwrites(given(options, _READ), given(options, ["out", "save_run"]))
    if options.get("compare") is not None:
        _refuse(options, ["scale", "run", "save_run"], "with --compare")
    if options["log"] is not None:
        _refuse(options, ["compare", *sorted(TRAINING.keys() - _ABOUT_A_LOG)], "with --log")
    if options["code"] is not None:
        _refuse(options, ["log", "compare", *TRAINING], "with --code")
    if options["run"] is not None:
        _refuse(
            options,
            {*RUN_OPTIONS, "point_names"} - SOURCES.keys(),
            "with --run, which is already trained",
        )
        runs = [History.load(options["run"])]
        _tell(runs[0].data, options)
    else:
        settings, scalings = Settings(**given(options, TRAINING)), _scalings(options)
        data = _unscaled_data(options, data)
        data = data if options["lift"] is None else data.lifted(options["lift"])
        if options["code"] is not None:
            runs = [_run_of_code(options["code"], data.rescaled(scalings[0]))]
        elif options["log"] is None:
            runs = [
                train(data.rescaled(name), settings, keep_if_interrupted=True) for name in scalings
            ]
        else:
            runs = [
                pv.import_run(
                    data.rescaled(scalings[0]), options["log"], **given(options, _ABOUT_A_LOG)
                )
            ]
    if options["save_run"] is not None:
        runs[0].save(options["save_run"])
        click.echo(f"Saved the run to {printable(options['save_run'])}.", err=True)
    return runs


def _run_of_code(code: str, data: Dataset) -> History:
    from perceptron_viz.debug.marking import file_and_name
    from perceptron_viz.debug.own_run import run_code
    from perceptron_viz.explain.logs.importing import import_states

    path, name = file_and_name(code)
    if path.is_dir():
        raise PerceptronVizError(f"--code takes one file, but {path} is a folder.")
    with working(f"Running {printable(path.name)}"):
        run = run_code(path, name, data)
    for note in run.notes:
        click.echo(f"Note: {printable(note)}", err=True)
    return import_states(data, run.states, run.code)


def data_to_edit(options: Options) -> Dataset | None:
    """The data that the options describe, if any, before it is scaled or lifted."""
    _refuse(
        options,
        ["run", "log", "code", "save_run", "point_names", "test", "test_share"],
        "with play",
    )
    if len(given(options, SOURCES)) > 1:
        raise PerceptronVizError("Give either --dataset NAME or --data FILE.")
    if given(options, SOURCES):
        return _unscaled_data(options)
    _refuse(options, [*GENERATED, *CHOICE, *TABLE, "outliers"], "without --dataset or --data")
    return None


def _unscaled_data(options: Options, data: Dataset | None = None) -> Dataset:
    data = _dataset(options) if data is None else data
    if options["point_names"] is not None:
        data = data.with_point_names(options["point_names"])
    data = _with_test_rows(data, options)
    if options["outliers"] is not None:
        data = data.without_outliers(options["outliers"])
    _tell(data, options)
    return data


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
        _refuse(options, GENERATED, "with --data")
        from perceptron_viz.data.tables.load import load_table

        chosen = given(options, CHOICE | TABLE)
        if chosen.get("one_hot") == "":
            chosen["one_hot"] = True
        return load_table(options["data"], **chosen)
    for_test = ("label", "missing", *FORMAT) if options["test"] is not None else ()
    _refuse(options, TABLE.keys() - for_test, "with --dataset, only with --data")
    if options["seed"] is not None and not Settings(**given(options, ["order"])).shuffles:
        click.echo(
            "Note: --seed only affects a random order. --data-seed draws other data.", err=True
        )
    renamed = {"samples": "size", "data_seed": "seed"}
    shape = {renamed.get(name, name): value for name, value in given(options, GENERATED).items()}
    return datasets.load(options["dataset"], **given(options, CHOICE), **shape)


def _with_test_rows(data: Dataset, options: Options) -> Dataset:
    if options["test_share"] is not None:
        _refuse(options, ["test"], "with --test-share")
        return data.holding_out(options["test_share"], seed=options["test_seed"] or 0)
    _refuse(options, ["test_seed"], "without --test-share")
    if options["test"] is None:
        return data
    if options["test"] == options["data"] == "-":
        raise PerceptronVizError("--data and --test cannot both read standard input.")
    from perceptron_viz.data.tables.second_table import load_test_table

    # The options that describe a format hold for a test file of the same kind.
    suffixes = {Path(options[name] or options["test"]).suffix.lower() for name in ("data", "test")}
    reading = given(options, ["label", "missing", *(FORMAT if len(suffixes) == 1 else ())])
    return load_test_table(options["test"], data, **reading)


def out_path(options: Options, runs: list[History], ending: str) -> str:
    """--out, or a name under out/ that says what is in the file."""
    if options["out"] is not None:
        return str(options["out"])
    name = "".join(c if c.isalnum() or c in "-_" else "-" for c in runs[0].data.name.lower())
    scalings = [run.data.scaling for run in runs if len(runs) > 1 or run.data.scaling != "raw"]
    scalings = [each.replace(", then ", "-").removesuffix(" lift") for each in scalings]
    path = str(Path("out", "-".join([name[:60], *scalings]) + ending))
    refuse_overwrites(given(options, _READ), {"out": path})
    return path


def wrote(path: str | Path, details: str = "") -> None:
    file = as_path(path)
    size = f"{max(file.stat().st_size / 1e6, 0.01):.2f} MB" if file.is_file() else ""
    click.echo(f"Wrote {printable(str(path))} ({', '.join(filter(None, [details, size]))}).")


def open_if_wanted(address: str, opens: bool | None) -> None:
    """With neither --open nor --no-open, a browser opens only from a terminal."""
    if sys.stdout.isatty() if opens is None else opens:
        import webbrowser

        webbrowser.open(address)

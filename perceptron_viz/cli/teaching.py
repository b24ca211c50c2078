"""The subcommands that make what a teacher hands out."""

from typing import Any

import click

import perceptron_viz as pv
from perceptron_viz.cli.options import SOURCES, TRAINING, given, shared, suffix_for
from perceptron_viz.cli.runs import histories, out_path, wrote
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import counted


@click.command()
@click.option("--out", metavar="FILE.pptx", callback=suffix_for("deck"), help="The deck.")
@click.option("--template", metavar="FILE.pptx", help="Use this deck's master; .potx works too.")
@shared("theme", "title")
def lecture(**options: Any) -> None:
    """Make a whole lecture as a PowerPoint deck. With no data, it is on the belt."""
    if not given(options, SOURCES):
        options["dataset"] = "belt"
    runs = histories(options)
    path = out_path(options, runs, "-lecture.pptx")
    chosen = given(options, ["template", "theme", "title"])
    wrote(path, counted(len(pv.lecture(runs[0], path, progress=True, **chosen)), "slide"))


@click.command()
@click.option(
    "--out", metavar="FILE", callback=suffix_for("worksheet"), help="A .pdf, .tex or .md file."
)
@click.option("--key/--no-key", default=True, help="End with the answer key. Default: key.")
@shared("theme")
def worksheet(key: bool, **options: Any) -> None:
    """Make a run to do by hand, with its key. --seed N alone makes a fresh problem."""
    if given(options, SOURCES):
        runs = histories(options)
    elif options["seed"] is None:
        raise PerceptronVizError(
            "Give --seed N for a fresh problem, or --dataset, --data or --run."
        )
    else:
        rule = given(options, TRAINING.keys() - {"seed"})
        runs = histories(options, pv.exercise(options["seed"], **rule))
    path = out_path(options, runs, "-worksheet.pdf")
    for file in pv.worksheet(runs[0], path, key=key, **given(options, ["theme"])):
        wrote(file)

"""The subcommands. Each imports what it draws with only when it runs."""

import io
import json
import sys
from pathlib import Path
from typing import Any

import click

import perceptron_viz as pv
from perceptron_viz.cli.next_command import next_command
from perceptron_viz.cli.options import (
    checked_by,
    given,
    numbers,
    shared,
    suffix_for,
    texts_by_part,
)
from perceptron_viz.cli.overwrites import refuse_overwrites
from perceptron_viz.cli.runs import histories, open_if_wanted, out_path, wrote
from perceptron_viz.cli.trace_formats import FORMAT_OF_SUFFIX, FORMATS
from perceptron_viz.errors import PerceptronVizError, choice
from perceptron_viz.files import as_path, replacing_file
from perceptron_viz.picture_options import (
    PANELS,
    frame_count,
    hold_seconds,
    panel_names,
    playing_speed,
    story_name,
)
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.words.text import counted, printable

# For each kind of plot: its function, and the options that only it takes.
PLOTS = {
    "boundary": ("plot_boundary", ["update", "view"]),
    "filmstrip": ("plot_filmstrip", ["updates", "at", "view"]),
    "weight-norm": ("plot_weight_norm", ["updates", "each"]),
    "envelope": ("plot_envelope", []),
    "errors": ("plot_errors", ["updates"]),
    "epochs": ("plot_updates_per_epoch", []),
    "cycle": ("plot_cycle", []),
    "margin": ("plot_margin", []),
    "weights": ("plot_weight_space", ["update"]),
    "staircase": ("plot_staircase", ["update"]),
    "points": ("plot_points", ["view"]),
}
_ROWS_ON_A_TERMINAL = 40


@click.command()
@click.option(
    "--out",
    metavar="PATH",
    callback=suffix_for("film"),
    help="The suffix picks the format: .gif .webp .apng .mp4 .pdf .pptx, .png for a still of the "
    "end, or none for a folder of frames.",
)
@click.option(
    "--frames",
    type=int,
    callback=checked_by(frame_count),
    help="The most frames; a long run uses them all. Default: what smooth motion needs.",
)
@click.option(
    "--speed",
    type=float,
    callback=checked_by(playing_speed),
    help="2 plays twice as fast. Default: 1.",
)
@click.option(
    "--hold",
    type=float,
    callback=checked_by(hold_seconds),
    metavar="SECONDS",
    help="Time on the answer. Default: 5.",
)
@click.option("--loop/--once", default=True, help="Repeat, or play once. Default: loop.")
@click.option(
    "--panels",
    metavar="boundary,norm",
    callback=checked_by(panel_names),
    help=f"The main picture, then up to three more, from: {', '.join(PANELS)}.",
)
@click.option(
    "--story",
    metavar="run|lift",
    callback=checked_by(story_name),
    help="lift: the points rise into a third dimension, and a plane cuts them. Default: run.",
)
@click.option(
    "--answer-first", is_flag=True, help="Open on the answer, for slides that are printed."
)
@click.option(
    "--caption",
    "captions",
    multiple=True,
    metavar="PART=TEXT",
    callback=texts_by_part,
    help="Your own sentence for opening, fast, ending or an update's number; repeatable.",
)
@click.option(
    "--headline",
    "headlines",
    multiple=True,
    metavar="PART=TEXT",
    callback=texts_by_part,
    help="The same for the bold line above it.",
)
@click.option("--no-captions", is_flag=True, help="Hide the film's own sentences and headlines.")
@shared("compare", "updates", "size", "theme", "title", "view", "mathtext")
def animate(no_captions: bool, **options: Any) -> None:
    """Animate the boundary as it learns."""
    runs = histories(options)
    path = out_path(options, runs, "-lift.gif" if options["story"] == "lift" else ".gif")
    names = ["frames", "speed", "hold", "loop", "updates", "size", "theme", "title", "view"]
    names += ["panels", "story", "answer_first", "captions", "headlines", "mathtext"]
    if no_captions:
        options["captions"] = {"others": ""} | (options["captions"] or {})
    made = pv.animate(runs, path, progress=True, **given(options, names))
    click.echo("\n\n".join(run.summary for run in made.storyboard.runs))
    suffix, shape = checked_suffix("film", path), f"{made.size[0]}x{made.size[1]}"
    stills = {".png": shape, ".pdf": counted(len(made.storyboard.resting_indices), "page")}
    wrote(path, stills.get(suffix, f"{shape}, {counted(len(made), 'frame')}, {made.seconds:.1f} s"))
    if suffix in ("", ".pdf"):
        try:
            click.echo(f"In Beamer: {made.beamer_line()}")
        except PerceptronVizError as error:
            click.echo(f"Note: {printable(error)}", err=True)
    found, lift = made.storyboard.runs[0], runs[0].data.lift
    cures = [each for each in found.rescalings if not each.needs_more_budget]
    if len(runs) == 1 and cures and not given(options, ["run", "scale", "log", "code"]):
        best = cures[-1].scaling
        suggestion = next_command("animate", options, "--compare", f"raw,{best}")
    elif len(runs) == 1 and lift and lift.features == 2 and made.storyboard.story == "run":
        suggestion = next_command("animate", options, "--story", "lift")
    else:
        suggestion = next_command("inspect", options)
    if suggestion:
        click.echo(f"Next: {suggestion}")


@click.command(epilog=f"KIND is one of: {', '.join(PLOTS)}.")
@click.argument("kind")
@click.option(
    "--out", metavar="PATH", callback=suffix_for("plot"), help="A .png, .svg or .pdf file."
)
@click.option(
    "--update", type=int, help="boundary, weights, staircase: the state after this update."
)
@click.option("--at", metavar="1,5,20", callback=numbers, help="filmstrip: these updates.")
@click.option("--each", is_flag=True, default=None, help="weight-norm: also draw each weight.")
@shared("compare", "updates", "size", "theme", "title", "view", "mathtext")
def plot(kind: str, **options: Any) -> None:
    """Draw one static plot."""
    kind = choice(
        "plot",
        {"norm": "weight-norm", "weight-space": "weights"}.get(kind, kind.replace("_", "-")),
        PLOTS,
    )
    function, own = PLOTS[kind]
    for name in given(options, {name for _, names in PLOTS.values() for name in names} - set(own)):
        raise PerceptronVizError(f"The {kind} plot does not take --{name}.")
    runs = histories(options)
    chosen = given(options, [*own, "size", "theme", "title", "mathtext"])
    if kind == "filmstrip" and chosen.keys() & {"updates", "at"}:
        first, last = max(runs, key=len).span(options["updates"])
        chosen["updates"] = chosen.pop("at", range(first, last + 1))
    path = out_path(options, runs, f"-{kind}.png")
    getattr(pv, function)(runs, **chosen).save(path)
    wrote(path)


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--separator", metavar="W1,W2,B", callback=numbers, help="Also bound by this line.")
@shared()
def diagnose(as_json: bool, separator: list[float] | None, **options: Any) -> None:
    """Say how the run ended, and prove why."""
    (run,) = histories(options)
    found = pv.diagnose(run, separator=(separator[:-1], separator[-1]) if separator else None)
    click.echo(json.dumps(found.to_dict(), indent=2) if as_json else str(found))


@click.command()
@click.option("--out", metavar="PATH", callback=suffix_for("page"), help="An .html file.")
@click.option("--open/--no-open", "opens", default=None, help="Default: open, from a terminal.")
@shared("updates", "theme", "title", "view")
def inspect(opens: bool | None, **options: Any) -> None:
    """Step through every update in a browser."""
    runs = histories(options)
    path = out_path(options, runs, ".html")
    page = pv.inspector(runs[0], **given(options, ["updates", "theme", "title", "view"])).save(path)
    wrote(path, counted(page.last - page.first + 1, "update"))
    if page.window_note:
        click.echo(page.window_note)
    open_if_wanted(as_path(path).resolve().as_uri(), opens)


@click.command()
@click.option(
    "--out",
    metavar="PATH",
    callback=suffix_for("trace"),
    help="A .csv, .json, .tex, .md or .txt file.",
)
@click.option("--format", "style", type=click.Choice(list(FORMATS)), help="Default: table.")
@click.option("--csv", "as_csv", is_flag=True, help="The same as --format csv.")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@shared("updates")
def trace(style: str | None, as_csv: bool, as_json: bool, **options: Any) -> None:
    """List updates with their arithmetic."""
    out = options["out"]
    style = _trace_format(out, "csv" if as_csv else "json" if as_json else style)
    (run,) = histories(options)
    first, last = run.span(options["updates"])
    if out is not None:
        # With a byte-order mark, spreadsheets read names in any script.
        is_marked = style == "csv" and not "".join(run.data.class_names).isascii()
        with (
            replacing_file(out) as scratch,
            scratch.open("w", encoding="utf-8-sig" if is_marked else "utf-8", newline="") as file,
        ):
            file.writelines(FORMATS[style](run[first - 1 : last]))
        wrote(out, counted(last - first + 1, "update"))
        return
    if style != "table" and isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # for a program, whatever the locale
    is_cut = style == "table" and options["updates"] is None and last > _ROWS_ON_A_TERMINAL
    sys.stdout.writelines(FORMATS[style](run[first - 1 : _ROWS_ON_A_TERMINAL if is_cut else last]))
    if is_cut:
        click.echo(
            f"The first {_ROWS_ON_A_TERMINAL} of {last:,}. Choose others with --updates FIRST:LAST."
        )


def _trace_format(out: str | None, asked: str | None) -> str:
    named = None if out is None else FORMAT_OF_SUFFIX.get(checked_suffix("trace", out))
    if named and asked not in (None, named):
        raise PerceptronVizError(f"The {asked} format cannot be written to {out}.")
    return asked or named or "table"


@click.command()
@click.option("--out", default="gallery", metavar="DIR", help="The folder. Default: gallery.")
@click.option("--only", multiple=True, metavar="NAME", help="Build just this entry; repeatable.")
@click.option(
    "--deck",
    metavar="FILE.pptx",
    callback=suffix_for("deck"),
    help="Also export the entries as slides.",
)
def gallery(out: str, only: tuple[str, ...], deck: str | None) -> None:
    """Build the gallery of examples."""
    from perceptron_viz.gallery.build import build_gallery

    refuse_overwrites({}, given({"out": out, "deck": deck}, ["out", "deck"]))
    built = build_gallery(out, only, deck)
    wrote(Path(out, "index.html"), f"{built} built")
    if deck:
        wrote(deck)

"""The subcommand that serves the playground."""

import signal
from typing import Any

import click

from perceptron_viz.cli.next_command import command_line
from perceptron_viz.cli.options import TRAINING, given, shared
from perceptron_viz.cli.runs import data_to_edit, open_if_wanted
from perceptron_viz.learn.settings import Settings


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="0 takes any. Default: 8765 or, if that is busy, any.",
)
@click.option("--open/--no-open", "opens", default=None, help="Default: open, from a terminal.")
@shared("theme")
def play(port: int | None, opens: bool | None, **options: Any) -> None:
    """Edit the points in a browser, and watch the run change. With no data, the plane is empty."""
    from perceptron_viz.draw.style import Style
    from perceptron_viz.playground.replies import Playground
    from perceptron_viz.playground.server import Server
    from perceptron_viz.playground.state import switches_for

    def quote(run: dict[str, Any]) -> str | None:
        return command_line("animate", run | given(options, ["lang"]))

    data, settings = data_to_edit(options), Settings(**given(options, TRAINING))
    switches = switches_for(settings, options["scale"] or "raw", options["lift"] or "none")
    style = Style.of(options["theme"] or "light", None)
    keeps_theme = options["theme"] is not None
    server = Server(Playground(data, settings, switches, style, keeps_theme, quote), port)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # even if a script started it with &
    click.echo(server.address)
    click.echo("Open that address in a browser. Press Ctrl-C to stop.", err=True)
    open_if_wanted(server.address, opens)
    server.run()

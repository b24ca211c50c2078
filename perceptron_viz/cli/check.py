"""The `check` subcommand."""

import json
from collections import Counter

import click

from perceptron_viz.cli.options import suffix_for
from perceptron_viz.cli.runs import wrote
from perceptron_viz.debug import marking
from perceptron_viz.debug.probes import negative_labels
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import as_path
from perceptron_viz.words.language import speaking
from perceptron_viz.words.messages import message
from perceptron_viz.words.text import counted, listed, printable


@click.command()
@click.argument("code", metavar="FILE.py[:NAME]|FOLDER")
@click.option(
    "--labels", metavar="0,1|-1,1", help="Those that it is meant to take. Default: either."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--out",
    metavar="marks.csv",
    callback=suffix_for("marks"),
    help="The table of marks, with a page of feedback for each file. Default for a folder: marks.csv.",
)
@click.option("--lang", metavar="en|zh|FILE.toml", help="The language. Default: en.")
def check(code: str, labels: str | None, as_json: bool, out: str | None, lang: str | None) -> None:
    """Find the bug in a perceptron's code.

    This runs the code, with all your own rights. It is no sandbox: check only code that you trust.
    """
    (path, name), negatives = marking.file_and_name(code), negative_labels(labels)
    with speaking(lang):
        if path.is_dir():
            programs, others = marking.submissions_in(path)
            click.echo(f"Running {counted(len(programs), 'file')}, with no sandbox.", err=True)
            checks = marking.check_all(path, programs, name, negatives)
            if skipped := [each.name for each in others if each.suffix not in (".csv", ".html")]:
                click.echo(
                    printable(f"Note: only .py files are checked, not {listed(skipped, 3)}."),
                    err=True,
                )
            out, plain = (
                out or "marks.csv",
                [{"file": file, **each.to_dict()} for file, each in checks.items()],
            )
            counts = Counter(each.outcome for each in checks.values())
            text = str(
                message(
                    "check.counts",
                    **{each: counts[each] for each in ("holds", "variant", "faulty", "unclear")},
                )
            )
            said = json.dumps(plain) if as_json else text
        else:
            found = marking.check_file(path, name, negatives)
            if found.cause == "no_such_name":
                raise PerceptronVizError(found.evidence[0].text)
            checks, said = (
                {path.name: found},
                json.dumps(found.to_dict()) if as_json else str(found),
            )
        click.echo(said)
        if out:
            marking.write_marks(checks, as_path(out))
    if out and not as_json:
        wrote(out, f"with feedback in {printable(marking.feedback_folder(as_path(out)))}")

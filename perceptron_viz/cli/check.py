"""The `check` subcommand."""

import json
from collections import Counter
from pathlib import Path

import click

from perceptron_viz.cli.options import suffix_for
from perceptron_viz.cli.runs import wrote
from perceptron_viz.debug import marking
from perceptron_viz.debug.probes import negative_labels
from perceptron_viz.debug.results import Check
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
    help="The marks, with a page of feedback for each file. Default for a folder: marks.csv.",
)
@click.option("--lang", metavar="en|zh|FILE.toml", help="The language. Default: en.")
def check(code: str, labels: str | None, as_json: bool, out: str | None, lang: str | None) -> None:
    """Find the bug in a perceptron's code.

    This runs the code, with all your own rights. It is no sandbox: check only code that you trust.
    """
    (path, name), negatives = marking.file_and_name(code), negative_labels(labels)
    with speaking(lang):
        if path.is_dir():
            checks, out = _checks_of_folder(path, name, negatives), out or "marks.csv"
            plain = [{"file": file, **each.to_dict()} for file, each in checks.items()]
            click.echo(json.dumps(plain) if as_json else _counts(checks))
        else:
            found = marking.check_file(path, name, negatives)
            if found.cause == "no_such_name":
                raise PerceptronVizError(found.evidence[0].text)
            checks = {path.name: found}
            click.echo(json.dumps(found.to_dict()) if as_json else str(found))
        if out:
            marking.write_marks(checks, as_path(out))
    if out and not as_json:
        wrote(out, f"with feedback in {printable(marking.feedback_folder(as_path(out)))}")


def _checks_of_folder(
    folder: Path, name: str | None, negatives: tuple[int, ...]
) -> dict[str, Check]:
    programs, others = marking.submissions_in(folder)
    click.echo(f"Running {counted(len(programs), 'file')}, with no sandbox.", err=True)
    if skipped := [each.name for each in others if each.suffix not in (".csv", ".html")]:
        note = f"Note: only .py files are checked, not {listed(skipped, 3)}."
        click.echo(printable(note), err=True)
    return marking.check_all(folder, programs, name, negatives)


def _counts(checks: dict[str, Check]) -> str:
    counts = Counter(each.outcome for each in checks.values())
    named = {each: counts[each] for each in ("holds", "variant", "faulty", "unclear")}
    return str(message("check.counts", **named))

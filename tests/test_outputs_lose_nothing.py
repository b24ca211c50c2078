"""No output replaces what is not its own, and what is printed for pasting works."""

import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

import perceptron_viz as pv
from perceptron_viz.files import replacing_folder
from perceptron_viz.formats.frame_files import beamer_line
from tests.test_cli import process

TABLE = "a,b,y\n1,2,no\n3,4,no\n5,9,yes\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or links")


@pytest.mark.parametrize("name", ["mine.xlsx", "key.docx"])
@pytest.mark.parametrize(
    "line",
    [
        "diagnose --dataset xor --save-run",
        "inspect --dataset xor --out",
        "trace --dataset xor --out",
        "plot errors --dataset xor --out",
        "animate --dataset xor --save-run r.npz --out",
        "gallery --only staircase --deck",
    ],
)
def test_a_wrong_suffix_is_refused_before_anything_is_written(cli, line, name):
    Path(name).write_text("mine")
    status, _, said = cli(line, name)
    assert (status, f"not the format {Path(name).suffix}" in said) == (1, True)
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_python_refuses_them_too(xor):
    np.savez("mine.npz", X=[1])
    for save, name in (
        (xor.save, "a.xlsx"),
        (xor.save, "mine.npz"),
        (pv.inspector(xor).save, "a.py"),
    ):
        with pytest.raises(pv.PerceptronVizError):
            save(name)
    assert (os.listdir(), np.load("mine.npz").files) == (["mine.npz"], ["X"])


@posix_only
def test_no_output_replaces_an_input_or_another_output(cli):
    Path("t.csv").write_text(TABLE)
    os.link("t.csv", "same.csv")
    Path("link.gif").symlink_to("t.csv")
    for line in [
        "trace --data t.csv --out same.csv",
        "animate --dataset xor --out link.gif",
        "animate --dataset xor --save-run a.npz --out a.npz/",
        "trace --dataset xor --json --out t.csv",
    ]:
        assert cli(line)[0] == 1
    with open("t.csv") as table:
        done = process(
            "-m", "perceptron_viz", "trace", "--data", "-", "--out", "t.csv", stdin=table
        )
    assert (done.returncode, Path("t.csv").read_text(), len(os.listdir())) == (1, TABLE, 3)


def test_an_edited_file_in_a_made_folder_is_never_replaced_or_removed():
    def make(**files):
        with replacing_folder("g") as folder:
            for name, text in files.items():
                (folder / name).write_text(text)

    make(page="1", old="1", stale="1")
    Path("g/page").write_text("my notes")
    Path("g/old").write_text("my picture")
    make(page="my notes")  # as a partial build carries a file over
    with pytest.raises(pv.PerceptronVizError, match="page changed after"):
        make(page="2")
    assert sorted(path.read_text() for path in Path("g").glob("[!.]*")) == [
        "my notes",
        "my picture",
    ]


def contents():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("sheet", "mine"),
    [("hw.tex", "hw-answer.pdf"), ("hw.tex", "hw-points.pdf"), ("h w.md", "h-w-answer.png")],
)
def test_a_worksheets_pictures_never_replace_someone_elses_file(cli, sheet, mine):
    Path(mine).write_bytes(b"my answers")
    Path(sheet).write_bytes(b"last year's")
    status, _, said = cli("worksheet --seed 7 --out", sheet)
    assert (status, f"{mine}, which perceptron-viz did not make" in said) == (1, True)
    assert contents() == {mine: b"my answers", sheet: b"last year's"}


def test_a_worksheet_replaces_its_own_pictures_until_they_are_edited(cli):
    cli("worksheet --seed 7 --out hw.md")
    first = contents()
    assert (cli("worksheet --seed 7 --out hw.md")[0], contents()) == (0, first)
    assert cli("worksheet --seed 8 --out hw.md")[0] == 0
    assert [name for name, content in contents().items() if content == first[name]] == []

    Path("hw-answer.png").write_bytes(b"with my notes")
    before = contents()
    status, _, said = cli("worksheet --seed 7 --out hw.md")
    assert (status, "hw-answer.png changed after" in said, contents()) == (1, True, before)
    assert cli("worksheet --seed 7 --out hw.md --no-key")[0] == 0
    assert Path("hw-answer.png").read_bytes() == b"with my notes"


def test_a_sheet_with_no_key_leaves_no_old_answer_beside_it(cli):
    cli("worksheet --seed 7 --out hw.md")
    cli("worksheet --seed 7 --out hw.md --no-key")
    assert [path.name for path in Path().glob("*.png")] == ["hw-points.png"]


def test_outputs_in_one_folder_leave_each_others_files_alone(cli):
    cli("worksheet --seed 7 --out week-1.md")
    before = contents()
    assert cli("worksheet --seed 8 --out week.1.md")[0] == 1  # its pictures have the same names
    assert cli("worksheet --seed 8 --out week-2.md")[0] == 0
    assert cli("animate --dataset xor --frames 2 --size 320x180 --out .")[0] == 0
    assert before.items() < contents().items()


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
@pytest.mark.parametrize("name", ["hw-points.png", "hw-answer.png", "hw.md"])
def test_a_worksheet_and_its_pictures_change_together_or_not_at_all(
    cli, monkeypatch, name, failure
):
    cli("worksheet --seed 7 --out hw.md")
    before, failures, replace = contents(), [failure], Path.replace

    def failing_once(source, destination):
        if destination.resolve() == Path(name).resolve() and failures:
            raise failures.pop()
        return replace(source, destination)

    monkeypatch.setattr(Path, "replace", failing_once)
    assert cli("worksheet --seed 8 --out hw.md")[0] in (1, 130)
    assert (failures, contents()) == ([], before)


@posix_only
def test_a_link_in_the_way_of_a_picture_is_kept(cli):
    Path("hw-answer.png").symlink_to("on a drive that is not plugged in")
    assert (cli("worksheet --seed 7 --out hw.md")[0], os.listdir()) == (1, ["hw-answer.png"])


@posix_only
def test_a_hang_up_leaves_no_partial_file():
    script = """
import signal
from pathlib import Path
from perceptron_viz.cli.main import main
from perceptron_viz.render.film import Film
layers = Film.layers

def hanging_up(film, index):
    if index == 5 and list(Path().glob(".partial*")):
        signal.raise_signal(signal.SIGHUP)
    return layers(film, index)

signal.signal(signal.SIGHUP, signal.SIG_DFL)  # in case the tests run under nohup
Film.layers = hanging_up
main("animate --dataset xor --out a.gif".split())
"""
    assert (process("-c", script).returncode, os.listdir()) == (129, [])


@posix_only
def test_a_full_disk_under_a_pdf_is_one_line():
    script = """
import resource, matplotlib.font_manager
from perceptron_viz.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
main("plot errors --dataset xor --out a.pdf".split())
"""
    done = process("-B", "-c", script)
    assert (done.stderr, os.listdir()) == ("Error: Cannot write a.pdf: File too large.\n", [])


@posix_only
def test_the_next_command_runs_in_a_shell(cli):
    Path("~50% $x 'a'.tsv").write_text("name\tx\ty\nbig nut\t1\ta\nbolt\t3\tb\nbolt\t4\tb\n")
    line = "animate --out z.png --one-hot --header --data"
    printed = cli(line, "~50% $x 'a'.tsv", "--delimiter", "\t")[1].split("Next: ")[1]
    assert "inspect" in shlex.split(printed)
    done = subprocess.run(printed, shell=True, capture_output=True, text=True)
    assert (done.returncode, "name=big nut" in done.stderr) == (0, True)


def test_beamer_lines():
    percent = beamer_line(Path("~50%.pdf"), True, 3, 0.25, True)
    assert percent.endswith(r"{./\string~50\csname @percentchar\endcsname }{}{}")
    assert beamer_line(Path("v1.pdf"), False, 3, 0.25, True).endswith(
        "{12}{v1.pdf/frame-}{000}{002}"
    )
    with pytest.raises(pv.PerceptronVizError, match="rename"):
        beamer_line(Path("a#b.pdf"), True, 3, 0.25, True)


def test_piped_csv_is_utf8_in_any_locale():
    Path("t.csv").write_text("x,c\n-1,次品\n1,合格\n", "utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    line = ["-m", "perceptron_viz", "trace", "--csv", "--data", "t.csv"]
    assert ",次品," in process(*line, env=environment, encoding="utf-8").stdout

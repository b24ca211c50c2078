"""Where Windows differs. These run on any system, and `.ci/wine` runs them on a Windows Python."""

import errno
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import ImageFont

import perceptron_viz as pv
from perceptron_viz.cli.next_command import quoted
from perceptron_viz.cli.overwrites import refuse_overwrites
from perceptron_viz.draw.fonts import Typeface, text_width
from perceptron_viz.formats import mp4
from perceptron_viz.render import sprites
from tests.helpers import ROOT
from tests.test_cli import process

PROGRAM = [sys.executable, "-m", "perceptron_viz"]
windows_only = pytest.mark.skipif(os.name != "nt", reason="only Windows behaves so")


def redirected(line, encoding):
    """What a command writes to both streams, if the system's code page is `encoding`."""
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([*PROGRAM, *line.split()], capture_output=True, env=environment)
    assert done.returncode == 0
    return (done.stdout + done.stderr).replace(b"\r\n", b"\n")


def test_arguments_arrive_as_typed():
    script = """
import os, types, click.core
from perceptron_viz.cli.main import main
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
main()
"""
    Path("t1.csv").write_text("mine")
    process("-c", script, "trace", "--dataset", "xor", "--out", "t[1].csv")
    assert (Path("t1.csv").read_text(), Path("t[1].csv").is_file()) == ("mine", True)
    names = "$$x$$,%PATH%,$PATH"
    printed = process("-c", script, "trace", "--dataset", "textbook", "--point-names", names).stdout
    assert "$$x$$" in printed and "%PATH%" in printed and "$PATH" in printed


@pytest.mark.parametrize(
    ("line", "mine"),
    [
        ("animate --dataset xor --frames 2 --size 320x180 --out .", "Frames.csv"),
        ("worksheet --seed 7 --out hw.md", "HW-Answer.PNG"),
        ("gallery --only staircase --out .", "Readme.md"),
        ("trace --data Parts.csv --out parts.CSV", "Parts.csv"),
    ],
)
def test_a_name_in_another_case_replaces_nothing(cli, line, mine):
    Path(mine).write_text("1,a\n2,b\n")
    ignores_case = Path(mine.swapcase()).exists()
    assert cli(line)[0] == (1 if ignores_case else 0)
    assert (Path(mine).read_text(), mine in os.listdir()) == ("1,a\n2,b\n", True)


def test_an_output_can_be_made_again_under_another_case(cli):
    assert cli("worksheet --seed 7 --out hw.md")[0] == 0
    assert cli("worksheet --seed 8 --out HW.md")[0] == 0
    assert "(HW-answer.png)" in Path("HW.md").read_text("utf-8")
    assert "HW-answer.png" in os.listdir()


def test_two_new_outputs_must_differ_in_more_than_case():
    with pytest.raises(pv.PerceptronVizError, match="Two outputs are named"):
        refuse_overwrites({}, {"out": "Talk.pptx", "deck": "talk.PPTX"})


@pytest.mark.parametrize("encoding", ["cp1252", "cp1251", "ascii"])
def test_a_code_page_without_chinese_gives_way_to_utf8(cli, encoding):
    Path("t.csv").write_text("宽度,类别\n-1,次品\n1,合格\n", "utf-8")
    for line in "diagnose --data t.csv --lang zh", "diagnose --dataset belt":
        _, printed, said = cli(line)
        assert redirected(line, encoding).decode("utf-8") == printed + said


def test_the_chinese_code_page_is_kept(cli):
    line = "diagnose --dataset xor --lang zh"
    usual = cli(line)[1]
    assert "\u00a0" in usual
    plain = usual.replace("\u00a0", " ").replace("−", "-").replace("²", "^2")
    assert redirected(line, "cp936").decode("cp936") == plain


@pytest.mark.parametrize(
    ("language", "encoding"), [("zh", "cp936"), *(("en", f"cp{n}") for n in (932, 936, 949, 950))]
)
def test_every_sign_in_a_catalogue_can_be_written(language, encoding):
    script = """
import sys, tomllib
from perceptron_viz.cli.main import main
main(["--version"])
with open(sys.argv[1], "rb") as file:
    print(*sorted(set(str(tomllib.load(file))) - {"\\\\"}), "\\u00a0")
"""
    catalogue = ROOT / f"perceptron_viz/words/{language}.toml"
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    printed = process("-c", script, catalogue, env=environment, encoding=encoding).stdout
    assert "\\" not in printed and printed.endswith("  \n")


@pytest.mark.parametrize("line", ["trace --dataset xor", "trace --dataset belt --csv", "--help"])
def test_a_reader_that_has_gone_is_no_error(line):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        done = subprocess.run([*PROGRAM, *line.split()], stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_closed_pipe_as_windows_reports_it_is_no_error():
    script = """
import errno, click
from perceptron_viz.cli.main import main

def closed(*_, err=False, nl=True):
    if not err:
        raise OSError(errno.EINVAL, "Invalid argument")
    raise SystemExit("It complained.")

click.echo = closed
main(["diagnose", "--dataset", "xor"])
"""
    done = process("-c", script)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_ffmpeg_says_why_it_closed_its_pipe(xor, monkeypatch, code):
    def closed(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(mp4, "_CODEC", ("-no-such-option", "1"))
    monkeypatch.setattr(mp4, "_send", closed)
    with pytest.raises(pv.PerceptronVizError, match=r"ffmpeg failed .*no-such-option"):
        pv.animate(xor, "a.mp4", frames=3, size=(320, 180))
    assert os.listdir() == []


def test_a_film_cut_short_by_another_error_is_not_kept(xor, monkeypatch):
    send = mp4._send

    def failing_late(*arguments):
        send(*arguments)
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(mp4, "_send", failing_late)
    with pytest.raises(pv.PerceptronVizError, match="Invalid argument"):
        pv.animate(xor, "a.mp4", frames=3, size=(320, 180))
    assert os.listdir() == []


def test_a_file_that_cannot_be_replaced_may_be_open(cli, monkeypatch):
    def denied(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(Path, "replace", denied)
    assert cli("trace --dataset xor --out t.csv")[2] == (
        "Error: Cannot write t.csv: Access is denied. "
        "If t.csv is open in another program, close it.\n"
    )


@windows_only
@pytest.mark.parametrize("name", ["hw.tex", "hw-answer.pdf"])
def test_an_open_file_is_named_and_nothing_changes(cli, name):
    cli("worksheet --seed 7 --out hw.tex")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with open(name, "rb"):
        status, _, said = cli("worksheet --seed 8 --out hw.tex")
    assert (status, f"If {name} is open in another program" in said) == (1, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_busy_port_is_called_busy(cli):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"port {port}: another program is using it." in cli(f"play --port {port}")[2]


def test_quoting_suits_both_cmd_and_powershell():
    words = ["perceptron-viz", "--data", r"C:\my files\50%.csv", "--compare", "raw,centred"]
    expected = r'perceptron-viz --data "C:\my files\50%.csv" --compare "raw,centred"'
    assert quoted(words, for_windows=True) == expected
    for word in "%TEMP%", "$a", "\x1b", "“合格”.csv", "":
        assert quoted(["perceptron-viz", word], for_windows=True) is None


@pytest.mark.parametrize("program", [r"C:\Program Files\python.exe", r"C:\R&D\python.exe"])
def test_powershell_is_told_to_run_a_quoted_program(program):
    line = quoted([program, "-m", "perceptron_viz"], for_windows=True)
    assert line == f'& "{program}" -m perceptron_viz'


def test_safari_is_given_its_own_name_for_user_select():
    styles = "".join(path.read_text("utf-8") for path in ROOT.glob("perceptron_viz/web/*/*.css"))
    assert styles.count(" user-select:") == styles.count(" -webkit-user-select:") > 0


@pytest.mark.parametrize("halo", [None, "#ffffff"])
@pytest.mark.parametrize("size", [9, 13.5, 20])
@pytest.mark.parametrize("text", ["l" * 40, "m" * 40])
def test_text_is_as_wide_as_measured_in_a_pillow_without_raqm(monkeypatch, text, size, halo):
    def basic(face, size):
        return ImageFont.truetype(face.path, size, face.index, layout_engine=ImageFont.Layout.BASIC)

    monkeypatch.setattr(sprites, "sized", basic)
    ((face, _),) = Typeface().pieces(text, bold=False)
    pixels = sprites.lettering.__wrapped__(face, text, size, "#000000", halo, False)[2]
    (inked,) = ((pixels[:, :, 0] < 200) & (pixels[:, :, 3] > 50)).any(axis=0).nonzero()
    assert inked[-1] - inked[0] == pytest.approx(text_width(text, size), abs=size / 4 + 1)

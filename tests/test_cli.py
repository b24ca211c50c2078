import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_viz.cli.commands import PLOTS
from tests.helpers import ROOT, decode


def process(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def test_the_main_job():
    done = process(ROOT / "scripts/animate.py", "--dataset", "belt")
    frames, milliseconds = decode("out/belt.gif")
    assert (done.returncode, done.stderr, frames[0].shape) == (0, "", (720, 1280, 3))
    assert 20_000 <= sum(milliseconds) <= 35_000
    assert milliseconds[-1] >= 1500
    assert Path("out/belt.gif").stat().st_size <= 3_000_000
    assert "Centred, this takes 1 update instead of 29,870" in done.stdout


def test_slow_is_told_from_impossible(cli):
    belt = json.loads(cli("diagnose --dataset belt --max-epochs 200 --json")[1])
    xor = json.loads(cli("diagnose --dataset XOR --json")[1])
    assert [belt[key] for key in ("verdict", "separable", "updates")] == ["unfinished", True, 454]
    assert [xor[key] for key in ("verdict", "cycle_period", "margin")] == ["cycles", 4, None]


def test_the_suggested_next_command_works(cli):
    Path("my parts.csv").write_text("x,z,c\n20,1,a\n21,1,b\n")
    printed = cli("animate --frames 3 --initial-w 1,2 --pocket --data", "my parts.csv")[1]
    suggested = printed.split("Next: ")[1].strip().removeprefix("& ")  # that is for PowerShell
    subprocess.run(f"{suggested} --frames 3", shell=True, check=True)
    assert Path("out/my-parts-raw-centred.gif").exists()


@pytest.mark.parametrize("kind", PLOTS)
def test_every_plot(cli, kind):
    assert cli(f"plot {kind} --dataset and --compare raw,centered --size 800x450")[0] == 0
    assert decode(f"out/and-raw-centred-{kind}.png")[0][0].shape == (450, 800, 3)


def test_every_subcommand_takes_a_saved_run(cli):
    direct = cli("diagnose --dataset margin --gap 0.05 --ties negative --json --save-run r.npz")[1]
    assert cli("diagnose --run r.npz --json")[1] == direct
    for line in "animate --frames 3", "plot filmstrip --at 1,5", "inspect", "trace":
        assert cli(f"{line} --run r.npz")[0] == 0


def test_trace_formats_agree(cli, belt):
    line = "trace --dataset belt --updates 100:120"
    records = json.loads(cli(line, "--json")[1])
    rows = list(csv.DictReader(io.StringIO(cli(line, "--format", "csv")[1])))
    assert [record["w"] for record in records] == belt["w"][99:120].tolist()
    assert [float(row["w1"]) for row in rows] == belt["w"][99:120, 0].tolist()
    assert [row.split()[0] for row in cli(line)[1].splitlines()[1:]] == [
        row["step"] for row in rows
    ]


def test_names_stay_text_in_spreadsheets_and_terminals(cli):
    Path("t.csv").write_text("x,c\n1,=1+1\n-1,a\x1b[31mb\n")
    _, table, notes = cli("trace --csv --data t.csv --encoding utf-8")
    assert [row["label"] for row in csv.DictReader(io.StringIO(table))] == ["'=1+1", "a\\x1b[31mb"]
    assert "\x1b" not in notes


def test_standard_input_in_an_ascii_locale():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    table = "宽度,类别\n-1,次品\n1,合格\n"
    done = process(
        "-m",
        "perceptron_viz",
        "diagnose",
        "--data",
        "-",
        input=table,
        env=environment,
        encoding="utf-8",
    )
    assert (done.returncode, "converged" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("animate", "--dataset NAME"),
        ("animate --dataset belts", "Choose from: belt, xor"),
        ("animate --dataset xor --eta 0", "eta must be a positive"),
        ("animate --dataset xor --eta fast", "--eta"),
        ("animate --dataset xor --frames 0", "frames must be"),
        ("animate --dataset xor --size big", "WIDTHxHEIGHT"),
        ("animate --dataset xor --updates 9:3", "FIRST:LAST"),
        ("animate --dataset xor --updates 9:12", "the run has 4 updates"),
        ("animate --dataset xor --compare raw", "two to four"),
        ("animate --dataset xor --gap 1", "no gap option"),
        ("animate --dataset xor --label 2", "only with --data"),
        ("animate --dataset xor --theme blue", "light, dark"),
        ("animate --dataset iris --view a,b", "no column 'a'"),
        ("animate --dataset xor --panels boundary,pie", "Unknown panel 'pie'"),
        ("animate --dataset xor --panels pixels", "square image"),
        ("animate --dataset xor --out a.avi", "format .avi"),
        ("animate --dataset xor --out old.gif/a.gif", "Cannot write"),
        ("animate --data absent.csv", "No such file"),
        ("animate --run old.gif --out x.gif", "not a perceptron-viz run"),
        ("animate --run r.npz --eta 2", "already trained"),
        ("plot pie --dataset xor --out p.png", "Choose from: boundary"),
        ("plot errors --dataset xor --each --out p.png", "does not take --each"),
        ("plot boundary --dataset xor --update 5 --out p.png", "from 0 to 4"),
        ("plot boundary --dataset xor", ".png, .svg or .pdf"),
        ("trace --data t.csv --out t.csv", "is the input file"),
        ("gallery --only nothing", "Unknown gallery entry"),
    ],
)
def test_bad_arguments_give_one_line_and_lose_nothing(cli, line, words):
    files = {Path("old.gif"): "old", Path("t.csv"): "1,a\n2,b\n"}
    for path, text in files.items():
        path.write_text(text)
    status, printed, said = cli(line if "--out" in line else f"{line} --out old.gif")
    errors = [row for row in said.splitlines() if not row.startswith(("Read ", "Features: "))]
    assert (status != 0, printed, len(errors)) == (True, "", 1)
    assert words in said
    assert {path: path.read_text() for path in Path().iterdir()} == files


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("--dataset margin --samples 1000000000", "5,000,000"),
        ("--dataset xor --max-updates 1000000000000", "100,000,000"),
        ("--dataset margin --samples 1500000 --exact", "2,000,000 cells"),
        ("--dataset xor --frames 10000000", "20,000"),
        ("--dataset belt --updates 1:29870 --out belt.mp4", "20,000 frames"),
        ("--dataset xor --size 100000x100000", "4,096"),
        ("--data huge.csv", "1,000,000,000 bytes"),
        ("--data long.csv", "5,000,000"),
        ("--data wide.csv", "5,000"),
    ],
)
def test_limits_refuse_under_a_cap_on_memory_and_time(line, limit):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    with open("huge.csv", "wb") as sparse:
        sparse.truncate(2 * 10**9)
    Path("long.csv").write_text("1,a\n2,b\n" * 4_000_000 * ("long" in line))
    Path("wide.csv").write_text(("1," * 6000 + "a\n") * 20)
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = process(
        "-m", "perceptron_viz", "animate", *line.split(), preexec_fn=cap, env=environment
    )
    assert (done.returncode, done.stderr.count("\n"), limit in done.stderr) == (1, 1, True)


@pytest.mark.parametrize(
    "line",
    [
        "--help",
        "animate --help",
        "animate --dataset nothing",
        "animate --dataset xor --eta -1",
        "animate --dataset xor --size 0x0",
        "animate --dataset xor --frames 0",
        "animate --dataset xor --theme blue",
        "animate --dataset xor --out a.avi",
        "plot pie",
    ],
)
def test_help_and_argument_errors_load_nothing_heavy(line):
    imports = process("-X", "importtime", "-m", "perceptron_viz", *line.split()).stderr
    assert "click" in imports
    assert [name for name in ("matplotlib", "scipy", "pandas") if name in imports] == []

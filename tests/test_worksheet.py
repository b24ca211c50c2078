"""Worksheets and typeset traces, against a hand calculation in fractions."""

import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pypdf
import pytest

import perceptron_viz as pv
from tests.helpers import english_in, is_wrong, needs_chinese, run, textbook_loop

AWKWARD = r"5% of $a_1$ & {b} #2 ~^\ <x> [y] | *z* --"


def tables(path):
    blocks = [each for each in Path(path).read_text("utf-8").split("\n\n") if each[:1] == "|"]
    lines = (block.replace("−", "-").strip().splitlines()[2:] for block in blocks)
    return [[[cell.strip() for cell in row[1:-1].split("|")] for row in rows] for rows in lines]


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


@pytest.mark.parametrize(
    ("options", "eta", "ties"),
    [
        ("--dataset textbook", 1, "mistake"),
        ("--dataset belt --eta 0.1 --max-epochs 4", "0.1", "mistake"),
        ("--dataset and --scale centred --ties positive", 1, "positive"),
        ("--dataset textbook --scale centred --order restart", 1, "mistake"),
        ("--dataset xor --max-updates 6", 1, "mistake"),
        ("--seed 5 --order shuffle", 1, "mistake"),
        ("--seed 6 --order random", 1, "mistake"),
    ],
)
def test_the_key_is_what_a_student_gets_from_the_sheet(cli, options, eta, ties):
    assert cli(f"worksheet {options} --out a.md")[0] == 0
    points, blank, key = tables("a.md")
    rows = {name: [*map(Fraction, cells[:3])] for name, *cells in points}
    assert [row[:4] for row in blank] == [row[:4] for row in key]
    assert not any(cell for row in blank[1:] for cell in row[4:])
    w, b = [Fraction(0)] * 2, Fraction(0)
    for *_, name, _, score, updates, new_w, new_b in key[1:]:
        *x, y = rows[name]
        assert Fraction(score) == w[0] * x[0] + w[1] * x[1] + b
        assert (updates == "yes") == is_wrong(w, b, x, y, ties)
        if updates == "yes":
            step = Fraction(eta) * y
            w, b = [w[0] + step * x[0], w[1] + step * x[1]], b + step
        assert [*map(Fraction, new_w.strip("()").split(",")), Fraction(new_b)] == [*w, b]
    assert Path("a-points.png").is_file()


def test_there_is_a_row_for_every_visit(cli):
    for options, visits in ("textbook", 18), ("belt", 24), ("xor --max-updates 6", 6):
        cli(f"worksheet --dataset {options} --out a.md")
        assert len(tables("a.md")[1]) == 1 + visits
    cli("worksheet --dataset belt --out a.md --no-key")
    assert len(tables("a.md")) == 2 and "29,870" not in Path("a.md").read_text("utf-8")


def test_each_seed_gives_its_own_small_problem():
    problems = [pv.exercise(seed) for seed in range(60)]
    assert len({(data.X.tobytes(), data.y.tobytes()) for data in problems}) == 60
    for data in problems:
        assert (data.X % 1 == 0).all() and abs(data.X).max() <= 4
        assert 4 <= len(textbook_loop(data.X.tolist(), data.y.tolist(), epochs=50)) <= 7
    assert pv.exercise(7).X.tolist() == [[-1, 3], [-3, -2], [1, 4], [1, -1]]  # in every release


def test_the_key_has_a_page_of_its_own():
    pv.worksheet(run(pv.exercise(7)), "a.pdf")
    *sheet, key = (page.extract_text() for page in pypdf.PdfReader("a.pdf").pages)
    assert key.startswith("Answer key") and "(6, 0)" in key and "(6, 0)" not in " ".join(sheet)


@needs_chinese
def test_a_chinese_worksheet():
    pytest.importorskip("matplotlib", "3.11")  # earlier ones draw the letters, but not as text
    pv.worksheet(run(pv.datasets.belt().centred()), "a.pdf", lang="zh")
    assert "参考答案" in text_of("a.pdf") and english_in(text_of("a.pdf")) == []


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("", "--seed N"),
        ("--dataset noisy", "up to 40 rows"),
        ("--dataset belt --scale standardised", "too long to work with by hand"),
        ("--seed 1 --out a.docx", ".pdf, .tex or .md"),
        ("--seed 1 --samples 9", "--samples"),
    ],
)
def test_what_cannot_be_done_by_hand_is_refused(cli, options, named):
    status, _, said = cli(f"worksheet {options}")
    assert (status, said.count("\n")) == (1, 1) and named in said


def test_trace_writes_markdown(cli):
    cli("trace --dataset textbook --point-names x1,x2,x3 --out a.md")
    (rows,) = tables("a.md")
    assert [row[2] for row in rows] == ["x1", "x3", "x3", "x3", "x1", "x3", "x3"]
    assert rows[-1][5:] == ["(1, 1)", "-3", "0"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="install texlive-latex-recommended")
def test_the_latex_compiles_and_names_stay_text(cli):
    data = pv.make_dataset([[1, 2], [2, -1]], [0, 1], name=AWKWARD, class_names=["[a]", "b_%"])
    pv.worksheet(run(data), "my sheet.tex")
    run(data).save("run.npz")
    cli("trace --run run.npz --out short.tex")
    cli("trace --dataset belt --updates 1:99 --out long.tex")
    inputs = r"\input{short}\input{long}\end{document}"
    source = Path("my sheet.tex").read_text("utf-8").replace(r"\end{document}", inputs)
    Path("all.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    assert subprocess.run(command, capture_output=True).returncode == 0
    assert AWKWARD.replace(" ", "") in text_of("all.pdf").replace(" ", "")

"""`check` and `--code` on the command line, where a file runs in a process of its own."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import perceptron_viz as pv
from benchmarks.programs import ARRAYS, BUGGY, LISTS, MODEL
from perceptron_viz import limits
from tests.claims.test_page import opened
from tests.helpers import decode, english_in, textbook_loop

WRONG_WAY = BUGGY["wrong way"].text


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    monkeypatch.setattr(limits, "CHECK_SECONDS", 3000)
    monkeypatch.setattr(limits, "CODE_SECONDS", 3000)


def saved(text, name="mine.py", encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


@pytest.fixture
def check(cli):
    def result_for(text, more="", name=""):
        status, said, errors = cli(f"check {saved(text)}{name} --json {more}")
        assert (status, errors) == (0, "")
        return json.loads(said)

    return result_for


def test_a_fault_is_printed_with_its_line_and_the_file_is_left_alone(cli):
    status, said, _ = cli(f"check {saved(WRONG_WAY)} --labels -1,1")
    assert (status, said.splitlines()[0]) == (0, "train has a fault. Look at line 10.")
    assert "10 +                 w = w + eta * y[i] * X[i]" in said
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [("mine.py", WRONG_WAY)]


DEMO = """
import no_such_library
X = np.loadtxt("no such file.csv")
rate = float(input("rate? "))
w, b = train(X, X[:, -1], rate)
open("demo.txt", "w").write("it ran")
while True:
    print(w)
"""
HELPERS = """
def accuracy(said, y):
    right = 0
    for one, other in zip(said, y):
        right += one == other
    return right / len(y)

def try_it(X, y):
    w, b = train(X[:3], y[:3])
    return accuracy(np.sign(X @ w + b), y)
"""


@pytest.mark.parametrize("more", [DEMO, HELPERS])
def test_the_trainer_is_found_among_helpers_and_a_demo_is_never_run(check, more):
    found = check(ARRAYS + more)
    assert (found["outcome"], found["name"]) == ("holds", "train")
    assert check(WRONG_WAY + more)["lines"][0] == 10


def test_a_setting_under_the_main_guard_is_there_and_is_known_as_a_budget(check):
    text = ARRAYS.replace("range(epochs)", "range(PASSES)")
    found = check(text + 'if __name__ == "__main__":\n    PASSES = 2\n    train([], [])\n')
    assert found["outcome"] == "holds"
    assert "ran out of epochs" in found["evidence"][-1]["text"]


def test_a_second_trainer_is_mentioned_and_can_be_named(check, cli):
    text = ARRAYS + WRONG_WAY.replace("def train", "def other")
    assert "mine.py:NAME" in check(text)["evidence"][-1]["text"]
    assert check(text, name=":other")["lines"][0] == 25
    assert cli("check mine.py:third") == (
        1,
        "",
        "Error: mine.py has no function or class named third.\n",
    )


def test_a_wrapper_may_import_the_loop_from_beside_it(check):
    saved(WRONG_WAY.replace("eta=0.5, epochs=60", "eta, epochs"), "loop.py")
    found = check(
        "from loop import train\ndef wrapped(X, y):\n    return train(X, y, 1, 30)\n",
        name=":wrapped",
    )
    assert found["lines"][0] == 10
    assert not Path("__pycache__").exists()


@pytest.mark.parametrize(
    ("change", "outcome", "cause"),
    [
        ("b = 0.0 +", "faulty", "syntax"),
        ("b = undefined", "faulty", "raised"),
        ("b = 0.0; exit()", "faulty", "raised"),
        ("b = 0.0; input('Press Enter'); print('x' * 10**6)", "holds", None),
        ("b = float(input('b? '))", "unclear", "input"),
        ("import no_such_library as b", "unclear", "needs"),
        ("import os; os._exit(3)", "unclear", "died"),
        ("import time; b = 0.0; time.sleep(1000); open('notes.txt', 'w').close()", "holds", None),
    ],
)
def test_accidents_have_clear_results(check, change, outcome, cause):
    found = check(ARRAYS.replace("b = 0.0", change))
    assert (found["outcome"], found["cause"]) == (outcome, cause)
    assert found["lines"][:1] == [5] * (outcome == "faulty")
    assert [each.name for each in Path().iterdir()] == ["mine.py"]


@pytest.mark.parametrize(
    ("change", "limit", "cause"),
    [
        ("import threading; threading.Event().wait()", ("CHECK_SECONDS", 1), "time"),
        (
            "import threading; b = np.ones(5 * 10**7); threading.Event().wait()",
            ("CHECK_BYTES", 300_000_000),
            "memory",
        ),
    ],
)
def test_a_file_that_would_wait_for_ever_meets_a_limit(check, monkeypatch, change, limit, cause):
    monkeypatch.setattr(limits, *limit)
    found = check(ARRAYS.replace("b = 0.0", change))
    assert (found["outcome"], found["cause"]) == ("unclear", cause)


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        (("# 感知机\n" + WRONG_WAY).replace("\n", "\r\n"), "utf-8-sig", "departs"),
        (
            "# coding: gbk\n" + WRONG_WAY.replace("    ", "\t").replace("X[i]\n", "X[i]  # 更新\n"),
            "gbk",
            "departs",
        ),
        ("# 感知机\n" + WRONG_WAY, "gbk", "not_text"),
        (WRONG_WAY, "utf-16", "not_text"),
        ("w = [0, 0]\nfor epoch in range(5):\n    w[0] += 1\n", "utf-8", "no_trainer"),
        ("", "utf-8", "no_trainer"),
    ],
)
def test_a_file_is_read_as_python_reads_it(cli, text, encoding, cause):
    found = json.loads(cli(f"check {saved(text, encoding=encoding)} --json")[1])
    assert (found["cause"], found["lines"][:1], bool(found["edit"])) == (
        cause,
        [11] * (cause == "departs"),
        cause == "departs",
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check none.py", "Cannot read none.py"),
        ("check mine.py --labels 1,2", "0,1 or -1,1"),
        ("check mine.py --out mine.py", "is .csv"),
        ("check empty", "has 0 .py files"),
        ("diagnose --dataset xor --code mine.py --eta 2", "--eta cannot be used with --code"),
        ("diagnose --dataset xor --code empty", "takes one file"),
    ],
)
def test_bad_input_gets_one_line(cli, line, cause):
    saved(ARRAYS)
    Path("empty").mkdir()
    status, said, error = cli(line)
    assert (status > 0, said, error.count("\n"), cause in error) == (True, "", 1, True)


def test_a_class_gets_marks_and_feedback_and_one_bad_file_harms_no_other(cli):
    markup = WRONG_WAY.replace("X[i]\n", "X[i]  # </pre><script>alert(1)</script>\n")
    submissions = {
        "=1+1.py": ARRAYS,
        "numpy.py": MODEL,
        "one/main.py": markup,
        "two/main.py": ARRAYS.replace("b = 0.0", "import os; os.abort()"),
    }
    for name, text in submissions.items():
        saved(text, f"class/{name}")
    saved("", "class/report.pdf")
    status, said, notes = cli("check class --lang zh")
    assert (status, "report.pdf" in notes, "no sandbox" in notes) == (0, True, True)
    with open("marks.csv", encoding="utf-8") as file:
        marks = list(csv.DictReader(file))
    assert [(row["file"], row["outcome"], row["lines"]) for row in marks] == [
        ("'=1+1.py", "holds", ""),
        ("numpy.py", "holds", ""),
        ("one/main.py", "faulty", "10"),
        ("two/main.py", "unclear", ""),
    ]
    pages = [Path(row["feedback"]).read_text(encoding="utf-8") for row in marks]
    assert (
        "请看第 10 行" in pages[2] and "<script>" not in pages[2] and "&lt;script&gt;" in pages[2]
    )
    assert english_in(said.splitlines()[0]) == []

    Path(marks[2]["feedback"]).write_text("with the teacher's own remarks", encoding="utf-8")
    status, _, error = cli("check class")
    assert (status, "changed after" in error) == (1, True)


@pytest.mark.parametrize(
    ("text", "ties", "eta"), [(ARRAYS, "mistake", 0.5), (LISTS.replace("0.1", "1"), "positive", 1)]
)
@pytest.mark.parametrize("name", ["and", "textbook"])
def test_code_gives_the_programs_own_run_also_where_features_are_zero(cli, name, text, ties, eta):
    assert cli(f"diagnose --dataset {name} --code {saved(text)} --save-run run.npz")[0] == 0
    history, data = pv.History.load("run.npz"), pv.datasets.load(name)
    log = textbook_loop(data.X.tolist(), data.y.tolist(), 40, ties, eta=eta)
    assert history.rows.tolist() == [row for row, _, _ in log]
    assert history.weights(np.arange(1, len(log) + 1)).tolist() == [[*w, b] for _, w, b in log]
    assert (history.code.source, pv.audit(history).outcome) == (text, "holds")


def test_a_faulty_run_is_told_and_filmed(cli):
    small = "--out run.gif --size 320x180 --frames 20"
    status, said, _ = cli(f"animate --dataset textbook --code {saved(WRONG_WAY)} {small}")
    assert (status, "This run breaks the rule" in said, "line 10" in said) == (0, True, True)
    assert len(decode("run.gif")[0]) > 1


def test_a_run_that_ends_in_an_error_keeps_its_updates(cli):
    text = ARRAYS.replace("mistakes += 1", "mistakes += 1; assert len(X) != 8 or epoch < 1")
    status, _, notes = cli(f"diagnose --dataset belt --code {saved(text)} --save-run run.npz")
    assert (status, "line 12 of train stopped with an error" in notes) == (0, True)
    assert len(pv.History.load("run.npz")) == 3


def test_the_inspector_marks_the_line_of_each_update(cli, visit):
    text = ARRAYS.replace(
        "w = w + eta * y[i] * X[i]",
        "if y[i] > 0:  # </li></script><b>\n                    w = w + eta * X[i]\n"
        "                else:\n                    w = w - eta * X[i]",
    )
    cli(f"diagnose --dataset textbook --code {saved(text)} --save-run run.npz")
    history = pv.History.load("run.npz")
    page = opened(visit, history, 0)
    assert page.locator("#program li").all_text_contents() == text.splitlines()
    assert page.locator("#program [aria-current]").count() == 0
    for row in history.rows:
        page.keyboard.press("ArrowRight")
        line = 11 if history.data.y[row] > 0 else 13
        assert page.locator("#program [aria-current]").text_content() == text.splitlines()[line - 1]
        assert page.inner_text("#code-heading") == f"Line {line} of mine.py made this update."

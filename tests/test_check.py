"""`check` from Python, on programs whose fault or lack of one is known."""

import builtins
import functools
import linecache
import random
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import perceptron_viz as pv
from benchmarks.programs import ARRAYS, BUGGY, CORRECT, MODEL, VARIANTS
from perceptron_viz.debug import mending
from perceptron_viz.debug.probes import NOISY, PROBES
from tests.claims.checks import numbers
from tests.claims.oracle import has_solution
from tests.helpers import english_in


@pytest.fixture(autouse=True)
def _no_clock(monkeypatch):
    monkeypatch.setattr(mending, "_SECONDS_TO_MEND", 1e6)
    monkeypatch.setattr(mending, "_SECONDS_FOR_BETTER", 1e6)


def loaded(text, name="train"):
    path = Path("mine.py").absolute()
    linecache.clearcache()
    path.write_text(text, encoding="utf-8")
    home = {"__name__": "mine"}
    exec(compile(text, str(path), "exec"), home)
    return home[name]


def checked(sample, **options):
    return pv.check(loaded(sample.text), labels=sample.labels, **options)


def test_the_probes_are_what_the_check_takes_them_for():
    for probe in [*PROBES, *NOISY]:
        assert has_solution(probe.X, probe.y) == (probe in PROBES)
        directions = probe.X / np.linalg.norm(probe.X, axis=1, keepdims=True)
        assert np.abs(np.triu(directions @ directions.T, 1)).max() < 0.9999
        assert probe.X.all() and len(probe.y) > probe.features + 1


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_program_holds(name):
    found = checked(CORRECT[name])
    assert (found.outcome, found.ok, found.lines) == ("holds", True, ()), found


@pytest.mark.parametrize("seed", range(12))
def test_any_rate_start_order_tie_rule_and_budget_holds(seed):
    draw = random.Random(seed)
    test = draw.choice(
        ["y[i] * ({}) <= 0", "(1 if {} > 0 else -1) != y[i]", "({} >= 0) != (y[i] > 0)"]
    )
    text = (
        ARRAYS.replace("eta=0.5", f"eta={draw.choice([1e-3, 0.1, 1, 7, 1 / 3])}")
        .replace("epochs=60", f"epochs={draw.choice([2, 5, 30, 1000])}")
        .replace(
            "np.zeros(", draw.choice(["np.zeros(", "np.ones(", "np.random.randn(", "-9 * np.ones("])
        )
        .replace(
            "range(len(X))",
            draw.choice(["range(len(X))", "np.argsort(y)", "np.random.permutation(len(X))"]),
        )
        .replace("y[i] * (X[i] @ w + b) <= 0", test.format("X[i] @ w + b"))
    )
    assert pv.check(loaded(text)).outcome == "holds", text


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_is_named(name):
    found = checked(VARIANTS[name])
    assert (found.outcome, found.cause) == ("variant", VARIANTS[name].cause), found


def with_edit(text, edit):
    """As a student would make it, from what is printed."""
    changes = [re.match(r" *(\d+) ([-+]) (.*)", line).groups() for line in edit.split("\n")]
    gone = {int(place) for place, sign, _ in changes if sign == "-"}
    lines = [line for place, line in enumerate(text.split("\n"), 1) if place not in gone]
    for place, _, line in (change for change in changes if change[1] == "+"):
        lines.insert(int(place) - 1, line)
    return "\n".join(lines)


def test_evidence_says_when_b_is_minus_a_threshold():
    wrong = BUGGY["last row left out"].text
    with_threshold = wrong.replace("@ w + b", "@ w - b").replace("b + eta", "b - eta")
    told = ["threshold" in str(pv.check(loaded(text))) for text in (wrong, with_threshold)]
    assert told == [False, True]


def test_a_label_and_its_error_are_not_taken_for_two_weights():
    text = """\
def train(X, y):
    w, b = [0.0] * len(X[0]), 0.0
    for _ in range(200):
        for x, label in zip(X, y):
            error = (sum(a * c for a, c in zip(x, w)) + b > 0) - label
            for k in range(len(w)):
                w[k] += 0.1 * error * x[k]
            b += 0.1 * error
    return w, b
"""
    assert pv.check(loaded(text), labels=(0, 1)).lines[0] == 5


def test_a_feature_that_scaling_makes_zero_is_no_fault():
    text = VARIANTS["scaled rows"].text.replace("eta=0.5, epochs=60", "eta=2, epochs=3")
    assert pv.check(loaded(text.replace("np.zeros(", "np.random.rand("))).ok


def test_a_loop_over_two_of_its_three_weights_is_found():
    text = CORRECT["lists"].text.replace("range(len(row))", "range(2)")
    assert pv.check(loaded(text), labels=(0, 1)).edit.endswith("range(len(row)):")


def learns_other_data(trainer, labels):
    random = np.random.default_rng(5)
    X = random.integers(-8, 9, (40, 2)) / 2
    X = X[np.abs(X @ [1, -2] - 2) > 2]
    y = np.where(X @ [1, -2] > 2, 1, labels[0])
    if isinstance(trainer, type):
        return np.mean(trainer().fit(X, y.copy()).predict(X) == y) > 0.9
    found = np.hstack(trainer(X, y.copy()))
    readings = found, np.roll(found, -1), found * [1, 1, -1]
    return any(np.array_equal(X @ each[:2] + each[2] > 0, y > 0) for each in readings)


@pytest.mark.parametrize("name", BUGGY)
def test_a_bug_is_found_on_its_line_and_the_edit_that_is_shown_works(name):
    sample = BUGGY[name]
    found = checked(sample)
    assert (found.outcome, found.ok, found.cause) == ("faulty", False, sample.cause or found.cause)
    assert found.lines[0] in sample.lines, found
    assert Path("mine.py").read_text(encoding="utf-8") == sample.text
    assert learns_other_data(loaded(with_edit(sample.text, found.edit)), sample.labels), found


def evidence_of(found):
    """The rows and labels that are printed, and the sentences."""
    table = next(each.text for each in found.evidence if each.is_code)
    rows = {line.split()[0]: np.array(line.split()[1:], float) for line in table.split("\n")[1:]}
    return rows, [each.text for each in found.evidence if not each.is_code]


@pytest.mark.parametrize(
    "name",
    ["wrong way", "b without the label", "b never updated", "replaces w", "b left out of the test"],
)
def test_the_evidence_is_true_by_hand_and_of_the_program_itself(name):
    rows, said = evidence_of(checked(BUGGY[name]))
    X, y = np.array(list(rows.values()))[:, :-1], np.array(list(rows.values()))[:, -1]
    assert len(y) <= 3
    log = [[0, 0, 0]]
    logging = BUGGY[name].text.replace("mistakes += 1", "mistakes += 1; log.append([*w, b])")
    loaded(logging.replace("epochs=60", "log=None, epochs=60"))(X, y, 0.5, log)
    step, *before = numbers(next(each for each in said if each.startswith("Update")))
    assert before == log[int(step) - 1]
    assert (
        numbers(next(each for each in said if each.startswith("The code"))).tolist()
        == log[int(step)]
    )
    for sentence in (each for each in said if each.startswith("Row")):
        *x, label = rows[sentence.split()[1]]
        score, said_y, *rest = numbers(sentence)
        assert (score, said_y) == (np.dot(before, [*x, 1]), label)
        due = [0.5, *(before + 0.5 * label * np.array([*x, 1]))]
        assert rest == (due if label * score <= 0 else [])


def test_a_row_that_is_said_to_stay_wrong_does():
    rows, said = evidence_of(checked(BUGGY["last row left out"]))
    table = np.array(list(rows.values()))
    w, b = loaded(BUGGY["last row left out"].text)(table[:, :-1], table[:, -1])
    _, *weights, score, label = numbers(said[1])
    *x, true_label = rows[re.search(r"Row (\w)", said[1])[1]]
    assert (weights, score, label) == ([*w, b], w @ x + b, true_label)
    assert label * score <= 0


def test_running_out_of_epochs_is_told_and_only_then():
    assert "ran out of epochs" in str(checked(CORRECT["one epoch"]))
    assert "ran out" not in str(checked(CORRECT["arrays"]))


def test_the_labels_decide_whether_y_times_x_is_right():
    train = loaded(ARRAYS)
    assert [pv.check(train, labels=each).ok for each in (None, "-1,1", (0, 1))] == [
        True,
        True,
        False,
    ]
    assert pv.check(train, labels=(0, 1)).lines[0] in (9, 10)
    with pytest.raises(pv.PerceptronVizError, match="0,1 or -1,1"):
        pv.check(train, labels="1,2")


def test_another_signature_gets_a_wrapper_and_the_check_goes_on_through_it():
    text = BUGGY["wrong way"].text.replace("eta=0.5, epochs=60", "eta, epochs")
    found = pv.check(loaded(text))
    wrapper = found.evidence[-1].text
    assert (found.outcome, wrapper.count("\n")) == ("unclear", 1)
    for name, value in {"X": "X", "y": "y", "eta": 1, "epochs": 50}.items():
        wrapper = wrapper.replace(f"{name}=...", f"{name}={value}")
    assert pv.check(loaded(text + wrapper, "wrapped")).lines[0] == 10
    assert (
        pv.check(loaded(text + "wrapped = lambda X, y: train(X, y, 1, 50)", "wrapped")).lines[0]
        == 10
    )


def test_a_table_and_a_number_of_epochs_is_another_signature_and_no_fault():
    text = ARRAYS.replace(
        "X, y, eta=0.5, epochs=60):",
        "table, epochs, eta=1):\n    X, y = np.array(table)[:, :-1], np.array(table)[:, -1]",
    )
    assert pv.check(loaded(text)).cause == "signature"


def test_one_pass_by_design_is_not_judged():
    text = MODEL.replace("for _ in range(self.passes):", "if True:")
    assert pv.check(loaded(text), labels=(0, 1)).cause == "one_pass"


def test_code_with_no_source_is_followed_but_never_blamed_for_its_budget():
    def made(text):
        exec(compile(text, "<typed>", "exec"), home := {})
        return home["train"]

    assert pv.check(made(ARRAYS)).outcome == "holds"
    assert pv.check(made(BUGGY["wrong way"].text)).lines == (10,)
    assert pv.check(functools.partial(loaded(ARRAYS), epochs=2)).ok is not False


def test_a_file_that_was_edited_since_is_not_taken_for_the_function():
    broken = loaded(BUGGY["wrong way"].text)
    assert pv.check(broken).edit
    Path("mine.py").write_text(ARRAYS + "# mended, but not imported again\n", encoding="utf-8")
    assert (pv.check(broken).outcome, pv.check(broken).edit) == ("faulty", "")


def test_a_function_inside_another_is_checked_with_its_own_line_numbers():
    rate = 0.5

    def train(X, y):
        w = np.zeros(X.shape[1] + 1)
        for _ in range(50):
            for x, label in zip(np.c_[X, np.ones(len(X))], y, strict=True):
                if label * (w @ x) <= 0:
                    w -= rate * label * x
        return w

    found = pv.check(train)
    assert (found.lines[0], "w += rate" in found.edit) == (train.__code__.co_firstlineno + 5, True)


def test_the_callers_process_is_left_as_it_was(capsys):
    text = "calls = []\n" + ARRAYS.replace(
        "    b = 0.0", "    b = 0.0; calls.append(input('go?')); print(np.random.rand())"
    )
    train = loaded(text)
    before = (
        sys.gettrace(),
        builtins.input,
        sys.stdout,
        random.getstate(),
        np.random.get_state()[1].tolist(),
    )
    assert pv.check(train).ok
    assert (
        sys.gettrace(),
        builtins.input,
        sys.stdout,
        random.getstate(),
        np.random.get_state()[1].tolist(),
    ) == before
    assert (train.__globals__["calls"], capsys.readouterr().out) == ([], "")


def test_a_program_that_draws_at_random_gets_the_same_answer_each_time():
    sample = BUGGY["the error turned round"]
    assert str(checked(sample)) == str(checked(sample))


def test_in_chinese_only_the_code_is_english():
    found = checked(BUGGY["wrong way"], lang="zh")
    assert english_in(" ".join([found.headline, *evidence_of(found)[1]])) == [
        "NumPy",
        "eta",
        "train",
    ]


def test_what_is_no_function_is_refused():
    with pytest.raises(pv.PerceptronVizError, match="perceptron-viz check"):
        pv.check("mine.py")

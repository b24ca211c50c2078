"""What is predicted, printed and advised holds when it is checked by hand."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from sklearn.cluster import DBSCAN

import perceptron_viz as pv
from tests.helpers import is_wrong, run, small_problems
from tests.test_diagnosis import check_certificate

BELT = pv.datasets.belt()
TIMES = [[1700000001], [1700000002], [1700000003], [1700000004]], [-1, -1, 1, 1]


def advice(history):
    return {each.kind: each for each in pv.diagnose(history).advice}


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("trained_on", ["centred", "minmax"])
def test_a_dataset_is_matched_by_its_original_values_and_names(trained_on, exact):
    model = pv.ObservablePerceptron(exact=exact).fit(BELT.scaled(trained_on))
    swapped = pv.make_dataset(BELT.X[:, ::-1], BELT.y, feature_names=BELT.feature_names[::-1])
    for data in BELT, BELT.standardised(), swapped, swapped.centred():
        assert model.predict(data).tolist() == BELT.y.tolist()
    with pytest.raises(pv.PerceptronVizError, match="but X has a and b"):
        model.predict(pv.make_dataset(BELT.X, BELT.y, feature_names=["a", "b"]))


def test_bare_points_need_their_units_after_a_scaled_fit():
    centred = BELT.centred()
    model = pv.ObservablePerceptron().fit(centred)
    with pytest.raises(pv.PerceptronVizError, match='units="original"'):
        model.predict(BELT.X)
    assert model.predict(BELT.X, units="original").tolist() == BELT.y.tolist()
    assert model.predict(centred.X, units="scaled").tolist() == BELT.y.tolist()
    model.fit(centred.X, centred.y)
    with pytest.raises(pv.PerceptronVizError, match="fitted on bare points"):
        model.predict(centred)
    assert model.predict(centred, units="scaled").tolist() == BELT.y.tolist()


@pytest.mark.parametrize("labels", [["+1", "-1"], ["10", "9"], ["+", "-"], ["1", "−1"]])
def test_labels_that_are_numbers_or_signs_as_text(labels):
    assert pv.make_dataset([[1], [2]], labels).y.tolist() == [1, -1]
    assert pv.ObservablePerceptron().fit([[1], [2]], labels).predict([1, 2]).tolist() == labels


def errors_as_printed(text, start, X, y, ties="mistake"):
    w, b = re.search(rf"^{start}w = \((.*?)\), b = ([-+\d.e]*\d)", text, re.M).groups()
    weights, rows = [Fraction(part) for part in w.split(",")], np.asarray(X, dtype=float).tolist()
    return sum(
        is_wrong(weights, Fraction(b), [Fraction(repr(v)) for v in row], label, ties)
        for row, label in zip(rows, y, strict=True)
    )


@given(small_problems(separable=True), st.sampled_from([0, 1e3, 1.7e9]))
def test_printed_lines_work_as_printed(problem, shift):
    X, y = (np.tile(problem[0], 2) + shift).round(1), problem[1]
    assert errors_as_printed(str(pv.diagnose(run(X, y, max_epochs=3))), "Proof: ", X, y) == 0
    centred = pv.make_dataset(X, y).centred()
    text = str(pv.diagnose(run(centred)))
    if "rounding decides" not in text:
        assert errors_as_printed(text, "", centred.X, y) == 0
        assert errors_as_printed(text, "In the original units, ", X, y) == 0


def test_a_run_that_converges_on_a_tie_gets_a_proof_that_does_not():
    X, y = [[0.3], [0.7], [0.4]], [1, -1, -1]
    assert errors_as_printed(str(pv.diagnose(run(X, y, ties="negative"))), "Proof: ", X, y) == 0


@pytest.mark.parametrize("kind", ["one-hot", "copy", "sum", "other unit"])
def test_columns_that_follow_from_others_do_not_leave_it_undecided(kind):
    random = np.random.default_rng(0)
    X = random.normal(size=(700, 130)).round(2)
    if kind == "one-hot":
        X = np.hstack([np.eye(4)[random.integers(0, 4, 700)] for _ in range(45)])
    else:
        derived = {"copy": X[:, 0], "sum": X[:, 0] + X[:, 1], "other unit": X[:, 0] * 2.54}
        X = np.column_stack([X, derived[kind]])
    found = pv.diagnose(run(X, random.integers(0, 2, 700), max_epochs=1))
    assert found.separable is False
    check_certificate(found)


def test_scaling_advice_is_true_of_that_scaling():
    data = pv.make_dataset([[2, 22], [18, 22], [24, 18], [19, 6], [0, 19]], [1, 0, 0, 0, 0])
    for start in data, data.minmax(), BELT.minmax(), BELT:
        for each in pv.diagnose(run(start)).rescalings:
            scaling, count = re.match(r"(\w+), this takes (\d+)", each.text).groups()
            assert int(count) == len(run(start.unscaled().scaled(scaling)))
    assert "past this run's budget" in advice(run(BELT, max_epochs=1))["far_from_origin"].text


def test_convergence_is_not_promised_past_the_limit():
    found = pv.diagnose(run(*TIMES))
    assert (found.verdict, found.updates_needed) == ("unfinished", None)
    assert "will converge" not in str(found)
    slow = pv.diagnose(run([[200], [201]], [-1, 1]))
    assert slow.updates_needed is None or slow.updates_needed > 100_000
    assert pv.diagnose(run(BELT, max_epochs=200)).updates_needed == 29_870


@pytest.mark.parametrize("seed", range(4))
def test_only_wrong_labels_are_blamed(seed):
    random = np.random.default_rng(seed)
    X = random.uniform(-1, 1, (150, 2))
    for bent in np.hypot(*X.T) < 0.3, (X > 0).all(axis=1), (X > -0.6).all(axis=1):
        assert "heavy_rows" not in advice(run(X, bent, max_epochs=100))
    y, deepest = X[:, 0] > 0, np.sort(np.argsort(np.abs(X[:, 0]))[[-1, -20, -40]])
    X[:, 0] += 0.2 * np.sign(X[:, 0])
    y[deepest] = ~y[deepest]
    assert advice(run(X, y, max_epochs=100))["heavy_rows"].rows == tuple(deepest)


def test_advice_says_what_was_left_out_even_after_saving():
    Path("t.csv").write_text("age,job,rich\n30,clerk,no\n30,boss,yes\n22,clerk,no\n?,boss,yes\n")
    run(pv.load_table("t.csv")).save("r.npz")
    said = advice(pv.History.load("r.npz"))
    assert "what was not used: job" in said["contradiction"].text
    assert "With job as well" in said["left_out"].text
    separable = run(pv.load_table("t.csv", one_hot=True))
    assert "3 rows used. With the 1 left out" in advice(separable)["left_out"].text


def test_the_tied_row_scores_zero_in_fractions(belt):
    (row,) = advice(belt)["rounding"].rows
    w, b = run(BELT, exact=True).exact_state(24_369)
    assert sum(v * Fraction(str(x)) for v, x in zip(w, BELT.X[row], strict=True)) + b == 0


def test_the_pocket_is_on_the_clock(monkeypatch):
    """On a clock that counts the scores worked out, nothing is left for after the limit."""
    from perceptron_viz.learn.judge import Judge

    scored, wrong = [0], Judge.wrong

    def counting(rule, states):
        found = wrong(rule, states)
        scored[0] += found.size / 20_000
        return found

    monkeypatch.setattr(Judge, "wrong", counting)
    monkeypatch.setattr(time, "monotonic", lambda: scored[0] / 1000)
    data = pv.datasets.noisy(size=20_000)
    history = run(data, pocket=True, time_limit=2, max_epochs=5)
    assert (history.stop_reason, history.answer.step >= 0) == ("time_limit", True)
    assert scored[0] < 3000
    assert np.array_equal(history.errors, run(data, max_updates=len(history)).errors)


@pytest.mark.parametrize("seed", range(5))
def test_dbscan_with_repeated_points_agrees_with_scikit_learn(seed):
    X = np.random.default_rng(seed).standard_t(2, (300, 2)).round()
    noise = DBSCAN(0.31, min_samples=5).fit((X - X.mean(axis=0)) / X.std(axis=0)).labels_ < 0
    cleaned = pv.make_dataset(X, np.arange(300) % 2).without_outliers("dbscan", eps=0.31)
    assert cleaned.removed_ids.tolist() == np.flatnonzero(noise).tolist() != []


def test_drawing_from_two_threads_leaves_matplotlibs_settings(xor, monkeypatch):
    savefig = Figure.savefig

    def slowly(figure, *arguments, **options):
        time.sleep(0.2)  # the second thread starts while the first is saving, and ends after it
        savefig(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", slowly)
    plots = [pv.plot_errors(xor), pv.plot_errors(xor)]
    with mpl.rc_context({"font.size": 31}), ThreadPoolExecutor(2) as pool:
        before = dict(mpl.rcParams)
        list(pool.map(lambda n: time.sleep(0.1 * n) or plots[n].save(f"{n}.png"), range(2)))
        assert dict(mpl.rcParams) == before


@pytest.mark.parametrize(
    "call",
    [
        lambda run: pv.load_table(pd.DataFrame({"a": [1]})),
        lambda run: pv.make_dataset([[1], [2]], [0, 1], feature_names=5),
        lambda run: run.errors_at([999]),
        lambda run: run.weights([-1]),
        lambda run: run.save(None),
        lambda run: run.data.centred().transform([[1, 2, 3]]),
        lambda run: pv.plot_boundary(run, view=5),
        lambda run: pv.animate(run, labels=5),
        lambda run: pv.animate(run).frame(10**6),
        lambda run: pv.save_deck(["a.png"], "a.pptx"),
    ],
)
def test_wrong_arguments_raise_the_packages_own_error(xor, call):
    with pytest.raises(pv.PerceptronVizError):
        call(xor)


def test_any_changed_bit_of_a_run_file_is_harmless_or_reported(xor):
    xor.save("r.npz")
    content = Path("r.npz").read_bytes()
    for position in range(0, len(content), 7):
        changed = bytearray(content)
        changed[position] ^= 1
        Path("x.npz").write_bytes(changed)
        try:
            assert pv.History.load("x.npz")["w"].tolist() == xor["w"].tolist()
        except pv.PerceptronVizError as error:
            assert "x.npz" in str(error)


@pytest.mark.parametrize(
    ("budget", "is_raced"), [("--max-epochs 5", True), ("--max-epochs 1", False)]
)
def test_a_race_is_suggested_only_if_the_cure_wins_it_within_the_same_budget(cli, budget, is_raced):
    _, said, more = cli(f"animate --dataset belt {budget} --out end.png --size 320x180")
    assert ("--compare raw,centred" in said + more) == is_raced


def test_a_smoothed_weight_is_named_so():
    history = run([[36.5], [37.0], [38.5], [39.0]], [-1, -1, 1, 1], max_epochs=400)
    assert pv.plot_weight_norm(history).ax.get_xlabel() == "update (curves smoothed)"

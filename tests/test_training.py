import itertools
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

import perceptron_viz as pv
from perceptron_viz.arrays import ShortVector
from perceptron_viz.learn import rule
from tests.helpers import is_wrong, run, small_problems, textbook_loop

TIES = st.sampled_from(["mistake", "positive", "negative"])
BELT = pv.datasets.belt()


@given(small_problems(), TIES, st.booleans(), st.booleans())
def test_every_state_equals_the_textbook_loop_bit_for_bit(problem, ties, restart, from_zero):
    X, y = problem
    start = {} if from_zero else {"eta": 0.3, "w": [0.7] * X.shape[1], "b": -0.1}
    rows, w, b = zip(
        *textbook_loop(X.tolist(), y.tolist(), 12, ties, restart, **start), strict=True
    )
    options = {name if name == "eta" else f"initial_{name}": start[name] for name in start}
    history = run(
        X, y, ties=ties, order="restart" if restart else "cyclic", max_epochs=12, **options
    )
    assert history["misclassified_idx"].tolist() == list(rows)
    assert (history["w"].tolist(), history["b"].tolist()) == (list(w), list(b))
    for position in range(0, len(history), 37):
        wrong = [is_wrong(w[position], b[position], *row, ties) for row in zip(X, y, strict=True)]
        assert history[position].errors == history.errors[position + 1] == sum(wrong)


@given(small_problems(), TIES)
def test_exact_arithmetic_equals_a_loop_in_fractions(problem, ties):
    X, y = problem
    typed = [[Fraction(str(value)) for value in row] for row in X.tolist()]
    log = textbook_loop(typed, y.tolist(), 3, ties, eta=Fraction(1, 10), b=Fraction(3, 10))
    history = run(X, y, ties=ties, max_epochs=3, exact=True, eta=0.1, initial_b=0.3)
    assert history["misclassified_idx"].tolist() == [row for row, _, _ in log]
    assert history.exact_state() == log[-1][1:]
    assert history["w"][-1].tolist() == [float(weight) for weight in log[-1][1]]


def test_exact_centring_uses_the_exact_mean():
    w, b = run(BELT.centred(), exact=True).exact_state()
    assert (w, b) == ([Fraction("-4.15"), Fraction("-10.25")], 1)


@pytest.mark.parametrize("shape", [(12, 2), (300, 7), (20_000, 40)])
def test_agrees_with_scikit_learn(shape):
    random = np.random.default_rng(shape[0])
    X = random.normal(size=shape)
    y = X @ random.normal(size=shape[1]) + random.normal(size=shape[0]) > 0
    theirs = Perceptron(shuffle=False, tol=None, max_iter=4).fit(X, y)
    ours = pv.ObservablePerceptron(max_epochs=4).fit(X, y)
    assert np.allclose([*ours.w, ours.b], [*theirs.coef_[0], *theirs.intercept_], rtol=1e-12)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


@given(st.integers(0, 1000), st.integers(1, 200))
def test_lists_and_arrays_score_alike(seed, length):
    w, x = np.random.default_rng(seed).normal(size=(2, length))
    assert (
        rule.score(ShortVector(w.tolist()), x.tolist())
        == rule.score(w, x)
        == rule.score(w, x[None])[0]
    )


@given(small_problems(), st.sampled_from(["shuffle", "random"]), st.sampled_from([1e-3, 0.1, 7]))
def test_random_orders_repeat_and_correct_only_wrong_rows(problem, order, eta):
    X, y = problem
    history, scaled = (run(X, y, order=order, max_updates=30, eta=rate) for rate in (1, eta))
    assert np.array_equal(scaled["w"], eta * history["w"])
    for u in history:
        assert is_wrong(u.w_before, u.b_before, X[u.misclassified_idx], y[u.misclassified_idx])


def test_random_order_chooses_evenly_among_the_wrong_rows():
    firsts = [run(BELT, order="random", seed=s, max_updates=1).rows[0] for s in range(400)]
    assert np.bincount(firsts).min() > 30


@pytest.mark.parametrize("labels", [(0, 1), (2, 4), (False, True), ("bad", "good"), (-0.5, 9.5)])
def test_any_two_labels_give_the_same_run(labels):
    data = pv.datasets.and_()
    y = [labels[int(sign > 0)] for sign in data.y]
    model = pv.ObservablePerceptron().fit(data.X.tolist(), y)
    assert np.array_equal(model.history["w"], run(data)["w"])
    assert model.predict(data.X).tolist() == y
    assert model.predict([1, 1]).tolist() == y[-1:]


def test_dataframes_keep_their_names():
    frame = pd.DataFrame({"width": [1.0, 2, 5], "weight": [9.0, 8, 1], "ok": ["y", "y", "n"]})
    model = pv.ObservablePerceptron().fit(frame[["width", "weight"]], frame["ok"])
    assert model.history.data.feature_names == ("width", "weight")
    assert model.predict(frame[["weight", "width"]]).tolist() == ["y", "y", "n"]


def test_earlier_results_never_change():
    X, model = BELT.X.copy(), pv.ObservablePerceptron(max_epochs=5)
    first = model.fit(X, BELT.y).history
    X[:] = 0
    model.fit(pv.datasets.xor())
    assert np.array_equal(first["w"], run(BELT, max_epochs=5)["w"])
    for array in first["w"], first.data.X, first.rows:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@pytest.mark.parametrize(
    ("options", "reason", "verdict"),
    [
        ({"max_updates": 77}, "max_updates", "unfinished"),
        ({"max_epochs": 3}, "max_epochs", "unfinished"),
        ({"patience": 5}, "patience", "unfinished"),
        ({"time_limit": 1e-9}, "time_limit", "unfinished"),
    ],
)
def test_an_early_stop_is_never_called_convergence(options, reason, verdict, monkeypatch):
    monkeypatch.setattr("time.monotonic", iter(range(10**6)).__next__)
    history = run(BELT, **options)
    assert (history.stop_reason, pv.diagnose(history).verdict) == (reason, verdict)
    assert len(history) == options.get("max_updates", len(history))


def test_the_default_budget_ends_a_run_that_never_settles():
    history = run(pv.datasets.noisy())
    assert (history.stop_reason, len(history)) == ("default_budget", 100_000)


def test_ctrl_c_reaches_the_caller_and_keeps_the_history_so_far(monkeypatch, belt):
    calls, update = itertools.count(), rule.update

    def interrupted(w, x, y, eta):
        if isinstance(w, list) and next(calls) == 500:
            raise KeyboardInterrupt
        update(w, x, y, eta)

    monkeypatch.setattr(rule, "update", interrupted)
    model = pv.ObservablePerceptron()
    with pytest.raises(KeyboardInterrupt):
        model.fit(BELT)
    assert model.history.stop_reason == "interrupted"
    assert np.array_equal(model.history["w"], belt["w"][:500])
    assert set(model.predict(BELT)) <= {-1, 1}


def test_the_pocket_keeps_the_best_state():
    data = pv.datasets.noisy()
    model = pv.ObservablePerceptron(pocket=True, max_epochs=10).fit(data)
    history = model.history
    errors = (data.y * (history["w"] @ data.X.T + history["b"][:, None]) <= 0).sum(axis=1)
    assert (model.predict(data) != data.y).sum() == errors.min() < errors[-1]
    assert pv.diagnose(history).pocket_update == errors.argmin() + 1


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        ([[1, 2], [3, np.nan]], [0, 1], {}, "Row 1, column 1 is nan"),
        ([[np.inf, 2], [3, 4]], [0, 1], {}, "Row 0, column 0 is inf"),
        ([[1, 1e308], [3, 4]], [0, 1], {}, "Row 0, column 1 .* overflow"),
        ([[1, "x"], [3, 4]], [0, 1], {}, "Row 0, column 1 is x"),
        ([[1, 2], [3]], [0, 1], {}, "same length"),
        ([], [], {}, "non-empty"),
        ([[1], [2]], [0, 0], {}, "only one class: 0.*--classes"),
        ([[1], [2], [3]], list("abc"), {}, "3 classes: a, b and c.*--classes"),
        ([[1], [2], [3]], [0, 1], {}, "3 rows but y has 2"),
        ([[1], [2], [3]], [0, 1, None], {}, "row 2 is missing"),
        ([[1], [2]], None, {}, "labels y"),
        (np.zeros((2, 5001)), [0, 1], {}, "5,001 features; the limit"),
        ([[1], [2]], [0, 1], {"eta": 0}, "eta must be a positive"),
        ([[1], [2]], [0, 1], {"eta": np.nan}, "eta must be"),
        ([[1], [2]], [0, 1], {"order": "sorted"}, "Choose from: cyclic"),
        ([[1], [2]], [0, 1], {"max_epochs": 1.5}, "whole number"),
        ([[1], [2]], [0, 1], {"initial_w": [1, 2]}, "one weight for each feature"),
    ],
)
def test_bad_input_names_its_cause(X, y, options, message):
    with pytest.raises(pv.PerceptronVizError, match=message):
        run(X, y, **options)

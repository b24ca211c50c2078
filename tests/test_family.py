"""No bias, the margin, the average and the dual form, against independent oracles."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron, SGDClassifier

import perceptron_viz as pv
from tests.helpers import AWKWARD, ROOT, run, small_problems

BELT, TEXTBOOK = pv.datasets.belt(), pv.datasets.textbook()
PLAIN = {"penalty": None, "learning_rate": "constant", "shuffle": False, "tol": None, "max_iter": 5}


def test_reference_results():
    through = run([(-1, -1), (1, 0), (-1, 1.5)], [1, -1, 1], bias=False)
    assert (len(through), through.state()[0].tolist(), through.state()[1]) == (2, [-2, 0.5], 0)
    wide = run(TEXTBOOK, update_margin=1)
    assert (len(wide), wide.exact_state()) == (14, ([2, 2], -6))
    average = run(TEXTBOOK, averaged=True, exact=True).answer
    assert average.exact() == ([Fraction(31, 18)] * 2, Fraction(-23, 18))
    assert average.wrong.tolist() == [False, False, True]
    assert run(TEXTBOOK).alpha().tolist() == [2, 0, 5]


@pytest.mark.parametrize("shape", [(12, 2), (300, 7), (3000, 30)])
@pytest.mark.parametrize(
    ("options", "oracle"),
    [
        ({"bias": False}, Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=5)),
        ({"update_margin": 1}, SGDClassifier(loss="hinge", eta0=1, **PLAIN)),
        ({"update_margin": 1, "eta": 0.3}, SGDClassifier(loss="hinge", eta0=0.3, **PLAIN)),
        ({"averaged": True}, SGDClassifier(loss="perceptron", average=True, eta0=1, **PLAIN)),
    ],
)
def test_each_rule_agrees_with_scikit_learn(options, oracle, shape):
    random = np.random.default_rng(shape[0])
    X = random.normal(size=shape)
    y = X @ random.normal(size=shape[1]) + 3 * random.normal(size=shape[0]) > 0
    ours, theirs = pv.ObservablePerceptron(max_epochs=5, **options).fit(X, y), oracle.fit(X, y)
    assert ours.history.epochs == 5
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-9)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-9)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-8)
    assert ours.score(X, y) == theirs.score(X, y)


@given(
    small_problems(),
    st.sampled_from(["cyclic", "restart", "shuffle", "random"]),
    st.sampled_from([{"max_epochs": 4}, {"max_updates": 7}]),
    st.sampled_from(["0", "0.35"]),
)
def test_the_average_and_the_margin_equal_a_loop_in_fractions(problem, order, budget, margin):
    X, y = problem
    options = {"order": order, "update_margin": float(margin), "eta": 0.5, **budget}
    history = run(X, y, averaged=True, exact=True, **options)
    rows = np.array([[Fraction(str(v)) for v in [*x, 1]] for x in X.tolist()])
    w, seen, rows_used, random = 0 * rows[0], [], [], np.random.default_rng(0)
    is_cut_short = history.stop_reason == "max_updates"
    for epoch in range(1, history.epochs + 1):
        for row in random.permutation(len(X)) if order in ("shuffle", "random") else range(len(X)):
            is_due = int(y[row]) * (w @ rows[row]) <= Fraction(margin)
            if is_due and len(rows_used) == len(history):
                break
            w = w + is_due * int(y[row]) * rows[row] / 2
            rows_used += [row] * is_due
            seen.append((epoch, is_due, w))
            if is_due and order in ("restart", "random"):
                break
    assert history.rows.tolist() == rows_used
    # A run that is stopped within an epoch ends at its last update.
    while is_cut_short and len(seen) > history.visits[-1]:
        assert seen.pop()[:2] == (history.epochs, False)
    *mean_w, mean_b = sum(state for _, _, state in seen) / len(seen)
    assert history.answer.exact() == (mean_w, mean_b)


def test_the_running_average_is_what_a_shorter_run_answers():
    data = pv.datasets.noisy()
    whole, part = (run(data, averaged=True, max_epochs=epochs) for epochs in (9, 3))
    states = whole.weights(np.searchsorted(whole.visits[:-1], np.arange(1, 1801), side="right"))
    assert whole.answer.weights == pytest.approx(states.mean(axis=0))
    assert part.answer.weights == pytest.approx(states[:600].mean(axis=0))
    so_far = whole.weights_of(whole.answer.states(np.array([50])))[0]
    assert so_far == pytest.approx(states[: whole.visits[50] - 1].mean(axis=0))


@given(small_problems(), st.sampled_from(["raw", "centred", "minmax"]))
def test_certificates_through_the_origin_verify_and_agree_with_a_linear_programme(problem, scaling):
    data = pv.make_dataset(*problem).scaled(scaling)
    found, signed = pv.diagnose(run(data, bias=False, max_epochs=3)), data.X * data.y[:, None]
    free = (None, None)
    best = linprog(0 * signed[0], -signed, -np.ones(len(data)), bounds=free)
    if scaling == "raw":  # scaling rounds, so rows that lay on one line may no longer
        assert found.separable == best.success
    if found.separable:
        assert found.separator["b"] == 0
        assert (signed @ found.separator["w"] > -1e-12).all()
    elif found.witness:
        assert (found.witness.shares > 0).all()
        assert found.witness.shares.sum() == pytest.approx(1)
        assert found.witness.shares @ signed[found.witness.rows] == pytest.approx(0, abs=1e-12)


def test_r_the_margin_and_the_bound_are_those_of_lines_through_the_origin():
    found = pv.diagnose(run([(3, 4), (4, -3), (-7, -1)], [1, 1, -1], bias=False))
    assert (found.radius, found.margin) == pytest.approx((50**0.5, 12.5**0.5))
    assert found.bound == pytest.approx(4)
    with pytest.raises(pv.PerceptronVizError, match="b must be 0"):
        pv.diagnose(found.history, separator=([1, 0], 1))


def test_the_advice_says_when_a_bias_would_solve_it():
    belt, xor = (pv.diagnose(run(d, bias=False, max_epochs=50)) for d in (BELT, pv.datasets.xor()))
    assert belt.separable is xor.separable is False
    assert "through the origin" in belt.reason
    assert [each.kind for each in belt.advice if "29,870" in each.text] == ["needs_bias"]
    assert "A bias would not solve it" in xor.summary
    assert "scaling can" not in belt.summary  # centred, the belt needs no bias
    assert run(BELT.centred(), bias=False).converged


@given(small_problems(separable=True), st.sampled_from([0.5, 4]), st.sampled_from([0.2, 1]))
def test_the_margin_perceptron_keeps_within_its_own_bound(problem, margin, eta):
    X, y = problem
    found = pv.diagnose(run(X, y, update_margin=margin, eta=eta, max_updates=10**6))
    assert (y * (X @ found.w + found.b) > margin - 1e-9).all()
    assert found.bound == pytest.approx((found.radius**2 + 2 * margin / eta) / found.margin**2)
    assert found.updates <= found.bound


def test_no_errors_is_not_convergence_under_a_margin():
    found = pv.diagnose(run(TEXTBOOK, update_margin=1, max_updates=7))
    assert (found.errors, found.verdict, found.updates_needed) == (0, "unfinished", 14)
    stuck = pv.diagnose(run(pv.datasets.xor(), update_margin=2))
    again = run(pv.datasets.xor(), update_margin=2, max_updates=100).weights(range(80, 100))
    assert np.array_equal(again[: -stuck.cycle_period], again[stuck.cycle_period :])


def test_a_converged_run_whose_average_is_wrong_says_both():
    found = pv.diagnose(run(TEXTBOOK, averaged=True))
    assert (found.verdict, found.errors, found.answer) == ("converged", 1, "average")
    assert "the average gets 1 wrong" in found.reason


def test_the_dual_form_gives_the_same_weights(belt, cli):
    X, y, alpha = BELT.X, BELT.y, belt.alpha(454)
    assert [*(alpha * y) @ X, alpha @ y] == pytest.approx(belt.weights([454])[0])
    assert belt["alpha"][:454].tolist() == [
        belt.alpha(u.step)[u.misclassified_idx] for u in belt[:454]
    ]
    assert cli("trace --dataset textbook --updates 4:7")[1].splitlines()[-1].endswith("(2, 0, 5)")
    listed = json.loads(cli("trace --dataset textbook --json")[1])
    assert [update["alpha"] for update in listed] == [1, 1, 2, 3, 2, 4, 5]


@pytest.mark.parametrize(
    "options", [{"bias": False}, {"update_margin": 0.5}, {"averaged": True, "order": "shuffle"}]
)
@pytest.mark.parametrize("name", AWKWARD)
def test_every_relative_works_on_awkward_data(name, options):
    X, y, own = AWKWARD[name]
    usable = {key: value for key, value in own.items() if key not in ("pocket", "initial_b")}
    history = run(X, y, **{"max_epochs": 30, **usable, **options})
    history.save("run.npz")
    found = pv.diagnose(pv.History.load("run.npz"))
    assert json.dumps(found.to_dict(), allow_nan=False) == json.dumps(
        pv.diagnose(history).to_dict()
    )
    assert "nan" not in str(found)
    film = pv.animate(history, frames=24, size=(320, 180))
    assert len(np.unique([frame.copy() for frame in film.film.frames(range(len(film)))][-1])) > 20
    assert pv.inspector(history).last == len(history)
    for plot in pv.plot_margin, pv.plot_weight_space, pv.plot_errors, pv.plot_boundary:
        assert all(np.isfinite(ax.axis()).all() for ax in plot(history).axes)


def test_version_2_files_still_open():
    history = pv.History.load(ROOT / "tests/fixtures/circles-v2.npz")
    data = pv.datasets.circles(size=40).holding_out(0.25).centred().lifted("quadratic")
    assert history.data.scaling == "centred, then quadratic lift"
    assert np.array_equal(np.sort([*history.data.row_ids, *history.data.test.row_ids]), range(40))
    assert (history.settings.update_margin, history.settings.order) == (0.5, "shuffle")
    assert pytest.approx(data.X) == history.data.X
    assert (len(history), history.answer.test_errors) == (15, 0)
    assert history.answer.weights == pytest.approx(
        [-0.887077, 1.378509, -2.368996, 1.411665, -2.460308, 3.62], abs=1e-5
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--pocket --averaged", "choose one"),
        ("--no-bias --initial-b 2", "initial_b cannot"),
        ("--update-margin -1", "update_margin must be"),
        ("--lift cubic", "Choose from: product, quadratic"),
        ("--test-share 1.5", "test share must be"),
        ("--test-share 0.01", "holds out none of 4"),
        ("--test-seed 3", "without --test-share"),
        ("--story lift", "needs two features and a lift"),
        ("--story lift --lift product --panels boundary", "its own picture"),
    ],
)
def test_bad_combinations_name_their_cause(cli, line, message):
    status, _, error = cli(f"animate --dataset xor {line}")
    assert (status, message in error) == (1, True), error

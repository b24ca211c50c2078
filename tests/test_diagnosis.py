import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize, nnls
from scipy.spatial import ConvexHull

import perceptron_viz as pv
from perceptron_viz.explain import separability
from perceptron_viz.explain.bound import envelopes
from perceptron_viz.explain.least_squares import non_negative
from perceptron_viz.explain.series import errors_while_turning, thinned
from perceptron_viz.panels.hulls import hulls
from tests.helpers import AWKWARD, run, small_problems, textbook_loop

ORDERS = st.sampled_from(["cyclic", "restart", "shuffle", "random"])


def check_certificate(found):
    X, y = found.history.data.X, found.history.data.y
    if found.separable:
        assert (y * (X @ found.separator["w"] + found.separator["b"]) > 0).all()
        return
    for sign in -1, 1:
        own = y[found.witness.rows] == sign
        shares, rows = found.witness.shares[own], found.witness.rows[own]
        assert (shares > 0).all()
        assert shares.sum() == pytest.approx(1)
        assert (
            np.abs(shares @ X[rows] - found.witness.point) <= 1e-9 * np.abs(X).max(axis=0)
        ).all()


@given(small_problems(), st.integers(0, 100))
def test_separability_agrees_with_a_linear_programme_at_any_scale(problem, seed):
    X, y = problem
    signed = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    truth = linprog(
        np.zeros(signed.shape[1]), -signed, -np.ones(len(X)), bounds=(None, None)
    ).success
    powers = np.random.default_rng(seed).integers(-9, 10, X.shape[1])
    rescaled = [[float(f"{v}e{p}") for v, p in zip(row, powers, strict=True)] for row in X]
    found = pv.diagnose(run(rescaled, y, max_epochs=1))
    assert found.separable == truth
    check_certificate(found)


@pytest.mark.parametrize("gap", [1e-3, 1e-7, 1e-12])
@pytest.mark.parametrize("seed", range(8))
def test_tiny_margins_are_decided(gap, seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(100, 1 + seed % 4))
    y = np.sign(X[:, 0])
    X[:50, 0] = y[:50] * gap
    X = X @ np.linalg.qr(random.normal(size=(X.shape[1],) * 2))[0]
    found = pv.diagnose(run(X, y, max_epochs=1))
    assert found.separable
    check_certificate(found)
    y[[0, -1, -2]] *= -1
    assert pv.diagnose(run(X, y, max_epochs=1)).separable is False


def test_collinear_decimals_are_not_separated_by_their_rounding():
    found = pv.diagnose(run([[0.1, 0.3], [0.2, 0.5], [0.3, 0.7]], [1, -1, 1], max_epochs=2))
    assert found.separable is False


def test_an_unchecked_answer_is_undecided(monkeypatch):
    monkeypatch.setattr(separability, "overlap_shares", lambda X, y: None)
    found = pv.diagnose(run(pv.datasets.noisy(), max_epochs=2))
    assert (found.verdict, found.separable, found.bound) == ("undecided", None, None)


@given(small_problems(separable=True), ORDERS, st.sampled_from([0, -3.5]))
def test_the_proof_holds_for_any_order_and_start(problem, order, start):
    history = run(*problem, order=order, eta=0.5, initial_b=start)
    found, steps = pv.diagnose(history), np.arange(len(history) + 1)
    assert found.verdict == "converged"
    assert len(history) <= found.bound * (1 + 1e-9)
    lower, upper = envelopes(history, found.widest, steps)
    norms = np.linalg.norm(history.weights(steps), axis=1)
    assert ((lower <= norms + 1e-9) & (norms <= upper + 1e-9)).all()


def test_the_solver_finds_the_widest_margin_on_ordinary_data():
    clouds = (pv.datasets.margin(seed=seed) for seed in range(40))
    assert all(pv.diagnose(run(cloud)).margin_is_widest for cloud in clouds)


def test_the_widest_margin_agrees_with_a_quadratic_programme():
    data = pv.datasets.iris()
    signed = np.column_stack([data.X, np.ones(100)]) * data.y[:, None]
    separated = {"type": "ineq", "fun": lambda v: signed @ v - 1}
    best = minimize(lambda v: v @ v, np.zeros(5), constraints=separated, tol=1e-12)
    assert pv.diagnose(run(data)).margin == pytest.approx(best.fun**-0.5, rel=1e-5)


@given(st.integers(0, 10**6), st.booleans())
def test_a_reported_cycle_replays_and_is_shortest(seed, restart):
    random = np.random.default_rng(seed)
    X, y = random.integers(-3, 4, (7, 2)).tolist(), [1, -1, *random.choice([-1, 1], 5).tolist()]
    found = pv.diagnose(run(X, y, order="restart" if restart else "cyclic"))
    if not found.separable:
        lead, period = found.cycle_lead_in, found.cycle_period
        log = textbook_loop(X, y, lead + 3 * period + 1, restart=restart)
        states = [([0, 0], 0)] + [(w, b) for _, w, b in log]
        pairs = list(zip(states, [row for row, _, _ in log], strict=False))
        assert pairs[lead : lead + 2 * period] == pairs[lead + period : lead + 3 * period]
        assert len(set(map(str, pairs[: lead + period]))) == lead + period


def test_a_random_order_never_claims_a_cycle():
    found = pv.diagnose(run(pv.datasets.xor(), order="shuffle", max_epochs=100))
    assert (found.verdict, found.cycle_period) == ("not_separable", None)


@pytest.mark.parametrize(
    ("data", "kind", "words"),
    [
        (pv.datasets.belt(), "far_from_origin", "Centred, this takes 1 update instead of 29,870"),
        (pv.datasets.belt(), "rounding", "update 24,370: row 4 scores 0 by hand"),
        (pv.datasets.outlier(), "heavy_rows", "in row 59. The other rows are separable"),
        (pv.datasets.margin(0.001, 2000), "narrow_margin", "pinched by rows"),
        (pv.make_dataset([[1, 2], [3, 4], [1, 2]], [1, 1, 0]), "contradiction", "rows 0 and 2"),
        (
            pv.make_dataset(pv.datasets.margin().X * [0.1, 10], pv.datasets.margin().y),
            "uneven_scales",
            "x2 varies",
        ),
    ],
)
def test_advice(data, kind, words):
    assert words in {advice.kind: advice.text for advice in pv.diagnose(run(data)).advice}[kind]


def test_rounding_advice_names_the_first_real_difference(belt):
    exact = run(belt.data, exact=True)
    assert np.flatnonzero(exact.rows != belt.rows)[0] + 1 == 24_370


def test_an_easy_run_gets_no_advice(centred):
    assert pv.diagnose(centred).advice == []


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_gives_strict_json(name):
    X, y, options = AWKWARD[name]
    found = pv.diagnose(run(X, y, **options))
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["verdict"] in str(found)
    assert found.separable is not None or name == "minute"


def test_a_line_that_does_not_separate_is_refused(belt):
    with pytest.raises(pv.PerceptronVizError, match="row 3 is not on its side"):
        pv.diagnose(belt, separator=([-1, 0], 20.5))


@given(st.integers(0, 1000), st.integers(1, 30_000))
def test_thinning_keeps_the_ends_and_the_extremes(seed, length):
    y = np.random.default_rng(seed).normal(size=length)
    trace = thinned(np.arange(length), y)
    assert {y[0], y[-1], y.min(), y.max()} <= set(trace.y)
    assert np.array_equal(y[trace.x.astype(int)], trace.y)
    assert len(trace.y) <= 1402


def test_the_staircase_equals_a_direct_count():
    history = run(pv.datasets.noisy(size=30), max_updates=9)
    (w, b), X, y = history.state(), history.data.X, history.data.y
    pivot = X.mean(axis=0) - w * (w @ X.mean(axis=0) + b) / (w @ w)
    trace = errors_while_turning(history, 9)
    for angle, errors in zip(
        np.radians(trace.x[::2] + trace.x[1::2]) / 2, trace.y[::2], strict=True
    ):
        turned = np.cos(angle) * w + np.sin(angle) * np.array([-w[1], w[0]])
        assert errors == (y * ((X - pivot) @ turned) <= 0).sum()


@given(st.integers(0, 10**6), st.integers(2, 30), st.integers(1, 90), st.booleans())
def test_the_small_solver_agrees_with_scipy(seed, equations, unknowns, has_ties):
    random = np.random.default_rng(seed)
    matrix, target = random.normal(size=(equations, unknowns)), random.normal(size=equations)
    matrix = matrix.round() if has_ties else matrix
    ours = non_negative(matrix, target)
    assert ours.min() >= 0
    assert np.linalg.norm(matrix @ ours - target) == pytest.approx(
        nnls(matrix, target)[1], abs=1e-9
    )


@given(st.integers(0, 10**6), st.integers(8, 300))
def test_a_drawn_hull_is_scipys(seed, count):
    points = np.random.default_rng(seed).integers(0, 40, (count, 2)).astype(float)
    drawn = hulls(points[[*range(count), 0]], np.array([1] * count + [-1]), pv.Theme())[-1].points
    (x, y), hull = drawn.T, ConvexHull(points)
    assert abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(hull.volume)

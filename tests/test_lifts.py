from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import PolynomialFeatures

import perceptron_viz as pv
from tests.helpers import run, small_problems

XOR = pv.datasets.xor()
SCALINGS = st.sampled_from(["raw", "centred", "standardised"])


@pytest.mark.parametrize(
    ("lift", "epochs", "w"), [("product", 12, [2, 2, -5]), ("quadratic", 10, [1, 1, 1, -6, 1])]
)
def test_xor_is_solved(lift, epochs, w):
    lifted = XOR.lifted(lift)
    model = pv.ObservablePerceptron().fit(lifted)
    assert (len(model.history), model.history.epochs) == (29, epochs)
    assert (model.w.tolist(), model.b) == (w, -1)
    for given_as in XOR, lifted, XOR.X, lifted.X, XOR.centred():
        assert model.predict(given_as).tolist() == XOR.y.tolist()
    assert model.predict([0, 1]).tolist() == [1]


@given(small_problems(), SCALINGS, SCALINGS, st.booleans())
def test_a_lift_is_scikit_learns_wherever_it_is_scaled(problem, before, after, exact):
    X, y = problem
    scaled = pv.make_dataset(X, y).scaled(before)
    expand = PolynomialFeatures(2, include_bias=False).fit_transform
    data = scaled.lifted("quadratic")
    assert np.array_equal(data.X, expand(scaled.X))
    data = data if after == "raw" else data.scaled(after)
    model = pv.ObservablePerceptron(max_epochs=3, exact=exact and len(X) < 30).fit(data)
    scores, found = data.X @ model.w + model.b, pv.diagnose(model)
    near = {"abs": 1e-7 * (1 + np.abs(model.w).sum())}
    assert model.decision_function(X, units="original") == pytest.approx(scores, **near)
    assert model.decision_function(data.X, units="scaled") == pytest.approx(scores, **near)
    assert expand(X) @ found.original_w + found.original_b == pytest.approx(scores, **near)
    if found.separable:
        assert (y * (data.X @ found.separator["w"] + found.separator["b"]) > -1e-9).all()


def test_exact_arithmetic_multiplies_the_decimals_as_typed():
    data = pv.make_dataset([[0.1, 0.7], [0, 0]], [1, -1]).lifted("product")
    assert run(data, exact=True).exact_state(1)[0][2] == Fraction(7, 100)


def test_the_advice_reports_what_the_lifts_measured():
    def advice(data):
        found = pv.diagnose(run(data, max_epochs=20))
        return " ".join(each.text for each in found.advice if each.kind == "lift")

    circles = pv.datasets.circles()
    assert advice(XOR) == "With the product lift (x1*x2), it converges after 29 updates."
    updates = len(run(circles.lifted("quadratic")))
    assert "inseparable with the product lift" in advice(circles)
    assert f"converges after {updates} updates" in advice(circles.lifted("product"))
    assert "converges" not in advice(pv.datasets.noisy())
    assert advice(pv.make_dataset([[1, 1], [1, 1]], [0, 1])) == ""
    assert "quadratic lift (x1^2)" in advice(pv.make_dataset([1, 2, 3], [0, 1, 0]))
    random = np.random.default_rng(0)
    noise = pv.make_dataset(random.normal(size=(30, 6)), random.random(30) > 0.5)
    assert "21 features may just memorise 30 rows" in advice(noise)


def test_circles_keep_their_gap():
    data = pv.datasets.circles(gap=0.3, size=500)
    radius = np.hypot(*data.X.T)
    assert radius[data.y > 0].max() < 1.001 < 1.299 < radius[data.y < 0].min()


def test_outliers_are_found_before_the_lift():
    plain = pv.datasets.outlier()
    cleaned = plain.centred().lifted("product").without_outliers()
    assert np.array_equal(cleaned.X, plain.without_outliers().centred().lifted("product").X)


@pytest.mark.parametrize(
    ("data", "lift", "message"),
    [
        (XOR.lifted("product"), "quadratic", "already has the product lift"),
        (pv.make_dataset([1, 2], [0, 1]), "product", "needs two features"),
        (pv.make_dataset(np.eye(2, 784), [0, 1]), "quadratic", "Lifted, the data has 308,504"),
        (pv.make_dataset([[1e60, 1], [0, 0]], [0, 1]), "product", "would exceed"),
    ],
)
def test_a_lift_that_cannot_be_made_says_why(data, lift, message):
    with pytest.raises(pv.PerceptronVizError, match=message):
        data.lifted(lift)

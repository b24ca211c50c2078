import numpy as np
import pytest

import perceptron_viz as pv
from perceptron_viz.debug import account
from perceptron_viz.debug.account import Account, Departure

DATA = pv.datasets.noisy(size=30)
X, Y = np.column_stack([DATA.X, np.ones(30)]), DATA.y


def steps_of(gain=lambda y, score, epoch: y * (y * score <= 0), of_b=1):
    """The states and rows of a loop that adds 0.25 * gain * x."""
    states, rows = [np.zeros(3)], []
    for epoch in range(4):
        for row in range(30):
            if size := 0.25 * gain(Y[row], X[row] @ states[-1], epoch):
                states.append(states[-1] + size * X[row] * [1, 1, of_b])
                rows.append(row)
    return np.array(states), rows


@pytest.mark.parametrize("cells", [1, 10**6], ids=["looked up", "searched"])
def test_the_rules_rows_rates_and_leads(monkeypatch, cells):
    monkeypatch.setattr(account, "_CELLS_AT_ONCE", cells)
    states, rows = steps_of()
    found = Account(X, Y, states)
    assert (found.loop, found.departure(), found.rows.tolist()) == ("rule", None, rows)
    assert [found.eta, *found.rates, *found.bias_rates] == pytest.approx(
        [0.25] * (2 * len(rows) + 1)
    )
    assert found.leads == pytest.approx(Y[rows] * (X[rows] * states[:-1]).sum(axis=1))
    assert found.departure(eta=1) == Departure(1, "size", rows[0])


@pytest.mark.parametrize(
    ("kind", "factors"),
    [("size", [3, 3, 3]), ("direction", [-1, -1, -1]), ("bias", [1, 1, 2]), ("no_row", [1, 7, 1])],
)
def test_the_first_departure(kind, factors):
    states, rows = steps_of()
    slipped = np.vstack([states[:5], states[4] + (states[5] - states[4]) * factors])
    found = Account(X, Y, slipped)
    assert found.departure() == Departure(5, kind, -1 if kind == "no_row" else rows[4])
    assert found.departing_steps().tolist() == [5]
    assert found.by_the_rule(5, rows[4]) == pytest.approx(states[5])


def test_an_update_on_a_right_row():
    states, _ = steps_of()
    row = int((Y * (X @ states[-1])).argmax())
    found = Account(X, Y, np.vstack([states, states[-1] + 0.25 * Y[row] * X[row]]))
    assert found.departure() == Departure(len(states), "was_right", row)


def test_a_named_row_must_be_the_one_that_w_moved_along():
    states, rows = steps_of()
    named = np.array([rows[0] + 1, *rows[1:]])
    assert Account(X, Y, states, named=named).departure(0.25) == Departure(1, "direction", named[0])


def test_rounded_weights_are_the_rules_only_if_the_rounding_is_given():
    rounded = steps_of()[0].round(3)
    assert Account(X, Y, rounded).departure() is not None
    assert Account(X, Y, rounded, rounding=0.0005).loop == "rule"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("no_bias", {"of_b": 0}),
        ("bias_rate", {"of_b": 3}),
        (None, {"of_b": -1}),
        ("margin", {"gain": lambda y, score, _: y * (y * score <= 1)}),
        ("decaying_rate", {"gain": lambda y, score, epoch: y * (y * score <= 0) / (1 + epoch)}),
        ("adaline", {"gain": lambda y, score, _: 0.1 * (y - score)}),
        ("sigmoid", {"gain": lambda y, score, _: (y > 0) - 1 / (1 + np.exp(-score))}),
    ],
)
def test_variants(name, options):
    assert Account(X, Y, steps_of(**options)[0]).loop == name


def test_a_batch():
    states = [np.zeros(3)]
    for _ in range(5):
        states.append(states[-1] + 0.1 * (Y * (Y * (X @ states[-1]) <= 0)) @ X)
    assert Account(X, Y, np.array(states)).loop == "batch"


def test_a_tie_is_forgiven_only_as_a_tie_rule_or_rounding_could():
    rows, y = np.array([[1.0, 1], [1, 1], [3, 1]]), np.array([1, -1, 1])
    found = Account(rows, y, np.zeros((1, 2)))
    assert len(found.wrong_rows(np.array([1.0, -1]))) == 1
    assert len(found.wrong_rows(np.array([0.1, -0.1]))) == 0

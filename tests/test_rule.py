"""The rule lives in one file. Everything follows it, and the accelerators change nothing."""

import inspect

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptron_viz as pv
from perceptron_viz.learn import rule, training
from perceptron_viz.learn.dual import DualScan
from perceptron_viz.learn.judge import Judge
from perceptron_viz.learn.scan import EveryRow
from tests.helpers import run, small_problems

STEP = "w += eta * y * x"
TEST = "return (y * score < margin) | ((y * score == margin) & (y != tie))"
# Each edit to the file, with the same rule written out here.
EDITS = {
    "doubled": (STEP, "w += 2 * eta * y * x", lambda w, x, y: w + 2 * y * x, None),
    "shrinking": (STEP, "w += y * x - w / 8", lambda w, x, y: w + (y * x - w / 8), None),
    "unit step": (
        STEP,
        "w += y * x / abs(x).max()",
        lambda w, x, y: w + y * x / abs(x).max(),
        None,
    ),
    "strict": (TEST, "return y * score <= 3", None, lambda y, score: y * score <= 3),
    "lenient": (TEST, "return y * (score - 0.5) <= 0", None, lambda y, s: y * (s - 0.5) <= 0),
    "backwards": (TEST, "return y * score >= 0", None, lambda y, score: y * score >= 0),
}


@pytest.mark.parametrize("rows", [20, 300], ids=["every row", "block scan"])
@pytest.mark.parametrize("edit", EDITS)
def test_training_replay_and_predict_follow_an_edit_to_the_rule(edit, rows, monkeypatch):
    old, new, step, is_mistake = EDITS[edit]
    step = step or (lambda w, x, y: w + y * x)
    is_mistake = is_mistake or (lambda y, score: y * score <= 0)
    data = pv.datasets.noisy(size=rows, seed=3)
    unedited, source, edited = run(data, max_epochs=8).state()[0], inspect.getsource(rule), {}
    assert source.count(old) == 1
    exec(source.replace(old, new), edited)
    for name in "score", "is_mistake", "update", "epoch", "predict":
        monkeypatch.setattr(rule, name, edited[name])

    X, w, states = np.column_stack([data.X, np.ones(rows)]), np.zeros(3), []
    for _ in range(8):
        for x, y in zip(X, data.y, strict=True):
            if is_mistake(y, w[0] * x[0] + w[1] * x[1] + w[2]):
                states.append(w := step(w, x, y))
    model = pv.ObservablePerceptron(max_epochs=8).fit(data)
    history = model.history
    assert history.weights(range(1, len(history) + 1)).tolist() == np.array(states).tolist()
    assert history.state()[0].tolist() != unedited.tolist()
    assert history["errors"].tolist() == [is_mistake(data.y, X @ each).sum() for each in states]
    assert history[-1].w_change == pytest.approx(history[-1].w - history[-1].w_before)
    probes = np.random.default_rng(0).normal(size=(500, 2))
    is_negative = is_mistake(1, probes @ w[:2] + w[2])
    assert model.predict(probes).tolist() == np.where(is_negative, -1, 1).tolist()


@given(
    small_problems(),
    st.fixed_dictionaries(
        {
            "ties": st.sampled_from(["mistake", "positive", "negative"]),
            "order": st.sampled_from(["cyclic", "restart", "shuffle", "random"]),
            "update_margin": st.sampled_from([0, 0.5, 1]),
            "eta": st.sampled_from([1, 0.1]),
            "bias": st.booleans(),
            "exact": st.booleans(),
        }
    ),
)
def test_the_block_scan_and_the_lists_equal_the_plain_rule_bit_for_bit(problem, options):
    quick = run(*problem, max_epochs=6, **options)
    rows, w = by_the_plain_rule(*problem, max_epochs=6, **options)
    assert quick.rows.tolist() == rows
    assert quick.states([len(quick)])[0].tolist() == w


def by_the_plain_rule(*problem, **options):
    scans = []

    def every_row(arithmetic, settings):
        scans.append(EveryRow(arithmetic, Judge.of_updates(arithmetic, settings)))
        return scans[0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "scan_for", every_row)
        return run(*problem, **options).rows.tolist(), scans[0].w.tolist()


@pytest.mark.parametrize("seed", range(48))
def test_the_dual_form_equals_the_plain_rule_where_rounding_decides(seed, monkeypatch):
    """Tenths are not exact in binary, so many scores are all but 0."""
    random, stretches, updates = np.random.default_rng(seed), [], DualScan._updates
    size, unit = random.choice([70, 300, 600]), random.choice([0.1, 0.1, 0.3, 1e-161])
    X, y = random.integers(-3, 4, (size, 3)) * unit, random.choice([-1, 1], size)
    options = {
        "ties": ["mistake", "positive", "negative"][seed % 3],
        "order": ["cyclic", "shuffle"][seed % 2],
        "update_margin": random.choice([0, 0, 0.1]),
        "eta": random.choice([1, 0.1]),
        "bias": unit > 1e-100 and bool(random.integers(2)),
        "max_epochs": 5,
    }
    monkeypatch.setattr(DualScan, "_updates", lambda *call: stretches.append(1) or updates(*call))
    assert run(X, y, **options).rows.tolist() == by_the_plain_rule(X, y, **options)[0]
    assert stretches


def test_the_rule_is_short_enough_to_read():
    assert len(inspect.getsource(rule).splitlines()) < 60

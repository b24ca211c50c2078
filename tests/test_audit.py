import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptron_viz as pv
from tests.helpers import run, small_problems

DATA = {"belt": pv.datasets.belt(), "and": pv.datasets.and_(), "cloud": pv.datasets.margin(size=30)}


def student_log(data, bug=None, eta=0.5, every_visit=False):
    w, b = np.zeros(2), 0.0
    log = {"w": [], "b": [], "misclassified_idx": []}
    for _ in range(6):
        for row, (x, y) in enumerate(zip(data.X, data.y, strict=True)):
            y = max(y, 0) if bug == "zero_one_labels" else y
            updates = y * (w @ x + b) <= 0 or bug == "correct_row"
            if updates:
                step = -eta * y if bug == "flipped_sign" else eta * y
                w += step * x
                b += step * {"bias_times_feature": x[0], "missing_bias": 0}.get(bug, 1)
            if updates or every_visit:
                log["w"].append(w if bug == "aliased" else w.copy())
                log["b"].append(b)
                log["misclassified_idx"].append(row)
    return log


@pytest.mark.parametrize("names_rows", [True, False])
@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize(
    "bug",
    [
        "bias_times_feature",
        "missing_bias",
        "flipped_sign",
        "zero_one_labels",
        "correct_row",
        "aliased",
    ],
)
def test_each_bug_is_named(bug, name, names_rows):
    log = student_log(DATA[name], bug)
    if not names_rows:
        del log["misclassified_idx"]
    found = pv.audit(pv.import_run(DATA[name], log))
    assert (found.ok, found.cause) == (False, bug)


def test_the_first_faulty_update_is_the_one_reported(belt):
    b = belt["b"][:50].copy()
    b[30:] += 0.25
    found = pv.audit(pv.import_run(belt.data, w=belt["w"][:50], b=b))
    assert (found.update, found.cause, found.faulty_updates) == (31, "bias_step", 1)


@given(
    small_problems(),
    st.sampled_from(["cyclic", "restart", "shuffle", "random"]),
    st.sampled_from([1, 0.1, 1 / 3, 250]),
    st.booleans(),
    st.sampled_from(["mistake", "positive", "negative"]),
)
def test_a_correct_log_is_clean(problem, order, eta, names_rows, ties):
    history = run(*problem, order=order, eta=eta, ties=ties, max_updates=60)
    log = {key: history[key] for key in ("w", "b", "step", *["misclassified_idx"] * names_rows)}
    imported = pv.import_run(*problem, log)
    assert pv.audit(imported).ok
    assert np.array_equal(imported["w"], history["w"])
    assert imported.settings.eta == pytest.approx(eta)


@pytest.mark.parametrize("name", DATA)
def test_other_habits_of_logging_are_clean(name):
    data, log = DATA[name], student_log(DATA[name])
    elsewhere = run(data, initial_w=[-0.3, 0.9], initial_b=0.2, max_updates=20)
    states = elsewhere.weights(range(len(elsewhere) + 1))
    for habit, updates in [
        (student_log(data, every_visit=True), len(log["b"])),
        ({"w": [[0, 0], *log["w"]], "b": [0, *log["b"]]}, len(log["b"])),
        ({"w": np.float32(log["w"]), "b": np.float32(log["b"])}, len(log["b"])),
        ({"w": states[:, :-1], "b": states[:, -1]}, len(elsewhere)),
    ]:
        imported = pv.import_run(data, habit)
        assert (pv.audit(imported).ok, len(imported)) == (True, updates)


def test_an_imported_xor_log_is_proven_to_cycle():
    data = pv.datasets.xor()
    assert pv.diagnose(pv.import_run(data, student_log(data))).cycle_period == 4


def test_a_faulty_run_can_be_saved_animated_and_inspected():
    data = DATA["belt"]
    pv.import_run(data, student_log(data, "missing_bias")).save("mine.npz")
    history = pv.History.load("mine.npz")
    assert not history["b"].any()
    assert (
        "breaks the perceptron rule"
        in pv.animate(history, "a.gif", frames=9).storyboard.frames[-1].caption.text
    )
    assert "bias update is missing" in pv.inspector(history).html


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ({"w": [[1, 2]]}, "both w and b"),
        ({"w": [[1, 2, 3]], "b": [1]}, "2 features"),
        ({"w": [[1, np.nan]], "b": [1]}, "Entry 0"),
        ({"w": [[1, 2]], "b": [1], "misclassified_idx": [8]}, "from 0 to 7"),
    ],
)
def test_a_malformed_log_is_refused(log, message):
    with pytest.raises(pv.PerceptronVizError, match=message):
        pv.import_run(DATA["belt"], log)

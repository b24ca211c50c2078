import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

import perceptron_viz as pv
from benchmarks.student_loops import BUGS, VARIANTS, Student, sweep
from tests.helpers import ROOT, run, small_problems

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


def keeping(data, keeps="update", order=None, epochs=6):
    """A correct loop's weights, with b last."""
    v, log = np.zeros(data.features + 1), []
    for _ in range(epochs):
        for row in range(len(data)) if order is None else order:
            step = data.y[row] * np.append(data.X[row], 1)
            is_wrong = v @ step <= 0
            v = v + is_wrong * step
            if keeps == "visit" or (keeps == "update" and is_wrong):
                log.append(v)
        if keeps == "epoch":
            log.append(v)
    return np.array(log)


@pytest.mark.parametrize("names_rows", [True, False])
@pytest.mark.parametrize(
    ("bug", "name", "outcome"),
    [
        *(("bias_times_feature", name, "faulty") for name in DATA),
        *(("aliased", name, "faulty") for name in DATA),
        ("missing_bias", "belt", "faulty"),
        ("missing_bias", "and", "faulty"),
        ("flipped_sign", "and", "faulty"),
        ("flipped_sign", "cloud", "faulty"),
        ("flipped_sign", "belt", "unclear"),  # or the classes are swapped, with a wide margin
        ("correct_row", "belt", "unclear"),  # or the margin is wide
        ("zero_one_labels", "cloud", "unclear"),  # or no wrong row of class -1 was drawn
    ],
)
def test_a_bug_is_named_but_is_a_fault_only_if_no_correct_loop_leaves_the_log(
    bug, name, outcome, names_rows
):
    log = student_log(DATA[name], bug)
    if not names_rows:
        del log["misclassified_idx"]
    found = pv.audit(pv.import_run(DATA[name], log))
    assert (found.outcome, found.cause) == (outcome, bug)
    assert ("perceptron-viz check" in found.message) == (outcome == "unclear")


def test_no_bias_is_a_variant_where_none_is_needed():
    found = pv.audit(pv.import_run(DATA["cloud"], student_log(DATA["cloud"], "missing_bias")))
    assert (found.outcome, found.cause) == ("variant", "no_bias")


def test_one_slip_is_shown_and_given_no_cause(belt):
    b = belt["b"][:50].copy()
    b[30:] += 0.25
    found = pv.audit(pv.import_run(belt.data, w=belt["w"][:50], b=b))
    assert (found.outcome, found.cause) == ("unclear", None)
    assert (found.update, found.faulty_updates) == (31, 1)


@pytest.mark.parametrize("keeps", ["update", "visit", "epoch"])
@pytest.mark.parametrize("name", DATA)
def test_innocent_habits_are_never_faults(name, keeps):
    data = DATA[name]
    plain, backwards = keeping(data, keeps), range(len(data))[::-1]
    for log in (
        np.vstack([plain, plain[-1]]),
        np.repeat(plain, 2, axis=0),
        plain[::3],
        plain * [1, 1, -1],
        keeping(data, keeps, backwards),
        keeping(data, keeps, np.argsort(-data.y)),
        keeping(data, keeps, range(len(data) - 1)),
    ):
        assert pv.audit(pv.import_run(data, log)).outcome != "faulty"


def test_epochs_are_told_only_if_the_log_holds_them(cli):
    data = pv.datasets.noisy(size=30)
    for keeps in "visit", "epoch":
        assert pv.diagnose(pv.import_run(data, keeping(data, keeps))).epochs == 6
    history = pv.import_run(data, keeping(data, order=range(29, -1, -1)))
    assert (pv.diagnose(history).epochs, history[0].epoch) == (None, None)
    assert "epoch" not in history[:].to_dataframe()
    history.save("mine.npz")
    for line in "diagnose", "trace", "trace --format markdown":
        assert "epoch" not in cli(f"{line} --run mine.npz")[1]
    assert "does not show" in cli("plot epochs --run mine.npz")[2]


def test_the_weights_columns_come_before_the_features():
    data, log = DATA["and"], keeping(DATA["and"])
    table = {"x1": 0 * log[:, 0], "x2": 0 * log[:, 0], "w1": log[:, 0], "w2": log[:, 1]}
    assert pv.import_run(data, table | {"b": log[:, 2]})["w"].tolist() == log[:, :2].tolist()


@pytest.mark.parametrize("columns", [None, ["w1", "w2", "b"]])
def test_a_table_saved_with_its_index(columns):
    log = keeping(DATA["belt"])
    pd.DataFrame(log, columns=columns).to_csv("log.csv")
    assert pv.import_run(DATA["belt"], "log.csv")["w"].tolist() == log[:, :2].tolist()


def test_a_given_rate_or_start_is_never_dropped():
    data, log = DATA["belt"], keeping(DATA["belt"])
    found = pv.audit(pv.import_run(data, log, eta=0.1))
    assert (found.outcome, found.update) == ("unclear", 1)
    assert "a rate of 1, but the eta that was given is 0.1" in found.message
    history = pv.import_run(data, w=log[:, :2], b=log[:, 2], initial_b=7)
    assert (history.state(0)[1], pv.audit(history).update) == (7, 1)
    with pytest.raises(pv.PerceptronVizError, match="no b of its own"):
        pv.import_run(data, w=log[:, :2], initial_b=7)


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
    outcome = pv.audit(imported).outcome
    assert (
        outcome == "holds"
        or (outcome == "unclear" and order in ("shuffle", "random"))
        or not history.converged
    )
    assert outcome != "faulty"
    if outcome == "holds" and len(history) > 1:
        # The first entry may be read as the start, if the rest then follow in turn.
        assert np.array_equal(imported["w"], history["w"][-len(imported) :])
        assert len(imported) >= len(history) - 1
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
        assert (pv.audit(imported).ok, len(imported)) == (True, updates), pv.audit(imported)


def test_an_imported_xor_log_is_proven_to_cycle():
    data = pv.datasets.xor()
    assert pv.diagnose(pv.import_run(data, student_log(data))).cycle_period == 4


def test_a_faulty_run_can_be_saved_animated_and_inspected():
    data = DATA["belt"]
    imported = pv.import_run(data, student_log(data, "missing_bias"))
    imported.save("mine.npz")
    history = pv.History.load("mine.npz")
    assert not history["b"].any()
    assert pv.audit(history) == pv.audit(imported)
    ending = pv.animate(history, "a.gif", frames=9).storyboard.frames[-1].caption.text
    assert "breaks the perceptron rule" in ending
    assert "bias update is missing" in pv.inspector(history).html


def test_imported_runs_in_earlier_files_still_open():
    for name in "imported-v1.npz", "imported-v2.npz":
        history = pv.History.load(ROOT / "tests/fixtures" / name)
        found = pv.audit(history)
        assert (len(history), history["b"][0], found.update) == (16, 9, 1)
        assert (found.outcome, found.cause) == ("faulty", "bias_times_feature")


@pytest.mark.parametrize(
    ("name", "steps", "outcome", "said"),
    [
        ("repeated-entry-v2", 11, "holds", "holds in 11 updates"),  # it stores "missed_mistakes"
        ("other-rate-v2", 11, "unclear", "given is 0.1"),  # it stores "step_size"
        ("coarse-v2", 4, "unclear", "no single step"),  # it stores the doubt "coarse"
        ("coarse-v1", 4, "unclear", "no single step"),  # it stores rows that do not fit
        ("final-v1", 0, "unclear", "only final weights"),
    ],
)
def test_an_earlier_files_findings_are_made_again(name, steps, outcome, said):
    history = pv.History.load(ROOT / f"tests/fixtures/imported-{name}.npz")
    history.save("again.npz")
    for each in history, pv.History.load("again.npz"):
        found = pv.diagnose(each)
        assert (len(each), found.audit.outcome, found.epochs) == (steps, outcome, None)
        assert said in str(found) and "0 updates" not in str(found)
        assert pv.inspector(each, lang="zh").html


def test_no_generated_loop_is_wronged():
    counts, wronged = sweep(range(30))
    assert wronged == []
    assert counts["exact", "holds"] >= 0.9 * counts["exact"] > 10
    assert (
        counts["buggy", "named"] >= 0.75 * counts["buggy"] > 15
    )  # a small sample of the benchmark


CLOUD = Student(3, "cloud", "zero", "nothing", 0.1, "mistake", "cyclic", 6, "visit", None, "pairs")
# On that data, another order, a margin, a threshold or a rate for b leaves their logs too.
ALSO_INNOCENT = {
    "flipped_bias", "bias_step", "zero_one_labels", "correct_row", "strict_test", "aliased",
    "test_without_label", "reversed_test", "one_sided", "skipped_rows", "score_without_bias",
}  # fmt: skip


@pytest.mark.parametrize("flaw", [*BUGS, *VARIANTS])
def test_every_bug_and_variant_in_the_table_is_recognised(flaw):
    student = replace(CLOUD, flaw=flaw, dataset="textbook" if flaw == "missing_bias" else "noisy")
    if flaw in ("skipped_rows", "one_sided"):
        student = replace(student, dataset="and", epochs=20)
    found = student.audit()
    is_in_doubt = flaw in ALSO_INNOCENT
    assert found.outcome == (
        "variant" if flaw in VARIANTS else "unclear" if is_in_doubt else "faulty"
    )
    assert flaw in (found.cause, *found.also_fits)
    assert "Read as" in found.message


@pytest.mark.parametrize("keeps", ["update", "visit", "epoch"])
@pytest.mark.parametrize("digits", [None, "single", 4])
@pytest.mark.parametrize("form", ["dict", "pairs", "first", "last", "frame", "threshold", "ones"])
def test_every_way_of_keeping_a_correct_log_holds(keeps, digits, form):
    student = replace(CLOUD, dataset="noisy", start="random", keeps=keeps, digits=digits, form=form)
    found = student.audit()
    assert found.outcome == "holds"
    assert f"one for each {keeps}" in found.reading
    assert "the first entry as the start" in found.reading


def test_a_log_of_epochs_is_filled_in_with_the_real_updates():
    real = run(pv.datasets.noisy(size=40), eta=0.3, max_epochs=8)
    ends = real.weights(np.cumsum(real.updates_per_epoch))
    imported = pv.import_run(real.data, ends)
    assert imported.rows.tolist() == real.rows.tolist()
    assert imported.entries.tolist() == real["epoch"].tolist()
    assert imported["w"] == pytest.approx(real["w"])


def test_faulty_updates_that_change_nothing_keep_their_numbers():
    data, w, b, log = DATA["and"], np.zeros(2), 0.0, []
    for _ in range(20):
        for x, y in zip(data.X, data.y, strict=True):
            if y * (w @ x + b) <= 0:
                w, b = w + y * x, b + y * x[0]
                log.append((w, b))
    history = pv.import_run(data, log)
    assert (len(history), len(log), history[1].misclassified_idx) == (80, 80, 1)
    assert (pv.audit(history).update, pv.audit(history).cause) == (1, "bias_times_feature")


def test_a_start_that_was_right_all_along_is_not_accused():
    student = replace(CLOUD, dataset="or", start="ones", ties="negative")
    for form in "ones", "last", "pairs":
        assert replace(student, form=form).audit().ok is not False


def test_a_flipped_sign_on_or_is_not_called_aliasing():
    assert (
        pv.audit(
            pv.import_run(pv.datasets.or_(), student_log(pv.datasets.or_(), "flipped_sign"))
        ).cause
        == "flipped_sign"
    )


def test_a_loop_that_skips_a_row_is_not_promised_convergence():
    student = replace(CLOUD, dataset="and", flaw="skipped_rows", epochs=20)
    history = pv.import_run(student.data(), [(v[:-1], v[-1]) for v in student.log()[0]])
    assert pv.audit(history).outcome == "unclear"
    assert "will converge" not in pv.diagnose(history).summary
    of_updates = replace(student, keeps="update", tells="logged").audit()
    assert (of_updates.outcome, of_updates.ok) == ("unclear", None)


def test_scikit_learns_partial_fit_is_cleared_and_so_is_its_running_mean():
    data, log, model = pv.datasets.noisy(size=30), [], Perceptron()
    labels = (data.y > 0).astype(int)
    for row in np.tile(np.arange(30), 3):
        model.partial_fit(data.X[[row]], labels[[row]], classes=[0, 1])
        log.append(np.append(model.coef_, model.intercept_))
    assert pv.audit(pv.import_run(data.X, labels, log)).outcome == "holds"
    means = np.cumsum(log, axis=0) / np.arange(1, 91)[:, None]
    assert pv.audit(pv.import_run(data.X, labels, means)).cause == "averaged"


def test_a_log_that_is_too_coarse_invents_no_row_and_no_rate_and_can_still_be_shown(cli):
    data, log, model = pv.datasets.noisy(), [], Perceptron(random_state=0)
    for _ in range(6):
        model.partial_fit(data.X, data.y, classes=[-1, 1])
        log.append((model.coef_.copy(), model.intercept_.copy()))
    history = pv.import_run(data, log)
    found = pv.audit(history)
    assert (found.outcome, set(history.rows), "eta" in found.reading) == ("unclear", {-1}, False)
    assert "update" not in pv.diagnose(history).headline + repr(history) + repr(history[:])
    assert pv.diagnose(history).to_dict()["updates"] is None
    assert pv.plot_errors(history).axes[0].get_xlabel() != "update"
    history.save("mine.npz")
    for line in "animate --frames 40", "inspect", "plot filmstrip", "plot errors", "trace":
        assert cli(f"{line} --run mine.npz")[0] == 0
    assert json.loads(cli("trace --json --run mine.npz")[1])[0]["row"] is None


def test_final_weights_alone_are_given_no_updates(belt):
    for log in pv.ObservablePerceptron(eta=0.5).fit(belt.data), ([-225.5, 20], 3772):
        history = pv.import_run(belt.data, log)
        assert (pv.audit(history).outcome, len(history)) == ("unclear", 0)
        assert pv.diagnose(history).verdict == "converged"
    found = pv.diagnose(pv.import_run(belt.data, [-1.0, 0, 25]))
    assert (found.audit.outcome, found.verdict) == ("unclear", "unfinished")
    assert "0 updates" not in str(found)


@pytest.mark.parametrize("seed", [20164, 20178, 20186, 20391, 20486, 20503, 20532, 30089, 30273])
def test_a_loose_reading_does_not_clear_a_log_that_a_bug_explains_too(seed):
    """Any order, a threshold, a rate too small to see, or epochs that each come back to zero."""
    assert Student.drawn(seed, BUGS).audit().ok is not True


def test_every_bug_that_fits_is_in_the_message():
    found = Student.drawn(20114, BUGS).audit()
    assert len(found.also_fits) > 2
    assert all(cause in found.message for cause in found.also_fits[2:])


def test_a_log_that_never_moves_is_given_no_rate():
    assert "eta" not in Student.drawn(20276, BUGS).audit().reading
    right = pv.import_run(DATA["and"], [[2, 2, -3]] * 4, initial_w=[2, 2, -3])
    assert pv.audit(right).ok and "eta" not in pv.audit(right).reading


@pytest.mark.parametrize("bug", [None, "overwritten_bias", "wrong_feature"])
def test_a_log_of_epochs_with_blank_lines_and_a_slip_of_the_pen(bug):
    data, (w1, w2, b), lines = pv.datasets.noisy(size=30), (0, 0, 0), ["epoch,w1,w2,b"]
    for epoch in range(6):
        for (x1, x2), y in zip(data.X, data.y, strict=True):
            if y * (w1 * x1 + w2 * x2 + b) <= 0:
                w1, w2 = w1 + 0.1 * y * x1, w2 + 0.1 * y * (x1 if bug == "wrong_feature" else x2)
                b = 0.1 * y + (0 if bug == "overwritten_bias" else b)
        lines.append(f"{epoch},{w1},{w2},{b}")
    Path("log.csv").write_bytes("\r\r\n".join([*lines, ",,,", ""]).encode())
    found = pv.audit(pv.import_run(data, "log.csv"))
    assert (found.ok, found.cause) == (bug is None, bug)
    assert "6 entries, one for each epoch" in found.reading


def test_weights_that_stay_at_zero_have_several_suspects():
    log = {"epoch": range(60), "w": np.zeros((60, 2)), "b": np.zeros(60)}
    found = pv.audit(pv.import_run(DATA["belt"], log))
    assert found.cause == "strict_test" and "skipped_rows" in found.also_fits
    assert (found.outcome, found.missed) == ("unclear", (0, 0))
    assert "flipped_sign" not in found.also_fits


def test_other_conventions():
    X, y = pv.datasets.textbook().X, pv.datasets.textbook().y
    real = run(X, y)
    alphas = [real.alpha(step) for step in range(1, 8)]
    assert pv.audit(pv.import_run(X, y, w=alphas, b=real["b"])).cause == "dual"
    columns = [(w[:, None], np.array([[b]])) for w, b in zip(real["w"], real["b"], strict=True)]
    assert pv.audit(pv.import_run(X.T, y[None], columns)).outcome == "holds"
    swapped = pv.import_run(X, ["a", "a", "b"], w=real["w"], b=real["b"])
    assert (pv.audit(swapped).outcome, swapped.data.class_names) == ("holds", ("b", "a"))
    assert "twice eta" in pv.audit(pv.import_run(X, y, w=real["w"], b=real["b"], eta=0.5)).reading
    tuples = [(0, w, b + 0.5, 9) for w, b in zip(real["w"], real["b"], strict=True)]
    assert "threshold of 0.5" in pv.audit(pv.import_run(X, y, tuples, initial_b=0.5)).reading
    assert pv.audit(pv.import_run(X, y, w=real["w"] * 1e-200, b=real["b"] * 1e-200)).ok
    exercise = pv.import_run(
        [[6, 6]], [-1], w=[[-5, -4.5]], b=[-11], initial_w=[1, 1.5], initial_b=-10
    )
    assert pv.diagnose(exercise).verdict == "converged"
    assert pv.animate(exercise, frames=20).frame(-1).any()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log.csv", "epoch,w1,w2,bias\n1,3,3,1\n1,2,2,0\n2,1,1,-1\n3,0,0,-2\n"),
        ("log.csv", "b;w_x2;w_x1\n1;3,0;3\n0;2,0;2\n-1;1,0;1\n-2;0,0;0\n"),
        ("log.csv", 'w,b\n"[3. 3.]",1\n"[2. 2.]",0\n"[1. 1.]",-1\n"[0. 0.]",-2\n'),
        ("log.txt", "1 3 3\n0 2 2\n-1 1 1\n-2 0 0\n"),
        ("log.json", "[[[3, 3], 1], [[2, 2], 0], [[1, 1], -1], [[0, 0], -2]]"),
    ],
)
def test_a_log_file_on_the_command_line(cli, name, text):
    Path(name).write_text(text)
    found = json.loads(cli(f"diagnose --json --dataset textbook --log {name}")[1])
    assert (found["updates"], found["w"], found["b"]) == (4, [0, 0], -2)
    assert found["audit"]["ok"] is not False
    assert (
        "cannot be used with --log" in cli(f"diagnose --dataset textbook --log {name} --pocket")[2]
    )


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ({"b": [1]}, "needs w"),
        ([], "log is empty"),
        ("absent.csv", "No such file"),
        ({"w": [[1, 2, 3]], "b": [1]}, "2 features"),
        ({"w": [[1, np.nan]], "b": [1]}, "Entry 1"),
        ({"w": [[1, 2]], "b": [1], "misclassified_idx": [9]}, "names row 9"),
    ],
)
def test_a_malformed_log_is_refused(log, message):
    with pytest.raises(pv.PerceptronVizError, match=message):
        pv.import_run(DATA["belt"], log)


def test_facts_that_rest_on_a_guess_come_after_that_guess():
    data = pv.datasets.belt().centred()
    log = np.array([[1.5, 2, 1], [4, 1, -2], [5, 7, -3], [3, 1, -7]])
    said = pv.audit(pv.import_run(data, log)).message
    assert said.index("does not say which weight is the bias") < said.index("Entry")
    pairs = [(each[:2], each[2]) for each in log]
    assert "which weight" not in pv.audit(pv.import_run(data, pairs)).message
    assert "take b as 0" in pv.audit(pv.import_run(data, log[:, :2])).message


def test_a_rate_that_is_estimated_is_said_to_be():
    pairs = [(each[:2], each[2]) for each in keeping(pv.datasets.belt(), "visit")[::5]]
    said = [pv.audit(pv.import_run(DATA["belt"], pairs, eta=eta)).message for eta in (None, 1)]
    assert ["is estimated from the log" in each for each in said] == [True, False]


def test_an_unexplained_log_is_read_so_that_it_separates_if_it_can():
    X, y = np.array([[2, 3], [1, 1], [4, 1], [0, 2], [3, 4], [2, 0]]), np.array([1, -1] * 3)
    log = np.array([[2.0, 3, 1], [-1, 0, -2], [4, 1, -2], [5, 1, -3], [2, 0, -5]])
    log = np.vstack([log, [[3, 2, -5], [1, 2, -6], [3, 1, -7]]])
    assert (y * (X @ log[-1, :2] + log[-1, 2]) > 0).all()
    history = pv.import_run(X, y, log)
    assert (history["w"][-1].tolist(), history["b"][-1]) == ([3, 1], -7)


def test_a_log_with_no_b_is_not_said_to_step_b_wrongly():
    found = pv.audit(pv.import_run(DATA["and"], np.array([[0.1, 0.1], [0.2, 0.2], [0.3, 0.3]])))
    assert "bias_step" not in (found.cause, *found.also_fits)


def test_a_refused_log_is_named_and_gets_no_advice_that_is_for_the_data():
    Path("log.txt").write_text("W =\n\n  1  2  3\n  2  1  0\n  4  1  1\n", encoding="utf-8")
    with pytest.raises(pv.PerceptronVizError, match=r"log\.txt") as refusal:
        pv.import_run(DATA["and"], "log.txt")
    assert "--" not in str(refusal.value)

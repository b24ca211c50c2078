"""The shortcuts for large inputs give what the plain way gives."""

import os
import subprocess
import sys

import numpy as np
import pytest

import perceptron_viz as pv
from perceptron_viz.explain.logs import stepwise
from tests.helpers import run


@pytest.mark.parametrize("options", [{}, {"ties": "positive"}, {"exact": True}, {"bias": False}])
def test_the_pocket_of_many_rows(options):
    noisy = pv.datasets.noisy(size=5_000)
    X = noisy.X.round(1)  # so that some scores are exactly 0
    history = run(X, noisy.y, pocket=True, max_updates=700, **options)
    quick = history.best_steps.tolist()
    errors = history.wrong(history.states(range(701))).sum(axis=1)
    assert quick == [step for step in range(701) if (errors[:step] > errors[step]).all()]
    assert history.errors.tolist() == errors.tolist()


def test_a_random_order_on_many_rows_takes_any_wrong_row_alike():
    X, y, wrong = np.ones(3_000), np.ones(3_000), [5, 6, 7, 2_500]
    y[wrong] = -1
    options = {"order": "random", "initial_w": [1], "max_updates": 1}
    counts = np.bincount([run(X, y, seed=seed, **options).rows[0] for seed in range(400)])
    assert counts[wrong].sum() == 400 and counts[wrong].min() > 70
    finished = run(pv.datasets.margin(0.05, 5_000), order="random")
    assert finished.converged and finished.answer.errors == 0


@pytest.mark.parametrize("digits", [15, 4])
def test_a_long_log_is_read_as_one_entry_at_a_time_reads_it(monkeypatch, digits):
    noisy = pv.datasets.noisy(size=30)
    real = run(np.vstack([noisy.X, noisy.X[:5]]), [*noisy.y, *noisy.y[:5]], max_updates=900)
    log = {"w": real["w"].round(digits), "b": real["b"]}
    quick = pv.import_run(real.data, log)
    monkeypatch.setattr(stepwise, "_all_at_once", lambda _: None)
    assert quick.rows.tolist() == pv.import_run(real.data, log).rows.tolist() == real.rows.tolist()
    assert pv.audit(quick).outcome == "holds" and quick.settings.order == "cyclic"


def test_one_row_passed_over_deep_in_a_long_log_is_noticed():
    data, w, log = pv.datasets.noisy(size=30), np.zeros(3), []
    for visit, row in enumerate(np.tile(np.arange(30), 90)):
        x = np.append(data.X[row], 1)
        if data.y[row] * (w @ x) <= 0 and not 2_000 < visit < 2_020:
            log.append(w := w + data.y[row] * x)
    assert "rows in turn" not in pv.audit(pv.import_run(data, log)).reading


@pytest.mark.parametrize("noise", [0, 12])
def test_many_features_get_a_certificate_that_checks_out(noise):
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(5, 1, (1_500, 210)), np.ones(1_500)])
    y = np.sign((X[:, :210] - 5).sum(axis=1) + noise * random.normal(size=1_500))
    found = pv.diagnose(run(X, y, max_epochs=1))
    assert found.separable == (not noise)
    if noise:
        rows, shares = found.witness.rows, found.witness.shares
        assert shares.min() > 0 and len(rows) > 300 and shares.sum() == pytest.approx(2)
        assert (shares * y[rows]) @ X[rows] == pytest.approx(0, abs=1e-10)
    else:
        assert (y * (X @ found.separator["w"] + found.separator["b"]) > 0).all()


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_long_work_shows_progress_on_a_terminal_and_nowhere_else():
    import pty

    script = """
import perceptron_viz as pv, perceptron_viz.progress as progress
import sys, threading, perceptron_viz.learn.stopping as stopping
progress._PATIENCE, shown = 0, threading.Event()
progress.print = lambda *text, **options: (print(*text, **options), shown.set())
stopping.Watch.after_epoch = lambda *_: (shown.wait(120 if sys.stderr.isatty() else 1), "cycle")[1]
pv.ObservablePerceptron().fit(pv.datasets.xor())
"""
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    subprocess.run([sys.executable, "-c", script], stderr=theirs, check=True)
    assert b"Training: " in (shown := os.read(ours, 10_000)) and b" updates" in shown
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""

import json
from pathlib import Path

import numpy as np
import pytest

import perceptron_viz as pv
from tests.helpers import ROOT, run


def test_one_update_shows_its_arithmetic():
    update = run([[10, 0], [1, 0]], [1, -1])[1]
    assert (update.step, update.misclassified_idx, update.y) == (2, 1, -1)
    assert (update.score_before, update.score_after) == (11, 9)  # still wrong after its own update
    assert (update.w_change.tolist(), update.b_change) == ([-1, 0], -1)
    assert "11 -> 9" in repr(update)


def test_fixed_and_broke(xor):
    assert (xor[1].fixed.tolist(), xor[1].broke.tolist(), xor[1].errors) == ([1], [0, 3], 3)


def test_any_state_equals_a_plain_running_sum(belt):
    data, rows = belt.data, belt["misclassified_idx"]
    expected = np.cumsum(data.X[rows] * data.y[rows, None], axis=0)
    assert np.array_equal(belt["w"], expected)
    assert np.array_equal(belt[29_000:250:-257]["w"], expected[29_000:250:-257])
    assert (belt[-1].step, belt["epoch"][0], len(belt[5:5]["w"])) == (29_870, 1, 0)
    with pytest.raises(IndexError):
        belt[29_870]


def test_dataframe(belt):
    frame = belt[99:120].to_dataframe()
    assert frame["step"].tolist() == list(range(100, 121))
    assert frame["score_before"].tolist() == [update.score_before for update in belt[99:120]]
    assert np.array_equal(frame[["w1", "w2"]], belt["w"][99:120])


@pytest.mark.parametrize(
    "options",
    [{}, {"exact": True, "eta": 0.1}, {"order": "shuffle", "initial_w": [0.1, 3], "pocket": True}],
)
def test_a_saved_run_comes_back_whole(options):
    history = run(pv.datasets.outlier().without_outliers().minmax(), max_epochs=40, **options)
    history.save("run.npz")
    loaded = pv.History.load("run.npz")
    assert loaded["w"].tobytes() == history["w"].tobytes()
    assert loaded.settings == history.settings
    for name, value in vars(history.data).items():
        assert np.array_equal(getattr(loaded.data, name), value)
    assert pv.diagnose(loaded).to_dict() == pv.diagnose(history).to_dict()


def test_version_1_files_still_open():
    history = pv.History.load(ROOT / "tests/fixtures/belt-v1.npz")
    assert (len(history), history.epochs, history.stop_reason) == (29_870, 11_976, "converged")
    assert history["w"][-1].tolist() == pytest.approx([-225.5, 20])
    assert (history["b"][-1], history.data.class_names) == (3772, ("reject", "ship"))


def test_unreadable_run_files_say_why(xor):
    xor.save("good.npz")
    arrays = dict(np.load("good.npz"))
    header = json.loads(arrays["header"].tobytes()) | {"version": 3}
    np.savez("newer.npz", **arrays | {"header": np.frombuffer(json.dumps(header).encode(), "u1")})
    np.savez("wrong.npz", **arrays | {"rows": arrays["rows"] + 4})
    np.savez("foreign.npz", a=[1])
    Path("text.npz").write_text("hello")
    Path("cut.npz").write_bytes(Path("good.npz").read_bytes()[:900])
    for name, message in {
        "newer": "version 3, which is newer",
        "wrong": "damaged",
        "foreign": "not a perceptron-viz run",
        "text": "not a perceptron-viz run",
        "cut": "truncated",
        "absent": "No such file",
    }.items():
        with pytest.raises(pv.PerceptronVizError, match=message):
            pv.History.load(f"{name}.npz")

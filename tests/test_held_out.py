import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import perceptron_viz as pv
from tests.helpers import run
from tests.looking import lines_of

NOISY = pv.datasets.noisy()
TRAINING = "width,colour,kind\n1,red,cat\n2,blue,cat\n8,red,dog\n9,green,dog\n"


def test_a_split_loses_no_row_keeps_both_classes_and_leaks_nothing():
    data = NOISY.standardised().holding_out(0.3, seed=4)
    assert sorted([*data.row_ids, *data.test.row_ids]) == list(range(200))
    assert len(data.test) == 60
    assert np.mean(data.test.y > 0) == pytest.approx(np.mean(NOISY.y > 0), abs=0.01)
    assert np.array_equal(data.test.raw, NOISY.raw[data.test.row_ids])
    assert data.offset == pytest.approx(NOISY.raw[data.row_ids].mean(axis=0))
    assert data.test.row_ids.tolist() != NOISY.holding_out(0.3).test.row_ids.tolist()
    assert sorted(pv.datasets.and_().holding_out(0.9).y) == [-1, 1]


@pytest.mark.parametrize("options", [{}, {"pocket": True}, {"averaged": True}, {"exact": True}])
def test_test_errors_are_counted_on_rows_prepared_as_the_training_rows_were(options):
    data = NOISY.holding_out(0.25).minmax().lifted("product")
    history = run(data, max_epochs=4, **options)
    plain = NOISY.raw[data.row_ids]
    x1, x2 = ((data.test.raw - plain.min(axis=0)) / np.ptp(plain, axis=0)).T
    signed = np.column_stack([x1, x2, x1 * x2, np.ones(50)]) * data.test.y[:, None]
    each = (history.weights(range(1, len(history) + 1)) @ signed.T <= 0).sum(axis=1)
    assert history["test_errors"].tolist() == each.tolist()
    answered = (signed @ history.answer.weights <= 0).sum()
    found = pv.diagnose(history)
    assert (found.test_errors, found.test_samples) == (answered, 50)
    ax = pv.plot_errors(history).ax
    (tested,), (trained,) = lines_of(ax, "test"), lines_of(ax, "training")
    assert tested[-1] == pytest.approx([len(history), 2 * answered])
    assert trained[-1] == pytest.approx([len(history), found.errors / 1.5])


def test_test_rows_are_matched_by_name():
    belt = pv.datasets.belt()
    frame = pd.DataFrame({"weight (g)": [50, 65], "width (mm)": [19, 25]})
    swapped = pv.make_dataset(frame, [0, 1], class_names=["ship", "reject"])
    for data in (
        belt.with_test(swapped),
        belt.with_test(frame, ["ship", "reject"]),
        belt.with_test([[19, 50], [25, 65]], [1, -1]),
    ):
        assert (data.test.raw.tolist(), data.test.y.tolist()) == ([[19, 50], [25, 65]], [1, -1])
    with pytest.raises(pv.PerceptronVizError, match="these labels are good"):
        belt.with_test(frame, ["good", "good"])


def test_a_test_file_may_have_other_columns_orders_words_and_one_class(cli):
    Path("train.csv").write_text(TRAINING)
    Path("test.csv").write_text("id;colour;width;kind\n1;pink;1,5;Cat\n2;red;;cat\n3;red;9,5;cat\n")
    data = pv.load_test_table("test.csv", pv.load_table("train.csv", one_hot=True))
    assert data.test.raw.tolist() == [[1.5, 0, 0, 0], [9.5, 0, 0, 1]]
    status, out, said = cli("diagnose --json --data train.csv --one-hot --test test.csv")
    assert (status, json.loads(out)["test_samples"]) == (0, 2)
    assert "line 3" in said
    assert "never met colour=pink" in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("height,kind\n1,cat\n", "no column width"),
        ("width,kind\n1,cat\n2,bird\n", "has bird"),
        ("width,kind\n1,cat\n2,dog\nwide,dog\n", "'wide' is not a number"),
    ],
)
def test_a_test_file_that_does_not_fit_is_named(cli, text, message):
    Path("train.csv").write_text(TRAINING)
    Path("test.csv").write_text(text)
    status, _, said = cli("diagnose --data train.csv --test test.csv")
    assert (status, "test table test.csv" in said, message in said) == (1, True, True), said


def test_the_test_file_is_never_overwritten(cli):
    Path("test.csv").write_text("0,0,false\n0,1,true\n")
    assert "is the input file" in cli("trace --dataset or --test test.csv --out test.csv")[2]
    assert "On 2 held-out rows: 0 errors" in cli("diagnose --dataset or --test test.csv")[1]

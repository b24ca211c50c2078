"""Workbooks, the formats that courses hand out, and choices among built-in data."""

from pathlib import Path

import numpy as np
import openpyxl
import pytest
from openpyxl.chart import BarChart
from scipy.io import savemat
from sklearn.datasets import load_digits, load_iris

import perceptron_viz as pv

X, Y = [[3.0, 0.0], [4.5, 3.0], [0.0, 1.0]], [1, 1, -1]


def workbook():
    book = openpyxl.Workbook()
    for row in ["a", "b", "c"], [*X[0], "yes"], [*X[1], "yes"], [*X[2], "no"]:
        book.active.append(row)
    return book


def loaded(name, **options):
    data = pv.load_table(name, **options)
    return data.X.tolist(), data.y.tolist()


def test_hidden_and_chart_sheets_are_ignored_and_merged_labels_filled():
    book = workbook()
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book["Sheet Copy"]["ZZ900000"] = "out of sight"
    book.create_chartsheet("Chart").add_chart(BarChart())
    book.active.merge_cells("C2:C3")
    book.save("t.xlsx")
    assert loaded("t.xlsx") == (X, Y)


def test_a_stray_cell_is_named_before_the_sheet_is_loaded():
    book = workbook()
    book.active["CV900000"] = "x"
    book.save("t.xlsx")
    with pytest.raises(pv.PerceptronVizError, match="only 13 cells, but reaches CV900000"):
        pv.load_table("t.xlsx")


def test_arff():
    Path("t.ARFF").write_text(
        "% parts\n@relation r\n@attribute 'the width' numeric\n@attribute mass real\n"
        "@attribute class {no,yes}\n@data\n3,0,yes\n4.5,3,yes\n?,2,no\n0,1,no\n5,5,?\n"
    )
    data = pv.load_table("t.ARFF")
    assert (loaded("t.ARFF"), data.feature_names) == ((X, Y), ("the width", "mass"))
    assert data.left_out == {"no label": (4,), "no value for the width": (2,)}


def test_arff_values_are_neither_cut_nor_taken_for_gaps():
    text = "@relation r\n@attribute a real\n@attribute c {NA,EU}\n@data\n1,NA\n2,EU\n"
    Path("t.arff").write_text(text)
    assert loaded("t.arff") == ([[1], [2]], [1, -1])
    Path("t.arff").write_text(text + "3,EU,NA\n")
    with pytest.raises(pv.PerceptronVizError, match="line 7 has 3 values"):
        pv.load_table("t.arff")


def test_libsvm():
    for name in "t.libsvm", "t.txt":
        Path(name).write_text("+1 1:3\n+1 1:4.5 2:3\n-1 2:1\n")
    assert loaded("t.libsvm") == (X, Y)
    with pytest.raises(pv.PerceptronVizError, match=r"suffix \.libsvm"):
        pv.load_table("t.txt")


@pytest.mark.parametrize("save", [savemat, lambda name, arrays: np.savez(name, **arrays)])
@pytest.mark.parametrize(
    ("arrays", "options"),
    [
        ({"X": X, "y": [[1], [1], [0]], "Xval": np.ones((3, 2))}, {}),
        ({"points": np.transpose(X), "kinds": ["b", "b", "a"]}, {}),
        ({"table": np.column_stack([X, Y])}, {}),
        ({"A": X, "a": Y, "B": np.ones((3, 2)), "b": [0, 1, 1]}, {"arrays": "A,a"}),
    ],
)
def test_matlab_and_numpy_arrays(save, arrays, options):
    name = "t.mat" if save is savemat else "t.npz"
    save(name, arrays)
    assert loaded(name, **options) == (X, Y)


def test_arrays_that_are_not_one_table(xor):
    np.savez("t.npz", train=X, test=X, labels=Y)
    xor.save("run.npz")
    for name, words in ("t.npz", r"train \(3, 2\).*--arrays"), ("run.npz", "--run"):
        with pytest.raises(pv.PerceptronVizError, match=words):
            pv.load_table(name)


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", bytes(range(256)) * 3])
@pytest.mark.parametrize(
    ("suffix", "name"), [("arff", "ARFF"), ("svm", "libsvm"), ("mat", "MATLAB"), ("npz", "NumPy")]
)
def test_an_unreadable_file_names_its_format(content, suffix, name):
    Path(f"t.{suffix}").write_bytes(content)
    with pytest.raises(pv.PerceptronVizError, match=name):
        pv.load_table(f"t.{suffix}")


def test_features_and_classes_of_built_in_data(cli):
    iris = pv.datasets.load("iris", features="petal length,0", classes="virginica,versicolor")
    assert np.array_equal(iris.X, load_iris().data[50:, [2, 0]])
    assert iris.y.tolist() == [1] * 50 + [-1] * 50
    digits = pv.datasets.load("digits01", classes="3,eight")
    assert np.array_equal(digits.X[digits.y > 0], load_digits().data[load_digits().target == 8])
    said = cli("diagnose --dataset belt --features width --classes ship,reject")[1]
    assert "8 rows, 1 feature; +1 is reject" in said
    assert "has reject and ship" in cli("diagnose --dataset belt --classes a,b")[2]

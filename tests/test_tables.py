import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptron_viz as pv

X, Y = [[18.5, -47.0], [19.25, 5200.0], [24.0, 61.0], [0.125, 66.0]], [1, 1, -1, -1]
CLEAN = "width,weight,class\n18.5,-47,ship\n19.25,5200,ship\n24,61,reject\n0.125,66,reject\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def load(content, *chosen, **options):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return pv.load_table("t.csv", *chosen, **options)


AS_SAVED = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned": "".join(f"  {'   '.join(line.split(','))}\n" for line in CLEAN.splitlines()),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("5200", "5.200"),
    "thousands commas": CLEAN.replace("5200", '"5,200"'),
    "thousands spaces": GERMAN.replace("5200", "5\u00a0200"),
    "quoted decimal commas": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "excel hint": "sep=;\n" + GERMAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "titles": "Belt report,,\nPrinted,2026,\n\n" + CLEAN,
    "title with a comma": "Parts, week 12\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "comments": "# by the scale, in mm, and g\n" + CLEAN + "# checked, twice, or more, even\n",
    "units": CLEAN.replace("class\n", "class\nmm,g,\n"),
    "units in cells": CLEAN.replace(",ship", " g,ship").replace(",reject", " g,reject"),
    "footer": CLEAN + "Total,5280,\nSource: the belt\n",
    "repeated header": CLEAN.replace("24,", "width,weight,class\n24,"),
    "stray spaces and case": CLEAN.replace(",", " , ").replace("5200 , ship", "5200 , SHIP "),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "true minus": CLEAN.replace("-", "−"),
    "index column": "".join(
        f"{i - 1 if i else ''},{t}\n" for i, t in enumerate(CLEAN.splitlines())
    ),
    "R row names": "".join(
        f'"{i}",{t}\n' if i else f"{t}\n" for i, t in enumerate(CLEAN.splitlines())
    ),
    "a rule under the header": CLEAN.replace("class\n", "class\n-----,-----,-----\n"),
    "details above": "Year,2026\nShift,2\nLine,7\nBatch,12\n" + CLEAN,
    "a column of codes": "".join(
        f"{i}{'ABCDE'[i]},{t}\n" for i, t in enumerate(CLEAN.splitlines())
    ),
    "no final newline": CLEAN.strip(),
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_files_as_people_save_them(name):
    data = load(AS_SAVED[name])
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)
    assert (data.feature_names, data.class_names) == (("width", "weight"), ("reject", "ship"))


@given(
    st.lists(
        st.lists(st.floats(-1e6, 1e6).map(lambda v: round(v, 2)), min_size=2, max_size=2),
        min_size=2,
        max_size=8,
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")]),
    st.sampled_from([("0", "1"), ("no", "yes"), ("-1", "+1"), ("FALSE", "TRUE"), ("-", "+")]),
    st.sampled_from([[], [["a", "b", "c"]], [["Results"], [""], ["a", "b", "c"]]]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_small_table_comes_back(rows, marks, labels, above, ending):
    cells = [
        [*(str(v).replace(".", marks[1]) for v in row), labels[i % 2]] for i, row in enumerate(rows)
    ]
    data = pv.load_table(io.BytesIO(ending.join(map(marks[0].join, above + cells)).encode()))
    assert (data.X.tolist(), data.y.tolist()) == (rows, ([-1, 1] * 4)[: len(rows)])
    assert data.row_ids[0] == len(above) + 1


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Größe", "qualité", "Klasse", "schlecht", "très bon"]),
        ("gbk", ["宽度", "重量", "类别", "次品", "合格"]),
        ("big5", ["寬度", "重量", "類別", "不良", "合格"]),
        ("cp932", ["幅", "重さ", "判定", "不良品", "合格"]),
        ("cp949", ["너비", "무게", "분류", "불량", "합격"]),
    ],
)
def test_spreadsheet_encodings(encoding, names):
    text = CLEAN
    for old, new in zip(["width", "weight", "class", "reject", "ship"], names, strict=True):
        text = text.replace(old, new)
    data = load(text.encode(encoding), names[2], classes=names[3:])
    assert (list(data.feature_names), data.y.tolist()) == (names[:2], Y)


def test_an_accent_far_into_a_file():
    data = load("x,y\n" + "1,plain\n" * 40_000 + "2,élevé\n")
    assert data.class_names == ("plain", "élevé")


def test_a_long_file_with_decimal_commas_and_a_footer():
    data = load("x;y\n0,5;a\n" + "1,234;a\n2,5;b\n" * 400_000 + "Source: the belt\n")
    assert np.unique(data.X).tolist() == [0.5, 1.234, 2.5]


@pytest.mark.parametrize("delimiter", "\t;")
def test_an_ambiguous_number_far_into_a_file(delimiter):
    with pytest.raises(pv.PerceptronVizError, match=r"Line 502.*--decimal"):
        load(("x y\n" + "7 a\n" * 500 + "1,234 b\n").replace(" ", delimiter))


def test_workbooks():
    book = openpyxl.Workbook()
    for row in [
        ["Belt"],
        [],
        ["width", "weight", "ok"],
        *([*x, y > 0] for x, y in zip(X, Y, strict=True)),
    ]:
        book.active.append(row)
    book.save("t.xlsx")
    data = pv.load_table("t.xlsx")
    assert (data.X.tolist(), data.y.tolist(), data.row_ids.tolist()) == (X, Y, [4, 5, 6, 7])
    book.copy_worksheet(book.active).title = "June"
    book.save("t.xlsx")
    with pytest.raises(pv.PerceptronVizError, match="Sheet and June"):
        pv.load_table("t.xlsx")
    assert pv.load_table("t.xlsx", sheet="June").X.tolist() == X


def test_left_out_rows_are_counted_and_the_rest_keep_their_lines():
    text = 'x,note,z,c\n1,"two\nlines",NA,a\n2,,5,a\n\n?,,6,b\n3,,7,\n4,,8,b\n5,,9,c\n6,,-999,b\n'
    data = load(text, classes="b,a", missing="-999")
    assert (data.X.tolist(), data.y.tolist(), data.row_ids.tolist()) == (
        [[2, 5], [4, 8]],
        [1, -1],
        [4, 8],
    )
    said = "\n".join(data.notes)
    for words in ["(no label): line 7", "(another class): line 9", "x): line 6", "lines 2 and 10"]:
        assert words in said
    assert "a as +1" in said
    assert "do not hold numbers: note" in said


def test_row_ids():
    rows = "1,5,a\n2,3,a\n3,9,b\n4,8,b\n"
    assert load("Part ID,x,c\n" + rows).feature_names == ("x",)
    assert "n looks like a row id" in load("n,x,c\n" + rows).notes[-1]
    assert load("Part ID,x,c\n" + rows, features="part_id,x").features == 2


def test_headers_made_of_numbers():
    rows = "5.5,1,1\n3,2,0\n9,3,1\n"
    assert load("0,1,2\n" + rows).feature_names == ("0", "1")
    assert len(load("0,1,1\n" + rows)) == 4
    assert load("0,1,1\n" + rows, header=True).feature_names == ("0", "1")


def test_numeric_labels_sort_as_numbers():
    assert load("x,y\n1,10\n2,9.0\n3,9\n").y.tolist() == [1, -1, -1]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            "a;b\n1,234;x\n2,500;y\n",
            {},
            "Line 2, column a: '1,234' could be 1234 or 1.234.*--decimal",
        ),
        ("a;b\n1.234;x\n2.500;y\n", {}, "--decimal"),
        (CLEAN.replace("24,", "2 4x,"), {}, "Line 4, column width: '2 4x' is not a number"),
        (CLEAN.replace("18.5", "18.O"), {}, "Line 2, column width"),
        (CLEAN.replace("61", "inf"), {}, "Line 4, column weight is inf"),
        (CLEAN.replace("61", "1e308"), {}, "Line 4, column weight .* overflow"),
        (CLEAN.replace("19.25", "19,25"), {}, "Line 3 has more than the table's 3 cells"),
        (CLEAN + "1,2,ship\n" * 300 + "1,5,2,ship\n", {}, "Line 306 has more"),
        (
            CLEAN.replace("18.5", "18,5").replace("19.25", "19,25").replace("0.1", "0,1"),
            {},
            "has more",
        ),
        (CLEAN.replace("24,", '"24,'), {}, "quotation mark"),
        (CLEAN + "1,2,rework\n", {}, "3 classes: reject, rework and ship.*--classes"),
        (CLEAN.replace("reject", "ship"), {}, "only one class: ship.*--classes"),
        ("c,x\na,1\nb,2\nb,3\n", {}, "Columns with two values: c"),
        (CLEAN, {"label": "kind"}, "no column 'kind'.*width, weight and class"),
        (CLEAN, {"features": "width,class"}, "none can be the label"),
        (CLEAN, {"classes": "ship,boat"}, "reject and ship; you gave ship and boat"),
        (CLEAN, {"encoding": "klingon"}, "not text in klingon"),
        ("", {}, "holds no table"),
        ("a,b\n", {}, "holds no table"),
        (b"PK\x03\x04 broken", {}, "not a readable workbook"),
        (np.random.default_rng(0).bytes(500), {}, "t.csv"),
    ],
)
def test_doubtful_files_are_refused_with_the_cause(text, options, message):
    with pytest.raises(pv.PerceptronVizError, match=message):
        load(text, **options)


def test_the_decimal_option_settles_an_ambiguous_file():
    values = [load("a;b\n1,234;x\n2,500;y\n", decimal=mark).X[0, 0] for mark in ",."]
    assert values == [1.234, 1234]

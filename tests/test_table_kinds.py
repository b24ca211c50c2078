"""White space, encodings, gaps and decimals, which must read alike on every library we accept."""

import chardet
import numpy as np
import pytest

import perceptron_viz as pv
from tests.test_tables import CLEAN, X, Y, load

WIDE = [[0.5, 12.0, -3.25], [0.125, 7.0, 4.5], [2.75, 30.0, 0.25], [1.5, 9.0, -8.0]]


@pytest.mark.parametrize(
    "line",
    ["{} {} {}\t{}", "{}\t{} {} {}", "{} {}\t{}\t{}", "\t{} {} {} {}", " {}  {} \t {} {}\t"],
)
@pytest.mark.parametrize("names", [(), ("a", "b", "c", "class")])
@pytest.mark.parametrize("labels", [("-1", "1"), ("no", "yes")])
def test_spaces_and_tabs_together(line, names, labels):
    rows = [names] * bool(names) + [(*x, labels[y > 0]) for x, y in zip(WIDE, Y, strict=True)]
    data = load("".join(line.format(*row) + "\n" for row in rows))
    assert (data.X.tolist(), data.y.tolist()) == (WIDE, Y)
    assert data.feature_names == (names[:3] or ("column 0", "column 1", "column 2"))


@pytest.mark.parametrize(
    "text",
    [
        "18.5 -47 ship\n19.25\t5200\tship\n24\t61\treject\n0.125\t66\treject\n",
        "belt width\tnet weight\tclass\n18.5 -47\tship\n19.25 5200\tship\n24 61\treject\n"
        "0.125 66\treject\n",
        "Week-12\n18.5 -47\tship\n19.25 5200\tship\n3 NaN\tship\n24 61\treject\n0.125 66\treject\n",
    ],
)
def test_white_space_that_changes_from_line_to_line(text):
    data = load(text)
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("full name", ["Ann Lee", "Bo Wu", "Cy Young", "Di Ng"]),
        ("the room", ["Room 1", "Room 2", "Room 3", "Room 4"]),
        ("seen at", ["2024-01-05 12:00"] * 4),
        ("pressure", ["120 80", "130 85", "110 70", "125 90"]),
        ("phone number", ["555 1234", "555 9876", "556 1000", "557 2020"]),
        ("start time", ["05.01.2024 12.30"] * 4),
        ("note", ["", "1 2", "", "fine"]),
        ("note", [""] * 4),
    ],
)
def test_spaces_inside_the_cells_of_a_table_with_tabs(name, cells):
    lines = CLEAN.replace(",", "\t").splitlines()
    rows = zip(lines, [name, *cells], strict=True)
    data = load("".join(line.replace("\t", f"\t{cell}\t", 1) + "\n" for line, cell in rows))
    assert (data.X.tolist(), data.feature_names) == (X, ("width", "weight"))


def test_an_empty_cell_between_tabs_is_a_gap():
    data = load(
        "class\tx\ty\tnote\na\t1\t2\nb\t3\t4\na\t\t5\tcheck\nb\t6\t7\tok\na\t8\t9\n", label="class"
    )
    assert data.left_out == {"no value for x": (4,)}


def test_a_space_between_thousands_or_between_columns():
    rows = "170 100\ta\n182 120\tb\n165 110\ta\n"
    with pytest.raises(pv.PerceptronVizError, match=r"Line 1.*'170 100'.*--delimiter"):
        load(rows)
    assert load(rows, delimiter="space").X[0].tolist() == [170, 100]
    assert load(rows, delimiter="tab").X[0].tolist() == [170100]
    assert load(rows + "160 55\tb\n").X[0].tolist() == [170, 100]
    assert load(rows + "45 000\tb\n").X[0].tolist() == [170100]
    assert load("income\tclass\n" + rows).X[0].tolist() == [170100]


def under(header):
    return header + "\r\n" + "".join(f"{20 + n / 2},{n % 7},{n % 2}\r\n" for n in range(50))


WESTERN = [
    "Temp (°C),Pressure,class",
    "temp °C,size µm,class",
    "area m²,price €,sold",
    "price £,age,sold",
    "Student’s score,hours,pass",
    "età,altezza,qualità",
    "Größe,Gewicht,Klasse",
]


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        *((each, header) for each in ("cp1252", "utf-8", "utf-16") for header in WESTERN),
        ("cp1251", "рост,вес,пол"),
        ("gbk", "密度,含糖率,好瓜"),
        ("gbk", "姓名喆,成绩,是否及格"),
        ("gbk", "x1,x2,类别"),
        ("cp932", "身長,体重,性別"),
        ("cp949", "온도,습도,결과"),
        ("utf-16-be", "a,b,c"),
        ("utf-32", "上,下,类别"),
        ("utf-8", "👍,👎,类别"),
    ],
)
def test_rows_of_digits_do_not_drown_the_header(encoding, header):
    assert load(under(header).encode(encoding)).feature_names == tuple(header.split(",")[:2])


def test_chardet_gets_a_short_sample_of_a_long_file(monkeypatch):
    sizes, detect = [], chardet.detect
    monkeypatch.setattr(
        chardet, "detect", lambda sample, **how: sizes.append(len(sample)) or detect(sample, **how)
    )
    data = load(("宽度,类别\n" + "1.5,合格\n2.5,次品\n" * 100_000).encode("gbk"))
    assert (data.class_names, len(sizes)) == (("合格", "次品"), 1)
    assert sizes[0] < 200_000


@pytest.mark.parametrize("gap", ["NaN", "nan", "NAN", "-nan", "Nan", " NaN "])
@pytest.mark.parametrize("delimiter", ",\t ")
def test_nan_is_a_gap(gap, delimiter):
    text = CLEAN.replace("\n", f"\n{gap},1,ship\n2,3,{gap}\n", 1).replace(",", delimiter)
    data = load(text)
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)
    assert data.left_out == {"no value for width": (2,), "no label": (3,)}
    assert pv.load_test_table("t.csv", data).test.row_ids.tolist() == [4, 5, 6, 7]


@pytest.mark.parametrize("label", ["1", "+1", "1.0", "-1", "−1"])
def test_labels_that_are_all_one_sign_need_no_partner(label, cli):
    data = load(f"1,2,{label}\n3,-1,{label}\n4,NaN,{label}\n")
    sign = -1 if label[0] in "-−" else 1
    assert (data.y.tolist(), data.class_names) == ([sign, sign], ("-1", "+1"))
    assert cli("diagnose --data t.csv --no-bias")[0] == 0


@pytest.mark.parametrize("label", ["0", "2", "true", "yes", "1%"])
def test_any_other_single_class_is_refused(label):
    with pytest.raises(pv.PerceptronVizError, match=r"only one class.*--classes"):
        load(f"a,b,class\n1,2,{label}\n3,-1,{label}\n")


def test_a_class_that_is_lost_to_gaps_is_refused():
    with pytest.raises(pv.PerceptronVizError, match="Fewer than two classes"):
        load("a,b,class\n1,2,1\n3,4,1\n5,?,-1\n")


def test_nan_as_numpy_writes_it():
    np.savetxt("t.txt", [[np.nan, 1, 1], *np.column_stack([X, Y]), [2, 3, np.nan]])
    data = pv.load_table("t.txt")
    assert (data.X.tolist(), data.y.tolist(), data.row_ids.tolist()) == (X, Y, [2, 3, 4, 5])


@pytest.mark.parametrize(("delimiter", "mark"), [",.", " .", ";,"])
@pytest.mark.parametrize("form", ["{!r}", "{:.18e}", "{:.25f}"])
def test_every_decimal_is_read_to_the_nearest_float(delimiter, mark, form):
    random = np.random.default_rng(0)
    values = random.normal(size=500) * 10.0 ** random.integers(-12, 12, 500)
    cells = [form.format(value) for value in values.tolist()]
    rows = [f"{cell.replace('.', mark)}{delimiter}{row % 2}\n" for row, cell in enumerate(cells)]
    assert load("".join(rows)).X[:, 0].tolist() == list(map(float, cells))

"""The reader never changes a value or drops a row on a guess."""

import csv
import io
from pathlib import Path

import chardet
import numpy as np
import pytest

import perceptron_viz as pv
from tests.test_tables import CLEAN, X, Y, load


def column(*cells, **options):
    rows = [f"{cell};{'ab'[index % 2]}\n" for index, cell in enumerate(cells)]
    return load("x;c\n" + "".join(rows), **options)


def refusal(*arguments, **options):
    with pytest.raises(pv.PerceptronVizError) as caught:
        load(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    "cells",
    [
        ["900", "1.2k", "3k"],
        ["5 mW", "6 mW", "4 MW"],
        ["5%", "7%", "0.5"],
        ["$4", "$5", "€6"],
        ["4", "5", "10²"],
        ["4", "5", "1½"],
        ["4", "5", "③"],
        ["4", "5", "1_000"],
    ],
)
def test_a_column_in_mixed_units_or_odd_digits_is_refused(cells):
    with pytest.raises(pv.PerceptronVizError, match=r"Line \d, column x: .*--features"):
        column(*cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.2k", "3 k"], [1.2, 3]),
        (["7%", "12.3 %"], [0.07, 0.123]),
        (["$4", "-$5"], [4, -5]),
        (["１２", "(3)"], [12, -3]),
        (["0.00000000000000000123", "0.1234567890123456789"], [1.23e-18, 0.1234567890123456789]),
    ],
)
def test_one_unit_throughout_is_taken(cells, values):
    assert column(*cells).X.ravel().tolist() == values


def test_full_precision_survives():
    values = np.random.default_rng(0).normal(size=2000).tolist()
    assert column(*values).X.ravel().tolist() == values


@pytest.mark.parametrize("name", ["# 8 screw", "Total", "average", "Source: bin 2", "#"])
def test_a_line_with_the_tables_shape_is_data(name):
    for lines in ["bolt,1,a", f"{name},9,a", "nail,5,b"], ["bolt,1,a", "nail,5,b", f"{name},9,a"]:
        assert sorted(load("item,x,c\n" + "\n".join(lines)).X.ravel()) == [1, 5, 9]


def test_a_class_named_average_keeps_its_rows_even_where_they_are_the_mean():
    text = "grade,x\ngood,1\ngood,3\naverage,2\ngood,2\naverage,2\n"
    assert load(text, "grade").X.ravel().tolist() == [1, 3, 2, 2, 2]


def test_totals_are_left_out_only_where_the_sums_prove_them():
    data = load(
        "n,x,z,g\nA,3,4,0\nB,5,1,1\nTotal,8,5,1\nC,2,2,1\nD,7,7,0\nSubtotal,9,9,1\n"
        "Grand total,17,14,2\nMean,4.25,3.5,0.5\n"
    )
    assert data.row_ids.tolist() == [2, 3, 5, 6]
    assert data.left_out == {"a total of the rows above": (4, 7, 8, 9)}


def test_every_line_is_used_or_listed(cli):
    lines = ["Report", "x,z,c", "mm,g,-", "1,2,a", "# note", "?,?,?", "3,,b", "4,4,", "5,5,b"]
    lines += ["6,6,c", "x,z,c", "9,9,a", *["7,NA,a"] * 20, "Source: scale, line 2"]
    Path("t.csv").write_text("\n".join(lines))
    said = cli("diagnose --data t.csv --classes a,b --skip-lines 12 --list-left-out")[2]
    listed = [int(row.split(":")[0][5:]) for row in said.splitlines() if row.startswith("line ")]
    assert sorted([2, 4, 9, *listed]) == list(range(1, len(lines) + 1))


@pytest.mark.parametrize("closes_on", [4, 9, None])
def test_a_stray_quote_is_named_and_its_option_settles_it(closes_on):
    lines = ["name,x,c", *(f"part {line},{line},{'ab'[line % 2]}" for line in range(2, 22))]
    lines[2] = '"' + lines[2]
    if closes_on:
        lines[closes_on - 1] = lines[closes_on - 1].replace(",", '",', 1)
    assert "--skip-lines 3" in refusal("\n".join(lines))
    assert load("\n".join(lines), skip_lines="3").X.ravel().tolist() == [2, *range(4, 22)]


def test_losing_most_rows_is_said_first_with_a_way_to_keep_them():
    text = "a,b,c,k\n1,2,3,0\n5,1,2,1\n" + "0,0,?,0\n2,1,?,1\n" * 4
    assert load(text).notes[0] == (
        "Only 2 of 10 rows are used. Values are missing in c (8). --features a,b would keep 10."
    )
    assert len(load(text, features="a,b")) == 10


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("450nm,550nm,ripe", ("450nm", "550nm")),
        ("450,550,result", ("450", "550")),
        ("2023,2024,region", ("2023", "2024")),
        ("width,weight,kind\nmm,g,text", ("width", "weight")),
        ("Size,Size,Outcome\nwidth,weight,kind", ("width", "weight")),
        ("# of cycles,# defects,kind", ("# of cycles", "# defects")),
        ("a,b,ship", ("a", "b")),
    ],
)
def test_headers(above, names):
    data = load(CLEAN.replace("width,weight,class", above))
    assert (data.feature_names, data.X.tolist(), data.y.tolist()) == (names, X, Y)


@pytest.mark.parametrize("first", ["1,2,rework", "18.O,47,ship", "oops,47,ship", "0,1,rework"])
def test_a_data_row_is_never_the_header(first):
    text = CLEAN.replace("width,weight,class", first)
    assert "If line 1 is the header, give --header" in refusal(text)
    assert load(text, header=True).X.tolist() == X


def test_the_header_that_numpy_writes():
    np.savetxt(text := io.StringIO(), np.column_stack([X, Y]), delimiter=",", header="a,b,c")
    assert load(text.getvalue()).feature_names == ("a", "b")


@pytest.mark.parametrize(
    ("name", "cells", "is_used", "is_noted"),
    [
        ("melt index", [2, 9, 5, 14, 7], True, False),
        ("Reynolds No", [1500, 900, 5200, 4100, 3000], True, True),
        ("Patient number", [634, 47, 1930, 135, 12], True, True),
        ("NO", [2, 9, 5, 14, 7], True, False),
        ("CustomerID", [1007, 1041, 1135, 1252, 1003], False, True),
        ("id", [1, 2, "", 4, 5], False, True),
        ("built", [1998, 2004, 2015, 2007, 2021], True, False),
        ("rec", [3, 8, 9, 15, 40], True, True),
        ("case", [842302, 84300903, 842517, 84348301, 843786], True, True),
    ],
)
def test_ids_are_never_trained_on_without_a_word(name, cells, is_used, is_noted):
    rows = [f"{cell},{index / 3},{'ab'[index % 2]}\n" for index, cell in enumerate(cells)]
    data = load(f"{name},x,c\n" + "".join(rows))
    assert (len(data), name in data.feature_names) == (5, is_used)
    assert any("row id" in note for note in data.notes) == is_noted


@pytest.mark.parametrize("wanted_come_first", [True, False])
def test_a_columns_type_is_that_of_the_chosen_rows_wherever_they_lie(wanted_come_first):
    wanted, others = "1.5,2,a\n2.5,7,b\n" * 5, "3.5,unknown,c\n" * 30_000
    data = load(
        "x,z,k\n" + (wanted + others if wanted_come_first else others + wanted), classes="a,b"
    )
    assert data.X[:2].tolist() == [[1.5, 2], [2.5, 7]]


def test_a_column_of_codes_names_the_ways_out():
    text = "age,ticket,k\n20,AB 17,0\n21,3437,1\n22,3548,0\n23,3733,1\n24,AB 21,0\n"
    assert "--ignore or --features" in refusal(text)
    assert load(text, ignore="ticket").feature_names == ("age",)
    assert load(text, one_hot="ticket").features == 6


def test_one_hot(cli):
    text = "kind,cap,smell,name\np,x,f,Al\ne,b,none,Bo\ne,x,?,Cy\np,f,f,Di\ne,x,a,Ed\n"
    assert "--one-hot" in refusal(text, "kind")
    data = load(text, "kind", one_hot=True)
    assert data.feature_names == ("cap=b", "cap=f", "cap=x", "smell=a", "smell=f", "smell=none")
    assert data.X.tolist() == [
        [0, 0, 1, 0, 1, 0],
        [1, 0, 0, 0, 0, 1],
        [0, 1, 0, 0, 1, 0],
        [0, 0, 1, 1, 0, 0],
    ]
    assert "4 rows, 6 features" in cli("diagnose --data t.csv --one-hot --label kind")[1]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "ширина;вес;итог\n1;2;годен\n3;4;брак\n5;1;брак\n"),
        pytest.param(
            "cp1250",
            "szerokość;waga;wynik\n1;2;dobry\n3;4;zły\n",
            marks=pytest.mark.skipif(chardet.__version__[:2] == "5.", reason="it has no cp1250"),
        ),
    ],
)
def test_a_guessed_encoding_is_called_a_guess(encoding, text):
    data = load(text.encode(encoding))
    assert data.feature_names == tuple(text.split(";")[:2])
    assert "--encoding" in data.notes[0]
    assert "--encoding" not in load(text).notes[0]


def written(random):
    """A known table, and one of the many ways that people write it."""

    def pick(*options):
        return options[random.integers(len(options))]

    rows, features = pick(4, 7, 30, 400), pick(1, 2, 4)
    values = (random.normal(size=(rows, features)) * pick(1, 50, 1e5)).round(pick(0, 1, 3))
    y = np.append([1, -1, 1, -1], random.choice([-1, 1], rows - 4))
    classes = pick(("0", "1"), ("-1", "+1"), ("average", "good"), ("no", "yes"), ("-", "+"))
    mark, group = pick((".", ""), (".", ""), (",", ""), (".", ","), (",", "."), (",", "\u00a0"))
    delimiter, unit = pick(";", ";", ",", "\t", "|"), pick("", "", "", " mm", "k")
    if group == ".":
        delimiter = ";"  # elsewhere, a lone 1.234 is a decimal
    style = str.maketrans({",": group, ".": mark, "-": pick("-", "-", "−")})
    table = [
        [f"{value:,}".removesuffix(".0").translate(style) + unit for value in row]
        + [classes[int(sign > 0)]]
        for row, sign in zip(values.tolist(), y, strict=True)
    ]
    names = [*pick(list("pqrs"), ["450nm", "# of cuts", "melt index", "z"])[:features], "kind"]
    if pick(True, False):
        names = ["part", *names]
        table = [[pick("bolt", "# 8 screw", "Sum Ltd", 'a 5" nail', "x, y"), *r] for r in table]
    label = None
    if pick(True, False, False):
        names, table, label = [names[-1], *names[:-1]], [[r[-1], *r[:-1]] for r in table], 0
    heading = pick([], [names], [names], [names, ["(unit)"] * len(names)])
    above = pick([], [], [["Results"], []], [["# from the scale"]])
    below = pick([], [], [[], ["Source: line 2"]], heading[:1])
    table.insert(random.integers(1, rows), pick([], [], [""] * len(names), ["# checked"]))
    writer = csv.writer(
        text := io.StringIO(),
        delimiter=delimiter,
        lineterminator=pick("\n", "\r\n", "\r"),
        quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    )
    writer.writerows(above + heading + table + below)
    return text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16")), label, values, y


def test_known_tables_give_their_numbers_or_a_refusal():
    refused = 0
    for seed in range(400):
        content, label, values, y = written(np.random.default_rng(seed))
        try:
            data = pv.load_table(io.BytesIO(content), label)
        except pv.PerceptronVizError:
            refused += 1
        else:
            assert (data.X.tolist(), data.y.tolist()) == (values.tolist(), y.tolist()), seed
    assert refused < 40


def test_dates_are_not_features_however_they_are_saved():
    for first, second in ("2024-01-05", "2024-02-06"), (45296, 45328):
        assert load(f"date,x,c\n{first},1,a\n{second},2,b\n").feature_names == ("x",)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", " ").replace(".", ",").replace("ship", "ja").replace("reject", "aus"),
        "# training data\n" + CLEAN.replace(",", " ").split("\n", 1)[1],
        CLEAN.replace("class", "class,,,").replace("-47,ship", "-47,ship,,mean,3.5"),
        CLEAN.replace("width,weight,class", "Size,,Result\nw,h,"),
        "Gain,10,20\nOffset,1,2\n" + CLEAN.replace("ship", "1").replace("reject", "0"),
    ],
)
def test_what_surrounds_a_table_does_not_change_it(text):
    data = load(text)
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("id,income,k\n1,52,000,no\n2,61,500,no\n3,75,250,yes\n", {}, "Line 1 has 3 names"),
        ("sun,hot,high,no\nrain,mild,low,yes\nfog,cool,low,no\n", {"one_hot": True}, "--no-header"),
        ("ERR,ERR,ok\n1.9,5.2,ok\n2.4,6.1,bad\n", {}, "Line 1, column 0: 'ERR'"),
        ("w;y\n1.234;a\n0.987;b\n2,5;b\n", {"decimal": ","}, "Line 3, column w"),
        (CLEAN, {"ignore": "class"}, "class is the label"),
        (CLEAN, {"skip_lines": "99"}, "from 1 to 5"),
    ],
)
def test_more_doubts_are_named(text, options, words):
    assert words in refusal(text, **options)

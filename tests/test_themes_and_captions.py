"""A teacher's own colours, font and words."""

import csv
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptron_viz as pv
from perceptron_viz.draw.colours import rgb
from perceptron_viz.draw.marks import Text
from tests.helpers import decode, run
from tests.looking import indices, marks_of, named
from tests.test_text_fits import check_film

TEXTBOOK = pv.datasets.textbook()
DEEP = st.tuples(*[st.integers(0, 190)] * 3).map(lambda channels: "#" + bytes(channels).hex())


def grey(colour):
    return np.dot(rgb(colour), [0.299, 0.587, 0.114])


def texts_at(animation, index):
    return " ".join(mark.text for mark in marks_of(animation, index) if isinstance(mark, Text))


def test_the_gif_has_the_themes_exact_colours_and_tints_that_follow(cli):
    Path("ours.toml").write_text('positive = "#8C1515"\nnegative = "teal"\n')
    assert cli("animate --dataset textbook --frames 12 --theme ours.toml --out a.gif")[0] == 0
    colours, counts = np.unique(decode("a.gif")[0][-1].reshape(-1, 3), axis=0, return_counts=True)
    assert {(0x8C, 0x15, 0x15), (0, 128, 128)} <= set(map(tuple, colours[counts > 300].tolist()))
    tints = [each for each in colours[counts > 50_000].astype(int) if each.min() < 255]
    assert sorted(np.sign(red - blue) for red, _, blue in tints) == [-1, 1]


@given(DEEP, DEEP)
def test_the_sides_of_any_theme_differ_in_a_grey_print(positive, negative):
    theme = pv.Theme(positive=positive, negative=negative)
    assert grey(theme.positive_tint) - grey(theme.negative_tint) > 10
    assert len(theme.palette()) <= 255


def test_w_is_not_given_a_class_colour():
    assert pv.Theme(positive="#00795c").accent != "#00795c"
    assert pv.Theme(paper="black").ink == pv.Theme(paper="#14171c").ink


def test_the_print_theme_has_no_colour(belt):
    animation = pv.animate(belt, theme="print", frames=40)
    for index in range(0, 40, 7):
        assert np.ptp(animation.frame(index), axis=2).max() <= 1


def test_a_font_by_its_name_or_its_file(xor):
    file = Path(mpl.get_data_path(), "fonts/ttf/DejaVuSerif.ttf")
    Path("look").mkdir()
    Path("look/own.ttf").write_bytes(file.read_bytes())
    Path("look/theme.toml").write_text('font = "own.ttf"')
    themes = "light", "look/theme.toml", pv.Theme(font="dejavu serif"), "light"
    usual, by_file, by_name, again = (pv.animate(xor, theme=each) for each in themes)
    check_film(by_name)
    title = np.s_[20:55, 780:]
    assert np.array_equal(by_file.frame(0)[title], by_name.frame(0)[title])
    assert not np.array_equal(by_file.frame(0)[title], usual.frame(0)[title])
    assert np.array_equal(usual.frame(0), again.frame(0))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('postive = "red"', "postive is not a key of a theme. The nearest is positive"),
        ('positive = "#12"', "positive must be a colour"),
        ("negative = 7", "negative must be a colour"),
        ('ink = "white"', "ink, #ffffff, cannot be seen"),
        ('font = "No Such Sans"', "No Such Sans, is not installed"),
        ('font = "absent.ttf"', "absent.ttf"),
        ("positive = #8c1515", "line 1"),
    ],
)
def test_a_bad_theme_gets_one_message(cli, text, named):
    Path("ours.toml").write_text(text)
    status, _, said = cli("plot boundary --dataset xor --theme ours.toml")
    assert (status, said.count("\n")) == (1, 1) and named in said


def test_captions_are_replaced_as_typed(cli):
    mine = {"opening": "Costs $5 or $6 {x}", "2": "a=b", "fast": "Wait.", "ending": "Done!"}
    options = [word for pair in mine.items() for word in ("--caption", "=".join(pair))]
    assert cli("animate --dataset belt --frames 150 --size 320x180 --out shots", *options)[0] == 0
    with open("shots/frames.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["caption"].endswith(mine["opening"]) and "| Done! |" in rows[-1]["caption"]
    assert {row["caption"] for row in rows if row["phase"] == "fast"} == {"Wait."}
    assert {row["update"] for row in rows if "a=b" in row["caption"]} == {"2"}


def test_a_long_caption_stays_long_enough_to_read(xor):
    sentence = "A long sentence takes a while to read. " * 5
    frames = pv.animate(xor, captions={2: sentence}).storyboard.frames
    assert sum(each.milliseconds for each in frames if each.caption.part == 2) > 10_000


@pytest.mark.parametrize("panels", [None, "boundary"])
def test_hidden_captions_leave_only_the_count(belt, centred, panels):
    for runs in belt, [belt, centred]:
        animation = pv.animate(runs, captions=False, title="", panels=panels)
        check_film(animation, every=31)
        for index in animation.storyboard.resting_indices:
            names = {mark.name for mark in marks_of(animation, index)}
            assert not names & {"sentence", "detail"}
        assert "29,870" in texts_at(animation, indices(animation, "fast")[-1])


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"captions": {100: "x"}}, "--updates 100:100"),
        ({"captions": {30_000: "x"}}, "the run has 29,870"),
        ({"title": "$w_新$", "mathtext": True}, "Mathtext has no 新"),
        ({"captions": {"middle": "x"}}, "Unknown part"),
        ({"headlines": {"lap": "x"}}, "no lap"),
        ({"captions": "Look"}, "must map"),
        ({"title": r"$\nothing$", "mathtext": True}, "Mathtext cannot set"),
    ],
)
def test_words_that_cannot_be_shown_are_refused(belt, options, named):
    with pytest.raises(pv.PerceptronVizError, match=named):
        pv.animate(belt, "a.png", **options)


def test_mathtext_is_set_only_when_asked_for(xor):
    def ink(text, **options):
        words = {"others": "", "opening": text}
        frame = pv.animate(xor, captions=words, title="", **options).frame(0)
        return np.ptp(np.nonzero(frame[:, 780:, 0] < 128)[1])

    assert ink(r"$\eta$", mathtext=True) < 20 < 80 < ink(r"$\eta$")
    assert ink(r"$a \le b$", mathtext=True) == ink(r"$a \leq b$", mathtext=True)
    assert ink(r"\$5 or \$6", mathtext=True) == ink("$5 or $6")


def test_a_points_name_is_clearly_nearest_to_it():
    animation = pv.animate(run(pv.make_dataset([1, 2, 3, 5, 6, 8], [0, 0, 0, 1, 1, 1])))
    marks = marks_of(animation, len(animation) - 1)
    dots = np.vstack(
        [mark.points for name in ("-1", "+1") for mark in named(marks, f"class {name}")]
    )
    for row in range(6):
        (name,) = named(marks, f"point {row}", Text)
        distances = np.hypot(*(dots - [name.x, name.y]).T)
        assert 1.4 * distances[row] < np.delete(distances, row).min()


def test_points_keep_their_names():
    history = run(TEXTBOOK.with_point_names("x1,x2,x3").centred())
    history.save("named.npz")
    animation = pv.animate(pv.History.load("named.npz"))
    shown = texts_at(animation, indices(animation, "mistake")[0]).replace("\u00a0", " ")
    assert "x1 (class +1)" in shown and "x3" in shown and "x⁽¹⁾" in shown
    data = pv.datasets.outlier().with_point_names([f"p{row}" for row in range(60)])
    kept = data.holding_out(0.5)
    assert kept.point_names == tuple(f"p{row}" for row in kept.row_ids)
    for names in "a,b", "a,a,b":
        with pytest.raises(pv.PerceptronVizError, match="point names"):
            TEXTBOOK.with_point_names(names)

"""Marks, pixels and captions, against a perceptron that is worked out here."""

import csv
import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.datasets import load_digits

import perceptron_viz as pv
from perceptron_viz.draw.colours import rgb
from perceptron_viz.draw.marks import Arrow, Dots, Image, Text
from perceptron_viz.draw.theme import THEMES
from perceptron_viz.formats.stream import as_rgb
from tests.helpers import decode, is_wrong, run, textbook_loop
from tests.looking import Ruler, colours_at, indices, main_ruler, marks_of, named, value

LIGHT = THEMES["light"]
X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
LOG = textbook_loop(X, Y, 10)
STATES = [([0, 0], 0)] + [(w, b) for _, w, b in LOG]
BELT = pv.datasets.belt()


@pytest.fixture(scope="module")
def textbook():
    return pv.animate(run(X, Y, eta=1), title="")


@pytest.fixture(scope="module")
def belt_film(belt):
    return pv.animate(belt)


@pytest.fixture(scope="module")
def belt_states():
    log = textbook_loop(BELT.X.tolist(), BELT.y.tolist(), 11_976)
    return np.array([[0, 0, 0]] + [[*w, b] for _, w, b in log])


def results(animation):
    """The frame on which each update rests."""
    frames = animation.storyboard.frames
    return [i for i in indices(animation, "result") if not frames[i].moments[0].cleared]


def rows_under(marks, names, at):
    rings = np.vstack([np.empty((0, 2)), *(m.points for n in names for m in named(marks, n))])
    return {row for row, place in enumerate(at) if (np.hypot(*(rings - place).T) < 1).any()}


def test_each_class_has_its_shape_and_colour_where_the_ticks_say(textbook):
    at = main_ruler(textbook, 0).to_page(X)
    assert colours_at(textbook.frame(0), at) == [LIGHT.positive, LIGHT.positive, LIGHT.negative]
    # Just inside a circle, and outside a triangle of the same size.
    shoulders = colours_at(textbook.frame(0), at + np.array([8, -8]))
    assert [colour in LIGHT.classes for colour in shoulders] == [True, True, False]
    for name in named(marks_of(textbook, 0), "name -1", Text):
        assert np.hypot(*(at - name.box.centre).T).argmin() == 2


def test_the_first_frame_is_bare_and_the_last_is_the_answer(belt_film):
    first, last = (marks_of(belt_film, index) for index in (0, len(belt_film) - 1))
    assert not {"boundary", "wrong", "w", "positive side"} & {mark.name for mark in first}
    assert " ".join(mark.text for mark in named(first, "headline", Text)).endswith("?")
    said = " ".join(mark.text for mark in last if isinstance(mark, Text)).replace("\u00a0", " ")
    for words in "29,870 updates", "b crept to 3,772", "Centred, the data takes 1 update":
        assert words in said


def test_every_update_is_drawn_as_its_sum(textbook):
    for step, index in enumerate(results(textbook), 1):
        marks, ruler = marks_of(textbook, index), main_ruler(textbook, 0)
        (old, _), (new, _), row = STATES[step - 1], STATES[step], LOG[step - 1][0]
        arrows = {m.name: m for m in marks if isinstance(m, Arrow)}
        assert ruler.to_data(arrows["old w"].points) == pytest.approx(
            np.array([[0, 0], old]), abs=0.01
        )
        assert ruler.to_data(arrows["w"].points) == pytest.approx(np.array([[0, 0], new]), abs=0.01)
        _, head = arrows["x"].parts()
        ends, tip = ruler.to_data(arrows["x"].points), ruler.to_data(head.points[0])
        assert 2 * (tip - ends.mean(axis=0)) == pytest.approx(Y[row] * np.array(X[row]), abs=0.01)
        assert np.hypot(*(tip - new)) < 0.2  # beside the new tip, where they would lie on one line
    assert step == 7


def test_every_update_is_said_and_written_as_its_sum(textbook):
    for step, index in enumerate(results(textbook), 1):
        marks, row = marks_of(textbook, index), LOG[step - 1][0]
        sentence = " ".join(mark.text for mark in named(marks, "sentence", Text))
        assert re.findall(r"\b[A-C]\b", sentence) == ["ABC"[row]]
        assert ("So add" in sentence, "So subtract" in sentence) == (Y[row] > 0, Y[row] < 0)
        column = [m for m in marks if isinstance(m, Text) and m.x > 780]
        w = [[value(v) for v in m.text.strip("()").split(", ")] for m in named(column, "w", Text)]
        b = [value(mark.text) for mark in named(column, "b", Text)]
        assert list(zip(w, b, strict=True)) == [STATES[step - 1], (X[row], 1), STATES[step]]
        assert [mark.text for mark in named(column, "sign", Text)] == ["−+"[Y[row] > 0], "="]
        errors = [
            sum(map(is_wrong, [w] * 3, [b] * 3, X, Y)) for w, b in STATES[step - 1 : step + 1]
        ]
        assert named(column, "wrong", Text)[0].text.endswith("{} → {}".format(*errors))


def test_the_words_for_the_sides_agree_with_the_scores(belt_film):
    said = [frame.caption.text for frame in belt_film.storyboard.frames]
    assert "Above 0 means ship, below 0 means reject" in said[5]
    assert any("E (reject) is on the ship side" in text for text in said)  # 18*24 + 47*61 + 1 > 0
    assert any("A (ship) is on the reject side" in text for text in said)


def test_rings_and_tints_agree_with_the_line_in_every_frame(textbook):
    ruler, swept = main_ruler(textbook, 0), 0
    at = ruler.to_page(X)
    for index, frame in enumerate(textbook.storyboard.frames):
        marks, moment = marks_of(textbook, index), frame.moments[0]
        if moment.shown < 1:
            continue
        ringed = rows_under(marks, ["wrong", "culprit"], at)
        if moment.swing in (0, 1):
            w, b = STATES[moment.step + int(moment.swing)]
            assert ringed == {row for row in range(3) if is_wrong(w, b, X[row], Y[row])}
        elif all(mark.opacity == 1 for mark in named(marks, "boundary")) and named(
            marks, "boundary"
        ):
            (side,), (line,), (w,) = (named(marks, n) for n in ("positive side", "boundary", "w"))
            is_positive = Path(side.points).contains_points(at)
            assert ringed == set(np.flatnonzero(is_positive != (np.array(Y) > 0)))
            along, across = (np.diff(mark.points, axis=0)[0] for mark in (line, w))
            assert abs(along @ across) < 1e-6 * np.hypot(*along) * np.hypot(*across)
            swept += 1
    assert swept > 50


@pytest.mark.parametrize("theme", THEMES)
def test_the_decoded_gif_shows_each_states_sides(theme):
    animation = pv.animate(run(X, Y), "a.gif", theme=theme, frames=60)
    decoded, colours = decode("a.gif")[0], THEMES[theme]
    probes = np.random.default_rng(0).uniform(-0.5, 3.6, (400, 2))
    probes = probes[np.linalg.norm(probes[:, None] - X, axis=2).min(axis=1) > 0.2]
    at = main_ruler(animation, 0).to_page(probes)
    for (w, b), index in zip(STATES[1:], results(animation), strict=True):
        seen, scores = np.array(colours_at(decoded[index], at)), probes @ w + b
        assert (seen[scores > 0] == colours.negative_tint).sum() == 0
        assert (seen[scores < 0] == colours.positive_tint).sum() == 0
        assert np.isin(seen, [colours.positive_tint, colours.negative_tint]).mean() > 0.8


@pytest.mark.parametrize("theme", THEMES.values())
def test_the_sides_differ_in_a_grey_print(theme):
    positive, negative = (
        np.dot(rgb(t), [0.3, 0.59, 0.11]) for t in (theme.positive_tint, theme.negative_tint)
    )
    assert abs(positive - negative) > 14


def test_the_exposure_is_the_share_of_recent_states(belt_film, belt_states):
    fast, ruler = indices(belt_film, "fast"), main_ruler(belt_film, results(belt_film)[0])
    probes = np.random.default_rng(0).uniform([-5, 10], [40, 70], (600, 2))
    bands = ["#" + bytes(colour).hex() for colour in LIGHT.bands()]
    for index in fast[30], fast[100], fast[170]:
        blur = belt_film.storyboard.frames[index].moments[0].blur
        recent = belt_states[int(blur.start) : int(blur.end)]
        shares = (probes @ recent[:, :2].T + recent[:, 2] > 0).mean(axis=1)
        seen = colours_at(belt_film.frame(index), ruler.to_page(probes))
        pairs = np.array(
            [(s, bands.index(c)) for s, c in zip(shares, seen, strict=True) if c in bands]
        )
        assert len(set(pairs[:, 1])) == len(bands)
        assert np.abs(pairs[:, 0] - pairs[:, 1] / (len(bands) - 1)).max() < 0.3
        assert any(
            "average" in note.text for note in named(marks_of(belt_film, index), "note", Text)
        )


def test_the_fast_forward_does_not_strobe_and_its_pivot_creeps(belt_film):
    fast = indices(belt_film, "fast")
    pictures = np.array([as_rgb(frame[::6, :760:6]) for frame in belt_film.film.frames(fast)], int)
    changed = (np.abs(np.diff(pictures, axis=0)).max(axis=3) > 40).mean(axis=(1, 2))
    assert changed.mean() < 0.01
    assert changed.max() < 0.05
    ruler = main_ruler(belt_film, results(belt_film)[0])
    pivots = [named(marks_of(belt_film, i), "pivot")[0].points[0] for i in fast[30:200:40]]
    distances = np.hypot(*ruler.to_data(pivots).T)
    assert distances[0] < 2 < 6 < distances[-1]
    assert (np.diff(distances) > 0).all()


def test_the_chart_follows_the_counter(belt_film, belt_states):
    for index in indices(belt_film, "fast")[20:200:30]:
        box, _ = belt_film.film.layers(index)[1]
        marks = marks_of(belt_film, index)
        step = int(value(named(marks, "headline", Text)[0].text.split()[1]))
        written = [mark.text for mark in named(marks, "b", Text)]
        assert f"b = {belt_states[step, 2]:,.0f}" in written
        ((update, b),) = Ruler(marks, box).to_data(named(marks, "b now")[0].points)
        assert (update, b) == (
            pytest.approx(step, abs=30),
            pytest.approx(belt_states[step, 2], abs=20),
        )


def test_the_cloud_slides_to_the_origin_on_the_raw_runs_scale(belt, centred):
    animation = pv.animate([belt, centred])
    (left, _), (right, _) = animation.film.layers(0)[:2]

    def clouds(index):
        marks = marks_of(animation, index)
        ships = named(marks, "class +1", Dots)
        return [
            Ruler(marks, box).to_data(dots.points)
            for box, dots in zip((left, right), ships, strict=True)
        ]

    ships = BELT.X[:4]
    assert np.allclose(clouds(0), [ships, ships])
    assert np.allclose(clouds(len(animation) - 1), [ships, ships - [22.15, 57.25]])
    assert np.allclose(clouds(20)[1] - ships, (clouds(20)[1] - ships)[0])
    assert 0 < (ships - clouds(20)[1])[0, 1] < 57
    first, last = (marks_of(animation, index) for index in (0, len(animation) - 1))
    assert np.allclose(Ruler(first, left).zoom, Ruler(first, right).zoom)
    assert [count.text for count in named(last, "count", Text)] == ["29,870", "1"]


def test_xor_walks_its_ring_cancels_is_proved_and_loops_with_no_seam(xor):
    animation = pv.animate(xor)
    states = [("(0, 0)", "−1"), ("(0, 1)", "0"), ("(1, 1)", "1"), ("(0, 0)", "0")]
    for (w, b), index in zip(states, results(animation), strict=False):
        marks = marks_of(animation, index)
        (here,) = named(marks, "here")
        texts = [m for m in marks if isinstance(m, Text) and m.name.startswith("state")]
        inside = [m.text for m in texts if Path(here.points).contains_point((m.x, m.y))]
        assert inside == [f"w = {w}", f"b = {b}"]
    answer = marks_of(animation, animation.storyboard.answer_index)
    assert [mark.text for mark in named(answer, "b", Text)] == ["−1", "1", "1", "−1", "0"]
    ruler = main_ruler(animation, 0)
    assert np.allclose(ruler.to_data(named(answer, "witness")[0].points), 0.5)
    assert np.allclose(ruler.to_data(named(answer, "hull +1")[0].points).sum(axis=1), 1)
    assert np.array_equal(animation.frame(0), animation.frame(-1))
    assert pv.animate(xor, loop=False).storyboard.frames[-1].phase == "closing"


def test_a_pocket_run_ends_on_the_pockets_line():
    data = pv.datasets.noisy()
    log = textbook_loop(data.X.tolist(), data.y.tolist(), 20)
    errors = [int((data.y * (data.X @ w + b) <= 0).sum()) for _, w, b in log]
    _, w, b = log[np.argmin(errors)]
    assert min(errors) < errors[-1]
    animation = pv.animate(run(data, max_epochs=20, pocket=True))
    marks = marks_of(animation, len(animation) - 1)
    ends = main_ruler(animation, 0).to_data(named(marks, "boundary")[0].points)
    assert ends @ w + b == pytest.approx([0, 0], abs=1e-6)
    assert len(named(marks, "wrong")[0].points) == min(errors)
    assert f"{min(errors)} errors" in animation.storyboard.frames[-1].caption.text


def test_images_are_added_as_images_whatever_their_columns_are_called():
    digits = load_digits()
    kept = np.isin(digits.target, [3, 8])
    X, y = digits.data[kept], np.where(digits.target[kept] == 8, 1, -1)
    animation, log = pv.animate(run(X, y)), textbook_loop(X.tolist(), y.tolist(), 1)
    tiles = {
        m.name: m.pixels for m in marks_of(animation, results(animation)[1]) if isinstance(m, Image)
    }
    row = log[1][0]
    for name, values in ("old w", log[0][1]), ("x", y[row] * X[row]), ("w", log[1][1]):
        red, _, blue = as_rgb(tiles[name]).reshape(64, 3).T.astype(int)
        assert np.corrcoef(blue - red, values)[0, 1] > 0.98
    shuffled = X[:, np.random.default_rng(0).permutation(64)]
    assert not named(marks_of(pv.animate(run(shuffled, y)), 0), "example")


def test_many_features_keep_true_distances_and_the_only_wrong_row():
    random = np.random.default_rng(0)
    X = random.normal(size=(5000, 4))
    X[:, 0] += 3 * np.sign(X[:, 0])
    y = np.sign(X[:, 0])
    y[4321] *= -1
    animation = pv.animate(run(X, y, initial_w=[50, 1, 0, 0], max_updates=1))
    index = indices(animation, "mistake")[0]
    marks = marks_of(animation, index)
    level = named(marks, "boundary")[0].points[0, 1]
    heights = np.concatenate(
        [level - named(marks, f"class {s:+d}")[0].points[:, 1] for s in (1, -1)]
    )
    scores = X @ [50, 1, 0, 0]
    scale = (level - named(marks, "culprit")[0].points[0, 1]) / scores[4321]
    assert scale > 0
    assert np.abs(heights[:, None] / scale - scores).min(axis=1).max() < 1e-6
    assert len(heights) == 601
    assert not named(marks_of(animation, 0), "wrong")


def test_a_projection_is_not_tinted_and_its_rings_are_true():
    history = run(pv.datasets.iris())
    animation = pv.animate(history, view="0,1")
    marks = marks_of(animation, results(animation)[0])
    assert not named(marks, "positive side") + named(marks, "negative side")
    assert len(named(marks, "wrong")[0].points) == 50


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (BELT, "b went to 3,772"),
        (pv.datasets.iris(), "7 long in the raw run, but only 1.7"),
        (pv.datasets.margin(), "may not hold for another order"),
        (pv.datasets.xor(), "cannot change that"),
    ],
)
def test_a_race_gives_the_reason_that_its_evidence_supports(data, words):
    frames = pv.animate([run(data), run(data.centred())], frames=1).storyboard.frames
    assert words in frames[-1].caption.text


def test_b_is_not_blamed_when_a_line_through_the_origin_would_do():
    data = pv.make_dataset(BELT.X @ [[1, 0], [0, 100]], np.sign(BELT.X @ [2.6, -1]))
    said = " ".join(frame.caption.text for frame in pv.animate(run(data)).storyboard.frames)
    assert "the largest part of most updates" in said
    assert "Only b" not in said


def test_the_frame_table_has_the_words_and_sums_but_no_counter(belt):
    history = run(replace(belt.data, class_names=("=1+1", "ship")))
    pv.animate(history, "shots", size=(320, 180), frames=150)
    with open("shots/frames.csv", encoding="utf-8") as file:
        table = list(csv.DictReader(file))
    second = {row["caption"] for row in table if row["update"] == "2"}
    assert [text.split(" | ")[-1] for text in second] == [
        "w: (18, 47) − (24, 61) = (−6, −14); b: 1 − 1 = 0"
    ]
    fast = {row["caption"] for row in table if row["phase"] == "fast"}
    assert len(fast) == 3
    assert not any(re.search(r"Update \d", text) for text in fast)

"""Curves, weight space and the lift, read from marks and pixels against sums done here."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path

import perceptron_viz as pv
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.exposure import expose
from perceptron_viz.draw.marks import Text
from perceptron_viz.draw.theme import THEMES
from perceptron_viz.draw.views import plane_for
from perceptron_viz.draw.window import Window
from perceptron_viz.picture_options import SIZES
from tests.helpers import run
from tests.looking import colours_at, indices, lines_of, main_ruler, marks_of, named
from tests.test_text_fits import check_film

XOR, CIRCLES, TEXTBOOK = pv.datasets.xor(), pv.datasets.circles(), pv.datasets.textbook()
FOUR = pv.make_dataset([(2, 1), (-1, 2), (1, -1.5), (-2, -0.2)], [1, 1, -1, -1])
LIGHT = THEMES["light"]


def quadratic(points):
    x, y = np.moveaxis(points, -1, 0)
    return np.stack([x, y, x * x, x * y, y * y, 0 * x + 1], axis=-1)


@pytest.mark.parametrize("data", [XOR, CIRCLES, CIRCLES.standardised()], ids=repr)
def test_the_curve_and_its_tints_are_where_the_score_changes_sign(data):
    history = run(data.lifted("quadratic"))
    film = pv.animate(history, updates=(len(history) - 2, len(history)))
    for index in [*indices(film, "result")[::5], len(film) - 1]:
        weights = history.weights([film.storyboard.frames[index].update])[0]
        ruler = main_ruler(film, index)
        for curve in named(marks_of(film, index), "boundary"):
            assert quadratic(ruler.to_data(curve.points)) @ weights == pytest.approx(0, abs=0.02)
        spots = np.random.default_rng(0).uniform(0, 719, (800, 2))
        scores = quadratic(ruler.to_data(spots)) @ weights
        colours = np.array(colours_at(film.frame(index), spots))
        assert scores[colours == LIGHT.positive_tint].min() > -0.05
        assert scores[colours == LIGHT.negative_tint].max() < 0.05
        assert np.isin(colours, [LIGHT.positive_tint, LIGHT.negative_tint]).mean() > 0.85


@given(st.integers(0, 10**6))
def test_an_exposure_of_curves_equals_a_count_at_each_pixel(seed):
    random = np.random.default_rng(seed)
    weights = random.normal(size=(12, 6)) * (random.random((12, 6)) > 0.3) + np.eye(6)[5] / 100
    shares, plane = random.dirichlet(np.ones(12)), plane_for(XOR.lifted("quadratic"), None)
    window = Window(Box(0, 0, 40, 30), np.array([-2.0, -1.0]), np.array([2.0, 3.0]))
    centres = window.to_data(np.dstack(np.meshgrid(np.arange(40), np.arange(30))) + 0.5)
    counted = (quadratic(centres) @ weights.T > 0) @ shares * 4
    levels = expose(weights, shares, plane, window, (40, 30), np.arange(5, dtype=np.uint32))
    assert (np.abs(levels - counted) < 0.51).mean() > 0.995


@pytest.mark.parametrize("data", [XOR.lifted("product"), CIRCLES.lifted("quadratic")], ids=repr)
def test_seen_edge_on_the_plane_is_a_line_with_one_class_on_each_side(data):
    film = pv.animate(run(data), story="lift")
    moments = [frame.moments[0] for frame in film.storyboard.frames]
    marks = marks_of(film, [moment.edge_on for moment in moments].index(1))
    (plane,) = named(marks, "plane")
    line = np.polyfit(*plane.points.T, 1)
    assert np.polyval(line, plane.points[:, 0]) == pytest.approx(plane.points[:, 1], abs=0.01)
    sides = []
    for sign in -1, 1:
        at = np.vstack([dots.points for dots in named(marks, f"class {sign:+d}")])
        assert len(at) == (data.y == sign).sum()
        sides += set(np.sign(np.polyval(line, at[:, 0]) - at[:, 1]))
    assert sides == [1, -1]  # the -1 class is above


def test_the_lift_raises_only_the_corner_whose_product_is_1_and_ends_on_the_curve():
    film = pv.animate(run(XOR.lifted("product")), story="lift")
    risen = [frame.moments[0].rise for frame in film.storyboard.frames].index(1)
    stems = [np.ptp(stem.points[:, 1]) for stem in named(marks_of(film, risen), "stem")]
    assert [length > 100 for length in stems] == [False, False, False, True]
    last = marks_of(film, len(film) - 1)
    assert [text.text for text in named(last, "column 3", Text)] == ["−1", "1", "1", "−2"]
    (positive,) = named(last, "positive side")
    for sign in -1, 1:
        at = np.vstack([dots.points for dots in named(last, f"class {sign:+d}")])
        assert Path(positive.points).contains_points(at).tolist() == [sign > 0] * 2


@pytest.mark.parametrize("options", [{"bias": False}, {"bias": False, "update_margin": 1}, {}])
def test_the_region_of_solutions_holds_just_the_weights_that_need_no_update(options):
    history = run(FOUR, initial_w=[-2, -2], **options)
    ax = pv.plot_weight_space(history).ax
    (region,) = (patch.get_xy() for patch in ax.patches if patch.get_gid() == "solutions")
    w = np.random.default_rng(0).uniform(*np.reshape(ax.axis(), (2, 2)).T, (2000, 2))
    signed = FOUR.y * (w @ FOUR.X.T + history.answer.b)
    is_solution = (signed > options.get("update_margin", 0)).all(axis=1)
    assert is_solution.any()
    assert Path(region).contains_points(w).tolist() == is_solution.tolist()
    assert lines_of(ax, "w")[0][0] == pytest.approx(history.answer.w)
    for row, x in enumerate(FOUR.X):
        tail, tip = lines_of(ax, f"right for {row}")[0]
        assert FOUR.y[row] * (tip - tail) @ x > 0
        (shade,) = (each.get_xy() for each in ax.patches if each.get_gid() == f"wrong for {row}")
        is_due = signed[:, row] <= options.get("update_margin", 0)
        assert Path(shade).contains_points(w).tolist() == is_due.tolist()


@pytest.mark.parametrize("data", [XOR, pv.datasets.belt()], ids=repr)
def test_with_no_bias_xor_and_the_belt_have_no_region(data):
    film = pv.animate(run(data, bias=False, max_epochs=300), loop=False)
    marks = marks_of(film, len(film) - 1)
    assert not named(marks, "solutions") + named(marks, "witness")  # hulls would prove nothing
    assert [text.text for text in named(marks, "no solution", Text)] == ["no w is a solution"]
    said = " ".join(frame.caption.text for frame in film.storyboard.frames).split()
    assert "b" not in [word.strip(".,:") for word in said]


def test_a_margin_film_rings_a_row_that_is_right_and_draws_both_edges():
    film = pv.animate(run(TEXTBOOK, update_margin=1), updates=(8, 8))
    index = indices(film, "mistake")[0]
    assert "scores only −1, which does not clear" in film.storyboard.frames[index].caption.text
    marks, ruler = marks_of(film, index), main_ruler(film, index)
    assert ruler.to_data(named(marks, "culprit")[0].points[0]) == pytest.approx([1, 1], abs=0.01)
    for sign in -1, 1:  # the state is w = (1, 1), b = -3
        (edge,) = named(marks, f"margin {sign:+d}")
        assert ruler.to_data(edge.points).sum(axis=1) - 3 == pytest.approx(sign, abs=0.01)


def test_an_averaged_film_plot_and_race_end_on_the_average():
    history = run(TEXTBOOK, averaged=True)
    for runs in history, [history, run(TEXTBOOK)]:
        film = pv.animate(runs)
        line = named(marks_of(film, len(film) - 1), "boundary")[0]
        ends = main_ruler(film, len(film) - 1).to_data(line.points)
        assert ends.sum(axis=1) == pytest.approx(23 / 31, abs=0.01)
    assert "The average: 1 error" in pv.animate(history).storyboard.frames[-1].caption.text
    assert lines_of(pv.plot_boundary(history).ax, "boundary")[0].sum(axis=1) == pytest.approx(
        23 / 31
    )


@pytest.mark.parametrize("size", SIZES)
def test_their_text_fits(size):
    smallest, noisy = 22 * (size != "half"), pv.datasets.noisy().holding_out()
    lifts = [run(XOR.lifted("product")), run(CIRCLES.lifted("quadratic"), update_margin=1)]
    others = [
        run(FOUR, bias=False, initial_w=[-2, -2]),
        run(XOR, bias=False),
        run(pv.datasets.belt(), bias=False, max_epochs=300),
        run(TEXTBOOK, update_margin=1),
        run(noisy, averaged=True, max_epochs=20),
        run(noisy, pocket=True, max_epochs=20),
    ]
    for runs in *lifts, *others, others[-2:]:
        check_film(pv.animate(runs, size=size), 11, smallest)
    for history in lifts:
        check_film(pv.animate(history, size=size, story="lift"), 3, smallest)


def test_the_inspector_draws_curves_the_average_and_test_errors(visit):
    history = run(CIRCLES.holding_out().lifted("quadratic"), averaged=True)
    pv.inspector(history).save("page.html")
    page = visit("page.html", f"#update={len(history)}")
    page.wait_for_selector("body[data-ready]")
    for name in "boundary", "answer":
        assert page.locator(f'[data-mark="{name}"]').get_attribute("d").count("L") > 30
    cells = page.locator("#outcomes tr").last.locator("td").all_inner_texts()
    assert cells[-1] == str(history["test_errors"][-1])

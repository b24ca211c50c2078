"""A picture makes claims too: by its signs, its sides, its curves and the line that it draws."""

import re

import numpy as np
import pytest

import perceptron_viz as pv
from perceptron_viz.draw.marks import Dots, Line, Text
from perceptron_viz.draw.theme import THEMES
from perceptron_viz.playground.edits import edited, loaded
from perceptron_viz.playground.overview import overview
from perceptron_viz.render.layout import Page
from perceptron_viz.render.stills import on_new_figure
from perceptron_viz.teaching import sheet
from perceptron_viz.teaching.visits import visits_of
from tests.claims.checks import numbers
from tests.claims.oracle import Run
from tests.claims.test_page import opened
from tests.helpers import run
from tests.looking import lines_of, main_ruler, marks_of, named

XOR, NOISY = pv.datasets.xor(), pv.datasets.noisy(size=40, flip=0.1)


def pocket_run():
    r = Run(run(NOISY, pocket=True, max_updates=45))
    assert r.errors() < r.errors(r.updates)
    return r


def last_marks(animation):
    return marks_of(animation, len(animation) - 1)


@pytest.mark.parametrize("options", [{}, {"order": "restart"}, {"ties": "negative"}])
def test_each_edge_of_the_ring_takes_one_state_to_the_next(options):
    r = Run(run(XOR, **options))
    marks = last_marks(pv.animate(r.history, panels="boundary,cycle", loop=False))
    edges = [mark.text for mark in named(marks, "edge", Text)]
    states = [
        numbers(" ".join(mark.text for mark in named(marks, f"state {place}", Text)))
        for place in range(len(edges))
    ]
    assert len(edges) == 4
    for place, (sign, letter) in enumerate(edges):
        point = np.append(r.X["ABCD".index(letter)], 1)
        change = states[(place + 1) % 4] - states[place]
        assert change.tolist() == ({"+": 1, "−": -1}[sign] * point).tolist()


def test_the_distance_view_names_each_side_after_the_class_that_ends_there():
    X = np.random.default_rng(3).normal(size=(20, 4))
    history = run(X, np.where(X[:, 0] > X[:, 1], "b-circles", "a-triangles"))
    marks = last_marks(pv.animate(history, panels="distance"))
    line = named(marks, "boundary", Line)[0].points[0, 1]
    for shape, name in ("o", "b-circles side"), ("^", "a-triangles side"):
        (label,) = [mark for mark in marks if isinstance(mark, Text) and mark.text == name]
        dots = [m for m in marks if isinstance(m, Dots) and m.shape == shape and m.colour]
        heights = np.concatenate([each.points[:, 1] for each in dots])
        assert len(heights) > 4
        assert (np.sign(heights - line) == np.sign(label.y - line)).all()


@pytest.mark.parametrize("answer", [{}, {"pocket": True}])
def test_the_curves_of_training_and_test_errors_are_each_of_their_own_rows(answer):
    r = Run(run(NOISY.holding_out(0.25), max_updates=30, **answer))
    ax, errors = pv.plot_errors(r.history).ax, [r.errors(step) for step in range(31)]
    shown = [np.argmin(errors[: step + 1]) if answer else step for step in range(1, 31)]
    training = [100 * r.errors(step) / 30 for step in shown]
    test = [100 * r.test_errors(step) / 10 for step in shown]
    assert training != test
    assert lines_of(ax, "training")[0][:, 1] == pytest.approx(training)
    assert lines_of(ax, "test")[0][:, 1] == pytest.approx(test)


def lies_on(points, weights, within=1e-6):
    distances = np.abs(np.asarray(points) @ weights[:-1] + weights[-1])
    return len(points) > 1 and (distances < within * np.linalg.norm(weights[:-1])).all()


def test_the_pockets_line_is_the_best_one_in_a_plot_a_race_and_the_playground():
    r = pocket_run()
    assert lies_on(lines_of(pv.plot_boundary(r.history).ax, "boundary")[0], r.weights())
    race = pv.animate([r.history, run(NOISY, max_updates=45)])
    drawn = named(last_marks(race), "boundary", Line)[0].points
    assert lies_on(main_ruler(race, len(race) - 1).to_data(drawn), r.weights())
    window = loaded("noisy", {"noisy": NOISY}, {}).window
    picture = overview(NOISY, window, pv.diagnose(r.history))
    (line,) = [mark["points"] for mark in picture["under"] if mark["name"] == "boundary"]
    assert lies_on(window.to_data(np.array(line)), r.weights(), 0.01)


def test_the_inspectors_pocket_is_the_line_of_the_best_update(visit):
    r = pocket_run()

    def drawn(name, step):
        page = opened(visit, r.history, step)
        path = page.locator(f'[data-mark="{name}"]').first.get_attribute("d")
        return [float(each) for each in re.findall(r"-?[\d.]+", path)]

    assert drawn("answer", r.updates) == drawn("boundary", r.best) != drawn("boundary", r.updates)


def test_zooming_in_makes_the_inspectors_trace_and_the_playgrounds_view_narrower(visit, belt):
    page = opened(visit, belt, 9000)

    def updates_in_view(key):
        page.keyboard.press(key)
        return page.eval_on_selector("#scrubber", "slider => slider.max - slider.min")

    assert [updates_in_view(key) for key in "++-"] == [7468, 1867, 7468]
    state = loaded("xor", {"xor": XOR}, {})
    closer = edited(state, {"kind": "zoom", "factor": 2}, {})
    assert closer.window.zoom == pytest.approx(2 * state.window.zoom)


def test_a_close_up_shows_the_rows_larger_than_the_view_from_the_origin(belt):
    film = pv.animate(belt)
    middle = next(at for at, frame in enumerate(film.storyboard.frames) if frame.update == 1)
    first, wide, last = (main_ruler(film, at).zoom[0] for at in (0, middle, len(film) - 1))
    assert min(first, last) > 2 * wide


@pytest.mark.parametrize("data", [XOR, NOISY, pv.datasets.belt()])
def test_no_tick_stands_where_a_minus_sign_would(data):
    marks = last_marks(pv.animate(run(data, max_updates=5), loop=False))
    ticks = [line.points for line in named(marks, "axis", Line) if np.ptp(line.points[:, 1]) == 0]
    labels = [text.box for text in named(marks, "axis", Text)]
    assert ticks
    for (_, y), (right, _) in ticks:
        assert not [box for box in labels if box.top < y < box.bottom and 0 < box.left - right < 25]


def test_the_key_of_a_film_of_images_gives_each_class_its_own_colour():
    animation = pv.animate(run(pv.datasets.load("digits01")))
    key = {mark.text.split()[-1]: mark.colour for mark in named(last_marks(animation), "key", Text)}
    negative, positive = pv.datasets.load("digits01").class_names
    assert key == {negative: THEMES["light"].negative, positive: THEMES["light"].positive}


def test_the_path_of_a_cycle_moves_as_its_compass_says():
    r = Run(run(XOR))
    marks = last_marks(pv.animate(r.history, panels="boundary,path", loop=False))
    compass = np.array([np.diff(each.points, axis=0)[0] for each in named(marks, "compass")])
    drawn, moves = np.diff(named(marks, "states")[0].points, axis=0), np.diff(r.states, axis=0)
    spans = np.ptp(r.states, axis=0)
    assert np.sign(drawn.round(6)).tolist() == np.sign((moves / spans @ compass).round(6)).tolist()


def test_the_answer_key_draws_the_line_that_its_table_ends_on():
    r = Run(run(pv.datasets.textbook(), exact=True))
    found = pv.diagnose(r.history)
    *_, picture = sheet.answers(found, list(visits_of(r.history)), is_whole=True)
    _, (ax,) = on_new_figure(
        picture.arrange, [found], [""], "", Page((680, 520), 1), THEMES["light"]
    )
    assert lies_on(lines_of(ax, "boundary")[0], r.weights())


def test_each_lane_of_the_inspectors_trace_spans_its_own_figure(visit):
    r = Run(run(pv.datasets.textbook()))
    lanes = opened(visit, r.history, 0).get_attribute("#trace", "aria-label").split("; ")
    norms, errors = np.hypot(*r.states[:, :2].T), [r.errors(step) for step in range(8)]
    for lane, figure in zip(lanes, [norms, r.states[:, 2], errors], strict=True):
        assert numbers(lane) == pytest.approx([min(figure), max(figure)], rel=1e-4)

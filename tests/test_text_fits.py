"""No text overlaps, is cut short or leaves its box."""

import itertools

import numpy as np
import pytest
from matplotlib.text import Text as Artist

import perceptron_viz as pv
from perceptron_viz.draw.marks import Text, ungrouped
from perceptron_viz.draw.theme import THEMES
from perceptron_viz.picture_options import PANELS, SIZES
from perceptron_viz.render.pixels import Painter
from tests.helpers import run
from tests.looking import indices, marks_of, named


def check_film(animation, every=7, smallest=0, may_shorten=False):
    frames = animation.storyboard.frames
    resting = [index for index, frame in enumerate(frames) if frame.milliseconds > 40]
    for index in sorted({*range(0, len(frames), every), *resting}):
        layers = animation.film.layers(index)
        for (first, _), (second, _) in itertools.combinations(layers, 2):
            assert first.gap_to(second) > -1e-6
        for box, marks in layers:
            texts = [mark for mark in ungrouped(marks) if isinstance(mark, Text)]
            for text in texts:
                assert all(map(box.shrunk(-1).holds, text.box.corners)), (index, text)
                assert text.size * animation.film.page.scale >= smallest, (index, text)
                assert may_shorten or not text.text.endswith("…"), (index, text)
            for first, second in itertools.combinations(texts, 2):
                assert first.box.gap_to(second.box) > -1e-6, (index, first, second)


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", pv.datasets.BY_NAME)
def test_films_of_every_dataset(name, size, theme):
    data = pv.datasets.load(name)
    raw, centred = (run(each, max_updates=30_000) for each in (data, data.centred()))
    smallest, every = 22 * (size != "half"), 7 if theme == "light" else 23
    for runs in raw, [raw, centred]:
        check_film(pv.animate(runs, size=size, theme=theme), every, smallest)


@pytest.mark.parametrize("panel", [name for name in PANELS if name != "pixels"])
def test_any_list_of_panels(panel, belt, xor):
    others = [name for name in ("boundary", "norm", "errors", "sum") if name != panel]
    for history, panels in (belt, [panel]), (xor, [others[0], panel]), (belt, [*others[:3], panel]):
        check_film(pv.animate(history, panels=panels, frames=60), may_shorten=True)
    check_film(pv.animate([belt, xor], panels=[others[0], panel], frames=40), may_shorten=True)


@pytest.mark.parametrize("size", ["slide", "half", (820, 200), (601, 451), (333, 777)])
def test_long_names_and_four_runs(size, belt):
    long = "a very long name for a column or a class, as exports have them"
    data = pv.make_dataset(
        belt.data.X,
        belt.data.y,
        name=long,
        feature_names=[long, long * 2],
        class_names=[long, "x" * 90],
    )
    runs = [
        run(data.scaled(s), max_updates=900) for s in ("raw", "centred", "standardised", "minmax")
    ]
    for shown in runs[0], runs:
        check_film(pv.animate(shown, size=size, title=long * 2, frames=90), may_shorten=True)


def test_the_ink_of_a_text_lies_inside_the_box_that_is_checked(belt):
    animation = pv.animate(belt)
    for index in 0, 100, 250, len(animation) - 1:
        marks = [mark for _, marks in animation.film.layers(index) for mark in ungrouped(marks)]
        for text in (mark for mark in marks if isinstance(mark, Text) and not mark.halo):
            painter = Painter(animation.film.page, None)
            painter.paint(animation.film.page.box, [text])
            rows, columns = np.nonzero(painter.pixels >> 24 > 100)
            corners = [columns.min(), rows.min()], [columns.max(), rows.max()]
            assert all(map(text.box.shrunk(-2).holds, corners)), text


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", ["belt", "xor", "textbook", "noisy", "iris"])
def test_plots(name, size):
    history = run(pv.datasets.load(name), max_updates=30_000)
    for plot in (each for each in dir(pv) if each.startswith("plot_")):
        figure = getattr(pv, plot)(history, size=size).figure
        figure.draw_without_rendering()
        texts = list(figure.texts)
        for ax in figure.axes:
            texts += ax.texts
            if ax.axison:
                texts += [ax.title, ax.xaxis.label, ax.yaxis.label]
                texts += [*ax.get_xticklabels(), *ax.get_yticklabels()]
        boxes = [
            (Artist.get_text(t), t.get_window_extent().padded(-2))
            for t in texts
            if t.get_text().strip()
        ]
        for (text, box), (other_text, other) in itertools.combinations(boxes, 2):
            assert not box.overlaps(other), (plot, text, other_text)
        for text, box in boxes:
            assert figure.bbox.count_contains(box.corners()) == 4, (plot, text)


def test_no_note_covers_a_point_of_xors_filmstrip(xor):
    plot, notes = pv.plot_filmstrip(xor), 0
    for ax in plot.axes:
        points = ax.transData.transform(xor.data.X)
        for text in (each for each in ax.texts if each.get_gid() == "note"):
            assert text.get_window_extent().count_contains(points) == 0
            notes += 1
    assert notes


def test_xor_keeps_its_names_and_ticks_beside_the_notes_of_a_race():
    runs = [run(data, max_epochs=200) for data in (pv.datasets.belt(), pv.datasets.xor())]
    film = pv.animate(runs)
    shown = [m.text for m in marks_of(film, -1) if isinstance(m, Text) and m.opacity == 1]
    assert {"rings: wrong points", "D", "x1"} <= set(shown)


def test_no_caption_of_the_belt_ends_on_one_word(belt):
    film = pv.animate(belt)
    for index in range(0, len(film), 20):
        lines = named(marks_of(film, index), "sentence", Text)
        assert len(lines) < 2 or len(lines[-1].text.split()) > 1


def test_the_name_of_w_is_faint_while_it_lies_across_its_arrow(xor):
    film, crossings = pv.animate(xor), []
    for index in indices(film, "result"):
        marks = marks_of(film, index)
        for name, arrow in zip(named(marks, "new w", Text), named(marks, "w"), strict=False):
            shaft = np.linspace(*arrow.points, 200)
            crossings += [name.opacity] if any(map(name.box.shrunk(5).holds, shaft)) else []
    assert crossings and max(crossings) < 0.3

"""What is drawn: geometry, fidelity and text."""

import subprocess
import sys
from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

import perceptron_viz as pv
from perceptron_viz.draw import faces
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.exposure import expose
from perceptron_viz.draw.marks import ungrouped
from perceptron_viz.draw.theme import THEMES
from perceptron_viz.draw.views import plane_for
from perceptron_viz.draw.window import Window, split, window_around
from perceptron_viz.render.vector import add_marks, default_rc, set_up
from tests.helpers import AWKWARD, decode, needs_chinese, psnr, run

PLOTS = [name for name in dir(pv) if name.startswith("plot_")]


@given(st.integers(0, 10**6), st.integers(-90, 90), st.integers(-90, 90), st.sampled_from([0, 1e6]))
def test_geometry_at_extreme_scales(seed, x_power, y_power, distance):
    random, scale = np.random.default_rng(seed), 10.0 ** np.array([x_power, y_power])
    points, box = (random.normal(size=(5, 2)) + distance) * scale, Box(10, 20, 400, 300)
    window = window_around(points, box, box.shrunk(30), 1)
    w = random.normal(size=2) * random.choice([1, 1e-12, 0]) ** np.arange(2) / scale
    (ends,), (polygon,) = split(window, np.array([[*w, -w @ points[0]]]))
    assert np.abs((window.to_data(ends) - points[0]) @ w).max() < 1e-6
    assert np.abs(ends[:, None] - box.corners[[0, 2]]).min(axis=(1, 2)).max() < 1e-3
    assert np.nanmin((window.to_data(polygon) - points[0]) @ w) > -1e-6


@given(st.integers(0, 10**6))
def test_an_exposure_equals_a_count_at_each_pixel(seed):
    random = np.random.default_rng(seed)
    lines = random.normal(size=(12, 3)) * (random.random((12, 3)) > 0.2)
    lines[:, 2] += 0.01
    shares = random.dirichlet(np.ones(12))
    window = Window(Box(0, 0, 40, 30), np.array([-2.0, -1.0]), np.array([2.0, 3.0]))
    centres = window.to_data(np.dstack(np.meshgrid(np.arange(40), np.arange(30))) + 0.5)
    counted = (centres @ lines[:, :2].T + lines[:, 2] > 0) @ shares * 4
    plane = plane_for(pv.datasets.xor(), None)
    levels = expose(lines, shares, plane, window, (40, 30), np.arange(5, dtype=np.uint32))
    assert (np.abs(levels - counted) < 0.51).mean() > 0.995


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("scene", ["belt", "xor", "noisy", "digits01", "comparison"])
def test_the_gif_the_painter_and_matplotlib_draw_the_same_marks(scene, theme, belt, centred, xor):
    runs = {"belt": belt, "xor": xor, "comparison": [belt, centred]}.get(scene)
    runs = runs or run(pv.datasets.load(scene), max_epochs=3, pocket=True)
    animation = pv.animate(runs, "a.gif", frames=30, theme=theme)
    decoded, page = decode("a.gif")[0], animation.film.page.box
    window = Window(page, np.zeros(2), np.array([page.width, page.height]))
    for index in len(decoded) - 1, 0, 14, 8:
        figure = Figure((1280 / 72, 720 / 72), 72, facecolor=THEMES[theme].paper)
        set_up(ax := figure.add_axes((0, 0, 1, 1)), window, None, THEMES[theme], 1)
        for _, marks in animation.film.layers(index):
            renamed = [replace(mark, name="") for mark in ungrouped(marks)]  # with the axes' own
            add_marks(ax, window, renamed, 1)
        with default_rc():
            FigureCanvasAgg(figure).draw()
        artists = np.asarray(figure.canvas.buffer_rgba())[:, :, :3]
        # Letters may fall a pixel apart, so compare from the back row.
        assert psnr(_blurred(animation.frame(index)), _blurred(artists)) >= 33
        assert psnr(decoded[index], animation.frame(index)) >= 36


def _blurred(pixels):
    return pixels.reshape(90, 8, 160, 8, 3).mean(axis=(1, 3))


@pytest.mark.parametrize("scene", ["belt", "xor", "comparison"])
def test_the_order_of_showing_never_matters(scene, belt, centred, xor):
    runs = {"belt": belt, "xor": xor, "comparison": [belt, centred]}[scene]
    animation = pv.animate(runs, frames=70, size=(641, 361))
    in_order = [frame.copy() for frame in animation.film.frames(range(70))]
    fresh = pv.animate(runs, frames=70, size=(641, 361))
    for index in np.random.default_rng(0).permutation(70):
        assert np.array_equal(next(fresh.film.frames([index])), in_order[index]), index


@pytest.mark.parametrize("name", AWKWARD)
def test_every_output_works_on_awkward_data(name):
    X, y, options = AWKWARD[name]
    history = run(X, y, **options)
    pv.animate(history, "a.gif", frames=60, size=(640, 360))
    pv.animate([history, history], "b.gif", frames=20, size=(640, 360))
    assert len(np.unique(decode("a.gif")[0][-1])) > 20
    assert pv.inspector(history).last == len(history)
    for plot in PLOTS:
        for ax in getattr(pv, plot)(history, size=(640, 360)).save("p.png").axes:
            assert np.isfinite(ax.axis()).all()
            assert all(np.isfinite(line.get_xydata()).all() for line in ax.lines)


@pytest.mark.parametrize("plot", PLOTS)
def test_plots_take_axes_and_several_runs(plot, belt, centred, xor):
    figure = Figure((12, 4))
    left, middle, right = figure.subplots(1, 3)
    single = getattr(pv, plot)(xor, ax=left)
    assert single.figure is figure
    assert single.ax is left or single.ax in left.child_axes
    assert getattr(pv, plot)([belt, centred], ax=[middle, right]).axes[-1].lines
    both = getattr(pv, plot)([belt, xor], theme="dark")
    for name, start in {"p.png": b"\x89PNG", "p.svg": b"<?xml", "p.pdf": b"%PDF"}.items():
        both.save(name)
        with open(name, "rb") as file:
            assert file.read().startswith(start)


def test_names_are_shown_as_typed():
    names = ["$$", "cost_$_a_$", "_neg", "</script><b>"]
    data = pv.make_dataset([[1, 2], [2, 1]], [0, 1], feature_names=names[:2], class_names=names[2:])
    plot = pv.plot_boundary(run(data)).save("p.svg")
    assert set(names) <= {text.get_text() for text in plot.figure.findobj(Text)}
    assert len(pv.animate(run(data), "a.gif", title=r"$\oops$")) > 1


@needs_chinese
def test_chinese_names_use_an_installed_font():
    def picture(name):
        data = pv.make_dataset([[-1, 2], [2, -1]], [0, 1], class_names=[name, name + "a"])
        return pv.animate(run(data), size=(640, 360)).frame(1)

    assert not np.array_equal(picture("宽度"), picture("重量"))  # two boxes would look alike


@pytest.mark.filterwarnings("default")
def test_a_missing_font_gives_one_message(cli, monkeypatch):
    monkeypatch.setattr(faces, "_installed", lambda afresh: [])
    status, _, said = cli("plot boundary --dataset and --title 感知器的更新")
    assert (status, said.count("\n"), "fonts-noto-cjk" in said) == (0, 1, True)


def test_matplotlib_is_left_as_it_was_and_cannot_restyle_our_files(xor):
    plain = pv.animate(xor, frames=3).frame(1)
    with mpl.rc_context({"font.size": 30, "axes.grid": True, "figure.autolayout": True}):
        assert np.array_equal(pv.animate(xor, frames=3).frame(1), plain)
    script = """
import sys, matplotlib as mpl, perceptron_viz as pv
before = dict(dict.items(mpl.rcParams))
history = pv.ObservablePerceptron().fit(pv.datasets.xor()).history
pv.animate(history, "a.gif", frames=4); pv.plot_cycle(history).save("a.svg"); pv.inspector(history)
assert dict(dict.items(mpl.rcParams)) == before and "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)

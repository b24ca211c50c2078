"""The static plots, against values that are worked out here."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import perceptron_viz as pv
from tests.helpers import is_wrong, run, textbook_loop
from tests.looking import lines_of

X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1]
STATES = [([0, 0], 0)] + [(w, b) for _, w, b in textbook_loop(X, Y, 20)]


def patch(ax, name):
    (found,) = [each.get_xy() for each in ax.patches if each.get_gid() == name]
    return found


def test_the_curves_of_a_short_run():
    history, steps = run(X, Y), range(len(STATES))
    errors = [sum(map(is_wrong, [w] * 4, [b] * 4, X, Y)) for w, b in STATES]
    per_epoch = np.diff([len(textbook_loop(X, Y, epochs)) for epochs in range(10)])
    norms = pv.plot_weight_norm(history).ax
    for ax, name, x, y in [
        (pv.plot_errors(history).ax, "errors", steps, errors),
        (pv.plot_updates_per_epoch(history).ax, "updates", range(1, 10), per_epoch),
        (norms, "norm", steps, [np.hypot(*w) for w, _ in STATES]),
        (norms, "b", steps, [b for _, b in STATES]),
    ]:
        assert lines_of(ax, name)[0] == pytest.approx(np.column_stack([x, y]), abs=1e-9)


def test_a_long_error_trace_names_its_band_and_keeps_its_extremes():
    history = run(pv.datasets.noisy(), max_updates=3000)
    ax = pv.plot_errors(history).ax
    band = patch(ax, "errors range")[:, 1]
    assert (band.min(), band.max()) == pytest.approx((history.errors.min(), history.errors.max()))
    assert {"smoothed", "band: lowest to highest"} <= {text.get_text() for text in ax.texts}


def test_the_envelopes_hold_the_run_and_meet_in_the_picture(belt):
    ax, radius, margin = pv.plot_envelope(belt).ax, 73.6885, 0.0633015
    (upper,), (lower,), ((meeting,),) = (lines_of(ax, n) for n in ("upper", "lower", "meeting"))
    assert upper[:, 1] == pytest.approx(radius * upper[:, 0] ** 0.5, rel=1e-5)
    assert lower[:, 1] == pytest.approx(margin * lower[:, 0], rel=1e-5)
    assert meeting == pytest.approx([1_355_102, margin * 1_355_102], rel=1e-5)
    assert ax.viewLim.contains(*meeting)
    heights = {text.get_text(): text.get_position() for text in ax.texts}
    for words, limit, sign in ("at most this long", upper, 1), ("at least this long", lower, -1):
        x, y = heights[words]
        other = lower if sign > 0 else upper
        assert abs(np.log(y / np.interp(x, *limit.T))) < abs(np.log(y / np.interp(x, *other.T)))


def test_the_margin_is_drawn_at_its_size_and_on_one_scale(belt, centred):
    axes = pv.plot_margin([belt, centred]).axes
    for ax, radius, margin in (axes[1], 73.6885, 0.0633015), (axes[3], 12.8174, 2.646589):
        assert np.abs(patch(ax, "margin")[:, 1]) == pytest.approx(margin, rel=1e-5)
        assert lines_of(ax, "R")[0][:, 0] == pytest.approx(radius, rel=1e-5)
        assert lines_of(ax, "class +1")[0][:, 1].min() >= margin * (1 - 1e-5)
    assert axes[1].axis() == pytest.approx(axes[3].axis())
    assert np.ptp(axes[0].get_ylim()) == pytest.approx(np.ptp(axes[2].get_ylim()), rel=0.05)
    assert np.hypot(*np.diff(lines_of(axes[0], "gap")[0], axis=0)[0]) == pytest.approx(
        1.82, abs=0.01
    )


def test_a_separator_is_called_widest_only_when_it_is():
    history = run(
        [[1700000001], [1700000002], [1700000003], [1700000004]], [0, 0, 1, 1], max_epochs=2
    )
    assert not pv.diagnose(history).margin_is_widest
    assert pv.plot_margin(history).ax.get_title() == "A separator; the widest may be wider"


@pytest.mark.parametrize("update", [1, 7, 454, 29_870])
def test_a_plotted_boundary_satisfies_its_state(belt, update):
    (line,) = lines_of(pv.plot_boundary(belt, update, ax=Figure().add_subplot()).ax, "boundary")
    assert line @ belt["w"][update - 1] + belt["b"][update - 1] == pytest.approx([0, 0], abs=1e-8)


def test_a_filmstrip_with_no_title_keeps_its_axes_square():
    for ax in pv.plot_filmstrip(run(pv.datasets.textbook()), title="").axes:
        across, up = np.diff(ax.transData.transform([[0, 0], [1, 1]]), axis=0)[0]
        assert across == pytest.approx(up)
        assert 0.6 < ax.bbox.width / ax.bbox.height < 1.6


def test_no_edge_of_xors_path_crosses_or_hides_another(xor):
    (corners,) = lines_of(pv.plot_cycle(xor).axes[1], "states")
    edges = np.diff(corners, axis=0)
    following = np.roll(edges, -1, axis=0)
    turns = (
        (edges[:, 0] * following[:, 1] - edges[:, 1] * following[:, 0])
        / np.hypot(*edges.T)
        / np.hypot(*following.T)
    )
    assert (turns > 0.3).all() or (turns < -0.3).all()


def test_a_hidden_dimension_is_shown():
    ax = pv.plot_boundary(run([[0, 0, 1], [0, 0, -1]], [1, -1])).ax
    assert [lines_of(ax, f"class {sign:+d}")[0][0, 1] for sign in (-1, 1)] == pytest.approx([-1, 1])

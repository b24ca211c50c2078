"""The playground in real browsers, served by the real command."""

import re
import shlex
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

import perceptron_viz as pv
from benchmarks.playground import served
from tests.helpers import decode, english_in, needs_chinese

both = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
# Each look at this clock takes 0.1 ms, so a run is cut at the same update on any machine.
ON_A_STEADY_CLOCK = """
import itertools, types
from perceptron_viz.cli.main import main
from perceptron_viz.learn import stopping
stopping.time = types.SimpleNamespace(monotonic=itertools.count(step=1e-4).__next__)
main()
"""


@pytest.fixture
def play(visit):
    with ExitStack() as servers:

        def open_playground(options="", **more):
            address, server = servers.enter_context(served(options, ["-c", ON_A_STEADY_CLOCK]))
            page = settled(visit(address, **more))
            page.server = server
            return page

        yield open_playground


def settled(page):
    page.wait_for_selector("body[data-ready]")
    return page


def headline(page):
    return settled(page).inner_text("#headline")


def count_in(text):
    return int(re.search(r"after ([\d,]+) update", text)[1].replace(",", ""))


def on_screen(page, places):
    box = page.locator("#picture").bounding_box()
    return np.array(places) * box["width"] / 760 + [box["x"], box["y"]]


def drawn(page, mark):
    """Where the whole run's marks of that name start each stroke, in the window's pixels."""
    paths = page.locator(f'#overview [data-mark="{mark}"]')
    found = [re.findall(r"M(-?[\d.]+),(-?[\d.]+)", each.get_attribute("d")) for each in paths.all()]
    return on_screen(page, np.array([at for path in found for at in path], float).reshape(-1, 2))


def drag(page, start, end, release=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    if release:
        page.mouse.up()


def saved(page, what):
    with page.expect_download() as coming:
        settled(page).click(f"#save-{what}")
    coming.value.save_as(coming.value.suggested_filename)
    return Path(coming.value.suggested_filename)


def table(page):
    return np.loadtxt(saved(page, "table"), delimiter=",", skiprows=1, usecols=(0, 1), ndmin=2)


def drag_cloud_to_origin(page, release=True):
    cloud = np.vstack([drawn(page, "class +1"), drawn(page, "class -1")]).mean(axis=0)
    across, down = drawn(page, "zero")
    background = on_screen(page, [650, 100])
    drag(page, background, background + np.array([down[0], across[1]]) - cloud, release)


@both
def test_dragging_the_cloud_to_the_origin_turns_29870_into_1(play):
    page = play("--dataset belt")
    assert count_in(headline(page)) == 29_870
    drag_cloud_to_origin(page, release=False)
    page.get_by_text("Converged after 1 update", exact=True).wait_for()  # before letting go
    page.mouse.up()
    settled(page).keyboard.press("ArrowRight")
    assert page.inner_text("#step").startswith("Update 1 of 1") and page.is_hidden("#overview")
    page.keyboard.press("Control+z")
    assert count_in(headline(page)) == 29_870
    page.click("#redo")
    assert count_in(headline(page)) == 1


def test_what_is_taken_away_is_the_same_run(play, cli):
    page = play("--dataset belt --eta 0.5")
    start = on_screen(page, [650, 100])
    drag(page, start, start + np.array([-60, 200]))
    count = count_in(headline(page))
    assert 1 < count < 29_870
    shifts = table(page) - pv.datasets.belt().X
    assert np.ptp(shifts, axis=0).max() < 1e-9 and len(Path("points.csv").read_text()) < 200
    assert count_in(cli("diagnose --data points.csv")[1]) == count

    page.select_option("#switch-order", "restart")
    page.select_option("#switch-answer", "pocket")
    count = count_in(headline(page))
    command = shlex.split(page.inner_text("#command"))
    options = command[command.index("animate") + 1 :]
    assert {"--pocket", "restart", "0.5"} <= set(options)
    assert count_in(cli("diagnose", *options)[1]) == count
    assert f"Converged after {count:,}" in saved(page, "inspector").read_text("utf-8")
    assert len(decode(saved(page, "film"))[0]) > 100


@both
def test_moving_one_xor_point_changes_the_verdict_and_its_proof(play):
    page = play("--dataset xor")
    assert headline(page) == "Loops for ever, every 4 updates"
    corner, far_corner = drawn(page, "class -1")
    assert drawn(page, "witness")[0] == pytest.approx((corner + far_corner) / 2, abs=1)
    drag(page, far_corner, corner + 0.3 * (far_corner - corner))
    assert headline(page).startswith("Converged") and not len(drawn(page, "witness"))


def test_an_unfinished_run_shows_a_separator(play):
    page = play("--dataset belt --max-epochs 200")
    assert headline(page) == "Unfinished after 454 updates" and len(drawn(page, "separator")) == 1


def test_from_an_empty_plane_by_mouse_and_by_keys(play):
    page = play()
    assert headline(page) == "Add points of both classes."
    page.mouse.click(*on_screen(page, [500, 150]))
    page.click("#add-negative")
    page.mouse.click(*on_screen(page, [250, 400]))
    assert headline(page).startswith("Converged")
    assert drawn(page, "class +1")[0] == pytest.approx(on_screen(page, [500, 150]), abs=2)
    before = table(page)
    for key in "]", "Shift+ArrowRight", "ArrowUp":
        page.keyboard.press(key)
    assert np.sign(table(page) - before).tolist() == [[1, 1], [0, 0]]
    page.keyboard.press("a")
    settled(page).keyboard.press("s")
    assert [len(drawn(settled(page), f"class {sign}")) for sign in ("+1", "-1")] == [2, 1]
    page.keyboard.press("Delete")
    settled(page).keyboard.press("Escape")
    before = table(page)
    page.focus("#picture")
    page.keyboard.press("ArrowDown")
    assert np.sign(table(page) - before).tolist() == [[0, -1], [0, -1]]


def test_quick_keys_and_clicks_each_count_once(play):
    page = play()
    page.mouse.dblclick(*on_screen(page, [200, 150]))
    for key in "a", "a", "s", "ArrowUp":
        page.keyboard.press(key)
    positive, negative = (drawn(settled(page), f"class {sign}") for sign in ("+1", "-1"))
    assert (len(positive), len(negative)) == (2, 1) and negative[0, 1] < positive[1, 1] - 2
    page.keyboard.press("Escape")
    page.click("#fit")
    page.keyboard.press("ArrowRight")
    assert settled(page).inner_text("#step").startswith("Update 1")


def test_by_touch_on_a_phone(play):
    page = play("--dataset xor", width=390, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    corner, far_corner = drawn(page, "class -1")
    finger = page.context.new_cdp_session(page)
    for kind, share in (
        ("touchStart", 1),
        ("touchMove", 0.6),
        ("touchMove", 0.3),
        ("touchEnd", None),
    ):
        x, y = corner + (share or 0) * (far_corner - corner)
        points = [{"x": x, "y": y}] if share else []
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert headline(page).startswith("Converged")
    page.touchscreen.tap(*corner)
    page.tap("#delete")
    assert len(drawn(settled(page), "class -1")) == 1


def test_every_switch_reaches_the_run(play):
    page = play("--dataset belt")
    for name, value, said in [
        ("order", "restart", "42,535"),
        ("scale", "centred", "after 1 update"),
        ("source", "xor", "Loops"),
        ("scale", "raw", "Loops"),
        ("order", "cyclic", "Loops"),
        ("lift", "product", "after 29 updates"),
        ("bias", "off", "Loops"),
    ]:
        page.select_option("#source" if name == "source" else f"#switch-{name}", value)
        assert said in headline(page)


def test_a_slow_run_is_cut_short_until_the_drag_ends(play):
    page = play("--dataset noisy --samples 500")
    start = on_screen(page, [740, 60])
    drag(page, start, start - 20, release=False)
    page.get_by_text("It will finish once you pause").wait_for()
    assert count_in(page.inner_text("#headline")) < 100_000
    page.mouse.up()
    assert count_in(headline(page)) == 100_000 and page.is_hidden("#cut")


# Keeps back the first answer of one kind. After `release`, the page has dealt with it.
HOLD_BACK = """(isHurried) => {
  const usual = answerTo;
  answerTo = async (edit, hurried) => {
    if (hurried !== isHurried) return usual(edit, hurried);
    answerTo = (...request) => ((window.askedAgain = true), usual(...request));
    const reply = await usual(edit, hurried);
    await new Promise((resume) => {
      window.release = () => (resume(), new Promise((done) => setTimeout(done)));
    });
    return reply;
  };
}"""


@pytest.mark.parametrize("is_hurried", [False, True])
def test_a_late_answer_never_replaces_a_newer_one(play, is_hurried):
    page = play("--dataset belt")
    page.evaluate(HOLD_BACK, is_hurried)
    page.select_option("#source", "xor")
    page.wait_for_function("() => 'release' in window")
    page.select_option("#source", "and")
    if is_hurried:  # edits take turns
        assert not page.evaluate("window.askedAgain")
    else:  # but an edit does not wait for a whole run
        settled(page)
    page.evaluate("release()")
    assert headline(page) == "Converged after 18 updates"


def test_points_survive_a_bad_request_a_reload_and_a_stopped_server(play):
    page = play("--dataset belt")
    drag_cloud_to_origin(page)
    points = drawn(settled(page), "class +1")
    page.evaluate("applyEdit({kind: 'delete', row: 99})")
    assert "row must be" in settled(page).inner_text("#problem")
    page.reload()
    assert count_in(headline(page)) == 1 and (drawn(page, "class +1") == points).all()

    page.server.terminate()
    page.server.wait()
    page.click("#fit")
    page.get_by_text("server has stopped").wait_for()
    with served(f"--dataset belt --port {re.search(r':([0-9]+)/', page.url)[1]}") as (address, _):
        page.goto(address)
        assert count_in(headline(page)) == 1


@needs_chinese
def test_ones_own_table_in_chinese(play):
    Path("零件.csv").write_text("宽,<重>,类\n1,2,<b>\n3,1,好\n", "utf-8")
    page = play("--data 零件.csv --lang zh")
    assert "收敛" in headline(page) and page.inner_text("#add-negative") == "▲ <b>"
    shown = page.inner_text("body").replace(page.inner_text("#command"), "")
    assert english_in(shown) == ["Ctrl", "Del"]
    assert pv.load_table(saved(page, "table")).feature_names == ("宽", "<重>")

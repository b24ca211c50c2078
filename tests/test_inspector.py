"""The page in real browsers, checked against Python."""

import re
from pathlib import Path

import numpy as np
import pytest

import perceptron_viz as pv
from perceptron_viz.web import steps
from tests.helpers import run

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


@pytest.fixture
def inspect(visit):
    def open_inspector(history, fragment="", width=1280, **options):
        pv.inspector(history, **options).save("page.html")
        page = visit("page.html", fragment, width, has_touch=width < 500)
        page.wait_for_selector("body[data-ready]")
        return page

    return open_inspector


def numbers(text):
    return [int(found.replace(",", "")) for found in re.findall(r"\d+(?:,\d{3})*", text)]


def step(page):
    return numbers(page.inner_text("#step"))[0]


def after(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return step(page)


def points(page, mark, picture=0):
    paths = page.locator(f'[data-picture="{picture}"] path[data-mark="{mark}"]')
    found = re.findall(r"[ML](-?[\d.]+),(-?[\d.]+)", paths.last.get_attribute("d"))
    return np.array(found, dtype=float)


def column(page, body, index):
    texts = page.locator(f"#{body} td:nth-child({index})").all_text_contents()
    return [float(text) for text in texts if text]


def check_numbers(page, update):
    def near(values):
        return pytest.approx(values, rel=1e-5)

    assert column(page, "weights", 2) == near([*update.x, 1])
    assert column(page, "weights", 3) == near([*update.w_before, update.b_before])
    assert column(page, "weights", 4) == near([*update.w_change, update.b_change])
    assert column(page, "weights", 6) == near([*update.w, update.b])
    assert column(page, "outcomes", 3) == near([update.score_before, update.errors_before])
    assert column(page, "outcomes", 6) == near([update.score_after, update.errors])
    assert page.inner_text("#culprit").lower().startswith(update.row_name)
    for name, rows in ("fixed", update.fixed), ("broke", update.broke):
        assert numbers(page.inner_text(f"#{name}"))[: min(12, len(rows))] == list(rows[:12])


def is_on_screen(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= 800


def test_the_belt_page_holds_every_update(inspect, belt):
    page = inspect(belt, "#update=23317")
    assert Path("page.html").stat().st_size <= 3_000_000
    assert page.is_hidden("#window")
    assert page.inner_text("#headline").startswith("At the end of the run: Converged")
    for keys, expected in [
        ([], 23_317),
        (["ArrowRight"], 23_318),
        (["Shift+ArrowLeft"], 23_308),
        (["End"], 29_870),
    ]:
        assert after(page, *keys) == expected
        check_numbers(page, belt[expected - 1])
    assert after(page, "g", *"454", "Enter", "ArrowLeft") == 453
    page.wait_for_function("() => location.hash === '#update=453'")


def test_the_line_and_the_arrow_are_where_python_puts_them(inspect, belt):
    page = inspect(belt, "#update=0")
    rings = [points(page, "wrong", picture) for picture in (0, 1)]  # at the start, every row
    wide, close = (
        np.linalg.lstsq(np.column_stack([at, np.ones(8)]), belt.data.X, rcond=None)[0]
        for at in rings
    )

    def distance(mark, update):
        (w, b), ends = belt.state(update), np.column_stack([points(page, mark, 1), [1, 1]]) @ close
        return np.abs(ends @ w + b).max() / np.linalg.norm(close[:2] @ w)

    after(page, "g", *"23317", "Enter")
    assert distance("boundary", 23_317) < 0.5
    assert points(page, "culprit", 1)[0] == pytest.approx(rings[1][belt.rows[23_316]])
    along, w = np.diff(points(page, "w")[:2], axis=0)[0] @ wide[:2], belt.state(23_317)[0]
    assert along / np.hypot(*along) == pytest.approx(w / np.hypot(*w), abs=0.02)
    after(page, "o")
    assert distance("other", 23_317) < 0.5


def test_jumps(inspect, belt):
    page, epochs, rows = inspect(belt, "#update=20000"), belt["epoch"], belt["misclassified_idx"]
    at = after(page, "e")
    assert at == np.argmax(epochs > epochs[19_999]) + 1
    assert after(page, "n") == at + 1 + np.argmax(rows[at:] == rows[at - 1])
    assert after(page, "p") == at
    assert belt.best_step(step(page)) == after(page, "b")
    after(page, "+", "+", "+")
    ends = [int(page.get_attribute("#scrubber", end)) for end in ("min", "max")]
    assert ends[0] <= step(page) <= ends[1] < ends[0] + 500


def test_go_to_and_the_address_take_numbers_as_people_type_them(inspect, belt):
    page = inspect(belt, "#update=29,870")
    assert step(page) == 29_870
    assert after(page, "g", *"1,200", "Enter") == 1200
    for typed in "999999", "12.5", "-3", "abc":
        assert after(page, "g", *typed, "Enter") == 1200
        assert "no such update" in page.inner_text("#message")
    assert after(page, "g", *"77", "Escape") == 1200
    assert page.input_value("#goto") == "1200"
    page.fill("#goto", "12345678")
    assert page.eval_on_selector("#goto", "box => box.scrollWidth <= box.clientWidth")


TICKS = """() => {
  const timers = new Map();
  let now = 0, last = 0;
  window.setTimeout = (act, wait) => (timers.set(++last, { act, due: now + wait }), last);
  window.setInterval = (act, wait) => (timers.set(++last, { act, due: now + wait, wait }), last);
  window.clearInterval = (id) => timers.delete(id);
  window.pass = (milliseconds) => {
    for (const end = now + milliseconds; now < end; ) {
      now += 10;
      for (const [id, timer] of [...timers].filter(([, each]) => each.due <= now)) {
        if (timer.wait) timer.due += timer.wait;
        else timers.delete(id);
        timer.act();
      }
    }
  };
}"""


def test_space_plays_after_a_click_and_the_address_changes_slowly(inspect, belt):
    page = inspect(belt)
    page.wait_for_function("() => location.hash !== ''")
    page.evaluate(TICKS)
    page.evaluate("() => { window.writes = 0; history.replaceState = () => window.writes++; }")
    page.evaluate("() => { document.getElementById('rate').value = 10; }")
    page.click("#forward")
    assert (after(page, " "), page.get_attribute("#play", "aria-pressed")) == (2, "true")
    page.evaluate("pass(10000)")
    assert step(page) == 102
    assert 10 < page.evaluate("writes") < 50


@pytest.mark.parametrize("window", [None, "22:40"])
def test_playing_reversing_and_looping_a_lap(inspect, window):
    history = run(pv.datasets.xor(), order="restart", max_updates=40)
    page, lead_in = inspect(history, updates=window), pv.diagnose(history).cycle_lead_in
    lap = after(page, "c") - 1
    assert (lap - lead_in) % 4 == 0
    assert lap == lead_in or 21 <= lap < 25
    page.evaluate(TICKS)

    def watch(key, count):
        page.keyboard.press(key)
        return [page.evaluate("pass(500)") or step(page) - lap for _ in range(count)]

    assert watch("l", 6) == [2, 3, 4, 1, 2, 3]
    assert watch(" ", 3) == [4, 5, 6]
    assert watch("r", 2) == [5, 4]
    assert watch("r", 2) == [4, 4]


def test_xor_says_that_zero_is_wrong_and_when_the_lap_closes(inspect, xor):
    page = inspect(xor)
    assert "scored 0, which counts as wrong" in page.inner_text("#culprit")
    assert page.is_hidden("#lap")
    after(page, "End")
    assert "lap has closed" in page.inner_text("#lap")


def test_a_chosen_row_has_its_nearest_updates_and_ties_are_counted(inspect):
    page = inspect(run(pv.datasets.textbook()), "#update=0")
    box, (x, y) = page.locator("#picture").bounding_box(), points(page, "wrong")[2]
    page.mouse.click(box["x"] + x * box["width"] / 760, box["y"] + y * box["width"] / 760)
    assert page.locator("#nearest button").all_inner_texts() == ["2", "3", "4", "6", "7"]
    assert after(page, "n", "n", "n") == 4
    assert "w = 0, so there is no line" in page.inner_text("#note")

    history = run(pv.datasets.noisy(), max_epochs=30)
    page, counts = inspect(history), np.sort(history.alpha())[::-1]
    page.click("#rows summary")
    assert f"and {(counts[10:] == counts[9]).sum()} more with {counts[9]}" in page.inner_text(
        "#ranking"
    )
    page.click("#ranking button")
    own = np.flatnonzero(history.rows == history.alpha().argmax()) + 1
    assert numbers(" ".join(page.locator("#nearest button").all_inner_texts())) == list(own[:9])
    after(page, "End")
    assert numbers(" ".join(page.locator("#nearest button").all_inner_texts())) == list(own[-9:])
    assert after(page, "p") == own[own < len(history)][-1]


def test_rows_that_undo_each_other(inspect):
    history = run(pv.datasets.noisy(), max_epochs=30)
    page = inspect(history)
    after(page, "u")
    heading, first, *_, chosen = page.inner_text("#chosen").splitlines()
    (late,), (one, other, there, back), rows = (
        numbers(heading),
        numbers(first),
        numbers(chosen)[:-1],
    )
    updates = list(history[-late:])
    assert there == sum(u.misclassified_idx == one and other in u.broke for u in updates) > 5
    assert back == sum(u.misclassified_idx == other and one in u.broke for u in updates)
    theirs = np.flatnonzero(np.isin(history.rows, rows)) + 1
    assert [after(page, "n") for _ in range(4)] == list(theirs[theirs > 1][:4])
    assert len(points(page, "chosen")) == len(rows)


@pytest.mark.parametrize(("name", "said"), [("iris", "differs from"), ("belt", "breaks the rule")])
def test_a_missing_bias_update_is_named_beside_the_update(inspect, name, said):
    data = pv.datasets.load(name)
    unbiased = run(data, bias=False, max_epochs=20)
    page = inspect(pv.import_run(data, w=unbiased["w"], b=unbiased["b"]), "#update=3")
    assert after(page, "f") == 1
    assert said in page.inner_text("#finding")
    assert "the bias update is missing" in page.inner_text("#finding")
    assert (column(page, "weights", 4)[-1], column(page, "weights", 5)[-1]) == (0, data.y[0])
    assert not page.inner_text("#headline").startswith("At the end")
    assert all(is_on_screen(page, each) for each in ("#picture", "#forward", "#finding", "#sums"))
    assert after(page, "f") == 2


def test_a_window_shows_the_real_pocket_and_says_what_is_sampled(inspect):
    history = run(pv.datasets.noisy(size=20_000), pocket=True, max_updates=3000)
    page = inspect(history, "#update=2600", updates="2500:")
    best = history.best_step(2600)
    assert best < 2499
    assert numbers(page.inner_text("#pocket")) == [best, history.errors[best]]
    after(page, "b")
    assert "outside this page" in page.inner_text("#message")
    worst = 2499 + int(history.errors[2499:].argmax())
    after(page, "g", *str(worst), "Enter")
    rings = len(points(page, "wrong"))
    assert f"a sample of {rings:,} of the {history.errors[worst]:,} wrong" in page.inner_text(
        "#note"
    )
    assert f"to {history.errors[worst]:,}" in page.get_attribute("#trace", "aria-label")


def test_in_many_features_every_wrong_or_chosen_row_is_drawn_on_its_side(inspect):
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 5))
    history = run(X, X[:, 0] + X[:, 1] > 0.2)
    page, update = inspect(history, "#update=40"), history[39]
    level, scores = points(page, "boundary")[0, 1], X @ update.w + update.b
    assert len(points(page, "wrong")) == update.errors
    page.click("#rows summary")
    for row in 1234, int(scores.argmin()):
        page.fill("#pick", str(row))
        page.press("#pick", "Enter")
        assert (points(page, "chosen")[0, 1] < level) == (scores[row] > 0)


@pytest.mark.parametrize("width", [360, 390, 900, 1280])
def test_no_number_or_name_is_cut_or_overprinted(inspect, width):
    names = [f"a long name of a measured quantity, number {index}" for index in (1, 2)]
    X = pv.datasets.belt().X * -1234.5678e-9
    page = inspect(
        run(pv.make_dataset(X, pv.datasets.belt().y, feature_names=names), max_epochs=9),
        "#update=7",
        width,
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    cut = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth + 1).length"
    assert page.eval_on_selector_all("#sums, #sums th, #sums td", cut) == 0
    assert all(name in page.inner_text("#weights") for name in names)
    assert all(is_on_screen(page, each) for each in ("#picture", "#forward", "#weights"))


# A whole gesture at once, with the box measured once, so that nothing can come between its events.
FINGER = """(box, events) => {
  const { left, top } = box.getBoundingClientRect();
  for (const [kind, x, y] of events) {
    const at = { clientX: left + x, clientY: top + y, buttons: 1, pointerType: "touch" };
    box.dispatchEvent(new PointerEvent(`pointer${kind}`, at));
  }
}"""


def test_on_a_phone_a_swipe_scrolls_and_only_a_tap_or_a_drag_moves(inspect, belt, browser):
    def after_gesture(*events):
        page.eval_on_selector("#trace-box", FINGER, events)
        return step(page)

    page = inspect(belt, "#update=454", 390)
    is_chromium = browser.browser_type.name == "chromium"
    (page.tap if is_chromium else page.click)("#forward")  # Playwright cannot tap in Firefox
    assert step(page) == 455
    page.click("#trace-box", button="right")
    assert after_gesture(("down", 250, 80), ("move", 252, 60), ("cancel", 252, 60)) == 455
    dragged = after_gesture(("down", 20, 80), ("move", 177, 84), ("up", 177, 84))
    assert dragged == pytest.approx(15_000, abs=800)
    tapped = after_gesture(("down", 2, 60), ("up", 2, 60))
    assert tapped < 400

    # Only Chromium can be given a real swipe. It comes last, since the page glides on after it.
    if is_chromium:
        box, touch = page.locator("#trace").bounding_box(), page.context.new_cdp_session(page)
        scrolled = page.evaluate("scrollY")
        for kind, up in ("Start", 0), ("Move", 20), ("Move", 60), ("End", None):
            fingers = [] if up is None else [{"x": 250, "y": box["y"] + 80 - up}]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        page.wait_for_function("before => scrollY > before", arg=scrolled)
        assert step(page) == tapped


def test_the_theme_switches(inspect):
    page = inspect(run(pv.datasets.digits01()), "#update=5", theme="dark")
    backgrounds = []
    for _ in range(2):
        backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        after(page, "t")
    assert backgrounds == ["rgb(20, 23, 28)", "rgb(255, 255, 255)"]


def test_every_left_out_line_is_listed_with_its_reason(inspect):
    lines = [f"{i},{'' if i % 2 else i},{'ab'[i > 20]}" for i in range(40)]
    Path("table.csv").write_text("\n".join(["u,v,kind", *lines]))
    page = inspect(run(pv.load_table("table.csv", features="u,v")))
    page.click("#rows summary")
    assert numbers(page.inner_text("#left-out")) == list(range(3, 42, 2))
    page.fill("#pick", "39")
    page.press("#pick", "Enter")
    assert page.inner_text("#message") == "That line was left out: no value for v."


def test_a_long_run_says_which_window_it_holds(inspect, belt, monkeypatch):
    monkeypatch.setattr(steps, "MOST_UNPACKED_BYTES", 20_000)
    page = inspect(belt, "#update=5", updates="1000:")
    assert re.search(r"updates 1,000 to 1,\d+ of 29,870.*--updates", page.inner_text("#window"))
    assert "outside this page" in page.inner_text("#message")
    check_numbers(page, belt[after(page, "End") - 1])


def test_names_stay_text(inspect):
    names = ["</script><b>x</b>", "{{script}}", "<!--", "&amp;"]
    data = pv.make_dataset(
        [[1, 2], [2, 1]], [0, 1], name=names[0], feature_names=names[:2], class_names=names[2:]
    )
    text = inspect(run(data)).inner_text("body")
    assert all(name in text for name in names)


def test_a_run_with_no_updates(inspect):
    page = inspect(run([[1], [-1]], [1, 0], initial_w=[1]))
    for key in "ArrowRight", "e", "n", "b", " ", "+":
        page.keyboard.press(key)
    assert page.inner_text("#step") == "No updates"


def test_display_in_a_real_kernel(visit):
    import nbclient  # here, since these two cannot be loaded under Wine
    import nbformat

    cells = [
        "import perceptron_viz as pv\nfit = lambda d: pv.ObservablePerceptron().fit(d).history",
        "pv.inspector(fit(pv.datasets.xor()))",
        "pv.inspector(fit(pv.datasets.and_()))",
        "pv.animate(fit(pv.datasets.belt()), frames=12)",
        "pv.plot_cycle(fit(pv.datasets.xor()))",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.NotebookClient(notebook).execute()
    *shown, plot = (cell.outputs[0].data for cell in notebook.cells[1:])
    assert "image/png" in plot
    Path("notebook.html").write_text(
        "<meta charset=utf-8>" + "".join(d["text/html"] for d in shown), "utf-8"
    )
    page = visit("notebook.html")
    first, second = page.frames[1:]
    for frame in first, second:
        frame.wait_for_selector("body[data-ready]")
    second.click("#last")
    assert (step(first), step(second)) == (1, 18)
    assert page.locator(".perceptron-viz-hint").first.is_hidden()
    page.evaluate("document.querySelectorAll('iframe, style').forEach(each => each.remove())")
    assert "not trusted" in page.inner_text("body")  # as an untrusted notebook leaves it
    assert page.evaluate("document.querySelector('img').naturalWidth") == 1280
    assert "Converged after 29,870" in page.get_attribute("img", "alt")

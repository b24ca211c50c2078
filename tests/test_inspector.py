"""The page in a real browser, checked against Python."""

import re
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest

import perceptron_viz as pv
from perceptron_viz.web import inspector
from tests.helpers import run


@pytest.fixture
def inspect(visit):
    def open_inspector(history, fragment="", width=1280, color_scheme="light", **options):
        pv.inspector(history, **options).save("page.html")
        page = visit("page.html", fragment, width, color_scheme=color_scheme)
        page.wait_for_selector("body[data-ready]")
        return page

    return open_inspector


def step(page):
    return int(re.search(r"[\d,]+", page.inner_text("#step"))[0].replace(",", ""))


def after(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return step(page)


def points(page, mark):
    path = page.get_attribute(f'[data-mark="{mark}"]', "d")
    return np.array(re.findall(r"[ML](-?[\d.]+),(-?[\d.]+)", path), dtype=float)


def check_numbers(page, update):
    def column(body, index):
        return [
            float(text) for text in page.locator(f"#{body} td:nth-child({index})").all_inner_texts()
        ]

    assert column("weights", 2) == pytest.approx([*update.x, 1])
    assert column("weights", 3) == pytest.approx([*update.w_before, update.b_before])
    assert column("weights", 4) == pytest.approx([*update.w_change, update.b_change])
    assert column("weights", 5) == pytest.approx([*update.w, update.b])
    assert column("outcomes", 3) == pytest.approx([update.score_before, update.errors_before])
    assert column("outcomes", 5) == pytest.approx([update.score_after, update.errors])
    assert page.inner_text("#culprit").startswith(update.row_name)
    for name, rows in ("fixed", update.fixed), ("broke", update.broke):
        assert list(map(int, re.findall(r"\d+", page.inner_text(f"#{name}"))))[:12] == list(
            rows[:12]
        )


def test_the_belt_page_holds_every_update(inspect, belt):
    page = inspect(belt, "#update=23317")
    assert Path("page.html").stat().st_size <= 3_000_000
    assert page.is_hidden("#window")
    for keys, expected in [
        ([], 23_317),
        (["ArrowRight"], 23_318),
        (["Shift+ArrowLeft"], 23_308),
        (["End"], 29_870),
    ]:
        assert after(page, *keys) == expected
        check_numbers(page, belt[expected - 1])
    assert after(page, "g", *"454", "Enter", "ArrowLeft") == 453
    page.wait_for_url("**#update=453")


def test_the_line_is_where_python_puts_it(inspect, belt):
    page = inspect(belt, "#update=0")
    on_page = points(page, "1.errors")  # at the start every row is ringed
    to_data = np.linalg.lstsq(np.column_stack([on_page, np.ones(8)]), belt.data.X, rcond=None)[0]

    def distance(mark, update):
        (w, b), ends = belt.state(update), np.column_stack([points(page, mark), [1, 1]]) @ to_data
        return np.abs(ends @ w + b).max() / np.linalg.norm(to_data[:2] @ w)

    after(page, "g", *"23317", "Enter")
    assert distance("1.boundary", 23_317) < 0.5
    assert distance("0.other", 23_316) > 5  # the overview has another scale
    assert points(page, "1.culprit")[0] == pytest.approx(on_page[belt.rows[23_316]])
    after(page, "o")
    assert distance("1.other", 23_317) < 0.5


def test_jumps(inspect, belt):
    page, epochs, rows = inspect(belt, "#update=20000"), belt["epoch"], belt["misclassified_idx"]
    at = after(page, "e")
    assert at == np.argmax(epochs > epochs[19_999]) + 1
    assert after(page, "n") == at + 1 + np.argmax(rows[at:] == rows[at - 1])
    assert belt.best_step(step(page)) == after(page, "b")
    after(page, "+", "+", "+")
    ends = [int(page.get_attribute("#scrubber", end)) for end in ("min", "max")]
    assert ends[0] <= step(page) <= ends[1] < ends[0] + 500


def test_playing_reversing_and_looping_a_period(inspect):
    history = run(pv.datasets.xor(), order="restart", max_updates=40)
    page, lead_in = inspect(history), pv.diagnose(history).cycle_lead_in
    assert after(page, "c") == lead_in + 1
    page.clock.install()
    page.clock.pause_at(4_000_000_000)

    def watch(key, count):
        page.keyboard.press(key)
        return [page.clock.run_for(500) or step(page) - lead_in for _ in range(count)]

    assert watch("l", 6) == [2, 3, 4, 1, 2, 3]
    assert watch(" ", 3) == [4, 5, 6]
    assert watch("r", 2) == [5, 4]
    assert watch("r", 2) == [4, 4]


def test_clicking_a_point_shows_when_it_was_the_culprit(inspect):
    history = run(pv.datasets.textbook())
    page = inspect(history, "#update=0")
    box, (x, y) = page.locator("#picture").bounding_box(), points(page, "0.errors")[2]
    page.mouse.click(box["x"] + x * box["width"] / 680, box["y"] + y * box["width"] / 680)
    assert page.locator("#picked-steps button").all_inner_texts() == ["2", "3", "4", "6", "7"]
    assert page.locator("#ranking button").all_inner_texts() == ["row 2: 5", "row 0: 2"]
    assert (after(page, "n", "n", "n"), page.text_content("#note")) == (
        4,
        "w = 0, so there is no line",
    )


def test_many_features_on_a_dark_phone(inspect):
    history = run(pv.datasets.digits01())
    page = inspect(history, "#update=5", width=360, color_scheme="dark")
    check_numbers(page, history[4])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert len(points(page, "0.errors")) == history[4].errors
    backgrounds = []
    for _ in range(2):
        backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        after(page, "t")
    assert backgrounds == ["rgb(20, 23, 28)", "rgb(255, 255, 255)"]


def test_a_long_run_says_which_window_it_holds(inspect, belt, monkeypatch):
    monkeypatch.setattr(inspector, "MOST_UNPACKED_BYTES", 20_000)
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
    assert page.evaluate("document.querySelector('img').naturalWidth") == 1280
    assert "Converged after 29,870" in page.get_attribute("img", "alt")

"""The inspector's sentences are put together in the browser, so they are checked there."""

import numpy as np
import pytest

import perceptron_viz as pv
from tests.claims import scenes
from tests.claims.checks import numbers
from tests.claims.oracle import Run
from tests.helpers import run
from tests.test_audit import student_log

MOST_STEPS = 14
READ = """() => {
  const text = (id) => document.getElementById(id).textContent.replaceAll("\\u00a0", " ");
  const ids = ["step", "culprit", "lap", "pocket", "note"];
  return Object.fromEntries(ids.map((id) => [id, text(id)]));
}"""


def opened(visit, history, step):
    pv.inspector(history).save("page.html")
    page = visit("page.html", f"#update={step}")
    page.wait_for_selector("body[data-ready]")
    return page


def counted(count, noun):
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def check_update(said, r, step):
    row = r.rows[step - 1]
    was_wrong, is_wrong = r.wrong(step - 1)[row], r.wrong(step)[row]
    was = "was within the margin." if not was_wrong else "was wrong."
    if was_wrong and r.scores(step - 1)[row] == 0:
        was = "scored 0, which counts as wrong."
    now = f"It is {'still' if was_wrong == is_wrong else 'now'} {'wrong' if is_wrong else 'right'}."
    assert said["culprit"].startswith(f"Row {r.data.row_ids[row]}")
    assert said["culprit"].endswith(f"y = {'−+'[int(r.y[row] > 0)]}1, {was} {now}")
    assert said["step"] == f"Update {step} of {r.updates:,}, epoch {r.update_epochs[step - 1]}"
    if said["lap"]:
        period = int(said["lap"].split(" were ")[1].split()[0])
        assert np.allclose(r.weights(step), r.weights(step - period))
        assert not r.is_finished


def check_state(said, r, step):
    assert ("w = 0" in said["note"]) == (not r.weights(step)[:-1].any())
    assert "out of view" not in said["note"] or np.ptp(np.sign(r.scores(step))) == 0
    assert ("Rings" in said["note"]) == bool(r.errors(step))
    assert "the pocket" not in said["note"] or r.settings.pocket
    assert "the average" not in said["note"] or r.settings.averaged
    if r.settings.pocket:
        errors = [r.errors(each) for each in range(step + 1)]
        best = f"update {np.argmin(errors)}, with {counted(min(errors), 'error')}."
        assert said["pocket"].endswith(best)


@pytest.mark.parametrize(
    "name", [*range(8), "xor", "pocket and margin", "textbook, averaged", "nothing to learn"]
)
def test_each_step_of_the_inspector_is_told_truly(visit, name):
    r = Run(scenes.CHOSEN[name]() if name in scenes.CHOSEN else scenes.seeded(name))
    page = opened(visit, r.history, 0)
    said = page.evaluate(READ)
    assert said["step"] == ("Before update 1" if r.updates else "No updates")
    assert said["culprit"].startswith(f"{r.errors(0)} of {counted(len(r.y), 'row')} wrong.")
    check_state(said, r, 0)
    for step in range(1, min(r.updates, MOST_STEPS) + 1):
        page.keyboard.press("ArrowRight")
        said = page.evaluate(READ)
        check_update(said, r, step)
        check_state(said, r, step)

    caused = dict(zip(r.data.row_ids, np.bincount(r.rows, minlength=len(r.y)), strict=True))
    ranked = page.locator("#ranking button").all_text_contents()
    for text in ranked:
        assert int(text.split(": ")[1].replace(",", "")) == caused[int(text.split()[1].strip(":"))]
    assert bool(ranked) == bool(r.updates)


def test_a_jump_is_refused_only_where_there_is_nowhere_to_go(visit):
    r = Run(run(pv.datasets.textbook()))
    for step, row in enumerate(r.rows, 1):
        page = opened(visit, r.history, step)
        for key, can_jump, refusal in [
            ("e", r.update_epochs[-1] > r.update_epochs[step - 1], "No later epoch"),
            ("n", row in r.rows[step:], "No later update"),
            ("p", row in r.rows[: step - 1], "No earlier update"),
        ]:
            page.evaluate("step => go(step)", step)
            page.keyboard.press(key)
            assert page.inner_text("#message").startswith(refusal) != can_jump
    page.click("#rows summary")
    page.click("#ranking button")
    assert page.inner_text("#chosen") == f"Chosen: row 2 (C), with {r.rows.count(2)} updates."


def test_rows_that_were_not_trained_on_are_listed_under_their_own_reason(visit):
    data = pv.datasets.outlier().without_outliers().holding_out(0.05)
    listed = opened(visit, run(data), 0).locator("#left-out li").all_text_contents()
    assert [(text.split(":")[0], numbers(text).tolist()) for text in listed] == [
        ("Left out (an outlier)", data.removed_ids.tolist()),
        ("Left out (held out for testing)", data.test.row_ids.tolist()),
    ]


def test_a_step_of_a_log_names_its_entry_and_no_row_that_it_cannot_know(visit):
    log = student_log(scenes.BELT, every_visit=True)
    changed = np.flatnonzero(np.diff([0, *log["b"]])) + 1
    page = opened(visit, pv.import_run(scenes.BELT, log), 3)
    assert changed[2] > 3
    assert page.inner_text("#step").endswith(f"log entry {changed[2]}")
    page = opened(visit, scenes.CHOSEN["a log of epochs, in vain"](), 1)
    assert "no one row" in page.inner_text("#culprit")
    assert page.inner_text("#step").startswith("Step 1 of 4")
    assert "epoch" not in page.inner_text("#step") and page.is_hidden("#epoch")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#step") == "Before step 1"
    assert (
        opened(visit, pv.import_run(scenes.BELT, [-1, 0, 25]), 0).inner_text("#step") == "No steps"
    )

import functools
import re
from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptron_viz as pv
from perceptron_viz.words.language import language_for
from perceptron_viz.words.messages import message, say
from tests.helpers import ROOT, run


@functools.cache
def belt_until(updates):
    return run(pv.datasets.belt(), max_updates=updates)


def seconds_of_each_caption(frames):
    groups = groupby(frames, key=lambda frame: frame.caption.text)
    return [sum(frame.milliseconds for frame in group) / 1000 for _, group in groups]


@given(st.sampled_from([1, 2, 7, 20, 21, 99, 3000]), st.integers(1, 700))
def test_any_run_is_told_in_order_to_its_end_within_its_frames(updates, budget):
    frames = pv.animate(belt_until(updates), frames=budget).storyboard.frames
    counts = [frame.update for frame in frames]
    assert len(frames) == budget if updates > 20 else len(frames) <= budget
    assert (counts, counts[-1], frames[-1].phase) == (sorted(counts), updates, "closing")
    assert all(frame.milliseconds >= 20 and frame.milliseconds % 10 == 0 for frame in frames)
    assert min(seconds_of_each_caption(frames)) >= 1.5


@pytest.mark.parametrize("name", pv.datasets.BY_NAME)
@pytest.mark.parametrize("is_race", [False, True])
def test_default_films_move_smoothly_and_can_be_read(name, is_race):
    data = pv.datasets.load(name)
    runs = [run(each, max_updates=40_000) for each in [data, data.centred()][: 1 + is_race]]
    frames = [f for f in pv.animate(runs).storyboard.frames if f.phase != "return"]
    assert min(seconds_of_each_caption(frames)) >= 1.5
    for before, after in pairwise(frames):
        for old, new in zip(before.moments, after.moments, strict=True):
            assert abs(new.zoom - old.zoom) < 0.1
            assert abs(new.shown - old.shown) < 0.25
            if old.target == new.target is not None:
                assert abs(new.swing - old.swing) < 0.15
            if 0 < old.swing < 1 or 0 < old.carry < 1:
                assert before.milliseconds == 40


@pytest.mark.parametrize("speed", [0.4, 0.9, 1.7, 4])
def test_speed_changes_the_time_but_not_the_frame_rate(speed):
    usual, changed = (pv.animate(belt_until(3000), speed=each) for each in (1, speed))
    assert changed.seconds - 5 == pytest.approx((usual.seconds - 5) / speed, rel=0.1)
    fast = [frame.milliseconds for frame in changed.storyboard.frames if frame.phase == "fast"]
    assert sorted(fast)[-3] <= 40


def test_a_window_tells_each_of_its_updates(belt):
    frames = pv.animate(belt, updates="100:120").storyboard.frames
    mistakes = {frame.update: frame.moments[0] for frame in frames if frame.phase == "mistake"}
    assert [moment.step + 1 for moment in mistakes.values()] == list(range(100, 121))
    assert [m.culprit for m in mistakes.values()] == belt["misclassified_idx"][99:120].tolist()
    assert frames[-1].caption.text.startswith("After update 120")


def test_a_film_can_open_on_its_answer(cli, belt):
    animation = pv.animate(belt, answer_first=True, frames=30, size=(320, 180))
    assert len(animation) == 30
    assert (animation.frame(0) == animation.frame(-1)).all()
    assert cli("animate --dataset and --answer-first --panels boundary,errors --frames 4")[0] == 0


def test_every_key_in_the_code_is_in_the_catalogue_and_users_text_stays_text():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "perceptron_viz").rglob("*.py"))
    keys = language_for("en").entries.keys()
    sections = "|".join({key.split(".")[0] for key in keys})
    used = set(re.findall(rf'"((?:{sections})\.[a-z_.]+)"', source))
    assert len(used) > 100
    groups = {key.rpartition(".")[0] for key in keys}
    assert used - keys - groups == set()
    said = message("mistake.wrong_side", point="{x}", own="a-1", other=-1.5)
    assert say(said, typeset=True) == "{x} (a-1) is on the −1.5 side."
    assert [str(message("count.update", count=n)) for n in (1, 1200)] == [
        "1 update",
        "1,200 updates",
    ]


@pytest.mark.parametrize("last", [40, 498, 499, 5000])
@pytest.mark.parametrize("options", [{}, {"speed": 0.2}, {"answer_first": True}])
def test_a_default_gif_has_at_most_1000_frames(belt, last, options):
    assert len(pv.animate(belt, updates=(1, last), **options)) <= 1000


def test_other_formats_tell_every_update_of_a_long_window(belt):
    frames = pv.animate(belt, "end.png", updates=(1, 600), size=(320, 180)).storyboard.frames
    assert {frame.update for frame in frames if frame.phase == "result"} == set(range(1, 601))

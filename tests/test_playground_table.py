"""The playground's saved table and the command under it repeat the run on the page."""

import json
import shlex
from pathlib import Path

import pytest

import perceptron_viz as pv
from perceptron_viz.cli.next_command import command_line
from perceptron_viz.draw.style import Style
from perceptron_viz.learn.settings import Settings
from perceptron_viz.playground.replies import Playground
from perceptron_viz.playground.state import switches_for

POINTS = [[45001, 3, -1], [45002, 4, 1], [45003, 1, -1], [45004, 7, 1]]


def saved_and_repeated(cli, features=("w", "h"), classes=("a", "b")):
    """The saved table's lines, once its command has made the run that the page shows."""
    X, y = [row[:2] for row in POINTS], [row[2] for row in POINTS]
    data = pv.make_dataset(X, y, feature_names=features, class_names=classes)
    switches = switches_for(Settings(), "centred", "none")
    style, quote = Style.of("light", None), lambda run: command_line("diagnose", run)
    playground = Playground(data, Settings(), switches, style, False, quote)
    state = {"source": "own", "points": POINTS, "switches": switches, "view": [[0, 0], [8, 8]]}
    Path("points.csv").write_bytes(playground.table({"state": state}))
    words = shlex.split(playground.steps({"state": state})["command"])
    status, printed, said = cli(" ".join(words[words.index("diagnose") :]), "--json")
    assert status == 0, said
    shown = pv.ObservablePerceptron().fit(data.centred())
    assert json.loads(printed)["w"] == shown.w.tolist()
    return Path("points.csv").read_text("utf-8-sig").splitlines()


@pytest.mark.parametrize("first", ["index", "ID", "编号", "date", "class", "h", "a, b", "", "# n"])
def test_a_name_that_a_reader_would_leave_out_is_kept(cli, first):
    assert first in saved_and_repeated(cli, [first, "h"])[0]


@pytest.mark.parametrize("features", [("1", "0"), ("0", "0"), ("2", "3"), ("a;1", "b|2"), ("", "")])
def test_names_that_look_like_something_else(cli, features):
    saved_and_repeated(cli, features)


@pytest.mark.parametrize(
    "classes",
    [("B", "a"), ("z", "a"), ("NA", "EU"), ("?", "ok"), ("Ok", "ok"), ("1", "1.0"), ("=a", "=b")],
)
def test_classes_that_would_be_read_in_another_way(cli, classes):
    lines = saved_and_repeated(cli, classes=classes)
    assert lines[0] == "w,h,class"
    assert ",=" not in lines[1]

"""What the playground answers to each request. It keeps nothing but its latest run."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_viz import datasets
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import checked_dataset
from perceptron_viz.data.shown import class_label, name_label
from perceptron_viz.draw.style import Style
from perceptron_viz.errors import PerceptronVizError, choice
from perceptron_viz.explain import causes, report
from perceptron_viz.explain.diagnosis import Diagnosis, diagnose
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.training import train
from perceptron_viz.playground.edits import edited, loaded
from perceptron_viz.playground.overview import as_trained, overview
from perceptron_viz.playground.state import SWITCHES, State, switched
from perceptron_viz.playground.table import FEATURE_COLUMNS, as_csv
from perceptron_viz.web.bundle import build_page
from perceptron_viz.web.inspector import inspector
from perceptron_viz.web.steps import run_for_page
from perceptron_viz.words.messages import message, translated

TABLE_FILE = "points.csv"
_BUILT_IN = ("belt", "xor", "and", "or", "textbook", "margin", "noisy", "outlier", "circles")
# Seconds. During a drag, only a run that is sure to end is worth waiting for.
_A_GLANCE, _A_WAIT, _LONGEST = 0.025, 0.25, 20.0

Request = dict[str, Any]
Quote = Callable[[dict[str, Any]], str | None]  # from a run's options to its command


class Playground:
    def __init__(
        self,
        data: Dataset | None,
        settings: Settings,
        switches: dict[str, str],
        style: Style,
        keeps_theme: bool,
        quote: Quote,
    ) -> None:
        self.style, self._keeps_theme = style, keeps_theme
        self._settings, self._quote = settings, quote
        self._sources = {"empty": _no_points()} | {name: datasets.load(name) for name in _BUILT_IN}
        self._latest: tuple[str, Diagnosis] | None = None
        self._start = loaded(self._source_for(data), self._sources, switches)
        # Options that do not suit the data are refused now, on the terminal.
        self.edit({"state": self._start.plain(), "edit": {"kind": "none"}, "hurried": True})

    def _source_for(self, data: Dataset | None) -> str:
        if data is None:
            return "empty"
        if data.features != 2:
            raise PerceptronVizError(
                f"The playground is a plane, but this data has {data.shape_in_words}. "
                "Choose two with --features A,B."
            )
        source = next((name for name in _BUILT_IN if self._is_source(data, name)), "own")
        if source == "own":
            self._sources = {"own": data} | self._sources
        return source

    def _is_source(self, data: Dataset, name: str) -> bool:
        source = self._sources[name]
        is_alike = (data.name, data.is_builtin) == (source.name, source.is_builtin)
        return (
            is_alike and np.array_equal(data.raw, source.raw) and np.array_equal(data.y, source.y)
        )

    def page(self) -> str:
        sources = {name: str(name_label(data)) for name, data in self._sources.items()}
        sources["empty"] = str(message("play.empty"))
        switches = {
            name: {each: str(translated(f"play.{name}", each)) for each in options}
            for name, options in SWITCHES.items()
        }
        start = {"state": self._start.plain(), "sources": sources, "switches": switches}
        title = str(message("play.title"))
        return build_page(title, start, self.style, keeps_theme=self._keeps_theme, can_edit=True)

    # The run

    def _data(self, state: State) -> Dataset:
        names = self._sources[choice("source", state.source, self._sources)]
        rows = np.arange(len(state.y))
        data = checked_dataset(
            state.X, state.y, names.feature_names, names.class_names, names.name, rows
        )
        data, lift = replace(data, is_builtin=names.is_builtin), state.switches["lift"]
        if not _has_both_classes(state):
            return data
        data = data.scaled(state.switches["scale"])
        return data if lift == "none" else data.lifted(lift)

    def _run(self, state: State, is_hurried: bool = False) -> Diagnosis:
        if not _has_both_classes(state):
            raise PerceptronVizError(str(message("play.needs_both")))
        key, latest = json.dumps(state.plain() | {"view": None}), self._latest
        if latest and latest[0] == key:
            return latest[1]
        data, settings = self._data(state), switched(self._settings, state.switches)
        found = diagnose(train(data, settings, seconds=_A_GLANCE if is_hurried else _LONGEST))
        if is_hurried and _is_cut(found) and found.separable:
            found = diagnose(train(data, settings, seconds=_A_WAIT))
        if not (is_hurried and _is_cut(found)):
            self._latest = key, found
        return found

    # Requests

    def edit(self, request: Request) -> dict[str, Any]:
        """The state after an edit, and its picture. If it is `hurried`, a slow run is cut short."""
        state = edited(State.of(request.get("state")), request.get("edit"), self._sources)
        is_hurried = bool(request.get("hurried"))
        found = self._run(state, is_hurried) if _has_both_classes(state) else None
        data = found.history.data if found else self._data(state)
        return {
            "state": state.plain(),
            "picture": overview(data, state.window, found),
            "classes": [str(class_label(data, sign)) for sign in (-1, 1)],
            "run": found and _in_words(found, is_hurried),
        }

    def steps(self, request: Request) -> dict[str, Any]:
        state = State.of(request.get("state"))
        found = self._run(state)
        cause = causes.cause(found)
        return {
            "run": run_for_page(found, window=as_trained(state.window, found.history.data)),
            "cause": str(cause or ""),
            "command": self._command(state) or "",
        }

    def table(self, request: Request) -> bytes:
        return as_csv(self._data(State.of(request.get("state"))).original)

    def film(self, request: Request) -> bytes:
        from perceptron_viz.animation import animate

        history = self._run(State.of(request.get("state"))).history
        with tempfile.TemporaryDirectory() as folder:
            animate(history, gif := Path(folder, "points.gif"), theme=self.style.theme)
            return gif.read_bytes()

    def inspector(self, request: Request) -> bytes:
        history = self._run(State.of(request.get("state"))).history
        theme = self.style.theme if self._keeps_theme else None
        return inspector(history, theme=theme).html.encode()

    def _command(self, state: State) -> str | None:
        data, usual = self._data(state), asdict(Settings())
        is_built_in = state.source in _BUILT_IN and self._is_source(data.original, state.source)
        options: dict[str, Any] = {"dataset": state.source} if is_built_in else {"data": TABLE_FILE}
        options["features"] = FEATURE_COLUMNS if state.source == "own" else None
        for name, value in asdict(switched(self._settings, state.switches)).items():
            options[name] = (
                None if value == usual[name] else list(value) if name == "initial_w" else value
            )
        for name, plain in ("scale", "raw"), ("lift", "none"):
            options[name] = None if state.switches[name] == plain else state.switches[name]
        return self._quote(options)


def _no_points() -> Dataset:
    nothing = np.empty(0, dtype=np.int64)
    return checked_dataset(np.empty((0, 2)), nothing, ["x1", "x2"], ["-1", "+1"], "points", nothing)


def _has_both_classes(state: State) -> bool:
    return bool((state.y > 0).any() and (state.y < 0).any())


def _is_cut(found: Diagnosis) -> bool:
    return found.stop_reason == "time_limit"


def _in_words(found: Diagnosis, is_hurried: bool) -> dict[str, Any]:
    cut = message("play.cut_for_now" if is_hurried else "play.cut") if _is_cut(found) else ""
    if is_hurried and found.verdict == "unfinished":  # the usual reason takes a trial run
        reason = message("reason.runs_on", line=report.allowed_word(found.history))
    else:
        reason = report.reason(found)
    return {
        "updates": found.updates,
        "verdict": found.verdict,
        "headline": found.headline,
        "reason": str(reason),
        "answer": str(report.outcome(found)[-1]),
        "cut": str(cut),
    }

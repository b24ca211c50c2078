"""The edits. The page gives places in its own units, and they become data here."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.errors import PerceptronVizError, choice, real_number, whole_number
from perceptron_viz.playground.state import SWITCHES, State, numbers, view_of

_KINDS = ("none", "add", "move", "relabel", "delete", "switch", "zoom", "fit", "load")


def edited(state: State, edit: Any, sources: Mapping[str, Dataset]) -> State:
    if not isinstance(edit, dict):
        raise PerceptronVizError("The request needs an edit, with its kind.")
    X, y, window = state.X.copy(), state.y.copy(), state.window
    match choice("kind of edit", edit.get("kind"), _KINDS):
        case "add":
            point = _to_the_pixel(window.to_data(_place(edit, "at")), state)
            label = int(choice("label", edit.get("label"), ("-1", "1")))
            return replace(state, X=np.vstack([X, point]), y=np.append(y, label))
        case "move":  # one point, or with no row the whole cloud
            rows = slice(None) if edit.get("row") is None else _row(edit, state)
            X[rows] = _sum(X[rows], _to_the_pixel(_place(edit, "by") / window.zoom, state))
            return replace(state, X=X)
        case "relabel":
            y[_row(edit, state)] *= -1
            return replace(state, y=y)
        case "delete":
            row = _row(edit, state)
            return replace(state, X=np.delete(X, row, axis=0), y=np.delete(y, row))
        case "switch":
            name = choice("switch", edit.get("name"), SWITCHES)
            value = choice(name, edit.get("value"), SWITCHES[name])
            return replace(state, switches=state.switches | {name: value})
        case "zoom":
            return _zoomed(state, real_number("factor", edit.get("factor"), 0.1, 10))
        case "fit":
            return replace(state, window=view_of(X))
        case "load":
            return loaded(choice("source", edit.get("source"), sources), sources, state.switches)
    return state


def loaded(source: str, sources: Mapping[str, Dataset], switches: dict[str, str]) -> State:
    data = sources[source]
    return State(source, data.raw, data.y, switches, view_of(data.raw))


def _row(edit: dict[str, Any], state: State) -> int:
    if not len(state.X):
        raise PerceptronVizError("There is no point to edit.")
    return whole_number("row", edit.get("row"), 0, len(state.X) - 1)


def _place(edit: dict[str, Any], name: str) -> Floats:
    return np.asarray(np.clip(numbers(f"places in {name!r}", [edit.get(name)], 2)[0], -1e4, 1e4))


def _to_the_pixel(values: Floats, state: State) -> Floats:
    """In as few digits as keep it within about a pixel, so that it reads well in a table."""
    places = -np.floor(np.log10(3 / np.abs(state.window.zoom))).astype(int)
    return np.array([round(*pair) for pair in zip(values.tolist(), places.tolist(), strict=True)])


def _sum(points: Floats, shift: Floats) -> Floats:
    """As decimals add up: 20.2 - 20.1 is 0.1."""
    sizes = np.maximum(np.abs(points), np.abs(shift))
    places = 13 - np.floor(np.log10(np.where(sizes > 0, sizes, 1))).astype(int)
    pairs = zip((points + shift).ravel().tolist(), places.ravel().tolist(), strict=True)
    sums = np.array([round(*pair) for pair in pairs]).reshape(points.shape)
    return np.where(shift == 0, points, sums + 0.0)  # adding zero clears the sign of -0.0


def _zoomed(state: State, factor: float) -> State:
    """About the middle of the cloud, which stays where it is on the page."""
    window = state.window
    middle = (window.low + window.high) / 2
    if len(state.X):
        middle = np.clip(state.X.mean(axis=0), window.low, window.high)
    low, high = (middle + (corner - middle) / factor for corner in (window.low, window.high))
    return replace(state, window=replace(window, low=low, high=high))

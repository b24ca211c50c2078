"""One HTML file: the page's own files, with JSON and packed arrays inside."""

import base64
import html
import json
import re
import zlib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np

from perceptron_viz.arrays import Numbers
from perceptron_viz.draw.style import Style
from perceptron_viz.draw.theme import THEMES
from perceptron_viz.web.picture import PAGE

_SECTIONS = ("page", "then", "list", "count", "name", "label", "column", "film", "audit.sentence")
_SCRIPTS = ("data", "words", "marks", "picture", "trace", "update", "rows", "player", "controls")
_EDITING_SCRIPTS = ("overview", "requests", "editing", "playground")


def packed(arrays: Mapping[str, Numbers]) -> tuple[dict[str, Any], str]:
    """The layout and the numbers of arrays that have a row for each step. data.js unpacks them."""
    layout, compressor, pieces = {}, zlib.compressobj(4), []
    for name, array in arrays.items():
        columns = np.ascontiguousarray(
            array.reshape(len(array), -1).T, array.dtype.newbyteorder("<")
        )
        layout[name] = {"type": array.dtype.name, "width": len(columns), "length": len(array)}
        # Like bytes of like numbers, side by side, compress far better.
        pieces.append(
            compressor.compress(columns.view(np.uint8).reshape(-1, array.itemsize).T.tobytes())
        )
    return layout, base64.b64encode(b"".join(pieces) + compressor.flush()).decode()


def build_page(
    title: str, start: object, style: Style, *, keeps_theme: bool, can_edit: bool = False
) -> str:
    """`start` is the inspector's run or, if the page can edit, the playground's first state."""
    sections = (*_SECTIONS, "play") if can_edit else _SECTIONS
    entries = style.language.entries
    sentences = {key: entry for key, entry in entries.items() if key.startswith(sections)}
    scripts = (*_SCRIPTS, *(_EDITING_SCRIPTS if can_edit else ["inspector"]))
    parts = {key: html.escape(entry) for key, entry in sentences.items() if isinstance(entry, str)}

    def filled(name: str) -> str:
        return re.sub(r"\{\{([\w.]+)\}\}", lambda slot: parts[slot[1]], _source(name))

    parts |= {
        "lang": style.language.code,
        "title": html.escape(title),
        "connect": "'self'" if can_edit else "'none'",
        "editor": filled("playground.html") if can_edit else "",
        "style": _source("inspector.css") + (_source("playground.css") if can_edit else ""),
        "script": "\n".join(_source(f"{name}.js") for name in scripts),
        "catalogue": _as_json(sentences),
        "look": _as_json(_look(style, keeps_theme)),
        "start": _as_json(start),
    }
    return filled("inspector.html")


def _look(style: Style, keeps_theme: bool) -> dict[str, Any]:
    """The page can switch between light and dark. A theme takes the place of one of them."""
    own = "dark" if style.theme.is_dark else "light"
    themes = {"light": THEMES["light"], "dark": THEMES["dark"], own: style.theme}
    return {
        "theme": own if keeps_theme else None,
        "themes": {name: theme.colours for name, theme in themes.items()},
        "bands": {name: theme.bands().tolist() for name, theme in themes.items()},
        "font": style.family,
        "size": [PAGE.width, PAGE.height],
    }


def _as_json(value: object) -> str:
    return json.dumps(value).replace("<", "\\u003c")


def _source(name: str) -> str:
    return (files("perceptron_viz.web") / "static" / name).read_text("utf-8")

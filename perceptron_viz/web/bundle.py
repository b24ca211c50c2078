"""One offline HTML file: the page's own files, with JSON and packed arrays inside."""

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
from perceptron_viz.words.language import current_language

_SECTIONS = (
    "page.",
    "then",
    "list.",
    "count.",
    "name.",
    "label.",
    "column.",
    "film.",
    "audit.sentence",
)
_SCRIPTS = (
    "data.js",
    "words.js",
    "marks.js",
    "picture.js",
    "trace.js",
    "update.js",
    "rows.js",
    "player.js",
    "controls.js",
)


def build_page(title: str, facts: Mapping[str, Any], arrays: Mapping[str, Numbers]) -> str:
    """`arrays` have one row for each step. data.js undoes the packing."""
    layout, compressor, packed = {}, zlib.compressobj(4), []
    for name, array in arrays.items():
        columns = np.ascontiguousarray(
            array.reshape(len(array), -1).T, array.dtype.newbyteorder("<")
        )
        layout[name] = {"type": array.dtype.name, "width": len(columns), "length": len(array)}
        # Like bytes of like numbers, side by side, compress far better.
        packed.append(
            compressor.compress(columns.view(np.uint8).reshape(-1, array.itemsize).T.tobytes())
        )
    language = current_language()
    sentences = {key: entry for key, entry in language.entries.items() if key.startswith(_SECTIONS)}
    parts = {key: html.escape(entry) for key, entry in sentences.items() if isinstance(entry, str)}
    parts |= {
        "lang": language.code,
        "catalogue": _as_json(sentences),
        "title": html.escape(title),
        "style": _source("inspector.css"),
        "script": "\n".join(map(_source, _SCRIPTS)),
        "facts": _as_json({**facts, "arrays": layout}),
        "arrays": base64.b64encode(b"".join(packed) + compressor.flush()).decode(),
    }
    return re.sub(r"\{\{([\w.]+)\}\}", lambda slot: parts[slot[1]], _source("inspector.html"))


def _as_json(value: object) -> str:
    return json.dumps(value).replace("<", "\\u003c")


def _source(name: str) -> str:
    return (files("perceptron_viz.web") / "static" / name).read_text("utf-8")

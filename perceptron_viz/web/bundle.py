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

_SCRIPTS = (
    "data.js",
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
    parts = {
        "title": html.escape(title),
        "style": _source("inspector.css"),
        "script": "\n".join(map(_source, _SCRIPTS)),
        "facts": json.dumps({**facts, "arrays": layout}).replace("<", "\\u003c"),
        "arrays": base64.b64encode(b"".join(packed) + compressor.flush()).decode(),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _source("inspector.html"))


def _source(name: str) -> str:
    return (files("perceptron_viz.web") / "static" / name).read_text("utf-8")

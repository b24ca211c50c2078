"""Runs the entries and puts the finished gallery in place, whole or not at all."""

import json
import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from tqdm import tqdm

import perceptron_viz as pv
from perceptron_viz.errors import MissingExtraError, choice, import_extra
from perceptron_viz.files import PathLike, as_path, replacing_folder
from perceptron_viz.gallery import centring, family, lessons
from perceptron_viz.gallery.entry import Entry
from perceptron_viz.gallery.index import Exhibit, as_html, as_markdown

ENTRIES = {entry.name: entry for entry in centring.ENTRIES + lessons.ENTRIES + family.ENTRIES}
_RECORD = "entries.json"  # lets a partial build keep the other entries on the pages


def build_gallery(out: PathLike, only: Sequence[str] = (), deck: PathLike | None = None) -> int:
    """Build every entry, or `only` those named. Return how many were built."""
    wanted = [choice("gallery entry", name, ENTRIES) for name in only] or list(ENTRIES)
    target = as_path(out).resolve()
    if deck:
        import_extra("pptx", "pptx", "A PowerPoint deck")
    with replacing_folder(out) as folder:
        built = {}
        for name in tqdm(wanted, unit="entry", leave=False, disable=None):
            try:
                built[name] = _run(ENTRIES[name], folder)
            except MissingExtraError as error:
                if only:
                    raise
                warnings.warn(f"Some entries were not built. {error}", stacklevel=1)
        kept = {name: each for name, each in _earlier(target).items() if name not in built}
        for file in (file for exhibit in kept.values() for file in exhibit.files):
            (folder / file).write_bytes((target / file).read_bytes())
        exhibits = [(kept | built)[name] for name in ENTRIES if name in kept | built]
        pages = {
            "README.md": as_markdown(exhibits),
            "index.html": as_html(exhibits),
            _RECORD: json.dumps([asdict(exhibit) for exhibit in exhibits], indent=1) + "\n",
        }
        for name, text in pages.items():
            (folder / name).write_bytes(text.encode())
    if deck:
        chosen = [exhibit for exhibit in exhibits if exhibit.name in wanted]
        pv.save_deck([pv.Slide(target / e.files[0], e.title, e.alt, e.text) for e in chosen], deck)
    return len(built)


def _run(entry: Entry, folder: Path) -> Exhibit:
    variables: dict[str, Any] = {}
    home = Path.cwd()
    os.chdir(folder)
    try:
        exec(entry.code, variables)
    finally:
        os.chdir(home)
    words = entry.describe(SimpleNamespace(**variables))
    return Exhibit(entry.name, entry.title, entry.files, entry.code, **asdict(words))


def _earlier(target: Path) -> dict[str, Exhibit]:
    """The entries of the gallery that is already there, if their files still are."""
    try:
        exhibits = [Exhibit(**each) for each in json.loads((target / _RECORD).read_bytes())]
    except (OSError, ValueError, TypeError):
        return {}
    return {
        each.name: each
        for each in exhibits
        if each.name in ENTRIES
        and tuple(each.files) == ENTRIES[each.name].files
        and all((target / file).is_file() for file in each.files)
    }

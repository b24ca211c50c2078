import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

import perceptron_viz as pv
from tests.helpers import ROOT

PACKAGE = ROOT / "perceptron_viz"
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path
    for path in PACKAGE.rglob("*.py")
    if not path.name.startswith("__")
}
# What each part may import. docs/architecture.md draws the same picture.
SHARED = {
    "arrays", "errors", "files", "limits", "picture_options", "progress", "suffixes",
    "words",
}  # fmt: skip
PICTURES = {"data", "learn", "explain", "story", "draw", "panels"}
ALLOWED = {
    **{name: set() for name in SHARED},
    "data": set(),
    "datasets": {"data"},
    "learn": {"data"},
    "debug": {"data", "learn"},
    "explain": {"data", "learn", "debug"},
    "story": {"data", "learn", "explain"},
    "draw": {"data", "matplotlib"},
    "panels": PICTURES,
    "formats": set(),
    **{
        name: PICTURES | {"formats", "render", "decks", "matplotlib"}
        for name in ("render", "animation", "plots", "web")
    },
    "decks": {"draw", "formats"},
    "teaching": PICTURES | {"datasets", "formats", "render", "decks", "animation", "plots"},
    "playground": PICTURES | {"datasets", "web", "animation"},
    "gallery": set(),  # but the public names of the package itself
    "cli": {"data", "datasets", "learn", "debug", "explain", "draw", "gallery", "playground"},
}


def imported_by(path):
    """Our modules and matplotlib, wherever they are imported: for types and in functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                dotted = (parent + alias.name).removeprefix("perceptron_viz.")
                yield from {dotted, dotted.rpartition(".")[0]} & MODULES.keys()
                if dotted.startswith("matplotlib"):
                    yield "matplotlib"


@pytest.mark.parametrize("part", {name.split(".")[0]: None for name in sorted(MODULES)})
def test_imports_go_one_way(part):
    paths = [path for name, path in MODULES.items() if name.split(".")[0] == part]
    used = {name.split(".")[0] for path in paths for name in imported_by(path)}
    assert used - {part} - SHARED <= ALLOWED[part]


def test_there_is_no_import_circle():
    graph = {name: set(imported_by(path)) for name, path in MODULES.items()}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("learn.rule") < order.index("learn.history") < order.index("animation")


def test_training_loads_nothing_heavy():
    script = """
import sys, perceptron_viz as pv
pv.ObservablePerceptron().fit(pv.datasets.belt().centred())
assert not {"matplotlib", "scipy", "pandas"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_public_name_loads():
    assert all(getattr(pv, name) for name in dir(pv))


def test_a_film_leaves_the_process_alone():
    script = """
import sys, threading, perceptron_viz as pv
from threadpoolctl import threadpool_info
from perceptron_viz.render.film import Film
def blas():
    return {each["filepath"]: each["num_threads"] for each in threadpool_info()}
def layers(*call, usual=Film.layers):
    assert before.items() <= blas().items()
    return usual(*call)
events, before, Film.layers = set(), blas(), layers
sys.addaudithook(lambda event, _: events.add(event))
run = pv.ObservablePerceptron().fit(pv.datasets.xor())
pv.animate(run, "a.gif", frames=90, size=(320, 180))
assert "os.fork" not in events and threading.active_count() == 1
"""
    subprocess.run([sys.executable, "-c", script], check=True)

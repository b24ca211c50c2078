import ast
import subprocess
import sys

import pytest

import perceptron_viz as pv
from tests.helpers import ROOT

# What each part may import. docs/architecture.md draws the same picture.
ALLOWED = {
    "base": set(),
    "words": {"base"},
    "core": {"base", "words"},
    "datasets": {"base", "core"},
    "tables": {"base", "core"},
    "analysis": {"base", "words", "core"},
    "story": {"base", "words", "core", "analysis"},
    "draw": {"base", "words", "core", "matplotlib"},
    "panels": {"base", "words", "core", "analysis", "story", "draw"},
    "output": {"base"},
    "render": {"base", "core", "analysis", "story", "draw", "panels", "output", "matplotlib"},
    "api": {
        "base",
        "words",
        "core",
        "analysis",
        "story",
        "draw",
        "panels",
        "render",
        "output",
        "matplotlib",
    },
    "gallery": {"base"},  # and the public names of the package itself
    "cli": {"base", "core", "datasets", "tables", "gallery"},
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                dotted = (
                    f"{node.module}.{alias.name}"
                    if isinstance(node, ast.ImportFrom)
                    else alias.name
                )
                yield dotted.removeprefix("perceptron_viz.").split(".")[0]


@pytest.mark.parametrize("part", ALLOWED)
def test_imports_go_one_way(part):
    package = ROOT / "perceptron_viz"
    paths = [*package.glob(f"{part}/*.py"), *package.glob(f"{part}.py")]
    used = {name for path in paths for name in imported_by(path)} & {*ALLOWED, "matplotlib"}
    assert paths
    assert used - {part} <= ALLOWED[part]


def test_training_loads_nothing_heavy():
    script = """
import sys, perceptron_viz as pv
pv.ObservablePerceptron().fit(pv.datasets.belt().centred())
assert not {"matplotlib", "scipy", "pandas"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_public_name_loads():
    assert all(getattr(pv, name) for name in dir(pv))

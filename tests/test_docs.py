"""The examples in the docs run, and their links lead somewhere."""

import os
import re
import runpy
import shlex
import subprocess
import sys

import pytest

from perceptron_viz import limits
from perceptron_viz.cli.main import cli
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMAND = f'perceptron-viz() {{ {shlex.quote(sys.executable)} -m perceptron_viz "$@"; }}\n'


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page):
    """`python` and `sh` blocks run in order. A `text` block after `sh` is part of its output."""
    text, names, printed = page.read_text("utf-8"), {}, None
    if "```sh" in text and os.name != "posix":
        pytest.skip("these examples are written for bash")
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.S | re.M):
        if language == "python":
            exec(block, names)
        elif language == "sh":
            done = subprocess.run(["bash", "-ec", COMMAND + block], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            printed = done.stderr + done.stdout
        elif language == "text":
            assert [line for line in block.splitlines() if line not in printed] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_option_is_documented():
    text = (ROOT / "docs/command-line.md").read_text("utf-8")
    flags = {flag for command in cli.commands.values() for p in command.params for flag in p.opts}
    assert [flag for flag in flags if flag.startswith("--") and f"`{flag}" not in text] == []


def test_the_stated_limits_are_the_real_ones():
    text = (ROOT / "docs/limits.md").read_text("utf-8")
    for limit in limits.ROWS, limits.FEATURES, limits.CELLS, limits.UPDATES, limits.FRAMES:
        assert f"| {limit:,} |" in text


def test_the_packages_description_has_no_relative_link():
    description = runpy.run_path(str(ROOT / "setup.py"))["description"]
    readme, home = (ROOT / "README.md").read_text("utf-8"), "https://example.org/repository"
    assert "](" not in description(readme, None)
    published = description(readme, home + "/")
    assert published.count(f"]({home}/") == published.count("](") == readme.count("](")
    assert f"]({home}/raw/HEAD/gallery/raw-vs-centred.gif)" in published
    assert f"[Changelog]({home}/blob/HEAD/CHANGELOG.md)" in published

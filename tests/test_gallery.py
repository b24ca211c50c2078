import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pptx
import pytest

from perceptron_viz.gallery import build
from tests.helpers import ROOT


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "gallery"
    script = ROOT / "scripts/build_gallery.py"
    subprocess.run(
        [sys.executable, script, "--out", folder, "--deck", f"{folder}.pptx"], check=True
    )
    return folder


def test_the_readme_snippets_remake_the_media_byte_for_byte(gallery):
    for snippet in re.findall(
        r"```python\n(.*?)```", (gallery / "README.md").read_text("utf-8"), re.S
    ):
        exec(snippet, {})
    remade = contents(".")
    assert len(remade) >= len(build.ENTRIES)
    assert [name for name, data in remade.items() if data != (gallery / name).read_bytes()] == []


def test_links_lead_to_files_and_the_committed_gallery_is_current(gallery):
    for folder in gallery, ROOT / "gallery":
        readme, page = ((folder / name).read_text("utf-8") for name in ("README.md", "index.html"))
        links = re.findall(r"\]\(([\w.-]+)\)", readme) + re.findall(
            r'(?:src|href)="([\w.-]+)"', page
        )
        assert (
            {"belt-inspector.html", "xor-inspector.html"} <= set(links) <= contents(folder).keys()
        )
        assert sum(map(len, contents(folder).values())) <= 15_000_000
        assert readme == (gallery / "README.md").read_text("utf-8")


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_in_a_browser(gallery, visit, width):
    page = visit(gallery / "index.html", width=width)
    images = page.evaluate("[...document.images].map(i => [i.naturalWidth, i.width, i.alt.length])")
    assert len(images) == len(build.ENTRIES)
    assert all(natural and shown <= images[0][1] and alt > 20 for natural, shown, alt in images)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_it_opens_with_its_contents_and_its_case_of_harm_is_clear(gallery):
    readme = (gallery / "README.md").read_text("utf-8")
    titles = re.findall(r"^## (.*)", readme, re.M)
    assert re.findall(r"^- \[(.*)\]\(#", readme.split("pip install")[0], re.M) == titles
    assert "It is slower on 40 of 40 shuffles" in readme
    assert '52, 21, 13, 3, 2. These counts are for ties="negative"' in readme


def test_the_deck_has_a_slide_for_each_entry(gallery):
    titles = [slide.shapes.title.text for slide in pptx.Presentation(f"{gallery}.pptx").slides]
    assert titles == [entry.title for entry in build.ENTRIES.values()]


def test_partial_and_failed_builds_keep_everything_else(monkeypatch):
    build.build_gallery("g", ["staircase"])
    Path("g/mine.txt").write_text("keep")
    build.build_gallery("g", ["learning-rate"])
    before = contents("g")
    assert {"staircase.png", "learning-rate.png", "mine.txt"} <= before.keys()
    assert b"staircase.png" in before["index.html"]

    monkeypatch.setitem(build.ENTRIES, "pocket", replace(build.ENTRIES["pocket"], body="1 / 0"))
    with pytest.raises(ZeroDivisionError):
        build.build_gallery("g", ["margin-vs-updates", "pocket"])
    assert contents("g") == before

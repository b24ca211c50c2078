import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

import perceptron_viz as pv
from perceptron_viz.cli.main import main
from tests.helpers import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def belt():
    return run(pv.datasets.belt())


@pytest.fixture(scope="session")
def centred():
    return run(pv.datasets.belt().centred())


@pytest.fixture(scope="session")
def xor():
    return run(pv.datasets.xor())


@pytest.fixture
def cli(capsys):
    """Run a command line; return its exit status, output and error output."""

    def call(line, *more):
        try:
            main([*line.split(), *map(str, more)])
            status = 0
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def public_table():
    """A published dataset from the folder that PERCEPTRON_VIZ_DATA names."""

    def find(name):
        path = Path(os.environ.get("PERCEPTRON_VIZ_DATA", ""), name)
        if not path.is_file():
            pytest.skip(f"set PERCEPTRON_VIZ_DATA to a folder that holds {name}")
        return path

    return find


@pytest.fixture(scope="module", params=["chromium"])
def browser(request):
    """Chromium, unless a test asks for "firefox" too."""
    from playwright.sync_api import sync_playwright

    names = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
    program = next(filter(None, map(shutil.which, names[request.param])), None)
    if not program:
        pytest.skip(f"install {names[request.param][0]} to run the browser tests")
    with sync_playwright() as playwright:
        # That channel drives an ordinary Firefox, through WebDriver BiDi.
        channel = {"channel": "moz-firefox"} if request.param == "firefox" else {}
        launched = getattr(playwright, request.param).launch(executable_path=program, **channel)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Open a local page. The test fails if it reports an error or uses the network."""
    problems, pages = [], []

    def note_request(request):
        if not request.url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")):
            problems.append(request.url)

    def note_error(said):
        if said.type == "error" and not said.text.startswith("Failed to load resource"):
            problems.append(said.text)

    def open_page(path, fragment="", width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", note_error)
        page.on("request", note_request)
        page.goto(path if "://" in str(path) else Path(path).resolve().as_uri() + fragment)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []

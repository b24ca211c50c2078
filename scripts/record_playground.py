"""Record docs/playground.gif from a real playground. It needs the test extra and Chromium."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Page, ViewportSize, sync_playwright

CLIP = Path(__file__).resolve().parent.parent / "docs" / "playground.gif"
SIZE: ViewportSize = {"width": 960, "height": 620}
MOVES = 36


def picture(page: Page, x: float, y: float) -> Image.Image:
    """A screenshot has no pointer, so one is drawn on it."""
    shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB").crop((0, 0, SIZE["width"], 480))
    ImageDraw.Draw(shot).polygon([(x, y), (x, y + 22), (x + 16, y + 16)], "black", "white")
    return shot


def drag_to_the_origin(page: Page) -> list[Image.Image]:
    cloud = page.locator("[data-layer=points]").bounding_box()
    across, down = (
        line.bounding_box() for line in page.locator("#overview [data-mark=zero]").all()
    )
    assert cloud and across and down
    middle = np.array([cloud["x"] + cloud["width"] / 2, cloud["y"] + cloud["height"] / 2])
    start, way = middle + np.array([50, 0]), np.array([down["x"], across["y"]]) - middle
    page.mouse.move(*start)
    page.mouse.down()
    frames = [picture(page, *start)]
    for share in (1 - np.cos(np.linspace(0.3, np.pi, MOVES))) / 2:
        with page.expect_response("**/edit"):
            page.mouse.move(*(start + share * way))
        page.wait_for_timeout(50)
        frames.append(picture(page, *(start + share * way)))
    return frames


command = [sys.executable, "-m", "perceptron_viz", "play", "--dataset", "belt", "--no-open"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        assert server.stdout
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            tab = browser.new_page(viewport=SIZE)
            tab.goto(server.stdout.readline())
            tab.wait_for_selector("body[data-ready]")
            first, *rest = drag_to_the_origin(tab)
    finally:
        server.terminate()
durations = [1800, *[120] * (MOVES - 1), 2500]
first.save(CLIP, save_all=True, append_images=rest, duration=durations, loop=0)

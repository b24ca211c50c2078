"""A playground served by the real command, and how soon its picture follows an edit."""

import shutil
import statistics
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# From each pointer event, through the new picture, to the display frame that shows it.
_WATCH = """() => {
  let moved = 0;
  addEventListener("pointermove", () => (moved = performance.now()), true);
  new MutationObserver(() =>
    requestAnimationFrame(() => window.drawn(performance.now() - moved))
  ).observe(document.getElementById("headline"), { childList: true });
}"""
_NEXT = "() => void (window.next = new Promise((resolve) => (window.drawn = resolve)))"


@contextmanager
def served(options="", program=("-m", "perceptron_viz")):
    """Yields the address and the process."""
    port = [] if "--port" in options else ["--port", "0"]
    command = [sys.executable, *program, "play", "--no-open", *port, *options.split()]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().strip(), server
        finally:
            server.terminate()


@contextmanager
def opened(options, **viewport):
    with served(options) as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=viewport or {"width": 1280, "height": 800})
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        yield page


def edit_seconds(options):
    """The median of 21 moves of the cloud, each of which leaves it near where it began."""
    with opened(options) as page:
        box = page.locator("#picture").bounding_box()
        x, y, times = box["x"] + 0.9 * box["width"], box["y"] + 0.2 * box["height"], []
        page.mouse.move(x, y)
        page.evaluate(_WATCH)
        page.mouse.down()
        for move in range(21):
            page.evaluate(_NEXT)
            page.mouse.move(x + 5 + move % 3, y + move % 2)
            times.append(page.evaluate("() => window.next"))
        return statistics.median(times) / 1000

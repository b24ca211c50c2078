"""Short ways to make runs and decode files, and an independent perceptron to compare with."""

import re
import shutil
import subprocess
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import perceptron_viz as pv

ROOT = Path(__file__).resolve().parent.parent
needs_chinese = pytest.mark.skipif(
    not (shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh"])),
    reason="install fonts-noto-cjk",
)


def english_in(text):
    """Single letters are mathematics."""
    return sorted(set(re.findall("[A-Za-z]{2,}", text)))


def run(X, y=None, **options):
    return pv.ObservablePerceptron(**options).fit(X, y).history


def is_wrong(w, b, x, y, ties="mistake"):
    score = 0
    for weight, value in zip(w, x, strict=True):
        score += weight * value
    score += b
    if score == 0:
        return {"mistake": True, "positive": y < 0, "negative": y > 0}[ties]
    return y * score < 0


def textbook_loop(X, y, epochs, ties="mistake", restart=False, eta=1, w=None, b=0):
    """(row, w, b) after each update, in whatever arithmetic the inputs have."""
    w, log = list(w or [0] * len(X[0])), []
    for _ in range(epochs):
        for row, (x, label) in enumerate(zip(X, y, strict=True)):
            if is_wrong(w, b, x, label, ties):
                w = [weight + eta * label * value for weight, value in zip(w, x, strict=True)]
                b += eta * label
                log.append((row, w, b))
                if restart:
                    break
    return log


@st.composite
def small_problems(draw, separable=False):
    """Rows with one decimal place, so that ties and rounding both occur."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, features = draw(st.sampled_from([3, 6, 20, 150])), draw(st.integers(1, 5))
    X = random.integers(-20, 21, (rows, features)) / 10
    y = random.choice([-1, 1], rows)
    y[:2] = -1, 1
    if separable:
        X[:, 0] = y * (np.abs(X[:, 0]) + 0.1) + 0.5
    return X, y


def decode(path):
    """The frames and their milliseconds, as Pillow reads them."""
    frames, milliseconds = [], []
    with Image.open(path) as image:
        for frame in ImageSequence.Iterator(image):
            frames.append(np.array(frame.convert("RGB")))
            milliseconds.append(round(frame.info.get("duration", 0)))
    return frames, milliseconds


def decode_with_ffmpeg(path, size):
    """The frames, and ffmpeg's description of the file."""
    options = ["-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", str(path), *options]
    done = subprocess.run(command, capture_output=True, check=True)
    frames = np.frombuffer(done.stdout, np.uint8).reshape(-1, size[1], size[0], 3)
    return frames, done.stderr.decode()


def psnr(first, second):
    error = np.mean((first.astype(float) - second) ** 2)
    return 10 * np.log10(255**2 / max(error, 1e-12))


AWKWARD = {
    "no line": ([[1, 1], [1, 1]], [1, -1], {}),
    "vertical": ([[1, 0], [-1, 0]], [1, -1], {}),
    "nearly vertical": ([[1, 1e-12], [-1, 0]], [1, -1], {}),
    "near a million": (pv.datasets.belt().X + 1e6, pv.datasets.belt().y, {"max_epochs": 20}),
    "near a millionth": (pv.datasets.belt().X * 1e-6, pv.datasets.belt().y, {"max_epochs": 20}),
    "enormous": (pv.datasets.belt().X * 1e98, pv.datasets.belt().y, {"max_epochs": 20}),
    "minute": (pv.datasets.belt().X * 1e-200, pv.datasets.belt().y, {"max_epochs": 20}),
    "constant column": ([[1, 5], [2, 5], [4, 5]], [1, 1, -1], {}),
    "all zero": ([[0, 0], [0, 0]], [1, -1], {}),
    "nothing to learn": ([[3, 3], [1, 1]], [1, -1], {"initial_w": [1, 1], "initial_b": -3}),
    "one feature": ([1, 2, 4, 5], [0, 0, 1, 1], {}),
    "one feature, looping": ([1, 2, 3], [0, 1, 0], {"pocket": True}),
    "hidden dimension": ([[0, 0, 1], [0, 0, -1]], [1, -1], {}),
    "parity": (list(np.ndindex(2, 2, 2)), [0, 1, 1, 0, 1, 0, 0, 1], {"exact": True}),
}

"""Every format, decoded again."""

import csv
import io
import re
import sys
from pathlib import Path

import numpy as np
import pptx
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import perceptron_viz as pv
from perceptron_viz.draw.colours import packed
from perceptron_viz.formats.gif import write_gif
from perceptron_viz.formats.stream import FrameStream
from perceptron_viz.formats.yuv import Converter
from perceptron_viz.render.film import Film
from tests.helpers import decode, decode_with_ffmpeg, psnr, run

SIZE = (640, 360)


@pytest.fixture(scope="module")
def animation(belt):
    return pv.animate(belt, frames=20, size=SIZE)


def timing(animation):
    return [frame.milliseconds for frame in animation.storyboard.frames]


@given(st.integers(0, 10**6), st.integers(1, 70), st.integers(1, 70))
def test_the_gif_writer_is_lossless_for_pillow_and_ffmpeg(tmp_path_factory, seed, width, height):
    random, path = np.random.default_rng(seed), tmp_path_factory.mktemp("gif") / "a.gif"
    palette = random.integers(0, 256, (random.integers(2, 256), 3), dtype=np.uint8)
    frames = [palette[random.integers(0, len(palette), (height, width))]]
    for share in 0.01, 0, 1, 0.3:
        fresh = palette[random.integers(0, len(palette), (height, width))]
        frames.append(np.where(random.random((height, width, 1)) < share, fresh, frames[-1]))
    opaque = [
        np.dstack([f, np.full((height, width), 255, "u1")]).view("u4")[..., 0] for f in frames
    ]
    timing = [20, 30, 40, 500, 1500]
    write_gif(FrameStream(opaque, timing, (width, height), True, palette), path)
    decoded, milliseconds = decode(path)
    assert np.array_equal(decoded, frames)
    assert milliseconds == [20, 30, 40, 500, 1500]
    assert np.array_equal(decode_with_ffmpeg(path, (width, height))[0], frames)


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.apng"])
def test_animated_images(animation, name):
    animation.save(name)
    frames, milliseconds = decode(name)
    assert milliseconds == timing(animation)
    for index in 0, 9, 19:
        assert psnr(frames[index], animation.frame(index)) > (36 if name == "a.gif" else 99)


@pytest.mark.parametrize(("name", "once"), [("a.gif", None), ("a.webp", 1), ("a.apng", 1)])
def test_looping_and_playing_once(centred, name, once):
    for loop, expected in (True, 0), (False, once):
        pv.animate(centred, name, frames=3, size=SIZE, loop=loop)
        with Image.open(name) as image:
            assert image.info.get("loop") == expected
        assert decode(name)[1][-1] == 5000


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.apng"])
def test_a_very_long_hold_does_not_overflow(xor, name):
    animation = pv.animate(xor, name, frames=3, size=SIZE, hold=2000)
    assert sum(decode(name)[1]) == sum(timing(animation))


def test_pixels_that_do_not_change_keep_their_colour(animation):
    animation.save("a.gif")
    decoded = decode("a.gif")[0]
    same = (animation.frame(5) == animation.frame(15)).all(axis=2)
    assert np.array_equal(decoded[5][same], decoded[15][same])


@pytest.mark.parametrize("size", [(820, 200), (601, 451), (333, 777)])
def test_sizes_are_exact(xor, size):
    pv.animate(xor, "a.gif", frames=2, size=size)
    pv.plot_errors(xor, size=size).save("a.png")
    assert [decode(name)[0][0].shape[1::-1] for name in ("a.gif", "a.png")] == [size, size]


@pytest.mark.parametrize(
    ("size", "written", "speed"), [((1920, 1080), (1920, 1080), 1), ((601, 451), (602, 452), 1.7)]
)
def test_mp4(belt, size, written, speed):
    animation = pv.animate(belt, "a.mp4", frames=12, size=size, speed=speed)
    frames, described = decode_with_ffmpeg("a.mp4", written)
    assert re.search(rf"h264.*yuv420p.*{written[0]}x{written[1]}", described)
    assert "(tv, bt709/bt709/iec61966-2-1" in described
    video = Path("a.mp4").read_bytes()
    assert video[video.index(b"avcC") + 7] == {1920: 40, 602: 31}[written[0]]  # the H.264 level
    seconds = float(re.search(r"Duration: 00:00:([\d.]+)", described)[1])
    assert (seconds, len(frames)) == (pytest.approx(animation.seconds, abs=0.02), 13)
    assert psnr(frames[-1], animation.frame(-1)) > 30


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in encoder is a shell script")
def test_a_failing_encoder_is_an_error(animation, monkeypatch):
    Path("broken").write_text("#!/bin/sh\necho no such codec >&2\nexit 3\n")
    Path("broken").chmod(0o755)
    Path("a.mp4").write_text("old")
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(Path("broken").resolve()))
    with pytest.raises(pv.PerceptronVizError, match="status 3: no such codec"):
        animation.save("a.mp4")
    assert Path("a.mp4").read_text() == "old"


def test_numbered_frames_replace_only_their_own(animation, xor):
    pv.animate(xor, "shots", frames=30, size=SIZE)
    Path("shots/mine.txt").write_text("keep")
    animation.save("shots")
    with open("shots/frames.csv") as file:
        table = list(csv.DictReader(file))
    names = [f"frame-{index:03}.png" for index in range(20)]
    assert (
        [row["file"] for row in table]
        == sorted(p.name for p in Path("shots").glob("*.png"))
        == names
    )
    assert [int(row["milliseconds"]) for row in table] == timing(animation)
    assert (table[-1]["update"], Path("shots/mine.txt").read_text()) == ("29870", "keep")
    assert np.array_equal(decode("shots/frame-019.png")[0][0], animation.frame(-1))
    assert animation.beamer_line().endswith("{shots/frame-}{000}{019}")


def test_frames_never_overwrite_someone_elses_file(animation):
    Path("frames.csv").write_text("mine")
    with pytest.raises(pv.PerceptronVizError, match=r"frames\.csv, which perceptron-viz did not"):
        animation.save(".")
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_video_colours_are_bt709_and_follow_each_change(monkeypatch):
    monkeypatch.setattr("perceptron_viz.formats.yuv._SQUARES_AT_A_TIME", 4)
    random, converter = np.random.default_rng(0), Converter((6, 4))
    frame = random.integers(0, 256, (4, 6, 3), dtype=np.uint8)
    for changed in np.s_[:0], np.s_[1, 3], np.s_[:0], np.s_[2:]:
        frame[changed] = 255 - frame[changed]
        red, green, blue = np.moveaxis(frame / 255, 2, 0)
        luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
        colours = (blue - luma) / 1.8556, (red - luma) / 1.5748
        means = [128 + 224 * each.reshape(2, 2, 3, 2).mean(axis=(1, 3)) for each in colours]
        expected = np.concatenate([each.ravel() for each in (16 + 219 * luma, *means)])
        assert converter.updated(packed(frame)) == pytest.approx(expected, abs=0.51)


def test_poster(animation):
    animation.save("a.png")
    assert np.array_equal(decode("a.png")[0], [animation.frame(-1)])


def test_a_pdf_has_a_vector_page_of_real_text_for_each_resting_moment():
    pv.animate(run(pv.datasets.textbook()), "a.pdf")
    pages = pypdf.PdfReader("a.pdf", strict=True).pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    assert len(pages) == 2 + 2 * 7 + 1 and not any(page.images for page in pages)
    assert "Can one line" in texts[0] and "Converged after 7 updates" in texts[-1]
    for step in range(1, 8):
        assert all(f"Update {step}" in text for text in texts[2 * step : 2 * step + 2])
    assert texts[0].count("class +1") == 2  # in the question, and haloed beside its points


def test_a_pdf_keeps_the_words_of_a_fast_forward(belt):
    pv.animate(belt, "a.pdf")
    pages = pypdf.PdfReader("a.pdf").pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert len(pages) < 15 and "swings to and fro" in text and "so it creeps" in text


def test_powerpoint(animation):
    animation.save("a.pptx")
    deck = pptx.Presentation("a.pptx")
    (slide,) = deck.slides
    title, picture = slide.shapes
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    assert [child.tag.split("}")[1] for child in deck.element][:3] == [
        "sldMasterIdLst",
        "notesMasterIdLst",
        "sldIdLst",
    ]
    assert deck.element.sldSz.get("type") is None
    for shape in deck.slide_master.placeholders[0], deck.slide_layouts[0].placeholders[0]:
        assert 2 * shape.left + shape.width == pytest.approx(deck.slide_width, abs=2)
    assert title.text == "Perceptron on belt"
    assert "29,870" in picture.element.nvPicPr.cNvPr.get("descr")
    assert "Converged after 29,870" in slide.notes_slide.notes_text_frame.text
    frames, milliseconds = decode(io.BytesIO(picture.image.blob))
    assert (frames[-1].shape[1::-1], milliseconds) == (SIZE, timing(animation))


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.webp", "a.pdf", "a.pptx", "shots"])
def test_an_interrupted_write_leaves_the_old_file(animation, xor, monkeypatch, name, failure):
    def everything():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    pv.animate(xor, name, frames=2, size=SIZE)
    before, layers = everything(), Film.layers

    def failing(film, index):
        if index >= 9:
            raise failure
        return layers(film, index)

    monkeypatch.setattr(Film, "layers", failing)
    with pytest.raises((KeyboardInterrupt, pv.PerceptronVizError)):
        animation.save(name)
    assert everything() == before


@pytest.mark.parametrize(
    ("module", "line", "extra"),
    [
        ("imageio_ffmpeg", "animate --dataset and --out a.mp4", "mp4"),
        ("pptx", "animate --dataset and --out a.pptx", "pptx"),
        ("sklearn", "diagnose --dataset iris", "datasets"),
    ],
)
def test_a_missing_extra_names_its_install_command(cli, monkeypatch, module, line, extra):
    monkeypatch.setitem(sys.modules, module, None)
    status, _, said = cli(line)
    assert (status, f'pip install ".[{extra}]"' in said, list(Path().iterdir())) == (1, True, [])

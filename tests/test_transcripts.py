"""All that some films, a lecture and a sheet say, against copies that were read with care."""

import os
from itertools import groupby
from pathlib import Path

import pytest

import perceptron_viz as pv
from perceptron_viz.formats.deck import Slide
from perceptron_viz.teaching.slides import Lecturer
from tests.helpers import ROOT, needs_chinese, run

TEXTBOOK, XOR, BELT = pv.datasets.textbook(), pv.datasets.xor(), pv.datasets.belt()
# Whole numbers, so that every machine says the same. The last three rows are held out.
POINTS = [[1, 1], [2, 1], [1, 3], [4, 4], [5, 3], [2, 2], [3, 1], [1, 2], [5, 5], [0, 1], [4, 0]]
LABELS = ["no", "no", "no", "yes", "yes", "yes", "no", "no", "yes", "yes", "no"]
MESSY = pv.make_dataset([*POINTS[:8], [5, 4]], [*LABELS[:8], "no"]).with_test(
    POINTS[8:], LABELS[8:]
)


def films(lang):
    told = {
        "belt": lambda: pv.animate(run(BELT), lang=lang),
        "belt, cut short": lambda: pv.animate(run(BELT, max_epochs=200), lang=lang),
        "race": lambda: pv.animate([run(BELT), run(BELT.centred())], lang=lang),
        "xor": lambda: pv.animate(run(XOR), lang=lang),
        "lift": lambda: pv.animate(run(XOR.lifted("product")), story="lift", lang=lang),
        "pocket": lambda: pv.animate(run(MESSY, pocket=True, max_updates=40), lang=lang),
        "average": lambda: pv.animate(run(TEXTBOOK, averaged=True, eta=0.5), lang=lang),
        "no bias": lambda: pv.animate(run(TEXTBOOK, bias=False, max_updates=3), lang=lang),
        "rates": lambda: pv.animate([run(TEXTBOOK), run(TEXTBOOK, eta=0.1)], lang=lang),
        "slow or stuck": lambda: pv.animate([run(BELT, max_epochs=20), run(XOR)], lang=lang),
    }
    for name, make in told.items():
        yield f"\n# {name}"
        yield from (text for text, _ in groupby(f.caption.text for f in make().storyboard.frames))


def reports(lang):
    for history in (
        run(BELT, max_epochs=200),
        run(XOR),
        run(MESSY, max_updates=41),
        run(TEXTBOOK, bias=False, max_updates=3),
    ):
        yield "\n" + pv.diagnose(history, lang=lang).summary


def lecture(lang):
    for slide in pv.lecture(run(BELT), lang=lang):
        yield f"\n# {slide.title}"
        yield from (f"- {text}" for text in slide.text)
        yield from (" | ".join(row) for row in slide.table or [])
        yield f"Notes: {slide.notes}"


def sheet(lang):
    history = run(TEXTBOOK, ties="negative", pocket=True, max_updates=4)
    pv.worksheet(history, "sheet.md", lang=lang)
    yield Path("sheet.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("lang", ["en", pytest.param("zh", marks=needs_chinese)])
@pytest.mark.parametrize("told", [films, reports, lecture, sheet])
def test_what_is_said(told, lang, monkeypatch):
    for picture in "_film", "_plot", "_one_update":
        monkeypatch.setattr(Lecturer, picture, lambda *_, **__: Slide(None, ""))
    said = "\n".join(told(lang)).strip().replace("\u00a0", " ") + "\n"
    path = ROOT / "tests" / "transcripts" / f"{told.__name__}.{lang}.txt"
    if os.environ.get("PERCEPTRON_VIZ_REWRITE"):
        path.write_text(said, encoding="utf-8", newline="\n")
    assert said == path.read_text(encoding="utf-8")

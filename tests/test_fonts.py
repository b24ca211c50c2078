"""Fonts come from matplotlib's cache. The system, slow on macOS, is searched only for new ones."""

from dataclasses import replace

import pytest
from matplotlib import font_manager

import perceptron_viz as pv
from perceptron_viz.draw import faces
from perceptron_viz.draw.style import Style

HERE = font_manager.findSystemFonts()
CHINESE = [path for path in HERE if "NotoSansCJK" in path]
needs_chinese = pytest.mark.skipif(not CHINESE, reason="install fonts-noto-cjk")


@pytest.fixture
def machine(monkeypatch):
    """Call it with the files in the cache. It returns a list that grows with each search."""

    def forget():
        for function in faces._installed, faces.faces_of, faces.face_for:
            function.cache_clear()

    def set_up(cached):
        bundled = [each for each in font_manager.fontManager.ttflist if "mpl-data" in each.fname]
        entries = bundled + [replace(bundled[0], fname=path) for path in cached]
        monkeypatch.setattr(font_manager.fontManager, "ttflist", entries)
        monkeypatch.setattr(font_manager, "findSystemFonts", lambda: searches.append(1) or HERE)
        forget()
        return searches

    searches = []
    yield set_up
    forget()


def family(text, theme="light", lang=None):
    [(face, _)] = Style.of(theme, lang).typeface.pieces(text, bold=False)
    return face.family


def test_a_theme_font_in_the_cache_needs_no_search(machine):
    searches = machine(["/since/removed/DejaVuSerif.ttf"])
    assert family("width", pv.Theme(font="DejaVu Serif")) == "DejaVu Serif"
    assert not searches


@needs_chinese
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_script_in_the_cache_needs_no_search(machine, lang):
    searches = machine(CHINESE)
    assert family("宽度", lang=lang) == "Noto Sans CJK SC"
    assert not searches


@needs_chinese
def test_a_font_that_is_newer_than_the_cache_is_found(machine):
    searches = machine([])
    assert family("宽度") == family("width", lang="zh") == "Noto Sans CJK SC"
    assert family("width", pv.Theme(font="Noto Sans CJK KR")) == "Noto Sans CJK KR"
    assert len(searches) == 1

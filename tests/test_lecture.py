"""The lecture, read back from its file."""

import io
import zipfile
from pathlib import Path

import pptx
import pytest
from PIL import Image
from pptx.dml.color import RGBColor

import perceptron_viz as pv
from tests.helpers import english_in, needs_chinese, run


@pytest.fixture
def quick_films(monkeypatch):
    monkeypatch.setattr("perceptron_viz.story.storyboard.DEFAULT_FRAMES", 12)


def words_of(slide):
    texts = [slide.notes_slide.notes_text_frame.text]
    for shape in slide.shapes:
        texts.append(shape.text_frame.text if shape.has_text_frame else "")
        texts += shape.element.xpath(".//p:cNvPr/@descr | .//a:tc//a:t/text()")
    return " ".join(texts)


def check_deck(path):
    deck = pptx.Presentation(path)
    assert len(deck.slides) >= 10
    for slide in deck.slides:
        assert slide.shapes.title.text and slide.notes_slide.notes_text_frame.text
        bottom = 0
        for shape in sorted(slide.shapes, key=lambda shape: shape.top):
            assert 0 <= shape.left < shape.left + shape.width <= deck.slide_width
            assert 0 <= shape.top < shape.top + shape.height <= deck.slide_height
            assert shape.top >= bottom or shape.left > deck.slide_width / 3  # or beside a picture
            bottom = shape.top + shape.height * (shape.width > 0.7 * deck.slide_width)
            assert not shape.has_text_frame or shape.text_frame.text
        assert all(slide.element.xpath(".//p:pic//p:cNvPr/@descr"))
    return deck


def test_the_belt_lecture_tells_the_whole_story(cli):
    assert "17 slides" in cli("lecture --out a.pptx")[1]
    deck = check_deck("a.pptx")
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    said = " ".join(map(words_of, deck.slides))
    for figure in "29,870", "1,355,102", "after 1 update", "After 4 updates", "after 29 updates":
        assert figure in said
    pictures = [shape for slide in deck.slides for shape in slide.shapes if shape.shape_type == 13]
    frames = [getattr(Image.open(io.BytesIO(each.image.blob)), "n_frames", 1) for each in pictures]
    assert sum(count > 100 for count in frames) == 4


@needs_chinese
def test_a_chinese_lecture_in_a_theme(belt, quick_films):
    pv.lecture(belt, "a.pptx", lang="zh", theme=pv.Theme(positive="#8c1515", paper="ivory"))
    deck = check_deck("a.pptx")
    assert english_in(" ".join(map(words_of, deck.slides))) == []
    assert {*deck.slides[2].element.xpath(".//a:rPr/@lang")} == {"zh-CN"}
    theme = zipfile.ZipFile("a.pptx").read("ppt/theme/theme1.xml").decode()
    assert '<a:accent1><a:srgbClr val="8c1515"/>' in theme and 'val="fffff0"' in theme


@pytest.mark.parametrize(
    ("data", "options", "has", "lacks"),
    [
        (pv.datasets.xor(), {}, ["XOR goes round"], ["must stop", "centr", "slow, or stuck"]),
        (
            pv.datasets.noisy(size=40),
            {"max_epochs": 9},
            ["can separate them"],
            ["must stop", "centr"],
        ),
        (pv.datasets.margin(), {}, ["must stop"], ["centr", "can separate them"]),
        (pv.datasets.iris(), {"bias": False}, ["must stop"], ["centr"]),
        (pv.datasets.textbook(), {"initial_w": [1, 1], "initial_b": -3}, [], ["first updates"]),
    ],
)
def test_slides_that_the_diagnosis_does_not_support_are_left_out(
    quick_films, data, options, has, lacks
):
    titles = " ".join(slide.title for slide in pv.lecture(run(data, **options), "a.pptx"))
    check_deck("a.pptx")
    assert all(part in titles for part in has) and not any(part in titles for part in lacks)


def department_template(path):
    deck = pptx.Presentation()
    deck.slide_master.background.fill.solid()
    deck.slide_master.background.fill.fore_color.rgb = RGBColor(1, 2, 3)
    for place, layout in enumerate(deck.slide_layouts):
        layout.name = f"版式 {place}"
    old = deck.slides.add_slide(deck.slide_layouts[0])
    old.shapes.title.text = old.notes_slide.notes_text_frame.text = "Last year's exam"
    deck.save(content := io.BytesIO())
    with zipfile.ZipFile(content) as made, zipfile.ZipFile(path, "w") as saved:
        kind = b".template.main+" if path.endswith("potx") else b".presentation.main+"
        for name in made.namelist():
            saved.writestr(name, made.read(name).replace(b".presentation.main+", kind))


@pytest.mark.parametrize("name", ["ours.pptx", "ours.potx"])
def test_a_template_gives_its_master_and_none_of_its_slides(cli, quick_films, name):
    department_template(name)
    assert cli(f"lecture --dataset and --template {name} --out a.pptx")[0] == 0
    deck = check_deck("a.pptx")
    assert deck.slide_master.background.fill.fore_color.rgb == (1, 2, 3)
    assert [slide.slide_layout.name for slide in deck.slides][:3] == ["版式 0", "版式 1", "版式 1"]
    with zipfile.ZipFile("a.pptx") as package:
        assert not any(b"Last year" in package.read(part) for part in package.namelist())
        assert package.read("ppt/presentation.xml").count(b"<p:notesMasterIdLst") == 1


def test_a_bad_template_gets_one_message_and_is_never_overwritten(cli):
    Path("text.pptx").write_text("not a deck")
    bare = pptx.Presentation()
    for layout in [each for each in bare.slide_layouts if each.name != "Blank"]:
        bare.slide_layouts.remove(layout)
    bare.save("bare.pptx")
    for options, named in [
        ("--template text.pptx", "not a PowerPoint file"),
        ("--template absent.pptx", "No such file"),
        ("--template bare.pptx", "no layout with a slide title"),
        ("--template bare.pptx --out bare.pptx", "is the input file"),
    ]:
        status, _, said = cli(f"lecture {options}")
        assert (status, said.count("\n")) == (1, 1) and named in said


def test_a_plot_becomes_a_slide(xor):
    plot = pv.plot_cycle(xor)
    pv.save_deck([plot.slide("<b>&", text=["one", "two"])], "a.pptx")
    (slide,) = pptx.Presentation("a.pptx").slides
    assert [shape.text for shape in slide.placeholders] == ["<b>&", "one\ntwo"]
    assert "ring" in words_of(slide) and "Loops for ever" in words_of(slide)
    assert all(text.get_visible() for text in plot.figure.texts)

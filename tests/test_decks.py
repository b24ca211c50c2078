"""A deck takes the pictures and templates that people have."""

import io
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

import perceptron_viz as pv

pptx = pytest.importorskip("pptx")


def halves(mode="RGB"):
    image = Image.new("RGB", (400, 200), "red")
    image.paste("blue", (200, 0, 400, 200))
    return image.convert(mode)


def on_a_slide(picture):
    """The picture's shape, and its pixels as the deck holds them."""
    pv.save_deck([pv.Slide(picture, "Title")], "deck.pptx")
    shape = pptx.Presentation("deck.pptx").slides[0].shapes[-1]
    return shape, Image.open(io.BytesIO(shape.image.blob))


def colour(image, place):
    return pytest.approx(image.convert("RGB").getpixel(place), abs=9)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("WEBP", "RGBA"), ("MPO", "RGB"), ("PPM", "RGB"), ("TGA", "P")],
)
def test_a_picture_in_a_format_that_powerpoint_lacks(kind, mode):
    second = {"save_all": True, "append_images": [halves("L")]} if kind == "MPO" else {}
    halves(mode).save("picture", kind, **second)
    for given in "picture", Path("picture").read_bytes():
        _, held = on_a_slide(given)
        assert held.format == ("JPEG" if kind == "MPO" else "PNG")
        assert (colour(held, (9, 9)), colour(held, (390, 9))) == ((255, 0, 0), (0, 0, 255))


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.gif", "a.bmp", "a.tif"])
def test_other_pictures_are_kept_byte_for_byte(name):
    halves().save(name)
    assert on_a_slide(name)[0].image.blob == Path(name).read_bytes()


@pytest.mark.parametrize("name", ["a.jpg", "a.webp"])
def test_a_photograph_stands_upright(name):
    exif = Image.Exif()
    exif[0x0112] = 6  # the camera was held on its side
    halves().save(name, exif=exif)
    shape, held = on_a_slide(name)
    assert shape.height == pytest.approx(2 * shape.width, abs=2)
    assert (held.size, colour(held, (9, 390))) == ((200, 400), (0, 0, 255))
    assert 0x0112 not in held.getexif()


@pytest.mark.parametrize("name", ["a.webp", "a.apng"])
@pytest.mark.parametrize(("plays", "loop"), [(0, 0), (1, None)])
def test_a_film_still_plays(name, plays, loop):
    frames = [Image.new("RGB", (40, 30), each) for each in ("red", "lime", "blue")]
    times = [100, 250, 900]
    options = {"duration": times, "loop": plays, "lossless": True}
    frames[0].save(name, save_all=True, append_images=frames[1:], **options)
    _, held = on_a_slide(name)
    assert (held.format, held.info.get("loop")) == ("GIF", loop)
    assert [frame.info["duration"] for frame in ImageSequence.Iterator(held)] == times
    assert colour(held, (9, 9)) == (0, 0, 255)


def test_our_own_film_keeps_its_paper(xor):
    pv.animate(xor, "a.webp", frames=12, size=(320, 180))
    frames = ImageSequence.Iterator(on_a_slide("a.webp")[1])
    assert {frame.convert("RGB").getpixel((319, 0)) for frame in frames} == {(255, 255, 255)}


def test_a_clear_picture_does_not_turn_the_slides_black():
    Image.new("RGBA", (40, 30)).save("a.png")
    shape, _ = on_a_slide("a.png")
    parts = shape.part.package.iter_parts()
    assert not any(b'<a:lt1><a:srgbClr val="000000"' in part.blob for part in parts)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"<svg/>", "Save it as PNG"), (b"P6 90000 90000 255 ", "pixels")]
)
def test_what_cannot_go_on_a_slide_is_named(content, cause):
    Path("odd").write_bytes(content)
    with pytest.raises(pv.PerceptronVizError, match=f"odd.*{cause}"):
        on_a_slide("odd")


@pytest.mark.parametrize("removed", [{"BODY"}, {"BODY", "SLIDE_IMAGE", "SLIDE_NUMBER"}])
def test_a_template_without_a_notes_box_keeps_the_notes(removed):
    template = pptx.Presentation()
    for shape in list(template.notes_master.placeholders):
        if shape.placeholder_format.type.name in removed:
            shape.element.getparent().remove(shape.element)
    template.save("ours.pptx")
    pv.save_deck([pv.Slide(None, "Today", notes="Say hello.")], "a.pptx", template="ours.pptx")
    box = pptx.Presentation("a.pptx").slides[0].notes_slide.notes_placeholder
    assert box.text == "Say hello."
    assert box.width and box.height

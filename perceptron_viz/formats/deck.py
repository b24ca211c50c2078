"""PowerPoint slides with a title and any of a picture, a table and text, all editable."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike, as_path, read_error, write_bytes
from perceptron_viz.formats.master import Master, Place, body_of
from perceptron_viz.words.text import display_width, printable

LARGEST_MEDIA = 500_000_000  # python-pptx holds every picture in memory
_POINT = 12_700  # English Metric Units
_TEXT_POINTS, _TABLE_POINTS, _TITLE_POINTS, _LEAST_POINTS = 24, 20, 30, 12
_WIDE_PICTURE = 1.7  # from this shape, text goes under a picture and not beside it
_SHOWN_AS_THEY_ARE = ("BMP", "GIF", "JPEG", "PNG", "TIFF", "WMF")
_LIGHT_TABLE_STYLE = "{3B4B98B0-60AC-42C2-AFA5-B58CD77FA1E5}"


@dataclass(frozen=True)
class Slide:
    picture: PathLike | bytes | None = field(repr=False)
    title: str
    alt_text: str = ""
    notes: str = ""
    text: Sequence[str] = ()  # a bullet each
    table: Sequence[Sequence[str]] = ()  # its first row is the heading
    is_cover: bool = False


def write_deck(slides: Sequence[Slide], master: Master, language: str, path: PathLike) -> None:
    total = 0
    for slide in slides:
        try:
            picture = _read(slide.picture, LARGEST_MEDIA - total)
            total += len(picture)
            _add_slide(master, slide, picture, language)
        except PerceptronVizError:
            raise
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            name = slide.title if isinstance(slide.picture, bytes) else str(slide.picture)
            raise read_error(name, error) from None
    master.deck.core_properties.title = printable(slides[0].title)[:255]
    _list_notes_master(master.deck)
    master.deck.save(content := io.BytesIO())
    write_bytes(path, content.getvalue())


def _read(picture: PathLike | bytes | None, room: int) -> bytes:
    if picture is None:
        return b""
    size = len(picture) if isinstance(picture, bytes) else as_path(picture).stat().st_size
    if size > room:
        raise PerceptronVizError(f"A deck holds at most {LARGEST_MEDIA // 10**6} MB of pictures.")
    if not size:
        raise OSError("it is empty")
    content = picture if isinstance(picture, bytes) else as_path(picture).read_bytes()
    try:
        with Image.open(io.BytesIO(content)) as image:
            return _converted(image) or content
    except UnidentifiedImageError:
        raise OSError("a slide cannot show this kind of file. Save it as PNG") from None


def _converted(image: Image.Image) -> bytes | None:
    """In a format that PowerPoint shows, or None if it is in one already."""
    content = io.BytesIO()
    is_on_its_side = image.getexif().get(ExifTags.Base.Orientation, 1) != 1
    if image.format in ("AVIF", "PNG", "WEBP") and getattr(image, "is_animated", False):
        # Only a GIF plays on a slide. For it, None means once and 0 means for ever.
        loop = None if image.info.get("loop") else 0
        frames = map(_without_idle_alpha, ImageSequence.Iterator(image))
        next(frames).save(content, "GIF", save_all=True, append_images=frames, loop=loop)
    elif image.format in _SHOWN_AS_THEY_ARE and not is_on_its_side:
        return None
    elif image.format in ("JPEG", "MPO"):  # MPO is a camera's JPEG, with a second picture in it
        colours = image.info.get("icc_profile")
        ImageOps.exif_transpose(image).save(content, "JPEG", quality=95, icc_profile=colours)
    else:
        ImageOps.exif_transpose(image).convert("RGBA").save(content, "PNG")
    return content.getvalue()


def _without_idle_alpha(frame: Image.Image) -> Image.Image:
    """Pillow picks a coarser palette for RGBA, with which the paper would flicker."""
    copy = frame.convert("RGBA")
    return copy.convert("RGB") if copy.getchannel("A").getextrema()[0] == 255 else copy


def _list_notes_master(deck: Any) -> None:
    """python-pptx leaves this list out, and Keynote is reported to refuse notes without it."""
    from pptx.opc.constants import RELATIONSHIP_TYPE
    from pptx.oxml.ns import qn
    from pptx.oxml.xmlchemy import OxmlElement

    if deck.element.xpath("p:notesMasterIdLst"):
        return
    link = deck.part.relate_to(deck.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    masters, master = OxmlElement("p:notesMasterIdLst"), OxmlElement("p:notesMasterId")
    master.set(qn("r:id"), link)
    masters.append(master)
    deck.element.sldMasterIdLst.addnext(masters)


def _add_slide(master: Master, content: Slide, picture: bytes, language: str) -> None:
    slide = master.deck.slides.add_slide(master.cover if content.is_cover else master.content)
    title, room = slide.shapes.title, master.room
    texts = [content.text] if isinstance(content.text, str) else list(content.text)
    _write(title, [content.title], _title_points(content, title, master), language)
    if picture:
        room = _add_picture(slide, picture, content.alt_text, room, texts)
    elif content.table:
        room = _add_table(slide, content.table, room, texts, language)
    if texts:
        body = body_of(slide) or slide.shapes.add_textbox(*room)
        if picture or content.table:
            body.left, body.top, body.width, body.height = room
        body.text_frame.word_wrap = True
        most = _TEXT_POINTS if picture or content.table else _TEXT_POINTS + 4
        _write(body, texts, _fitting(texts, body.width, body.height, most), language)
    for unused in [shape for shape in slide.placeholders if not _has_text(shape)]:
        unused.element.getparent().remove(unused.element)
    _notes_box(slide.notes_slide).text = str(content.notes)


def _notes_box(page: Any) -> Any:
    """A template may have none. Then the page gets the one from python-pptx's own template."""
    from pptx import Presentation

    if page.notes_text_frame is None:
        master: Any = Presentation().notes_master
        usual = next(box for box in master.placeholders if "Notes" in box.name)
        page.shapes.clone_placeholder(usual)
        box = page.notes_placeholder
        box.left, box.top, box.width, box.height = usual.left, usual.top, usual.width, usual.height
    return page.notes_placeholder


def _has_text(shape: Any) -> bool:
    return bool(shape.has_text_frame and shape.text_frame.text)


def _title_points(content: Slide, title: Any, master: Master) -> int | None:
    """None leaves it to the master, if the title fits at the master's size."""
    layout = master.cover if content.is_cover else master.content
    path = ".//p:sp[.//p:ph[@type='title' or @type='ctrTitle']]//a:lvl1pPr/a:defRPr/@sz"
    sizes = layout.element.xpath(path) or layout.slide_master.element.xpath(
        ".//p:titleStyle/a:lvl1pPr/a:defRPr/@sz"
    )
    usual = int(sizes[0]) // 100 if sizes else _TITLE_POINTS
    points = _fitting([content.title], title.width, title.height, usual)
    return None if points == usual else points


def _write(shape: Any, texts: Sequence[str], points: int | None, language: str) -> None:
    frame = shape.text_frame
    frame.text = "\n".join(map(_on_one_line, texts))
    for paragraph in frame.paragraphs:
        if points and len(texts) > 1:
            paragraph.space_before = points * _POINT // 2
        for run in paragraph.runs:
            run.font.size = points and points * _POINT
            run._r.get_or_add_rPr().set("lang", language)


def _on_one_line(text: str) -> str:
    """No-break spaces stay, to keep a formula together."""
    return "\u00a0".join(map(printable, str(text).split("\u00a0")))


def _height(texts: Sequence[str], width: int, points: int) -> int:
    """A generous estimate, since the font that will show it is not known."""
    columns = max(1, (width / _POINT - 45) / (0.54 * points))
    lines = sum(math.ceil(1.08 * display_width(str(text)) / columns) for text in texts)
    return round(_POINT * (points * (1.3 * lines + 0.5 * (len(texts) - 1)) + 8))


def _fitting(texts: Sequence[str], width: int, height: int, most: int) -> int:
    sizes = range(most, _LEAST_POINTS, -1)
    return next((size for size in sizes if _height(texts, width, size) <= height), _LEAST_POINTS)


def _text_below(room: Place, texts: Sequence[str]) -> int:
    return min(_height(texts, room[2], _TEXT_POINTS - 3), room[3] * 2 // 5) if texts else 0


def _add_picture(slide: Any, picture: bytes, alt: str, room: Place, texts: Sequence[str]) -> Place:
    """Returns the room that is left for the text."""
    with Image.open(io.BytesIO(picture)) as image:
        shape = image.width / image.height
    left, top, width, height = room
    is_beside = bool(texts) and shape < _WIDE_PICTURE
    most_wide = width * 3 // 5 if is_beside else width
    wide = round(min(most_wide, shape * (height - (0 if is_beside else _text_below(room, texts)))))
    high, start = round(wide / shape), left if is_beside else left + (width - wide) // 2
    added = slide.shapes.add_picture(io.BytesIO(picture), start, top, wide, high)
    added.element.nvPicPr.cNvPr.set("descr", printable(alt))
    if is_beside:
        return left + wide + width // 50, top, width - wide - width // 50, height
    return left, top + high, width, height - high


def _add_table(
    slide: Any, rows: Sequence[Sequence[str]], room: Place, texts: Sequence[str], language: str
) -> Place:
    left, top, width, height = room
    pitch = min((height - _text_below(room, texts)) // (len(rows) + 1), 2 * _TEXT_POINTS * _POINT)
    columns = [max(map(display_width, column)) + 3 for column in zip(*rows, strict=True)]
    points = int(min(_TABLE_POINTS, pitch / _POINT / 1.7, width / _POINT / sum(columns) / 0.58))
    table = slide.shapes.add_table(
        len(rows), len(columns), left, top, width, pitch * len(rows)
    ).table
    table._tbl.tblPr[0].text = _LIGHT_TABLE_STYLE
    for column, share in zip(table.columns, columns, strict=True):
        column.width = width * share // sum(columns)
    for cell, text in zip(table.iter_cells(), (text for row in rows for text in row), strict=True):
        cell.vertical_anchor = 3  # the middle
        _write(cell, [text or " "], max(points, 8), language)
    used = pitch * len(rows) + pitch // 2
    return left, top + used, width, height - used

"""PowerPoint decks: one picture or GIF on each 16:9 slide."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from perceptron_viz.errors import PerceptronVizError, import_extra, items
from perceptron_viz.files import PathLike, as_path, read_error, write_bytes
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.words.text import printable

LARGEST_MEDIA = 500_000_000  # python-pptx holds every picture in memory
_WIDTH, _HEIGHT = 12_192_000, 6_858_000  # in English Metric Units
_MARGIN, _TITLE_HEIGHT = 200_000, 700_000
_TITLE_ONLY_LAYOUT = 5


@dataclass(frozen=True)
class Slide:
    picture: PathLike
    title: str
    alt_text: str
    notes: str = ""


def require_pptx() -> Any:
    return import_extra("pptx", "pptx", "A PowerPoint deck")


def save_deck(slides: Sequence[Slide], path: PathLike) -> None:
    """Write a .pptx file. A GIF plays when its slide is shown."""
    checked_suffix("deck", path)
    slides = items("slides", slides)
    if not slides or not all(isinstance(slide, Slide) for slide in slides):
        raise PerceptronVizError("slides must be a list of one or more Slide objects.")
    deck = require_pptx().Presentation()
    _widen(deck)
    deck.core_properties.author = deck.core_properties.last_modified_by = ""
    total = 0
    for slide in slides:
        try:
            total += as_path(slide.picture).stat().st_size
            if total > LARGEST_MEDIA:
                raise PerceptronVizError(
                    f"A deck holds at most {LARGEST_MEDIA // 10**6} MB of pictures."
                )
            _add_slide(deck, slide)
        except PerceptronVizError:
            raise
        except (OSError, ValueError) as error:
            raise read_error(slide.picture, error) from None
    _list_notes_master(deck)
    deck.save(content := io.BytesIO())
    write_bytes(path, content.getvalue())


def _widen(deck: Any) -> None:
    """Stretch python-pptx's 4:3 template, so that slides added by hand fit the page too."""
    stretch = _WIDTH / deck.slide_width
    for page in deck.slide_master, *deck.slide_layouts:
        for attribute, path in ("x", ".//a:xfrm/a:off"), ("cx", ".//a:xfrm/a:ext"):
            for element in page.element.xpath(path):
                element.set(attribute, str(round(int(element.get(attribute)) * stretch)))
    deck.slide_width, deck.slide_height = _WIDTH, _HEIGHT
    del deck.element.sldSz.attrib["type"]


def _list_notes_master(deck: Any) -> None:
    """python-pptx leaves this list out, and Keynote is reported to refuse notes without it."""
    from pptx.opc.constants import RELATIONSHIP_TYPE
    from pptx.oxml.ns import qn
    from pptx.oxml.xmlchemy import OxmlElement

    link = deck.part.relate_to(deck.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    masters, master = OxmlElement("p:notesMasterIdLst"), OxmlElement("p:notesMasterId")
    master.set(qn("r:id"), link)
    masters.append(master)
    deck.element.sldMasterIdLst.addnext(masters)


def _add_slide(deck: Any, content: Slide) -> None:
    from PIL import Image
    from pptx.dml.color import RGBColor
    from pptx.util import Pt

    with Image.open(as_path(content.picture)) as image:
        size, paper = image.size, image.convert("RGB").crop((0, 0, 1, 1)).tobytes()
    slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY_LAYOUT])
    slide.background.fill.solid()
    slide.background.fill.fore_color.rgb = RGBColor.from_string(paper.hex())

    title = slide.shapes.title
    title.left, title.top = _MARGIN, _MARGIN // 2
    title.width, title.height = _WIDTH - 2 * _MARGIN, _TITLE_HEIGHT
    title.text = printable(content.title)
    for run in title.text_frame.paragraphs[0].runs:
        run.font.size, run.font.bold = Pt(28), True
        run.font.color.rgb = RGBColor.from_string("000000" if sum(paper) > 384 else "FFFFFF")

    top = _TITLE_HEIGHT + _MARGIN // 2
    scale = min((_WIDTH - 2 * _MARGIN) / size[0], (_HEIGHT - top - _MARGIN // 2) / size[1])
    width, height = round(size[0] * scale), round(size[1] * scale)
    picture = slide.shapes.add_picture(
        str(as_path(content.picture)), (_WIDTH - width) // 2, top, width, height
    )
    picture.element.nvPicPr.cNvPr.set("descr", printable(content.alt_text))
    slide.notes_slide.notes_text_frame.text = str(content.notes)

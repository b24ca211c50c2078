"""A deck's slide master: the user's template, or our own in a theme's colours."""

import html
import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from perceptron_viz.errors import PerceptronVizError, import_extra
from perceptron_viz.files import PathLike, as_path, read_error

Place = tuple[int, int, int, int]  # left, top, width and height, in English Metric Units

_WIDTH, _HEIGHT = 12_192_000, 6_858_000
_TITLE: Place = (380_000, 170_000, _WIDTH - 760_000, 800_000)
_CONTENT: Place = (380_000, 1_060_000, _WIDTH - 760_000, _HEIGHT - 1_340_000)
_LARGEST_TEMPLATE = 500_000_000  # bytes, unpacked
_COVER_TITLE = (
    '<lvl1pPr xmlns="http://schemas.openxmlformats.org/drawingml/2006/main" algn="ctr">'
    '<defRPr sz="6000"/></lvl1pPr>'
)
_FURNITURE = ("DATE", "FOOTER", "SLIDE_NUMBER")


@dataclass(frozen=True)
class Scheme:
    """What our own master takes from a theme and a language."""

    colours: Mapping[str, str] = field(default_factory=dict)  # by PowerPoint's names, such as dk1
    font: str = ""
    east_asian_font: str = ""


class Master:
    def __init__(self, template: PathLike | None, scheme: Scheme) -> None:
        pptx = import_extra("pptx", "pptx", "A PowerPoint deck")
        if template is None:
            self.deck = pptx.Presentation()
            _make_ours(self.deck, scheme)
        else:
            self.deck = _emptied(_opened(pptx, template))
        layouts = [layout for master in self.deck.slide_masters for layout in master.slide_layouts]
        titled = [layout for layout in layouts if "TITLE" in _kinds(layout)]
        if not titled:
            raise PerceptronVizError(f"The template {template} has no layout with a slide title.")
        self.content = min(titled, key=_unsuitability)
        self.cover = next(
            (each for each in layouts if "CENTER_TITLE" in _kinds(each)), self.content
        )

    @property
    def room(self) -> Place:
        """Where a slide's content goes: in the layout's body, or else under its title."""
        if body := body_of(self.content):
            return body.left, body.top, body.width, body.height
        title = next(shape for shape in self.content.placeholders if _kind(shape) == "TITLE")
        width, height = self.deck.slide_width, self.deck.slide_height
        top = min(title.top + title.height, height // 3)
        return width // 20, top, width * 9 // 10, height * 9 // 10 - top


def _kind(placeholder: Any) -> str:
    return str(placeholder.placeholder_format.type.name) if placeholder.width else "UNPLACED"


def _kinds(layout: Any) -> list[str]:
    return [kind for kind in map(_kind, layout.placeholders) if kind not in _FURNITURE]


def body_of(page: Any) -> Any:
    """The largest placeholder for text on a slide or a layout, or None."""
    bodies = [each for each in page.placeholders if _kind(each) in ("OBJECT", "BODY", "SUBTITLE")]
    return max(bodies, key=lambda body: body.width * body.height, default=None)


def _unsuitability(layout: Any) -> tuple[bool, bool, int]:
    """Names differ by language, so "Title and Content" is known by its one large body."""
    body = body_of(layout)
    area = body.width * body.height if body else 0
    return len(_kinds(layout)) > 2, "OBJECT" not in _kinds(layout), -area


def _opened(pptx: Any, template: PathLike) -> Any:
    try:
        with zipfile.ZipFile(as_path(template)) as given:
            if sum(entry.file_size for entry in given.infolist()) > _LARGEST_TEMPLATE:
                raise OSError(f"it holds over {_LARGEST_TEMPLATE // 10**6} MB")
            # A .potx differs from a .pptx by one word, which python-pptx refuses.
            with zipfile.ZipFile(package := io.BytesIO(), "w") as copy:
                for name in given.namelist():
                    content = given.read(name)
                    if name == "[Content_Types].xml":
                        content = content.replace(b".template.main+", b".presentation.main+")
                    copy.writestr(name, content)
        return pptx.Presentation(package)
    except OSError as error:
        raise read_error(template, error) from None
    except PerceptronVizError:
        raise
    except Exception:  # the zip and XML parsers raise almost anything
        raise PerceptronVizError(
            f"The template {template} is not a PowerPoint file. Save it as .pptx or .potx."
        ) from None


def _emptied(deck: Any) -> Any:
    """A template's own slides are samples, or someone's old lecture."""
    listed = deck.element.get_or_add_sldIdLst()
    for slide in list(listed):
        listed.remove(slide)
        deck.part.drop_rel(slide.rId)
    for stale in deck.element.xpath("p:custShowLst | .//*[*[local-name() = 'sectionLst']]"):
        stale.getparent().remove(stale)
    return deck


def _make_ours(deck: Any, scheme: Scheme) -> None:
    """Restyle python-pptx's 4:3 master, so that slides added by hand match too."""
    from pptx.opc.constants import RELATIONSHIP_TYPE
    from pptx.oxml import parse_xml
    from pptx.oxml.ns import qn

    master, stretch = deck.slide_master, _WIDTH / deck.slide_width
    for page in master, *deck.slide_layouts:
        for attribute, path in ("x", ".//a:xfrm/a:off"), ("cx", ".//a:xfrm/a:ext"):
            for element in page.element.xpath(path):
                element.set(attribute, str(round(int(element.get(attribute)) * stretch)))
    deck.slide_width, deck.slide_height = _WIDTH, _HEIGHT
    del deck.element.sldSz.attrib["type"]
    deck.core_properties.author = deck.core_properties.last_modified_by = ""

    for shape, place in zip(master.placeholders, (_TITLE, _CONTENT), strict=False):
        shape.left, shape.top, shape.width, shape.height = place
    (title,) = master.element.xpath(".//p:titleStyle/a:lvl1pPr")
    title.set("algn", "l")
    title[-1].attrib.update({"sz": "3000", "b": "1"})

    cover = deck.slide_layouts[0]
    heading, subtitle = cover.element.xpath(".//p:sp/p:txBody/a:lstStyle")[:2]
    heading.append(parse_xml(_COVER_TITLE))
    for paled in list(subtitle.iter(qn("a:schemeClr"))):
        paled.clear()
        paled.set("val", "tx2")

    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme._blob = _restyled(theme.blob.decode(), scheme).encode()


def _restyled(xml: str, scheme: Scheme) -> str:
    def put(pattern: str, new: str) -> str:
        return re.sub(pattern, lambda _: new, xml)

    for name, colour in scheme.colours.items():
        xml = put(
            f"<a:{name}>.*?</a:{name}>", f'<a:{name}><a:srgbClr val="{colour[1:]}"/></a:{name}>'
        )
    for script, font in ("latin", scheme.font), ("ea", scheme.east_asian_font):
        if font:
            xml = put(
                f'<a:{script} typeface="[^"]*"', f'<a:{script} typeface="{html.escape(font)}"'
            )
    if scheme.east_asian_font:
        xml = put('<a:font script="Han[st]"[^>]*>', "")
    return xml

"""`save_deck`: slides as a PowerPoint file, in a theme or on a template."""

import io
from collections.abc import Sequence
from contextlib import suppress

from PIL import Image

from perceptron_viz.draw.style import Style
from perceptron_viz.draw.theme import Theme, ThemeLike
from perceptron_viz.errors import PerceptronVizError, items
from perceptron_viz.files import PathLike, as_path
from perceptron_viz.formats.deck import Slide, write_deck
from perceptron_viz.formats.master import Master, Scheme
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.words.language import LanguageLike


def master_for(template: PathLike | None, style: Style) -> Master:
    theme = style.theme
    colours = {"dk1": theme.ink, "lt1": theme.paper, "dk2": theme.muted, "lt2": theme.faint}
    accents = theme.positive, theme.negative, theme.accent, theme.culprit
    colours |= {f"accent{place + 1}": colour for place, colour in enumerate(accents)}
    return Master(template, Scheme(colours, style.family, next(iter(style.language.fonts), "")))


def save_deck(
    slides: Sequence[Slide],
    path: PathLike,
    *,
    template: PathLike | None = None,
    theme: ThemeLike | None = None,
    lang: LanguageLike = None,
) -> None:
    """Write a .pptx file. A GIF plays when its slide is shown."""
    checked_suffix("deck", path)
    slides = items("slides", slides)
    if not slides or not all(isinstance(slide, Slide) for slide in slides):
        raise PerceptronVizError("slides must be a list of one or more Slide objects.")
    style = Style.of(theme or _theme_around(slides), lang)
    write_deck(slides, master_for(template, style), style.language.code, path)


def _theme_around(slides: Sequence[Slide]) -> Theme:
    """With the paper of the first picture, so that it has no visible edge."""
    for picture in (slide.picture for slide in slides if slide.picture):
        source = io.BytesIO(picture) if isinstance(picture, bytes) else as_path(picture)
        unreadable = OSError, ValueError, Image.DecompressionBombError  # reported with its slide
        with suppress(*unreadable), Image.open(source) as image:
            corner = image.convert("RGBA").crop((image.width - 1, 0, image.width, 1)).tobytes()
            return Theme(paper="#" + corner[:3].hex()) if corner[3] == 255 else Theme()
    return Theme()

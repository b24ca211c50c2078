"""A teacher's choices that hold for every part of a picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from perceptron_viz.draw.faces import check_font, faces_of, installed_as
from perceptron_viz.draw.fonts import Typeface, setting_in
from perceptron_viz.draw.theme import Theme, ThemeLike, theme_for
from perceptron_viz.words.language import Language, LanguageLike, language_for, speaking


@dataclass(frozen=True)
class Style:
    theme: Theme
    language: Language
    typeface: Typeface

    @classmethod
    def of(cls, theme: ThemeLike, lang: LanguageLike, mathtext: bool = False) -> "Style":
        chosen, language = theme_for(theme), language_for(lang)
        # No machine has all of a language's fonts, and looking for an absent one is slow.
        fonts = tuple(filter(installed_as, language.fonts)) or language.fonts
        if chosen.font:
            check_font(chosen.font)
            fonts = (chosen.font, *fonts)
        return cls(chosen, language, Typeface(fonts, bool(mathtext)))

    @property
    def family(self) -> str:
        """Of the theme's font, for programs that find a font by its name."""
        return faces_of(self.theme.font)[0].family if self.theme.font else ""

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Messages and text that are made in this block keep this language and typeface."""
        with speaking(self.language), setting_in(self.typeface):
            yield

"""`lecture`: a whole deck on one run, with the lessons that its diagnosis supports."""

from collections.abc import Iterator
from dataclasses import replace

from perceptron_viz.decks import master_for
from perceptron_viz.draw.style import Style
from perceptron_viz.draw.theme import ThemeLike
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike
from perceptron_viz.formats.deck import Slide, write_deck
from perceptron_viz.learn.history import History, as_history
from perceptron_viz.progress import counting
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.teaching.slides import Lecturer
from perceptron_viz.words.language import LanguageLike


def lecture(
    history: History,
    path: PathLike | None = None,
    *,
    template: PathLike | None = None,
    title: str | None = None,
    theme: ThemeLike = "light",
    lang: LanguageLike = None,
    progress: bool = False,
) -> list[Slide]:
    """The slides of a lecture on this run, written to `path` as a deck if that is given."""
    history, style = as_history(history), Style.of(theme, lang)
    if history.is_imported:
        raise PerceptronVizError("A lecture teaches the rule, so it cannot be made from a log.")
    if path is not None:  # a bad name or template is told before anything is drawn
        checked_suffix("deck", path)
        master = master_for(template, style)
    with style.applied():
        slides = list(counting(_in_order(Lecturer(history, style.theme)), "slide", progress))
    if title is not None:
        slides[0] = replace(slides[0], title=title)
    if path is not None:
        write_deck(slides, master, style.language.code, path)
    return slides


def _in_order(lecturer: Lecturer) -> Iterator[Slide]:
    yield lecturer.cover()
    yield lecturer.question()
    yield lecturer.rule()
    yield from lecturer.first_updates()
    yield lecturer.run()
    yield lecturer.outcome()
    yield from lecturer.bound()
    yield from lecturer.centring()
    yield from lecturer.xor()
    yield from lecturer.lift()
    yield lecturer.noise()
    yield lecturer.summary()

"""`worksheet`: a run to do by hand, and its answer key."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from perceptron_viz.draw.style import Style
from perceptron_viz.draw.theme import Theme, ThemeLike
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain.diagnosis import diagnose
from perceptron_viz.files import PathLike, as_path, write_bytes, writing_beside
from perceptron_viz.learn.history import History, as_history
from perceptron_viz.learn.training import train
from perceptron_viz.plots import Plot
from perceptron_viz.render.layout import Page
from perceptron_viz.render.pdf import as_pdf
from perceptron_viz.render.stills import on_new_figure
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.teaching import paper, sheet
from perceptron_viz.teaching.document import PICTURE_SIZE, Block, Picture
from perceptron_viz.teaching.sources import as_latex, as_markdown
from perceptron_viz.teaching.visits import Visit, visits_of
from perceptron_viz.words.language import LanguageLike

MOST_ROWS, MOST_FEATURES, MOST_VISITS = 40, 6, 400
_USUAL_VISITS, _VISITS_OF_A_PART = 64, 24


def worksheet(
    history: History,
    path: PathLike,
    *,
    key: bool = True,
    theme: ThemeLike = "print",
    lang: LanguageLike = None,
) -> list[Path]:
    """Write the run as an exercise, in PDF, LaTeX or Markdown. Returns the files written."""
    suffix, style = checked_suffix("worksheet", path), Style.of(theme, lang)
    exact = _by_hand(as_history(history))
    visits, is_whole = _visits_to_do(exact)
    with style.applied():
        found = diagnose(exact)
        blocks = sheet.questions(found, visits, is_whole)
        blocks += sheet.answers(found, visits, is_whole) if key else []
        if suffix != ".pdf":
            return _write_source(blocks, as_path(path), suffix, style.theme)
        pages = paper.pages_of(blocks, style.theme)
    write_bytes(path, as_pdf(pages, paper.A4, paper.A4_POINTS, style.theme.paper))
    return [as_path(path)]


def _by_hand(history: History) -> History:
    data = history.data
    if history.is_imported:
        raise PerceptronVizError("A worksheet follows the rule, so it cannot be made from a log.")
    if len(data) > MOST_ROWS or data.features > MOST_FEATURES:
        raise PerceptronVizError(
            f"A worksheet is done by hand, so it takes up to {MOST_ROWS} rows and {MOST_FEATURES} "
            f"features. This data has {data.shape_in_words}."
        )
    return train(data, replace(history.settings, exact=True, time_limit=None))


def _visits_to_do(history: History) -> tuple[list[Visit], bool]:
    """All of a short run or of a given budget, and else the first few whole epochs."""
    most = MOST_VISITS if history.settings.has_budget else _USUAL_VISITS
    visits = list(islice(visits_of(history), most + 1))
    if len(visits) <= most:
        return visits, True
    last_epoch = max(1, visits[_VISITS_OF_A_PART].epoch - 1)
    return [visit for visit in visits if visit.epoch <= last_epoch], False


def _write_source(blocks: Sequence[Block], path: Path, suffix: str, theme: Theme) -> list[Path]:
    write, picture_suffix = (as_latex, ".pdf") if suffix == ".tex" else (as_markdown, ".png")
    stem = re.sub(r"[^\w-]", "-", path.stem)
    pictures = [block for block in blocks if isinstance(block, Picture)]
    files = {picture.name: f"{stem}-{picture.name}{picture_suffix}" for picture in pictures}
    with writing_beside(path, write(blocks, files).encode()) as folder:
        for picture in pictures:
            page = Page((2 * PICTURE_SIZE[0], 2 * PICTURE_SIZE[1]), 2)
            drawn = on_new_figure(picture.arrange, [picture.run], [""], "", page, theme)
            Plot(*drawn, "", picture.alt_text, []).save(folder / files[picture.name])
    return [path, *map(path.with_name, files.values())]

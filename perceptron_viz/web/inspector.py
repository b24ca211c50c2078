"""`inspector`: a page that steps through every update."""

import html
from dataclasses import dataclass, field

from perceptron_viz.draw.style import Style
from perceptron_viz.draw.theme import ThemeLike
from perceptron_viz.draw.views import View
from perceptron_viz.explain.diagnosis import diagnose
from perceptron_viz.files import PathLike, write_bytes
from perceptron_viz.learn.history import History, as_history
from perceptron_viz.learn.spans import Span
from perceptron_viz.story.names import title_for
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.web.bundle import build_page
from perceptron_viz.web.steps import run_for_page
from perceptron_viz.words.language import LanguageLike
from perceptron_viz.words.messages import message
from perceptron_viz.words.text import printable


@dataclass(frozen=True)
class Inspector:
    html: str = field(repr=False)
    first: int
    last: int
    window_note: str  # empty when the page holds the whole run
    hint: str = field(repr=False)  # for a notebook that will not show the page

    def save(self, path: PathLike) -> "Inspector":
        checked_suffix("page", path)
        write_bytes(path, self.html.encode())
        return self

    def _repr_html_(self) -> str:
        # A frame of its own keeps the keys and styles of several inspectors apart. An untrusted
        # notebook removes both the frame and the style, which leaves the hint.
        return (
            f'<iframe title="Perceptron inspector" srcdoc="{html.escape(self.html)}" '
            'sandbox="allow-scripts" '
            'style="width:100%;height:min(720px,85vh);border:0;resize:vertical"></iframe>'
            "<style>.perceptron-viz-hint{display:none}</style>"
            f'<p class="perceptron-viz-hint">{html.escape(self.hint)}</p>'
        )


def inspector(
    history: History,
    *,
    updates: Span = None,
    theme: ThemeLike | None = None,
    lang: LanguageLike = None,
    view: View = None,
    title: str | None = None,
) -> Inspector:
    """One offline page for a run, or for the window `updates`. The theme follows the reader's."""
    history, style = as_history(history), Style.of(theme or "light", lang)
    with style.applied():
        run, hint = run_for_page(diagnose(history), updates, view), str(message("page.untrusted"))
        title = title_for([history], []) if title is None else printable(title)
        page, facts = build_page(title, run, style, keeps_theme=theme is not None), run["facts"]
    return Inspector(page, facts["start"] + 1, facts["end"], facts["window"], hint)

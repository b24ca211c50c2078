"""`inspector`: a page that steps through every update. All its numbers are computed here."""

import html
from dataclasses import dataclass, field

import numpy as np

from perceptron_viz.arrays import Ints, Numbers, spread_sample
from perceptron_viz.draw.style import Style
from perceptron_viz.draw.theme import THEMES, ThemeLike
from perceptron_viz.draw.views import View
from perceptron_viz.explain.audit import departures
from perceptron_viz.explain.diagnosis import Diagnosis, diagnose
from perceptron_viz.explain.series import measure
from perceptron_viz.files import PathLike, write_bytes
from perceptron_viz.learn.history import History, as_history
from perceptron_viz.learn.spans import Span
from perceptron_viz.panels.distance import MOST_ROWS, DistancePanel
from perceptron_viz.story.names import title_for
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.web import picture
from perceptron_viz.web.bundle import build_page
from perceptron_viz.web.facts import facts_of
from perceptron_viz.web.picture import Picture
from perceptron_viz.words.language import LanguageLike
from perceptron_viz.words.messages import message
from perceptron_viz.words.text import printable

MOST_UNPACKED_BYTES = 16_000_000
_MOST_CELLS = 700_000  # of the data, for the distance view to be able to draw every row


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
    style = Style.of(theme or "light", lang)
    with style.applied():
        return _inspector(
            as_history(history), updates, view, title, looks(style, theme is not None)
        )


def looks(style: Style, is_chosen: bool) -> dict[str, object]:
    """The page can switch between light and dark. A theme takes the place of one of them."""
    own = "dark" if style.theme.is_dark else "light"
    themes = {"light": THEMES["light"], "dark": THEMES["dark"], own: style.theme}
    return {
        "theme": own if is_chosen else None,
        "themes": {name: theme.colours for name, theme in themes.items()},
        "font": style.family,
    }


def _inspector(
    history: History, updates: Span, view: View, title: str | None, look: dict[str, object]
) -> Inspector:
    first, last = history.span(updates)
    found = diagnose(history)
    pictures = picture.pictures_for(found, view)
    step_bytes = sum(part.nbytes for part in _at_steps(found, pictures, np.array([0])).values())
    last = min(last, first - 1 + max(1, MOST_UNPACKED_BYTES // step_bytes))
    last = min(last, first - 1 + picture.MOST_CURVES) if pictures[0].is_curved else last

    steps = np.arange(first - 1, last + 1)
    batches = np.array_split(steps, min(len(steps), len(steps) * len(history.data) // 10**6 + 1))
    parts = [_at_steps(found, pictures, batch) for batch in batches]
    arrays = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    facts = facts_of(found, first - 1, last)
    needed = [
        *facts["suspects"],
        *facts["ranking"]["rows"],
        *(facts["oscillation"] or {}).get("rows", []),
    ]
    if found.audit and found.audit.outcome in ("faulty", "variant") and len(history):
        differs, expected = departures(history, found.audit)
        arrays |= {"faulty": differs[steps].astype(np.uint8), "expected": expected[steps]}
    arrays |= _best_so_far(history, steps, arrays["errors"])
    arrays |= _about_rows(history, pictures, np.append(arrays["row"], needed).astype(np.int64))

    is_whole = (first, last) == (1, len(history))
    note = (
        "" if is_whole else str(message("page.window", first=first, last=last, total=len(history)))
    )
    facts |= {
        "window": note,
        **look,
        "size": [picture.PAGE.width, picture.PAGE.height],
        "subunits": picture.SUBUNITS,
        "hidden": picture.HIDDEN,
        "pictures": [each.describe() for each in pictures],
    }
    title = title_for([history], []) if title is None else printable(title)
    return Inspector(
        build_page(title, facts, arrays), first, last, note, str(message("page.untrusted"))
    )


def _at_steps(found: Diagnosis, pictures: list[Picture], steps: Ints) -> dict[str, Numbers]:
    """For each step, its state and the update that made it. Step 0 has no update."""
    history, made = found.history, steps > 0
    states, before = history.states(steps), history.states(np.maximum(steps - 1, 0))

    def of_update(values: Ints) -> Ints:
        known = np.full(len(steps), -1, dtype=np.int32)
        known[made] = values[steps[made] - 1]
        return known

    rows, wrong, weights = (
        of_update(history.rows),
        history.wrong(states),
        history.weights_of(states),
    )
    arrays: dict[str, Numbers] = {
        "row": rows,
        "epoch": of_update(history.update_epochs),
        "weights": weights,
        "norm": measure(weights, "norm"),
        "score_before": history.scores(before, rows),
        "score_after": history.scores(states, rows),
        "errors": wrong.sum(axis=1, dtype=np.int32),
        "wrong": np.packbits(wrong, axis=1, bitorder="little"),
    }
    if history.data.test:
        arrays["test_errors"] = history.count_errors(states, test=True)
    if history.entries is not None:
        arrays["entry"] = of_update(history.entries)
    for index, each in enumerate(pictures):
        arrays |= {f"{index}.{name}": track for name, track in each.tracks(steps)}
    return arrays


def _best_so_far(history: History, steps: Ints, errors: Ints) -> dict[str, Numbers]:
    """A pocket remembers the whole run. Otherwise it is the best on the page."""
    if history.answer.kind == "pocket":
        best = history.best_steps[np.searchsorted(history.best_steps, steps, side="right") - 1]
        return {"best": best.astype(np.int32), "best_errors": history.errors[best]}
    lowest = np.minimum.accumulate(errors)
    return {
        "best": steps[np.searchsorted(-lowest, -lowest)].astype(np.int32),
        "best_errors": lowest,
    }


def _about_rows(history: History, pictures: list[Picture], needed: Ints) -> dict[str, Numbers]:
    """`quoted` rows come with their features, for the arithmetic and the distance view."""
    data, sample = history.data, spread_sample(len(history.data), MOST_ROWS)
    quoted = np.unique(np.append(needed[needed >= 0], 0))
    if isinstance(pictures[0].panel, DistancePanel):
        quoted = np.arange(len(data)) if data.X.size <= _MOST_CELLS else np.union1d(quoted, sample)
    whole = {
        "row_id": data.row_ids,
        "y": data.y,
        "caused": history.alpha(),
        "sample": sample,
        "quoted": quoted,
    }
    arrays: dict[str, Numbers] = {name: part.astype(np.int32) for name, part in whole.items()}
    places = {f"{index}.places": each.places() for index, each in enumerate(pictures)}
    return arrays | places | {"x": data.X[quoted]}

"""`inspector`: a page that steps through every update. All its numbers are computed here."""

import base64
import html
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from perceptron_viz.arrays import Ints, Numbers
from perceptron_viz.draw.theme import THEMES
from perceptron_viz.draw.views import View
from perceptron_viz.explain import report
from perceptron_viz.explain.diagnosis import Diagnosis, diagnose
from perceptron_viz.explain.series import measure
from perceptron_viz.files import PathLike, write_bytes
from perceptron_viz.learn.history import History, as_history
from perceptron_viz.learn.spans import Span
from perceptron_viz.picture_options import theme_name
from perceptron_viz.story.names import title_for
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.web import tracks
from perceptron_viz.web.bundle import build_page
from perceptron_viz.words.text import printable

MOST_UNPACKED_BYTES = 16_000_000


@dataclass(frozen=True)
class Inspector:
    html: str = field(repr=False)
    first: int
    last: int
    window_note: str  # empty when the page holds the whole run

    def save(self, path: PathLike) -> "Inspector":
        checked_suffix("page", path)
        write_bytes(path, self.html.encode())
        return self

    def _repr_html_(self) -> str:
        # A frame of its own keeps the keys and styles of several inspectors apart.
        return (
            f'<iframe title="Perceptron inspector" srcdoc="{html.escape(self.html)}" '
            'sandbox="allow-scripts" style="width:100%;height:900px;border:0"></iframe>'
        )


def inspector(
    history: History,
    *,
    updates: Span = None,
    theme: str | None = None,
    view: View = None,
    title: str | None = None,
) -> Inspector:
    """One offline page for a run, or for the window `updates`. The theme follows the reader's."""
    history = as_history(history)
    theme = theme and theme_name(theme)
    first, last = history.span(updates)
    found = diagnose(history)
    trial = tracks.Tracks(found, THEMES["light"], view, (0, 0))
    step_bytes = sum(part.nbytes for part in _at_steps(history, trial, np.array([0])).values())
    last = min(last, first - 1 + max(1, MOST_UNPACKED_BYTES // step_bytes))
    last = min(last, first - 1 + tracks.MOST_CURVES) if trial.is_curved else last
    drawn = {
        name: tracks.Tracks(found, colours, view, (first - 1, last))
        for name, colours in THEMES.items()
    }
    placed = drawn["light"]
    steps = np.arange(first - 1, last + 1)
    batches = np.array_split(steps, min(len(steps), len(steps) * len(history.data) // 10**6 + 1))
    parts = [_at_steps(history, placed, batch) for batch in batches]
    arrays = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    arrays |= dict(placed.fixed()) | _about_rows(history, placed, arrays["row"])
    lowest = np.minimum.accumulate(arrays["errors"])
    arrays["best"] = steps[np.searchsorted(-lowest, -lowest)].astype(np.int32)

    note = ""
    if (first, last) != (1, len(history)):
        note = (
            f"This page holds updates {first:,} to {last:,} of {len(history):,}. Choose another "
            "window with --updates FIRST:LAST, or in Python with updates=(FIRST, LAST)."
        )
    title = title_for([history], []) if title is None else printable(title)
    facts = _facts(found, drawn) | {
        "start": first - 1,
        "end": last,
        "window": note,
        "theme": theme,
    }
    return Inspector(build_page(title, facts, arrays), first, last, note)


def _at_steps(history: History, placed: tracks.Tracks, steps: Ints) -> dict[str, Numbers]:
    """For each step, its state and the update that made it. Step 0 has no update."""
    made = steps > 0
    states, before = history.states(steps), history.states(np.maximum(steps - 1, 0))
    rows, epochs = np.full((2, len(steps)), -1, dtype=np.int32)
    rows[made], epochs[made] = history.rows[steps[made] - 1], history.update_epochs[steps[made] - 1]
    wrong, weights = history.wrong(states), history.weights_of(states)
    return {
        "row": rows,
        "epoch": epochs,
        "weights": weights,
        "norm": measure(weights, "norm"),
        "score_before": history.scores(before, rows),
        "score_after": history.scores(states, rows),
        "errors": wrong.sum(axis=1, dtype=np.int32),
        "wrong": np.packbits(wrong, axis=1, bitorder="little"),
        **({"test_errors": history.count_errors(states, test=True)} if history.data.test else {}),
        **dict(placed.at_steps(steps)),
    }


def _about_rows(history: History, placed: tracks.Tracks, culprits: Ints) -> dict[str, Numbers]:
    data, counts = history.data, history.alpha()
    quoted = np.unique(np.maximum(culprits, 0))
    whole_numbers = {
        "row_id": data.row_ids,
        "y": data.y,
        "caused": counts,
        "ranking": np.argsort(-counts, kind="stable")[: min(10, max(1, np.count_nonzero(counts)))],
        "marked": placed.marked,
        "located": placed.located,
        "quoted": quoted,
    }
    return {name: part.astype(np.int32) for name, part in whole_numbers.items()} | {
        "x": data.X[quoted]
    }


def _facts(found: Diagnosis, drawn: dict[str, tracks.Tracks]) -> dict[str, Any]:
    history, data = found.history, found.history.data
    details = [*report.outcome(found), *found.advice, *data.notes, *report.evidence(found)]
    return {
        "total": len(history),
        "features": data.feature_names,
        "classes": data.class_names,
        "rowWord": data.row_word,
        "headline": found.headline,
        "reason": found.reason,
        "details": list(map(str, details)),
        "cycle": found.cycle and asdict(found.cycle),
        "fault": found.audit and found.audit.update,
        "answer": found.answer,
        "bias": history.settings.bias,
        "margin": history.settings.update_margin,
        "notes": tracks.notes(),
        "size": [tracks.WIDTH, tracks.HEIGHT],
        "subunits": tracks.SUBUNITS,
        "hidden": tracks.HIDDEN,
        "panels": drawn["light"].describe(),
        "themes": {
            name: {
                "colours": asdict(THEMES[name]),
                "still": base64.b64encode(each.still_png()).decode(),
            }
            for name, each in drawn.items()
        },
    }

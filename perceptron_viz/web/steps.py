"""A run as the page takes it: its facts, and every number of every step."""

from typing import Any

import numpy as np

from perceptron_viz.arrays import Ints, Numbers, spread_sample
from perceptron_viz.draw.views import View
from perceptron_viz.draw.window import Window
from perceptron_viz.explain.audit import departures
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.explain.series import measure
from perceptron_viz.learn.history import History
from perceptron_viz.learn.spans import Span
from perceptron_viz.panels.distance import MOST_ROWS, DistancePanel
from perceptron_viz.progress import working
from perceptron_viz.web import picture
from perceptron_viz.web.bundle import packed
from perceptron_viz.web.facts import facts_of
from perceptron_viz.web.picture import Picture
from perceptron_viz.words.messages import message

MOST_UNPACKED_BYTES = 16_000_000
_MOST_CELLS = 700_000  # of the data, for the distance view to be able to draw every row


@working("Working out every step")
def run_for_page(
    found: Diagnosis, updates: Span = None, view: View = None, window: Window | None = None
) -> dict[str, Any]:
    """As many of `updates` as fit. `window` fixes the part of the plane that is shown."""
    history = found.history
    first, last = history.span(updates)
    pictures = picture.pictures_for(found, view, window)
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
    if found.audit and found.audit.faulty_steps:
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
        "subunits": picture.SUBUNITS,
        "hidden": picture.HIDDEN,
        "pictures": [each.describe() for each in pictures],
    }
    layout, numbers = packed(arrays)
    return {"facts": facts | {"arrays": layout}, "numbers": numbers}


def _at_steps(found: Diagnosis, pictures: list[Picture], steps: Ints) -> dict[str, Numbers]:
    """For each step, its state and the update that made it. Step 0 has no update."""
    history, made = found.history, steps > 0
    states, before = history.states(steps), history.states(np.maximum(steps - 1, 0))

    def of_update(values: Ints) -> Ints:
        known = np.full(len(steps), -1, dtype=np.int32)
        known[made] = values[steps[made] - 1]
        return known

    rows = of_update(history.rows)
    wrong = history.wrong(states)
    weights = history.weights_of(states)
    arrays: dict[str, Numbers] = {
        "row": rows,
        "weights": weights,
        "norm": measure(weights, "norm"),
        "score_before": history.scores(before, rows),
        "score_after": history.scores(states, rows),
        "errors": wrong.sum(axis=1, dtype=np.int32),
        "wrong": np.packbits(wrong, axis=1, bitorder="little"),
    }
    if history.data.test:
        arrays["test_errors"] = history.count_errors(states, test=True)
    if history.counts_epochs:
        arrays["epoch"] = of_update(history.update_epochs)
    if history.entries is not None:
        arrays["entry"] = of_update(history.entries)
    if history.code:
        arrays["line"] = of_update(np.array(history.code.lines, dtype=np.int32))
    for index, each in enumerate(pictures):
        arrays |= {f"{index}.{name}": track for name, track in each.tracks(steps)}
    return arrays


def _best_so_far(history: History, steps: Ints, errors: Ints) -> dict[str, Numbers]:
    """A pocket remembers the whole run. Otherwise it is the best on the page."""
    if history.answer.kind == "pocket":
        bests, held = history.best_steps, np.searchsorted(history.best_steps, steps, "right") - 1
        return {"best": bests[held].astype(np.int32), "best_errors": history.errors_at(bests)[held]}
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

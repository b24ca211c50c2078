"""Which rows are data, and the class of each."""

import re
from collections.abc import Sequence

import numpy as np

from perceptron_viz.arrays import Bools, Ints
from perceptron_viz.data.signs import label_order, wrong_class_count
from perceptron_viz.data.tables.cells import label_key, tidy
from perceptron_viz.data.tables.grid import Column, Grid
from perceptron_viz.data.tables.totals import proven_totals
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import listed

Missing = frozenset[float | str]  # the user's own markers of a gap, as label keys

_MOST_CLASSES = 10_000


def data_rows(grid: Grid, label: Column) -> Bools:
    """Rows with numbers, or with a label that such rows have. The rest are notes or headings."""
    filled = np.zeros(len(grid.ids), dtype=np.int16)
    has_number = np.zeros(len(grid.ids), dtype=bool)
    is_header = np.full(len(grid.ids), grid.has_header)
    for column in grid.columns:
        has_number |= column.has_number()
        if column.is_parsed:
            filled += column.cells.notna().to_numpy()
        else:
            filled += column.where([bool(text.strip()) for text in column.distinct[1]])
        if column.is_named and is_header.any():
            is_header &= (column.cells == column.name).to_numpy()
    is_data = (filled > 1) & ~is_header
    if 2 * np.count_nonzero(has_number) > np.count_nonzero(is_data):
        is_data = has_number & ~is_header
    if (filled > 0)[~is_data].any():
        is_data = is_data | np.isin(label.distinct[0], list(label.counts(is_data).keys() - {0}))
    grid.leave_out("not data", (filled > 0) & ~is_data)
    totals = proven_totals(grid, label, is_data)
    grid.leave_out("a total of the rows above", totals)
    return np.asarray(is_data & ~totals)


def read_labels(
    grid: Grid, label: Column, is_data: Bools, classes: Sequence[object] | None, missing: Missing
) -> tuple[Ints, tuple[str, str]]:
    """-1 or +1 for each row that is used and 0 for the others, and the two classes' names."""
    texts, counts = label.distinct[1], label.counts(is_data)
    if len(counts) > _MOST_CLASSES:
        raise wrong_class_count(texts[1:], f"The labels in {label.title}")
    keys = list(map(label_key, texts))
    wanted = None if classes is None else [label_key(str(name)) for name in classes]
    gaps = (grid.gaps | missing) - set(wanted or [])
    spelling: dict[float | str, str] = {}
    for code in counts:
        if keys[code] not in gaps:
            spelling.setdefault(keys[code], re.sub(r"^(-?[\d.]+)e0$", r"\1", tidy(texts[code])))
    found = sorted(spelling, key=label_order)
    if not found:
        raise PerceptronVizError(f"There are no labels in {label.title}. Choose it with --label.")
    if wanted is None and found in ([-1.0], [1.0]):  # a sign needs no partner
        spelling, found = {-1.0: "-1", 1.0: "+1"}, [-1.0, 1.0]
    if wanted is None and len(found) != 2:
        error = wrong_class_count([spelling[key] for key in found], f"The labels in {label.title}")
        rarest = min((code for code in counts if keys[code] in spelling), key=counts.__getitem__)
        if len(found) == 3 and counts[rarest] == 1:
            row = int((is_data & (label.distinct[0] == rarest)).argmax())
            hint = f" Only {grid.row_word} {grid.ids[row]:,} has {texts[rarest]!r}."
            error = PerceptronVizError(f"{error}{hint}")
        raise error
    if wanted is None:
        wanted = found
    elif len(wanted) != 2 or wanted[0] == wanted[1] or not spelling.keys() >= set(wanted):
        raise PerceptronVizError(
            f"--classes takes two different labels, NEG,POS. In {label.title} are "
            f"{listed(spelling[key] for key in found)}; you gave {listed(classes or [])}."
        )
    y = label.where([(key == wanted[1]) - (key == wanted[0]) for key in keys]) * is_data
    is_missing = label.where([key in gaps for key in keys]) & is_data
    grid.leave_out("no label", is_missing)
    grid.leave_out("another class", is_data & ~is_missing & (y == 0))
    return y, (spelling[wanted[0]], spelling[wanted[1]])

"""Sums written out in columns: one update, or all the corrections of a cycle."""

from collections.abc import Sequence

import numpy as np

from perceptron_viz.draw.fonts import text_width
from perceptron_viz.draw.marks import SMALL, Line, Mark, Text, faded
from perceptron_viz.panels.panel import Panel, Setting, words
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.single import has_ring
from perceptron_viz.story.sums import Term, lap_sum, update_sum
from perceptron_viz.words.messages import say

_LARGEST = 38
_GAPS = 2.6  # in all, between the columns, in sizes


class LedgerPanel(Panel):
    def written(
        self, terms: Sequence[Term], colours: Sequence[str], spare: float
    ) -> list[list[Mark]]:
        """The heading's marks, then each line's. `spare` is kept free below."""
        box, theme = self.box, self.theme
        names = [say(term.name, typeset=True) for term in terms]
        columns = names, [term.w for term in terms], [term.b for term in terms]
        widths = [max(text_width(text, 1) for text in column) for column in columns]
        if box.width / (sum(widths) + _GAPS) < SMALL:  # the signs and colours must do
            names, widths[0] = [""] * len(terms), 0
        size = min(
            _LARGEST,
            box.width / (sum(widths) + _GAPS),
            (box.height - spare) / (1.5 * (len(terms) + 1)),
        )
        pitch, has_b = 1.5 * size, self.history.settings.bias
        right = min(box.right, box.left + size * (sum(widths) + _GAPS + 2.5)) - 2
        places = right - size * (widths[2] + 0.8 + 0.6 * (size == _LARGEST)) * has_b, right
        heading: list[Mark] = [
            Text(
                "heading",
                name,
                x,
                box.top + pitch / 2,
                theme.muted,
                max(0.85 * size, min(size, SMALL)),
                align="right",
            )
            for name, x in zip("wb" if has_b else "w", places, strict=False)
        ]
        lines = [heading]
        for index, (term, name, colour) in enumerate(zip(terms, names, colours, strict=True)):
            y, is_total = box.top + (index + 1.5) * pitch, term.sign == "="
            cells = [
                Text("sign", term.sign, box.left, y, colour, size),
                Text("term", name, box.left + 1.1 * size, y, colour, size),
                Text("w", term.w, places[0], y, colour, size, align="right"),
                Text("b", term.b, places[1], y, colour, size, align="right"),
            ]
            lines.append([cell for cell in cells if cell.text])
            if is_total:
                rule = np.array([[box.left, y - pitch / 2], [right, y - pitch / 2]])
                lines[-1].append(Line("rule", rule, theme.ink, 2))
        return lines


class SumPanel(LedgerPanel):
    """Each line appears as its arrow does."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._latest: tuple[int, list[list[Mark]], list[int]] | None = None

    def marks(self, moment: Moment) -> list[Mark]:
        step = moment.target or moment.step
        if moment.blur or moment.to_answer or not step or not moment.shown:
            return []
        if not self._latest or self._latest[0] != step:
            colours = self.theme.muted, self.theme.culprit, self.theme.accent
            lines = self.written(update_sum(self.history, step), colours, 50)
            self._latest = step, lines, self.history.errors_at([step - 1, step]).tolist()
        _, (heading, old, added, new), (before, after) = self._latest
        grown, swing = (
            (1, 1) if moment.target is None else (moment.grown or moment.swing, moment.swing)
        )
        count = words("sum.wrong_after" if swing == 1 else "sum.wrong", before=before, after=after)
        below = max(mark.box.bottom for mark in new if isinstance(mark, Text)) + 32
        tally = Text("wrong", count, self.box.left, below, self.theme.muted, 24)
        return [*heading, *old, *faded(added, 2 * grown), *faded(new, 4 * swing), tally]


class LapPanel(LedgerPanel):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._marks: list[Mark] = []
        if setting.run.cycle and has_ring(setting.run):
            terms = lap_sum(self.history, setting.run.cycle.steps)
            colours = [self.theme.culprit] * (len(terms) - 1) + [self.theme.accent]
            self._marks = [mark for line in self.written(terms, colours, 0) for mark in line]

    def marks(self, moment: Moment) -> list[Mark]:
        return self._marks

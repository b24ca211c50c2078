"""The rows of a small lifted dataset in numbers: two features, their product, and the score."""

import numpy as np

from perceptron_viz.data.shown import feature_labels
from perceptron_viz.draw.fonts import fitting_size, shortened
from perceptron_viz.draw.marks import BODY, SMALL, Mark, Text, faded
from perceptron_viz.panels.panel import Panel, words
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.names import added_terms
from perceptron_viz.words.text import signed


class LiftedRowsPanel(Panel):
    def marks(self, moment: Moment) -> list[Mark]:
        data, box, rows = self.data, self.box, np.arange(len(self.data))
        scores = self.history.scores(self.history.answer.state[None], rows)
        names = [*feature_labels(data)[:2], *added_terms(data), words("label.score")]
        seen = [1, 1, max(moment.rise, moment.shown), max(moment.cut, moment.shown)]
        pitch, room = min(46, box.height / (len(data) + 1)), box.width / 4 - 10
        marks: list[Mark] = []
        for index, (name, values) in enumerate(zip(names, [*data.X.T, scores], strict=True)):
            texts = [signed(value, 3) for value in values]
            right = box.left + (index + 1) * (room + 8)
            size = fitting_size(texts, min(BODY, pitch / 1.3), room)
            top, heading = box.top + pitch / 2, shortened(name, SMALL + 2, room)
            column = [
                Text("heading", heading, right, top, self.theme.muted, SMALL + 2, align="right")
            ]
            for row, text in enumerate(texts):
                colour, y = self.theme.classes[int(data.y[row] > 0)], top + (row + 1) * pitch
                column.append(Text(f"column {index}", text, right, y, colour, size, align="right"))
            marks += faded(column, seen[index])
        return marks

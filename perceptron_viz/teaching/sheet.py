"""What a worksheet and its key say."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from perceptron_viz.data.shown import class_label, feature_labels, title_label
from perceptron_viz.draw.marks import Line, Mark
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain import report
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.learn.history import History
from perceptron_viz.panels.catalogue import rows_panel
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.render import arrangements
from perceptron_viz.render.stills import Cell
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.names import point_name
from perceptron_viz.story.single import close_up_of
from perceptron_viz.teaching.document import Block, Heading, Picture, Table
from perceptron_viz.teaching.rules import rule_in_words
from perceptron_viz.teaching.visits import Visit
from perceptron_viz.words.markup import Row
from perceptron_viz.words.messages import claim, joined, message, say
from perceptron_viz.words.text import display_width, exact

_GIVEN_COLUMNS = 4
_ROOM_TO_WRITE = (10, 7, 14, 7)  # the least letters for the score, the update, w and b
_LONGEST_NUMBER = 14
_LETTERS_IN_A_LINE = 84


def questions(found: Diagnosis, visits: Sequence[Visit], is_whole: bool) -> list[Block]:
    history, table = found.history, visit_table(found.history, visits)
    start, *rows = table.rows
    blank = [[*row[:_GIVEN_COLUMNS], *[""] * len(_ROOM_TO_WRITE)] for row in rows]
    has_end = is_whole and history.converged
    tasks = [words("sheet.fill" if has_end else "sheet.fill_some")]
    if found.features == 2 and history.state(visits[-1].step)[0].any():
        tasks.append(words("sheet.draw"))
    tasks.append(words("sheet.count" if has_end else "sheet.will_it_end"))
    if is_whole and found.answer != "last":
        ask, settings = message(f"sheet.ask_{found.answer}"), history.settings
        # With an update margin, the rule above does not mention the tie rule.
        needs_tie = settings.pocket and settings.update_margin and settings.tie
        tasks.append(say(joined(ask, claim(needs_tie, "sheet.tie", y=_sign(settings.tie)))))
    return [
        Heading(words("sheet.title", data=title_label(history.data))),
        words("sheet.name", blank="_" * 36),
        _points_table(history),
        Picture("points", words("alt.points"), found, _points_on_a_grid),
        *rule_in_words(history),
        *(f"{place}. {task}" for place, task in enumerate(tasks, 1)),
        replace(table, rows=[start, *blank]),
    ]


def answers(found: Diagnosis, visits: Sequence[Visit], is_whole: bool) -> list[Block]:
    history, step = found.history, visits[-1].step

    def last_state(setting: Setting) -> list[Cell]:
        moment = Moment(step, zoom=close_up_of(history.data))
        return [arrangements.alone(rows_panel, replace(setting, heading=""), moment)]

    w, b = _written(*history.exact_state(step))
    blocks: list[Block] = [
        Heading(words("sheet.key", data=title_label(history.data))),
        visit_table(history, visits),
        words("sheet.result", updates=step, w=w, b=b),
        words("sheet.verdict", headline=report.headline(found), reason=report.reason(found)),
    ]
    if is_whole and found.answer != "last":
        w, b = _written(*history.fractions_of(history.answer.state))
        blocks.append(words(f"sheet.{found.answer}", w=w, b=b))
    if history.state(step)[0].any():  # or there is no line to show
        blocks.append(Picture("answer", words("alt.boundary"), found, last_state))
    return blocks


def _points_on_a_grid(setting: Setting) -> list[Cell]:
    """Ruled at its ticks, so that a line can be drawn on it by hand."""
    (cell,) = arrangements.points(setting)
    assert cell.panel.axes
    window, rules = cell.window, list[Mark]()
    for axis in 0, 1:
        for value in cell.panel.axes.ticks(axis):
            ends = np.array([window.low, window.high])
            ends[:, axis] = value
            rules.append(Line("grid", window.to_page(ends), setting.theme.faint, 1))
    return [Cell(cell.panel, [*rules, *cell.marks])]


def _written(w: Sequence[Fraction], b: Fraction) -> tuple[str, str]:
    return f"({', '.join(map(exact, w))})", exact(b)


def _sign(y: int) -> str:
    return "+1" if y > 0 else "−1"


def _points_table(history: History) -> Table:
    data = history.data
    X = [[exact(Fraction(value)) for value in row] for row in data.exact_X()]
    if (longest := max((text for row in X for text in row), key=len))[_LONGEST_NUMBER:]:
        raise PerceptronVizError(
            f"A number such as {longest} is too long to work with by hand. Use raw or centred "
            "data with few decimals."
        )
    heading = [words("column.point"), *feature_labels(data), "y"]
    rows = [[say(point_name(data, row)), *X[row], _sign(y)] for row, y in enumerate(data.y)]
    if data.class_names != ("-1", "+1"):
        heading.append(words("column.label"))
        rows = [[*row, say(class_label(data, y))] for row, y in zip(rows, data.y, strict=True)]
    letters = [size + 3 for size in _letters([heading, *rows])]
    return Table(heading, rows, [size / max(sum(letters), _LETTERS_IN_A_LINE) for size in letters])


def visit_table(history: History, visits: Sequence[Visit]) -> Table:
    data = history.data
    columns = "visit", "epoch", "point", "y", "score", "is_update", "w", "b"
    heading = [words(f"column.{name}") for name in columns]
    rows = [[words("column.start"), "", "", "", "", "", *_written(*history.exact_state(0))]]
    for number, visit in enumerate(visits, 1):
        given = str(number), str(visit.epoch), say(point_name(data, visit.row))
        outcome = exact(visit.score), words("column.yes" if visit.is_update else "column.no")
        state = _written(*history.exact_state(visit.step))
        rows.append([*given, _sign(data.y[visit.row]), *outcome, *state])
    least = [3] * _GIVEN_COLUMNS + list(_ROOM_TO_WRITE)
    letters = [max(sizes) + 2 for sizes in zip(_letters([heading, *rows]), least, strict=True)]
    return Table(heading, rows, [size / sum(letters) for size in letters])


def _letters(rows: Sequence[Row]) -> list[int]:
    return [max(map(display_width, column)) for column in zip(*rows, strict=True)]

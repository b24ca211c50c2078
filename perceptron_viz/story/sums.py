"""Arithmetic as it is written out. Every number is a recorded one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.learn.history import History
from perceptron_viz.story.names import point_name
from perceptron_viz.words.messages import Message, message
from perceptron_viz.words.text import signed


@dataclass(frozen=True)
class Term:
    """One line of a sum."""

    sign: str
    name: Message | str
    w: str
    b: str


def written(states: Sequence[Floats], bias: bool = True) -> list[tuple[str, str]]:
    """Each state's w and b as text, all with the same entries and in digits that fit a line."""
    table = np.array(states)
    # Rounding residue such as 5e-17 would read as a real weight.
    table[np.abs(table) < 1e-12 * np.abs(table).max(axis=0)] = 0
    largest = np.abs(table).max(axis=0)
    roomy = (5, 3, 20) if table.shape[1] == 6 else (4, 6, 15)  # five are a quadratic lift's
    for entries, digits, longest in roomy, (4, 4, 15), (4, 3, 24), (3, 3, 24), (2, 3, 0):
        # A column shares its decimal places, so that its sum can be checked by eye.
        steps = 10 ** (np.floor(np.log10(np.where(largest > 1e-290, largest, 1))) - digits + 1)
        steps = np.where(largest < 1e6, np.minimum(steps, 1), steps)
        texts = [
            [signed(v, max(digits, 6)).replace(",", "") for v in row]
            for row in np.round(table / steps) * steps
        ]
        vectors = [_vector(row[:-1], entries) for row in texts]
        if max(map(len, vectors)) <= longest:
            break
    return [(vector, row[-1] if bias else "") for vector, row in zip(vectors, texts, strict=True)]


def _vector(texts: list[str], most: int) -> str:
    shown = ", ".join(texts if len(texts) <= most else [*texts[:most], "…"])
    return f"({shown})" if len(texts) > 1 else shown


def follows_rule(history: History, step: int) -> bool:
    """False for an imported update that is not eta times its row."""
    if history.row_of(step) is None:
        return False
    if not history.is_imported or (history.reading and history.reading["outcome"] == "holds"):
        return True
    old, new = history.weights(np.array([step - 1, step]))
    due = history.corrections(history.rows[step - 1 : step])[0]
    return bool(np.allclose(new - old, due, rtol=1e-4, atol=1e-9))


def _correction(history: History, step: int) -> tuple[str, Message | str, Floats]:
    """The sign, the name and the size of what an update added."""
    data, eta, row = history.data, history.settings.eta, int(history.rows[step - 1])
    if not follows_rule(history, step):
        old, new = history.weights(np.array([step - 1, step]))
        return "+", message("sum.logged"), new - old
    name = point_name(data, row)
    if eta != 1:
        name = message("sum.scaled", eta=eta, point=name)
    size = data.y[row] * history.corrections(np.array([row]))[0]
    return "+" if data.y[row] > 0 else "−", name, size


def update_sum(history: History, step: int) -> list[Term]:
    sign, name, change = _correction(history, step)
    old, new = history.weights(np.array([step - 1, step]))
    before, added, after = written([old, change, new], history.settings.bias)
    return [
        Term("", message("sum.old"), *before),
        Term(sign, name, *added),
        Term("=", message("sum.new"), *after),
    ]


def lap_sum(history: History, steps: range) -> list[Term]:
    """The corrections of one lap of a cycle, and their total."""
    signs, names, changes = zip(*(_correction(history, step) for step in steps), strict=True)
    added = [
        change if sign == "+" else -change for sign, change in zip(signs, changes, strict=True)
    ]
    *texts, total = written([*added, np.sum(added, axis=0)], history.settings.bias)
    sources = [message("sum.from", point=name) for name in names]
    terms = [Term("", source, *text) for source, text in zip(sources, texts, strict=True)]
    return [*terms, Term("=", message("sum.total"), *total)]


def as_message(terms: Sequence[Term]) -> Message:
    """The sum on one line, as frames.csv gives it. A lap's terms carry their own signs."""
    signs = ["", *(term.sign or "+" for term in terms[1:])]
    w, b = (
        " ".join(f"{sign} {getattr(term, part)}" for sign, term in zip(signs, terms, strict=True))
        for part in "wb"
    )
    return message("sum.line" if terms[0].b else "sum.line_no_bias", w=w.strip(), b=b.strip())

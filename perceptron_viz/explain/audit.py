"""`audit`: what an imported log was found to be, in words."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perceptron_viz.arrays import Bools, Floats
from perceptron_viz.data.shown import class_label
from perceptron_viz.explain.logs.layouts import View
from perceptron_viz.explain.logs.reading import Reading
from perceptron_viz.explain.logs.search import explain
from perceptron_viz.learn import rule
from perceptron_viz.learn.arithmetic import with_bias_input
from perceptron_viz.learn.history import History, ImportedHistory, as_history
from perceptron_viz.words.language import LanguageLike, speaking
from perceptron_viz.words.messages import Message, joined, message
from perceptron_viz.words.text import vector

_VARIANT_NAMES = {"averaged_last": "averaged"}


@dataclass(frozen=True)
class Audit:
    """docs/your-own-perceptron.md explains the outcomes and lists the causes."""

    outcome: str  # "holds", "variant", "faulty" or "unclear"
    headline: Message
    explanation: Message | None = None  # the variant, the bug or the doubt
    evidence: Message | None = None  # the first fault
    assumed: Message | None = None  # how the log was read
    cause: str | None = None
    also_fits: tuple[str, ...] = ()  # other bugs that would leave the same log
    faulty_steps: tuple[int, ...] = ()
    missed: tuple[int, int] | None = None  # a wrong row that was passed over: the step, the row
    is_the_rule: bool = True  # or a variant that the history's settings describe
    suspect: Message | None = None  # the bug of a faulty log, as surely as it can be named

    @property
    def ok(self) -> bool | None:
        return {"holds": True, "variant": True, "faulty": False}.get(self.outcome)

    @property
    def update(self) -> int | None:
        """The first that breaks the rule, counting from 1."""
        return next(iter(self.faulty_steps), None)

    @property
    def faulty_updates(self) -> int:
        return len(self.faulty_steps)

    @property
    def lines(self) -> list[Message]:
        """What was found, its cause, and what was assumed."""
        with speaking(self.headline.language):
            found = joined(message("audit.sentence", text=self.headline), self.evidence)
        return [line for line in (found, self.explanation, self.assumed) if line]

    @property
    def message(self) -> str:
        return str(joined(*self.lines))

    @property
    def reading(self) -> str:
        return str(self.assumed or "")

    def __str__(self) -> str:
        return self.message

    __repr__ = __str__


def audit(history: History, *, lang: LanguageLike = None) -> Audit:
    """Say whether the rule, a variant or a known bug explains every entry of an imported log."""
    with speaking(lang):
        return _audit(as_history(history))


def _audit(history: History) -> Audit:
    if not isinstance(history, ImportedHistory):
        return Audit("holds", message("audit.holds", updates=len(history)))
    read = Reading(**history.reading) if history.reading else _read_again(history)
    found = Audit(
        read.outcome,
        _headline(history, read),
        _explanation(read),
        assumed=_assumed(history, read),
        cause=_VARIANT_NAMES.get(read.cause or "", read.cause),
        also_fits=tuple(read.rivals),
        faulty_steps=tuple(read.faulty_steps),
        missed=(read.missed[0], read.missed[1]) if read.missed else None,
        is_the_rule=read.is_the_rule,
        suspect=_suspect(read) if read.outcome == "faulty" else None,
    )
    if found.missed:
        return replace(found, evidence=_missed_row(history, *found.missed))
    return replace(found, evidence=_fault_at(history, found.update, read) if found.update else None)


def _read_again(history: ImportedHistory) -> Reading:
    """A version 1 run file holds the states alone, with a step for each entry that it kept."""
    states = history.states_between(0, len(history))
    view = View(history.data, states, np.full(len(states), -1), start="given", first_entry=0)
    if not len(history):  # a log has at least one entry after its start
        view = replace(view, states=states[[0, 0]], named=view.named[[0, 0]])
    found = explain([view], None, False)
    read, places = Reading.of(found, len(history), None), np.append(0, found.trail.places)
    missed = read.missed and [int(places[read.missed[0]]), read.missed[1]]
    return replace(read, faulty_steps=np.unique(places[read.faulty_steps]).tolist(), missed=missed)


def _headline(history: History, read: Reading) -> Message:
    if read.outcome == "faulty":
        if read.missed:
            return message("audit.passes_over")
        if read.faulty_steps:
            return message("audit.breaks", step=read.faulty_steps[0])
        return message("audit.not_the_run")
    if read.outcome == "holds" and not history.counts_updates:
        return message("audit.could_hold", entries=read.entries)
    return message(f"audit.{read.outcome}", updates=len(history))


def _explanation(read: Reading) -> Message | None:
    if read.outcome == "holds":
        return None
    if read.outcome == "variant":
        return message(f"audit.variants.{read.cause}", margin=read.margin)
    if read.outcome == "unclear":
        return joined(message(f"audit.doubt.{read.doubt}", cause=_cause(read)), *_rivals(read))
    count = message("audit.count", count=len(read.faulty_steps)) if read.faulty_steps[1:] else None
    return joined(count, _suspect(read), *_rivals(read))


def _cause(read: Reading) -> Message:
    return message(f"audit.cause.{read.cause or 'unknown'}", eta=read.given_eta or 0)


def _suspect(read: Reading) -> Message:
    return message("audit.possible" if len(read.rivals) > 2 else "audit.likely", cause=_cause(read))


def _rivals(read: Reading) -> list[Message]:
    """Two are explained, and any others are named."""
    told, others = read.rivals[:2], tuple(read.rivals[2:])
    rivals = [message("audit.rival", cause=message(f"audit.cause.{each}")) for each in told]
    return [*rivals, message("audit.more_rivals", causes=others)] if others else rivals


def _assumed(history: History, read: Reading) -> Message:
    w, b = history.state(0)
    start: dict[str, Any] = {"w": vector(w.tolist()), "b": b}
    parts = [message(f"audit.read.kind.{read.kind}", count=read.entries)]
    parts += [
        message(f"audit.read.layout.{each}", positive=class_label(history.data, 1))
        for each in read.layout
    ]
    if read.kind != "final" or len(history):
        parts.append(message(f"audit.read.start.{read.start}", **start))
    if read.kind not in ("unknown", "batch") and len(history):
        parts.append(message(f"audit.read.order.{read.order}"))
    if read.eta:
        is_doubled = read.given_eta and np.isclose(read.eta, 2 * read.given_eta, atol=0)
        key = "audit.read.doubled" if is_doubled else "audit.read.eta"
        parts.append(message(key, eta=read.eta, given=read.given_eta))
    if (
        read.kind != "unknown"
        and len(history)
        and read.cause not in ("adaline", "sigmoid", "margin")
    ):
        parts.append(message(f"audit.read.ties.{history.settings.ties}"))
    if read.rounding in ("decimals", "significant"):
        parts.append(message(f"audit.read.{read.rounding}", count=read.digits))
    return message("audit.read.all", parts=tuple(parts))


def _fault_at(history: History, step: int, read: Reading) -> Message:
    """What the rule expected of one update, against what the log has."""
    update, entry = history[step - 1], _entry(history, step)
    logged = {"w": vector(update.w_change.tolist()), "b": update.b_change, "entry": entry}
    if update.misclassified_idx < 0:
        return message("audit.no_row", **logged)
    row = _named(history, update.misclassified_idx)
    if read.eta is None and not (update.w_change.any() or update.b_change):
        return message("audit.no_change", row=row, entry=entry)
    due = history.corrections(np.array([update.misclassified_idx]))[0]
    is_usual = np.allclose(due, np.append(update.w_change, update.b_change), rtol=0.05, atol=0)
    if update.y * update.score_before > 0 and is_usual:
        return message(
            "audit.was_right", row=row, score=update.score_before, y=f"{update.y:+d}", entry=entry
        )
    return message(
        "audit.other_change", row=row, due_w=vector(due[:-1].tolist()), due_b=due[-1], **logged
    )


def _named(history: History, row: int) -> Message:
    """The log is a file with lines too."""
    name = history.data.name_rows([row])
    return message("audit.of_the_data", row=name) if history.data.row_word == "line" else name


def _entry(history: History, step: int) -> Message | str:
    entry = history.entry_of(step)
    return "" if entry in (None, step) else message("audit.entry", number=entry)


def _missed_row(history: History, step: int, row: int) -> Message:
    score = history.scores(history.states([step]), np.array([row]))[0]
    named, y = _named(history, row), f"{history.data.y[row]:+d}"
    return message(
        "audit.missed" if step else "audit.missed_at_start", step=step, row=named, score=score, y=y
    )


def departures(history: History, found: Audit) -> tuple[Bools, Floats]:
    """For every step: whether its update is not the plain rule's, and what that would add."""
    states, rows = history.states_between(0, len(history)), history.rows
    X, y = with_bias_input(history.data.X, True)[rows], history.data.y[rows]
    is_due = rule.is_mistake(y, rule.score(states[:-1], X), history.settings.tie)
    expected, eta = np.zeros_like(states), history.settings.eta
    rule.update(expected[1:], X, (y * is_due)[:, None], eta)
    if found.outcome != "variant":
        return np.isin(np.arange(len(states)), found.faulty_steps), expected
    is_same = np.isclose(np.diff(states, axis=0), expected[1:], rtol=0.02, atol=0.02 * eta)
    return np.append(False, ~is_same.all(axis=1) & (rows >= 0)), expected

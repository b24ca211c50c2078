"""`audit`: what an imported log was found to be, in words."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perceptron_viz.arrays import Bools, Floats
from perceptron_viz.data.shown import class_label
from perceptron_viz.explain.logs.reading import Reading, stored_reading
from perceptron_viz.learn import rule
from perceptron_viz.learn.arithmetic import with_bias_input
from perceptron_viz.learn.history import History, ImportedHistory, as_history
from perceptron_viz.learn.record import Code
from perceptron_viz.words.language import LanguageLike, speaking
from perceptron_viz.words.messages import Message, claim, joined, message
from perceptron_viz.words.text import vector

_MOST_BUGS_TOLD = 3


@dataclass(frozen=True)
class Audit:
    """docs/logs.md explains the outcomes and lists the causes."""

    outcome: str  # "holds", "variant", "faulty" or "unclear"
    headline: Message
    explanation: Message | None = None  # the variant, the bug or the doubt
    evidence: Message | None = None  # the first entry that is no step of the rule
    assumed: Message | None = None  # how the log was read
    cause: str | None = None
    also_fits: tuple[str, ...] = ()  # other bugs that would leave the same log
    faulty_steps: tuple[int, ...] = ()
    missed: tuple[int, int] | None = None  # a wrong row that was passed over: the step, the row
    is_the_rule: bool = True  # or a variant that the history's settings describe
    suspect: Message | None = None  # a bug that leaves a faulty log
    ending: Message | None = None  # how many rows are wrong at the end
    guesses: Message | None = None  # that the evidence and the ending rest on

    @property
    def ok(self) -> bool | None:
        return {"holds": True, "variant": True, "faulty": False}.get(self.outcome)

    @property
    def update(self) -> int | None:
        """The first step that is not the rule's, counting from 1."""
        return next(iter(self.faulty_steps), None)

    @property
    def faulty_updates(self) -> int:
        return len(self.faulty_steps)

    @property
    def lines(self) -> list[Message]:
        """The facts, what would explain them, and what was assumed."""
        with speaking(self.headline.language):
            headline = message("audit.sentence", text=self.headline)
            facts = joined(headline, self.guesses, self.evidence, self.ending)
        return [line for line in (facts, self.explanation, self.assumed) if line]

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
    """Say whether the rule, a variant or a known bug leaves every entry of an imported log."""
    with speaking(lang):
        return _audit(as_history(history))


def _audit(history: History) -> Audit:
    if not isinstance(history, ImportedHistory):
        return Audit("holds", message("audit.holds", updates=len(history)))
    read = stored_reading(history)
    errors = int(history.errors_at([len(history)])[0])
    found = Audit(
        read.outcome,
        _headline(history, read),
        _explanation(read),
        _evidence(history, read),
        _assumed(history, read),
        cause="averaged" if read.cause == "averaged_last" else read.cause,
        also_fits=tuple(bug for bug in read.bugs if bug != read.cause),
        faulty_steps=tuple(read.faulty_steps),
        missed=(read.missed[0], read.missed[1]) if read.missed else None,
        is_the_rule=read.is_the_rule,
        suspect=_bugs(read.bugs[:1]) if read.outcome == "faulty" and read.bugs else None,
        ending=claim(errors, "audit.ends_wrong", count=errors, rows=len(history.data))
        or message("audit.ends_well"),
        guesses=_guesses(read),
    )
    return _with_its_code(found, history.code) if history.code else found


def _with_its_code(found: Audit, code: Code) -> Audit:
    """The code was tested, which says more than any log can. The facts of this run still stand."""
    checked = message("audit.checked", finding=code.finding)
    found = replace(found, explanation=checked, assumed=None, guesses=None, suspect=checked)
    if code.outcome == "faulty" and found.evidence:
        return replace(found, outcome="faulty", headline=message("audit.run_is_faulty"))
    if found.outcome == "unclear":
        return replace(found, headline=message("audit.run_is_unclear"))
    return found


def _headline(history: History, read: Reading) -> Message:
    if read.outcome == "faulty":
        return message("audit.faulty" if read.bugs else "audit.not_the_run")
    if read.outcome == "holds" and not history.counts_updates:
        return message("audit.holds_in_entries")
    return message(f"audit.{read.outcome}", updates=len(history))


def _guesses(read: Reading) -> Message | None:
    """A loop that replays the whole log confirms how it was read. Without one, say so first."""
    if read.outcome != "unclear":
        return None
    found = [message("audit.guess.no_b")] if "no_b" in read.layout else []
    if read.kind in ("unknown", "final"):
        places = {"bias_first", "bias_last"}.intersection(read.layout)
        found += [message(f"audit.guess.{place}") for place in places]
        if read.fault and read.eta and not read.given_eta:
            found.append(message("audit.guess.eta", eta=read.eta))
    return joined(*found) if found else None


def _explanation(read: Reading) -> Message | None:
    if read.outcome == "holds":
        return None
    if read.outcome == "variant":
        return message(f"audit.variants.{read.cause}", margin=read.margin)
    if read.outcome == "faulty":
        return _bugs(read.bugs) or message("audit.aliased")
    doubt = message(f"audit.doubt.{read.doubt}", eta=read.own_eta, given=read.given_eta)
    return joined(_bugs(read.bugs), doubt, message("audit.check"))


def _bugs(names: list[str]) -> Message | None:
    told = [
        message("audit.other_bug" if place else "audit.bug", bug=message(f"audit.cause.{name}"))
        for place, name in enumerate(names[:_MOST_BUGS_TOLD])
    ]
    others = tuple(names[_MOST_BUGS_TOLD:])
    return joined(*told, claim(others, "audit.more_bugs", names=others)) if told else None


def _assumed(history: History, read: Reading) -> Message:
    w, b = history.state(0)
    # In any order, an entry that changes nothing may be a visit or a mere repeat.
    kind = "some_idle" if (read.kind, read.order) == ("visit", "any") else read.kind
    parts = [message(f"audit.read.kind.{kind}", count=read.entries)]
    parts += [
        message(f"audit.read.layout.{each}", positive=class_label(history.data, 1))
        for each in read.layout
    ]
    if read.kind != "final":
        parts.append(message(f"audit.read.start.{read.start}", w=vector(w.tolist()), b=b))
    if read.kind in ("update", "visit", "epoch"):
        parts.append(message(f"audit.read.order.{read.order}"))
    if read.eta and not read.own_eta:
        parts.append(message("audit.read.unchecked_eta", eta=read.eta))
    elif read.eta:
        is_doubled = read.given_eta and read.eta > 1.5 * read.given_eta
        parts.append(
            message("audit.read.doubled" if is_doubled else "audit.read.eta", eta=read.eta)
        )
    parts.append(message(f"audit.read.ties.{history.settings.ties}"))
    if read.rounding:
        parts.append(message("audit.read.rounded", place=2 * read.rounding))
    return message("audit.read.all", parts=tuple(parts))


def _evidence(history: History, read: Reading) -> Message | None:
    """The first entry that is no step of the rule: what was expected, and what was logged."""
    if read.missed:
        step, row = read.missed
        key = "audit.missed" if step else "audit.missed_at_start"
        return message(key, entry=step and _entry(history, step), **_scored(history, step, row))
    if not read.fault:
        return None
    step, kind = read.faulty_steps[0], read.fault["kind"]
    before, after = history.weights([step - 1, step])
    entry = _entry(history, step)
    if kind == "epoch":
        due = _split(np.array(read.fault["expected"]) - before, "due_")
        return message("audit.other_epoch", entry=entry, **_split(after - before), **due)
    logged = {"entry": entry, **_split(after - before)}
    if kind == "no_row":
        return joined(message("audit.no_row", **logged), _nearest(history, read, step))
    row = read.fault["row"]
    if kind == "was_right":
        return message("audit.was_right", **logged, **_scored(history, step - 1, row))
    due = _split(_steps_on(history, read)[row], "due_")
    return message("audit.other_change", row=_named(history, row), **logged, **due)


def _nearest(history: History, read: Reading, step: int) -> Message | None:
    """Of the updates that the rule could make there, the one most like the logged change."""
    wrong = np.flatnonzero(history.wrong(history.states([step - 1]))[0])
    if not read.eta or not len(wrong):
        return None
    options = _steps_on(history, read)[wrong]
    best = np.abs(options - history.changes(np.array([step - 1]))).sum(axis=1).argmin()
    return message("audit.nearest", row=_named(history, int(wrong[best])), **_split(options[best]))


def _steps_on(history: History, read: Reading) -> Floats:
    """What the rule adds for each row."""
    X = with_bias_input(history.data.X, True)
    steps = np.zeros_like(X)
    rule.update(steps, X, history.data.y[:, None], read.eta or history.settings.eta)
    return steps


def _split(weights: Floats, prefix: str = "") -> dict[str, Any]:
    return {f"{prefix}w": vector(weights[:-1].tolist()), f"{prefix}b": float(weights[-1])}


def _scored(history: History, step: int, row: int) -> dict[str, Any]:
    score = history.scores(history.states([step]), np.array([row]))[0]
    return {"row": _named(history, row), "score": score, "y": f"{history.data.y[row]:+d}"}


def _named(history: History, row: int) -> Message:
    """The log is a file with lines too."""
    name = history.data.name_rows([row])
    return message("audit.of_the_data", row=name) if history.data.row_word == "line" else name


def _entry(history: History, step: int) -> int:
    entry = history.entry_of(step)
    return step if entry is None else entry


def departures(history: History, found: Audit) -> tuple[Bools, Floats]:
    """For every step: whether it is not the plain rule's, and what that would add."""
    states, rows = history.states_between(0, len(history)), history.rows
    X, y = with_bias_input(history.data.X, True)[rows], history.data.y[rows]
    is_due = rule.is_mistake(y, rule.score(states[:-1], X), history.settings.tie)
    expected = np.zeros_like(states)
    rule.update(expected[1:], X, (y * is_due)[:, None], history.settings.eta)
    return np.isin(np.arange(len(states)), found.faulty_steps), expected

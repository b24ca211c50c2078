"""What the audit says of a log, held to the log itself by plain arithmetic."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import perceptron_viz as pv
from benchmarks.student_loops import BUGS, VARIANTS, Student
from tests.claims.checks import near, numbers
from tests.claims.test_sweep import parts_of

STUDENT = Student(0, "noisy", "zero", "given", 0.5, "mistake", "cyclic", 4, "update", None, "pairs")


def change(w, b):
    return np.append(numbers(w), b)


class Log:
    """A student's log from a start of zero. Entry k is `states[k]`."""

    def __init__(self, student):
        data, self.student = student.data(), student
        self.X, self.y = np.column_stack([data.X, np.ones(len(data))]), data.y
        self.states = np.array([np.zeros(3), *student.log()[0]])
        w, b = self.states[1:, :2], self.states[1:, 2]
        self.history = pv.import_run(data.X, data.y, w=w, b=b, initial_w=[0, 0], eta=student.eta)
        self.audit, self.steps = pv.audit(self.history), student.eta * self.y[:, None] * self.X

    def leads(self, entry):
        return self.y * (self.X @ self.states[entry])

    def is_a_step(self, entry):
        moved = self.states[entry] - self.states[entry - 1]
        leads = self.leads(entry - 1)
        halves = self.steps[leads == 0] / 2  # target - sign(score) is half as large at a tie
        return any(np.allclose(moved, step) for step in [*self.steps[leads <= 1e-9], *halves])

    def is_first_departure(self, v):
        moved = np.flatnonzero(np.diff(self.states[: v.entry], axis=0).any(axis=1)) + 1
        logged = self.states[v.entry] - self.states[v.entry - 1]
        is_first = all(map(self.is_a_step, moved)) and not self.is_a_step(v.entry)
        return is_first and near(change(v.w, v.b), logged)

    def after_an_epoch(self, entry):
        weights = self.states[entry]
        for step in self.steps:
            weights = weights + step * (weights @ step <= 0)
        return weights

    def has_score(self, entry, v):
        row = row_of(v)
        return near(v.score, self.X[row] @ self.states[entry]) and int(v.y) == self.y[row]

    @property
    def errors(self):
        tie = {"mistake": 0, "positive": 1, "negative": -1}[self.history.settings.ties]
        has_answer = self.audit.cause in ("averaged", "pocket")  # which is no state of the run
        scores = self.X @ self.states[-1 - has_answer]
        return np.count_nonzero(np.where(scores == 0, tie, np.sign(scores)) != self.y)

    @property
    def changes(self):
        return np.flatnonzero(np.diff(self.states, axis=0).any(axis=1)) + 1


def row_of(v):
    return int(numbers(v.row)[0])


FACTS = {
    "ends_well": lambda v, log: log.errors == 0,
    "ends_wrong": lambda v, log: (v.count, v.rows) == (log.errors, len(log.y)),
    "holds": lambda v, log: (
        log.student.keeps == "epoch"
        or (v.updates == len(log.changes) and all(map(log.is_a_step, log.changes)))
    ),
    "faulty": lambda v, log: log.student.flaw in BUGS,
    "no_row": lambda v, log: log.is_first_departure(v),
    "was_right": lambda v, log: (
        log.is_first_departure(v)
        and log.has_score(v.entry - 1, v)
        and log.leads(v.entry - 1)[row_of(v)] > 0
    ),
    "other_change": lambda v, log: (
        log.is_first_departure(v)
        and near(change(v.due_w, v.due_b), log.steps[row_of(v)])
        and log.leads(v.entry - 1)[row_of(v)] <= 1e-9
    ),
    "nearest": lambda v, log: near(change(v.w, v.b), log.steps[row_of(v)]),
    "other_epoch": lambda v, log: (
        near(log.states[v.entry - 1] + change(v.due_w, v.due_b), log.after_an_epoch(v.entry - 1))
        and near(log.states[v.entry - 1] + change(v.w, v.b), log.states[v.entry])
        and not near(log.states[v.entry], log.after_an_epoch(v.entry - 1))
    ),
    "missed": lambda v, log: log.has_score(v.entry, v) and log.leads(v.entry)[row_of(v)] <= 0,
    "missed_at_start": lambda v, log: log.has_score(0, v) and log.leads(0)[row_of(v)] <= 0,
}
FACTS |= {
    f"read.kind.{kind}": lambda v, log: v.count == len(log.states) - 1
    for kind in ("update", "visit", "epoch", "some_idle", "unknown")
}


@pytest.fixture(scope="module")
def logs():
    students = [
        replace(STUDENT, seed=seed, flaw=flaw, keeps=keeps, order=order)
        for seed, flaw in enumerate([None, None, *BUGS, *VARIANTS])
        for keeps, order in [
            ("update", "cyclic"),
            ("visit", "cyclic"),
            ("visit", "random"),
            ("epoch", "cyclic"),
        ]
    ]
    students.append(replace(STUDENT, dataset="textbook", epochs=9))
    return [Log(student) for student in students if student.log()[0]]


def test_every_fact_is_true_and_is_heard(logs):
    heard, false = set(), []
    for log in logs:
        for part in (part for line in log.audit.lines for part in parts_of(line)):
            if (key := part.key.removeprefix("audit.")) in FACTS:
                heard.add(key)
                if not FACTS[key](SimpleNamespace(**dict(part.values)), log):
                    false.append((log.student, str(part)))
    assert not false, "\n".join(map(str, false))
    assert heard == set(FACTS)


def test_a_log_that_departs_from_the_rule_is_told_where(logs):
    for log in logs:
        if log.student.keeps != "epoch" and not all(map(log.is_a_step, log.changes)):
            assert log.audit.evidence or log.audit.ok, log.student

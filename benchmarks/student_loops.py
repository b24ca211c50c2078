"""Training loops as students write them, right and wrong, and what the audit makes of them.

Nothing here uses the package's own rule.
"""

import itertools
import random
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.optimize import linprog

import perceptron_viz as pv

BUGS = (
    "flipped_sign", "flipped_bias", "missing_bias", "bias_times_feature", "bias_step",
    "zero_one_labels", "mixed_labels", "correct_row", "strict_test", "test_without_label",
    "reversed_test", "one_sided", "skipped_rows", "score_without_bias", "update_without_label",
    "shifted_index", "frozen_weight", "normalised", "overwritten", "aliased",
)  # fmt: skip
VARIANTS = ("margin", "batch", "averaged", "adaline", "sigmoid", "decaying_rate")


def _cloud(rows, features, seed):
    draw = np.random.default_rng(seed)
    X = draw.normal(size=(rows, features))
    scores = X @ draw.normal(size=features)
    return pv.make_dataset(X, scores > np.quantile(scores, 0.6) + 1e-3 * scores.std())


DATASETS = {
    "and": lambda seed: pv.datasets.and_(),
    "or": lambda seed: pv.datasets.or_(),
    "xor": lambda seed: pv.datasets.xor(),
    "textbook": lambda seed: pv.datasets.textbook(),
    "belt": lambda seed: pv.datasets.belt(),
    "iris": lambda seed: pv.datasets.load("iris", features=[0, 2]),
    "iris, 4 features": lambda seed: pv.datasets.iris(),
    "noisy": lambda seed: pv.datasets.noisy(size=30, seed=seed),
    "cloud": lambda seed: _cloud(40, 2, seed),
    "wide cloud": lambda seed: _cloud(60, 6, seed),
}


@dataclass(frozen=True)
class Student:
    seed: int
    dataset: str
    start: str
    tells: str  # of the start: "nothing", or it is "logged" or "given"
    eta: float
    ties: str
    order: str
    epochs: int
    keeps: str
    digits: int | str | None
    form: str
    flaw: str | None = None  # a bug or a variant

    @classmethod
    def drawn(cls, seed, flaws=(None,)):
        pick = random.Random(seed).choice
        return cls(
            seed,
            pick(list(DATASETS)),
            pick(["zero", "zero", "ones", "small", "random"]),
            pick(["nothing", "logged", "given"]),
            pick([1, 1, 0.1, 0.1, 0.01, 0.5, 0.37]),
            pick(["mistake", "positive", "negative"]),
            pick(["cyclic"] * 6 + ["shuffle", "random"]),
            pick([5, 10, 20]),
            pick(["update", "update", "visit", "visit", "epoch"]),
            pick([None] * 5 + ["single", 3, 4, 6]),
            pick(["dict", "pairs", "first", "last", "frame", "threshold", "ones", "rows"]),
            pick(flaws),
        )

    def data(self):
        return DATASETS[self.dataset](self.seed)

    @cached_property
    def longest(self):
        return np.linalg.norm(self.data().X, axis=1).max() + 1

    def first_weights(self, features):
        draw = np.random.default_rng(self.seed)
        return {
            "zero": np.zeros(features + 1),
            "ones": np.append(np.ones(features), 0),
            "small": draw.normal(0, 0.01, features + 1),
            "random": draw.uniform(-1, 1, features + 1),
        }[self.start]

    def log(self):
        """Weights with the bias last, and the row of each entry."""
        data, draw = self.data(), np.random.default_rng(self.seed + 1)
        v, entries, rows = self.first_weights(data.features), [], []
        size, total = len(data), 0
        for epoch in range(self.epochs):
            order = {
                "cyclic": range(size),
                "shuffle": draw.permutation(size),
                "random": draw.integers(size, size=size),
            }[self.order]
            if self.flaw == "batch":
                steps = [self.visit(v, x, y, epoch) for x, y in zip(data.X, data.y, strict=True)]
                v, order = v + sum(step - v for step in steps if step is not None), []
            for row in order:
                if self.flaw == "skipped_rows" and row == size - 1:
                    continue
                updated = self.visit(v, data.X[row], int(data.y[row]), epoch)
                v = v if updated is None else updated
                total = total + v
                if self.keeps == "visit" or (self.keeps == "update" and updated is not None):
                    entries.append(v)
                    rows.append(int(row))
            if self.keeps == "epoch" or self.flaw == "batch":
                entries.append(v)
                rows.append(-1)
        if self.flaw == "averaged":
            entries, rows = [*entries, total / size / self.epochs], [*rows, -1]
        if self.flaw == "aliased":
            entries = [np.append(v[:-1], entry[-1]) for entry in entries]
        return entries, rows

    def visit(self, v, x, y, epoch):
        """The weights after an update, or None if the loop makes none."""
        w, b, flaw, eta = v[:-1], v[-1], self.flaw, self.eta
        score = w @ x + (0 if flaw == "score_without_bias" else b)
        said = 1 if score > 0 or (score == 0 and self.ties == "positive") else -1
        is_wrong = y * score <= 0 if self.ties == "mistake" else said != y
        fires = {
            "margin": y * score <= 1,
            "adaline": True,
            "sigmoid": True,
            "zero_one_labels": max(y, 0) * score <= 0,
            "mixed_labels": y != max(said, 0),
            "correct_row": True,
            "strict_test": y * score < 0,
            "test_without_label": score <= 0,
            "reversed_test": y * score >= 0,
            "one_sided": is_wrong and y > 0,
        }.get(flaw, is_wrong)
        if not fires:
            return None
        step = eta * {
            "adaline": (y - score) / self.longest**2,
            "sigmoid": max(y, 0) - 1 / (1 + np.exp(-np.clip(score, -500, 500))),
            "decaying_rate": y / (1 + epoch),
            "flipped_sign": -y,
            "zero_one_labels": max(y, 0),
            "mixed_labels": y - max(said, 0),
            "update_without_label": 1,
        }.get(flaw, y)
        of_b = {
            "flipped_bias": -1,
            "missing_bias": 0,
            "bias_times_feature": x[0],
            "bias_step": len(x),
        }
        change = step * np.append(x, of_b.get(flaw, 1))
        if flaw == "shifted_index":
            change = step * np.array([*x[1:], 0, 1 + x[0]])
        if flaw == "frozen_weight":
            change[-2] = 0
        new = change if flaw == "overwritten" else v + change
        return new / (np.linalg.norm(new) or 1) if flaw == "normalised" else new

    def audit(self):
        data, (entries, rows) = self.data(), self.log()
        start = self.first_weights(data.features)
        if self.tells == "logged" and self.flaw != "aliased":
            entries, rows = [start, *entries], [-1, *rows]
        if len(entries) < 1 + (self.tells == "logged"):  # it never updated, so it has no log
            return None
        form = "dict" if self.flaw in BUGS and self.form == "threshold" else self.form
        X, log = data.X, np.array([start, *entries])
        if self.digits:
            log = log.astype(np.float32) if self.digits == "single" else log.round(self.digits)
        log[:, -1] *= -1 if form == "threshold" else 1
        log = np.roll(log, 1, axis=1) if form == "first" else log
        is_folded, (start, *_), log = form in ("first", "last", "ones"), log, log[1:]
        given = (
            {"initial_w": start} if is_folded else {"initial_w": start[:-1], "initial_b": start[-1]}
        )
        if form == "ones":
            X = np.column_stack([X, np.ones(len(X))])
        elif form == "pairs":
            log = [(entry[:-1], entry[-1]) for entry in log]
        elif form == "frame":
            log = pd.DataFrame(log, columns=[*(f"w{j + 1}" for j in range(data.features)), "bias"])
        elif not is_folded:
            log = {"w": log[:, :-1], "b": log[:, -1]}
            log |= {"misclassified_idx": rows} if form == "rows" else {}
        return pv.audit(pv.import_run(X, data.y, log, **(given if self.tells == "given" else {})))

    def misbehaves(self):
        """Whether it goes through other weights than the rule would, under any tie rule."""

        def path(student):
            start = student.first_weights(student.data().features)
            states = np.array([start, *student.log()[0]])
            return states[np.append(True, np.diff(states, axis=0).any(axis=1))]

        ours = path(self)
        for ties in "mistake", "positive", "negative":
            right = path(replace(self, flaw=None, ties=ties))
            if self.flaw == "flipped_bias":  # from zero, a threshold moves in just that way
                mirrored = right * np.append(np.ones(right.shape[1] - 1), -1)
                right = mirrored if np.array_equal(ours, mirrored) else right
            if ours.shape == right.shape and np.allclose(right, ours, rtol=1e-9, atol=1e-12):
                return False
        # With no bias, a loop is a variant unless no line through the origin exists.
        data = self.data()
        signed = data.X * data.y[:, None]
        is_unbiased = self.flaw == "missing_bias" and not ours[:, -1].any()
        return not (
            is_unbiased
            and linprog(0 * signed[0], -signed, -np.ones(len(data)), bounds=(None, None)).success
        )


def trial(seed, flaws):
    """What kind of loop this student wrote, and its audit. None if there is nothing to judge."""
    student = Student.drawn(seed, flaws)
    found = None if flaws == BUGS and not student.misbehaves() else student.audit()
    if found is None:
        return None
    if flaws != (None,):
        return "buggy" if flaws == BUGS else "variant", student, found
    if student.keeps == "epoch" and student.order != "cyclic":
        return "shuffled epochs", student, found
    return "exact" if student.digits is None else "rounded", student, found


def sweep(seeds, starmap=itertools.starmap):
    """Counts by kind of loop and by what the audit said, and the loops that it got wrong."""
    counts, wronged = Counter(), []
    for kind, student, found in filter(
        None, starmap(trial, itertools.product(seeds, [(None,), VARIANTS, BUGS]))
    ):
        counts[kind] += 1
        counts[kind, found.outcome] += 1
        counts[kind, "named"] += student.flaw in (found.cause, *found.also_fits)
        if found.ok is (kind == "buggy"):
            wronged.append((student, found))
    return counts, wronged

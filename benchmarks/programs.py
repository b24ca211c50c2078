"""Perceptrons as people write them, for the tests and the timing of `check`.

A variant or a bug is one of the correct programs, with some of its text replaced.
"""

from typing import NamedTuple

ARRAYS = """\
import numpy as np

def train(X, y, eta=0.5, epochs=60):
    w = np.zeros(X.shape[1])
    b = 0.0
    for epoch in range(epochs):
        mistakes = 0
        for i in range(len(X)):
            if y[i] * (X[i] @ w + b) <= 0:
                w = w + eta * y[i] * X[i]
                b = b + eta * y[i]
                mistakes += 1
        if mistakes == 0:
            break
    return w, b
"""
LISTS = """\
def output(weights, row):
    total = weights[0]
    for j, value in enumerate(row):
        total += weights[j + 1] * value
    return 1 if total >= 0 else 0

def train(rows, labels, rate=0.1):
    weights = [0.0] * (len(rows[0]) + 1)
    for _ in range(40):
        for row, label in zip(rows, labels):
            error = label - output(weights, row)
            weights[0] += rate * error
            for j in range(len(row)):
                weights[j + 1] += rate * error * row[j]
    return weights
"""
MODEL = """\
import numpy as np

class train:
    def __init__(self, eta=0.01, passes=10):
        self.eta, self.passes = eta, passes

    def fit(self, X, y):
        self.w = np.random.default_rng().normal(0, 0.1, X.shape[1])
        self.b = 0.0
        for _ in range(self.passes):
            for x, target in zip(X, y):
                step = self.eta * (target - self.predict(x))
                self.w += step * x
                self.b += step
        return self

    def predict(self, X):
        return np.where(X @ self.w + self.b >= 0, 1, 0)
"""
RANDOM_ROW = """\
import random
import numpy as np

def train(X, y):
    A = np.column_stack([X, np.ones(len(X))])
    v = np.zeros(A.shape[1])
    while True:
        wrong = [i for i in range(len(A)) if np.sign(A[i] @ v) != y[i]]
        if not wrong:
            return v
        i = random.choice(wrong)
        v += y[i] * A[i]
"""
POCKET = """\
import numpy as np

def train(X, y, epochs=50):
    A = np.column_stack([np.ones(len(X)), X])
    w = np.zeros(A.shape[1])
    best, fewest = w.copy(), len(y)
    for _ in range(epochs):
        for x, label in zip(A, y):
            if label * (x @ w) <= 0:
                w += label * x
                errors = np.sum(y * (A @ w) <= 0)
                if errors < fewest:
                    fewest = errors
                    best = w.copy()
    return best
"""
SEPARATE_NUMBERS = """\
def train(points, labels):
    first = second = threshold = 0
    for _ in range(100):
        for (p, q), label in zip(points, labels):
            error = label - (1 if first * p + second * q > threshold else 0)
            first += error * p
            second += error * q
            threshold -= error
    return first, second, threshold

def predict(point, weights):
    return 1 if weights[0] * point[0] + weights[1] * point[1] > weights[2] else 0
"""
DUAL = """\
import numpy as np

def train(X, y):
    alpha, b, gram = np.zeros(len(X)), 0, X @ X.T
    for _ in range(50):
        for i in range(len(X)):
            if y[i] * ((alpha * y) @ gram[i] + b) <= 0:
                alpha[i] += 1
                b += y[i]
    return (alpha * y) @ X, b
"""
_WITH_ZEROS = LISTS, MODEL, SEPARATE_NUMBERS


class Sample(NamedTuple):
    text: str
    labels: tuple[int, int]
    cause: str | None
    lines: tuple[int, ...] = ()  # any of which is a fair place for its bug


def _sample(
    base: str, *changes: str, cause: str | None = None, lines: tuple[int, ...] = ()
) -> Sample:
    text = base
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return Sample(text, (0, 1) if base in _WITH_ZEROS else (-1, 1), cause, lines)


_STEP, _BIAS_STEP = "w = w + eta * y[i] * X[i]", "b = b + eta * y[i]"
_TEST = "y[i] * (X[i] @ w + b) <= 0"

CORRECT = {
    "arrays": _sample(ARRAYS),
    "lists": _sample(LISTS),
    "a class with a slow rate and a random start": _sample(MODEL),
    "a random wrong row, with no budget": _sample(RANDOM_ROW),
    "a number for each weight, and a threshold": _sample(SEPARATE_NUMBERS),
    "one epoch": _sample(ARRAYS, "epochs=60", "epochs=1"),
    "backwards": _sample(ARRAYS, "range(len(X))", "reversed(range(len(X)))"),
    "shuffled": _sample(ARRAYS, "range(len(X))", "np.random.permutation(len(X))"),
    "a start that is filled in": _sample(
        ARRAYS, "    b = 0.0", "    for j in range(len(w)):\n        w[j] = j + 0.3\n    b = 0.0"
    ),
    "a fixed threshold": _sample(LISTS, "total >= 0", "total >= 0.5"),
    "a column for each point": _sample(
        ARRAYS, "    w = np.zeros", "    X, y = X.T, y[0, :]\n    w = np.zeros"
    ),
    "a data frame": _sample(
        ARRAYS, "    w = np.zeros", "    X, y = X.values, y.values\n    w = np.zeros"
    ),
    "only a count comes back": _sample(ARRAYS, "return w, b", "return epoch + 1, mistakes"),
    "the size of w as an argument": _sample(
        MODEL,
        "self, eta=0.01, passes=10):",
        "self, size, eta=0.01, passes=10):\n        self.w = np.ones(size)",
        "        self.w = np.random.default_rng().normal(0, 0.1, X.shape[1])\n",
        "",
    ),
}

VARIANTS = {
    "pocket": _sample(POCKET, cause="pocket"),
    "dual": _sample(DUAL, cause="dual"),
    "margin": _sample(ARRAYS, "<= 0", "<= 1", cause="margin"),
    "no bias": _sample(RANDOM_ROW, "np.column_stack([X, np.ones(len(X))])", "X", cause="no_bias"),
    "bias without the rate": _sample(ARRAYS, _BIAS_STEP, "b = b + y[i]", cause="bias_rate"),
    "falling rate": _sample(
        ARRAYS, "mistakes = 0\n", "mistakes, eta = 0, 1 / (epoch + 1)\n", cause="decaying_rate"
    ),
    "adaline": _sample(
        MODEL,
        "target - self.predict(x)",
        "target - x @ self.w - self.b",
        "self.b >= 0",
        "self.b >= 0.5",
        cause="adaline",
    ),
    "batch": _sample(RANDOM_ROW, "y[i] * A[i]", "y[wrong] @ A[wrong]", cause="batch"),
    "scaled rows": _sample(
        ARRAYS,
        "    b = 0.0",
        "    b, X = 0.0, (X - X.mean(axis=0)) / X.std(axis=0)",
        cause="scaled",
    ),
    "averaged": _sample(
        POCKET,
        "w.copy(), len(y)",
        "w.copy(), 0",
        "                    best = w.copy()",
        "            best += w / epochs",
        cause="averaged",
    ),
    "a step just long enough": _sample(
        RANDOM_ROW,
        "y[i] * A[i]",
        "(1 - y[i] * A[i] @ v) / (A[i] @ A[i]) * y[i] * A[i]",
        cause="other",
    ),
}

BUGGY = {
    "wrong way": _sample(ARRAYS, "w + eta", "w - eta", cause="departs", lines=(10,)),
    "b without the label": _sample(ARRAYS, _BIAS_STEP, "b = b + eta", cause="departs", lines=(11,)),
    "b the wrong way": _sample(ARRAYS, "b + eta", "b - eta", cause="departs", lines=(11,)),
    "b never updated": _sample(
        ARRAYS, f"                {_BIAS_STEP}\n", "", cause="departs", lines=(10,)
    ),
    "b left out of the test": _sample(
        ARRAYS, "(X[i] @ w + b)", "(X[i] @ w)", cause="departs", lines=(9,)
    ),
    "no brackets": _sample(ARRAYS, _TEST, "y[i] * (X[i] @ w) + b <= 0", lines=(9,)),
    "strict test": _sample(ARRAYS, "<= 0", "< 0", cause="stuck", lines=(9,)),
    "last row left out": _sample(
        ARRAYS, "range(len(X))", "range(len(X) - 1)", cause="stops", lines=(8,)
    ),
    "returns after one epoch": _sample(
        ARRAYS, "    return w, b", "        return w, b", lines=(15,)
    ),
    "replaces w": _sample(ARRAYS, "w + eta", "eta", cause="departs", lines=(10,)),
    "returns no b": _sample(ARRAYS, "return w, b", "return w", cause="returns_other", lines=(15,)),
    "index out of range": _sample(
        ARRAYS, "range(len(X))", "range(len(X) + 1)", cause="raised", lines=(8,)
    ),
    "never stops": _sample(
        ARRAYS,
        "for epoch in range(epochs):\n        mistakes = 0",
        "mistakes = 0\n    while True:",
        cause="endless",
        lines=(6, 7),
    ),
    "whole-number weights": _sample(
        LISTS,
        "def output",
        "import numpy as np\ndef output",
        "[0.0] * (len(rows[0]) + 1)",
        "np.array([0] * (len(rows[0]) + 1))",
        lines=(9,),
    ),
    "index off by one": _sample(
        LISTS, "weights[j + 1] +=", "weights[j] +=", cause="departs", lines=(14,)
    ),
    "b in the loop over features": _sample(
        LISTS,
        "            weights[0] += rate * error\n            for j in range(len(row)):\n",
        "            for j in range(len(row)):\n                weights[0] += rate * error\n",
        cause="torn",
        lines=(13,),
    ),
    "the error turned round": _sample(
        MODEL, "target - self.predict(x)", "self.predict(x) - target", lines=(12,)
    ),
    "predict leaves out b": _sample(
        MODEL,
        "self.predict(x))",
        "(x @ self.w + self.b >= 0))",
        "X @ self.w + self.b",
        "X @ self.w",
        cause="predicts",
        lines=(18,),
    ),
    "a predict function leaves out b": _sample(
        SEPARATE_NUMBERS, "> weights[2]", "> -weights[2]", cause="predicts", lines=(12,)
    ),
    "changes the labels": _sample(
        ARRAYS, "    b = 0.0", "    b = 0.0\n    y *= 2", cause="changed_data", lines=(6,)
    ),
    "the pocket is the same array": _sample(
        POCKET, "best = w.copy()", "best = w", cause="pocket", lines=(14,)
    ),
    "w without the row": _sample(ARRAYS, "y[i] * X[i]", "y[i]", cause="departs", lines=(10,)),
    "a list that grows": _sample(
        LISTS,
        "weights[0] += rate * error\n"
        "            for j in range(len(row)):\n"
        "                weights[j + 1] += rate * error * row[j]",
        "weights += [rate * error * value for value in [1, *row]]",
        lines=(12,),
    ),
}

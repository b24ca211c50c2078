"""Weights in as few digits as still put every row where the full weights put it."""

from collections.abc import Callable

import numpy as np

from perceptron_viz.arrays import Floats, Ints, Numbers
from perceptron_viz.explain.proofs import score_signs
from perceptron_viz.learn.history import History
from perceptron_viz.learn.rule import is_mistake
from perceptron_viz.words.text import number


def faithful_texts(
    X: Floats, weights: Floats, agrees: Callable[[Ints, Floats], bool], digits: int = 6
) -> list[str] | None:
    """Each weight as text, such that the rows' score signs and the rounded weights `agree`."""
    for shown in range(digits, 17):
        texts = [number(value, shown) if shown < 16 else repr(value) for value in weights.tolist()]
        texts = [text.replace(",", "") for text in texts]
        rounded = np.array(texts, dtype=float)
        signs = score_signs(X, rounded)
        if signs is not None and agrees(signs, rounded):
            return texts
    return None


def texts_with_errors(
    history: History, state: Numbers, X: Floats, weights: Floats, digits: int = 6
) -> list[str] | None:
    """Texts for `weights` that do on the rows `X` what `state` does in the run."""
    data, settings = history.data, history.settings
    wrong = history.wrong(state[None])[0]
    is_cleared = bool(settings.update_margin) and not history.due(state[None]).any()
    # Test rows are kept in the original units, so only the run's own weights are tried on them.
    test = data.test if X is data.X else None

    def agrees(signs: Ints, rounded: Floats) -> bool:
        w, b = rounded[:-1], rounded[-1]
        if not np.array_equal(is_mistake(data.y, signs, settings.tie), wrong):
            return False
        if is_cleared and (data.y * (X @ w + b) <= settings.update_margin).any():
            return False
        if test:
            mistakes = is_mistake(test.y, data.transform(test.raw) @ w + b, settings.tie)
            return bool(mistakes.sum() == history.count_errors(state[None], test=True)[0])
        return True

    return faithful_texts(X, weights, agrees, digits)

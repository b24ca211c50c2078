"""Weights in as few digits as still put every row where the full weights put it."""

from collections.abc import Callable

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Ints
from perceptron_viz.explain.proofs import score_signs
from perceptron_viz.learn.history import History
from perceptron_viz.learn.rule import is_mistake
from perceptron_viz.words.text import number


def faithful_texts(
    X: Floats, weights: Floats, agrees: Callable[[Ints], bool], digits: int = 6
) -> list[str] | None:
    """Each weight as text, such that the rows' score signs `agree`. None if no text does."""
    for shown in range(digits, 17):
        texts = [number(value, shown) if shown < 16 else repr(value) for value in weights.tolist()]
        texts = [text.replace(",", "") for text in texts]
        signs = score_signs(X, np.array(texts, dtype=float))
        if signs is not None and agrees(signs):
            return texts
    return None


def texts_with_errors(
    history: History, wrong: Bools, X: Floats, weights: Floats, digits: int = 6
) -> list[str] | None:
    """Texts for `weights` that get just those of the rows `X` wrong."""

    def agrees(signs: Ints) -> bool:
        return np.array_equal(is_mistake(history.data.y, signs, history.settings.tie), wrong)

    return faithful_texts(X, weights, agrees, digits)

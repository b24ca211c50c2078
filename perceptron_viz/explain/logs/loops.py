"""The loops that people write: the rule, its variants, and its usual bugs.

On a visit, a loop that `fires` adds eta * gain * direction to the weights.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from perceptron_viz.arrays import Floats, Values
from perceptron_viz.debug.account import SMOOTH_GAINS
from perceptron_viz.learn import rule

OfVisit = Callable[[Values, Values, Values], Values]  # of y, the score and the tie rule


@dataclass(frozen=True, eq=False)
class Loop:
    name: str = "rule"
    fires: OfVisit = rule.is_mistake
    gain: OfVisit = lambda y, score, tie: y
    direction: Callable[[Floats], Floats] = lambda x: x  # of rows that end in a 1
    then: Callable[[Floats, Floats], Floats] = np.add  # the weights and the change, to new weights
    visits: tuple[int | None, int | None] = (None, None)  # the ends of a slice of the rows
    margin: float = 0.0

    @property
    def has_usual_step(self) -> bool:
        return (self.gain, self.direction, self.then) == (RULE.gain, RULE.direction, RULE.then)


def with_margin(margin: float) -> Loop:
    return Loop("margin", lambda y, score, _: rule.is_mistake(y, score, 0, margin), margin=margin)


def _always(y: Values, score: Values, tie: Values) -> Values:
    return np.ones(np.shape(score), dtype=bool)


def _smooth(name: str, gain: Callable[[Values, Values], Values]) -> Loop:
    return Loop(name, _always, lambda y, score, _: gain(y, score))


def _zero_or_one(y: Values) -> Values:
    return (y + 1) / 2


def _mixed_labels(target: Callable[[Values], Values], said: Callable[[Values], Values]) -> Loop:
    """target - prediction, where one is 0 or 1 and the other -1 or +1."""

    def gain(y: Values, score: Values, tie: Values) -> Values:
        return target(y) - said(rule.predict(score, tie))

    return Loop("mixed_labels", lambda y, score, tie: gain(y, score, tie) != 0, gain)


def _with_last(x: Floats, last: Values) -> Floats:
    return np.concatenate([x[..., :-1], (last + 0 * x[..., -1])[..., None]], axis=-1)


def _shifted(x: Floats, bias_too: int) -> Floats:
    """With the bias at v[0], `v[j] += x[j]` gives each feature to the weight before its own."""
    none = np.zeros_like(x[..., :1])
    return np.concatenate([x[..., 1:-1], none, x[..., :1] + bias_too], axis=-1)


def _all_but_the_last_feature(x: Floats) -> Floats:
    return np.asarray(x * (np.arange(x.shape[-1]) != x.shape[-1] - 2))


def _normalised(end: int | None, weights: Floats, change: Floats) -> Floats:
    summed = weights + change
    length = np.linalg.norm(summed[..., :end], axis=-1, keepdims=True)
    summed[..., :end] /= np.where(length > 0, length, 1)
    return summed


RULE = Loop()
NO_BIAS = Loop("no_bias", direction=lambda x: _with_last(x, 0))
OWN_BIAS_RATE = Loop("bias_step")  # its rate for b is read from the log too
SMOOTH = [_smooth(name, gain) for name, gain in SMOOTH_GAINS]
USUAL_MARGINS = [with_margin(margin) for margin in (1, 0.5, 0.1)]
SCORE_WITHOUT_BIAS = Loop("score_without_bias")

BUGS = [
    Loop("strict_test", lambda y, score, _: y * score < 0),
    Loop("flipped_sign", gain=lambda y, score, _: -y),
    Loop("flipped_sign", direction=lambda x: _with_last(-x, 1)),
    Loop("flipped_bias", direction=lambda x: _with_last(x, -1)),
    Loop("bias_times_feature", direction=lambda x: _with_last(x, x[..., 0])),
    Loop("bias_times_feature", direction=lambda x: _with_last(x, x[..., -2])),
    Loop("bias_times_feature", direction=lambda x: _with_last(x, x[..., :-1].sum(axis=-1))),
    Loop(
        "zero_one_labels",
        lambda y, score, tie: (y < 0) | rule.is_mistake(y, score, tie),
        lambda y, score, _: _zero_or_one(y),
    ),
    Loop("zero_one_labels", gain=lambda y, score, _: _zero_or_one(y)),
    Loop("correct_row", _always),
    Loop("test_without_label", lambda y, score, tie: rule.is_mistake(1, score, tie)),
    Loop("reversed_test", lambda y, score, tie: rule.is_mistake(-y, score, tie)),
    Loop("one_sided", lambda y, score, tie: (y > 0) & rule.is_mistake(y, score, tie)),
    Loop("one_sided", lambda y, score, tie: (y < 0) & rule.is_mistake(y, score, tie)),
    Loop("skipped_rows", visits=(None, -1)),
    Loop("skipped_rows", visits=(1, None)),
    Loop("skipped_rows", visits=(-1, None)),
    SCORE_WITHOUT_BIAS,
    Loop("update_without_label", gain=lambda y, score, _: 1),
    _mixed_labels(lambda y: y, _zero_or_one),
    _mixed_labels(_zero_or_one, lambda said: said),
    Loop("shifted_index", direction=partial(_shifted, bias_too=1)),
    Loop("shifted_index", direction=partial(_shifted, bias_too=0)),
    Loop("frozen_weight", direction=_all_but_the_last_feature),
    Loop("wrong_feature", direction=lambda x: _with_last(x[..., :1] + 0 * x, 1)),
    Loop("normalised", then=partial(_normalised, None)),
    Loop("normalised", then=partial(_normalised, -1)),
    Loop("overwritten", then=lambda weights, change: change + 0 * weights),
    Loop("overwritten_bias", then=lambda old, change: _with_last(old + change, change[..., -1])),
]

"""The loops that people write: the rule, its variants, and its usual bugs.

On a visit, a loop that `fires` adds eta * gain * direction to the weights.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from perceptron_viz.arrays import Bools, Floats, Values
from perceptron_viz.learn import rule

Test = Callable[[Values, Values, int], Values]  # of y, the score and the tie rule


def _mistake(y: Values, score: Values, tie: int) -> Values:
    return rule.is_mistake(y, score, tie)


def _always(y: Values, score: Values, tie: int) -> Bools:
    return np.ones(np.shape(score), dtype=bool)


def _label(y: Values, score: Values, tie: int) -> Values:
    return y + 0 * score


@dataclass(frozen=True, eq=False)
class Loop:
    cause: str | None = None
    fires: Test = _mistake
    gain: Test = _label
    direction: Callable[[Floats], Floats] = lambda x: x  # of rows that end in a 1
    then: Callable[[Floats, Floats], Floats] = np.add  # the weights and the change, to new weights
    visits: tuple[int | None, int | None] = (None, None)  # the ends of a slice of the rows
    bias_rate: float | None = 1.0  # b's step, in steps of w; None: whatever the log shows
    margin: float = 0.0
    scores_without_b: bool = False
    normalises: bool = False
    bends_w: bool = False  # whether its change in w can point away from the row
    may_not_fire: bool = False
    has_free_rate: bool = False

    @property
    def has_usual_step(self) -> bool:
        usual = (RULE.gain, RULE.direction, RULE.then, RULE.bias_rate, False)
        return (self.gain, self.direction, self.then, self.bias_rate, self.has_free_rate) == usual


RULE = Loop()


def with_margin(margin: float) -> Loop:
    return Loop("margin", lambda y, score, _: rule.is_mistake(y, score, 0, margin), margin=margin)


def _sigmoid(score: Values) -> Values:
    return 0.5 + 0.5 * np.tanh(score / 2)


def _zero_or_one(y: Values) -> Values:
    return (y + 1) / 2


def _miss(target: Callable[[Values], Values], said: Callable[[Values], Values]) -> Loop:
    """target - prediction, where one is 0 or 1 and the other -1 or +1."""

    def gain(y: Values, score: Values, tie: int) -> Values:
        return target(y) - said(rule.predict(score, tie))

    return Loop("mixed_labels", lambda y, score, tie: gain(y, score, tie) != 0, gain)


def _with_last(x: Floats, last: Values) -> Floats:
    return np.concatenate([x[..., :-1], (last + 0 * x[..., -1])[..., None]], axis=-1)


def _bias_from(column: int, x: Floats) -> Floats:
    return _with_last(x, x[..., :-1][..., column])


def _shifted(x: Floats, bias_too: int) -> Floats:
    """With the bias at v[0], `v[j] += x[j]` gives each feature to the weight before its own."""
    none = np.zeros_like(x[..., :1])
    return np.concatenate([x[..., 1:-1], none, x[..., :1] + bias_too], axis=-1)


def _first_for_all(x: Floats) -> Floats:
    """A line that was copied for the next weight, with its feature left as it was."""
    return _with_last(x[..., :1] + 0 * x, x[..., -1])


def _normalised(end: int | None, weights: Floats, change: Floats) -> Floats:
    summed = weights + change
    length = np.linalg.norm(summed[..., :end], axis=-1, keepdims=True)
    summed[..., :end] /= np.where(length > 0, length, 1)
    return summed


SMOOTH = [
    Loop("adaline", _always, lambda y, score, _: y - score),
    Loop("adaline", _always, lambda y, score, _: _zero_or_one(y) - score),
    Loop("sigmoid", _always, lambda y, score, _: _zero_or_one(y) - _sigmoid(score)),
    Loop("sigmoid", _always, lambda y, score, _: y - np.tanh(score)),
    Loop(
        "sigmoid",
        _always,
        lambda y, s, _: (_zero_or_one(y) - _sigmoid(s)) * _sigmoid(s) * _sigmoid(-s),
    ),
]
NO_BIAS = Loop("missing_bias", bias_rate=0.0)
FREE_RATE = Loop("decaying_rate", has_free_rate=True)
ALWAYS = Loop("correct_row", _always)

BUGS = [
    NO_BIAS,
    Loop("flipped_sign", gain=lambda y, score, _: 0 * score - y),
    Loop("flipped_sign", gain=lambda y, score, _: 0 * score - y, bias_rate=-1.0),
    Loop("flipped_bias", bias_rate=-1.0),
    Loop("bias_times_feature", direction=partial(_bias_from, 0)),
    Loop("bias_times_feature", direction=partial(_bias_from, -1)),
    Loop("bias_times_feature", direction=lambda x: _with_last(x, x[..., :-1].sum(axis=-1))),
    Loop("bias_step", bias_rate=None),
    Loop("strict_test", lambda y, score, _: y * score < 0),
    Loop(
        "zero_one_labels",
        lambda y, score, tie: (y < 0) | _mistake(y, score, tie),
        lambda y, score, _: _zero_or_one(y) + 0 * score,
    ),
    Loop("zero_one_labels", gain=lambda y, score, _: _zero_or_one(y) + 0 * score),
    ALWAYS,
    Loop("test_without_label", lambda y, score, tie: _mistake(1, score, tie)),
    Loop("reversed_test", lambda y, score, tie: _mistake(-y, score, tie)),
    Loop("one_sided", lambda y, score, tie: (y > 0) & _mistake(y, score, tie)),
    Loop("one_sided", lambda y, score, tie: (y < 0) & _mistake(y, score, tie)),
    Loop("skipped_rows", visits=(None, -1)),
    Loop("skipped_rows", visits=(1, None)),
    Loop("skipped_rows", visits=(-1, None)),
    Loop("score_without_bias", scores_without_b=True),
    Loop("update_without_label", gain=lambda y, score, _: 1 + 0 * score),
    _miss(lambda y: y, _zero_or_one),
    _miss(_zero_or_one, lambda said: said),
    Loop("shifted_index", direction=partial(_shifted, bias_too=1), bends_w=True),
    Loop("shifted_index", direction=partial(_shifted, bias_too=0), bends_w=True),
    Loop(
        "frozen_weight",
        direction=lambda x: x * (np.arange(x.shape[-1]) != x.shape[-1] - 2),
        bends_w=True,
    ),
    Loop("normalised", then=partial(_normalised, None), normalises=True, bends_w=True),
    Loop("normalised", then=partial(_normalised, -1), normalises=True, bends_w=True),
    Loop("overwritten", then=lambda weights, change: change + 0 * weights, bends_w=True),
    Loop("overwritten_bias", then=lambda old, change: _with_last(old + change, change[..., -1])),
    Loop("wrong_feature", direction=_first_for_all, bends_w=True),
    Loop("missed_mistakes", may_not_fire=True),
]

"""What each part of a film says."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_viz.explain import causes, report
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.explain.printing import texts_for_state
from perceptron_viz.learn.history import History
from perceptron_viz.story import sums
from perceptron_viz.story.names import class_name, point_name
from perceptron_viz.words.messages import Message, joined, message, say

_LONGEST_WEIGHTS = 44  # characters


@dataclass(frozen=True)
class Caption:
    headline: Message | None  # None: the running count of updates
    sentence: Message
    detail: Message | None = None  # weights, under the sentence
    arithmetic: Message | None = None  # written out in a panel

    @cached_property
    def texts(self) -> list[str]:
        """The headline, the sentence and the detail, as they are drawn."""
        parts = self.headline, self.sentence, self.detail
        return [say(part or "", typeset=True) for part in parts]

    @cached_property
    def text(self) -> str:
        parts = self.headline, self.sentence, self.detail, self.arithmetic
        return " | ".join(say(part, typeset=True) for part in parts if part).replace("\u00a0", " ")


def _terms(history: History) -> dict[str, object]:
    data = history.data
    return {
        "positive": class_name(data, 1),
        "negative": class_name(data, -1),
        "line": report.boundary_word(data),
        "points": len(data),
        "eta": history.settings.eta,
    }


def question(history: History) -> Caption:
    terms = _terms(history)
    return Caption(message("film.question", **terms), message("film.how_many", **terms))


def rule(history: History, step: int) -> Caption:
    if step:
        start = message("film.joins", step=step)
    else:
        start = message("film.given_start" if history.weights([0]).any() else "film.zero_start")
    sentence = joined(message("film.score", **_terms(history)), start)
    return Caption(message("film.rule"), sentence)


def update(history: History, step: int, *, has_sum: bool = True) -> Caption:
    """Why the row is wrong, and what is done about it."""
    data, row = history.data, int(history.rows[step - 1])
    y, (w, b) = int(data.y[row]), history.state(step - 1)
    score = history.rule.scores(history.states([step - 1]), np.array([row]))[0]
    if score * y > 0:
        why = "already_right"  # only in an imported log
    elif not w.any():
        why = "no_line" if b else "all_zero"
    else:
        why = "wrong_side" if score else "on_the_line"
    names = {"own": class_name(data, y), "other": class_name(data, -y)}
    mistake = message(f"mistake.{why}", point=point_name(data, row), **names, **_terms(history))
    if sums.follows_rule(history, step):
        key, eta = "film.add" if y > 0 else "film.subtract", history.settings.eta
        action = message(key if eta == 1 else f"{key}_scaled", eta=eta)
    else:
        action = message("film.logged")
    arithmetic = sums.as_message(sums.update_sum(history, step)) if has_sum else None
    return Caption(message("film.update", step=step), joined(mistake, action), None, arithmetic)


def fast_forward(found: Diagnosis) -> list[Caption]:
    """One caption or two, for equal parts of the fast-forward."""
    terms = _terms(found.history)
    if causes.waits_for_b(found):
        length = causes.usual_length(found.history.data)
        swing = float(f"{length:.2g}")
        sentences = [message("fast.swings", swing=swing, **terms), message("fast.creeps", **terms)]
    elif found.separable is False:
        sentences = [message("fast.restless", **terms)]
        if found.history.settings.pocket:
            sentences.append(message("fast.pocket", **terms))
    else:
        sentences = [message("fast.narrows", **terms)]
    return [Caption(None, sentence) for sentence in sentences]


def last_state(found: Diagnosis, step: int) -> Caption:
    errors = int(found.history.errors_at([step])[0])
    key = "film.settles" if not errors else "film.stops"
    return Caption(None, message(key, errors=errors, **_terms(found.history)))


def another_lap(period: int) -> Caption:
    return Caption(message("cycle.again"), message("cycle.same_way", period=period))


def cancelling(found: Diagnosis) -> Caption:
    assert found.cycle
    arithmetic = sums.as_message(sums.lap_sum(found.history, found.cycle.steps))
    sentence = message("cycle.cancel", count=found.cycle.period)
    return Caption(message("cycle.nothing_gained"), sentence, None, arithmetic)


def answer(found: Diagnosis, step: int | None = None) -> Caption:
    """The verdict and its reason or, with a `step`, where a window of the run ends."""
    history, terms = found.history, _terms(found.history)
    if step is not None:
        errors = int(history.errors_at([step])[0])
        sentence = message("answer.later", errors=errors, verdict=report.headline(found), **terms)
        return Caption(message("answer.after", step=step), sentence, weights(history, step))
    shown = weights(history, history.answer_step)
    if found.pocket_update is not None and found.errors:
        headline = message("answer.pocket", errors=found.errors)
        sentence = message("answer.kept", step=found.pocket_update, total=found.updates, **terms)
        why = message("answer.no_better", **terms) if found.witness else report.reason(found)
        return Caption(headline, joined(sentence, why), shown)
    if found.witness:
        key = "answer.crossing" if history.data.features <= 2 else "answer.overlap"
        if found.cycle:
            period = message("answer.period", count=found.cycle.period)
            return Caption(message("answer.loops"), joined(period, message(key, **terms)))
        return Caption(message("answer.never"), message(key, **terms))
    cause = causes.cause(found)
    if found.verdict != "converged":
        return Caption(report.headline(found), joined(report.reason(found), cause))
    if cause and shown:
        shown = message("answer.no_errors", weights=shown)
    return Caption(report.headline(found), cause or message("answer.all_right", **terms), shown)


def weights(history: History, step: int) -> Message | None:
    """The state in digits that work as written, if they fit a line."""
    state = history.weights([step])[0]
    texts = texts_for_state(history, step, history.data.X, state, 4) if len(state) < 8 else None
    if not texts or len(", ".join(texts)) > _LONGEST_WEIGHTS:
        return None
    *w, b = (text.replace("-", "−") for text in texts)
    return message("film.weights", w=", ".join(w), b=b)


def race_question(runs: Sequence[Diagnosis], slides: bool) -> Caption:
    sentence = "race.same_points" if slides else "race.same_rule"
    return Caption(message("race.question"), message(sentence, **_terms(runs[0].history)))


def centring() -> Caption:
    return Caption(message("race.centring"), message("race.slide"))


def race_update(histories: Sequence[History], step: int) -> Caption:
    share_classes = len({history.data.class_names for history in histories}) == 1
    key = "race.each_update" if share_classes else "race.any_update"
    return Caption(message("film.update", step=step), message(key, **_terms(histories[0])))


def race_fast(runs: Sequence[Diagnosis]) -> list[Caption]:
    slowest = max(runs, key=lambda run: run.updates)
    return [Caption(message("race.fast"), each.sentence) for each in fast_forward(slowest)]


def race_answer(runs: Sequence[Diagnosis], names: Sequence[str]) -> Caption:
    def outcome(run: Diagnosis, name: str) -> Message:
        return message(f"race.{run.verdict}", name=name, updates=run.updates)

    first, second, *more = (outcome(run, name) for run, name in zip(runs, names, strict=True))
    headline = message("race.result") if more else message("race.both", first=first, second=second)
    return Caption(headline, causes.comparison(runs, names))


def race_window(step: int) -> Caption:
    return Caption(message("answer.after", step=step), message("race.goes_on"))

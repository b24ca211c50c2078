"""What each part of a film says."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_viz.explain import causes, report
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.explain.printing import texts_with_errors
from perceptron_viz.explain.separability import decide
from perceptron_viz.learn.history import History
from perceptron_viz.story import sums
from perceptron_viz.story.names import added_terms, class_name, point_name, short
from perceptron_viz.words.messages import Message, Phrase, claim, joined, message, say

_LONGEST_WEIGHTS = 44  # characters


@dataclass(frozen=True)
class Caption:
    headline: Phrase | None  # None: the running count of updates
    sentence: Phrase
    detail: Message | None = None  # weights, under the sentence
    arithmetic: Message | None = None  # written out in a panel
    part: str | int = "ending"  # of the film, or the update: what a teacher's own words replace

    @cached_property
    def texts(self) -> list[str]:
        """The headline, the sentence and the detail, as they are drawn."""
        parts = self.headline, self.sentence, self.detail
        return [say(part or "", typeset=True) for part in parts]

    @cached_property
    def text(self) -> str:
        parts = self.headline, self.sentence, self.detail, self.arithmetic
        return " | ".join(say(part, typeset=True) for part in parts if part).replace("\u00a0", " ")


def terms(history: History) -> dict[str, object]:
    """The values that any sentence about this run may use."""
    data = history.data
    return {
        "positive": class_name(data, 1),
        "negative": class_name(data, -1),
        "line": report.boundary_word(history),
        "allowed": report.allowed_word(history),
        "points": len(data),
        "eta": history.settings.eta,
        "margin": history.settings.update_margin,
    }


def _about_weights(key: str, history: History, **values: object) -> Message:
    """A sentence that mentions b has a second form, for a run with no bias."""
    return message(key if history.settings.bias else f"no_bias.{key}", **terms(history), **values)


def _corrects_wrong_points(found: Diagnosis) -> bool:
    return found.is_the_rule and not found.history.settings.update_margin


def question(found: Diagnosis) -> Caption:
    about = terms(found.history)
    asked = about | {"allowed": about["line"]} if found.history.data.lift else about
    key = "film.how_many" if _corrects_wrong_points(found) else "film.step_by_step"
    data = found.history.data
    of_one = claim(
        np.ptp(data.y) == 0, "film.question_of_one", own=class_name(data, data.y[0]), **asked
    )
    headline = of_one or message("film.question", **asked)
    return Caption(headline, message(key, **about), part="opening")


def rule(history: History, step: int) -> Caption:
    if step:
        start = message("film.joins", step=step)
    else:
        key = "film.given_start" if history.weights([0]).any() else "film.zero_start"
        start = _about_weights(key, history)
    lift = margin = None
    if history.data.lift:
        lift = message("film.lifted", added=tuple(map(short, added_terms(history.data))))
    if history.settings.update_margin:
        margin = message("film.margin", **terms(history))
    sentence = joined(lift, _about_weights("film.score", history), margin, start)
    return Caption(message("film.rule"), sentence, part="rule")


def update(history: History, step: int, *, has_sum: bool = True) -> Caption:
    """Why the row is wrong, and what is done about it."""
    data, row = history.data, history.row_of(step)
    if row is None:
        written = sums.as_message(sums.update_sum(history, step))
        return Caption(
            message("film.step", step=step),
            message("film.no_row", **terms(history)),
            None,
            written,
            step,
        )
    y, before = int(data.y[row]), history.states([step - 1])
    (w, b), score = history.state(step - 1), history.scores(before, np.array([row]))[0]
    is_due = history.due(before)[0, row]
    if not is_due:
        why = "already_right"  # only in an imported log
    elif history.settings.update_margin and score * y >= 0:
        why = "within_margin"
    elif not w.any():
        why = "no_line" if b else "all_zero"
    else:
        why = "wrong_side" if score else "on_the_line"
    names = {"own": class_name(data, y), "other": class_name(data, -y), "score": score}
    mistake = message(f"mistake.{why}", point=point_name(data, row), **names, **terms(history))
    if not sums.follows_rule(history, step):
        action = message("film.logged")
    elif not is_due:
        action = message("film.anyway")
    else:
        key = "film.add" if y > 0 else "film.subtract"
        action = _about_weights(key if history.settings.eta == 1 else f"{key}_scaled", history)
    arithmetic = sums.as_message(sums.update_sum(history, step)) if has_sum else None
    return Caption(
        message("film.update", step=step), joined(mistake, action), None, arithmetic, step
    )


def fast_forward(found: Diagnosis, span: tuple[int, int]) -> list[Caption]:
    """One caption or two, for equal parts of the fast-forward."""
    sentences = causes.during(found, *span)
    if len(sentences) == 1 and found.answer != "last":
        sentences.append(message(f"fast.{found.answer}", **terms(found.history)))
    return [Caption(None, sentence, part="fast") for sentence in sentences]


def last_state(found: Diagnosis, step: int) -> Caption:
    errors = int(found.history.errors_at([step])[0])
    has_settled = found.is_finished and step == found.updates
    key = "film.settles" if has_settled else "film.stops"
    return Caption(None, message(key, errors=errors, **terms(found.history)), part="fast")


def another_lap(history: History, period: int) -> Caption:
    return Caption(
        message("cycle.again"),
        _about_weights("cycle.same_way", history, period=period),
        part="again",
    )


def cancelling(found: Diagnosis) -> Caption:
    assert found.cycle
    arithmetic = sums.as_message(sums.lap_sum(found.history, found.cycle.steps))
    key = "cycle.cancel" if found.lap_cancels else "cycle.swallowed"
    sentence = message(key, count=found.cycle.period)
    return Caption(message("cycle.nothing_gained"), sentence, None, arithmetic, "lap")


def answer(found: Diagnosis, step: int | None = None) -> Caption:
    """The verdict and its reason or, with a `step`, where a window of the run ends."""
    history = found.history
    if step is not None:
        errors, verdict = int(history.errors_at([step])[0]), report.headline(found)
        sentence = message("answer.later", errors=errors, verdict=verdict, **terms(history))
        return Caption(message("answer.after", step=step), sentence, weights(history, step))
    caption = _chosen_answer(found) if ends_elsewhere(history) else _verdict(found)
    if found.test_errors is None:
        return caption
    tested = message("answer.tested", errors=found.test_errors, rows=found.test_samples)
    return replace(caption, sentence=message("then", first=caption.sentence, second=tested))


def ends_elsewhere(history: History) -> bool:
    """Whether the answer needs telling apart from the last state."""
    answer = history.answer
    return answer.kind != "last" and (answer.step != len(history) or answer.errors > 0)


def _chosen_answer(found: Diagnosis) -> Caption:
    history, about = found.history, terms(found.history)
    headline = message(f"answer.{found.answer}", errors=found.errors)
    if found.pocket_update is None:
        last = int(history.errors_at([len(history)])[0])
        sentence = message("answer.mean", errors=last, **about)
    else:
        step = found.pocket_update
        kept = claim(step, "answer.kept", step=step, total=found.updates, **about)
        why = claim(found.is_hopeless, "answer.no_better", **about) or report.reason(found)
        sentence = joined(kept or message("answer.kept_start"), why if found.errors else None)
    return Caption(headline, sentence, weights(history))


def _verdict(found: Diagnosis) -> Caption:
    history, about = found.history, terms(found.history)
    if found.audit and found.breaks_rule:
        return Caption(found.audit.headline, joined(message("answer.faulty"), found.audit.suspect))
    if found.is_hopeless:
        why = _why_never(found)
        if found.cycle:
            period = claim(found.lap_cancels, "answer.period", count=found.cycle.period)
            return Caption(message("answer.loops"), joined(period, why))
        return Caption(message("answer.never"), why)
    cause, shown = causes.cause(found), weights(history)
    if found.verdict != "converged":
        return Caption(report.headline(found), joined(report.reason(found), cause))
    if cause and shown:
        shown = message("answer.no_errors", weights=shown)
    done = (
        claim(found.clears_the_margin, "answer.cleared", **about)
        or report.by_the_tie(found)
        or message("answer.all_right", **about)
    )
    return Caption(report.headline(found), cause or done, shown)


def _why_never(found: Diagnosis) -> Message:
    history, about = found.history, terms(found.history)
    if history.settings.bias:
        is_drawn = found.features <= 2 and not history.data.lift
        return message("answer.crossing" if is_drawn else "answer.overlap", **about)
    is_cured = any(advice.kind == "needs_bias" for advice in found.advice)
    return joined(message("answer.no_w", **about), claim(is_cured, "answer.bias"))


def weights(history: History, step: int | None = None) -> Message | None:
    """A state, or else the answer, in digits that work as written, if they fit a line."""
    if history.data.features > 6:
        return None
    state = history.answer.state[None] if step is None else history.states([step])
    texts = texts_with_errors(history, state[0], history.data.X, history.weights_of(state)[0], 4)
    if not texts or len(", ".join(texts)) > _LONGEST_WEIGHTS:
        return None
    *w, b = (text.replace("-", "−") for text in texts)
    return _about_weights("film.weights", history, w=", ".join(w), b=b)


def lift(found: Diagnosis, part: str) -> Caption:
    """The words for one part of the film of a lift."""
    history, added = found.history, tuple(map(short, added_terms(found.history.data)))
    key = part
    if part == "flat" and decide(history.data.unlifted).separable is not False:
        key = "ask"
    elif part in ("cut", "answer") and (found.errors or found.leans_on_a_tie):
        key = f"rough_{part}"
    about = {"added": added, "count": len(added), "updates": found.updates, "errors": found.errors}
    headline, sentence = (
        message(f"lift.{key}.{line}", **about, **terms(history))
        for line in ("headline", "sentence")
    )
    if part == "answer":
        return Caption(headline, sentence, weights(history))
    return Caption(headline, sentence, part="opening" if part == "flat" else part)


def race_question(runs: Sequence[Diagnosis], slides: bool) -> Caption:
    first, about = runs[0].history, terms(runs[0].history)
    is_one_rule = all(run.is_the_rule and run.history.settings == first.settings for run in runs)
    have_one_y = all(np.array_equal(run.history.data.y, first.data.y) for run in runs)
    sentence = (
        claim(slides and len(runs) == 2 and is_one_rule and have_one_y, "race.same_points", **about)
        or claim(all(map(_corrects_wrong_points, runs)), "race.same_rule", **about)
        or message("race.side_by_side")
    )
    return Caption(message("race.question"), sentence, part="opening")


def centring() -> Caption:
    return Caption(message("race.centring"), message("race.slide"), part="centring")


def race_update(runs: Sequence[Diagnosis], step: int) -> Caption:
    add_whole_points = all(
        _corrects_wrong_points(run) and run.history.settings.eta == 1 for run in runs
    )
    share_classes = len({run.history.data.class_names for run in runs}) == 1
    sentence = (
        claim(add_whole_points and share_classes, "race.each_update", **terms(runs[0].history))
        or claim(add_whole_points, "race.any_update")
        or message("race.next_step")
    )
    return Caption(message("film.update", step=step), sentence, part=step)


def race_fast(
    runs: Sequence[Diagnosis], names: Sequence[str], span: tuple[int, int]
) -> list[Caption]:
    """About the longest run. It is named, as what is true of it need not be true of the others."""
    slowest, name = max(zip(runs, names, strict=True), key=lambda pair: pair[0].updates)
    return [
        Caption(
            message("race.fast"),
            message("race.about", name=name, sentence=each.sentence),
            part="fast",
        )
        for each in fast_forward(slowest, span)
    ]


def race_answer(runs: Sequence[Diagnosis], names: Sequence[str]) -> Caption:
    def outcome(run: Diagnosis, name: str) -> Message:
        if not run.history.counts_updates:
            return message("race.about", name=name, sentence=report.headline(run))
        return message(f"race.{run.ending}", name=name, updates=run.updates)

    first, second, *more = (outcome(run, name) for run, name in zip(runs, names, strict=True))
    headline = message("race.result") if more else message("race.both", first=first, second=second)
    return Caption(headline, causes.comparison(runs, names) or "")


def race_window(step: int) -> Caption:
    return Caption(message("answer.after", step=step), message("race.goes_on"))

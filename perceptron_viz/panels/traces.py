"""The charts of a run: its weights, errors and epochs, Novikoff's limits, and the staircase."""

from dataclasses import replace

import numpy as np

from perceptron_viz.arrays import Numbers, spread_sample
from perceptron_viz.data.shown import feature_labels
from perceptron_viz.draw.fonts import shortened
from perceptron_viz.draw.marks import SMALL, Dots, Group, Mark, Text
from perceptron_viz.explain.bound import envelopes
from perceptron_viz.explain.series import (
    Trace,
    errors_while_turning,
    measure,
    running_mean,
    thinned,
    weight_traces,
)
from perceptron_viz.panels.chart import ChartPanel, Curve
from perceptron_viz.panels.panel import Setting, words
from perceptron_viz.story.moments import Moment

_MOST_WEIGHTS = 6
_MOST_PLAIN_POINTS = 300
_FILM_STRETCHES = 60
_ANSWER_STEPS = 1500


def _span(setting: Setting) -> tuple[int, int]:
    return setting.span or (0, setting.run.updates)


def _steadied(curve: Curve, setting: Setting, x: Numbers, y: Numbers) -> Curve:
    """A long trace that jumps about is drawn as the average of (x, y), inside its band."""
    trace, is_film = curve.trace, setting.medium == "film"
    if len(trace.x) <= _MOST_PLAIN_POINTS:
        return curve
    if np.abs(np.diff(trace.y)).mean() > 0.03 * np.ptp(trace.y):
        mean = running_mean(x, y, 24 if is_film else 60)
        ends = Trace(np.r_[trace.x[0], mean.x, trace.x[-1]], np.r_[mean.y[0], mean.y, mean.y[-1]])
        return replace(curve, trace=ends, spread=None if is_film else trace, is_average=True)
    return replace(curve, trace=thinned(trace.x, trace.y, _FILM_STRETCHES)) if is_film else curve


class NormPanel(ChartPanel):
    def __init__(self, setting: Setting, each: bool = False) -> None:
        history, theme, (first, last) = setting.run.history, setting.theme, _span(setting)
        looks = {"b": (theme.ink, words("label.bias")), "norm": (theme.accent, words("label.norm"))}
        if not history.settings.bias:
            del looks["b"]
        largest = np.argsort(-np.abs(history.state()[0]), kind="stable")[:_MOST_WEIGHTS]
        colours = (theme.positive, theme.negative, theme.culprit)
        for rank, index in enumerate(sorted(largest) if each else []):
            name = words("label.weight_of", feature=feature_labels(history.data)[index])
            looks[str(index)] = colours[rank % 3], name
        steps = first + spread_sample(
            last - first + 1, min(6000, 2_000_000 // setting.run.features)
        )
        sampled, curves = history.weights(steps), []
        traces = weight_traces(history, list(looks), first, last)
        for rank, (name, trace) in enumerate(zip(looks, traces, strict=True)):
            curve = Curve(name, trace, *looks[name], dashed=rank >= 5)
            curves.append(_steadied(curve, setting, steps, measure(sampled, name)))
        is_cut = each and history.data.features > _MOST_WEIGHTS
        group = "plot" if history.settings.bias else "no_bias.plot"
        heading = words(f"{group}.{'largest' if is_cut else 'norm'}", count=_MOST_WEIGHTS)
        is_smoothed = any(curve.is_average for curve in curves)
        across = _across(setting, "_smoothed" if is_smoothed else "")
        super().__init__(setting, " " if setting.medium == "film" else heading, across, curves)

    def marks(self, moment: Moment) -> list[Mark]:
        marks = super().marks(moment)
        if self.setting.medium == "film" and self.history.settings.bias:
            text = words("plot.b_now", b=self.history.state(moment.step)[1])
            text, y = shortened(text, 26, self.box.width, True), self.window.box.top - 20
            marks.append(Text("b", text, self.box.left, y, self.theme.ink, 26, True))
        return marks


def _across(setting: Setting, ending: str = "") -> str:
    return words(f"label.{setting.run.history.step_noun}{ending}")


def _counts(name: str, x: Numbers, counts: Numbers, setting: Setting) -> Curve:
    curve = Curve(name, thinned(x, counts), setting.theme.ink)
    curve = _steadied(curve, setting, x, counts)
    return replace(curve, label=words("label.smoothed")) if curve.is_average else curve


def errors_panel(setting: Setting) -> ChartPanel:
    """Each state's errors, and those of the answer so far. With test rows, in per cent."""
    history, theme, (first, last) = setting.run.history, setting.theme, _span(setting)
    answer, test = history.answer, history.data.test
    unit = 100 / len(history.data) if test else 1
    is_plain = answer.kind == "last" and not test
    # Zero weights get every row wrong, which would flatten the curves that are to be compared.
    first = first if is_plain else min(max(first, 1), last)
    steps, errors = history.error_trace(first, last)
    curves = [_counts("errors", steps, unit * errors, setting)]
    heading = words("plot.errors" if len(steps) == last - first + 1 else "plot.sampled_errors")
    if is_plain:
        return ChartPanel(setting, heading, _across(setting), curves, is_count=True)

    def answer_curve(rows: str, counts: Numbers, colour: str) -> Curve:
        label = words(f"label.{rows}" if test else f"label.{answer.kind}")
        curve = Curve(rows if test else answer.kind, thinned(steps, counts), colour, label)
        if answer.kind == "last":  # it jumps about, where the other answers settle
            return replace(_steadied(curve, setting, steps, counts), spread=None)
        return replace(curve, trace=thinned(steps, counts, 100))

    most = min(_ANSWER_STEPS, max(100, 50_000_000 // history.data.X.size))
    steps = np.union1d(steps[spread_sample(len(steps), most)], [first, last])
    states = answer.states(steps)
    trained = answer_curve("training", unit * history.count_errors(states), theme.culprit)
    if answer.kind == "last":
        curves = [replace(trained, colour=theme.ink)]
    else:
        name = "label.states_smoothed" if curves[0].is_average else "label.each_state"
        each = replace(curves[0], label=words(name))
        curves = [trained] if test else [each, trained]
    if test:
        tested = 100 / len(test) * history.count_errors(states, test=True)
        curves.append(answer_curve("test", tested, theme.accent))
        is_smooth = curves[-1].is_average
        key = "plot.smoothed_shares" if is_smooth else f"plot.{answer.kind}_shares"
        heading = words(key)
    return ChartPanel(setting, heading, _across(setting), curves, is_count=not test)


def epochs_panel(setting: Setting) -> ChartPanel:
    history = setting.run.history
    counts = history.updates_per_epoch if history.epochs or history.is_imported else np.zeros(1)
    curves = [_counts("updates", np.arange(1, len(counts) + 1), counts, setting)]
    heading, across = words("plot.epochs"), words("label.epoch")
    return ChartPanel(setting, heading, across, curves, is_count=True, follows_updates=False)


def staircase_panel(setting: Setting) -> ChartPanel:
    step = setting.moments[-1].step
    curves = [Curve("errors", errors_while_turning(setting.run.history, step), setting.theme.ink)]
    heading, across = words("plot.staircase"), words("plot.degrees", step=step)
    return ChartPanel(setting, heading, across, curves, is_count=True, follows_updates=False)


class EnvelopePanel(ChartPanel):
    """The length of (w, b) must stay between two limits. Where they meet, no room is left."""

    def __init__(self, setting: Setting) -> None:
        found, theme = setting.run, setting.theme
        history, bound = found.history, found.bound if found.bound and found.bound < 1e100 else None
        end = 1.25 * max(bound, 1) if bound else max(len(history), 1)
        is_log = end > 20 * max(len(history), 1) and len(history) > 1
        steps = np.geomspace(1, end, 200) if is_log else end * np.linspace(0, 1, 200) ** 2
        lower, upper = envelopes(history, found.widest, steps)
        # On a logarithmic axis the early updates need a trace of their own.
        parts = (
            [(1, min(700, len(history))), (min(700, len(history)), len(history))]
            if is_log
            else [(0, len(history))]
        )
        norms = [weight_traces(history, ["full_norm"], *part)[0] for part in parts]
        norm = Trace(
            np.concatenate([part.x for part in norms]), np.concatenate([part.y for part in norms])
        )
        curves = [
            Curve("upper", Trace(steps, upper), theme.negative, words("plot.upper"), dashed=True),
            Curve("norm", norm, theme.ink, words("plot.run")),
        ]
        heading = words("plot.no_meeting" if found.separable is False else "plot.too_close")
        if bound:
            below = Trace(steps, lower)
            curves.append(Curve("lower", below, theme.positive, words("plot.lower"), dashed=True))
            heading = words("plot.meet", bound=bound)
        super().__init__(
            setting,
            heading,
            words("plot.log_update" if is_log else "label.update"),
            curves,
            is_log=is_log,
            follows_updates=False,
        )
        if bound:
            height = envelopes(history, found.widest, np.array([bound]))[1][0]
            at = self.window.to_page(np.array([[bound, height]]))
            label = Text(
                "meeting",
                words("plot.meeting", bound=bound),
                0,
                0,
                theme.culprit,
                SMALL,
                True,
                halo=theme.paper,
            )
            dot = Dots("meeting", at, theme.culprit, 16)
            self._still.append(
                Group("meeting", (dot, *self.placer.beside(label, at, [14, 30, 50])))
            )

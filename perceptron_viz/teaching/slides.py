"""The slides of a lecture. Every number on them is measured as they are made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_viz import datasets, plots
from perceptron_viz.animation import animate
from perceptron_viz.data.shown import title_label
from perceptron_viz.draw.theme import Theme
from perceptron_viz.explain import causes, report
from perceptron_viz.explain.diagnosis import Diagnosis, diagnose
from perceptron_viz.formats.deck import Slide
from perceptron_viz.formats.frame_files import as_png
from perceptron_viz.learn.history import History
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.training import train
from perceptron_viz.panels.panel import words
from perceptron_viz.render.layout import Page
from perceptron_viz.story import captions, sums
from perceptron_viz.story.names import class_name, point_name, run_names
from perceptron_viz.teaching.rules import rule_in_words
from perceptron_viz.words.messages import Phrase, claim, message, say
from perceptron_viz.words.text import signed

_FILM = (1490, 720)
# Their text is about as large on the slide as a film's.
_BESIDE_TEXT, _ABOVE_TEXT = Page((900, 720), 1.1), Page((1500, 540), 1.05)
_TABLED_UPDATES = 5
_NOISY_UPDATES = 120  # few enough for the chart to show every one


class Lecturer:
    def __init__(self, history: History, theme: Theme) -> None:
        self._history, self._found, self._theme = history, diagnose(history), theme
        self._terms = captions.terms(history)
        self._runs = [self._found]  # all that have been shown, for the summary
        self._noted: set[str] = set()  # a run's diagnosis goes into the notes once
        self._xor = train(datasets.xor(), Settings())

    def _slide(
        self, key: str, base: Slide | None, text: Sequence[Phrase | None], **values: Any
    ) -> Slide:
        """The catalogue's title and notes, with those of the picture after them."""
        values = self._terms | values
        title, notes = (words(f"lecture.{key}.{part}", **values) for part in ("title", "notes"))
        base = base or Slide(None, "")
        if base.notes in self._noted:
            base = replace(base, notes="")
        self._noted.add(base.notes)
        bullets = [say(each, typeset=True) for each in text if each]
        return replace(base, title=title, text=bullets, notes=f"{notes}\n\n{base.notes}".strip())

    def _said(self, key: str, *parts: str, **values: Any) -> list[str]:
        return [words(f"lecture.{key}.{part}", **self._terms | values) for part in parts]

    def _film(self, runs: History | list[History], **options: Any) -> Slide:
        return animate(runs, size=_FILM, theme=self._theme, **options).slide()

    def _plot(self, plot: Any, runs: Any, size: Page, **options: Any) -> Slide:
        made: plots.Plot = plot(runs, size=size, theme=self._theme, title="", **options)
        return made.slide()

    def cover(self) -> Slide:
        return replace(self._slide("cover", None, self._said("cover", "subtitle")), is_cover=True)

    def question(self) -> Slide:
        picture = self._plot(plots.plot_points, self._history, _BESIDE_TEXT)
        text = self._said("question", "data", "classes", "goal", features=self._found.features)
        asked = say(captions.question(self._found).headline or "")
        return replace(self._slide("question", replace(picture, notes=""), text), title=asked)

    def rule(self) -> Slide:
        return self._slide("rule", None, rule_in_words(self._history))

    def first_updates(self) -> Iterator[Slide]:
        history, data = self._history, self._history.data
        if not len(history):
            return
        yield self._slide("sum", self._one_update(min(2, len(history))), [])
        columns = "update", "point", "label", "score_before", "w", "b", "errors"
        table = [[words(f"column.{name}") for name in columns]]
        steps = range(min(len(history), _TABLED_UPDATES) + 1)
        states = sums.written(list(history.weights(np.array(steps))))
        table.append(
            [words("column.start"), "", "", "", *states[0], f"{history[0].errors_before:,}"]
        )
        for update in history[: steps[-1]]:
            point, label = point_name(data, update.misclassified_idx), class_name(data, update.y)
            cells = str(update.step), say(point), label, signed(update.score_before)
            table.append([*cells, *states[update.step], f"{update.errors:,}"])
        each_helps = all(
            update.y * update.score_after > update.y * update.score_before
            for update in history[: steps[-1]]
        )
        slide = self._slide("updates", None, [claim(each_helps, "lecture.updates.local")])
        yield replace(slide, table=table)

    def _one_update(self, step: int) -> Slide:
        """The film's own picture of it, once the new w is in place."""
        film = animate(self._history, updates=(step, step), size=_FILM, theme=self._theme, title="")
        frames = film.storyboard.frames
        index = next(at for at, each in enumerate(frames) if each.phase == "result")
        return Slide(as_png(film.frame(index)), "", frames[index].caption.text)

    def run(self) -> Slide:
        return self._slide("run", self._film(self._history), [])

    def outcome(self) -> Slide:
        found, history = self._found, self._history
        is_wide = found.features <= 2 and causes.is_far_from_origin(history.data)
        if found.w.any():
            size = _ABOVE_TEXT if is_wide else _BESIDE_TEXT
            picture = self._plot(plots.plot_boundary, history, size)
        else:  # there is no line to show
            picture = self._plot(plots.plot_errors, history, _ABOVE_TEXT)
        cures = [advice.finding for advice in found.advice if advice.kind == "needs_bias"]
        text = [report.reason(found), causes.cause(found), *cures, report.test_result(found)]
        return self._slide("outcome", picture, text, verdict=report.headline(found))

    def bound(self) -> Iterator[Slide]:
        found, history = self._found, self._history
        if found.bound and found.margin:
            # The formula on the slide is for a start of zero and no update margin.
            is_plain = not (history.weights([0]).any() or history.settings.update_margin)
            figures = {"radius": found.radius, "margin": found.margin, "bound": found.bound}
            theorem = "theorem" if is_plain else "general"
            text = self._said("bound", theorem, "figures", updates=found.updates, **figures)
            yield self._slide("bound", self._plot(plots.plot_margin, history, _ABOVE_TEXT), text)
        elif found.is_hopeless and history.settings.bias and not self._is_xor:
            text = self._said("hulls", "hull", "shared", "never")
            yield self._slide("hulls", self._plot(plots.plot_margin, history, _BESIDE_TEXT), text)

    def centring(self) -> Iterator[Slide]:
        """Only where centring is a clear gain: on one order of rows, a small one shows nothing."""
        history = self._history
        if not (self._found.separable and history.settings.bias) or history.data.lift:
            return
        raw, centred = (
            history
            if history.data.scaling == name
            else train(history.data.rescaled(name), history.settings)
            for name in ("raw", "centred")
        )
        if not (centred.converged and causes.is_clear_lead(len(centred), len(raw))):
            return
        pair = [self._found if run is history else diagnose(run) for run in (raw, centred)]
        self._runs += [found for found in pair if found is not self._found]
        yield self._slide("race", self._film([raw, centred]), [])

        slow, quick = pair
        if slow.bound and quick.bound and slow.margin_is_widest and slow.bound > 2 * quick.bound:
            figures = {"slow": slow.bound, "quick": quick.bound, "far": slow.radius}
            why = causes.comparison(pair, run_names([raw, centred], None))
            text: list[Phrase | None] = [
                why,
                *self._said("centring", "bounds", near=quick.radius, **figures),
            ]
            picture = self._plot(plots.plot_envelope, [raw, centred], _ABOVE_TEXT)
            yield self._slide("centring", picture, text)

    @property
    def _is_xor(self) -> bool:
        data = self._history.data
        return np.array_equal(data.X, self._xor.data.X) and np.array_equal(data.y, self._xor.data.y)

    def xor(self) -> Iterator[Slide]:
        xor, found = self._xor, diagnose(self._xor)
        if not (self._is_xor and self._history.settings == xor.settings):
            self._runs.append(found)
            yield self._slide("xor", self._film(xor), [])
        text = self._said("cycle", "repeats", "no_time", period=found.cycle_period)
        yield self._slide("cycle", self._plot(plots.plot_cycle, xor, _ABOVE_TEXT), text)
        text = self._said("hulls", "hull", "shared", "never")
        yield self._slide("xor_hulls", self._plot(plots.plot_margin, xor, _BESIDE_TEXT), text)

    def lift(self) -> Iterator[Slide]:
        lifted = train(datasets.xor().lifted("product"), Settings())
        self._runs.append(diagnose(lifted))
        yield self._slide("lift", self._film(lifted, story="lift"), [])
        text = self._said("curve", "feature", "converges", "same", updates=len(lifted))
        yield self._slide("curve", self._plot(plots.plot_boundary, lifted, _BESIDE_TEXT), text)

    def noise(self) -> Slide:
        noisy = train(datasets.noisy(), Settings(pocket=True, max_updates=_NOISY_UPDATES))
        if noisy.data.name != self._history.data.name:
            self._runs.append(diagnose(noisy))
        flipped = np.count_nonzero(noisy.data.y != datasets.noisy(flip=0).y)
        figures = {"flipped": flipped, "points": len(noisy.data), "step": noisy.answer.step}
        errors = {"best": noisy.answer.errors, "last": noisy.errors[-1]}
        text = self._said("noise", "restless", "pocket", **figures, **errors)
        return self._slide("noise", self._plot(plots.plot_errors, noisy, _ABOVE_TEXT), text)

    def summary(self) -> Slide:
        table = [
            self._said("summary", "data", "separable", "outcome"),
            *map(_summed_up, self._runs),
        ]
        slide = self._slide("summary", None, self._said("summary", "ask", "cure"))
        return replace(slide, table=table)


def _summed_up(found: Diagnosis) -> list[str]:
    separable = {True: "column.yes", False: "column.no", None: "column.unknown"}[found.separable]
    if found.separable is False and not found.is_hopeless:
        separable = "column.not_strictly"
    name = title_label(found.history.data)
    name = name if found.history.settings.bias else message("lecture.summary.no_bias", data=name)
    cells = name, message(separable), report.headline(found)
    return [say(cell, typeset=True) for cell in cells]

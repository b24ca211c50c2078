"""A storyboard's frames as marks on a page, and as pixels."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from perceptron_viz.arrays import Pixels
from perceptron_viz.draw.box import Box
from perceptron_viz.draw.marks import Layer, Mark, Text, faded
from perceptron_viz.draw.style import Style
from perceptron_viz.draw.views import View
from perceptron_viz.panels.caption import counter, paragraphs
from perceptron_viz.panels.catalogue import PANELS
from perceptron_viz.panels.images import image_side
from perceptron_viz.panels.panel import Panel, Setting, words
from perceptron_viz.render.layout import Page, Places, film_places, wordless_places
from perceptron_viz.render.pixels import Painter
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.moves import Frame
from perceptron_viz.story.race import on_one_scale
from perceptron_viz.story.storyboard import Storyboard

_FULL_BLEED = ("boundary", "pixels", "distance", "lift")
_WORDS_HEIGHT, _WORDS_BESIDE_A_RING = 390, 270
_PIXELS_AHEAD = 8_000_000  # eight frames of 1280 x 720


class Film:
    def __init__(
        self,
        board: Storyboard,
        size: tuple[int, int],
        style: Style,
        title: str,
        view: View,
        panels: Sequence[str] | None,
    ) -> None:
        """The first of `panels` is the main picture. Without any, the storyboard chooses."""
        self.board, self.style, self._title, self._view = board, style, title, view
        self.theme = style.theme
        self._is_wordless = not any(any(frame.caption.texts) for frame in board.frames)
        self._is_race = len(board.runs) > 1
        is_images = not self._is_race and view is None and image_side(board.runs[0].history.data)
        usual = ["pixels", "distance"] if is_images else ["boundary"] if self._is_race else None
        self._main = "lift" if board.story == "lift" else "boundary"
        self._names = list(panels) if panels else usual
        crowding = len(board.runs) * len(self._names or "ab")
        self.page = Page.of(size, 1 if crowding <= 4 else 1.5)
        self._latest: dict[Panel, tuple[Moment, list[Mark]]] = {}
        self._known_places: dict[tuple[str, ...], Places] = {}
        self._panels: dict[tuple[int, str, Box], Panel] = {}

    def layers(self, index: int) -> list[Layer]:
        with self.style.applied():
            return self._layers(index)

    def _layers(self, index: int) -> list[Layer]:
        frame, board = self.board.frames[index], self.board
        main, *others = self._names or [self._main, frame.companion]
        places = self._places(tuple(others))
        layers: list[Layer] = []
        for run, moment in enumerate(frame.moments):
            box = places.pictures[run]
            layers.append((box, self._marks(self.panel(run, main, box), moment)))
            for name, box in zip(others, places.companions[run], strict=False):
                marks = self._marks(self.panel(run, name, box), moment) if name else []
                layers.append((box, faded(marks, 1 - frame.veil)))
        for run, box in enumerate(places.counters):
            found, moment = board.runs[run], frame.moments[run]
            count = counter(found, board.names[run], moment, box, self.theme)
            layers.append((box, list(count)))
        return [*layers, (places.words, self._words(frame, places.words, places.is_band))]

    def _marks(self, panel: Panel, moment: Moment) -> list[Mark]:
        """A run that stands still keeps its marks, so its pixels are not painted again."""
        if panel not in self._latest or self._latest[panel][0] != moment:
            self._latest[panel] = moment, panel.marks(moment)
        return self._latest[panel][1]

    def _places(self, companions: tuple[str, ...]) -> Places:
        """The words get the height of the longest caption that is shown with these companions."""
        if companions not in self._known_places:
            shape = self.page.box, len(self.board.runs), len(companions), bool(self._title)
            most = _WORDS_BESIDE_A_RING if companions == ("cycle",) else _WORDS_HEIGHT
            if self._is_wordless and (self._is_race or not companions):
                self._known_places[companions] = wordless_places(*shape)
                return self._known_places[companions]
            room = film_places(*shape, most).words
            frames = [f for f in self.board.frames if self._names or (f.companion,) == companions]
            one_each = {id(frame.caption): frame for frame in frames}.values()
            lines = [line for frame in one_each for line in self._lines(frame, room, False)]
            bottom = max((line.box.bottom for line in lines), default=room.top + 20)
            self._known_places[companions] = film_places(*shape, min(most, bottom - room.top + 1))
        return self._known_places[companions]

    def _lines(self, frame: Frame, box: Box, is_band: bool) -> tuple[Text, ...]:
        headline, sentence, detail = frame.caption.texts
        if frame.caption.headline is None and not self._is_race:
            is_update = self.board.runs[0].history.counts_updates
            headline = words("film.update" if is_update else "film.step", step=frame.update)
        return paragraphs(self._title, headline, sentence, detail, box, self.style, is_band)

    def _words(self, frame: Frame, box: Box, is_band: bool) -> list[Mark]:
        lines = self._lines(frame, box, is_band)
        title = [line for line in lines if line.name == "title"]
        return [*title, *faded(lines[len(title) :], 1 - frame.veil)]

    def panel(self, run: int, name: str, box: Box) -> Panel:
        if (run, name, box) not in self._panels:
            runs, moments = self.board.runs, [frame.moments[run] for frame in self.board.frames]
            steps = [max(moment.step, moment.target or 0) for moment in moments]
            needs_margin = box.left == 0 and name not in _FULL_BLEED
            setting = Setting(
                runs[run],
                self.theme,
                box.shrunk(20) if needs_margin else box,
                moments,
                self._view,
                scale=self.page.scale,
                peers=on_one_scale(runs),
                in_race=self._is_race,
                span=(
                    min((m.step for m in moments if not m.shown and not m.proof), default=0),
                    max(steps),
                ),
            )
            self._panels[run, name, box] = PANELS[name](setting)
        return self._panels[run, name, box]

    def frames(self, indices: Iterable[int]) -> Iterator[Pixels]:
        """The frames asked for, in any order. Each is valid only until the next is made."""
        painter, painted = Painter(self.page, self.theme.paper), dict[Box, list[Mark]]()
        for layers in self._in_batches(indices):
            for box in painted.keys() - layers.keys():
                painter.paint(box, [])
            is_rearranged = painted.keys() != layers.keys()
            for box, marks in layers.items():
                if is_rearranged:
                    painter.paint(box, marks)
                elif painted[box] != marks:
                    painter.repaint(box, painted[box], marks)
            painted = layers
            yield painter.pixels

    def _in_batches(self, indices: Iterable[int]) -> Iterator[dict[Box, list[Mark]]]:
        """Painting empties the processor's caches, so marks are made for several frames at once."""
        count, remaining = max(1, _PIXELS_AHEAD // math.prod(self.page.size)), iter(indices)
        while batch := [dict(self.layers(index)) for index in islice(remaining, count)]:
            yield from batch

"""Makes the package talk about many runs, and checks every sentence that it says."""

import os
from fnmatch import fnmatch
from itertools import groupby
from types import SimpleNamespace

from matplotlib.text import Text as FigureText

import perceptron_viz as pv
from perceptron_viz.draw.marks import Text, ungrouped
from perceptron_viz.draw.style import Style
from perceptron_viz.formats.deck import Slide
from perceptron_viz.panels import panel
from perceptron_viz.playground.edits import loaded
from perceptron_viz.playground.overview import overview
from perceptron_viz.teaching import sheet, slides
from perceptron_viz.teaching.worksheet import _by_hand, _visits_to_do
from perceptron_viz.web.facts import _oscillation
from perceptron_viz.words.language import current_language
from perceptron_viz.words.messages import Message, say
from tests.claims import scenes
from tests.claims.checks import CHECKS, HELD_ELSEWHERE, NOT_CLAIMS, TOO_RARE
from tests.claims.oracle import Run
from tests.helpers import ROOT, run

SEEDS = range(*map(int, os.environ.get("PERCEPTRON_VIZ_SEEDS", "0:60").split(":")))
UNCHECKED = " ".join([NOT_CLAIMS, *HELD_ELSEWHERE.values()]).split()


def is_listed(key):
    return any(fnmatch(key, pattern) for pattern in UNCHECKED)


def inside(message):
    for _, value in message.values:
        yield from value if isinstance(value, tuple) else [value]


def parts_of(message):
    """A sentence, and all the sentences and phrases inside it."""
    yield message
    for inner in inside(message):
        yield from parts_of(inner) if isinstance(inner, Message) else ()


class Listener:
    """It keeps every message that is made, so a text can be traced back to its key and values."""

    def __init__(self, monkeypatch):
        self.heard, self.false, self.scene = set(), [], ""
        self._made, self._by_text, self._judged = [], {}, set()
        make = Message.__init__

        def keeping(message, *values, **named):
            make(message, *values, **named)
            self._made.append(message)

        monkeypatch.setattr(Message, "__init__", keeping)
        monkeypatch.setattr(panel, "_words", panel._words.__wrapped__)

    def begin(self, scene):
        self.scene, self._made, self._by_text, self._judged = scene, [], {}, set()

    def traced(self, text):
        made, self._made = self._made, []
        for message in made:
            self._by_text |= {say(message, typeset=look): message for look in (False, True)}
        self._made = []
        return self._by_text.get(text.strip())

    def hear(self, said, r, **where):
        """Check a message, or the message behind a text. Return whether there was one."""
        message = said if isinstance(said, Message) else self.traced(said or "")
        if message:
            blank = dict.fromkeys(["step", "update", "span", "part", "runs"])
            self._judge(message, r, blank | where | {"beside": list(parts_of(message))})
        return bool(message)

    def _judge(self, message, r, where):
        values = dict(message.values)
        if message.key.startswith("race.") and "name" in values:
            r = where["runs"][values["name"]]
        place = message.key, str(message), id(r), where["step"], where["update"]
        if message.key in CHECKS and place not in self._judged:
            self._judged.add(place)
            self.heard.add(message.key)
            at = SimpleNamespace(key=message.key, **where)
            if not CHECKS[message.key](SimpleNamespace(**values), r, at):
                self.false.append(f"{self.scene}, {message.key}: {message}")
        for inner in inside(message):
            if isinstance(inner, str) and message.key in ("counter.with_b", "plot.with_weights"):
                inner = self.traced(inner)  # these take their parts as finished text
            if isinstance(inner, Message):
                self._judge(inner, r, where)

    def hear_lines(self, lines, r, **where):
        """Prose, in which every line must be a sentence of the catalogue."""
        for line in filter(None, (line.strip().removeprefix("- ") for line in lines)):
            if not self.hear(line, r, **where) and line != "…":
                self.false.append(f"{self.scene}: no sentence of the catalogue: {line}")


def report(listener, r):
    given = (r.widest[:-1], r.widest[-1]) if r.separable and r.gamma > 1e-3 * r.radius else None
    found = pv.diagnose(r.history, separator=given)
    listener.hear_lines(repr(found).splitlines(), r)
    listener.hear_lines((_oscillation(found) or {}).get("lines", []), r)
    if r.data.original.features == 2 and not r.history.is_imported:
        window = loaded("own", {"own": r.data.original}, {}).window
        listener.hear_lines([overview(r.data, window, found)["note"]], r)


def film(listener, runs, **options):
    animation = pv.animate([r.history for r in runs], **options)
    board = animation.storyboard
    frames, named = board.frames, dict(zip(board.names, runs, strict=True))
    told = [f.update for f in frames if f.phase in ("opening", "mistake", "sweep", "result")]
    fast = [f.update for f in frames if f.phase == "fast"]
    span = fast and (max(step for step in told if step <= fast[0]), fast[-1])
    # The last frame that each sentence is on, and every frame at which the film rests.
    ends = {
        list(group)[-1] for _, group in groupby(range(len(frames)), lambda i: frames[i].caption)
    }
    for index in sorted(ends | {i for i, frame in enumerate(frames) if frame.is_resting}):
        frame, caption = frames[index], frames[index].caption
        where = {"update": frame.update, "span": span, "part": caption.part}
        where["runs"] = named if len(runs) > 1 else None
        steps = [
            None if moment.to_answer else moment.target if moment.swing == 1 else moment.step
            for moment in frame.moments
        ]
        for said in caption.headline, caption.sentence, caption.detail, caption.arithmetic:
            listener.hear(said, runs[0], step=steps[0], **where)
        if not frame.is_resting:
            continue
        *layers, _ = animation.film.layers(index)
        for place, (_, marks) in enumerate(layers):
            each = place % len(runs)  # a race has its pictures in turn, and then its counters
            for mark in ungrouped(marks):
                if isinstance(mark, Text) and mark.opacity:
                    listener.hear(mark.text, runs[each], step=steps[each], **where)


def plots(listener, r, kinds):
    for kind in kinds:
        figure = getattr(pv, f"plot_{kind}")(r.history).figure
        for text in figure.findobj(FigureText):
            listener.hear(text.get_text(), r)


def worksheet(listener, r):
    exact = _by_hand(r.history)
    visits, is_whole = _visits_to_do(exact)
    found, r = pv.diagnose(exact), Run(exact)
    blocks = [*sheet.questions(found, visits, is_whole), *sheet.answers(found, visits, is_whole)]
    lines = [
        block.split(". ", 1)[1] if block[0].isdigit() else block
        for block in blocks
        if isinstance(block, str)
    ]
    listener.hear_lines(lines, r, visits=len(visits))
    assert [visit.step for visit in visits] == r.after_visit[: len(visits)]


def lecture(listener, r):
    lecturer = slides.Lecturer(r.history, Style.of("light", None).theme)

    def hear(made, about, **where):
        for slide in [made] if isinstance(made, Slide) else made:
            listener.hear_lines([slide.title, *slide.text], about, **where)
            for row in (slide.table or [])[1:2]:
                listener.hear(row[0], about)

    for part in "question", "rule", "first_updates", "outcome", "bound", "summary":
        hear(getattr(lecturer, part)(), r)
    if centring := list(lecturer.centring()):
        pair = {name: Run(r.again(r.data.rescaled(name))) for name in ("raw", "centred")}
        hear(centring, r, runs=pair)
    return lecturer, hear


def sweep_one(listener, name, history, turn):
    listener.begin(name)
    r, data = Run(history), history.data
    report(listener, r)
    film(listener, [r])
    if r.updates > 9 and turn % 3 == 0:
        film(
            listener,
            [r],
            updates=(4, r.updates - 2),
            panels=["weights", "cycle"] if turn % 2 else None,
        )
    if data.lift and data.original.features == 2:
        film(listener, [r], story="lift")
    kinds = ["boundary", "margin", "envelope", "cycle", "weight_space", "filmstrip"]
    plots(listener, r, kinds[turn % 3 :: 3] if name.isdigit() else kinds[: 4 + 2 * (name == "xor")])
    if not history.is_imported:
        lecture(listener, r)
    is_by_hand = len(data) <= 8 and data.features <= 3 and (4 * data.X % 1 == 0).all()
    if is_by_hand and not history.is_imported and abs(r.states).max() < 1e9:
        worksheet(listener, r)


def sweep_the_fixed_slides(listener):
    listener.begin("the slides of every lecture")
    lecturer, hear = lecture(listener, Run(run(pv.datasets.textbook())))
    hear(lecturer.xor(), Run(run(scenes.XOR)))
    hear(lecturer.lift(), Run(run(scenes.XOR.lifted("product"))))
    noisy = Run(run(pv.datasets.noisy(), pocket=True, max_updates=120))
    hear(lecturer.noise(), noisy, clean=pv.datasets.noisy(flip=0))


def test_every_sentence_that_is_said_is_true_and_every_check_is_used(monkeypatch):
    # A lecture's films and plots are swept by themselves.
    for picture in "_film", "_plot", "_one_update":
        monkeypatch.setattr(slides.Lecturer, picture, lambda *_, **__: Slide(None, ""))
    listener = Listener(monkeypatch)
    for turn, (name, make) in enumerate(scenes.CHOSEN.items()):
        sweep_one(listener, name, make(), turn)
    for seed in SEEDS:
        sweep_one(listener, str(seed), scenes.seeded(seed), seed)
    races = {f"race {seed}": scenes.rivals(seed) for seed in SEEDS[: len(SEEDS) // 2]}
    races |= {f"race of {name}": make() for name, make in scenes.CHOSEN_RIVALS.items()}
    for name, histories in races.items():
        listener.begin(name)
        film(listener, list(map(Run, histories)))
    film(listener, list(map(Run, races["race of belt"])), updates=(1, 50))
    film(listener, list(map(Run, races["race of four"])), size=(480, 800))  # with shorter words
    sweep_the_fixed_slides(listener)
    assert not listener.false, "\n".join(listener.false)
    unheard = CHECKS.keys() - listener.heard - set(TOO_RARE.split())
    assert not unheard, " ".join(sorted(unheard))


def test_every_sentence_of_the_catalogue_has_a_check_or_is_no_claim():
    keys = set(current_language().entries)
    assert sorted(key for key in keys if key not in CHECKS and not is_listed(key)) == []
    assert sorted(key for key in CHECKS if key not in keys or is_listed(key)) == []
    assert [each for each in UNCHECKED if not any(fnmatch(key, each) for key in keys)] == []
    assert all((ROOT / path).is_file() for path in HELD_ELSEWHERE)

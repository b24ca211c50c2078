"""A caption set in lines, and the large counter of a race."""

from functools import lru_cache

from perceptron_viz.draw.box import Box
from perceptron_viz.draw.fonts import shortened, text_width, words_in, wrapped
from perceptron_viz.draw.marks import BODY, LARGE, SMALL, Text
from perceptron_viz.draw.style import Style
from perceptron_viz.draw.theme import Theme
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.panels.panel import words
from perceptron_viz.story.moments import Moment

_SMALLEST = 12
_LEADING = 1.28
_COUNTER = 60
_STUB = 0.22  # of a line


@lru_cache(maxsize=64)
def paragraphs(
    title: str, headline: str, sentence: str, detail: str, box: Box, style: Style, is_band: bool
) -> tuple[Text, ...]:
    """As large as fits the box. In a band under the pictures, the headline is a plain line."""
    size, theme = float(BODY), style.theme
    while True:
        heading = (size + 2) if is_band else LARGE * size / BODY
        if not is_band and len(wrapped(headline, heading, box.width, True)) > 2:
            heading *= 0.85
        parts = [
            (
                "title",
                shortened(title, min(size, SMALL), box.width),
                theme.muted,
                min(size, SMALL),
                False,
            ),
            ("headline", headline, theme.ink, heading, True),
            ("sentence", sentence, theme.ink, size, False),
            ("detail", detail, theme.accent, max(size - 2, min(size, SMALL)), False),
        ]
        lines, top = [], box.top
        for name, text, colour, its_size, bold in (part for part in parts if part[1]):
            for line in _balanced(text, its_size, 0.975 * box.width, bold):
                y = top + _LEADING * its_size / 2
                lines.append(Text(name, line, box.left, y, colour, its_size, bold))
                top += _LEADING * its_size
            top += 0 if is_band else 0.4 * size
        if size <= _SMALLEST or not lines or lines[-1].box.bottom <= box.bottom:
            return tuple(lines)
        size -= 1


def _balanced(text: str, size: float, room: float, bold: bool) -> tuple[str, ...]:
    """As few lines as can be. They get like lengths in a headline, or if the last is a stub."""
    lines = wrapped(text, size, room, bold)
    for share in 0.9, 0.8, 0.7:
        if len(lines) < 2 or (not bold and text_width(lines[-1], size) > _STUB * room):
            break
        narrower = wrapped(text, size, share * room, bold)
        if len(narrower) == len(lines) and _widest_word(text, size, bold) <= share * room:
            lines = narrower
    return lines


def _widest_word(text: str, size: float, bold: bool) -> float:
    return max(text_width(word.rstrip(), size, bold) for word in words_in(text))


def counter(found: Diagnosis, name: str, moment: Moment, box: Box, theme: Theme) -> list[Text]:
    """The count so far, beside the run's name. Its room is that of its last value."""
    step = moment.target if moment.target and moment.swing == 1 else moment.step
    size = min(_COUNTER, box.height / 1.25)
    room = text_width(f"{found.updates:,}", size, bold=True)
    size *= min(1, 0.42 * box.width / room)
    room = min(room, 0.42 * box.width)
    is_done = step >= found.updates
    key = found.ending if is_done else "running"
    state = words(f"counter.{key}", count=step)
    if text_width(state, SMALL) > box.width - room - 14 or not found.history.counts_updates:
        state = words(f"counter.short.{key}")
    with_b = words("counter.with_b", state=state, b=found.history.state(step)[1])
    longest = words("counter.with_b", state=words("counter.running", count=2), b=-88888.0)
    if moment.to_answer:
        state = words(f"counter.{found.answer}", errors=found.errors)
    elif found.history.settings.bias and text_width(longest, SMALL) < box.width - room - 14:
        state = with_b
    colour = theme.accent if is_done and found.verdict == "converged" else theme.ink
    left, middle, rest = box.left + room + 14, box.centre[1], box.width - room - 14
    return [
        Text("count", f"{step:,}", box.left + room, middle, colour, size, True, "right"),
        Text("run", shortened(name, BODY, rest, True), left, middle - 16, theme.ink, BODY, True),
        Text("state", shortened(state, SMALL, rest), left, middle + 16, colour),
    ]

"""The film of one run. The diagnosis decides what is told."""

from dataclasses import replace

from perceptron_viz.data.dataset import Dataset
from perceptron_viz.explain.causes import is_far_from_origin
from perceptron_viz.explain.diagnosis import Diagnosis
from perceptron_viz.story import captions, chapters
from perceptron_viz.story.moments import Moment
from perceptron_viz.story.moves import Frame, Move, ease, eased, still

MOST_RING_STATES = 8


def has_ring(found: Diagnosis) -> bool:
    """Whether the run is a cycle short enough to be told lap by lap."""
    is_short = found.cycle is not None and found.cycle.period <= MOST_RING_STATES
    return is_short and found.answer == "last"


def close_up_of(data: Dataset) -> float:
    """The zoom at which to show the rows themselves."""
    return float(data.features <= 2 and is_far_from_origin(data))


def script(
    found: Diagnosis, window: tuple[int, int] | None, told: int, hold: float, loop: bool
) -> list[Move]:
    """The question, `told` updates one by one, the rest at speed, then the answer."""
    history = found.history
    cycle = found.cycle if has_ring(found) and not window else None
    first, last = window or (1, cycle.lead_in if cycle else len(history))
    close_up = close_up_of(history.data)
    bare = Moment(first - 1, shown=0, zoom=close_up)
    opening = Frame("opening", (bare,), captions.question(found), update=first - 1)
    rule = replace(opening, caption=captions.rule(history, first - 1))
    moves = [still(opening, 2.8, rank=4)]
    if close_up:
        moves.append(eased(rule, 0.8, zoom=(1, 0)))
    start = chapters.at_rest(rule, [history], first - 1)
    has_more_to_read = bool(history.data.lift or history.settings.update_margin)
    reading = 3.2 + 1.6 * has_more_to_read - 0.8 * close_up
    moves += [eased(start, 0.3, shown=(0, 1)), still(start, reading, rank=0)]

    steps = range(first, min(first + told, last + 1))
    for place, step in enumerate(steps):
        frame = replace(start, caption=captions.update(history, step), companion="sum", update=step)
        moves += chapters.update(frame, [history], step, _pace(place, len(steps)))
    companion = ""
    if steps.stop <= last:
        companion = _trace_for(found)
        frame, span = replace(start, companion=companion), (steps.stop - 1, last)
        said, ending = captions.fast_forward(found, span), captions.last_state(found, last)
        moves += chapters.fast_forward(frame, said, ending, [history], span)
    if cycle:
        moves += _laps(found, start)
        last, companion = cycle.steps[-1], "lap"
    if _has_weight_space(found):
        companion = "weights"
    is_whole = not window or last == len(history)
    answer = Frame(
        "closing",
        (Moment(last, has_looped=bool(cycle)),),
        captions.answer(found, None if is_whole else last),
        companion,
        len(history) if is_whole else last,
    )
    moves += _ending(found, answer, close_up, hold, is_whole)
    if cycle and loop and not cycle.lead_in:
        moves += _return(moves[-1].frame_at(1), opening)
    return moves


def _has_weight_space(found: Diagnosis) -> bool:
    return found.features == 2 and not found.history.settings.bias


def _trace_for(found: Diagnosis) -> str:
    if found.answer != "last" or found.test_samples:
        return "errors"
    if _has_weight_space(found):
        return "weights"
    return "errors" if found.separable is False else "norm"


def _pace(place: int, count: int) -> float:
    if count > 10 and place >= 3:
        return 0.55
    return 1.0 if place < 2 else 0.8


def _laps(found: Diagnosis, start: Frame) -> list[Move]:
    """One lap update by update, a quicker one, and the lap's corrections added up."""
    assert found.cycle
    history, lap, moves = found.history, found.cycle.steps, []
    for step in lap:
        caption = captions.update(history, step, has_sum=False)
        frame = replace(start, caption=caption, companion="cycle", update=step)
        moves += chapters.update(frame, [history], step, 0.9 if len(lap) <= 4 else 0.7)
    looped = Moment(lap[-1], has_looped=True)
    again = Frame("result", (looped,), captions.another_lap(history, len(lap)), "cycle", lap[-1])
    moves.append(still(again, 1.2))
    for step in lap:
        row = int(history.rows[step - 1])
        moment = Moment(step - 1, step, culprit=row, cleared=1, has_looped=True)
        moves.append(eased(replace(again, phase="sweep", moments=(moment,)), 0.6, swing=(0, 1)))
    summed = replace(again, caption=captions.cancelling(found), companion="lap")
    return [*moves, still(summed, 3.2, rank=3)]


def _ending(
    found: Diagnosis, answer: Frame, close_up: float, hold: float, is_whole: bool
) -> list[Move]:
    """Each move leads into the answer, under the answer's own words."""
    moves, (moment,) = [], answer.moments

    def move(seconds: float, **changes: tuple[float, float]) -> None:
        moves.append(eased(replace(answer, moments=(moment,)), seconds, **changes))

    ends_elsewhere = is_whole and captions.ends_elsewhere(found.history)
    if ends_elsewhere:
        moment = replace(moment, to_answer=True)
        move(1.0, swing=(0, 1))
        moment = replace(moment, swing=1)
    if close_up:
        move(0.8, zoom=(0, 1))
        moment = replace(moment, zoom=1)
    # Hulls in the picture are no proof about curves, or about lines through the origin.
    has_hulls = found.history.settings.bias and not found.history.data.lift
    if is_whole and found.is_hopeless and has_hulls and not ends_elsewhere:
        shown = float(found.features > 2)  # in a plane, the hulls take the line's place
        move(0.6, proof=(0, 1), shown=(1, shown))
        moment = replace(moment, proof=1, shown=shown)
    return [*moves, still(replace(answer, moments=(moment,)), hold, rank=5)]


def _return(answer: Frame, opening: Frame) -> list[Move]:
    """A run that ends where it began fades back to its question, so the loop has no seam."""
    (end,) = answer.moments

    def fade_out(progress: float) -> Frame:
        left = 1 - ease(progress)
        moment = replace(end, shown=end.shown * left, proof=end.proof * left)
        return replace(answer, phase="return", moments=(moment,), veil=1 - left)

    back = replace(opening, phase="return", update=answer.update)
    return [
        Move(fade_out, 0.5),
        Move(lambda progress: replace(back, veil=1 - ease(progress)), 0.3),
        still(back, 0.04, rank=0),
    ]

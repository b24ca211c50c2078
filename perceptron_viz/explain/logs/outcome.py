"""What a log shows. It is faulty only if a buggy loop leaves it, and no correct loop does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

import numpy as np

from perceptron_viz.arrays import Floats
from perceptron_viz.explain.logs import loops
from perceptron_viz.explain.logs.epochs import MOST_ROWS, could_be_shuffled, epoch_matches
from perceptron_viz.explain.logs.layouts import CLEAR_STEP, LogView
from perceptron_viz.explain.logs.loops import BUGS, RULE, Loop
from perceptron_viz.explain.logs.stepwise import LEEWAY, Attempt, Match, neat, step_matches
from perceptron_viz.explain.separability import decide

_ENOUGH_CHANGES = 3  # a loop has a rate and rows to choose, so it can be fitted to fewer
_OPENING = 200  # changes that are tried first, since the account of a large table is slow


@dataclass(frozen=True)
class Outcome:
    name: str  # "holds", "variant", "faulty" or "unclear"
    match: Match  # the steps to show
    cause: str | None = None  # the variant, or the first of the bugs
    doubt: str | None = None  # why it is unclear
    bugs: tuple[Match, ...] = ()  # that leave this log


@np.errstate(all="ignore")  # a wrong loop can overflow or divide by zero; then it does not fit
def outcome_of(views: Sequence[LogView], eta: float | None, is_one_array: bool) -> Outcome:
    # eta * (target - prediction) takes steps of twice eta.
    hints = [] if eta is None else [eta, 2 * eta]
    if is_one_array and np.ptp(_entries(views[0])[:, -1]):  # b moved, so w did too
        return Outcome("faulty", _as_logged(views), "aliased")
    correct = next(_correct_matches(views, hints), None)
    if correct and correct.loop.name in ("no_bias", "bias_step"):
        found = _with_another_bias(correct, views, hints)
    elif correct:
        found = _unless_a_bug_fits(correct, views, hints)
    elif _has_fixed_w(views[0]):
        return _standing_still(views, hints)
    elif bugs := _bugs(views, hints, with_epochs=True):
        found = _accused(bugs, views, hints)
    else:
        return Outcome("unclear", _as_logged(views), doubt="unexplained")
    return found if has_rate(found.match, eta) else _at_another_rate(found)


def has_rate(match: Match, eta: float | None) -> bool:
    if eta is None or match.eta is None:
        return True
    return bool(np.isclose(match.eta, [eta, 2 * eta], rtol=0.02, atol=0).any())


def _at_another_rate(found: Outcome) -> Outcome:
    if found.name not in ("holds", "variant"):
        return found
    match = found.match
    if match.filled_in is not None:
        moves = match.view.moves
        match = replace(match, places=moves + 1, rows=np.full(len(moves), -1), filled_in=None)
    return Outcome("unclear", match, doubt="other_rate")


# Correct loops


def _correct_matches(views: Sequence[LogView], hints: list[float]) -> Iterator[Match]:
    """The rule, and then its variants."""
    moving = [view for view in views if len(view.moves) or view.start == "given"]
    yield from filter(_shows_enough, _matches_of_the_rule(moving, hints))
    moving = [view for view in moving if not {"offset", "running_average"} & {*view.layout}]
    unbiased = [view for view in moving if len(view.moves) and not view.states[:, -1].any()]
    yield from filter(_shows_enough, _matches(unbiased, [loops.NO_BIAS], hints))
    moving = [view for view in moving if len(view.moves) >= _ENOUGH_CHANGES]
    if views[0].is_large:  # too slow to replay for every variant
        yield from chain.from_iterable(_by_the_account(view, hints) for view in moving)
        return
    yield from _with_an_answer_last(moving, hints)
    others = [loops.OWN_BIAS_RATE, *loops.SMOOTH]
    if "no_b" in views[0].layout:
        others.remove(loops.OWN_BIAS_RATE)
    for view in moving:
        yield from (each for loop in others for each in step_matches(view, loop, hints))
        yield from _by_the_account(view, hints)
    for view in moving:
        for loop in others + loops.USUAL_MARGINS:
            yield from epoch_matches(view, loop, hints)


def _matches_of_the_rule(views: Sequence[LogView], hints: list[float]) -> Iterator[Match]:
    # Of the views with one start, any that has the rows in turn says the most.
    for _, alike in groupby(views, lambda view: (view.layout, view.start, view.rounding)):
        in_any_order = []
        for found in chain.from_iterable(step_matches(view, RULE, hints) for view in alike):
            if found.order == "any":
                in_any_order.append(found)
            else:
                yield found
        for found in in_any_order[:1] if len(views[0].X) <= MOST_ROWS else ():
            yield from epoch_matches(found.view, RULE, hints)
        yield from in_any_order
    for view in views:
        yield from epoch_matches(view, RULE, hints)


def _matches(views: Sequence[LogView], tried: list[Loop], hints: list[float]) -> Iterator[Match]:
    for replay in step_matches, epoch_matches:
        for view in views:
            yield from chain.from_iterable(replay(view, loop, hints) for loop in tried)


def _shows_enough(found: Match) -> bool:
    """A change or two can fit by accident, so then nothing may be assumed to make them fit."""
    view, changes = found.view, len(found.view.moves)
    is_anchored = changes >= {"given": 1, "zero": 2}.get(view.start, _ENOUGH_CHANGES)
    return changes >= _ENOUGH_CHANGES or (view.is_plain and (is_anchored or found.ends_well))


def _by_the_account(view: LogView, hints: list[float]) -> Iterator[Match]:
    """The variants that need no replay, since their steps alone show them."""
    if not view.account_of(view.moves[:_OPENING]).loop:
        return
    account, name = view.account, view.account.loop
    if name == "margin":
        yield from step_matches(view, loops.with_margin(account.margin * (1 + 1e-9)), hints)
    elif name not in (None, "no_bias", "bias_rate") and account.eta >= CLEAR_STEP * view.rounding:
        found = replace(_as_it_stands(view), loop=RULE if name == "rule" else Loop(str(name)))
        if name in ("rule", "decaying_rate"):
            yield replace(found, kind="visit" if len(view.states) > len(account) + 1 else "update")
        elif name == "batch" or (account.rows < 0).any():  # one row at a time is replayed instead
            yield replace(found, rows=np.full(len(account), -1), eta=None)


def _with_an_answer_last(views: Sequence[LogView], hints: list[float]) -> Iterator[Match]:
    """The rule, and then one entry more: the average of the states, or the pocket's."""
    for view in views:
        answer, leeway = view.states[-1], LEEWAY * view.uncertainty[-1]
        shorter = replace(view, states=view.states[:-1], named=view.named[:-1])
        if (found := next(_matches_of_the_rule([shorter], hints), None)) is None:
            continue
        states, means = found.states, [shorter.states[first:].mean(axis=0) for first in (0, 1)]
        if found.visits is not None:
            # However long the last state lasted, the mean lies on one line from it.
            lasted = np.diff(found.visits[:-1], prepend=0)
            away = lasted @ (states[:-1] - states[-1])
            share = np.clip(away @ (answer - states[-1]) / (away @ away), 0, 1 / lasted.sum())
            means.append(states[-1] + share * away)
        for name, answers in ("pocket", states), ("averaged_last", np.array(means)):
            if (np.abs(answers - answer) <= leeway).all(axis=1).any():
                yield replace(found, loop=Loop(name))


def _cleared(found: Match) -> Outcome:
    for layout, variant in ("dual", "dual"), ("running_average", "averaged"):
        if layout in found.view.layout and found.loop is RULE:
            return Outcome("variant", found, variant)
    if found.loop is RULE:
        return Outcome("holds", found)
    return Outcome("variant", found, found.loop.name)


def _is_done(view: LogView, loop: Loop, tie: int) -> bool:
    """Whether that loop would find nothing more to update at the end of the log."""
    attempt = Attempt(view, loop, np.zeros(1), tie)
    return not attempt.fires_at(len(view.states) - 1, attempt.visited)[1].any()


def _unless_a_bug_fits(correct: Match, views: Sequence[LogView], hints: list[float]) -> Outcome:
    view, tried = correct.view, BUGS
    is_the_rule = correct.loop is RULE
    if is_the_rule and correct.ends_well and len(view.moves) < _ENOUGH_CHANGES:
        return _cleared(correct)
    if is_the_rule and view.is_plain and correct.order != "any":
        if correct.ends_well or correct.kind != "update":
            return _cleared(correct)
        # A log of updates hides the visits after its last, so a loop that gave up looks cut short.
        tried = [loop for loop in BUGS if loop.has_usual_step and _is_done(view, loop, correct.tie)]
    views = [each for each in views if each.rounding <= view.rounding]  # a bug must fit as closely
    if bugs := _bugs(views, hints, correct.kind == "epoch", tried):
        doubt = "or_the_rule" if is_the_rule else "or_a_variant"
        return _doubted(correct if is_the_rule else bugs[0], doubt, bugs)
    if correct.order == "any" and not _is_done(view, correct.loop, correct.tie):
        if correct.loop.name == "margin":  # so wide a margin may be no test at all
            return Outcome("unclear", correct, doubt="margin")
        if is_the_rule and len(view.states) - view.moves.max(initial=0) > 2 * len(view.X):
            return Outcome("unclear", correct, doubt="idle")
    return _cleared(correct)


def _with_another_bias(found: Match, views: Sequence[LogView], hints: list[float]) -> Outcome:
    """The same loop is a variant or a bug, according to the data."""
    data = found.view.data
    if found.loop.name == "bias_step":
        squared_radius = (data.X**2).sum(axis=1).max()
        ratio = found.bias_rate / (found.eta or 1)
        if squared_radius != data.features and np.isclose(ratio, squared_radius, rtol=0.01):
            return Outcome("variant", found, "bias_by_radius")
        return _doubted(found, "or_a_variant", [found])
    if found.ends_well or decide(data, bias=False).separable is not False:
        return Outcome("variant", found, "no_bias")
    bugs = [replace(found, loop=replace(found.loop, name="missing_bias"))]
    if "no_b" in found.view.layout:
        return _doubted(found, "no_b", bugs)
    if not decide(data).separable:  # then a bias would not help
        return _doubted(found, "or_a_variant", bugs)
    return _accused(bugs, views, hints)


# Bugs


def _bugs(
    views: Sequence[LogView], hints: list[float], with_epochs: bool, tried: Iterable[Loop] = BUGS
) -> list[Match]:
    """A match for each bug that leaves the whole log, taken as it stands."""
    plain = [view for view in views if view.is_plain and not view.is_large]
    for replay in [step_matches, epoch_matches][: 1 + with_epochs]:
        in_any_order: list[Match] = []
        for view in plain:
            found: dict[str, Match] = {}
            for loop in tried:
                matches = filter(_shows_a_bug, replay(view, loop, hints))
                if loop.name not in found and (match := next(matches, None)):
                    found[loop.name] = match
            bugs = sorted(found.values(), key=lambda each: each.order == "any")
            if bugs and bugs[0].order != "any":
                return bugs
            in_any_order = in_any_order or bugs
        if in_any_order:
            return in_any_order
    return []


def _shows_a_bug(found: Match) -> bool:
    """In any order a loop can pass over what it likes, so only its changes can show its bug."""
    has_own_changes = not found.loop.has_usual_step and len(found.view.moves) >= _ENOUGH_CHANGES
    return found.order != "any" or has_own_changes


def _doubted(shown: Match, doubt: str, bugs: list[Match]) -> Outcome:
    return Outcome("unclear", shown, bugs[0].loop.name, doubt, tuple(bugs))


def _accused(bugs: list[Match], views: Sequence[LogView], hints: list[float]) -> Outcome:
    first = bugs[0]
    # A loop that goes round in a circle shows the same changes again.
    if len(np.unique(first.states[1:][:_OPENING], axis=0)) < _ENOUGH_CHANGES:
        return _doubted(_as_logged(views), "few", bugs)
    if first.kind == "epoch" and any(bug.loop.has_usual_step for bug in bugs):
        return _doubted(first, "or_epochs", bugs)  # its steps may be any order's, or a margin's
    for view in views:
        is_alike = view.rounding == first.view.rounding and "running_average" not in view.layout
        if is_alike and could_be_shuffled(view, hints):
            return _doubted(_as_logged(views), "or_epochs", bugs)
    return Outcome("faulty", first, first.loop.name, bugs=tuple(bugs))


# Logs that no loop explains


def _entries(view: LogView) -> Floats:
    return view.states[1 - view.first_entry :]


def _has_fixed_w(view: LogView) -> bool:
    """After the first entry, which may be the start."""
    entries = _entries(view)
    return not np.ptp(entries[int(len(entries) > 2) :, :-1], axis=0).any()


def _standing_still(views: Sequence[LogView], hints: list[float]) -> Outcome:
    shown = _as_logged(views)
    if len(_entries(views[0])) == 1:
        if shown.view.start == "given":
            return Outcome("unclear", shown, doubt="unexplained")
        return Outcome("unclear", replace(shown, kind="final"), doubt="final")
    bugs = _bugs(views, hints, with_epochs=True) if shown.view.errors else []
    return _doubted(shown, "same", bugs) if bugs else Outcome("unclear", shown, "aliased", "same")


def _as_logged(views: Sequence[LogView]) -> Match:
    """Under a plain view that ends with every row right, since that is hardly chance.

    Or else under the one in which most of the first changes are along a row.
    """

    def fitness(view: LogView) -> tuple[bool, int, int, bool]:
        account = view.account_of(view.moves[:20])
        steps = len(account) - len(account.departing_steps())
        along = int((account.rows >= 0).sum())
        separates = view.is_plain and not view.errors
        return not separates, -steps - along, view.errors, view.rounding > 0

    # A start of zero is assumed only if the first entry is a step from it along some row.
    usable = [
        view
        for view in views
        if view.is_plain or ("threshold" in view.layout and not view.errors)
        if view.first_entry or view.start == "given" or _starts_along_a_row(view)
        if not view.rounding or view.account_of(view.moves[:20]).eta >= CLEAR_STEP * view.rounding
    ]
    return _as_it_stands(min(usable, key=fitness))


def _starts_along_a_row(view: LogView) -> bool:
    return not _has_fixed_w(view) and view.account_of(view.moves[:1]).rows[0] >= 0


def _as_it_stands(view: LogView) -> Match:
    account = view.account_of(view.moves[:_OPENING])
    if not view.is_large or not account.departure():
        account = view.account
    rows = np.pad(account.rows, (0, len(view.moves) - len(account)), constant_values=-1)
    # The rate is known only if the log begins with a row's update.
    has_rate = len(rows) and rows[0] >= 0 and 1e-100 < account.eta < 1e100
    eta = neat(account.eta, 2 * account.uncertainty[1]) if has_rate else None
    return Match(view, Loop("unknown"), "unknown", "any", view.moves + 1, rows, eta, view.ties[0])

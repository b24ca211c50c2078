"""When each sentence of the catalogue is true.

A check gets `v`, the sentence's values, `r`, the oracle's run, and `at`, where it was said:
`at.step` is the state on show, `at.update` the update being told, `at.span` a fast-forward's
first and last steps, `at.runs` a race's runs by name, and `at.beside` the sentences said with it.
"""

import re
from fractions import Fraction
from itertools import pairwise
from types import SimpleNamespace

import numpy as np

from perceptron_viz import limits
from tests.claims.oracle import Run, has_solution, nearest_mix, scores_of
from tests.helpers import textbook_loop

# These name things, ask, instruct, or speak of the page itself. They say nothing about a run.
NOT_CLAIMS = """
then list.* count.* name.* builtin.* setting.* left_out.* column.* alt.* title.*
page.button.* page.aria.* page.pick.* play.button.* play.switch.* play.scale.* play.order.*
play.ties.* play.bias.* play.lift.* play.answer.* play.title play.empty play.edit play.adds
play.start_from play.take_away play.hint play.keys
film.rule film.step_by_step film.alt film.alt_ending cycle.again
sum.old sum.new sum.total sum.from
race.question race.side_by_side race.centring race.next_step race.fast race.result race.both
race.about lift.ask.* lift.rise.headline lift.cut.headline lift.edge.* lift.fall.*
lift.rough_cut.headline lift.answer.headline lift.rough_answer.headline
advice.lift advice.wide_lift
label.principal label.origin label.pivot label.w label.old_w label.new_w label.shrunk label.mean_w
label.votes label.mean_curve label.mean_line label.fan label.mean_distance label.projection
label.cut label.removed label.distance label.spread label.fitted label.askew label.side
label.update label.epoch label.smoothed label.range label.bias label.norm label.weight_of
label.pocket label.average label.each_state label.states_smoothed
label.update_smoothed label.step label.step_smoothed label.training label.test
label.solutions label.wide_slice label.height label.score label.ringed
plot.with_weights plot.weight_space plot.weight_key plot.weight_margin plot.weight_lines
plot.last_shares plot.pocket_shares plot.average_shares plot.smoothed_shares plot.close_up
plot.from_origin plot.named plot.norm plot.largest plot.errors plot.sampled_errors plot.epochs
plot.staircase plot.degrees plot.upper plot.lower plot.log_update plot.run plot.length
plot.unit_score plot.path plot.long_path plot.after plot.a_separator
no_bias.plot.norm no_bias.plot.largest no_bias.plot.length no_bias.plot.unit_score
sheet.title sheet.name sheet.fill sheet.fill_some sheet.draw sheet.will_it_end sheet.key
sheet.verdict sheet.ask_pocket
lecture.cover.title lecture.question.title lecture.rule.title lecture.sum.title
lecture.updates.title lecture.run.title lecture.outcome.title lecture.bound.title lecture.xor.title
lecture.lift.title lecture.noise.title lecture.summary.title
lecture.*.notes lecture.cover.subtitle lecture.question.goal lecture.hulls.hull
lecture.summary.data lecture.summary.separable lecture.summary.outcome lecture.summary.ask
lecture.summary.cure
page.at_the_end page.untrusted page.noscript page.before page.change page.expected page.after
page.rows page.ranking page.verdict page.jumps page.fixed page.broke page.none page.logged
page.score page.test_errors page.a_second page.lettered page.label page.press page.suspects
page.press_for_step
page.from_update page.note.before page.note.after page.note.arrows page.note.height page.note.drawn
page.broken page.undrawn page.all page.no_such.* page.chosen_in_part
play.needs_both play.cut_for_now play.cut play.stopped play.not_kept play.note.out_of_view
"""

# Claims that the sweep cannot reach, by the test that holds them.
HELD_ELSEWHERE = {
    "tests/claims/test_logs.py": "audit.*",
    "tests/claims/test_page.py": """
        page.before_update page.no_updates page.of_total page.in_epoch page.at_start page.was.*
        page.now.* page.lap page.pocket page.note.no_line page.note.rings page.note.pocket
        page.note.average page.note.out_of_view page.ranked page.chosen page.no_later_epoch
        page.none_later page.none_earlier page.outlier page.held_out page.no_row page.at_entry
        page.before_step page.no_steps""",
    "tests/test_inspector.py": """
        page.window page.no_value page.range page.outside page.no_such_update page.was_left_out.*
        page.left_out page.tied page.note.some_rings page.differs page.breaks""",
    "tests/test_check.py": "check.*",
    "tests/test_check_files.py": "page.code_line",
    "tests/test_training.py": "stop.time_limit stop.interrupted",
}

# These have checks, but come only at the limits of floating point, of a run or of a page.
TOO_RARE = """
verdict.undecided verdict.uncounted.undecided reason.too_close race.undecided counter.undecided
counter.short.undecided plot.too_close plot.margin_at_least advice.lift_undecided advice.no_rate
counter.short.cycles
report.unknown_margin report.unprintable report.unscaled_separator report.rounded stop.update_limit
"""

CHECKS = {}


def check(*keys):
    def keep(function):
        CHECKS.update(dict.fromkeys(keys, function))
        return function

    return keep


def near(said, true, within=1e-3):
    return np.allclose(said, true, rtol=within, atol=1e-9)


def numbers(text):
    text = str(text).replace("−", "-")
    return np.array(
        [float(Fraction(each)) for each in re.findall(r"-?\d+(?:[./]\d+)?(?:e[-+]?\d+)?", text)]
    )


def values(message):
    return dict(message.values)


def written(v):
    """The weights of a sentence, as a reader would copy them."""
    return np.append(numbers(v.w), numbers(v.b))


def is_class(name, r, sign):
    return str(name).replace("−", "-").endswith(r.class_of(sign))


def names_classes(v, r):
    return is_class(v.positive, r, 1) and is_class(v.negative, r, -1)


def speaks_of_this_runs_lines(line, r):
    """A proof covers only the boundaries that the run can reach, and must name those."""
    said = str(line)
    return (r.bias or "origin" in said or "its kind" in said) and (
        not r.data.lift or "kind" in said
    )


def says(at, key):
    return any(each.key == key for each in at.beside)


def is_a_line(r):
    return r.X.shape[1] <= 2 and not r.data.lift


# Verdicts


def _count(v, r):
    return v.updates == r.updates and (r.updates == 0 or max(r.rows) >= 0)


def _is_unfinished(r):
    return not r.is_finished and not r.never_ends


def _loops(v, r, at):
    """Run on for some laps: the same rows come round, and the weights with them."""
    period = getattr(v, "period", None) or getattr(v, "count", 0)
    if r.history.is_imported:
        return r.cycle is not None and not r.is_finished
    longer = r.again(max_epochs=None, max_updates=3 * r.updates + 9, patience=None)
    found = Run(longer).cycle
    return found is not None and found[1] == (period or found[1])


def _lap_cancels(v, r, at):
    lap = r.rows[-v.count :]
    return np.allclose(r.signed[lap].sum(axis=0), 0, atol=1e-9) and _loops(v, r, at)


CHECKS |= {
    "verdict.cycles": _loops,
    "verdict.at_once": lambda v, r, at: r.is_finished and not r.updates,
    "verdict.converged": lambda v, r, at: r.is_finished and _count(v, r),
    "verdict.unfinished": lambda v, r, at: _is_unfinished(r) and _count(v, r),
    "verdict.not_separable": lambda v, r, at: not r.separable and _count(v, r),
    "verdict.uncounted.converged": lambda v, r, at: r.is_finished,
    "verdict.uncounted.unfinished": lambda v, r, at: _is_unfinished(r) and v.errors == r.errors(),
    "verdict.uncounted.not_separable": lambda v, r, at: not r.separable,
    "stop.converged": lambda v, r, at: r.is_finished,
    "stop.cycle": _loops,
    "stop.max_epochs": lambda v, r, at: r.history.epochs == r.settings.max_epochs,
    "stop.max_updates": lambda v, r, at: r.updates == r.settings.max_updates,
    "stop.default_budget": lambda v, r, at: not (r.settings.max_epochs or r.settings.max_updates),
    "stop.patience": lambda v, r, at: (
        r.history.epochs - [0, *r.update_epochs][r.best] >= r.settings.patience
    ),
    "stop.update_limit": lambda v, r, at: r.updates == v.limit,
    "stop.end_of_log": lambda v, r, at: r.history.is_imported,
    "reason.converged": lambda v, r, at: v.rows == len(r.y) and (r.y * r.scores() > 0).all(),
    "reason.cleared": lambda v, r, at: v.rows == len(r.y) and (r.y * r.scores() > v.margin).all(),
    "reason.by_the_tie": lambda v, r, at: (
        not r.errors() and is_class(v.tie, r, r.tie) and (r.scores() == 0).any()
    ),
    "reason.only_the_last": lambda v, r, at: (
        r.settings.averaged and not r.errors(r.updates) and v.errors == r.errors() > 0
    ),
    "reason.cancel": lambda v, r, at: not r.separable and speaks_of_this_runs_lines(v.line, r),
    "reason.not_strictly": lambda v, r, at: not r.separable and r.tie,
    "reason.overlap": lambda v, r, at: (
        not has_solution(r.X, r.y) and speaks_of_this_runs_lines(v.line, r)
    ),
    "reason.swallowed": lambda v, r, at: r.separable and _loops(None, r, at),
    "reason.faulty": lambda v, r, at: r.separable and not r.is_the_rule,
    "reason.not_found": lambda v, r, at: r.separable and r.errors(),
    "reason.too_slow": lambda v, r, at: r.separable and r.bound > v.limit,
    "reason.runs_on": lambda v, r, at: r.separable and r.is_the_rule and not r.is_finished,
}


# Reports


@check("report.verdict", "report.log_verdict")
def _verdict_word(v, r, at):
    return {
        "converged": r.is_finished,
        "unfinished": r.separable and not r.is_finished,
        "not_separable": not r.separable,
        "cycles": not r.is_finished,
    }[v.verdict]


def _works_as_written(weights, r, X, step=None):
    """The printed weights are the run's, and make the very errors that are said beside them."""
    printed = written(SimpleNamespace(**values(weights)))
    return np.array_equal(r.is_wrong(exact_scores(X, printed), r.y), r.wrong(step))


def exact_scores(X, weights):
    """As by hand, from the decimals that one would read."""
    *w, b = (Fraction(repr(float(each))) for each in weights)
    rows = [[Fraction(repr(value)) for value in row] for row in X.tolist()]
    return np.array([sum(map(Fraction.__mul__, w, row), b) for row in rows])


@check("report.last", "report.pocket", "report.average")
def _answer(v, r, at):
    kind = "pocket" if r.settings.pocket else "average" if r.settings.averaged else "last"
    if at.key != f"report.{kind}" or v.errors != r.errors() or v.step not in (None, r.best):
        return False
    if v.weights.key != "report.weights":
        return True
    printed = np.append(*(numbers(values(v.weights)[part]) for part in "wb"))
    return near(printed, r.weights()) and _works_as_written(v.weights, r, r.X)


@check("report.test")
def _tested(v, r, at):
    rows, errors = len(r.data.test), r.test_errors()
    shares = 100 * errors / rows, 100 * r.errors() / len(r.y)
    return (v.rows, v.errors) == (rows, errors) and near([v.share, v.training_share], shares)


@check("report.cancel")
def _shares_cancel(v, r, at):
    shares, rows = numbers(v.shares), r.signed[r.rows_named(v.rows)]
    return (shares > 0).all() and np.abs(shares @ rows).max() <= 1e-3 * np.abs(rows).max()


@check("report.witness")
def _in_both_hulls(v, r, at):
    point, size = numbers(v.point), np.ptp(r.X, axis=0).max() or 1
    for sign, name in (1, v.positive_rows), (-1, v.negative_rows):
        rows = r.rows_named(name)
        offsets = r.X[rows, : len(point)] - point
        gap = np.linalg.norm(nearest_mix(offsets) @ offsets) if offsets.any() else 0
        if (r.y[rows] != sign).any() or gap > 2e-3 * size:
            return False
    return names_classes(v, r)


@check("verdict.undecided", "verdict.uncounted.undecided", "reason.too_close", "race.undecided")
@check("counter.undecided", "counter.short.undecided", "plot.too_close", "report.unknown_margin")
@check("advice.lift_undecided")
def _too_close_to_tell(v, r, at):
    return not r.separable or r.gamma < 1e-6 * r.radius


@check("report.separator", "report.unscaled_separator")
def _separates(v, r, at):
    X = r.X if at.key == "report.separator" else r.data.raw
    if v.weights.key != "report.weights":
        return r.separable
    printed = np.append(*(numbers(values(v.weights)[part]) for part in "wb"))
    return (r.y * exact_scores(X, printed) > 0).all() and (r.bias or not printed[-1])


@check("report.margin", "report.margin_alone", "lecture.bound.figures")
def _margin(v, r, at):
    if not (near(v.radius, r.radius) and near(v.margin, r.gamma)):
        return False
    if at.key == "report.margin_alone":
        return True
    return near(v.bound, r.bound) and r.is_the_rule and v.updates == r.updates <= v.bound + 1e-9


@check("report.cycle", "plot.loop", "plot.loop_after")
def _lead_in(v, r, at):
    longer = r.again(max_epochs=None, max_updates=3 * r.updates + 9, patience=None)
    return (r if r.history.is_imported else Run(longer)).cycle == (v.lead_in, v.period)


@check("report.cycle_state")
def _state_of_the_lap(v, r, at):
    steps = [step + 1 for step, row in enumerate(r.rows) if [row] == r.rows_named(v.row)]
    return any(near([*numbers(v.w), v.b], r.weights(step)) for step in steps)


CHECKS |= {
    "report.data": lambda v, r, at: (v.rows, v.features) == r.X.shape and names_classes(v, r),
    "report.stopped": lambda v, r, at: (
        _count(v, r) and (r.history.is_imported or v.epochs - max([0, *r.update_epochs]) in (0, 1))
    ),
    "report.log_stopped": lambda v, r, at: _count(v, r) and r.history.is_imported,
    "report.weights": lambda v, r, at: len(written(v)) == r.X.shape[1] + 1,  # and see its sentence
    "report.unprintable": lambda v, r, at: r.gamma < 1e-12 * r.radius,
    "report.rounded": lambda v, r, at: np.abs(r.scores()).min() < 1e-12 * np.abs(r.scores()).max(),
    "report.many_weights": lambda v, r, at: v.count == r.X.shape[1],
    "report.update_margin": lambda v, r, at: v.margin == r.margin > 0,
    "report.no_margin": lambda v, r, at: (
        not r.separable and near(v.radius, r.radius) and _count(v, r)
    ),
    "report.radius": lambda v, r, at: not r.separable and near(v.radius, r.radius),
    "report.given": lambda v, r, at: near([v.margin, v.bound], [r.gamma, r.bound], 0.01),
    "report.original": lambda v, r, at: (
        v.weights.key != "report.weights" or _works_as_written(v.weights, r, r.data.unscaled().X)
    ),
}


# Advice. Each piece is tried: the user's own options, with the one change that it names.


def _following(r, at, data, **changes):
    if says(at, "advice.lift_budget"):
        changes |= {"max_epochs": None, "max_updates": None, "patience": None}
    if says(at, "advice.from_zero"):
        changes |= {"initial_w": None, "initial_b": 0}
    return r.again(data, **changes)


def _rescaled(r, scaling):
    data = r.data.original.scaled(scaling.key.removeprefix("name."))
    return data.lifted(r.data.lift.name) if r.data.lift else data


@check("advice.scaled", "advice.scaled_instead", "advice.scaled_unfinished")
def _scaling_helps(v, r, at):
    tried = _following(r, at, _rescaled(r, v.scaling))
    compares_truly = {
        "advice.scaled": not r.is_finished,
        "advice.scaled_instead": r.is_finished and v.updates < v.now == r.updates,
        "advice.scaled_unfinished": not r.is_finished and v.updates <= v.now == r.updates,
    }[at.key]
    names_the_old = says(at, "advice.in_place") == r.data.is_scaled
    return compares_truly and names_the_old and tried.converged and len(tried) == v.updates


@check("cause.cure")
def _the_cure_works(v, r, at):
    tried = r.again(_rescaled(r, v.scaling), max_epochs=None, max_updates=None, patience=None)
    names_the_old = says(at, "advice.in_place") == r.data.is_scaled
    return names_the_old and tried.converged and len(tried) == v.updates


@check("advice.far", "advice.one_way", "advice.off_centre")
def _off_centre(v, r, at):
    mean = r.X.mean(axis=0)
    spread = np.sqrt(((r.X - mean) ** 2).sum(axis=1).mean())
    if not near([v.distance, v.spread], [np.linalg.norm(mean), spread]):
        return False
    if at.key == "advice.far":  # every update moves w by several times as much as b
        return r.bias and spread < v.distance and r.lengths.min() > 2
    point_one_way = not r.bias and (r.X @ mean / r.lengths / v.distance).min() > 0.9
    return at.key != "advice.one_way" or point_one_way


@check("advice.uneven")
def _uneven(v, r, at):
    spreads = dict(zip(r.data.feature_names, r.X.std(axis=0), strict=True))
    return v.ratio > 2 and near(v.ratio, spreads[str(v.wide)] / spreads[str(v.narrow)])


@check("advice.dominates")
def _dominates(v, r, at):
    return np.mean(np.abs(r.signed[r.rows]).argmax(axis=1) == r.X.std(axis=0).argmax()) > 0.5


@check("advice.narrow_margin")
def _pinched(v, r, at):
    leads = r.signed[r.rows_named(v.rows)] @ r.widest / r.gamma
    return near([v.margin, v.radius], [r.gamma, r.radius]) and near(leads, r.gamma, 0.05)


@check("advice.left_to_run")
def _left_to_run(v, r, at):
    whole = r.again(max_epochs=None, max_updates=limits.UPDATES, patience=None)
    return whole.converged and (len(whole), whole.epochs) == (v.updates, v.epochs)


@check("advice.same_point", "advice.same_features")
def _twins(v, r, at):
    first, second = r.rows_named(v.rows)
    is_whole = at.key == "advice.same_features" or not r.data.unused_columns
    return is_whole and np.array_equal(r.X[first], r.X[second]) and r.y[first] != r.y[second]


@check("advice.strays")
def _strays(v, r, at):
    rest = np.delete(np.arange(len(r.y)), r.rows_named(v.rows))
    is_counted = (v.count, v.total) == (len(r.y) - len(rest), len(r.y))
    return is_counted and not r.separable and has_solution(r.X[rest], r.y[rest], r.bias)


def _has_result(result, data, r, at, **changes):
    if result.key == "advice.slowly":
        return has_solution(data.X, data.y, changes.get("bias", r.bias))
    tried = _following(r, at, data, **changes)
    return tried.converged and len(tried) == values(result)["updates"]


def _lifted(r, lift):
    data = r.data.unlifted.lifted(values(lift)["name"].key.removeprefix("name."))
    for scaling in r.data.scalings if r.data.lift else ():
        data = data.scaled(scaling)
    return data


@check("advice.rounding")
def _rounding(v, r, at):
    X = [[Fraction(repr(value)) for value in row] for row in r.X.tolist()]
    if r.data.is_scaled or r.settings.order != "cyclic" or r.margin or r.weights(0).any():
        by_hand = r.again(exact=True, max_updates=v.step, max_epochs=None).rows.tolist()
    else:
        log = textbook_loop(X, r.y.tolist(), r.history.epochs, r.settings.ties)
        by_hand = [row for row, *_ in log]
    rounded = r.scores(v.step - 1)[r.rows_named(v.row)[0]]
    agree_until_then = by_hand[: v.step - 1] == r.rows[: v.step - 1]
    return agree_until_then and by_hand[: v.step] != r.rows[: v.step] and near(v.rounded, rounded)


CHECKS |= {
    "advice.unlike_b": lambda v, r, at: r.bias and near(v.spread, np.sqrt(r.X.var(axis=0).sum())),
    "advice.in_place": lambda v, r, at: all(str(each) in r.data.scaling for each in v.scaling),
    "advice.lift_budget": lambda v, r, at: (
        v.updates > (r.settings.max_updates or np.inf)
        or v.epochs > min(r.settings.max_epochs or np.inf, r.settings.patience or np.inf)
    ),
    "advice.from_zero": lambda v, r, at: r.weights(0).any(),
    "advice.within_bound": lambda v, r, at: r.separable and v.bound >= r.bound * (1 - 1e-3),
    "advice.past_limit": lambda v, r, at: r.separable and r.bound > v.limit,
    "advice.unused_columns": lambda v, r, at: not r.separable and r.data.unused_columns,
    "advice.unused_rows": lambda v, r, at: r.separable and v.rows == len(r.y) and v.absent > 0,
    "advice.no_line": lambda v, r, at: r.bias and r.hopeless,
    "advice.no_rate": lambda v, r, at: r.hopeless,
    "advice.not_even_with_bias": lambda v, r, at: not r.bias and not has_solution(r.X, r.y),
    "advice.needs_bias": lambda v, r, at: (
        not r.bias and _has_result(v.result, r.data, r, at, bias=True)
    ),
    "advice.lift_works": lambda v, r, at: _has_result(v.result, _lifted(r, v.lift), r, at),
    "advice.converges": lambda v, r, at: not r.is_finished,  # and see its sentence
    "advice.slowly": lambda v, r, at: not r.is_finished,
    "advice.lift_fails": lambda v, r, at: (
        not any(has_solution(_lifted(r, lift).X, r.y, r.bias) for lift in v.lifts)
    ),
    "advice.lift_memorises": lambda v, r, at: len(r.y) == v.rows <= 2 * v.features + 2,
    "advice.pocket": lambda v, r, at: (
        (v.step, v.best, v.last) == (r.best, r.errors(r.best), r.errors(r.updates))
        and v.best < v.last
    ),
}


# Films


def _culprit(v, r, at):
    """The row of the update that is being told, if the sentence names it and its class."""
    (row,) = r.rows_named(v.point)
    assert row == r.rows[at.update - 1] and is_class(v.own, r, r.y[row])
    assert is_class(v.other, r, -r.y[row])
    return r.y[row] * r.scores(at.update - 1)[row], r.weights(at.update - 1)[:-1].any()


@check(*(f"mistake.{why}" for why in ("all_zero", "no_line", "on_the_line", "wrong_side")))
@check("mistake.within_margin", "mistake.already_right")
def _mistake(v, r, at):
    lead, has_line = _culprit(v, r, at)
    row = r.rows[at.update - 1]
    is_wrong = r.wrong(at.update - 1)[row]
    return {
        "all_zero": lead == 0 and is_wrong,
        "no_line": lead < 0 and not has_line,
        "on_the_line": lead == 0 and has_line and is_wrong,
        "wrong_side": lead < 0 and has_line,
        "within_margin": 0 <= lead <= v.margin == r.margin and near(v.score, lead * r.y[row]),
        "already_right": not is_wrong,
    }[at.key.removeprefix("mistake.")]


@check(
    *(
        f"{b}film.{act}{eta}"
        for b in ("", "no_bias.")
        for act in ("add", "subtract")
        for eta in ("", "_scaled")
    )
)
def _correction(v, r, at):
    sign, point = (1 if "add" in at.key else -1), r.X[r.rows[at.update - 1]]
    w = point * (v.eta if "scaled" in at.key else 1)
    change = sign * np.append(w, 0 if "no_bias" in at.key else v.eta)
    return near(r.weights(at.update - 1) + change, r.weights(at.update), 1e-9)


@check("sum.line", "sum.line_no_bias")
def _adds_up(v, r, at):
    """The terms make the total, which is the new state, or the sum of a lap's corrections."""
    for part, columns in (v.w, slice(-1)), (v.b, slice(-1, None)):
        if not re.search(r"\d", part) or "…" in part:
            continue
        left, total = part.split(" = ")
        signs, terms = [1], re.split(r" ([+−]) ", left)
        signs += [1 if sign == "+" else -1 for sign in terms[1::2]]
        terms = np.array([numbers(term) for term in terms[::2]])
        lap = r.eta * r.signed[r.rows[-len(terms) :]].sum(axis=0)
        true = (lap if at.part == "lap" else r.weights(at.update))[columns]
        slack = 0.03 * np.abs(terms).max() + 1e-12
        if max(np.abs([signs @ terms - numbers(total), numbers(total) - true]).flat) > slack:
            return False
    return True


@check("film.weights", "no_bias.film.weights")
def _weights_shown(v, r, at):
    printed = written(v)
    is_the_state = near(printed, r.weights(at.step), 2e-3)
    return is_the_state and (r.is_wrong(exact_scores(r.X, printed), r.y) == r.wrong(at.step)).all()


def _creeps(v, r, first, last):
    return v.eta == r.eta and 0 < r.net_steps_of_b(first, last) < (last - first) / 2


@check("fast.narrows")
def _narrows(v, r, at):
    (first, last), lengths = at.span, np.linalg.norm(r.states[:, :-1], axis=1)
    third = max(1, (last - first) // 3)
    early, late = (first, first + third), (last - third, last)
    grows = lengths[slice(*late)].mean() > lengths[slice(*early)].mean()
    return r.is_the_rule and grows and r.turns(*late).mean() < r.turns(*early).mean()


@check("cause.b_went_far", "cause.b_will_go_far", "compare.line_far")
def _b_goes_far(v, r, at):
    if at.key == "compare.line_far":
        r, quick = at.runs[v.slow], at.runs[v.quick]
        if not (near(v.near, quick.weights()[-1]) and quick.is_finished and abs(v.near) < abs(v.b)):
            return False
    elif at.key == "cause.b_will_go_far":
        r = Run(r.again(max_epochs=None, max_updates=None, patience=None))
    *w, b = r.weights(r.updates if at.key == "cause.b_will_go_far" else None)
    is_measured = near([v.b, v.distance, v.eta], [b, abs(b) / np.linalg.norm(w), r.eta])
    return r.is_finished and is_measured and (at.runs or _creeps(v, r, 0, r.updates))


@check("cause.narrow")
def _narrow(v, r, at):
    """Stretched to fill a unit box, the classes come within a tenth of each other."""
    X = r.X / np.where(np.ptp(r.X, axis=0), np.ptp(r.X, axis=0), 1)
    gaps = (X[r.y > 0][:, None] - X[r.y < 0]).reshape(-1, X.shape[1])
    return r.is_finished and np.linalg.norm(nearest_mix(gaps) @ gaps) < 0.1


def _corrects_wrong_points(r):
    return r.is_the_rule and all(r.wrong(step)[row] for step, row in enumerate(r.rows[:200]))


def _no_weights_work(v, r, at):
    return r.hopeless and speaks_of_this_runs_lines(v.allowed, r)


def _hulls_cross(v, r, at):
    is_drawn = at.key != "answer.crossing" or is_a_line(r)
    return is_drawn and not has_solution(r.X, r.y) and _no_weights_work(v, r, at)


def _all_on_their_side(v, r, at):
    return v.points == len(r.y) and (r.y * r.scores() > 0).all()


CHECKS |= {
    "film.question": lambda v, r, at: len(set(r.y)) == 2 and names_classes(v, r),
    "film.question_of_one": lambda v, r, at: len(set(r.y)) == 1 and is_class(v.own, r, r.y[0]),
    "film.how_many": lambda v, r, at: _corrects_wrong_points(r),
    "film.score": lambda v, r, at: r.bias and names_classes(v, r),
    "no_bias.film.score": lambda v, r, at: not r.states[:, -1].any() and names_classes(v, r),
    "film.lifted": lambda v, r, at: len(v.added) == r.X.shape[1] - r.data.original.features > 0,
    "film.margin": lambda v, r, at: v.margin == r.margin > 0,
    "film.zero_start": lambda v, r, at: not r.weights(0).any(),
    "no_bias.film.zero_start": lambda v, r, at: not r.weights(0).any(),
    "film.given_start": lambda v, r, at: r.weights(0).any(),
    "no_bias.film.given_start": lambda v, r, at: r.weights(0).any(),
    "film.joins": lambda v, r, at: v.step == at.step > 0,
    "film.update": lambda v, r, at: v.step == at.update and (at.runs or max(r.rows) >= 0),
    "film.step": lambda v, r, at: v.step == at.update and r.history.is_imported,
    "film.logged": lambda v, r, at: not r.follows_the_rule(at.update),
    "sum.logged": lambda v, r, at: not r.follows_the_rule(at.update),
    "film.anyway": lambda v, r, at: not r.due(at.update - 1)[r.rows[at.update - 1]],
    "film.no_row": lambda v, r, at: r.rows[at.update - 1] < 0,
    "film.settles": lambda v, r, at: r.is_finished and at.step == r.updates,
    "film.stops": lambda v, r, at: v.errors == r.errors(at.step),
    "sum.scaled": lambda v, r, at: (
        v.eta == r.eta and r.rows_named(v.point) == [r.rows[at.update - 1]]
    ),
    "sum.wrong": lambda v, r, at: v.before == r.errors(at.update - 1),
    "sum.wrong_after": lambda v, r, at: (
        (v.before, v.after) == (r.errors(at.update - 1), r.errors(at.update))
    ),
    "fast.swings": lambda v, r, at: (
        near([v.near, v.far], [r.lengths.min(), r.lengths.max()])
        and np.median(r.turns(*at.span)) > 1
    ),
    "fast.creeps": lambda v, r, at: _creeps(v, r, *at.span),
    "fast.b_creeps": lambda v, r, at: _creeps(v, r, *at.span),
    "fast.restless": lambda v, r, at: r.never_ends and r.is_the_rule,
    "fast.pocket": lambda v, r, at: r.settings.pocket,
    "fast.average": lambda v, r, at: r.settings.averaged,
    "fast.same": lambda v, r, at: r.is_the_rule,
    "fast.log": lambda v, r, at: r.history.is_imported,
    "cycle.same_way": lambda v, r, at: _back_again(v, r, at),
    "no_bias.cycle.same_way": lambda v, r, at: _back_again(v, r, at),
    "cycle.nothing_gained": _loops,
    "cycle.cancel": _lap_cancels,
    "cycle.swallowed": lambda v, r, at: _loops(v, r, at) and not _lap_cancels(v, r, at),
    "answer.after": lambda v, r, at: v.step == at.update,
    "answer.faulty": lambda v, r, at: not r.is_the_rule,
    "answer.later": lambda v, r, at: v.errors == r.errors(at.step),
    "answer.all_right": lambda v, r, at: r.is_finished and _all_on_their_side(v, r, at),
    "answer.no_errors": lambda v, r, at: not r.errors(),
    "answer.pocket": lambda v, r, at: r.settings.pocket and v.errors == r.errors(r.best),
    "answer.average": lambda v, r, at: r.settings.averaged and v.errors == r.errors(),
    "answer.mean": lambda v, r, at: r.settings.averaged and v.errors == r.errors(r.updates),
    "answer.tested": lambda v, r, at: (v.errors, v.rows) == (r.test_errors(), len(r.data.test)),
    "answer.cleared": lambda v, r, at: r.margin and (r.y * r.scores() > r.margin).all(),
    "answer.no_w": _no_weights_work,
    "answer.no_better": _no_weights_work,
    "answer.bias": lambda v, r, at: not r.bias and has_solution(r.X, r.y),
    "answer.kept": lambda v, r, at: (v.step, v.total) == (r.best, r.updates),
    "answer.kept_start": lambda v, r, at: r.best == 0,
    "answer.loops": _loops,
    "answer.period": _lap_cancels,
    "answer.never": lambda v, r, at: r.never_ends,
    "answer.crossing": _hulls_cross,
    "answer.overlap": _hulls_cross,
    "lift.flat.headline": lambda v, r, at: not has_solution(r.X[:, :2], r.y),
    "lift.flat.sentence": lambda v, r, at: not has_solution(r.X[:, :2], r.y),
    "lift.rise.sentence": lambda v, r, at: len(v.added) == r.X.shape[1] - 2,
    "lift.cut.sentence": lambda v, r, at: _count(v, r) and _all_on_their_side(v, r, at),
    "lift.rough_cut.sentence": lambda v, r, at: _count(v, r) and v.errors == r.errors(),
    "lift.answer.sentence": _all_on_their_side,
    "lift.rough_answer.sentence": lambda v, r, at: v.errors == r.errors(),
    "label.margin_edges": lambda v, r, at: v.margin == r.margin > 0,
    "label.sample": lambda v, r, at: v.shown < v.rows == len(r.y),
    "label.none_in_view": lambda v, r, at: r.margin or r.errors(at.step),
    "label.all_zero": lambda v, r, at: not r.tie,
    "label.eta": lambda v, r, at: v.eta == r.eta != 1,
    "label.both": lambda v, r, at: not has_solution(r.X, r.y),
    "label.no_solution": lambda v, r, at: r.hopeless,
    "label.at_origin": lambda v, r, at: not r.signed[r.rows_named(v.point)].any(),
    "label.slice": lambda v, r, at: near(v.b, r.weights(at.step)[-1]),
}


@check("label.no_line", "label.zero", "label.out_of_view", "label.far", "label.no_curve")
def _why_no_line_is_drawn(v, r, at):
    """A plot may show any of the run's states. A line out of view has every row on one side."""
    steps = [at.step] if at.update is not None else [None, *range(min(r.updates, 3000) + 1)]
    if at.key in ("label.no_line", "label.zero"):
        return any(not r.weights(step)[:-1].any() for step in steps)
    return any(
        r.weights(step)[:-1].any() and np.ptp(np.sign(r.scores(step))) == 0 for step in steps
    )


def _back_again(v, r, at):
    return near(r.weights(r.updates), r.weights(r.updates - v.period)) and _loops(v, r, at)


# Races. A sentence that names a run is checked against that run.


def _each(at):
    return at.runs.values()


def _quick_and_slow(at):
    return min(_each(at), key=lambda r: r.updates), max(_each(at), key=lambda r: r.updates)


@check("race.same_points", "race.slide", "lecture.race.title")
def _only_the_origin_differs(v, r, at):
    def is_moved(raw, centred):
        return raw.X.shape == centred.X.shape and np.allclose(raw.X - raw.X.mean(axis=0), centred.X)

    pairs = [(a, b) for a in _each(at) for b in _each(at) if a is not b and is_moved(a, b)]
    if at.key != "race.same_points":
        return bool(pairs)
    return len(at.runs) == 2 and any(
        a.settings == b.settings and (a.y == b.y).all() for a, b in pairs
    )


@check("race.each_update", "race.any_update")
def _adds_the_next_wrong_point(v, r, at):
    going = [each for each in _each(at) if at.update <= each.updates]
    are_named = at.key == "race.any_update" or all(names_classes(v, each) for each in going)
    return are_named and all(each.eta == 1 and _corrects_wrong_points(each) for each in going)


@check("compare.same_path")
def _same_path(v, r, at):
    first, *others = _each(at)
    return not first.states[0].any() and all(
        each.eta != first.eta
        and near(each.unit * each.states / each.eta, first.unit * first.states / first.eta)
        for each in others
    )


@check("compare.some", "compare.some_done")
def _some_can(v, r, at):
    can, cannot = ([at.runs[name] for name in names] for names in (v.can, v.cannot))
    needs_time = at.key == "compare.some_done" or all(map(_is_unfinished, can))
    return (
        needs_time and all(each.separable for each in can) and all(each.hopeless for each in cannot)
    )


@check("compare.shorter")
def _shorter(v, r, at):
    slow, quick = at.runs[v.slow], at.runs[v.quick]
    is_measured = near([v.before, v.after], [np.median(each.lengths) for each in (slow, quick)])
    return is_measured and v.after < v.before and quick.is_finished and quick.updates < slow.updates


@check("compare.lower_bound")
def _lower_bound(v, r, at):
    slow, quick = at.runs[v.slow], at.runs[v.quick]
    is_measured = near([v.low, v.high], [quick.bound, slow.bound], 0.01)
    return is_measured and v.low < v.high and quick.updates < slow.updates


@check("compare.close")
def _close(v, r, at):
    quick, slow = _quick_and_slow(at)
    is_small = quick.updates < slow.updates < max(2 * quick.updates, quick.updates + 3)
    return is_small and all(each.is_finished for each in _each(at))


def _alike(at, part):
    return all(part(one) == part(other) for one, other in pairwise(_each(at)))


def _is_done(r, at):
    return at.step in (None, r.updates)


CHECKS |= {
    "race.same_rule": lambda v, r, at: all(map(_corrects_wrong_points, _each(at))),
    "race.goes_on": lambda v, r, at: _quick_and_slow(at)[1].updates > at.update,
    "race.converged": lambda v, r, at: r.is_finished and _count(v, r),
    "race.cycles": _loops,
    "race.unfinished": lambda v, r, at: not r.is_finished,
    "race.not_separable": lambda v, r, at: r.never_ends,
    "compare.no_cure": lambda v, r, at: (
        all(not has_solution(each.X, each.y) for each in _each(at))
        and _alike(at, lambda each: each.data.raw.tolist())
    ),
    "compare.none": lambda v, r, at: all(
        each.hopeless and speaks_of_this_runs_lines(v.line, each) for each in _each(at)
    ),
    "compare.unfinished": lambda v, r, at: (
        all(each.separable for each in _each(at)) and any(map(_is_unfinished, _each(at)))
    ),
    "compare.unexplained": lambda v, r, at: not _alike(at, lambda each: each.updates),
    "compare.same_updates": lambda v, r, at: _alike(at, lambda each: each.rows),
    "compare.same_count": lambda v, r, at: _alike(
        at, lambda each: (each.updates, each.is_finished)
    ),
    "counter.with_b": lambda v, r, at: near(v.b, r.weights(at.step)[-1]),
    "counter.pocket": lambda v, r, at: r.settings.pocket and v.errors == r.errors(),
    "counter.average": lambda v, r, at: r.settings.averaged and v.errors == r.errors(),
    "counter.not_separable": lambda v, r, at: r.never_ends,
}
for _size in "counter", "counter.short":
    CHECKS |= {
        f"{_size}.running": lambda v, r, at: not _is_done(r, at),
        f"{_size}.converged": lambda v, r, at: r.is_finished and _is_done(r, at),
        f"{_size}.cycles": lambda v, r, at: _loops(None, r, at),
        f"{_size}.unfinished": lambda v, r, at: not r.is_finished and _is_done(r, at),
    }
CHECKS["counter.short.not_separable"] = CHECKS["counter.short.unfinished"]


# Plots


@check("plot.nearest")
def _nearest(v, r, at):
    distances = np.abs(scores_of(r.X, r.widest)) / np.linalg.norm(r.widest[:-1])
    return near(v.distance, distances.min(), 0.01)


@check("plot.meet", "plot.meeting", "plot.bound")
def _bound(v, r, at):
    return near(v.bound, r.bound, 0.01) and getattr(v, "updates", r.updates) == r.updates


CHECKS |= {
    "plot.state": lambda v, r, at: v.errors == r.errors(v.step),
    "plot.state_on": lambda v, r, at: (
        v.errors == r.errors(v.step) and r.rows_named(v.point) == [r.rows[v.step - 1]]
    ),
    "plot.pocket_state": lambda v, r, at: (v.step, v.errors) == (r.best, r.errors(r.best)),
    "plot.average_state": lambda v, r, at: r.settings.averaged and v.errors == r.errors(),
    "plot.none_through_origin": lambda v, r, at: not r.bias and not r.separable,
    "plot.b_now": lambda v, r, at: near(v.b, r.weights(at.step)[-1]),
    "plot.no_cycle": lambda v, r, at: r.history.stop_reason != "cycle",
    "plot.no_loop": lambda v, r, at: r.history.stop_reason != "cycle" and v.updates <= r.updates,
    "plot.no_meeting": lambda v, r, at: not r.separable,
    "plot.widest": lambda v, r, at: r.separable and r.bias,
    "no_bias.plot.widest": lambda v, r, at: r.separable and not r.bias,
    "plot.radius": lambda v, r, at: near(v.radius, r.radius),
    "plot.margin": lambda v, r, at: near(v.margin, r.gamma),
    "plot.margin_at_least": lambda v, r, at: 0 < v.margin <= r.gamma * 1.001,
    "plot.hulls": lambda v, r, at: is_a_line(r) and not has_solution(r.X, r.y),
    "plot.projected_hulls": lambda v, r, at: not has_solution(r.X, r.y),
}


# The rule in words, sheets and lectures


@check("rule.test", "rule.test_positive", "rule.test_negative")
def _the_test(v, r, at):
    """A student who follows it updates when the run does, for scores on, above and below it."""
    spared = {"rule.test": 0, "rule.test_positive": 1, "rule.test_negative": -1}[at.key]
    return numbers(v.margin) == r.margin and spared == (0 if r.margin else r.tie)


@check("rule.start", "no_bias.rule.start")
def _the_start(v, r, at):
    is_b_told = r.bias == (at.key == "rule.start")
    return is_b_told and near(numbers(v.w), r.weights(0)[:-1]) and numbers(v.b) == r.weights(0)[-1]


@check("sheet.ask_average", "sheet.average")
def _average_of_the_table(v, r, at):
    if at.key == "sheet.ask_average":
        return r.settings.averaged
    return near(written(v), r.unit * r.states[r.after_visit[: at.visits]].mean(axis=0), 1e-9)


@check("lecture.centring.bounds")
def _centring_lowers_the_bound(v, r, at):
    raw, centred = _each(at)
    return near(
        [v.far, v.near, v.slow, v.quick], [raw.radius, centred.radius, raw.bound, centred.bound]
    )


@check("lecture.noise.restless")
def _flipped(v, r, at):
    return r.hopeless and v.points == len(r.y) and v.flipped == np.sum(r.y != at.clean.y) > 0


CHECKS |= {
    f"rule.order.{order}": lambda v, r, at: at.key.endswith(r.settings.order)
    for order in ("cyclic", "restart", "shuffle", "random")
}
CHECKS |= {
    "rule.score": lambda v, r, at: r.bias,
    "no_bias.rule.score": lambda v, r, at: not r.bias,
    "rule.update": lambda v, r, at: r.bias and numbers(v.eta) == r.eta,
    "no_bias.rule.update": lambda v, r, at: not r.bias and numbers(v.eta) == r.eta,
    "rule.stop": lambda v, r, at: r.is_the_rule,
    "sheet.count": lambda v, r, at: r.is_finished and at.visits == len(r.after_visit),
    "sheet.result": lambda v, r, at: (
        v.updates == r.after_visit[at.visits - 1] and near(written(v), r.weights(v.updates), 1e-9)
    ),
    "sheet.tie": lambda v, r, at: numbers(v.y) == r.tie,
    "sheet.pocket": lambda v, r, at: near(written(v), r.weights(r.best), 1e-9),
    "lecture.question.data": lambda v, r, at: (v.points, v.features) == r.X.shape,
    "lecture.question.classes": lambda v, r, at: names_classes(v, r),
    "lecture.updates.local": lambda v, r, at: r.signed[r.rows[:5]].any(axis=1).all(),
    "lecture.bound.theorem": lambda v, r, at: near(r.bound, (r.radius / r.gamma) ** 2),
    "lecture.bound.general": lambda v, r, at: r.separable,
    "lecture.hulls.shared": lambda v, r, at: not has_solution(r.X, r.y),
    "lecture.hulls.title": _no_weights_work,
    "lecture.xor_hulls.title": lambda v, r, at: r.hopeless,
    "lecture.cycle.title": lambda v, r, at: _loops(None, r, at),
    "lecture.curve.title": lambda v, r, at: not r.errors(),
    "lecture.centring.title": lambda v, r, at: at.runs["centred"].updates < at.runs["raw"].updates,
    "lecture.hulls.never": lambda v, r, at: r.hopeless,
    "lecture.cycle.repeats": lambda v, r, at: near(r.weights(v.period), r.weights(0)),
    "lecture.cycle.no_time": lambda v, r, at: r.hopeless,
    "lecture.curve.feature": lambda v, r, at: near(r.X[:, 2], r.X[:, 0] * r.X[:, 1]),
    "lecture.curve.converges": lambda v, r, at: r.is_finished and _count(v, r),
    "lecture.curve.same": lambda v, r, at: r.X.shape[1] == 3 and r.weights()[2],
    "lecture.noise.pocket": lambda v, r, at: (
        (v.best, v.last) == (r.errors(r.best), r.errors(r.updates))
    ),
    "lecture.summary.no_bias": lambda v, r, at: not r.bias,
}


# The inspector's list of facts, and the playground


@check("page.quarrel")
def _quarrel(v, r, at):
    (first,), (second,) = r.rows_named(v.first), r.rows_named(v.second)

    def times(culprit, victim):
        late = range(r.updates - min(r.updates // 2, 20_000), r.updates)
        steps = [step for step in late if r.rows[step] == culprit]
        return sum(r.wrong(step + 1)[victim] and not r.wrong(step)[victim] for step in steps)

    return (v.there, v.back) == (times(first, second), times(second, first))


CHECKS |= {
    "page.quarrels": lambda v, r, at: v.updates == min(r.updates // 2, 20_000),
    "play.note.last": lambda v, r, at: not (r.settings.pocket or r.settings.averaged),
    "play.note.pocket": lambda v, r, at: r.settings.pocket,
    "play.note.average": lambda v, r, at: r.settings.averaged,
    "play.note.exposure": lambda v, r, at: r.updates > 1,
    "play.note.separator": lambda v, r, at: r.separable,
    "play.note.hulls": lambda v, r, at: is_a_line(r) and not has_solution(r.X, r.y),
}

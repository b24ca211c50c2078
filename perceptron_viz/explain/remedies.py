"""What a bias or a lift does for data that a run cannot separate. Each is tried, not assumed."""

from perceptron_viz import limits
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.lifts import LIFTS, added_features
from perceptron_viz.data.shown import feature_labels
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.explain.separability import decide
from perceptron_viz.explain.trials import more_budget, trial_of
from perceptron_viz.learn.history import History
from perceptron_viz.words.messages import Message, claim, joined, message

_MOST_FEATURES, _MOST_CELLS = 70, 5_000_000  # once lifted
_LIFT_UPDATES = 20_000
_A_GATE = 4  # rows; they are all the cases there are, so there is nothing to generalise to


def _measured(trial: History) -> Message:
    return message("advice.converges" if trial.converged else "advice.slowly", updates=len(trial))


def with_a_bias(history: History) -> Message:
    trial = trial_of(history, history.data, bias=True)
    return joined(
        message("advice.needs_bias", result=_measured(trial)), more_budget(history, trial)
    )


def with_lifts(history: History) -> Message | None:
    """Each lift beyond the run's own, until one separates. None, if the data is too large."""
    plain, said, failed = history.data.unlifted, list[Message](), list[Message]()
    untried = LIFTS[LIFTS.index(history.data.lift.name) + 1 :] if history.data.lift else LIFTS
    most_cells = limits.EXACT_CELLS if history.settings.exact else _MOST_CELLS
    for name in untried:
        features = plain.features + added_features(name, plain.features)
        if features > _MOST_FEATURES or features * len(plain) > most_cells:
            break
        try:
            lifted = plain.lifted(name)
        except PerceptronVizError:  # there is one feature, or the products are too large
            continue
        for scaling in history.data.scalings if history.data.lift else ():  # those after its lift
            lifted = lifted.scaled(scaling)
        separable = decide(lifted, bias=history.settings.bias).separable
        added = tuple(feature_labels(lifted)[plain.features :])
        key = "advice.lift" if plain.features <= 2 else "advice.wide_lift"
        lift = message(key, name=message(f"name.{name}"), added=added, count=len(added))
        if separable:
            said.append(_tried(history, lifted, lift))
            break
        if separable is None:
            said.append(message("advice.lift_undecided", lift=lift))
        else:
            failed.append(lift)
    if failed:
        said.insert(0, message("advice.lift_fails", count=len(failed), lifts=tuple(failed)))
    return joined(*said) if said else None


def _tried(history: History, lifted: Dataset, lift: Message) -> Message:
    rows = len(lifted)
    trial = trial_of(history, lifted, max_updates=_LIFT_UPDATES, initial_w=None, initial_b=0.0)
    # Cover's theorem: with up to twice as many rows as weights, most labellings are separable.
    has_few_rows = _A_GATE < rows <= 2 * (lifted.features + 1)
    return joined(
        message("advice.lift_works", lift=lift, result=_measured(trial)),
        claim(history.weights([0]).any(), "advice.from_zero"),
        more_budget(history, trial),
        claim(has_few_rows, "advice.lift_memorises", features=lifted.features, rows=rows),
    )

"""The training loop."""

from array import array

import numpy as np

from perceptron_viz.data.dataset import Dataset
from perceptron_viz.learn.history import History
from perceptron_viz.learn.rule import Rule, is_mistake, score, update
from perceptron_viz.learn.scan import scan_for
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.stopping import Watch


def _run(rule: Rule, settings: Settings, watch: Watch, log: "array[int]") -> tuple[str, int]:
    """Train, logging each update. Return why the run stopped, and in which epoch."""
    scan = scan_for(rule)
    weights, rows, pushes = scan.weights, scan.rows, scan.pushes
    ties, size = rule.tie_is_mistake.tolist(), len(rows)
    shuffles, restarts = settings.shuffles, settings.restarts
    random = np.random.default_rng(settings.seed)

    epoch = 0
    while True:
        epoch += 1
        clean = True
        for row in scan.suspects(random.permutation(size) if shuffles else None):
            signed_score = score(weights, rows[row])
            if signed_score > 0 or not is_mistake(signed_score, ties[row]):
                continue
            if len(log) >= watch.next_check and (reason := watch.before_update(log)):
                return reason, epoch - clean
            update(weights, pushes[row])
            log.append(epoch * size + row)  # one append, so Ctrl-C cannot tear a record
            clean = False
            if restarts:
                break
        if clean:
            return "converged", epoch
        if reason := watch.after_epoch(epoch, weights):
            return reason, epoch


def train(data: Dataset, settings: Settings, *, keep_if_interrupted: bool = False) -> History:
    rule, log = Rule(data, settings), array("q")
    watch = Watch(rule, settings)
    try:
        reason, epochs = _run(rule, settings, watch, log)
    except KeyboardInterrupt:
        if not keep_if_interrupted:
            raise
        reason, epochs = "interrupted", log[-1] // len(data) if log else 0
    update_epochs, rows = np.divmod(np.frombuffer(log, dtype=np.int64), len(data))
    counted = tuple(watch.errors)
    return History(data, settings, rule, rows, update_epochs, epochs, reason, None, counted)

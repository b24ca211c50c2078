"""The rule that a run followed, in sentences that a student can work from."""

from perceptron_viz.learn.history import History
from perceptron_viz.panels.panel import words
from perceptron_viz.words.text import signed


def rule_in_words(history: History) -> list[str]:
    settings, (w, b) = history.settings, history.state(0)
    prefix = "rule" if settings.bias else "no_bias.rule"
    start = "0" if not w.any() else f"({', '.join(signed(each, 15) for each in w)})"
    # With an update margin, a score right on it is an update whatever the tie rule.
    spares_ties = settings.tie and not settings.update_margin
    test = f"rule.test_{settings.ties}" if spares_ties else "rule.test"
    return [
        words(f"{prefix}.start", w=start, b=signed(b, 15)),
        words(f"rule.order.{settings.order}"),
        words(f"{prefix}.score"),
        words(test, margin=signed(settings.update_margin, 15)),
        words(f"{prefix}.update", eta=signed(settings.eta, 15)),
        words("rule.stop"),
    ]

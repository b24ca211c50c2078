"""The gallery's other entries, one lesson each."""

from statistics import median
from typing import Any

import perceptron_viz as pv
from perceptron_viz.gallery.entry import Entry, Words, figure, outcome


def _textbook(ran: Any) -> Words:
    found = pv.diagnose(ran.history)
    return Words(
        f"Example 2.1 of Li Hang's Statistical Learning Methods {outcome(found)}. Each update is "
        "drawn and written as a sum, so it can be checked by hand.",
        "Three points. At each update, the wrong point's arrow joins the tip of w.",
    )


def _margin(ran: Any) -> Words:
    counts = ", ".join(str(found.updates) for found in ran.found)
    rows = [
        [f"{gap:g}", figure(found.margin), str(found.updates), figure(found.bound)]
        for gap, found in zip(ran.gaps, ran.found, strict=True)
    ]
    return Words(
        f"The wider the gap between the classes, the fewer the updates: {counts}. These counts "
        'are for ties="negative", under which a score of 0 predicts the negative class. The bound '
        "always holds, but it is a worst case, and loosest where the margin is narrow.",
        "Updates and their bound against the margin, on logarithmic axes. Both fall as it widens.",
        [["gap", "margin", "updates", "bound"], *rows],
    )


def _rate(ran: Any) -> Words:
    zero, other = ([len(run) for run in runs] for runs in (ran.from_zero, ran.misled))
    rows = [
        [f"{eta:g}", f"{a:,}", f"{b:,}"] for eta, a, b in zip(ran.etas, zero, other, strict=True)
    ]
    return Words(
        f"From zero weights the learning rate only scales w and b, so every rate takes {zero[0]} "
        "updates along the same path. From a wrong start it sets how soon that start is forgotten: "
        f"between {min(other):,} and {max(other):,} updates here.",
        "Updates against the learning rate: level from zero weights, falling from a wrong start.",
        [["eta", "updates from zero", "updates from a wrong start"], *rows],
    )


def _order(ran: Any) -> Words:
    rows = [
        [name, str(len(counts)), str(min(counts)), f"{median(counts):g}", str(max(counts))]
        for name, counts in ran.counts.items()
    ]
    every = [count for counts in ran.counts.values() for count in counts]
    return Words(
        f"On the AND gate, the order, the tie rule and the start move the count between "
        f"{min(every)} and {max(every)} updates. Every run converges, whatever the order.",
        "Update counts for each order, tie rule and random start, as rows of dots.",
        [["choice", "runs", "fewest", "median", "most"], *rows],
    )


def _pocket(ran: Any) -> Words:
    found = pv.diagnose(ran.history)
    return Words(
        f"With wrong labels there is no answer to converge to, and the last line is an accident: "
        f"it has {ran.history[-1].errors} errors. The pocket keeps the best seen, that of update "
        f"{found.pocket_update:,}, with {found.errors}.",
        "A line that never settles on noisy data, and then the best one that the pocket kept.",
    )


def _staircase(ran: Any) -> Words:
    return Words(
        f"Turn the line through a full circle, and the errors among the {len(ran.history.data)} "
        "rows change only when it crosses one. Between crossings the count is flat, so it has no "
        "gradient to follow. The perceptron steps towards one wrong row instead.",
        "The error count against the line's angle: flat steps joined by jumps.",
    )


def _digits(ran: Any) -> Words:
    found = pv.diagnose(ran.history)
    return Words(
        f"Zeros against ones, in {found.features} pixels, {outcome(found)}. The weights are an "
        "image too: some ones, less some zeros. Data: E. Alpaydin and C. Kaynak (UCI), through "
        "scikit-learn.",
        "A handwritten digit is added to, or taken from, an image of the weights.",
    )


ENTRIES = [
    Entry("textbook", "Every update as a sum", ("textbook.gif",), """

        history = pv.ObservablePerceptron().fit(pv.datasets.textbook()).history
        pv.animate(history, "textbook.gif")
    """, _textbook),
    Entry("digits", "Weights as an image", ("digits.gif",), """

        history = pv.ObservablePerceptron().fit(pv.datasets.digits01()).history
        pv.animate(history, "digits.gif", frames=220)
    """, _digits),
    Entry("pocket", "Label noise and the pocket", ("pocket.gif",), """

        model = pv.ObservablePerceptron(pocket=True, max_epochs=20)
        history = model.fit(pv.datasets.noisy()).history
        pv.animate(history, "pocket.gif", frames=200)
    """, _pocket),
    Entry("margin-vs-updates", "Margin against updates", ("margin-vs-updates.png",), """
        from matplotlib.figure import Figure

        gaps = [0.02, 0.05, 0.2, 0.8, 1.6]
        model = pv.ObservablePerceptron(ties="negative")
        found = [pv.diagnose(model.fit(pv.datasets.margin(gap)).history) for gap in gaps]

        figure = Figure((6.4, 3.6), dpi=200, layout="constrained")
        ax = figure.add_subplot(xlabel="margin", ylabel="updates", xscale="log", yscale="log")
        margins = [run.margin for run in found]
        ax.plot(margins, [run.bound for run in found], "^--", c="#d55e00", label="the bound")
        ax.plot(margins, [run.updates for run in found], "o-", c="#0072b2", label="updates taken")
        for run in found:
            ax.annotate(run.updates, (run.margin, run.updates), (3, 6), textcoords="offset points")
        ax.legend()
        figure.savefig("margin-vs-updates.png")
    """, _margin),
    Entry("learning-rate", "The learning rate", ("learning-rate.png",), """
        from matplotlib.figure import Figure

        data, etas = pv.datasets.margin(), [0.01, 0.1, 1, 10, 100]
        from_zero = [pv.ObservablePerceptron(eta).fit(data).history for eta in etas]
        misled = [pv.ObservablePerceptron(eta, initial_w=[-3, 2]).fit(data).history for eta in etas]

        figure = Figure((6.4, 3.6), dpi=200, layout="constrained")
        ax = figure.add_subplot(xlabel="learning rate", ylabel="updates", xscale="log")
        ax.plot(etas, list(map(len, misled)), "^--", c="#d55e00", label="from a wrong start")
        ax.plot(etas, list(map(len, from_zero)), "o-", c="#0072b2", label="from zero weights")
        ax.legend()
        figure.savefig("learning-rate.png")
    """, _rate),
    Entry("order-and-ties", "Visiting order and tie rule", ("order-and-ties.png",), """
        import numpy as np
        from matplotlib.figure import Figure

        def updates(**options):
            return len(pv.ObservablePerceptron(**options).fit(pv.datasets.and_()).history)

        random = np.random.default_rng(0)
        counts = {f"order {order}": [updates(order=order)] for order in ("cyclic", "restart")}
        for order in ("shuffle", "random"):
            counts[f"order {order}"] = [updates(order=order, seed=seed) for seed in range(100)]
        for ties in ("mistake", "positive", "negative"):
            counts[f"shuffle, ties {ties}"] = [
                updates(order="shuffle", ties=ties, seed=seed) for seed in range(100, 200)
            ]
        starts = random.normal(0, 2, (100, 3))
        counts["random start"] = [updates(initial_w=w, initial_b=b) for *w, b in starts]

        figure = Figure((6.4, 3.6), dpi=200, layout="constrained")
        ax = figure.add_subplot(xlabel="updates to learn AND (one dot for each run)")
        for level, values in enumerate(counts.values()):
            heights = level + random.uniform(-0.25, 0.25, len(values)) * (len(values) > 1)
            ax.plot(values, heights, "o", c="#0072b2", ms=4, alpha=max(0.35, 1 / len(values)))
        ax.set(yticks=range(len(counts)), yticklabels=list(counts), ylim=(len(counts) - 0.5, -0.5))
        figure.savefig("order-and-ties.png")
    """, _order),
    Entry("staircase", "Why there is no gradient", ("staircase.png",), """

        history = pv.ObservablePerceptron().fit(pv.datasets.margin(size=20)).history
        pv.plot_staircase(history).save("staircase.png")
    """, _staircase),
]  # fmt: skip

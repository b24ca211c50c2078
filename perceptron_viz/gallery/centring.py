"""The main story: the belt, what centring does and does not do, and XOR."""

from statistics import median
from typing import Any

import perceptron_viz as pv
from perceptron_viz.gallery.entry import Entry, Words, figure, outcome


def _belt(ran: Any) -> Words:
    found = pv.diagnose(ran.history)
    return Words(
        f"Eight factory parts, and a line exists that splits them. The perceptron "
        f"{outcome(found)}. Each update adds a whole point to w but only 1 to b, and most of "
        f"those steps cancel, so b takes all that time to reach {found.b:,.0f}.",
        "The line swings about a pivot that creeps from the origin, until it splits the parts.",
    )


def _race(ran: Any) -> Words:
    rows = [["scaling", "updates", "R", "margin", "bound"]]
    for scaling, history in ran.runs.items():
        found = pv.diagnose(history)
        numbers = map(figure, (found.radius, found.margin, found.bound))
        rows.append([scaling, f"{found.updates:,}", *numbers])
    raw, centred = pv.diagnose(ran.runs["raw"]), pv.diagnose(ran.runs["centred"])
    return Words(
        f"Raw, it {outcome(raw)}. Centred, it {outcome(centred)}. The gap between the classes is "
        "the same in both: centring only moves the origin to where a line can pass near it.",
        "The cloud slides to the origin. Then the raw and the centred run race on one scale.",
        rows,
    )


def _cycle(ran: Any) -> Words:
    found = pv.diagnose(ran.history)
    return Words(
        f"XOR {outcome(found)}, because the corrections of one lap add up to nothing. No other "
        "run could do better: the two classes' hulls cross.",
        "XOR's boundary beside a ring of four states, then the two crossing hulls.",
    )


def _slow(ran: Any) -> Words:
    belt, xor = pv.diagnose(ran.belt), pv.diagnose(ran.xor)
    return Words(
        f"After {belt.epochs} epochs the belt has {belt.errors} of {belt.samples} rows wrong and "
        f"XOR has {xor.errors} of {xor.samples}, so both look stuck. The belt is only slow. "
        f"{belt.advice[-1]} XOR {outcome(xor)}, and no line exists.",
        "The belt and XOR side by side. One is unfinished, and the other loops for ever.",
    )


def _bound(ran: Any) -> Words:
    raw, centred = map(pv.diagnose, ran.runs)
    return Words(
        f"Centring takes R from {figure(raw.radius)} to {figure(centred.radius)} and the margin "
        f"from {figure(raw.margin)} to {figure(centred.margin)}, so the bound falls from "
        f"{figure(raw.bound)} to {figure(centred.bound)}. The margin counts b as a weight, so it "
        "is not the gap that one sees between the classes.",
        "The widest separator, R and the margin for the raw and the centred belt, on one scale.",
    )


def _over_orders(counts: dict[str, list[int]]) -> list[list[str]]:
    rows = [[name, str(min(c)), f"{median(c):g}", f"{max(c):,}"] for name, c in counts.items()]
    return [["scaling", "fewest updates", "median", "most"], *rows]


def _harm(ran: Any) -> Words:
    losses = sum(a < b for a, b in zip(*ran.counts.values(), strict=True))
    return Words(
        "Here the classes already meet at the origin, but one reaches much farther than the "
        "other. Centring moves the origin into that class and away from the line. It is slower on "
        f"{losses} of {len(ran.counts['raw'])} shuffles.",
        "A lopsided cloud that is learnt at once raw, and slowly once centred.",
        _over_orders(ran.counts),
    )


def _small_lead(ran: Any) -> Words:
    pairs = list(zip(*ran.counts.values(), strict=True))
    wins, losses = sum(b < a for a, b in pairs), sum(b > a for a, b in pairs)
    return Words(
        f"A small lead on one order of the rows could be luck, so try all {len(pairs)} orders of "
        f"the OR gate. Centring wins {wins} times and loses {losses} times, never by much.",
        "The OR gate, raw and centred, each with the line that it found.",
        _over_orders(ran.counts),
    )


def _no_cure(ran: Any) -> Words:
    raw, centred = map(pv.diagnose, ran.runs)
    return Words(
        f"Raw, XOR {outcome(raw)}. Centred, it {outcome(centred)}. Centring moves all the points "
        "together, so hulls that cross still cross.",
        "XOR, raw and centred. Both loop for ever.",
    )


ENTRIES = [
    Entry("belt", "Eight parts, 29,870 updates", ("belt.gif", "belt-inspector.html"), """

        history = pv.ObservablePerceptron().fit(pv.datasets.belt()).history
        pv.animate(history, "belt.gif")
        pv.inspector(history).save("belt-inspector.html")
    """, _belt),
    Entry("raw-vs-centred", "Raw against centred", ("raw-vs-centred.gif",), """

        runs = {
            scaling: pv.ObservablePerceptron().fit(pv.datasets.belt().scaled(scaling)).history
            for scaling in ("raw", "centred", "standardised", "minmax")
        }
        pv.animate([runs["raw"], runs["centred"]], "raw-vs-centred.gif")
    """, _race),
    Entry("xor-cycle", "XOR loops for ever",
          ("xor-cycle.gif", "xor-cycle.png", "xor-inspector.html"), """

        history = pv.ObservablePerceptron().fit(pv.datasets.xor()).history
        pv.animate(history, "xor-cycle.gif")
        pv.plot_cycle(history).save("xor-cycle.png")
        pv.inspector(history).save("xor-inspector.html")
    """, _cycle),
    Entry("slow-vs-impossible", "Slow against impossible", ("slow-vs-impossible.png",), """

        belt = pv.ObservablePerceptron(max_epochs=200).fit(pv.datasets.belt()).history
        xor = pv.ObservablePerceptron(max_epochs=200).fit(pv.datasets.xor()).history
        pv.animate([belt, xor], "slow-vs-impossible.png")
    """, _slow),
    Entry("bound", "R, the margin and the bound", ("margin.png", "envelope.png"), """

        belt = pv.datasets.belt()
        runs = [pv.ObservablePerceptron().fit(data).history for data in (belt, belt.centred())]
        pv.plot_margin(runs).save("margin.png")
        pv.plot_envelope(runs[0]).save("envelope.png")
    """, _bound),
    Entry("centring-harm", "Centring can do harm", ("centring-harm.png",), """
        import numpy as np

        random = np.random.default_rng(0)
        X = np.column_stack([np.r_[-6:-2:8j, 2:60:32j], random.uniform(-12, 12, 40)]).round(1)
        data = pv.make_dataset(X, X[:, 0] > 0, name="lopsided", class_names=["left", "right"])
        both = {"raw": data, "centred": data.centred()}

        def run(data, **options):
            return pv.ObservablePerceptron(**options).fit(data).history

        pv.animate([run(each) for each in both.values()], "centring-harm.png")
        counts = {
            name: [len(run(each, order="shuffle", seed=seed)) for seed in range(40)]
            for name, each in both.items()
        }
    """, _harm),
    Entry("centring-or", "Centring can help just a little", ("centring-or.png",), """
        from itertools import permutations

        def run(data):
            return pv.ObservablePerceptron().fit(data).history

        gate = pv.datasets.or_()
        pv.plot_boundary([run(gate), run(gate.centred())]).save("centring-or.png")
        orders = [pv.make_dataset(gate.X[[*p]], gate.y[[*p]]) for p in permutations(range(4))]
        counts = {s: [len(run(data.scaled(s))) for data in orders] for s in ("raw", "centred")}
    """, _small_lead),
    Entry("centring-xor", "Centring cannot make a line exist", ("centring-xor.png",), """

        xor = pv.datasets.xor()
        runs = [pv.ObservablePerceptron().fit(data).history for data in (xor, xor.centred())]
        pv.plot_margin(runs).save("centring-xor.png")
    """, _no_cure),
]  # fmt: skip

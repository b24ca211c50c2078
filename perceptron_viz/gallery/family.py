"""The gallery's entries on the perceptron's relatives, and on solving XOR."""

from statistics import mean
from typing import Any

import perceptron_viz as pv
from perceptron_viz.gallery.entry import Entry, Words, outcome


def _lift(ran: Any) -> Words:
    return Words(
        "No line separates XOR. Give each point x1*x2 as a third feature, and the same rule "
        f"{outcome(pv.diagnose(ran.history))}. Its boundary is a flat plane in three dimensions, "
        "and a curve in the first two.",
        "The four points of XOR rise, a plane cuts them, and the cut falls back as a curve.",
    )


def _two_layers(ran: Any) -> Words:
    rows = [
        [f"{x[0]:g}, {x[1]:g}", *(f"{h:g}" for h in hidden), "true" if said > 0 else "false"]
        for x, hidden, said in zip(
            ran.xor.X, ran.hidden.X, ran.top.predict(ran.hidden), strict=True
        )
    ]
    return Words(
        "One perceptron learns OR and another NAND. Their outputs move B and C to the same spot, "
        f"and there a third perceptron {outcome(pv.diagnose(ran.top))}. The hidden targets, OR and "
        "NAND, were given: the rule cannot find them, because it needs a label for every unit. "
        "Finding them takes backpropagation.",
        "Three planes: the OR line, the NAND line, and their outputs split by a third line.",
        [["x1, x2", "OR", "NAND", "the third says"], *rows],
    )


def _weight_space(ran: Any) -> Words:
    return Words(
        "With no bias, each point allows half of all the weights. The solutions are the wedge that "
        f"every point allows, and w walks into it in {len(ran.solvable)} updates. For XOR nothing "
        "is left, and w goes round in a triangle.",
        "Two planes of weights. In one, w walks into a green wedge. The other has no wedge.",
    )


def _answers(ran: Any) -> Words:
    rows = [
        [name, f"{mean(ran.training[name]):.1f}%", f"{mean(errors):.1f}%", f"{max(errors):.1f}%"]
        for name, errors in ran.test.items()
    ]
    last, pocket, average = (mean(errors) for errors in ran.test.values())
    return Words(
        f"{len(ran.seeds)} datasets, each with a tenth of its labels reversed and half of its "
        f"rows held out. On those the last state is {last:.0f}% wrong in the mean, and depends on "
        f"where the run happened to stop. The pocket is {pocket:.0f}% wrong, and the average "
        f"{average:.0f}%. The reversed labels alone account for about 10%.",
        "Test errors as rows of dots. The last state's scatter; the other two are near 10%.",
        [["answer", "mean training errors", "mean test errors", "worst test errors"], *rows],
    )


ENTRIES = [
    Entry("xor-lifted", "XOR solved by a lift", ("xor-lifted.gif",), """

        history = pv.ObservablePerceptron().fit(pv.datasets.xor().lifted("product")).history
        pv.animate(history, "xor-lifted.gif", story="lift", size=(960, 540))
    """, _lift),
    Entry("xor-two-layers", "XOR solved by two layers", ("xor-two-layers.png",), """
        import numpy as np
        from matplotlib.figure import Figure

        xor, names = pv.datasets.xor(), ["false", "true"]
        targets = {"OR": [0, 1, 1, 1], "NAND": [1, 1, 1, 0]}
        gates = [pv.make_dataset(xor.X, y, class_names=names) for y in targets.values()]
        units = [pv.ObservablePerceptron().fit(gate) for gate in gates]
        outputs = np.column_stack([unit.predict(xor.X) > 0 for unit in units])
        hidden = pv.make_dataset(outputs, xor.y, feature_names=list(targets), class_names=names)
        top = pv.ObservablePerceptron().fit(hidden)

        figure = Figure((10, 3.7), dpi=150, layout="constrained")
        labels = [*targets, "XOR"]
        pv.plot_boundary([*units, top], ax=figure.subplots(1, 3), labels=labels)
        figure.savefig("xor-two-layers.png")
    """, _two_layers),
    Entry("weight-space", "Weight space", ("weight-space.png",), """

        points = [(2, 1), (-1, 2), (1, -1.5), (-2, -0.2)]
        four = pv.make_dataset(points, [1, 1, -1, -1], name="four points")
        model = pv.ObservablePerceptron(bias=False, initial_w=[-2, -2])
        solvable = model.fit(four).history
        stuck = pv.ObservablePerceptron(bias=False).fit(pv.datasets.xor()).history
        plot = pv.plot_weight_space([solvable, stuck], labels=["four points", "XOR"], title="")
        plot.save("weight-space.png")
    """, _weight_space),
    Entry("three-answers", "The last state, the pocket and the average", ("three-answers.png",), """
        import numpy as np
        from matplotlib.figure import Figure

        kinds = {"last state": {}, "pocket": {"pocket": True}, "average": {"averaged": True}}
        training, test = ({name: [] for name in kinds} for _ in range(2))
        seeds = range(100)
        for seed in seeds:
            data = pv.datasets.noisy(flip=0.1, size=400, seed=seed).holding_out(0.5, seed=seed)
            for name, options in kinds.items():
                answer = pv.ObservablePerceptron(max_epochs=10, **options).fit(data).history.answer
                training[name].append(100 * answer.errors / len(data))
                test[name].append(100 * answer.test_errors / len(data.test))

        figure = Figure((6.4, 3.6), dpi=200, layout="constrained")
        ax = figure.add_subplot(xlabel="held-out rows wrong, in per cent (a dot for each dataset)")
        for level, errors in enumerate(test.values()):
            heights = level + np.random.default_rng(level).uniform(-0.25, 0.25, len(errors))
            ax.plot(errors, heights, "o", c="#0072b2", ms=4, alpha=0.45)
        ax.axvline(10, c="#d55e00", ls="--", label="labels reversed")
        ax.set(yticks=range(3), yticklabels=list(kinds), ylim=(2.5, -0.5), xlim=(0, None))
        ax.legend(loc="lower right")
        figure.savefig("three-answers.png")
    """, _answers),
]  # fmt: skip

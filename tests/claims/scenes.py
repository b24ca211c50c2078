"""Seeded tables and settings, unlike the built-in examples, and a few runs chosen by hand."""

import numpy as np

import perceptron_viz as pv
from tests.helpers import run
from tests.test_audit import student_log


def table(random):
    """Quarters and whole numbers, so that ties are real ones, and a sheet can be done by hand."""
    rows, features = random.choice([4, 8, 16, 32]), random.choice([1, 2, 2, 2, 2, 3, 5])
    kind = random.choice(["plain", "lattice", "far", "far", "uneven", "small", "noisy", "ring"])
    reach = 2 if kind == "lattice" else 20
    X = random.integers(-reach, reach + 1, (rows, features)) / (1 if kind == "lattice" else 4)
    lead = (X**2).sum(axis=1) if kind == "ring" else X @ random.normal(size=features)
    y = np.where(lead > np.quantile(lead, random.uniform(0.3, 0.7)), 1, -1)
    if kind in ("noisy", "lattice") and random.random() < 0.7:
        y[random.integers(rows)] *= -1
    if kind == "far":
        X += random.integers(0, 40, features)
    X[:, 0] *= 64 if kind == "uneven" else 1
    X /= 256 if kind == "small" else 1
    y[0] *= -1 if len(set(y)) == 1 else 1
    return pv.make_dataset(X, np.where(y > 0, "yes", "no"), name=str(kind))


def prepared(data, random):
    if (
        len(data) >= 16
        and min(np.sum(data.y > 0), np.sum(data.y < 0)) > 4
        and random.random() < 0.2
    ):
        data = data.holding_out(0.25)
    data = data.scaled(random.choice(["raw"] * 7 + ["centred", "standardised", "minmax"]))
    if data.features == 2 and random.random() < 0.15:
        data = data.lifted(random.choice(["product", "quadratic"]))
    return data


def options(data, random):
    def sometimes(share, **choices):
        ((name, values),) = choices.items()
        return {name: values[random.integers(len(values))]} if random.random() < share else {}

    chosen = [{"max_updates": 3000}, {"max_updates": 7}, {"max_epochs": 2}, {"max_epochs": 150}]
    chosen = chosen[random.choice(4, p=[0.6, 0.1, 0.1, 0.2])]
    chosen |= sometimes(0.35, ties=["positive", "negative"])
    chosen |= sometimes(0.3, order=["restart", "shuffle", "random"])
    chosen |= sometimes(0.3, eta=[0.5, 0.25, 2])
    chosen |= sometimes(0.25, bias=[False])
    chosen |= sometimes(0.15, update_margin=[1, 0.5])
    chosen |= sometimes(0.15, initial_w=[random.integers(-2, 3, data.features).tolist()])
    chosen |= sometimes(0.15, pocket=[True]) or sometimes(0.15, averaged=[True])
    return chosen | sometimes(0.05, patience=[3])


def seeded(seed):
    random = np.random.default_rng(seed)
    data = prepared(table(random), random)
    return run(data, **options(data, random))


def rivals(seed):
    """Runs that differ in one thing, as a teacher would compare them."""
    random = np.random.default_rng(seed)
    data = table(random)
    given = options(data, random)
    name, values = [
        ("scaling", ["raw", "centred"]),
        ("scaling", ["raw", "centred", "standardised"]),
        ("eta", [1, 0.125]),
        ("order", ["cyclic", "shuffle"]),
        ("bias", [True, False]),
        ("ties", ["mistake", "positive", "negative", "mistake"]),
    ][seed % 6]
    if name == "scaling":
        return [run(data.scaled(value), **given) for value in values]
    return [run(data, **given | {name: value}) for value in values]


def _from_a_file(text, **options):
    with open("parts.csv", "w", encoding="utf-8") as file:
        file.write(text)
    return pv.load_table("parts.csv", **options)


def _per_epoch(data, epochs):
    """Shuffled, so that the updates within an epoch cannot be worked out."""
    whole = run(data, max_epochs=epochs, order="shuffle")
    ends = np.cumsum(whole.updates_per_epoch)
    return pv.import_run(data, w=whole.weights(ends)[:, :-1], b=whole.weights(ends)[:, -1])


def _with_epochs(data):
    whole = run(data)
    return pv.import_run(data, {name: whole[name] for name in ("w", "b", "epoch")})


def _wide():
    random = np.random.default_rng(0)
    return run(random.integers(-3, 4, (6, 120)), [1, -1] * 3)


def _long():
    X = np.random.default_rng(0).normal(size=(5000, 3))
    return run(X, X[:, 0] > 0, max_updates=25)


BELT, CLOUD, XOR = pv.datasets.belt(), pv.datasets.margin(size=30), pv.datasets.xor()
ON_A_TIE = pv.make_dataset([[1, 0], [-1, 0], [0, 1]], [1, 1, -1])
TWINS = "a,b,c,class\n1,1,5,x\n1,1,6,y\n2,0,7,x\n0,3,9,y\n"

CHOSEN = {
    "belt": lambda: run(BELT),
    "belt, cut short": lambda: run(BELT, max_epochs=200),
    "belt, cut after two epochs": lambda: run(BELT, max_epochs=2),
    "belt, with no bias": lambda: run(BELT, bias=False, max_epochs=50),
    "belt, far away": lambda: run(BELT.X + 1000, BELT.y, max_updates=500),
    "belt, a little away": lambda: run(BELT.X + np.array([20, 0]), BELT.y, max_updates=50),
    "a budget of its own": lambda: run([[300], [301]], [1, -1], order="shuffle"),
    "xor": lambda: run(XOR),
    "xor, with a lead-in": lambda: run(XOR, order="restart"),
    "xor, with no bias": lambda: run(XOR, bias=False),
    "xor, lifted": lambda: run(XOR.lifted("product")),
    "xor, from a start": lambda: run(XOR, initial_w=[1, 2], max_epochs=30),
    "xor, in the pocket": lambda: run(XOR, pocket=True, initial_w=[1, 1], initial_b=-0.5),
    "textbook, averaged": lambda: run(pv.datasets.textbook(), averaged=True),
    "averaged, cut short": lambda: run(pv.datasets.textbook(), averaged=True, max_updates=5),
    "averaged, cut within an epoch": lambda: run(
        XOR.lifted("product"), averaged=True, max_updates=5
    ),
    "averaged, cut after an epoch": lambda: run(pv.datasets.or_(), averaged=True, max_updates=2),
    "pocket and margin": lambda: run(XOR, pocket=True, update_margin=1, ties="positive"),
    "right only by a tie": lambda: run(ON_A_TIE, bias=False, ties="positive"),
    "might be right by a tie": lambda: run(
        ON_A_TIE, bias=False, ties="positive", initial_w=[3, 3], max_updates=1
    ),
    "one class": lambda: run([[1, 2], [2, -1], [-1, 3]], [1, 1, 1], bias=False),
    "one class, in vain": lambda: run([[1, 0], [-1, 1], [0, -1]], [-1, -1, -1], bias=False),
    "one class, with a bias": lambda: run([[1, 0], [-1, 1], [0, -1]], [1, 1, 1]),
    "nothing to learn": lambda: run([[3, 3], [1, 1]], [1, -1], initial_w=[1, 1], initial_b=-3),
    "swallowed": lambda: run([[1, 0], [0, 1]], [1, -1], initial_w=[-1e20, -1e20], bias=False),
    "out of patience": lambda: run(pv.datasets.noisy(size=40), patience=3, pocket=True),
    "parity, with no bias": lambda: run(
        list(np.ndindex(2, 2, 2)), [0, 1, 1, 0, 1, 0, 0, 1], bias=False
    ),
    "one way, with no bias": lambda: run(
        BELT.X[:, ::-1] - [0, 9], np.sign(BELT.X @ [-4.3, 1] + 39), bias=False, max_updates=3
    ),
    "many weights": _wide,
    "many rows": _long,
    "an outlier": lambda: run(pv.datasets.outlier(), max_epochs=40),
    "a column left out": lambda: run(_from_a_file(TWINS, features="a,b")),
    "a row left out": lambda: run(_from_a_file(TWINS.replace("6", "NA"))),
    "a true log": lambda: pv.import_run(CLOUD, student_log(CLOUD)),
    "a log that counts its epochs": lambda: _with_epochs(CLOUD),
    "a log with no bias step": lambda: pv.import_run(BELT, student_log(BELT, "missing_bias")),
    "a log of right rows": lambda: pv.import_run(CLOUD, student_log(CLOUD, "correct_row")),
    "a log of epochs": lambda: _per_epoch(pv.datasets.and_(), 20),
    "a log of too few epochs": lambda: _per_epoch(BELT, 5),
    "a log of epochs, in vain": lambda: _per_epoch(pv.datasets.noisy(), 5),
}

CHOSEN_RIVALS = {
    "belt": lambda: [run(BELT), run(BELT.centred())],
    "belt and xor": lambda: [run(BELT, max_epochs=200), run(XOR)],
    "xor, twice": lambda: [run(XOR), run(XOR.centred())],
    "rates": lambda: [run(CLOUD), run(CLOUD, eta=0.1)],
    "answers": lambda: [
        run(pv.datasets.noisy(), max_epochs=5, **answer)
        for answer in ({}, {"pocket": True}, {"averaged": True})
    ],
    "four": lambda: [
        run(XOR),
        run(BELT, max_epochs=9),
        run(CLOUD),
        run(XOR, order="shuffle", max_epochs=9),
    ],
    "a log beside the rule": lambda: [run(CLOUD), _per_epoch(CLOUD, 20)],
}

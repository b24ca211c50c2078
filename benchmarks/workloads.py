"""Our side of each measurement. Each function prepares its input and returns the work to time."""

import importlib

import numpy as np

import perceptron_viz as pv


def wide(rows, features, gap):
    random = np.random.default_rng(7)
    X, direction = random.normal(size=(rows, features)), random.normal(size=features)
    direction /= np.linalg.norm(direction)
    y = np.where(X @ direction > 0, 1, -1)
    X += np.outer(y * gap, direction)
    return X, y


def write_table(path, rows, features=2):
    X, y = wide(rows, features, 0.02)
    with open(path, "w") as file:
        file.write(",".join(f"x{index}" for index in range(features)) + ",class\n")
        file.writelines(
            f"{','.join(map(str, x))},{'ship' if label > 0 else 'reject'}\n"
            for x, label in zip((X + 1).round(5).tolist(), y.tolist(), strict=True)
        )


def scene(name):
    def run(data, **options):
        return pv.ObservablePerceptron(**options).fit(data).history

    belt = pv.datasets.belt()
    return {
        "cloud": lambda: [run(pv.datasets.margin(0.01, 200, 5).minmax())],
        "crowd": lambda: [run(pv.datasets.margin(0.01, 100_000, 5).minmax())],
        "noisy": lambda: [run(pv.datasets.noisy(), max_epochs=50)],
        "belt": lambda: [run(belt)],
        "xor": lambda: [run(pv.datasets.xor(), max_epochs=200)],
        "comparison": lambda: [run(belt), run(belt.centred())],
    }[name]()


def _load(*modules):
    for module in modules:
        importlib.import_module(module)


def animation(name="cloud", path="a.gif", frames=200, **options):
    _load("perceptron_viz.animation", "scipy.optimize")
    histories = scene(name)

    def work():
        made = pv.animate(histories, path, frames=frames, **options)
        assert len(made) == (frames or len(made)), "the baselines draw as many frames"

    return work


def default_belt_frames():
    return len(pv.animate(scene("belt")))


def training(gap=None):
    given = [pv.datasets.belt()] if gap is None else wide(100_000, 50, gap)
    model = pv.ObservablePerceptron()
    return lambda: model.fit(*given)


def diagnosis(gap, flipped=0):
    _load("scipy.optimize")
    X, y = wide(100_000, 50, gap)
    y[:flipped] *= -1
    history = pv.ObservablePerceptron(max_epochs=20 if flipped else None).fit(X, y).history
    return lambda: pv.diagnose(history).to_dict()


def belt_diagnosis(whole):
    """What the belt command spends on its verdict and advice, or on every figure."""
    diagnose, (history,) = pv.diagnose, scene("belt")
    return lambda: diagnose(history).to_dict() if whole else diagnose(history).summary


def fit_and_diagnose(name, **shape):
    """What an edit must redo. It has been done once, as it has in a playground."""
    data = pv.datasets.load(name, **shape)

    def work():
        found = pv.diagnose(pv.ObservablePerceptron().fit(data).history)
        return found.headline, found.reason

    work()
    return work


def table(path):
    _load("perceptron_viz.data.tables.load")
    return lambda: pv.load_table(path)


def long_run(path):
    def work():
        history = pv.ObservablePerceptron(max_epochs=10**6).fit(pv.load_table(path)).history
        assert history.converged
        pv.diagnose(history).to_dict()
        pv.animate(history, "a.gif")

    return work


def feature(statement, path):
    """Any statement, with `data` and `history` ready."""
    _load("perceptron_viz.animation", "perceptron_viz.plots", "scipy.optimize")
    data = pv.load_table(path)
    names = {"pv": pv, "path": path, "data": data}
    names["history"] = pv.ObservablePerceptron().fit(data).history
    return lambda: exec(statement, names)
